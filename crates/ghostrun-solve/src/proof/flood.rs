//! Spreads fronts from the start until nothing more can be reached.
//!
//! This is a work-list algorithm that computes a fixed point. It takes a state from the queue, and passes the state's
//! fronts on by every move and every act. A state whose fronts have grown is queued again.

use std::sync::Arc;

use ghostrun_world::geometry::{Rect, Segment, Span, Spans, Vec2};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::model::{Effect, Fact, Facts, Site, World};
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::visibility::ConvexArea;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cell_map::{CellMap, Rigour, TooLarge};
use super::chances::{Chance, Chances};
use super::clock::ROUNDING;
use super::front::{Axis, Front, Origin};
use super::layer::{Act, Layer};
use super::model::{Model, Purpose};
use super::partition::CellId;
use super::states::{Fronts, Location, Meters, Stage, States};
use crate::effort::Effort;
use crate::tuning;

/// A fact that is not tracked, and that the player might bring about.
pub struct Gain {
    pub fact: Fact,
    pub act: Act,
    /// The way to the place where he might, from there back to the start, in local coordinates.
    pub route: Vec<Vec2>,
}

impl Gain {
    /// About where the player acts, in the level's coordinates.
    pub fn site(&self, world: &World) -> Vec2 {
        match self.act {
            Act::Use(device) => match world.device(device).site {
                Site::Spot(at) => at,
                _ => self.route[0] + ConvexArea::origin(world),
            },
            _ => self.route[0] + ConvexArea::origin(world),
        }
    }
}

/// A state that is being expanded into one of its cells.
struct Source<'f> {
    state: usize,
    stage: usize,
    cell: CellId,
    /// The index of the cell's safe interval.
    interval: usize,
    /// From the earliest arrival to the end of that interval.
    time: Span,
    speed: f64,
    /// The guards whose meters fill in the cell.
    meters: Meters,
    /// Where and when the player sets out by the clock, and then by each of those meters.
    origins: SmallVec<[Origin<'f>; 2]>,
}

/// One flood.
pub struct Flood<'a, 'w> {
    world: &'w World,
    model: &'a Model<'w>,
    rigour: Rigour,
    /// The facts of the first layer, and the gains so far.
    pub may: Facts,
    /// If there are any, the flood has not covered what follows them, and must be run again with them assumed.
    pub gains: Vec<Gain>,
    /// The way to an exit, from there back to the start, if the player might finish the level. It is empty if the flood
    /// stopped because he might outlast the clock.
    pub finish: Option<Vec<Vec2>>,
    /// Whether the player might get to an exit, even if he could not finish there.
    pub reaches_an_exit: bool,
    pub states: States<'a, 'w>,
    pub chances: Chances<'a, 'w>,
    /// The chances in each layer and cell that has some.
    chances_in: FxHashMap<(u32, u32), Arc<[Chance]>>,
    start_cell: CellId,
}

impl<'a, 'w> Flood<'a, 'w> {
    /// Floods from the start, with the facts `assumed` true throughout. It stops early if the player might finish,
    /// unless the purpose is to find the ground. Fails once `effort` has passed `work_limit`.
    pub async fn run(
        model: &'a Model<'w>,
        cells: &mut CellMap<'a, 'w>,
        (rigour, assumed): (Rigour, &Facts),
        work_limit: u64,
        effort: &mut Effort<'w>,
    ) -> Result<Self, TooLarge> {
        let (_, start_cell) = cells.anchor(0, assumed, effort)?;
        let mut flood = Self {
            world: model.world,
            model,
            rigour,
            may: assumed.clone(),
            gains: Vec::new(),
            finish: None,
            reaches_an_exit: false,
            states: States::new(model, rigour),
            chances: Chances::new(model, rigour, assumed),
            chances_in: FxHashMap::default(),
            start_cell,
        };
        let layer = flood.states.layer_id(Layer::first(assumed.clone()));
        let stage = flood.states.stage_id(Stage { layer, dial: 0 });
        flood.appear(cells, (stage, 0), Span::instant(0.0), None, effort)?;
        while let Some(state) = flood.states.next().filter(|_| flood.finish.is_none()) {
            flood.expand(cells, state, effort).await?;
            flood.states.check_size()?;
            if effort.spent() > work_limit {
                return Err(TooLarge);
            }
        }
        Ok(flood)
    }

