#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>A level's guards and the player's companion, which a game steps each frame from one thread.</summary>
    public sealed class Simulation : IDisposable
    {
        private readonly Handle handle;
        private readonly Guard[] guards;
        private GuardEvent[] events = new GuardEvent[64];

        /// <summary>At time 0, with every door shut, and with no player or companion yet.</summary>
        public Simulation(Level level, string? tuning = null) : this(level.GuardCount, Begin(level, tuning)) { }

        private Simulation(int guardCount, IntPtr simulation) =>
            (guards, handle) = (new Guard[guardCount], new Handle(simulation, Native.ghostrun_simulation_free));

        /// <summary>The level's guards and then its lasers. The next look writes over them.</summary>
        public ArraySegment<Guard> Guards
        {
            get
            {
                Native.ghostrun_simulation_guards(handle, guards, guards.Length, out _).Check();
                return guards;
            }
        }

        public Companion Companion
        {
            get
            {
                Native.ghostrun_simulation_companion(handle, out var companion).Check();
                return companion;
            }
        }

        public double Time
        {
            get
            {
                Native.ghostrun_simulation_time(handle, out var seconds).Check();
                return seconds;
            }
        }

        /// <summary>It goes on exactly as the saved one would have.</summary>
        public static Simulation Restore(Level level, string saved)
        {
            Native.ghostrun_simulation_restore(level.Handle, Boundary.Utf8(saved), out var simulation).Check();
            return new Simulation(level.GuardCount, simulation);
        }

        /// <summary>Lets time pass, and gives what the guards did. The next step writes over that.</summary>
        public ArraySegment<GuardEvent> Step(double seconds, ulong work = 20000)
        {
            Native.ghostrun_simulation_step(handle, seconds, work).Check();
            nint count;
            while (!Native.ghostrun_simulation_events(handle, events, events.Length, out count).Fits(ref events, count)) { }
            return new ArraySegment<GuardEvent>(events, 0, (int)count);
        }

        /// <summary>Where the player is at the end of the next step.</summary>
        public void SetPlayer(Point at, bool isCrouched = false) =>
            Native.ghostrun_simulation_set_player(handle, at, Boundary.Flag(isCrouched)).Check();

        /// <summary>Until he is set again nobody senses him, as when he is in a vent.</summary>
        public void RemovePlayer() => Native.ghostrun_simulation_remove_player(handle).Check();

        public void PlaceCompanion(Point at) => Native.ghostrun_simulation_place_companion(handle, at).Check();

        public void RemoveCompanion() => Native.ghostrun_simulation_remove_companion(handle).Check();

        /// <summary>Guards hear it in the next step, if the way round the walls is within earshot.</summary>
        public void MakeNoise(Point at, double earshot) => Native.ghostrun_simulation_make_noise(handle, at, earshot).Check();

        /// <summary>Whether it was allowed is the game's to say.</summary>
        public void TakeDown(int guard) => Native.ghostrun_simulation_take_down(handle, guard).Check();

        /// <summary>Takes him down if he is up. Nobody finds his body until it is laid down again.</summary>
        public void LiftBody(int guard) => Native.ghostrun_simulation_lift_body(handle, guard).Check();

        public void LayBody(int guard, Point at) => Native.ghostrun_simulation_lay_body(handle, guard, at).Check();

        public void SetDoor(string id, bool isOpen) =>
            Native.ghostrun_simulation_set_door(handle, Boundary.Utf8(id), Boundary.Flag(isOpen)).Check();

        public bool IsDoorOpen(string id)
        {
            Native.ghostrun_simulation_is_door_open(handle, Boundary.Utf8(id), out var isOpen).Check();
            return isOpen != 0;
        }

        /// <summary>Does what the door, switch, distraction or trigger with this id does in the level.</summary>
        public void SetOff(string id) => Native.ghostrun_simulation_set_off(handle, Boundary.Utf8(id)).Check();

        /// <summary>The player's noisemaker with this id lands there. Guards react by the level's rule, as they do in a plan.</summary>
        public void Throw(string noisemaker, Point to) => Native.ghostrun_simulation_throw(handle, Boundary.Utf8(noisemaker), to).Check();

        /// <summary>All of its state but the level, as text.</summary>
        public string Save()
        {
            Native.ghostrun_simulation_save(handle, out var saved).Check();
            return Boundary.Take(saved);
        }

        public void Dispose() => handle.Dispose();

        private static IntPtr Begin(Level level, string? tuning)
        {
            Native.ghostrun_simulation_new(level.Handle, Boundary.Options(tuning), out var simulation).Check();
            return simulation;
        }
    }
}
