//! One guard or laser, and how a lure changes its routine.

use std::sync::Arc;

use super::SensorTraits;
use crate::format::{Guard, Noise, PatrolStep, Turning};
use crate::geometry::{Rect, Segment, Span, Vec2, bearing};
use crate::patrol::{Timeline, routed};
use crate::senses::Sense;
use crate::terrain::Terrain;
use crate::work::WorkLimitExceeded;

/// A guard or a laser, as sight knows him.
#[derive(Clone, Debug)]
pub struct Sensor {
    /// Whether this is a guard or a laser.
    pub kind: SensorKind,
    pub main: Sense,
    pub extras: Vec<Sense>,
    /// Whether his main cone and the walls are all that decide what he senses.
    pub is_plain: bool,
    /// He senses nothing farther off than this.
    pub range: f64,
    pub traits: SensorTraits,
    pub timeline: Timeline,
    /// He never steps outside this.
    pub patrol_bounds: Rect,
    /// He senses nothing outside this, ever.
    pub sense_bounds: Rect,
    /// For one who can be lured or whose routine needed spelling out: the guard with the patrol that he goes back
    /// to, and with a cone that holds all of his senses.
    pub(super) routine: Option<Arc<Guard>>,
}

/// What a sensor is in the level file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SensorKind {
    /// An entry of `guards`, which may be a person or a camera.
    Guard,
    /// An entry of `lasers`. Its only sense is its beam, and it is blind while the beam is off.
    Laser {
        /// The line from the emitter to the far end.
        beam: Segment,
        /// Whether the beam is on all the time, and does not blink.
        is_always_on: bool,
    },
}

impl Sensor {
    /// Whether this is a guard and not a laser.
    #[inline]
    pub fn is_a_guard(&self) -> bool {
        matches!(self.kind, SensorKind::Guard)
    }

    /// Whether the player can take this sensor down, by hand or with a weapon.
    #[inline]
    pub fn is_vulnerable(&self) -> bool {
        self.traits.longest_reach() > 0.0
    }

    /// Whether he never walks, though he may turn.
    pub fn is_stationary(&self) -> bool {
        self.patrol_bounds.min == self.patrol_bounds.max
    }

    pub fn senses(&self) -> impl Iterator<Item = &Sense> + Clone {
        std::iter::once(&self.main).chain(&self.extras)
    }

    /// The same watcher, who does `steps` from the end of `notice` on: once before his patrol, or `for_good`.
    /// `None` if nothing in the level can lure him.
    pub fn scripted(
        &self,
        terrain: &Terrain,
        notice: Span,
        steps: &[PatrolStep],
        for_good: bool,
    ) -> Result<Option<Self>, WorkLimitExceeded> {
        let Some(routine) = self.routine.as_deref() else { return Ok(None) };
        let (at, heading) = self.timeline.pose_after(notice.to)?;
        let (intro, patrol) =
            if for_good { (Vec::new(), steps.to_vec()) } else { (steps.to_vec(), routine.patrol.clone()) };
        let routine = Guard { at: at.into(), facing: heading.to_degrees(), intro, patrol, ..routine.clone() };
        let routed =
            terrain.corner_graph().filter(|_| routine.around_walls).map(|ways| routed(&routine, ways).0);
        let next = Timeline::new(routed.as_ref().unwrap_or(&routine), terrain.epsilon());
        Ok(Some(self.following(self.timeline.replaced(notice.from, notice.to, next)?, Arc::new(routine))))
    }

    /// The same watcher, who hears a noise at `source` at the end of `notice`. He walks to it, or turns to it if
    /// there is no way. Then he takes up his routine where he left it. `None` if he is out of earshot.
    pub fn drawn_to(
        &self,
        terrain: &Terrain,
        notice: Span,
        source: Vec2,
        noise: &Noise,
    ) -> Result<Option<Self>, WorkLimitExceeded> {
        let Some(routine) = self.routine.as_ref() else { return Ok(None) };
        let (at, heading) = self.timeline.pose_after(notice.to)?;
        if !terrain.is_in_earshot(at, source, noise.earshot) {
            return Ok(None);
        }
        let (walk_to, look) =
            (|place: &Vec2| PatrolStep::move_to((*place).into()), PatrolStep::wait(noise.look_time));
        let mut steps = match terrain.corner_graph().and_then(|ways| ways.turns_between(at, source)) {
            Some(turns) => {
                let (there, back) = (turns.iter().chain([&source]), turns.iter().rev().chain([&at]));
                there.map(walk_to).chain([look]).chain(back.map(walk_to)).collect()
            }
            None => vec![PatrolStep::face(bearing(source - at).to_degrees()), look],
        };
        steps.push(PatrolStep::face(heading.to_degrees()));
        let turning = if routine.turning == Turning::Never { Turning::InPlace } else { routine.turning };
        let walker = Guard {
            turning,
            speed: routine.speed,
            turn_speed: routine.turn_speed,
            ..Guard::new("", at.into(), routine.fov, routine.range)
        };
        let timeline =
            self.timeline.interrupted(notice.from, notice.to, &walker, &steps, terrain.epsilon())?;
        Ok(Some(self.following(timeline, routine.clone())))
    }

    /// The same watcher with another routine.
    fn following(&self, timeline: Timeline, routine: Arc<Guard>) -> Self {
        let (patrol_bounds, sense_bounds) = bounds_of(&timeline, self.range);
        Self {
            main: self.main.clone(),
            extras: self.extras.clone(),
            timeline,
            patrol_bounds,
            sense_bounds,
            routine: Some(routine),
            ..*self
        }
    }
}

/// A box around all the places where a guard with this `timeline` can be, and a box around all that he can sense.
pub(super) fn bounds_of(timeline: &Timeline, range: f64) -> (Rect, Rect) {
    let patrol_bounds = Rect::enclosing(timeline.all_legs().flat_map(|leg| [leg.path.from, leg.path.to]));
    match timeline.drifts() {
        true => (patrol_bounds, patrol_bounds.grown(range)),
        false => (
            patrol_bounds,
            timeline.all_legs().fold(patrol_bounds, |sense_bounds, leg| sense_bounds.union(leg.view)),
        ),
    }
}
