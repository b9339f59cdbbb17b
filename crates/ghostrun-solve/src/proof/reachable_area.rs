//! The area that the player can reach unseen, whether or not he could finish the level from there.
//!
//! The explanation of an impossible level shows this area. It comes from the proof's floods, so it may be too large
//! but is never too small.

use ghostrun_world::Level;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::{Fact, World};

use super::abstraction::Abstraction;
use super::attempt::Attempt;
use super::barriers::Barriers;
use super::cell_map::Rigour;
use super::model::{Model, Purpose};
use super::proved::Proof;
use super::refinement::{moving_guards, timeless};
use super::resolution::Resolution;
use crate::effort::{Effort, run_while};
use crate::tuning;

/// Convex polygons that contain every place that the player can reach unseen, within the time limit if there is one.
///
/// Several abstractions each give such a set, and one of them is that of `proof`. The result is the set of least area
/// that is found while `keep_going`.
pub fn reachable_ground(
    level: &Level,
    proof: Option<&Proof>,
    keep_going: impl FnMut() -> bool,
) -> Option<Vec<Vec<Vec2>>> {
    let mut smallest: Option<Vec<Vec<Vec2>>> = None;
    let world = World::of(level);
    let task = roam(world, abstractions(world, proof), |ground, _| {
        if smallest.as_ref().is_none_or(|smallest| area(&ground) < area(smallest)) {
            smallest = Some(ground);
        }
    });
    run_while(task, keep_going);
    smallest
}

/// The guards whom the player might take down, lure or beat, whether or not he could finish. `proof` must be for a
/// level much like this one. Returns `None` if nothing is worked out while `keep_going`.
pub fn guards_within_reach(
    level: &Level,
    proof: &Proof,
    keep_going: impl FnMut() -> bool,
) -> Option<IdSet<SensorId>> {
    let mut fewest: Option<IdSet<SensorId>> = None;
    let world = World::of(level);
    let everyone = |it: Abstraction| Abstraction { watchers: world.sensors().ids().collect(), ..it };
    let task =
        roam(world, abstractions(world, Some(proof)).into_iter().map(everyone).collect(), |_, guards| {
            fewest = Some(
                guards
                    .iter()
                    .filter(|&it| fewest.as_ref().is_none_or(|fewest| fewest.contains(it)))
                    .collect(),
            );
        });
    run_while(task, keep_going);
    fewest
}

/// The abstractions that are worth a flood, each with the least resolution that it needs.
fn abstractions(world: &World, proof: Option<&Proof>) -> Vec<Abstraction> {
    let (root, has_limit) = (timeless(world), world.rules().time_limit.is_some());
    let of_the_proof = proof.map(|proof| {
        let followed = proof.abstraction.followed.iter();
        Abstraction { is_straight: proof.abstraction.is_straight, ..root.following(followed) }
            .tracking(proof.abstraction.tracked.iter())
    });
    // A player who need not finish may take down one guard more than the proof had to track.
    let every_takedown =
        of_the_proof.as_ref().filter(|it| it.tracked.down().count() > 0 || world.lacks_hiding_spots());
    let every_takedown = every_takedown.map(|it| it.tracking(it.watchers.iter().map(Fact::Down)));
    let on_time =
        has_limit.then(|| Abstraction { is_straight: true, ..root.following(moving_guards(world)) });
    let mut all: Vec<_> = [Some(root), of_the_proof, on_time, every_takedown].into_iter().flatten().collect();
    all.dedup();
    all
}

/// Floods with each of `abstractions`. Each time, it calls `report` with the cells that were reached, and the guards
/// who may be gone.
async fn roam(
    world: &World,
    abstractions: Vec<Abstraction>,
    mut report: impl FnMut(Vec<Vec<Vec2>>, IdSet<SensorId>),
) {
    let effort = &mut Effort::new(world);
    let barriers = Barriers::new(world, effort).await;
    let diagonal = world.bounds().size().length();
    for share in tuning::PROOF_PICTURE_RESOLUTIONS {
        for abstraction in &abstractions {
            let Some(model) =
                Model::new(world, abstraction, Purpose::Ground, Resolution::uniform(share * diagonal))
            else {
                continue;
            };
            let mut attempt = Attempt::new(&model, &barriers, u64::MAX);
            let Ok(Ok(flood)) = attempt.settle(Rigour::Certain, effort).await else { continue };
            let mut cells: Vec<_> = flood.states.entered().map(|place| place.cell).collect();
            cells.sort_unstable();
            cells.dedup();
            let facts = flood.states.layers.iter().flat_map(|info| info.layer.may.iter());
            let gone = facts.filter_map(|fact| fact.down().or(Fact::lured(fact)));
            report(attempt.cells.outlines(&cells), gone.collect());
        }
    }
}

/// The total area of convex polygons that do not overlap.
fn area(shapes: &[Vec<Vec2>]) -> f64 {
    let triangles = shapes.iter().flat_map(|shape| shape.windows(2).map(|side| (shape[0], side)));
    triangles.map(|(apex, side)| Segment::new(side[0], side[1]).side(apex).abs() / 2.0).sum()
}
