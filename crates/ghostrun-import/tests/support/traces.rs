//! A patrolling guard, and traces of that guard.

use super::{import, objects, point_object, pose};

/// A Tiled map with a guard who walks a square, with waits and slow turns. At speed 1 a lap takes 14 s.
pub fn map(speed: f64) -> String {
    let values = format!("fov=60 range=2 speed={speed} wait=0.5 turn_speed=90 route=#2");
    objects(
        &(point_object(1, "guard", "ann", [2.0, 5.0], &values)
            + r#"<object id="2" x="20" y="50"><polygon points="0,0 20,0 20,-20 0,-20"/></object>"#),
    )
}

/// A CSV trace of that guard at speed 1, in pixels with y down. It has the first `columns` of t, x, y and facing.
pub fn recording(seconds: u32, columns: usize) -> String {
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
