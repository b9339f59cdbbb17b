//! The states of one flood, and the queue of those whose fronts have grown.
//!
//! A *stage* is a layer with one dial of its clock. In each stage, a cell has *safe intervals*: spans of time in which
//! some of it may be unseen. A *state* is a portal with a span in which both of its cells are safe, or else a place
//! inside a cell at which the player appears.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use ghostrun_certificate::format::ClaimKind;
use ghostrun_world::geometry::{Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::patrol::FOREVER;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cell_map::{Border, Rigour, TooLarge};
use super::clock::Clock;
use super::front::{Axis, Front};
use super::layer::{Act, Alarm, Layer};
use super::model::{Model, Timing};
use super::partition::CellId;
use super::survey::Survey;
use crate::effort::Effort;
use crate::tuning;

/// The front of the clock's time, and then one for each guard whose meter is filling.
pub type Fronts = SmallVec<[Front; 1]>;
/// The guards whose meters always fill in a cell, or on both sides of a portal.
pub type Meters = SmallVec<[SensorId; 2]>;

/// A layer, with what the flood derives from it.
pub struct LayerInfo {
    pub layer: Layer,
    pub acts: Vec<Act>,
    pub speed: f64,
}

/// A layer, by its index, with one dial of its clock.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stage {
    pub layer: usize,
    pub dial: usize,
}

/// One cell in one stage.
pub struct Place {
    pub stage: usize,
    pub cell: CellId,
    /// Its range of `States::intervals`, in order of time.
    pub intervals: Range<usize>,
    pub meters: Meters,
    /// Its range of `States::ways`, once it has been entered.
    pub ways: Option<Range<usize>>,
}

/// A safe interval of a place.
pub struct Interval {
    pub place: u32,
    pub time: Span,
    /// The state of a player who may be anywhere in the cell, once there is one.
    pub anywhere: Option<u32>,
    /// Whether a player who stays until the clock ends has been carried into the next lap.
    pub has_wrapped: bool,
}

/// One open part of a border, in one stage.
pub struct Portal {
    pub axis: Axis,
    pub places: [u32; 2],
    /// Its range of `States::states`, in order of time.
    pub states: Range<u32>,
}

/// Where the player of a state is.
#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    /// On the portal with this index.
    Portal(u32),
    /// At the cell map's anchor with this index.
    Anchor(u32),
    /// Anywhere in the cell.
    Anywhere,
}

/// A location and a span of time.
#[derive(Clone, Copy)]
pub struct State {
    pub location: Location,
    /// The safe intervals of the cells on its two sides. They are the same for a location inside a cell.
    pub intervals: [u32; 2],
    pub time: Span,
    /// An index into `States::visits`, once the flood has reached this state.
    visit: Option<u32>,
}

/// What is known of a state that has been reached.
struct Visit {
    fronts: Fronts,
    /// The last point of the route by which the player comes soonest, as an index into `States::trail`.
    arrival: u32,
    is_queued: bool,
}

/// A point of a route.
pub struct Arrival {
    pub state: u32,
    /// About where the player is.
    pub at: Vec2,
    /// The clock's time, as the distance that he can walk in it.
    pub walked: f64,
    /// The index of the point before.
    before: Option<u32>,
}

/// The order in which states are expanded. It affects only the speed.
///
/// The flood sweeps each layer in order of time. A state that grows behind the sweep, as one does when the clock wraps
/// round, waits for the next sweep. Otherwise each such state would set off a sweep of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    layer: u32,
    sweep: u32,
    stage: u32,
    /// The bits of a time. Those of a number that is not negative are in the same order as it is.
    time: u64,
}

