//! Spreading fronts from the start until nothing more can be reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::ids::{DeviceId, IdSet, SensorId};
use ghostrun_world::model::{Facts, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::visibility::{Plot, Share};
use rustc_hash::FxHashMap;

use super::actions::{may_reach, may_take_down, may_use};
use super::atlas::{Atlas, TooFine};
use super::clock::{Clock, ROUNDING};
use super::front::Front;
use super::partition::CellId;
use crate::effort::Effort;

/// These bound the memory of a flood.
const MOST_STATES: usize = 2_000_000;
const MOST_FRONTS: usize = 400_000;

/// Where two fronts meet they nudge each other on for a long time. A flood gives up after this many passes
/// over each front, and this many more expansions for each grain across the level.
const PASSES: f64 = 8.0;
const PATIENCE: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    Goal,
    Spot,
    Done,
}

/// All that the player might get to.
#[derive(Default)]
pub struct Reach {
    pub cells: Vec<CellId>,
    /// Whether the flood gave up. It then lists no cells, and grants all the rest.
    pub is_everything: bool,
    /// Whether `cells` lacks some that he might get to.
    pub is_partial: bool,
    pub has_goal: bool,
    pub has_spot: bool,
    /// The guards whom he might take down.
    pub prey: IdSet<SensorId>,
    /// The devices that he might get near enough to.
    pub devices: IdSet<DeviceId>,
}

impl Reach {
    fn everything(world: &World) -> Self {
        let prey = world.sensors().ids().filter(|&guard| world.sensor(guard).is_vulnerable()).collect();
        Self {
            cells: Vec::new(),
            is_everything: true,
            is_partial: true,
            has_goal: true,
            has_spot: true,
            prey,
            devices: world.devices().ids().collect(),
        }
    }
}

/// A cell and a stretch of time, as a distance, in which some of it may be unseen.
struct State {
    cell: CellId,
    window: Span,
    front: Option<Box<Front>>,
    is_queued: bool,
}

struct Flood<'a, 'w> {
    world: &'w World,
    atlas: &'a mut Atlas<'w>,
    clock: &'a Clock,
    gone: &'a Facts,
    effort: &'a mut Effort<'w>,
    speed: f64,
    states: Vec<State>,
    /// A path need pass each front only once in a lap, so it is held back by a tiny gain at most this often.
    most_fronts: usize,
    fronts: usize,
    /// For the cells that will not be split again in this flood.
    states_of: FxHashMap<CellId, Range<usize>>,
    exits_of: FxHashMap<CellId, Range<usize>>,
    exits: Vec<(Segment, Range<usize>)>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    reach: Reach,
}

/// The guards who are `gone` neither see nor count as prey, and the doors that are stand open.
pub async fn flood<'w>(
    world: &'w World,
    atlas: &mut Atlas<'w>,
    clock: &Clock,
    gone: &Facts,
    until: Until,
    effort: &mut Effort<'w>,
) -> Result<Reach, TooFine> {
    for anchor in 0..atlas.anchors.len() {
        while atlas.refine(atlas.anchors[anchor].1, gone, effort)? {
            effort.breathe(1).await;
        }
    }
    let mut most_fronts = (2 * atlas.partition().len()).clamp(256, MOST_FRONTS);
    loop {
        let flood = Flood {
            world,
            atlas,
            clock,
            gone,
            effort,
            speed: world.fastest_speed(),
            states: Vec::new(),
            most_fronts,
            fronts: 0,
            states_of: FxHashMap::default(),
            exits_of: FxHashMap::default(),
            exits: Vec::new(),
            queue: BinaryHeap::new(),
            reach: Reach::default(),
        };
        match flood.run(until).await? {
            Some(reach) => return Ok(reach),
            None if most_fronts == MOST_FRONTS => return Err(TooFine),
            None => most_fronts = (4 * most_fronts).min(MOST_FRONTS),
        }
    }
}

