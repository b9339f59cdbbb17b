//! The claims that some plan meets a requirement, or that no plan does.

use ghostrun_solve::Options;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::text::{count, number};
use ghostrun_world::{Level, Plan};

use super::claim::{Claim, Finding, Status};
use crate::edits::{edited, finish_by, leave_standing, require_ghosting};
use crate::every_draw::EveryDraw;
use crate::inquiry::{Answer, Inquiry};
use crate::timing::{first_briefly_reachable_victim, reason_for_timing};

/// The work, in slices, for a question about every draw of the random patrols.
const WORK_FOR_EVERY_DRAW: f64 = 3_000.0;

/// The claim that a plan which meets a requirement exists, or that none exists.
pub struct PlanClaim {
    requirement: Requirement,
    /// True for the claim that such a plan exists, and false for the claim that none does.
    should_exist: bool,
    /// True only for the claim that the level is solvable, if the intent does not state it.
    is_implicit: bool,
}

/// What a plan must do besides beating the level.
#[derive(Clone, Copy)]
pub enum Requirement {
    /// Any valid plan will do.
    Nothing,
    /// The plan has no take-down and no fight.
    Ghosting,
    /// This guard does not go down.
    LeaveStanding(SensorId),
    /// The plan has a margin of this many seconds.
    Margin(f64),
    /// The plan ends by this time, in seconds.
    FinishBy(f64),
}

impl PlanClaim {
    pub fn new(requirement: Requirement, should_exist: bool) -> Self {
        Self { requirement, should_exist, is_implicit: false }
    }

    /// The claim that the level is solvable, or that it is not. A level that has not `stated` either is meant to be.
    pub fn solvable(stated: Option<bool>) -> Self {
        Self {
            requirement: Requirement::Nothing,
            should_exist: stated.unwrap_or(true),
            is_implicit: stated.is_none(),
        }
    }

    /// The claim's status once it is proved whether a plan meets the requirement.
    fn status_if(&self, plan_exists: bool) -> Status {
        if plan_exists == self.should_exist { Status::Passed } else { Status::Failed }
    }
}

impl Requirement {
    /// A copy of `level` whose plans, under [`Requirement::options`], are those that meet the requirement.
    fn imposed_on(self, level: &Level) -> Result<Level, String> {
        edited(level, |def| match self {
            Self::Nothing | Self::Margin(_) => {}
            Self::Ghosting => require_ghosting(def),
            Self::LeaveStanding(guard) => leave_standing(guard)(def),
            Self::FinishBy(time) => finish_by(time)(def),
        })
    }

    fn options(self) -> Options {
        Options::default().with_min_margin(if let Self::Margin(margin) = self { margin } else { 0.0 })
    }

    /// What a plan that meets the requirement does, as words to follow "a plan".
    fn describe(self, level: &Level) -> String {
        match self {
            Self::Nothing => "beats the level".into(),
            Self::Ghosting => "leaves every guard standing".into(),
            Self::LeaveStanding(guard) => {
                format!("leaves {} standing", World::of(level).sensors().describe(guard))
            }
            Self::Margin(margin) => format!("has a margin of {} s", number(margin)),
            Self::FinishBy(time) => format!("finishes by {} s", number(time)),
        }
    }

    /// Why `plan`, which has the required margin from being seen, still does not give the player that much time to
    /// spare. `None` if there is no such doubt.
    fn doubt_about(self, level: &Level, plan: &Plan) -> Option<String> {
        let Self::Margin(margin) = self else { return None };
        let world = World::of(level);
        // The player may be early or late by the margin, so the guard must be within reach for twice as long.
        let (guard, time) = first_briefly_reachable_victim(world, plan, 2.0 * margin)?;
        Some(format!(
            "it takes down {}, whom a player who follows him has within reach for only {} s",
            world.sensors().describe(guard),
            number(time)
        ))
    }

    /// The figures of a `plan` that meets the requirement, with a warning if its margin is not the whole story.
    fn summarize(self, level: &Level, plan: &Plan) -> String {
        let figures =
            format!("({} s, {})", number(plan.duration()), count(plan.takedowns().count(), "take-down"));
        if let Self::Margin(_) = self
            && let Some(reason) = reason_for_timing(level, plan)
        {
            return format!("{figures} from being seen, but may need closer timing, since {reason}");
        }
        figures
    }
}

impl Claim for PlanClaim {
    fn test(&self, level: &Level, work: f64, inquiry: &Inquiry<'_>) -> Finding {
        let requirement = self.requirement;
        let does = requirement.describe(level);
        let answer = match requirement.imposed_on(level) {
            Ok(restricted) => inquiry.ask_with(&restricted, requirement.options(), work),
            Err(problem) => Answer::Unknown(problem),
        };
        match answer {
            Answer::Plan(plan, _) => match requirement.doubt_about(level, &plan) {
                Some(doubt) => {
                    Finding::undecided(format!("the plan found {does} from being seen, but {doubt}"))
                }
                None => Finding {
                    status: self.status_if(true),
                    message: format!("a plan {does} {}", requirement.summarize(level, &plan)),
                },
            },
            Answer::Impossible(proof) => {
                let reason = if self.should_exist { format!(": {}", proof.reason) } else { String::new() };
                Finding { status: self.status_if(false), message: format!("no plan {does}{reason}") }
            }
            Answer::Unknown(reason) => {
                Finding::undecided(format!("no plan was found that {does}, and none was ruled out: {reason}"))
            }
        }
    }

    fn holds_for_every_draw(&self, level: &Level, every_draw: &EveryDraw<'_>, inquiry: &Inquiry<'_>) -> bool {
        let Ok(restricted) = self.requirement.imposed_on(level) else { return false };
        let options = self.requirement.options();
        if self.should_exist {
            edited(&restricted, |def| every_draw.send_away(def)).is_ok_and(|level| {
                every_draw.find_plan(&level, options, WORK_FOR_EVERY_DRAW, inquiry).is_some()
            })
        } else {
            every_draw
                .relaxed(&restricted)
                .is_ok_and(|level| inquiry.ask_with(&level, options, WORK_FOR_EVERY_DRAW).is_impossible())
        }
    }

    fn passes_on_a_sample(&self) -> bool {
        self.is_implicit
    }
}
