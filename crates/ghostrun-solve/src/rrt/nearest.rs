//! Nearest neighbours in space and time, with a k-d tree that grows as points arrive.
//!
//! The k-d tree is from Jon Bentley, 1975, "Multidimensional Binary Search Trees Used for Associative Searching". A
//! library's tree would not do. Points here often share two coordinates, which bucketed library trees refuse, and
//! most queries can stop at the first earlier point.

use crate::tuning;

/// The index of the axis of time.
const TIME: usize = 2;

/// x, y and time. The time is scaled to a distance.
pub type Point3 = [f64; 3];

/// A point that a query has found.
#[derive(Clone, Copy)]
pub struct Neighbour {
    distance_squared: f64,
    /// Whether the point's time is before the query's.
    pub is_earlier: bool,
    pub id: u32,
}

enum KdNode {
    /// Points, each with its id.
    Leaf(Vec<(Point3, u32)>),
    /// The points below `at` on `axis` are in the node at the index `low`, and the others are in the next node.
    Split { axis: usize, at: f64, low: usize },
}

/// A k-d tree of points with ids. Its root is the first node.
pub struct KdTree {
    nodes: Vec<KdNode>,
    /// The result of the last query, nearest first.
    found: Vec<Neighbour>,
}

struct Query {
    point: Point3,
    max_count: usize,
    stops_at_earlier: bool,
    /// The squared distance beyond which no point is wanted.
    bound: f64,
}

impl KdTree {
    pub fn new() -> Self {
        Self { nodes: vec![KdNode::Leaf(Vec::new())], found: Vec::new() }
    }

    pub fn insert(&mut self, point: Point3, id: u32) {
        let mut index = 0;
        let mut depth = 0;
        let next = self.nodes.len();
        let points = loop {
            depth += 1;
            match &mut self.nodes[index] {
                &mut KdNode::Split { axis, at, low } => index = low + usize::from(point[axis] >= at),
                KdNode::Leaf(points) => break points,
            }
        };
        points.push((point, id));
        if points.len() % tuning::KD_TREE_BUCKET != 0 || depth > tuning::KD_TREE_MAX_DEPTH {
            return;
        }
        // Split the leaf in the middle of its widest axis. A range is an axis, with its least and greatest value.
        let range = |axis: usize| {
            let values = points.iter().map(|(point, _)| point[axis]);
            (axis, values.clone().fold(f64::INFINITY, f64::min), values.fold(f64::NEG_INFINITY, f64::max))
        };
        let wider = |a: (usize, f64, f64), b: (usize, f64, f64)| if b.2 - b.1 > a.2 - a.1 { b } else { a };
        let (axis, min, max) = wider(wider(range(0), range(1)), range(TIME));
        let at = min.midpoint(max);
        if min < at {
            let (low, high) = points.iter().partition(|(point, _)| point[axis] < at);
            self.nodes[index] = KdNode::Split { axis, at, low: next };
            self.nodes.extend([KdNode::Leaf(low), KdNode::Leaf(high)]);
        }
    }

    /// The `max_count` nearest points, nearest first. With `stops_at_earlier`, the list ends at the first point whose
    /// time is earlier.
    pub fn nearest_to(&mut self, point: Point3, max_count: usize, stops_at_earlier: bool) -> &[Neighbour] {
        self.found.clear();
        let mut query = Query { point, max_count: max_count.max(1), stops_at_earlier, bound: f64::INFINITY };
        visit(&self.nodes, 0, [0.0; 3], &mut query, &mut self.found);
        &self.found
    }
}

/// Searches the node at `index`, the nearer side first. `gaps` are the distances from the query to the node's box
/// along each axis.
fn visit(nodes: &[KdNode], index: usize, mut gaps: Point3, query: &mut Query, found: &mut Vec<Neighbour>) {
    let length_squared = |[x, y, t]: Point3| x * x + y * y + t * t;
    match &nodes[index] {
        &KdNode::Split { axis, at, low } => {
            let is_high = query.point[axis] >= at;
            visit(nodes, low + usize::from(is_high), gaps, query, found);
            gaps[axis] = query.point[axis] - at;
            if length_squared(gaps) < query.bound {
                visit(nodes, low + usize::from(!is_high), gaps, query, found);
            }
        }
        KdNode::Leaf(points) => {
            for &(point, id) in points {
                let distance_squared = length_squared([0, 1, 2].map(|axis| point[axis] - query.point[axis]));
                if distance_squared < query.bound {
                    query.keep(
                        Neighbour { distance_squared, is_earlier: point[TIME] < query.point[TIME], id },
                        found,
                    );
                }
            }
        }
    }
}

impl Query {
    /// Inserts `neighbour` into `found` in order, drops the points that are no longer wanted, and tightens the bound.
    #[inline]
    fn keep(&mut self, neighbour: Neighbour, found: &mut Vec<Neighbour>) {
        let is_nearer = |other: &Neighbour| other.distance_squared <= neighbour.distance_squared;
        let rank = found.iter().rposition(is_nearer).map_or(0, |last| last + 1);
        let is_last = |neighbour: &Neighbour| self.stops_at_earlier && neighbour.is_earlier;
        found.truncate(if is_last(&neighbour) { rank } else { self.max_count - 1 });
        found.insert(rank, neighbour);
        if let Some(last) = found.last().filter(|last| found.len() == self.max_count || is_last(last)) {
            self.bound = last.distance_squared;
        }
    }
}

#[cfg(test)]
mod tests {
    use ghostrun_world::rng::FastRng;

    use super::*;

    #[test]
    fn the_tree_agrees_with_sorting_every_point() {
        let mut rng = FastRng::fast(1);
        let mut tree = KdTree::new();
        let mut points = Vec::new();
        for id in 0..600 {
            // Half of them differ only in time, as a wait's do.
            let [x, y, t] = [(); 3].map(|()| rng.fraction());
            let point = if id % 2 == 0 { [x, y, t] } else { [0.5, 0.5, t] };
            let distance =
                |other: &Point3| (0..3).map(|axis| (other[axis] - point[axis]).powi(2)).sum::<f64>();
            points.sort_by(|a: &(Point3, u32), b| distance(&a.0).total_cmp(&distance(&b.0)));
            let nearest: Vec<_> = points.iter().take(5).map(|entry| entry.1).collect();
            let earlier = points
                .iter()
                .take(5)
                .position(|entry| entry.0[TIME] < t)
                .map_or(nearest.len(), |index| index + 1);
            let mut ids =
                |stops| tree.nearest_to(point, 5, stops).iter().map(|found| found.id).collect::<Vec<_>>();
            assert_eq!(ids(false), nearest);
            assert_eq!(ids(true), nearest[..earlier]);
            tree.insert(point, id);
            points.push((point, id));
        }
    }
}
