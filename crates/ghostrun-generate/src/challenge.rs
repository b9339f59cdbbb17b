//! What a level is to demand of its player, the level that results, and the ways in which it can fall short.

use std::time::Duration;

use ghostrun_analyze::difficulty::{difficulty_of_takedowns, max_difficulty};
use ghostrun_solve::option_values as values;
use ghostrun_world::text::{count, number, rough};
use ghostrun_world::{Level, Plan, to_json};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::error::{GenerateError, check_range};

/// A difficulty counts as met within this. `analyze` searches for longer and may measure it a little differently, so
/// this leaves room for that result to be within 0.1.
pub const TOLERANCE: f64 = 0.08;
const MAX_TAKEDOWNS: f64 = 100.0;
const MAX_ROUTES: f64 = 50.0;

/// What a level is to demand of its player. Whatever is left open, the level can be beaten.
///
/// The keys in JSON are `difficulty`, `ghostable`, `takedowns`, `routes`, `min_margin`, `no_guards`, `budget` in
/// seconds, and `seed`. Any may be left out. With the `clap` feature the fields are also flags, and the first
/// paragraph of each field's comment is the flag's help.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(next_help_heading = "The challenge", group = clap::ArgGroup::new("demands").multiple(true))
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Challenge {
    /// As `ghostrun analyze` measures it, to within 0.1 [default: middling]
    #[cfg_attr(feature = "clap", arg(long, value_name = "0..1", group = "demands"))]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = values::parse_probability, allow_negative_numbers = true)
    )]
    pub difficulty: Option<f64>,
    /// Whether it can be beaten with no take-down.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "yes|no", group = "demands", num_args = 0..=1, default_missing_value = "yes")
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)
    )]
    pub ghostable: Option<bool>,
    /// Exactly this many guards go down in every plan.
    #[cfg_attr(feature = "clap", arg(long = "takedowns", value_name = "N", group = "demands"))]
    #[serde(rename = "takedowns")]
    pub required_takedowns: Option<usize>,
    /// At least this many plans go through different doorways.
    #[cfg_attr(feature = "clap", arg(long = "routes", value_name = "N", group = "demands"))]
    #[cfg_attr(
        feature = "clap",
        arg(default_value_t = Self::default().min_routes, hide_default_value = true)
    )]
    #[serde(rename = "routes")]
    pub min_routes: usize,
    /// The plan has at least this margin.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", group = "demands"))]
    #[cfg_attr(
        feature = "clap",
        arg(default_value_t = Self::default().min_margin, hide_default_value = true)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = values::parse_non_negative, allow_negative_numbers = true)
    )]
    pub min_margin: f64,
    /// Whether guards are added. If not, the level is only laid out and proved beatable.
    #[cfg_attr(
        feature = "clap",
        arg(long = "no-guards", action = clap::ArgAction::SetFalse, conflicts_with = "demands")
    )]
    #[cfg_attr(feature = "clap", arg(help = "Only lay it out", help_heading = "The dungeon"))]
    #[serde(rename = "no_guards", deserialize_with = "deserialize_negated")]
    pub adds_guards: bool,
    /// Stop after this long on each level, with the nearest so far.
    ///
    /// A search that ends sooner gives the same level whatever the budget.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "SECONDS", default_value = values::format_seconds(Self::default().budget))
    )]
    #[cfg_attr(feature = "clap", arg(value_parser = values::parse_seconds, allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(long_help = None, help_heading = None))]
    #[serde(deserialize_with = "values::deserialize_seconds")]
    pub budget: Duration,
    /// See [`Challenge::requested_seed`].
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(rename = "seed")]
    pub(crate) requested_seed: u64,
    /// How near to the difficulty the first few attempts try to get.
    #[cfg_attr(feature = "clap", arg(skip = Self::default().precision))]
    #[serde(skip)]
    pub(crate) precision: f64,
}

fn deserialize_negated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    bool::deserialize(deserializer).map(|flag| !flag)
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
            budget: values::DEFAULT_BUDGET,
            requested_seed: 0,
            precision: TOLERANCE,
        }
    }
}

/// A level, and the plan that proves it beatable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The level, with its guards.
    pub level: Level,
    /// A forgiving plan with few take-downs. It has passed verification.
    pub plan: Plan,
    /// The plan's margin, in seconds. It is infinite if the plan keeps to floor that is never seen.
    pub margin: f64,
    /// The difficulty as `analyze` measures it, to a few hundredths. `None` if the budget ran out first, or if no
    /// difficulty was asked for and the level has either no new guards or more than 60 guards.
    pub difficulty: Option<f64>,
    /// Plans that go through different doorways, as many as were asked for.
    pub routes: Vec<Plan>,
    /// A sentence for each part of the challenge that the level does not meet. If there are any, the level is the
    /// nearest to the challenge that was found.
    pub misses: Vec<String>,
}

