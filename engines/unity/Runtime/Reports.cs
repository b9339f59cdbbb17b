// What a simulation reports to the game: the state of each guard and of the companion, and events.
#nullable enable
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>What a guard is doing.</summary>
    public enum GuardState
    {
        /// <summary>The guard stays at a post, and may turn.</summary>
        Idle = 0,
        /// <summary>The guard walks a routine, or reacts to a distraction or to a noise that the level defines.</summary>
        Patrol = 1,
        /// <summary>The guard stands and stares at something.</summary>
        Suspicious = 2,
        /// <summary>The guard goes to where something was seen or heard.</summary>
        Investigate = 3,
        /// <summary>The guard searches around that place.</summary>
        Hunt = 4,
        /// <summary>The guard runs after an intruder.</summary>
        Chase = 5,
        /// <summary>The guard has an intruder within reach.</summary>
        Attack = 6,
        /// <summary>The guard walks back to resume the routine.</summary>
        Return = 7,
        /// <summary>The guard has been taken down or switched off.</summary>
        Down = 8,
        /// <summary>A value that this package has no name for.</summary>
        Other = 255,
    }

    /// <summary>A guard's task in a hunt.</summary>
    public enum Duty
    {
        /// <summary>The guard has no task.</summary>
        None = 0,
        /// <summary>Check the place where something was seen or heard.</summary>
        Check = 1,
        /// <summary>Check a place through a window or over a fence.</summary>
        Peer = 2,
        /// <summary>Wait for the guards who have been called.</summary>
        WaitForBackup = 3,
        /// <summary>Go round, to approach the place from another side.</summary>
        Flank = 4,
        /// <summary>Watch a doorway while others search.</summary>
        CoverExit = 5,
        /// <summary>Look where an intruder could be hiding.</summary>
        Search = 6,
        /// <summary>A value that this package has no name for.</summary>
        Other = 255,
    }

    /// <summary>A character that guards look for.</summary>
    public enum Intruder
    {
        None = 0,
        Player = 1,
        Companion = 2,
        /// <summary>A value that this package has no name for.</summary>
        Other = 255,
    }

    /// <summary>What the companion is doing.</summary>
    public enum CompanionState
    {
        /// <summary>No companion has been placed.</summary>
        Absent = 0,
        /// <summary>The companion stands by the player.</summary>
        Beside = 1,
        /// <summary>The companion is walking to the player.</summary>
        Following = 2,
        /// <summary>The companion keeps out of sight until there is a safe path.</summary>
        TakingCover = 3,
        /// <summary>The companion has no safe path, and runs for the nearest cover.</summary>
        Fleeing = 4,
        /// <summary>A value that this package has no name for.</summary>
        Other = 255,
    }

    /// <summary>What a guard did. Each kind's comment names the field of the event that holds the details.</summary>
    public enum EventKind
    {
        /// <summary>The guard's <c>State</c> changed.</summary>
        Became = 0,
        /// <summary>The guard took up a <c>Duty</c>.</summary>
        Began = 1,
        /// <summary>The guard began to sense an <c>Intruder</c>.</summary>
        Glimpsed = 2,
        /// <summary>An <c>Intruder</c> has filled the guard's detection meter.</summary>
        Noticed = 3,
        /// <summary>The guard heard a noise that came from <c>At</c>.</summary>
        Heard = 4,
        /// <summary>The guard found the body of the guard with this <c>Index</c>.</summary>
        FoundBody = 5,
        /// <summary>The guard called to the others in earshot.</summary>
        CalledBackup = 6,
        /// <summary>The guard struck an <c>Intruder</c>. The game decides the damage.</summary>
        Attacked = 7,
        /// <summary>The guard opened the door with this <c>Index</c> among the level's doors.</summary>
        OpenedDoor = 8,
        /// <summary>A value that this package has no name for.</summary>
        Other = 255,
    }

    /// <summary>The present state of a guard or a laser.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Guard
    {
        public readonly Point At;
        /// <summary>The direction that the guard faces, in degrees counter-clockwise from +x.</summary>
        public readonly double Facing;
        /// <summary>How full the guard's detection meter is, from 0 to 1.</summary>
        public readonly double Meter;
        public readonly GuardState State;
        public readonly Duty Duty;
        /// <summary>The intruder that the guard senses at this moment, if any.</summary>
        public readonly Intruder Senses;

        internal Guard(GhostrunGuard native)
        {
            At = new Point(native.at);
            Facing = native.facing;
            Meter = native.meter;
            State = (GuardState)native.state;
            Duty = (Duty)native.duty;
            Senses = (Intruder)native.senses;
        }
    }

    /// <summary>The present state of the player's companion.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Companion
    {
        public readonly Point At;
        public readonly CompanionState State;

        internal Companion(GhostrunCompanion native)
        {
            At = new Point(native.at);
            State = (CompanionState)native.state;
            IsCrouched = native.is_crouched != 0;
        }

        public bool IsCrouched { get; }
    }

    /// <summary>Something that a guard did. The details that <see cref="Kind"/> does not use are 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GuardEvent
    {
        /// <summary>When the event happened, in seconds from the start of the simulation.</summary>
        public readonly double Time;
        public readonly Point At;
        /// <summary>The index of the guard who acted.</summary>
        public readonly int Guard;
        public readonly EventKind Kind;
        public readonly GuardState State;
        public readonly Duty Duty;
        public readonly Intruder Intruder;
        public readonly int Index;

        internal GuardEvent(GhostrunEvent native)
        {
            Time = native.time;
            At = new Point(native.at);
            Guard = (int)native.guard;
            Kind = (EventKind)native.kind;
            State = (GuardState)native.state;
            Duty = (Duty)native.duty;
            Intruder = (Intruder)native.intruder;
            Index = (int)native.index;
        }
    }
}
