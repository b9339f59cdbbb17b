// A position in a level.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>A position, in the level's unit of length. In a 3D scene, Y is the world's z.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Point
    {
        public readonly double X;
        public readonly double Y;

        public Point(double x, double y) => (X, Y) = (x, y);

        internal Point(GhostrunPoint native) : this(native.x, native.y) { }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");

        internal GhostrunPoint ToNative() => new GhostrunPoint { x = X, y = Y };
    }
}
