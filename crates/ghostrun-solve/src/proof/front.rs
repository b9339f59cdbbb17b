//! Lower bounds on how soon the player can be at each point of a portal, and how they pass across a cell.
//!
//! Each time here is stored as the distance that the player walks in it at top speed. The time may be the clock's, or
//! how long a guard with a meter has sensed him.
//!
//! A player who leaves q no sooner than T(q) is at p no sooner than the least T(q) + |p − q|. Along a straight portal
//! that bound is convex, so a few of its tangents bound it from below. It is kept exact at the portal's ends. A flood
//! can go round a corner of a cell at no cost, so any error there would be added again on every round.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use smallvec::{SmallVec, smallvec};

use crate::tuning;

/// A portal's segment, in the form that fronts need.
#[derive(Clone, Copy, PartialEq)]
pub struct Axis {
    pub origin: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    pub length: f64,
}

impl Axis {
    pub fn along(segment: Segment) -> Self {
        let direction = segment.delta().try_normalize().unwrap_or(Vec2::X);
        Self { origin: segment.from, direction, length: segment.length() }
    }

    #[inline]
    pub fn at(self, distance: f64) -> Vec2 {
        self.origin + self.direction * distance
    }

    pub fn segment(self) -> Segment {
        Segment::new(self.origin, self.at(self.length))
    }
}

/// A convex polyline over a part of an axis. The x of a corner is a distance along the axis, and its y is a time. The
/// player is never on the rest of the axis.
#[derive(Clone)]
pub struct Front(pub SmallVec<[Vec2; 3]>);

/// A line that a front never goes below: its y at x = 0, and its slope.
#[derive(Clone, Copy)]
struct Tangent(f64, f64);

impl Tangent {
    fn through(from: Vec2, to: Vec2) -> Self {
        let slope = if to.x > from.x { ((to.y - from.y) / (to.x - from.x)).clamp(-1.0, 1.0) } else { 0.0 };
        Self(from.y - slope * from.x, slope)
    }

    fn at(self, x: f64) -> f64 {
        self.0 + self.1 * x
    }

    /// Where this line gives way to `next`, within `range`.
    fn meets(self, next: Self, range: Span) -> Vec2 {
        let x = if next.1 > self.1 {
            ((self.0 - next.0) / (next.1 - self.1)).max(range.from).min(range.to)
        } else {
            range.from
        };
        Vec2::new(x, self.at(x).min(next.at(x)))
    }
}

impl Front {
    /// The front that is `time` everywhere in `range`.
    pub fn level(range: Span, time: f64) -> Self {
        Self(smallvec![Vec2::new(range.from, time), Vec2::new(range.to, time)])
    }

    /// The part of the axis on which the player can be.
    pub fn range(&self) -> Span {
        Span::new(self.0[0].x, self.0[self.0.len() - 1].x)
    }

    /// The corner with the least time.
    pub fn first(&self) -> Vec2 {
        self.0.iter().fold(self.0[0], |first, &corner| if corner.y < first.y { corner } else { first })
    }

