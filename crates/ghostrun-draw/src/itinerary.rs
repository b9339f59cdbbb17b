//! A plan as people read it. The text and the picture number the same stops.

use std::fmt::Write;

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, World};
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::text::{count, decimals, listed, place, printable};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::{Action, Level, Plan, Point};

/// A walk with more turns than this lists none of them.
const MOST_TURNS_LISTED: usize = 3;

/// Something that happens on the way, other than walking.
pub(crate) struct Stop {
    pub kind: StopKind,
    pub at: Point,
    pub t: f64,
    pub time: String,
    pub what: String,
    /// The walk that follows, if one does.
    pub then: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StopKind {
    End,
    Wait,
    Use,
    Drop,
    Fight,
    Takedown,
}

/// A plan as a short timed list, with lines such as `3. 12.4 s: take down A`.
///
/// The numbers are those of [`draw_svg`](crate::draw_svg). The text is for people, and its wording may change.
pub fn describe(level: &Level, plan: &Plan) -> String {
    describe_in(level, plan, Frame::PLAIN)
}

/// The same, with places as the editor of this `frame` has them.
pub fn describe_in(level: &Level, plan: &Plan, frame: Frame) -> String {
    let stops = stops_in(level, plan, frame);
    let number_width = stops.len().to_string().len() + 1;
    let time_width = stops.iter().map(|stop| stop.time.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (number, Stop { time, what, then, .. }) in (1..).zip(&stops) {
        let then = then.as_ref().map_or(String::new(), |walk| format!(", then {walk}"));
        let _ = writeln!(text, "{number:>number_width$}. {time:>time_width$}: {what}{then}");
    }
    text
}

pub(crate) fn stops(level: &Level, plan: &Plan) -> Vec<Stop> {
    stops_in(level, plan, Frame::PLAIN)
}

fn stops_in(level: &Level, plan: &Plan, frame: Frame) -> Vec<Stop> {
    let (Some(first), Some(last)) = (plan.steps.first(), plan.steps.last()) else { return Vec::new() };
    let (world, (stretches, end)) = (World::of(level), replay(World::of(level), &plan.steps));
    let mut story =
        Story { world, style: Style::new(level, plan, frame), stops: Vec::new(), walk: Walk::default() };
    story.add(StopKind::End, first.t, first.at.into(), format!("start at {}", story.style.place(first.at)));
    for (index, stretch) in stretches.iter().enumerate() {
        let (step, next) = (&plan.steps[stretch.step], stretches.get(index + 1));
        story.go(stretch);
        story.tell_of_events(stretch, next.map_or(&end, |next| &next.world_state));
        if let Some(action) =
            step.action.as_ref().filter(|_| next.is_none_or(|next| next.step > stretch.step))
        {
            let (kind, what) = story.words_for(action, step.at.into(), &stretch.world_state);
            story.add(kind, step.t, step.at.into(), what);
        }
    }
    story.add(StopKind::End, last.t, last.at.into(), "finish".into());
    story.stops
}

struct Story<'w> {
    world: &'w World,
    style: Style,
    stops: Vec<Stop>,
    /// Since the last stop.
    walk: Walk,
}

#[derive(Default)]
struct Walk {
    points: Vec<Point>,
    crouched_runs: usize,
    is_slow: bool,
}

impl Story<'_> {
    fn add(&mut self, kind: StopKind, time: f64, at: Vec2, what: String) {
        if let Some(previous) = self.stops.last_mut() {
            if kind == StopKind::Wait && self.walk.points.is_empty() {
                return previous.what += &format!(", {what}");
            }
            previous.then = self.style.walk(&std::mem::take(&mut self.walk));
        }
        self.stops.push(Stop { kind, at: at.into(), t: time, time: self.style.time(time), what, then: None });
    }

    fn go(&mut self, ReplaySegment { track, is_crouched, world_state, .. }: &ReplaySegment) {
        let (distance, time) = (track.path.length(), track.time.length());
        let free_from =
            world_state.player.busy.map_or(track.time.from, |busy| busy.until.max(track.time.from));
        if distance > 0.0 {
            self.walk.points.push(track.path.to.into());
            self.walk.crouched_runs += usize::from(*is_crouched);
            self.walk.is_slow |= distance
                < 0.75
                    * time
                    * self.world.player().speed_when(world_state.player.carrying.is_some(), *is_crouched);
        } else if world_state.player.fight.is_none()
            && track.time.to - free_from > if self.world.is_basic() { 0.0 } else { self.world.time_slack() }
        {
            let what = format!(
                "{} {}",
                if *is_crouched { "crouch for" } else { "wait" },
                self.style.duration(track.time.to - free_from)
            );
            self.add(StopKind::Wait, free_from, track.path.from, what);
        }
    }

