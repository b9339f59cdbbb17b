// What a search returns: its verdict, and the steps of its plan.
#nullable enable
using System.Collections.Generic;

namespace Ghostrun
{
    /// <summary>What a search has found out about a level.</summary>
    public enum Verdict
    {
        /// <summary>The search has not ended.</summary>
        Pending = 0,
        /// <summary>A plan was found, and passed exact verification.</summary>
        Solved = 1,
        /// <summary>The level is proved to have no plan.</summary>
        Impossible = 2,
        /// <summary>No plan was found, and the level was not proved impossible.</summary>
        Unknown = 3,
    }

    /// <summary>What the player does on arriving at a step. The comments name the step's properties that hold the details.</summary>
    public enum StepAction
    {
        None = 0,
        /// <summary>The player takes down the guard <c>Subject</c>.</summary>
        Takedown = 1,
        /// <summary>The player puts down a body.</summary>
        Drop = 2,
        /// <summary>The player sets off the distraction <c>Subject</c>.</summary>
        Distract = 3,
        /// <summary>The player uses the door, item, switch, passage or health pack <c>Subject</c>.</summary>
        Use = 4,
        /// <summary>The player shoots the guard <c>Subject</c> with the weapon <c>Means</c>.</summary>
        Shoot = 5,
        /// <summary>The player throws the noisemaker <c>Means</c>, which lands at <c>To</c>.</summary>
        Throw = 6,
        /// <summary>A value that this package has no name for.</summary>
        Other = 255,
    }

    /// <summary>How a search ended.</summary>
    public sealed class Outcome
    {
        internal Outcome(Verdict verdict, string json, PlanStep[] steps) => (Verdict, Json, Steps) = (verdict, json, steps);

        public Verdict Verdict { get; }

        /// <summary>The text that <c>ghostrun solve --json</c> prints, which gives the reason if there is no plan.</summary>
        public string Json { get; }

        /// <summary>The steps of the plan. There are none unless the level is solved.</summary>
        public IReadOnlyList<PlanStep> Steps { get; }
    }

    /// <summary>One step of a plan. The player moves in a straight line at a steady speed from each step to the next.</summary>
    public sealed class PlanStep
    {
        internal unsafe PlanStep(GhostrunStep native)
        {
            Time = native.time;
            At = new Point(native.at);
            To = new Point(native.to);
            Action = (StepAction)native.action;
            Subject = Interop.ReadText(native.subject);
            Means = Interop.ReadText(native.means);
            IsCrouched = native.is_crouched != 0;
        }

        /// <summary>When the player is at <see cref="At"/>, in seconds from the start.</summary>
        public double Time { get; }

        public Point At { get; }

        /// <summary>Where a thrown noisemaker lands. For other actions this equals <see cref="At"/>.</summary>
        public Point To { get; }

        public StepAction Action { get; }

        /// <summary>The id of the guard, distraction or object that the player acts on, or "".</summary>
        public string Subject { get; }

        /// <summary>The id of the weapon or noisemaker, or "".</summary>
        public string Means { get; }

        /// <summary>Whether the player crouches while moving to this step.</summary>
        public bool IsCrouched { get; }
    }
}
