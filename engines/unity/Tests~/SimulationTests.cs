// Tests of running guards, the companion and target selection.
using System;
using System.Collections.Generic;
using System.Linq;
using static Ghostrun.Tests.Support;

namespace Ghostrun.Tests
{
    internal static class SimulationTests
    {
        /// <summary>A place that the gatehouse's guard sees.</summary>
        private static readonly Point InView = new Point(18, 5);

        public static void AGuardHearsHuntsAndStrikes()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level, new Settings().With("seed", 7));
            var player = new Point(12, 8);
            simulation.SetPlayer(player);
            simulation.MakeNoise(player, 30);
            var events = Play(simulation, 10);
            AssertNear(player, events.First(guardEvent => guardEvent.Kind == EventKind.Heard).At);
            Assert(events.Any(guardEvent => guardEvent.Kind == EventKind.Became && guardEvent.State == GuardState.Chase));
            AssertEqual(Intruder.Player, events.First(guardEvent => guardEvent.Kind == EventKind.Attacked).Intruder);
            var guard = simulation.Guards[0];
            AssertEqual((GuardState.Attack, Intruder.Player, 1.0), (guard.State, guard.Senses, guard.Meter));
            AssertNear(10, simulation.Time);
        }

        public static void APlayerWhoIsRemovedIsNotSeen()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.SetPlayer(InView);
            simulation.RemovePlayer();
            AssertEqual(0, Play(simulation, 2).Count);
        }

        public static void ABodyIsFoundOnlyOnceItIsLaidDown()
        {
            using var level = Parse(@"{'bounds': [0, 0, 20, 10], 'player': {'start': [1, 1]}, 'goal': {'at': [2, 1]},
                'guards': [{'id': 'a', 'at': [14, 5], 'fov': 70, 'range': 8}, {'id': 'b', 'at': [18, 5], 'fov': 70, 'range': 1}],
                'rules': {'takedown_radius': 1, 'bodies': 'anywhere'}}");
            using var simulation = new Simulation(level);
            simulation.TakeDown(1);
            AssertEqual(GuardState.Down, simulation.Guards[1].State);
            simulation.LiftBody(1);
            Assert(Play(simulation, 1).All(guardEvent => guardEvent.Kind != EventKind.FoundBody));
            simulation.LayBody(1, InView);
            var found = Play(simulation, 2).First(guardEvent => guardEvent.Kind == EventKind.FoundBody);
            AssertEqual((0, 1), (found.Guard, found.Index));
        }

        public static void DoorsOpenAndShut()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.SetOff("pörte");
            Assert(simulation.IsDoorOpen("pörte"));
            simulation.SetDoor("pörte", false);
            Assert(!simulation.IsDoorOpen("pörte"));
        }

        public static void AThrownNoisemakerDrawsAGuardWithNoHunt()
        {
            using var level = Parse(@"{'bounds': [0, 0, 20, 10], 'goal': {'at': [2, 1]},
                'player': {'start': [1, 1], 'noisemakers': [{'id': 'coin', 'count': 1, 'noise': {'earshot': 9}}]},
                'guards': [{'id': 'a', 'at': [14, 5], 'fov': 70, 'range': 1}]}");
            using var simulation = new Simulation(level);
            simulation.Throw("coin", InView);
            AssertNear(InView, Play(simulation, 2).First(guardEvent => guardEvent.Kind == EventKind.Heard).At);
            AssertNear(new Point(16, 5), simulation.Guards[0].At);
            AssertEqual(GuardState.Patrol, simulation.Guards[0].State);
        }

        public static void TheCompanionFollows()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.SetPlayer(new Point(11, 8));
            simulation.PlaceCompanion(new Point(1, 1));
            Play(simulation, 30);
            AssertEqual(CompanionState.Beside, simulation.Companion.State);
            Assert(simulation.Companion.At.X > 8 && !simulation.Companion.IsCrouched);
            simulation.RemoveCompanion();
            AssertEqual(CompanionState.Absent, simulation.Companion.State);
        }

        public static void ARestoredHuntGoesOnAsTheSavedOne()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.MakeNoise(new Point(2, 8), 30);
            Play(simulation, 3);
            using var restored = Simulation.Restore(level, simulation.Save());
            var events = Play(simulation, 20);
            Assert(events.Any(guardEvent => guardEvent.Kind == EventKind.Began && guardEvent.Duty == Duty.Search));
            Assert(events.SequenceEqual(Play(restored, 20)));
            AssertRefused(Status.BadSave, "", () => Simulation.Restore(level, "{}"));
        }

        public static void AFrameMakesNoGarbage()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            long GarbageOfAFrame()
            {
                var before = GC.GetAllocatedBytesForCurrentThread();
                simulation.SetPlayer(InView);
                _ = (simulation.Step(0.1).Count, simulation.Guards.Count, simulation.Companion);
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            GarbageOfAFrame();
            AssertEqual(0, GarbageOfAFrame());
        }

        public static void EachStrategyChoosesItsOwnTarget()
        {
            var allies = new[] { new Combatant(new Point(0, 0), 5, 100), new Combatant(new Point(0, 1), 5, 100) };
            var enemies = new[] { new Combatant(new Point(2, 0), 1, 20), new Combatant(new Point(9, 0), 9, 5) };
            AssertEqual(0, Battle.ChooseTarget(allies, enemies, 1, Targeting.Closest));
            AssertEqual(1, Battle.ChooseTarget(allies, enemies, 1));
            AssertEqual(1, Battle.ChooseTarget(allies, enemies, 1, Targeting.CopyPlayer, playersTarget: 1));
            AssertEqual(null, Battle.ChooseTarget(allies, new[] { new Combatant(new Point(2, 0), 1, 0) }, 1));
            AssertRefused(Status.OutOfRange, "targeting", () => Battle.ChooseTarget(allies, enemies, 1, (Targeting)99));
        }

        /// <summary>Steps a simulation at 20 frames a second, and returns all of its events.</summary>
        private static List<GuardEvent> Play(Simulation simulation, int seconds) =>
            Enumerable.Range(0, seconds * 20).SelectMany(_ => simulation.Step(0.05)).ToList();
    }
}
