//! Sample files for each editor, and helpers that import them. The tests of the `ghostrun` command share this module.

#![allow(dead_code, reason = "each of the two test suites uses a part of it")]

pub mod corridor;
pub mod godot;
pub mod ldtk;
pub mod tiled;
pub mod traces;
pub mod unity;

use std::fs;

use ghostrun_import::{EditorFile, Import, Options};
use ghostrun_world::geometry::{Polygon, Rect, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::{InputError, LevelDef, Point, Shape};
use tempfile::TempDir;

pub use tiled::{objects, point_object, properties, tile_layer, tmx};

/// A Moving AI grid.
pub const GRID: &str = "type octile\nheight 3\nwidth 5\nmap\n.@..W\n@T.S.\nO..G.\n";

/// A temporary folder with these files, each a name and a text. It is the root of a repository, so that no mapping
/// above it is found.
pub fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(&folder, ".git", "");
    files.iter().for_each(|(name, text)| write(&folder, name, text));
    folder
}

pub fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn borrowed<'a>(files: &'a [(&'a str, String)]) -> Vec<(&'a str, &'a str)> {
    files.iter().map(|(name, text)| (*name, text.as_str())).collect()
}

/// The default options, after `change`.
pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

pub fn open(folder: &TempDir, name: &str, options: &Options) -> Result<Import, InputError> {
    let path = folder.path().join(name);
    let bytes = fs::read(&path).unwrap();
    EditorFile::detect(&path, &bytes).unwrap().import(options)
}

/// Imports the first of `files`, with the others beside it.
pub fn import(files: &[(&str, &str)]) -> Import {
    open(&project(files), files[0].0, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn level(files: &[(&str, &str)]) -> LevelDef {
    import(files).level.def().clone()
}

#[track_caller]
pub fn assert_refused(files: &[(&str, &str)], words: &[&str]) {
    let error =
        open(&project(files), files[0].0, &Options::default()).err().expect("it was read").to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

#[track_caller]
pub fn assert_warns(import: &Import, words: &[&str]) {
    let warnings = import.report.warnings();
    assert!(warnings.iter().any(|it| words.iter().all(|word| it.contains(word))), "{warnings:?}");
}

pub fn polygon(shape: &Shape) -> Polygon {
    let corners = || shape.polygon.iter().flatten().map(|&it| it.into()).collect();
    Polygon::new(shape.rect.map_or_else(corners, |it| Rect::from_corners(it).corners().into()))
}

pub fn covers(shapes: &[Shape], point: Point) -> bool {
    shapes.iter().any(|shape| polygon(shape).contains(point.into(), 0.0))
}

pub fn named(shapes: &[Shape], name: &str) -> Vec<Shape> {
    shapes.iter().filter(|it| it.meta.as_ref().unwrap()["name"] == name).cloned().collect()
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3), "{found:?} is not {expected:?}");
}

/// Asserts the bounding box of `shapes`.
#[track_caller]
pub fn assert_spans(shapes: &[Shape], expected: [f64; 4]) {
    let Rect { min, max } = shapes.iter().map(|it| polygon(it).extent()).fold(Rect::EMPTY, Rect::union);
    assert_near([min.x, min.y, max.x, max.y], expected);
}

/// A guard's x, y and facing at `time`. The facing is in degrees from 0 to 360.
pub fn pose(import: &Import, guard: usize, time: f64) -> [f64; 3] {
    let (Vec2 { x, y }, heading) =
        World::of(&import.level).sensor(SensorId::from_index(guard)).timeline.pose(time).unwrap();
    [x, y, (heading.to_degrees() + 1e-6).rem_euclid(360.0)]
}

/// Sample projects that cover every editor. Each is a list of file names and texts, with the level's file first.
pub fn sample_projects() -> Vec<Vec<(&'static str, String)>> {
    let gatehouse = include_str!("../../../../examples/tiled/gatehouse.tmx");
    let types = include_str!("../../../../examples/tiled/stealth.tiled-project");
    let tiles = format!(
        "<tileset firstgid='1' source='s.tsx'/>{}",
        tile_layer("name='a'", &[(1, 1, 1), (2, 1, 1 | 1 << 29)])
    );
    let shapes = r#"<objectgroup><object gid="1" x="40" y="40" width="20" height="20" rotation="30"/>
        <object class="wall" x="50" y="70"><polygon points="0,0 20,10 20,0 0,10"/></object></objectgroup>"#;
    let layer = |index: usize| godot::tile_scene(godot::tile_data()[index].0, &godot::tile_data()[index].1);
    vec![
        vec![("a.tmx", gatehouse.into()), ("a.tiled-project", types.into())],
        vec![
            ("a.tmx", tmx(&(tiles + shapes))),
            ("s.tsx", tiled::TILESET.into()),
            ("ghostrun.toml", "wall.match = [{solid = true}, {class = 'wall'}]".into()),
        ],
        vec![
            ("a.ldtk", ldtk::game(&["Hall"]).to_string()),
            ("ghostrun.toml", include_str!("../../../ghostrun/tests/fixtures/mapping-v1.toml").into()),
        ],
        vec![("a.map", GRID.into())],
        vec![
            ("a.tscn", layer(1)),
            ("tiles.tres", godot::TILES.into()),
            ("props/crate.tscn", godot::CRATE.into()),
        ],
        vec![
            ("a.tscn", godot::scene(godot::GUARDED[0], godot::GUARDED[1])),
            ("ghostrun.toml", "guard = { match.tag = 'watch', cone_from = 'Eyes' }".into()),
        ],
        vec![("a.tscn", godot::scene_3d(&godot::block("Pillar", [0.0, 11.0, 2.0], [2.0, 3.0, 4.0])))],
        vec![
            ("a.tscn", godot::scene(godot::GUARDED[0], godot::GUARDED[1])),
            ("sentry.gd", godot::SCRIPT.into()),
            ("Tuning.cs", godot::CSHARP.into()),
            ("ghostrun.toml", "guard.match.tag = 'watch'".into()),
        ],
        unity::nested(),
        vec![
            ("a.tmx", objects(&point_object(1, "guard", "a", [5.0, 5.0], ""))),
            ("a.csv", "t,x,y,facing\n0,1,1,0\n1,20,1,90\n2,20,1,180\n3,1,1,0\n4,20,1,90\n".into()),
        ],
    ]
}
