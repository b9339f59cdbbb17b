// Solving a level a slice of time in each frame.
#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>A search for a plan. It has no thread of its own, and works only during calls. Disposing of it cancels it.</summary>
    public sealed unsafe class Search : IDisposable
    {
        private readonly Handle<GhostrunSearch> handle;

        /// <summary>Makes a search that has done no work yet.</summary>
        public Search(Level level, string? options = null)
        {
            using var nativeLevel = level.Handle.Borrow();
            GhostrunSearch* search;
            fixed (byte* optionsText = Interop.Options(options))
            {
                Native.ghostrun_search_new(nativeLevel, optionsText, &search).Check();
            }
            handle = new Handle<GhostrunSearch>(search, Native.ghostrun_search_free);
        }

        /// <summary>
        /// Searches for about this long, and returns the verdict so far.
        /// Even 0 seconds makes progress. How the time is sliced never changes the plan.
        /// </summary>
        public Verdict Run(double seconds)
        {
            using var search = handle.Borrow();
            GhostrunVerdict verdict;
            Native.ghostrun_search_run(search, seconds, &verdict).Check();
            return (Verdict)verdict;
        }

        /// <summary>Runs the search to its end. Finding out why a level is impossible may take the rest of the time budget.</summary>
        public Outcome Finish()
        {
            var verdict = Run(double.PositiveInfinity);
            using var search = handle.Borrow();
            byte* json;
            Native.ghostrun_search_json(search, &json).Check();
            return new Outcome(verdict, Interop.TakeText(json), ReadSteps(search));
        }

        public void Dispose() => handle.Dispose();

        /// <summary>Copies the plan's steps. Their ids belong to the search, which must stay borrowed meanwhile.</summary>
        private static PlanStep[] ReadSteps(GhostrunSearch* search)
        {
            var steps = Array.Empty<GhostrunStep>();
            GhostrunStatus status;
            nuint count;
            do
            {
                fixed (GhostrunStep* buffer = steps)
                {
                    status = Native.ghostrun_search_steps(search, buffer, (nuint)steps.Length, &count);
                }
            } while (!status.CheckOrGrow(ref steps, count));
            return Array.ConvertAll(steps, step => new PlanStep(step));
        }
    }
}