/// The states that a flood has come to, and the places and portals that they belong to.
pub struct States<'a, 'w> {
    pub model: &'a Model<'w>,
    rigour: Rigour,
    pub layers: Vec<LayerInfo>,
    layer_ids: FxHashMap<Layer, usize>,
    pub stages: Vec<Stage>,
    stage_ids: FxHashMap<Stage, usize>,
    pub places: Vec<Place>,
    place_ids: FxHashMap<(u32, u32), u32>,
    pub intervals: Vec<Interval>,
    pub portals: Vec<Portal>,
    /// The portals of which only one side has been entered, by stage and by the id of the border.
    portal_ids: FxHashMap<(u32, (u32, u32)), u32>,
    /// The portals of each place that has been entered.
    pub ways: Vec<u32>,
    pub states: Vec<State>,
    /// The states at anchors, by interval and anchor.
    anchor_states: FxHashMap<(u32, u32), u32>,
    visits: Vec<Visit>,
    /// The points of all the routes.
    trail: Vec<Arrival>,
    /// The states whose fronts have grown.
    queue: BinaryHeap<Reverse<(Turn, u32)>>,
    /// The turn of the state that is being expanded.
    now: Turn,
}

impl<'a, 'w> States<'a, 'w> {
    pub fn new(model: &'a Model<'w>, rigour: Rigour) -> Self {
        Self {
            model,
            rigour,
            layers: Vec::new(),
            layer_ids: FxHashMap::default(),
            stages: Vec::new(),
            stage_ids: FxHashMap::default(),
            places: Vec::new(),
            place_ids: FxHashMap::default(),
            intervals: Vec::new(),
            portals: Vec::new(),
            portal_ids: FxHashMap::default(),
            ways: Vec::new(),
            states: Vec::new(),
            anchor_states: FxHashMap::default(),
            visits: Vec::new(),
            trail: Vec::new(),
            queue: BinaryHeap::new(),
            now: Turn::default(),
        }
    }

    /// Fails if the states take more memory than a proof may have.
    pub fn check_size(&self) -> Result<(), TooLarge> {
        let bytes = size_of_val(&self.states[..])
            + size_of_val(&self.visits[..]) * 3 / 2
            + size_of_val(&self.trail[..])
            + size_of_val(&self.intervals[..])
            + size_of_val(&self.places[..]) * 3 / 2
            + size_of_val(&self.portals[..]) * 3 / 2;
        if bytes > tuning::PROOF_MAX_BYTES || self.layers.len() > tuning::PROOF_MAX_LAYERS {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }

    /// The index of `layer`, which is added if it is new.
    pub fn layer_id(&mut self, layer: Layer) -> usize {
        *self.layer_ids.entry(layer).or_insert_with_key(|layer| {
            let (acts, speed) = (layer.acts(self.model), layer.speed(self.model.world));
            self.layers.push(LayerInfo { layer: layer.clone(), acts, speed });
            self.layers.len() - 1
        })
    }

    /// The index of `stage`, which is added if it is new.
    pub fn stage_id(&mut self, stage: Stage) -> usize {
        *self.stage_ids.entry(stage).or_insert_with(|| {
            self.stages.push(stage);
            self.stages.len() - 1
        })
    }

    pub fn layer_of(&self, stage: usize) -> &LayerInfo {
        &self.layers[self.stages[stage].layer]
    }

    pub fn clock_of(&self, stage: usize) -> &'a Clock {
        &self.model.clocks[self.layer_of(stage).layer.clock]
    }

    /// The times that count in `stage`. The span is reversed if they all come after the time limit.
    pub fn time_in(&self, stage: usize) -> Span {
        let span = self.clock_of(stage).span(self.stages[stage].dial);
        Span { to: span.to.min(self.model.deadline()), ..span }
    }

    /// The place to which the interval with this index belongs.
    pub fn place_of(&self, interval: u32) -> &Place {
        &self.places[self.intervals[interval as usize].place as usize]
    }

    /// The index of the place of `cell` in `stage`, if it has been made.
    pub fn place_id(&self, stage: usize, cell: CellId) -> Option<usize> {
        self.place_ids.get(&(stage as u32, cell as u32)).map(|&place| place as usize)
    }

