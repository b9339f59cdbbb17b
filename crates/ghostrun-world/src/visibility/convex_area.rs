//! The certainly-seen test over time: when a guard sees every point of a convex area.
//!
//! Proofs of impossibility rest on this, so every test here errs in the player's favour: towards "not all of it is
//! seen" and "the player may reach it". `docs/design/proofs.md` has the argument.
//!
//! A cone is a union of convex pieces, so it holds a convex area if one piece holds all of the area's corners. A
//! leg of the guard's routine is bisected until the cone moves so little that this is true throughout a part. The
//! area is in line of sight if no edge meets the convex hull of the area and the eye's path.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::geometry::{Convex, HalfPlane, Polygon, Rect, Segment, Span, Spans, Vec2, direction};
use crate::model::World;
use crate::patrol::Leg;
use crate::senses::{Cone, Sense, SenseKind};
use crate::terrain::{Barriers, Edge, Region};

/// A wall that the area touches is known not to hide the area only if the eye is in front of the wall by at least
/// this slope: its height above the wall's line, divided by its distance.
const MIN_SLOPE: f64 = 1e-3;
/// A leg is bisected until the cone moves by less than this fraction of the area's size.
const RESOLUTION: f64 = 1.0 / 12.0;
/// A point that is this many ε outside a cone or a beam counts as inside. The verifier refuses a player who comes that
/// near. The growth lets an area be held that touches the cone's outline or apex, or that lies along a beam.
const GROWTH: f64 = 0.1;
/// A part of a leg that is this small a fraction of it is not bisected, which bounds the depth of the recursion.
const MIN_FRACTION: f64 = 1e-12;
/// After this much work on one sense, bisection stops and the remaining time is left undecided.
const MAX_WORK: u64 = 20_000;

/// A convex area of the floor, about which a proof asks questions.
///
/// Its corners are in *local coordinates*, which are relative to [`ConvexArea::origin`]. That keeps them accurate in a
/// level that is far from (0, 0).
pub struct ConvexArea<'a> {
    world: &'a World,
    outline: &'a Convex,
    extent: Rect,
    /// The length that sets how precisely times are found.
    size: f64,
    /// Whether the area holds positions of the player's centre, which never touches a wall. It is false for an area
    /// that has been shifted to another point of the player's disc.
    is_kept_off_walls: bool,
    /// Whether sightings are given up as soon as one is doubtful.
    stops_at_doubt: bool,
}

/// How much of an area has some property, such as being in cover.
#[derive(Clone, Copy, PartialEq)]
pub enum Portion {
    /// Certainly no point of the area.
    None,
    /// Some of the area, or an amount that could not be decided.
    Part,
    /// Certainly every point of the area.
    All,
}

/// When one sense of a guard certainly senses a whole area.
#[derive(Default)]
pub struct AreaSightings {
    /// The times at which every point of the area is sensed, ignoring cover.
    pub times: Spans,
    /// The parts of `times` at which the guard senses a point of the player's disc and perhaps not his centre. Each
    /// comes with that point's offset from the centre.
    pub shifted: Vec<(Span, Vec2)>,
    /// Whether some time was left undecided, so that a smaller area might be sensed for longer.
    pub is_doubtful: bool,
    /// The work that finding these times took.
    pub work: u64,
}

/// Where an area lies relative to a cone, during part of a leg.
struct Placement {
    /// The guard's path in that time.
    path: Segment,
    /// The unit vector along the cone's axis in the middle of that time.
    facing: Vec2,
    /// In the guard's frame, no corner of the area is ever farther than this from where it is in the middle of that
    /// time.
    max_motion: f64,
    /// How deep the area is in the cone in the middle of that time. See [`Cone::depths`].
    depths: Span,
    /// A lower bound on the distance from the area to the cone, throughout that time.
    gap: f64,
    /// Whether the cone holds all of the area throughout that time.
    is_held: bool,
}

impl<'a> ConvexArea<'a> {
    /// The area inside `outline`, which is in local coordinates.
    pub fn new(world: &'a World, outline: &'a Convex) -> Self {
        let extent = outline.extent();
        Self {
            world,
            outline,
            extent,
            size: extent.size().max_element(),
            is_kept_off_walls: true,
            stops_at_doubt: false,
        }
    }

