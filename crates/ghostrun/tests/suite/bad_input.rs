//! Tests that no value in a level file causes a panic or a hang when the level is read, solved, drawn or linted.

use ghostrun::{Level, Objective, draw_svg, warnings};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::solve_within;

#[test]
fn no_value_anywhere_causes_a_panic_or_a_hang() {
    let text = include_str!("../fixtures/every-key-v1.json").replace("\"invulnerable\": true,", "");
    let is_in_number = |character: char| character.is_ascii_digit() || character == '.';
    let odd_values = [
        "0",
        "-0",
        "1e15",
        "-1e15",
        "1e-15",
        "1e-300",
        "1e6",
        "1e-7",
        "360",
        "180",
        "null",
        "[]",
        "\"\\u001b\"",
        "é",
        "",
    ];
    let (mut rng, mut accepted) = (Rng::new(1), 0);
    for _ in 0..1500 {
        let mut damaged = text.clone();
        for _ in 0..rng.u8(1..4) {
            let digits: Vec<_> = damaged.match_indices(is_in_number).map(|(offset, _)| offset).collect();
            let inside = rng.pick(&digits);
            let start = damaged[..inside].trim_end_matches(is_in_number).len();
            let end = damaged.len() - damaged[inside..].trim_start_matches(is_in_number).len();
            damaged.replace_range(start..end, rng.pick(&odd_values));
        }
        match Level::from_json(&damaged) {
            Err(error) => assert!(error.line().is_some() && !error.to_string().contains('\u{1b}'), "{error}"),
            Ok(level) => {
                let picture = draw_svg(&level, solve_within(&level, Objective::Any, 10).plan.as_ref());
                assert!(!picture.contains("NaN") && !picture.contains("inf"), "{damaged}");
                assert!(warnings(&level).iter().all(|warning| !warning.message.contains("NaN")));
                accepted += 1;
            }
        }
    }
    assert!(accepted > 300, "{accepted} accepted");
}
