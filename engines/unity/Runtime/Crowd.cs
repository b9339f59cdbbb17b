// Crowds: agents that walk on a navigation mesh and make room for each other.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>What a walker is doing.</summary>
    public enum WalkerState
    {
        /// <summary>The walker is waiting for a path to be found.</summary>
        Planning = 0,
        /// <summary>The walker is following a path, or going back to a place that others pushed the walker off.</summary>
        Walking = 1,
        /// <summary>The walker has no target, has arrived, or is next to others who arrived first.</summary>
        Standing = 2,
        /// <summary>No path leads to the target. The walker waits nearby, and sets off again if a path opens.</summary>
        Barred = 3,
        /// <summary>A value that this package has no name for.</summary>
        Other = 255,
    }

    /// <summary>A walker's present position and state.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Walker
    {
        public readonly Point At;
        public readonly WalkerState State;

        internal Walker(GhostrunWalker native)
        {
            At = new Point(native.at);
            State = (WalkerState)native.state;
        }
    }

    /// <summary>Walkers with the same radius, who follow their shortest paths and make room for each other.</summary>
    public sealed unsafe class Crowd : IDisposable
    {
        private readonly Handle<GhostrunCrowd> handle;

        /// <summary>Makes a crowd with no walkers, and with every door shut. The radius must be above 0.</summary>
        public Crowd(Level level, double radius)
        {
            using var nativeLevel = level.Handle.Borrow();
            GhostrunCrowd* crowd;
            Native.ghostrun_crowd_new(nativeLevel, radius, &crowd).Check();
            handle = new Handle<GhostrunCrowd>(crowd, Native.ghostrun_crowd_free);
            GhostrunMesh* mesh;
            Native.ghostrun_crowd_mesh(crowd, &mesh).Check();
            Mesh = new NavigationMesh(mesh);
        }

        /// <summary>The mesh that the crowd walks on, for changing doors and obstacles. It is disposed of with the crowd.</summary>
        public NavigationMesh Mesh { get; }

        /// <summary>The position and state of the walker with this id.</summary>
        public Walker this[ulong walker]
        {
            get
            {
                using var crowd = handle.Borrow();
                GhostrunWalker status;
                Native.ghostrun_crowd_walker(crowd, walker, &status).Check();
                return new Walker(status);
            }
        }

        /// <summary>Adds a walker at the nearest place that has room, and returns the walker's id.</summary>
        public ulong Add(Point at, double speed)
        {
            using var crowd = handle.Borrow();
            ulong walker;
            Native.ghostrun_crowd_add(crowd, at.ToNative(), speed, &walker).Check();
            return walker;
        }

        /// <summary>Removes a walker. The walker's id is stale from then on.</summary>
        public void Remove(ulong walker)
        {
            using var crowd = handle.Borrow();
            Native.ghostrun_crowd_remove(crowd, walker).Check();
        }

        /// <summary>Gives a walker a target. When two walkers meet, the one that was sent first has the right of way.</summary>
        public void Send(ulong walker, Point to)
        {
            using var crowd = handle.Borrow();
            Native.ghostrun_crowd_send(crowd, walker, to.ToNative()).Check();
        }

        /// <summary>Stops a walker, and clears the walker's target.</summary>
        public void Halt(ulong walker)
        {
            using var crowd = handle.Borrow();
            Native.ghostrun_crowd_halt(crowd, walker).Check();
        }

        /// <summary>Sets a walker's speed, in units of length per second.</summary>
        public void SetSpeed(ulong walker, double speed)
        {
            using var crowd = handle.Borrow();
            Native.ghostrun_crowd_set_speed(crowd, walker, speed).Check();
        }

        /// <summary>Advances the crowd. <c>work</c> roughly limits the steps spent on finding paths.</summary>
        public void Step(double seconds, ulong work = 2000)
        {
            using var crowd = handle.Borrow();
            Native.ghostrun_crowd_step(crowd, seconds, work).Check();
        }

        /// <summary>Returns the walkers as text. The game must save the doors and obstacles itself.</summary>
        public string Save()
        {
            using var crowd = handle.Borrow();
            byte* saved;
            Native.ghostrun_crowd_save(crowd, &saved).Check();
            return Interop.TakeText(saved);
        }

        /// <summary>Replaces the walkers by the saved ones, which keep their ids. Set the doors and obstacles first.</summary>
        public void Restore(string saved)
        {
            using var crowd = handle.Borrow();
            fixed (byte* savedText = Interop.Utf8(saved))
            {
                Native.ghostrun_crowd_restore(crowd, savedText).Check();
            }
        }

        public void Dispose()
        {
            Mesh.Dispose();
            handle.Dispose();
        }
    }
}
