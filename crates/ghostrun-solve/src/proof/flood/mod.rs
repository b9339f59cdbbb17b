//! Spreads fronts from the start until nothing more can be reached.
//!
//! This is a work-list algorithm that computes a fixed point. It takes a state from the queue, and passes the state's
//! fronts on by every move and every act. A state whose fronts have grown is queued again.

mod acts;
mod moves;

use std::sync::Arc;

use ghostrun_world::geometry::{Segment, Span};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Facts, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cell_map::{CellMap, Rigour, TooLarge};
use super::chances::{Chance, Chances};
use super::clock::ROUNDING;
use super::front::{Axis, Front, Origin};
use super::layer::Layer;
use super::model::{Model, Purpose};
use super::partition::CellId;
use super::route::route_to;
use super::states::{Location, Meters, Stage, States};
use super::waypoint::Waypoint;
use crate::effort::Effort;
pub use acts::Gain;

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
    /// The way to an exit, from there back to the start, if the player might finish the level. If the flood stopped
    /// because he might outlast the clock, it is the way to where he might.
    pub finish: Option<Vec<Waypoint>>,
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
            let centre = cells.partition().outline(source.cell).extent().centre();
            self.finish.get_or_insert_with(|| route_to(&self.states, cells, source.state, centre));
        }
        Ok(())
    }

    /// How long `guard` can sense the player before his meter is full.
    fn notice_time(&self, guard: SensorId) -> f64 {
        self.world.sensor(guard).traits.meter.map_or(0.0, |meter| meter.notice_time) * (1.0 + ROUNDING)
            + self.model.lead
    }
}
