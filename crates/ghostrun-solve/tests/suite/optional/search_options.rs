//! Tests of safety margins and of the random-tree solvers on levels with optional rules.

use ghostrun_solve::{Approach, Objective, Sampling, Solver, Verdict};
use ghostrun_test_support::{example_with, options, search_within};
use ghostrun_world::{Detection, verify};

#[test]
fn a_player_who_wants_a_margin_is_never_glimpsed() {
    let cautious = options(Objective::Any).with_min_margin(0.1);
    assert_eq!(
        search_within(&example_with("rules/meter", &[]), &cautious, 3_000).verdict,
        Verdict::Impossible
    );
    let level = example_with("rules/distraction", &[]);
    let outcome = search_within(&level, &cautious.with_clearance(0.1), 3_000);
    assert_eq!(
        (verify(&level, &outcome.plan.unwrap()), outcome.review.unwrap().detection),
        (Ok(()), Detection::Unseen)
    );
}

#[test]
fn a_random_tree_uses_a_distraction_and_names_a_rule_that_it_lacks() {
    let by_trees = |name| {
        search_within(
            &example_with(name, &[]),
            &options(Objective::Any).with_solver(Solver::Sampling(Sampling::new(Approach::Bias))),
            3_000,
        )
    };
    for name in ["rules/distraction", "rules/dark", "rules/timed-laser", "rules/screen", "rules/around-walls"]
    {
        assert_eq!(by_trees(name).verdict, Verdict::Solved, "{name}");
    }
    assert_eq!(
        by_trees("rules/key").reason.unwrap(),
        "the rrt solvers do not support doors and items, but the main solver does"
    );
}
