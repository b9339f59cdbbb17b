//! Writes down a flood that has settled, as a certificate that the independent checker accepts.

use ghostrun_certificate::format::{self as file, Certificate, ClaimKind};
use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, Fact, World};
use rustc_hash::FxHashMap;

use super::cell_map::CellMap;
use super::clock::{Clock, Hand};
use super::flood::Flood;
use super::front::Front;
use super::layer::{Duty, Layer};
use super::model::Model;
use super::routine::{Role, Routine};
use super::states::{Location, alarm_times};

/// A certificate with nothing in it yet.
pub fn blank() -> Certificate {
    Certificate { version: file::VERSION, ..Certificate::default() }
}

/// The certificate of a certain `flood` that gained nothing and did not finish.
pub fn certificate(model: &Model<'_>, cells: &CellMap<'_, '_>, flood: &Flood<'_, '_>) -> Certificate {
    let (world, states) = (model.world, &flood.states);
    let cuts = cells.partition().cuts.iter().map(|(cell, line)| (*cell, line.on.into(), line.inward.into()));
    let mut layers: Vec<_> = states.layers.iter().map(|info| layer(model, &info.layer)).collect();
    // The stages of one layer have the same portals, so each is listed once.
    let mut listed = FxHashMap::default();
    let mut index_in_layer = Vec::with_capacity(states.portals.len());
    for portal in &states.portals {
        let [near, far] = portal.places.map(|place| &states.places[place as usize]);
        let (layer, Segment { from, to }) = (states.stages[near.stage].layer, portal.axis.segment());
        let key = (
            layer,
            near.cell.min(far.cell),
            near.cell.max(far.cell),
            [from.x, from.y, to.x, to.y].map(f64::to_bits),
        );
        index_in_layer.push(*listed.entry(key).or_insert_with(|| {
            layers[layer].portals.push((near.cell, far.cell, from.into(), to.into()));
            layers[layer].portals.len() - 1
        }));
    }
    for (state, fronts) in states.reached() {
        let place = states.place_of(state.intervals[0]);
        let (stage, speed) = (states.stages[place.stage], states.layer_of(place.stage).speed);
        let front = |front: &Front| front.0.iter().map(|corner| [corner.x, corner.y / speed]).collect();
        let guards = states.meters_of(state).into_iter().map(|guard| name(world, guard));
        layers[stage.layer].states.push(file::State {
            location: match state.location {
                Location::Portal(portal) => file::Location::Portal(index_in_layer[portal as usize]),
                Location::Anchor(anchor) => {
                    file::Location::Point(place.cell, cells.anchor_point(anchor as usize).into())
                }
                Location::Anywhere => file::Location::Cell(place.cell),
            },
            dial: stage.dial,
            from: front(&fronts[0]),
            until: state.time.to,
            meters: guards.zip(fronts[1..].iter().map(front)).collect(),
        });
    }
    Certificate {
        cuts: cuts.collect(),
        routines: model.routines.iter().map(|it| routine(world, it)).collect(),
        claims: claims(model, cells, flood),
        clocks: model.clocks.iter().map(|it| clock(world, it)).collect(),
        layers,
        ..blank()
    }
}

fn name(world: &World, guard: SensorId) -> String {
    world.sensors().name(guard).into()
}

/// The claims about every cell that the flood came to, in order of the cells.
fn claims(model: &Model<'_>, cells: &CellMap<'_, '_>, flood: &Flood<'_, '_>) -> Vec<file::Claim> {
    let mut claims = Vec::new();
    let mut add = |(cell, routine, kind): (usize, usize, ClaimKind), times: &[Span], shift: Vec2| {
        if !times.is_empty() && flood.states.layers[0].layer.is_on_watch(model.routines[routine].guard) {
            let times = times.iter().map(|span| [span.from, span.to]).collect();
            claims.push(file::Claim { cell, routine, kind, times, shift: shift.into() });
        }
    };
    let mut surveyed: Vec<_> = flood.states.places.iter().map(|place| place.cell).collect();
    surveyed.sort_unstable();
    surveyed.dedup();
    for cell in surveyed {
        for sighting in cells.known_survey(cell).iter().flat_map(|survey| &survey.sightings) {
            let key = (cell, sighting.routine, sighting.kind);
            let mut at_the_centre: Spans = sighting.times.clone();
            for &(span, shift) in &sighting.shifted {
                at_the_centre.remove(span);
                add(key, &[span], shift);
            }
            add(key, &at_the_centre, Vec2::ZERO);
        }
    }
    flood.chances.claims.iter().for_each(|(&key, times)| add(key, times, Vec2::ZERO));
    claims.sort_by_key(|claim| (claim.cell, claim.routine, claim.kind as u8));
    claims
}

fn routine(world: &World, routine: &Routine) -> file::Routine {
    let (since, turned) = match routine.role {
        Role::Response(distraction) => (Some(world.device(distraction).name.clone()), [0.0; 2]),
        Role::Turned { bin, bins } if bins > 0 => {
            (None, [bin, bin + 1].map(|it| 360.0 * it as f64 / bins as f64))
        }
        Role::Steady | Role::Whole if world.sensor(routine.guard).timeline.drifts() => (None, [0.0, 360.0]),
        _ => (None, [0.0; 2]),
    };
    file::Routine { guard: name(world, routine.guard), since, turned }
}

fn clock(world: &World, clock: &Clock) -> file::Clock {
    let hand = |&Hand { guard, bins, is_tied, .. }: &Hand| file::Hand {
        guard: name(world, guard),
        bins,
        turns: bins > 0 && world.sensor(guard).timeline.drifts(),
        tied: is_tied,
    };
    file::Clock {
        hands: clock.hands.iter().map(hand).collect(),
        end: clock.end,
        period: clock.period,
        since: clock.since.map(|distraction| world.device(distraction).name.clone()),
    }
}

/// `layer`, with no states yet.
fn layer(model: &Model<'_>, layer: &Layer) -> file::Layer {
    let world = model.world;
    let up = || model.guards.iter().filter(|&guard| !layer.may.contains(Fact::Down(guard)));
    let unused = world.devices().iter().filter(|device| {
        let is_a_pack = matches!(device.effect, Effect::Heal(_));
        !layer.may.contains(device.fact()) && (is_a_pack || super::layer::is_needed(world, device))
    });
    file::Layer {
        up: up().map(|guard| name(world, guard)).collect(),
        unlured: up().filter(|&guard| layer.is_on_watch(guard)).map(|guard| name(world, guard)).collect(),
        unused: unused.map(|device| device.name.clone()).collect(),
        takedowns: layer.takedowns as u32,
        wounds: layer.wounds(),
        duty: layer.duty.map(|duty| match duty {
            Duty::Carrying(_) => file::Duty::Carrying,
            Duty::Fighting(guard) => file::Duty::Fighting(name(world, guard)),
        }),
        alarm: layer.alarm.map(|alarm| {
            let times = alarm_times(model, alarm);
            (name(world, model.routines[alarm.routine].guard), [times.from, times.to])
        }),
        clock: layer.clock,
        portals: Vec::new(),
        states: Vec::new(),
    }
}
