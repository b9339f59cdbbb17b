#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>Frees a native object once, and never during a call that uses it.</summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly Func<IntPtr, Status> free;

        public Handle(IntPtr handle, Func<IntPtr, Status> free) : base(IntPtr.Zero, ownsHandle: true)
        {
            this.free = free;
            SetHandle(handle);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => free(handle) == Status.Ok;
    }
}
