//! Compares the two dungeon layout methods, and measures how their time grows with the number of rooms.

use std::collections::HashSet;

use anyhow::Result;
use ghostrun::{Dungeon, Layout, Level, NavMesh, lay_out};
use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::Rect;

use crate::measure::{mean, median, timed};

pub const LAYOUTS: [(Layout, &str); 2] = [(Layout::Bsp, "Partitioning"), (Layout::Prefabs, "Prefabs")];
const SEEDS: u64 = 500;
const ROOM_COUNTS: [usize; 3] = [100, 1_000, 10_000];

pub fn dungeon(layout: Layout, rooms: usize) -> Dungeon {
    let mut dungeon = Dungeon::default();
    dungeon.layout = layout;
    dungeon.rooms = rooms;
    dungeon
}

pub fn run() -> Result<()> {
    println!(
        "| Method | Sound | ms | Rooms' share of the area | Start to exit, in diagonals | Distinct rooms |"
    );
    println!("|---|---|---|---|---|---|");
    for (layout, name) in LAYOUTS {
        let mut times = vec![];
        let mut shares = vec![];
        let mut walks = vec![];
        let mut connected = 0;
        let mut distinct_rooms = HashSet::new();
        for seed in 0..SEEDS {
            let (time, level) = timed(|| lay_out(&dungeon(layout, 12), seed));
            let level = level?;
            let area = |rect: Rect| rect.size().element_product();
            let def = level.def();
            let bounds = Rect::from_corners(level.def().bounds);
            let rooms = Vec::from_iter(def.rooms().into_iter().map(Rect::from_corners));
            let path = NavMesh::new(&level, def.player.radius)?.path(def.player.start, def.goal.at)?;
            times.push(time);
            shares.push(rooms.iter().copied().map(area).sum::<f64>() / area(bounds));
            walks.push(path.length / bounds.size().length());
            connected += usize::from(is_connected(&level, 12)?);
            distinct_rooms.extend(rooms.iter().map(|&room| room_signature(&level, room)));
        }
        let time = median(times);
        let share = 100.0 * mean(shares);
        let walk = mean(walks);
        println!(
            "| {name} | {connected} of {SEEDS} | {time:.2} | {share:.0}% | {walk:.2} | {} |",
            distinct_rooms.len()
        );
    }
    println!(
        "\n| Method | 100 rooms, ms | 1,000 | 10,000 | Growth, where n log n gives 200 |\n|---|---|---|---|---|"
    );
    for (layout, name) in LAYOUTS {
        let mut times = [0.0; 3];
        for (time, rooms) in times.iter_mut().zip(ROOM_COUNTS) {
            let run = |seed| {
                let (time, level) = timed(|| lay_out(&dungeon(layout, rooms), seed));
                level.map(|_| time)
            };
            *time = median((0..7).map(run).collect::<Result<_, _>>()?);
        }
        let [small, medium, large] = times;
        println!("| {name} | {small:.1} | {medium:.0} | {large:.0} | {:.0} |", large / small);
    }
    Ok(())
}

/// Whether the level has exactly this many `rooms`, and the player can walk into each room, to the exit and
/// to all the loot.
pub fn is_connected(level: &Level, rooms: usize) -> Result<bool> {
    let def = level.def();
    let mut mesh = NavMesh::new(level, def.player.radius)?;
    let mut is_valid = def.rooms().len() == rooms;
    for room in def.rooms().into_iter().map(Rect::from_corners) {
        is_valid &= room.contains(mesh.nearest_reachable(def.player.start, room.centre().into())?.into());
    }
    for target in def.loot().into_iter().chain([def.goal.at]) {
        is_valid &= mesh.path(def.player.start, target)?.reaches_target;
    }
    Ok(is_valid)
}

/// A value that is equal for rooms with the same size, furniture and orientation. It is the sorted corners of
/// the room's contents, relative to the room and in hundredths of a unit.
fn room_signature(level: &Level, room: Rect) -> Vec<[i64; 2]> {
    let shapes = level.def().walls.iter().chain(&level.def().fences).map(shape_corners);
    let corners =
        shapes.filter(|corners| corners.iter().all(|&at| room.contains(at))).flatten().chain([room.max]);
    let mut corners = Vec::from_iter(
        corners.map(|corner| ((corner - room.min) * 100.0).round().to_array().map(|value| value as i64)),
    );
    corners.sort_unstable();
    corners
}
