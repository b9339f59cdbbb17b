//! Simple polygons, which may be concave.

use super::{Rect, Segment, Span, Spans, Vec2};

/// A closed outline with its corners in counter-clockwise order. It may have no area, like a rectangle with no
/// width.
#[derive(Clone, Debug)]
pub struct Polygon {
    corners: Vec<Vec2>,
    extent: Rect,
}

impl Polygon {
    /// The polygon with these `corners`, in either winding. Repeated points are dropped. `corners` must not be
    /// empty.
    pub fn new(mut corners: Vec<Vec2>) -> Self {
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        let mut polygon = Self { extent: Rect::enclosing(corners.iter().copied()), corners };
        let anchor = polygon.extent.min;
        if polygon.edges().map(|edge| edge.side(anchor)).sum::<f64>() < 0.0 {
            polygon.corners.reverse();
        }
        // Always start at the least corner, so that results do not depend on how the outline was written.
        let key = |index: &usize| polygon.corners[*index].to_array();
        let first = (0..polygon.corners.len()).reduce(|a, b| if key(&b) < key(&a) { b } else { a });
        polygon.corners.rotate_left(first.unwrap_or(0));
        polygon
    }

    /// The corners, in counter-clockwise order.
    pub fn corners(&self) -> &[Vec2] {
        &self.corners
    }

    /// The bounding box.
    pub fn extent(&self) -> Rect {
        self.extent
    }

    /// The edges, in counter-clockwise order.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        (0..self.corners.len()).map(|index| self.edge(index))
    }

    /// Each edge, paired with the edge after it.
    pub fn edge_pairs(&self) -> impl Iterator<Item = (Segment, Segment)> {
        (0..self.corners.len()).map(|index| (self.edge(index), self.edge(self.after(index))))
    }

    #[inline]
    fn edge(&self, index: usize) -> Segment {
        Segment::new(self.corners[index], self.corners[self.after(index)])
    }

    #[inline]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.corners.len() { 0 } else { index + 1 }
    }

    /// A quick test that proves a triangle or a quadrilateral convex: it turns left at every corner, and has too
    /// few corners to wind round twice. It is false for any larger polygon.
    pub(crate) fn is_plainly_convex(&self) -> bool {
        self.corners.len() <= 4 && self.edge_pairs().all(|(edge, next)| edge.side(next.to) > 0.0)
    }

    /// Convex polygons whose union is this one. A concave polygon is cut into trapezoids by a vertical line through
    /// each corner (slab decomposition). The work is quadratic in the number of corners.
    pub fn convex_parts(&self) -> Vec<Self> {
        if self.edge_pairs().all(|(edge, next)| edge.side(next.to) >= 0.0) {
            return vec![self.clone()];
        }
        let mut cuts: Vec<_> = self.corners.iter().map(|corner| corner.x).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        let mut parts = Vec::new();
        for slab in cuts.windows(2) {
            let spans_slab =
                |edge: &Segment| edge.extent().min.x <= slab[0] && slab[1] <= edge.extent().max.x;
            let at = |edge: Segment, x: f64| Vec2::new(x, edge.at((x - edge.from.x) / edge.delta().x).y);
            let mut crossings: Vec<_> =
                self.edges().filter(spans_slab).map(|edge| [at(edge, slab[0]), at(edge, slab[1])]).collect();
            crossings.sort_by(|a, b| (a[0].y + a[1].y).total_cmp(&(b[0].y + b[1].y)));
            parts.extend(
                crossings
                    .chunks_exact(2)
                    .map(|pair| Self::new(vec![pair[0][0], pair[0][1], pair[1][1], pair[1][0]])),
            );
        }
        parts
    }

    /// The place on the outline that is nearest to `point`.
    pub fn nearest_on_outline(&self, point: Vec2) -> Vec2 {
        let gaps = self.edges().map(|edge| edge.gap_from(point));
        point + gaps.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }

    /// Two segments that form a small cross, with arms of length `arm`, at each corner where the outline doubles
    /// back on itself. Such a corner is the tip of a wall with no thickness.
    pub fn tips(&self, arm: f64) -> impl Iterator<Item = Segment> {
        let doubles_back = move |(edge, next): &(Segment, Segment)| {
            let (along, back) = (edge.delta(), next.delta());
            let sine_bound = 1e-9 * (along.length_squared() * back.length_squared()).sqrt();
            // An edge whose squared length underflows has no direction and blocks nothing itself, so it counts as a
            // tip.
            along.dot(back) <= 0.0 && (sine_bound == 0.0 || along.perp_dot(back).abs() <= sine_bound)
        };
        let tips = self.edge_pairs().filter(doubles_back).map(|(edge, _)| edge.to);
        tips.flat_map(move |tip| {
            [Vec2::X, Vec2::Y].map(|axis| Segment::new(tip - axis * arm, tip + axis * arm))
        })
    }

    /// Whether `point` is inside, or within `slack` of the outline.
    pub fn contains(&self, point: Vec2, slack: f64) -> bool {
        self.extent.grown(slack).contains(point)
            && (self.encloses(point)
                || self.edges().any(|edge| edge.distance_squared(point) <= slack * slack))
    }

    /// Whether `point` is inside, by the even-odd rule. For a point on the outline, either answer is possible.
    fn encloses(&self, point: Vec2) -> bool {
        self.edges().filter(|edge| edge.passes_right_of(point)).count() % 2 == 1
    }

    /// The fractions of `path` that are inside, or within `slack` of the outline.
    pub fn clip(&self, path: Segment, slack: f64) -> Spans {
        let mut inside = Spans::default();
        let near_path = path.extent().grown(slack);
        for edge in self.edges().filter(|edge| edge.extent().overlaps(&near_path)) {
            if let Some(span) = path.within(edge, slack) {
                inside.add(span);
            }
        }
        // Between two meetings with the outline, the path is all inside or all outside.
        let mut from = 0.0;
        for meeting in inside.clone().iter().chain([&Span::new(1.0, 1.0)]) {
            let between = Span::new(std::mem::replace(&mut from, meeting.to), meeting.from);
            if between.length() > 0.0 && self.encloses(path.at(between.middle())) {
                inside.add(between);
            }
        }
        inside
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polygon(corners: &[[f64; 2]]) -> Polygon {
        Polygon::new(corners.iter().copied().map(Vec2::from).collect())
    }

    #[test]
    fn every_way_of_writing_an_outline_gives_one_polygon() {
        let plain = polygon(&[[0.0, 0.0], [2.0, 0.0], [1.0, 1.0]]);
        let reversed_and_closed = polygon(&[[2.0, 0.0], [0.0, 0.0], [1.0, 1.0], [1.0, 1.0], [2.0, 0.0]]);
        assert_eq!(plain.corners(), reversed_and_closed.corners());
    }

    #[test]
    fn a_path_is_clipped_to_both_arms_of_a_concave_shape() {
        let cup = polygon(&[[0., 0.], [3., 0.], [3., 2.], [2., 2.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]]);
        let inside = cup.clip(Segment::new(Vec2::new(-0.5, 1.5), Vec2::new(3.5, 1.5)), 0.0);
        assert_eq!(*inside, [Span::new(0.125, 0.375), Span::new(0.625, 0.875)]);
    }
}
