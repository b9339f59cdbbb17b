//! Draws the random places and times that a tree grows towards.

use ghostrun_world::geometry::{Rect, Span, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::limits;
use ghostrun_world::model::World;
use ghostrun_world::rng::FastRng;

use super::Sampling;
use crate::effort::Effort;
use crate::tuning;

/// A place and a time.
#[derive(Clone, Copy)]
pub struct Event {
    pub at: Vec2,
    pub time: f64,
}

/// The box of places and times from which samples are drawn.
pub struct SampleSpace<'w> {
    world: &'w World,
    /// The rectangle in which the player's centre can be.
    pub floor: Rect,
    /// The latest time that is sampled, in seconds.
    pub horizon: f64,
    /// The share of samples that are drawn near a guard or the goal.
    focus: f64,
}

impl<'w> SampleSpace<'w> {
    pub fn new(world: &'w World, settings: &Sampling) -> Self {
        let default_horizon = || {
            world.sensors().first_laps_end()
                + tuning::RRT_HORIZON_CROSSINGS * world.bounds().size().length() / world.player().speed
        };
        let horizon = settings.horizon.or(world.rules().time_limit).unwrap_or_else(default_horizon);
        let horizon = horizon.min(world.latest_finish()).min(limits::LARGEST);
        Self { world, floor: world.terrain().walkable_bounds(), horizon, focus: settings.focus }
    }

    /// A free place, and a time between the earliest arrival there and the horizon. Returns `None` if the draw fails.
    ///
    /// This is rejection sampling: a place on an obstacle is drawn again. That is as even as choosing among the
    /// triangles of the floor by their area.
    pub fn sample(&self, rng: &mut FastRng, effort: &mut Effort<'_>) -> Option<Event> {
        let is_focused = rng.bernoulli(self.focus);
        for _ in 0..tuning::RRT_MAX_DRAWS_PER_SAMPLE {
            let (at, time) = match is_focused {
                true => self.near_a_focus(rng)?,
                false => (rng.in_rect(self.floor), None),
            };
            effort.spend(2 + self.world.terrain().walls().work_at(at) / 4);
            if self.world.terrain().has_room_at(at) {
                let times =
                    Span::new(self.world.start().distance(at) / self.world.fastest_speed(), self.horizon);
                let time = time.unwrap_or_else(|| times.at(rng.fraction()));
                return (times.from..=times.to).contains(&time).then_some(Event { at, time });
            }
        }
        None
    }

    /// A place near the goal, with no time, or else a random time and a place near where some guard is then.
    fn near_a_focus(&self, rng: &mut FastRng) -> Option<(Vec2, Option<f64>)> {
        let radius = tuning::RRT_FOCUS_RADIUS * self.world.bounds().size().length();
        let Some(guard) =
            self.world.sensors().get(SensorId::from_index(rng.index(self.world.sensors().len() + 1)))
        else {
            return Some((rng.in_disc(self.world.goal().at, radius), None));
        };
        let time = self.horizon * rng.fraction();
        Some((rng.in_disc(guard.timeline.pose(time).ok()?.0, radius), Some(time)))
    }
}
