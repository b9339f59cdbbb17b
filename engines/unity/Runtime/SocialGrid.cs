// Socially aware paths, which seek or avoid other characters.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>A character that the walker seeks or avoids. Paths never pass through a character.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Character
    {
        public readonly Point At;
        /// <summary>The direction that the character faces, in degrees counter-clockwise from +x.</summary>
        public readonly double Facing;
        /// <summary>From -1, if the walker wants to stay out of this character's sight, to 1, if the walker wants to be seen.</summary>
        public readonly double WishToBeSeen;
        /// <summary>How far from this character the walker prefers to be.</summary>
        public readonly double Distance;

        public Character(Point at, double facing, double wishToBeSeen, double distance) =>
            (At, Facing, WishToBeSeen, Distance) = (at, facing, wishToBeSeen, distance);

        internal GhostrunCharacter ToNative() =>
            new GhostrunCharacter { at = At.ToNative(), facing = Facing, wish_to_be_seen = WishToBeSeen, distance = Distance };
    }

    /// <summary>A grid of the cells in which a level's player fits, for paths that seek or avoid others. Doors count as open.</summary>
    public sealed unsafe class SocialGrid : IDisposable
    {
        private readonly Handle<GhostrunSocialGrid> handle;

        /// <summary>Makes a grid whose cells have sides of length <c>cell</c>. <c>weights</c> holds options for a path's costs.</summary>
        public SocialGrid(Level level, double cell, string? weights = null)
        {
            using var nativeLevel = level.Handle.Borrow();
            GhostrunSocialGrid* grid;
            fixed (byte* weightsText = Interop.Options(weights))
            {
                Native.ghostrun_social_grid_new(nativeLevel, cell, weightsText, &grid).Check();
            }
            handle = new Handle<GhostrunSocialGrid>(grid, Native.ghostrun_social_grid_free);
        }

        /// <summary>
        /// Finds the cheapest path, as the centres of its cells. There are no points if no cells join the two ends.
        /// <c>facing</c> is the walker's direction at the start, in degrees. If it is null, the first turn costs nothing.
        /// <c>isExact</c> asks for the cheapest path even on a large grid, which takes up to twice as long to find.
        /// </summary>
        public Way Path(Point from, Point to, Character[] characters, double? facing = null, bool isExact = false)
        {
            var trip = new GhostrunTrip
            {
                from = from.ToNative(),
                to = to.ToNative(),
                facing = facing ?? 0,
                has_facing = Interop.Flag(facing.HasValue),
                is_exact = Interop.Flag(isExact),
            };
            var nativeCharacters = Array.ConvertAll(characters, character => character.ToNative());
            return Way.FoundBy((points, capacity, way) =>
            {
                using var grid = handle.Borrow();
                fixed (GhostrunCharacter* first = nativeCharacters)
                {
                    return Native.ghostrun_social_grid_path(grid, trip, first, (nuint)characters.Length, points, capacity, way);
                }
            });
        }

        public void Dispose() => handle.Dispose();
    }
}
