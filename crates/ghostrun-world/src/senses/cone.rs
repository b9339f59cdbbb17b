use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::format::{ConeShape, Guard};
use crate::geometry::{Convex, Polygon, Segment, Span, Spans, Vec2, bearing, direction, quick_direction};
use crate::patrol::Leg;

/// A polygon can have hundreds of sides, of which this many are tried.
const MOST_WAYS_IN: usize = 6;

/// A field of view in its guard's own frame, where he stands at the origin and looks along +x.
#[derive(Clone, Debug)]
pub struct Cone {
    pub range: f64,
    /// Radians.
    pub half_angle: f64,
    /// How far ahead a triangle's base is.
    pub depth: Option<f64>,
    /// For a polygon, `range` and `half_angle` only bound it.
    pub polygon: Option<Arc<Polygon>>,
    /// Within `range`, the cone is the union of these convex pieces.
    pieces: SmallVec<[Piece; 2]>,
}

/// The points on the inner side of every one of these.
type Piece = SmallVec<[Side; 4]>;

/// A half-plane: `inward · point + offset` is the distance inside it.
#[derive(Clone, Copy, Debug)]
struct Side {
    inward: Vec2,
    offset: f64,
}

impl Cone {
    pub fn of(guard: &Guard) -> Self {
        Self::shaped(guard.cone, guard.fov, guard.range)
    }

    pub fn shaped(shape: ConeShape, fov: f64, range: f64) -> Self {
        let half_angle = (fov / 2.0).to_radians();
        Self::new(range, half_angle, (shape == ConeShape::Triangle).then(|| range * direction(half_angle).x))
    }

    pub fn round(range: f64) -> Self {
        Self::new(range, PI, None)
    }

