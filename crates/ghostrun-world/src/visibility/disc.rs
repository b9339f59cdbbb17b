//! Visibility of a player with a `visible_radius`, who is seen as soon as any point of that disc is.
//!
//! At one instant this is polygon clipping: the shadows are cut out of the cone, and what is left either meets the
//! disc or does not. A visible point of the disc is called a *witness*. Time is bisected until each part is decided
//! in one of two ways:
//!
//! - The part is seen if a point that moves linearly from the witness at its start to the witness at its end is
//!   seen throughout. The exact test for a point decides that.
//! - The part is unseen if nothing that the guard could see at any moment of it meets the area that the disc
//!   sweeps.

use smallvec::{SmallVec, smallvec};

use super::VisibilityQuery;
use super::look::Look;
use crate::geometry::{Convex, HalfPlane, Segment, Span, Spans, Vec2, direction};
use crate::model::World;
use crate::senses::Cone;
use crate::terrain::Edge;

/// A span of fractions this short is not bisected, which bounds the depth of the recursion.
const MIN_FRACTION: f64 = 4.0 * f64::EPSILON;
/// With more visible pieces than this, clipping stops and time is bisected instead.
const MANY_PIECES: usize = 16;
/// An eye that is within this many ε of an edge's line sees the edge end on.
const END_ON: f64 = 1e4;

/// How the motion of the guard is paired with that of the disc.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    /// The guard and the disc move during the same time. This gives the true sightings.
    Together,
    /// Each position of the disc is tested against every pose of the guard on the leg. This gives a superset of the
    /// true sightings, whatever the timing.
    AnyMoment,
}

/// One cone looking at a moving disc.
pub(super) struct DiscLook<'a> {
    pub cone: &'a Cone,
    /// The leg of this look faces the way that the cone does, and its target is the disc's centre.
    pub look: Look<'a>,
    pub radius: f64,
    pub timing: Timing,
}

/// A convex shadow: the points that are inside all of these half-planes are hidden.
type Shadow = SmallVec<[HalfPlane; 6]>;

/// The state of the bisection of one look.
struct Bisection<'a, 'w> {
    visibility: &'a mut VisibilityQuery<'w>,
    disc: DiscLook<'a>,
    /// Every edge that could lie between the eye and the disc.
    edges: &'a [Edge],
    /// The fractions that have been found to be seen so far.
    seen: Spans,
}

impl VisibilityQuery<'_> {
    /// The fractions, among `near`, at which some point of the disc is in the cone with none of `edges` in between.
    pub(super) fn disc_in_view(&mut self, mut disc: DiscLook<'_>, edges: &[Edge], near: &Spans) -> Spans {
        // The rules let the player come ε too near to a wall, so the disc could poke through a thin one. Shrink the
        // disc to prevent that, and grow the cone by the same amount.
        let inner = disc.radius.min(self.world.terrain().clearance().max(disc.radius - self.world.epsilon()));
        (disc.look.slack, disc.radius) = (disc.look.slack + disc.radius - inner, inner);
        let mut bisection = Bisection { visibility: self, disc, edges, seen: Spans::default() };
        for &span in near.iter() {
            let ends = [span.from, span.to].map(|at| bisection.witness(Span::instant(at)));
            bisection.decide(span, ends);
        }
        bisection.seen
    }
}

