//! Sums of times that never come out short. Late in a long plan, plain rounding would break the speed limit.

#[inline]
pub fn later_by(time: f64, duration: f64) -> f64 {
    let later = time + duration;
    if later - time < duration { later.next_up() } else { later }
}

#[inline]
pub fn earlier_by(time: f64, duration: f64) -> f64 {
    let earlier = time - duration;
    if time - earlier < duration { earlier.next_down() } else { earlier }
}
