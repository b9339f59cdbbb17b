//! The two layout methods side by side, and how their time grows with the number of rooms.

use std::collections::HashSet;

use anyhow::Result;
use ghostrun::{Dungeon, Layout, Level, NavMesh, lay_out};
use ghostrun_world::geometry::Rect;

use crate::measure::{mean, median, timed};

pub const LAYOUTS: [(Layout, &str); 2] = [(Layout::Bsp, "Partitioning"), (Layout::Prefabs, "Prefabs")];
const SEEDS: u64 = 500;
const SIZES: [usize; 3] = [100, 1_000, 10_000];

pub fn dungeon(layout: Layout, rooms: usize) -> Dungeon {
    let mut dungeon = Dungeon::default();
    (dungeon.layout, dungeon.rooms) = (layout, rooms);
    dungeon
}

pub fn run() -> Result<()> {
    println!(
        "| Method | Sound | ms | Rooms' share of the area | Start to exit, in diagonals | Distinct rooms |"
    );
    println!("|---|---|---|---|---|---|");
    for (layout, name) in LAYOUTS {
        let (mut times, mut shares, mut walks, mut sound, mut kinds) =
            (vec![], vec![], vec![], 0, HashSet::new());
        for seed in 0..SEEDS {
            let (time, level) = timed(|| lay_out(&dungeon(layout, 12), seed));
            let (level, area) = (level?, |it: Rect| it.size().element_product());
            let (def, bounds) = (level.def(), Rect::from_corners(level.def().bounds));
            let rooms = Vec::from_iter(def.rooms().into_iter().map(Rect::from_corners));
            let way = NavMesh::new(&level, def.player.radius)?.path(def.player.start, def.goal.at)?;
            times.push(time);
            shares.push(rooms.iter().copied().map(area).sum::<f64>() / area(bounds));
            walks.push(way.length / bounds.size().length());
            sound += usize::from(is_connected(&level, 12)?);
            kinds.extend(rooms.iter().map(|&room| likeness(&level, room)));
        }
        let (time, share, walk) = (median(times), 100.0 * mean(shares), mean(walks));
        println!("| {name} | {sound} of {SEEDS} | {time:.2} | {share:.0}% | {walk:.2} | {} |", kinds.len());
    }
    println!(
        "\n| Method | 100 rooms, ms | 1,000 | 10,000 | Growth, where n log n gives 200 |\n|---|---|---|---|---|"
    );
    for (layout, name) in LAYOUTS {
        let mut times = [0.0; 3];
        for (time, rooms) in times.iter_mut().zip(SIZES) {
            let run = |seed| {
                let (time, level) = timed(|| lay_out(&dungeon(layout, rooms), seed));
                level.map(|_| time)
            };
            *time = median((0..7).map(run).collect::<Result<_, _>>()?);
        }
        let [small, middling, large] = times;
        println!("| {name} | {small:.1} | {middling:.0} | {large:.0} | {:.0} |", large / small);
    }
    Ok(())
}

/// Whether it has that many `rooms`, and the player can walk into each, and to the exit and all the loot.
pub fn is_connected(level: &Level, rooms: usize) -> Result<bool> {
    let def = level.def();
    let mut mesh = NavMesh::new(level, def.player.radius)?;
    let mut is_sound = def.rooms().len() == rooms;
    for room in def.rooms().into_iter().map(Rect::from_corners) {
        is_sound &= room.contains(mesh.nearest_reachable(def.player.start, room.centre().into())?.into());
    }
    for place in def.loot().into_iter().chain([def.goal.at]) {
        is_sound &= mesh.path(def.player.start, place)?.reaches_target;
    }
    Ok(is_sound)
}

/// The same for rooms of one size and furniture, turned the same way.
fn likeness(level: &Level, room: Rect) -> Vec<[i64; 2]> {
    let shapes = level.def().walls.iter().chain(&level.def().fences).map(|it| it.corners());
    let corners = shapes.filter(|it| it.iter().all(|&at| room.contains(at))).flatten().chain([room.max]);
    let mut corners =
        Vec::from_iter(corners.map(|it| ((it - room.min) * 100.0).round().to_array().map(|it| it as i64)));
    corners.sort_unstable();
    corners
}
