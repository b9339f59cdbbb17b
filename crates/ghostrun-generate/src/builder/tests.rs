//! Tests of dungeons with no guards: their rooms, links, furniture, locks and prefabs.

use std::collections::BTreeSet;
use std::time::Duration;

use ghostrun_agents::NavMesh;
use ghostrun_solve::{Objective, Options, Outcome, Verdict, solve};
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::{Level, LevelDef, Point, verify};
use serde_json::{Value, json};

use crate::{Dungeon, Layout, lay_out};

const LAYOUTS: [Layout; 2] = [Layout::Bsp, Layout::Prefabs];

fn dungeon(layout: Layout, rooms: usize, change: impl FnOnce(&mut Dungeon)) -> Dungeon {
    let mut dungeon = Dungeon { layout, rooms, ..Dungeon::default() };
    change(&mut dungeon);
    dungeon
}

/// This many seeds, or as many as `GHOSTRUN_SEEDS` asks for.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GHOSTRUN_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn distance(a: Point, b: Point) -> f64 {
    Vec2::from(a).distance(b.into())
}

/// Solves with a budget that no slow machine runs out of.
fn solved(level: &Level) -> Outcome {
    solve(level, &Options::default().with_objective(Objective::Any).with_budget(Duration::from_secs(600)))
}

fn rooms(level: &Level) -> Vec<Rect> {
    level.def().rooms().into_iter().map(Rect::from_corners).collect()
}

/// Asserts that the player can reach every room, item, piece of loot and the goal once the doors are open.
#[track_caller]
fn assert_connected(level: &Level) {
    let def = level.def();
    let mut mesh = NavMesh::new(level, def.player.radius).unwrap();
    def.doors.iter().for_each(|door| mesh.set_door(&door.id, true).unwrap());
    let mut nearest = |to: Point| mesh.nearest_reachable(def.player.start, to).unwrap();
    for room in rooms(level) {
        assert!(room.contains(nearest(room.centre().into()).into()), "{room:?} in {}", def.to_json());
    }
    for place in def.items.iter().filter_map(|item| item.at).chain(def.loot()).chain([def.goal.at]) {
        assert!(distance(nearest(place), place) < 1e-6, "{place:?} in {}", def.to_json());
    }
}

