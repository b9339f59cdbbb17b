#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>A level, which never changes. What is made from it goes on working after it is disposed of.</summary>
    public sealed class Level : IDisposable
    {
        internal Level(IntPtr level) => Handle = new Handle(level, Native.ghostrun_level_free);

        /// <summary>That of the native library.</summary>
        public static string LibraryVersion => Boundary.Read(Native.ghostrun_version());

        /// <summary>It counts lasers too, which come after the guards.</summary>
        public int GuardCount
        {
            get
            {
                Native.ghostrun_level_guard_count(Handle, out var count).Check();
                return count;
            }
        }

        internal Handle Handle { get; }

        /// <summary>Reads the text of a level file.</summary>
        public static Level FromJson(string json)
        {
            Native.ghostrun_level_new(Boundary.Utf8(json), out var level).Check();
            return new Level(level);
        }

        /// <summary>Makes a guarded dungeon that is proved beatable.</summary>
        public static Generated Generate(string? dungeon = null, string? challenge = null)
        {
            Native.ghostrun_level_generate(Boundary.Options(dungeon), Boundary.Options(challenge), out var made).Check();
            return new Generated(made);
        }

        /// <summary>The difficulty to follow a level. The time ratio is the player's time over the plan's, or 0.</summary>
        public static double NextDifficulty(
            double difficulty, bool gaveUp = false, int deaths = 0, int timesSeen = 0, double timeRatio = 0) =>
            Native.ghostrun_next_difficulty(
                difficulty, Boundary.Flag(gaveUp), checked((uint)deaths), checked((uint)timesSeen), timeRatio);

        /// <summary>Makes a copy with more guards, which is proved beatable.</summary>
        public Generated AddGuards(string? challenge = null)
        {
            Native.ghostrun_level_add_guards(Handle, Boundary.Options(challenge), out var made).Check();
            return new Generated(made);
        }

        public string GuardId(int guard)
        {
            Native.ghostrun_level_guard_id(Handle, guard, out var id).Check();
            return Boundary.Take(id);
        }

        /// <summary>Solves it at one go. A <see cref="Search"/> spreads that over frames.</summary>
        public Outcome Solve(string? options = null)
        {
            using var search = new Search(this, options);
            return search.Finish();
        }

        /// <summary>Checks a plan, or a whole result, exactly. The report is as from <c>ghostrun verify --json</c>.</summary>
        public bool Verify(string plan, out string report, string? options = null)
        {
            Native.ghostrun_level_verify(Handle, Boundary.Utf8(plan), Boundary.Options(options), out var isValid, out var json)
                .Check();
            report = Boundary.Take(json);
            return isValid != 0;
        }

        /// <summary>What it demands of a player and how hard it is, as from <c>ghostrun analyze --json</c>.</summary>
        public string Analyze(string? options = null)
        {
            Native.ghostrun_level_analyze(Handle, Boundary.Options(options), out var json).Check();
            return Boundary.Take(json);
        }

        public string ToJson()
        {
            Native.ghostrun_level_json(Handle, out var json).Check();
            return Boundary.Take(json);
        }

        public void Dispose() => Handle.Dispose();
    }
}
