//! Loads the Moving AI pathfinding benchmarks (Sturtevant, 2012, "Benchmarks for Grid-Based Pathfinding").

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use ghostrun::import::{Editor, EditorFile, Options};
use ghostrun::{Level, Point};

pub const NAMES: [&str; 5] = ["arena", "den312d", "den520d", "lak303d", "brc202d"];

pub struct GridMap {
    pub level: Level,
    pub trips: Vec<Trip>,
}

/// One line of a map's scenario file: a path to find.
#[derive(Clone, Copy)]
pub struct Trip {
    pub from: Point,
    pub to: Point,
    /// The published length of the shortest path on the 8-connected grid.
    pub octile: f64,
}

pub fn load(folder: &Path, name: &str) -> Result<GridMap> {
    let path = folder.join(format!("{name}.map"));
    let bytes = fs::read(&path).with_context(|| path.display().to_string())?;
    let level = EditorFile::new(Editor::MovingAi, &path, &bytes).import(&Options::default())?.level;
    let height = level.def().bounds[3];
    let trip = |line: &str| {
        let numbers = line.split_whitespace().skip(4).map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let [x0, y0, x1, y1, octile] = numbers[..] else { anyhow::bail!("not a scenario: {line}") };
        // A scenario gives cells, with y pointing down. A trip joins their centres, with y pointing up.
        Ok(Trip { from: [x0 + 0.5, height - y0 - 0.5], to: [x1 + 0.5, height - y1 - 0.5], octile })
    };
    let scenarios = fs::read_to_string(folder.join(format!("{name}.map.scen")))?;
    let trips =
        scenarios.lines().skip(1).filter(|line| !line.trim().is_empty()).map(trip).collect::<Result<_>>()?;
    Ok(GridMap { level, trips })
}
