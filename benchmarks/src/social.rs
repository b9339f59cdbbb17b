//! Checks that socially aware paths are shortest paths when nobody is around, and compares their speed with
//! plain A*.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ghostrun::{Character, NavMesh, Relationship, SocialGrid, SocialPath, SocialRequest};
use ghostrun_agents::social_path_by_plain_a_star;

use crate::grid_maps::{self, GridMap};
use crate::measure::{target_status, timed};

const CHARACTERS: u64 = 20;
const TRIPS: usize = 50;

pub fn run(folder: &Path) -> Result<()> {
    for name in grid_maps::NAMES {
        let GridMap { level, trips } = grid_maps::load(folder, name)?;
        let grid = SocialGrid::new(&level, 1.0)?;
        for trip in &trips {
            let cost =
                grid.path(&SocialRequest::new(trip.from, trip.to, Vec::new()))?.context("no path")?.cost;
            // The published lengths have six significant digits.
            ensure!((cost - trip.octile).abs() <= 1e-5 * cost, "{name}: {cost} against {}", trip.octile);
        }
        println!("{name}: all {} lengths are the published ones.", trips.len());
    }
    let GridMap { level, trips } = grid_maps::load(folder, "brc202d")?;
    let (built, grid) = timed(|| SocialGrid::new(&level, 1.0));
    let mut mesh = NavMesh::new(&level, 0.0)?;
    let grid = grid?;
    let mut times = [0.0; 3];
    let mut excess = 0f64;
    for (index, trip) in (0..).zip(trips.iter().step_by(trips.len().div_ceil(TRIPS))) {
        let character = |number: u64| {
            let relationship = Relationship::new([-1.0, -0.5, -0.2, 0.2, 1.0][number as usize % 5], 5.0);
            Ok(Character::new(
                mesh.random_reachable(trip.from, index * CHARACTERS + number)?,
                47.0 * number as f64,
                relationship,
            ))
        };
        let request =
            SocialRequest::new(trip.from, trip.to, (0..CHARACTERS).map(character).collect::<Result<_>>()?);
        let runs = [
            timed(|| grid.path(&request)),
            timed(|| social_path_by_plain_a_star(&grid, &request, false)),
            timed(|| social_path_by_plain_a_star(&grid, &request, true)),
        ];
        let cost =
            |path: &Result<Option<SocialPath>, _>| path.iter().flatten().map(|path| path.cost).sum::<f64>();
        excess = excess.max(cost(&runs[0].1) / cost(&runs[1].1) - 1.0);
        times
            .iter_mut()
            .zip(&runs)
            .for_each(|(total, (milliseconds, _))| *total += milliseconds / TRIPS as f64);
    }
    let [ours, plain, plain_cached] = times;
    println!(
        "\nbrc202d with {CHARACTERS} characters, over {TRIPS} trips. The grid takes {built:.0} ms, once.\n"
    );
    println!("| Search | ms a path | Ratio |\n|---|---|---|\n| ghostrun | {ours:.2} | |");
    println!(
        "| Plain A* | {plain:.1} | {:.1} |\n| Plain A* that keeps each cell's penalty | {plain_cached:.1} | {:.1} |",
        plain / ours,
        plain_cached / ours
    );
    println!(
        "\nGreatest excess cost: {excess:.1e}. Target 10 times, within 1%: {}.",
        target_status(plain >= 10.0 * ours && excess <= 0.01)
    );
    Ok(())
}
