//! What a thing becomes when its name suggests one role, and the mapping or its place in the tree another.

use ghostrun_import::Import;

use crate::support::tiled::TILESET;
use crate::support::*;

/// A Godot scene with these nodes. Each has its path, its class, its x and any further lines of properties.
fn scene(nodes: &[(&str, &str, f64, &str)]) -> String {
    let node = |&(path, class, x, more): &(&str, &str, f64, &str)| {
        let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
        format!(
            "[node name=\"{name}\" type=\"{class}\" parent=\"{parent}\"]\nposition = Vector2({x}, 0)\n{more}\n"
        )
    };
    format!(
        "[gd_scene format=3]\n[sub_resource type=\"RectangleShape2D\" id=\"box\"]\n[node name=\"Yard\" type=\"Node2D\"]\n{}",
        String::from_iter(nodes.iter().map(node))
    )
}

const ENDS: [(&str, &str, f64, &str); 2] = [("Player", "Node2D", -100.0, ""), ("Goal", "Node2D", 900.0, "")];
const BOX: &str = "shape = SubResource(\"box\")";

fn import_with(nodes: &[(&str, &str, f64, &str)], mapping: &str) -> Import {
    import(&[("a.tscn", &scene(&[&ENDS[..], nodes].concat())), ("ghostrun.toml", mapping)])
}

#[test]
fn a_mapping_that_goes_by_physics_overrules_conventional_names() {
    let nodes = [
        ("Walls", "Node2D", 0.0, ""),
        ("Walls/Picture", "Polygon2D", 0.0, "polygon = PackedVector2Array(0, 0, 9, 0, 0, 9)"),
        ("Walls/Rail", "StaticBody2D", 100.0, "collision_layer = 2"),
        ("Walls/Rail/Shape", "CollisionShape2D", 0.0, BOX),
        ("Fence", "StaticBody2D", 200.0, ""),
        ("Fence/Shape", "CollisionShape2D", 0.0, BOX),
    ];
    for (mapping, walls, fences) in [
        ("", 2, 1),
        ("fence.match.physics_layer = 2", 1, 1),
        ("wall.match.solid = true", 1, 1),
        ("fence.match.name = 'Walls'", 1, 2),
    ] {
        let import = import_with(&nodes, mapping);
        let def = import.level.def();
        assert_eq!((def.walls.len(), def.fences.len()), (walls, fences), "{mapping}");
    }
}

#[test]
fn a_layers_name_fills_its_cells_only_if_the_mapping_takes_none_of_its_colliders() {
    let walls = |cells: &[(usize, usize, u32)]| {
        let layers = tile_layer("name='walls'", cells) + &tile_layer("name='a'", &[(8, 8, 1)]);
        let map = tmx(&format!("<tileset firstgid='1' source='s.tsx'/>{layers}"));
        level(&[("a.tmx", &map), ("s.tsx", TILESET), ("ghostrun.toml", "fence.match.solid = true")]).walls
    };
    assert_spans(&walls(&[(1, 1, 1), (3, 1, 2)]), [1.0, 8.8, 1.5, 9.0]);
    assert_spans(&walls(&[(3, 1, 2)]), [3.0, 8.0, 4.0, 9.0]);
}

#[test]
fn a_waypoint_is_neither_the_start_nor_a_goal() {
    let beat = |route| {
        [
            ("Guard", "Node2D", 200.0, route),
            ("Beat", "Node2D", 0.0, ""),
            ("Beat/Start", "Marker2D", 200.0, ""),
            ("Beat/Exit", "Marker2D", 300.0, ""),
        ]
    };
    for route in [
        "patrol = NodePath(\"../Beat\")",
        "patrol = [NodePath(\"../Beat/Start\"), NodePath(\"../Beat/Exit\")]",
    ] {
        for mapping in ["", "goal.match.name = ['Goal', 'Exit']"] {
            let import = import_with(&beat(route), mapping);
            let def = import.level.def();
            assert_eq!((def.player.start[0], def.goal.at[0], def.exits.len()), (-100.0, 900.0, 0));
            assert_eq!(
                Vec::from_iter(def.guards[0].patrol.iter().map(|step| step.move_to.unwrap()[0])),
                [300.0, 200.0]
            );
        }
        assert_refused(&[("a.tscn", &scene(&[&ENDS[1..], &beat(route)].concat()))], &["no start"]);
    }
}

#[test]
fn the_player_beats_something_that_is_only_called_start() {
    let start = ("Start", "Marker2D", 50.0, "");
    assert_eq!(import_with(&[start], "").level.def().player.start[0], -100.0);
    assert_eq!(level(&[("a.tscn", &scene(&[start, ENDS[1]]))]).player.start[0], 50.0);
}

#[test]
fn a_guard_below_a_guard_is_a_second_one_with_its_own_parts() {
    let nodes = [
        ("Guard", "CharacterBody2D", 200.0, ""),
        ("Guard/Shape", "CollisionShape2D", 0.0, BOX),
        ("Guard/Enemy", "Sprite2D", 4.0, ""),
        ("Guard/Guard2", "CharacterBody2D", 40.0, "beat = NodePath(\"../../Post\")"),
        ("Guard/Guard2/Shape", "CollisionShape2D", 0.0, BOX),
        ("Post", "Marker2D", 500.0, ""),
    ];
    let import = import_with(&nodes, "guard.route.property = 'beat'");
    let [outer, inner] = &import.level.def().guards[..] else { panic!("there are not two guards") };
    assert_eq!((outer.at[0], outer.intro.len(), inner.at[0], inner.intro.len()), (200.0, 0, 240.0, 1));
    assert_eq!(outer.body_radius, inner.body_radius);
    assert_warns(&import, &["\"Guard2\" is a child of guard \"Guard\""]);
}

#[test]
fn waypoints_that_are_named_after_their_guard_are_no_guards() {
    let nodes = [
        ("Guard", "Node2D", 200.0, "metadata/range = 5"),
        ("Guard/Guard-1", "Node2D", 100.0, ""),
        ("Guard/Guard-2", "Node2D", 300.0, ""),
    ];
    assert_eq!(import_with(&nodes, "guard.route = 'children'").level.def().guards.len(), 1);
}
