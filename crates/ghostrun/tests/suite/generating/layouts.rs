use std::collections::BTreeSet;

use ghostrun::{Dungeon, Layout, Level, LevelDef, NavMesh, Objective, Point, Verdict, lay_out, verify};
use ghostrun_world::geometry::Rect;
use ghostrun_world::model::World;
use serde_json::{Value, json};

use super::{LAYOUTS, dungeon};
use crate::support::{distance, seeds, solve_within};

fn rooms(level: &Level) -> Vec<Rect> {
    level.def().rooms().into_iter().map(Rect::from_corners).collect()
}

/// With its doors open.
#[track_caller]
fn assert_connected(level: &Level) {
    let def = level.def();
    let mut mesh = NavMesh::new(level, def.player.radius).unwrap();
    def.doors.iter().for_each(|it| mesh.set_door(&it.id, true).unwrap());
    let mut nearest = |to: Point| mesh.nearest_reachable(def.player.start, to).unwrap();
    for room in rooms(level) {
        assert!(room.contains(nearest(room.centre().into()).into()), "{room:?} in {}", def.to_json());
    }
    for place in def.items.iter().filter_map(|it| it.at).chain(def.loot()).chain([def.goal.at]) {
        assert!(distance(nearest(place), place) < 1e-6, "{place:?} in {}", def.to_json());
    }
}

#[test]
fn a_layout_has_exactly_its_rooms_within_the_limits_and_all_connected() {
    for (layout, seed) in LAYOUTS.into_iter().flat_map(|it| seeds(60).map(move |seed| (it, seed))) {
        let count = [1, 2, 3, 7, 12, 40][seed as usize % 6];
        let side = 16 + (15.0 * (count as f64).sqrt()) as u32;
        let asked = dungeon(layout, count, |it| {
            it.player_radius = [0.0, 0.3, 0.45, 0.7][seed as usize / 6 % 4];
            (it.room_size, it.max_size) = (Some([7, 12]), Some([side + 9, side]));
        });
        let level = lay_out(&asked, seed).unwrap();
        let (rooms, [_, _, width, height]) = (rooms(&level), level.def().bounds);
        assert_eq!(rooms.len(), count);
        assert!(width <= f64::from(side + 9) && height <= f64::from(side));
        for (index, room) in rooms.iter().enumerate() {
            assert!(room.size().min_element() >= 7.0 && room.size().max_element() <= 12.0);
            assert!(rooms[..index].iter().all(|other| !other.grown(0.9).overlaps(room)));
        }
        assert_connected(&level);
    }
}

#[test]
fn partitioning_fills_the_tightest_site_that_can_hold_the_rooms() {
    let tight = |width| dungeon(Layout::Bsp, 12, |it| it.max_size = Some([width, 22]));
    seeds(10).for_each(|seed| assert_connected(&lay_out(&tight(29), seed).unwrap()));
    assert!(lay_out(&tight(28), 0).unwrap_err().to_string().contains("at most 9 rooms"));
}

#[test]
fn ten_thousand_rooms_fit_in_a_level() {
    for layout in LAYOUTS {
        assert_eq!(rooms(&lay_out(&dungeon(layout, 10_000, |_| {}), 1).unwrap()).len(), 10_000);
    }
}

/// How many ways leave `room`, as stretches of free floor just outside its sides.
fn ways_out(level: &Level, room: Rect) -> usize {
    let is_free = |at| World::of(level).terrain().obstacle_near(at, 0.1).is_none();
    let stretches = room.grown(0.5).sides().map(|side| {
        let cells = Vec::from_iter(
            (0..=side.length() as usize).map(|it| is_free(side.at(it as f64 / side.length()))),
        );
        cells.windows(2).filter(|it| it[1] && !it[0]).count()
    });
    stretches.iter().sum()
}

#[test]
fn every_prefab_door_joins_two_rooms_and_loops_add_more() {
    let doors = |loops: f64, seed| {
        let level = lay_out(&dungeon(Layout::Prefabs, 15, |it| it.loops = loops), seed).unwrap();
        rooms(&level).into_iter().map(|it| ways_out(&level, it)).sum::<usize>()
    };
    // A tree of 15 rooms has 14 links, each with two ends.
    seeds(10).for_each(|seed| assert_eq!(doors(0.0, seed), 28));
    assert!(seeds(10).map(|seed| doors(1.0, seed)).sum::<usize>() > 30 * seeds(10).count());
}

