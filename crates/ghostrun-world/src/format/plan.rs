use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Point, VERSION, current_version, read_versioned};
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

/// Where the player is at one time, and what he does on arriving.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StepEntry", into = "StepEntry")]
#[non_exhaustive]
pub struct PlanStep {
    /// The time, which starts at 0 and never decreases.
    pub t: f64,
    /// The place.
    pub at: Point,
    /// What the player does there.
    pub action: Option<Action>,
    /// Free-form data of your own, kept but never read.
    pub meta: Option<Value>,
}

/// Something that the player does, in no time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Take down the guard with this id.
    Takedown(String),
    /// Put down the body that he is carrying.
    Drop,
    /// Set off the distraction with this id. The check leaves such a plan undecided.
    Distract(String),
}

impl PlanStep {
    /// Be at `at` at time `t`.
    pub fn new(t: f64, at: Point) -> Self {
        Self { t, at, action: None, meta: None }
    }

    /// The same step, with an action on arrival.
    #[must_use]
    pub fn doing(self, action: Action) -> Self {
        Self { action: Some(action), ..self }
    }
}

impl Plan {
    /// A plan with these steps.
    pub fn new(steps: Vec<PlanStep>) -> Self {
        Self { steps, version: VERSION, meta: None }
    }

    /// Reads a file that holds either a bare `{"steps": [...]}` or a whole result of `solve --json`.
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
        self.steps.iter().filter_map(|step| match &step.action {
            Some(Action::Takedown(guard)) => Some(guard.as_str()),
            _ => None,
        })
    }
}

/// A step as the file spells it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StepEntry {
    t: f64,
    at: Point,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    action: Option<Verb>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guard: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    distraction: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    meta: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Takedown,
    Drop,
    Distract,
}

fn check_entries(entries: &[StepEntry]) -> Result<(), InputError> {
    if entries.len() > limits::PLAN_STEPS {
        let problem = format!("the plan has more than the limit of {} steps", limits::PLAN_STEPS);
        return Err(InputError::new(problem, "keep only the steps at which the player's course changes"));
    }
    for (index, entry) in entries.iter().enumerate() {
        for (verb, word, key, target) in [
            (Verb::Takedown, "takedown", "guard", &entry.guard),
            (Verb::Distract, "distract", "distraction", &entry.distraction),
        ] {
            let problem = match (entry.action, target) {
                (Some(action), None) if action == verb => format!("the step names no {key}"),
                (None, Some(_)) => format!("the step names a {key} but has no action"),
                _ => continue,
            };
            let help = format!("write both \"action\": \"{word}\" and \"{key}\": ID");
            return Err(InputError::new(problem, help).in_item(index));
        }
    }
    Ok(())
}

impl From<StepEntry> for PlanStep {
    fn from(StepEntry { t, at, action, guard, distraction, meta }: StepEntry) -> Self {
        let action = action.map(|verb| match verb {
            Verb::Takedown => Action::Takedown(guard.unwrap_or_default()),
            Verb::Drop => Action::Drop,
            Verb::Distract => Action::Distract(distraction.unwrap_or_default()),
        });
        Self { t, at, action, meta }
    }
}

impl From<PlanStep> for StepEntry {
    fn from(PlanStep { t, at, action, meta }: PlanStep) -> Self {
        let (action, guard, distraction) = match action {
            None => (None, None, None),
            Some(Action::Takedown(id)) => (Some(Verb::Takedown), Some(id), None),
            Some(Action::Drop) => (Some(Verb::Drop), None, None),
            Some(Action::Distract(id)) => (Some(Verb::Distract), None, Some(id)),
        };
        Self { t, at, action, guard, distraction, meta }
    }
}
