//! The checker judges what a certificate says about the level that it is given, and not where it came from.

use ghostrun::plan::VerifyOptions;
use ghostrun::{Bodies, Certificate, Guard, Level, Objective, Options, Search, verify_certificate};
use ghostrun_test_support::{gate, options, room};
use serde_json::json;

use super::check;
use super::pairs::{BY_HAND, PLANTED, Pair};

#[track_caller]
fn assert_holds_for_the_hard_level_alone(Pair { name, hard, certificate, easy }: &Pair) {
    let read = Certificate::from_json(certificate.to_json()).unwrap();
    assert_eq!(&read, certificate, "{name}");
    assert_eq!(check(hard, &read), Ok(()), "{name}");
    assert!(check(easy, &read).is_err(), "{name}: {}{}", easy.def().to_json(), hard.def().to_json());
}

#[test]
fn a_certificate_fails_for_a_slightly_easier_level_that_has_a_plan() {
    BY_HAND.iter().for_each(assert_holds_for_the_hard_level_alone);
}

#[test]
fn the_certificate_of_a_planted_level_made_harder_fails_for_the_original() {
    PLANTED.iter().for_each(assert_holds_for_the_hard_level_alone);
}

#[test]
fn no_certificate_holds_for_an_unrelated_level_that_has_a_plan() {
    for (from, to) in BY_HAND.iter().flat_map(|from| BY_HAND.iter().map(move |to| (from, to))) {
        assert!(check(&to.easy, &from.certificate).is_err(), "{} for {}", from.name, to.name);
    }
}

#[test]
fn a_certificate_holds_for_the_level_renamed_reordered_and_annotated() {
    for Pair { name, hard, certificate, .. } in BY_HAND.iter() {
        let mut file = json!(hard.def());
        file["name"] = json!("Another name");
        file["meta"] = json!({"author": "someone else"});
        file["player"]["meta"] = json!({"speed": 100});
        for list in ["guards", "walls", "fences"] {
            file.get_mut(list)
                .and_then(|list| list.as_array_mut())
                .into_iter()
                .for_each(|list| list.reverse());
        }
        assert_eq!(check(&Level::from_json(file.to_string()).unwrap(), certificate), Ok(()), "{name}");
    }
}

#[test]
fn a_certificate_holds_for_the_level_with_another_guard() {
    for Pair { name, hard, certificate, .. } in BY_HAND.iter() {
        let mut def = hard.def().clone();
        def.guards.insert(0, Guard::new("newcomer", [4.0, 0.5], 30.0, 1.0));
        assert_eq!(check(&Level::new(def).unwrap(), certificate), Ok(()), "{name}");
    }
}

#[test]
fn a_certificate_that_needs_its_options_fails_without_them() {
    let strait = json!({"walls": [{"rect": [8, 0, 9, 5]}, {"rect": [8, 5.5, 9, 10]}]});
    let keeper = json!({"rules": {"takedown_radius": 1}, "hiding_spots": [{"rect": [0, 11, 2, 12]}],
        "guards": [{"id": "keeper", "at": [14, 1], "fov": 90, "range": 9}]});
    let plain = options(Objective::Any);
    let mut hiding: Options = plain.clone();
    hiding.bodies = Some(Bodies::HidingSpots);
    for (level, options, flags) in [
        (room(gate(7.0)), plain.clone().with_min_margin(0.75), "--min-margin 0.75"),
        (room(strait), plain.with_clearance(0.3), "--clearance 0.3"),
        (room(keeper), hiding, "--bodies hiding_spots"),
    ] {
        let mut search = Search::new(&level, &options);
        let certificate = Certificate::of(&mut search).unwrap();
        assert_eq!(certificate.options(), flags);
        assert_eq!(Some(certificate.reason()), search.finish().reason.as_deref());
        assert!(verify_certificate(&level, &certificate, &(&options).into()).unwrap().holds(), "{flags}");

        let refusal = verify_certificate(&level, &certificate, &VerifyOptions::default()).unwrap();
        assert!(!refusal.holds() && refusal.help.unwrap().contains(flags), "{flags}");
    }
}
