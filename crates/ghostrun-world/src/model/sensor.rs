//! One guard or laser, and how a lure changes its routine.

use std::sync::Arc;

use super::SensorTraits;
use crate::format::{Guard, Noise, PatrolStep, Turning};
use crate::geometry::{Rect, Segment, Span, Vec2, bearing};
use crate::patrol::{Timeline, routed};
use crate::senses::Sense;
use crate::terrain::Terrain;
use crate::work::WorkLimitExceeded;

/// A guard or a laser, compiled: its senses and its routine.
#[derive(Clone, Debug)]
pub struct Sensor {
    /// Whether this is a guard or a laser.
    pub kind: SensorKind,
    /// The main cone of a guard, or the beam of a laser.
    pub main: Sense,
    /// The other senses: extra cones, smell, touch and hearing.
    pub extras: Vec<Sense>,
    /// Whether the main cone and the walls decide all that this sensor senses, which allows a fast path.
    pub is_plain: bool,
    /// The greatest distance at which the player's centre can be sensed.
    pub range: f64,
    /// What the player can do to this sensor, and how soon it notices him.
    pub traits: SensorTraits,
    /// Where the sensor is and which way it faces, at any time.
    pub timeline: Timeline,
    /// A box around every position on the timeline.
    pub patrol_bounds: Rect,
    /// A box around all that can be sensed from any pose on the timeline.
    pub sense_bounds: Rect,
    /// The guard's definition, from which a lure builds a new timeline. Its patrol is the one that the guard
    /// returns to, and its cone holds all of his senses. It may be `None` in a level that has no lures.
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

    /// Whether the sensor never changes position. It may still turn.
    pub fn is_stationary(&self) -> bool {
        self.patrol_bounds.min == self.patrol_bounds.max
    }

    /// Every sense, starting with the main one.
    pub fn senses(&self) -> impl Iterator<Item = &Sense> + Clone {
        std::iter::once(&self.main).chain(&self.extras)
    }

    /// The sense that stands for this sensor's sight in heuristics and scores: the first cone that is at least a
    /// quarter as long as the longest.
    pub fn typical_sight(&self) -> &Sense {
        let mut sights = self.senses().filter(|sense| sense.kind.is_sight() && sense.cone.range > 0.0);
        let longest = sights.clone().map(|sense| sense.cone.range).fold(0.0, f64::max);
        sights.find(|sense| sense.cone.range >= longest / 4.0).unwrap_or(&self.main)
    }

    /// A copy of this guard who does `steps` from the end of `delay` on. `delay` runs from the player's action to
    /// the guard's reaction. If `is_permanent`, the steps replace the patrol; otherwise they are done once before
    /// it. Returns `None` if this sensor cannot be lured.
    pub(super) fn scripted(
        &self,
        terrain: &Terrain,
        delay: Span,
        steps: &[PatrolStep],
        is_permanent: bool,
    ) -> Result<Option<Self>, WorkLimitExceeded> {
        let Some(routine) = self.routine.as_deref() else { return Ok(None) };
        let (at, heading) = self.timeline.pose_after(delay.to)?;
        let (intro, patrol) = if is_permanent {
            (Vec::new(), steps.to_vec())
        } else {
            (steps.to_vec(), routine.patrol.clone())
        };
        let routine = Guard { at: at.into(), facing: heading.to_degrees(), intro, patrol, ..routine.clone() };
        let routed =
            terrain.corner_graph().filter(|_| routine.around_walls).map(|graph| routed(&routine, graph).0);
        let next = Timeline::new(routed.as_ref().unwrap_or(&routine), terrain.epsilon());
        Ok(Some(self.with_routine(self.timeline.replaced(delay.from, delay.to, next)?, Arc::new(routine))))
    }

    /// A copy of this guard who hears a noise at `source` at the end of `delay`. The guard walks to it, or only
    /// turns to it if there is no path. He looks, returns, and resumes the routine where he left it. Returns `None`
    /// if the noise is out of earshot.
    pub(super) fn lured_to_noise(
        &self,
        terrain: &Terrain,
        delay: Span,
        source: Vec2,
        noise: &Noise,
    ) -> Result<Option<Self>, WorkLimitExceeded> {
        let Some(routine) = self.routine.as_ref() else { return Ok(None) };
        let (at, heading) = self.timeline.pose_after(delay.to)?;
        if !terrain.is_in_earshot(at, source, noise.earshot) {
            return Ok(None);
        }
        let walk_to = |place: &Vec2| PatrolStep::move_to((*place).into());
        let look = PatrolStep::wait(noise.look_time);
        let mut steps = match terrain.guard_path(at, source) {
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
            turn_time: routine.turn_time,
            ..Guard::new("", at.into(), routine.fov, routine.range)
        };
        let timeline = self.timeline.interrupted(delay.from, delay.to, &walker, &steps, terrain.epsilon())?;
        Ok(Some(self.with_routine(timeline, routine.clone())))
    }

    /// A copy of this sensor with another timeline and definition.
    fn with_routine(&self, timeline: Timeline, routine: Arc<Guard>) -> Self {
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
