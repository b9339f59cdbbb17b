//! What a level is to demand of its player.

use std::time::Duration;

use ghostrun_analyze::difficulty::Parts;
use ghostrun_world::text::{count, number, rough};
use ghostrun_world::{Level, Plan};

use crate::error::{GenerateError, check_range};

/// A difficulty is met within this. It leaves room for `analyze`, which looks longer, to be within 0.1.
pub const TOLERANCE: f64 = 0.08;
const MOST_TAKEDOWNS: f64 = 100.0;
const MOST_ROUTES: f64 = 50.0;

/// What a level is to demand of its player. Whatever is left open, it can be beaten.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Challenge {
    /// From 0 to 1, as `analyze` measures it.
    pub difficulty: Option<f64>,
    /// Whether some plan has no take-down.
    pub ghostable: Option<bool>,
    /// Exactly this many guards go down in every plan.
    pub required_takedowns: Option<usize>,
    /// At least this many plans go through different doorways.
    pub min_routes: usize,
    /// The plan has at least this margin.
    pub min_margin: f64,
    /// If not, the level is only laid out and proved.
    pub adds_guards: bool,
    /// The search stops after about this long. One that ends sooner gives the same level whatever the budget.
    pub budget: Duration,
    /// How near to the difficulty it tries to get, for a few attempts.
    pub(crate) precision: f64,
}

impl Default for Challenge {
    /// Any level of middling difficulty, within 30 seconds.
    fn default() -> Self {
        Self {
            difficulty: None,
            ghostable: None,
            required_takedowns: None,
            min_routes: 1,
            min_margin: 0.0,
            adds_guards: true,
            budget: Duration::from_secs(30),
            precision: TOLERANCE,
        }
    }
}

/// A level, and the plan that proves it beatable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// With its guards.
    pub level: Level,
    /// A forgiving one with few take-downs. It has passed the exact check.
    pub plan: Plan,
    /// That of the plan. It is infinite if the plan keeps to ground that is never seen.
    pub margin: f64,
    /// As `analyze` measures it, to a few hundredths. `None` if the budget ran out first, or if none was asked for
    /// and the level has no new guards or over 60.
    pub difficulty: Option<f64>,
    /// Plans that go through different doorways, as many as were asked for.
    pub routes: Vec<Plan>,
    /// A sentence for each part of the challenge that it does not meet. If there are any, it is the nearest that was found.
    pub misses: Vec<String>,
}

/// What is proved of a level's take-downs, if the challenge asks.
#[derive(Default)]
pub struct Proved {
    pub ghostable: Option<bool>,
    pub required: Option<usize>,
}

impl Challenge {
    pub(crate) fn asks_about_takedowns(&self) -> bool {
        self.ghostable.is_some() || self.required_takedowns.is_some()
    }

    pub(crate) fn needs_a_rating(&self) -> bool {
        self.difficulty.is_some() || self.asks_about_takedowns()
    }

    pub(crate) fn least_takedowns(&self) -> usize {
        self.required_takedowns.unwrap_or(0).max((self.ghostable == Some(false)).into())
    }

    pub(crate) fn check(&self) -> Result<(), GenerateError> {
        check_range("the difficulty", self.difficulty.unwrap_or(0.0), 0.0, 1.0)?;
        check_range("the margin", self.min_margin, 0.0, 1e6)?;
        check_range("the number of routes", self.min_routes as f64, 0.0, MOST_ROUTES)?;
        let (takedowns, is_ghostly) = (self.least_takedowns(), self.ghostable == Some(true));
        check_range("the number of take-downs", takedowns as f64, 0.0, MOST_TAKEDOWNS)?;
        if is_ghostly && takedowns > 0 {
            return Err(GenerateError::new(
                "a level that requires a take-down is not ghostable",
                "ask for one or the other",
            ));
        }
        let least = Parts { takedowns: Parts::of_takedowns(takedowns), ..Parts::default() }.total();
        let most =
            Parts { timing: 1.0, takedowns: f64::from(!is_ghostly), exposure: 1.0, coverage: 1.0 }.total();
        match self.difficulty {
            Some(asked) if asked < least - TOLERANCE => Err(GenerateError::new(
                format!(
                    "a level with {} has a difficulty of at least {least:.2}",
                    count(takedowns, "take-down")
                ),
                "ask for a higher one, or fewer take-downs",
            )),
            Some(asked) if asked > most + TOLERANCE => Err(GenerateError::new(
                format!("a ghostable level has a difficulty under {most:.2}"),
                "ask for a lower one, or allow take-downs",
            )),
            _ => Ok(()),
        }
    }

    /// All but those of difficulty.
    pub(crate) fn misses_in_kind(&self, made: &Generated, proved: &Proved) -> Vec<String> {
        let mut misses = Vec::new();
        if let Some(asked) = self.ghostable.filter(|&it| proved.ghostable != Some(it)) {
            misses.push(
                if asked {
                    "no plan with no take-down was found"
                } else {
                    "it is not proved to need a take-down"
                }
                .into(),
            );
        }
        if let Some(asked) = self.required_takedowns.filter(|&it| proved.required != Some(it)) {
            misses.push(match proved.required {
                Some(found) => format!("it requires {}, not {asked}", count(found, "take-down")),
                None => "how many take-downs it requires is not proved".into(),
            });
        }
        if made.routes.len() < self.min_routes {
            misses.push(format!(
                "it has {} and not {}",
                count(made.routes.len(), "known route"),
                self.min_routes
            ));
        }
        if made.margin < self.min_margin {
            misses.push(format!(
                "its margin is {} s, under {} s",
                rough(made.margin),
                number(self.min_margin)
            ));
        }
        misses
    }

    /// How far `difficulty` is from the one asked for.
    pub(crate) fn error(&self, difficulty: Option<f64>) -> f64 {
        self.difficulty
            .map_or(0.0, |asked| difficulty.map_or(1.0, |it| ((it - asked).abs() * 1e3).round() / 1e3))
    }

    pub(crate) fn miss_in_difficulty(&self, difficulty: Option<f64>) -> Option<String> {
        let asked = self.difficulty.filter(|_| self.error(difficulty) > TOLERANCE)?;
        difficulty.map(|it| format!("its difficulty is {it:.2}, not {}", number(asked)))
    }
}
