//! The hunt of Bryce (2009), with the ground's places for his hand-placed markers.

use ghostrun_world::geometry::Vec2;

use super::{Member, Thinking};

/// Those that neither the hunter nor the noise has in view, and from which he would sense no other.
pub fn hiding_places(noise: Vec2, hunter: &Member, mind: &mut Thinking<'_>) -> Vec<Vec2> {
    // The farther off he is, the longer someone has had to get away.
    let (env, most) = (mind.env, mind.env.lengths.hunt_radius);
    let radius = (most / 2.0 + hunter.at.distance(noise) / 2.0).min(most);
    let mut places: Vec<Vec2> = Vec::new();
    for node in mind.around_lead(noise, 2.0 * radius, |_| true) {
        let at = env.roadmap.at(node);
        if at.distance(noise) <= radius
            && !places.iter().rev().any(|&other| mind.would_sense(hunter.guard, other, at))
            && !mind.is_in_view(noise, at)
            && !mind.is_in_view(hunter.at, at)
        {
            places.push(at);
        }
    }
    places
}

/// By the walk there.
pub fn take_nearest(places: &mut Vec<Vec2>, from: Vec2, mind: &mut Thinking<'_>) -> Option<Vec2> {
    let farthest = places.iter().map(|it| it.distance(from)).reduce(f64::max)?;
    mind.around_guard(from, 3.0 * farthest, |_, _| false);
    let walk =
        |at: Vec2| mind.env.node_at(at).and_then(|it| mind.from_guard.distance(it)).unwrap_or(f64::MAX);
    (0..places.len()).min_by_key(|&it| walk(places[it]).to_bits()).map(|it| places.remove(it))
}
