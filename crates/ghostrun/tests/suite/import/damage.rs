//! Whatever is done to a file, it is read or refused, and never brings the program down.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::*;
use crate::support::seeds;

const SPLINTERS: [&str; 24] = [
    "",
    "0",
    "-1",
    "1e308",
    "1e-320",
    "99999999999",
    "nan",
    "inf",
    "0.5",
    "2147483647",
    "[",
    "]",
    "{",
    "}",
    "(",
    "\"",
    "<",
    "\n",
    "\\",
    "é",
    "..",
    "null",
    ",",
    "&",
];

fn damaged(text: &str, random: &mut Rng) -> String {
    let mut pieces: Vec<&str> = text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '.').collect();
    let mut spare;
    let index = random.usize(..pieces.len());
    match random.u32(..8) {
        0 => pieces.truncate(index),
        1 => drop(pieces.drain(index..random.usize(index..pieces.len()).min(index + 20))),
        2 => pieces.insert(index, pieces[random.usize(..pieces.len())]),
        3 => pieces.insert(index, random.choice(SPLINTERS).unwrap()),
        // Changing only a number keeps the syntax whole, and so reaches deeper.
        _ => {
            let is_a_number = |&it: &usize| pieces[it].starts_with(|it: char| it.is_ascii_digit());
            let index = (index..pieces.len()).find(is_a_number).unwrap_or(index);
            spare = String::from(SPLINTERS[random.usize(1..10)]);
            spare.extend(pieces[index].chars().last());
            pieces[index] = &spare;
        }
    }
    pieces.concat()
}

/// Projects for every editor, each with its level first.
pub fn samples() -> Vec<Vec<(&'static str, String)>> {
    let gatehouse = include_str!("../../../../../examples/tiled/gatehouse.tmx");
    let types = include_str!("../../../../../examples/tiled/stealth.tiled-project");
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
            ("ghostrun.toml", include_str!("../../fixtures/mapping-v1.toml").into()),
        ],
        vec![("a.map", ldtk::GRID.into())],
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
        unity::nested(),
        vec![
            ("a.tmx", objects(&thing(1, "guard", "a", [5.0, 5.0], ""))),
            ("a.csv", "t,x,y,facing\n0,1,1,0\n1,20,1,90\n2,20,1,180\n3,1,1,0\n4,20,1,90\n".into()),
        ],
    ]
}

#[test]
fn damaged_files_are_read_or_refused() {
    for files in samples() {
        let (desk, mut outcomes) = (project(&unity::borrowed(&files)), [0; 2]);
        let traces =
            files.iter().filter(|it| it.0.ends_with(".csv")).map(|it| desk.0.path().join(it.0)).collect();
        let options = options(|options| options.traces = traces);
        for seed in seeds(400) {
            let mut random = Rng::with_seed(seed);
            let (name, whole) = random.choice(&files).unwrap();
            let text = damaged(whole, &mut random);
            desk.write(name, &text);
            let outcome = catch_unwind(AssertUnwindSafe(|| open(&desk, files[0].0, &options).is_ok()));
            outcomes[usize::from(outcome.unwrap_or_else(|_| panic!("seed {seed} on {name}:\n{text}")))] += 1;
            desk.write(name, whole);
        }
        assert!(outcomes.iter().all(|&count| count > 0), "{}: {outcomes:?}", files[0].0);
    }
}

#[test]
fn values_that_instances_multiply_are_refused_at_the_limit() {
    let heavy = format!("{}list = [{}]", godot::CRATE, "1,".repeat(50_000));
    let instances: String = (0..300)
        .map(|it| format!("[node name=\"{it}\" parent=\".\" instance=ExtResource(\"crate\")]\n"))
        .collect();
    assert_refused(
        &[("a.tscn", &godot::scene("", &instances)), ("props/crate.tscn", &heavy)],
        &["limit", "values"],
    );
}
