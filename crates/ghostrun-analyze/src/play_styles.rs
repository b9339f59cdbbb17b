//! Compares sneaking, taking guards down and fighting, in a level that has combat.

use ghostrun_solve::{Objective, Verdict};
use ghostrun_world::text::{count, rough};
use ghostrun_world::{Level, Plan, Review, review};
use serde::Serialize;

use crate::edits::{Edit, edited, forbid_fights, forbid_takedowns, require_ghosting};
use crate::inquiry::{Answer, Inquiry};
use crate::wording::serialize_verdict;

/// The work, in slices, for the fastest plan in one style.
const WORK: f64 = 1_500.0;

/// How a player deals with the guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlayStyle {
    /// The player takes no guard down and fights none.
    Sneak,
    /// The player may take guards down, but fights none.
    TakeDown,
    /// The player may fight guards, but takes none down.
    Fight,
}

/// The fastest plan that was found for a player who keeps to one style of play.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StyleResult {
    /// The style. Its key in JSON is `way`.
    #[serde(rename = "way")]
    pub style: PlayStyle,
    /// Whether the level can be beaten in this style. Unless it is solved, the fields below are `None`.
    #[serde(serialize_with = "serialize_verdict")]
    pub verdict: Verdict,
    /// The time at which the plan ends, in seconds.
    pub duration: Option<f64>,
    /// The number of take-downs in the plan.
    pub takedowns: Option<usize>,
    /// How far the player is noticed in the plan, and how the fights go.
    pub review: Option<Review>,
    /// The plan.
    pub plan: Option<Plan>,
}

/// One result for each style, or none if the level has no combat.
pub fn compare(level: &Level, inquiry: &Inquiry<'_>) -> Vec<StyleResult> {
    if level.def().rules.combat.is_none() {
        return Vec::new();
    }
    let styles: [(PlayStyle, Edit); 3] = [
        (PlayStyle::Sneak, require_ghosting),
        (PlayStyle::TakeDown, forbid_fights),
        (PlayStyle::Fight, forbid_takedowns),
    ];
    let solve_in_style = |(style, edit)| {
        let answer = match edited(level, edit) {
            Ok(restricted) => inquiry.ask(&restricted, Objective::Fastest, WORK),
            Err(problem) => Answer::Unknown(problem),
        };
        let verdict = answer.verdict();
        let plan = answer.plan();
        StyleResult {
            style,
            verdict,
            duration: plan.as_ref().map(Plan::duration),
            takedowns: plan.as_ref().map(|plan| plan.takedowns().count()),
            review: plan.as_ref().and_then(|plan| review(level, plan).ok()),
            plan,
        }
    };
    styles.into_iter().map(solve_in_style).collect()
}

impl StyleResult {
    pub(crate) fn sentence(&self) -> String {
        let style = match self.style {
            PlayStyle::Sneak => "Sneaking, with no take-down and no fight,",
            PlayStyle::TakeDown => "Taking guards down, with no fight,",
            PlayStyle::Fight => "Fighting, with no take-down,",
        };
        let (Some(plan), Some(review)) = (&self.plan, &self.review) else {
            return match self.verdict {
                Verdict::Impossible => format!("{style} is impossible."),
                _ => format!("{style} was neither solved nor ruled out."),
            };
        };
        let takedowns = match plan.takedowns().count() {
            0 => String::new(),
            takedowns => format!(", with {}", count(takedowns, "take-down")),
        };
        format!("{style} gets through {} in {} s{takedowns}.", review.manner(), rough(plan.duration()))
    }
}
