//! The shape of a field of view, and the times at which it holds a moving point. Walls play no part here.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::format::{ConeShape, Guard};
use crate::geometry::{Convex, Polygon, Segment, Span, Spans, Vec2, bearing, direction, quick_direction};
use crate::patrol::Leg;

/// A polygonal cone can have hundreds of sides. [`Cone::steps_inward`] tries at most this many.
const MAX_INWARD_STEPS: usize = 6;
/// The greatest angle between two corners of a sector's arc in [`Cone::outline`], in radians.
const ARC_STEP: f64 = PI / 32.0;

/// A field of view. Its shape is given in its own frame, where the pivot is the origin and the axis is +x.
///
/// The methods take offsets from the guard's eye, in the level's axes, and allow for the pivot themselves.
#[derive(Clone, Debug)]
pub struct Cone {
    /// The offset from the guard's eye to the point about which the cone turns, in the level's axes.
    pub pivot: Vec2,
    /// The greatest distance from the pivot at which the cone holds a point.
    pub range: f64,
    /// The angle from the axis to each side, in radians.
    pub half_angle: f64,
    /// For a triangle, the distance from the apex to the base.
    pub depth: Option<f64>,
    /// The outline of a polygonal cone. `range` and `half_angle` are then only bounds on it.
    pub polygon: Option<Arc<Polygon>>,
    /// Within `range`, the cone is the union of these convex pieces.
    pieces: SmallVec<[Piece; 2]>,
}

/// A convex piece of a cone: the points that are inside all of these half-planes.
type Piece = SmallVec<[Side; 4]>;

/// A half-plane. `inward · point + offset` is how far a point is inside it.
#[derive(Clone, Copy, Debug)]
struct Side {
    inward: Vec2,
    offset: f64,
}

impl Cone {
    /// The main cone of `guard`.
    pub fn of(guard: &Guard) -> Self {
        Self::shaped(guard.cone, guard.fov, guard.range)
    }

    /// A sector or a triangle with the full angle `fov`, in degrees.
    pub(crate) fn shaped(shape: ConeShape, fov: f64, range: f64) -> Self {
        let half_angle = (fov / 2.0).to_radians();
        Self::new(range, half_angle, (shape == ConeShape::Triangle).then(|| range * direction(half_angle).x))
    }

    /// A disc of radius `range`.
    pub fn round(range: f64) -> Self {
        Self::new(range, PI, None)
    }

    /// A cone with any outline, given in the guard's own frame.
    pub(crate) fn polygonal(polygon: &Polygon) -> Self {
        let piece = |part: &Polygon| {
            // Adding the sides of the bounding box keeps slack from growing a long spike at a sharp corner.
            let edges =
                part.edges().filter_map(|edge| Some((edge.delta().try_normalize()?.perp(), edge.from)));
            let (min, max) = (part.extent().min, part.extent().max);
            let frame = [(Vec2::X, min), (Vec2::Y, min), (Vec2::NEG_X, max), (Vec2::NEG_Y, max)];
            edges.chain(frame).map(|(inward, on)| Side { inward, offset: -inward.dot(on) }).collect()
        };
        let corners = polygon.corners().iter();
        let is_ahead = polygon.extent().min.x >= 0.0;
        Self {
            pivot: Vec2::ZERO,
            range: corners.clone().map(|corner| corner.length()).fold(0.0, f64::max),
            half_angle: if is_ahead {
                corners.map(|&it| bearing(it).abs().min(FRAC_PI_2)).fold(0.0, f64::max)
            } else {
                PI
            },
            depth: None,
            pieces: polygon.convex_parts().iter().map(piece).collect(),
            polygon: Some(Arc::new(polygon.clone())),
        }
    }

