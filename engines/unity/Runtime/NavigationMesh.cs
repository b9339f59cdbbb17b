// Navigation meshes: shortest paths, and the doors and obstacles that change them.
#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>The area that an agent of one radius can walk on.</summary>
    public sealed unsafe class NavigationMesh : IDisposable
    {
        private readonly Handle<GhostrunMesh> handle;

        /// <summary>Builds the mesh of a level for an agent of this radius, with every door shut.</summary>
        public NavigationMesh(Level level, double radius) : this(Build(level, radius)) { }

        internal NavigationMesh(GhostrunMesh* mesh) => handle = new Handle<GhostrunMesh>(mesh, Native.ghostrun_mesh_free);

        /// <summary>Opens or shuts a door. However many changes are made, the mesh is rebuilt once, at the next query.</summary>
        public void SetDoor(string id, bool isOpen)
        {
            using var mesh = handle.Borrow();
            fixed (byte* idText = Interop.Utf8(id))
            {
                Native.ghostrun_mesh_set_door(mesh, idText, isOpen).Check();
            }
        }

        /// <summary>Blocks a polygon, and returns the obstacle's id. The outline must not cross itself.</summary>
        public ulong AddObstacle(params Point[] corners)
        {
            using var mesh = handle.Borrow();
            ulong obstacle;
            fixed (GhostrunPoint* nativeCorners = Array.ConvertAll(corners, corner => corner.ToNative()))
            {
                Native.ghostrun_mesh_add_obstacle(mesh, nativeCorners, (nuint)corners.Length, &obstacle).Check();
            }
            return obstacle;
        }

        /// <summary>Removes an obstacle that <see cref="AddObstacle"/> added.</summary>
        public void RemoveObstacle(ulong obstacle)
        {
            using var mesh = handle.Borrow();
            Native.ghostrun_mesh_remove_obstacle(mesh, obstacle).Check();
        }

        /// <summary>
        /// Finds the shortest path to any place within <c>reach</c> of <c>to</c>.
        /// If there is no such path, the path returned ends as near to <c>to</c> as possible.
        /// </summary>
        public Way Path(Point from, Point to, double reach = 0) => Way.FoundBy((points, capacity, way) =>
        {
            using var mesh = handle.Borrow();
            return Native.ghostrun_mesh_path(mesh, from.ToNative(), to.ToNative(), reach, points, capacity, way);
        });

        /// <summary>Returns <c>to</c> if it can be reached from <c>from</c>, and otherwise the nearest place that can.</summary>
        public Point NearestReachable(Point from, Point to)
        {
            using var mesh = handle.Borrow();
            GhostrunPoint place;
            Native.ghostrun_mesh_nearest_reachable(mesh, from.ToNative(), to.ToNative(), &place).Check();
            return new Point(place);
        }

        /// <summary>Returns a uniformly random place that can be reached from <c>from</c>.</summary>
        public Point RandomReachable(Point from, ulong seed)
        {
            using var mesh = handle.Borrow();
            GhostrunPoint place;
            Native.ghostrun_mesh_random_reachable(mesh, from.ToNative(), seed, &place).Check();
            return new Point(place);
        }

        public void Dispose() => handle.Dispose();

        private static GhostrunMesh* Build(Level level, double radius)
        {
            using var nativeLevel = level.Handle.Borrow();
            GhostrunMesh* mesh;
            Native.ghostrun_mesh_new(nativeLevel, radius, &mesh).Check();
            return mesh;
        }
    }
}
