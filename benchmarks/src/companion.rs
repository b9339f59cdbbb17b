//! The companion, behind a player who follows the solver's plans.

use anyhow::Result;
use ghostrun::simulation::ScriptedPlayer;
use ghostrun::{CompanionState, EventKind, Intruder, Level, Options, Plan, Simulation, Tuning, solve};
use ghostrun_world::model::{Assumptions, World};

use crate::levels::Named;
use crate::measure::{judged, median, timed};

/// Runs in each level, between which the guards are a little further into their routines.
const PHASES: u32 = 10;
const FRAMES: f64 = 60.0;
const WORK: u64 = 20_000;

#[derive(Default)]
struct Tally {
    seen: usize,
    /// Seconds after the player, for each run.
    delays: Vec<f64>,
    frames: Vec<f64>,
}

/// The player's margin in time, and how long after him the companion sets out.
const RUNS: [(f64, f64); 3] = [(0.5, 0.0), (0.0, 0.0), (0.0, 3.0)];

pub fn run(levels: &[Named]) -> Result<()> {
    println!(
        "| Player's margin | Companion starts | Runs | Seen | Within 10 s | Median delay s | Frame ms, 99.9th |"
    );
    println!("|{}", "---|".repeat(7));
    for (margin, late) in RUNS {
        let mut tally = Tally::default();
        for (named, phase) in levels.iter().flat_map(|it| (0..PHASES).map(move |phase| (it, phase))) {
            let lap = World::of(&Level::new(named.def.clone())?).sensors().first_laps_end();
            let from = |time: f64| {
                let head_start = lap * f64::from(phase) / f64::from(PHASES) + time;
                Assumptions { head_start, ..Assumptions::default() }.compile(named.def.clone())
            };
            let (level, mut options) = (from(0.0)?, Options::default());
            options.min_margin = margin;
            // Only where the solver shows that the companion has a safe way too.
            let has_a_way = solve(&from(late)?, &Options::default()).plan.is_some();
            if let Some(plan) = solve(&level, &options).plan.filter(|_| has_a_way) {
                follow(&level, &plan, late, &mut tally)?;
            }
        }
        let Tally { seen, delays, mut frames } = tally;
        let (runs, in_time) = (delays.len(), delays.iter().filter(|&&it| it <= 10.0).count());
        let share = 100.0 * in_time as f64 / runs as f64;
        frames.sort_by(f64::total_cmp);
        println!(
            "| {margin} s | {late} s late | {runs} | {seen}: {} | {share:.1}%: {} | {:.1} | {:.2} |",
            judged(seen == 0),
            judged(share >= 95.0),
            median(delays),
            frames[frames.len() * 999 / 1000],
        );
    }
    Ok(())
}

fn follow(level: &Level, plan: &Plan, late: f64, tally: &mut Tally) -> Result<()> {
    let mut tuning = Tuning::default();
    // Nobody leaves his routine for the player who waits at the goal, and any glimpse of the companion counts.
    (tuning.notice_time, tuning.suspicious_at) = (1e9, 1.0);
    let (mut simulation, mut actor) =
        (Simulation::new(level, tuning)?, ScriptedPlayer::new(plan.steps.clone()));
    let (mut is_seen, mut delay) = (false, f64::INFINITY);
    for frame in 0..((plan.duration() + 60.0) * FRAMES) as u32 {
        if frame == (late * FRAMES) as u32 {
            simulation.place_companion(Some(level.def().player.start))?;
        }
        let (took, events) = timed(|| actor.play(&mut simulation, f64::from(frame + 1) / FRAMES, WORK));
        tally.frames.push(took);
        is_seen |= events?.iter().any(|it| it.kind == EventKind::Glimpsed(Intruder::Companion));
        let is_there = simulation.companion().is_some_and(|it| it.state == CompanionState::Beside);
        if is_there && simulation.time() >= plan.duration() {
            delay = simulation.time() - plan.duration();
            break;
        }
    }
    tally.seen += usize::from(is_seen);
    tally.delays.push(delay);
    Ok(())
}