    /// The same area, whose sightings are timed as precisely as those of an area of this `size`.
    pub fn timed_as(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// The same area, for a caller who needs its sightings only if none is doubtful. Otherwise some are left out.
    pub fn until_doubt(self) -> Self {
        Self { stops_at_doubt: true, ..self }
    }

    /// Whether this area came from [`ConvexArea::until_doubt`].
    pub fn stops_at_doubt(&self) -> bool {
        self.stops_at_doubt
    }

    /// The area's corners, in local coordinates.
    pub fn outline(&self) -> &'a Convex {
        self.outline
    }

    /// The width of a strip along a cone of no width, or along a beam, that the cone or the beam certainly holds.
    pub fn thin_strip(world: &World) -> f64 {
        GROWTH * world.epsilon()
    }

    /// The origin of local coordinates: the centre of the level's bounds.
    pub fn origin(world: &World) -> Vec2 {
        world.bounds().centre()
    }

    /// How far a computed corner may be from its true position. It is far above rounding error and far below
    /// [`World::touch`].
    pub fn tolerance(world: &World) -> f64 {
        world.touch() / 32.0
    }

    /// `edge` in local coordinates, and how far rounding may have moved its line. A line along an axis does not
    /// move.
    pub fn local(world: &World, edge: Segment) -> (Segment, f64) {
        let edge = edge.shifted(-Self::origin(world));
        let is_exact = edge.from.x == edge.to.x || edge.from.y == edge.to.y;
        let rounding = 4.0 * f64::EPSILON * edge.from.abs().max(edge.to.abs()).max_element();
        (edge, if is_exact { 0.0 } else { rounding })
    }

    /// A box around every point within `gap` of the area, in the level's coordinates.
    pub fn surroundings(&self, gap: f64) -> Rect {
        self.extent.shifted(Self::origin(self.world)).grown(gap + self.world.epsilon())
    }

    /// Whether `path`, which is in the level's coordinates, may come within `gap` of the area.
    pub fn comes_within(&self, path: Segment, gap: f64) -> bool {
        let (path, rounding) = Self::local(self.world, path);
        self.outline.comes_within(path, gap + rounding)
    }

    /// How much of the area is in `region`. The answer is "none" only if no point is even within a few ε of it.
    pub fn portion_in(&self, region: &Region, work: &mut u64) -> Portion {
        let mut share = Portion::None;
        for shape in region.near(self.surroundings(3.0 * self.world.epsilon())) {
            match self.portion_in_shape(shape, work) {
                Portion::All => return Portion::All,
                Portion::Part => share = Portion::Part,
                Portion::None => {}
            }
        }
        share
    }

    /// How much of the area is in `shape`. The answer is "none" only if no point is even within a few ε of it.
    pub fn portion_in_shape(&self, shape: &Polygon, work: &mut u64) -> Portion {
        *work += shape.corners().len() as u64;
        if shape.edges().any(|edge| self.comes_within(edge, 3.0 * self.world.epsilon())) {
            Portion::Part
        } else if shape.contains(self.outline.0[0] + Self::origin(self.world), 0.0) {
            Portion::All
        } else {
            Portion::None
        }
    }

    /// Whether a single edge of `barriers` certainly lies between every point of `path` and every point of the
    /// area.
    fn is_hidden_from(&self, path: Segment, barriers: &Barriers, work: &mut u64) -> bool {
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

    /// Whether some point of the area may be within `radius` of a point of `path`, with none of `edges` touching
    /// the line between the two. `path` and `edges` are in the level's coordinates.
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
        // A line from inside the area leaves it through a side that faces the path, so only those sides are tested.
        // `open` holds the fractions of each that are near enough and not yet known to be blocked.
        let (path, rounding) = Self::local(world, path);
        let faces_path =
            |side: &Segment| side.side(path.from).min(side.side(path.to)) <= world.epsilon() * side.length();
        let near = |side: Segment| Some((side, Spans::from(side.within(path, radius + rounding)?)));
        let mut open: SmallVec<[_; 6]> = self.outline.sides().filter(faces_path).filter_map(near).collect();
        for edge in edges {
            if open.is_empty() {
                break;
            }
            *work += 1;
            let (edge, rounding) = Self::local(world, edge);
            for (side, fractions) in &mut open {
                let gap = world.touch() / 2.0 - rounding;
                let touching = side.within(edge, gap).filter(|_| gap > 0.0);
                let hidden = self.hidden_fractions(edge, rounding, path, *side);
                touching.into_iter().chain(hidden).for_each(|span| fractions.remove(span));
            }
            open.retain(|(_, fractions)| !fractions.is_empty());
        }
        !open.is_empty()
    }

