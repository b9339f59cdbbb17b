// Target selection: which enemy a companion should strike.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ghostrun
{
    /// <summary>A strategy for choosing which enemy to strike.</summary>
    public enum Targeting
    {
        /// <summary>Tries each enemy and plays the rest of the fight out. This strategy gives the best results.</summary>
        LookAhead = 0,
        /// <summary>The enemy with the greatest attack times the health of all the other enemies.</summary>
        Threat = 1,
        /// <summary>The nearest enemy.</summary>
        Closest = 2,
        /// <summary>The enemy with the least health.</summary>
        LowestHealth = 3,
        /// <summary>The enemy that deals the most damage.</summary>
        HighestAttack = 4,
        /// <summary>A random enemy.</summary>
        Random = 5,
        /// <summary>The enemy that the player struck last, or the nearest if that enemy is down.</summary>
        CopyPlayer = 6,
    }

    /// <summary>An ally or an enemy in a fight. A combatant with no health is down.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Combatant
    {
        public readonly Point At;
        /// <summary>The health that each blow from this combatant takes away.</summary>
        public readonly double Attack;
        public readonly double Health;

        public Combatant(Point at, double attack, double health) => (At, Attack, Health) = (at, attack, health);

        internal GhostrunCombatant ToNative() => new GhostrunCombatant { at = At.ToNative(), attack = Attack, health = Health };
    }

    /// <summary>Chooses targets in a fight between the player's side and enemies.</summary>
    public static unsafe class Battle
    {
        /// <summary>Returns the index of the enemy that an ally should strike, or null if all enemies are down.</summary>
        /// <param name="allies">The player, followed by the companions.</param>
        /// <param name="enemies">The enemies to choose from.</param>
        /// <param name="ally">The index of the ally who chooses.</param>
        /// <param name="targeting">The strategy to choose by.</param>
        /// <param name="playersTarget">The index of the enemy that the player struck last, if any.</param>
        /// <param name="seed">The seed for <see cref="Targeting.Random"/>.</param>
        public static int? ChooseTarget(
            Combatant[] allies, Combatant[] enemies, int ally,
            Targeting targeting = Targeting.LookAhead, int? playersTarget = null, ulong seed = 0)
        {
            var turn = new GhostrunTurn
            {
                seed = seed,
                ally = (uint)ally,
                targeting = (uint)targeting,
                players_target = playersTarget ?? -1,
            };
            int target;
            fixed (GhostrunCombatant* nativeAllies = ToNative(allies), nativeEnemies = ToNative(enemies))
            {
                Native.ghostrun_choose_target(
                    nativeAllies, (nuint)allies.Length, nativeEnemies, (nuint)enemies.Length, turn, &target).Check();
            }
            return target < 0 ? null : target;
        }

        private static GhostrunCombatant[] ToNative(Combatant[] side) =>
            Array.ConvertAll(side, combatant => combatant.ToNative());
    }
}
