//! When a guard sees every point of a plot of ground.
//!
//! Proofs rest on this, so it errs only towards "not all of it". `docs/design/proofs.md` has the argument.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::geometry::{Convex, HalfPlane, Polygon, Rect, Segment, Span, Spans, Vec2, direction};
use crate::model::World;
use crate::patrol::Leg;
use crate::senses::{Cone, Sense, SenseKind};
use crate::terrain::{Barriers, Edge, Region};

/// A wall that the plot touches is known not to hide it only if the eye is this steeply in front of the wall.
const STEEP: f64 = 1e-3;
/// Time is divided until the cone moves by less than this share of the plot's size.
const GRAIN: f64 = 1.0 / 16.0;
/// No leg is divided into parts that are a smaller share of it than this, which bounds the depth of the division.
const FINEST: f64 = 1e-12;
/// The work on one guard after which no more of his time is divided, and the rest is left in doubt.
const MOST_WORK: u64 = 20_000;

/// A convex piece of ground. Its corners are measured from the middle of the bounds, which keeps them
/// accurate in a level that is far from the origin.
pub struct Plot<'a> {
    world: &'a World,
    outline: &'a Convex,
    extent: Rect,
    /// False for the ground of another point of the player's disc, which unlike his centre may touch a wall.
    is_kept_off_walls: bool,
}

/// How much of a plot something applies to.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    None,
    /// Or not known to be either of the others.
    Part,
    All,
}

/// What one guard sees of a plot.
#[derive(Default)]
pub struct Watch {
    /// When he sees all of it, cover or no cover.
    pub times: Spans,
    /// Whether a smaller plot might be seen for longer.
    pub is_doubtful: bool,
    pub work: u64,
}

/// How a plot lies in a cone during part of a leg.
struct Bearing {
    /// The guard's walk in that time.
    path: Segment,
    /// Where the cone points in the middle of that time.
    facing: Vec2,
    /// In the guard's frame, no corner is ever farther than this from where it is in the middle of that time.
    sway: f64,
    /// As `Cone::depths` gives them.
    depths: Span,
    /// The plot is never nearer to the cone than this.
    gap: f64,
    /// Whether the cone holds all of the plot throughout.
    is_held: bool,
}

impl<'a> Plot<'a> {
    pub fn new(world: &'a World, outline: &'a Convex) -> Self {
        Self { world, outline, extent: outline.extent(), is_kept_off_walls: true }
    }

    pub fn origin(world: &World) -> Vec2 {
        world.bounds().centre()
    }

    /// How far a corner may be from where it should be. It is far above rounding and far below `touch`.
    pub fn tolerance(world: &World) -> f64 {
        world.touch() / 32.0
    }

    /// `edge` in a plot's terms, and how far rounding may then put its line from the true one.
    pub fn local(world: &World, edge: Segment) -> (Segment, f64) {
        let edge = edge.shifted(-Self::origin(world));
        let is_exact = edge.from.x == edge.to.x || edge.from.y == edge.to.y;
        (
            edge,
            if is_exact {
                0.0
            } else {
                4.0 * f64::EPSILON * edge.from.abs().max(edge.to.abs()).max_element()
            },
        )
    }

    /// The box around the plot and all within `gap` of it, in the level's own terms.
    pub fn surroundings(&self, gap: f64) -> Rect {
        self.extent.shifted(Self::origin(self.world)).grown(gap + self.world.epsilon())
    }

    /// `path` is in the level's own terms.
    pub fn comes_within(&self, path: Segment, gap: f64) -> bool {
        let (path, rounding) = Self::local(self.world, path);
        self.outline.comes_within(path, gap + rounding)
    }

    /// `None` only if no point of the plot is within a few ε of `region`.
    pub fn share_in(&self, region: &Region, work: &mut u64) -> Share {
        let mut share = Share::None;
        for shape in region.near(self.surroundings(3.0 * self.world.epsilon())) {
            match self.share_in_shape(shape, work) {
                Share::All => return Share::All,
                Share::Part => share = Share::Part,
                Share::None => {}
            }
        }
        share
    }

    pub fn share_in_shape(&self, shape: &Polygon, work: &mut u64) -> Share {
        *work += shape.corners().len() as u64;
        if shape.edges().any(|edge| self.comes_within(edge, 3.0 * self.world.epsilon())) {
            Share::Part
        } else if shape.contains(self.outline.0[0] + Self::origin(self.world), 0.0) {
            Share::All
        } else {
            Share::None
        }
    }

