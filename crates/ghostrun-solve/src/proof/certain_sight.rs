//! Step 2 of the proof: where and when the player certainly cannot be.
//!
//! This is the only part of the guards' senses that a proof relies on. Leaving something out here can only lose a
//! proof, but claiming too much would make one wrong.

use ghostrun_world::Detection;
use ghostrun_world::geometry::Segment;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::visibility::{AreaSightings, ConvexArea, Portion};

use super::clock::CertainSightings;

use crate::effort::Effort;
use crate::sentry::Sentry;

/// A line, in the cells' local coordinates, that the player must keep `radius` away from until the fact `removed_by`
/// holds.
///
/// A thin cone never covers a whole cell, however small the cells are. A tripwire blocks the player all the same.
#[derive(Clone, Copy)]
pub struct Tripwire {
    pub line: Segment,
    pub radius: f64,
    pub removed_by: Fact,
}

/// All the tripwires: rays that a sentry always watches, the outlines of doors, and the rims of floors on which a
/// step is always heard.
pub async fn tripwires(world: &World, effort: &mut Effort<'_>) -> Vec<Tripwire> {
    let mut tripwires = Vec::new();
    for sentry in Sentry::all(world, detection_without_fights(world)) {
        let mut work = 1;
        let mut occluder_work = 0;
        for ray in sentry.rays(world, &mut work) {
            let exposed = sentry.unoccluded_parts(
                world,
                ray,
                sentry.radius + 3.0 * world.epsilon(),
                &mut occluder_work,
            );
            let local = ray.shifted(-ConvexArea::origin(world));
            tripwires.extend(exposed.iter().map(|&part| Tripwire {
                line: local.part(part),
                radius: sentry.radius.max(world.touch()),
                removed_by: Fact::Down(sentry.guard),
            }));
        }
        effort.spend_and_yield((work + occluder_work) as usize).await;
    }
    let along = |edge: Segment, radius: f64, removed_by: Fact| {
        let (line, rounding) = ConvexArea::local(world, edge);
        Tripwire { line, radius: radius - rounding, removed_by }
    };
    for device in world.devices().doors() {
        tripwires.extend(
            world
                .terrain()
                .doors()
                .area_of(device.id)
                .edges()
                .map(|edge| along(edge, world.terrain().door_clearance(), device.fact())),
        );
    }
    for (floor, &earshot) in world
        .occluders()
        .noisy_floors
        .polygons()
        .iter()
        .zip(&world.occluders().floor_earshot)
        .filter(|_| !world.player().can_crouch())
    {
        for edge in floor.edges() {
            effort.spend_and_yield(world.sensors().len()).await;
            tripwires.extend(
                guard_who_always_hears(world, edge, earshot)
                    .map(|guard| along(edge, world.touch(), Fact::Down(guard))),
            );
        }
    }
    tripwires
}

/// A guard who notices a step anywhere on `edge` at once, wherever he is on his patrol.
fn guard_who_always_hears(world: &World, edge: Segment, earshot: f64) -> Option<SensorId> {
    world.sensors().ids().find(|&guard| {
        let traits = world.sensor(guard).traits;
        let patrol_bounds = world.sensor(guard).patrol_bounds;
        let hears = |ear| [edge.from, edge.to].iter().all(|end| end.distance(ear) < earshot);
        world.terrain().floors().is_empty()
            && traits.hears
            && !traits.may_sense_in_a_valid_plan(detection_without_fights(world))
            && patrol_bounds.corners().into_iter().all(hears)
    })
}

/// The times at which `guard` certainly senses all of `plot`. `cover` says how much of the plot is in cover. Returns
/// `None` if he senses no part of it at any time.
pub fn certain_sightings(
    world: &World,
    plot: &ConvexArea<'_>,
    cover: Portion,
    guard: SensorId,
    work: &mut u64,
) -> Option<CertainSightings> {
    let sensor = world.sensor(guard);
    let mut watches = [AreaSightings::default(), AreaSightings::default()];
    for sense in sensor.certain_senses(world, detection_without_fights(world)) {
        // A guard who drifts faces another way in each lap, so his cycle counts only for a sense that is round.
        let is_predictable = !sensor.timeline.drifts() || sense.cone.is_round();
        let cover = if sense.kind.is_sight() { cover } else { Portion::None };
        let legs = [sensor.timeline.prefix(), if is_predictable { sensor.timeline.cycle() } else { &[] }];
        for (legs, watch) in legs.into_iter().zip(&mut watches).filter(|_| cover != Portion::All) {
            let of_this_sense = plot.certain_sightings(&sense, legs);
            *work += 1 + of_this_sense.work;
            watch.is_doubtful |=
                of_this_sense.is_doubtful || cover == Portion::Part && !of_this_sense.times.is_empty();
            if cover == Portion::None {
                watch.times.add_all(&of_this_sense.times);
            }
        }
    }
    let [prefix, cycle] = watches;
    let is_doubtful = prefix.is_doubtful || cycle.is_doubtful;
    (is_doubtful || !prefix.times.is_empty() || !cycle.times.is_empty()).then_some(CertainSightings {
        guard,
        prefix: prefix.times,
        cycle: cycle.times,
        is_doubtful,
    })
}

/// How much the guards who remain in a flood may notice the player. It excludes fights, because every guard whom he
/// could beat has been removed.
pub fn detection_without_fights(world: &World) -> Detection {
    world.rules().max_detection.min(Detection::Glimpsed)
}
