//! Step 5 of the proof: spreads fronts from the start until nothing more can be reached.
//!
//! This is a work-list algorithm that computes a fixed point. It takes a state from the queue, and passes the state's
//! front through each open border into the safe intervals of the next cell. A state whose front has grown is queued
//! again.
//!
//! Each time in this file is stored as the distance that the player walks in it at top speed, as in a [`Front`]. The
//! exceptions are the clock's fields and the times that are given to a guard's timeline.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::ids::{DeviceId, IdSet, SensorId};
use ghostrun_world::model::{Facts, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::visibility::{ConvexArea, Portion};
use rustc_hash::FxHashMap;

use super::actions::{may_reach, may_take_down, may_use};
use super::cell_map::{CellMap, TooLarge};
use super::clock::{Clock, ROUNDING};
use super::front::Front;
use super::partition::CellId;
use crate::effort::Effort;
use crate::tuning;

/// When a flood may stop.
#[derive(Clone, Copy, PartialEq)]
pub enum StopAt {
    /// As soon as it reaches an exit.
    Goal,
    /// As soon as it reaches a hiding spot.
    HidingSpot,
    /// Only when nothing more can be reached.
    FixedPoint,
}

/// All that the player might get to, according to one flood.
#[derive(Default)]
pub struct Reached {
    /// The cells that the flood entered.
    pub cells: Vec<CellId>,
    /// Whether the flood gave up. It then lists no cells, and reports everything else as reached.
    pub gave_up: bool,
    /// Whether `cells` lacks some that the player might get to, because the flood gave up or left out those from
    /// which he could not finish in time.
    pub is_partial: bool,
    pub has_goal: bool,
    pub has_hiding_spot: bool,
    /// The guards whom the player might take down.
    pub victims_in_reach: IdSet<SensorId>,
    /// The devices that the player might get near enough to use.
    pub devices: IdSet<DeviceId>,
}

impl Reached {
    /// The result of a flood that gave up. It is sound, and proves nothing.
    fn everything(world: &World) -> Self {
        let victims_in_reach =
            world.sensors().ids().filter(|&guard| world.sensor(guard).is_vulnerable()).collect();
        Self {
            cells: Vec::new(),
            gave_up: true,
            is_partial: true,
            has_goal: true,
            has_hiding_spot: true,
            victims_in_reach,
            devices: world.devices().ids().collect(),
        }
    }
}

/// A cell, and one of its safe intervals.
struct State {
    cell: CellId,
    interval: Span,
    /// It is `None` until the flood reaches this state.
    front: Option<Box<Front>>,
    is_queued: bool,
}

/// One flood in progress.
struct Flood<'a, 'w> {
    world: &'w World,
    cell_map: &'a mut CellMap<'w>,
    clock: &'a Clock,
    /// The facts that hold from the start.
    assumed: &'a Facts,
    effort: &'a mut Effort<'w>,
    /// The player's top speed.
    speed: f64,
    states: Vec<State>,
    /// The N of the soundness argument. A path needs to pass each front only once between two wraps of the clock, so
    /// it loses an ignored gain at most this many times.
    max_fronts: usize,
    /// The number of states that have a front.
    fronts: usize,
    /// The range of `states` for each cell, in order of time. A cell in this map is not split again in this flood.
    states_of: FxHashMap<CellId, Range<usize>>,
    /// The range of `borders` for each cell that has been entered.
    borders_of: FxHashMap<CellId, Range<usize>>,
    /// The open parts of borders, each with the states of the cell beyond it.
    borders: Vec<(Segment, Range<usize>)>,
    /// The states whose fronts have grown, ordered by the bits of their earliest possible finish. The order affects
    /// only the speed.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    reach: Reached,
}

/// Floods from the start. The `assumed` facts hold throughout: guards who are down see nothing, and doors that are
/// used stand open.
pub async fn flood<'w>(
    world: &'w World,
    cell_map: &mut CellMap<'w>,
    clock: &Clock,
    assumed: &Facts,
    stop_at: StopAt,
    effort: &mut Effort<'w>,
) -> Result<Reached, TooLarge> {
    for anchor in 0..cell_map.anchors.len() {
        while cell_map.refine(cell_map.anchors[anchor].1, assumed, effort)? {
            effort.spend_and_yield(1).await;
        }
    }
    // The gain that a merge may ignore depends on the number of fronts, which is not known yet. So guess the number,
    // and start again if the guess was too low.
    let mut max_fronts = (tuning::PROOF_FIRST_FRONTS_PER_CELL * cell_map.partition().len())
        .clamp(tuning::PROOF_MIN_FRONTS, tuning::PROOF_MAX_FRONTS);
    loop {
        let flood = Flood {
            world,
            cell_map,
            clock,
            assumed,
            effort,
            speed: world.fastest_speed(),
            states: Vec::new(),
            max_fronts,
            fronts: 0,
            states_of: FxHashMap::default(),
            borders_of: FxHashMap::default(),
            borders: Vec::new(),
            queue: BinaryHeap::new(),
            reach: Reached::default(),
        };
        match flood.run(stop_at).await? {
            Some(reach) => return Ok(reach),
            None if max_fronts == tuning::PROOF_MAX_FRONTS => return Err(TooLarge),
            None => max_fronts = (tuning::PROOF_FRONTS_GROWTH * max_fronts).min(tuning::PROOF_MAX_FRONTS),
        }
    }
}