    /// Whether one of `barriers` lies between all of `path` and all of the plot.
    pub fn is_screened_from(&self, path: Segment, barriers: &Barriers, work: &mut u64) -> bool {
        let (world, eye) = (self.world, path.shifted(-Self::origin(self.world)));
        barriers.near(self.surroundings(0.0).union(path.extent())).any(|edge| {
            *work += 1;
            let (edge, rounding) = Self::local(world, edge.segment);
            let Some(line) = HalfPlane::left_of(edge) else { return false };
            let front = if line.height(eye.from) < 0.0 { line.flipped() } else { line };
            let crosses = |sight: Segment| {
                let ends = HalfPlane::left_of(sight).map(|line| line.heights(&[edge.from, edge.to]));
                ends.is_some_and(|ends| ends.from < -3.0 * world.epsilon() && ends.to > 3.0 * world.epsilon())
            };
            front.heights(&[eye.from, eye.to]).from > 2.0 * world.terrain().face_depth() + rounding
                && front.heights(&self.outline.0).to + rounding <= 4.0 * Self::tolerance(world)
                && self.sight_lines(eye).all(crosses)
        })
    }

    /// Whether some point of the plot may be within `radius` of a point of `path`, with none of `edges` touching
    /// the line between them.
    pub fn may_reach(
        &self,
        path: Segment,
        radius: f64,
        edges: impl Iterator<Item = Segment>,
        work: &mut u64,
    ) -> bool {
        let (world, radius) = (self.world, radius + 3.0 * self.world.epsilon());
        if self.comes_within(path, 3.0 * world.terrain().face_depth()) {
            return self.comes_within(path, radius);
        }
        // A line from inside leaves by a side that faces the path, so only those sides need be looked at.
        let (path, rounding) = Self::local(world, path);
        let faces_it =
            |side: &Segment| side.side(path.from).min(side.side(path.to)) <= world.epsilon() * side.length();
        let near = |side: Segment| Some((side, Spans::from(side.within(path, radius + rounding)?)));
        let mut open: SmallVec<[_; 6]> = self.outline.sides().filter(faces_it).filter_map(near).collect();
        for edge in edges {
            if open.is_empty() {
                break;
            }
            *work += 1;
            let (edge, rounding) = Self::local(world, edge);
            for (side, fractions) in &mut open {
                let gap = world.touch() / 2.0 - rounding;
                let touching = side.within(edge, gap).filter(|_| gap > 0.0);
                let hidden = self.behind(edge, rounding, path, *side);
                touching.into_iter().chain(hidden).for_each(|span| fractions.remove(span));
            }
            open.retain(|it| !it.1.is_empty());
        }
        !open.is_empty()
    }

    /// The fractions of `side` whose lines to every point of `path` cross `edge`.
    fn behind(&self, edge: Segment, rounding: f64, path: Segment, side: Segment) -> Option<Span> {
        let edge = if edge.side(path.from) < 0.0 { Segment::new(edge.to, edge.from) } else { edge };
        let front = HalfPlane::left_of(edge)?;
        if front.heights(&[path.from, path.to]).from <= 2.0 * self.world.terrain().face_depth() + rounding {
            return None;
        }
        let beyond = |point| -front.height(point) - rounding;
        let span = Span::WHOLE.where_not_negative(beyond(side.from), beyond(side.to))?;
        [path.from, path.to].into_iter().try_fold(span, |span, eye| {
            let [right, left] = [edge.from, edge.to].map(|end| Segment::new(eye, end));
            span.where_not_negative(right.side(side.from), right.side(side.to))?
                .where_not_negative(-left.side(side.from), -left.side(side.to))
        })
    }

    /// Whether some point of the plot that is in all of `half_planes`, which are in the level's own terms, may have
    /// room for the player.
    pub fn may_have_room_in(&self, half_planes: &[HalfPlane]) -> bool {
        let (world, origin) = (self.world, Self::origin(self.world));
        let part = half_planes.iter().fold(self.outline.clone(), |part, side| {
            part.clipped(|point| side.height(point + origin) + world.epsilon())
        });
        let fills_it = |edge: &Edge| {
            let (edge, rounding) = Self::local(world, edge.segment);
            part.0.iter().all(|&corner| {
                edge.gap_from(corner).length() + rounding + world.touch() < world.terrain().clearance()
            })
        };
        !part.0.is_empty()
            && !world.terrain().solid().near(self.surroundings(world.terrain().clearance())).any(fills_it)
    }

