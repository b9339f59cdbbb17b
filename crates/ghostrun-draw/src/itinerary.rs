//! Turns a plan into a list of *stops*, which are the things that happen on it other than walking. The text and the
//! picture of a plan number the same stops.

use std::fmt::Write;

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Device, Effect, World};
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::text::{count, decimals, listed, place, printable};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::{Action, Level, Plan, Point};

/// For a walk with more turns than this, only the number of turns is given.
const MAX_TURNS_LISTED: usize = 3;
/// A walk at less than this share of the player's top speed is described as slow.
const SLOW_SHARE: f64 = 0.75;

/// Something that happens on a plan, other than walking.
pub(crate) struct Stop {
    pub kind: StopKind,
    pub at: Point,
    /// The time, in seconds.
    pub t: f64,
    /// The time as it is shown, such as `12.4 s`.
    pub time_text: String,
    /// What happens, such as `take down A`.
    pub event: String,
    /// The walk to the next stop, if there is one, such as `go to (9.0, 1.0)`.
    walk_after: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StopKind {
    /// The start or the finish.
    End,
    Wait,
    /// The player uses a device, enters a trigger or throws something.
    Use,
    /// The player puts down a body.
    Drop,
    Fight,
    /// The player takes a guard down, by hand or with a weapon.
    Takedown,
}

impl StopKind {
    /// The CSS class of the stop's marker, in a picture and in the viewer.
    pub fn class(self) -> &'static str {
        match self {
            Self::End => "end",
            Self::Wait => "wait",
            Self::Use => "use",
            Self::Drop => "drop",
            Self::Fight => "fight",
            Self::Takedown => "takedown",
        }
    }
}

/// A plan as a short timed list, with lines such as `3. 12.4 s: take down A`.
///
/// The numbers are those of [`draw_svg`](crate::draw_svg). The text is for people, and its wording may change.
pub fn describe(level: &Level, plan: &Plan) -> String {
    describe_in(level, plan, Frame::PLAIN)
}

/// Does what [`describe`] does, but gives places in the coordinates of an editor, to which `frame` converts.
pub fn describe_in(level: &Level, plan: &Plan, frame: Frame) -> String {
    let stops = stops_in(level, plan, frame);
    let number_width = stops.len().to_string().len() + 1;
    let time_width = stops.iter().map(|stop| stop.time_text.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (number, Stop { time_text, event, walk_after, .. }) in (1..).zip(&stops) {
        let walk = walk_after.as_ref().map_or(String::new(), |walk| format!(", then {walk}"));
        let _ = writeln!(text, "{number:>number_width$}. {time_text:>time_width$}: {event}{walk}");
    }
    text
}

/// The stops of `plan` in order, from its start to its finish.
pub(crate) fn stops(level: &Level, plan: &Plan) -> Vec<Stop> {
    stops_in(level, plan, Frame::PLAIN)
}

fn stops_in(level: &Level, plan: &Plan, frame: Frame) -> Vec<Stop> {
    let (Some(first), Some(last)) = (plan.steps.first(), plan.steps.last()) else { return Vec::new() };
    let world = World::of(level);
    let (segments, end_state) = replay(world, &plan.steps);
    let format = NumberFormat::new(world, plan, frame);
    let start = format!("start at {}", format.place(first.at));
    let mut itinerary = Itinerary { world, format, stops: Vec::new(), walk: Walk::default() };
    itinerary.add_stop(StopKind::End, first.t, first.at.into(), start);
    for (index, segment) in segments.iter().enumerate() {
        let next = segments.get(index + 1);
        itinerary.add_walk_or_wait(segment);
        itinerary.add_triggers_and_fights(segment, next.map_or(&end_state, |next| &next.world_state));
        // A step's action comes after the last segment that leads to the step.
        let step = &plan.steps[segment.step];
        if let Some(action) = &step.action
            && next.is_none_or(|next| next.step > segment.step)
        {
            let (kind, event) = itinerary.describe_action(action, step.at.into(), &segment.world_state);
            itinerary.add_stop(kind, step.t, step.at.into(), event);
        }
    }
    itinerary.add_stop(StopKind::End, last.t, last.at.into(), "finish".into());
    itinerary.stops
}

/// A list of stops that is being built.
struct Itinerary<'a> {
    world: &'a World,
    format: NumberFormat,
    stops: Vec<Stop>,
    /// The walk since the last stop.
    walk: Walk,
}

