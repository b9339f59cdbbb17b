// How a failed call is reported.
#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>Why a call failed. Later releases may add kinds of failure.</summary>
    public enum Status
    {
        Ok = 0,
        /// <summary>A pointer that the native library needs is null.</summary>
        NullPointer = 1,
        /// <summary>Some text cannot be encoded as UTF-8.</summary>
        BadUtf8 = 2,
        /// <summary>A walker, an obstacle or a native object has been removed.</summary>
        Stale = 3,
        /// <summary>A level, a plan or some options cannot be used.</summary>
        BadInput = 4,
        /// <summary>A number is not finite, or is outside its range.</summary>
        OutOfRange = 5,
        /// <summary>The level has no door, noisemaker or other such object with the id given.</summary>
        NoSuchId = 6,
        /// <summary>There is no place where an agent of this radius can stand.</summary>
        NoRoom = 7,
        /// <summary>A save is damaged, or belongs to another level.</summary>
        BadSave = 8,
        /// <summary>No generated level was proved beatable within the budget.</summary>
        Unproved = 9,
        /// <summary>An array has too little capacity. This package grows its arrays, and never throws this.</summary>
        TooSmall = 10,
        /// <summary>A bug in ghostrun. The object that was in use can only be disposed of.</summary>
        Internal = 11,
    }

    /// <summary>A call that ghostrun refused. The message names the cause.</summary>
    public sealed class GhostrunException : Exception
    {
        internal GhostrunException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }
}
