// Tests of what crosses between C# and the native library: enums, errors, text and the lives of objects.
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

        /// <summary>The public enums are not generated, and the generated ones are cast to them.</summary>
        public static void EveryPublicEnumHasTheValuesOfTheHeader()
        {
            // Both sides are spelled like GUARDSTATEIDLE=0. The header's GhostrunAction is StepAction here.
            var inHeader = Regex.Matches(Header, @"GHOSTRUN_(\w+) = (\d+)")
                .Select(match => $"{match.Groups[1].Value.Replace("_", "")}={match.Groups[2]}");
            var inPackage = typeof(Level).Assembly.GetExportedTypes().Where(type => type.IsEnum).SelectMany(type =>
                Enum.GetValues(type).Cast<Enum>()
                    .Select(value => $"{type.Name.Replace("Step", "")}{value}={value:D}".ToUpperInvariant()));
            AssertEqual(Sorted(inHeader), Sorted(inPackage));
        }

        public static void ThePackageHasTheVersionOfTheLibrary() =>
            Assert(Read("engines/unity/package.json").Contains($"\"version\": \"{Level.LibraryVersion}\""));

        public static void BadInputIsAnExceptionThatNamesIt()
        {
            using var level = Gatehouse();
            AssertRefused(Status.BadInput, "bounds", () => Parse("{'bounds': 3}"));
            AssertRefused(Status.BadInput, "null character", () => Level.FromJson(level.ToJson() + "\0 and more"));
            AssertRefused(Status.BadUtf8, "half a character", () => Level.FromJson("\ud800"));
            AssertRefused(Status.BadInput, "objectiv", () => level.Solve(new Settings().With("objectiv", "any")));
            AssertRefused(Status.OutOfRange, "no guard 1", () => level.GuardId(1));
            AssertThrows<ArgumentNullException>(() => Level.FromJson(null));
        }

        public static void WhatIsMadeFromALevelOutlivesIt()
        {
            var level = Gatehouse();
            using var simulation = new Simulation(level);
            level.Dispose();
            level.Dispose();
            AssertThrows<ObjectDisposedException>(() => level.Solve());
            AssertEqual(1, simulation.Guards.Count);
        }

        public static unsafe void DisposingFreesTheNativeObject()
        {
            var level = Gatehouse();
            var pointer = (GhostrunLevel*)level.Handle.DangerousGetHandle();
            level.Dispose();
            AssertEqual(GhostrunStatus.Stale, Native.ghostrun_level_free(pointer));
        }

        public static unsafe void ABorrowedObjectIsFreedOnlyWhenItIsReturned()
        {
            var level = Gatehouse();
            var pointer = (GhostrunLevel*)level.Handle.DangerousGetHandle();
            uint count;
            using (level.Handle.Borrow())
            {
                level.Dispose();
                AssertEqual(GhostrunStatus.Ok, Native.ghostrun_level_guard_count(pointer, &count));
            }
            AssertEqual(GhostrunStatus.Stale, Native.ghostrun_level_guard_count(pointer, &count));
        }

        public static void SettingsAreJsonInAnyLocale() => AssertEqual(
            @"{""a"": 0.5, ""b"": 3, ""c"": true, ""d"": ""\u0022\u005c"", ""e"": 18446744073709551615}",
            new Settings().With("a", 0.5).With("b", 3).With("c", true).With("d", "\"\\").With("e", ulong.MaxValue).ToString());

        private static string Sorted(IEnumerable<string> words) => string.Join(" ", words.OrderBy(word => word));
    }
}
