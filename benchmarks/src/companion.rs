//! Measures whether the companion stays unseen and keeps up, behind a player who follows the solver's plans.

use anyhow::Result;
use ghostrun::simulation::ScriptedPlayer;
use ghostrun::{CompanionState, EventKind, Intruder, Level, Options, Plan, Simulation, Tuning, solve};
use ghostrun_world::model::{Assumptions, World};

use crate::levels::NamedLevel;
use crate::measure::{median, target_status, timed};

/// The number of runs in each level. Each run starts the guards a little later in their routines.
const PHASES: u32 = 10;
const FRAMES_PER_SECOND: f64 = 60.0;
const WORK_PER_FRAME: u64 = 20_000;

/// The results of all runs of one scenario.
#[derive(Default)]
struct Tally {
    /// The number of runs in which a guard glimpsed the companion.
    seen: usize,
    /// For each run, how many seconds after the player the companion arrived. Infinite if never.
    delays: Vec<f64>,
    /// The duration of every frame, in milliseconds.
    frames: Vec<f64>,
}

/// Each scenario has the time margin of the player's plan, and how long after the player the companion
/// starts. Both are in seconds.
const SCENARIOS: [(f64, f64); 3] = [(0.5, 0.0), (0.0, 0.0), (0.0, 3.0)];

pub fn run(levels: &[NamedLevel]) -> Result<()> {
    println!(
        "| Player's margin | Companion starts | Runs | Seen | Within 10 s | Median delay s | Frame ms, 99.9th |"
    );
    println!("|{}", "---|".repeat(7));
    for (margin, late) in SCENARIOS {
        let mut tally = Tally::default();
        for (named, phase) in levels.iter().flat_map(|named| (0..PHASES).map(move |phase| (named, phase))) {
            let lap = World::of(&Level::new(named.def.clone())?).sensors().first_laps_end();
            let level_starting_at = |time: f64| {
                let head_start = lap * f64::from(phase) / f64::from(PHASES) + time;
                Assumptions { head_start, ..Assumptions::default() }.compile(named.def.clone())
            };
            let level = level_starting_at(0.0)?;
            let mut options = Options::default();
            options.min_margin = margin;
            // Count a run only if the solver shows that a safe path exists from the companion's start time
            // too.
            let has_safe_path = solve(&level_starting_at(late)?, &Options::default()).plan.is_some();
            if let Some(plan) = solve(&level, &options).plan.filter(|_| has_safe_path) {
                follow(&level, &plan, late, &mut tally)?;
            }
        }
        let Tally { seen, delays, mut frames } = tally;
        let runs = delays.len();
        let in_time = delays.iter().filter(|&&delay| delay <= 10.0).count();
        let share = 100.0 * in_time as f64 / runs as f64;
        frames.sort_by(f64::total_cmp);
        println!(
            "| {margin} s | {late} s late | {runs} | {seen}: {} | {share:.1}%: {} | {:.1} | {:.2} |",
            target_status(seen == 0),
            target_status(share >= 95.0),
            median(delays),
            frames[frames.len() * 999 / 1000],
        );
    }
    Ok(())
}

/// Plays the plan with a companion who starts `late` seconds after the player, and records the results.
fn follow(level: &Level, plan: &Plan, late: f64, tally: &mut Tally) -> Result<()> {
    let mut tuning = Tuning::default();
    // Keep the guards on their routines even if they see the player waiting at the goal. Any glimpse of the
    // companion still counts.
    tuning.notice_time = 1e9;
    tuning.suspicious_at = 1.0;
    let mut simulation = Simulation::new(level, tuning)?;
    let mut actor = ScriptedPlayer::new(plan.steps.clone());
    let mut is_seen = false;
    let mut delay = f64::INFINITY;
    for frame in 0..((plan.duration() + 60.0) * FRAMES_PER_SECOND) as u32 {
        if frame == (late * FRAMES_PER_SECOND) as u32 {
            simulation.place_companion(Some(level.def().player.start))?;
        }
        let (took, events) =
            timed(|| actor.play(&mut simulation, f64::from(frame + 1) / FRAMES_PER_SECOND, WORK_PER_FRAME));
        tally.frames.push(took);
        is_seen |= events?.iter().any(|event| event.kind == EventKind::Glimpsed(Intruder::Companion));
        let is_there =
            simulation.companion().is_some_and(|companion| companion.state == CompanionState::Beside);
        if is_there && simulation.time() >= plan.duration() {
            delay = simulation.time() - plan.duration();
            break;
        }
    }
    tally.seen += usize::from(is_seen);
    tally.delays.push(delay);
    Ok(())
}
