using System;
using System.Linq;
using static Ghostrun.Tests.Support;

namespace Ghostrun.Tests
{
    internal static class NavigationTests
    {
        private static readonly Point West = new Point(1, 1);
        private static readonly Point East = new Point(19, 1);

        public static void DoorsAndObstaclesChangeTheWay()
        {
            using var level = Gatehouse();
            using var mesh = new NavigationMesh(level, 0);
            var round = mesh.Path(West, East);
            Near(Math.Sqrt(74) + 1 + Math.Sqrt(125), round.Length);
            Expect(round.ReachesTarget && round.Points.Count == 4);

            var barrier = mesh.AddObstacle(new Point(8, 5), new Point(9, 5), new Point(9, 11), new Point(8, 11));
            Expect(!mesh.Path(West, East).ReachesTarget);
            Near(new Point(8, 1), mesh.NearestReachable(West, East));
            var somewhere = mesh.RandomReachable(West, 5);
            Expect(somewhere.X <= 8 && Distance(somewhere, mesh.RandomReachable(West, 6)) > 0);
            mesh.RemoveObstacle(barrier);
            Refuses(Status.Stale, "", () => mesh.RemoveObstacle(barrier));

            mesh.SetDoor("pörte", true);
            Near(16, mesh.Path(West, East, reach: 2).Length);
            Refuses(Status.NoSuchId, "hatch", () => mesh.SetDoor("hatch", true));
        }

        public static void AWalkerGoesWhereHeIsSentAndIsSaved()
        {
            using var level = Gatehouse();
            using var crowd = new Crowd(level, 0.25);
            crowd.Mesh.SetDoor("pörte", true);
            var ann = crowd.Add(West, 1);
            crowd.SetSpeed(ann, 2);
            crowd.Send(ann, East);
            crowd.Step(1);
            Near(new Point(3, 1), crowd[ann].At);
            Same(WalkerState.Walking, crowd[ann].State);

            var saved = crowd.Save();
            crowd.Halt(ann);
            Refuses(Status.BadSave, "", () => crowd.Restore(saved[..^9]));
            Same(WalkerState.Standing, crowd[ann].State);
            crowd.Remove(ann);
            Refuses(Status.Stale, "", () => crowd.Halt(ann));
            crowd.Restore(saved);
            crowd.Step(10);
            Near(East, crowd[ann].At);
        }

        public static void ASpyGoesBehindAndAHecklerInFront()
        {
            using var level = Parse("{'bounds': [0, 0, 24, 18], 'player': {'start': [1, 9]}, 'goal': {'at': [23, 9]}}");
            using var grid = new SocialGrid(level, 1, new Settings().With("perception", 10));
            double MeanY(double wish) => grid
                .Path(new Point(1, 9), new Point(23, 9), new[] { new Character(new Point(12, 9), 90, wish, 5) }, facing: 0)
                .Points.Average(it => it.Y);
            Expect(MeanY(-1) < 8 && MeanY(1) > 10);
        }

        public static void AWayOfManyPointsComesWhole()
        {
            using var level = Parse("{'bounds': [0, 0, 1000, 3], 'player': {'start': [1, 1]}, 'goal': {'at': [2, 1]}}");
            using var grid = new SocialGrid(level, 1);
            var way = grid.Path(new Point(0.5, 1.5), new Point(999.5, 1.5), Array.Empty<Character>(), isExact: true);
            Same(1000, way.Points.Count);
        }
    }
}
