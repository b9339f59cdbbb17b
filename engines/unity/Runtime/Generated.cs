#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>A level that has been made and proved beatable. Dispose of the level.</summary>
    public sealed class Generated
    {
        internal Generated(Plain plain)
        {
            (Level, Json, IsMet) = (new Level(plain.Level), Boundary.Take(plain.Json), plain.IsMet != 0);
            Difficulty = double.IsNaN(plain.Difficulty) ? null : plain.Difficulty;
        }

        public Level Level { get; }

        /// <summary>Its plan, routes and figures, as from <c>ghostrun generate --json</c>.</summary>
        public string Json { get; }

        /// <summary>From 0 to 1, if it was measured.</summary>
        public double? Difficulty { get; }

        /// <summary>If not, it is the nearest to the challenge that was found, and the JSON has the misses.</summary>
        public bool IsMet { get; }

        [StructLayout(LayoutKind.Sequential)]
        internal readonly struct Plain
        {
            public readonly IntPtr Level;
            public readonly IntPtr Json;
            public readonly double Difficulty;
            public readonly byte IsMet;
        }
    }
}