impl Flood<'_, '_> {
    /// Returns `Ok(None)` if the flood needs more than `max_fronts`, which would make its result unsound.
    async fn run(mut self, stop_at: StopAt) -> Result<Option<Reached>, TooLarge> {
        // If the start is shut at time 0, nothing is reached.
        let (at, cell) = self.cell_map.anchors[0];
        let start = self.states_in(cell).next().filter(|&state| self.states[state].interval.from <= 0.0);
        if let Some(start) = start {
            self.merge_into(start, Front::from_points(&[at], 0.0));
        }
        let mut expansions_left =
            tuning::PROOF_EXTRA_EXPANSIONS * self.world.bounds().size().length() / self.cell_map.resolution;
        while let Some(Reverse((_, state))) = self.queue.pop() {
            let fronts = self.fronts;
            self.expand(state).await?;
            expansions_left += tuning::PROOF_EXPANSIONS_PER_FRONT * (self.fronts - fronts) as f64 - 1.0;
            if expansions_left < 0.0 {
                return Ok(Some(Reached::everything(self.world)));
            }
            if stop_at == StopAt::Goal && self.reach.has_goal
                || stop_at == StopAt::HidingSpot && self.reach.has_hiding_spot
            {
                break;
            }
            if self.fronts > self.max_fronts {
                return Ok(None);
            }
        }
        Ok(Some(self.reach))
    }

    /// Notes what the player can do in `state`, and passes its front on to every state that can follow it.
    async fn expand(&mut self, state: usize) -> Result<(), TooLarge> {
        self.states[state].is_queued = false;
        let State { cell, interval, front: Some(ref front), .. } = self.states[state] else { return Ok(()) };
        let front = Front::clone(front);
        let borders = match self.borders_of.get(&cell) {
            Some(borders) => borders.clone(),
            None => self.enter_cell(cell).await?,
        };
        self.note_goal(cell, interval, &front);
        self.note_victims(
            cell,
            Span::new(front.earliest / self.speed - self.clock.lead, interval.to / self.speed),
        );
        for index in borders {
            let (border, states) = self.borders[index].clone();
            // The player can cross into each safe interval beyond the border that overlaps this one.
            let first = states.start
                + self.states[states.clone()]
                    .partition_point(|state| state.interval.to < front.earliest.max(interval.from));
            for next in first..states.end {
                let Some(shared) = self.states[next].interval.overlap(interval) else { break };
                self.effort.spend_and_yield(12).await;
                if let Some(crossed) = front.through(border, shared, 8.0 * ConvexArea::tolerance(self.world))
                {
                    self.merge_into(next, crossed);
                }
            }
        }
        self.take_passages(cell, &front);
        self.wrap_round(cell, interval, &front);
        self.effort.spend_and_yield(4).await;
        if self.states.len() > tuning::PROOF_MAX_STATES { Err(TooLarge) } else { Ok(()) }
    }

