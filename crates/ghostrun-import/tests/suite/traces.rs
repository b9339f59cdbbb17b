//! Traces that become patrols.

use ghostrun_import::Import;

use crate::support::traces::{map, recording};
use crate::support::*;

fn with_trace(name: &str, trace: &str) -> Import {
    let folder = project(&[("a.tmx", &map(3.0)), (name, trace)]);
    open(&folder, "a.tmx", &options(|options| options.traces = vec![folder.path().join(name)])).unwrap()
}

#[test]
fn a_trace_of_any_length_past_a_lap_becomes_the_patrol() {
    let real = import(&[("a.tmx", &map(1.0))]);
    for (seconds, columns) in [(17, 4), (20, 4), (33, 4), (60, 4), (20, 3), (31, 3)] {
        let with_trace = with_trace("t.csv", &recording(seconds, columns));
        assert!(with_trace.level.def().guards[0].patrol.len() < 40);
        for time in (0..400).map(|it| f64::from(it) * 0.37) {
            let ([x, y, facing], [real_x, real_y, real_facing]) =
                (pose(&with_trace, 0, time), pose(&real, 0, time));
            let is_facing = columns == 3 || (facing - real_facing).to_radians().cos() > 0.999;
            assert!(
                (x - real_x).hypot(y - real_y) < 0.02 && is_facing,
                "{seconds} s of {columns} columns, at {time} s"
            );
        }
    }
}

#[test]
fn a_trace_with_no_lap_is_played_once_with_a_warning() {
    let once = with_trace(
        "ann.json",
        r#"[{"time": 0, "position": [10, 10], "facing": 0}, {"time": 2, "position": {"x": 30, "y": 10}, "facing": 90}]"#,
    );
    assert_warns(&once, &["\"ann\"", "no whole lap"]);
    assert_near(pose(&once, 0, 1.0), [2.0, 9.0, 45.0]);
    assert_near(pose(&once, 0, 9.0), [3.0, 9.0, 90.0]);
}

#[test]
fn a_lap_is_the_whole_routine_however_the_trace_ends() {
    // The guard walks out and back in 8 s, and then looks from side to side four times in 16 s.
    let look = |time: f64| 15.0 * (time * std::f64::consts::FRAC_PI_2).sin();
    let routine = |time: f64| {
        if time % 24.0 < 8.0 { (50.0 - 10.0 * (time % 24.0 - 4.0).abs(), 0.0) } else { (10.0, look(time)) }
    };
    for (pose_at, seconds) in [(&routine as &dyn Fn(f64) -> (f64, f64), 71), (&|time| (10.0, look(time)), 21)]
    {
        let rows = (0..=10 * seconds)
            .map(|tick| f64::from(tick) / 10.0)
            .map(|t| format!("{t},{},10,{}\n", pose_at(t).0, pose_at(t).1));
        let with_trace = with_trace("t.csv", &("t,x,y,facing\n".to_owned() + &rows.collect::<String>()));
        for time in [100.0, 105.0, 111.0] {
            let [x, _, facing] = pose(&with_trace, 0, time);
            assert_near([x, facing], [pose_at(time).0 / 10.0, pose_at(time).1.rem_euclid(360.0)]);
        }
    }
}
