// A path, as a navigation mesh or a social grid returns it.
#nullable enable
using System;
using System.Collections.Generic;

namespace Ghostrun
{
    /// <summary>A path through a level.</summary>
    public sealed unsafe class Way
    {
        /// <summary>Enough points for most paths. A longer path is found a second time, with a larger array.</summary>
        private const int InitialCapacity = 256;

        private Way(Point[] points, GhostrunWay native)
        {
            Points = points;
            Length = native.length;
            ReachesTarget = native.reaches_target != 0;
        }

        /// <summary>A native call that finds a path, and writes its points and its summary.</summary>
        internal delegate GhostrunStatus Finder(GhostrunPoint* points, nuint capacity, GhostrunWay* way);

        public IReadOnlyList<Point> Points { get; }

        public double Length { get; }

        /// <summary>False if the target cannot be reached.</summary>
        public bool ReachesTarget { get; }

        /// <summary>Calls <c>find</c> until its array is large enough, and returns the path.</summary>
        internal static Way FoundBy(Finder find)
        {
            var points = new GhostrunPoint[InitialCapacity];
            GhostrunStatus status;
            var way = default(GhostrunWay);
            do
            {
                fixed (GhostrunPoint* buffer = points)
                {
                    status = find(buffer, (nuint)points.Length, &way);
                }
            } while (!status.CheckOrGrow(ref points, way.count));
            Array.Resize(ref points, (int)way.count);
            return new Way(Array.ConvertAll(points, point => new Point(point)), way);
        }
    }
}