    /// The same shape, which turns about the point at the offset `pivot` from the guard's eye.
    pub fn about(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Whether the cone turns about some other point than the guard's eye.
    pub fn has_pivot(&self) -> bool {
        self.pivot != Vec2::ZERO
    }

    /// An upper bound on the distance from the guard's eye to any point of the cone.
    pub fn reach(&self) -> f64 {
        self.range + self.pivot.length()
    }

    /// The corners of the cone in its own frame. The corners of an arc lie on it, so this is only an approximation
    /// of a sector.
    pub fn outline(&self) -> Vec<Vec2> {
        if let Some(polygon) = &self.polygon {
            return polygon.corners().into();
        }
        let steps =
            if self.depth.is_some() { 1.0 } else { (2.0 * self.half_angle / ARC_STEP).ceil().max(1.0) };
        let corner =
            |step: u32| direction(self.half_angle * (2.0 * f64::from(step) / steps - 1.0)) * self.range;
        match self.is_round() {
            true => (0..steps as u32).map(corner).collect(),
            false => [Vec2::ZERO].into_iter().chain((0..=steps as u32).map(corner)).collect(),
        }
    }

    /// The straight parts of the cone's outline, in its own frame.
    pub fn straight_sides(&self) -> Vec<Segment> {
        let corners = self.outline();
        let has_arc = self.polygon.is_none() && self.depth.is_none();
        let sides =
            corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to));
        sides.filter(|side| !has_arc || side.from == Vec2::ZERO || side.to == Vec2::ZERO).collect()
    }

    /// A cone with no pivot that covers about the same area as this one, when both are aimed along `heading`, in
    /// radians. It is for pictures.
    pub fn without_pivot(&self, heading: f64) -> Self {
        if !self.has_pivot() {
            return self.clone();
        }
        let shift = to_frame(direction(heading), self.pivot);
        Self::polygonal(&Polygon::new(self.outline().into_iter().map(|corner| corner + shift).collect()))
    }

    /// The part of this cone that is within `range` of its pivot.
    pub fn limited(&self, range: f64) -> Self {
        Self { range: self.range.min(range), ..self.clone() }
    }

    /// Whether the cone is a full disc, so that the guard's heading does not matter.
    #[inline]
    pub fn is_round(&self) -> bool {
        self.half_angle >= PI && self.polygon.is_none()
    }

    fn new(range: f64, half_angle: f64, depth: Option<f64>) -> Self {
        let edge = direction(half_angle);
        let through_apex = |x, y| Side { inward: Vec2::new(x, y), offset: 0.0 };
        let (left, right) = (through_apex(edge.y, -edge.x), through_apex(edge.y, edge.x));
        let pieces = if half_angle >= PI {
            smallvec![Piece::new()]
        } else if half_angle > FRAC_PI_2 {
            smallvec![smallvec![left], smallvec![right]]
        } else {
            // Without the third side, slack would grow a long spike behind a narrow cone.
            let base = depth.map(|depth| Side { inward: Vec2::NEG_X, offset: depth });
            smallvec![[left, right, through_apex(1.0, 0.0)].into_iter().chain(base).collect()]
        };
        Self { pivot: Vec2::ZERO, range, half_angle, depth, polygon: None, pieces }
    }

    /// How far the cone reaches at `angle` radians from its axis.
    pub fn range_at(&self, angle: f64) -> f64 {
        self.depth.map_or(self.range, |depth| self.range.min(depth / direction(angle).x))
    }

    /// A still cone that holds every pose of this one during a turn of `radians`. Aim it at the middle of the turn.
    pub(crate) fn swept(&self, radians: f64) -> Self {
        if radians == 0.0 && self.polygon.is_some() {
            return self.clone();
        }
        Self::new(self.range, self.half_angle + radians.abs() / 2.0, self.depth.filter(|_| radians == 0.0))
            .about(self.pivot)
    }

    /// A still cone that is inside every pose of this one during a turn of `radians`. Aim it at the middle of the
    /// turn. `None` if the turn is wider than the cone, or if a polygonal cone turns.
    pub fn core(&self, radians: f64) -> Option<Self> {
        if radians == 0.0 || self.is_round() {
            return Some(self.clone());
        }
        let half_angle = self.half_angle - radians.abs() / 2.0;
        (half_angle > 0.0 && self.polygon.is_none())
            .then(|| Self::new(self.range_at(0.0), half_angle, None).about(self.pivot))
    }

    /// Whether the cone, aimed along `facing`, certainly holds the whole disc of `radius` around `offset` from the
    /// eye. It may answer false for a disc that is held.
    pub fn holds_disc(&self, facing: Vec2, offset: Vec2, radius: f64) -> bool {
        self.holds_all(facing, [(offset, radius, radius)].into_iter())
    }

    /// Whether one convex piece of the cone, aimed along `facing`, holds all of `points`. Each is an offset from the
    /// eye, with how deep it must be inside the sides and how deep inside the range. A depth may be negative.
    pub(crate) fn holds_all(
        &self,
        facing: Vec2,
        points: impl Iterator<Item = (Vec2, f64, f64)> + Clone,
    ) -> bool {
        let points =
            points.map(|(offset, sides, range)| (to_frame(facing, offset - self.pivot), sides, range));
        let is_inside =
            |side: &Side| points.clone().all(|(at, depth, _)| side.inward.dot(at) + side.offset >= depth);
        points.clone().all(|(at, _, depth)| self.range - at.length() >= depth)
            && self.pieces.iter().any(|piece| piece.iter().all(is_inside))
    }

    /// Whether the cone, aimed along `facing`, may come within `gap` of the convex hull of the points at `offsets`
    /// from the eye. Only the cone's sides are tested, so the caller must apply the range.
    pub fn may_meet(&self, facing: Vec2, offsets: impl Iterator<Item = Vec2> + Clone, gap: f64) -> bool {
        self.depths(facing, offsets).to >= -gap
    }

    /// Vectors that lead from `offset` deep into the cone, when it is aimed along `facing`. One goes to the axis,
    /// one to the apex, and one straight across each side that `offset` is outside of.
    pub(crate) fn steps_inward(&self, facing: Vec2, offset: Vec2) -> impl Iterator<Item = Vec2> {
        let offset = offset - self.pivot;
        let (axis, point) = (Segment::new(Vec2::ZERO, facing * self.range), to_frame(facing, offset));
        let passed =
            self.pieces.iter().flatten().filter(move |side| side.inward.dot(point) + side.offset < 0.0);
        let across = passed.take(MAX_INWARD_STEPS).map(move |side| facing.rotate(side.inward) * self.range);
        [axis.gap_from(offset), -offset].into_iter().chain(across)
    }

    /// The convex parts of `shape` that are within the cone's sides, when it is aimed along `facing` from `eye` and
    /// each side is pushed out by `growth`. The caller must apply the range.
    pub(crate) fn clip(
        &self,
        shape: &Convex,
        eye: Vec2,
        facing: Vec2,
        growth: f64,
    ) -> impl Iterator<Item = Convex> {
        let apex = eye + self.pivot;
        self.pieces.iter().map(move |piece| {
            piece.iter().fold(shape.clone(), |part, side| {
                part.clipped(|point| side.inward.dot(to_frame(facing, point - apex)) + side.offset + growth)
            })
        })
    }

    /// How deep a convex shape is in the cone, when its corners are at `offsets` from the eye.
    ///
    /// Every point of the shape is at least `from` inside the cone. If `to` is negative, the whole shape is outside
    /// the cone by at least that distance. Neither value changes faster than the corners move.
    pub(crate) fn depths(&self, facing: Vec2, offsets: impl Iterator<Item = Vec2> + Clone) -> Span {
        let corners = offsets.map(|offset| to_frame(facing, offset - self.pivot));
        let in_piece = |piece: &Piece| {
            piece.iter().fold(Span::new(f64::INFINITY, f64::INFINITY), |depths, side| {
                let heights = corners.clone().map(|corner| side.inward.dot(corner) + side.offset);
                let deepest = heights.clone().fold(f64::NEG_INFINITY, f64::max);
                Span::new(heights.fold(depths.from, f64::min), depths.to.min(deepest))
            })
        };
        let worst = Span::new(f64::NEG_INFINITY, f64::NEG_INFINITY);
        let best = self
            .pieces
            .iter()
            .map(in_piece)
            .fold(worst, |a, b| Span::new(a.from.max(b.from), a.to.max(b.to)));
        let farthest = corners.clone().map(Vec2::length_squared).fold(0.0, f64::max).sqrt();
        Span::new(best.from.min(self.range - farthest), best.to)
    }

    /// The fractions at which a point is in the cone. The point's position relative to the guard moves along
    /// `offset`, while the guard does the fractions `part` of `leg`.
    ///
    /// The result includes every fraction at which the point is within half of `slack` of the cone, and none at
    /// which it is farther than three times `slack`.
    #[inline]
    pub(crate) fn holds(&self, offset: Segment, leg: &Leg, part: Span, slack: f64, work: &mut u64) -> Spans {
        let (offset, mut inside) = (offset.shifted(-self.pivot), Spans::default());
        let Some(in_range) = offset.within_disc(Vec2::ZERO, self.range + slack) else { return inside };
        // If the cone does not turn, the point moves in a straight line in the guard's frame.
        if leg.turn == 0.0 || self.is_round() {
            let local = Segment::new(to_frame(leg.facing, offset.from), to_frame(leg.facing, offset.to));
            (self.pieces.iter().filter_map(|piece| clip(piece, local, slack)?.overlap(in_range)))
                .for_each(|span| inside.add(span));
            return inside;
        }
        let turn = leg.turn * part.length();
        let ends = offset.part(in_range);
        let farthest = ends.from.length_squared().max(ends.to.length_squared()).sqrt();
        // The lower limit on the slack covers the rounding of angles at a great distance.
        let (heading, slack) = (leg.heading + leg.turn * part.from, slack.max(1e-11 * farthest));
        if offset.is_point() && turn != 0.0 && self.polygon.is_none() {
            return self.holds_while_turning(offset.from, heading, turn, slack, work);
        }
        let mut path = TurningPath {
            offset,
            heading,
            turn,
            max_acceleration: turn * turn * farthest + 2.0 * turn.abs() * offset.length(),
            slack,
            inside,
            work,
        };
        let chord = Segment::new(path.local(in_range.from), path.local(in_range.to));
        for piece in &self.pieces {
            path.trace(piece, in_range, chord);
        }
        path.inside
    }

    /// The fractions of a `turn` from `heading`, both in radians, at which the cone holds a point that is in range
    /// and stays at `offset` from the pivot. This case has a closed form.
    fn holds_while_turning(
        &self,
        offset: Vec2,
        heading: f64,
        turn: f64,
        slack: f64,
        work: &mut u64,
    ) -> Spans {
        let distance = offset.length();
        if distance <= slack {
            return Span::WHOLE.into();
        }
        // The point is held while its angle from the axis is between these two. `narrowest` is above 0 if the base
        // of a triangle cuts off the middle of the cone at this distance.
        let widest = self.half_angle + slack / distance;
        let narrowest = self
            .depth
            .filter(|depth| depth + slack < distance)
            .map_or(0.0, |depth| libm::acos((depth + slack) / distance));
        // How far the guard has turned when he faces the point, for the first pass of the cone that is not over
        // before the turn begins.
        let ahead = (bearing(offset) - heading) * turn.signum();
        let mut turn_to_face = ahead - ((ahead + widest) / TAU).floor() * TAU;
        let mut inside = Spans::default();
        while turn_to_face - widest <= turn.abs() && narrowest <= widest {
            *work += 1;
            for (from, to) in [(-widest, -narrowest), (narrowest, widest)] {
                let fractions =
                    Span::new((turn_to_face + from) / turn.abs(), (turn_to_face + to) / turn.abs());
                fractions.overlap(Span::WHOLE).into_iter().for_each(|span| inside.add(span));
            }
            turn_to_face += TAU;
        }
        inside
    }
}

