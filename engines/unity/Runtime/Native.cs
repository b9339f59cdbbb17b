#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>The functions of ghostrun.h. A C bool is a byte here, since a C# bool crosses as four.</summary>
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "ghostrun_c";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr ghostrun_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr ghostrun_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern void ghostrun_string_free(IntPtr text);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_new(byte[] json, out IntPtr level);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_free(IntPtr level);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_json(Handle level, out IntPtr json);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_guard_count(Handle level, out int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_guard_id(Handle level, int guard, out IntPtr id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_verify(
            Handle level, byte[] plan, byte[]? options, out byte isValid, out IntPtr json);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_analyze(Handle level, byte[]? options, out IntPtr json);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_generate(
            byte[]? dungeon, byte[]? challenge, out Generated.Plain generated);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_level_add_guards(
            Handle level, byte[]? challenge, out Generated.Plain generated);
        [DllImport(Library, CallingConvention = C)]
        public static extern double ghostrun_next_difficulty(
            double difficulty, byte gaveUp, uint deaths, uint timesSeen, double timeRatio);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_search_new(Handle level, byte[]? options, out IntPtr search);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_search_free(IntPtr search);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_search_run(Handle search, double seconds, out Verdict verdict);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_search_steps(
            Handle search, [Out] PlanStep.Plain[] steps, nint capacity, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_search_json(Handle search, out IntPtr json);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_new(Handle level, double radius, out IntPtr mesh);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_free(IntPtr mesh);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_set_door(Handle mesh, byte[] id, byte isOpen);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_add_obstacle(
            Handle mesh, Point[] corners, nint count, out ulong obstacle);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_remove_obstacle(Handle mesh, ulong obstacle);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_path(
            Handle mesh, Point from, Point to, double reach, [Out] Point[] points, nint capacity, out Way.Plain way);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_nearest_reachable(Handle mesh, Point from, Point to, out Point place);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_mesh_random_reachable(
            Handle mesh, Point from, ulong seed, out Point place);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_new(Handle level, double radius, out IntPtr crowd);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_free(IntPtr crowd);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_mesh(Handle crowd, out IntPtr mesh);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_add(Handle crowd, Point at, double speed, out ulong walker);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_remove(Handle crowd, ulong walker);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_send(Handle crowd, ulong walker, Point to);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_halt(Handle crowd, ulong walker);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_set_speed(Handle crowd, ulong walker, double speed);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_step(Handle crowd, double seconds, ulong work);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_walker(Handle crowd, ulong walker, out Walker status);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_save(Handle crowd, out IntPtr saved);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_crowd_restore(Handle crowd, byte[] saved);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_new(Handle level, byte[]? tuning, out IntPtr simulation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_restore(Handle level, byte[] saved, out IntPtr simulation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_free(IntPtr simulation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_save(Handle simulation, out IntPtr saved);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_set_player(Handle simulation, Point at, byte isCrouched);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_remove_player(Handle simulation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_place_companion(Handle simulation, Point at);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_remove_companion(Handle simulation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_make_noise(Handle simulation, Point at, double earshot);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_take_down(Handle simulation, int guard);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_lift_body(Handle simulation, int guard);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_lay_body(Handle simulation, int guard, Point at);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_set_door(Handle simulation, byte[] id, byte isOpen);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_is_door_open(Handle simulation, byte[] id, out byte isOpen);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_set_off(Handle simulation, byte[] id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_throw(Handle simulation, byte[] noisemaker, Point to);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_step(Handle simulation, double seconds, ulong work);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_events(
            Handle simulation, [Out] GuardEvent[] events, nint capacity, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_guards(
            Handle simulation, [Out] Guard[] guards, nint capacity, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_companion(Handle simulation, out Companion companion);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_simulation_time(Handle simulation, out double seconds);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_social_grid_new(
            Handle level, double cell, byte[]? weights, out IntPtr grid);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_social_grid_free(IntPtr grid);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_social_grid_path(
            Handle grid, SocialGrid.Trip trip, Character[] characters, nint characterCount,
            [Out] Point[] points, nint capacity, out Way.Plain way);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status ghostrun_choose_target(
            Combatant[] allies, nint allyCount, Combatant[] enemies, nint enemyCount, Battle.Turn turn, out int target);
    }
}
