//! The names and lists that reasons are made of.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Device, World};
use ghostrun_world::text::{listed, number, quoted};

/// Statements that are each true alone. Each one explains the one before it.
pub type Clauses = Vec<String>;

/// `first`, followed by the clauses that explain it.
pub fn because(first: String, rest: Clauses) -> Clauses {
    [first].into_iter().chain(rest).collect()
}

/// The first of `clauses` as one sentence, and the rest as another.
pub fn sentences(clauses: &[String]) -> String {
    let [first, rest @ ..] = clauses else { return String::new() };
    let rest = rest.join("; ");
    match rest.split_at_checked(1) {
        Some((initial, tail)) => format!("{first}. {}{tail}", initial.to_uppercase()),
        None => first.clone(),
    }
}

/// Says which rule requires `guard` to be taken down.
pub fn describe_requirement(world: &World, guard: SensorId) -> String {
    let name = world.sensors().describe(guard);
    if world.sensor(guard).traits.is_target {
        format!("the target is {name}")
    } else {
        format!("clear_all demands {name}")
    }
}

/// Why `guard`, who is not vulnerable, cannot be taken down.
pub fn why_immune(world: &World, guard: SensorId) -> String {
    let (rules, name) = (world.rules(), world.sensors().describe(guard));
    if world.sensor(guard).traits.is_invulnerable {
        format!("{name} is invulnerable")
    } else if rules.max_takedowns == Some(0) {
        "the rule max_takedowns is 0".into()
    } else if rules.takedown_radius == 0.0 && world.sensors().longest_reach() == 0.0 {
        "the rules allow no take-downs, as takedown_radius is 0".into()
    } else {
        format!("the takedown_radius for {name} is 0")
    }
}

/// The player's radius as the level gives it, and the clearance that the solve adds to it.
pub fn player_radius(world: &World) -> String {
    let clearance = world.assumptions().clearance;
    let radius = format!("the player's radius of {}", number((world.player().radius - clearance).max(0.0)));
    if clearance > 0.0 { format!("{radius} with the clearance of {}", number(clearance)) } else { radius }
}

/// A device's name, such as `the door "vault"`.
pub fn device(world: &World, device: &Device) -> String {
    let noun = match device.is_required {
        true => "required item",
        false if world.devices().doors().any(|door| door.key == Some(device.id)) => "key",
        false => device.noun,
    };
    format!("the {noun} {}", quoted(&device.name))
}

/// A list of guards and lasers, such as `guards "a" and "b"`.
pub fn guards(world: &World, guards: &[SensorId]) -> String {
    if guards.len() > 1 && guards.iter().all(|&guard| world.sensor(guard).is_a_guard()) {
        format!("guards {}", listed(guards.iter().map(|&guard| quoted(world.sensors().name(guard)))))
    } else {
        listed(guards.iter().map(|&guard| world.sensors().describe(guard)))
    }
}

/// A point, in the coordinates of the user's editor.
pub fn place(world: &World, at: Vec2) -> String {
    world.frame().describe_roughly(world.bounds(), at.into())
}