impl Flood<'_, '_> {
    /// `None` if it needs more fronts than it has allowed for.
    async fn run(mut self, until: Until) -> Result<Option<Reach>, TooFine> {
        let (at, cell) = self.atlas.anchors[0];
        let start = self.settle(cell).next().filter(|&state| self.states[state].window.from <= 0.0);
        start.into_iter().for_each(|state| self.offer(state, Front::among(&[at], 0.0)));
        let mut patience = PATIENCE * self.world.bounds().size().length() / self.atlas.grain;
        while let Some(Reverse((_, state))) = self.queue.pop() {
            let fronts = self.fronts;
            self.expand(state).await?;
            patience += PASSES * (self.fronts - fronts) as f64 - 1.0;
            if patience < 0.0 {
                return Ok(Some(Reach::everything(self.world)));
            }
            if until == Until::Goal && self.reach.has_goal || until == Until::Spot && self.reach.has_spot {
                break;
            }
            if self.fronts > self.most_fronts {
                return Ok(None);
            }
        }
        Ok(Some(self.reach))
    }

    async fn expand(&mut self, state: usize) -> Result<(), TooFine> {
        self.states[state].is_queued = false;
        let State { cell, window, front: Some(ref front), .. } = self.states[state] else { return Ok(()) };
        let front = Front::clone(front);
        let exits = match self.exits_of.get(&cell) {
            Some(exits) => exits.clone(),
            None => self.open_up(cell).await?,
        };
        self.note_goal(cell, window, &front);
        self.note_prey(
            cell,
            Span::new(front.earliest / self.speed - self.clock.lead, window.to / self.speed),
        );
        for exit in exits {
            let (border, states) = self.exits[exit].clone();
            let first = states.start
                + self.states[states.clone()]
                    .partition_point(|it| it.window.to < front.earliest.max(window.from));
            for next in first..states.end {
                let Some(shared) = self.states[next].window.overlap(window) else { break };
                self.effort.breathe(12).await;
                if let Some(crossed) = front.through(border, shared, 8.0 * Plot::tolerance(self.world)) {
                    self.offer(next, crossed);
                }
            }
        }
        self.take_passages(cell, &front);
        self.wrap_round(cell, window, &front);
        self.effort.breathe(4).await;
        if self.states.len() > MOST_STATES { Err(TooFine) } else { Ok(()) }
    }

    /// A passage takes no time, and lets the player out whenever he likes.
    fn take_passages(&mut self, cell: CellId, front: &Front) {
        let world = self.world;
        // A clock that wraps round has no later or earlier.
        let earliest = if self.clock.period.is_some() { 0.0 } else { front.earliest };
        for (anchor, (device, ..)) in (1..).zip(world.devices().passages()) {
            if may_use(world, &self.atlas.plot(cell), device, self.gone, &mut self.effort.visibility.work) {
                let (end, cell) = self.atlas.anchors[anchor];
                for state in self.settle(cell) {
                    let window = self.states[state].window;
                    if earliest <= window.to {
                        self.offer(state, Front::among(&[end], earliest.max(window.from)));
                    }
                }
            }
        }
    }

    /// Whoever is still in a cell when the clock ends is there a period earlier.
    fn wrap_round(&mut self, cell: CellId, window: Span, front: &Front) {
        let end = self.clock.end * self.speed;
        let Some(period) =
            self.clock.period.map(|it| it * self.speed).filter(|_| window.to >= end * (1.0 - ROUNDING))
        else {
            return;
        };
        // He gets back the time that he has lost to negligible gains.
        let regained = self.clock.held_back + 4.0 * ROUNDING * end;
        let (time, outline) = (end - period - regained, self.atlas.partition().outline(cell));
        let front = front.put_back(time, period + regained).confined_to(outline);
        let moment = Span::new(time, time + 2.0 * regained);
        for state in self.settle(cell) {
            if self.states[state].window.overlap(moment).is_some() {
                self.offer(state, front.clone());
            }
        }
    }

