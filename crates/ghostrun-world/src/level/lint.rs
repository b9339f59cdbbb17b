//! Likely mistakes that the level's own data gives away.

use std::fmt;

use super::World;
use crate::format::{Bodies, Guard};
use crate::geometry::{Segment, Span, Spans, Vec2};
use crate::sight::{Lookout, Track};
use crate::text::{count, point, quoted};

/// The work after which a question is left unanswered, so that a huge level stays quick.
const MOST_WORK: u64 = 1_000_000;

/// Something in a level that is allowed, but is probably not what its author meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The element in question, such as `guards[2]`.
    pub element: String,
    /// What looks wrong, and what to do about it.
    pub message: String,
    /// True for what is only worth knowing, and may well be meant.
    pub is_note: bool,
}

impl Warning {
    #[doc(hidden)]
    pub fn new(element: impl Into<String>, message: impl Into<String>) -> Self {
        Self { element: element.into(), message: message.into(), is_note: false }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.element, self.message)
    }
}

pub fn lint(world: &World) -> Vec<Warning> {
    let mut warnings = Vec::new();
    warnings.extend(start_in_view(world));
    warnings.extend(goal_out_of_place(world));
    let mut work = 0;
    for (index, guard) in world.def.guards.iter().enumerate() {
        if let Some(trouble) = route_through_wall(world, guard, &mut work) {
            warnings.push(Warning::new(
                format!("guards[{index}]"),
                format!("guard {} {trouble}", quoted(&guard.id)),
            ));
        }
    }
    warnings.extend(rules_at_odds(world));
    if !world.def.distractions.is_empty() {
        warnings
            .push(Warning::new("distractions", "distractions are not supported, so no plan will use one"));
    }
    warnings.extend(instant_turns(world));
    warnings
}

fn start_in_view(world: &World) -> Option<Warning> {
    let at_the_start = Track::still(world.start(), Span::new(0.0, 0.0));
    let mut lookout = Lookout::exact(world);
    lookout.work_limit = MOST_WORK;
    let (guard, _) = lookout.first_to_see(at_the_start, |_| true).ok()??;
    let id = quoted(world.guard_id(guard));
    Some(Warning::new(
        "player.start",
        format!("guard {id} sees the start at t = 0; move the start or turn the guard"),
    ))
}

fn goal_out_of_place(world: &World) -> Option<Warning> {
    let place = match world.obstacle_near(world.goal(), world.clearance()) {
        _ if world.def.goal.radius > 0.0 => return None,
        Some(obstacle) => format!("in or against {obstacle}"),
        None if !world.confines().grown(world.epsilon).contains(world.goal()) => {
            "outside or against the bounds".into()
        }
        None => return None,
    };
    Some(Warning::new("goal.at", format!("the goal is {place}; move it, or give it a radius")))
}

fn route_through_wall(world: &World, guard: &Guard, work: &mut u64) -> Option<String> {
    // Well inside, because standing on a wall's face or walking along it is fine.
    let depth = 10.0 * world.face_depth();
    let stops = guard.intro.iter().chain(&guard.patrol).filter_map(|step| step.move_to);
    let lap_again = guard.patrol.iter().find_map(|step| step.move_to);
    let mut from = Vec2::from(guard.at);
    for to in [guard.at].into_iter().chain(stops).chain(lap_again).map(Vec2::from) {
        let walk = Segment::new(std::mem::replace(&mut from, to), to);
        for wall in world.walls.near(walk.extent()) {
            *work += wall.corners().len() as u64;
            if *work > MOST_WORK {
                return None;
            }
            let mut inside: Spans = wall.clip(walk, world.touch);
            wall.edges()
                .filter_map(|edge| walk.within(edge, depth))
                .for_each(|on_face| inside.remove(on_face));
            let Some(span) = inside.first() else { continue };
            let spot = walk.at(span.middle());
            let name = world.obstacle_near(spot, 0.0)?;
            return Some(if walk.is_point() {
                format!("stands inside {name}, where he sees nothing; move him onto its face or clear of it")
            } else {
                let spot = point(spot.into());
                format!(
                    "walks through {name} at {spot}; guards go in straight lines, so add a \"move\" around it"
                )
            });
        }
    }
    None
}

fn rules_at_odds(world: &World) -> Option<Warning> {
    let rules = &world.def.rules;
    if rules.takedown_radius == 0.0 && rules.clear_all {
        let message = "every guard must be taken down, but take-downs are forbidden; set \"takedown_radius\"";
        return Some(Warning::new("rules.clear_all", message));
    }
    (rules.takedown_radius > 0.0 && rules.bodies == Bodies::HidingSpots && world.def.hiding_spots.is_empty())
        .then(|| {
            Warning::new(
                "rules.bodies",
                "bodies must go in hiding spots, but there are none, so nobody can be taken down",
            )
        })
}

fn instant_turns(world: &World) -> Option<Warning> {
    let mut turners = (0..world.guards.len()).filter(|&guard| world.guards[guard].timeline.turns_instantly());
    let first = turners.next()?;
    let who = match turners.count() {
        0 => "turns".into(),
        others => format!("and {} turn", count(others, "other")),
    };
    let message = format!(
        "guard {} {who} instantly, which few games do; set \"turn_speed\" in degrees per second to match yours",
        quoted(world.guard_id(first))
    );
    Some(Warning { is_note: true, ..Warning::new(format!("guards[{first}]"), message) })
}
