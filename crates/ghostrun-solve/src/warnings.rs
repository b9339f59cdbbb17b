//! Warnings about a level: those of the lint in `ghostrun-world`, and one about hiding spots that needs a roadmap.

use ghostrun_world::format::describe_shape;
use ghostrun_world::lint::lint;
use ghostrun_world::model::World;
use ghostrun_world::{Level, Warning};

use crate::effort::{Effort, run_while};
use crate::roadmap::{PerNode, Resolution, Roadmap, natural_spacing};
use crate::tuning;

/// Likely mistakes in a level: things that are allowed, but that its author probably did not mean.
pub fn warnings(level: &Level) -> Vec<Warning> {
    let mut warnings = lint(level);
    let mut slices = 0..tuning::MAX_SLICES_FOR_WARNINGS;
    let unreachable = run_while(unreachable_spots(World::of(level)), || slices.next().is_some());
    warnings.extend(unreachable.flatten().into_iter().flatten().map(|spot| {
        let name = describe_shape(&level.def().hiding_spots[spot], "hiding spot", "hiding_spots", spot);
        let message =
            format!("the player cannot walk into {name}, even with no guards; move it, or open a way");
        Warning::new(format!("hiding_spots[{spot}]"), message)
    }));
    warnings.sort_by_key(|warning| warning.is_note);
    warnings
}

/// The indices of the hiding spots that no walk from the start enters, with guards ignored and doors open. Returns
/// `None` if the level has no hiding spots, or is too large for a roadmap.
async fn unreachable_spots(world: &World) -> Option<Vec<usize>> {
    let spots = world.terrain().hiding_spots();
    let mut is_reached = vec![false; spots.polygons().len()];
    if is_reached.is_empty() {
        return None;
    }
    let mut effort = Effort::new(world);
    let resolution = Resolution::new(natural_spacing(world), 2.0 * world.epsilon());
    let mut roadmap = Roadmap::dense(world, resolution, None, &mut effort).await?;
    let mut is_queued = PerNode::new(false);
    let mut queue = vec![roadmap.start];
    while let Some(node) = queue.pop() {
        effort.spend_and_yield(2 + spots.work_at(roadmap.at(node))).await;
        spots.shapes_at(roadmap.at(node), world.epsilon()).for_each(|spot| is_reached[spot] = true);
        let neighbours = roadmap.edges(node, &mut effort).map(|index| roadmap.edge(index).to);
        for to in neighbours.chain(roadmap.passages.leaving(node).iter().map(|&(far_end, _)| far_end)) {
            if !std::mem::replace(&mut is_queued[to], true) {
                queue.push(to);
            }
        }
    }
    Some((0..is_reached.len()).filter(|&spot| !is_reached[spot]).collect())
}
