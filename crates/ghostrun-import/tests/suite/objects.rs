//! Doors, items, switches and the other elements of the optional rules.

use ghostrun_import::{Import, to_tiled};
use ghostrun_world::PassageKind;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;

use crate::support::*;

const MAPPING: &str = "[door]\n[item]\n[switch]\n[laser]\n[passage]\n[distraction]\nearshot = 3\n[health_pack]\nhealth = 4\n[dark]\n[bounds]";

fn import_with(things: &[String]) -> Import {
    import(&[("a.tmx", &objects(&things.concat())), ("ghostrun.toml", MAPPING)])
}

fn box_object(id: u32, class: &str, name: &str, values: &str) -> String {
    point_object(id, class, name, [4.0, 9.0], values).replacen(" x=", " width='10' height='30' x=", 1)
}

#[test]
fn keys_and_switches_are_tied_by_reference_or_by_name() {
    let import = import_with(&[
        box_object(1, "door", "vault", "key=#4"),
        box_object(2, "door", "gate", "key=Gold"),
        box_object(3, "door", "sealed", "key=Iron"),
        point_object(4, "item", "card", [1.0, 5.0], "required=true"),
        point_object(5, "guard", "ann", [8.0, 8.0], "carries=Gold"),
        box_object(6, "laser", "beam", "on=1 off=2"),
        point_object(7, "switch", "lever", [2.0, 2.0], "targets=#6"),
        point_object(8, "switch", "button", [2.0, 3.0], "targets=vault"),
    ]);
    let def = import.level.def();
    assert_eq!(Vec::from_iter(def.doors.iter().map(|it| it.key.as_deref())), [Some("card"), Some("Gold")]);
    assert_eq!(
        Vec::from_iter(def.items.iter().map(|it| (it.required, it.carried_by.as_deref()))),
        [(true, None), (false, Some("ann"))]
    );
    assert_eq!((&def.switches[0].turns_off[0][..], &def.switches[1].opens[0][..]), ("beam", "vault"));
    assert_near(
        [def.lasers[0].from[0], def.lasers[0].from[1] + def.lasers[0].to[1], def.lasers[0].off.unwrap()],
        [4.5, 15.0, 2.0],
    );
    assert_warns(&import, &["\"sealed\"", "\"Iron\"", "a wall"]);
    assert_eq!(named(&def.walls, "sealed").len(), 1);
}

#[test]
fn the_other_kinds_take_their_values() {
    let import = import_with(&[
        point_object(1, "passage", "vent", [1.0, 5.0], "to=#2 kind=vent"),
        point_object(2, "distraction", "radio", [8.0, 5.0], "look_time=2"),
        point_object(3, "health_pack", "kit", [2.0, 2.0], ""),
        box_object(4, "dark", "shade", "sight=0.5"),
        box_object(5, "hiding_spot", "chest", "capacity=2"),
        point_object(6, "goal", "window", [3.0, 3.0], ""),
        r#"<object class="bounds" x="0" y="10" width="100" height="90"/>"#.into(),
    ]);
    let def = import.level.def();
    assert_eq!((def.passages[0].to, def.passages[0].kind), ([8.0, 5.0], PassageKind::Vent));
    assert_eq!(def.distractions[0].noise.as_ref().map(|it| (it.earshot, it.look_time)), Some((3.0, 2.0)));
    assert_eq!(
        (def.health_packs[0].health, def.dark[0].sight, def.hiding_spots[0].capacity),
        (4.0, 0.5, Some(2))
    );
    assert_eq!((def.exits.len(), def.bounds), (1, [0.0, 0.0, 10.0, 9.0]));
}

#[test]
fn a_goal_that_is_anywhere_is_reached_behind_a_wall_and_stays_so_in_an_exported_map() {
    let map = objects(&box_object(1, "wall", "", ""));
    let mapping = "[goal]\nmatch = { class = \"absent\" }\notherwise = \"anywhere\"";
    let imported = import(&[("a.tmx", &map), ("ghostrun.toml", mapping)]);
    let exported = to_tiled(imported.level.def()).unwrap().tmx;
    for level in [imported.level, import(&[("b.tmx", &exported)]).level] {
        let world = World::of(&level);
        let corners = world.bounds().corners();
        let behind = Vec2::new(4.5, 7.5).lerp(world.start(), -0.5);
        assert!(world.terrain().is_shielded(behind, world.start()));
        assert!(corners.into_iter().chain([behind]).all(|it| world.is_at_goal(it)));
    }
}
