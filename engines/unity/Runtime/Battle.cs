#nullable enable
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>A way of choosing whom to strike.</summary>
    public enum Targeting
    {
        /// <summary>Tries each target and plays the fight out. It is the best.</summary>
        LookAhead = 0,
        Threat = 1,
        Closest = 2,
        LowestHealth = 3,
        HighestAttack = 4,
        Random = 5,
        CopyPlayer = 6,
    }

    /// <summary>One who fights. With no health he is down.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Combatant
    {
        public readonly Point At;
        public readonly double Attack;
        public readonly double Health;

        public Combatant(Point at, double attack, double health) => (At, Attack, Health) = (at, attack, health);
    }

    public static class Battle
    {
        /// <summary>The index of the enemy whom an ally should strike, or null if all are down. Ally 0 is the player.</summary>
        public static int? ChooseTarget(
            Combatant[] allies, Combatant[] enemies, int ally,
            Targeting targeting = Targeting.LookAhead, int? playersTarget = null, ulong seed = 0)
        {
            var turn = new Turn { Seed = seed, Ally = ally, Targeting = targeting, PlayersTarget = playersTarget ?? -1 };
            Native.ghostrun_choose_target(allies, allies.Length, enemies, enemies.Length, turn, out var target).Check();
            return target < 0 ? null : target;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Turn
        {
            public ulong Seed;
            public int Ally;
            public Targeting Targeting;
            public int PlayersTarget;
        }
    }
}
