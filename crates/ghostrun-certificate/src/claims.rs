//! Checks each claim of a certificate against the level.
//!
//! A claim must hold for every pose that the guard has in its times. The poses are halved until each set is small
//! enough for the tests of `sight` or `reach` to pass. If a tiny set still fails, so does the claim.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::TAU;

use glam::DVec2;

use crate::cells::Cells;
use crate::format::{Certificate, Claim, ClaimKind, FOREVER};
use crate::geometry::{Span, clipped, comes_within, extent, hull, nearest, normal, sides};
use crate::guard::{SenseKind, World, fractions};
use crate::level::PassageKind;
use crate::patrol::{Leg, Timeline};
use crate::reach::{Thing, may_be_behind, may_reach};
use crate::sight::{Look, Poses, Subject};
use crate::terrain::corners;

/// The most times that a set of poses is halved, and the most sets that are tested for one span of a claim.
const MAX_DEPTH: u32 = 90;
const MAX_TESTS: u32 = 1_000_000;
/// A bound on the relative rounding error of a time in a routine.
pub const TIME_ROUNDING: f64 = 1e-13;

/// One way in which a guard can move.
pub struct Routine<'a> {
    pub guard: usize,
    /// The distraction that he responds to.
    pub since: Option<&'a str>,
    /// The degrees by which he may be turned.
    pub turned: Span,
    pub timeline: Timeline,
}

impl Routine<'_> {
    /// The legs to test for a claim about `span`, as in [`Timeline::during`]. An overlap that is as brief as rounding is
    /// left out. A span that has no other says nothing, and is not used.
    fn legs_during(&self, span: Span) -> Option<Vec<(Leg, Span)>> {
        let mut legs = self.timeline.during(span)?;
        legs.retain(|(leg, time)| time[1] - time[0] > TIME_ROUNDING * (leg.time[0] + self.timeline.phase));
        Some(legs)
    }
}

/// The claims of a certificate, all of which are true.
pub struct Claims<'a> {
    pub routines: Vec<Routine<'a>>,
    /// For each cell, the times of each routine at which each kind of claim holds.
    by_cell: HashMap<usize, BTreeMap<(usize, ClaimKind), Vec<Span>>>,
}

impl<'a> Claims<'a> {
    /// Checks the claims of `certificate`.
    pub fn checked(world: &World<'_>, cells: &Cells, certificate: &'a Certificate) -> Result<Self, String> {
        let mut ends = vec![0.0; certificate.routines.len()];
        for claim in &certificate.claims {
            let end: &mut f64 = ends
                .get_mut(claim.routine)
                .ok_or_else(|| format!("there is no routine {}", claim.routine))?;
            *end = claim.times.iter().map(|span| span[1]).filter(|&it| it < FOREVER).fold(*end, f64::max);
        }
        let routines = certificate.routines.iter().zip(ends).map(|(routine, end)| {
            let (guard, since) = (world.find(&routine.guard)?, routine.since.as_deref());
            let timeline = match since {
                Some(id) => world.response(guard, world.distraction(id)?),
                None if routine.turned[1] - routine.turned[0] >= 360.0 => {
                    world.path_timeline(guard).map(|(it, _)| it)
                }
                None => Some(world.timeline_until(guard, end)),
            };
            let is_turned_sensibly =
                routine.turned[0] <= routine.turned[1] && routine.turned.iter().all(|it| it.abs() <= 720.0);
            let timeline = timeline
                .filter(|_| is_turned_sensibly)
                .ok_or_else(|| format!("{:?} has no such routine", routine.guard))?;
            Ok(Routine { guard, since, turned: routine.turned, timeline })
        });
        let mut claims = Self { routines: routines.collect::<Result<_, String>>()?, by_cell: HashMap::new() };
        let is_shut = |door: usize| {
            certificate.layers.iter().all(|layer| layer.unused.contains(&world.level.doors[door].id))
        };
        let shut: Vec<_> = (0..world.level.doors.len()).map(is_shut).collect();
        for claim in &certificate.claims {
            let (routine, cell) = (&claims.routines[claim.routine], cells.outline(claim.cell)?);
            if let Some([from, to]) = first_failure(world, cell, claim, routine, &|door| shut[door]) {
                let (guard, at) = (world.guards[routine.guard].id, cell[0] + world.terrain.origin);
                let during = if to >= FOREVER {
                    format!("from {from:.3} s on")
                } else {
                    format!("from {from:.3} s to {to:.3} s")
                };
                let claimed = match claim.kind {
                    ClaimKind::OutOfReach | ClaimKind::OutOfShot => "cannot be taken down from",
                    _ => "senses all of",
                };
                return Err(format!(
                    "it claims that {guard:?} {claimed} the cell at ({:.2}, {:.2}) {during}, which does not hold",
                    at.x, at.y
                ));
            }
            claims
                .by_cell
                .entry(claim.cell)
                .or_default()
                .entry((claim.routine, claim.kind))
                .or_default()
                .extend(
                    claim
                        .times
                        .iter()
                        .filter(|&&span| !routine.legs_during(span).unwrap_or_default().is_empty()),
                );
        }
        Ok(claims)
    }