impl Generated {
    /// The figures, the plan and the routes, as `ghostrun generate --json` prints them. The command adds the
    /// seed, and the level or the files that it wrote.
    pub fn to_json(&self) -> String {
        to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> Value {
        let mut json = self.summary_json();
        json["plan"] = json!(self.plan);
        json["routes"] = json!(self.routes);
        json
    }

    /// The figures alone, as the command prints them for each level of a batch.
    pub fn summary_json(&self) -> Value {
        json!({
            "met": self.misses.is_empty(),
            "misses": self.misses,
            "guards": self.level.def().guards.len(),
            "difficulty": self.difficulty,
            "margin": self.margin.is_finite().then_some(self.margin),
            "takedowns": self.plan.takedowns().count(),
        })
    }
}

/// What is proved about a level's take-downs. A field is `None` if it was not asked about or could not be proved.
#[derive(Default)]
pub struct Proved {
    pub ghostable: Option<bool>,
    /// The number of guards who go down in every plan.
    pub required: Option<usize>,
}

impl Challenge {
    /// The `seed` key of the JSON that the challenge was read from, or else 0. Pass it on to
    /// [`generate`](crate::generate) or [`add_guards`](crate::add_guards), which take the seed as an argument.
    pub fn requested_seed(&self) -> u64 {
        self.requested_seed
    }

    pub(crate) fn asks_about_takedowns(&self) -> bool {
        self.ghostable.is_some() || self.required_takedowns.is_some()
    }

    pub(crate) fn needs_a_rating(&self) -> bool {
        self.difficulty.is_some() || self.asks_about_takedowns()
    }

    /// The fewest take-downs that a plan can have in a level that meets the challenge.
    pub(crate) fn min_takedowns(&self) -> usize {
        self.required_takedowns.unwrap_or(0).max((self.ghostable == Some(false)).into())
    }

    /// Refuses a challenge that is out of range or contradicts itself.
    pub(crate) fn check(&self) -> Result<(), GenerateError> {
        check_range("the difficulty", self.difficulty.unwrap_or(0.0), 0.0, 1.0)?;
        check_range("the margin", self.min_margin, 0.0, 1e6)?;
        check_range("the number of routes", self.min_routes as f64, 0.0, MAX_ROUTES)?;
        let takedowns = self.min_takedowns();
        let is_ghostable = self.ghostable == Some(true);
        check_range("the number of take-downs", takedowns as f64, 0.0, MAX_TAKEDOWNS)?;
        if is_ghostable && takedowns > 0 {
            return Err(GenerateError::new(
                "a level that requires a take-down is not ghostable",
                "ask for one or the other",
            ));
        }
        let min = difficulty_of_takedowns(takedowns);
        let max = max_difficulty(!is_ghostable);
        match self.difficulty {
            Some(asked) if asked < min - TOLERANCE => Err(GenerateError::new(
                format!(
                    "a level with {} has a difficulty of at least {min:.2}",
                    count(takedowns, "take-down")
                ),
                "ask for a higher one, or fewer take-downs",
            )),
            Some(asked) if asked > max + TOLERANCE => Err(GenerateError::new(
                format!("a ghostable level has a difficulty under {max:.2}"),
                "ask for a lower one, or allow take-downs",
            )),
            _ => Ok(()),
        }
    }

    /// A sentence for each demand that the level does not meet, apart from the difficulty.
    pub(crate) fn other_misses(&self, generated: &Generated, proved: &Proved) -> Vec<String> {
        let mut misses = Vec::new();
        if let Some(asked) = self.ghostable.filter(|&asked| proved.ghostable != Some(asked)) {
            misses.push(
                if asked {
                    "no plan with no take-down was found"
                } else {
                    "it is not proved to need a take-down"
                }
                .into(),
            );
        }
        if let Some(asked) = self.required_takedowns.filter(|&asked| proved.required != Some(asked)) {
            misses.push(match proved.required {
                Some(found) => format!("it requires {}, not {asked}", count(found, "take-down")),
                None => "how many take-downs it requires is not proved".into(),
            });
        }
        if generated.routes.len() < self.min_routes {
            misses.push(format!(
                "it has {} and not {}",
                count(generated.routes.len(), "known route"),
                self.min_routes
            ));
        }
        if generated.margin < self.min_margin {
            misses.push(format!(
                "its margin is {} s, under {} s",
                rough(generated.margin),
                number(self.min_margin)
            ));
        }
        misses
    }

    /// How far the measured `difficulty` is from the one asked for, to three decimals. It is 0 if none was asked for,
    /// and 1 if none was measured.
    pub(crate) fn difficulty_error(&self, difficulty: Option<f64>) -> f64 {
        self.difficulty.map_or(0.0, |asked| {
            difficulty.map_or(1.0, |measured| ((measured - asked).abs() * 1e3).round() / 1e3)
        })
    }

    /// A sentence that says so, if the measured `difficulty` is too far from the one asked for.
    pub(crate) fn difficulty_miss(&self, difficulty: Option<f64>) -> Option<String> {
        let asked = self.difficulty.filter(|_| self.difficulty_error(difficulty) > TOLERANCE)?;
        difficulty.map(|measured| format!("its difficulty is {measured:.2}, not {}", number(asked)))
    }
}
