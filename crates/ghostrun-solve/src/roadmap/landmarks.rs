//! Landmarks: the places that matter and that a lattice would miss.
//!
//! A lattice point seldom falls in a narrow gap, in a small patch of cover, or within reach of a guard. So those
//! places get nodes of their own. Outlines are followed with points at most one *stride* apart, which is near enough
//! for the roadmap to join each point to the next.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use ghostrun_world::geometry::{Rect, Segment, Vec2, bearing, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Device, Effect, Sensor, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Sense;

use super::Resolution;
use super::lattice::Lattice;
use crate::effort::Effort;
use crate::tuning;

/// The landmarks of a dense roadmap, or `None` if there are too many. The start comes first, and the rest follow in
/// order of importance, because a crowded cell keeps only its first few.
pub async fn for_dense_roadmap(
    world: &World,
    resolution: Resolution,
    lattice: &Lattice,
    effort: &mut Effort<'_>,
) -> Option<Vec<Vec2>> {
    let mut landmarks =
        Landmarks::new(world, resolution.slack, lattice.stride(), tuning::DENSE_MIN_ARC_SIDES);
    landmarks.for_destinations(true, |_| true, effort).await?;
    for obstacle in world.terrain().walls().polygons().iter().chain(world.terrain().fences().polygons()) {
        for (edge, next) in obstacle.edge_pairs() {
            let edges_compared = landmarks.around_obstacle(edge, next);
            effort.spend(edges_compared);
            landmarks.count_work(effort).await?;
        }
    }
    landmarks.beside_cones(effort).await
}

/// The landmarks of a sparse roadmap. It has none along walls, and on a patrol it has them only behind a very long
/// pause, or if that guard must go down.
pub async fn for_sparse_roadmap(
    world: &World,
    slack: f64,
    stride: f64,
    effort: &mut Effort<'_>,
) -> Option<Vec<Vec2>> {
    let mut landmarks = Landmarks::new(world, slack, stride, tuning::SPARSE_MIN_ARC_SIDES);
    landmarks
        .for_destinations(
            world.rules().leaves_bodies(),
            |guard| guard.is_stationary() || guard.traits.must_be_down,
            effort,
        )
        .await?;
    landmarks.beside_cones(effort).await
}

/// Collects landmarks. Each method adds those of one kind of place.
struct Landmarks<'w> {
    world: &'w World,
    /// The rectangle in which the player's centre can be.
    walkable: Rect,
    /// The greatest distance between neighbouring landmarks on an outline.
    stride: f64,
    slack: f64,
    /// The fewest sides of a polygon that stands for an arc.
    min_sides: f64,
    points: Vec<Vec2>,
    /// How many of `points` have been counted as work.
    counted: usize,
}

impl<'w> Landmarks<'w> {
    fn new(world: &'w World, slack: f64, stride: f64, min_sides: f64) -> Self {
        let mut points = Vec::with_capacity(128);
        points.push(world.start());
        Self {
            world,
            walkable: world.terrain().walkable_bounds(),
            stride,
            slack,
            min_sides,
            points,
            counted: 0,
        }
    }

    /// Adds the exits, and the places for using devices, taking guards down, hiding bodies and taking cover. The
    /// places for hiding bodies are added only if `wants_spots`. Returns `None` if there are too many landmarks.
    async fn for_destinations(
        &mut self,
        wants_spots: bool,
        is_takedown_target: impl Fn(&Sensor) -> bool,
        effort: &mut Effort<'_>,
    ) -> Option<()> {
        let world = self.world;
        world.exits().iter().for_each(|exit| self.add_disc(exit.at, exit.radius));
        for device in world.devices().iter() {
            self.site_of(device);
            self.count_work(effort).await?;
        }
        for guard in world.sensors().ids().filter(|&guard| world.sensor(guard).traits.reach > 0.0) {
            if is_takedown_target(world.sensor(guard)) {
                self.within_reach_of(guard);
            }
            self.behind_long_stands_of(guard);
            self.count_work(effort).await?;
        }
        let spots = if wants_spots { world.terrain().hiding_spots().polygons() } else { &[] };
        for shape in [
            spots,
            world.terrain().cover().polygons(),
            world.occluders().dark.polygons(),
            world.terrain().triggers().polygons(),
        ]
        .into_iter()
        .flatten()
        {
            for edge in shape.edges() {
                self.inside(edge);
                self.count_work(effort).await?;
            }
        }
        Some(())
    }

