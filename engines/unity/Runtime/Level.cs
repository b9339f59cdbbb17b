// Levels: reading, generating, solving and analysing them, and verifying plans against them.
#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>
    /// A level, which never changes. Objects made from a level keep working after it is disposed of.
    /// Options are the text of a JSON object, a <see cref="Settings"/>, or null for the defaults.
    /// </summary>
    public sealed unsafe class Level : IDisposable
    {
        internal Level(GhostrunLevel* level) => Handle = new Handle<GhostrunLevel>(level, Native.ghostrun_level_free);

        /// <summary>The version of the native library, such as "0.1.0".</summary>
        public static string LibraryVersion => Interop.ReadText(Native.ghostrun_version());

        /// <summary>How many guards and lasers the level has together. A guard's index counts the guards first, then the lasers.</summary>
        public int GuardCount
        {
            get
            {
                using var level = Handle.Borrow();
                uint count;
                Native.ghostrun_level_guard_count(level, &count).Check();
                return (int)count;
            }
        }

        internal Handle<GhostrunLevel> Handle { get; }

        /// <summary>Makes a level from the text of a level file.</summary>
        public static Level FromJson(string json)
        {
            GhostrunLevel* level;
            fixed (byte* jsonText = Interop.Utf8(json))
            {
                Native.ghostrun_level_new(jsonText, &level).Check();
            }
            return new Level(level);
        }

        /// <summary>Generates a beatable dungeon, from options for its layout and options for its guards.</summary>
        public static Generated Generate(string? dungeon = null, string? challenge = null)
        {
            GhostrunGenerated generated;
            fixed (byte* dungeonText = Interop.Options(dungeon), challengeText = Interop.Options(challenge))
            {
                Native.ghostrun_level_generate(dungeonText, challengeText, &generated).Check();
            }
            return new Generated(generated);
        }

        /// <summary>
        /// Returns the difficulty for a campaign's next level, from the last level's difficulty and how the player did.
        /// <c>timeRatio</c> is the player's time divided by the plan's time, or 0 if that is not known.
        /// </summary>
        public static double NextDifficulty(
            double difficulty, bool gaveUp = false, int deaths = 0, int timesSeen = 0, double timeRatio = 0) =>
            Native.ghostrun_next_difficulty(difficulty, gaveUp, checked((uint)deaths), checked((uint)timesSeen), timeRatio);

        /// <summary>Generates a copy of this level with more guards, which is proved beatable.</summary>
        public Generated AddGuards(string? challenge = null)
        {
            using var level = Handle.Borrow();
            GhostrunGenerated generated;
            fixed (byte* challengeText = Interop.Options(challenge))
            {
                Native.ghostrun_level_add_guards(level, challengeText, &generated).Check();
            }
            return new Generated(generated);
        }

        /// <summary>Returns the id that the level file gives to the guard or laser with this index.</summary>
        public string GuardId(int guard)
        {
            using var level = Handle.Borrow();
            byte* id;
            Native.ghostrun_level_guard_id(level, (uint)guard, &id).Check();
            return Interop.TakeText(id);
        }

        /// <summary>Solves the level in one call. A <see cref="Search"/> spreads the same work over frames.</summary>
        public Outcome Solve(string? options = null)
        {
            using var search = new Search(this, options);
            return search.Finish();
        }

        /// <summary>
        /// Returns whether a plan is valid. <c>plan</c> is the text of a plan, or of a whole result that holds one.
        /// <c>report</c> receives the text that <c>ghostrun verify --json</c> prints.
        /// </summary>
        public bool Verify(string plan, out string report, string? options = null)
        {
            using var level = Handle.Borrow();
            bool isValid;
            byte* json;
            fixed (byte* planText = Interop.Utf8(plan), optionsText = Interop.Options(options))
            {
                Native.ghostrun_level_verify(level, planText, optionsText, &isValid, &json).Check();
            }
            report = Interop.TakeText(json);
            return isValid;
        }

        /// <summary>
        /// Analyses what the level demands of a player and how hard it is.
        /// Returns the text that <c>ghostrun analyze --json</c> prints.
        /// </summary>
        public string Analyze(string? options = null)
        {
            using var level = Handle.Borrow();
            byte* json;
            fixed (byte* optionsText = Interop.Options(options))
            {
                Native.ghostrun_level_analyze(level, optionsText, &json).Check();
            }
            return Interop.TakeText(json);
        }

        /// <summary>Returns the level as the text of a level file.</summary>
        public string ToJson()
        {
            using var level = Handle.Borrow();
            byte* json;
            Native.ghostrun_level_json(level, &json).Check();
            return Interop.TakeText(json);
        }

        public void Dispose() => Handle.Dispose();
    }
}
