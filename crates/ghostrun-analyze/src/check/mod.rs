//! Holding a level to its intent. A claim passes or fails only by a plan or a proof.

mod checkpoint;
mod region;

use std::time::{Duration, Instant};

use ghostrun_solve::{Objective, Options};
use ghostrun_world::text::{count, number, point, quoted};
use ghostrun_world::{Level, Plan};
use serde::Serialize;

use crate::inquiry::{Answer, ENDLESS, Inquiry, finish_by, ghostly};
use crate::takedowns::ask_to_spare;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    Undecided,
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// Its place in the intent, such as `required_takedowns[1]`.
    pub claim: String,
    pub status: Status,
    /// What was found, in words.
    pub message: String,
    pub elapsed_ms: f64,
}

type Finding = (Status, String);
type Test<'a> = Box<dyn Fn(&Inquiry<'_>) -> Finding + 'a>;

/// Tests each claim of the level's intent, for up to `budget` each.
pub fn check(level: &Level, budget: Duration, on_progress: &dyn Fn(&str)) -> Vec<Check> {
    check_within(level, || Inquiry::new(budget, 1.0, on_progress))
}

/// With a new inquiry for each claim.
pub fn check_within<'a>(level: &Level, inquiry: impl Fn() -> Inquiry<'a>) -> Vec<Check> {
    let run = |(claim, test): (String, Test<'_>)| {
        let (started, inquiry) = (Instant::now(), inquiry());
        inquiry.begin(&claim, 1.0);
        let (status, message) = test(&inquiry);
        Check { claim, status, message, elapsed_ms: started.elapsed().as_micros() as f64 / 1e3 }
    };
    claims(level).into_iter().map(run).collect()
}

fn claims<'a>(level: &'a Level) -> Vec<(String, Test<'a>)> {
    let (world, intent) = (level.world(), &level.def().intent);
    let mut claims: Vec<(String, Test<'a>)> = Vec::new();
    let mut ask =
        |claim: String, is_meant: bool, what: String, question: Box<dyn Fn(&Inquiry<'_>) -> Answer + 'a>| {
            claims.push((claim, Box::new(move |inquiry| judged(question(inquiry), is_meant, &what))));
        };
    ask(
        "solvable".into(),
        intent.solvable.unwrap_or(true),
        "beats the level".into(),
        Box::new(|it| it.ask(level, Objective::Any, ENDLESS)),
    );
    if let Some(is_meant) = intent.ghostable {
        ask(
            "ghostable".into(),
            is_meant,
            "leaves every guard standing".into(),
            Box::new(|it| it.ask_if(level, ENDLESS, ghostly)),
        );
    }
    for (index, guard) in intent.required_takedowns.iter().filter_map(|id| world.guard_index(id)).enumerate()
    {
        let what = format!("leaves guard {} standing", quoted(world.guard_id(guard)));
        ask(
            format!("required_takedowns[{index}]"),
            false,
            what,
            Box::new(move |it| ask_to_spare(level, guard, it, ENDLESS)),
        );
    }
    if let Some(margin) = intent.min_margin {
        let question =
            move |it: &Inquiry<'_>| it.ask_with(level, Options::default().with_min_margin(margin), ENDLESS);
        ask("min_margin".into(), true, format!("has a margin of {} s", number(margin)), Box::new(question));
    }
    for (claim, is_meant, time) in [
        ("fastest_at_least", false, intent.fastest_at_least),
        ("fastest_at_most", true, intent.fastest_at_most),
    ] {
        if let Some(time) = time {
            ask(
                claim.into(),
                is_meant,
                format!("finishes by {} s", number(time)),
                Box::new(move |it| it.ask_if(level, ENDLESS, finish_by(time))),
            );
        }
    }
    for (index, shape) in world.meant_unseen.polygons().iter().enumerate() {
        claims.push((
            format!("never_seen[{index}]"),
            Box::new(move |it| region::is_never_seen(world, shape, it)),
        ));
    }
    let start = intent.safe_start.then(|| ("safe_start".into(), level.def().player.start));
    let checkpoints =
        intent.checkpoints.iter().enumerate().map(|(index, &at)| (format!("checkpoints[{index}]"), at));
    for (claim, at) in start.into_iter().chain(checkpoints) {
        let test = move |it: &Inquiry<'_>| {
            let (status, message) = checkpoint::is_safe(level, at, it);
            (status, format!("at {}, {message}", point(at)))
        };
        claims.push((claim, Box::new(test)));
    }
    claims
}

/// `is_meant` is whether some plan should do `what`.
fn judged(answer: Answer, is_meant: bool, what: &str) -> Finding {
    let status = |is_so: bool| if is_so == is_meant { Status::Passed } else { Status::Failed };
    match answer {
        Answer::Plan(plan, _) => (status(true), format!("a plan {what} ({})", summary(&plan))),
        Answer::Impossible(proof) if is_meant => (status(false), format!("no plan {what}: {}", proof.reason)),
        Answer::Impossible(_) => (status(false), format!("no plan {what}")),
        Answer::Unknown(reason) => {
            (Status::Undecided, format!("no plan was found that {what}, and none was ruled out: {reason}"))
        }
    }
}

fn summary(plan: &Plan) -> String {
    format!("{} s, {}", number(plan.duration()), count(plan.takedowns().count(), "take-down"))
}