impl<'a> Bisection<'a, '_> {
    /// Adds the seen parts of `span` to `self.seen`. `ends` holds the witness at each end of `span`, or `None`
    /// where the disc is unseen. When the work runs out, the rest counts as seen.
    fn decide(&mut self, span: Span, ends: [Option<Vec2>; 2]) {
        if self.visibility.spend().is_err() {
            return self.seen.add(span);
        }
        match ends {
            [Some(from), Some(to)] if self.is_seen_throughout(span, Segment::new(from, to)) => {
                return self.seen.add(span);
            }
            [None, None] if self.witness(span).is_none() => return,
            _ => {}
        }
        // The span is undecided. Stop if the motion in it is within the slack, and otherwise bisect it.
        let (look, is_together) = (self.look_during(span), self.disc.timing == Timing::Together);
        let eye_motion = look.eye.length() + look.leg.turn.abs() * look.part.length() * self.farthest(look);
        let is_brief = match is_together {
            true => look.target.length() + eye_motion <= look.slack,
            false => look.target.length() <= look.slack + eye_motion,
        };
        // While the eye moves at all, a seam between two shadows can look like a slit. Only a witness shows that
        // the disc is really seen.
        let is_certain = ends != [None, None] || !is_together || look.eye.is_point();
        if is_brief && is_certain {
            return self.seen.add(span);
        }
        if is_brief && look.eye.length() <= self.visibility.world.touch() || span.length() <= MIN_FRACTION {
            return self.seen.extend(is_certain.then_some(span));
        }
        let middle = self.witness(Span::instant(span.middle()));
        self.decide(Span::new(span.from, span.middle()), [ends[0], middle]);
        self.decide(Span::new(span.middle(), span.to), [middle, ends[1]]);
    }

    /// The part of the look that the fractions `span` stand for.
    fn look_during(&self, span: Span) -> Look<'a> {
        let look = self.disc.look;
        match self.disc.timing {
            Timing::Together => look.during(span),
            Timing::AnyMoment => Look { target: look.target.part(span), ..look },
        }
    }

    /// An upper bound on the distance from the cone's pivot to any point of the disc that is in range.
    fn farthest(&self, look: Look<'_>) -> f64 {
        let (offset, eye) = (look.offset().shifted(-self.disc.cone.pivot), look.eye.length());
        (offset.from.length().max(offset.to.length()) + self.disc.radius).min(self.disc.cone.range) + eye
    }

    /// Whether a point that moves along `witness` is seen during all of `span`. The disc is convex, so a point that
    /// moves linearly between two witnesses stays on it.
    fn is_seen_throughout(&mut self, span: Span, witness: Segment) -> bool {
        let look = self.look_during(span);
        let seen = match self.disc.timing {
            Timing::Together => self.visibility.in_cone_unblocked(
                self.disc.cone,
                Look { target: witness, ..look },
                self.edges,
            ),
            Timing::AnyMoment => self.visibility.in_swept_cone(
                self.disc.cone,
                look.leg,
                witness,
                look.slack,
                self.edges.iter(),
            ),
        };
        *seen == [Span::WHOLE]
    }

    /// A point that the disc sweeps during `span` and that the guard might see then. `None` proves that the disc is
    /// unseen. If `span` is an instant, the point is really seen.
    fn witness(&mut self, span: Span) -> Option<Vec2> {
        let look = self.look_during(span);
        let has_moved = self.disc.timing == Timing::Together && !look.eye.is_point();
        if has_moved {
            // First test the cone alone in the guard's own frame. There a player who keeps pace with the guard
            // stands still, which gives a much tighter bound.
            self.visible_point(Look { eye: Segment::point(Vec2::ZERO), target: look.offset(), ..look }, &[])?;
        }
        self.visible_point(look, self.edges)
    }

    /// A point of the swept disc that is in the cone and in no shadow of `edges`, or `None` if there is no such
    /// point. The cone is grown, and the shadows are shrunk, to allow for the guard's motion during `look`.
    fn visible_point(&mut self, look: Look<'_>, edges: &[Edge]) -> Option<Vec2> {
        // Coordinates are relative to the disc, which keeps the clipping accurate in a level that is far from the
        // origin.
        let (origin, cone, radius) = (look.target.from, self.disc.cone, self.disc.radius);
        let (eye, growth) = (look.eye.shifted(-origin), look.slack + look.eye.length() / 2.0);
        let swept_disc = SweptDisc {
            path: look.target.shifted(-origin),
            radius,
            apex: eye.at(0.5) + cone.pivot,
            range: cone.range + growth,
        };
        let swing = look.leg.turn.abs() * look.part.length() / 2.0 * self.farthest(look);
        let facing = match look.leg.turn {
            0.0 => look.leg.facing,
            turn => direction(look.leg.heading + turn * look.part.middle()),
        };
        // Clip a box around the swept disc to the cone.
        let frame = Convex(swept_disc.path.extent().grown(2.0 * radius).corners().into_iter().collect());
        let mut pieces: Pieces = cone.clip(&frame, eye.at(0.5), facing, growth + swing).collect();
        pieces.retain(|piece| swept_disc.meets(piece));
        self.visibility.work += 8;
        if pieces.is_empty() {
            return None;
        }
        // Cut away the shadow of each edge that is near the sight line.
        let (world, middle) = (self.visibility.world, Segment::new(look.eye.at(0.5), look.target.at(0.5)));
        let spread = radius + look.eye.length().max(look.target.length()) / 2.0 + world.epsilon();
        let near: Edges =
            edges.iter().filter(|it| it.segment.comes_within(middle, spread)).copied().collect();
        self.visibility.work += edges.len() as u64 / 2;
        for shadow in shadows(world, &near, look.eye, origin) {
            // If the look is long, bisecting the time is quicker than clipping many pieces.
            if pieces.is_empty() || pieces.len() > MANY_PIECES && spread > 2.0 * radius + world.epsilon() {
                break;
            }
            self.visibility.work += 1 + pieces.len() as u64;
            pieces = pieces.into_iter().flat_map(|piece| outside(piece, &shadow, &swept_disc)).collect();
        }
        pieces.first().map(|piece| swept_disc.point_in(piece) + origin)
    }
}