    /// The time at `x`, or at the nearest end of the range.
    fn time_at(&self, x: f64) -> f64 {
        let Some(next) = self.0.iter().position(|corner| corner.x > x) else {
            return self.0[self.0.len() - 1].y;
        };
        let (from, to) = (self.0[next.saturating_sub(1)], self.0[next]);
        if next == 0 { to.y } else { from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x)) }
    }

    /// Whether this front holds all that `other` does, to within `tolerance`.
    pub fn covers(&self, other: &Self, tolerance: f64) -> bool {
        let (own, others) = (self.range(), other.range());
        own.from <= others.from + tolerance
            && others.to <= own.to + tolerance
            && other.0.iter().all(|corner| self.time_at(corner.x) <= corner.y + tolerance)
    }

    /// Whether this front holds all of an axis of this `length` by `time`.
    #[inline]
    pub fn is_full_by(&self, length: f64, time: f64) -> bool {
        let (first, last) = (self.0[0], self.0[self.0.len() - 1]);
        first.x <= 0.0 && last.x >= length && first.y <= time && last.y <= time
    }

    /// The part of this front over `range`, which must be within its own.
    pub fn over(&self, range: Span) -> Self {
        let end = |x: f64| Vec2::new(x, self.time_at(x));
        let inner = self.0.iter().copied().filter(|corner| range.from < corner.x && corner.x < range.to);
        Self([end(range.from)].into_iter().chain(inner).chain([end(range.to)]).collect())
    }

    /// This front for a player who walks on from its ends, along all of an axis of this `length`.
    fn extended(&self, length: f64) -> Self {
        let (first, last) = (self.0[0], self.0[self.0.len() - 1]);
        let before = (first.x > 0.0).then(|| Vec2::new(0.0, first.y + first.x));
        let after = (last.x < length).then(|| Vec2::new(length, last.y + (length - last.x)));
        Self(before.into_iter().chain(self.0.iter().copied()).chain(after).collect())
    }

    /// The range in which the time is at most `latest`, if there is one.
    pub fn range_by(&self, latest: f64) -> Option<Span> {
        let parts = self.0.windows(2).filter_map(|pair| {
            let fractions = Span::WHOLE.where_not_negative(latest - pair[0].y, latest - pair[1].y)?;
            Some(if fractions == Span::WHOLE {
                Span::new(pair[0].x, pair[1].x)
            } else {
                Span::new(pair[0].x, pair[1].x).part(fractions)
            })
        });
        parts.reduce(|first, last| Span::new(first.from, last.to))
    }

    /// This front for a player who must wait until `soonest`.
    pub fn not_before(self, soonest: f64) -> Self {
        let Some(early) = self.range_by(soonest) else { return self };
        let before = self.0.iter().copied().filter(|corner| corner.x < early.from);
        let after = self.0.iter().copied().filter(|corner| corner.x > early.to);
        Self(before.chain(Self::level(early, soonest).0).chain(after).collect())
    }

    /// Grows this front to cover `other`, by taking the convex hull of the two.
    pub fn grow(&mut self, other: &Self) {
        let mut all: SmallVec<[Vec2; 16]> = self.0.iter().chain(&other.0).copied().collect();
        all.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        // The player can walk along the portal, so no slope is steeper than 1.
        for index in (1..all.len()).rev() {
            all[index - 1].y = all[index - 1].y.min(all[index].y + (all[index].x - all[index - 1].x));
        }
        for index in 1..all.len() {
            all[index].y = all[index].y.min(all[index - 1].y + (all[index].x - all[index - 1].x));
        }
        all.dedup_by(|next, kept| next.x == kept.x);
        let hull = &mut self.0;
        hull.clear();
        for corner in all {
            while let [.., a, b] = hull[..]
                && (b - a).perp_dot(corner - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(corner);
        }
        if hull.len() == 1 {
            hull.push(hull[0]);
        }
        while self.0.len() > tuning::PROOF_MAX_FRONT_CORNERS {
            self.drop_a_side();
        }
    }

    /// Removes the inner side whose neighbours, when they are extended to meet, go least far below it.
    fn drop_a_side(&mut self) {
        let replacements = self.0.windows(4).enumerate().map(|(index, corners)| {
            let [left, side, right] = [0, 1, 2].map(|it| Tangent::through(corners[it], corners[it + 1]));
            let corner = left.meets(right, Span::new(corners[1].x, corners[2].x));
            (side.at(corner.x) - corner.y, index, corner)
        });
        if let Some((_, index, corner)) = replacements.min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.0[index + 1] = corner;
            self.0.remove(index + 2);
        }
    }
}

/// The quickest walk from a front to a point.
struct Walk {
    /// The time at its end.
    time: f64,
    length: f64,
    /// A unit vector.
    direction: Vec2,
}

impl Front {
    /// The quickest walk to `point` from this front, which is on `axis`.
    #[inline]
    fn walk_to(&self, axis: Axis, point: Vec2) -> Walk {
        let offset = point - axis.origin;
        let (foot, height) = (offset.dot(axis.direction), axis.direction.perp_dot(offset));
        // The best point of each side follows Snell's law. The front is convex, so the first side that does not end
        // before its best point has the best of all.
        let (mut start, mut slopes) = (self.0[0], Span::new(-1.0, 1.0));
        for &end in &self.0[1..] {
            if end.x > start.x {
                let slope = ((end.y - start.y) / (end.x - start.x)).clamp(-1.0, 1.0);
                let best = foot - slope * height.abs() / (1.0 - slope * slope).max(1e-300).sqrt();
                if best < end.x && slope > -1.0 {
                    let gone = if slope < 1.0 { (best - start.x).max(0.0) } else { 0.0 };
                    start += Vec2::new(gone, slope * gone);
                    slopes = Span::new(if gone > 0.0 { slope } else { slopes.from.min(slope) }, slope);
                    break;
                }
                slopes.from = slope;
            }
            start = end;
        }
        // The law also bounds the walk's direction, which keeps that accurate however short the walk is.
        let walk = Vec2::new(foot - start.x, height);
        let length = walk.length();
        let mut unit = if length > 0.0 { walk / length } else { Vec2::Y };
        if unit.x < slopes.from || unit.x > slopes.to {
            unit.x = unit.x.max(slopes.from).min(slopes.to);
            unit.y = (1.0 - unit.x * unit.x).sqrt().copysign(height);
        }
        Walk { time: start.y + length, length, direction: axis.direction.rotate(unit) }
    }

