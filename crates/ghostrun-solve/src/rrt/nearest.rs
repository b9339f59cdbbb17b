//! Nearest neighbours in space and time.
//!
//! A k-d tree that grows as points arrive. It is our own because points here often share two coordinates,
//! which bucketed library trees refuse, and because most searches can stop at the first earlier point.

const BUCKET: usize = 16;
/// A leaf this deep is not split, which bounds the recursion of a query.
const MOST_DEPTH: usize = 200;
/// The axis of time.
const TIME: usize = 2;

pub type Place = [f64; 3];

#[derive(Clone, Copy)]
pub struct Neighbour {
    distance_squared: f64,
    pub is_earlier: bool,
    pub id: u32,
}

enum Branch {
    Leaf(Vec<(Place, u32)>),
    /// The branch for points from `at` up comes right after `low`.
    Split {
        axis: usize,
        at: f64,
        low: usize,
    },
}

pub struct Nearest {
    branches: Vec<Branch>,
    found: Vec<Neighbour>,
}

struct Query {
    place: Place,
    most: usize,
    stops_at_earlier: bool,
    /// No point beyond this is wanted.
    bound: f64,
}

impl Nearest {
    pub fn new() -> Self {
        Self { branches: vec![Branch::Leaf(Vec::new())], found: Vec::new() }
    }

    pub fn insert(&mut self, place: Place, id: u32) {
        let (mut index, mut depth, next) = (0, 0, self.branches.len());
        let points = loop {
            depth += 1;
            match &mut self.branches[index] {
                &mut Branch::Split { axis, at, low } => index = low + usize::from(place[axis] >= at),
                Branch::Leaf(points) => break points,
            }
        };
        points.push((place, id));
        if points.len() % BUCKET != 0 || depth > MOST_DEPTH {
            return;
        }
        let range = |axis: usize| {
            let values = points.iter().map(|(place, _)| place[axis]);
            (axis, values.clone().fold(f64::INFINITY, f64::min), values.fold(f64::NEG_INFINITY, f64::max))
        };
        let wider = |a: (usize, f64, f64), b: (usize, f64, f64)| if b.2 - b.1 > a.2 - a.1 { b } else { a };
        let (axis, least, most) = wider(wider(range(0), range(1)), range(TIME));
        let at = least.midpoint(most);
        if least < at {
            let (low, high) = points.iter().partition(|(place, _)| place[axis] < at);
            self.branches[index] = Branch::Split { axis, at, low: next };
            self.branches.extend([Branch::Leaf(low), Branch::Leaf(high)]);
        }
    }

    /// The `most` nearest points in order, or with `stops_at_earlier` only up to the first that is earlier.
    pub fn around(&mut self, place: Place, most: usize, stops_at_earlier: bool) -> &[Neighbour] {
        self.found.clear();
        let mut query = Query { place, most: most.max(1), stops_at_earlier, bound: f64::INFINITY };
        visit(&self.branches, 0, [0.0; 3], &mut query, &mut self.found);
        &self.found
    }
}

/// `gaps` are the distances from the query to the branch's box, along each axis.
fn visit(branches: &[Branch], index: usize, mut gaps: Place, query: &mut Query, found: &mut Vec<Neighbour>) {
    let length_squared = |[x, y, t]: Place| x * x + y * y + t * t;
    match &branches[index] {
        &Branch::Split { axis, at, low } => {
            let is_high = query.place[axis] >= at;
            visit(branches, low + usize::from(is_high), gaps, query, found);
            gaps[axis] = query.place[axis] - at;
            if length_squared(gaps) < query.bound {
                visit(branches, low + usize::from(!is_high), gaps, query, found);
            }
        }
        Branch::Leaf(points) => {
            for &(place, id) in points {
                let distance_squared = length_squared([0, 1, 2].map(|axis| place[axis] - query.place[axis]));
                if distance_squared < query.bound {
                    query.keep(
                        Neighbour { distance_squared, is_earlier: place[TIME] < query.place[TIME], id },
                        found,
                    );
                }
            }
        }
    }
}

impl Query {
    #[inline]
    fn keep(&mut self, neighbour: Neighbour, found: &mut Vec<Neighbour>) {
        let is_nearer = |other: &Neighbour| other.distance_squared <= neighbour.distance_squared;
        let rank = found.iter().rposition(is_nearer).map_or(0, |last| last + 1);
        let is_last = |neighbour: &Neighbour| self.stops_at_earlier && neighbour.is_earlier;
        found.truncate(if is_last(&neighbour) { rank } else { self.most - 1 });
        found.insert(rank, neighbour);
        if let Some(last) = found.last().filter(|last| found.len() == self.most || is_last(last)) {
            self.bound = last.distance_squared;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::chance::Chance;
    use super::*;

    #[test]
    fn it_agrees_with_sorting_every_point() {
        let (mut chance, mut tree, mut points) = (Chance::new(1), Nearest::new(), Vec::new());
        for id in 0..600 {
            // Half of them differ only in time, as a wait's do.
            let [x, y, t] = [(); 3].map(|()| chance.fraction());
            let place = if id % 2 == 0 { [x, y, t] } else { [0.5, 0.5, t] };
            let distance = |other: &Place| (0..3).map(|it| (other[it] - place[it]).powi(2)).sum::<f64>();
            points.sort_by(|a: &(Place, u32), b| distance(&a.0).total_cmp(&distance(&b.0)));
            let nearest: Vec<_> = points.iter().take(5).map(|it| it.1).collect();
            let earlier =
                points.iter().take(5).position(|it| it.0[TIME] < t).map_or(nearest.len(), |it| it + 1);
            let mut ids = |stops| tree.around(place, 5, stops).iter().map(|it| it.id).collect::<Vec<_>>();
            assert_eq!(ids(false), nearest);
            assert_eq!(ids(true), nearest[..earlier]);
            tree.insert(place, id);
            points.push((place, id));
        }
    }
}