    /// Makes the place of `cell` in `stage`, from the cell's `survey`. With `holds_start`, its first interval begins at
    /// time 0 even if the cell is shut then.
    pub fn add_place(
        &mut self,
        (stage, cell): (usize, CellId),
        survey: &Survey,
        holds_start: bool,
        effort: &mut Effort<'_>,
    ) -> usize {
        let (model, clock, dial) = (self.model, self.clock_of(stage), self.stages[stage].dial);
        let layer = &self.layer_of(stage).layer;
        let mut safe: Spans = Some(self.time_in(stage)).filter(|it| it.from <= it.to).into_iter().collect();
        let mut meters = Meters::new();
        let alarm = layer.alarm.map(|alarm| (alarm.routine, [alarm_times(model, alarm)]));
        let alarm = alarm.iter().map(|(routine, times)| (*routine, ClaimKind::SeesBody, &times[..]));
        for (routine, kind, times) in
            survey.sightings.iter().map(|it| (it.routine, it.kind, &it.times[..])).chain(alarm)
        {
            let routine = &model.routines[routine];
            let timing = match model.timing(routine, clock, dial) {
                Timing::Ahead(bin) if self.rigour == Rigour::Likely => {
                    let [from, to] = tuning::PROOF_LIKELY_PART_OF_A_BIN;
                    Timing::Ahead(bin.part(Span::new(from, to)))
                }
                timing => timing,
            };
            if layer.is_on_watch(routine.guard) {
                let shut = model.on_clock(kind, times, routine, timing, clock);
                effort.spend(2 + 2 * shut.len());
                match kind {
                    ClaimKind::Senses => {
                        meters.extend((shut[..] == [Span::new(-1.0, FOREVER)]).then_some(routine.guard))
                    }
                    _ => shut.iter().for_each(|&span| safe.remove(span)),
                }
            }
        }
        if holds_start {
            safe.add(Span::instant(0.0));
        }
        let (first, place) = (self.intervals.len(), self.places.len() as u32);
        self.intervals.extend(safe.iter().map(|&time| Interval {
            place,
            time,
            anywhere: None,
            has_wrapped: false,
        }));
        self.places.push(Place { stage, cell, intervals: first..self.intervals.len(), meters, ways: None });
        self.place_ids.insert((stage as u32, cell as u32), place);
        place as usize
    }

    /// Adds `border` to the ways of the first of two `places`, which is being entered. Its portal is made, unless the
    /// other place has made it.
    pub fn add_way(&mut self, border: &Border, places: [usize; 2]) {
        let key = (self.places[places[0]].stage as u32, border.id);
        let portal = self.portal_ids.remove(&key).unwrap_or_else(|| {
            let (portal, first) = (self.portals.len() as u32, self.states.len() as u32);
            let [mut near, mut far] = places.map(|place| self.places[place].intervals.clone());
            while !near.is_empty() && !far.is_empty() {
                let [a, b] = [near.start, far.start].map(|interval| self.intervals[interval].time);
                let intervals = [near.start as u32, far.start as u32];
                self.states.extend(a.overlap(b).map(|time| State {
                    location: Location::Portal(portal),
                    intervals,
                    time,
                    visit: None,
                }));
                (if a.to < b.to { &mut near } else { &mut far }).start += 1;
            }
            let states = first..self.states.len() as u32;
            self.portals.push(Portal {
                axis: Axis::along(border.segment),
                places: places.map(|it| it as u32),
                states,
            });
            self.portal_ids.insert(key, portal);
            portal
        });
        self.ways.push(portal);
    }

    /// The state at `location`, which is inside the cell of `interval`. It is made if it is new.
    pub fn state_inside(&mut self, interval: usize, location: Location) -> usize {
        let new = self.states.len() as u32;
        let state = *match location {
            Location::Anchor(anchor) => self.anchor_states.entry((interval as u32, anchor)).or_insert(new),
            _ => self.intervals[interval].anywhere.get_or_insert(new),
        };
        if state == new {
            let time = self.intervals[interval].time;
            self.states.push(State { location, intervals: [interval as u32; 2], time, visit: None });
        }
        state as usize
    }

    /// The guards whose meters have fronts in `state`, in order.
    pub fn meters_of(&self, state: &State) -> Meters {
        let [near, far] = state.intervals.map(|interval| &self.place_of(interval).meters);
        near.iter().copied().filter(|guard| far.contains(guard)).collect()
    }

    /// The fronts of `state`, or `None` if it has not been reached.
    #[inline]
    pub fn fronts(&self, state: usize) -> Option<&Fronts> {
        Some(&self.visits[self.states[state].visit? as usize].fronts)
    }