    /// Adds the outlines of the cones that never move, and returns all the landmarks.
    async fn beside_cones(mut self, effort: &mut Effort<'_>) -> Option<Vec<Vec2>> {
        for guard in self.world.sensors().ids() {
            self.beside_cone_of(guard);
            self.count_work(effort).await?;
        }
        Some(self.points)
    }

    /// Counts the new landmarks as work. Returns `None` if there are too many.
    async fn count_work(&mut self, effort: &mut Effort<'_>) -> Option<()> {
        let added = self.points.len() - std::mem::replace(&mut self.counted, self.points.len());
        effort.spend_and_yield(1 + added).await;
        (self.points.len() <= tuning::MAX_LANDMARKS).then_some(())
    }

    /// Adds the places from which `device` is used, and the far end if it is a passage.
    fn site_of(&mut self, device: &Device) {
        if let Effect::Passage { to, .. } = device.effect {
            self.add_point(to);
        }
        match device.site {
            Site::Spot(at) => self.add_disc(at, device.radius),
            Site::Door => {
                let gap = self
                    .world
                    .terrain()
                    .door_clearance()
                    .midpoint(device.radius)
                    .min(self.world.terrain().door_clearance() + self.stride * tuning::DOOR_STANDOFF);
                for edge in self.world.terrain().doors().area_of(device.id).edges() {
                    self.add_point(edge.at(0.5) - edge.delta().normalize_or_zero().perp() * gap);
                }
            }
            Site::Guard(guard) if self.world.sensor(guard).is_stationary() => {
                self.add_point(self.world.sensor(guard).patrol_bounds.min)
            }
            _ => {}
        }
    }

    /// Adds the centre and the rim of a disc that the player must enter.
    fn add_disc(&mut self, goal: Vec2, radius: f64) {
        self.add_point(goal);
        if !self.walkable.contains(goal) {
            self.add_point(self.walkable.nearest(goal));
        }
        // An exit on the face of a wall can be reached only within the tolerance of arrival.
        if radius > 0.0 || !super::is_walkable(self.world, Segment::point(goal)) {
            let rim = radius.max(self.world.epsilon() / 2.0);
            self.add_point(Segment::new(goal, self.world.start()).along(rim));
            self.add_arc(goal, rim, 0.0, TAU, self.min_sides);
        }
    }

    /// Adds places from which to take `guard` down: all round him if he never moves. On a patrol they are needed only
    /// if his reach is so short that the lattice may miss it.
    fn within_reach_of(&mut self, guard: SensorId) {
        let reach = self.reach(guard);
        let timeline = &self.world.sensor(guard).timeline;
        let is_easily_missed = reach < self.stride;
        let is_stationary = self.world.sensor(guard).is_stationary();
        for leg in timeline.repeating_legs() {
            if self.points.len() > tuning::MAX_LANDMARKS {
                return;
            }
            if timeline.repeating_legs().len() == 1 && leg.path.is_point() {
                self.add_arc(leg.path.from, reach, leg.heading + PI, TAU, self.min_sides);
            } else if (is_easily_missed || is_stationary) && leg.path.is_point() {
                self.add_point(leg.path.from - leg.facing * reach);
            } else if is_easily_missed {
                self.add_line(leg.path);
            }
        }
    }

    /// Adds a place behind `guard` wherever he stands for longer than it takes to cross the level. A player would
    /// take him down there rather than wait. This is for a patrol with a very long pause.
    fn behind_long_stands_of(&mut self, guard: SensorId) {
        let world = self.world;
        let sensor = self.world.sensor(guard);
        let crossing = world.bounds().size().length() / world.player().speed;
        for leg in sensor.timeline.all_legs().filter(|_| !sensor.is_stationary()) {
            if leg.path.is_point() && leg.time.length() > crossing {
                self.add_point(leg.path.from - leg.facing * self.reach(guard));
            }
        }
    }

