//! The laps of a guard who walks the same path in each lap, but never starts one with the same heading.

use std::sync::{Mutex, PoisonError};

use super::Leg;
use super::steps::{Pose, walk_reusing};
use crate::format::{Guard, Turning};
use crate::limits;

/// Computes any lap of a guard whose facing does not repeat.
///
/// A step that ends at a fixed heading would make the facing repeat, so this patrol has no such step. No step's
/// duration then depends on the heading, and every lap takes the same time along the same path.
#[derive(Debug)]
pub(super) struct Drift {
    guard: Guard,
    epsilon: f64,
    start: Pose,
    headings: Headings,
}

/// The guard's heading at the start of each lap, in degrees.
#[derive(Debug)]
enum Headings {
    /// Only `turn` steps change the heading, by this many degrees in each lap.
    Steady(f64),
    /// Unfinished turns while walking change the heading. There is no closed form, so laps are simulated in order
    /// and their headings are cached.
    Followed(Mutex<Vec<f64>>),
}

impl Drift {
    /// `start` is the pose in which lap 0 begins.
    pub fn new(guard: &Guard, start: Pose, epsilon: f64) -> Self {
        let does_walk = guard
            .patrol
            .iter()
            .filter_map(|step| step.move_to)
            .any(|to| start.at.distance(to.into()) > epsilon);
        let headings = if does_walk && guard.turning == Turning::WhileWalking {
            Headings::Followed(Mutex::new(vec![start.heading]))
        } else {
            Headings::Steady(guard.patrol.iter().filter_map(|step| step.turn).sum::<f64>() % 360.0)
        };
        Self { guard: guard.clone(), epsilon, start, headings }
    }

    /// The degrees that the guard turns in each lap, if that is the same in every lap.
    pub fn turn_per_lap(&self) -> Option<f64> {
        if let Headings::Steady(degrees) = self.headings { Some(degrees) } else { None }
    }

    /// Writes the legs of lap number `lap` into `legs`, timed from the lap's start, and returns them. Returns
    /// `None` if simulating that many laps would pass the limit.
    pub fn lap<'a>(&self, lap: u64, legs: &'a mut Vec<Leg>) -> Option<&'a [Leg]> {
        let heading = match &self.headings {
            Headings::Steady(per_lap) => self.start.heading + per_lap * lap as f64,
            Headings::Followed(known) => {
                if lap.saturating_mul(self.guard.patrol.len() as u64) > limits::DRIFTING_STEPS {
                    return None;
                }
                let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
                while known.len() as u64 <= lap {
                    let next = self.walk_lap(known[known.len() - 1], legs).heading;
                    known.push(next);
                }
                known[lap as usize]
            }
        };
        self.walk_lap(heading, legs);
        Some(legs)
    }

    /// Writes the legs of a lap that starts with `heading` into `legs`, and returns the pose in which it ends.
    fn walk_lap(&self, heading: f64, legs: &mut Vec<Leg>) -> Pose {
        let start = Pose::new(self.start.at, heading);
        let pass = walk_reusing(std::mem::take(legs), &self.guard, &self.guard.patrol, start, self.epsilon);
        *legs = pass.legs;
        pass.end
    }
}