    /// When `sense` senses a player who is anywhere on the plot, during `legs`.
    pub fn watch(&self, sense: &Sense, legs: &[Leg]) -> Watch {
        let (world, around, mut watch) = (self.world, self.surroundings(0.0), Watch::default());
        let (mut cone, mut radius) = (Cow::Borrowed(&sense.cone), sense.sure_radius(world.epsilon()));
        for (index, shape) in world.occluders().dark.indexed_near(self.surroundings(3.0 * world.epsilon())) {
            let share = self.share_in_shape(shape, &mut watch.work);
            if sense.kind.is_sight() && share != Share::None {
                cone = Cow::Owned(cone.limited(world.occluders().dark_sight[index] * sense.cone.range));
                watch.is_doubtful |= share == Share::Part;
                // The dark goes by how far off his centre is.
                radius = 0.0;
            }
        }
        for leg in legs.iter().filter(|leg| leg.time.length() > 0.0 && leg.view.overlaps(&around)) {
            let leg = &leg.aimed(sense.aim);
            if sense.kind == SenseKind::Beam {
                self.watch_beam(cone.range, radius, leg, &mut watch);
                continue;
            }
            self.follow(&cone, leg, Span::WHOLE, Share::Part, &mut watch);
            if radius > 0.0 {
                self.follow_disc(&cone, radius, leg, Span::WHOLE, &mut watch);
            }
        }
        watch.work += legs.len() as u64 / 4;
        watch
    }

    /// A beam of this `length` hits the player wherever he is on the plot if all of the plot is within `radius` of it.
    fn watch_beam(&self, length: f64, radius: f64, leg: &Leg, watch: &mut Watch) {
        let beam = Segment::new(leg.path.from, leg.path.from + leg.facing * length);
        let (local, rounding) = Self::local(self.world, beam);
        if self.outline.0.iter().all(|&corner| local.gap_from(corner).length() + rounding < radius) {
            watch.times.add(leg.time);
        } else {
            watch.is_doubtful |= radius > 0.0 && self.comes_within(beam, radius);
        }
    }

    /// How the plot lies in `cone` in the middle of the `part` of `leg`.
    fn bearing(&self, cone: &Cone, leg: &Leg, part: Span) -> Bearing {
        let path = leg.path.part(part);
        let eye = path.at(0.5) - Self::origin(self.world);
        let offsets = self.outline.0.iter().map(|&corner| corner - eye);
        let farthest = offsets.clone().map(Vec2::length_squared).fold(0.0, f64::max).sqrt() + path.length();
        let turn = if cone.is_round() { 0.0 } else { leg.turn.abs() * part.length() };
        let (sway, facing) =
            ((path.length() + turn * farthest) / 2.0, direction(leg.heading + leg.turn * part.middle()));
        let (depths, distance) = (cone.depths(facing, offsets), self.extent.distance(eye));
        Bearing {
            path,
            facing,
            sway,
            depths,
            gap: (-depths.to).max(distance - cone.range) - sway,
            is_held: depths.from - sway > 2.0 * self.world.epsilon() + 1e-11 * farthest,
        }
    }

    fn is_worth_dividing(&self, sway: f64, part: Span, watch: &Watch) -> bool {
        sway > GRAIN * self.extent.size().max_element() && part.length() > FINEST && watch.work <= MOST_WORK
    }

    /// As `follow`, for the points of the player's disc that are the likeliest to be seen when his centre is not.
    fn follow_disc(&self, cone: &Cone, radius: f64, leg: &Leg, part: Span, watch: &mut Watch) {
        let (world, own) = (self.world, self.bearing(cone, leg, part));
        watch.work += 3;
        let time = leg.time.part(part);
        if own.gap > radius || watch.times.iter().any(|it| it.from <= time.from && time.to <= it.to) {
            return;
        }
        let to_eye = own.path.at(0.5) - Self::origin(world) - self.extent.centre();
        let across = to_eye.normalize_or_zero().perp() * radius;
        let inwards = cone.ways_in(own.facing, -to_eye).map(|it| it.clamp_length_max(radius));
        let is_seen = inwards.chain([across, -across]).any(|shift| {
            let outline = Convex(self.outline.0.iter().map(|&it| it + shift).collect());
            let plot = Plot { is_kept_off_walls: false, ..Plot::new(world, &outline) };
            watch.work += 2;
            plot.bearing(cone, leg, part).is_held
                && plot.share_in_line_with(own.path, &mut watch.work) == Share::All
        });
        if is_seen {
            return watch.times.add(time);
        }
        let disc = Convex(self.extent.grown(radius).corners().into_iter().collect());
        if Plot::new(world, &disc).is_screened_from(own.path, &world.occluders().ever_opaque, &mut watch.work)
        {
            return;
        }
        watch.is_doubtful = true;
        if self.is_worth_dividing(own.sway / 4.0, part, watch) {
            for half in [Span::new(part.from, part.middle()), Span::new(part.middle(), part.to)] {
                self.follow_disc(cone, radius, leg, half, watch);
            }
        }
    }

