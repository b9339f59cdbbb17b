//! Holding a level to its intent. A claim passes or fails only by a plan or a proof.

mod checkpoint;
mod plans;
mod region;

use std::time::{Duration, Instant};

use ghostrun_world::Level;
use ghostrun_world::model::World;
use serde::Serialize;

use crate::draws::{Draws, has_random_patrols};
use crate::inquiry::{ENDLESS, Inquiry, edited};
use crate::seeds::{SEEDS, WORK_FOR_A_SEED};
use checkpoint::Checkpoint;
use region::NeverSeen;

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

/// One statement of a level's intent.
trait Claim {
    /// Tests it with the level's own `patrol_seed`. Each question that could settle it gets this much `work`.
    fn test(&self, level: &Level, work: f64, inquiry: &Inquiry<'_>) -> Finding;

    /// Whether it is proved for every draw of the random patrols, given that it holds with the level's own.
    fn holds_for_every_draw(&self, level: &Level, draws: &Draws<'_>, inquiry: &Inquiry<'_>) -> bool;

    /// The seeds from 0 up to this are searched for a draw with which it fails.
    fn seeds(&self) -> u32 {
        SEEDS
    }

    /// Whether it speaks only of those seeds and the level's own.
    fn is_about_a_sample(&self) -> bool {
        false
    }
}

/// Tests each claim of the level's intent, for up to `budget` each.
pub fn check(level: &Level, budget: Duration, on_progress: &dyn Fn(&str)) -> Vec<Check> {
    check_within(level, || Inquiry::new(budget, 1.0, on_progress))
}

/// With a new inquiry for each claim.
pub fn check_within<'a>(level: &Level, inquiry: impl Fn() -> Inquiry<'a>) -> Vec<Check> {
    let run = |(name, claim): (String, Box<dyn Claim>)| {
        let (started, inquiry) = (Instant::now(), inquiry());
        inquiry.begin(&name, 1.0);
        let (status, message) = match claim.test(level, ENDLESS, &inquiry) {
            (Status::Passed, message) if has_random_patrols(level) => {
                with_other_draws(level, &*claim, &message, &name, &inquiry)
            }
            finding => finding,
        };
        Check { claim: name, status, message, elapsed_ms: started.elapsed().as_micros() as f64 / 1e3 }
    };
    claims(level).into_iter().map(run).collect()
}

fn claims(level: &Level) -> Vec<(String, Box<dyn Claim>)> {
    let (intent, mut claims) = (&level.def().intent, Vec::<(_, Box<dyn Claim>)>::new());
    for (name, claim) in plans::claims(level) {
        claims.push((name, Box::new(claim)));
    }
    for (index, shape) in World::of(level).terrain().never_seen().polygons().iter().enumerate() {
        claims.push((format!("never_seen[{index}]"), Box::new(NeverSeen(shape.clone()))));
    }
    if intent.safe_start {
        claims.push(("safe_start".into(), Box::new(Checkpoint(level.def().player.start))));
    }
    for (index, &at) in intent.checkpoints.iter().enumerate() {
        claims.push((format!("checkpoints[{index}]"), Box::new(Checkpoint(at))));
    }
    claims
}

/// For a `claim` that has passed with the level's own seed, with this `message`.
fn with_other_draws(
    level: &Level,
    claim: &dyn Claim,
    message: &str,
    name: &str,
    inquiry: &Inquiry<'_>,
) -> Finding {
    inquiry.calibrate();
    inquiry.begin(name, 0.5);
    if Draws::of(level).is_some_and(|draws| claim.holds_for_every_draw(level, &draws, inquiry)) {
        return (
            Status::Passed,
            format!("{message}, and the claim holds for every draw of the random patrols"),
        );
    }
    inquiry.begin(name, 1.0);
    let mut passed = 0;
    for seed in (0..claim.seeds()).take_while(|_| inquiry.has_time()) {
        let Ok(drawn) = edited(level, |def| def.rules.patrol_seed = seed) else { continue };
        match claim.test(&drawn, WORK_FOR_A_SEED, inquiry) {
            (Status::Failed, why) => return (Status::Failed, format!("with a patrol_seed of {seed}, {why}")),
            (status, _) => passed += u32::from(status == Status::Passed),
        }
    }
    let seeds = format!("the seeds from 0 to {}", claim.seeds() - 1);
    if claim.is_about_a_sample() && passed == claim.seeds() {
        return (Status::Passed, format!("{message}, and one does with each of {seeds}"));
    }
    let found = format!("it holds with the level's own patrol_seed and with {passed} of {seeds}");
    (Status::Undecided, format!("{found}, but it is not proved for the other draws of the random patrols"))
}