/// The straight lines that the player walks from one stop to the next.
#[derive(Default)]
struct Walk {
    /// The end of each line.
    points: Vec<Point>,
    /// How many of the lines are walked crouching.
    crouched_count: usize,
    /// Whether some line is walked well below top speed.
    is_slow: bool,
}

impl Itinerary<'_> {
    /// Ends the current walk, and adds a stop. A wait with no walk before it joins the previous stop instead.
    fn add_stop(&mut self, kind: StopKind, time: f64, at: Vec2, event: String) {
        if let Some(previous) = self.stops.last_mut() {
            if kind == StopKind::Wait && self.walk.points.is_empty() {
                previous.event += &format!(", {event}");
                return;
            }
            previous.walk_after = std::mem::take(&mut self.walk).describe(&self.format);
        }
        let time_text = self.format.time(time);
        self.stops.push(Stop { kind, at: at.into(), t: time, time_text, event, walk_after: None });
    }

    fn add_walk_or_wait(&mut self, segment: &ReplaySegment) {
        let ReplaySegment { track, is_crouched, world_state, .. } = segment;
        let player = &world_state.player;
        let distance = track.path.length();
        if distance > 0.0 {
            let top_speed = self.world.player().speed_when(player.carrying.is_some(), *is_crouched);
            self.walk.points.push(track.path.to.into());
            self.walk.crouched_count += usize::from(*is_crouched);
            self.walk.is_slow |= distance < SLOW_SHARE * track.time.length() * top_speed;
            return;
        }
        // Time that goes into a fight or into an action is not a wait, and neither is the slack after an action.
        let wait_start = player.busy.map_or(track.time.from, |busy| busy.until.max(track.time.from));
        let wait = track.time.to - wait_start;
        let slack = if self.world.is_basic() { 0.0 } else { self.world.time_slack() };
        if player.fight.is_none() && wait > slack {
            let verb = if *is_crouched { "crouch for" } else { "wait" };
            let event = format!("{verb} {}", self.format.duration(wait));
            self.add_stop(StopKind::Wait, wait_start, track.path.from, event);
        }
    }

    /// Adds the triggers that are entered and the fights that begin at the end of `segment`, which leads to `after`.
    fn add_triggers_and_fights(&mut self, segment: &ReplaySegment, after: &WorldState) {
        let world = self.world;
        let (track, before) = (segment.track, &segment.world_state);
        for &trigger in world.devices().triggers() {
            if after.is_used(trigger) && !before.is_used(trigger) {
                let event = format!("enter trigger {}", printable(&world.device(trigger).name));
                self.add_stop(StopKind::Use, track.time.to, track.path.to, event);
            }
        }
        let earlier_fights = before.player.history().fought.len();
        for &(guard, time) in &after.player.history().fought[earlier_fights..] {
            let event = format!("fight {}", printable(world.sensors().name(guard)));
            self.add_stop(StopKind::Fight, time, track.path.to, event);
        }
    }

    /// The kind of stop that `action` makes, and the action in words. The player is at `at`, in the world `state`.
    fn describe_action(&self, action: &Action, at: Vec2, state: &WorldState) -> (StopKind, String) {
        let world = self.world;
        let name = |guard: SensorId| printable(world.sensors().name(guard));
        match ResolvedAction::of(world, action, at) {
            Ok(ResolvedAction::Takedown(guard)) => {
                let items = listed(world.devices().carried_by(guard).map(|item| printable(&item.name)));
                let carrying = if items.is_empty() { items } else { format!(", who has {items}") };
                (StopKind::Takedown, format!("take down {}{carrying}", name(guard)))
            }
            Ok(ResolvedAction::Shoot { guard, weapon }) => {
                let weapon = printable(&world.player().weapons[weapon].id);
                (StopKind::Takedown, format!("shoot {} with {weapon}", name(guard)))
            }
            Ok(ResolvedAction::Drop) => {
                let verb = if state.spot_with_room(world, at).is_some() { "hide" } else { "leave" };
                let body = state.player.carrying.map_or("nobody".into(), name);
                (StopKind::Drop, format!("{verb} the body of {body}"))
            }
            Ok(ResolvedAction::Use(device)) => (StopKind::Use, self.describe_use(world.device(device))),
            Ok(ResolvedAction::Throw { noisemaker, to }) => {
                let id = printable(&world.player().noisemakers[noisemaker].id);
                if to == at {
                    (StopKind::Use, format!("put down {id}"))
                } else {
                    (StopKind::Use, format!("throw {id} to {}", self.format.place(to.into())))
                }
            }
            Err(problem) => (StopKind::Use, problem),
        }
    }

    /// Using `device` in words. For a passage, they say where the player comes out, and on which floor.
    fn describe_use(&self, device: &Device) -> String {
        let action = format!("{} {}", device.verb, printable(&device.name));
        let Effect::Passage { to, .. } = device.effect else { return action };
        let floor = self.world.terrain().floors().iter().find(|floor| floor.bounds.contains(to));
        let floor = floor.map_or(String::new(), |floor| format!("{} ", printable(&floor.name)));
        format!("{action} to {floor}{}", self.format.place(to.into()))
    }
}

