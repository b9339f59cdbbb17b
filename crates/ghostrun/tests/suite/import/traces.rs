use super::*;

/// A round that takes 14 s, with waits and slow turns.
fn map(speed: f64) -> String {
    let values = format!("fov=60 range=2 speed={speed} wait=0.5 turn_speed=90 route=#2");
    objects(
        &(thing(1, "guard", "ann", [2.0, 5.0], &values)
            + r#"<object id="2" x="20" y="50"><polygon points="0,0 20,0 20,-20 0,-20"/></object>"#),
    )
}

/// In pixels, with y down.
fn recording(seconds: u32, columns: usize) -> String {
    let real = import(&[("a.tmx", &map(1.0))]);
    let row = |tick: u32| {
        let (time, [x, y, facing]) = (f64::from(tick) / 10.0, pose(&real, 0, f64::from(tick) / 10.0));
        [time, x * 10.0, 100.0 - y * 10.0, facing][..columns]
            .iter()
            .map(|it| format!(",{it:.3}"))
            .collect::<String>()
    };
    format!("guard,{}\n", ["t", "x", "y", "facing"][..columns].join(","))
        + &(0..=10 * seconds).map(|tick| format!("ann{}\n", row(tick))).collect::<String>()
}

#[test]
fn drift_is_nil_for_the_right_patrol_and_measured_for_a_wrong_one() {
    let desk = project(&[("right.tmx", &map(1.0)), ("slow.tmx", &map(0.9)), ("t.csv", &recording(30, 4))]);
    let right = desk.run("drift right.tmx t.csv --tolerance 0.01 --json");
    assert_eq!((right.code, &right.json()[0]["samples"]), (0, &301.into()));
    assert!(right.json()[0]["facing"]["most"].as_f64().unwrap() < 0.01);
    let slow = desk.run("drift slow.tmx t.csv --tolerance 2 --json");
    assert_eq!(slow.code, 1);
    assert!((10.0..20.0).contains(&slow.json()[0]["position"]["most"].as_f64().unwrap()), "{}", slow.out);
    // The level that an import writes still knows the editor's coordinates.
    desk.run("import right.tmx --out level.json");
    assert_eq!(desk.run("drift level.json t.csv --tolerance 0.01").code, 0);
    desk.write("t.csv", "t,x,y,guard\n0,1,1,anne");
    assert!(desk.run("drift right.tmx t.csv").err.contains("write \"ann\""));
}

fn followed(name: &str, trace: &str) -> Import {
    let desk = project(&[("a.tmx", &map(3.0)), (name, trace)]);
    open(&desk, "a.tmx", &options(|options| options.traces = vec![desk.0.path().join(name)])).unwrap()
}

#[test]
fn a_trace_of_any_length_past_a_lap_becomes_the_patrol() {
    let real = import(&[("a.tmx", &map(1.0))]);
    for (seconds, columns) in [(17, 4), (20, 4), (33, 4), (60, 4), (20, 3), (31, 3)] {
        let followed = followed("t.csv", &recording(seconds, columns));
        assert!(followed.level.def().guards[0].patrol.len() < 40);
        for time in (0..400).map(|it| f64::from(it) * 0.37) {
            let ([x, y, facing], [real_x, real_y, real_facing]) =
                (pose(&followed, 0, time), pose(&real, 0, time));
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
    let once = followed(
        "ann.json",
        r#"[{"time": 0, "position": [10, 10], "facing": 0}, {"time": 2, "position": {"x": 30, "y": 10}, "facing": 90}]"#,
    );
    assert_warns(&once, &["\"ann\"", "no whole lap"]);
    assert_near(pose(&once, 0, 1.0), [2.0, 9.0, 45.0]);
    assert_near(pose(&once, 0, 9.0), [3.0, 9.0, 90.0]);
}

#[test]
fn a_lap_is_the_whole_routine_however_the_trace_ends() {
    // He walks out and back in 8 s, and then looks from side to side four times in 16 s.
    let look = |time: f64| 15.0 * (time * std::f64::consts::FRAC_PI_2).sin();
    let routine = |time: f64| {
        if time % 24.0 < 8.0 { (50.0 - 10.0 * (time % 24.0 - 4.0).abs(), 0.0) } else { (10.0, look(time)) }
    };
    for (pose_at, seconds) in [(&routine as &dyn Fn(f64) -> (f64, f64), 71), (&|time| (10.0, look(time)), 21)]
    {
        let rows = (0..=10 * seconds)
            .map(|tick| f64::from(tick) / 10.0)
            .map(|t| format!("{t},{},10,{}\n", pose_at(t).0, pose_at(t).1));
        let followed = followed("t.csv", &("t,x,y,facing\n".to_owned() + &rows.collect::<String>()));
        for time in [100.0, 105.0, 111.0] {
            let [x, _, facing] = pose(&followed, 0, time);
            assert_near([x, facing], [pose_at(time).0 / 10.0, pose_at(time).1.rem_euclid(360.0)]);
        }
    }
}