    /// The distance from `guard` at which to put a landmark for a take-down.
    fn reach(&self, guard: SensorId) -> f64 {
        let reach = self.world.sensor(guard).traits.reach;
        (tuning::TAKEDOWN_STANDOFF * reach).max(reach - self.slack)
    }

    /// Adds a line just inside `edge`, which belongs to a counter-clockwise outline.
    fn inside(&mut self, edge: Segment) {
        let along = edge.delta().normalize_or_zero();
        let inset = (self.slack + self.world.assumptions().clearance).min(edge.length() / 2.0);
        self.add_line(Segment::new(
            edge.from + (along.perp() + along) * inset,
            edge.to + (along.perp() - along) * inset,
        ));
    }

    /// Follows the outside of `edge`, and rounds the corner to `next`. Returns how many obstacle edges it looked at.
    fn around_obstacle(&mut self, edge: Segment, next: Segment) -> usize {
        let radius = self.world.player().radius;
        // At exactly his radius from the wall, the player fits a gap that is exactly his width.
        let wall_gap = if radius > tuning::MIN_RADIUS_WITHOUT_SLACK * self.world.epsilon() {
            radius
        } else {
            radius + self.slack
        };
        let [outward, next_outward] = [edge, next].map(|edge| -edge.delta().normalize_or_zero().perp());
        // The angle by which the outline turns, which is positive at an outer corner.
        let turn = match Vec2::new(outward.dot(next_outward), outward.perp_dot(next_outward)) {
            _ if edge.is_point() => TAU,
            doubling_back if doubling_back.x < 0.0 && doubling_back.y.abs() < 1e-9 => PI,
            change => bearing(change),
        };
        // Use the corners of a polygon that is drawn around the arc, so that the walks between them stay clear.
        let widest = FRAC_PI_2.min(self.stride / wall_gap / tuning::CORNER_POINTS_PER_STRIDE);
        let sides = (turn / widest - 1e-6).ceil().clamp(1.0, tuning::MAX_POINTS_ON_ARC);
        let mitre = wall_gap / direction(turn / sides / 2.0).x;
        if turn > -tuning::MAX_INNER_TURN * PI {
            for side in 0..sides as usize {
                self.add_point(
                    edge.to + direction(bearing(outward) + turn * (side as f64 + 0.5) / sides) * mitre,
                );
            }
        }
        let beside = Segment::new(edge.from + outward * wall_gap, edge.to + outward * wall_gap);
        self.between_ends(beside);
        if radius > self.stride * tuning::WALL_END_RADIUS {
            self.add_point(beside.from);
            self.add_point(beside.to);
        }
        let mut compared = self.in_nooks(beside, wall_gap);
        if turn > 0.0 {
            compared += self.through_narrow_gaps(edge.to, outward, next_outward, mitre + wall_gap);
        }
        compared
    }

    /// Adds the inner corners that other obstacles make with the line `beside` an edge, which is `wall_gap` from it.
    /// However small such a nook is, a guard may not see into it. Returns how many obstacle edges it looked at.
    fn in_nooks(&mut self, beside: Segment, wall_gap: f64) -> usize {
        let mut compared = 0;
        for other in self.world.terrain().solid().near(beside.extent().grown(wall_gap)) {
            compared += 1;
            let other = other.segment.shifted(-other.normal * wall_gap);
            // Each nook lies on two edges, and is added for the one that leads into it.
            let (from, to) = (other.side(beside.from), other.side(beside.to));
            if from < 0.0 && beside.crosses(other, 0.0) {
                self.add_point(beside.at(from / (from - to)));
            }
        }
        compared
    }

