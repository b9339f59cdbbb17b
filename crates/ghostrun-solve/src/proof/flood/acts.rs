//! The acts of a flood's player: finishing, taking a passage, and whatever changes his layer or gains him a fact.

use ghostrun_world::geometry::{Span, Spans, Vec2};
use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::{Effect, Fact, Site, World};
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::visibility::ConvexArea;

use super::{Flood, Source};
use crate::effort::Effort;
use crate::proof::cell_map::{CellMap, TooLarge};
use crate::proof::chances::Chance;
use crate::proof::clock::ROUNDING;
use crate::proof::front::Origin;
use crate::proof::layer::{Act, Layer};
use crate::proof::model::Purpose;
use crate::proof::route::route_to;
use crate::proof::states::Stage;
use crate::proof::waypoint::Waypoint;

/// A fact that is not tracked, and that the player might bring about.
pub struct Gain {
    pub fact: Fact,
    pub act: Act,
    /// The way to the place where he might, from there back to the start, in local coordinates.
    pub route: Vec<Waypoint>,
}

impl Gain {
    /// About where the player acts, in the level's coordinates.
    pub fn site(&self, world: &World) -> Vec2 {
        match self.act {
            Act::Use(device) => match world.device(device).site {
                Site::Spot(at) => at,
                _ => self.route[0].at + ConvexArea::origin(world),
            },
            _ => self.route[0].at + ConvexArea::origin(world),
        }
    }
}

impl<'a, 'w> Flood<'a, 'w> {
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
    pub(super) fn act(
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
                    self.finish = Some(route_to(&self.states, cells, source.state, exit));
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
                let route = route_to(&self.states, cells, source.state, centre);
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
        let out = (earliest + (duration - 2.0 * world.time_slack()).max(0.0)) * (1.0 - ROUNDING);
        // Rounding must not take him back in time, or a passage that takes none would do so again and again.
        let out = out.max(source.origins[0].earliest() / source.speed);
        // With a clock that wraps round, waiting leads to every time and every dial.
        let from = if clock.period.is_some() { out.min(clock.after_wrap().from) } else { out };
        for dial in 0..clock.dials() {
            let stage = self.states.stage_id(Stage { dial, ..self.states.stages[source.stage] });
            self.appear(cells, (stage, anchor), Span::new(from, FOREVER), Some(source.state), effort)?;
        }
        Ok(())
    }
}
