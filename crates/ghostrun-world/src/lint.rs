//! Warnings about likely mistakes in a level, which can be found without a search.

use std::fmt;

use crate::format::{Distraction, Guard, Item, LevelDef};
use crate::frame::Frame;
use crate::geometry::{Segment, Span, Spans, Vec2};
use crate::ids::{Id, SensorId};
use crate::level::Level;
use crate::model::{Sensor, World};
use crate::senses::Subject;
use crate::text::{count, quoted};
use crate::visibility::{Track, VisibilityQuery};

/// A test that takes more work than this is abandoned, so that linting a huge level stays quick.
const MAX_WORK: u64 = 1_000_000;

/// Something in a level that is allowed, but is probably not what its author meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The element in question, such as `guards[2]`.
    pub element: String,
    /// What looks wrong, and what to do about it.
    pub message: String,
    /// Whether this is only a note: something worth knowing, which may well be intended.
    pub is_note: bool,
}

impl Warning {
    /// A warning about `element`, such as `guards[2]`. A tool can use this to report its own findings in the same form.
    pub fn new(element: impl Into<String>, message: impl Into<String>) -> Self {
        Self { element: element.into(), message: message.into(), is_note: false }
    }

    /// `note` or `warning`, as messages and JSON results spell it.
    pub fn severity(&self) -> &'static str {
        if self.is_note { "note" } else { "warning" }
    }
}

impl serde::Serialize for Warning {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({"severity": self.severity(), "element": self.element, "message": self.message})
            .serialize(serializer)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.element, self.message)
    }
}

/// The warnings about `level` that need no search.
pub fn lint(level: &Level) -> Vec<Warning> {
    let (def, world) = (level.def(), World::of(level));
    let mut warnings = Vec::new();
    warnings.extend(start_in_view(world));
    warnings.extend(goal_out_of_place(world));
    let mut work = 0;
    for (index, guard) in def.guards.iter().enumerate() {
        if let Some(problem) = route_through_wall(world, guard, &mut work) {
            warnings.push(Warning::new(
                format!("guards[{index}]"),
                format!("guard {} {problem}", quoted(&guard.id)),
            ));
        }
    }
    warnings.extend(conflicting_rules(world));
    warnings.extend(useless_objects(def, world));
    warnings.extend(random_patrols(def));
    warnings.extend(instant_turns(def, world));
    warnings
}

/// Warns if a guard sees the player at t = 0.
fn start_in_view(world: &World) -> Option<Warning> {
    let at_the_start = Track::still(world.start(), Span::new(0.0, 0.0));
    let mut visibility = VisibilityQuery::exact(world);
    visibility.work_limit = MAX_WORK;
    visibility.subject = Subject::player(world.player().can_crouch());
    let (guard, _) = visibility.first_to_see(at_the_start, |_| true).ok()??;
    let name = world.sensors().describe(guard);
    Some(Warning::new(
        "player.start",
        format!("{name} sees the start at t = 0; move the start or turn the guard"),
    ))
}

/// Warns if the goal is a single point on which the player cannot stand.
fn goal_out_of_place(world: &World) -> Option<Warning> {
    let place = match world.terrain().obstacle_near(world.goal().at, world.terrain().clearance()) {
        _ if world.goal().radius > 0.0 => return None,
        Some(obstacle) => format!("in or against {obstacle}"),
        None if !world.terrain().allowed_bounds().grown(world.epsilon()).contains(world.goal().at) => {
            "outside or against the bounds".into()
        }
        None => return None,
    };
    Some(Warning::new("goal.at", format!("the goal is {place}; move it, or give it a radius")))
}