    /// The earliest time at the distance `x` along `target`, a tangent there, and how far the player walks to it. This
    /// front is on `axis`.
    ///
    /// For any unit vector u, the quantity u·p − t never grows as the player walks. So its greatest value at the start
    /// gives a true bound, even if rounding has chosen u badly.
    #[inline]
    fn tangent(&self, axis: Axis, target: Axis, x: f64, tiny: f64) -> (f64, Tangent, f64) {
        let Walk { time, length, mut direction } = self.walk_to(axis, target.at(x));
        if length < tiny {
            // The two share this point, so the direction is that to a point just beside it.
            direction =
                self.walk_to(axis, target.at(x + (target.length / 2.0 - x).clamp(-tiny, tiny))).direction;
        }
        let (along, ahead) = (direction.dot(axis.direction), direction.dot(target.origin - axis.origin));
        let at_zero =
            self.0.iter().map(|corner| corner.y + (ahead - along * corner.x)).fold(f64::INFINITY, f64::min);
        (time, Tangent(at_zero, direction.dot(target.direction)), length)
    }
}

/// Where a player sets out from, and how soon.
pub enum Origin<'a> {
    /// Any point of the cell, at this time.
    Anywhere(f64),
    /// The points of a front on an axis.
    On(Axis, &'a Front),
}

impl Origin<'_> {
    /// The earliest time of all.
    pub fn earliest(&self) -> f64 {
        match *self {
            Self::Anywhere(time) => time,
            Self::On(_, front) => front.first().y,
        }
    }

    /// The earliest time at `point`.
    pub fn arrival_at(&self, point: Vec2) -> f64 {
        match *self {
            Self::Anywhere(time) => time,
            Self::On(axis, front) => front.walk_to(axis, point).time,
        }
    }

    /// The front on all of `target`. It is true to within about `precision`. `tiny` is a distance that is too small to
    /// matter, but far more than rounding.
    pub fn front_on(&self, target: Axis, precision: f64, tiny: f64) -> Front {
        let source = match *self {
            Self::Anywhere(time) => return Front::level(Span::new(0.0, target.length), time),
            Self::On(axis, front) => (axis, front),
        };
        let tangent = |x: f64| source.1.tangent(source.0, target, x, tiny);
        if source.0 == target {
            return source.1.extended(target.length);
        }
        let [(first, mut left, near), (last, right, far)] = [0.0, target.length].map(tangent);
        // An error must be less than the walk, or a player who went to and fro would gain it again and again.
        let allowed = |walk: f64| precision.min(walk / 10.0);
        let mut corners: SmallVec<[Vec2; 3]> = smallvec![Vec2::new(0.0, first)];
        // Where a tangent misses the exact time at its end, the steepest line that is possible joins the two.
        let negligible = 8.0 * f64::EPSILON * (first.abs() + last.abs() + target.length);
        if first - left.at(0.0) > negligible {
            corners.push(Tangent(first, -1.0).meets(left, Span::new(0.0, target.length)));
        }
        let mut pending: SmallVec<[(f64, Tangent); 4]> = smallvec![(target.length, right)];
        let (mut left_x, mut tangents_left) = (0.0, tuning::PROOF_MAX_FRONT_CORNERS - 3);
        while let Some(&(right_x, right)) = pending.last() {
            let corner = left.meets(right, Span::new(corners[corners.len() - 1].x.min(right_x), right_x));
            let sag = (right.1 - left.1) * (right_x - left_x) / 8.0;
            if sag > allowed(near.max(far)).max(negligible) && tangents_left > 0 {
                tangents_left -= 1;
                let (time, middle, walk) = tangent(corner.x);
                if time - corner.y > allowed(walk).max(negligible) {
                    pending.push((corner.x, middle));
                    continue;
                }
            }
            if sag > negligible && corner.x > corners[corners.len() - 1].x && corner.x < target.length {
                corners.push(corner);
            }
            (left_x, left) = (right_x, right);
            pending.pop();
        }
        if last - right.at(target.length) > negligible {
            let steepest = Tangent(last - target.length, 1.0);
            let corner = right.meets(steepest, Span::new(0.0, target.length));
            corners.retain(|it| it.x < corner.x || it.x == 0.0);
            corners.push(corner);
        }
        corners.push(Vec2::new(target.length, last));
        Front(corners)
    }
}
