//! How small the cells of an attempt are in each place.
//!
//! A player who only just fails gets through coarse cells by a few narrow ways. So cells are made fine along the routes
//! by which earlier attempts let him through, and grow larger with the distance from those.

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2};

use crate::tuning;

/// The size down to which cells are halved, for as long as smaller ones might give a tighter result.
#[derive(Clone)]
pub struct Resolution {
    /// The size far from every route.
    pub coarsest: f64,
    /// The size on a route.
    pub finest: f64,
    /// How much the size grows for each unit of distance from the routes.
    slope: f64,
    /// The steps of the routes, in local coordinates.
    steps: std::sync::Arc<BoxTree<Segment>>,
    /// How many routes have been added since `finest` last fell.
    routes_at_this_size: u32,
}

impl Resolution {
    /// The same `size` everywhere.
    pub fn uniform(size: f64) -> Self {
        let steps = Default::default();
        Self { coarsest: size, finest: size, slope: tuning::PROOF_FIRST_SLOPE, steps, routes_at_this_size: 0 }
    }

    /// Whether a cell with this bounding box is small enough.
    pub fn is_met_by(&self, extent: Rect) -> bool {
        let size = extent.size().max_element();
        size <= self.finest
            || size <= self.coarsest && !self.has_route_within(extent, (size - self.finest) / self.slope)
    }

    fn has_route_within(&self, extent: Rect, gap: f64) -> bool {
        let gap_to_centre = gap + extent.size().length() / 2.0;
        self.steps
            .near(extent.grown(gap))
            .any(|step| step.distance_squared(extent.centre()) <= gap_to_centre.powi(2))
    }

    /// A resolution that is finer along `routes`, by which the player got through at this one.
    ///
    /// If they keep to the finest cells, those must be smaller still. If they go round them, the fine band must widen.
    pub fn along<'a>(
        &self,
        routes: impl Iterator<Item = &'a [Vec2]>,
        matters: impl Fn(Vec2) -> bool,
    ) -> Self {
        let steps = routes.flat_map(|route| route.windows(2)).map(|ends| Segment::new(ends[0], ends[1]));
        let steps: Vec<_> = steps.filter(|step| matters(step.from) || matters(step.to)).collect();
        let band = self.finest / self.slope;
        let strays =
            steps.iter().filter(|step| !self.has_route_within(Rect::around(step.from, 0.0), band)).count();
        let is_finer = self.finest == self.coarsest
            || strays as f64 <= tuning::PROOF_STRAY_SHARE * steps.len() as f64
            || self.routes_at_this_size >= tuning::PROOF_ROUTES_PER_SIZE;
        let all = self.steps.items().iter().copied().chain(steps).map(|step| (step.extent(), step));
        Self {
            coarsest: self.coarsest,
            finest: if is_finer { self.finest * tuning::PROOF_RESOLUTION_PER_ATTEMPT } else { self.finest },
            slope: if is_finer { self.slope } else { self.slope * tuning::PROOF_SLOPE_PER_STRAY },
            steps: BoxTree::new(all).into(),
            routes_at_this_size: if is_finer { 0 } else { self.routes_at_this_size + 1 },
        }
    }
}
