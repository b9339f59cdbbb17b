#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>Why a call failed. Later releases may add kinds.</summary>
    public enum Status
    {
        Ok = 0,
        NullPointer = 1,
        BadUtf8 = 2,
        Stale = 3,
        BadInput = 4,
        OutOfRange = 5,
        NoSuchId = 6,
        NoRoom = 7,
        BadSave = 8,
        Unproved = 9,
        TooSmall = 10,
        Internal = 11,
    }

    /// <summary>A call that ghostrun refused. The message names the cause.</summary>
    public sealed class GhostrunException : Exception
    {
        internal GhostrunException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }
}
