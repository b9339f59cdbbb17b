use std::sync::{Mutex, PoisonError};

use super::Leg;
use super::walker::{Pose, walk_reusing};
use crate::format::{Guard, Turning};
use crate::limits;

/// The laps of a guard whose facing does not repeat.
///
/// Any step that ends at a fixed heading would make it repeat, so his patrol has none. No step's duration
/// then depends on his heading: every lap takes the same time over the same ground.
#[derive(Debug)]
pub(super) struct Drift {
    guard: Guard,
    epsilon: f64,
    start: Pose,
    headings: Headings,
}

/// The heading at the start of each lap.
#[derive(Debug)]
enum Headings {
    /// Only `turn` steps change it, by this much a lap.
    Steady(f64),
    /// Unfinished turns while walking change it, so it is followed lap by lap and remembered.
    Followed(Mutex<Vec<f64>>),
}

impl Drift {
    pub fn new(guard: &Guard, start: Pose, epsilon: f64) -> Self {
        let walks = guard
            .patrol
            .iter()
            .filter_map(|step| step.move_to)
            .any(|to| start.at.distance(to.into()) > epsilon);
        let headings = if walks && guard.turning == Turning::WhileWalking {
            Headings::Followed(Mutex::new(vec![start.heading]))
        } else {
            Headings::Steady(guard.patrol.iter().filter_map(|step| step.turn).sum::<f64>() % 360.0)
        };
        Self { guard: guard.clone(), epsilon, start, headings }
    }

    /// The legs of a lap, timed from its start, unless it is too far off to work out. They are put in `legs`.
    pub fn lap<'a>(&self, lap: u64, legs: &'a mut Vec<Leg>) -> Option<&'a [Leg]> {
        let heading = match &self.headings {
            Headings::Steady(per_lap) => self.start.heading + per_lap * lap as f64,
            Headings::Followed(known) => {
                if lap.saturating_mul(self.guard.patrol.len() as u64) > limits::DRIFTING_STEPS {
                    return None;
                }
                let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
                while known.len() as u64 <= lap {
                    let next = self.from(known[known.len() - 1], legs).heading;
                    known.push(next);
                }
                known[lap as usize]
            }
        };
        self.from(heading, legs);
        Some(legs)
    }

    /// Gives the pose in which the lap ends.
    fn from(&self, heading: f64, legs: &mut Vec<Leg>) -> Pose {
        let start = Pose::new(self.start.at, heading);
        let pass = walk_reusing(std::mem::take(legs), &self.guard, &self.guard.patrol, start, self.epsilon);
        *legs = pass.legs;
        pass.end
    }
}
