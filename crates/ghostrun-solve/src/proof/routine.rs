//! The guards' routines, as a proof sees them: legs in absolute time, with the senses that can be relied on.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use ghostrun_world::geometry::{Rect, Segment, Span, Spans};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::model::{Lure, World};
use ghostrun_world::patrol::{FOREVER, Leg, Periodicity, TIME_ROUNDING, Timeline};
use ghostrun_world::senses::{Sense, SenseKind};
use ghostrun_world::{Bodies, Detection};

use crate::sentry::heading_range;

/// Which part of a guard's behaviour a routine stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// What a sentry watches however he turns.
    Steady,
    /// The prefix and one cycle. A guard whose facing drifts may face any way.
    Whole,
    /// The first laps of a guard whose facing drifts, turned by an angle in one of some equal bins. With no bins, he
    /// is not turned.
    Turned { bin: usize, bins: usize },
    /// A motionless guard's response to this distraction.
    Response(DeviceId),
}

/// The senses of a guard that a proof can rely on.
#[derive(Clone, Default)]
pub struct Senses {
    /// Those by which he notices the player at once.
    pub noticing: Vec<Sense>,
    /// Those that fill his meter.
    pub metered: Vec<Sense>,
    /// Those by which he finds a body.
    pub of_bodies: Vec<Sense>,
}

impl Senses {
    /// The parts of the senses of `guard` that hold wherever he faces within an angle of `spread` radians.
    fn of(world: &World, guard: SensorId, spread: f64) -> Self {
        let sensor = world.sensor(guard);
        let narrowed = |sense: &Sense, player_radius: f64| {
            Some(Sense { cone: sense.cone.core(spread)?, player_radius, ..*sense })
        };
        let of_player = |sense: &Sense| narrowed(sense, sense.player_radius + world.assumptions().clearance);
        // Low walls hide a body, and certain sight allows for them only if the player can crouch.
        let finds_bodies = world.rules().bodies == Bodies::Anywhere
            && (world.occluders().low_walls.is_empty() || world.player().can_crouch());
        let of_bodies = sensor.senses().filter(|sense| finds_bodies && sense.kind == SenseKind::Sight);
        let noticing = sensor.certain_senses(world, detection_without_fights(world));
        Self {
            noticing: noticing.filter_map(|sense| of_player(&sense)).collect(),
            metered: sensor.metered_senses(world).filter_map(of_player).collect(),
            of_bodies: of_bodies.filter_map(|sense| narrowed(sense, 0.0)).collect(),
        }
    }
}

/// How much a guard may notice the player while he stays up. A fight takes the guard down.
pub fn detection_without_fights(world: &World) -> Detection {
    world.rules().max_detection.min(Detection::Glimpsed)
}

/// One way in which a guard can move.
pub struct Routine {
    pub guard: SensorId,
    pub role: Role,
    /// The legs on which the guard is not blind.
    pub legs: Vec<Leg>,
    /// The time of the legs that repeat for ever, if some do.
    pub cycle: Option<Span>,
    pub senses: Senses,
    /// A box around all that the senses cover.
    pub view: Rect,
    /// A box around all the places where the guard is.
    pub path: Rect,
}

impl Routine {
    fn new(
        world: &World,
        guard: SensorId,
        role: Role,
        legs: impl Iterator<Item = Leg>,
        senses: Senses,
    ) -> Self {
        let clearance = world.assumptions().clearance;
        let legs: Vec<_> = legs
            .filter(|leg| !leg.is_blind())
            .map(|leg| Leg { view: leg.view.grown(clearance), ..leg })
            .collect();
        let view = legs.iter().fold(Rect::EMPTY, |view, leg| view.union(leg.view));
        let path = legs.iter().fold(Rect::EMPTY, |path, leg| path.union(leg.path.extent()));
        Self { guard, role, legs, cycle: None, senses, view, path }
    }