/// The end of a sentence about where `guard` first stands in a wall or walks through one, if he does.
fn route_through_wall(world: &World, guard: &Guard, work: &mut u64) -> Option<String> {
    // Only a point well inside a wall counts, because standing on a wall's face or walking along it is fine.
    let depth = 10.0 * world.terrain().face_depth();
    let stops = guard.intro.iter().chain(&guard.patrol).filter_map(|step| step.move_to);
    let lap_again = guard.patrol.iter().find_map(|step| step.move_to).filter(|_| !guard.back_and_forth);
    let (stops, lap_again) =
        (stops.filter(|_| !guard.around_walls), lap_again.filter(|_| !guard.around_walls));
    let mut from = Vec2::from(guard.at);
    for to in [guard.at].into_iter().chain(stops).chain(lap_again).map(Vec2::from) {
        let walk = Segment::new(std::mem::replace(&mut from, to), to);
        for wall in world.terrain().walls().near(walk.extent()) {
            *work += wall.corners().len() as u64;
            if *work > MAX_WORK {
                return None;
            }
            let mut inside: Spans = wall.clip(walk, world.touch());
            wall.edges()
                .filter_map(|edge| walk.within(edge, depth))
                .for_each(|on_face| inside.remove(on_face));
            let Some(span) = inside.first() else { continue };
            let spot = walk.at(span.middle());
            let name = world.terrain().obstacle_near(spot, 0.0)?;
            return Some(if walk.is_point() {
                format!(
                    "stands inside {name}, and so sees nothing; move the guard onto its face or clear of it"
                )
            } else {
                let spot = world.frame().describe(spot.into());
                format!(
                    "walks through {name} at {spot}; guards go in straight lines, so add a \"move\" around it, or set \"around_walls\""
                )
            });
        }
    }
    None
}

/// Warns if the rules demand a take-down that they also make impossible.
fn conflicting_rules(world: &World) -> Option<Warning> {
    let rules = &world.rules();
    let is_out_of_reach = |&guard: &SensorId| {
        !world.sensor(guard).is_vulnerable()
            && world.sensor(guard).traits.combat.is_none()
            && !world.devices().can_turn_off(guard)
    };
    let unreachable = world.sensors().required_down().find(is_out_of_reach);
    if let Some(guard) = unreachable.filter(|&guard| world.sensor(guard).traits.is_target) {
        let message = format!(
            "{} is a target, but nothing can take that guard down; set \"takedown_radius\"",
            world.sensors().describe(guard)
        );
        return Some(Warning::new(format!("guards[{}]", guard.index()), message));
    }
    if unreachable.is_some() || rules.clear_all && rules.takedown_radius == 0.0 && world.sensors().is_empty()
    {
        let message = "every guard must be taken down, but take-downs are forbidden; set \"takedown_radius\"";
        return Some(Warning::new("rules.clear_all", message));
    }
    (rules.takedown_radius > 0.0 && world.lacks_hiding_spots()).then(|| {
        Warning::new(
            "rules.bodies",
            "bodies must go in hiding spots, but there are none, so nobody can be taken down",
        )
    })
}

/// Warns about objects that can never be used, or that do nothing. Only the first of each kind is reported.
fn useless_objects(def: &LevelDef, world: &World) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let mut warn = |key: &str, index: Option<usize>, message: &str| {
        let Some(index) = index else { return };
        // A position in a list means nothing in an editor, so an imported level's object is also named.
        let name = Frame::of(def).and_then(|_| name_of(def, key, index));
        let message = name.map_or(message.into(), |name| format!("{name}: {message}"));
        warnings.push(Warning::new(format!("{key}[{index}]"), message));
    };
    let is_out_of_reach = |at: Vec2, radius: f64| {
        let is_buried = || {
            world.terrain().obstacle_near(at, 0.0).is_some()
                && !world
                    .terrain()
                    .solid()
                    .is_met_by(Segment::point(at), radius + world.terrain().face_depth())
        };
        radius < world.terrain().clearance()
            && world.terrain().obstacle_near(at, world.terrain().clearance() - radius).is_some()
            || is_buried()
    };
    let out_of_reach = "the player cannot get to it, as it is in or against an obstacle; move it, or give it a larger radius";
    warn(
        "items",
        def.items.iter().position(|it| it.at.is_some_and(|at| is_out_of_reach(at.into(), it.radius))),
        out_of_reach,
    );
    warn(
        "switches",
        def.switches.iter().position(|it| is_out_of_reach(it.at.into(), it.radius)),
        out_of_reach,
    );
    warn(
        "health_packs",
        def.health_packs.iter().position(|it| is_out_of_reach(it.at.into(), it.radius)),
        out_of_reach,
    );
    warn(
        "doors",
        def.doors.iter().position(|it| it.radius <= def.player.radius),
        "the player cannot get near enough to open it; make its radius larger than the player's",
    );
    warn(
        "switches",
        def.switches.iter().position(|it| it.opens.is_empty() && it.turns_off.is_empty()),
        "it does nothing; give it \"opens\" or \"turns_off\"",
    );
    let is_silent = |it: &Distraction| it.responses.is_empty() && it.noise.is_none();
    warn(
        "distractions",
        def.distractions.iter().position(is_silent),
        "it does nothing; give it \"responses\" or a \"noise\"",
    );
    let is_too_wide = |(guard, sensor): (&Guard, &Sensor)| {
        guard.body_radius > 0.0
            && sensor.traits.reach > 0.0
            && sensor.traits.reach <= guard.body_radius + def.player.radius
    };
    warn(
        "guards",
        def.guards.iter().zip(world.sensors().guards()).position(is_too_wide),
        "the guard's body keeps the player out of reach of a take-down; raise \"takedown_radius\"",
    );
    let is_hard_to_find = |item: &Item| {
        let carrier = item.carried_by.as_deref().and_then(|id| world.sensors().find(id));
        item.radius == 0.0
            && carrier.is_some_and(|guard| {
                world.sensor(guard).traits.reach == 0.0 && !world.sensor(guard).is_stationary()
            })
    };
    warn(
        "items",
        def.items.iter().position(is_hard_to_find),
        "it can be picked up only on the very spot where its carrier falls, which the solver will miss; give it a radius",
    );
    if def.rules.combat.is_none() {
        let no_combat = "the level has no fights; add \"combat\" to the rules";
        warn("health_packs", def.health_packs.first().map(|_| 0), no_combat);
        warn(
            "guards",
            def.guards.iter().position(|it| it.health.is_some() || it.attack.is_some()),
            no_combat,
        );
    }
    if !world.player().can_crouch() {
        let no_crouch = "the player cannot crouch; give the player a \"crouch_speed\"";
        warn("low_walls", def.low_walls.first().map(|_| 0), no_crouch);
        warn("noisy_floors", def.noisy_floors.first().map(|_| 0), no_crouch);
    }
    warnings
}