    pub fn polygonal(polygon: &Polygon) -> Self {
        let piece = |part: &Polygon| {
            // The sides of its box keep slack from growing a long spike at a sharp corner.
            let edges =
                part.edges().filter_map(|edge| Some((edge.delta().try_normalize()?.perp(), edge.from)));
            let (min, max) = (part.extent().min, part.extent().max);
            let frame = [(Vec2::X, min), (Vec2::Y, min), (Vec2::NEG_X, max), (Vec2::NEG_Y, max)];
            edges.chain(frame).map(|(inward, on)| Side { inward, offset: -inward.dot(on) }).collect()
        };
        let corners = polygon.corners().iter();
        let is_ahead = polygon.extent().min.x >= 0.0;
        Self {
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

    /// The part of it within `range`.
    pub fn limited(&self, range: f64) -> Self {
        Self { range: self.range.min(range), ..self.clone() }
    }

    /// Whether it is the same however he faces.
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
        Self { range, half_angle, depth, polygon: None, pieces }
    }

    /// How far it reaches at `angle` from straight ahead.
    pub fn range_at(&self, angle: f64) -> f64 {
        self.depth.map_or(self.range, |depth| self.range.min(depth / direction(angle).x))
    }

    /// A cone that holds this one throughout a turn of `radians`, when aimed at the middle of the turn.
    pub(crate) fn swept(&self, radians: f64) -> Self {
        if radians == 0.0 && self.polygon.is_some() {
            return self.clone();
        }
        Self::new(self.range, self.half_angle + radians.abs() / 2.0, self.depth.filter(|_| radians == 0.0))
    }

    /// A cone that this one holds throughout a turn of `radians`, when aimed at the middle of the turn.
    pub fn core(&self, radians: f64) -> Option<Self> {
        if radians == 0.0 || self.is_round() {
            return Some(self.clone());
        }
        let half_angle = self.half_angle - radians.abs() / 2.0;
        (half_angle > 0.0 && self.polygon.is_none()).then(|| Self::new(self.range_at(0.0), half_angle, None))
    }

    /// Whether the cone, aimed along `facing`, holds all within `radius` of `offset`. It may miss that it does.
    pub fn holds_disc(&self, facing: Vec2, offset: Vec2, radius: f64) -> bool {
        self.depths(facing, [offset].into_iter()).from >= radius
    }

    /// Steps from `offset` that lead deep into the cone, when it is aimed along `facing`: one to the line down its
    /// middle, one to its apex, and one straight across each side that `offset` is outside.
    pub(crate) fn ways_in(&self, facing: Vec2, offset: Vec2) -> impl Iterator<Item = Vec2> {
        let (axis, point) = (Segment::new(Vec2::ZERO, facing * self.range), to_frame(facing, offset));
        let passed =
            self.pieces.iter().flatten().filter(move |side| side.inward.dot(point) + side.offset < 0.0);
        let across = passed.take(MOST_WAYS_IN).map(move |side| facing.rotate(side.inward) * self.range);
        [axis.gap_from(offset), -offset].into_iter().chain(across)
    }

    /// The convex parts of `shape` that are within the cone's sides, when it is aimed along `facing` from `eye` and
    /// each side is pushed out by `growth`. Its range is left to the caller.
    pub(crate) fn clip(
        &self,
        shape: &Convex,
        eye: Vec2,
        facing: Vec2,
        growth: f64,
    ) -> impl Iterator<Item = Convex> {
        self.pieces.iter().map(move |piece| {
            piece.iter().fold(shape.clone(), |part, side| {
                part.clipped(|point| side.inward.dot(to_frame(facing, point - eye)) + side.offset + growth)
            })
        })
    }

    /// For a convex shape with corners at `offsets`: no point of it is less deep in the cone than the first
    /// figure, and if the second is negative it is outside one of the cone's sides by that much. Neither
    /// changes faster than the corners move.
    pub(crate) fn depths(&self, facing: Vec2, offsets: impl Iterator<Item = Vec2> + Clone) -> Span {
        let corners = offsets.map(|offset| to_frame(facing, offset));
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

    /// The fractions at which a point is in the cone, as its `offset` from the guard runs along a segment
    /// and he does the `part` of his `leg`.
    ///
    /// They include every fraction within half of `slack` of the cone, and none beyond three times `slack`.
    #[inline]
    pub(crate) fn holds(&self, offset: Segment, leg: &Leg, part: Span, slack: f64, work: &mut u64) -> Spans {
        let mut inside = Spans::default();
        let Some(in_range) = offset.within_disc(Vec2::ZERO, self.range + slack) else { return inside };
        if leg.turn == 0.0 || self.is_round() {
            let local = Segment::new(to_frame(leg.facing, offset.from), to_frame(leg.facing, offset.to));
            (self.pieces.iter().filter_map(|piece| clip(piece, local, slack)?.overlap(in_range)))
                .for_each(|span| inside.add(span));
            return inside;
        }
        let turn = leg.turn * part.length();
        let ends = offset.part(in_range);
        let farthest = ends.from.length_squared().max(ends.to.length_squared()).sqrt();
        // The floor covers the rounding of angles at a great distance.
        let (heading, slack) = (leg.heading + leg.turn * part.from, slack.max(1e-11 * farthest));
        if offset.is_point() && turn != 0.0 && self.polygon.is_none() {
            return self.passes_over(offset.from, heading, turn, slack, work);
        }
        let mut sweep = Sweep {
            offset,
            heading,
            turn,
            bend: turn * turn * farthest + 2.0 * turn.abs() * offset.length(),
            slack,
            inside,
            work,
        };
        let chord = Segment::new(sweep.local(in_range.from), sweep.local(in_range.to));
        for piece in &self.pieces {
            sweep.trace(piece, in_range, chord);
        }
        sweep.inside
    }

    /// The fractions of a `turn` from `heading` at which the cone holds a point that is in range and keeps
    /// its `offset`.
    fn passes_over(&self, offset: Vec2, heading: f64, turn: f64, slack: f64, work: &mut u64) -> Spans {
        let distance = offset.length();
        if distance <= slack {
            return Span::WHOLE.into();
        }
        // The point is held while it is between these two angles off the facing. A triangle's base cuts off
        // the middle of the cone.
        let widest = self.half_angle + slack / distance;
        let narrowest = self
            .depth
            .filter(|depth| depth + slack < distance)
            .map_or(0.0, |depth| libm::acos((depth + slack) / distance));
        // How far he has turned when he faces it, for the first pass that is not over before the turn begins.
        let ahead = (bearing(offset) - heading) * turn.signum();
        let mut faced = ahead - ((ahead + widest) / TAU).floor() * TAU;
        let mut inside = Spans::default();
        while faced - widest <= turn.abs() && narrowest <= widest {
            *work += 1;
            for (from, to) in [(-widest, -narrowest), (narrowest, widest)] {
                let fractions = Span::new((faced + from) / turn.abs(), (faced + to) / turn.abs());
                fractions.overlap(Span::WHOLE).into_iter().for_each(|span| inside.add(span));
            }
            faced += TAU;
        }
        inside
    }
}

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

/// A point's path in the frame of a guard who is turning, which is a curve.
///
/// The curve is q(s) = R(−θ(s))·d(s) with θ and d linear, so |q″| ≤ θ′²·|d| + 2·|θ′|·|d′|, and over a
/// span of length L it strays from its chord by at most |q″|·L²/8. Where the chord is outside the cone by
/// more than that, so is the curve, and likewise inside. What is left shrinks quadratically.
struct Sweep<'a> {
    offset: Segment,
    heading: f64,
    turn: f64,
    /// The bound on |q″|.
    bend: f64,
    slack: f64,
    inside: Spans,
    work: &'a mut u64,
}

impl Sweep<'_> {
    fn local(&mut self, fraction: f64) -> Vec2 {
        *self.work += 1;
        to_frame(quick_direction(self.heading + self.turn * fraction), self.offset.at(fraction))
    }

    fn trace(&mut self, piece: &[Side], span: Span, chord: Segment) {
        let stray = self.bend * span.length() * span.length() / 8.0;
        if stray <= self.slack / 2.0 || span.length() <= 4.0 * f64::EPSILON {
            if let Some(fractions) = clip(piece, chord, self.slack.max(2.0 * stray)) {
                self.inside.add(span.part(fractions));
            }
            return;
        }
        let Some(perhaps) = clip(piece, chord, self.slack + stray) else { return };
        let Some(surely) = clip(piece, chord, self.slack - stray) else {
            return self.narrow(piece, span, chord, perhaps);
        };
        if perhaps.from < surely.from {
            self.narrow(piece, span, chord, Span::new(perhaps.from, surely.from));
        }
        self.inside.add(span.part(surely));
        if surely.to < perhaps.to {
            self.narrow(piece, span, chord, Span::new(surely.to, perhaps.to));
        }
    }

    /// Looks closer at the `doubt` fractions of `span`, in halves if they are most of it.
    fn narrow(&mut self, piece: &[Side], span: Span, chord: Segment, doubt: Span) {
        let part = span.part(doubt);
        let from = if doubt.from == 0.0 { chord.from } else { self.local(part.from) };
        let to = if doubt.to == 1.0 { chord.to } else { self.local(part.to) };
        if doubt.length() <= 0.6 {
            return self.trace(piece, part, Segment::new(from, to));
        }
        let middle = self.local(part.middle());
        self.trace(piece, Span::new(part.from, part.middle()), Segment::new(from, middle));
        self.trace(piece, Span::new(part.middle(), part.to), Segment::new(middle, to));
    }
}
