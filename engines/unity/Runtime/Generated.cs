// What the level generator returns.
#nullable enable

namespace Ghostrun
{
    /// <summary>A level that has been generated and proved beatable. Dispose of <see cref="Level"/> after use.</summary>
    public sealed class Generated
    {
        internal unsafe Generated(GhostrunGenerated native)
        {
            Level = new Level(native.level);
            Json = Interop.TakeText(native.json);
            Difficulty = double.IsNaN(native.difficulty) ? null : native.difficulty;
            IsMet = native.is_met != 0;
        }

        public Level Level { get; }

        /// <summary>The level's plan and routes, with the figures that <c>ghostrun generate --json</c> prints.</summary>
        public string Json { get; }

        /// <summary>The level's difficulty from 0 to 1, or null if it was not measured.</summary>
        public double? Difficulty { get; }

        /// <summary>
        /// Whether the level meets the challenge.
        /// If not, it is the closest that was found, and <see cref="Json"/> lists the misses.
        /// </summary>
        public bool IsMet { get; }
    }
}
