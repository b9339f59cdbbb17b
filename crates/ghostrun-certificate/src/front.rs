//! How soon the player gets from one place in a convex cell to another.
//!
//! Each time here is the distance that he walks in it at top speed. If he leaves q no sooner than T(q), he is at p no
//! sooner than the least T(q) + |p − q|. That holds whatever path he takes.

use glam::DVec2;

use crate::geometry::{Segment, Span, hull, not_negative, overlap};

/// A straight piece of a front: its two ends, each with a time. The time is linear in between.
pub type Piece = [(DVec2, f64); 2];

/// Where the player sets out from, and how soon.
pub enum Origin {
    /// From anywhere in the cell, at this time.
    Anywhere(f64),
    /// From one of these pieces.
    Pieces(Vec<Piece>),
}

/// The pieces of a polyline on `portal`, over `range` of it. Each corner is a distance along the portal and a time.
pub fn pieces(portal: Segment, corners: &[[f64; 2]], range: Span) -> impl Iterator<Item = Piece> {
    let direction = (portal[1] - portal[0]).normalize_or_zero();
    corners.windows(2).filter_map(move |pair| {
        let ([x0, t0], [x1, t1]) = (pair[0], pair[1]);
        let time = |x: f64| if x1 > x0 { t0 + (t1 - t0) * ((x - x0) / (x1 - x0)) } else { t0.min(t1) };
        Some(overlap([x0, x1], range)?.map(|x| (portal[0] + direction * x, time(x))))
    })
}

/// The part of `piece` whose time, multiplied by `sign`, is at least `limit`.
fn clipped([(from, t0), (to, t1)]: Piece, sign: f64, limit: f64) -> Option<Piece> {
    Some(
        not_negative([sign * t0 - limit, sign * t1 - limit])?
            .map(|it| (from + (to - from) * it, t0 + (t1 - t0) * it)),
    )
}

/// The least T(q) + |`point` − q| over the points q of `piece`. The best q follows Snell's law.
fn arrival([(from, t0), (to, t1)]: Piece, point: DVec2) -> f64 {
    let (length, direction) = (from.distance(to), (to - from).normalize_or_zero());
    let at_the_ends = (t0 + from.distance(point)).min(t1 + to.distance(point));
    if (t1 - t0).abs() >= length {
        return at_the_ends;
    }
    let slope = (t1 - t0) / length;
    let (foot, height) = ((point - from).dot(direction), (point - from).perp_dot(direction).abs());
    let best = (foot - slope * height / (1.0 - slope * slope).sqrt()).clamp(0.0, length);
    at_the_ends.min(t0 + slope * best + point.distance(from + direction * best))
}

impl Origin {
    /// The earliest time of all.
    pub fn earliest(&self) -> f64 {
        match self {
            Self::Anywhere(time) => *time,
            Self::Pieces(pieces) => hull(pieces.as_flattened().iter().map(|&(_, time)| time))[0],
        }
    }

    /// The earliest time within `radius` of `point`.
    pub fn arrival_near(&self, point: DVec2, radius: f64) -> f64 {
        let Self::Pieces(pieces) = self else { return self.earliest() };
        self.earliest().max(hull(pieces.iter().map(|&piece| arrival(piece, point)))[0] - radius)
    }

    /// Whether the player gets to no point of `target` sooner than its time, unless that is `floor` or less.
    ///
    /// The two pieces do not cross. So the player's greatest lead is at an end of one of them.
    pub fn is_no_sooner_than(&self, target: Piece, floor: f64) -> bool {
        let Some(target) = clipped(target, 1.0, floor) else { return true };
        let Self::Pieces(pieces) = self else {
            return target.iter().all(|&(_, time)| time <= self.earliest());
        };
        let backwards = target.map(|(at, time)| (at, -time));
        pieces.iter().all(|&piece| {
            target.iter().all(|&(at, time)| arrival(piece, at) >= time)
                && piece.iter().all(|&(at, time)| time + arrival(backwards, at) >= 0.0)
        })
    }

    /// A range of distances along `portal` that holds every point to which the player gets by `time`.
    ///
    /// From one piece, he gets to the convex hull of two discs around its ends. The outline of that hull is made of the
    /// two circles and the two lines that touch both.
    pub fn range_by(&self, portal: Segment, time: f64) -> Option<Span> {
        let whole = [0.0, portal[0].distance(portal[1])];
        let Self::Pieces(pieces) = self else { return (self.earliest() <= time).then_some(whole) };
        let direction = (portal[1] - portal[0]).try_normalize().unwrap_or(DVec2::X);
        let mut range = hull([]);
        for piece in pieces.iter().filter_map(|&piece| clipped(piece, -1.0, -time)) {
            if portal.iter().all(|&end| arrival(piece, end) <= time) {
                return Some(whole);
            }
            let [(a, r0), (b, r1)] = piece.map(|(at, start)| {
                ((direction * DVec2::new(1.0, -1.0)).rotate(at - portal[0]), (time - start).max(0.0))
            });
            let chords = [(a, r0), (b, r1)].into_iter().filter(|&(centre, radius)| centre.y.abs() <= radius);
            let chords = chords.flat_map(|(centre, radius)| {
                [-1.0, 1.0].map(|side| centre.x + side * ((radius - centre.y) * (radius + centre.y)).sqrt())
            });
            let cosine = (r0 - r1) / a.distance(b);
            let tangents = [-1.0, 1.0].into_iter().filter(|_| cosine.abs() < 1.0).filter_map(|side| {
                let outward = (b - a)
                    .normalize_or_zero()
                    .rotate(DVec2::new(cosine, side * (1.0 - cosine * cosine).sqrt()));
                let [from, to] = [a + outward * r0, b + outward * r1];
                ((from.y < 0.0) != (to.y < 0.0))
                    .then(|| from.x + (to.x - from.x) * (from.y / (from.y - to.y)))
            });
            let part = overlap(hull(chords.chain(tangents)), whole);
            range = part.map_or(range, |part| [range[0].min(part[0]), range[1].max(part[1])]);
        }
        overlap(range, whole)
    }
}