    /// What `guard` always watches, or `None` if he is not a sentry.
    pub fn steady(world: &World, guard: SensorId) -> Option<Self> {
        let (sensor, headings) = (world.sensor(guard), heading_range(world, guard)?);
        let post = Segment::point(sensor.patrol_bounds.min);
        let leg = Leg {
            view: sensor.sense_bounds,
            ..Leg::steady(Span::new(0.0, FOREVER), post, headings.middle())
        };
        let senses = Senses::of(world, guard, headings.length());
        (!senses.noticing.is_empty() || !senses.metered.is_empty())
            .then(|| Self::new(world, guard, Role::Steady, [leg].into_iter(), senses))
    }

    /// The whole routine of `guard`. Unless he `is_followed`, it has no senses and only tells where he can be reached.
    pub fn whole(world: &World, guard: SensorId, is_followed: bool) -> Self {
        let timeline = &world.sensor(guard).timeline;
        let start = timeline.prefix_end();
        let legs =
            timeline.prefix().iter().copied().chain(timeline.cycle().iter().map(|leg| leg.later_by(start)));
        let senses =
            if is_followed && !timeline.drifts() { Senses::of(world, guard, 0.0) } else { Senses::default() };
        let cycle = (timeline.period() > 0.0).then(|| Span::new(start, start + timeline.period()));
        Self { cycle, ..Self::new(world, guard, Role::Whole, legs, senses) }
    }

    /// The laps until `end` of a guard whose facing drifts, as in [`Role::Turned`].
    pub fn turned(world: &World, guard: SensorId, (bin, bins): (usize, usize), end: f64) -> Self {
        let sensor = world.sensor(guard);
        let spread = if bins == 0 { 0.0 } else { TAU / bins as f64 };
        let mut legs = Vec::new();
        // If the laps cannot be followed so far, the legs that were listed are still true.
        let _ = sensor.timeline.visit_legs(Span::new(0.0, end), |leg| {
            let view = leg.path.extent().grown(sensor.range);
            legs.push(Leg { view, ..leg.aimed(spread * (bin as f64 + 0.5)) });
            ControlFlow::<()>::Continue(())
        });
        Self::new(
            world,
            guard,
            Role::Turned { bin, bins },
            legs.into_iter(),
            Senses::of(world, guard, spread),
        )
    }

    /// The response of `guard` to `distraction`, timed from when it is set off. Returns `None` unless the guard is
    /// motionless before, responds, and comes to rest again. The response is then the same whenever it starts.
    pub fn response(world: &World, guard: SensorId, distraction: DeviceId) -> Option<Self> {
        let sensor = world.sensor(guard);
        sensor.timeline.fixed_pose()?;
        let mut lures = Lure::of_device(world, distraction, 0.0);
        let timeline: Timeline = lures.find_map(|lure| lure.applied_to(world, guard, sensor).ok()?)?.timeline;
        let (role, senses) = (Role::Response(distraction), Senses::of(world, guard, 0.0));
        (timeline.periodicity() == Periodicity::Rests)
            .then(|| Self::new(world, guard, role, timeline.prefix().iter().copied(), senses))
    }

    /// `times` of this routine, with those in its cycle repeated until `end`.
    pub fn repeated(&self, times: &[Span], end: f64) -> Spans {
        // Legs and laps that meet except for rounding are joined, as the verifier joins them.
        let blur = 0.2 * TIME_ROUNDING;
        let blurred = |span: Span| Span::new(span.from * (1.0 - blur), span.to * (1.0 + blur));
        let mut all: Spans = times.iter().copied().map(blurred).collect();
        let Some(cycle) = self.cycle else { return all };
        let shifts = (1..).map(|lap| f64::from(lap) * cycle.length());
        for shift in shifts.take_while(|shift| cycle.from + shift <= end) {
            all.extend(
                times.iter().filter_map(|span| span.overlap(cycle)).map(|it| blurred(it.shifted(shift))),
            );
        }
        all
    }

    /// Whether `times` of this routine are all the time that there is.
    pub fn is_always(&self, times: &[Span]) -> bool {
        let end = self.cycle.map_or(FOREVER, |cycle| cycle.to * (1.0 - 0.1 * TIME_ROUNDING));
        self.repeated(times, 0.0).first().is_some_and(|span| span.from <= 0.0 && span.to >= end)
    }
}