#[test]
fn a_layout_has_exactly_its_rooms_within_the_limits_and_all_connected() {
    for (layout, seed) in LAYOUTS.into_iter().flat_map(|layout| seeds(60).map(move |seed| (layout, seed))) {
        let count = [1, 2, 3, 7, 12, 40][seed as usize % 6];
        let side = 16 + (15.0 * (count as f64).sqrt()) as u32;
        let asked = dungeon(layout, count, |settings| {
            settings.player_radius = [0.0, 0.3, 0.45, 0.7][seed as usize / 6 % 4];
            settings.room_size = Some([7, 12]);
            settings.max_size = Some([side + 9, side]);
        });
        let level = lay_out(&asked, seed).unwrap();
        let rooms = rooms(&level);
        let [_, _, width, height] = level.def().bounds;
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
    let tight = |width| dungeon(Layout::Bsp, 12, |settings| settings.max_size = Some([width, 22]));
    seeds(10).for_each(|seed| assert_connected(&lay_out(&tight(29), seed).unwrap()));
    assert!(lay_out(&tight(28), 0).unwrap_err().to_string().contains("at most 9 rooms"));
}

#[test]
fn ten_thousand_rooms_fit_in_a_level() {
    for layout in LAYOUTS {
        assert_eq!(rooms(&lay_out(&dungeon(layout, 10_000, |_| {}), 1).unwrap()).len(), 10_000);
    }
}

/// The number of doorways of `room`, counted as runs of free floor just outside its sides.
fn doorway_count(level: &Level, room: Rect) -> usize {
    let is_free = |at| World::of(level).terrain().obstacle_near(at, 0.1).is_none();
    let runs = room.grown(0.5).sides().map(|side| {
        let cells = Vec::from_iter(
            (0..=side.length() as usize).map(|step| is_free(side.at(step as f64 / side.length()))),
        );
        cells.windows(2).filter(|pair| pair[1] && !pair[0]).count()
    });
    runs.iter().sum()
}

#[test]
fn every_prefab_door_joins_two_rooms_and_loops_add_more() {
    let doors = |loops: f64, seed| {
        let level = lay_out(&dungeon(Layout::Prefabs, 15, |settings| settings.loops = loops), seed).unwrap();
        rooms(&level).into_iter().map(|room| doorway_count(&level, room)).sum::<usize>()
    };
    // A tree of 15 rooms has 14 links, each with two ends.
    seeds(10).for_each(|seed| assert_eq!(doors(0.0, seed), 28));
    assert!(seeds(10).map(|seed| doors(1.0, seed)).sum::<usize>() > 30 * seeds(10).count());
}

#[test]
fn rooms_are_furnished_and_the_ends_are_far_apart() {
    let mut names = BTreeSet::new();
    let mut sizes = BTreeSet::new();
    for (layout, seed) in LAYOUTS.into_iter().flat_map(|layout| (0..8).map(move |seed| (layout, seed))) {
        let level = lay_out(&dungeon(layout, 12, |_| {}), seed).unwrap();
        let def = level.def();
        let shapes = def.walls.iter().chain(&def.fences);
        names.extend(shapes.filter_map(|shape| Some(shape.meta.as_ref()?["name"].as_str()?.to_owned())));
        sizes.insert(def.walls.len());
        assert!(def.hiding_spots.len() >= 8 && !def.cover.is_empty() && def.loot().len() == 3);
        assert!(distance(def.player.start, def.goal.at) > 0.4 * def.bounds[2].min(def.bounds[3]));
    }
    assert!(["pillar", "crate", "window", "table"].iter().all(|name| names.contains(*name)), "{names:?}");
    assert!(sizes.len() > 8);
}

#[test]
fn each_key_can_be_had_first_and_none_can_be_done_without() {
    for (layout, seed) in LAYOUTS.into_iter().flat_map(|layout| seeds(4).map(move |seed| (layout, seed))) {
        let asked = dungeon(layout, 9, |settings| {
            (settings.locked_doors, settings.required_loot, settings.loops) = (3, 2, 1.0)
        });
        let level = lay_out(&asked, seed).unwrap();
        let plan = solved(&level).plan.unwrap();
        assert_eq!(verify(&level, &plan), Ok(()));
        assert_eq!(level.def().items.iter().filter(|item| item.required).count(), 2);
        assert_eq!(level.def().doors.len(), 3);
        assert_connected(&level);
        for door in &level.def().doors {
            let mut def = level.def().clone();
            def.walls.push(door.area.clone());
            assert_eq!(solved(&Level::new(def).unwrap()).verdict, Verdict::Impossible);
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
    let level = lay_out(&dungeon(Layout::Prefabs, 5, |settings| settings.prefabs = vec![own]), 3).unwrap();
    assert_eq!(level.def().walls.iter().filter(|wall| wall.meta == Some(json!({"name": "well"}))).count(), 5);
    assert_eq!(level.def().guards.len(), 5);
    // Doors at two opposite ends can only make a row.
    assert_eq!(level.def().bounds[2].min(level.def().bounds[3]), 8.0);
    assert_connected(&level);
}

#[test]
fn settings_that_cannot_be_met_are_refused_with_the_reason() {
    let own = |changes| dungeon(Layout::Prefabs, 4, |settings| settings.prefabs = vec![prefab(changes)]);
    let ring = [
        [10.0, 10.0, 18.0, 10.5],
        [10.0, 15.5, 18.0, 16.0],
        [10.0, 10.0, 10.5, 16.0],
        [17.5, 10.0, 18.0, 16.0],
    ];
    let cases: [(Dungeon, &str); 9] = [
        (dungeon(Layout::Bsp, 0, |_| {}), "number of rooms"),
        (dungeon(Layout::Bsp, 3, |settings| settings.loops = f64::NAN), "share of loops"),
        (dungeon(Layout::Bsp, 3, |settings| settings.room_size = Some([9, 5])), "greatest side"),
        (dungeon(Layout::Bsp, 3, |settings| settings.locked_doors = 3), "locked door number 3"),
        (dungeon(Layout::Bsp, 3, |settings| settings.player_radius = 2.5), "needs rooms of at least 12"),
        (dungeon(Layout::Prefabs, 30, |settings| settings.max_size = Some([20, 20])), "holds at most"),
        (dungeon(Layout::Prefabs, 3, |settings| settings.room_size = Some([30, 40])), "no built-in prefab"),
        (own(json!({"walls": ring.map(|rect| json!({"rect": rect}))})), "\"cell\" has no place for a door"),
        (own(json!({"items": [{"id": "cup", "at": [12, 15]}]})), "\"items\""),
    ];
    for (asked, reason) in cases {
        let error = lay_out(&asked, 0).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
