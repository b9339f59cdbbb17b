//! The claim that no guard on his own routine ever sees any part of a shape, even with every door open.

use ghostrun_world::geometry::Polygon;
use ghostrun_world::model::World;
use ghostrun_world::text::{number, point};
use ghostrun_world::{Level, limits};

use super::claim::{Claim, Finding};
use crate::every_draw::EveryDraw;
use crate::inquiry::Inquiry;
use crate::sightlines::{Motion, Sighting, Sightlines};

/// This claim searches more seeds than the others do, because one seed is quick to test and only a few seeds may take a
/// guard to the shape.
const SEEDS_TO_SEARCH: u32 = 2_000;

pub struct NeverSeen {
    pub shape: Polygon,
}

impl Claim for NeverSeen {
    fn test(&self, level: &Level, _work: f64, inquiry: &Inquiry<'_>) -> Finding {
        let world = World::of(level);
        let sightlines = match Sightlines::new(level) {
            Ok(sightlines) => sightlines,
            Err(problem) => return Finding::undecided(problem),
        };
        let nearby_guards = || world.sensors().near(self.shape.extent());
        let mut undecided_guard = None;
        for guard in nearby_guards() {
            let name = world.sensors().describe(guard);
            let motions = Motion::of_routine(world, guard);
            match sightlines.find_sighting(guard, &motions, &self.shape, limits::VERIFICATION_WORK, inquiry) {
                Sighting::Never => {}
                Sighting::Undecided => undecided_guard = Some(name),
                Sighting::Seen { time, at } => {
                    return Finding::failed(format!(
                        "{name} sees {} at {} s",
                        point(at.into()),
                        number(time)
                    ));
                }
            }
        }
        if let Some(name) = undecided_guard {
            Finding::undecided(format!("{name} was not found to see it, but that was not ruled out"))
        } else if nearby_guards().any(|guard| world.may_be_lured(guard)) {
            Finding::passed("no guard ever sees it, unless he is lured")
        } else {
            Finding::passed("no guard ever sees it")
        }
    }

    fn holds_for_every_draw(&self, _: &Level, every_draw: &EveryDraw<'_>, inquiry: &Inquiry<'_>) -> bool {
        !every_draw.may_see(&self.shape, inquiry)
    }

    fn seeds_to_search(&self) -> u32 {
        SEEDS_TO_SEARCH
    }
}
