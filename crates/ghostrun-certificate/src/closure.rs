//! The three checks that make a certificate's states an inductive invariant: they hold the start, they are closed under
//! every move and act, and from none of them can the player finish.
//!
//! A state may be late by a tiny *tolerance*, which is far more than rounding. That delays the player only the first
//! time that he comes to the state: no front is steeper than his speed, so he is no later on a second visit. His whole
//! delay is therefore bounded by the number of states, and the clocks allow for it.

use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

use glam::DVec2;

use crate::acts::{Act, Outcome, Site, acts};
use crate::cells::Cells;
use crate::claims::{Claims, Routine};
use crate::clock::{Clock, Slack};
use crate::format::{self, Certificate, ClaimKind, FOREVER, Location};
use crate::front::{Origin, pieces};
use crate::geometry::{Rect, Span, extent, gap_between, joined, overlap, without};
use crate::guard::World;
use crate::layer::{LATENESS, Layer};
use crate::level::{Bodies, Distraction, PassageKind};
use crate::past::Past;
use crate::portals::Unlisted;

/// A player who is in one of a layer's states, and goes on into one cell.
struct Player<'a> {
    layer: &'a Layer<'a>,
    cell: usize,
    dial: usize,
    /// From his earliest arrival until he must have left the cell.
    stay: Span,
    /// Where and when he sets out.
    origin: Origin,
    /// The same for each meter that always fills in the cell, by its guard's id, with the time at which it is full.
    meters: Vec<(&'a str, Origin, f64)>,
}

/// What the checks need.
struct Checker<'a> {
    world: &'a World<'a>,
    cells: &'a Cells,
    claims: &'a Claims<'a>,
    layers: &'a [Layer<'a>],
    /// Two places that are this near count as one.
    tolerance: f64,
    /// The cell in which the player starts, unless he is too late from the outset.
    start_cell: Option<usize>,
}

/// Checks `certificate`, other than one that only says that the start is seen.
pub fn check(world: &World<'_>, certificate: &Certificate) -> Result<(), String> {
    let cells = Cells::new(world, &certificate.cuts)?;
    let claims = Claims::checked(world, &cells, certificate)?;
    let tolerance = (5e-4 * world.terrain.epsilon).max(world.terrain.touch / 16.0);
    let states = certificate.layers.iter().map(|layer| layer.states.len() as f64).sum::<f64>() + 1.0;
    let may_carry = certificate.layers.iter().any(|layer| layer.duty == Some(format::Duty::Carrying));
    let slowest = world.speed(false).min(world.speed(may_carry));
    let lag = 6.0 * states * tolerance / slowest;
    let slack =
        Slack { lead: world.slack_in_speed() / slowest + lag, lag, share: 1e-12 + 3.0 * states * LATENESS };
    let clocks: Vec<_> = certificate
        .clocks
        .iter()
        .map(|clock| Clock::checked(world, clock, slack))
        .collect::<Result<_, _>>()?;
    let layers: Vec<_> = certificate
        .layers
        .iter()
        .map(|layer| Layer::new(world, &cells, &clocks, layer, tolerance))
        .collect::<Result<_, _>>()?;
    let mut checker =
        Checker { world, cells: &cells, claims: &claims, layers: &layers, tolerance, start_cell: None };
    checker.start_cell = checker.check_start()?;
    layers.iter().try_for_each(|layer| checker.check_layer(layer))
}

impl<'a> Checker<'a> {
    /// How late a state may be at `time`. Both are distances.
    fn lateness(&self, time: f64) -> f64 {
        self.tolerance + LATENESS * time.abs()
    }

    /// The spans of time in which the player is not certainly caught in `cell`.
    fn safe_intervals(&self, layer: &Layer<'_>, dial: usize, cell: usize) -> Rc<[Span]> {
        let mut known = layer.safe.borrow_mut();
        let intervals = known.entry((cell, dial)).or_insert_with(|| {
            let catches =
                |kind| matches!(kind, ClaimKind::Notices | ClaimKind::SensesAround | ClaimKind::SensesNear);
            let alarm = layer
                .witness
                .iter()
                .zip(&layer.past.alarm)
                .map(|(routine, (_, span))| (routine, ClaimKind::SeesBody, std::slice::from_ref(span)));
            let claims = self.claims.about(cell).filter(|&(_, kind, _)| catches(kind)).chain(alarm);
            let claims = claims.filter(|(routine, ..)| layer.past.unlured.contains(&routine.guard));
            let span = layer.clock.span(dial);
            let shut =
                claims.flat_map(|(routine, kind, times)| layer.clock.times_of(dial, routine, kind, times));
            // The start counts even if guards sense it, since they may be ones who can be fought.
            let start = (self.start_cell == Some(cell) && dial == 0 && layer.clock.since.is_none())
                .then_some([0.0; 2]);
            joined(without(span, shut).into_iter().chain(start)).into()
        });
        intervals.clone()
    }

