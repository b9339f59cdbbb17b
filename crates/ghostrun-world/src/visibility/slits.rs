//! The places on a guard's walk from which to look, so that no slit between two shadows is missed.
//!
//! A slit opens or closes only as the eye crosses a line through two corners of obstacles. Its beam comes onto a
//! path or leaves it only as the eye crosses a line through a corner and an end of that path. Between two such
//! crossings each shadow moves steadily, so it is enough to look from both ends and from the middle.

use super::VisibilityQuery;
use crate::geometry::{Polygon, Segment, Span};

/// Where to look between two crossings. At a crossing itself the slit is shut.
const LOOKS: [f64; 3] = [0.5, 1e-3, 1.0 - 1e-3];

impl VisibilityQuery<'_> {
    /// Fractions of an eye's `walk`. If any of `path` is in line of sight during the walk, some is from one of these.
    /// The work is quadratic in the corners between the two, so both should be short.
    pub fn viewpoints(&mut self, walk: Segment, path: Segment) -> Vec<f64> {
        let world = self.world;
        let gap = walk.length() / 2.0 + world.player().visible_radius + self.clearance + world.epsilon();
        let (fan, mut corners) = (Polygon::new(vec![walk.at(0.5), path.from, path.to]), Vec::new());
        for edge in world.occluders().ever_opaque.near(fan.extent().grown(gap)).filter(|_| !walk.is_point()) {
            self.work += 1;
            // Guards pass through walls, and the view changes as they do.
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
        crossings.windows(2).flat_map(|pair| LOOKS.map(|it| Span::new(pair[0], pair[1]).at(it))).collect()
    }
}
