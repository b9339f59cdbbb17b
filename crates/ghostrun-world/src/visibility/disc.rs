//! Sight of a player with a `visible_radius`, who is seen as soon as any point of that disc is.
//!
//! At one instant this is polygon clipping: the shadows are cut out of the cone, and what is left either meets the
//! disc or does not. A point where it does is a *witness*. Time is bisected until each part is settled in one of
//! two ways. It is seen if a point that moves steadily from the witness at its start to the one at its end is seen
//! throughout, which the exact test for a point decides. It is unseen if nothing that the guard could see at any
//! moment of it meets the ground that the disc sweeps.

use smallvec::{SmallVec, smallvec};

use super::VisibilityQuery;
use super::senses::Look;
use crate::geometry::{Convex, HalfPlane, Segment, Span, Spans, Vec2, direction};
use crate::model::World;
use crate::senses::Cone;
use crate::terrain::Edge;

/// Fractions are not divided below this, which bounds the depth of the bisection.
const FINEST: f64 = 4.0 * f64::EPSILON;
/// The ground that may be seen is seldom in more pieces than this.
const MANY_PIECES: usize = 16;
/// An eye that is within this many ε of an edge's line sees it end on.
const END_ON: f64 = 1e4;

/// How the motion of the guard is paired with that of the disc.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    /// They run their courses together.
    Together,
    /// Each place of the disc is tested against all that the guard does, which may find more than he sees.
    AnyMoment,
}

/// One cone's look at a disc.
pub(super) struct DiscLook<'a> {
    pub cone: &'a Cone,
    /// Its leg faces the way that the cone does, and its target is the disc's centre.
    pub look: Look<'a>,
    pub radius: f64,
    pub timing: Timing,
}

/// The points on the inner side of every one of these half-planes are hidden.
type Shadow = SmallVec<[HalfPlane; 6]>;

/// The bisection of one look.
struct Search<'a, 'w> {
    visibility: &'a mut VisibilityQuery<'w>,
    disc: DiscLook<'a>,
    /// All that could lie between the eye and the disc.
    edges: &'a [Edge],
    seen: Spans,
}

impl VisibilityQuery<'_> {
    /// The fractions, among `near`, at which some point of the disc is in the cone with none of `edges` in between.
    pub(super) fn disc_in_view(&mut self, mut disc: DiscLook<'_>, edges: &[Edge], near: &Spans) -> Spans {
        // The slack in clearance lets the disc poke through a thin wall, so it is cut back, and the cone grows instead.
        let inner = disc.radius.min(self.world.terrain().clearance().max(disc.radius - self.world.epsilon()));
        (disc.look.slack, disc.radius) = (disc.look.slack + disc.radius - inner, inner);
        let mut search = Search { visibility: self, disc, edges, seen: Spans::default() };
        for &span in near.iter() {
            let ends = [span.from, span.to].map(|at| search.witness(Span::instant(at)));
            search.settle(span, ends);
        }
        search.seen
    }
}

impl<'a> Search<'a, '_> {
    /// `ends` are the witnesses at the ends of `span`, where the disc is seen there.
    fn settle(&mut self, span: Span, ends: [Option<Vec2>; 2]) {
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
        let (look, is_together) = (self.look_during(span), self.disc.timing == Timing::Together);
        let eye_motion = look.eye.length() + look.leg.turn.abs() * look.part.length() * self.farthest(look);
        let is_brief = match is_together {
            true => look.target.length() + eye_motion <= look.slack,
            false => look.target.length() <= look.slack + eye_motion,
        };
        // While the eye moves at all, a seam between shadows can look like a slit. Only a witness rules that out.
        let is_certain = ends != [None, None] || !is_together || look.eye.is_point();
        if is_brief && is_certain {
            return self.seen.add(span);
        }
        if is_brief && look.eye.length() <= self.visibility.world.touch() || span.length() <= FINEST {
            return self.seen.extend(is_certain.then_some(span));
        }
        let middle = self.witness(Span::instant(span.middle()));
        self.settle(Span::new(span.from, span.middle()), [ends[0], middle]);
        self.settle(Span::new(span.middle(), span.to), [middle, ends[1]]);
    }

    fn look_during(&self, span: Span) -> Look<'a> {
        let look = self.disc.look;
        match self.disc.timing {
            Timing::Together => look.during(span),
            Timing::AnyMoment => Look { target: look.target.part(span), ..look },
        }
    }

    /// No point of the disc that is in range is farther from the eye than this.
    fn farthest(&self, look: Look<'_>) -> f64 {
        let (offset, eye) = (look.offset(), look.eye.length());
        (offset.from.length().max(offset.to.length()) + self.disc.radius).min(self.disc.cone.range) + eye
    }

    /// The disc is convex, so a point that moves steadily between two witnesses stays on it.
    fn is_seen_throughout(&mut self, span: Span, witness: Segment) -> bool {
        let look = self.look_during(span);
        let seen = match self.disc.timing {
            Timing::Together => {
                self.visibility.in_cone_past(self.disc.cone, Look { target: witness, ..look }, self.edges)
            }
            Timing::AnyMoment => {
                self.visibility.in_cone_on(self.disc.cone, look.leg, witness, look.slack, self.edges.iter())
            }
        };
        *seen == [Span::WHOLE]
    }

    /// A point that the disc sweeps during `span` and that the guard might see then. For an instant it is exact.
    fn witness(&mut self, span: Span) -> Option<Vec2> {
        let look = self.look_during(span);
        let has_moved = self.disc.timing == Timing::Together && !look.eye.is_point();
        if has_moved {
            // In the guard's own frame a player who keeps pace with him stands still, which is a far closer bound.
            self.visible_point(Look { eye: Segment::point(Vec2::ZERO), target: look.offset(), ..look }, &[])?;
        }
        self.visible_point(look, self.edges)
    }

    fn visible_point(&mut self, look: Look<'_>, edges: &[Edge]) -> Option<Vec2> {
        // Measured from the disc, the clipping stays accurate in a level that is far from the origin.
        let (origin, cone, radius) = (look.target.from, self.disc.cone, self.disc.radius);
        let (eye, growth) = (look.eye.shifted(-origin), look.slack + look.eye.length() / 2.0);
        let lens =
            Lens { path: look.target.shifted(-origin), radius, eye: eye.at(0.5), range: cone.range + growth };
        let swing = look.leg.turn.abs() * look.part.length() / 2.0 * self.farthest(look);
        let facing = match look.leg.turn {
            0.0 => look.leg.facing,
            turn => direction(look.leg.heading + turn * look.part.middle()),
        };
        let frame = Convex(lens.path.extent().grown(2.0 * radius).corners().into_iter().collect());
        let mut pieces: Pieces = cone.clip(&frame, lens.eye, facing, growth + swing).collect();
        pieces.retain(|piece| lens.meets(piece));
        self.visibility.work += 8;
        if pieces.is_empty() {
            return None;
        }
        let (world, middle) = (self.visibility.world, Segment::new(look.eye.at(0.5), look.target.at(0.5)));
        let spread = radius + look.eye.length().max(look.target.length()) / 2.0 + world.epsilon();
        let near: Edges =
            edges.iter().filter(|it| it.segment.comes_within(middle, spread)).copied().collect();
        self.visibility.work += edges.len() as u64 / 2;
        for shadow in shadows(world, &near, look.eye, origin) {
            // Over a long stretch it is quicker to divide the time than to go on.
            if pieces.is_empty() || pieces.len() > MANY_PIECES && spread > 2.0 * radius + world.epsilon() {
                break;
            }
            self.visibility.work += 1 + pieces.len() as u64;
            pieces = pieces.into_iter().flat_map(|piece| outside(piece, &shadow, &lens)).collect();
        }
        pieces.first().map(|piece| lens.point_in(piece) + origin)
    }
}

