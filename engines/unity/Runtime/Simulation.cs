// Simulations: a level's guards and the player's companion, stepped frame by frame inside a game.
#nullable enable
using System;

namespace Ghostrun
{
    /// <summary>A level's guards and the player's companion, which a game steps each frame from one thread.</summary>
    public sealed unsafe class Simulation : IDisposable
    {
        private readonly Handle<GhostrunSimulation> handle;

        // The library fills the native arrays, which are copied to the public ones. All are reused, so that a frame
        // makes no garbage.
        private readonly GhostrunGuard[] nativeGuards;
        private readonly Guard[] guards;
        private GhostrunEvent[] nativeEvents = new GhostrunEvent[64];
        private GuardEvent[] events = Array.Empty<GuardEvent>();

        /// <summary>Makes a simulation at time 0, with every door shut, and with no player or companion yet.</summary>
        public Simulation(Level level, string? tuning = null) : this(level.GuardCount, Create(level, tuning)) { }

        private Simulation(int guardCount, GhostrunSimulation* simulation)
        {
            handle = new Handle<GhostrunSimulation>(simulation, Native.ghostrun_simulation_free);
            nativeGuards = new GhostrunGuard[guardCount];
            guards = new Guard[guardCount];
        }

        /// <summary>The level's guards, followed by its lasers. Reading this property again overwrites the earlier result.</summary>
        public ArraySegment<Guard> Guards
        {
            get
            {
                using var simulation = handle.Borrow();
                nuint count;
                fixed (GhostrunGuard* buffer = nativeGuards)
                {
                    Native.ghostrun_simulation_guards(simulation, buffer, (nuint)nativeGuards.Length, &count).Check();
                }
                for (var index = 0; index < guards.Length; index++)
                {
                    guards[index] = new Guard(nativeGuards[index]);
                }
                return guards;
            }
        }

        public Companion Companion
        {
            get
            {
                using var simulation = handle.Borrow();
                GhostrunCompanion companion;
                Native.ghostrun_simulation_companion(simulation, &companion).Check();
                return new Companion(companion);
            }
        }

        /// <summary>The seconds that have passed in the simulation.</summary>
        public double Time
        {
            get
            {
                using var simulation = handle.Borrow();
                double seconds;
                Native.ghostrun_simulation_time(simulation, &seconds).Check();
                return seconds;
            }
        }

        /// <summary>Makes a simulation from a save of the same level. It continues exactly as the saved one would have.</summary>
        public static Simulation Restore(Level level, string saved)
        {
            using var nativeLevel = level.Handle.Borrow();
            GhostrunSimulation* simulation;
            fixed (byte* savedText = Interop.Utf8(saved))
            {
                Native.ghostrun_simulation_restore(nativeLevel, savedText, &simulation).Check();
            }
            return new Simulation(level.GuardCount, simulation);
        }

        /// <summary>
        /// Advances the simulation, and returns what the guards did. The next step overwrites the result.
        /// <c>work</c> roughly limits the steps spent on hearing, hunting and finding paths.
        /// </summary>
        public ArraySegment<GuardEvent> Step(double seconds, ulong work = 20000)
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_step(simulation, seconds, work).Check();
            GhostrunStatus status;
            nuint count;
            do
            {
                fixed (GhostrunEvent* buffer = nativeEvents)
                {
                    status = Native.ghostrun_simulation_events(simulation, buffer, (nuint)nativeEvents.Length, &count);
                }
            } while (!status.CheckOrGrow(ref nativeEvents, count));
            Array.Resize(ref events, nativeEvents.Length);
            for (var index = 0; index < (int)count; index++)
            {
                events[index] = new GuardEvent(nativeEvents[index]);
            }
            return new ArraySegment<GuardEvent>(events, 0, (int)count);
        }

        /// <summary>Sets where the player is at the end of the next step.</summary>
        public void SetPlayer(Point at, bool isCrouched = false)
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_set_player(simulation, at.ToNative(), isCrouched).Check();
        }

        /// <summary>Hides the player from all guards until the player is set again, for example while inside a vent.</summary>
        public void RemovePlayer()
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_remove_player(simulation).Check();
        }

        /// <summary>Puts the companion at the nearest place that has room.</summary>
        public void PlaceCompanion(Point at)
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_place_companion(simulation, at.ToNative()).Check();
        }

        public void RemoveCompanion()
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_remove_companion(simulation).Check();
        }

        /// <summary>Makes a noise. A guard hears it in the next step if the distance round the walls is at most <c>earshot</c>.</summary>
        public void MakeNoise(Point at, double earshot)
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_make_noise(simulation, at.ToNative(), earshot).Check();
        }

        /// <summary>Takes down the guard with this index. The game decides whether the take-down is allowed.</summary>
        public void TakeDown(int guard)
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_take_down(simulation, (uint)guard).Check();
        }

        /// <summary>
        /// Picks up a guard's body, which nobody can find until it is laid down again.
        /// A guard who is up is taken down first.
        /// </summary>
        public void LiftBody(int guard)
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_lift_body(simulation, (uint)guard).Check();
        }

        /// <summary>Lays a guard's body down. A guard who is up is taken down first.</summary>
        public void LayBody(int guard, Point at)
        {
            using var simulation = handle.Borrow();
            Native.ghostrun_simulation_lay_body(simulation, (uint)guard, at.ToNative()).Check();
        }

        public void SetDoor(string id, bool isOpen)
        {
            using var simulation = handle.Borrow();
            fixed (byte* idText = Interop.Utf8(id))
            {
                Native.ghostrun_simulation_set_door(simulation, idText, isOpen).Check();
            }
        }

        public bool IsDoorOpen(string id)
        {
            using var simulation = handle.Borrow();
            bool isOpen;
            fixed (byte* idText = Interop.Utf8(id))
            {
                Native.ghostrun_simulation_is_door_open(simulation, idText, &isOpen).Check();
            }
            return isOpen;
        }

        /// <summary>Sets off the door, switch, distraction or trigger with this id, with the effect that the level gives it.</summary>
        public void SetOff(string id)
        {
            using var simulation = handle.Borrow();
            fixed (byte* idText = Interop.Utf8(id))
            {
                Native.ghostrun_simulation_set_off(simulation, idText).Check();
            }
        }

        /// <summary>Lands the player's noisemaker with this id. Guards react by the level's rule, as they do in a plan.</summary>
        public void Throw(string noisemaker, Point to)
        {
            using var simulation = handle.Borrow();
            fixed (byte* idText = Interop.Utf8(noisemaker))
            {
                Native.ghostrun_simulation_throw(simulation, idText, to.ToNative()).Check();
            }
        }

        /// <summary>Returns the whole state of the simulation as text. The level itself is not included.</summary>
        public string Save()
        {
            using var simulation = handle.Borrow();
            byte* saved;
            Native.ghostrun_simulation_save(simulation, &saved).Check();
            return Interop.TakeText(saved);
        }

        public void Dispose() => handle.Dispose();

        private static GhostrunSimulation* Create(Level level, string? tuning)
        {
            using var nativeLevel = level.Handle.Borrow();
            GhostrunSimulation* simulation;
            fixed (byte* tuningText = Interop.Options(tuning))
            {
                Native.ghostrun_simulation_new(nativeLevel, tuningText, &simulation).Check();
            }
            return simulation;
        }
    }
}
