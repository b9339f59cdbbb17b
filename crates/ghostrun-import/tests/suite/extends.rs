//! Mappings that extend others, vary by level or by thing, and state places of their own.

use ghostrun_import::Options;
use ghostrun_world::{Bodies, LevelDef};

use crate::support::*;

const BASE: &str =
    "[units]\nangles = 'radians'\n[rules]\ntakedown_radius = 2\n[start]\nspeed = 3\nradius = 0.1
[[guard]]\nmatch = { class = 'Knight' }\nfov = 1\nrange = 4
[[guard]]\nmatch = { class = 'Archer' }\nfov = 1\nrange = 8";

fn map() -> String {
    objects(
        &[
            point_object(1, "Knight", "ann", [2.0, 5.0], ""),
            point_object(2, "Knight", "bob", [4.0, 5.0], ""),
            point_object(3, "Archer", "cat", [6.0, 5.0], ""),
            r#"<object class="wall" x="10" y="10" width="10" height="10"/>"#.into(),
        ]
        .concat(),
    )
}

fn extended(child: &str) -> LevelDef {
    let child = format!("extends = '../base.toml'\n{child}");
    level(&[("keep/cellar.tmx", &map()), ("keep/ghostrun.toml", &child), ("base.toml", BASE)])
}

fn ranges(child: &str) -> Vec<f64> {
    extended(child).guards.iter().map(|guard| guard.range).collect()
}

#[test]
fn tables_merge_key_by_key() {
    let def = extended("[units]\nfov = 'half'\n[rules]\nbodies = 'anywhere'\n[player]\nspeed = 5");
    assert_eq!((def.rules.takedown_radius, def.rules.bodies), (2.0, Bodies::Anywhere));
    assert_near([def.player.speed, def.player.radius, def.guards[0].fov], [5.0, 0.1, 2f64.to_degrees()]);
}

#[test]
fn a_child_changes_adds_or_replaces_rules() {
    assert_eq!(ranges(""), [4.0, 4.0, 8.0]);
    assert_eq!(ranges("[guard]\nrange = 1"), [1.0, 1.0, 1.0]);
    assert_eq!(ranges("[[guard]]\nmatch = { class = 'Archer' }\nrange = 1"), [4.0, 4.0, 1.0]);
    assert_near(
        [extended("[[guard]]\nmatch.class = 'Archer'\nrange = 1").guards[2].fov],
        [1f64.to_degrees()],
    );
    assert_eq!(ranges("[[guard]]\nmatch = { name = 'bob' }\nrange = 1"), [4.0, 1.0, 8.0]);
    assert_eq!(ranges("[[guard]]\nreplace = true\nmatch = { name = 'bob' }\nrange = 1"), [1.0]);
}

#[test]
fn values_vary_by_level_and_by_thing() {
    for (levels, range) in
        [("cell*", 1.0), ("cellar.tmx", 1.0), ("keep/*", 1.0), ("keep*", 4.0), ("attic", 4.0)]
    {
        assert_eq!(ranges(&format!("[guard]\nlevels = ['{levels}']\nrange = 1"))[0], range, "{levels}");
    }
    let overrides = "[[guard.override]]\nmatch.name = 'bob'\nrange = 1
        [[guard.override]]\nlevels = 'cellar'\nspeed = 7
        [[guard.override]]\nlevels = 'attic'\nrange = 9
        [[rules.override]]\nlevels = 'cellar'\ntime_limit = 60";
    let def = extended(overrides);
    assert_eq!(
        Vec::from_iter(def.guards.iter().map(|it| [it.range, it.speed])),
        [[4., 7.], [1., 7.], [8., 7.]]
    );
    assert_eq!((def.rules.time_limit, def.rules.takedown_radius), (Some(60.0), 2.0));
}

#[test]
fn every_file_is_a_source_and_a_shared_base_counts_once() {
    let folder = project(&[
        ("a.tmx", &map()),
        ("ghostrun.toml", "extends = ['left.toml', 'right.toml']"),
        ("left.toml", "extends = 'base.toml'\nstart.speed = 9"),
        ("right.toml", "extends = 'base.toml'"),
        ("base.toml", BASE),
    ]);
    let import = open(&folder, "a.tmx", &Options::default()).unwrap();
    assert_eq!((import.level.def().player.speed, import.sources.len()), (9.0, 4));
}

#[test]
fn an_error_names_the_file_that_is_at_fault() {
    for (base, words) in [
        ("\n[guard]\nrnage = 1", ["base.toml: line 3", "write range"]),
        ("\n\n\nrules.bodys = 1", ["base.toml: line 4", "bodys"]),
        ("version = 2", ["base.toml: line 1", "upgrade"]),
        ("a = b", ["base.toml: line 1", "TOML"]),
        ("extends = 'lost.toml'", ["base.toml: line 1", "lost.toml is missing"]),
        ("extends = 'ghostrun.toml'", ["base.toml: line 1", "ghostrun.toml → base.toml → ghostrun.toml"]),
        ("[[wall]]\nat = [1, 1]", ["base.toml: line 2", "rect or a polygon"]),
        ("[[wall]]\nrect = [1, 1, 2]", ["base.toml: line 2", "opposite corners"]),
        ("[[item]]\nat = [1, 1]\nmatch.name = 'a'", ["base.toml: line 3", "only one of"]),
    ] {
        let child = "version = 1\nextends = 'base.toml'\n[guard]\nfov = 1\n[rules]\nclear_all = true";
        assert_refused(&[("a.tmx", &map()), ("ghostrun.toml", child), ("base.toml", base)], &words);
    }
    let files = [("a.tmx", &map()[..]), ("ghostrun.toml", "extends = 'b'\nguard.fov = 'x'"), ("b", BASE)];
    assert_refused(&files, &["ghostrun.toml: line 2"]);
}

#[test]
fn a_rule_states_its_own_place_in_the_editors_coordinates() {
    let def = extended(
        "[start]\nat = [30, 90]
        [goal]\nrect = [70, 70, 90, 90]
        [[wall]]\nname = 'Guard'\nrect = [40, 10, 60, 20]
        [[item]]\nname = 'gem'\nat = [80, 20]\nrequired = true
        [[laser]]\npolygon = [[10, 70], [30, 70]]",
    );
    assert_eq!((def.player.start, def.player.speed), ([3.0, 1.0], 3.0));
    assert_eq!((def.goal.at, def.goal.radius, def.exits.len()), ([8.0, 2.0], 1.0, 0));
    assert_spans(&named(&def.walls, "Guard"), [4.0, 8.0, 6.0, 9.0]);
    assert_eq!((def.walls.len(), def.guards.len(), def.lasers.len()), (2, 3, 1));
    assert_eq!((&def.items[0].id[..], def.items[0].at), ("gem", Some([8.0, 8.0])));
}

#[test]
fn a_place_in_a_3d_scene_is_on_the_floor() {
    let mapping = "[[wall]]\nname = 'Bar'\nrect = [1, 1, 2, 3]\n[[guard]]\nat = [0, 3]";
    let def = level(&[("a.tscn", &godot::scene_3d("")), ("ghostrun.toml", mapping)]);
    assert_spans(&named(&def.walls, "Bar"), [1.0, -3.0, 2.0, -1.0]);
    assert_eq!(def.guards[0].at, [0.0, -3.0]);
}
