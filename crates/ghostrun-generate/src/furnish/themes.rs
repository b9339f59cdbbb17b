//! The kinds of room. Each theme offers pieces of furniture, and the room takes those that fit.

use ghostrun_world::Shape;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::rng::Rng;

use super::room::{Layer, Room, Theme};
use crate::shapes::{octagon, rect, rounded_point};

pub const ALL: [Theme; 8] = [colonnade, storeroom, library, garden, rotunda, barracks, offices, dining_hall];

/// The middle and the corners of a room, as fractions of its size.
const MIDDLE: Vec2 = Vec2::splat(0.5);
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Converts lengths along the room's longer side and across it to x and y.
fn oriented(room: &Room<'_>, along: f64, across: f64) -> Vec2 {
    if room.floor.size().x >= room.floor.size().y {
        Vec2::new(along, across)
    } else {
        Vec2::new(across, along)
    }
}

/// The room's length and its width.
fn sides(room: &Room<'_>) -> [f64; 2] {
    [room.floor.size().max_element(), room.floor.size().min_element()]
}

/// A row of rectangles of this `size` down the length of the room, `pitch` apart and `across` from its centre line.
fn row(room: &Room<'_>, size: Vec2, pitch: f64, across: f64) -> Vec<Rect> {
    let count = ((sides(room)[0] - 2.0 * room.aisle - size.x) / pitch).max(0.0) as u32 + 1;
    let half = oriented(room, size.x, size.y) / 2.0;
    let middle = |index: u32| {
        room.floor.centre() + oriented(room, (f64::from(index) - f64::from(count - 1) / 2.0) * pitch, across)
    };
    (0..count).map(middle).map(|centre| Rect::spanning(centre - half, centre + half)).collect()
}

/// One or two rows of pillars.
fn colonnade(room: &mut Room<'_>, _: &mut Rng) {
    let width = sides(room)[1];
    let rows = if width >= 8.0 { vec![2.5 - width / 2.0, width / 2.0 - 2.5] } else { vec![0.0] };
    for across in rows {
        for place in row(room, Vec2::ONE, 3.0, across) {
            room.put(Layer::Wall, "pillar", [octagon(place)]);
        }
    }
}

/// Heaps of crates, of which some lack a corner.
fn storeroom(room: &mut Room<'_>, rng: &mut Rng) {
    for heap in 0..room.floor.size().element_product() as usize / 16 {
        let size = Vec2::new([1.0, 2.0, 2.0][rng.index(3)], [1.0, 2.0][rng.index(2)]);
        let missing = rng.index(6);
        let stack = |room: &mut Room<'_>, place: Rect| {
            let cells = CORNERS.into_iter().enumerate().filter(|(index, cell)| {
                cell.cmplt(place.size()).all() && (*index != missing || size.y + size.x < 4.0)
            });
            room.put(
                Layer::Wall,
                "crate",
                cells.map(|(_, cell)| rect(Rect::spanning(place.min + cell, place.min + cell + 1.0))),
            )
        };
        if heap % 2 == 0 { room.anywhere(rng, size, stack) } else { room.against_a_wall(rng, size, stack) }
    }
}

/// Shelves across the room.
fn library(room: &mut Room<'_>, _: &mut Rng) {
    let length = (sides(room)[1] - 4.5).max(2.0);
    for place in row(room, Vec2::new(0.5, length), 2.5, 0.0) {
        room.put(Layer::Wall, "shelf", [rect(place)]);
    }
}

/// A pond, with cover in the corners.
fn garden(room: &mut Room<'_>, rng: &mut Rng) {
    let size = (room.floor.size() - 5.0).clamp(Vec2::splat(1.5), Vec2::splat(5.0));
    room.put(Layer::Fence, "pond", [octagon(room.place(size, MIDDLE))]);
    for corner in CORNERS.into_iter().filter(|_| rng.bernoulli(0.7)) {
        room.lay(Layer::Cover, room.place(Vec2::splat(1.5), corner));
    }
}

/// Cut-off corners and a central pillar.
fn rotunda(room: &mut Room<'_>, _: &mut Rng) {
    let cut = (sides(room)[1] / 2.0).round() / 2.0;
    for corner in CORNERS {
        let tip = room.floor.min + room.floor.size() * corner;
        let inward = (MIDDLE - corner) * 2.0 * cut;
        room.put(
            Layer::Wall,
            "corner",
            [Shape::polygon([tip, tip + inward * Vec2::X, tip + inward * Vec2::Y].map(rounded_point))],
        );
    }
    room.put(Layer::Wall, "pillar", [octagon(room.place(Vec2::splat(cut), MIDDLE))]);
}

/// Bunks along both long walls.
fn barracks(room: &mut Room<'_>, _: &mut Rng) {
    let across = sides(room)[1] / 2.0 - 1.0;
    for place in [-across, across].map(|offset| row(room, Vec2::new(1.0, 2.0), 2.5, offset)).concat() {
        room.put(Layer::Fence, "bunk", [rect(place)]);
    }
}

/// A filled corner, partitions and a desk.
fn offices(room: &mut Room<'_>, rng: &mut Rng) {
    let recess = (room.floor.size() * rng.between(0.3, 0.45)).round();
    let first = rng.index(4);
    (0..4)
        .any(|turn| room.put(Layer::Wall, "recess", [rect(room.place(recess, CORNERS[(first + turn) % 4]))]));
    let size = Vec2::new(0.5, (sides(room)[1] * 0.45).round());
    for _ in 0..2 {
        room.against_a_wall(rng, size, |room, place| room.put(Layer::Wall, "partition", [rect(place)]));
    }
    room.anywhere(rng, Vec2::new(2.0, 1.0), |room, place| room.put(Layer::Fence, "desk", [rect(place)]));
}

/// Long tables and a hearth.
fn dining_hall(room: &mut Room<'_>, rng: &mut Rng) {
    let [length, width] = sides(room);
    for across in if width >= 9.0 { vec![-1.5, 1.5] } else { vec![0.0] } {
        for place in row(room, Vec2::new((length - 5.0).max(2.0), 1.0), length, across) {
            room.put(Layer::Fence, "table", [rect(place)]);
        }
    }
    room.against_a_wall(rng, Vec2::new(2.5, 1.0), |room, place| {
        room.put(Layer::Wall, "hearth", [rect(place)])
    });
}
