//! Fights between two sides, in rounds, after Tremblay's study of whom a companion should attack.

mod optimum;
mod targeting;

use ghostrun_world::Point;
use ghostrun_world::geometry::Vec2;

pub use targeting::Targeting;

use crate::error::{AgentError, amount, place};

/// After this many of the allies' blows a fight is scored as it stands, so that playing one out always ends.
const MOST_BLOWS: u32 = 2_000;

/// One who fights. With no health he is down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Combatant {
    /// Where he stands.
    pub at: Point,
    /// The health that each of his blows takes.
    pub attack: f64,
    /// What he has left.
    pub health: f64,
}

impl Combatant {
    /// One who stays where he is.
    pub const fn new(at: Point, attack: f64, health: f64) -> Self {
        Self { at, attack, health }
    }
}

/// A fight as it stands. In each round the allies strike in their order, and then each enemy strikes the closest ally.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Battle {
    /// The player first, and then his companions.
    pub allies: Vec<Combatant>,
    /// Those whom they fight.
    pub enemies: Vec<Combatant>,
    /// The enemy whom the player struck last.
    pub players_target: Option<usize>,
}

impl Battle {
    /// Before the first blow.
    pub fn new(allies: Vec<Combatant>, enemies: Vec<Combatant>) -> Self {
        Self { allies, enemies, players_target: None }
    }

    /// The enemy whom this `ally` should strike now, unless all are down. Only [`Targeting::Random`] uses the `seed`.
    pub fn target(&self, ally: usize, targeting: Targeting, seed: u64) -> Result<Option<usize>, AgentError> {
        self.check()?;
        self.allies.get(ally).ok_or(AgentError::OutOfRange("the ally's index"))?;
        Ok(targeting.choose(self, ally, seed))
    }

    /// The score when the player chooses in one way and his companions in another: the allies' health less the enemies'.
    pub fn play(&self, player: Targeting, companions: Targeting, seed: u64) -> Result<f64, AgentError> {
        self.check()?;
        let mut seeds = (0..).map(|blow: u64| seed.wrapping_mul(MOST_BLOWS.into()).wrapping_add(blow));
        let choose = |battle: &Self, ally| {
            if ally == 0 { player } else { companions }.choose(battle, ally, seeds.next().unwrap_or(0))
        };
        Ok(self.clone().play_from(0, choose))
    }

    /// The best score that any choice of targets gives, or `None` if the fight is too large to try them all.
    pub fn best_score(&self) -> Result<Option<f64>, AgentError> {
        self.check().map(|()| optimum::best_score(self))
    }

    fn check(&self) -> Result<(), AgentError> {
        let check = |it: &Combatant| {
            place("a combatant's place", it.at)
                .and(amount("attack", it.attack))
                .and(amount("health", it.health))
                .map(drop)
        };
        self.allies.iter().chain(&self.enemies).try_for_each(check)
    }

    fn score(&self) -> f64 {
        let total = |side: &[Combatant]| side.iter().map(|it| it.health).sum::<f64>();
        total(&self.allies) - total(&self.enemies)
    }

    /// The first ally from `turn` on who is up. If none is, the enemies strike and a new round begins.
    fn next_to_strike(&mut self, turn: usize) -> Option<usize> {
        standing(&self.enemies).next()?;
        if let Some((ally, _)) = standing(&self.allies).find(|it| it.0 >= turn) {
            return Some(ally);
        }
        for (_, enemy) in standing(&self.enemies) {
            let ally = closest(&self.allies, enemy.at)?;
            self.allies[ally].health = (self.allies[ally].health - enemy.attack).max(0.0);
        }
        standing(&self.allies).next().map(|it| it.0)
    }

    fn strike(&mut self, ally: usize, enemy: usize) {
        self.enemies[enemy].health = (self.enemies[enemy].health - self.allies[ally].attack).max(0.0);
        if ally == 0 {
            self.players_target = Some(enemy);
        }
    }

    fn play_from(mut self, mut turn: usize, mut choose: impl FnMut(&Self, usize) -> Option<usize>) -> f64 {
        for _ in 0..MOST_BLOWS {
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

fn standing(side: &[Combatant]) -> impl Iterator<Item = (usize, &Combatant)> + Clone {
    side.iter().enumerate().filter(|it| it.1.health > 0.0)
}

/// The first of those still up for whom `measure` is least.
fn least(side: &[Combatant], measure: impl Fn(usize, &Combatant) -> f64) -> Option<usize> {
    standing(side)
        .map(|(index, it)| (index, measure(index, it)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|it| it.0)
}

fn closest(side: &[Combatant], to: Point) -> Option<usize> {
    least(side, |_, it| Vec2::from(it.at).distance_squared(to.into()))
}
