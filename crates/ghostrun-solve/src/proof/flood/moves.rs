//! The moves of a flood's player: across a cell, into another stage, and round the clock.

use ghostrun_world::geometry::{Rect, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::visibility::ConvexArea;
use smallvec::SmallVec;

use super::{Flood, Source};
use crate::effort::Effort;
use crate::proof::cell_map::{CellMap, TooLarge};
use crate::proof::clock::ROUNDING;
use crate::proof::front::{Axis, Front};
use crate::proof::model::Purpose;
use crate::proof::states::{Fronts, Location, Stage};
use crate::tuning;

impl<'a, 'w> Flood<'a, 'w> {
    /// Lets the player walk from `source` across its cell to `portal`.
    pub(super) fn walk(&mut self, source: &Source<'_>, portal: usize, effort: &mut Effort<'w>) {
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
    pub(super) fn appear(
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
    pub(super) fn transfer(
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
    pub(super) fn wrap_round(
        &mut self,
        cells: &mut CellMap<'a, 'w>,
        source: &Source<'_>,
        effort: &mut Effort<'w>,
    ) {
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
}
