//! A search of a grid in space and time that tries every action everywhere.
//!
//! It shares the rules with the product, but nothing of the solver, the proofs or the analysis. It can miss a plan,
//! and each one that it finds is confirmed by `verify`, so any of them refutes a claim that there is none.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use ghostrun::{Level, Plan, PlanStep, Point, verify};
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::level::World;
use ghostrun_world::sight::{Lookout, Track};
use ghostrun_world::situation::{Busy, Deed, Situation};

/// The player stands on the grid through the start that has this spacing, and waits this long at a time.
const SPACING: f64 = 1.0;
const WAIT: f64 = 0.75;
const MAX_STATES: usize = 5_000;
const HORIZON: f64 = 45.0;

#[derive(Default)]
pub struct Found {
    /// The earliest plan for each order in which guards go down, with their ids in that order.
    pub plans: Vec<(Plan, Vec<String>)>,
    /// Where the player can get to, whether or not he can finish from there.
    pub places: Vec<Point>,
}

#[derive(Clone)]
struct State {
    parent: Option<usize>,
    step: PlanStep,
    situation: Situation,
    fallen: Vec<usize>,
}

pub fn search(level: &Level) -> Found {
    let (world, mut found) = (level.world(), Found::default());
    let (mut lookout, horizon) = (Lookout::exact(world), world.latest_finish().min(HORIZON));
    let step = PlanStep::new(0.0, world.def.player.start);
    let before_the_start =
        State { parent: None, step, situation: Situation::new(horizon), fallen: Vec::new() };
    let mut states = Vec::from_iter(walked(&mut lookout, &before_the_start, world.start(), 0.0));
    let mut queue = BinaryHeap::from_iter((0..states.len()).map(|index| Reverse((0, index))));
    let (mut known, mut orders) = (HashSet::new(), HashSet::new());
    let key = |state: &State| {
        let (at, facts) = (state.step.at.map(f64::to_bits), Vec::from_iter(state.situation.facts.iter()));
        let hands = (state.situation.carrying, state.situation.busy.is_some());
        (at, (state.step.t / WAIT + 1e-9) as u32, facts, hands, state.fallen.clone())
    };
    while let Some(Reverse((_, index))) = queue.pop().filter(|_| known.len() < MAX_STATES) {
        let state = states[index].clone();
        if !known.insert(key(&state)) {
            continue;
        }
        found.places.extend((!found.places.contains(&state.step.at)).then_some(state.step.at));
        let order = (state.fallen.clone(), state.situation.takedowns);
        if state.step.at == world.def.goal.at && !orders.contains(&order) {
            let plan = plan_to(&states, index);
            if verify(level, &plan).is_ok() {
                found.plans.push((plan, state.fallen.iter().map(|&it| world.guard_id(it).into()).collect()));
                orders.insert(order);
            }
        }
        for next in successors(&mut lookout, &state) {
            if next.step.t <= horizon && !known.contains(&key(&next)) {
                queue.push(Reverse((next.step.t.to_bits(), states.len())));
                states.push(State { parent: Some(index), ..next });
            }
        }
    }
    found
}

fn plan_to(states: &[State], last: usize) -> Plan {
    let back = std::iter::successors(Some(last), |&index| states[index].parent);
    let mut steps: Vec<_> = back.map(|index| states[index].step.clone()).collect();
    steps.reverse();
    Plan::new(steps)
}

fn successors(lookout: &mut Lookout<'_>, state: &State) -> Vec<State> {
    let (world, at, now) = (lookout.world(), Vec2::from(state.step.at), state.step.t);
    if let Some(Busy { until, emerges_at }) = state.situation.busy {
        let mut free = state.clone();
        free.situation.busy = None;
        if let Some(exit) = emerges_at {
            free.step = PlanStep::new(until, exit.into());
        }
        return Vec::from_iter(walked(lookout, &free, free.step.at.into(), until));
    }
    let mut next = Vec::from_iter(walked(lookout, state, at, now + WAIT));
    // The moves of a king and of a knight.
    let moves =
        (-2..=2i32).flat_map(|x| (-2..=2i32).map(move |y| (x, y))).filter(|(x, y)| x % 2 != 0 || y % 2 != 0);
    for to in moves.map(|(x, y)| at + SPACING * Vec2::new(x.into(), y.into())) {
        let path = Segment::new(at, to);
        if world.has_room_at(to)
            && world.first_contact(path).is_none()
            && state.situation.door_on(world, path).is_none()
        {
            let speed = world.top_speed(state.situation.carrying.is_some());
            next.extend(walked(lookout, state, to, now + path.length() / speed));
        }
    }
    for deed in deeds(world).filter(|&deed| state.situation.permits(world, deed, at, now).is_ok()) {
        let mut after =
            State { step: PlanStep::new(now, at.into()).doing(deed.to_action(world)), ..state.clone() };
        after.fallen.extend(deed.victim());
        next.extend(after.situation.apply(lookout, deed, at, now).is_ok().then_some(after));
    }
    next
}

fn deeds(world: &World) -> impl Iterator<Item = Deed> {
    let guards = 0..world.def.guards.len();
    let shots = (0..world.def.player.weapons.len())
        .flat_map(|weapon| (0..world.def.guards.len()).map(move |guard| Deed::Shoot { guard, weapon }));
    guards.map(Deed::Takedown).chain(shots).chain((0..world.devices.len()).map(Deed::Use)).chain([Deed::Drop])
}

/// The state after going straight to `to`, unless that ends the run.
fn walked(lookout: &mut Lookout<'_>, state: &State, to: Vec2, arrival: f64) -> Option<State> {
    let track =
        Track { path: Segment::new(state.step.at.into(), to), time: Span::new(state.step.t, arrival) };
    let mut next = State { step: PlanStep::new(arrival, to.into()), ..state.clone() };
    next.situation.advance(lookout, track, false, lookout.world().tolerance).ok()?;
    let fought = &next.situation.ledger().fought[state.situation.ledger().fought.len()..];
    next.fallen.extend(fought.iter().map(|it| it.0));
    Some(next)
}
