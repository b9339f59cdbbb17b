// Ties the life of a native object to that of the C# object which wraps it.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>Owns a native object of type <c>T</c>. It frees the object once, and never while the object is borrowed.</summary>
    internal sealed unsafe class Handle<T> : SafeHandle where T : unmanaged
    {
        private readonly Free free;

        public Handle(T* pointer, Free free) : base(IntPtr.Zero, ownsHandle: true)
        {
            this.free = free;
            SetHandle((IntPtr)pointer);
        }

        /// <summary>The native function that frees a <c>T</c>.</summary>
        public delegate GhostrunStatus Free(T* pointer);

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>
        /// Keeps the native object from being freed, by the garbage collector or by another thread, until the result
        /// is disposed of. Throws <see cref="ObjectDisposedException"/> if this handle has been disposed of.
        /// </summary>
        public Borrowed Borrow()
        {
            var succeeded = false;
            DangerousAddRef(ref succeeded);
            return new Borrowed(this);
        }

        protected override bool ReleaseHandle() => free((T*)handle) == GhostrunStatus.Ok;

        /// <summary>Stands for the pointer in a native call. It is a struct, so that borrowing makes no garbage.</summary>
        public readonly ref struct Borrowed
        {
            private readonly Handle<T> owner;

            public Borrowed(Handle<T> owner) => this.owner = owner;

            public static implicit operator T*(Borrowed borrowed) => (T*)borrowed.owner.handle;

            public void Dispose() => owner.DangerousRelease();
        }
    }
}