    /// The claims about `cell`.
    pub fn about(&self, cell: usize) -> impl Iterator<Item = (&Routine<'a>, ClaimKind, &[Span])> {
        let claims = self.by_cell.get(&cell).into_iter().flatten();
        claims.map(|(&(routine, kind), times)| (&self.routines[routine], kind, &times[..]))
    }
}

/// Checks that the guard `id` notices the player at the start, and cannot be fought.
pub fn check_start_is_seen(world: &World<'_>, id: &str) -> Result<(), String> {
    let guard = world.find(id)?;
    let start = [world.level.player.start - world.terrain.origin];
    let looks = looks(world, guard, &start, ClaimKind::Notices, DVec2::ZERO);
    let legs = world.timeline_until(guard, 0.0).during([0.0; 2]).unwrap_or_default();
    let sees = |(leg, time): &(Leg, Span)| {
        !leg.is_blind && looks.iter().any(|look| look.holds(poses(world, leg, *time, [0.0; 2])))
    };
    match legs.iter().any(sees) && world.guards[guard].cost_of_fight.is_none() {
        true => Ok(()),
        false => Err(format!("it claims that {id:?} catches the player at the start, which does not hold")),
    }
}

/// The first span of `claim` that is not shown to hold.
fn first_failure(
    world: &World<'_>,
    cell: &[DVec2],
    claim: &Claim,
    routine: &Routine<'_>,
    is_shut: &dyn Fn(usize) -> bool,
) -> Option<Span> {
    let guard = &world.guards[routine.guard];
    let area = match claim.kind {
        ClaimKind::SensesAround | ClaimKind::SensesNear => {
            surroundings(world, cell, routine.guard, claim.kind)
        }
        _ => Some(cell.to_vec()),
    };
    let looks =
        area.map_or_else(Vec::new, |area| looks(world, routine.guard, &area, claim.kind, claim.shift.into()));
    let holds = |leg: &Leg, poses: Poses| match claim.kind {
        ClaimKind::OutOfReach => {
            !may_reach(world, cell, (Thing::Guard, poses.path, guard.reach[0]), is_shut)
                || !may_be_behind(world, cell, poses, guard.reach[0])
        }
        ClaimKind::OutOfShot => !may_reach(world, cell, (Thing::Mark, poses.path, guard.reach[1]), is_shut),
        _ => !leg.is_blind && looks.iter().any(|look| look.holds(poses)),
    };
    let is_shown = |span: Span| {
        let legs = routine.legs_during(span)?.into_iter();
        let mut pending: Vec<_> = legs.map(|(leg, time)| (leg, time, routine.turned, 0)).collect();
        for _ in 0..MAX_TESTS {
            let Some((leg, time, turned, depth)) = pending.pop() else { return Some(()) };
            let set = poses(world, &leg, time, turned);
            if !holds(&leg, set) {
                let halves = |[from, to]: Span| [[from, (from + to) / 2.0], [(from + to) / 2.0, to]];
                let by_time = 2.0 * set.swing - (turned[1] - turned[0]).to_radians()
                    + set.path[0].distance(set.path[1])
                        / cell[0].distance(set.path[0]).max(world.terrain.epsilon);
                let is_by_time = by_time >= (turned[1] - turned[0]).to_radians();
                let parts = if is_by_time {
                    halves(time).map(|it| (it, turned))
                } else {
                    halves(turned).map(|it| (time, it))
                };
                pending.extend(
                    (depth < MAX_DEPTH)
                        .then_some(parts)?
                        .map(|(time, turned)| (leg, time, turned, depth + 1)),
                );
            }
        }
        None
    };
    claim
        .times
        .iter()
        .copied()
        .find(|&span| !(0.0 <= span[0] && span[0] <= span[1]) || is_shown(span).is_none())
}

/// The poses during `time` of `leg`, for a guard who is also `turned` by some angle.
fn poses(world: &World<'_>, leg: &Leg, time: Span, turned: Span) -> Poses {
    let [least, most] = hull(fractions(leg, time).map(|it| leg.heading + leg.turn * it));
    let [least, most] = [least + turned[0], most + turned[1]].map(f64::to_radians);
    Poses { path: world.path_during(leg, time), heading: (least + most) / 2.0, swing: (most - least) / 2.0 }
}

