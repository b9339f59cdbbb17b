//! Tests on hand-made levels where a false claim would be easy to make.

use ghostrun_analyze::check::Status::{self, Failed, Passed, Undecided};
use ghostrun_analyze::diff::Diff;
use ghostrun_analyze::route::tightest;
use ghostrun_solve::{Objective, with_safety_margins};
use ghostrun_test_support::{chain, dash, options, plan, room};
use ghostrun_world::geometry::Polygon;
use ghostrun_world::{Level, verify};
use serde_json::{Value, json};

use super::{checks, has_finding, ids};

/// One of the levels in the folder beside this file, with the value at each path of keys replaced.
fn case(name: &str, changes: &[(&str, Value)]) -> Level {
    let file = format!("{}/tests/suite/claims/levels/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let mut level: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    for (path, value) in changes {
        let slot = path.split('/').fold(&mut level, |owner, key| match key.parse::<usize>() {
            Ok(index) => &mut owner[index],
            Err(_) => &mut owner[key],
        });
        *slot = value.clone();
    }
    Level::from_json(level.to_string()).unwrap_or_else(|error| panic!("{error}"))
}

/// The JSON of the analysis of `level`, at the usual effort.
fn report(level: &Level) -> Value {
    super::report(level, 1.0)
}

/// The statuses of the level's claims, of which the first is that it is solvable.
#[track_caller]
fn assert_checks(level: &Level, expected: &[Status]) {
    let checks = checks(level, 200_000);
    assert_eq!(Vec::from_iter(checks.iter().map(|check| check.status)), expected, "{checks:#?}");
}

#[test]
fn a_cause_is_enough_by_itself() {
    let causes = |changes: &[(&str, Value)]| report(&case("causes-time-limit", changes))["causes"].clone();
    let beam = json!([{"id": "beam", "from": [5, 0], "to": [5, 6]}]);
    assert_eq!(causes(&[]), json!([]));
    assert_eq!(causes(&[("guards/0/range", json!(1))]), json!(["time_limit"]));
    assert_eq!(causes(&[("rules/time_limit", json!(30))]), json!(["guards"]));
    assert_eq!(causes(&[("lasers", beam.clone())]), json!([]));
    assert_eq!(causes(&[("lasers", beam), ("rules/time_limit", json!(30))]), json!(["lasers"]));
    assert!(has_finding(&report(&case("causes-time-limit", &[])), "With both gone there is one"));
}

#[test]
fn the_reachable_ground_has_places_from_which_the_goal_is_out_of_reach() {
    let holds = |report: &Value, at: [f64; 2]| {
        let shapes: Vec<Vec<[f64; 2]>> = serde_json::from_value(report["reachable_ground"].clone()).unwrap();
        shapes.into_iter().any(|corners| {
            Polygon::new(corners.into_iter().map(Into::into).collect()).contains(at.into(), 1e-6)
        })
    };
    let limited = report(&case("reachable-ground-time-limit", &[]));
    assert!(holds(&limited, [30.0, 3.0]) && !holds(&limited, [20.0, 3.0]));

    // With no hiding spot the player is left with the first body, but can still walk where its owner looked.
    let mut no_spots = chain();
    no_spots["rules"]["bodies"] = json!("hiding_spots");
    let no_spots = report(&room(no_spots));
    assert!(holds(&no_spots, [6.0, 5.0]) && !holds(&no_spots, [19.0, 5.0]));

    // The same goes for the first body that the hiding spots have no room for.
    let guards = [5, 10, 15].map(|x| json!({"id": format!("g{x}"), "at": [x, 1], "fov": 170, "range": 2}));
    let one_place = report(&room(json!({
        "bounds": [0, 0, 20, 2], "guards": guards, "hiding_spots": [{"rect": [0, 0, 2, 2], "capacity": 1}],
        "rules": {"takedown_radius": 1, "bodies": "hiding_spots"},
    })));
    assert!(holds(&one_place, [14.0, 1.0]) && !holds(&one_place, [19.0, 1.0]));
}