    /// The fractions of `side` from which the lines to every point of `path` cross `edge`. `rounding` is the
    /// possible error in the line of `edge`.
    fn hidden_fractions(&self, edge: Segment, rounding: f64, path: Segment, side: Segment) -> Option<Span> {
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

    /// Whether the player may fit at some point of the area.
    pub fn may_have_room(&self) -> bool {
        let world = self.world;
        let covers_it = |edge: &Edge| {
            let (edge, rounding) = Self::local(world, edge.segment);
            self.outline.0.iter().all(|&corner| {
                edge.gap_from(corner).length() + rounding + world.epsilon() < world.terrain().clearance()
            })
        };
        !self.outline.0.is_empty()
            && !world.terrain().solid().near(self.surroundings(world.terrain().clearance())).any(covers_it)
    }

    /// The times during `legs` at which `sense` certainly senses the player, wherever he is in the area.
    pub fn certain_sightings(&self, sense: &Sense, legs: &[Leg]) -> AreaSightings {
        let (world, around) = (self.world, self.surroundings(0.0));
        let mut sightings = AreaSightings::default();
        let mut cone = Cow::Borrowed(&sense.cone);
        let mut radius = sense.certain_radius(world.epsilon());
        // If any of the area may be dark, only the shortened cone is certain.
        for (index, shape) in world.occluders().dark.indexed_near(self.surroundings(3.0 * world.epsilon())) {
            let share = self.portion_in_shape(shape, &mut sightings.work);
            if sense.kind.is_sight() && share != Portion::None {
                cone = Cow::Owned(cone.limited(world.occluders().dark_sight[index] * sense.cone.range));
                sightings.is_doubtful |= share == Portion::Part;
                // The range in the dark is measured to the player's centre.
                radius = 0.0;
            }
        }
        for leg in legs.iter().filter(|leg| leg.time.length() > 0.0 && leg.view.overlaps(&around)) {
            let leg = &leg.aimed(sense.aim);
            if sense.kind == SenseKind::Beam {
                self.add_times_in_beam(cone.range, radius.max(GROWTH * world.epsilon()), leg, &mut sightings);
                continue;
            }
            let is_unblocked = sense.kind == SenseKind::Proximity && self.shares_a_floor_with(leg.path);
            let in_line_of_sight = if is_unblocked { Portion::All } else { Portion::Part };
            self.add_times_in_cone(&cone, leg, Span::WHOLE, in_line_of_sight, &mut sightings);
            if radius > 0.0 && self.has_disc_on_ray(&cone, radius, leg, &mut sightings.work) {
                sightings.times.add(leg.time);
            } else if radius > 0.0 {
                self.add_times_disc_in_cone(&cone, radius, leg, Span::WHOLE, &mut sightings);
            }
        }
        sightings.work += legs.len() as u64 / 4;
        sightings
    }

    /// Whether the area and all of `path` are on one floor of a building, or the level has only one.
    fn shares_a_floor_with(&self, path: Segment) -> bool {
        let (floors, centre) = (self.world.terrain().floors(), self.surroundings(0.0).centre());
        let holds_both = |floor: Rect| {
            let inner = floor.grown(-self.world.epsilon());
            let around = self.surroundings(-3.0 * self.world.epsilon());
            [path.from, path.to, centre, around.min, around.max]
                .into_iter()
                .all(|point| inner.contains(point))
        };
        floors.is_empty() || self.world.terrain().floor_at(centre).is_some_and(holds_both)
    }

    /// Adds the time of `leg` if a laser beam of this `length` is within `radius` of every point of the area.
    fn add_times_in_beam(&self, length: f64, radius: f64, leg: &Leg, sightings: &mut AreaSightings) {
        let beam = Segment::new(leg.path.from, leg.path.from + leg.facing * length);
        let (local, rounding) = Self::local(self.world, beam);
        if self.outline.0.iter().all(|&corner| local.gap_from(corner).length() + rounding < radius) {
            sightings.times.add(leg.time);
        } else {
            sightings.is_doubtful |= self.comes_within(beam, radius - GROWTH * self.world.epsilon() * 0.9);
        }
    }

    /// Whether `cone` has no width and keeps still during `leg`, and the player's disc of this `radius` always touches
    /// it where it is in line of sight. Such a cone holds no area, however that is shifted.
    fn has_disc_on_ray(&self, cone: &Cone, radius: f64, leg: &Leg, work: &mut u64) -> bool {
        if cone.half_angle > 0.0 || leg.turn != 0.0 || !leg.path.is_point() {
            return false;
        }
        let apex = leg.path.from + cone.pivot - Self::origin(self.world);
        let ray = Segment::new(apex, apex + leg.facing * cone.range);
        let touched = Convex(self.outline.0.iter().map(|&corner| corner + ray.gap_from(corner)).collect());
        let touched = ConvexArea { is_kept_off_walls: false, ..ConvexArea::new(self.world, &touched) };
        self.outline.0.iter().all(|&corner| ray.gap_from(corner).length() < radius)
            && touched.portion_in_line_of_sight(leg.path, work) == Portion::All
    }

    /// Where the area lies relative to `cone` during the fractions `part` of `leg`.
    fn placement(&self, cone: &Cone, leg: &Leg, part: Span) -> Placement {
        let path = leg.path.part(part);
        let eye = path.at(0.5) - Self::origin(self.world);
        let offsets = self.outline.0.iter().map(|&corner| corner - eye);
        let arms = offsets.clone().map(|offset| (offset - cone.pivot).length_squared());
        let farthest = arms.fold(0.0, f64::max).sqrt() + path.length();
        let turn = if cone.is_round() { 0.0 } else { leg.turn.abs() * part.length() };
        let max_motion = (path.length() + turn * farthest) / 2.0;
        let facing = direction(leg.heading + leg.turn * part.middle());
        let (depths, distance) =
            (cone.depths(facing, offsets.clone()), self.extent.distance(eye + cone.pivot));
        // A turn moves a corner in proportion to its distance from the pivot, and does not change that distance.
        let growth = GROWTH * self.world.epsilon() - 1e-13 * farthest;
        let with_depths = offsets.map(|offset| {
            let swing =
                if turn == 0.0 { 0.0 } else { turn * ((offset - cone.pivot).length() + path.length()) };
            (offset, (path.length() + swing) / 2.0 - growth, path.length() / 2.0 - growth)
        });
        Placement {
            path,
            facing,
            max_motion,
            depths,
            gap: (-depths.to).max(distance - cone.range) - max_motion,
            is_held: depths.from >= -growth && cone.holds_all(facing, with_depths),
        }
    }

    /// Whether to bisect `part` of a leg, during which the area moves by `max_motion` in the guard's frame.
    fn is_worth_dividing(&self, max_motion: f64, part: Span, sightings: &AreaSightings) -> bool {
        max_motion > RESOLUTION * self.size
            && part.length() > MIN_FRACTION
            && sightings.work <= MAX_WORK
            && !self.stops_at_doubt
    }

    /// Adds the times in `part` of `leg` at which some point of the player's disc is certainly seen, even though
    /// his centre may not be.
    ///
    /// It tries the few points of the disc that are likeliest to be seen, by shifting the whole area to each of
    /// them.
    fn add_times_disc_in_cone(
        &self,
        cone: &Cone,
        radius: f64,
        leg: &Leg,
        part: Span,
        sightings: &mut AreaSightings,
    ) {
        let (world, placement) = (self.world, self.placement(cone, leg, part));
        sightings.work += 3;
        let time = leg.time.part(part);
        if placement.gap > radius || sightings.times.iter().any(|it| it.from <= time.from && time.to <= it.to)
        {
            return;
        }
        let to_eye = placement.path.at(0.5) - Self::origin(world) - self.extent.centre();
        let across = to_eye.normalize_or_zero().perp() * radius;
        let inwards = cone.steps_inward(placement.facing, -to_eye).map(|it| it.clamp_length_max(radius));
        let seen = inwards.chain([across, -across]).find(|&shift| {
            let outline = Convex(self.outline.0.iter().map(|&it| it + shift).collect());
            let shifted = ConvexArea { is_kept_off_walls: false, ..ConvexArea::new(world, &outline) };
            sightings.work += 2;
            shifted.placement(cone, leg, part).is_held
                && shifted.portion_in_line_of_sight(placement.path, &mut sightings.work) == Portion::All
        });
        if let Some(shift) = seen {
            sightings.shifted.push((time, shift));
            return sightings.times.add(time);
        }
        let disc = Convex(self.extent.grown(radius).corners().into_iter().collect());
        if ConvexArea::new(world, &disc).is_hidden_from(
            placement.path,
            &world.occluders().ever_opaque,
            &mut sightings.work,
        ) {
            return;
        }
        sightings.is_doubtful = true;
        if self.is_worth_dividing(placement.max_motion / 4.0, part, sightings) {
            for half in [Span::new(part.from, part.middle()), Span::new(part.middle(), part.to)] {
                self.add_times_disc_in_cone(cone, radius, leg, half, sightings);
            }
        }
    }

    /// Adds the times in `part` of `leg` at which the player's centre is certainly seen, by bisection.
    ///
    /// `in_line_of_sight` is how much of the area is already known to have no wall before it during `part`.
    fn add_times_in_cone(
        &self,
        cone: &Cone,
        leg: &Leg,
        part: Span,
        mut in_line_of_sight: Portion,
        sightings: &mut AreaSightings,
    ) {
        if self.stops_at_doubt && sightings.is_doubtful {
            return;
        }
        sightings.work += 1 + self.outline.0.len() as u64 / 2;
        let Placement { path, max_motion, depths, gap, is_held, .. } = self.placement(cone, leg, part);
        // An area that only touches a still cone gains nothing from being divided.
        if !is_held && gap > -GROWTH * self.world.epsilon() && (gap > 0.0 || cone.half_angle > 0.0) {
            return;
        }
        if in_line_of_sight == Portion::Part && (part == Span::WHOLE || is_held && !path.is_point()) {
            in_line_of_sight = self.portion_in_line_of_sight(path, &mut sightings.work);
        }
        let is_hopeless =
            depths.from + max_motion <= 0.0 || in_line_of_sight == Portion::Part && path.is_point();
        match in_line_of_sight {
            Portion::None => {}
            Portion::All if is_held => sightings.times.add(leg.time.part(part)),
            _ if is_hopeless || !self.is_worth_dividing(max_motion, part, sightings) => {
                sightings.is_doubtful = true
            }
            _ => {
                sightings.is_doubtful = true;
                for half in [Span::new(part.from, part.middle()), Span::new(part.middle(), part.to)] {
                    self.add_times_in_cone(cone, leg, half, in_line_of_sight, sightings);
                }
            }
        }
    }

    /// How much of the area has no occluder between it and any point of `path`.
    ///
    /// Every sight line lies in the convex hull of the area and the path. An edge cannot block one if some line
    /// separates the edge from that hull (the separating axis test).
    fn portion_in_line_of_sight(&self, path: Segment, work: &mut u64) -> Portion {
        let (world, eye) = (self.world, path.shifted(-Self::origin(self.world)));
        let around = self.surroundings(0.0).union(path.extent().grown(world.epsilon()));
        let mut nearby = world.occluders().ever_opaque.near(around).peekable();
        *work += 2;
        if nearby.peek().is_none() {
            return Portion::All;
        }
        let mut points: SmallVec<[Vec2; 8]> = self.outline.0.iter().copied().collect();
        points.extend([eye.from, eye.to]);
        let hull_sides =
            self.grazing_lines(eye).chain(self.outline.sides()).chain([eye]).filter_map(HalfPlane::left_of);
        let hull: SmallVec<[_; 12]> = hull_sides.map(|line| (line, line.heights(&points))).collect();
        // A point on a wall's edge is hidden by that wall, so the test with these holds only for an area that is kept
        // off walls.
        let supporting_half_planes = std::cell::LazyCell::new(|| match self.is_kept_off_walls {
            true => self.supporting_half_planes(eye),
            false => SmallVec::new(),
        });
        *work += (hull.len() * points.len() / 8) as u64;
        let cannot_block = |edge: Segment, rounding: f64| {
            let (ends, margin) = ([edge.from, edge.to], world.epsilon() + rounding);
            let is_apart = |a: Span, b: Span| a.from > b.to + margin || b.from > a.to + margin;
            let by_its_own_line = HalfPlane::left_of(edge).is_some_and(|line| {
                let eyes = line.heights(&[eye.from, eye.to]);
                let is_stood_on = eyes.from.abs().max(eyes.to.abs()) + margin < world.terrain().face_depth();
                is_stood_on || is_apart(line.heights(&points), Span::new(0.0, 0.0))
            });
            by_its_own_line
                || hull.iter().any(|&(line, heights)| is_apart(heights, line.heights(&ends)))
                || supporting_half_planes
                    .iter()
                    .any(|back| back.heights(&ends).to + rounding <= 8.0 * Self::tolerance(world))
        };
        let is_clear = nearby.all(|edge| {
            *work += 2;
            let (edge, rounding) = Self::local(world, edge.segment);
            cannot_block(edge, rounding)
        });
        match is_clear {
            true => Portion::All,
            false if self.is_hidden_from(path, &world.occluders().ever_opaque, work) => Portion::None,
            false => Portion::Part,
        }
    }

    /// The half-planes that hold the whole area and have the eye's path `eye` well inside. No sight line leaves
    /// one, so an edge outside it blocks nothing, even if that edge touches the area.
    fn supporting_half_planes(&self, eye: Segment) -> SmallVec<[HalfPlane; 8]> {
        let world = self.world;
        let walls = world
            .occluders()
            .ever_opaque
            .near(self.surroundings(0.0))
            .take(16)
            .map(|edge| Self::local(world, edge.segment).0);
        let lines = self.outline.sides().chain(walls).filter_map(HalfPlane::left_of);
        let min_height =
            MIN_SLOPE * self.extent.union(eye.extent()).size().length() + world.terrain().face_depth();
        let is_supporting = |line: &HalfPlane| {
            line.heights(&[eye.from, eye.to]).from > min_height
                && line.heights(&self.outline.0).from >= -4.0 * Self::tolerance(world)
        };
        lines.flat_map(|line| [line, line.flipped()]).filter(is_supporting).collect()
    }

    /// The lines from each end of the eye's path that touch the area without entering it.
    fn grazing_lines(&self, eye: Segment) -> impl Iterator<Item = Segment> {
        let eyes = [eye.from, eye.to].into_iter().take(if eye.is_point() { 1 } else { 2 });
        eyes.flat_map(|eye| {
            let corners = self.outline.sides().zip(self.outline.sides().cycle().skip(1));
            let turns_back =
                move |(before, after): &(Segment, Segment)| before.side(eye) * after.side(eye) <= 0.0;
            corners.filter(turns_back).map(move |(before, _)| Segment::new(eye, before.to))
        })
    }

    /// The lines from each end of the eye's path to each corner of the area.
    fn sight_lines(&self, eye: Segment) -> impl Iterator<Item = Segment> {
        let eyes = [eye.from, eye.to].into_iter().take(if eye.is_point() { 1 } else { 2 });
        eyes.flat_map(|eye| self.outline.0.iter().map(move |&corner| Segment::new(eye, corner)))
    }
}
