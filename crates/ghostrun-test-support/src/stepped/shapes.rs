//! Geometry for levels whose shapes are all axis-aligned rectangles.

use ghostrun_world::{LevelDef, Point, Shape};

use crate::geometry::{between, distance};

/// The minimum x and y, then the maximum x and y.
pub type Rect = [f64; 4];

/// The rectangle of each shape. Panics if a shape is a polygon.
pub fn rects<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Vec<Rect> {
    shapes.into_iter().map(|shape| shape.rect.unwrap()).collect()
}

/// The level's walls, and the edges of its floors.
pub fn walls(def: &LevelDef) -> Vec<Rect> {
    let rim =
        |[x0, y0, x1, y1]: Rect| [[x0, y0, x1, y0], [x0, y1, x1, y1], [x0, y0, x0, y1], [x1, y0, x1, y1]];
    [rects(&def.walls), def.floors.iter().flat_map(|floor| rim(floor.bounds)).collect()].concat()
}

/// Everything that always blocks walking: walls, fences and low walls.
pub fn obstacles(def: &LevelDef) -> Vec<Rect> {
    [walls(def), rects(def.fences.iter().chain(&def.low_walls))].concat()
}

/// The point of a rectangle that is nearest to a given point.
pub fn nearest([x0, y0, x1, y1]: Rect, [x, y]: Point) -> Point {
    [x.clamp(x0, x1), y.clamp(y0, y1)]
}

/// The signed distance from `rect` to a point. It is negative inside.
pub fn gap(rect: Rect, at: Point) -> f64 {
    let depth = (at[0] - rect[0]).min(rect[2] - at[0]).min(at[1] - rect[1]).min(rect[3] - at[1]);
    if depth > 0.0 { -depth } else { distance(nearest(rect, at), at) }
}

/// Whether the line from `a` to `b` meets the outline of `rect`.
pub fn crosses(rect: Rect, a: Point, b: Point) -> bool {
    let (mut from, mut to) = (0f64, 1f64);
    for axis in 0..2 {
        let [low, high] = [rect[axis], rect[axis + 2]].map(|side| (side - a[axis]) / (b[axis] - a[axis]));
        (from, to) = (from.max(low.min(high)), to.min(low.max(high)));
    }
    from <= to && (gap(rect, a) >= 0.0 || gap(rect, b) >= 0.0)
}

/// The signed distance from a polygon to a point. It is negative inside.
pub fn gap_to_polygon(corners: &[Point], at: Point) -> f64 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let is_passed = |(a, b): &(&Point, &Point)| {
        (a[1] > at[1]) != (b[1] > at[1]) && at[0] < a[0] + (b[0] - a[0]) * (at[1] - a[1]) / (b[1] - a[1])
    };
    let sign = if edges.clone().filter(is_passed).count() % 2 == 1 { -1.0 } else { 1.0 };
    sign * edges.map(|(&a, &b)| gap_to_line(a, b, at)).fold(f64::MAX, f64::min)
}

/// The distance from the segment between `a` and `b` to a point.
pub fn gap_to_line(a: Point, b: Point, at: Point) -> f64 {
    let along = ((at[0] - a[0]) * (b[0] - a[0]) + (at[1] - a[1]) * (b[1] - a[1])) / distance(a, b).powi(2);
    distance(between(a, b, along.clamp(0.0, 1.0)), at)
}

/// A guard's shortest path around the obstacles, with both ends, or `None` if there is no path.
///
/// It runs the Bellman–Ford algorithm on the visibility graph of the obstacles' corners.
pub fn shortest_path(def: &LevelDef, from: Point, to: Point) -> Option<Vec<Point>> {
    let (obstacles, clearance) = (obstacles(def), def.rules.guard_clearance.unwrap());
    let grown = |[x0, y0, x1, y1]: Rect, by: f64| [x0 - by, y0 - by, x1 + by, y1 + by];
    let corners = obstacles
        .iter()
        .map(|&rect| grown(rect, clearance))
        .flat_map(|[x0, y0, x1, y1]| [[x0, y0], [x0, y1], [x1, y0], [x1, y1]]);
    let places: Vec<_> =
        [from, to].into_iter().chain(corners.filter(|&at| gap(def.bounds, at) <= 0.0)).collect();
    let mut paths = vec![(f64::MAX, Vec::new()); places.len()];
    paths[0] = (0.0, vec![from]);
    let mut changed = vec![0];
    while let Some(a) = changed.pop() {
        for b in 1..places.len() {
            let length = paths[a].0 + distance(places[a], places[b]);
            if length < paths[b].0 - 1e-9
                && !obstacles.iter().any(|&rect| crosses(grown(rect, clearance / 2.0), places[a], places[b]))
            {
                paths[b] = (length, [&paths[a].1[..], &[places[b]]].concat());
                changed.insert(0, b);
            }
        }
    }
    Some(paths.swap_remove(1).1).filter(|path| !path.is_empty())
}
