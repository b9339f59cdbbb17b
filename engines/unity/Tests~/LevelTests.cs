using System.Linq;
using static Ghostrun.Tests.Support;

namespace Ghostrun.Tests
{
    internal static class LevelTests
    {
        public static void APlanNamesItsTakedownAndPassesTheCheck()
        {
            using var level = Gatehouse();
            var outcome = level.Solve();
            Same(Verdict.Solved, outcome.Verdict);
            Same((1, "門番"), (level.GuardCount, level.GuardId(0)));
            Same("門番", outcome.Steps.Single(it => it.Action == StepAction.Takedown).Subject);
            Near(new Point(19, 5), outcome.Steps[^1].At);
            Expect(outcome.Steps[^1].Time > 18);
            Expect(level.Verify(outcome.Json, out var report), report);
        }

        public static void StepsTellOfCrouchingAndThrowing()
        {
            using var low = Level.FromJson(Read("crates/ghostrun/levels/rules/low-wall.json"));
            Expect(low.Solve().Steps.Any(it => it.IsCrouched));
            using var loud = Level.FromJson(Read("crates/ghostrun/levels/rules/thrown-noise.json"));
            var step = loud.Solve().Steps.First(it => it.Action == StepAction.Throw);
            Expect(step.Means.Length > 0 && Distance(step.At, step.To) > 0);
        }

        public static void AnImpossibleLevelHasAReasonAndNoSteps()
        {
            using var level = Gatehouse(rules: "");
            var outcome = level.Solve();
            Same((Verdict.Impossible, 0), (outcome.Verdict, outcome.Steps.Count));
            Expect(outcome.Json.Contains("\"reason\""));
        }

        public static void ADashFailsTheCheck()
        {
            using var level = Gatehouse();
            Expect(!level.Verify("{\"steps\": [{\"t\": 0, \"at\": [1, 1]}, {\"t\": 1, \"at\": [19, 5]}]}", out var report));
            Expect(report.Contains("\"invalid\""), report);
        }

        public static void SlicesGiveThePlanOfOneGo()
        {
            using var level = Gatehouse();
            using var search = new Search(level);
            var slices = 1;
            while (search.Run(0) == Verdict.Pending)
            {
                slices++;
            }
            Expect(slices > 1);
            static string Route(Outcome outcome) => string.Join(" ", outcome.Steps.Select(it => (it.Time, it.At)));
            Same(Route(level.Solve()), Route(search.Finish()));
        }

        public static void AnAnalysisHasADifficulty()
        {
            using var level = Gatehouse();
            Expect(level.Analyze(new Settings().With("effort", 0.1)).Contains("\"difficulty\""));
        }

        public static void ADungeonIsMadeToOrderAndTakesMoreGuards()
        {
            var bare = Level.Generate(new Settings().With("rooms", 6), new Settings().With("no_guards", true));
            var made = bare.Level.AddGuards(new Settings().With("difficulty", 0.2).With("seed", 1));
            Expect(bare.Level.GuardCount == 0 && made.Level.GuardCount > 0);
            Expect(made.IsMet && made.Difficulty > 0.1 && made.Difficulty < 0.3, made.Difficulty);
            using var copy = Level.FromJson(made.Level.ToJson());
            Expect(copy.Verify(made.Json, out var report), report);
        }

        public static void TheNextDifficultyFollowsThePlayer()
        {
            Near(0.58, Level.NextDifficulty(0.5));
            Near(0.49, Level.NextDifficulty(0.5, deaths: 1, timesSeen: 2, timeRatio: 3));
            Expect(Level.NextDifficulty(0.5, gaveUp: true) < 0.5);
        }
    }
}