    /// The states that have been reached, with their fronts.
    pub fn reached(&self) -> impl Iterator<Item = (&State, &Fronts)> {
        self.states.iter().filter_map(|state| Some((state, &self.visits[state.visit? as usize].fronts)))
    }

    /// The places that the player might get into.
    pub fn entered(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().filter(|place| place.ways.is_some())
    }

    /// The points by which the flood came soonest to `state`, from there back to the start.
    pub fn arrivals_at(&self, state: usize) -> impl Iterator<Item = &Arrival> {
        let point = |index: Option<u32>| Some(&self.trail[index? as usize]);
        std::iter::successors(point(self.arrival(state)), move |arrival| point(arrival.before))
    }

    fn arrival(&self, state: usize) -> Option<u32> {
        Some(self.visits[self.states[state].visit? as usize].arrival)
    }

    /// Adds an arrival in `state` to the route to the state `before`, and returns its index in the trail.
    fn extend_trail(&mut self, state: usize, (before, at): (Option<usize>, Vec2), walked: f64) -> u32 {
        self.trail.push(Arrival {
            state: state as u32,
            at,
            walked,
            before: before.and_then(|it| self.arrival(it)),
        });
        self.trail.len() as u32 - 1
    }

    /// Takes a state whose fronts have grown from the queue.
    pub fn next(&mut self) -> Option<usize> {
        let Reverse((turn, state)) = self.queue.pop()?;
        self.now = turn;
        self.visits[self.states[state as usize].visit? as usize].is_queued = false;
        Some(state as usize)
    }

    /// Grows the fronts of `state` to cover `fronts`, and queues the state with this `priority` if they were not large
    /// enough. `origin` is the state that the player comes from, and about where he arrives.
    pub fn merge(&mut self, state: usize, fronts: Fronts, origin: (Option<usize>, Vec2), priority: f64) {
        let State { location, intervals, visit, .. } = self.states[state];
        let index = visit.map_or(self.visits.len(), |visit| visit as usize);
        if visit.is_none() {
            let arrival = self.extend_trail(state, origin, fronts[0].first().y);
            self.states[state].visit = Some(index as u32);
            self.visits.push(Visit { fronts, arrival, is_queued: false });
        } else {
            let tolerance = match (self.rigour, location) {
                (Rigour::Likely, Location::Portal(portal)) => {
                    tuning::PROOF_LIKELY_TOLERANCE
                        * self.portals[portal as usize].axis.length.min(self.model.resolution.coarsest)
                }
                _ => 0.0,
            };
            let known = &mut self.visits[index].fronts;
            let tolerance = tolerance + self.model.negligible_gain(fronts[0].0[0].y);
            if known.iter().zip(&fronts).all(|(known, front)| known.covers(front, tolerance)) {
                return;
            }
            let is_sooner =
                known.iter().zip(&fronts).any(|(known, new)| new.first().y < known.first().y - tolerance);
            known.iter_mut().zip(&fronts).for_each(|(known, front)| known.grow(front));
            if is_sooner {
                self.visits[index].arrival = self.extend_trail(state, origin, fronts[0].first().y);
            }
        }
        if !std::mem::replace(&mut self.visits[index].is_queued, true) {
            let stage = self.place_of(intervals[0]).stage;
            let (layer, time) = (self.stages[stage].layer as u32, priority.max(0.0).to_bits());
            let mut turn = Turn {
                layer,
                sweep: if layer == self.now.layer { self.now.sweep } else { 0 },
                stage: stage as u32,
                time,
            };
            turn.sweep += u32::from(turn < self.now && location == Location::Anywhere);
            self.queue.push(Reverse((turn, state as u32)));
        }
    }
}

/// The span of its routine's time that `alarm` stands for.
pub fn alarm_times(model: &Model<'_>, alarm: Alarm) -> Span {
    let share = |slot: usize| slot as f64 / tuning::PROOF_ALARM_SLOTS as f64;
    let cycle = model.routines[alarm.routine].cycle;
    cycle.map_or(Span::new(0.0, FOREVER), |cycle| {
        cycle.part(Span::new(share(alarm.slot), share(alarm.slot + 1)))
    })
}