    /// Passes `front` to the far end of each passage that can be entered from `cell`. A passage takes no time, and
    /// lets the player out whenever he likes.
    fn take_passages(&mut self, cell: CellId, front: &Front) {
        let world = self.world;
        // With a clock that wraps round, waiting leads to every time, including the earlier ones.
        let earliest = if self.clock.period.is_some() { 0.0 } else { front.earliest };
        for (anchor, (device, ..)) in (1..).zip(world.devices().passages()) {
            if may_use(
                world,
                &self.cell_map.plot(cell),
                device,
                self.assumed,
                &mut self.effort.visibility.work,
            ) {
                let (end, cell) = self.cell_map.anchors[anchor];
                for state in self.states_in(cell) {
                    let interval = self.states[state].interval;
                    if earliest <= interval.to {
                        self.merge_into(state, Front::from_points(&[end], earliest.max(interval.from)));
                    }
                }
            }
        }
    }

    /// A player who is still in `cell` when the clock ends is also there one period earlier.
    fn wrap_round(&mut self, cell: CellId, interval: Span, front: &Front) {
        let end = self.clock.end * self.speed;
        let Some(period) = self
            .clock
            .period
            .map(|period| period * self.speed)
            .filter(|_| interval.to >= end * (1.0 - ROUNDING))
        else {
            return;
        };
        // He gets back the time that he has lost to ignored gains, so that the losses do not add up from wrap to
        // wrap.
        let regained = self.clock.ignored_gain + 4.0 * ROUNDING * end;
        let time = end - period - regained;
        let outline = self.cell_map.partition().outline(cell);
        let front = front.rewound(time, period + regained).confined_to(outline);
        let moment = Span::new(time, time + 2.0 * regained);
        for state in self.states_in(cell) {
            if self.states[state].interval.overlap(moment).is_some() {
                self.merge_into(state, front.clone());
            }
        }
    }

    /// Merges `front` into the state at `index`, and queues that state if its front has grown.
    fn merge_into(&mut self, index: usize, mut front: Front) {
        let State { cell, interval, .. } = self.states[index];
        let clock = self.clock;
        let outline = self.cell_map.partition().outline(cell);
        // A player who can stay in this cell for ever may as well be anywhere in it, from as early as the clock
        // allows.
        let can_stay = interval.to >= clock.end * self.speed
            && clock
                .period
                .is_none_or(|period| interval.from <= (clock.end - period) * self.speed - clock.ignored_gain);
        if can_stay && front.earliest >= clock.static_from * self.speed {
            front = Front::from_points(&outline.0, interval.from.max(clock.static_from * self.speed));
        }
        // Drop a front from which not even a straight run reaches an exit within the time limit.
        let world = self.world;
        let distance_to = |(at, radius): (Vec2, f64)| {
            outline.extent().distance(at - ConvexArea::origin(world)) - radius - 3.0 * world.epsilon()
        };
        let distance_left = world.exits_and_entrances().map(distance_to).fold(f64::INFINITY, f64::min);
        let finish = front.earliest + if clock.must_finish { distance_left.max(0.0) } else { 0.0 };
        if clock.ends_at_the_limit() && finish * (1.0 - ROUNDING) > clock.end * self.speed {
            self.reach.is_partial |= clock.must_finish;
            return;
        }
        let state = &mut self.states[index];
        let has_grown = match &mut state.front {
            Some(known) => known.merge(&front, clock.ignored_gain / self.max_fronts as f64),
            None => {
                self.fronts += 1;
                state.front = Some(front.into());
                true
            }
        };
        if has_grown && !std::mem::replace(&mut state.is_queued, true) {
            // The bits of a number that is not negative are in the same order as it is.
            self.queue.push(Reverse((finish.max(0.0).to_bits(), index)));
        }
    }

    /// The states of `cell`, which are made on first use. The cell must need no more refining.
    fn states_in(&mut self, cell: CellId) -> Range<usize> {
        if let Some(states) = self.states_of.get(&cell) {
            return states.clone();
        }
        let first = self.states.len();
        for interval in self.cell_map.safe_intervals(cell, self.clock, self.assumed, self.effort).iter() {
            let interval = Span::new(interval.from * self.speed, interval.to * self.speed);
            self.states.push(State { cell, interval, front: None, is_queued: false });
        }
        self.states_of.insert(cell, first..self.states.len());
        first..self.states.len()
    }