/// What a message calls the element `key[index]` of the level, such as `door "Gate"`.
fn name_of(def: &LevelDef, key: &str, index: usize) -> Option<String> {
    let (noun, name) = match key {
        "items" => ("item", def.items[index].id.as_str()),
        "switches" => ("switch", def.switches[index].id.as_str()),
        "health_packs" => ("health pack", def.health_packs[index].id.as_str()),
        "doors" => ("door", def.doors[index].id.as_str()),
        "distractions" => ("distraction", def.distractions[index].id.as_str()),
        "guards" => ("guard", def.guards[index].id.as_str()),
        "low_walls" => ("low wall", def.low_walls[index].label()?),
        "noisy_floors" => ("noisy floor", def.noisy_floors[index].area.label()?),
        _ => return None,
    };
    Some(format!("{noun} {}", quoted(name)))
}

/// Notes that a verdict holds for only one seed of the random patrols.
fn random_patrols(def: &LevelDef) -> Option<Warning> {
    let index = def.guards.iter().position(|guard| guard.random_patrol.is_some())?;
    let message = format!(
        "the verdict is for the random patrols of seed {} alone; `ghostrun analyze` gives the share of seeds that can be beaten",
        def.rules.patrol_seed
    );
    Some(Warning { is_note: true, ..Warning::new(format!("guards[{index}]"), message) })
}

/// Notes the guards who turn instantly, unless their steps show that the speeds of their turns were chosen.
fn instant_turns(def: &LevelDef, world: &World) -> Option<Warning> {
    let has_timed_turns = |guard: &Guard| {
        let mut steps = guard.intro.iter().chain(&guard.patrol);
        guard.turn_time.is_some() || steps.any(|step| step.turn_speed.or(step.turn_time).is_some())
    };
    let mut turners = world.sensors().ids().filter(|&guard| {
        world.sensor(guard).timeline.turns_instantly()
            && !def.guards.get(guard.index()).is_some_and(has_timed_turns)
    });
    let first = turners.next()?;
    let who = match turners.count() {
        0 => "turns".into(),
        others => format!("and {} turn", count(others, "other")),
    };
    let message = format!(
        "guard {} {who} instantly, which few games do; set \"turn_speed\" in degrees per second to match yours",
        quoted(world.sensors().name(first))
    );
    Some(Warning { is_note: true, ..Warning::new(format!("guards[{}]", first.index()), message) })
}
