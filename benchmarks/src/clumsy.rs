//! A model of a human player who knows the plan but has imperfect timing. Its failure rate is an independent
//! measure of a level's difficulty.

use ghostrun::{Level, Plan, PlanStep, verify};
use ghostrun_world::rng::Rng;

/// Between two waits, the player takes up to this fraction longer than the plan does.
const MAX_SLOWDOWN: f64 = 0.1;

/// The fraction of `runs` in which the player is seen or misses a take-down. The player ends each wait up to
/// `error` seconds early or late.
pub fn failure_rate(level: &Level, plan: &Plan, error: f64, runs: usize, rng: &mut Rng) -> f64 {
    (0..runs).filter(|_| verify(level, &with_timing_errors(plan, error, rng)).is_err()).count() as f64
        / runs as f64
}

/// Returns the plan as the player performs it in one run.
fn with_timing_errors(plan: &Plan, error: f64, rng: &mut Rng) -> Plan {
    let mut steps = vec![plan.steps[0].clone()];
    let mut time = rng.between(0.0, error);
    let mut slowdown = 1.0 + rng.between(0.0, MAX_SLOWDOWN);
    steps.push(PlanStep::new(time, plan.steps[0].at));
    for pair in plan.steps.windows(2) {
        if pair[0].at == pair[1].at && pair[1].t > pair[0].t {
            // The player watches the guards to know when to go, so a wait makes up for earlier delay.
            time = time.max(pair[1].t + rng.between(-error, error));
            slowdown = 1.0 + rng.between(0.0, MAX_SLOWDOWN);
        } else {
            time += slowdown * (pair[1].t - pair[0].t);
        }
        let mut step = pair[1].clone();
        step.t = time;
        steps.push(step);
    }
    Plan::new(steps)
}

#[cfg(test)]
mod tests {
    use ghostrun::{Challenge, Dungeon, generate};

    use super::*;

    #[test]
    fn the_player_fails_more_often_in_harder_dungeons() {
        let [easy, hard] = [0.1, 0.6].map(|difficulty| {
            let mut dungeon = Dungeon::default();
            let mut challenge = Challenge::default();
            dungeon.rooms = 5;
            challenge.difficulty = Some(difficulty);
            challenge.budget = std::time::Duration::MAX;
            let levels = (0..3).map(|seed| generate(&dungeon, &challenge, seed).unwrap());
            crate::measure::mean(
                levels.map(|dungeon| failure_rate(&dungeon.level, &dungeon.plan, 2.0, 30, &mut Rng::new(0))),
            )
        });
        assert!(easy < 0.1 && hard > 0.4, "{easy} {hard}");
    }
}
