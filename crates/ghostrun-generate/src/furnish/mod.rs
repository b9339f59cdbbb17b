//! Fills the rooms with everything except guards: furniture, loot, keys, locked doors, the start and the exit.

mod room;
mod themes;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::rng::Rng;
use ghostrun_world::{Door, Item, LevelDef, Point, Shape, limits};

use crate::dungeon::Dungeon;
use crate::layout::{Floorplan, Flow, Link, Prefab, SpaceKind};
use crate::shapes::{named, rect};
use room::Room;

const ROOMS_PER_LOOT: usize = 4;
const EXIT_RADIUS: f64 = 0.5;

/// Furnishes every room of the floorplan into `def`. Returns the positions of the loot that is not required.
pub fn furnish(
    def: &mut LevelDef,
    dungeon: &Dungeon,
    floorplan: &Floorplan,
    flow: &Flow,
    prefabs: &[Prefab],
    rng: &mut Rng,
) -> Vec<Point> {
    let mut links_of = vec![Vec::new(); floorplan.spaces.len()];
    floorplan.links.iter().for_each(|link| link.ends.iter().for_each(|&end| links_of[end].push(*link)));
    def.fences.extend(floorplan.windows.iter().map(|window| named("window", window.block.shape())));
    // Share the level's limit on corners equally among the rooms.
    let corners_per_room = limits::CORNERS
        .saturating_sub(4 * (def.walls.len() + def.fences.len() + dungeon.locked_doors))
        / dungeon.rooms;
    // Each room gives two free spots. The start is a first spot, and the exit a second.
    let mut spots = vec![[Vec2::ZERO; 2]; floorplan.spaces.len()];
    let mut themes = themes::ALL;
    rng.shuffle(&mut themes);
    for (number, (index, space)) in floorplan.rooms().enumerate() {
        spots[index] = if let SpaceKind::Prefab(prefab) = space.kind {
            let spots = prefabs[prefab].place(def, space.block.rect().min, number);
            if prefabs[prefab].def.hiding_spots.is_empty() {
                def.hiding_spots.push(rect(Rect::around(spots[0], 0.5)));
            }
            spots
        } else {
            let mut room =
                Room::new(def, space.block.rect(), &links_of[index], dungeon.player_radius, corners_per_room);
            room.furnish(themes[number % themes.len()], rng)
        };
    }
    def.player.start = spots[flow.start][0].into();
    def.goal.at = spots[flow.exit][1].into();
    def.goal.radius = EXIT_RADIUS;

    let item = |id: String, at: Vec2| {
        let mut item = Item::new(id);
        item.at = Some(at.into());
        item.radius = dungeon.reach();
        item
    };
    for (number, lock) in (1..).zip(&flow.locks) {
        let key =
            item(format!("key-{number}"), spots[lock.key_room][usize::from(lock.key_room != flow.exit)]);
        let mut door = Door::new(format!("door-{number}"), door_shape(&floorplan.links[lock.link]));
        door.key = Some(key.id.clone());
        door.radius = dungeon.reach();
        def.doors.push(door);
        def.items.push(key);
    }

    // Put loot in dead ends first, since it is a reason to go into one.
    let mut rooms = Vec::from_iter(floorplan.rooms().map(|(index, _)| index));
    let mut has_a_key = vec![false; floorplan.spaces.len()];
    flow.locks.iter().for_each(|lock| has_a_key[lock.key_room] = true);
    rng.shuffle(&mut rooms);
    rooms.sort_by_key(|&room| {
        (room == flow.start || room == flow.exit, has_a_key[room], links_of[room].len())
    });
    rooms.truncate((dungeon.rooms / ROOMS_PER_LOOT).max(dungeon.required_loot));
    let mut loot =
        rooms.into_iter().map(|room| spots[room][usize::from(room != flow.exit && !has_a_key[room])]);
    for (number, at) in (1..=dungeon.required_loot).zip(&mut loot) {
        let mut prize = item(format!("loot-{number}"), at);
        prize.required = true;
        def.items.push(prize);
    }
    loot.map(Into::into).collect()
}

/// The shape of a door across the middle of `link`.
fn door_shape(link: &Link) -> Shape {
    let mut door_shape = link.block.rect();
    let middle = door_shape.centre()[link.axis];
    door_shape.min[link.axis] = middle - 0.25;
    door_shape.max[link.axis] = middle + 0.25;
    rect(door_shape)
}
