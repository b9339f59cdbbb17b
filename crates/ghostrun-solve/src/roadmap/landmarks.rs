//! The places that matter and that a lattice would miss: along walls, in cover, behind guards.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use ghostrun_world::geometry::{Rect, Segment, Vec2, bearing, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Device, Effect, Sensor, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Sense;

use super::Grain;
use super::lattice::Lattice;
use crate::effort::Effort;

const MOST_LANDMARKS: usize = 3_000_000;
/// The most points on one arc.
const MOST_ON_ARC: f64 = 4_096.0;

/// The landmarks, most important first and the start before all, unless there are too many.
pub async fn for_mesh(
    world: &World,
    grain: Grain,
    lattice: &Lattice,
    effort: &mut Effort<'_>,
) -> Option<Vec<Vec2>> {
    let mut marks = Marks::new(world, grain.slack, lattice.stride(), 8.0);
    marks.for_errands(true, |_| true, effort).await?;
    for obstacle in world.terrain().walls().polygons().iter().chain(world.terrain().fences().polygons()) {
        for (edge, next) in obstacle.edge_pairs() {
            let edges_compared = marks.around(edge, next);
            effort.spend(edges_compared);
            marks.account(effort).await?;
        }
    }
    marks.beside_cones(effort).await
}

/// Fewer landmarks, with none along walls, and none on a patrol unless its guard must go down.
pub async fn for_sketch(
    world: &World,
    slack: f64,
    stride: f64,
    effort: &mut Effort<'_>,
) -> Option<Vec<Vec2>> {
    let mut marks = Marks::new(world, slack, stride, 3.0);
    marks
        .for_errands(
            world.rules().leaves_bodies(),
            |guard| guard.is_stationary() || guard.traits.must_be_down,
            effort,
        )
        .await?;
    marks.beside_cones(effort).await
}

struct Marks<'w> {
    world: &'w World,
    ground: Rect,
    stride: f64,
    slack: f64,
    /// The fewest sides of a polygon that stands for an arc.
    least_sides: f64,
    points: Vec<Vec2>,
    counted: usize,
}

impl<'w> Marks<'w> {
    fn new(world: &'w World, slack: f64, stride: f64, least_sides: f64) -> Self {
        let mut points = Vec::with_capacity(128);
        points.push(world.start());
        Self {
            world,
            ground: world.terrain().walkable_bounds(),
            stride,
            slack,
            least_sides,
            points,
            counted: 0,
        }
    }

