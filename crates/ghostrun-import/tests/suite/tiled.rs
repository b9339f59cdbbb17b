//! Tiled maps: encodings, shapes, tilesets and templates.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::json;

use crate::seeds;
use crate::support::tiled::{TILESET, json_map};
use crate::support::*;

const TILESET_REFERENCE: &str = r#"<tileset firstgid="1" source="sets/set.tsx"/>"#;

fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => {
            packed = ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
        }
        _ => packed = bytes.into(),
    }
    STANDARD.encode(packed)
}

fn walls(data: &str) -> String {
    tmx(&format!(r#"<layer name="Walls" width="10" height="10">{data}</layer>"#))
}

#[test]
fn every_encoding_gives_the_same_wall_with_y_up() {
    let ids: Vec<u32> = (0..100).map(|index| u32::from([12, 13].contains(&index))).collect();
    let bytes: Vec<_> = ids.iter().flat_map(|it| it.to_le_bytes()).collect();
    let layer = json!({"type": "tilelayer", "name": "wall", "width": 10, "height": 10, "data": ids});
    let elements: String =
        ids.iter().map(|&id| if id == 0 { "<tile/>" } else { "<tile gid=\"1\"/>" }).collect();
    let mut files = vec![
        ("a.tmx", tmx(&tile_layer("name='WALLS' visible='0'", &[(2, 1, 1), (3, 1, 1)]))),
        ("a.tmx", walls(&format!("<data>{elements}</data>"))),
        ("a.tmj", json_map(layer.clone())),
    ];
    for compression in ["", "gzip", "zlib", "zstd"] {
        let (data, mut layer) = (packed(compression, &bytes), layer.clone());
        files.push((
            "a.tmx",
            walls(&format!("<data encoding='base64' compression='{compression}'>\n {data}\n</data>")),
        ));
        (layer["data"], layer["encoding"], layer["compression"]) =
            (json!(data), json!("base64"), json!(compression));
        files.push(("a.json", json_map(layer)));
    }
    for (name, text) in &files {
        let def = level(&[(name, text)]);
        assert_eq!(
            (def.bounds, def.player.start, def.goal.at),
            ([0.0, 0.0, 10.0, 10.0], [0.5, 0.5], [9.5, 0.5])
        );
        assert_eq!(
            Vec::from_iter(def.walls.iter().map(|it| it.rect)),
            [Some([2.0, 8.0, 4.0, 9.0])],
            "{text}"
        );
    }
}

#[test]
fn data_that_swells_or_does_not_fit_is_refused() {
    for compression in ["gzip", "zlib", "zstd"] {
        let data = format!(
            "<data encoding='base64' compression='{compression}'>{}</data>",
            packed(compression, &vec![0; 1 << 20])
        );
        assert_refused(&[("a.tmx", &walls(&data))], &["\"Walls\"", "swells"]);
        assert_refused(
            &[("a.tmx", &walls(&data).replace("\"10\"><data", "\"2000000000\"><data"))],
            &["limit", "cells"],
        );
    }
    assert_refused(&[("a.tmx", &walls("<data encoding='csv'>1,0,1</data>"))], &["3 cells", "100"]);
    assert_refused(&[("a.tmx", &walls("<data encoding='base64' compression='lzma'>AAAA</data>"))], &["lzma"]);
}

#[test]
fn chunks_may_lie_at_negative_coordinates() {
    let chunks = r#"<data encoding="csv"><chunk x="-4" y="-2" width="2" height="2">0,1,0,0</chunk>
        <chunk x="10" y="10" width="2" height="1">0,1</chunk></data>"#;
    let def = level(&[("a.tmx", &walls(chunks).replace("<map ", "<map infinite='1' "))]);
    assert_eq!(def.bounds, [-3.0, -11.0, 12.0, 2.0]);
    assert_spans(&def.walls[..1], [-3.0, 1.0, -2.0, 2.0]);
    assert_eq!(def.player.start, [0.5, -9.5]);
}

#[test]
fn offsets_add_up_through_groups_and_a_class_beats_its_layer() {
    let inner = format!(
        r#"<group name="walls" offsetx="10" offsety="5"><group name="east" offsetx="5">{}
        <objectgroup name="crates" offsety="10"><object name="crate" x="0" y="0" width="10" height="10"/>
        <object class="Fence" x="50" y="0" width="10" height="10"/></objectgroup></group></group>"#,
        tile_layer("name='stones' offsety='-5'", &[(4, 4, 1)])
    );
    let def = level(&[("a.tmx", &tmx(&inner))]);
    assert_spans(&named(&def.walls, "stones"), [5.5, 5.0, 6.5, 6.0]);
    assert_spans(&named(&def.walls, "crate"), [1.5, 7.5, 2.5, 8.5]);
    assert_spans(&def.fences, [6.5, 7.5, 7.5, 8.5]);
    assert_eq!(def.walls.len(), 2);
}

#[test]
fn shapes_turn_clockwise_about_their_corner() {
    let def = level(&[(
        "a.tmx",
        &objects(
            r#"<object class="wall" name="box" x="20" y="10" width="30" height="10" rotation="90"/>
        <object class="cover" x="50" y="10" width="40" height="20"><ellipse/></object>
        <object class="hiding_spot" x="50" y="40" width="40" height="20"><capsule/></object>
        <object class="wall" name="line" x="10" y="60"><polyline points="0,0 20,0 20,20"/></object>
        <object class="fence" x="50" y="70"><polygon points="0,0 20,10 20,0 0,10"/></object>"#,
        ),
    )]);
    assert_eq!(def.walls[0].rect, Some([1.0, 6.0, 2.0, 9.0]));
    assert_spans(&def.cover, [5.0, 7.0, 9.0, 9.0]);
    assert!(covers(&def.cover, [7.0, 8.9]) && !covers(&def.cover, [6.0, 8.9]));
    assert!(covers(&def.hiding_spots, [6.0, 5.95]) && !covers(&def.hiding_spots, [5.1, 5.9]));
    assert!(
        covers(&def.walls, [2.0, 4.0]) && covers(&def.walls, [3.0, 3.0]) && !covers(&def.walls, [2.5, 3.5])
    );
    assert!(
        covers(&def.fences, [5.2, 2.5])
            && covers(&def.fences, [6.8, 2.5])
            && !covers(&def.fences, [6.0, 2.9])
    );
}

#[test]
fn a_tiles_collision_follows_each_flip() {
    let bars = [[0.0, 0.8, 0.5, 1.0], [0.0, 0.5, 0.2, 1.0], [0.0, 0.0, 0.5, 0.2], [0.0, 0.0, 0.2, 0.5]];
    for flips in 0..8 {
        let map = tmx(&format!("{TILESET_REFERENCE}{}", tile_layer("name='a'", &[(3, 4, 1 | flips << 29)])));
        let def = level(&[
            ("a.tmx", &map),
            ("sets/set.tsx", TILESET),
            ("ghostrun.toml", "wall.match.solid = true"),
        ]);
        let [x0, y0, x1, y1] = bars[flips as usize % 4];
        let [x0, x1] = if flips >= 4 { [1.0 - x1, 1.0 - x0] } else { [x0, x1] };
        assert_spans(&def.walls, [3.0 + x0, 5.0 + y0, 3.0 + x1, 5.0 + y1]);
    }
}

#[test]
fn tiles_count_by_layer_class_or_property() {
    let layers = tile_layer("name='walls'", &[(1, 1, 1)])
        + &tile_layer("name='a'", &[(3, 1, 1), (5, 1, 2), (7, 1, 3)]);
    let map = tmx(&format!("{TILESET_REFERENCE}{layers}"));
    let plain = import(&[("a.tmx", &map), ("sets/set.tsx", TILESET)]);
    assert_spans(&plain.level.def().walls, [1.0, 8.0, 2.0, 9.0]);
    assert_spans(&plain.level.def().cover, [7.0, 8.0, 8.0, 9.0]);
    assert_warns(&plain, &["collision shapes", "\"a\""]);
    let mapping = "wall.match.where.collides = true\nfence.match = { layer = 'a', tile = 'set:0' }";
    let def = level(&[("a.tmx", &map), ("sets/set.tsx", TILESET), ("ghostrun.toml", mapping)]);
    assert_spans(&def.walls, [5.0, 8.0, 6.0, 9.0]);
    assert_spans(&def.fences, [3.0, 8.8, 3.5, 9.0]);
}

#[test]
fn a_tile_object_is_scaled_about_its_alignment() {
    let map = tmx(&format!(
        r#"{TILESET_REFERENCE}<objectgroup><object class="wall" gid="1" x="40" y="40" width="20" height="20"/></objectgroup>"#
    ));
    for (alignment, bar) in [
        ("unspecified", [4.0, 7.6, 5.0, 8.0]),
        ("center", [3.0, 6.6, 4.0, 7.0]),
        ("topright", [2.0, 5.6, 3.0, 6.0]),
    ] {
        let set = TILESET.replace("<tileset ", &format!("<tileset objectalignment='{alignment}' "));
        assert_spans(&level(&[("a.tmx", &map), ("sets/set.tsx", &set)]).walls, bar);
    }
}

#[test]
fn an_instance_goes_over_its_template_and_that_over_its_class() {
    let template = format!(
        r#"<template><object name="sentry" class="guard" rotation="90">{}<point/></object></template>"#,
        properties("fov=50 range=3")
    );
    let types = json!({"propertyTypes": [{"name": "guard", "members": [
        {"name": "fov", "type": "float", "value": 10}, {"name": "sense_radius", "type": "float", "value": 0.5}]}]});
    let map = objects(&format!(
        r#"<object id="1" template="t/g.tx" x="50" y="20"/><object id="2" name="b" template="t/g.tx" x="70" y="20" rotation="180">{}</object>"#,
        properties("range=4")
    ));
    let def = level(&[
        ("maps/a.tmx", &map),
        ("maps/t/g.tx", &template),
        ("game.tiled-project", &types.to_string()),
    ]);
    let guards = Vec::from_iter(
        def.guards
            .iter()
            .map(|it| (it.id.as_str(), it.facing.rem_euclid(360.0), it.fov, it.range, it.sense_radius)),
    );
    assert_eq!(guards, [("sentry", 270.0, 50.0, 3.0, 0.5), ("b", 180.0, 50.0, 4.0, 0.5)]);
}

#[test]
fn what_is_missing_or_cannot_be_read_is_named() {
    assert_refused(&[("a.tmx", &tmx(TILESET_REFERENCE))], &["tileset", "sets/set.tsx", "missing"]);
    let instance = objects(r#"<object template="g.tx"/>"#);
    assert_refused(&[("a.tmx", &instance)], &["template", "g.tx", "missing"]);
    assert_refused(
        &[("a.tmx", &instance), ("g.tx", r#"<template><object template="g.tx"/></template>"#)],
        &["g.tx", "cycle"],
    );
    assert_refused(
        &[("a.tmx", &tmx(TILESET_REFERENCE)), ("sets/set.tsx", r#"<tileset source="set.tsx"/>"#)],
        &["set.tsx", "cycle"],
    );
    for orientation in ["isometric", "staggered", "hexagonal", "oblique"] {
        assert_refused(&[("a.tmx", &tmx("").replace("orthogonal", orientation))], &[orientation]);
    }
    assert_refused(&[("a.tsx", TILESET)], &["tileset, not a map"]);
    assert_refused(&[("a.tmx", &tmx("").replace("class=\"start\"", ""))], &["no start"]);
    assert_refused(&[("a.tmx", &objects(r#"<object x="1O"/>"#))], &["\"x\" is not a number"]);
    assert_refused(&[("a.tmx", &tmx(&"<group>".repeat(100_000)))], &["nesting"]);
}

#[test]
fn merged_tiles_cover_their_cells_and_no_other() {
    for seed in seeds(40) {
        let mut random = fastrand::Rng::with_seed(seed);
        let density = random.f64();
        let cells =
            Vec::from_iter((0..90).filter(|_| random.f64() < density).map(|it| (it % 10, it / 10, 1)));
        let whole = level(&[("a.tmx", &tmx(&tile_layer("name='walls'", &cells)))]);
        // Two halves make the same cells by way of a union, which may have holes.
        let set = TILESET.replace(
            r#"width="5" height="2"/>"#,
            r#"width="5" height="10"/><object x="5" width="5" height="10"/>"#,
        );
        let map = tmx(&format!("{TILESET_REFERENCE}{}", tile_layer("name='a'", &cells)));
        let halves =
            level(&[("a.tmx", &map), ("sets/set.tsx", &set), ("ghostrun.toml", "wall.match.solid = true")]);
        for (def, (x, y)) in
            [&whole, &halves].into_iter().flat_map(|def| (0..100).map(move |it| (def, (it % 10, it / 10))))
        {
            assert_eq!(
                covers(&def.walls, [x as f64 + 0.3, 9.4 - y as f64]),
                cells.contains(&(x, y, 1)),
                "seed {seed}"
            );
        }
        assert!(
            cells.len() < 60 || 3 * whole.walls.len().max(halves.walls.len()) < cells.len(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_start_on_an_outline_is_moved_clear_and_one_inside_is_refused() {
    let wall = |x: u32| {
        objects(&format!(r#"<object class="wall" name="crate" x="{x}" y="80" width="20" height="20"/>"#))
    };
    let moved = import(&[("a.tmx", &wall(5))]);
    assert_warns(&moved, &["start", "\"crate\"", "moved"]);
    assert!(moved.level.def().player.start[0] < 0.5);
    assert_near(moved.level.def().player.start, [0.5, 0.5]);
    let wide = level(&[("a.tmx", &wall(7)), ("ghostrun.toml", "start.radius = 0.25")]);
    assert!((0.43..0.45).contains(&wide.player.start[0]), "{:?}", wide.player.start);
    assert_refused(&[("a.tmx", &wall(3))], &["start", "inside", "wall \"crate\""]);
}
