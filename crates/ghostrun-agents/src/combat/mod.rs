//! Fights between two sides in rounds, and the choice of whom to strike.
//!
//! The model and threat ordering are from Jonathan Tremblay's talk "From Skyrim to Metal Gear Solid: A Buddy AI
//! Journey".

mod optimum;
mod targeting;
#[cfg(test)]
mod tests;

use ghostrun_world::Point;
use ghostrun_world::geometry::Vec2;

pub use targeting::Targeting;

use crate::error::{AgentError, amount, place};

/// A fight that is played out is scored as it stands after this many of the allies' blows, so that it always ends.
const MAX_BLOWS: u32 = 2_000;

/// One fighter. A fighter with no health is down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Combatant {
    /// Where the fighter stands.
    pub at: Point,
    /// The health that each of the fighter's blows takes.
    pub attack: f64,
    /// The health that the fighter has left.
    pub health: f64,
}

impl Combatant {
    /// A fighter, who stays at `at` for the whole fight.
    pub const fn new(at: Point, attack: f64, health: f64) -> Self {
        Self { at, attack, health }
    }
}

/// The state of a fight. In each round the allies strike in their order, and then each enemy strikes the closest ally.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Battle {
    /// The player first, and then his companions.
    pub allies: Vec<Combatant>,
    /// The other side.
    pub enemies: Vec<Combatant>,
    /// The index of the enemy whom the player struck last.
    pub players_target: Option<usize>,
}

impl Battle {
    /// A fight before its first blow.
    pub fn new(allies: Vec<Combatant>, enemies: Vec<Combatant>) -> Self {
        Self { allies, enemies, players_target: None }
    }

    /// The index of the enemy whom this `ally` should strike next, or `None` if all are down. Only
    /// [`Targeting::Random`] uses the `seed`.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if there is no such ally, or if a fighter's position, attack or health is out of
    /// range.
    pub fn target(&self, ally: usize, targeting: Targeting, seed: u64) -> Result<Option<usize>, AgentError> {
        self.check()?;
        self.allies.get(ally).ok_or(AgentError::OutOfRange("the ally's index"))?;
        Ok(targeting.choose(self, ally, seed))
    }

    /// Plays the fight out with one strategy for the player and one for his companions. Returns the score, which is the
    /// allies' remaining health less the enemies'.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a fighter's position, attack or health is out of range.
    pub fn play(&self, player: Targeting, companions: Targeting, seed: u64) -> Result<f64, AgentError> {
        self.check()?;
        let mut seeds = (0..).map(|blow: u64| seed.wrapping_mul(MAX_BLOWS.into()).wrapping_add(blow));
        let choose = |battle: &Self, ally| {
            if ally == 0 { player } else { companions }.choose(battle, ally, seeds.next().unwrap_or(0))
        };
        Ok(self.clone().play_from(0, choose))
    }

    /// The best score that any choice of targets gives, or `None` if the fight is too large to try them all.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if a fighter's position, attack or health is out of range.
    pub fn best_score(&self) -> Result<Option<f64>, AgentError> {
        self.check().map(|()| optimum::best_score(self))
    }

    fn check(&self) -> Result<(), AgentError> {
        let check = |fighter: &Combatant| {
            place("a combatant's place", fighter.at)
                .and(amount("attack", fighter.attack))
                .and(amount("health", fighter.health))
                .map(drop)
        };
        self.allies.iter().chain(&self.enemies).try_for_each(check)
    }

    fn score(&self) -> f64 {
        let total = |side: &[Combatant]| side.iter().map(|fighter| fighter.health).sum::<f64>();
        total(&self.allies) - total(&self.enemies)
    }

    /// The first ally from index `turn` on who is up. If there is none, the enemies strike and a new round begins.
    /// `None` means that the fight is over.
    fn next_to_strike(&mut self, turn: usize) -> Option<usize> {
        standing(&self.enemies).next()?;
        if let Some((ally, _)) = standing(&self.allies).find(|&(ally, _)| ally >= turn) {
            return Some(ally);
        }
        for (_, enemy) in standing(&self.enemies) {
            let ally = closest(&self.allies, enemy.at)?;
            self.allies[ally].health = (self.allies[ally].health - enemy.attack).max(0.0);
        }
        standing(&self.allies).next().map(|(index, _)| index)
    }

    fn strike(&mut self, ally: usize, enemy: usize) {
        self.enemies[enemy].health = (self.enemies[enemy].health - self.allies[ally].attack).max(0.0);
        if ally == 0 {
            self.players_target = Some(enemy);
        }
    }

    /// Plays the fight out from this ally's `turn`, with `choose` picking each target. Returns the score.
    fn play_from(mut self, mut turn: usize, mut choose: impl FnMut(&Self, usize) -> Option<usize>) -> f64 {
        for _ in 0..MAX_BLOWS {
            let Some((ally, enemy)) =
                self.next_to_strike(turn).and_then(|ally| Some((ally, choose(&self, ally)?)))
            else {
                break;
            };
            self.strike(ally, enemy);
            turn = ally + 1;
        }
        self.score()
    }
}

/// The fighters who are up, each with his index.
fn standing(side: &[Combatant]) -> impl Iterator<Item = (usize, &Combatant)> + Clone {
    side.iter().enumerate().filter(|(_, fighter)| fighter.health > 0.0)
}

/// The index of the first fighter who is up and has the least `measure`.
fn min_by(side: &[Combatant], measure: impl Fn(usize, &Combatant) -> f64) -> Option<usize> {
    standing(side)
        .map(|(index, fighter)| (index, measure(index, fighter)))
        .min_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(index, _)| index)
}

fn closest(side: &[Combatant], to: Point) -> Option<usize> {
    min_by(side, |_, fighter| Vec2::from(fighter.at).distance_squared(to.into()))
}