pub(super) type Edges = SmallVec<[Edge; 16]>;
type Pieces = SmallVec<[Convex; 4]>;

/// The convex parts of `piece` that are outside `shadow` and meet `lens`. `piece` itself meets it.
fn outside(piece: Convex, shadow: &Shadow, lens: &Lens) -> Pieces {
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
    // A shadow that misses the lens would only cut the piece up for nothing.
    if !lens.meets(&hidden) {
        return smallvec![piece];
    }
    parts.retain(|it| lens.meets(it));
    parts
}

/// What `edges` hide from every point of `eye`, measured from `origin`.
///
/// Each edge hides a convex shape. If the eye moves, two edges that meet leave a sliver between their shapes, which is
/// hidden by one or by the other as he goes. So each such pair also casts a shadow as one.
fn shadows(world: &World, edges: &[Edge], eye: Segment, origin: Vec2) -> impl Iterator<Item = Shadow> {
    let eye = eye.shifted(-origin);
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
    // A pair closes any gap narrower than ε, so the tiny edges that do that are left out.
    let faces =
        faces.take_while(move |_| !eye.is_point()).filter(move |it| it.0.length() > 2.0 * world.epsilon());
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

/// `edge` turned so that `eye` is on its left, with each half-plane in which it hides all that is between its ends.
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
    // An edge that is seen almost end on has next to nothing behind it, but it still hides what is past its far end.
    let past_the_end = [(segment.from, segment.to, along), (segment.to, segment.from, -along)]
        .into_iter()
        .filter(|_| height > 0.0 && height < END_ON * world.epsilon())
        .find(|&(on, _, inward)| {
            HalfPlane { on, inward }.heights(&[eye.from, eye.to]).to < -world.terrain().face_depth()
        })
        .map(|(_, on, inward)| HalfPlane { on, inward });
    behind.into_iter().chain(past_the_end).map(move |half_plane| (segment, half_plane))
}

/// The ground within `radius` of `path` that is also within `range` of `eye`. It is convex.
struct Lens {
    path: Segment,
    radius: f64,
    eye: Vec2,
    range: f64,
}

impl Lens {
    /// The fractions of `line` that are in it.
    fn clip(&self, line: Segment) -> Option<Span> {
        line.within(self.path, self.radius)?.overlap(line.within_disc(self.eye, self.range)?)
    }

    /// A point well inside it, unless it is empty.
    fn middle(&self) -> Option<Vec2> {
        let line = Segment::new(self.eye, self.eye + self.path.gap_from(self.eye));
        let depths = Span::instant(line.length()).grown(self.radius).overlap(Span::new(0.0, self.range))?;
        Some(line.along(depths.middle()))
    }

    /// Unless a side of `piece` crosses the lens, the piece holds all of it or none of it.
    fn meets(&self, piece: &Convex) -> bool {
        self.middle()
            .is_some_and(|it| piece.encloses(it) || piece.sides().any(|side| self.clip(side).is_some()))
    }

    /// A point that is well inside both this and a `piece` that meets it.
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
