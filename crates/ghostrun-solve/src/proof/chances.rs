//! The acts that the player might do in one cell, and the claims by which the others are ruled out.

use std::sync::Arc;

use ghostrun_certificate::format::ClaimKind;
use ghostrun_world::Bodies;
use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::Facts;
use ghostrun_world::visibility::{ConvexArea, Portion};
use rustc_hash::FxHashMap;

use super::actions::{Takedowns, may_fight, may_reach, may_use};
use super::cell_map::{CellMap, Rigour};
use super::layer::{Act, Alarm, Duty, Layer};
use super::model::{Model, Timing};
use super::partition::CellId;
use super::states::{LayerInfo, alarm_times};
use super::survey::body_sightings;
use crate::tuning;

/// An act that the player might do somewhere in a cell.
pub struct Chance {
    pub act: Act,
    /// The routine of the guard who is taken down, and its times at which he is out of reach.
    pub except: Option<(usize, ClaimKind, Arc<[Span]>)>,
    /// When a body that is dropped here is seen.
    pub alarm: Option<Alarm>,
}

/// Finds the chances in the cells of one flood.
pub struct Chances<'a, 'w> {
    model: &'a Model<'w>,
    rigour: Rigour,
    /// The doors that may be open in some layer.
    doors: Facts,
    /// The claims about take-downs and bodies, by cell, routine and kind.
    pub claims: FxHashMap<(CellId, usize, ClaimKind), Arc<[Span]>>,
}

impl<'a, 'w> Chances<'a, 'w> {
    /// `assumed` holds the facts of the first layer.
    pub fn new(model: &'a Model<'w>, rigour: Rigour, assumed: &Facts) -> Self {
        let may_open = model.abstraction.tracked.count() > 0;
        let doors = model.world.devices().doors().map(|door| door.fact());
        let doors = doors.filter(|&door| may_open || assumed.contains(door)).collect();
        Self { model, rigour, doors, claims: FxHashMap::default() }
    }

    /// The chances in `cell`, for a player in the layer `info`.
    pub fn in_cell(
        &mut self,
        cells: &CellMap<'_, '_>,
        cell: CellId,
        info: &LayerInfo,
        work: &mut u64,
    ) -> Vec<Chance> {
        let (model, world, layer, plot) = (self.model, self.model.world, &info.layer, cells.plot(cell));
        let routine_of = |guard| &model.routines[model.routine_of(guard, &model.clocks[layer.clock])];
        *work += 2 + info.acts.len() as u64 / 2;
        let chances = info.acts.iter().filter_map(|&act| {
            let is_possible = match (act, layer.duty) {
                (Act::Strike(guard) | Act::Shoot(guard), _) if layer.is_on_watch(guard) => {
                    return self.takedown(cells, cell, layer, (act, guard), work);
                }
                (Act::Strike(_) | Act::Shoot(_) | Act::Fight(_), _) => true,
                (Act::Finish(index), _) => {
                    let exit = world.exits()[index];
                    may_reach(world, &plot, exit, Segment::point(exit.at), &layer.may, work)
                }
                (Act::Use(device), _) => may_use(world, &plot, world.device(device), &layer.may, work),
                (Act::Throw(guard), _) => {
                    let noisemakers = world.player().noisemakers.iter().filter(|it| it.count > 0);
                    let reach = noisemakers.map(|it| it.range + it.noise.earshot).fold(0.0, f64::max);
                    let legs = &routine_of(guard).legs;
                    legs.iter().any(|leg| plot.comes_within(leg.path, reach + 4.0 * world.epsilon()))
                }
                (Act::Discharge, Some(Duty::Fighting(guard))) => {
                    may_fight(world, &plot, routine_of(guard), &layer.may, work)
                }
                (Act::Discharge, _) => {
                    let is_hidden = plot.portion_in(world.terrain().hiding_spots(), work) != Portion::None;
                    if !is_hidden && world.rules().bodies == Bodies::Anywhere {
                        return Some(Chance {
                            act,
                            except: None,
                            alarm: self.alarm(cells, cell, layer, work),
                        });
                    }
                    is_hidden
                }
            };
            is_possible.then_some(Chance { act, except: None, alarm: None })
        });
        chances.collect()
    }

    /// The chance to do `act` to `guard` from `cell`, unless he is always out of reach.
    fn takedown(
        &mut self,
        cells: &CellMap<'_, '_>,
        cell: CellId,
        layer: &Layer,
        (act, guard): (Act, SensorId),
        work: &mut u64,
    ) -> Option<Chance> {
        let (model, world) = (self.model, self.model.world);
        let index = model.routine_of(guard, &model.clocks[layer.clock]);
        let kind = if act == Act::Strike(guard) { ClaimKind::OutOfReach } else { ClaimKind::OutOfShot };
        let (routine, may) = (&model.routines[index], &self.doors);
        if !(Takedowns { world, plot: &cells.plot(cell), routine, kind, may }).is_near() {
            return None;
        }
        let times = self.claims.entry((cell, index, kind)).or_insert_with(|| {
            let size = cells.partition().outline(cell).extent().size().max_element();
            // The middle of a large cell says little about a short reach.
            let is_large = size > world.sensor(guard).traits.reach / 2.0;
            let outline = cells.part_that_counts(cell, if is_large { Rigour::Certain } else { self.rigour });
            Takedowns { world, plot: &ConvexArea::new(world, &outline), routine, kind, may }
                .safe_times(size, work)
                .into()
        });
        (!routine.is_always(times)).then(|| Chance {
            act,
            except: Some((index, kind, times.clone())),
            alarm: None,
        })
    }

    /// When a body that is left in `cell` is certainly seen, if that is known. An alarm that is already set is kept.
    fn alarm(
        &mut self,
        cells: &CellMap<'_, '_>,
        cell: CellId,
        layer: &Layer,
        work: &mut u64,
    ) -> Option<Alarm> {
        let (model, outline) = (self.model, cells.part_that_counts(cell, self.rigour));
        let plot = ConvexArea::new(model.world, &outline);
        let witnesses = model.routines_sensing(plot.surroundings(0.0)).filter(|&index| {
            let routine = &model.routines[index];
            layer.is_on_watch(routine.guard)
                && layer.clock == 0
                && !model.world.sensor(routine.guard).timeline.drifts()
                && model.timing(routine, &model.clocks[0], 0) != Timing::Unused
        });
        let alarms = witnesses.filter_map(|routine| {
            let times = self.claims.entry((cell, routine, ClaimKind::SeesBody));
            let times =
                times.or_insert_with(|| body_sightings(&plot, &model.routines[routine], work)[..].into());
            let is_seen = |alarm: &Alarm| {
                let slot = alarm_times(model, *alarm);
                times.iter().any(|span| span.from <= slot.from && slot.to <= span.to)
            };
            (0..tuning::PROOF_ALARM_SLOTS).map(|slot| Alarm { routine, slot }).find(is_seen)
        });
        let is_constant = |alarm: &Alarm| model.routines[alarm.routine].cycle.is_none();
        let soonest = alarms.min_by_key(|alarm| (!is_constant(alarm), alarm.routine));
        soonest.filter(is_constant).or(layer.alarm).or(soonest)
    }
}
