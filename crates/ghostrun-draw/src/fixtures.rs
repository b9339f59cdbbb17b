//! A small level and a plan for it, which the tests of the pictures and of the descriptions share.

use ghostrun_world::{Action, Level, Plan, PlanStep};
use serde_json::json;

/// A 20 × 10 room with a wall, a hiding spot, a guard who patrols and a sentry. The level and the sentry are both
/// called `name`.
pub fn level(name: &str) -> Level {
    let sentry = json!({"id": name, "at": [10, 6], "fov": 40, "range": 9});
    let patrol = json!([{"move": [6, 8]}, {"move": [3, 8]}]);
    let walker = json!({"id": "w", "at": [3, 8], "fov": 10, "range": 1, "patrol": patrol});
    let level = json!({
        "version": 1, "name": name, "bounds": [0, 0, 20, 10], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
        "walls": [{"rect": [14, 2, 15, 10]}], "hiding_spots": [{"rect": [11, 0, 13, 2]}],
        "guards": [sentry, walker], "rules": {"takedown_radius": 6, "bodies": "hiding_spots"}
    });
    Level::from_json(level.to_string()).unwrap()
}

/// The player waits, takes down the sentry called `name`, hides the body and walks to the goal.
pub fn plan(name: &str) -> Plan {
    Plan::new(vec![
        PlanStep::new(0.0, [1.0, 1.0]),
        PlanStep::new(4.4, [1.0, 1.0]),
        PlanStep::new(12.4, [9.0, 1.0]).doing(Action::Takedown(name.into())),
        PlanStep::new(15.4, [12.0, 1.0]).doing(Action::Drop),
        PlanStep::new(22.4, [19.0, 1.0]),
    ])
}