    fn offer(&mut self, index: usize, mut front: Front) {
        let State { cell, window, .. } = self.states[index];
        let (clock, outline) = (self.clock, self.atlas.partition().outline(cell));
        let can_stay = window.to >= clock.end * self.speed
            && clock
                .period
                .is_none_or(|period| window.from <= (clock.end - period) * self.speed - clock.held_back);
        if can_stay && front.earliest >= clock.forgets_from * self.speed {
            front = Front::among(&outline.0, window.from.max(clock.forgets_from * self.speed));
        }
        let world = self.world;
        let way = |(at, radius): (Vec2, f64)| {
            outline.extent().distance(at - Plot::origin(world)) - radius - 3.0 * world.epsilon()
        };
        let way_left = world.exits_and_entrances().map(way).fold(f64::INFINITY, f64::min);
        let finish = front.earliest + if clock.must_finish { way_left.max(0.0) } else { 0.0 };
        if clock.ends_at_the_limit() && finish * (1.0 - ROUNDING) > clock.end * self.speed {
            self.reach.is_partial |= clock.must_finish;
            return;
        }
        let state = &mut self.states[index];
        let has_grown = match &mut state.front {
            Some(known) => known.absorb(&front, clock.held_back / self.most_fronts as f64),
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

    /// The states of a cell that is fine enough.
    fn settle(&mut self, cell: CellId) -> Range<usize> {
        if let Some(states) = self.states_of.get(&cell) {
            return states.clone();
        }
        let first = self.states.len();
        for window in self.atlas.windows(cell, self.clock, self.gone, self.effort).iter() {
            let window = Span::new(window.from * self.speed, window.to * self.speed);
            self.states.push(State { cell, window, front: None, is_queued: false });
        }
        self.states_of.insert(cell, first..self.states.len());
        first..self.states.len()
    }

    /// Lists the ways out of a cell on first entering it, and divides the cells beyond them as needed.
    async fn open_up(&mut self, cell: CellId) -> Result<Range<usize>, TooFine> {
        let (first, mut index) = (self.exits.len(), 0);
        while let Some((border, other)) = self.atlas.partition().neighbour(cell, index) {
            self.effort.breathe(2).await;
            let open = self.atlas.open_parts(border, self.gone, self.effort);
            if !open.is_empty() {
                if !self.states_of.contains_key(&other) && self.atlas.refine(other, self.gone, self.effort)? {
                    continue;
                }
                let states = self.settle(other);
                self.exits.extend(open.iter().map(|&part| (border.part(part), states.clone())));
            }
            index += 1;
        }
        self.exits_of.insert(cell, first..self.exits.len());
        self.reach.cells.push(cell);
        let spots = self.world.terrain().hiding_spots();
        self.reach.has_spot |=
            self.atlas.plot(cell).share_in(spots, &mut self.effort.visibility.work) != Share::None;
        for device in self.world.devices().iter() {
            if may_use(
                self.world,
                &self.atlas.plot(cell),
                device,
                self.gone,
                &mut self.effort.visibility.work,
            ) {
                self.reach.devices.insert(device.id);
            }
        }
        Ok(first..self.exits.len())
    }

    fn note_goal(&mut self, cell: CellId, window: Span, front: &Front) {
        let (world, plot) = (self.world, self.atlas.plot(cell));
        self.reach.has_goal |= world.exits().iter().any(|&target| {
            let work = &mut self.effort.visibility.work;
            may_reach(world, &plot, target, Segment::point(target.at), self.gone, work)
                && front.arrival_at(target.at - Plot::origin(world), target.radius + 3.0 * world.epsilon())
                    <= window.to
        });
    }

    /// `time` holds the true times at which the player can be in `cell`.
    fn note_prey(&mut self, cell: CellId, time: Span) {
        let (world, plot) = (self.world, self.atlas.plot(cell));
        let around = plot.surroundings(world.sensors().longest_reach() + 3.0 * world.epsilon());
        for guard in world.sensors().near(around).filter(|_| world.sensors().longest_reach() > 0.0) {
            let sensor = world.sensor(guard);
            if !world.sensor(guard).is_vulnerable()
                || self.gone.down().contains(guard)
                || self.reach.prey.contains(guard)
                || !sensor.patrol_bounds.overlaps(&around)
            {
                continue;
            }
            let time = Span::new(time.from.max(0.0) * (1.0 - ROUNDING), time.to * (1.0 + ROUNDING));
            let mut is_exposed = |leg: &Leg| {
                may_take_down(
                    world,
                    &plot,
                    (guard, leg),
                    time.from,
                    self.gone,
                    &mut self.effort.visibility.work,
                )
            };
            let time = Span::new(time.from, time.to.min(sensor.timeline.a_lap_after(time.from)));
            let is_prey = match self.clock.followed.contains(guard) {
                true => {
                    let visit = |leg: &Leg| match is_exposed(&leg.part(leg.fractions(time))) {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    };
                    sensor.timeline.visit_legs(time, visit) != Ok(None)
                }
                false => sensor.timeline.all_legs().any(is_exposed),
            };
            if is_prey {
                self.reach.prey.insert(guard);
            }
        }
    }
}
