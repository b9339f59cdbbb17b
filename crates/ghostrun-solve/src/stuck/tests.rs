//! Tests of the parts, on levels that a whole solve would decide at once.

use std::cmp::Reverse;

use ghostrun_test_support::{gate, room, undecidable};
use ghostrun_world::PlanStep;
use ghostrun_world::state::WorldState;
use serde_json::json;

use super::*;
use crate::Options;
use crate::effort::{run_to_the_end, run_while};

#[test]
fn a_later_search_that_gets_less_far_changes_nothing() {
    let (level, notes) = (room(json!({})), Notes::default());
    let world = World::of(&level);
    let places = [(5.0, true), (9.0, true), (7.0, true), (12.0, false)].map(|(x, is_on_course)| {
        let stage = Stage::new(world, &WorldState::new(0.0), &[], is_on_course);
        let mut advance = Advance::none(world);
        advance.steps.push(PlanStep::new(x, [x, 1.0]));
        notes.offer(Some(Rank { stage, distance: Reverse(19.0 - x) }), advance);
        notes.stuck(world, &Options::default()).at[0]
    });
    assert_eq!(places, [5.0, 9.0, 9.0, 9.0]);
}

#[test]
fn the_bounds_stop_short_of_a_plan_that_exists() {
    // The best plan has 0.7 s to spare, and the fastest takes 22 s.
    let (level, notes) = (room(gate(7.4)), Notes::default());
    run_to_the_end(bounds::prove(&level, &notes));
    let bounds = notes.stuck(World::of(&level), &Options::default()).bounds;
    assert_eq!((bounds.margin, bounds.time), (Some(1.0), Some(20.0)));
}

#[test]
fn a_bound_claims_nothing_of_glimpses_or_of_plans_without_the_clearance_asked_for() {
    let bounds = ProvedBounds { margin: Some(0.1), time: Some(600.0), sentence: None };
    let said =
        |changes, options: &Options| wording::bounds_sentence(World::of(&room(changes)), &bounds, options);
    let mut metered = gate(5.0);
    metered["guards"][0]["meter"] = json!({"notice_time": 1});
    let careful = Options { clearance: 0.5, ..Options::default() };
    let claims = [
        said(gate(5.0), &Options::default()),
        said(metered.clone(), &Options::default()),
        said(metered, &careful),
    ];
    let beginnings =
        ["no plan has", "no plan avoids every glimpse with", "with a clearance of 0.5, no plan has"];
    let end = "0.1 s to spare, and that no plan finishes within 10 minutes.";
    assert_eq!(claims, beginnings.map(|beginning| Some(format!("It is proved that {beginning} {end}"))));
}

#[test]
fn the_bounds_prolong_only_an_undecided_solve_and_only_for_a_moment() {
    let level = room(undecidable());
    let slices = [false, true].map(|is_undecided| {
        let mut slices = 0;
        run_while(study_beside(async {}, |()| is_undecided, &level, &Notes::default()), || {
            slices += 1;
            true
        });
        slices
    });
    assert!(
        slices[0] == 1 && (2..=1 + tuning::BOUND_SLICES_AFTER_THE_END).contains(&slices[1]),
        "{slices:?}"
    );
}

#[test]
fn the_survey_finds_the_sentry_who_cuts_the_level_in_two() {
    let eye = |id, at, range| json!({"id": id, "at": at, "fov": 360, "range": range, "invulnerable": true});
    let level = room(json!({"guards": [eye("avoidable", [4, 1], 1.5), eye("across", [13, 5], 5.5)]}));
    let (world, notes) = (World::of(&level), Notes::default());
    // This stands for a solver that gives up with no search started.
    run_to_the_end(study_beside(async {}, |()| true, &level, &notes));
    let stuck = notes.stuck(world, &Options::default());
    assert_eq!((stuck.at, &stuck.guards[..]), ([1.0, 1.0], &["across".into()][..]));
    assert!((7.0..11.0).contains(&stuck.passage.unwrap()[0]), "{stuck:?}");
}
