//! The positions on a guard's path from which to test visibility, so that no narrow gap between two shadows is
//! missed.
//!
//! A gap opens or closes only when the eye crosses a line through two corners of obstacles. The view through a gap
//! enters or leaves the player's path only when the eye crosses a line through a corner and an end of that path.
//! Between two such crossings (the "visual events" of the visibility literature) each shadow moves steadily, so it
//! is enough to test near both ends and in the middle.

use super::VisibilityQuery;
use crate::geometry::{Polygon, Segment, Span};

/// Where to test between two crossings, as fractions. The crossings themselves are avoided, because there the gap
/// has no width.
const SAMPLE_FRACTIONS: [f64; 3] = [0.5, 1e-3, 1.0 - 1e-3];

impl VisibilityQuery<'_> {
    /// Fractions of the eye's path `walk`. If any of `path` is in line of sight from anywhere on `walk`, then some
    /// of it is from one of these fractions.
    ///
    /// The work is quadratic in the number of corners between the two segments, so both should be short.
    pub fn viewpoints(&mut self, walk: Segment, path: Segment) -> Vec<f64> {
        let world = self.world;
        let gap = walk.length() / 2.0 + world.player().visible_radius + self.clearance + world.epsilon();
        let (fan, mut corners) = (Polygon::new(vec![walk.at(0.5), path.from, path.to]), Vec::new());
        for edge in world.occluders().ever_opaque.near(fan.extent().grown(gap)).filter(|_| !walk.is_point()) {
            self.work += 1;
            // A guard can walk through a wall, and the view changes when he does.
            let is_crossed = edge.segment.comes_within(walk, world.terrain().face_depth());
            let ends = [edge.segment.from, edge.segment.to];
            corners.extend(ends.into_iter().filter(|&end| is_crossed || fan.contains(end, gap)));
        }
        if corners.is_empty() {
            return vec![0.5];
        }
        corners.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        corners.dedup();
        corners.extend([path.from, path.to]);
        self.work += corners.len().pow(2) as u64 / 8;
        let mut crossings = vec![0.0, 1.0];
        for (index, &corner) in corners.iter().enumerate() {
            for line in corners[..index].iter().map(|&other| Segment::new(corner, other)) {
                let (before, after) = (line.side(walk.from), line.side(walk.to));
                crossings.extend((before * after < 0.0).then(|| before / (before - after)));
            }
        }
        crossings.sort_by(f64::total_cmp);
        crossings.dedup_by(|next, kept| (*next - *kept) * walk.length() < world.touch() && *next < 1.0);
        crossings
            .windows(2)
            .flat_map(|pair| SAMPLE_FRACTIONS.map(|it| Span::new(pair[0], pair[1]).at(it)))
            .collect()
    }
}
