//! The companion, behind a player who follows the solver's plans.

use anyhow::Result;
use ghostrun::{
    CompanionState, EventKind, Intruder, Level, Options, Plan, PlanStep, Simulation, Tuning, solve,
};
use ghostrun_agents::Actor;
use ghostrun_world::level::Supposition;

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

pub fn run(levels: &[Named]) -> Result<()> {
    println!(
        "| Player's margin | Pace | Runs | Companion seen | Within 10 s | Median delay s | Frame ms, 99.9th |\n|{}",
        "---|".repeat(7)
    );
    let default_pace = Tuning::default().companion_pace;
    for margin in [0.0, 0.5] {
        let mut tallies = [(1.0, Tally::default()), (default_pace, Tally::default())];
        for (named, phase) in levels.iter().flat_map(|it| (0..PHASES).map(move |phase| (it, phase))) {
            let head_start = Level::new(named.def.clone())?.world().first_laps_end() * f64::from(phase)
                / f64::from(PHASES);
            let level =
                Level::supposing(named.def.clone(), Supposition { head_start, ..Supposition::default() })?;
            let mut options = Options::default();
            options.min_margin = margin;
            let Some(plan) = solve(&level, &options).plan else { continue };
            for (pace, tally) in &mut tallies {
                let before = tally.seen;
                follow(&level, &plan, *pace, tally)?;
                if std::env::var("DBG").is_ok()
                    && (tally.seen > before || tally.delays[tally.delays.len() - 1] > 10.0)
                {
                    println!(
                        "{} {phase} m{margin} p{pace} seen {} delay {} of {}",
                        named.name,
                        tally.seen - before,
                        tally.delays[tally.delays.len() - 1],
                        plan.duration()
                    );
                }
            }
        }
        for (pace, Tally { seen, delays, mut frames }) in tallies {
            let (runs, in_time) = (delays.len(), delays.iter().filter(|&&it| it <= 10.0).count());
            let share = 100.0 * in_time as f64 / runs as f64;
            frames.sort_by(f64::total_cmp);
            println!(
                "| {margin} s | {pace} | {runs} | {seen}: {} | {share:.1}%: {} | {:.1} | {:.2} |",
                judged(seen == 0),
                judged(share >= 95.0),
                median(delays),
                frames[frames.len() * 999 / 1000],
            );
        }
    }
    Ok(())
}

/// A player leaves at the goal, so from then on only the companion can be sensed. He makes for where the player left.
fn follow(level: &Level, plan: &Plan, pace: f64, tally: &mut Tally) -> Result<()> {
    let mut tuning = Tuning::default();
    // Nobody leaves his routine for the player who stands at the goal, and any glimpse of the companion counts.
    (tuning.companion_pace, tuning.notice_time, tuning.suspicious_at) = (pace, 1e9, 1.0);
    let (mut simulation, mut actor) =
        (Simulation::new(level, tuning)?, Actor::new(Vec::<PlanStep>::clone(&plan.steps)));
    simulation.place_companion(Some(level.def().player.start))?;
    let (mut is_seen, mut delay) = (false, f64::INFINITY);
    for frame in 1..((plan.duration() + 60.0) * FRAMES) as u32 {
        let (took, events) = timed(|| actor.play(&mut simulation, f64::from(frame) / FRAMES, WORK));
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