    /// Passes the fronts of `id` on to every state that can follow it.
    async fn expand(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        id: usize,
        effort: &mut Effort<'w>,
    ) -> Result<(), TooLarge> {
        let state = self.states.states[id];
        let Some(fronts) = self.states.fronts(id).cloned() else { return Ok(()) };
        let (own_meters, empty) = (self.states.meters_of(&state), Front::level(fronts[0].range(), 0.0));
        let axis = match state.location {
            Location::Portal(portal) => Some(self.states.portals[portal as usize].axis),
            Location::Anchor(anchor) => {
                Some(Axis::along(Segment::point(cells.anchor_point(anchor as usize))))
            }
            Location::Anywhere => None,
        };
        let sides = if matches!(state.location, Location::Portal(_)) { 2 } else { 1 };
        for &interval in &state.intervals[..sides] {
            let place = self.states.intervals[interval as usize].place as usize;
            if self.states.places[place].ways.is_none() {
                self.enter(cells, place, effort).await?;
            }
            let place = &self.states.places[place];
            // A meter goes on filling if its guard watches both cells. Otherwise it counts as empty.
            let meter = |guard| {
                own_meters.iter().position(|it| it == guard).map_or(&empty, |index| &fronts[1 + index])
            };
            let origins = [&fronts[0]].into_iter().chain(place.meters.iter().map(meter));
            let origins = origins
                .map(|front| axis.map_or(Origin::Anywhere(front.first().y), |axis| Origin::On(axis, front)));
            let (speed, until) =
                (self.states.layer_of(place.stage).speed, self.states.intervals[interval as usize].time.to);
            let mut source = Source {
                state: id,
                stage: place.stage,
                cell: place.cell,
                interval: interval as usize,
                time: Span::new((fronts[0].first().y / speed).min(until), until),
                speed,
                meters: place.meters.clone(),
                origins: origins.collect(),
            };
            if !self.fills_the_cell(cells, &mut source) {
                self.spread(cells, &source, effort)?;
            }
        }
        effort.spend_and_yield(4).await;
        Ok(())
    }

    /// Lists the portals and the chances of `place`, and divides the cells beyond it as needed.
    async fn enter(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        place: usize,
        effort: &mut Effort<'w>,
    ) -> Result<(), TooLarge> {
        let (stage, cell) = (self.states.places[place].stage, self.states.places[place].cell);
        let layer = self.states.stages[stage].layer;
        let info = &self.states.layers[layer];
        let borders = cells.borders(cell, &info.layer.may, &self.may, effort).await?;
        if !self.chances_in.contains_key(&(layer as u32, cell as u32)) {
            let chances = self.chances.in_cell(cells, cell, info, &mut effort.visibility.work);
            self.chances_in
                .extend((!chances.is_empty()).then(|| ((layer as u32, cell as u32), chances.into())));
        }
        let first = self.states.ways.len();
        for border in borders.iter() {
            let beyond = self.place(cells, stage, border.beyond, effort);
            self.states.add_way(border, [place, beyond]);
        }
        effort.spend(2 * borders.len());
        self.states.places[place].ways = Some(first..self.states.ways.len());
        Ok(())
    }

    /// The index of the place of `cell` in `stage`, which is made on first use. The cell must need no more refining.
    fn place(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        stage: usize,
        cell: CellId,
        effort: &mut Effort<'w>,
    ) -> usize {
        self.states.place_id(stage, cell).unwrap_or_else(|| {
            let survey = cells.survey(cell, self.rigour, &self.may, effort);
            // The guards who see the start may all be ones who can be fought, and each fight leads to another layer.
            let is_first_lap =
                self.states.stages[stage].dial == 0 && self.states.layer_of(stage).layer.clock == 0;
            self.states.add_place((stage, cell), &survey, is_first_lap && cell == self.start_cell, effort)
        })
    }