    /// The exits, and the places for using things, taking guards down, hiding bodies and taking cover.
    async fn for_errands(
        &mut self,
        wants_spots: bool,
        is_prey: impl Fn(&Sensor) -> bool,
        effort: &mut Effort<'_>,
    ) -> Option<()> {
        let world = self.world;
        world.exits().iter().for_each(|exit| self.disc(exit.at, exit.radius));
        for device in world.devices().iter() {
            self.site_of(device);
            self.account(effort).await?;
        }
        for guard in world.sensors().ids().filter(|&guard| world.sensor(guard).traits.reach > 0.0) {
            if is_prey(world.sensor(guard)) {
                self.within_reach_of(guard);
            }
            self.behind_long_stands_of(guard);
            self.account(effort).await?;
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
                self.account(effort).await?;
            }
        }
        Some(())
    }

    async fn beside_cones(mut self, effort: &mut Effort<'_>) -> Option<Vec<Vec2>> {
        for guard in self.world.sensors().ids() {
            self.beside_cone_of(guard);
            self.account(effort).await?;
        }
        Some(self.points)
    }

    async fn account(&mut self, effort: &mut Effort<'_>) -> Option<()> {
        let added = self.points.len() - std::mem::replace(&mut self.counted, self.points.len());
        effort.breathe(1 + added).await;
        (self.points.len() <= MOST_LANDMARKS).then_some(())
    }

    fn site_of(&mut self, device: &Device) {
        if let Effect::Convey { to, .. } = device.effect {
            self.point(to);
        }
        match device.site {
            Site::Spot(at) => self.disc(at, device.radius),
            Site::Door => {
                let gap = self
                    .world
                    .terrain()
                    .door_clearance()
                    .midpoint(device.radius)
                    .min(self.world.terrain().door_clearance() + self.stride / 2.0);
                for edge in self.world.terrain().doors().area_of(device.id).edges() {
                    self.point(edge.at(0.5) - edge.delta().normalize_or_zero().perp() * gap);
                }
            }
            Site::Guard(guard) if self.world.sensor(guard).is_stationary() => {
                self.point(self.world.sensor(guard).patrol_bounds.min)
            }
            _ => {}
        }
    }

    /// A place to get within `radius` of.
    fn disc(&mut self, goal: Vec2, radius: f64) {
        self.point(goal);
        if !self.ground.contains(goal) {
            self.point(self.ground.nearest(goal));
        }
        // A goal on the face of a wall is reached through the slack in arrival.
        if radius > 0.0 || !super::is_walkable(self.world, Segment::point(goal)) {
            let rim = radius.max(self.world.epsilon() / 2.0);
            self.point(Segment::new(goal, self.world.start()).along(rim));
            self.arc(goal, rim, 0.0, TAU, self.least_sides);
        }
    }

    fn within_reach_of(&mut self, guard: SensorId) {
        let reach = self.reach(guard);
        let timeline = &self.world.sensor(guard).timeline;
        let is_easily_missed = reach < self.stride;
        let is_stationary = self.world.sensor(guard).is_stationary();
        for leg in timeline.lasting_legs() {
            if self.points.len() > MOST_LANDMARKS {
                return;
            }
            if timeline.lasting_legs().len() == 1 && leg.path.is_point() {
                self.arc(leg.path.from, reach, leg.heading + PI, TAU, self.least_sides);
            } else if (is_easily_missed || is_stationary) && leg.path.is_point() {
                self.point(leg.path.from - leg.facing * reach);
            } else if is_easily_missed {
                self.line(leg.path);
            }
        }
    }

    /// A player would not sit out a stand that lasts longer than crossing the level.
    fn behind_long_stands_of(&mut self, guard: SensorId) {
        let (world, sensor) = (self.world, self.world.sensor(guard));
        let crossing = world.bounds().size().length() / world.player().speed;
        for leg in sensor.timeline.all_legs().filter(|_| !sensor.is_stationary()) {
            if leg.path.is_point() && leg.time.length() > crossing {
                self.point(leg.path.from - leg.facing * self.reach(guard));
            }
        }
    }

    fn reach(&self, guard: SensorId) -> f64 {
        0.98 * self.world.sensor(guard).traits.reach
    }

    fn inside(&mut self, edge: Segment) {
        let along = edge.delta().normalize_or_zero();
        let inset = (self.slack + self.world.assumptions().clearance).min(edge.length() / 2.0);
        self.line(Segment::new(
            edge.from + (along.perp() + along) * inset,
            edge.to + (along.perp() - along) * inset,
        ));
    }

    /// Follows the outside of `edge` and rounds the corner to `next`. Returns the edges that it looked at.
    fn around(&mut self, edge: Segment, next: Segment) -> usize {
        let radius = self.world.player().radius;
        // At exactly his radius, the player fits a passage that is exactly his width.
        let berth = if radius > 100.0 * self.world.epsilon() { radius } else { radius + self.slack };
        let [outward, next_outward] = [edge, next].map(|edge| -edge.delta().normalize_or_zero().perp());
        let turn = match Vec2::new(outward.dot(next_outward), outward.perp_dot(next_outward)) {
            _ if edge.is_point() => TAU,
            doubling_back if doubling_back.x < 0.0 && doubling_back.y.abs() < 1e-9 => PI,
            change => bearing(change),
        };
        // The corners of a polygon drawn around the arc, so that the walks between them stay clear.
        let widest = FRAC_PI_2.min(self.stride / berth / 1.5);
        let sides = (turn / widest - 1e-6).ceil().clamp(1.0, MOST_ON_ARC);
        let mitre = berth / direction(turn / sides / 2.0).x;
        if turn > -0.9 * PI {
            for side in 0..sides as usize {
                self.point(
                    edge.to + direction(bearing(outward) + turn * (side as f64 + 0.5) / sides) * mitre,
                );
            }
        }
        let beside = Segment::new(edge.from + outward * berth, edge.to + outward * berth);
        self.between_ends(beside);
        if radius > self.stride / 8.0 {
            self.point(beside.from);
            self.point(beside.to);
        }
        if turn > 0.0 { self.through_narrows(edge.to, outward, next_outward, mitre + berth) } else { 0 }
    }

    /// Threads the gaps at `corner` that the player fits, but not by way of the corner's own landmarks.
    fn through_narrows(
        &mut self,
        corner: Vec2,
        outward: Vec2,
        next_outward: Vec2,
        wide_enough: f64,
    ) -> usize {
        const MOST_EDGES: usize = 64;
        let (world, radius) = (self.world, self.world.player().radius);

        let edges = world
            .terrain()
            .solid()
            .near(Rect::around(corner, wide_enough))
            .map(|edge| edge.segment)
            .take(MOST_EDGES);
        let mut compared = 0;
        for other in edges.chain(world.bounds().sides()) {
            compared += 1;
            let gap = other.gap_from(corner);
            let is_narrow =
                ((2.0 * radius - world.epsilon()).max(world.epsilon())..wide_enough).contains(&gap.length());
            if is_narrow && gap.dot(outward + next_outward) >= 0.0 {
                let (middle, across) = (corner + gap / 2.0, gap.normalize().perp());
                for distance in [0.0, 0.5, -0.5] {
                    self.point(middle + across * distance * self.stride.min(wide_enough));
                }
            }
        }
        compared
    }

    /// Follows the rim of a cone that stays where it is, since the way may be a slit beside it.
    fn beside_cone_of(&mut self, guard: SensorId) {
        let sensor = self.world.sensor(guard);
        let Some(pose) = sensor.timeline.fixed_pose() else { return };
        for sense in sensor.senses().filter(|sense| sense.cone.polygon.is_none()) {
            self.beside(sense, &pose.aimed(sense.aim));
        }
    }

    fn beside(&mut self, Sense { cone, player_radius, .. }: &Sense, pose: &Leg) {
        let clear = 2.0 * self.slack + self.world.assumptions().clearance + player_radius;
        let (eye, half, range) = (pose.path.from, cone.half_angle, cone.range + clear);
        let [left, right] = [1.0, -1.0].map(|side| {
            let along = direction(pose.heading + side * half);
            let shift = along.perp() * side * clear;
            Segment::new(eye + shift - along * clear, eye + shift + along * (range + clear))
        });
        if half < PI {
            self.line(left);
            self.line(right);
        }
        match cone.depth {
            Some(_) => {
                self.between_ends(Segment::new(left.to + pose.facing * clear, right.to + pose.facing * clear))
            }
            None => {
                let sides =
                    (2.0 * half * range / self.stride * 1.2).ceil().clamp(self.least_sides, MOST_ON_ARC);
                self.arc(eye, range / direction(half / sides).x, pose.heading - half, 2.0 * half, sides);
            }
        }
    }

    fn point(&mut self, at: Vec2) {
        if self.ground.grown(self.world.epsilon() / 2.0).contains(at) {
            self.points.push(self.ground.nearest(at));
        }
    }

    fn line(&mut self, line: Segment) {
        self.point(line.from);
        self.between_ends(line);
        self.point(line.to);
    }

    fn between_ends(&mut self, line: Segment) {
        let Some(inside) = self.ground.grown(self.world.epsilon() / 4.0).clip(line) else { return };
        let pieces = (line.length() * inside.length() / self.stride * 1.05).ceil().max(1.0) as usize;
        for piece in 0..=pieces {
            let fraction = inside.at(piece as f64 / pieces as f64);
            if fraction > 0.0 && fraction < 1.0 {
                self.point(line.at(fraction));
            }
        }
    }

    fn arc(&mut self, centre: Vec2, radius: f64, first: f64, sweep: f64, least_sides: f64) {
        let sides = (sweep * radius / self.stride).ceil().clamp(least_sides, MOST_ON_ARC);
        for corner in 0..sides as usize + usize::from(sweep < TAU) {
            self.point(centre + direction(first + sweep * corner as f64 / sides) * radius);
        }
    }
}
