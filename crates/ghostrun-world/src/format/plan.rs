//! Plans, and how they are read from and written to a file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Point, VERSION, current_version, is_default, read_versioned};
use crate::input::{Document, InputError, Path, decode};
use crate::limits;

/// A timed route through a level, with the player's actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    /// The player moves at constant speed from each step to the next.
    pub steps: Vec<PlanStep>,
    /// The version of the file format.
    #[serde(default = "current_version")]
    pub version: u32,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

/// Where the player is at one time, and what the player does on arriving.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StepEntry", into = "StepEntry")]
#[non_exhaustive]
pub struct PlanStep {
    /// The time, which starts at 0 and never decreases.
    pub t: f64,
    /// Where the player is at that time.
    pub at: Point,
    /// What the player does there.
    pub action: Option<Action>,
    /// Whether the player crouches while moving to this step, or while waiting for its time.
    pub crouched: bool,
    /// Free-form data of your own, kept but never read.
    pub meta: Option<Value>,
}

/// Something that the player does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Take down the guard with this id, by hand.
    Takedown(String),
    /// Put down the body that the player is carrying.
    Drop,
    /// Set off the distraction with this id.
    Distract(String),
    /// Use the door, item, switch, passage or health pack with this id.
    Use(String),
    /// Take a guard down with a weapon.
    Shoot {
        /// The guard's id.
        guard: String,
        /// The weapon's id.
        weapon: String,
    },
    /// Throw a noisemaker, or put it down.
    Throw {
        /// The noisemaker's id.
        noisemaker: String,
        /// Where it lands.
        to: Point,
    },
}

impl Action {
    /// The id of the guard whom the action takes down, by hand or with a weapon.
    pub fn victim(&self) -> Option<&str> {
        match self {
            Self::Takedown(guard) | Self::Shoot { guard, .. } => Some(guard),
            _ => None,
        }
    }
}

impl PlanStep {
    /// Be at `at` at time `t`.
    pub fn new(t: f64, at: Point) -> Self {
        Self { t, at, action: None, crouched: false, meta: None }
    }

    /// The same step, with an action on arrival.
    #[must_use]
    pub fn doing(self, action: Action) -> Self {
        Self { action: Some(action), ..self }
    }

    /// The same step, reached crouching or not.
    #[must_use]
    pub fn crouching(self, crouched: bool) -> Self {
        Self { crouched, ..self }
    }
}

impl Plan {
    /// A plan with these steps.
    pub fn new(steps: Vec<PlanStep>) -> Self {
        Self { steps, version: VERSION, meta: None }
    }

    /// Reads a file that holds either a bare `{"steps": [...]}` or a whole result of `solve --json`.
    ///
    /// # Errors
    ///
    /// The bytes are not such a file, or a step's action lacks a key that it needs. The error gives the line and
    /// column.
    pub fn from_json(bytes: impl AsRef<[u8]>) -> Result<Self, InputError> {
        let text = decode(bytes.as_ref())?;
        let document = Document::parse(&text)?;
        let path = if document.has(&Path::key("plan")) { Path::key("plan") } else { Path::ROOT };
        if path.is_root() && document.has(&Path::key("verdict")) {
            let help = "only a result whose verdict is \"solved\" has one";
            return Err(document.locate(InputError::new("this result holds no plan", help).in_key("verdict")));
        }
        let plan = read_versioned(&document, &path)?;
        let steps = path.then("steps");
        check_entries(&document.read::<Vec<StepEntry>>(&steps)?)
            .map_err(|error| document.locate(error.within(&steps)))?;
        Ok(plan)
    }

    /// The text of a plan file.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    /// The time of the last step.
    pub fn duration(&self) -> f64 {
        self.steps.last().map_or(0.0, |step| step.t)
    }

    /// The ids of the guards who are taken down, in order.
    pub fn takedowns(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.action.as_ref()?.victim())
    }
}

