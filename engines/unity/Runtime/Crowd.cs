#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    public enum WalkerState
    {
        Planning = 0,
        Walking = 1,
        Standing = 2,
        /// <summary>There is no way, and he is as near as he can get. He sets off again if one opens.</summary>
        Barred = 3,
        Other = 255,
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Walker
    {
        public readonly Point At;
        public readonly WalkerState State;
    }

    /// <summary>Walkers of one radius, who follow their shortest ways and make room for each other.</summary>
    public sealed class Crowd : IDisposable
    {
        private readonly Handle handle;

        public Crowd(Level level, double radius)
        {
            Native.ghostrun_crowd_new(level.Handle, radius, out var crowd).Check();
            handle = new Handle(crowd, Native.ghostrun_crowd_free);
            Native.ghostrun_crowd_mesh(handle, out var mesh).Check();
            Mesh = new NavigationMesh(mesh);
        }

        /// <summary>What it walks on, for doors and obstacles. It is disposed of with the crowd.</summary>
        public NavigationMesh Mesh { get; }

        public Walker this[ulong walker]
        {
            get
            {
                Native.ghostrun_crowd_walker(handle, walker, out var status).Check();
                return status;
            }
        }

        /// <summary>Stands a walker at the nearest place that has room, and gives his number.</summary>
        public ulong Add(Point at, double speed)
        {
            Native.ghostrun_crowd_add(handle, at, speed, out var walker).Check();
            return walker;
        }

        public void Remove(ulong walker) => Native.ghostrun_crowd_remove(handle, walker).Check();

        public void Send(ulong walker, Point to) => Native.ghostrun_crowd_send(handle, walker, to).Check();

        public void Halt(ulong walker) => Native.ghostrun_crowd_halt(handle, walker).Check();

        public void SetSpeed(ulong walker, double speed) => Native.ghostrun_crowd_set_speed(handle, walker, speed).Check();

        /// <summary>Lets time pass, and spends about this much work at most on finding ways.</summary>
        public void Step(double seconds, ulong work = 2000) => Native.ghostrun_crowd_step(handle, seconds, work).Check();

        /// <summary>Its walkers, as text. Doors and obstacles are the game's to keep.</summary>
        public string Save()
        {
            Native.ghostrun_crowd_save(handle, out var saved).Check();
            return Boundary.Take(saved);
        }

        /// <summary>Puts the saved walkers in place of its own. Set the doors and obstacles first.</summary>
        public void Restore(string saved) => Native.ghostrun_crowd_restore(handle, Boundary.Utf8(saved)).Check();

        public void Dispose()
        {
            Mesh.Dispose();
            handle.Dispose();
        }
    }
}
