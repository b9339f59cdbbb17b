using System;
using System.Collections.Generic;
using System.Linq;
using static Ghostrun.Tests.Support;

namespace Ghostrun.Tests
{
    internal static class SimulationTests
    {
        private static readonly Point InView = new Point(18, 5);

        public static void AGuardHearsHuntsAndStrikes()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level, new Settings().With("seed", 7));
            var player = new Point(12, 8);
            simulation.SetPlayer(player);
            simulation.MakeNoise(player, 30);
            var events = Play(simulation, 10);
            Near(player, events.First(it => it.Kind == EventKind.Heard).At);
            Expect(events.Any(it => it.Kind == EventKind.Became && it.State == GuardState.Chase));
            Same(Intruder.Player, events.First(it => it.Kind == EventKind.Attacked).Intruder);
            var guard = simulation.Guards[0];
            Same((GuardState.Attack, Intruder.Player, 1.0), (guard.State, guard.Senses, guard.Meter));
            Near(10, simulation.Time);
        }

        public static void APlayerWhoIsRemovedIsNotSeen()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.SetPlayer(InView);
            simulation.RemovePlayer();
            Same(0, Play(simulation, 2).Count);
        }

        public static void ABodyIsFoundOnlyOnceItIsLaidDown()
        {
            using var level = Parse(@"{'bounds': [0, 0, 20, 10], 'player': {'start': [1, 1]}, 'goal': {'at': [2, 1]},
                'guards': [{'id': 'a', 'at': [14, 5], 'fov': 70, 'range': 8}, {'id': 'b', 'at': [18, 5], 'fov': 70, 'range': 1}],
                'rules': {'takedown_radius': 1, 'bodies': 'anywhere'}}");
            using var simulation = new Simulation(level);
            simulation.TakeDown(1);
            Same(GuardState.Down, simulation.Guards[1].State);
            simulation.LiftBody(1);
            Expect(Play(simulation, 1).All(it => it.Kind != EventKind.FoundBody));
            simulation.LayBody(1, InView);
            var found = Play(simulation, 2).First(it => it.Kind == EventKind.FoundBody);
            Same((0, 1), (found.Guard, found.Index));
        }

        public static void DoorsOpenAndShut()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.SetOff("pörte");
            Expect(simulation.IsDoorOpen("pörte"));
            simulation.SetDoor("pörte", false);
            Expect(!simulation.IsDoorOpen("pörte"));
        }

        public static void AThrownNoisemakerDrawsAGuardWithNoHunt()
        {
            using var level = Parse(@"{'bounds': [0, 0, 20, 10], 'goal': {'at': [2, 1]},
                'player': {'start': [1, 1], 'noisemakers': [{'id': 'coin', 'count': 1, 'noise': {'earshot': 9}}]},
                'guards': [{'id': 'a', 'at': [14, 5], 'fov': 70, 'range': 1}]}");
            using var simulation = new Simulation(level);
            simulation.Throw("coin", InView);
            Near(InView, Play(simulation, 2).First(it => it.Kind == EventKind.Heard).At);
            Near(new Point(16, 5), simulation.Guards[0].At);
            Same(GuardState.Patrol, simulation.Guards[0].State);
        }

        public static void TheCompanionFollows()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.SetPlayer(new Point(11, 8));
            simulation.PlaceCompanion(new Point(1, 1));
            Play(simulation, 30);
            Same(CompanionState.Beside, simulation.Companion.State);
            Expect(simulation.Companion.At.X > 8 && !simulation.Companion.IsCrouched);
            simulation.RemoveCompanion();
            Same(CompanionState.Absent, simulation.Companion.State);
        }

        public static void ARestoredHuntGoesOnAsTheSavedOne()
        {
            using var level = Gatehouse();
            using var simulation = new Simulation(level);
            simulation.MakeNoise(new Point(2, 8), 30);
            Play(simulation, 3);
            using var restored = Simulation.Restore(level, simulation.Save());
            var events = Play(simulation, 20);
            Expect(events.Any(it => it.Kind == EventKind.Began && it.Duty == Duty.Search));
            Expect(events.SequenceEqual(Play(restored, 20)));
            Refuses(Status.BadSave, "", () => Simulation.Restore(level, "{}"));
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
            Same(0, GarbageOfAFrame());
        }

        public static void EachTargetingChoosesItsOwn()
        {
            var allies = new[] { new Combatant(new Point(0, 0), 5, 100), new Combatant(new Point(0, 1), 5, 100) };
            var enemies = new[] { new Combatant(new Point(2, 0), 1, 20), new Combatant(new Point(9, 0), 9, 5) };
            Same(0, Battle.ChooseTarget(allies, enemies, 1, Targeting.Closest));
            Same(1, Battle.ChooseTarget(allies, enemies, 1));
            Same(1, Battle.ChooseTarget(allies, enemies, 1, Targeting.CopyPlayer, playersTarget: 1));
            Same(null, Battle.ChooseTarget(allies, new[] { new Combatant(new Point(2, 0), 1, 0) }, 1));
            Refuses(Status.OutOfRange, "targeting", () => Battle.ChooseTarget(allies, enemies, 1, (Targeting)99));
        }

        private static List<GuardEvent> Play(Simulation simulation, int seconds) =>
            Enumerable.Range(0, seconds * 20).SelectMany(_ => simulation.Step(0.05)).ToList();
    }
}