    /// Enters `cell` for the first time. It lists the cell's open borders, divides the cells beyond them as needed,
    /// and notes the hiding spots and devices within reach. Returns the cell's range of `borders`.
    async fn enter_cell(&mut self, cell: CellId) -> Result<Range<usize>, TooLarge> {
        let first = self.borders.len();
        let mut index = 0;
        while let Some((border, other)) = self.cell_map.partition().neighbour(cell, index) {
            self.effort.spend_and_yield(2).await;
            let open = self.cell_map.open_parts(border, self.assumed, self.effort);
            if !open.is_empty() {
                // A split changes this border, so look at the same index again.
                if !self.states_of.contains_key(&other)
                    && self.cell_map.refine(other, self.assumed, self.effort)?
                {
                    continue;
                }
                let states = self.states_in(other);
                self.borders.extend(open.iter().map(|&part| (border.part(part), states.clone())));
            }
            index += 1;
        }
        self.borders_of.insert(cell, first..self.borders.len());
        self.reach.cells.push(cell);
        let spots = self.world.terrain().hiding_spots();
        self.reach.has_hiding_spot |=
            self.cell_map.plot(cell).portion_in(spots, &mut self.effort.visibility.work) != Portion::None;
        for device in self.world.devices().iter() {
            if may_use(
                self.world,
                &self.cell_map.plot(cell),
                device,
                self.assumed,
                &mut self.effort.visibility.work,
            ) {
                self.reach.devices.insert(device.id);
            }
        }
        Ok(first..self.borders.len())
    }

    /// Notes whether the player might reach an exit from `cell` before `interval` ends.
    fn note_goal(&mut self, cell: CellId, interval: Span, front: &Front) {
        let world = self.world;
        let plot = self.cell_map.plot(cell);
        self.reach.has_goal |= world.exits().iter().any(|&target| {
            let work = &mut self.effort.visibility.work;
            may_reach(world, &plot, target, Segment::point(target.at), self.assumed, work)
                && front
                    .arrival_at(target.at - ConvexArea::origin(world), target.radius + 3.0 * world.epsilon())
                    <= interval.to
        });
    }

    /// Notes the guards whom the player might take down from `cell`. `time` holds the guards' times, in seconds, at
    /// which he can be there.
    fn note_victims(&mut self, cell: CellId, time: Span) {
        let world = self.world;
        let plot = self.cell_map.plot(cell);
        let around = plot.surroundings(world.sensors().longest_reach() + 3.0 * world.epsilon());
        for guard in world.sensors().near(around).filter(|_| world.sensors().longest_reach() > 0.0) {
            let sensor = world.sensor(guard);
            if !world.sensor(guard).is_vulnerable()
                || self.assumed.down().contains(guard)
                || self.reach.victims_in_reach.contains(guard)
                || !sensor.patrol_bounds.overlaps(&around)
            {
                continue;
            }
            let time = Span::new(time.from.max(0.0) * (1.0 - ROUNDING), time.to * (1.0 + ROUNDING));
            let mut is_in_reach_during = |leg: &Leg| {
                may_take_down(
                    world,
                    &plot,
                    (guard, leg),
                    time.from,
                    self.assumed,
                    &mut self.effort.visibility.work,
                )
            };
            let time = Span::new(time.from, time.to.min(sensor.timeline.one_lap_after(time.from)));
            // A guard whom the clock does not follow might be at any point of his routine.
            let is_in_reach = match self.clock.followed.contains(guard) {
                true => {
                    let visit = |leg: &Leg| match is_in_reach_during(&leg.part(leg.fractions(time))) {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    };
                    sensor.timeline.visit_legs(time, visit) != Ok(None)
                }
                false => sensor.timeline.all_legs().any(is_in_reach_during),
            };
            if is_in_reach {
                self.reach.victims_in_reach.insert(guard);
            }
        }
    }
}
