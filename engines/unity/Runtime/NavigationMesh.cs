#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>The ground that an agent of one radius can walk on. Doors begin shut.</summary>
    public sealed class NavigationMesh : IDisposable
    {
        private readonly Handle handle;

        public NavigationMesh(Level level, double radius) : this(Build(level, radius)) { }

        internal NavigationMesh(IntPtr mesh) => handle = new Handle(mesh, Native.ghostrun_mesh_free);

        /// <summary>However many changes are made, the mesh is rebuilt once, at the next question.</summary>
        public void SetDoor(string id, bool isOpen) =>
            Native.ghostrun_mesh_set_door(handle, Boundary.Utf8(id), Boundary.Flag(isOpen)).Check();

        /// <summary>Puts a polygon in the way, and gives its number.</summary>
        public ulong AddObstacle(params Point[] corners)
        {
            Native.ghostrun_mesh_add_obstacle(handle, corners, corners.Length, out var obstacle).Check();
            return obstacle;
        }

        public void RemoveObstacle(ulong obstacle) => Native.ghostrun_mesh_remove_obstacle(handle, obstacle).Check();

        /// <summary>The shortest way to within reach of a place. If there is none, it ends as near as can be.</summary>
        public Way Path(Point from, Point to, double reach = 0) =>
            Way.FoundBy((Point[] points, out Way.Plain way) =>
                Native.ghostrun_mesh_path(handle, from, to, reach, points, points.Length, out way));

        public Point NearestReachable(Point from, Point to)
        {
            Native.ghostrun_mesh_nearest_reachable(handle, from, to, out var place).Check();
            return place;
        }

        public Point RandomReachable(Point from, ulong seed)
        {
            Native.ghostrun_mesh_random_reachable(handle, from, seed, out var place).Check();
            return place;
        }

        public void Dispose() => handle.Dispose();

        private static IntPtr Build(Level level, double radius)
        {
            Native.ghostrun_mesh_new(level.Handle, radius, out var mesh).Check();
            return mesh;
        }
    }
}