    /// The triggers and fights that end `stretch`.
    fn tell_of_events(
        &mut self,
        ReplaySegment { track, world_state, .. }: &ReplaySegment,
        after: &WorldState,
    ) {
        let world = self.world;
        let triggers = world.devices().triggers();
        for trigger in triggers
            .iter()
            .copied()
            .filter(|&trigger| after.is_used(trigger) && !world_state.is_used(trigger))
        {
            self.add(
                StopKind::Use,
                track.time.to,
                track.path.to,
                format!("enter trigger {}", printable(&world.device(trigger).name)),
            );
        }
        for &(guard, time) in &after.player.history().fought[world_state.player.history().fought.len()..] {
            self.add(
                StopKind::Fight,
                time,
                track.path.to,
                format!("fight {}", printable(world.sensors().name(guard))),
            );
        }
    }

    fn words_for(&self, action: &Action, at: Vec2, world_state: &WorldState) -> (StopKind, String) {
        let world = self.world;
        let name = |guard: SensorId| printable(world.sensors().name(guard));
        match ResolvedAction::of(world, action, at) {
            Ok(ResolvedAction::Takedown(guard)) => {
                let loot = listed(world.devices().carried_by(guard).map(|item| printable(&item.name)));
                (
                    StopKind::Takedown,
                    format!(
                        "take down {}{}{loot}",
                        name(guard),
                        if loot.is_empty() { "" } else { ", who has " }
                    ),
                )
            }
            Ok(ResolvedAction::Shoot { guard, weapon }) => (
                StopKind::Takedown,
                format!("shoot {} with {}", name(guard), printable(&world.player().weapons[weapon].id)),
            ),
            Ok(ResolvedAction::Drop) => {
                let verb = if world_state.spot_with_room(world, at).is_some() { "hide" } else { "leave" };
                (
                    StopKind::Drop,
                    format!(
                        "{verb} the body of {}",
                        world_state.player.carrying.map_or("nobody".into(), name)
                    ),
                )
            }
            Ok(ResolvedAction::Use(device)) => {
                let device = world.device(device);
                let end = if let Effect::Convey { to, .. } = device.effect {
                    let floor = world.terrain().floors().iter().find(|it| it.bounds.contains(to));
                    format!(
                        " to {}{}",
                        floor.map_or(String::new(), |it| format!("{} ", printable(&it.name))),
                        self.style.place(to.into())
                    )
                } else {
                    String::new()
                };
                (StopKind::Use, format!("{} {}{end}", device.verb, printable(&device.name)))
            }
            Ok(ResolvedAction::Throw { noisemaker, to }) => {
                let id = printable(&world.player().noisemakers[noisemaker].id);
                (
                    StopKind::Use,
                    if to == at {
                        format!("put down {id}")
                    } else {
                        format!("throw {id} to {}", self.style.place(to.into()))
                    },
                )
            }
            Err(problem) => (StopKind::Use, problem),
        }
    }
}

/// Shows times and places to a precision that suits the level's units.
struct Style {
    time_decimals: usize,
    frame: Frame,
    /// In that frame.
    bounds: Rect,
}

impl Style {
    fn new(level: &Level, plan: &Plan, frame: Frame) -> Self {
        let bounds =
            Rect::enclosing(World::of(level).bounds().corners().map(|it| frame.to_editor(it.into()).into()));
        Self { time_decimals: decimals(plan.duration(), 3), frame, bounds }
    }

    fn time(&self, time: f64) -> String {
        format!("{time:.*} s", self.time_decimals)
    }

    fn duration(&self, time: f64) -> String {
        format!("{time:.*} s", self.time_decimals.max(decimals(time, 1)))
    }

    fn place(&self, point: Point) -> String {
        place(self.bounds, self.frame.to_editor(point))
    }

    fn walk(&self, &Walk { ref points, crouched_runs, is_slow }: &Walk) -> Option<String> {
        let mut places: Vec<_> = points.iter().map(|&point| self.place(point)).collect();
        places.dedup();
        let (end, turns) = places.split_last()?;
        let way = match turns.len() {
            0 => String::new(),
            1..=MOST_TURNS_LISTED => {
                format!(" via {}", turns.join(", "))
            }
            many => format!(" with {}", count(many, "turn")),
        };
        let (verb, stance) = match crouched_runs {
            0 => ("go", ""),
            runs if runs == points.len() => ("creep", ""),
            _ => ("go", ", crouching part of the way"),
        };
        Some(format!("{verb} to {end}{way}{stance}{}", if is_slow { ", below top speed" } else { "" }))
    }
}
