//! The claim that no guard on his own routine ever sees any of a shape, with every door open.

use ghostrun_world::geometry::Polygon;
use ghostrun_world::model::World;
use ghostrun_world::text::{number, point};
use ghostrun_world::{Level, limits};

use super::{Claim, Finding, Status};
use crate::draws::Draws;
use crate::inquiry::Inquiry;
use crate::sightlines::{Look, Motion, Sightlines};

/// A draw is quick to look at, and may be one of few that take a guard to the place.
const SEEDS: u32 = 2_000;

pub struct NeverSeen(pub Polygon);

impl Claim for NeverSeen {
    fn test(&self, level: &Level, _: f64, inquiry: &Inquiry<'_>) -> Finding {
        let (world, shape, mut unsure_of) = (World::of(level), &self.0, None);
        let sightlines = match Sightlines::new(level) {
            Ok(sightlines) => sightlines,
            Err(problem) => return (Status::Undecided, problem),
        };
        for guard in world.sensors().near(shape.extent()) {
            let (name, motions) = (world.sensors().describe(guard), Motion::of_routine(world, guard));
            match sightlines.look(guard, &motions, shape, limits::CHECK_WORK, inquiry) {
                Look::Never => {}
                Look::Unsure => unsure_of = Some(name),
                Look::Sees(time, at) => {
                    return (
                        Status::Failed,
                        format!("{name} sees {} at {} s", point(at.into()), number(time)),
                    );
                }
            }
        }
        match unsure_of {
            None if world.sensors().near(shape.extent()).any(|guard| world.may_be_lured(guard)) => {
                (Status::Passed, "no guard ever sees it, unless he is lured".into())
            }
            None => (Status::Passed, "no guard ever sees it".into()),
            Some(name) => {
                (Status::Undecided, format!("{name} was not found to see it, but that was not ruled out"))
            }
        }
    }

    fn holds_for_every_draw(&self, _: &Level, draws: &Draws<'_>, inquiry: &Inquiry<'_>) -> bool {
        !draws.may_see(&self.0, inquiry)
    }

    fn seeds(&self) -> u32 {
        SEEDS
    }
}
