//! Sums of times that are rounded so that a duration never comes out short.
//!
//! Late in a long plan, ordinary rounding could shorten a walk enough to break the speed limit.

/// The time at least `duration` after `time`.
#[inline]
pub fn later_by(time: f64, duration: f64) -> f64 {
    let later = time + duration;
    if later - time < duration { later.next_up() } else { later }
}

/// The time at least `duration` before `time`.
#[inline]
pub fn earlier_by(time: f64, duration: f64) -> f64 {
    let earlier = time - duration;
    if time - earlier < duration { earlier.next_down() } else { earlier }
}
