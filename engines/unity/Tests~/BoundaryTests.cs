using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using static Ghostrun.Tests.Support;

namespace Ghostrun.Tests
{
    internal static class BoundaryTests
    {
        private static string Header => Read("crates/ghostrun-c/include/ghostrun.h");

        public static void EveryFunctionOfTheHeaderIsImportedWithItsArguments()
        {
            var declared = Regex.Matches(Header, @"^\w[\w *]*?(ghostrun_\w+)\(([^)]*)\);", RegexOptions.Multiline)
                .Select(it => $"{it.Groups[1]}/{it.Groups[2].Value.Split(',').Count(argument => argument != "void")}");
            var imported = typeof(Native).GetMethods().Where(it => it.IsStatic)
                .Select(it => $"{it.Name}/{it.GetParameters().Length}");
            // Level.Solve does its job.
            Same(Sorted(declared), Sorted(imported.Append("ghostrun_solve_json/2")));
        }

        public static void EveryEnumHasTheValuesOfTheHeader()
        {
            var declared = Regex.Matches(Header, @"GHOSTRUN_(\w+) = (\d+)")
                .Select(it => $"{it.Groups[1].Value.Replace("_", "")}={it.Groups[2]}");
            var ours = typeof(Level).Assembly.GetTypes().Where(it => it.IsEnum).SelectMany(type =>
                Enum.GetValues(type).Cast<Enum>()
                    .Select(it => $"{type.Name.Replace("Step", "")}{it}={it:D}".ToUpperInvariant()));
            Same(Sorted(declared), Sorted(ours));
        }

        public static void ThePackageHasTheVersionOfTheLibrary() =>
            Expect(Read("engines/unity/package.json").Contains($"\"version\": \"{Level.LibraryVersion}\""));

        public static void BadInputIsAnExceptionThatNamesIt()
        {
            using var level = Gatehouse();
            Refuses(Status.BadInput, "bounds", () => Parse("{'bounds': 3}"));
            Refuses(Status.BadInput, "null character", () => Level.FromJson(level.ToJson() + "\0 and more"));
            Refuses(Status.BadUtf8, "half a character", () => Level.FromJson("\ud800"));
            Refuses(Status.BadInput, "objectiv", () => level.Solve(new Settings().With("objectiv", "any")));
            Refuses(Status.OutOfRange, "no guard 1", () => level.GuardId(1));
            Throws<ArgumentNullException>(() => Level.FromJson(null));
        }

        public static void WhatIsMadeFromALevelOutlivesIt()
        {
            var level = Gatehouse();
            using var simulation = new Simulation(level);
            level.Dispose();
            level.Dispose();
            Throws<ObjectDisposedException>(() => level.Solve());
            Same(1, simulation.Guards.Count);
        }

        public static void DisposingFreesTheNativeObject()
        {
            var level = Gatehouse();
            var address = level.Handle.DangerousGetHandle();
            level.Dispose();
            Same(Status.Stale, Native.ghostrun_level_free(address));
        }

        public static void SettingsAreJsonInAnyLocale() => Same(
            @"{""a"": 0.5, ""b"": 3, ""c"": true, ""d"": ""\u0022\u005c"", ""e"": 18446744073709551615}",
            new Settings().With("a", 0.5).With("b", 3).With("c", true).With("d", "\"\\").With("e", ulong.MaxValue).ToString());

        private static string Sorted(IEnumerable<string> words) => string.Join(" ", words.OrderBy(it => it));
    }
}
