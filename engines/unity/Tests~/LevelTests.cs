// Tests of solving, verifying, analysing and generating levels.
using System.Linq;
using static Ghostrun.Tests.Support;

namespace Ghostrun.Tests
{
    internal static class LevelTests
    {
        public static void APlanNamesItsTakedownAndIsValid()
        {
            using var level = Gatehouse();
            var outcome = level.Solve();
            AssertEqual(Verdict.Solved, outcome.Verdict);
            AssertEqual((1, "門番"), (level.GuardCount, level.GuardId(0)));
            AssertEqual("門番", outcome.Steps.Single(step => step.Action == StepAction.Takedown).Subject);
            AssertNear(new Point(19, 5), outcome.Steps[^1].At);
            Assert(outcome.Steps[^1].Time > 18);
            Assert(level.Verify(outcome.Json, out var report), report);
        }

        public static void StepsReportCrouchingAndThrowing()
        {
            using var low = Level.FromJson(Read("crates/ghostrun/levels/rules/low-wall.json"));
            Assert(low.Solve().Steps.Any(step => step.IsCrouched));
            using var noisy = Level.FromJson(Read("crates/ghostrun/levels/rules/thrown-noise.json"));
            var thrown = noisy.Solve().Steps.First(step => step.Action == StepAction.Throw);
            Assert(thrown.Means.Length > 0 && Distance(thrown.At, thrown.To) > 0);
        }

        public static void AnImpossibleLevelHasAReasonAndNoSteps()
        {
            using var level = Gatehouse(rules: "");
            var outcome = level.Solve();
            AssertEqual((Verdict.Impossible, 0), (outcome.Verdict, outcome.Steps.Count));
            Assert(outcome.Json.Contains("\"reason\""));
        }

        public static void APlanThatIsTooFastIsInvalid()
        {
            using var level = Gatehouse();
            Assert(!level.Verify("{\"steps\": [{\"t\": 0, \"at\": [1, 1]}, {\"t\": 1, \"at\": [19, 5]}]}", out var report));
            Assert(report.Contains("\"invalid\""), report);
        }

        public static void SlicingDoesNotChangeThePlan()
        {
            using var level = Gatehouse();
            using var search = new Search(level);
            var slices = 1;
            while (search.Run(0) == Verdict.Pending)
            {
                slices++;
            }
            Assert(slices > 1);
            static string Route(Outcome outcome) => string.Join(" ", outcome.Steps.Select(step => (step.Time, step.At)));
            AssertEqual(Route(level.Solve()), Route(search.Finish()));
        }

        public static void AnAnalysisHasADifficulty()
        {
            using var level = Gatehouse();
            Assert(level.Analyze(new Settings().With("effort", 0.1)).Contains("\"difficulty\""));
        }

        public static void GuardsAreAddedToAGeneratedDungeon()
        {
            var unguarded = Level.Generate(new Settings().With("rooms", 6), new Settings().With("no_guards", true));
            var guarded = unguarded.Level.AddGuards(new Settings().With("difficulty", 0.2).With("seed", 1));
            Assert(unguarded.Level.GuardCount == 0 && guarded.Level.GuardCount > 0);
            Assert(guarded.IsMet && guarded.Difficulty > 0.1 && guarded.Difficulty < 0.3, guarded.Difficulty);
            using var copy = Level.FromJson(guarded.Level.ToJson());
            Assert(copy.Verify(guarded.Json, out var report), report);
        }

        public static void TheNextDifficultyFollowsThePlayer()
        {
            AssertNear(0.58, Level.NextDifficulty(0.5));
            AssertNear(0.49, Level.NextDifficulty(0.5, deaths: 1, timesSeen: 2, timeRatio: 3));
            Assert(Level.NextDifficulty(0.5, gaveUp: true) < 0.5);
        }
    }
}
