//! Tests that the C functions give the same results as the Rust library.

use std::ptr::null;

use ghostrun::{Challenge, Dungeon, Level, Options, Simulation, Tuning, generate, solve};
use serde_json::json;

use super::*;
use crate::level::*;
use crate::reports::{GhostrunEvent, GhostrunGuard};
use crate::search::*;
use crate::simulation::*;

#[test]
fn solve_json_gives_the_plan_that_the_library_does() {
    let result = take_json(unsafe { ghostrun_solve_json(c_string(GATEHOUSE).as_ptr(), null()) });
    let plan = solve(&Level::from_json(GATEHOUSE).unwrap(), &Options::default()).plan.unwrap();
    assert_eq!(result["verdict"], "solved");
    assert_eq!(result["takedowns"], json!(["portér"]));
    assert_eq!(result["plan"], json!(plan));
}

#[test]
fn solve_json_gives_an_error_for_a_bad_level_or_none() {
    for (level, status) in
        [(c"{\"bounds\": 3}".as_ptr(), GhostrunStatus::BadInput), (null(), GhostrunStatus::NullPointer)]
    {
        let result = take_json(unsafe { ghostrun_solve_json(level, null()) });
        assert_eq!(result, json!({"error": last_error(), "status": status as u32}));
    }
}

#[test]
fn a_generated_level_is_the_one_that_the_library_makes() {
    let mut dungeon = Dungeon::default();
    dungeon.rooms = 5;
    dungeon.locked_doors = 1;
    let mut challenge = Challenge::default();
    challenge.difficulty = Some(0.2);
    let expected = generate(&dungeon, &challenge, 3).unwrap();
    let dungeon_json = cr#"{"rooms": 5, "locked_doors": 1}"#;
    let challenge_json = cr#"{"difficulty": 0.2, "seed": 3}"#;
    let made = result_of(|out| unsafe {
        ghostrun_level_generate(dungeon_json.as_ptr(), challenge_json.as_ptr(), out)
    });
    assert_eq!(level_of(made.level).unwrap().def().to_json(), expected.level.def().to_json());
    assert_eq!(take_json(made.json)["plan"], json!(expected.plan));
    assert_eq!(Some(made.difficulty), expected.difficulty);
}

#[test]
fn a_hunt_goes_as_it_does_in_the_library() {
    let mut expected = Simulation::new(&Level::from_json(GATEHOUSE).unwrap(), Tuning::default()).unwrap();
    let simulation = result_of(|out| unsafe { ghostrun_simulation_new(gatehouse(), null(), out) });
    expected.make_noise([4.0, 2.0], 30.0).unwrap();
    assert_eq!(ghostrun_simulation_make_noise(simulation, [4.0, 2.0].into(), 30.0), GhostrunStatus::Ok);
    let mut events = Vec::with_capacity(16);
    let mut guards = Vec::with_capacity(1);
    let mut event_count = 0;
    for _ in 0..300 {
        assert_eq!(ghostrun_simulation_step(simulation, 0.1, 20_000), GhostrunStatus::Ok);
        unsafe {
            let count = result_of(|out| ghostrun_simulation_events(simulation, events.as_mut_ptr(), 16, out));
            events.set_len(count);
            let count = result_of(|out| ghostrun_simulation_guards(simulation, guards.as_mut_ptr(), 1, out));
            guards.set_len(count);
        }
        assert_eq!(
            events,
            Vec::from_iter(expected.step(0.1, 20_000).unwrap().iter().map(GhostrunEvent::from))
        );
        assert_eq!(guards, Vec::from_iter(expected.guards().map(GhostrunGuard::from)));
        event_count += events.len();
    }
    assert!(event_count > 2);
}

#[test]
fn an_unknown_result_says_where_the_search_is_stuck() {
    // A random tree cannot prove that the wall leaves no way through.
    let level = json!({"bounds": [0, 0, 9, 9], "player": {"start": [1, 1]}, "goal": {"at": [8, 8]},
                       "walls": [{"rect": [4, 0, 5, 9]}]});
    let (level, options) =
        (c_string(&level.to_string()), c_string(r#"{"budget": 0, "solver": "rrt-naive"}"#));
    let result = take_json(unsafe { ghostrun_solve_json(level.as_ptr(), options.as_ptr()) });
    assert_eq!(result["verdict"], "unknown", "{result}");
    assert_eq!(result["stuck"]["objective"]["kind"], "goal");
}