/// A step as the file stores it, with the action's arguments as separate keys.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StepEntry {
    t: f64,
    at: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    crouched: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    action: Option<Verb>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guard: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    distraction: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    object: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weapon: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    noisemaker: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    to: Option<Point>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    meta: Option<Value>,
}

/// The value of a step's `action` key.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Takedown,
    Drop,
    Distract,
    Use,
    Shoot,
    Throw,
}

/// Fails if there are too many steps, or if a step has an action without its arguments or arguments without an
/// action.
fn check_entries(entries: &[StepEntry]) -> Result<(), InputError> {
    if entries.len() > limits::PLAN_STEPS {
        let problem = format!("the plan has more than the limit of {} steps", limits::PLAN_STEPS);
        return Err(InputError::new(problem, "keep only the steps at which the player's course changes"));
    }
    for (index, entry) in entries.iter().enumerate() {
        for (verb, word, key, value, is_given) in [
            (Verb::Takedown, "takedown", "guard", "ID", entry.guard.is_some()),
            (Verb::Distract, "distract", "distraction", "ID", entry.distraction.is_some()),
            (Verb::Use, "use", "object", "ID", entry.object.is_some()),
            (Verb::Shoot, "shoot", "guard", "ID", entry.guard.is_some()),
            (Verb::Shoot, "shoot", "weapon", "ID", entry.weapon.is_some()),
            (Verb::Throw, "throw", "noisemaker", "ID", entry.noisemaker.is_some()),
            (Verb::Throw, "throw", "to", "[x, y]", entry.to.is_some()),
        ] {
            let noun = if key == "to" { "place to throw to" } else { key };
            let problem = match (entry.action, is_given) {
                (Some(action), false) if action == verb => format!("the step names no {noun}"),
                (None, true) if key == "object" => "the step names an object but has no action".into(),
                (None, true) => format!("the step names a {noun} but has no action"),
                _ => continue,
            };
            let help = format!("write both \"action\": \"{word}\" and \"{key}\": {value}");
            return Err(InputError::new(problem, help).in_item(index));
        }
    }
    Ok(())
}

impl From<StepEntry> for PlanStep {
    fn from(entry: StepEntry) -> Self {
        let action = entry.action.map(|verb| match verb {
            Verb::Takedown => Action::Takedown(entry.guard.unwrap_or_default()),
            Verb::Drop => Action::Drop,
            Verb::Distract => Action::Distract(entry.distraction.unwrap_or_default()),
            Verb::Use => Action::Use(entry.object.unwrap_or_default()),
            Verb::Shoot => Action::Shoot {
                guard: entry.guard.unwrap_or_default(),
                weapon: entry.weapon.unwrap_or_default(),
            },
            Verb::Throw => Action::Throw {
                noisemaker: entry.noisemaker.unwrap_or_default(),
                to: entry.to.unwrap_or(entry.at),
            },
        });
        Self { t: entry.t, at: entry.at, action, crouched: entry.crouched, meta: entry.meta }
    }
}

impl From<PlanStep> for StepEntry {
    fn from(PlanStep { t, at, action, crouched, meta }: PlanStep) -> Self {
        let doing = |action| Self { t, at, crouched, action, meta, ..Self::default() };
        match action {
            None => doing(None),
            Some(Action::Takedown(id)) => Self { guard: Some(id), ..doing(Some(Verb::Takedown)) },
            Some(Action::Drop) => doing(Some(Verb::Drop)),
            Some(Action::Distract(id)) => Self { distraction: Some(id), ..doing(Some(Verb::Distract)) },
            Some(Action::Use(id)) => Self { object: Some(id), ..doing(Some(Verb::Use)) },
            Some(Action::Shoot { guard, weapon }) => {
                Self { guard: Some(guard), weapon: Some(weapon), ..doing(Some(Verb::Shoot)) }
            }
            Some(Action::Throw { noisemaker, to }) => {
                Self { noisemaker: Some(noisemaker), to: Some(to), ..doing(Some(Verb::Throw)) }
            }
        }
    }
}
