#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>A place in a level. In a 3D scene, Y is the world's z.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Point
    {
        public readonly double X;
        public readonly double Y;

        public Point(double x, double y) => (X, Y) = (x, y);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }
}