#[test]
fn rooms_are_furnished_and_the_ends_are_far_apart() {
    let (mut names, mut sizes) = (BTreeSet::new(), BTreeSet::new());
    for (layout, seed) in LAYOUTS.into_iter().flat_map(|it| (0..8).map(move |seed| (it, seed))) {
        let level = lay_out(&dungeon(layout, 12, |_| {}), seed).unwrap();
        let def = level.def();
        let shapes = def.walls.iter().chain(&def.fences);
        names.extend(shapes.filter_map(|it| Some(it.meta.as_ref()?["name"].as_str()?.to_owned())));
        sizes.insert(def.walls.len());
        assert!(def.hiding_spots.len() >= 8 && !def.cover.is_empty() && def.loot().len() == 3);
        assert!(distance(def.player.start, def.goal.at) > 0.4 * def.bounds[2].min(def.bounds[3]));
    }
    assert!(["pillar", "crate", "window", "table"].iter().all(|it| names.contains(*it)), "{names:?}");
    assert!(sizes.len() > 8);
}

#[test]
fn each_key_can_be_had_first_and_none_can_be_done_without() {
    for (layout, seed) in LAYOUTS.into_iter().flat_map(|it| seeds(4).map(move |seed| (it, seed))) {
        let asked = dungeon(layout, 9, |it| (it.locked_doors, it.required_loot, it.loops) = (3, 2, 1.0));
        let level = lay_out(&asked, seed).unwrap();
        let plan = solve_within(&level, Objective::Any, 20_000).plan.unwrap();
        assert_eq!(verify(&level, &plan), Ok(()));
        assert_eq!(level.def().items.iter().filter(|it| it.required).count(), 2);
        assert_eq!(level.def().doors.len(), 3);
        assert_connected(&level);
        for door in &level.def().doors {
            let mut def = level.def().clone();
            def.walls.push(door.area.clone());
            assert_eq!(
                solve_within(&Level::new(def).unwrap(), Objective::Any, 20_000).verdict,
                Verdict::Impossible
            );
        }
    }
}

fn prefab(changes: Value) -> LevelDef {
    let mut json = json!({
        "name": "cell", "bounds": [10, 10, 18, 16], "player": {"start": [11, 11]}, "goal": {"at": [17, 15]},
        "walls": [{"rect": [13, 12, 15, 14], "meta": {"name": "well"}}],
    });
    changes.as_object().unwrap().iter().for_each(|(key, value)| json[key] = value.clone());
    Level::from_json(json.to_string()).unwrap().def().clone()
}

#[test]
fn own_prefabs_bring_their_shapes_and_guards_and_join_at_their_marks() {
    let marks = json!([{"id": "w", "area": {"rect": [10, 12, 10.2, 14]}}, {"id": "e", "area": {"rect": [17.8, 12, 18, 14]}}]);
    let guards = json!([{"id": "monk", "at": [14, 11], "fov": 40, "range": 1}]);
    let own = prefab(json!({"doors": marks, "guards": guards}));
    let level = lay_out(&dungeon(Layout::Prefabs, 5, |it| it.prefabs = vec![own]), 3).unwrap();
    assert_eq!(level.def().walls.iter().filter(|it| it.meta == Some(json!({"name": "well"}))).count(), 5);
    assert_eq!(level.def().guards.len(), 5);
    // Doors at two opposite ends can only make a row.
    assert_eq!(level.def().bounds[2].min(level.def().bounds[3]), 8.0);
    assert_connected(&level);
}

#[test]
fn settings_that_cannot_be_met_are_refused_with_the_reason() {
    let own = |changes| dungeon(Layout::Prefabs, 4, |it| it.prefabs = vec![prefab(changes)]);
    let ring = [
        [10.0, 10.0, 18.0, 10.5],
        [10.0, 15.5, 18.0, 16.0],
        [10.0, 10.0, 10.5, 16.0],
        [17.5, 10.0, 18.0, 16.0],
    ];
    let cases: [(Dungeon, &str); 9] = [
        (dungeon(Layout::Bsp, 0, |_| {}), "number of rooms"),
        (dungeon(Layout::Bsp, 3, |it| it.loops = f64::NAN), "share of loops"),
        (dungeon(Layout::Bsp, 3, |it| it.room_size = Some([9, 5])), "greatest side"),
        (dungeon(Layout::Bsp, 3, |it| it.locked_doors = 3), "locked door number 3"),
        (dungeon(Layout::Bsp, 3, |it| it.player_radius = 2.5), "needs rooms of at least 12"),
        (dungeon(Layout::Prefabs, 30, |it| it.max_size = Some([20, 20])), "holds at most"),
        (dungeon(Layout::Prefabs, 3, |it| it.room_size = Some([30, 40])), "no built-in prefab"),
        (own(json!({"walls": ring.map(|it| json!({"rect": it}))})), "\"cell\" has no place for a door"),
        (own(json!({"items": [{"id": "cup", "at": [12, 15]}]})), "\"items\""),
    ];
    for (asked, reason) in cases {
        let error = lay_out(&asked, 0).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
