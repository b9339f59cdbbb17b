//! All that is in the rooms but the guards: furniture, loot, keys, and the two ends of the level.

mod room;
mod themes;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::rng::Rng;
use ghostrun_world::{Door, Item, LevelDef, Point, Shape, limits};
use serde_json::json;

use crate::dungeon::Dungeon;
use crate::layout::{Floorplan, Flow, Link, Prefab, SpaceKind};
use room::Room;

const ROOMS_FOR_EACH_PIECE_OF_LOOT: usize = 4;
const EXIT_RADIUS: f64 = 0.5;

pub fn named(name: &str, mut shape: Shape) -> Shape {
    shape.meta = Some(json!({"name": name}));
    shape
}

fn tidy(point: Vec2) -> Point {
    ((point * 100.0).round() / 100.0).into()
}

fn rect(Rect { min, max }: Rect) -> Shape {
    let [[x0, y0], [x1, y1]] = [min, max].map(tidy);
    Shape::rect([x0, y0, x1, y1])
}

pub fn octagon(within: Rect) -> Shape {
    let corners = [[3, 0], [7, 0], [10, 3], [10, 7], [7, 10], [3, 10], [0, 7], [0, 3]];
    Shape::polygon(corners.map(|it| tidy(within.min + within.size() * Vec2::from(it.map(f64::from)) / 10.0)))
}

/// Returns the places of the loot that is not required.
pub fn furnish(
    def: &mut LevelDef,
    dungeon: &Dungeon,
    plan: &Floorplan,
    flow: &Flow,
    prefabs: &[Prefab],
    rng: &mut Rng,
) -> Vec<Point> {
    let mut ways = vec![Vec::new(); plan.spaces.len()];
    plan.links.iter().for_each(|link| link.ends.iter().for_each(|&end| ways[end].push(*link)));
    def.fences.extend(plan.windows.iter().map(|it| named("window", it.block.shape())));
    let allowance = limits::CORNERS
        .saturating_sub(4 * (def.walls.len() + def.fences.len() + dungeon.locked_doors))
        / dungeon.rooms;
    let (mut spots, mut themes) = (vec![[Vec2::ZERO; 2]; plan.spaces.len()], themes::ALL);
    rng.shuffle(&mut themes);
    for (number, (index, space)) in plan.rooms().enumerate() {
        spots[index] = if let SpaceKind::Prefab(prefab) = space.kind {
            let spots = prefabs[prefab].place(def, space.block.rect().min, number);
            if prefabs[prefab].def.hiding_spots.is_empty() {
                def.hiding_spots.push(rect(Rect::around(spots[0], 0.5)));
            }
            spots
        } else {
            let mut room = Room::new(def, space.block.rect(), &ways[index], dungeon.player_radius, allowance);
            room.furnish(themes[number % themes.len()], rng)
        };
    }
    (def.player.start, def.goal.at) = (spots[flow.start][0].into(), spots[flow.exit][1].into());
    def.goal.radius = EXIT_RADIUS;

    let item = |id: String, at: Vec2| {
        let mut item = Item::new(id);
        (item.at, item.radius) = (Some(at.into()), dungeon.reach());
        item
    };
    for (number, lock) in (1..).zip(&flow.locks) {
        let key =
            item(format!("key-{number}"), spots[lock.key_room][usize::from(lock.key_room != flow.exit)]);
        let mut door = Door::new(format!("door-{number}"), leaf(&plan.links[lock.link]));
        (door.key, door.radius) = (Some(key.id.clone()), dungeon.reach());
        def.doors.push(door);
        def.items.push(key);
    }

    // Loot is a reason to go into a dead end.
    let mut rooms = Vec::from_iter(plan.rooms().map(|it| it.0));
    let mut has_a_key = vec![false; plan.spaces.len()];
    flow.locks.iter().for_each(|it| has_a_key[it.key_room] = true);
    rng.shuffle(&mut rooms);
    rooms.sort_by_key(|&it| (it == flow.start || it == flow.exit, has_a_key[it], ways[it].len()));
    rooms.truncate((dungeon.rooms / ROOMS_FOR_EACH_PIECE_OF_LOOT).max(dungeon.required_loot));
    let mut loot = rooms.into_iter().map(|it| spots[it][usize::from(it != flow.exit && !has_a_key[it])]);
    for (number, at) in (1..=dungeon.required_loot).zip(&mut loot) {
        let mut prize = item(format!("loot-{number}"), at);
        prize.required = true;
        def.items.push(prize);
    }
    loot.map(Into::into).collect()
}

/// A door across the middle of `link`.
fn leaf(link: &Link) -> Shape {
    let mut leaf = link.block.rect();
    let middle = leaf.centre()[link.axis];
    (leaf.min[link.axis], leaf.max[link.axis]) = (middle - 0.25, middle + 0.25);
    rect(leaf)
}