#[test]
fn a_guard_who_must_be_fought_or_taken_down_is_required() {
    let level = case("required-target-left-standing", &[]);
    assert_checks(&level, &[Passed, Passed]);
    let answers =
        ["required_takedowns", "fewest_takedowns", "ghostable"].map(|key| report(&level)[key].clone());
    assert_eq!(json!(answers), json!([["boss"], 0, false]));
    assert_checks(
        &case("required-target-left-standing", &[("guards/0/target", json!(false))]),
        &[Passed, Failed],
    );
}

#[test]
fn timing_matters_to_a_plan_that_must_catch_a_walker_or_beat_a_limit() {
    let level = case("timing-does-not-matter", &[]);
    let runner = report(&level);
    assert!(
        has_finding(&runner, "close timing") && !has_finding(&runner, "does not matter"),
        "{}",
        runner["findings"]
    );
    assert_checks(&level, &[Passed, Undecided]);
    assert!(checks(&level, 10_000)[1].message.contains("within reach for only 0.1"));
    let walker = case("timing-does-not-matter", &[("guards/0/speed", json!(0.2))]);
    assert_checks(&walker, &[Passed, Passed]);
    assert!(checks(&walker, 10_000)[1].message.contains("closer timing, since it takes down guard \"g\""));
    // A guard who is no faster than the player cannot be followed out of a corridor, or through a fence.
    let fence = json!([{"rect": [9.6, 0, 9.6, 2.95]}, {"rect": [9.6, 3.05, 9.6, 6]}]);
    let crossing = json!([{"wait": 12}, {"move": [10, 60]}]);
    let slow = [("guards/0/speed", json!(1)), ("guards/0/range", json!(0)), ("guards/0/intro", crossing)];
    for ground in [
        [("bounds", json!([0, 2.5, 20, 3.5])), ("player/radius", json!(0))],
        [("fences", fence), ("player/radius", json!(0.1))],
    ] {
        assert_checks(&case("timing-does-not-matter", &[&slow[..], &ground].concat()), &[Passed, Undecided]);
    }

    assert!(has_finding(&report(&room(chain())), "Timing does not matter"));
    assert!(!has_finding(&report(&room(json!({"rules": {"time_limit": 18.5}}))), "does not matter"));
}

#[test]
fn a_hairline_trick_is_stated_only_when_it_is_proved() {
    let by_a_cone = report(&case("hairline-stated-as-fact", &[]));
    assert!(by_a_cone["hairline"] != true && !has_finding(&by_a_cone, "hairline"));

    let camera = |id, y| json!({"id": id, "at": [10, y], "fov": 360, "range": 4.99, "invulnerable": true});
    let between_cones = report(&room(json!({"guards": [camera("south", 0), camera("north", 10)]})));
    assert!(between_cones["proved"]["hairline"] == true && has_finding(&between_cones, "hairline trick"));
}

#[test]
fn a_guard_is_idle_only_by_a_proof() {
    assert!(!ids(&report(&case("idle-guard-stated-as-fact", &[]))["idle_guards"]).contains(&"g1"));

    let guard =
        |id, at: [f64; 2]| json!({"id": id, "at": at, "fov": 360, "range": 3.5, "invulnerable": true});
    let open = json!({"player": {"start": [5, 1]}, "goal": {"at": [15, 1]}, "guards": [guard("far", [2.0, 9.0]), guard("near", [10.0, 0.0])]});
    let open = report(&room(open));
    assert_eq!((&open["idle_guards"], &open["proved"]["idle_guards"]), (&json!(["far"]), &json!(true)));
}

#[test]
fn a_change_within_the_precision_of_a_proof_is_not_proved() {
    let analysis =
        |x: f64| ghostrun_analyze::analyze(&room(json!({"goal": {"at": [x, 1]}})), &Default::default());
    for (x, is_proved) in [(18.6, false), (17.0, true)] {
        let changes = Diff::between(&analysis(19.0), &analysis(x)).changes;
        assert_eq!(
            Vec::from_iter(changes.iter().map(|change| (change.key, change.proved))),
            [("fastest", is_proved)]
        );
    }
}

