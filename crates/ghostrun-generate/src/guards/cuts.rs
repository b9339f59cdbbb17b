//! Sets of doorways of which every way to the goal must pass one.

use std::collections::VecDeque;

use ghostrun_world::geometry::{BoxTree, Segment, Vec2};

use super::survey::Survey;

const UNSET: usize = usize::MAX;

/// A doorway, or the width of an exit.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub line: Segment,
    /// The way that the player goes through, of length 1. `None` for an exit.
    pub onward: Option<Vec2>,
}

/// From the start onwards, with no doorway in two of them. The last is the exits.
pub fn cuts(survey: &Survey<'_>) -> Vec<Vec<Crossing>> {
    let world = survey.world;
    let exit = |at: Vec2, radius: f64| Crossing {
        line: Segment::new(at - Vec2::X * radius, at + Vec2::X * radius),
        onward: None,
    };
    let exits = world.exits().iter().map(|it| exit(it.at, it.radius)).collect();
    let mut cuts = between_regions(survey).unwrap_or_default();
    cuts.push(exits);
    cuts
}

fn between_regions(survey: &Survey<'_>) -> Option<Vec<Vec<Crossing>>> {
    let (world, grid) = (survey.world, &survey.grid);
    let (region, sides) = regions(survey);
    let mut ways = vec![Vec::new(); region.iter().filter(|&&it| it != UNSET).max()? + 1];
    for (line, [right, left]) in survey.doorways.iter().zip(sides).filter(|(_, it)| !it.contains(&UNSET)) {
        let onward = line.delta().perp().normalize_or_zero();
        ways[right].push((left, Crossing { line: *line, onward: Some(onward) }));
        ways[left].push((right, Crossing { line: *line, onward: Some(-onward) }));
    }
    let region_at = |at: Vec2| grid.floor_at(world, at).map(|it| region[it]).filter(|&it| it != UNSET);
    let (start, mut depth) = (region_at(world.start())?, vec![UNSET; ways.len()]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((region, steps)) = queue.pop_front() {
        if depth[region] == UNSET {
            depth[region] = steps;
            queue.extend(ways[region].iter().map(|it| (it.0, steps + 1)));
        }
    }
    // Going back from the exits a layer at a time leaves out the doorways that lead only to dead ends.
    let mut open = Vec::from_iter(world.exits().iter().filter_map(|it| region_at(it.at)));
    let last = open.iter().map(|&it| depth[it]).min().filter(|&it| it != UNSET)?;
    let (mut is_beyond, mut cuts) = (vec![false; ways.len()], Vec::new());
    for layer in (1..=last).rev() {
        let mut back = Vec::new();
        while let Some(region) = open.pop() {
            if !std::mem::replace(&mut is_beyond[region], true) {
                for &(next, Crossing { line, onward }) in &ways[region] {
                    match depth[next] >= layer {
                        true => open.push(next),
                        false => back.push((next, Crossing { line, onward: onward.map(|it| -it) })),
                    }
                }
            }
        }
        cuts.push(back.iter().map(|it| it.1).collect());
        open.extend(back.iter().map(|it| it.0));
    }
    cuts.reverse();
    Some(cuts)
}

/// The region of each cell, and of the right and the left of each doorway.
fn regions(survey: &Survey<'_>) -> (Vec<usize>, Vec<[usize; 2]>) {
    let (world, grid) = (survey.world, &survey.grid);
    let doorways = BoxTree::new(survey.doorways.iter().enumerate().map(|(index, it)| (it.extent(), index)));
    let passages = world
        .devices()
        .passages()
        .filter_map(|(_, [from, to], _)| Some([grid.floor_at(world, from)?, grid.floor_at(world, to)?]));
    let passages = Vec::from_iter(passages.flat_map(|[a, b]| [[a, b], [b, a]]));
    let (mut region, mut sides, mut count) =
        (vec![UNSET; grid.len()], vec![[UNSET; 2]; survey.doorways.len()], 0);
    for first in (0..grid.len()).filter(|&it| survey.is_reached[it]) {
        let mut open = Vec::from_iter((region[first] == UNSET).then_some(first));
        count += open.len();
        while let Some(cell) = open.pop() {
            if region[cell] != UNSET {
                continue;
            }
            region[cell] = count - 1;
            open.extend(passages.iter().filter(|it| it[0] == cell).map(|it| it[1]));
            for (next, _) in grid.neighbours(cell) {
                let step = Segment::new(grid.centre(cell), grid.centre(next));
                let is_left = |doorway: usize, at: Vec2| survey.doorways[doorway].side(at) > 0.0;
                let is_crossed = |&&it: &&usize| {
                    is_left(it, step.from) != is_left(it, step.to)
                        && step.comes_within(survey.doorways[it], world.epsilon())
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
