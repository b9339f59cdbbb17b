//! What a room is for. Each theme offers pieces, and the room takes those that fit.

use ghostrun_world::Shape;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::rng::Rng;

use super::room::{Room, Stuff};
use super::{octagon, rect, tidy};

pub type Theme = fn(&mut Room<'_>, &mut Rng);

pub const ALL: [Theme; 8] = [colonnade, storeroom, library, garden, rotunda, barracks, offices, mess];

const MIDDLE: Vec2 = Vec2::splat(0.5);
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// From lengths along the room and across it to x and y, or back.
fn oriented(room: &Room<'_>, along: f64, across: f64) -> Vec2 {
    if room.floor.size().x >= room.floor.size().y {
        Vec2::new(along, across)
    } else {
        Vec2::new(across, along)
    }
}

/// Its length and its width.
fn sides(room: &Room<'_>) -> [f64; 2] {
    [room.floor.size().max_element(), room.floor.size().min_element()]
}

/// Places of `size` down the room, about `pitch` apart and `across` from its middle line.
fn row(room: &Room<'_>, size: Vec2, pitch: f64, across: f64) -> Vec<Rect> {
    let count = ((sides(room)[0] - 2.0 * room.aisle - size.x) / pitch).max(0.0) as u32 + 1;
    let half = oriented(room, size.x, size.y) / 2.0;
    let middle = |it: u32| {
        room.floor.centre() + oriented(room, (f64::from(it) - f64::from(count - 1) / 2.0) * pitch, across)
    };
    (0..count).map(middle).map(|it| Rect::spanning(it - half, it + half)).collect()
}

fn colonnade(room: &mut Room<'_>, _: &mut Rng) {
    let width = sides(room)[1];
    let rows = if width >= 8.0 { vec![2.5 - width / 2.0, width / 2.0 - 2.5] } else { vec![0.0] };
    for across in rows {
        for place in row(room, Vec2::ONE, 3.0, across) {
            room.put(Stuff::Wall, "pillar", [octagon(place)]);
        }
    }
}

fn storeroom(room: &mut Room<'_>, rng: &mut Rng) {
    for heap in 0..room.floor.size().element_product() as usize / 16 {
        let size = Vec2::new([1.0, 2.0, 2.0][rng.index(3)], [1.0, 2.0][rng.index(2)]);
        let missing = rng.index(6);
        let stack = |room: &mut Room<'_>, place: Rect| {
            let cells = CORNERS.into_iter().enumerate().filter(|(index, it)| {
                it.cmplt(place.size()).all() && (*index != missing || size.y + size.x < 4.0)
            });
            room.put(
                Stuff::Wall,
                "crate",
                cells.map(|(_, it)| rect(Rect::spanning(place.min + it, place.min + it + 1.0))),
            )
        };
        if heap % 2 == 0 { room.anywhere(rng, size, stack) } else { room.against_a_wall(rng, size, stack) }
    }
}

fn library(room: &mut Room<'_>, _: &mut Rng) {
    let length = (sides(room)[1] - 4.5).max(2.0);
    for place in row(room, Vec2::new(0.5, length), 2.5, 0.0) {
        room.put(Stuff::Wall, "shelf", [rect(place)]);
    }
}

fn garden(room: &mut Room<'_>, rng: &mut Rng) {
    let size = (room.floor.size() - 5.0).clamp(Vec2::splat(1.5), Vec2::splat(5.0));
    room.put(Stuff::Fence, "pond", [octagon(room.place(size, MIDDLE))]);
    for corner in CORNERS.into_iter().filter(|_| rng.bernoulli(0.7)) {
        room.lay(Stuff::Cover, room.place(Vec2::splat(1.5), corner));
    }
}

fn rotunda(room: &mut Room<'_>, _: &mut Rng) {
    let cut = (sides(room)[1] / 2.0).round() / 2.0;
    for corner in CORNERS {
        let (tip, inward) = (room.floor.min + room.floor.size() * corner, (MIDDLE - corner) * 2.0 * cut);
        room.put(
            Stuff::Wall,
            "corner",
            [Shape::polygon([tip, tip + inward * Vec2::X, tip + inward * Vec2::Y].map(tidy))],
        );
    }
    room.put(Stuff::Wall, "pillar", [octagon(room.place(Vec2::splat(cut), MIDDLE))]);
}

fn barracks(room: &mut Room<'_>, _: &mut Rng) {
    let across = sides(room)[1] / 2.0 - 1.0;
    for place in [-across, across].map(|it| row(room, Vec2::new(1.0, 2.0), 2.5, it)).concat() {
        room.put(Stuff::Fence, "bunk", [rect(place)]);
    }
}

fn offices(room: &mut Room<'_>, rng: &mut Rng) {
    let recess = (room.floor.size() * rng.between(0.3, 0.45)).round();
    let first = rng.index(4);
    (0..4).any(|it| room.put(Stuff::Wall, "recess", [rect(room.place(recess, CORNERS[(first + it) % 4]))]));
    let size = Vec2::new(0.5, (sides(room)[1] * 0.45).round());
    for _ in 0..2 {
        room.against_a_wall(rng, size, |room, place| room.put(Stuff::Wall, "partition", [rect(place)]));
    }
    room.anywhere(rng, Vec2::new(2.0, 1.0), |room, place| room.put(Stuff::Fence, "desk", [rect(place)]));
}

fn mess(room: &mut Room<'_>, rng: &mut Rng) {
    let [length, width] = sides(room);
    for across in if width >= 9.0 { vec![-1.5, 1.5] } else { vec![0.0] } {
        for place in row(room, Vec2::new((length - 5.0).max(2.0), 1.0), length, across) {
            room.put(Stuff::Fence, "table", [rect(place)]);
        }
    }
    room.against_a_wall(rng, Vec2::new(2.5, 1.0), |room, place| {
        room.put(Stuff::Wall, "hearth", [rect(place)])
    });
}
