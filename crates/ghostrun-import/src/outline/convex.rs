use ghostrun_world::geometry::{Segment, Vec2};

use super::Outline;
use crate::scene::Vec3;

/// Points whose hull is the part of the hull of `points` that lies between two values of y.
pub fn cut(points: &[Vec3], [low, high]: [f64; 2]) -> Vec<Vec3> {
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

/// By Andrew's monotone chain, leaving out corners within `slack` of a straight side. It may have under three.
pub fn hull(mut points: Vec<Vec2>, slack: f64) -> Outline {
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
    let mut hull = [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat();
    let mut index = 0;
    while index < hull.len() && hull.len() > 2 {
        let [before, after] = [index + hull.len() - 1, index + 1].map(|it| hull[it % hull.len()]);
        if Segment::new(before, after).distance_squared(hull[index]) <= slack * slack {
            hull.remove(index);
        } else {
            index += 1;
        }
    }
    hull
}