    /// Whether another state has the player anywhere in the cell by the time that `source` enters it.
    ///
    /// A player who can stay in the cell for ever is given such a state, from as early as the clock allows. Where
    /// meters fill it matters where he is, so only his time is moved back.
    fn fills_the_cell(&mut self, cells: &CellMap<'a, 'w>, source: &mut Source<'_>) -> bool {
        let (clock, interval) = (self.states.clock_of(source.stage), &self.states.intervals[source.interval]);
        let (time, anywhere) = (interval.time, interval.anywhere.map(|state| state as usize));
        let from = time.from.max(clock.static_from);
        let can_stay = time.to >= clock.span(0).to.min(self.model.deadline())
            && (clock.period.is_none() || time.from <= clock.after_wrap().from)
            && from <= source.time.from;
        if !source.meters.is_empty() {
            if can_stay {
                (source.origins[0], source.time.from) = (Origin::Anywhere(from * source.speed), from);
            }
            return false;
        }
        let is_early = |state: usize| {
            self.states.fronts(state).is_some_and(|it| it[0].first().y <= source.time.from * source.speed)
        };
        if anywhere.is_some_and(|state| state != source.state && is_early(state)) {
            return true;
        }
        let fills =
            can_stay && (anywhere != Some(source.state) || from < source.time.from * (1.0 - ROUNDING));
        if fills {
            let extent = cells.partition().outline(source.cell).extent();
            let state = self.states.state_inside(source.interval, Location::Anywhere);
            let fronts = [Front::level(Span::instant(0.0), from * source.speed)].into();
            self.states.merge(state, fronts, (Some(source.state), extent.centre()), from);
        }
        fills
    }

    /// Passes `source` on by each act, each portal and the clock's wrap.
    fn spread(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        source: &Source<'_>,
        effort: &mut Effort<'w>,
    ) -> Result<(), TooLarge> {
        let (stage, until) = (source.stage, source.time.to);
        let chances =
            self.chances_in.get(&(self.states.stages[stage].layer as u32, source.cell as u32)).cloned();
        for chance in chances.iter().flat_map(|chances| chances.iter()) {
            self.act(cells, source, chance, effort)?;
        }
        for way in self.states.place_of(source.interval as u32).ways.clone().unwrap_or_default() {
            self.walk(source, self.states.ways[way] as usize, effort);
        }
        self.wrap_round(cells, source, effort);
        // A clock that runs straight on is of no use against a player who outlasts it.
        let clock = self.states.clock_of(stage);
        let has_laps =
            || clock.hands.iter().any(|hand| self.world.sensor(hand.guard).timeline.period() > 0.0);
        let is_outlasted =
            self.model.abstraction.is_straight && until > clock.end && clock.end < self.model.deadline();
        if is_outlasted && self.model.purpose == Purpose::Proof && has_laps() {
            self.finish.get_or_insert_default();
        }
        Ok(())
    }

    /// How long `guard` can sense the player before his meter is full.
    fn notice_time(&self, guard: SensorId) -> f64 {
        self.world.sensor(guard).traits.meter.map_or(0.0, |meter| meter.notice_time) * (1.0 + ROUNDING)
            + self.model.lead
    }

