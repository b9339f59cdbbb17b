//! Reads the grids of the Moving AI Lab (Sturtevant, 2012, "Benchmarks for Grid-Based Pathfinding").

use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::quoted;

use crate::scene::{Node, NodeType, Scene, group_by_tile, translation};
use crate::{Editor, limits, source};

const HEADER_HELP: &str = "start it with the lines \"type octile\", \"height H\", \"width W\" and \"map\"";
const ROWS_HELP: &str =
    "give it a row for each unit of height, with one of . G S @ O T W for each unit of width";

pub fn read(path: &Path, text: &str) -> Result<Scene, InputError> {
    let (size, rows) = rows(text)?;
    let mut scene = Scene::new(Editor::MovingAi, Node::new(NodeType::Layer, source::stem(path)));
    // The benchmarks' scenarios give a cell's centre as whole numbers, so the grid starts half a cell before
    // 0.
    let corner = Vec2::splat(-0.5);
    scene.extent = Some(Rect::spanning(corner, corner + Vec2::from(size.map(|length| length as f64))));
    scene.tile_size = Some(Vec2::ONE);
    let cells =
        (0..).zip(&rows).flat_map(|(y, row)| (0..).zip(row.bytes()).map(move |(x, symbol)| (symbol, [x, y])));
    for (symbol, cells) in group_by_tile(cells) {
        let (name, class) = terrain(symbol).unwrap_or_default();
        let layer = scene.add(Scene::ROOT, Node::new(NodeType::Layer, name))?;
        let mut tile = Node::tile(char::from(symbol).into(), translation(corner), cells);
        tile.classes = vec![class.into()];
        tile.tile_ids = vec![tile.name.clone()];
        scene.add(layer, tile)?;
    }
    for (class, [x, y]) in ["start", "goal"].into_iter().zip(far_apart(&rows).into_iter().flatten()) {
        let pose = translation(Vec2::new(x as f64, y as f64));
        let node = Node::new(NodeType::Object, format!("cell {x},{y}"));
        scene.add(Scene::ROOT, Node { pose, classes: vec![class.into()], is_synthetic: true, ..node })?;
    }
    Ok(scene)
}

/// The layer name and the class for a map symbol, or `None` if the format has no such symbol.
fn terrain(symbol: u8) -> Option<(&'static str, &'static str)> {
    match symbol {
        b'.' | b'G' => Some(("ground", "ground")),
        b'S' => Some(("swamp", "ground")),
        b'@' | b'O' => Some(("out of bounds", "wall")),
        b'T' => Some(("trees", "wall")),
        b'W' => Some(("water", "fence")),
        _ => None,
    }
}

/// Checks the file, and returns the grid's width and height and its rows.
fn rows(text: &str) -> Result<([usize; 2], Vec<&str>), InputError> {
    let mut offset = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        offset += line.len();
        (offset - line.len(), line.trim())
    });
    let mut lines = lines.filter(|(_, line)| !line.is_empty());
    let mut size = [0; 2];
    for (offset, line) in lines.by_ref().take_while(|(_, line)| *line != "map") {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", width] => size[0] = width.parse().unwrap_or(0),
            ["height", height] => size[1] = height.parse().unwrap_or(0),
            _ => {
                return Err(
                    InputError::new("this is not a Moving AI grid", HEADER_HELP).at_offset(text, offset)
                );
            }
        }
    }
    let [width, height]: [usize; 2] = size;
    if width == 0 || height == 0 {
        return Err(InputError::new("the grid has no width or no height", HEADER_HELP));
    }
    limits::check(width.saturating_mul(height), limits::MAX_CELLS, "cells")?;
    let mut rows = Vec::new();
    for (offset, row) in lines {
        let unknown =
            row.char_indices().find(|&(_, symbol)| u8::try_from(symbol).ok().and_then(terrain).is_none());
        let (column, problem) = match unknown {
            Some((column, symbol)) => {
                (column, format!("{} is no kind of terrain", quoted(&symbol.to_string())))
            }
            None if row.len() != width => {
                (0, format!("this row has {} cells, and the width is {width}", row.len()))
            }
            None => {
                rows.push(row);
                continue;
            }
        };
        return Err(InputError::new(problem, ROWS_HELP).at_offset(text, offset + column));
    }
    if rows.len() != height {
        return Err(InputError::new(
            format!("the grid has {} rows, and its height is {height}", rows.len()),
            ROWS_HELP,
        ));
    }
    Ok((size, rows))
}

/// Picks a start and a goal, since a grid has none. They are the first cell of the largest open region, and
/// the cell that a breadth-first search from there reaches last.
fn far_apart(rows: &[&str]) -> Option<[[usize; 2]; 2]> {
    let is_ground = |symbol| terrain(symbol).is_some_and(|(_, class)| class == "ground");
    let mut is_unvisited: Vec<Vec<_>> = rows.iter().map(|row| row.bytes().map(is_ground).collect()).collect();
    // Marks a cell as visited, and returns whether it was open and unvisited.
    let mut visit = |[x, y]: [usize; 2]| {
        is_unvisited.get_mut(y).and_then(|row| row.get_mut(x)).is_some_and(std::mem::take)
    };
    let mut largest = Vec::new();
    for first in (0..rows.len()).flat_map(|y| (0..rows[y].len()).map(move |x| [x, y])) {
        let mut region = Vec::from_iter(visit(first).then_some(first));
        let mut next = 0;
        while let Some(&[x, y]) = region.get(next) {
            let neighbours = [[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]];
            region.extend(neighbours.into_iter().filter(|&cell| visit(cell)));
            next += 1;
        }
        if region.len() > largest.len() {
            largest = region;
        }
    }
    Some([*largest.first()?, *largest.last()?])
}
