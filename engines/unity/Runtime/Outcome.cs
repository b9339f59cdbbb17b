#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    public enum Verdict
    {
        /// <summary>The search has not ended.</summary>
        Pending = 0,
        /// <summary>A plan passed the exact check.</summary>
        Solved = 1,
        /// <summary>It is proved that there is no plan.</summary>
        Impossible = 2,
        /// <summary>No plan was found, and none was ruled out.</summary>
        Unknown = 3,
    }

    /// <summary>What the player does on arrival.</summary>
    public enum StepAction
    {
        None = 0,
        Takedown = 1,
        Drop = 2,
        Distract = 3,
        Use = 4,
        Shoot = 5,
        Throw = 6,
        Other = 255,
    }

    /// <summary>How a search ended.</summary>
    public sealed class Outcome
    {
        internal Outcome(Verdict verdict, string json, PlanStep[] steps) => (Verdict, Json, Steps) = (verdict, json, steps);

        public Verdict Verdict { get; }

        /// <summary>As from <c>ghostrun solve --json</c>, with the reason if there is no plan.</summary>
        public string Json { get; }

        /// <summary>There are none unless the level is solved.</summary>
        public IReadOnlyList<PlanStep> Steps { get; }
    }

    /// <summary>The player moves at a steady speed from each step to the next.</summary>
    public sealed class PlanStep
    {
        internal PlanStep(Plain plain)
        {
            (Time, At, To, Action, IsCrouched) = (plain.Time, plain.At, plain.To, plain.Action, plain.IsCrouched != 0);
            (Subject, Means) = (Boundary.Read(plain.Subject), Boundary.Read(plain.Means));
        }

        public double Time { get; }

        public Point At { get; }

        /// <summary>Where what he throws lands.</summary>
        public Point To { get; }

        public StepAction Action { get; }

        /// <summary>The id of the guard, distraction or object that he acts on, or "".</summary>
        public string Subject { get; }

        /// <summary>The id of the weapon or noisemaker, or "".</summary>
        public string Means { get; }

        /// <summary>On the way here.</summary>
        public bool IsCrouched { get; }

        [StructLayout(LayoutKind.Sequential)]
        internal readonly struct Plain
        {
            public readonly double Time;
            public readonly Point At;
            public readonly Point To;
            public readonly IntPtr Subject;
            public readonly IntPtr Means;
            public readonly StepAction Action;
            public readonly byte IsCrouched;
        }
    }
}
