//! The claims that some plan does a thing, or that none does.

use ghostrun_solve::Options;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::text::{count, number};
use ghostrun_world::{Level, LevelDef, Plan};

use super::{Claim, Finding, Status};
use crate::draws::Draws;
use crate::inquiry::{Answer, Inquiry, edited, finish_by, ghostly, leave_standing};
use crate::timing::{fleeting_victim, reason_for_timing};

/// The work on a question about every draw of the random patrols.
const WORK: f64 = 3_000.0;

pub struct AboutPlans {
    demand: Demand,
    /// Whether some plan should meet the demand.
    is_meant: bool,
    /// False for the claim that every level makes, that it is solvable, where the intent does not say so.
    is_stated: bool,
}

/// What is asked of a plan.
#[derive(Clone, Copy)]
enum Demand {
    Nothing,
    Ghosting,
    Sparing(SensorId),
    Margin(f64),
    FinishingBy(f64),
}

/// Each with its place in the intent.
pub fn claims(level: &Level) -> Vec<(String, AboutPlans)> {
    let (world, intent) = (World::of(level), &level.def().intent);
    let claim =
        |name: &str, demand, is_meant| (name.to_owned(), AboutPlans { demand, is_meant, is_stated: true });
    let (is_meant, is_stated) = (intent.solvable.unwrap_or(true), intent.solvable.is_some());
    let mut claims = vec![("solvable".into(), AboutPlans { demand: Demand::Nothing, is_meant, is_stated })];
    claims.extend(intent.ghostable.map(|is_meant| claim("ghostable", Demand::Ghosting, is_meant)));
    for (index, guard) in
        intent.required_takedowns.iter().filter_map(|id| world.sensors().find(id)).enumerate()
    {
        claims.push(claim(&format!("required_takedowns[{index}]"), Demand::Sparing(guard), false));
    }
    claims.extend(intent.min_margin.map(|margin| claim("min_margin", Demand::Margin(margin), true)));
    claims
        .extend(intent.fastest_at_least.map(|it| claim("fastest_at_least", Demand::FinishingBy(it), false)));
    claims.extend(intent.fastest_at_most.map(|it| claim("fastest_at_most", Demand::FinishingBy(it), true)));
    claims
}

impl Demand {
    fn edit(self, def: &mut LevelDef) {
        match self {
            Self::Nothing | Self::Margin(_) => {}
            Self::Ghosting => ghostly(def),
            Self::Sparing(guard) => leave_standing(guard)(def),
            Self::FinishingBy(time) => finish_by(time)(def),
        }
    }

    fn options(self) -> Options {
        Options::default().with_min_margin(if let Self::Margin(margin) = self { margin } else { 0.0 })
    }

    /// What a plan that meets it does.
    fn words(self, level: &Level) -> String {
        match self {
            Self::Nothing => "beats the level".into(),
            Self::Ghosting => "leaves every guard standing".into(),
            Self::Sparing(guard) => format!("leaves {} standing", World::of(level).sensors().describe(guard)),
            Self::Margin(margin) => format!("has a margin of {} s", number(margin)),
            Self::FinishingBy(time) => format!("finishes by {} s", number(time)),
        }
    }

    /// Why `plan`, which meets the demand to the letter, does not give the player the time to spare that is meant.
    fn doubt(self, level: &Level, plan: &Plan) -> Option<String> {
        let Self::Margin(margin) = self else { return None };
        let (guard, time) = fleeting_victim(World::of(level), plan, 2.0 * margin)?;
        let name = World::of(level).sensors().describe(guard);
        Some(format!(
            "it takes down {name}, whom a player who follows him has within reach for only {} s",
            number(time)
        ))
    }

    fn summary(self, level: &Level, plan: &Plan) -> String {
        let figures =
            format!("({} s, {})", number(plan.duration()), count(plan.takedowns().count(), "take-down"));
        match matches!(self, Self::Margin(_)).then(|| reason_for_timing(level, plan)).flatten() {
            Some(reason) => format!("{figures} from being seen, but may need closer timing, since {reason}"),
            None => figures,
        }
    }
}

impl Claim for AboutPlans {
    fn test(&self, level: &Level, work: f64, inquiry: &Inquiry<'_>) -> Finding {
        let (demand, what) = (self.demand, self.demand.words(level));
        let status = |is_so: bool| if is_so == self.is_meant { Status::Passed } else { Status::Failed };
        let ask = |level: Level| inquiry.ask_with(&level, demand.options(), work);
        match edited(level, |def| demand.edit(def)).map_or_else(Answer::Unknown, ask) {
            Answer::Plan(plan, _) => match demand.doubt(level, &plan) {
                Some(doubt) => {
                    (Status::Undecided, format!("the plan found {what} from being seen, but {doubt}"))
                }
                None => (status(true), format!("a plan {what} {}", demand.summary(level, &plan))),
            },
            Answer::Impossible(proof) if self.is_meant => {
                (status(false), format!("no plan {what}: {}", proof.reason))
            }
            Answer::Impossible(_) => (status(false), format!("no plan {what}")),
            Answer::Unknown(reason) => (
                Status::Undecided,
                format!("no plan was found that {what}, and none was ruled out: {reason}"),
            ),
        }
    }

    fn holds_for_every_draw(&self, level: &Level, draws: &Draws<'_>, inquiry: &Inquiry<'_>) -> bool {
        let options = self.demand.options();
        edited(level, |def| self.demand.edit(def)).is_ok_and(|level| match self.is_meant {
            true => edited(&level, |def| draws.send_away(def))
                .is_ok_and(|level| draws.plan(&level, options, WORK, inquiry).is_some()),
            false => {
                draws.easiest(&level).is_ok_and(|it| inquiry.ask_with(&it, options, WORK).is_impossible())
            }
        })
    }

    fn is_about_a_sample(&self) -> bool {
        !self.is_stated
    }
}
