//! The built-in prefabs, which are drawn in `built_in.txt`.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::{LevelDef, Shape};

use super::block::{Block, around};
use crate::shapes::{named, octagon};

/// Each room is a line with its name and then its rows, from the top down. A blank line separates rooms.
///
/// `#` is a wall, `x` a crate, `o` a pillar, `=` a fence, `c` cover, `h` a hiding spot, `s` the start and `g` the goal.
/// `1`, `3`, `7` and `9` are triangular walls, in the corner of the cell where that key is on a number pad.
const DRAWINGS: &str = include_str!("built_in.txt");

pub fn rooms() -> impl Iterator<Item = LevelDef> {
    let lines = Vec::from_iter(DRAWINGS.lines());
    Vec::from_iter(lines.split(|line| line.is_empty()).map(|drawing| room(drawing[0], &drawing[1..])))
        .into_iter()
}

/// Turns one drawing into a level.
fn room(name: &str, rows: &[&str]) -> LevelDef {
    let floor = Block::of_size([rows[0].len() as i32, rows.len() as i32]);
    let cells = || {
        let rows = (0..).zip(rows.iter().rev());
        rows.flat_map(|(y, row)| {
            (0..).zip(row.chars()).map(move |(x, sign)| (Block::of_size([1, 1]).shifted([x, y]), sign))
        })
    };
    let merged = |sign: char| {
        around(floor, cells().filter(|&(_, other)| other != sign).map(|(cell, _)| cell))
            .into_iter()
            .map(Block::shape)
    };
    let mut def = LevelDef::new(floor.corners().map(f64::from), [0.0; 2], [0.0; 2]);
    def.name = Some(name.into());
    def.walls = merged('#').chain(merged('x').map(|shape| named("crate", shape))).collect();
    def.fences = merged('=').collect();
    def.cover = merged('c').collect();
    def.hiding_spots = merged('h').collect();
    for (cell, sign) in cells().map(|(cell, sign)| (cell.rect(), sign)) {
        match (sign, "1397".find(sign)) {
            ('s', _) => def.player.start = cell.centre().into(),
            ('g', _) => def.goal.at = cell.centre().into(),
            ('o', _) => def.walls.push(named("pillar", octagon(cell))),
            (_, Some(corner)) => {
                let corners = [
                    cell.min,
                    Vec2::new(cell.max.x, cell.min.y),
                    cell.max,
                    Vec2::new(cell.min.x, cell.max.y),
                ];
                def.walls.push(Shape::polygon([3, 0, 1].map(|turn| corners[(corner + turn) % 4].into())));
            }
            _ => {}
        }
    }
    def
}
