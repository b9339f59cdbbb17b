//! Convex hulls, and clipping a convex solid to a range of heights.

use ghostrun_world::geometry::{Segment, Vec2};

use super::Outline;
use crate::scene::Vec3;

/// Clips the convex hull of `points` to the heights from `low` to `high`, and returns points whose hull is
/// the result. These are the points in that range, and where each pair of points crosses either limit.
pub fn clip_to_heights(points: &[Vec3], [low, high]: [f64; 2]) -> Vec<Vec3> {
    let mut kept: Vec<_> = points.iter().copied().filter(|point| (low..=high).contains(&point.y)).collect();
    for height in [low, high] {
        for below in points.iter().filter(|point| point.y < height) {
            let above = points.iter().filter(|point| point.y > height);
            kept.extend(
                above.map(|above| *below + (*above - *below) * ((height - below.y) / (above.y - below.y))),
            );
        }
    }
    kept
}

/// The convex hull, by the monotone chain algorithm (Andrew, 1979, "Another efficient algorithm for convex
/// hulls in two dimensions").
///
/// A corner within `slack` of the line between its neighbours is dropped. The result may have fewer than
/// three corners.
pub fn convex_hull(mut points: Vec<Vec2>, slack: f64) -> Outline {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    let chain = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain = Outline::new();
        for &point in points {
            while let [.., before, last] = chain[..]
                && Segment::new(before, last).side(point) <= 0.0
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.truncate(chain.len().saturating_sub(1).max(1));
        chain
    };
    let mut convex_hull = [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat();
    let mut index = 0;
    while index < convex_hull.len() && convex_hull.len() > 2 {
        let [before, after] = [index + convex_hull.len() - 1, index + 1]
            .map(|neighbour| convex_hull[neighbour % convex_hull.len()]);
        if Segment::new(before, after).distance_squared(convex_hull[index]) <= slack * slack {
            convex_hull.remove(index);
        } else {
            index += 1;
        }
    }
    convex_hull
}
