// Tests of navigation meshes, crowds and socially aware paths.
using System;
using System.Linq;
using static Ghostrun.Tests.Support;

namespace Ghostrun.Tests
{
    internal static class NavigationTests
    {
        private static readonly Point West = new Point(1, 1);
        private static readonly Point East = new Point(19, 1);

        public static void DoorsAndObstaclesChangeThePath()
        {
            using var level = Gatehouse();
            using var mesh = new NavigationMesh(level, 0);
            var detour = mesh.Path(West, East);
            AssertNear(Math.Sqrt(74) + 1 + Math.Sqrt(125), detour.Length);
            Assert(detour.ReachesTarget && detour.Points.Count == 4);

            var barrier = mesh.AddObstacle(new Point(8, 5), new Point(9, 5), new Point(9, 11), new Point(8, 11));
            Assert(!mesh.Path(West, East).ReachesTarget);
            AssertNear(new Point(8, 1), mesh.NearestReachable(West, East));
            var somewhere = mesh.RandomReachable(West, 5);
            Assert(somewhere.X <= 8 && Distance(somewhere, mesh.RandomReachable(West, 6)) > 0);
            mesh.RemoveObstacle(barrier);
            AssertRefused(Status.Stale, "", () => mesh.RemoveObstacle(barrier));

            mesh.SetDoor("pörte", true);
            AssertNear(16, mesh.Path(West, East, reach: 2).Length);
            AssertRefused(Status.NoSuchId, "hatch", () => mesh.SetDoor("hatch", true));
        }

        public static void AWalkerReachesTheTargetAfterASaveAndRestore()
        {
            using var level = Gatehouse();
            using var crowd = new Crowd(level, 0.25);
            crowd.Mesh.SetDoor("pörte", true);
            var walker = crowd.Add(West, 1);
            crowd.SetSpeed(walker, 2);
            crowd.Send(walker, East);
            crowd.Step(1);
            AssertNear(new Point(3, 1), crowd[walker].At);
            AssertEqual(WalkerState.Walking, crowd[walker].State);

            var saved = crowd.Save();
            crowd.Halt(walker);
            AssertRefused(Status.BadSave, "", () => crowd.Restore(saved[..^9]));
            AssertEqual(WalkerState.Standing, crowd[walker].State);
            crowd.Remove(walker);
            AssertRefused(Status.Stale, "", () => crowd.Halt(walker));
            crowd.Restore(saved);
            crowd.Step(10);
            AssertNear(East, crowd[walker].At);
        }

        public static void APathPassesBehindACharacterToHideAndInFrontToBeSeen()
        {
            using var level = Parse("{'bounds': [0, 0, 24, 18], 'player': {'start': [1, 9]}, 'goal': {'at': [23, 9]}}");
            using var grid = new SocialGrid(level, 1, new Settings().With("perception", 10));
            double MeanY(double wish) => grid
                .Path(new Point(1, 9), new Point(23, 9), new[] { new Character(new Point(12, 9), 90, wish, 5) }, facing: 0)
                .Points.Average(point => point.Y);
            Assert(MeanY(-1) < 8 && MeanY(1) > 10);
        }

        public static void APathLongerThanTheFirstArrayIsComplete()
        {
            using var level = Parse("{'bounds': [0, 0, 1000, 3], 'player': {'start': [1, 1]}, 'goal': {'at': [2, 1]}}");
            using var grid = new SocialGrid(level, 1);
            var path = grid.Path(new Point(0.5, 1.5), new Point(999.5, 1.5), Array.Empty<Character>(), isExact: true);
            AssertEqual(1000, path.Points.Count);
        }
    }
}
