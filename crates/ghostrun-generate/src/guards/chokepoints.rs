//! Finds a level's chokepoints. A chokepoint is a set of doorways, of which every path to an exit must cross one.
//!
//! The doorways divide the floor into regions. A breadth-first search gives each region its depth from the start, and
//! the doorways between one depth and the next are a cut of the graph of regions.

use std::collections::VecDeque;

use ghostrun_world::geometry::{BoxTree, Segment, Vec2};

use super::structure::Structure;

/// Stands for no region, or no depth.
const UNSET: usize = usize::MAX;

/// One member of a chokepoint: a doorway, or a line across an exit.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub line: Segment,
    /// The unit direction in which the player goes through. `None` for an exit.
    pub onward: Option<Vec2>,
}

/// The chokepoints in order from the start. No doorway is in two of them, and the last one is the exits.
pub fn chokepoints(structure: &Structure<'_>) -> Vec<Vec<Crossing>> {
    let world = structure.world;
    let exit = |at: Vec2, radius: f64| Crossing {
        line: Segment::new(at - Vec2::X * radius, at + Vec2::X * radius),
        onward: None,
    };
    let exits = world.exits().iter().map(|target| exit(target.at, target.radius)).collect();
    let mut chokepoints = between_regions(structure).unwrap_or_default();
    chokepoints.push(exits);
    chokepoints
}

/// The chokepoints that are made of doorways, or `None` if the grid does not join the start to an exit.
fn between_regions(structure: &Structure<'_>) -> Option<Vec<Vec<Crossing>>> {
    let world = structure.world;
    let grid = &structure.grid;
    let (region, sides) = regions(structure);
    let mut neighbours = vec![Vec::new(); region.iter().filter(|&&number| number != UNSET).max()? + 1];
    for (line, [right, left]) in
        structure.doorways.iter().zip(sides).filter(|(_, regions)| !regions.contains(&UNSET))
    {
        let onward = line.delta().perp().normalize_or_zero();
        neighbours[right].push((left, Crossing { line: *line, onward: Some(onward) }));
        neighbours[left].push((right, Crossing { line: *line, onward: Some(-onward) }));
    }
    let region_at =
        |at: Vec2| grid.floor_at(world, at).map(|cell| region[cell]).filter(|&number| number != UNSET);
    let start = region_at(world.start())?;
    let mut depth = vec![UNSET; neighbours.len()];
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((region, steps)) = queue.pop_front() {
        if depth[region] == UNSET {
            depth[region] = steps;
            queue.extend(neighbours[region].iter().map(|&(next, _)| (next, steps + 1)));
        }
    }
    // Go back from the exits one depth at a time. That leaves out the doorways that lead only to dead ends.
    let mut open = Vec::from_iter(world.exits().iter().filter_map(|exit| region_at(exit.at)));
    let last = open.iter().map(|&region| depth[region]).min().filter(|&steps| steps != UNSET)?;
    let mut is_beyond = vec![false; neighbours.len()];
    let mut chokepoints = Vec::new();
    for layer in (1..=last).rev() {
        let mut back = Vec::new();
        while let Some(region) = open.pop() {
            if !std::mem::replace(&mut is_beyond[region], true) {
                for &(next, Crossing { line, onward }) in &neighbours[region] {
                    match depth[next] >= layer {
                        true => open.push(next),
                        false => {
                            back.push((next, Crossing { line, onward: onward.map(|direction| -direction) }))
                        }
                    }
                }
            }
        }
        chokepoints.push(back.iter().map(|&(_, crossing)| crossing).collect());
        open.extend(back.iter().map(|&(region, _)| region));
    }
    chokepoints.reverse();
    Some(chokepoints)
}

/// Flood-fills the grid without crossing a doorway. Returns the region of each cell, and the regions to the right and
/// to the left of each doorway. A passage joins its two ends into one region.
fn regions(structure: &Structure<'_>) -> (Vec<usize>, Vec<[usize; 2]>) {
    let world = structure.world;
    let grid = &structure.grid;
    let doorways =
        BoxTree::new(structure.doorways.iter().enumerate().map(|(index, line)| (line.extent(), index)));
    let passages = world
        .devices()
        .passages()
        .filter_map(|(_, [from, to], _)| Some([grid.floor_at(world, from)?, grid.floor_at(world, to)?]));
    let passages = Vec::from_iter(passages.flat_map(|[a, b]| [[a, b], [b, a]]));
    let mut region = vec![UNSET; grid.len()];
    let mut sides = vec![[UNSET; 2]; structure.doorways.len()];
    let mut count = 0;
    for first in (0..grid.len()).filter(|&cell| structure.is_reached[cell]) {
        let mut open = Vec::from_iter((region[first] == UNSET).then_some(first));
        count += open.len();
        while let Some(cell) = open.pop() {
            if region[cell] != UNSET {
                continue;
            }
            region[cell] = count - 1;
            open.extend(passages.iter().filter(|&&[from, _]| from == cell).map(|&[_, to]| to));
            for (next, _) in grid.neighbours(cell) {
                let step = Segment::new(grid.centre(cell), grid.centre(next));
                let is_left = |doorway: usize, at: Vec2| structure.doorways[doorway].side(at) > 0.0;
                let is_crossed = |&&doorway: &&usize| {
                    is_left(doorway, step.from) != is_left(doorway, step.to)
                        && step.comes_within(structure.doorways[doorway], world.epsilon())
                };
                match doorways.near(step.extent().grown(world.epsilon())).find(is_crossed) {
                    Some(&doorway) => sides[doorway][usize::from(is_left(doorway, step.from))] = count - 1,
                    None => open.push(next),
                }
            }
        }
    }
    (region, sides)
}
