//! The lines along which cells are cut, and the barriers that close the borders between cells.
//!
//! Where cells are cut never makes a proof wrong, only weak or strong. Closing a border does need care.

use ghostrun_world::Detection;
use ghostrun_world::geometry::{BoxTree, Polygon, Rect, Segment, Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, Facts, Sensor, World};
use ghostrun_world::visibility::ConvexArea;

use super::routine::{Routine, detection_without_fights};
use crate::effort::Effort;
use crate::sentry::Sentry;
use crate::tuning;

/// A line, in the cells' local coordinates, that matters until something removes it.
#[derive(Clone, Copy)]
struct Line {
    segment: Segment,
    /// The player's centre cannot come this near. With 0, the line is only a good place for a cut.
    radius: f64,
    /// The door that must open, or the guard who must leave, for the line to stop mattering.
    removed_by: Option<Fact>,
}

/// The lines of a level, other than the edges of its obstacles and screens.
pub struct Barriers<'w> {
    world: &'w World,
    lines: BoxTree<Line>,
}

impl<'w> Barriers<'w> {
    pub async fn new(world: &'w World, effort: &mut Effort<'_>) -> Self {
        let mut lines = Vec::new();
        let mut add = |segment: Segment, radius: f64, removed_by: Option<Fact>| {
            let (segment, rounding) = ConvexArea::local(world, segment);
            lines.push(Line { segment, radius: radius - rounding, removed_by });
        };
        // A cut along a ray that a sentry always watches gives cells that he sees whole, right up to his post.
        for sentry in Sentry::all(world, Detection::Unseen).filter(|sentry| !sentry.sees_all_round()) {
            let mut work = 1;
            for ray in sentry.rays(world, &mut work).filter(|_| !sentry.is_thin()) {
                add(ray, 0.0, Some(Fact::Down(sentry.guard)));
            }
            effort.spend_and_yield(work as usize).await;
        }
        // A cone of no width and a beam each get a thin strip of cells.
        for (guard, sensor) in world.sensors().entries().filter(|(_, sensor)| sensor.is_stationary()) {
            let Some(leg) = sensor.timeline.repeating_legs().first() else { continue };
            for sense in sensor.senses().filter(|sense| sense.cone.half_angle == 0.0) {
                let (apex, facing) = (leg.path.from + sense.cone.pivot, leg.aimed(sense.aim).facing);
                let side = facing.perp() * ConvexArea::thin_strip(world) / 2.0;
                let ray = Segment::new(apex, apex + facing * sense.cone.range);
                let ends = [ray.from, ray.to].map(|end| Segment::new(end - side, end + side));
                for line in [ray.shifted(side), ray.shifted(-side)].into_iter().chain(ends) {
                    add(line, 0.0, Some(Fact::Down(guard)));
                }
            }
        }
        // A sentry has his rays instead. Lines so nearly the same as those would make cells as thin as a hair.
        for (guard, sensor) in
            world.sensors().entries().filter(|&(it, _)| Routine::steady(world, it).is_none())
        {
            sides_while_waiting(sensor).for_each(|side| add(side, 0.0, Some(Fact::Down(guard))));
            effort.spend_and_yield(sensor.timeline.repeating_legs().len()).await;
        }
        let doors =
            world.devices().doors().map(|door| (world.terrain().doors().area_of(door.id), door.fact()));
        for (area, fact) in doors {
            area.edges().for_each(|edge| add(edge, world.terrain().door_clearance(), Some(fact)));
        }
        let noisy_floors =
            world.occluders().noisy_floors.polygons().iter().zip(&world.occluders().floor_earshot);
        for (floor, &earshot) in noisy_floors.filter(|_| !world.player().can_crouch()) {
            for edge in floor.edges() {
                effort.spend_and_yield(world.sensors().len()).await;
                if let Some(guard) = guard_who_always_hears(world, edge, earshot) {
                    add(edge, world.touch(), Some(Fact::Down(guard)));
                }
            }
        }
        let corners = world.terrain().walls().edges().chain(world.terrain().fences().edges());
        for corner in corners.chain(world.terrain().doors().region().edges()).map(|edge| edge.from) {
            if world.player().radius > 0.0 {
                effort.spend_and_yield(4).await;
                narrow_gaps(world, corner).for_each(|gap| add(gap, 0.0, None));
            }
        }
        let boxed = lines.into_iter().map(|line| (line.segment.extent().grown(line.radius.max(0.0)), line));
        Self { world, lines: BoxTree::new(boxed) }
    }

    /// The lines near `area` that still matter if the facts `may` hold.
    fn lines_near(&self, area: Rect, may: &Facts) -> impl Iterator<Item = &Line> {
        let is_removed =
            |fact: Fact| may.contains(fact) || fact.down().is_some_and(|it| may.contains(Fact::Lured(it)));
        self.lines.near(area).filter(move |line| !line.removed_by.is_some_and(is_removed))
    }