    /// Whether a player who is in `area` at `time` could not reach an exit within the time limit, even by a straight run
    /// to it or to a passage.
    fn is_too_late(&self, layer: &Layer<'_>, area: Rect, time: f64) -> bool {
        let (world, level) = (self.world, self.world.level);
        let entrances = level.passages.iter().flat_map(|it| {
            [it.from, it.to]
                .into_iter()
                .take(if it.kind == PassageKind::Drop { 1 } else { 2 })
                .map(|at| (at, it.radius))
        });
        let places = level.exits.iter().map(|exit| (exit.at, exit.radius)).chain(entrances);
        let distances = places.map(|(at, radius)| {
            gap_between(area, [at - world.terrain.origin; 2]) - radius - world.terrain.reach_slack()
        });
        level.rules.time_limit.is_some()
            && time + distances.fold(f64::INFINITY, f64::min).max(0.0) / world.speed(false)
                > layer.clock.deadline()
    }

    /// Checks that the first layer holds the start, and returns the cell in which it does.
    fn check_start(&self) -> Result<Option<usize>, String> {
        let first = self
            .layers
            .first()
            .filter(|layer| layer.past.is_true_at_the_start() && layer.clock.since.is_none());
        let first = first.ok_or("its first layer does not hold at the start")?;
        let start = self.world.level.player.start - self.world.terrain.origin;
        let mut cells = self.cells.touched_by([start; 2]).into_iter().map(|(cell, _)| cell);
        let cell = cells.find(|&cell| self.has_state(first, (0, cell), Some(start), [0.0; 2], &[]));
        if cell.is_some() || self.is_too_late(first, [start; 2], 0.0) {
            Ok(cell)
        } else {
            Err("it does not hold the start".into())
        }
    }

    /// Whether `layer` has a state for a player who comes to be in a cell during `time`: `at` a point, or else anywhere.
    /// Each meter has been filling for at least the time that `meters` gives, or 0.
    fn has_state(
        &self,
        layer: &Layer<'_>,
        (dial, cell): (usize, usize),
        at: Option<DVec2>,
        time: Span,
        meters: &[(&str, f64)],
    ) -> bool {
        let is_by = |front: &format::Front, time: f64| {
            front.iter().any(|corner| (corner[1] - time) * layer.speed <= self.lateness(time * layer.speed))
        };
        layer.in_cells.get(&(cell, dial)).into_iter().flatten().any(|state| {
            let is_there = match state.location {
                Location::Point(_, point) => at.is_some_and(|at| at.distance(point.into()) <= self.tolerance),
                _ => true,
            };
            let filled =
                |id: &str| meters.iter().find(|(guard, _)| *guard == id).map_or(0.0, |&(_, time)| time);
            is_there
                && state.until >= time[1]
                && is_by(&state.from, time[0])
                && state.meters.iter().all(|(id, front)| is_by(front, filled(id)))
        })
    }

    fn check_layer(&self, layer: &'a Layer<'a>) -> Result<(), String> {
        let acts = acts(self.world, &layer.past, layer.clock.since);
        let mut acts_in: HashMap<usize, Vec<&Act<'_>>> = HashMap::new();
        let mut unlisted = Unlisted::default();
        for state in &layer.file.states {
            let cells = match state.location {
                Location::Portal(portal) => vec![layer.file.portals[portal].0, layer.file.portals[portal].1],
                Location::Point(cell, _) | Location::Cell(cell) => vec![cell],
            };
            for cell in cells {
                let outline = self.cells.outline(cell)?;
                let place = outline[0] + self.world.terrain.origin;
                let fault = |what: &str| {
                    format!("it overlooks that the player might {what} near ({:.2}, {:.2})", place.x, place.y)
                };
                if let Entry::Vacant(entry) = acts_in.entry(cell) {
                    if !unlisted.add(self.world, self.cells, layer, cell, self.tolerance) {
                        return Err(fault("leave his cell"));
                    }
                    let is_here = |act: &&Act<'_>| act.site.may_include(self.world, &layer.past, outline);
                    entry.insert(acts.iter().filter(is_here).collect());
                }
                let player = self.player(layer, state, cell);
                if let Some(act) = acts_in[&cell].iter().find(|act| !self.is_act_covered(&player, act)) {
                    return Err(fault(&act.name));
                }
                let mut portals = layer.portals_of(cell).iter();
                portals
                    .all(|&portal| self.is_walk_covered(&player, portal))
                    .then_some(())
                    .ok_or_else(|| fault("walk on"))?;
                self.is_wrap_covered(&player).then_some(()).ok_or_else(|| fault("wait for another lap"))?;
            }
        }
        Ok(())
    }