    /// `in_line` is how much of the plot is known to have no wall before it during the `part` of `leg`.
    fn follow(&self, cone: &Cone, leg: &Leg, part: Span, mut in_line: Share, watch: &mut Watch) {
        watch.work += 3;
        let Bearing { path, sway, depths, gap, is_held, .. } = self.bearing(cone, leg, part);
        if gap > 0.0 {
            return;
        }
        if in_line == Share::Part && (part == Span::WHOLE || is_held && !path.is_point()) {
            in_line = self.share_in_line_with(path, &mut watch.work);
        }
        let is_hopeless =
            depths.from + sway <= 2.0 * self.world.epsilon() || in_line == Share::Part && path.is_point();
        match in_line {
            Share::None => {}
            Share::All if is_held => watch.times.add(leg.time.part(part)),
            _ if is_hopeless || !self.is_worth_dividing(sway, part, watch) => watch.is_doubtful = true,
            _ => {
                watch.is_doubtful = true;
                for half in [Span::new(part.from, part.middle()), Span::new(part.middle(), part.to)] {
                    self.follow(cone, leg, half, in_line, watch);
                }
            }
        }
    }

    /// How much of the plot has no wall between it and any point of `path`.
    fn share_in_line_with(&self, path: Segment, work: &mut u64) -> Share {
        let (world, eye) = (self.world, path.shifted(-Self::origin(self.world)));
        let mut points: SmallVec<[Vec2; 8]> = self.outline.0.iter().copied().collect();
        points.extend([eye.from, eye.to]);
        let hull_sides =
            self.sight_lines(eye).chain(self.outline.sides()).chain([eye]).filter_map(HalfPlane::left_of);
        let hull: SmallVec<[_; 20]> = hull_sides.map(|line| (line, line.heights(&points))).collect();
        // What is on a wall's edge is hidden by it, but what is on a screen's is not.
        let backs = if self.is_kept_off_walls { self.backs(eye) } else { SmallVec::new() };
        *work += 8;
        let is_harmless = |edge: Segment, rounding: f64| {
            let (ends, margin) = ([edge.from, edge.to], world.epsilon() + rounding);
            let is_apart = |a: Span, b: Span| a.from > b.to + margin || b.from > a.to + margin;
            let by_its_own_line = HalfPlane::left_of(edge).is_some_and(|line| {
                let eyes = line.heights(&[eye.from, eye.to]);
                let is_stood_on = eyes.from.abs().max(eyes.to.abs()) + margin < world.terrain().face_depth();
                is_stood_on || is_apart(line.heights(&points), Span::new(0.0, 0.0))
            });
            by_its_own_line
                || hull.iter().any(|&(line, heights)| is_apart(heights, line.heights(&ends)))
                || backs.iter().any(|back| back.heights(&ends).to + rounding <= 8.0 * Self::tolerance(world))
        };
        let mut nearby = world
            .occluders()
            .ever_opaque
            .near(self.surroundings(0.0).union(path.extent().grown(world.epsilon())));
        let is_clear = nearby.all(|edge| {
            *work += 2;
            let (edge, rounding) = Self::local(world, edge.segment);
            is_harmless(edge, rounding)
        });
        match is_clear {
            true => Share::All,
            false if self.is_screened_from(path, &world.occluders().ever_opaque, work) => Share::None,
            false => Share::Part,
        }
    }

    /// Half-planes that the plot touches from inside, with `eye` well inside. No sight line leaves them.
    fn backs(&self, eye: Segment) -> SmallVec<[HalfPlane; 8]> {
        let world = self.world;
        let walls = world
            .occluders()
            .ever_opaque
            .near(self.surroundings(0.0))
            .take(16)
            .map(|edge| Self::local(world, edge.segment).0);
        let lines = self.outline.sides().chain(walls).filter_map(HalfPlane::left_of);
        let least = STEEP * self.extent.union(eye.extent()).size().length() + world.terrain().face_depth();
        let is_back = |line: &HalfPlane| {
            line.heights(&[eye.from, eye.to]).from > least
                && line.heights(&self.outline.0).from >= -4.0 * Self::tolerance(world)
        };
        lines.flat_map(|line| [line, line.flipped()]).filter(is_back).collect()
    }

    fn sight_lines(&self, eye: Segment) -> impl Iterator<Item = Segment> {
        let eyes = [eye.from, eye.to].into_iter().take(if eye.is_point() { 1 } else { 2 });
        eyes.flat_map(|eye| self.outline.0.iter().map(move |&corner| Segment::new(eye, corner)))
    }
}