    /// Lets the player walk from `source` across its cell to `portal`.
    fn walk(&mut self, source: &Source<'_>, portal: usize, effort: &mut Effort<'w>) {
        let (axis, states) = (self.states.portals[portal].axis, self.states.portals[portal].states.clone());
        let states = states.start as usize..states.end as usize;
        let first = states.start
            + self.states.states[states.clone()].partition_point(|it| it.time.to < source.time.from);
        let mut walked: Option<Fronts> = None;
        effort.spend(1);
        for id in first..states.end {
            let state = self.states.states[id];
            if state.time.from > source.time.to {
                break;
            }
            let soonest = state.time.from.max(source.time.from) * source.speed;
            let is_known = source.meters.is_empty()
                && (id == source.state && self.is_closed(id, axis)
                    || self
                        .states
                        .fronts(id)
                        .is_some_and(|fronts| fronts[0].is_full_by(axis.length, soonest)));
            if is_known {
                continue;
            }
            effort.spend(3 * source.origins.len());
            let precision = tuning::PROOF_FRONT_PRECISION
                * self.model.resolution.finest.max(axis.length.min(self.model.resolution.coarsest) / 4.0);
            let walked = walked.get_or_insert_with(|| {
                source
                    .origins
                    .iter()
                    .map(|it| it.front_on(axis, precision, self.model.negligible_gain(0.0) / 4.0))
                    .collect()
            });
            let Some(in_time) = walked[0].range_by(state.time.to * source.speed) else { continue };
            // The player gets only as far along the portal as the clock and every meter allow.
            let mut range = Some(in_time);
            for (&guard, front) in source.meters.iter().zip(&walked[1..]) {
                let Some(unnoticed) = front.range_by(self.notice_time(guard) * source.speed) else { return };
                range = range.and_then(|range| range.overlap(unnoticed));
            }
            let Some(range) = range else { continue };
            let mut fronts: Fronts = [walked[0].over(range).not_before(soonest)].into();
            if !source.meters.is_empty() {
                let meters = self
                    .states
                    .meters_of(&state)
                    .into_iter()
                    .filter_map(|guard| source.meters.iter().position(|&it| it == guard));
                fronts.extend(meters.map(|index| {
                    walked[1 + index].over(range).not_before(source.origins[1 + index].earliest())
                }));
            }
            let at = axis.at(fronts[0].first().x);
            self.arrive(id, fronts, (Some(source.state), at), || axis.segment().extent());
        }
    }

    /// Whether the player of the state `id` can get no farther by walking along its own portal, which lies on `axis`.
    fn is_closed(&self, id: usize, axis: Axis) -> bool {
        self.states.fronts(id).is_some_and(|fronts| fronts[0].range() == Span::new(0.0, axis.length))
    }

    /// Merges `fronts` into `state`, where the player is somewhere in `area`. They are dropped if not even a straight
    /// run from there reaches an exit within the time limit.
    fn arrive(
        &mut self,
        state: usize,
        fronts: Fronts,
        origin: (Option<usize>, Vec2),
        area: impl Fn() -> Rect,
    ) {
        let (world, stage) = (self.world, self.states.place_of(self.states.states[state].intervals[0]).stage);
        let mut finish = fronts[0].first().y / self.states.layer_of(stage).speed;
        if self.model.deadline() < FOREVER && self.model.purpose != Purpose::Ground {
            let distance_to =
                |(at, radius): (Vec2, f64)| area().distance(at - ConvexArea::origin(world)) - radius;
            let left = world.exits_and_entrances().map(distance_to).fold(f64::INFINITY, f64::min)
                - 3.0 * world.epsilon();
            finish += left.max(0.0) / world.fastest_speed();
        }
        if finish * (1.0 - ROUNDING) <= self.model.deadline() {
            self.states.merge(state, fronts, origin, finish);
        }
    }

    /// The indices of the safe intervals of `place` that overlap `time`, each with the start of the overlap.
    fn overlaps(&self, place: usize, time: Span) -> SmallVec<[(usize, f64); 4]> {
        let intervals = self.states.places[place].intervals.clone();
        intervals
            .filter_map(|index| Some((index, self.states.intervals[index].time.overlap(time)?.from)))
            .collect()
    }

    /// Puts the player at `anchor` in `stage`, at any moment of `time`, with every meter empty.
    fn appear(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        (stage, anchor): (usize, usize),
        time: Span,
        from: Option<usize>,
        effort: &mut Effort<'w>,
    ) -> Result<(), TooLarge> {
        let (at, cell) = cells.anchor(anchor, &self.may, effort)?;
        let (place, speed) = (self.place(cells, stage, cell, effort), self.states.layer_of(stage).speed);
        for (interval, time) in self.overlaps(place, time) {
            let times = [time].into_iter().chain(self.states.places[place].meters.iter().map(|_| 0.0));
            let fronts = times.map(|time| Front::level(Span::instant(0.0), time * speed)).collect();
            let state = self.states.state_inside(interval, Location::Anchor(anchor as u32));
            self.arrive(state, fronts, (from, at), || Rect::around(at, 0.0));
        }
        Ok(())
    }