#[test]
fn a_place_is_never_seen_only_if_no_draw_sees_it() {
    let with = |changes: &[(&str, Value)]| case("never-seen-random-patrol", changes);
    assert_checks(&with(&[]), &[Passed, Failed, Failed]);
    let in_a_corner = json!({"solvable": true, "never_seen": [{"rect": [17, 19, 20, 20]}], "checkpoints": [[10, 0.5]], "safe_start": true});
    let checks = checks(&with(&[("intent", in_a_corner)]), 2_000_000);
    assert!(
        checks.iter().all(|check| check.status == Passed && check.message.contains("every draw")),
        "{checks:#?}"
    );
}

#[test]
fn a_way_round_all_that_a_random_guard_could_see_serves_for_every_draw() {
    let stops = json!({"stops": [[10, 1], [10, 4], [12, 2]]});
    let guard =
        json!({"id": "g", "at": [10, 1], "fov": 90, "range": 2, "turn_speed": 90, "random_patrol": stops});
    let intent = json!({"solvable": true, "fastest_at_most": 30, "safe_start": true});
    assert_checks(&room(json!({"guards": [guard], "intent": intent})), &[Passed; 3]);
}

#[test]
fn a_claim_about_plans_must_hold_for_every_draw() {
    // The guard can be dodged with any seed, but how long that takes depends on the guard's first stop.
    let with = |intent: Value| {
        let stops = json!({"stops": [[10, 1], [10, 9], [16, 9], [4, 9]], "wait": [30, 30]});
        let guard =
            json!({"id": "g", "at": [10, 9], "fov": 360, "range": 3, "speed": 5, "random_patrol": stops});
        let mut levels = (0..)
            .map(|seed| room(json!({"guards": [guard], "rules": {"patrol_seed": seed}, "intent": intent})));
        levels.find(|level| verify(level, &dash(0.0)).is_ok()).unwrap()
    };
    assert_checks(&with(json!({"fastest_at_least": 17, "fastest_at_most": 18.2})), &[Passed, Passed, Failed]);
    assert_checks(&with(json!({"solvable": true})), &[Undecided]);
}

#[test]
fn a_wall_or_the_dark_hides_a_region_from_any_cone() {
    let with = |changes: &[(&str, Value)]| case("never-seen-undecided", changes);
    assert_checks(&with(&[]), &[Passed, Passed]);
    let sector = [
        ("guards/0/cones", json!([{"fov": 40, "range": 8}])),
        ("player", json!({"start": [1, 1], "radius": 0.3, "visible_radius": 0.3})),
    ];
    assert_checks(&with(&sector), &[Passed, Passed]);
    let thin_walls = [("walls", json!([{"rect": [0, 9, 12.3, 9]}, {"rect": [12.3, 9, 30, 9]}]))];
    assert_checks(&with(&thin_walls), &[Passed, Passed]);
    for (sight, status) in [(0.5, Passed), (0.9, Failed)] {
        let dark =
            [("walls", json!([])), ("dark", json!([{"area": {"rect": [11, 6, 13, 7]}, "sight": sight}]))];
        assert_checks(&case("never-seen-undecided", &dark), &[Passed, status]);
    }
}

#[test]
fn a_cone_that_is_a_polygon_sees_only_what_is_in_it() {
    let lamp = json!({"id": "lamp", "at": [5, 6], "fov": 0, "range": 0, "cones": [{"polygon": [[6, -1], [8, -1], [8, 1], [6, 1]]}]});
    for (rect, status) in [([9, 3, 15, 9], Failed), ([7, 3, 10, 9], Passed)] {
        assert_checks(
            &room(json!({"guards": [lamp], "intent": {"never_seen": [{"rect": rect}]}})),
            &[Passed, status],
        );
    }
    let mut beacon = lamp;
    (beacon["turn_speed"], beacon["patrol"]) = (json!(60), json!([{"turn": 360}]));
    let level = room(
        json!({"guards": [beacon], "goal": {"at": [2, 1]}, "intent": {"never_seen": [{"rect": [7, 5, 9, 7]}]}}),
    );
    assert_checks(&level, &[Passed, Passed]);
}