/// `offset` in the frame of a guard who looks along the unit vector `facing`.
#[inline]
fn to_frame(facing: Vec2, offset: Vec2) -> Vec2 {
    Vec2::new(facing.dot(offset), facing.perp_dot(offset))
}

/// The fractions of `path` inside `piece`, with every side pushed out by `growth`.
#[inline]
fn clip(piece: &[Side], path: Segment, growth: f64) -> Option<Span> {
    piece.iter().try_fold(Span::WHOLE, |span, side| {
        let inside_by = |point: Vec2| side.inward.dot(point) + side.offset + growth;
        span.where_not_negative(inside_by(path.from), inside_by(path.to))
    })
}

/// The path of a point in the frame of a turning guard, which is a curve, and the search for where it is in the
/// cone.
///
/// The curve is q(s) = R(−θ(s))·d(s), where R is a rotation, θ is the heading and d is the offset. θ and d are
/// linear in the fraction s, so |q″| ≤ θ′²·|d| + 2·|θ′|·|d′|. Over a span of length L the curve therefore strays
/// from its chord by at most |q″|·L²/8. Where the chord is outside the cone by more than that, so is the curve, and
/// likewise inside. The undecided rest is refined, and the bound shrinks quadratically as it is.
struct TurningPath<'a> {
    offset: Segment,
    heading: f64,
    turn: f64,
    /// The bound on |q″|.
    max_acceleration: f64,
    slack: f64,
    /// The fractions that have been found to be in the cone so far.
    inside: Spans,
    work: &'a mut u64,
}