impl Walk {
    /// The walk in words, or `None` if the player has not moved.
    fn describe(&self, format: &NumberFormat) -> Option<String> {
        let mut places: Vec<_> = self.points.iter().map(|&point| format.place(point)).collect();
        places.dedup();
        let (end, turns) = places.split_last()?;
        let turns = match turns.len() {
            0 => String::new(),
            1..=MAX_TURNS_LISTED => format!(" via {}", turns.join(", ")),
            many => format!(" with {}", count(many, "turn")),
        };
        let (verb, stance) = match self.crouched_count {
            0 => ("go", ""),
            crouched if crouched == self.points.len() => ("creep", ""),
            _ => ("go", ", crouching part of the way"),
        };
        let speed = if self.is_slow { ", below top speed" } else { "" };
        Some(format!("{verb} to {end}{turns}{stance}{speed}"))
    }
}

/// Shows times and places with a number of decimals that suits the level's units.
struct NumberFormat {
    time_decimals: usize,
    /// Converts places to the coordinates in which they are shown.
    frame: Frame,
    /// The level's bounds in those coordinates.
    bounds: Rect,
}

impl NumberFormat {
    fn new(world: &World, plan: &Plan, frame: Frame) -> Self {
        let corners = world.bounds().corners().map(|corner| frame.to_editor(corner.into()).into());
        Self { time_decimals: decimals(plan.duration(), 3), frame, bounds: Rect::enclosing(corners) }
    }

    fn time(&self, time: f64) -> String {
        format!("{time:.*} s", self.time_decimals)
    }

    /// A length of time, with enough decimals that a short one does not show as 0.
    fn duration(&self, time: f64) -> String {
        format!("{time:.*} s", self.time_decimals.max(decimals(time, 1)))
    }

    fn place(&self, point: Point) -> String {
        place(self.bounds, self.frame.to_editor(point))
    }
}

#[cfg(test)]
mod tests {
    use ghostrun_world::{LevelDef, PlanStep};

    use super::*;
    use crate::fixtures::{level, plan};

    #[test]
    fn a_plan_reads_as_a_short_timed_list() {
        let expected = " 1.  0.0 s: start at (1.0, 1.0), wait 4.4 s, then go to (9.0, 1.0)
 2. 12.4 s: take down A, then go to (12.0, 1.0)
 3. 15.4 s: hide the body of A, then go to (19.0, 1.0)
 4. 22.4 s: finish
";
        assert_eq!(describe(&level("A"), &plan("A")), expected);
    }

    #[test]
    fn a_name_cannot_put_control_characters_in_a_description() {
        let name = "\u{1b}[2J";
        assert!(!describe(&level(name), &plan(name)).contains('\u{1b}'));
    }

    #[test]
    fn times_and_places_suit_tiny_units() {
        let [start, goal] = [[0.001, 0.001], [0.019, 0.001]];
        let tiny = Level::new(LevelDef::new([0.0, 0.0, 0.02, 0.01], start, goal)).unwrap();
        let plan = Plan::new(vec![PlanStep::new(0.0, start), PlanStep::new(0.018, goal)]);
        assert!(describe(&tiny, &plan).contains("go to (0.0190, 0.0010)\n 2. 0.0180 s: finish"));
    }
}
