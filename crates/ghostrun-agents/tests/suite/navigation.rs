//! Tests of the shortest path through a level, against the solver.

use ghostrun_agents::{ShortestWay, shortest_way};
use ghostrun_test_support::{random, seeds, solve_within};
use ghostrun_world::{Level, Plan, PlanStep, verify};

#[test]
fn the_shortest_way_agrees_with_the_solver_on_any_layout() {
    let mut outcomes = [0; 2];
    for seed in seeds(150) {
        let mut def = random::level(seed).def().clone();
        def.remove_guards(|_| true);
        def.rules = Default::default();
        let level = Level::new(def).unwrap();
        let fastest = solve_within(&level, ghostrun_solve::Objective::Fastest, 300)
            .plan
            .map(|plan| plan.duration() * level.def().player.speed);
        match shortest_way(&level) {
            ShortestWay::Found { ways, .. } => {
                let steps =
                    (0..).zip(&ways[0].points).map(|(index, &at)| PlanStep::new(f64::from(index) * 1e9, at));
                assert_eq!(verify(&level, &Plan::new(steps.collect())), Ok(()), "seed {seed}");
                assert!(fastest.is_none_or(|length| ways[0].length <= 1.001 * length + 1e-6), "seed {seed}");
                outcomes[0] += 1;
            }
            _ => {
                assert_eq!(fastest, None, "seed {seed}");
                outcomes[1] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}
