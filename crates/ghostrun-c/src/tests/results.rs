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
    let result = take_json(unsafe { ghostrun_solve_json(c(GATEHOUSE).as_ptr(), null()) });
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
    let (mut dungeon, mut challenge) = (Dungeon::default(), Challenge::default());
    (dungeon.rooms, dungeon.locked_doors, challenge.difficulty) = (5, 1, Some(0.2));
    let expected = generate(&dungeon, &challenge, 3).unwrap();
    let options = (cr#"{"rooms": 5, "locked_doors": 1}"#, cr#"{"difficulty": 0.2, "seed": 3}"#);
    let made = given(|out| unsafe { ghostrun_level_generate(options.0.as_ptr(), options.1.as_ptr(), out) });
    assert_eq!(shared(made.level).unwrap().def().to_json(), expected.level.def().to_json());
    assert_eq!(take_json(made.json)["plan"], json!(expected.plan));
    assert_eq!(Some(made.difficulty), expected.difficulty);
}

#[test]
fn a_hunt_goes_as_it_does_in_the_library() {
    let mut expected = Simulation::new(&Level::from_json(GATEHOUSE).unwrap(), Tuning::default()).unwrap();
    let simulation = given(|out| unsafe { ghostrun_simulation_new(gatehouse(), null(), out) });
    expected.make_noise([4.0, 2.0], 30.0).unwrap();
    assert_eq!(ghostrun_simulation_make_noise(simulation, [4.0, 2.0].into(), 30.0), GhostrunStatus::Ok);
    let (mut events, mut guards, mut event_count) = (Vec::with_capacity(16), Vec::with_capacity(1), 0);
    for _ in 0..300 {
        assert_eq!(ghostrun_simulation_step(simulation, 0.1, 20_000), GhostrunStatus::Ok);
        unsafe {
            let count = given(|out| ghostrun_simulation_events(simulation, events.as_mut_ptr(), 16, out));
            events.set_len(count);
            let count = given(|out| ghostrun_simulation_guards(simulation, guards.as_mut_ptr(), 1, out));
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
