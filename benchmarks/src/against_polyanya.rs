//! Any-angle paths beside the `polyanya` crate's, on every scenario of each map.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use geo::{LineString, Polygon, Rect};
use ghostrun::{Level, NavMesh, Shape};
use polyanya::{Mesh, Triangulation};

use crate::grid_maps::{self, GridMap};
use crate::measure::{geometric_mean, judged, median, timed};

const RUNS: usize = 5;
/// It works in single precision.
const SAME_LENGTH: f64 = 1e-4;

pub fn run(folder: &Path) -> Result<()> {
    println!(
        "| Map | Paths | Mesh, ms | A change, ms | polyanya's mesh, ms | A path, µs | polyanya's, µs | Ratio | Its are longer, shorter, missing |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut ratios = Vec::new();
    for name in grid_maps::NAMES {
        let GridMap { level, trips } = grid_maps::load(folder, name)?;
        let (mut columns, mut differences) = ([const { Vec::new() }; 5], [0; 3]);
        for _ in 0..RUNS {
            let started = Instant::now();
            // New for each run, so that what it works out on first use is charged to the paths.
            let mut ours = NavMesh::new(&level, 0.0)?;
            ours.triangles().count();
            let (built, (their_build, theirs)) =
                (started.elapsed().as_secs_f64() * 1e3, timed(|| their_mesh(&level)));
            let (our_time, lengths) = timed(|| {
                trips.iter().map(|it| Ok(ours.path(it.from, it.to)?.length)).collect::<Result<Vec<_>>>()
            });
            let single = |[x, y]: [f64; 2]| polyanya::Coords::on_mesh([x as f32, y as f32].into());
            let (their_time, their_paths) =
                timed(|| Vec::from_iter(trips.iter().map(|it| theirs.path(single(it.from), single(it.to)))));
            differences = [0; 3];
            for (length, path) in lengths?.into_iter().zip(their_paths) {
                match path.map(|it| (f64::from(it.length) - length) / length.max(1.0)) {
                    Some(excess) if excess.abs() <= SAME_LENGTH => {}
                    Some(excess) => differences[usize::from(excess < 0.0)] += 1,
                    None => differences[2] += 1,
                }
            }
            let [x, y] = trips[0].from;
            let (changed, _) = timed(|| {
                ours.add_obstacle(&Shape::rect([x, y, x + 1.0, y + 1.0])).map(|_| ours.triangles().count())
            });
            let each = 1e3 / trips.len() as f64;
            columns
                .iter_mut()
                .zip([built, changed, their_build, our_time * each, their_time * each])
                .for_each(|(column, it)| column.push(it));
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
    println!("\nGeometric mean: {mean:.1} times as fast. Target 2: {}.", judged(mean >= 2.0));
    Ok(())
}

/// With its triangles merged and its look-ups baked, which is its fastest.
fn their_mesh(level: &Level) -> Mesh {
    use geo::BooleanOps;
    let rect =
        |[x0, y0, x1, y1]: [f64; 4]| Rect::new((x0 as f32, y0 as f32), (x1 as f32, y1 as f32)).to_polygon();
    let polygon = |it: &Shape| {
        Polygon::new(
            LineString::from_iter(it.polygon.iter().flatten().map(|&[x, y]| (x as f32, y as f32))),
            Vec::new(),
        )
    };
    let walls: Vec<_> = level
        .def()
        .walls
        .iter()
        .chain(&level.def().fences)
        .map(|it| {
            geo::Orient::orient(&it.rect.map_or_else(|| polygon(it), rect), geo::orient::Direction::Default)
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
