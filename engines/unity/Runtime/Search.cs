#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>A solve, which works only inside calls. Disposing of it cancels it.</summary>
    public sealed class Search : IDisposable
    {
        private readonly Handle handle;

        public Search(Level level, string? options = null)
        {
            Native.ghostrun_search_new(level.Handle, Boundary.Options(options), out var search).Check();
            handle = new Handle(search, Native.ghostrun_search_free);
        }

        /// <summary>Works for about this long. Even 0 makes progress, and the slices never change the plan.</summary>
        public Verdict Run(double seconds)
        {
            Native.ghostrun_search_run(handle, seconds, out var verdict).Check();
            return verdict;
        }

        /// <summary>Does what is left. Finding why a level is impossible may take the rest of the budget.</summary>
        public Outcome Finish()
        {
            var verdict = Run(double.PositiveInfinity);
            Native.ghostrun_search_json(handle, out var json).Check();
            return new Outcome(verdict, Boundary.Take(json), Steps());
        }

        public void Dispose() => handle.Dispose();

        private PlanStep[] Steps()
        {
            // The ids belong to the search, which another thread could dispose of while they are read.
            var isHeld = false;
            handle.DangerousAddRef(ref isHeld);
            try
            {
                var steps = Array.Empty<PlanStep.Plain>();
                while (!Native.ghostrun_search_steps(handle, steps, steps.Length, out var count).Fits(ref steps, count)) { }
                return Array.ConvertAll(steps, it => new PlanStep(it));
            }
            finally
            {
                handle.DangerousRelease();
            }
        }
    }
}
