//! A player who knows the plan, but whose timing is off.

use ghostrun::{Level, Plan, PlanStep, verify};
use ghostrun_agents::dice::Dice;

/// He walks each run at up to this much under the plan's speed.
const SLOWNESS: f64 = 0.1;

/// The share of `runs` in which he is seen or misses a take-down. He ends each wait up to `error` seconds early or late.
pub fn failure_rate(level: &Level, plan: &Plan, error: f64, runs: usize, dice: &mut Dice) -> f64 {
    (0..runs).filter(|_| verify(level, &played(plan, error, dice)).is_err()).count() as f64 / runs as f64
}

fn played(plan: &Plan, error: f64, dice: &mut Dice) -> Plan {
    let mut steps = vec![plan.steps[0].clone()];
    let (mut time, mut pace) = (dice.between(0.0, error), 1.0 + dice.between(0.0, SLOWNESS));
    steps.push(PlanStep::new(time, plan.steps[0].at));
    for pair in plan.steps.windows(2) {
        if pair[0].at == pair[1].at && pair[1].t > pair[0].t {
            // He takes his cue from the guards, so a wait makes up for earlier delay.
            time = time.max(pair[1].t + dice.between(-error, error));
            pace = 1.0 + dice.between(0.0, SLOWNESS);
        } else {
            time += pace * (pair[1].t - pair[0].t);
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
    fn he_fails_more_often_in_harder_dungeons() {
        let [easy, hard] = [0.1, 0.6].map(|difficulty| {
            let (mut dungeon, mut challenge) = (Dungeon::default(), Challenge::default());
            (dungeon.rooms, challenge.difficulty, challenge.budget) =
                (5, Some(difficulty), std::time::Duration::MAX);
            let levels = (0..3).map(|seed| generate(&dungeon, &challenge, seed).unwrap());
            crate::measure::mean(
                levels.map(|it| failure_rate(&it.level, &it.plan, 2.0, 30, &mut Dice::new(0))),
            )
        });
        assert!(easy < 0.1 && hard > 0.4, "{easy} {hard}");
    }
}