pub(super) type Edges = SmallVec<[Edge; 16]>;
type Pieces = SmallVec<[Convex; 4]>;

/// The convex parts of `piece` that are outside `shadow` and meet `swept_disc`. `piece` must meet `swept_disc`.
fn outside(piece: Convex, shadow: &Shadow, swept_disc: &SweptDisc) -> Pieces {
    if shadow.iter().any(|side| side.heights(&piece.0).to < 0.0) {
        return smallvec![piece];
    }
    let (mut parts, mut hidden) = (Pieces::new(), piece.clone());
    for side in shadow {
        if side.heights(&hidden.0).from < 0.0 {
            parts.push(hidden.clipped(|it| -side.height(it)));
            hidden = hidden.clipped(|it| side.height(it));
        }
    }
    // A shadow that misses the swept disc would only split the piece to no purpose.
    if !swept_disc.meets(&hidden) {
        return smallvec![piece];
    }
    parts.retain(|it| swept_disc.meets(it));
    parts
}

/// The regions that `edges` hide from every point of the eye's path `eye`, in coordinates relative to `origin`.
///
/// Each edge hides a convex region. If the eye moves, two edges that meet leave a sliver between their regions,
/// although one edge or the other hides that sliver at every moment. So each such pair also casts a joint shadow.
fn shadows(world: &World, edges: &[Edge], eye: Segment, origin: Vec2) -> impl Iterator<Item = Shadow> {
    let eye = eye.shifted(-origin);
    // The half-planes that bound the wedge between two corners, as seen from both ends of the eye's path.
    let between = move |right: Vec2, left: Vec2| {
        let eyes = [eye.from, eye.to].into_iter().take(if eye.is_point() { 1 } else { 2 });
        let ray = |eye, end| HalfPlane::left_of(Segment::new(eye, end)).map(|it| HalfPlane { on: end, ..it });
        let sides = eyes.flat_map(move |eye| [ray(eye, right), ray(eye, left).map(HalfPlane::flipped)]);
        sides.flatten().map(move |side| side.grown(world.touch()))
    };
    let faces = edges
        .iter()
        .flat_map(move |&edge| faces(world, Edge { segment: edge.segment.shifted(-origin), ..edge }, eye));
    let alone =
        faces.clone().map(move |(edge, behind)| between(edge.from, edge.to).chain([behind]).collect());
    // A joint shadow already closes any gap narrower than ε, so the tiny edges that plug such gaps are left out.
    let faces = faces
        .take_while(move |_| !eye.is_point())
        .filter(move |(edge, _)| edge.length() > 2.0 * world.epsilon());
    let in_pairs = faces.clone().flat_map(move |(right, behind_right)| {
        let meets = move |(left, _): &(Segment, HalfPlane)| {
            *left != right && left.comes_within(right, world.epsilon())
        };
        faces.clone().filter(meets).map(move |(left, behind_left)| {
            between(right.from, left.to).chain([behind_right, behind_left]).collect()
        })
    });
    alone.chain(in_pairs)
}

