//! Where the player surely cannot be: the part of each rule that a proof relies on.

use ghostrun_world::geometry::Segment;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::visibility::{Plot, Share, Watch};

use super::clock::Vigil;
use super::without_fights;
use crate::effort::Effort;
use crate::sentry::Sentry;

/// A line, in the cells' terms, that the player must keep `radius` from until a fact holds.
#[derive(Clone, Copy)]
pub struct Tripwire {
    pub line: Segment,
    pub radius: f64,
    pub until: Fact,
}

/// Rays that a sentry always watches, the outlines of doors, and the rims of floors on which a step is always heard.
pub async fn tripwires(world: &World, effort: &mut Effort<'_>) -> Vec<Tripwire> {
    let mut tripwires = Vec::new();
    for sentry in Sentry::all(world, without_fights(world)) {
        let (mut work, mut veiled) = (1, 0);
        for ray in sentry.rays(world, &mut work) {
            let (exposed, local) = (
                sentry.unveiled(world, ray, sentry.radius + 3.0 * world.epsilon(), &mut veiled),
                ray.shifted(-Plot::origin(world)),
            );
            tripwires.extend(exposed.iter().map(|&part| Tripwire {
                line: local.part(part),
                radius: sentry.radius.max(world.touch()),
                until: Fact::Down(sentry.guard),
            }));
        }
        effort.breathe((work + veiled) as usize).await;
    }
    let along = |edge: Segment, radius: f64, until: Fact| {
        let (line, rounding) = Plot::local(world, edge);
        Tripwire { line, radius: radius - rounding, until }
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
            effort.breathe(world.sensors().len()).await;
            tripwires.extend(
                listener(world, edge, earshot).map(|guard| along(edge, world.touch(), Fact::Down(guard))),
            );
        }
    }
    tripwires
}

/// A guard who, wherever he is, at once notices a step on any of `edge`.
fn listener(world: &World, edge: Segment, earshot: f64) -> Option<SensorId> {
    world.sensors().ids().find(|&guard| {
        let (role, beat) = (world.sensor(guard).traits, world.sensor(guard).patrol_bounds);
        let hears = |ear| [edge.from, edge.to].iter().all(|end| end.distance(ear) < earshot);
        world.terrain().floors().is_empty()
            && role.hears
            && !role.can_be_dared(without_fights(world))
            && beat.corners().into_iter().all(hears)
    })
}

/// When `guard` senses all of `plot`, of which this share is in `cover`. `None` if he senses none of it.
pub fn vigil(world: &World, plot: &Plot<'_>, cover: Share, guard: SensorId, work: &mut u64) -> Option<Vigil> {
    let (sensor, mut watches) = (world.sensor(guard), [Watch::default(), Watch::default()]);
    for sense in sensor.sure_senses(world, without_fights(world)) {
        let is_predictable = !sensor.timeline.drifts() || sense.cone.is_round();
        let cover = if sense.kind.is_sight() { cover } else { Share::None };
        let legs = [sensor.timeline.prefix(), if is_predictable { sensor.timeline.cycle() } else { &[] }];
        for (legs, watch) in legs.into_iter().zip(&mut watches).filter(|_| cover != Share::All) {
            let own = plot.watch(&sense, legs);
            *work += 1 + own.work;
            watch.is_doubtful |= own.is_doubtful || cover == Share::Part && !own.times.is_empty();
            if cover == Share::None {
                watch.times.add_all(&own.times);
            }
        }
    }
    let [opening, cycle] = watches;
    let is_doubtful = opening.is_doubtful || cycle.is_doubtful;
    (is_doubtful || !opening.times.is_empty() || !cycle.times.is_empty()).then_some(Vigil {
        guard,
        opening: opening.times,
        cycle: cycle.times,
        is_doubtful,
    })
}
