//! Bryce's hunting method: check the noise, and then visit each hiding place near it, nearest first (Bryce, 2009,
//! "Tactical AI Kit: Leaving the Player with Nowhere to Hide").
//!
//! Bryce chooses the hiding places among waypoints that a designer has placed. Here they are the roadmap's nodes.

use ghostrun_world::geometry::Vec2;

use super::context::HuntContext;
use super::member::Member;

/// The places near `noise` that are out of view of both the noise and `hunter`. A place is left out if the hunter would
/// sense it from one that is already chosen.
pub fn hiding_places(noise: Vec2, hunter: &Member, context: &mut HuntContext<'_>) -> Vec<Vec2> {
    // The farther off the hunter is, the longer the intruder has to get away.
    let max_radius = context.env.lengths.hunt_radius;
    let radius = (max_radius / 2.0 + hunter.at.distance(noise) / 2.0).min(max_radius);
    let mut places: Vec<Vec2> = Vec::new();
    for node in context.flood_from_lead(noise, 2.0 * radius, |_| true) {
        let at = context.env.roadmap.at(node);
        if at.distance(noise) <= radius
            && !places.iter().rev().any(|&other| context.would_sense(hunter.guard, other, at))
            && !context.is_in_view(noise, at)
            && !context.is_in_view(hunter.at, at)
        {
            places.push(at);
        }
    }
    places
}

/// Removes and returns the one of `places` with the shortest walk from `from`.
pub fn take_nearest(places: &mut Vec<Vec2>, from: Vec2, context: &mut HuntContext<'_>) -> Option<Vec2> {
    let farthest = places.iter().map(|place| place.distance(from)).reduce(f64::max)?;
    context.flood_from_guard(from, 3.0 * farthest, |_, _| false);
    let walk = |at: Vec2| {
        context.env.node_at(at).and_then(|node| context.from_guard.distance(node)).unwrap_or(f64::MAX)
    };
    let nearest = (0..places.len()).min_by_key(|&index| walk(places[index]).to_bits())?;
    Some(places.remove(nearest))
}