    /// The lines near `plot` along which to cut it, in local coordinates.
    pub fn cuts_near(&self, plot: &ConvexArea<'_>, may: &Facts) -> impl Iterator<Item = Segment> {
        let (world, around) = (self.world, plot.surroundings(0.0));
        // Screens and cover stop nobody, but guards see the two sides of an outline differently.
        let edges = (world.terrain().solid().near(around).map(|edge| edge.segment))
            .chain(world.occluders().screens.near(around).flat_map(Polygon::edges));
        let lines = self.lines_near(plot.outline().extent(), may).map(|line| line.segment);
        edges.map(move |edge| ConvexArea::local(world, edge).0).chain(lines)
    }

    /// Whether a barrier that something can remove is near `area`, which is in local coordinates.
    pub fn may_change_near(&self, area: Rect) -> bool {
        self.lines.near(area).any(|line| line.radius > 0.0)
    }

    /// The fractions of `border` at which the player can be, if the facts `may` hold. Each barrier's radius is reduced
    /// by the rounding, so no real gap is closed.
    pub fn open_parts(&self, border: Segment, may: &Facts, effort: &mut Effort<'_>) -> Spans {
        let world = self.world;
        let mut open = Spans::from(Span::WHOLE);
        let clearance = world.terrain().clearance();
        let around = border.extent().shifted(ConvexArea::origin(world)).grown(clearance + world.epsilon());
        let edges = world.terrain().solid().near(around).map(|edge| ConvexArea::local(world, edge.segment));
        let walls = edges.map(|(edge, rounding)| (edge, clearance - rounding));
        let lines = self.lines_near(border.extent(), may).map(|line| (line.segment, line.radius));
        for (barrier, radius) in walls.chain(lines) {
            effort.spend(2);
            let radius = radius - 8.0 * ConvexArea::tolerance(world);
            if let Some(shut) = (radius > 0.0).then(|| border.within(barrier, radius)).flatten() {
                open.remove(shut);
            }
            if open.is_empty() {
                break;
            }
        }
        effort.spend(2);
        open
    }
}

/// The straight sides of the cones of `sensor` during its longest waits. The player often sets out from just behind one,
/// and cells that are cut along it need not be small.
fn sides_while_waiting(sensor: &Sensor) -> impl Iterator<Item = Segment> {
    let legs = sensor.timeline.repeating_legs().iter().filter(|_| !sensor.timeline.drifts());
    let mut waits: Vec<_> = legs.filter(|leg| leg.path.is_point() && leg.turn == 0.0).collect();
    waits.sort_by(|a, b| b.time.length().total_cmp(&a.time.length()));
    waits.truncate(tuning::PROOF_WAITS_WITH_CUTS);
    waits.into_iter().flat_map(|leg| {
        sensor.senses().filter(|sense| sense.cone.half_angle > 0.0).flat_map(move |sense| {
            let (apex, facing) = (leg.path.from + sense.cone.pivot, leg.aimed(sense.aim).facing);
            let placed = move |side: Segment| {
                Segment::new(facing.rotate(side.from), facing.rotate(side.to)).shifted(apex)
            };
            sense.cone.straight_sides().into_iter().map(placed)
        })
    })
}

/// A guard who notices a step anywhere on `edge` at once, wherever he is on his patrol. No lure can move him, and no
/// fight can begin by it.
fn guard_who_always_hears(world: &World, edge: Segment, earshot: f64) -> Option<SensorId> {
    world.sensors().ids().find(|&guard| {
        let sensor = world.sensor(guard);
        let hears =
            |ear| [edge.from, edge.to].iter().all(|end| end.distance(ear) < earshot - world.epsilon());
        world.terrain().floors().is_empty()
            && sensor.traits.hears
            && !sensor.traits.may_sense_in_a_valid_plan(detection_without_fights(world))
            && !world.devices().iter().any(|device| device.is_a_distraction() && device.may_lure(guard, true))
            && sensor.patrol_bounds.corners().into_iter().all(hears)
    })
}

/// The shortest lines from `corner` to each obstacle or side of the bounds, where the gap is too narrow for the player.
/// A border along such a line is closed from end to end.
pub fn narrow_gaps(world: &World, corner: Vec2) -> impl Iterator<Item = Segment> {
    let (terrain, width) = (world.terrain(), 2.0 * world.player().radius);
    let around = Rect::around(corner, width);
    let edges = terrain.solid().near(around).chain(terrain.doors().near(around).map(|(edge, _)| edge));
    let gaps =
        edges.map(|edge| edge.segment).chain(world.bounds().sides()).map(move |edge| edge.gap_from(corner));
    let is_clear = move |gap: &Segment| {
        let middle = gap.at(0.5);
        !terrain.walls().contains(middle, world.epsilon())
            && !terrain.fences().contains(middle, world.epsilon())
    };
    gaps.filter(move |gap| world.epsilon() < gap.length() && gap.length() < width)
        .map(move |gap| Segment::new(corner, corner + gap))
        .filter(is_clear)
}
