//! Measures how the time to import a tile map grows with the map's size.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use ghostrun::Level;

use crate::measure::{median, timed};

const RUNS: usize = 5;

/// Whether the cell at a column and a row is a wall.
type Pattern = fn(u64, u64) -> bool;

pub fn run(ghostrun: &Path) -> Result<()> {
    let rooms: Pattern = |x, y| (x % 10 == 9 || y % 10 == 9) && x % 10 != 4 && y % 10 != 4;
    let noise: Pattern = |x, y| x + y > 3 && (x * 7919 + y * y * 104_729).pow(2) % 1009 < 300;
    println!(
        "| Map | Tiles | Outlines | 500 × 500, ms | 125 × 125, ms | Ratio, for 16 times the cells |\n|---|---|---|---|---|---|"
    );
    for (name, pattern) in [("Rooms", rooms), ("Noise", noise)] {
        let (large, outlines) = import(ghostrun, 500, pattern)?;
        let (small, _) = import(ghostrun, 125, pattern)?;
        let tiles = (0..500 * 500).filter(|cell| pattern(cell % 500, cell / 500)).count();
        println!("| {name} | {tiles} | {outlines} | {large:.0} | {small:.0} | {:.1} |", large / small);
    }
    Ok(())
}

/// Imports a square map of `side` by `side` cells. Returns the median milliseconds of the whole command, and
/// the number of walls in the result.
fn import(ghostrun: &Path, side: u64, pattern: Pattern) -> Result<(f64, usize)> {
    let folder = tempfile::tempdir()?;
    let map = folder.path().join("map.tmx");
    let out = folder.path().join("level.json");
    let cells: Vec<_> =
        (0..side * side).map(|cell| if pattern(cell % side, cell / side) { "1" } else { "0" }).collect();
    let size = format!("width='{side}' height='{side}'");
    let layer = format!("<layer name='walls' {size}><data encoding='csv'>{}</data></layer>", cells.join(","));
    std::fs::write(
        &map,
        format!("<map orientation='orthogonal' {size} tilewidth='16' tileheight='16'>{layer}</map>"),
    )?;
    let mut milliseconds = Vec::new();
    for _ in 0..RUNS {
        let mut command = Command::new(ghostrun);
        command.args(["import", "--start", "8,8", "--goal", "24,8", "--out"]).args([&out, &map]);
        let (elapsed, run) = timed(|| command.output());
        let run = run?;
        milliseconds.push(elapsed);
        ensure!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    }
    Ok((median(milliseconds), Level::from_json(std::fs::read(out)?)?.def().walls.len()))
}