    /// Adds a path through each gap at `corner` that is wide enough for the player, but narrower than `wide_enough`,
    /// which the corner's own landmarks need. Returns how many obstacle edges it looked at.
    fn through_narrow_gaps(
        &mut self,
        corner: Vec2,
        outward: Vec2,
        next_outward: Vec2,
        wide_enough: f64,
    ) -> usize {
        let world = self.world;
        let radius = self.world.player().radius;

        let walls = world
            .terrain()
            .solid()
            .near(Rect::around(corner, wide_enough))
            .map(|edge| edge.segment)
            .take(tuning::MAX_WALLS_PER_GAP);
        let mut compared = 0;
        for other in walls.chain(world.bounds().sides()) {
            compared += 1;
            let gap = other.gap_from(corner);
            let is_narrow =
                ((2.0 * radius - world.epsilon()).max(world.epsilon())..wide_enough).contains(&gap.length());
            if is_narrow && gap.dot(outward + next_outward) >= 0.0 {
                let middle = corner + gap / 2.0;
                let across = gap.normalize().perp();
                for distance in tuning::GAP_POINTS {
                    self.add_point(middle + across * distance * self.stride.min(wide_enough));
                }
            }
        }
        compared
    }

    /// Follows the outline of each cone of `guard` if he never moves, since the only path may be a slit beside it.
    fn beside_cone_of(&mut self, guard: SensorId) {
        let sensor = self.world.sensor(guard);
        let Some(pose) = sensor.timeline.fixed_pose() else { return };
        for sense in sensor.senses().filter(|sense| sense.cone.polygon.is_none()) {
            self.beside(sense, &pose.aimed(sense.aim));
        }
    }

    /// Follows the two sides and the far end of one sense, just outside it.
    fn beside(&mut self, Sense { cone, player_radius, .. }: &Sense, pose: &Leg) {
        let clear = 2.0 * self.slack + self.world.assumptions().clearance + player_radius;
        let apex = pose.path.from + cone.pivot;
        let half = cone.half_angle;
        let range = cone.range + clear;
        let [left, right] = [1.0, -1.0].map(|side| {
            let along = direction(pose.heading + side * half);
            let shift = along.perp() * side * clear;
            Segment::new(apex + shift - along * clear, apex + shift + along * (range + clear))
        });
        if half < PI {
            self.add_line(left);
            self.add_line(right);
        }
        match cone.depth {
            Some(_) => {
                self.between_ends(Segment::new(left.to + pose.facing * clear, right.to + pose.facing * clear))
            }
            None => {
                let sides = (2.0 * half * range / self.stride * tuning::RIM_POINTS_PER_STRIDE)
                    .ceil()
                    .clamp(self.min_sides, tuning::MAX_POINTS_ON_ARC);
                self.add_arc(apex, range / direction(half / sides).x, pose.heading - half, 2.0 * half, sides);
            }
        }
    }

    /// Adds `at`, unless it is out of bounds. It may be inside an obstacle, where no edge will lead to it.
    fn add_point(&mut self, at: Vec2) {
        if self.walkable.grown(self.world.epsilon() / 2.0).contains(at) {
            self.points.push(self.walkable.nearest(at));
        }
    }

    fn add_line(&mut self, line: Segment) {
        self.add_point(line.from);
        self.between_ends(line);
        self.add_point(line.to);
    }

    /// Adds evenly spaced points along `line`, without its ends.
    fn between_ends(&mut self, line: Segment) {
        let Some(inside) = self.walkable.grown(self.world.epsilon() / 4.0).clip(line) else { return };
        let pieces = (line.length() * inside.length() / self.stride * tuning::LINE_POINTS_PER_STRIDE)
            .ceil()
            .max(1.0) as usize;
        for piece in 0..=pieces {
            let fraction = inside.at(piece as f64 / pieces as f64);
            if fraction > 0.0 && fraction < 1.0 {
                self.add_point(line.at(fraction));
            }
        }
    }

    /// Adds points on an arc that starts at the angle `first` and turns through `sweep`, both in radians.
    fn add_arc(&mut self, centre: Vec2, radius: f64, first: f64, sweep: f64, min_sides: f64) {
        let sides = (sweep * radius / self.stride).ceil().clamp(min_sides, tuning::MAX_POINTS_ON_ARC);
        for corner in 0..sides as usize + usize::from(sweep < TAU) {
            self.add_point(centre + direction(first + sweep * corner as f64 / sides) * radius);
        }
    }
}
