//! Sneaking, taking down and fighting side by side, for a level with combat.

use ghostrun_solve::{Objective, Verdict};
use ghostrun_world::text::{count, rough};
use ghostrun_world::{Level, LevelDef, Plan, Review, review};
use serde::Serialize;

use crate::inquiry::{Answer, Inquiry, edited, ghostly, peaceable, unarmed};

const WORK: f64 = 1_500.0;

type Edit = fn(&mut LevelDef);

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Way {
    /// No take-down and no fight.
    Sneak,
    /// No fight.
    TakeDown,
    /// No take-down.
    Fight,
}

/// The fastest plan that was found for a player who keeps to one way.
#[derive(Clone, Debug, Serialize)]
pub struct Approach {
    way: Way,
    #[serde(serialize_with = "crate::report::spell")]
    verdict: Verdict,
    duration: Option<f64>,
    takedowns: Option<usize>,
    review: Option<Review>,
    pub plan: Option<Plan>,
}

pub fn compare(level: &Level, inquiry: &Inquiry<'_>) -> Vec<Approach> {
    let ways: [(Way, Edit); 3] = [(Way::Sneak, ghostly), (Way::TakeDown, peaceable), (Way::Fight, unarmed)];
    let approach = |(way, edit)| {
        let answer = edited(level, edit)
            .map_or_else(Answer::Unknown, |level| inquiry.ask(&level, Objective::Fastest, WORK));
        let (verdict, plan) = (answer.verdict(), answer.plan());
        let (duration, takedowns) =
            plan.as_ref().map(|plan| (plan.duration(), plan.takedowns().count())).unzip();
        Approach {
            way,
            verdict,
            duration,
            takedowns,
            review: plan.as_ref().and_then(|plan| review(level, plan).ok()),
            plan,
        }
    };
    ways.into_iter().filter(|_| level.def().rules.combat.is_some()).map(approach).collect()
}

impl Approach {
    pub fn sentence(&self) -> String {
        let way = match self.way {
            Way::Sneak => "Sneaking, with no take-down and no fight,",
            Way::TakeDown => "Taking guards down, with no fight,",
            Way::Fight => "Fighting, with no take-down,",
        };
        match (self.duration.zip(self.takedowns).zip(self.review.as_ref()), self.verdict) {
            (Some(((time, 0), review)), _) => {
                format!("{way} gets through {} in {} s.", review.manner(), rough(time))
            }
            (Some(((time, takedowns), review)), _) => format!(
                "{way} gets through {} in {} s, with {}.",
                review.manner(),
                rough(time),
                count(takedowns, "take-down")
            ),
            (None, Verdict::Impossible) => format!("{way} is impossible."),
            (None, _) => format!("{way} was neither solved nor ruled out."),
        }
    }
}
