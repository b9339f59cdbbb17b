//! How small the cells of an attempt are in each place.
//!
//! A player who only just fails gets through coarse cells by a few narrow ways. So cells are made fine at the tight
//! places of the routes by which earlier attempts let him through, and grow larger with the distance from those.

use std::sync::Arc;

use ghostrun_world::geometry::{BoxTree, Rect, Segment};

use super::waypoint::{Tightness, Waypoint};
use crate::tuning;

/// A place round which cells must be small.
#[derive(Clone, Copy)]
struct Spot {
    /// It is in local coordinates.
    place: Segment,
    /// The size of a cell there.
    size: f64,
    /// How much the size grows for each unit of distance.
    slope: f64,
    /// Whether the player leaps across his cell there.
    is_a_leap: bool,
}

impl Spot {
    /// Whether a cell with this bounding box is too large to be so near.
    fn objects_to(&self, extent: Rect) -> bool {
        let size = extent.size().max_element();
        let reach = (size - self.size) / self.slope + extent.size().length() / 2.0;
        size > self.size && self.place.distance_squared(extent.centre()) <= reach * reach
    }
}

/// The size down to which cells are halved, for as long as smaller ones might give a tighter result.
#[derive(Clone)]
pub struct Resolution {
    /// The size far from every route.
    pub coarsest: f64,
    /// The size at the tight places of the last routes.
    pub finest: f64,
    /// Each has a box round all that it makes finer than `coarsest`.
    spots: Arc<BoxTree<Spot>>,
}

impl Resolution {
    /// The same `size` everywhere.
    pub fn uniform(size: f64) -> Self {
        Self { coarsest: size, finest: size, spots: Arc::default() }
    }

    /// How many times smaller the finest cells are than the coarsest.
    pub fn fineness(&self) -> f64 {
        self.coarsest / self.finest
    }

    /// Whether a cell with this bounding box is small enough.
    pub fn is_met_by(&self, extent: Rect) -> bool {
        let size = extent.size().max_element();
        size <= self.finest
            || size <= self.coarsest && !self.spots.near(extent).any(|spot| spot.objects_to(extent))
    }

    /// Whether a cell with this bounding box allows too long a leap. It must then be halved, whatever the guards sense.
    pub fn forbids_a_leap_across(&self, extent: Rect) -> bool {
        self.spots.near(extent).any(|spot| spot.is_a_leap && spot.objects_to(extent))
    }

    /// A resolution that is finer along `routes`, by which the player got through at this one. With `is_all_tight`, it
    /// is as fine along all of them as at their tight places.
    ///
    /// The player can move a tight place sideways at a cost in time that grows with the square of the distance. So the
    /// slope is the square root of the size, which makes him gain about as much there as on the spot itself.
    pub fn along<'a>(&self, routes: impl Iterator<Item = &'a [Waypoint]>, is_all_tight: bool) -> Self {
        let finest = self.finest * tuning::PROOF_RESOLUTION_PER_ATTEMPT;
        let root = (finest / self.coarsest).sqrt();
        let slope = (tuning::PROOF_SLOPE_AT_TIGHT_PLACES * root).min(tuning::PROOF_SLOPE_ALONG_ROUTES);
        let mut spots = self.spots.items().to_vec();
        for route in routes {
            let size = if is_all_tight { finest } else { root * self.coarsest };
            let steps = thinned(route.iter(), size);
            let steps = steps.windows(2).map(|ends| Segment::new(ends[0].at, ends[1].at));
            let along =
                |place| Spot { place, size, slope: tuning::PROOF_SLOPE_ALONG_ROUTES, is_a_leap: false };
            spots.extend(steps.map(along));
            for (tightness, is_a_leap) in [(Tightness::Tight, false), (Tightness::Leap, true)] {
                let points = thinned(route.iter().filter(|point| point.tightness == tightness), finest);
                let places = points.iter().map(|point| Segment::point(point.at));
                spots.extend(places.map(|place| Spot { place, size: finest, slope, is_a_leap }));
            }
        }
        let boxed = |spot: Spot| (spot.place.extent().grown((self.coarsest - spot.size) / spot.slope), spot);
        Self { coarsest: self.coarsest, finest, spots: BoxTree::new(spots.into_iter().map(boxed)).into() }
    }
}

/// `points`, without those that are nearer than `gap` to the one before.
fn thinned<'a>(points: impl Iterator<Item = &'a Waypoint>, gap: f64) -> Vec<Waypoint> {
    let mut points: Vec<_> = points.copied().collect();
    points.dedup_by(|next, kept| next.at.distance(kept.at) < gap);
    points
}
