#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>Someone whom a walker has feelings about, and does not walk through.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Character
    {
        public readonly Point At;
        public readonly double Facing;
        /// <summary>From -1, to keep out of his sight, to 1, to be seen by him.</summary>
        public readonly double WishToBeSeen;
        /// <summary>How far from him the walker likes to be.</summary>
        public readonly double Distance;

        public Character(Point at, double facing, double wishToBeSeen, double distance) =>
            (At, Facing, WishToBeSeen, Distance) = (at, facing, wishToBeSeen, distance);
    }

    /// <summary>Finds paths that seek or avoid others. Doors count as open.</summary>
    public sealed class SocialGrid : IDisposable
    {
        private readonly Handle handle;

        public SocialGrid(Level level, double cell, string? weights = null)
        {
            Native.ghostrun_social_grid_new(level.Handle, cell, Boundary.Options(weights), out var grid).Check();
            handle = new Handle(grid, Native.ghostrun_social_grid_free);
        }

        /// <summary>The centres of the cells on the cheapest way. There are none if no cells join the two ends.</summary>
        public Way Path(Point from, Point to, Character[] characters, double? facing = null, bool isExact = false)
        {
            var trip = new Trip(from, to, facing, isExact);
            return Way.FoundBy((Point[] points, out Way.Plain way) =>
                Native.ghostrun_social_grid_path(handle, trip, characters, characters.Length, points, points.Length, out way));
        }

        public void Dispose() => handle.Dispose();

        [StructLayout(LayoutKind.Sequential)]
        internal readonly struct Trip
        {
            private readonly Point from;
            private readonly Point to;
            private readonly double facing;
            private readonly byte hasFacing;
            private readonly byte isExact;

            public Trip(Point from, Point to, double? facing, bool isExact)
            {
                (this.from, this.to, this.facing) = (from, to, facing ?? 0);
                (hasFacing, this.isExact) = (Boundary.Flag(facing.HasValue), Boundary.Flag(isExact));
            }
        }
    }
}
