//! Drawing places and times.

use ghostrun_world::geometry::{Rect, Span, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::limits;
use ghostrun_world::model::World;

use super::Sampling;
use super::chance::Chance;
use crate::effort::Effort;

/// With no time limit, the horizon allows for this many walks along the level's diagonal.
const CROSSINGS: f64 = 10.0;
/// The share of the diagonal within which a focused sample lies of its guard or the goal.
const FOCUS_RADIUS: f64 = 0.08;
/// Draws that may fall on obstacles before a sample is given up.
const MOST_DRAWS: usize = 200;

/// A place and a time.
#[derive(Clone, Copy)]
pub struct Event {
    pub at: Vec2,
    pub time: f64,
}

pub struct Ground<'w> {
    world: &'w World,
    pub floor: Rect,
    pub horizon: f64,
    focus: f64,
}

impl<'w> Ground<'w> {
    pub fn new(world: &'w World, settings: &Sampling) -> Self {
        let ample = || {
            world.sensors().first_laps_end()
                + CROSSINGS * world.bounds().size().length() / world.player().speed
        };
        let horizon = settings.horizon.or(world.rules().time_limit).unwrap_or_else(ample);
        let horizon = horizon.min(world.latest_finish()).min(limits::LARGEST);
        Self { world, floor: world.terrain().walkable_bounds(), horizon, focus: settings.focus }
    }

    /// A free place, and a time between the earliest arrival there and the horizon.
    ///
    /// Drawing again after hitting an obstacle is as even as choosing among triangles by their area.
    pub fn sample(&self, chance: &mut Chance, effort: &mut Effort<'_>) -> Option<Event> {
        let is_focused = chance.happens(self.focus);
        for _ in 0..MOST_DRAWS {
            let (at, time) = match is_focused {
                true => self.near_a_focus(chance)?,
                false => (chance.in_rect(self.floor), None),
            };
            effort.spend(2 + self.world.terrain().walls().work_at(at) / 4);
            if self.world.terrain().has_room_at(at) {
                let times =
                    Span::new(self.world.start().distance(at) / self.world.fastest_speed(), self.horizon);
                let time = time.unwrap_or_else(|| times.at(chance.fraction()));
                return (times.from..=times.to).contains(&time).then_some(Event { at, time });
            }
        }
        None
    }

    /// A place near the goal, or near where a guard is at a time that comes with it.
    fn near_a_focus(&self, chance: &mut Chance) -> Option<(Vec2, Option<f64>)> {
        let radius = FOCUS_RADIUS * self.world.bounds().size().length();
        let Some(guard) =
            self.world.sensors().get(SensorId::from_index(chance.index(self.world.sensors().len() + 1)))
        else {
            return Some((chance.in_disc(self.world.goal().at, radius), None));
        };
        let time = self.horizon * chance.fraction();
        Some((chance.in_disc(guard.timeline.pose(time).ok()?.0, radius), Some(time)))
    }
}