/// The senses of `guard` that could make a claim of this `kind` true of `area`.
fn looks<'a>(
    world: &'a World<'_>,
    guard: usize,
    area: &[DVec2],
    kind: ClaimKind,
    shift: DVec2,
) -> Vec<Look<'a>> {
    let (guard, is_a_body) = (&world.guards[guard], kind == ClaimKind::SeesBody);
    let subject =
        Subject { area, shift, is_a_body, is_low: is_a_body || world.level.player.crouch_speed.is_some() };
    let looks = guard.senses.iter().filter_map(|sense| {
        let meter = guard
            .meter
            .filter(|_| matches!(sense.kind, SenseKind::Sight | SenseKind::FarSight | SenseKind::Smell));
        let limit = match kind {
            ClaimKind::Notices if meter.is_some_and(|meter| meter.instant_radius == 0.0) => return None,
            ClaimKind::Notices => meter.map(|meter| meter.instant_radius),
            ClaimKind::Senses | ClaimKind::SensesAround | ClaimKind::SensesNear => meter.map(|_| None)?,
            ClaimKind::SeesBody => None,
            ClaimKind::OutOfReach | ClaimKind::OutOfShot => return None,
        };
        Look::new(world.terrain, sense, &subject, limit)
    });
    looks.collect()
}

/// A convex area that holds the player for all the time that the meter of `guard` takes to fill, if he is in `cell` at
/// the end of that time, or for `SensesNear` in its middle. Returns `None` if he might instead have come out of a
/// passage, or might end the sighting in another way than by walking out of it.
fn surroundings(world: &World<'_>, cell: &[DVec2], guard: usize, kind: ClaimKind) -> Option<Vec<DVec2>> {
    let (level, terrain, watcher) = (world.level, world.terrain, &world.guards[guard]);
    let looks_ahead = kind == ClaimKind::SensesNear;
    let walk = world.speed(false) * watcher.meter?.notice_time / if looks_ahead { 2.0 } else { 1.0 }
        + world.slack_in_speed();
    let is_near = |at: DVec2, radius: f64| {
        comes_within(cell, [at - terrain.origin; 2], walk + radius + terrain.epsilon)
    };
    let ends = level.passages.iter().flat_map(|it| {
        [(it.from, it.to, it.radius), (it.to, it.from, it.radius)]
            .into_iter()
            .take(if it.kind == PassageKind::Drop { 1 } else { 2 })
    });
    let may_escape = watcher.reach != [0.0; 2]
        || watcher.cost_of_fight.is_some()
        || world.may_be_lured(guard)
        || level.switches.iter().any(|switch| switch.turns_off.iter().any(|id| id == watcher.id))
        || level.exits.iter().any(|exit| is_near(exit.at, exit.radius))
        || ends.clone().any(|(from, _, radius)| is_near(from, radius));
    if looks_ahead && may_escape || ends.clone().any(|(_, to, _)| is_near(to, -terrain.epsilon / 2.0)) {
        return None;
    }
    let outwards = (0..16).map(|side| DVec2::from_angle(TAU * f64::from(side) / 16.0));
    let reach =
        |outward: DVec2| hull(cell.iter().map(|&it| outward.dot(it)))[1] + walk + terrain.epsilon / 2.0;
    let whole = outwards
        .fold(corners(terrain.bounds), |area, outward| clipped(&area, |it| reach(outward) - outward.dot(it)));
    // He cannot get past an obstacle that runs right across that area.
    let mut area = whole.clone();
    for &edge in terrain.solid.near(extent(&whole, 0.0)) {
        let (on, Some(up)) = (nearest(edge, cell[0]), normal(edge)) else { continue };
        let heights = hull(cell.iter().map(|&it| up.dot(it - on)));
        let (up, least) = if heights[0] + heights[1] < 0.0 { (-up, -heights[1]) } else { (up, heights[0]) };
        let mut chord = sides(&whole).filter_map(|[from, to]| {
            let [a, b] = [from, to].map(|it| up.dot(it - on));
            ((a < 0.0) != (b < 0.0)).then(|| from + (to - from) * (a / (a - b)))
        });
        if least >= -terrain.touch
            && chord.all(|end| nearest(edge, end).distance(end) <= terrain.epsilon / 100.0)
        {
            area = clipped(&area, |it| up.dot(it - on));
        }
    }
    (!area.is_empty()).then_some(area)
}
