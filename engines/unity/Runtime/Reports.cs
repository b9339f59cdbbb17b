#nullable enable
using System.Runtime.InteropServices;

namespace Ghostrun
{
    public enum GuardState
    {
        Idle = 0,
        Patrol = 1,
        Suspicious = 2,
        Investigate = 3,
        Hunt = 4,
        Chase = 5,
        Attack = 6,
        Return = 7,
        Down = 8,
        Other = 255,
    }

    /// <summary>A guard's part in a hunt.</summary>
    public enum Duty
    {
        None = 0,
        Check = 1,
        Peer = 2,
        WaitForBackup = 3,
        Flank = 4,
        CoverExit = 5,
        Search = 6,
        Other = 255,
    }

    /// <summary>One whom guards look for.</summary>
    public enum Intruder
    {
        None = 0,
        Player = 1,
        Companion = 2,
        Other = 255,
    }

    public enum CompanionState
    {
        /// <summary>None has been placed.</summary>
        Absent = 0,
        Beside = 1,
        Following = 2,
        TakingCover = 3,
        Fleeing = 4,
        Other = 255,
    }

    public enum EventKind
    {
        /// <summary>His <c>State</c> changed.</summary>
        Became = 0,
        /// <summary>He took up a <c>Duty</c>.</summary>
        Began = 1,
        /// <summary>He began to sense an <c>Intruder</c>.</summary>
        Glimpsed = 2,
        /// <summary>An <c>Intruder</c> has filled his meter.</summary>
        Noticed = 3,
        /// <summary>He heard a noise from <c>At</c>.</summary>
        Heard = 4,
        /// <summary>He found the body of the guard with this <c>Index</c>.</summary>
        FoundBody = 5,
        CalledBackup = 6,
        /// <summary>He struck an <c>Intruder</c>. The damage is the game's to deal.</summary>
        Attacked = 7,
        /// <summary>He opened the door with this <c>Index</c> in the level.</summary>
        OpenedDoor = 8,
        Other = 255,
    }

    /// <summary>A guard or a laser as he is now.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Guard
    {
        public readonly Point At;
        /// <summary>In degrees counter-clockwise from +x.</summary>
        public readonly double Facing;
        /// <summary>His detection meter, from 0 to 1.</summary>
        public readonly double Meter;
        public readonly GuardState State;
        public readonly Duty Duty;
        public readonly Intruder Senses;
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Companion
    {
        public readonly Point At;
        public readonly CompanionState State;
        private readonly byte isCrouched;

        public bool IsCrouched => isCrouched != 0;
    }

    /// <summary>Something that a guard did. The fields that its kind does not name are 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GuardEvent
    {
        public readonly double Time;
        public readonly Point At;
        public readonly int Guard;
        public readonly EventKind Kind;
        public readonly GuardState State;
        public readonly Duty Duty;
        public readonly Intruder Intruder;
        public readonly int Index;
    }
}