    /// Puts the player anywhere in the cell of `source`, but in `stage`, at any moment of `time`. He must then stand
    /// for `delay`. `meters` holds how long each meter of the source has been filling.
    fn transfer(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        (source, meters): (&Source<'_>, &[f64]),
        stage: usize,
        (time, delay): (Span, f64),
        effort: &mut Effort<'w>,
    ) {
        let (place, speed) =
            (self.place(cells, stage, source.cell, effort), self.states.layer_of(stage).speed);
        let (clock, extent) = (self.states.clock_of(stage), cells.partition().outline(source.cell).extent());
        for (interval, from) in self.overlaps(place, time) {
            let until = self.states.intervals[interval].time.to;
            let ready = if clock.period.is_some() && until >= clock.end {
                (from + delay).min(clock.end)
            } else {
                from + delay
            };
            let meter = |guard: &SensorId| {
                source.meters.iter().position(|it| it == guard).map_or(0.0, |it| meters[it])
            };
            let times = [ready].into_iter().chain(self.states.places[place].meters.iter().map(meter));
            let fronts = times.map(|time| Front::level(Span::instant(0.0), time * speed)).collect();
            effort.spend(3);
            if ready <= until {
                let state = self.states.state_inside(interval, Location::Anywhere);
                self.arrive(state, fronts, (Some(source.state), extent.centre()), || extent);
            }
        }
    }

    /// A player who is still in the cell when the clock ends is also there one period earlier.
    fn wrap_round(&mut self, cells: &mut CellMap<'a, 'w>, source: &Source<'_>, effort: &mut Effort<'w>) {
        let (clock, stage) = (self.states.clock_of(source.stage), self.states.stages[source.stage]);
        let has_wrapped = &mut self.states.intervals[source.interval].has_wrapped;
        if clock.period.is_some()
            && source.time.to >= clock.end
            && !std::mem::replace(has_wrapped, source.meters.is_empty())
        {
            let meters: Vec<_> =
                source.origins[1..].iter().map(|origin| origin.earliest() / source.speed).collect();
            for dial in clock.next_dials(stage.dial) {
                let next = self.states.stage_id(Stage { dial, ..stage });
                self.transfer(cells, (source, &meters), next, (clock.after_wrap(), 0.0), effort);
            }
        }
    }

    /// The times at which the player in `source` might do the act of `chance`, and how long each meter has been filling
    /// by then. Returns `None` if he cannot.
    fn times_of(&self, source: &Source<'_>, chance: &Chance) -> Option<(Spans, Vec<f64>)> {
        let (world, model) = (self.world, self.model);
        let site = match chance.act {
            Act::Finish(exit) => Some((world.exits()[exit].at, world.exits()[exit].radius)),
            Act::Use(device) => match world.device(device).site {
                Site::Spot(at) => Some((at, world.device(device).radius)),
                _ => None,
            },
            _ => None,
        };
        let arrival = |origin: &Origin<'_>| {
            let at_the_site = site.map_or(0.0, |(at, radius)| {
                origin.arrival_at(at - ConvexArea::origin(world)) - radius - 3.0 * world.epsilon()
            });
            origin.earliest().max(at_the_site) / source.speed
        };
        let meters: Vec<_> = source.origins[1..].iter().map(arrival).collect();
        let is_noticed =
            source.meters.iter().zip(&meters).any(|(&guard, &time)| time > self.notice_time(guard));
        let mut times = Spans::from(
            Span::new(arrival(&source.origins[0]) * (1.0 - ROUNDING), FOREVER).overlap(source.time)?,
        );
        if let Some((routine, kind, safe)) = &chance.except {
            let (routine, clock) = (&model.routines[*routine], self.states.clock_of(source.stage));
            let timing = model.timing(routine, clock, self.states.stages[source.stage].dial);
            model.on_clock(*kind, safe, routine, timing, clock).iter().for_each(|&span| times.remove(span));
        }
        (!is_noticed && !times.is_empty()).then_some((times, meters))
    }