#[test]
fn a_cone_with_a_pivot_is_found_inside_an_area_and_cleared_beside_one() {
    let lamp = json!({"id": "lamp", "at": [5, 6], "fov": 0, "range": 0, "cones": [{"fov": 40, "range": 2, "pivot": [6, 1]}]});
    for (rect, status) in [([9.0, 3.0, 15.0, 9.0], Failed), ([7.0, 3.0, 10.9, 9.0], Passed)] {
        assert_checks(
            &room(json!({"guards": [lamp], "intent": {"never_seen": [{"rect": rect}]}})),
            &[Passed, status],
        );
    }
}

#[test]
fn a_disc_that_grazes_a_cone_along_a_whole_side_is_decided() {
    let guards = json!([{"id": "sentry", "at": [9, 6], "fov": 180, "range": 3}]);
    let player = json!({"start": [1, 1], "radius": 0.5, "visible_radius": 0.5});
    for (side, status) in [(8.5, Failed), (8.49, Passed)] {
        let intent = json!({"never_seen": [{"rect": [7, 4, side, 8]}]});
        assert_checks(
            &room(json!({"player": player, "guards": guards, "intent": intent})),
            &[Passed, status],
        );
    }
}

#[test]
fn a_start_is_not_safe_if_it_takes_a_facing_that_drifts_away() {
    let status = |changes: &[(&str, Value)]| checks(&case("safe-start-false-pass", changes), 5_000)[1].status;
    assert_ne!(status(&[]), Passed);
    assert_eq!(status(&[("rules/takedown_arc", Value::Null)]), Passed);

    // A guard who is taken to see all round him must not be counted on to start a fight.
    let combat = json!({"health": 100, "attack": 50, "guard_health": 50, "guard_attack": 1});
    let by_a_fight = [("guards/0/fov", json!(20)), ("rules", json!({"combat": combat, "time_limit": 22}))];
    assert_ne!(status(&by_a_fight), Passed);
}

#[test]
fn a_checkpoint_may_lead_on_by_a_fight() {
    let level = case(
        "required-target-left-standing",
        &[("rules/takedown_radius", json!(0)), ("intent", json!({"safe_start": true}))],
    );
    assert_checks(&level, &[Passed, Passed]);
}

#[test]
fn a_margin_counts_a_look_through_two_slits_among_walls_that_meet() {
    let is_ever_seen = |width: f64| {
        let row = |y: f64| {
            [[-5.0, 5.1], [5.1, 7.3], [7.3, 15.3], [15.3 + width, 25.0]]
                .map(|[from, to]| json!({"rect": [from, y, to, y]}))
        };
        let patrol = json!([{"move": [18, 8]}, {"move": [2, 8]}]);
        let guard = json!({"id": "a", "at": [2, 8], "facing": 270, "fov": 90, "range": 10, "turning": "never", "speed": 0.02, "patrol": patrol});
        let level = room(json!({"walls": ([row(4.0), row(6.0)].concat()), "guards": [guard]}));
        tightest(&level, &dash(0.0)).unwrap().is_some()
    };
    assert!(is_ever_seen(1e-4) && !is_ever_seen(0.0));
}

#[test]
fn a_clearance_is_kept_from_the_rim_of_cover_but_not_from_its_seams() {
    let has_clearance = |notch: f64| {
        let camera = json!({"id": "camera", "at": [10, 9], "fov": 360, "range": 30, "invulnerable": true});
        let cover = json!([{"rect": [0, 0, 1.2, 3]}, {"rect": [1.2 + notch, 0, 5, 3]}]);
        let level = room(json!({"guards": [camera], "cover": cover, "goal": {"at": [1, 1]}}));
        let level = with_safety_margins(level, &options(Objective::Any).with_clearance(0.5)).unwrap();
        verify(&level, &plan(&[(0.0, [1.0, 1.0], ""), (1.0, [1.0, 1.0], "")])).is_ok()
    };
    assert!(has_clearance(0.0) && !has_clearance(0.01));
}
