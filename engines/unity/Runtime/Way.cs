#nullable enable
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>A way through a level.</summary>
    public sealed class Way
    {
        private const int UsualMostPoints = 256;

        private Way(Point[] points, Plain plain) =>
            (Points, Length, ReachesTarget) = (points, plain.Length, plain.ReachesTarget != 0);

        internal delegate Status Finder(Point[] points, out Plain way);

        public IReadOnlyList<Point> Points { get; }

        public double Length { get; }

        public bool ReachesTarget { get; }

        internal static Way FoundBy(Finder find)
        {
            var points = new Point[UsualMostPoints];
            Plain way;
            while (!find(points, out way).Fits(ref points, way.Count)) { }
            System.Array.Resize(ref points, (int)way.Count);
            return new Way(points, way);
        }

        [StructLayout(LayoutKind.Sequential)]
        internal readonly struct Plain
        {
            public readonly double Length;
            public readonly nint Count;
            public readonly byte ReachesTarget;
        }
    }
}