    /// Lets the player in `source` take `chance`.
    fn act(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        source: &Source<'_>,
        chance: &Chance,
        effort: &mut Effort<'w>,
    ) -> Result<(), TooLarge> {
        let (world, model, act) = (self.world, self.model, chance.act);
        let layer = &self.states.layer_of(source.stage).layer;
        let facts = layer.facts_of(model, act);
        let is_tracked =
            act == Act::Discharge || facts.iter().any(|&fact| model.abstraction.tracked.contains(fact));
        effort.spend(3);
        if !is_tracked && !facts.is_empty() && facts.iter().all(|&fact| self.may.contains(fact)) {
            return Ok(());
        }
        let Some((times, meters)) = self.times_of(source, chance) else { return Ok(()) };
        match act {
            Act::Finish(exit) => {
                self.reaches_an_exit = true;
                let is_done =
                    world.required_facts().all(|fact| layer.may.contains(fact) || self.may.contains(fact));
                if is_done && model.purpose != Purpose::Ground {
                    let exit = world.exits()[exit].at - ConvexArea::origin(world);
                    self.finish =
                        Some([exit].into_iter().chain(self.states.route_to(source.state)).collect());
                }
            }
            Act::Use(device) if matches!(world.device(device).effect, Effect::Passage { .. }) => {
                self.take_passage(cells, source, device, times[0].from, effort)?;
            }
            _ if is_tracked => {
                let next = Layer { alarm: chance.alarm.or(layer.alarm), ..layer.clone() }.after(model, act);
                let is_same_clock = next.clock == layer.clock;
                let dial = if is_same_clock { self.states.stages[source.stage].dial } else { 0 };
                let layer = self.states.layer_id(next);
                let stage = self.states.stage_id(Stage { layer, dial });
                let is_delayed = matches!(act, Act::Strike(_)) && world.rules().combat.is_none();
                let delay = if is_delayed {
                    (world.rules().takedown_time - 2.0 * world.time_slack()).max(0.0)
                } else {
                    0.0
                };
                for &time in times.iter() {
                    let time = if is_same_clock { time } else { Span::instant(0.0) };
                    self.transfer(cells, (source, &meters), stage, (time, delay * (1.0 - ROUNDING)), effort);
                }
            }
            _ => {
                let centre = cells.partition().outline(source.cell).extent().centre();
                let route: Vec<_> = [centre].into_iter().chain(self.states.route_to(source.state)).collect();
                for fact in facts {
                    self.may.insert(fact);
                    self.gains.push(Gain { fact, act, route: route.clone() });
                }
            }
        }
        Ok(())
    }

    /// Lets the player enter `passage` from the time `earliest` on. He may come out as late as he likes.
    fn take_passage(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        source: &Source<'_>,
        passage: DeviceId,
        earliest: f64,
        effort: &mut Effort<'w>,
    ) -> Result<(), TooLarge> {
        let (world, clock) = (self.world, self.states.clock_of(source.stage));
        let mut passages = (1..).zip(world.devices().passages());
        let Some((anchor, (.., duration))) = passages.find(|(_, (it, ..))| it.id == passage) else {
            return Ok(());
        };
        // With a clock that wraps round, waiting leads to every time and every dial.
        let out = (earliest + (duration - 2.0 * world.time_slack()).max(0.0)) * (1.0 - ROUNDING);
        let from = if clock.period.is_some() { out.min(clock.after_wrap().from) } else { out };
        for dial in 0..clock.dials() {
            let stage = self.states.stage_id(Stage { dial, ..self.states.stages[source.stage] });
            self.appear(cells, (stage, anchor), Span::new(from, FOREVER), Some(source.state), effort)?;
        }
        Ok(())
    }
}
