//! Puts an advance and the proved bounds into words. A sentence says what the search "found", unless it is proved.

use ghostrun_world::Detection;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, Fact, World};
use ghostrun_world::state::ResolvedAction;
use ghostrun_world::text::{count, listed, number, quoted, rough};

use super::advance::{Advance, Aim};
use super::value::{Milestone, MilestoneKind, ProvedBounds, Stuck};
use super::watchers::{Blockage, crosses_a_noisy_floor};
use crate::Options;
use crate::roadmap::natural_spacing;

/// The sentence names at most this many watchers.
const MAX_NAMED: usize = 3;

/// What the player does on the route of `advance`, in order. Requirements that he meets with no action of their own,
/// such as an item that he takes from a guard, come last.
pub fn achievements(world: &World, advance: &Advance) -> Vec<Milestone> {
    let by_actions = advance.steps.iter().filter_map(|step| {
        match ResolvedAction::of(world, step.action.as_ref()?, step.at.into()).ok()? {
            ResolvedAction::Use(device) => {
                let is_a_passage = matches!(world.device(device).effect, Effect::Passage { .. });
                (!is_a_passage).then_some(Fact::Used(device))
            }
            action => action.victim().map(Fact::Down),
        }
    });
    let mut facts = Vec::new();
    for fact in by_actions.chain(world.required_facts()) {
        if advance.world_state.facts.contains(fact) && !facts.contains(&fact) {
            facts.push(fact);
        }
    }
    facts.into_iter().map(|fact| milestone_of(world, fact)).collect()
}

/// What the search that made `advance` was trying to do next.
pub fn objective(world: &World, advance: &Advance) -> Milestone {
    match (advance.aim, advance.world_state.player.carrying) {
        (Aim::Fact(fact), _) => milestone_of(world, fact),
        // A search that knows of no place for a body heads for the goal, although no plan can end with one in hand.
        (Aim::Goal | Aim::HideBody, Some(guard)) => {
            about_guard(world, MilestoneKind::HideBody, "hide the body of", guard)
        }
        (Aim::Goal | Aim::HideBody, None) => {
            let is_leaving = world.required_facts().any(|fact| advance.world_state.facts.contains(fact));
            let verb = if is_leaving { "get away to" } else { "reach" };
            let exit = if world.exits().len() > 1 { "an exit" } else { "the goal" };
            Milestone { kind: MilestoneKind::Goal, id: None, description: format!("{verb} {exit}") }
        }
    }
}

fn milestone_of(world: &World, fact: Fact) -> Milestone {
    match fact {
        Fact::Down(guard) => {
            let verb = if world.sensor(guard).is_vulnerable() { "take down" } else { "get rid of" };
            about_guard(world, MilestoneKind::Takedown, verb, guard)
        }
        Fact::Lured(guard) => about_guard(world, MilestoneKind::Lure, "lure away", guard),
        Fact::Used(device) => {
            let device = world.device(device);
            let description = format!("{} {} {}", device.verb, device.noun, quoted(&device.name));
            Milestone { kind: MilestoneKind::Use, id: Some(device.name.clone()), description }
        }
    }
}

fn about_guard(world: &World, kind: MilestoneKind, verb: &str, guard: SensorId) -> Milestone {
    let description = format!("{verb} {}", world.sensors().describe(guard));
    Milestone { kind, id: Some(world.sensors().name(guard).into()), description }
}

/// The sentence for `stuck`, whose other fields describe `advance` and `blockage`.
pub fn sentence(world: &World, advance: &Advance, stuck: &Stuck, blockage: Option<&Blockage>) -> String {
    let place = |at| world.frame().describe_roughly(world.bounds(), at);
    let objective = &stuck.objective.description;
    let mut sentence = if stuck.route.steps.len() > 1 {
        let managed = stuck.achieved.last().map(|last| format!("managed to {} and ", last.description));
        let allowed = world.rules().time_limit.map(|limit| format!(" of the {} s allowed", number(limit)));
        format!(
            "The search {}got as far as {} by t = {} s{}, but found no way from there to {objective}",
            managed.unwrap_or_default(),
            place(stuck.at),
            rough(stuck.t),
            allowed.unwrap_or_default()
        )
    } else {
        format!("The search found no way from the start to {objective}")
    };
    let mut obstacles = Vec::new();
    if let Some(Blockage { at, watchers }) = blockage {
        let is_elsewhere = at.distance(stuck.at.into()) > natural_spacing(world);
        let near = if is_elsewhere { format!(" near {}", place((*at).into())) } else { String::new() };
        obstacles.push(format!("the way on is watched{near} by {}", named(world, watchers)));
    }
    if blockage.is_none() && crosses_a_noisy_floor(world, advance) {
        obstacles.push("the way crosses a noisy floor".into());
    }
    if let Some(discovery) = advance.world_state.discoveries.first() {
        let witness = world.sensors().describe(discovery.witness);
        obstacles.push(format!("{witness} would find a body at t = {} s", rough(discovery.time)));
    }
    if !obstacles.is_empty() {
        sentence += &format!(": {}", obstacles.join(", and "));
    }
    sentence + "."
}

/// The first few of `sensors`, such as `guards "a" and "b"`.
fn named(world: &World, sensors: &[SensorId]) -> String {
    let are_guards = sensors.len() > 1 && sensors.iter().all(|&sensor| world.sensor(sensor).is_a_guard());
    let name = |&sensor| match are_guards {
        true => quoted(world.sensors().name(sensor)),
        false => world.sensors().describe(sensor),
    };
    let others = sensors.len().saturating_sub(MAX_NAMED);
    let names = sensors.iter().take(MAX_NAMED).map(name).chain((others > 0).then(|| count(others, "other")));
    format!("{}{}", if are_guards { "guards " } else { "" }, listed(names))
}

/// The sentence for `bounds`, which were proved for a solve of `world` with these `options`.
pub fn bounds_sentence(world: &World, bounds: &ProvedBounds, options: &Options) -> Option<String> {
    let conditions = options.conditions();
    let time = bounds.time.map(|time| format!("no plan finishes within {}", duration(time)));
    let margin = bounds.margin.map(duration).map(|margin| {
        // A player who keeps a margin is never sensed, so the proof says nothing of plans in which he is.
        match world.rules().max_detection {
            Detection::Unseen => format!("no plan has {margin} to spare"),
            _ if !conditions.is_empty() => format!("no plan has {margin} to spare"),
            Detection::Glimpsed => format!("no plan avoids every glimpse with {margin} to spare"),
            _ => format!("no plan avoids every glimpse and fight with {margin} to spare"),
        }
    });
    let claims = Vec::from_iter(margin.into_iter().chain(time));
    (!claims.is_empty()).then(|| format!("It is proved that {conditions}{}.", claims.join(", and that ")))
}

/// A round time in the largest unit that it has at least one of.
fn duration(seconds: f64) -> String {
    match seconds {
        3600.0.. => count((seconds / 3600.0) as usize, "hour"),
        60.0.. => count((seconds / 60.0) as usize, "minute"),
        _ => format!("{} s", number(seconds)),
    }
}