/// Up to two half-planes in which `edge` hides every point that lies between its ends, as seen from `eye`. Each
/// comes with the edge's segment, directed so that the eye is on its left.
fn faces(
    world: &World,
    edge: Edge,
    eye: Segment,
) -> impl Iterator<Item = (Segment, HalfPlane)> + Clone + use<> {
    let (mut segment, mut front) = (edge.segment, HalfPlane { on: edge.segment.from, inward: edge.normal });
    if front.height(eye.from) < 0.0 {
        (segment, front) = (Segment::new(segment.to, segment.from), front.flipped());
    }
    let (height, along) = (front.heights(&[eye.from, eye.to]).from, -front.inward.perp());
    let behind =
        (height >= world.terrain().face_depth()).then(|| front.flipped().grown(world.touch() - edge.depth));
    // An edge that is seen almost end on has almost no area behind it, but it still hides what is past its far end.
    let past_the_end = [(segment.from, segment.to, along), (segment.to, segment.from, -along)]
        .into_iter()
        .filter(|_| height > 0.0 && height < END_ON * world.epsilon())
        .find(|&(on, _, inward)| {
            HalfPlane { on, inward }.heights(&[eye.from, eye.to]).to < -world.terrain().face_depth()
        })
        .map(|(_, on, inward)| HalfPlane { on, inward });
    behind.into_iter().chain(past_the_end).map(move |half_plane| (segment, half_plane))
}

/// The area that the disc sweeps, limited to the guard's range: the points within `radius` of `path` and within
/// `range` of `apex`. It is convex.
struct SweptDisc {
    path: Segment,
    radius: f64,
    apex: Vec2,
    range: f64,
}

impl SweptDisc {
    /// The fractions of `line` that are inside this area.
    fn clip(&self, line: Segment) -> Option<Span> {
        line.within(self.path, self.radius)?.overlap(line.within_disc(self.apex, self.range)?)
    }

    /// A point well inside this area, or `None` if the area is empty.
    fn middle(&self) -> Option<Vec2> {
        let line = Segment::new(self.apex, self.apex + self.path.gap_from(self.apex));
        let depths = Span::instant(line.length()).grown(self.radius).overlap(Span::new(0.0, self.range))?;
        Some(line.along(depths.middle()))
    }

    /// Whether `piece` overlaps this area. Unless one of its sides crosses the area, it holds all of the area or
    /// none.
    fn meets(&self, piece: &Convex) -> bool {
        self.middle()
            .is_some_and(|it| piece.encloses(it) || piece.sides().any(|side| self.clip(side).is_some()))
    }

    /// A point well inside both this area and `piece`, which must overlap it. The overlap is convex, so the mean of
    /// several points in it will do.
    fn point_in(&self, piece: &Convex) -> Vec2 {
        let inside_from = |side: Segment| {
            let start = side.at(self.clip(side)?.middle());
            let across =
                Segment::new(start, start + side.delta().normalize_or_zero().perp() * 2.0 * self.radius);
            let in_piece = |span: Span, side: Segment| {
                span.where_not_negative(side.side(across.from).max(0.0), side.side(across.to))
            };
            let inside = self.clip(across).and_then(|span| piece.sides().try_fold(span, in_piece));
            Some(across.at(inside.map_or(0.0, Span::middle)))
        };
        let points =
            piece.sides().filter_map(inside_from).chain(self.middle().filter(|&it| piece.encloses(it)));
        let (sum, count) = points.fold((Vec2::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
        sum / count
    }
}