    /// The player of `state` who goes on into `cell`.
    fn player(&self, layer: &'a Layer<'a>, state: &format::State, cell: usize) -> Player<'a> {
        let (origin, dial) = (layer.origin(state.location, &state.from), state.dial);
        let from = origin.earliest() / layer.speed;
        let safe = self.safe_intervals(layer, dial, cell);
        let until = safe
            .iter()
            .filter(|interval| interval[0] <= state.until && from <= interval[1])
            .fold(from, |until, it| until.max(it[1]));
        let senses = self.claims.about(cell).filter(|&(routine, kind, times)| {
            kind == ClaimKind::Senses
                && layer.past.unlured.contains(&routine.guard)
                && layer.clock.times_of(dial, routine, kind, times) == [[-1.0, FOREVER]]
        });
        let meters = senses.filter_map(|(routine, ..)| {
            let guard = &self.world.guards[routine.guard];
            let empty = state.from.iter().map(|&[x, _]| [x, 0.0]).collect();
            let front = state.meters.iter().find(|(id, _)| id == guard.id).map_or(&empty, |(_, front)| front);
            Some((
                guard.id,
                layer.origin(state.location, front),
                layer.clock.latest(guard.meter?.notice_time) * layer.speed,
            ))
        });
        Player { layer, cell, dial, stay: [from, until], origin, meters: meters.collect() }
    }

    /// Whether a listed state covers `player` wherever and whenever he might get to `portal`.
    fn is_walk_covered(&self, player: &Player<'_>, portal: usize) -> bool {
        let (layer, segment) = (player.layer, player.layer.portal(portal));
        let (a, b, ..) = layer.file.portals[portal];
        let [near, far] = [a, b].map(|cell| self.safe_intervals(layer, player.dial, cell));
        let during_stay = near.iter().filter_map(|&interval| overlap(interval, player.stay));
        let mut windows = during_stay.flat_map(|near| far.iter().filter_map(move |&far| overlap(near, far)));
        let listed = layer.on_portals.get(&(portal, player.dial)).map_or(&[][..], Vec::as_slice);
        windows.all(|window| {
            let limits = [(&player.origin, window[1] * layer.speed)]
                .into_iter()
                .chain(player.meters.iter().map(|(_, origin, full)| (origin, *full)));
            let mut ranges =
                limits.map(|(origin, time)| origin.range_by(segment, time - self.lateness(time)));
            let Some(range) = ranges.try_fold([0.0, FOREVER], |all, range| overlap(all, range?)) else {
                return true;
            };
            let covers = |front: &format::Front, origin: &Origin, floor: f64| {
                let [first, last] = [front[0][0], front[front.len() - 1][0]];
                let on_time = layer.walked(front, |time| -self.lateness(time));
                let range = range
                    .map(|x| x.clamp(first, last))
                    .into_iter()
                    .zip(range)
                    .all(|(a, b)| (a - b).abs() <= self.tolerance)
                    .then(|| range.map(|x| x.clamp(first, last)));
                range.is_some_and(|range| {
                    pieces(segment, &on_time, range).all(|piece| origin.is_no_sooner_than(piece, floor))
                })
            };
            let covers_meter = |(id, front): &(String, format::Front)| {
                let origin =
                    player.meters.iter().find(|(guard, ..)| guard == id).map(|(_, origin, _)| origin);
                covers(front, origin.unwrap_or(&Origin::Anywhere(0.0)), 0.0)
            };
            let is_cover = |state: &&format::State| {
                state.until >= window[1]
                    && covers(&state.from, &player.origin, window[0] * layer.speed)
                    && state.meters.iter().all(covers_meter)
            };
            let soonest = || window[0].max(player.origin.earliest_on(segment) / layer.speed);
            listed.iter().any(is_cover) || self.is_too_late(layer, extent(&segment, 0.0), soonest())
        })
    }

    /// Whether a player who is still in the cell when the clock ends is covered one period earlier.
    fn is_wrap_covered(&self, player: &Player<'_>) -> bool {
        let (layer, clock) = (player.layer, player.layer.clock);
        let meters: Vec<_> =
            player.meters.iter().map(|(id, origin, _)| (*id, origin.earliest() / layer.speed)).collect();
        let is_covered = |dial| {
            self.is_arrival_covered(layer, (dial, player.cell), None, (clock.after_wrap(), 0.0), &meters)
        };
        clock.period.is_none()
            || player.stay[1] < clock.end
            || clock.next_dials(player.dial).into_iter().all(is_covered)
    }

    /// Whether `layer` covers a player who comes to be in a cell at any moment of `time`, and must then stand for `delay`.
    fn is_arrival_covered(
        &self,
        layer: &Layer<'_>,
        (dial, cell): (usize, usize),
        at: Option<DVec2>,
        (time, delay): (Span, f64),
        meters: &[(&str, f64)],
    ) -> bool {
        let area = at.map_or_else(|| extent(&self.cells.outlines[cell], 0.0), |at| [at; 2]);
        self.safe_intervals(layer, dial, cell).iter().all(|&interval| {
            let Some([from, _]) = overlap(interval, time) else { return true };
            let wraps = layer.clock.period.is_some() && interval[1] >= layer.clock.end;
            let ready = if wraps { (from + delay).min(interval[1]) } else { from + delay };
            ready > interval[1]
                || self.is_too_late(layer, area, ready)
                || self.has_state(layer, (dial, cell), at, [ready, interval[1]], meters)
        })
    }

    /// Whether all that can follow is covered if `player` does `act`.
    fn is_act_covered(&self, player: &Player<'_>, act: &Act<'_>) -> bool {
        let (layer, clock, cell, dial) = (player.layer, player.layer.clock, player.cell, player.dial);
        let arrival = |origin: &Origin| match act.site {
            Site::Point(_, at, radius) => {
                origin.arrival_near(at, radius + self.world.terrain.reach_slack()) * (1.0 - LATENESS)
            }
            _ => origin.earliest(),
        };
        let claims =
            self.claims.about(cell).filter(|&(routine, kind, _)| act.victim == Some((routine.guard, kind)));
        let out_of_reach =
            claims.flat_map(|(routine, kind, times)| clock.times_of(dial, routine, kind, times));
        let from = player.stay[0].max(arrival(&player.origin) / layer.speed);
        let times = without([from, player.stay[1]], out_of_reach);
        if from > player.stay[1]
            || times.is_empty()
            || player.meters.iter().any(|(_, origin, full)| arrival(origin) > *full)
        {
            return true;
        }
        let meters: Vec<_> =
            player.meters.iter().map(|(id, origin, _)| (*id, arrival(origin) / layer.speed)).collect();
        let past = match &act.outcome {
            Outcome::Finish => return false,
            Outcome::Change(past) => past,
            // The player may come out as late as he likes, and with a clock that wraps round that is any time at all.
            &Outcome::Passage(to, duration) => {
                let time = [
                    (from + duration).min(if clock.period.is_some() {
                        clock.after_wrap()[0]
                    } else {
                        FOREVER
                    }),
                    FOREVER,
                ];
                let is_covered = |cell: usize| {
                    (0..clock.dials)
                        .all(|dial| self.is_arrival_covered(layer, (dial, cell), Some(to), (time, 0.0), &[]))
                };
                return self.cells.touched_by([to; 2]).into_iter().any(|(cell, _)| is_covered(cell));
            }
        };
        self.layers
            .iter()
            .filter(|next| {
                next.past
                    .alarm
                    .is_none_or(|it| Some(it) == past.alarm || act.leaves_a_body && self.is_found(player, it))
            })
            .any(|next| {
                let is_covered = |dial, time| {
                    self.is_arrival_covered(next, (dial, cell), None, (time, act.delay), &meters)
                };
                let restarts = |(lure, past): &(&Distraction, Past<'_>)| {
                    next.clock.since.is_some_and(|it| it.id == lure.id) && next.past.follows_from(past)
                };
                std::ptr::eq(next.clock, clock)
                    && next.past.follows_from(past)
                    && times.iter().all(|&time| is_covered(dial, time))
                    || act.timed.as_ref().is_some_and(restarts) && is_covered(0, [0.0; 2])
            })
    }

    /// Whether a body that `player` drops in his cell is seen by `guard` throughout `span` of that guard's routine.
    fn is_found(&self, player: &Player<'_>, (guard, span): (usize, Span)) -> bool {
        let sees_it = |(routine, kind, times): (&Routine<'_>, ClaimKind, &[Span])| {
            let is_plain = routine.guard == guard && routine.since.is_none() && routine.turned == [0.0; 2];
            kind == ClaimKind::SeesBody
                && is_plain
                && times.iter().any(|seen| seen[0] <= span[0] && span[1] <= seen[1])
        };
        self.world.level.rules.bodies == Bodies::Anywhere
            && !Site::HidingSpot.may_include(
                self.world,
                &player.layer.past,
                &self.cells.outlines[player.cell],
            )
            && self.claims.about(player.cell).any(sees_it)
    }
}
