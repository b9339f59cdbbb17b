//! The claim that no guard on his own routine ever sees a player who stands in a shape, even with every door open.

use ghostrun_world::geometry::Polygon;
use ghostrun_world::model::World;
use ghostrun_world::text::{listed, number};
use ghostrun_world::{Level, limits};

use super::claim::{Claim, Finding};
use crate::every_draw::EveryDraw;
use crate::inquiry::Inquiry;
use crate::sightlines::{Motion, Sighting, Sightlines};
use crate::standing_room::StandingRoom;

/// This claim searches more seeds than the others do, because one seed is quick to test and only a few seeds may take a
/// guard to the shape.
const SEEDS_TO_SEARCH: u32 = 2_000;
/// Every guard first gets this much work, in the units of `VisibilityQuery::work`, so that one near miss does not use
/// up the time before the other guards have been asked.
const WORK_FOR_A_FIRST_LOOK: u64 = 2_000_000;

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
        let room = StandingRoom::new(world.terrain(), &self.shape, inquiry);
        let room = match room.and_then(|room| Some((room.has_a_place()?, room))) {
            Some((true, room)) => room,
            Some((false, _)) => return Finding::failed("the player has no room to stand anywhere in it"),
            None => {
                return Finding::undecided("the places where the player can stand in it were not worked out");
            }
        };

        let mut nearby = Vec::from_iter(world.sensors().near(self.shape.extent()));
        nearby.sort_unstable();
        let mut results = Vec::from_iter(nearby.iter().map(|&guard| (guard, Sighting::Undecided)));
        for work in [WORK_FOR_A_FIRST_LOOK, limits::VERIFICATION_WORK] {
            for (guard, result) in results.iter_mut().filter(|(_, it)| matches!(it, Sighting::Undecided)) {
                let motions = Motion::of_routine(world, *guard);
                *result = sightlines.find_sighting_in(*guard, &motions, &room, work, inquiry);
            }
        }

        let (mut sightings, mut undecided) = (Vec::new(), Vec::new());
        for (guard, result) in results {
            let name = world.sensors().describe(guard);
            match result {
                Sighting::Never => {}
                Sighting::Undecided => undecided.push(name),
                Sighting::Seen { time, at } => {
                    sightings.push(format!(
                        "{name} sees {} at {} s",
                        world.frame().describe(at.into()),
                        number(time)
                    ));
                }
            }
        }
        if !sightings.is_empty() {
            Finding::seen(sightings, undecided)
        } else if !undecided.is_empty() {
            Finding::undecided(format!(
                "no sighting was found, but one by {} was not ruled out",
                listed(undecided)
            ))
        } else if nearby.iter().any(|&guard| world.may_be_lured(guard)) {
            Finding::passed("no guard ever sees it, unless he is lured")
        } else {
            Finding::passed("no guard ever sees it")
        }
    }

    fn holds_for_every_draw(&self, level: &Level, every_draw: &EveryDraw<'_>, inquiry: &Inquiry<'_>) -> bool {
        !every_draw.may_see(&self.shape, inquiry)
            || StandingRoom::new(World::of(level).terrain(), &self.shape, inquiry)
                .is_some_and(|room| room.parts.iter().all(|part| !every_draw.may_see(part, inquiry)))
    }

    fn seeds_to_search(&self) -> u32 {
        SEEDS_TO_SEARCH
    }
}
