//! Compares the navigation mesh's any-angle paths with those of the `polyanya` crate, on every scenario of
//! each Moving AI map.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use geo::{LineString, Polygon, Rect};
use ghostrun::{Level, NavMesh, Shape};
use polyanya::{Mesh, Triangulation};

use crate::grid_maps::{self, GridMap};
use crate::measure::{geometric_mean, median, target_status, timed};

const RUNS: usize = 5;
/// Path lengths within this relative difference count as equal, because `polyanya` uses single precision.
const LENGTH_TOLERANCE: f64 = 1e-4;

pub fn run(folder: &Path) -> Result<()> {
    println!(
        "| Map | Paths | Mesh, ms | A change, ms | polyanya's mesh, ms | A path, µs | polyanya's, µs | Ratio | Its are longer, shorter, missing |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut ratios = Vec::new();
    for name in grid_maps::NAMES {
        let GridMap { level, trips } = grid_maps::load(folder, name)?;
        // `differences` counts the paths of `polyanya` that are longer, shorter and missing.
        let mut columns = [const { Vec::new() }; 5];
        let mut differences = [0; 3];
        for _ in 0..RUNS {
            let started = Instant::now();
            // Build a new mesh for each run, so that its lazy work counts towards the time of the paths.
            let mut ours = NavMesh::new(&level, 0.0)?;
            ours.triangles().count();
            let built = started.elapsed().as_secs_f64() * 1e3;
            let (their_build, theirs) = timed(|| their_mesh(&level));
            let (our_time, lengths) = timed(|| {
                trips.iter().map(|trip| Ok(ours.path(trip.from, trip.to)?.length)).collect::<Result<Vec<_>>>()
            });
            let to_f32 = |[x, y]: [f64; 2]| polyanya::Coords::on_mesh([x as f32, y as f32].into());
            let (their_time, their_paths) = timed(|| {
                Vec::from_iter(trips.iter().map(|trip| theirs.path(to_f32(trip.from), to_f32(trip.to))))
            });
            differences = [0; 3];
            for (length, path) in lengths?.into_iter().zip(their_paths) {
                match path.map(|path| (f64::from(path.length) - length) / length.max(1.0)) {
                    Some(excess) if excess.abs() <= LENGTH_TOLERANCE => {}
                    Some(excess) => differences[usize::from(excess < 0.0)] += 1,
                    None => differences[2] += 1,
                }
            }
            let [x, y] = trips[0].from;
            let (changed, _) = timed(|| {
                ours.add_obstacle(&Shape::rect([x, y, x + 1.0, y + 1.0])).map(|_| ours.triangles().count())
            });
            let to_micros_each = 1e3 / trips.len() as f64;
            columns
                .iter_mut()
                .zip([built, changed, their_build, our_time * to_micros_each, their_time * to_micros_each])
                .for_each(|(column, time)| column.push(time));
        }
        let [built, changed, their_build, ours, theirs] = columns.map(median);
        ratios.push(theirs / ours);
        println!(
            "| {name} | {} | {built:.2} | {changed:.2} | {their_build:.2} | {ours:.1} | {theirs:.1} | {:.1} | {differences:?} |",
            trips.len(),
            theirs / ours
        );
    }
    let mean = geometric_mean(&ratios);
    println!("\nGeometric mean: {mean:.1} times as fast. Target 2: {}.", target_status(mean >= 2.0));
    Ok(())
}

/// Builds the `polyanya` mesh of the largest walkable region. Merging its polygons and baking its look-up
/// tables makes `polyanya` as fast as it can be.
fn their_mesh(level: &Level) -> Mesh {
    use geo::BooleanOps;
    let rect =
        |[x0, y0, x1, y1]: [f64; 4]| Rect::new((x0 as f32, y0 as f32), (x1 as f32, y1 as f32)).to_polygon();
    let polygon = |shape: &Shape| {
        Polygon::new(
            LineString::from_iter(shape.polygon.iter().flatten().map(|&[x, y]| (x as f32, y as f32))),
            Vec::new(),
        )
    };
    let walls: Vec<_> = level
        .def()
        .walls
        .iter()
        .chain(&level.def().fences)
        .map(|shape| {
            geo::Orient::orient(
                &shape.rect.map_or_else(|| polygon(shape), rect),
                geo::orient::Direction::Default,
            )
        })
        .collect();
    let free = rect(level.def().bounds).difference(&geo::unary_union(&walls));
    let largest =
        free.into_iter().max_by(|a, b| geo::Area::unsigned_area(a).total_cmp(&geo::Area::unsigned_area(b)));
    let mut mesh =
        Triangulation::from_geo_polygon(largest.unwrap_or_else(|| rect(level.def().bounds))).as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();
    mesh
}
