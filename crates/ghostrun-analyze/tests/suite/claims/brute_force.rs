//! A search of a grid in space and time that tries every action everywhere.
//!
//! It shares the rules with the product, but nothing of the solver, the proofs or the analysis. It can miss a plan,
//! and each one that it finds is confirmed by `verify`, so any of them refutes a claim that there is none.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::state::{Busy, ResolvedAction, WorldState};
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::{Level, Plan, PlanStep, Point, verify};

/// The player stands on the grid through the start that has this spacing, and waits this long at a time.
const SPACING: f64 = 1.0;
const WAIT: f64 = 0.75;
const MAX_STATES: usize = 5_000;
const HORIZON: f64 = 45.0;

/// What a brute-force search found.
#[derive(Default)]
pub struct Found {
    /// The earliest plan for each order in which guards go down, with their ids in that order.
    pub plans: Vec<(Plan, Vec<String>)>,
    /// Where the player can get to, even if the level cannot be finished from there.
    pub places: Vec<Point>,
}

/// A node of the search.
#[derive(Clone)]
struct State {
    parent: Option<usize>,
    step: PlanStep,
    world_state: WorldState,
    /// The guards who are down, in the order in which they went down.
    fallen: Vec<SensorId>,
}

/// Searches `level` until the states run out or reach their limit.
pub fn search(level: &Level) -> Found {
    let (world, mut found) = (World::of(level), Found::default());
    let (mut visibility, horizon) = (VisibilityQuery::exact(world), world.latest_finish().min(HORIZON));
    let step = PlanStep::new(0.0, world.start().to_array());
    let before_the_start =
        State { parent: None, step, world_state: WorldState::new(horizon), fallen: Vec::new() };
    let mut states = Vec::from_iter(walked(&mut visibility, &before_the_start, world.start(), 0.0));
    let mut queue = BinaryHeap::from_iter((0..states.len()).map(|index| Reverse((0, index))));
    let (mut known, mut orders) = (HashSet::new(), HashSet::new());
    let key = |state: &State| {
        let (at, facts) = (state.step.at.map(f64::to_bits), Vec::from_iter(state.world_state.facts.iter()));
        let hands = (state.world_state.player.carrying, state.world_state.player.busy.is_some());
        (at, (state.step.t / WAIT + 1e-9) as u32, facts, hands, state.fallen.clone())
    };
    while let Some(Reverse((_, index))) = queue.pop().filter(|_| known.len() < MAX_STATES) {
        let state = states[index].clone();
        if !known.insert(key(&state)) {
            continue;
        }
        found.places.extend((!found.places.contains(&state.step.at)).then_some(state.step.at));
        let order = (state.fallen.clone(), state.world_state.takedowns);
        if state.step.at == world.goal().at.to_array() && !orders.contains(&order) {
            let plan = plan_to(&states, index);
            if verify(level, &plan).is_ok() {
                found.plans.push((
                    plan,
                    state.fallen.iter().map(|&guard| world.sensors().name(guard).into()).collect(),
                ));
                orders.insert(order);
            }
        }
        for next in successors(&mut visibility, &state) {
            if next.step.t <= horizon && !known.contains(&key(&next)) {
                queue.push(Reverse((next.step.t.to_bits(), states.len())));
                states.push(State { parent: Some(index), ..next });
            }
        }
    }
    found
}

/// The plan that leads to the state at index `last`.
fn plan_to(states: &[State], last: usize) -> Plan {
    let back = std::iter::successors(Some(last), |&index| states[index].parent);
    let mut steps: Vec<_> = back.map(|index| states[index].step.clone()).collect();
    steps.reverse();
    Plan::new(steps)
}

/// The states that are one move, wait or action after `state`.
fn successors(visibility: &mut VisibilityQuery<'_>, state: &State) -> Vec<State> {
    let (world, at, now) = (visibility.world(), Vec2::from(state.step.at), state.step.t);
    if let Some(Busy { until, emerges_at }) = state.world_state.player.busy {
        let mut free = state.clone();
        free.world_state.player.busy = None;
        if let Some(exit) = emerges_at {
            free.step = PlanStep::new(until, exit.into());
        }
        return Vec::from_iter(walked(visibility, &free, free.step.at.into(), until));
    }
    let mut next = Vec::from_iter(walked(visibility, state, at, now + WAIT));
    // The moves of a king and of a knight.
    let moves =
        (-2..=2i32).flat_map(|x| (-2..=2i32).map(move |y| (x, y))).filter(|(x, y)| x % 2 != 0 || y % 2 != 0);
    for to in moves.map(|(x, y)| at + SPACING * Vec2::new(x.into(), y.into())) {
        let path = Segment::new(at, to);
        if world.terrain().has_room_at(to)
            && world.terrain().first_contact(path).is_none()
            && state.world_state.door_on(world, path).is_none()
        {
            let speed = world.player().top_speed(state.world_state.player.carrying.is_some());
            next.extend(walked(visibility, state, to, now + path.length() / speed));
        }
    }
    for resolved in
        actions(world).filter(|&resolved| state.world_state.permits(world, resolved, at, now).is_ok())
    {
        let mut after =
            State { step: PlanStep::new(now, at.into()).doing(resolved.to_action(world)), ..state.clone() };
        after.fallen.extend(resolved.victim());
        next.extend(after.world_state.apply(visibility, resolved, at, now).is_ok().then_some(after));
    }
    next
}

/// The actions to try in every state.
fn actions(world: &World) -> impl Iterator<Item = ResolvedAction> {
    let guards = world.sensors().guard_ids();
    let shots = world.player().weapons.ids().flat_map(|weapon| {
        world.sensors().guard_ids().map(move |guard| ResolvedAction::Shoot { guard, weapon })
    });
    guards
        .map(ResolvedAction::Takedown)
        .chain(shots)
        .chain(world.devices().ids().map(ResolvedAction::Use))
        .chain([ResolvedAction::Drop])
}

/// The state after going straight to `to`, unless that ends the run.
fn walked(visibility: &mut VisibilityQuery<'_>, state: &State, to: Vec2, arrival: f64) -> Option<State> {
    let track =
        Track { path: Segment::new(state.step.at.into(), to), time: Span::new(state.step.t, arrival) };
    let mut next = State { step: PlanStep::new(arrival, to.into()), ..state.clone() };
    next.world_state.advance(visibility, track, false, visibility.world().rules().max_detection).ok()?;
    let fought = &next.world_state.player.history().fought[state.world_state.player.history().fought.len()..];
    next.fallen.extend(fought.iter().map(|enemy| enemy.0));
    Some(next)
}