impl TurningPath<'_> {
    /// The point of the curve at `fraction`.
    fn local(&mut self, fraction: f64) -> Vec2 {
        *self.work += 1;
        to_frame(quick_direction(self.heading + self.turn * fraction), self.offset.at(fraction))
    }

    /// Adds the fractions in `span` at which the curve is inside `piece`. `chord` joins the curve's points at the
    /// ends of `span`.
    fn trace(&mut self, piece: &[Side], span: Span, chord: Segment) {
        let max_deviation = self.max_acceleration * span.length() * span.length() / 8.0;
        if max_deviation <= self.slack / 2.0 || span.length() <= 4.0 * f64::EPSILON {
            if let Some(fractions) = clip(piece, chord, self.slack.max(2.0 * max_deviation)) {
                self.inside.add(span.part(fractions));
            }
            return;
        }
        let Some(maybe_inside) = clip(piece, chord, self.slack + max_deviation) else { return };
        let Some(surely_inside) = clip(piece, chord, self.slack - max_deviation) else {
            return self.refine(piece, span, chord, maybe_inside);
        };
        if maybe_inside.from < surely_inside.from {
            self.refine(piece, span, chord, Span::new(maybe_inside.from, surely_inside.from));
        }
        self.inside.add(span.part(surely_inside));
        if surely_inside.to < maybe_inside.to {
            self.refine(piece, span, chord, Span::new(surely_inside.to, maybe_inside.to));
        }
    }

    /// Traces the fractions `undecided` of `span` with a new chord. If they are most of `span`, they are split in
    /// two, so that the recursion always makes progress.
    fn refine(&mut self, piece: &[Side], span: Span, chord: Segment, undecided: Span) {
        let part = span.part(undecided);
        let from = if undecided.from == 0.0 { chord.from } else { self.local(part.from) };
        let to = if undecided.to == 1.0 { chord.to } else { self.local(part.to) };
        if undecided.length() <= 0.6 {
            return self.trace(piece, part, Segment::new(from, to));
        }
        let middle = self.local(part.middle());
        self.trace(piece, Span::new(part.from, part.middle()), Segment::new(from, middle));
        self.trace(piece, Span::new(part.middle(), part.to), Segment::new(middle, to));
    }
}
