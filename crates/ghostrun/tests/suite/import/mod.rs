//! Editors' files, on small ones that are written here.

mod bodies;
mod command;
pub mod damage;
mod depth;
mod godot;
mod godot_things;
mod ldtk;
mod mapping;
mod objects;
mod routes;
mod tiled;
mod traces;
mod unity;

use ghostrun::import::{EditorFile, Import, Options};
use ghostrun::{InputError, LevelDef, Point, Shape};
use ghostrun_world::geometry::{Polygon, Rect, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use tempfile::TempDir;

use crate::support::desk::Desk;

/// A folder with these files, which is the root of a repository.
fn project(files: &[(&str, &str)]) -> Desk {
    let desk = Desk(TempDir::new().unwrap());
    desk.write(".git", "");
    files.iter().for_each(|(name, text)| desk.write(name, text));
    desk
}

/// The default options, after `change`.
fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn open(desk: &Desk, name: &str, options: &Options) -> Result<Import, InputError> {
    let path = desk.0.path().join(name);
    let bytes = std::fs::read(&path).unwrap();
    EditorFile::detect(&path, &bytes).unwrap().import(options)
}

/// The first of `files`.
fn import(files: &[(&str, &str)]) -> Import {
    open(&project(files), files[0].0, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn level(files: &[(&str, &str)]) -> LevelDef {
    import(files).level.def().clone()
}

#[track_caller]
fn assert_refused(files: &[(&str, &str)], words: &[&str]) {
    let error =
        open(&project(files), files[0].0, &Options::default()).err().expect("it was read").to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

#[track_caller]
fn assert_warns(import: &Import, words: &[&str]) {
    let warnings = import.report.warnings();
    assert!(warnings.iter().any(|it| words.iter().all(|word| it.contains(word))), "{warnings:?}");
}

fn polygon(shape: &Shape) -> Polygon {
    let corners = || shape.polygon.iter().flatten().map(|&it| it.into()).collect();
    Polygon::new(shape.rect.map_or_else(corners, |it| Rect::from_corners(it).corners().into()))
}

fn covers(shapes: &[Shape], point: Point) -> bool {
    shapes.iter().any(|shape| polygon(shape).contains(point.into(), 0.0))
}

fn named(shapes: &[Shape], name: &str) -> Vec<Shape> {
    shapes.iter().filter(|it| it.meta.as_ref().unwrap()["name"] == name).cloned().collect()
}

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3), "{found:?} is not {expected:?}");
}

/// Checks the box around `shapes`.
#[track_caller]
fn assert_spans(shapes: &[Shape], expected: [f64; 4]) {
    let Rect { min, max } = shapes.iter().map(|it| polygon(it).extent()).fold(Rect::EMPTY, Rect::union);
    assert_near([min.x, min.y, max.x, max.y], expected);
}

/// Where a guard is at `time`, and his facing from 0 to 360.
fn pose(import: &Import, guard: usize, time: f64) -> [f64; 3] {
    let (Vec2 { x, y }, heading) =
        World::of(&import.level).sensor(SensorId::from_index(guard)).timeline.pose(time).unwrap();
    [x, y, (heading.to_degrees() + 1e-6).rem_euclid(360.0)]
}

/// A Tiled map of 10 × 10 tiles of 10 pixels, with a start at (0.5, 0.5) and a goal at (9.5, 0.5).
fn tmx(inner: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><map orientation="orthogonal" width="10" height="10" tilewidth="10" tileheight="10">{inner}
        <objectgroup name="ends"><object id="90" class="start" x="5" y="95"/><object id="91" type="Goal" x="95" y="95"/></objectgroup></map>"#
    )
}

/// The same with objects on one layer.
fn objects(objects: &str) -> String {
    tmx(&format!(r#"<objectgroup name="things">{objects}</objectgroup>"#))
}

/// From `name=value` words. A value such as `#3` refers to an object.
fn properties(pairs: &str) -> String {
    let property = |pair: &str| match pair.split_once('=').unwrap() {
        (name, value) if value.starts_with('#') => {
            format!(r#"<property name="{name}" type="object" value="{}"/>"#, &value[1..])
        }
        (name, value) => format!(r#"<property name="{name}" value="{value}"/>"#),
    };
    format!("<properties>{}</properties>", pairs.split_whitespace().map(property).collect::<String>())
}

/// A point object at a place in the level's coordinates.
fn thing(id: u32, class: &str, name: &str, [x, y]: Point, values: &str) -> String {
    format!(
        r#"<object id="{id}" class="{class}" name="{name}" x="{}" y="{}">{}</object>"#,
        x * 10.0,
        100.0 - y * 10.0,
        properties(values)
    )
}

/// A tile layer of that map, with a tile at each column and row.
fn tile_layer(attributes: &str, cells: &[(usize, usize, u32)]) -> String {
    let mut ids = vec![0; 100];
    cells.iter().for_each(|&(x, y, id)| ids[10 * y + x] = id);
    let ids: Vec<_> = ids.iter().map(u32::to_string).collect();
    format!(
        r#"<layer {attributes} width="10" height="10"><data encoding="csv">{}</data></layer>"#,
        ids.join(",")
    )
}
