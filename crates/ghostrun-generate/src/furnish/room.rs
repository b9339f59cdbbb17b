//! A bare room being furnished.
//!
//! Nothing can block the way, because each piece has an aisle between itself and every other piece, and every wall
//! that it does not stand against, and none stands against two opposite walls or in front of a door.

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::rng::Rng;
use ghostrun_world::{LevelDef, Shape};

use super::themes::Theme;
use super::{named, rect};
use crate::layout::Link;

/// What an aisle has beyond the player's own width.
const ELBOW_ROOM: f64 = 0.75;
/// The clear floor in front of a door, on which a sentry can stand.
const APRON: f64 = 2.0;
const TRIES_AT_A_PLACE: usize = 10;
const HAIR: f64 = 1e-6;

#[derive(Clone, Copy)]
pub enum Stuff {
    Wall,
    Fence,
    Cover,
    HidingSpot,
}

pub struct Room<'a> {
    def: &'a mut LevelDef,
    pub floor: Rect,
    pub aisle: f64,
    doors: Vec<Vec2>,
    /// Around each thing that is in the way.
    pieces: Vec<Rect>,
    kept_clear: Vec<Rect>,
    /// What keeps the largest dungeons within the limit on a level's corners.
    corners_left: usize,
}

fn gap(a: Rect, b: Rect) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(Vec2::ZERO).length()
}

impl<'a> Room<'a> {
    pub fn new(
        def: &'a mut LevelDef,
        floor: Rect,
        ways: &[Link],
        player_radius: f64,
        most_corners: usize,
    ) -> Self {
        let aisle = 2.0 * player_radius + ELBOW_ROOM;
        let apron = |way: &Link| {
            let (mut by, block) = (Vec2::splat(0.25), way.block.rect());
            by[way.axis] = APRON.max(aisle);
            Rect::spanning(block.min - by, block.max + by)
        };
        let doors = ways.iter().map(|it| floor.nearest(it.block.rect().centre())).collect();
        let kept_clear = ways.iter().map(apron).collect();
        Self { def, floor, aisle, doors, pieces: Vec::new(), kept_clear, corners_left: most_corners }
    }

    /// Returns two places that stay free, as far from the doors and each other as can be.
    pub fn furnish(&mut self, theme: Theme, rng: &mut Rng) -> [Vec2; 2] {
        theme(self, rng);
        let spots = [(); 2].map(|()| self.keep_a_spot());
        self.against_a_wall(rng, Vec2::new(1.5, 1.0), |room, place| room.lay(Stuff::HidingSpot, place));
        if rng.bernoulli(0.4) {
            self.against_a_wall(rng, Vec2::new(2.0, 1.0), |room, place| room.lay(Stuff::Cover, place));
        }
        spots
    }

    /// Falls back on the middle of an aisle, of which the room always has one.
    fn keep_a_spot(&mut self) -> Vec2 {
        let half = (self.aisle / 2.0 * 4.0).ceil() / 4.0;
        let inner = self.floor.grown(-half.max(1.0));
        let steps = (inner.size() * 2.0).to_array().map(|it| it as i32);
        let places = (0..=steps[0])
            .flat_map(|x| (0..=steps[1]).map(move |y| inner.min + Vec2::new(x.into(), y.into()) / 2.0));
        let worth = |&at: &Vec2| {
            let clearance = self.pieces.iter().map(|it| it.distance(at)).fold(self.aisle / 2.0, f64::min);
            let far = self.doors.iter().map(|it| it.distance(at)).fold(f64::MAX, f64::min);
            (clearance.to_bits(), far.to_bits())
        };
        let spot = places.max_by_key(worth).unwrap_or(self.floor.centre());
        self.doors.push(spot);
        self.kept_clear.push(Rect::around(spot, half));
        spot
    }

    fn is_clear(&self, place: Rect) -> bool {
        let inside = self.floor.grown(HAIR);
        inside.contains(place.min)
            && inside.contains(place.max)
            && self.kept_clear.iter().all(|it| !it.grown(-HAIR).overlaps(&place))
    }

    fn fits(&self, place: Rect) -> bool {
        let leaves_a_way = |axis: usize| {
            let gaps = [place.min[axis] - self.floor.min[axis], self.floor.max[axis] - place.max[axis]];
            gaps.iter().all(|&it| it < HAIR || it >= self.aisle) && gaps[0] + gaps[1] >= self.aisle
        };
        self.is_clear(place)
            && (0..2).all(leaves_a_way)
            && self.pieces.iter().all(|&it| gap(it, place) >= self.aisle)
    }

    /// Puts in one piece, made of `shapes`, if it fits.
    pub fn put(&mut self, stuff: Stuff, name: &str, shapes: impl IntoIterator<Item = Shape>) -> bool {
        let shapes = Vec::from_iter(shapes);
        let place = Rect::enclosing(shapes.iter().flat_map(shape_corners));
        let is_put =
            self.fits(place) && self.add(stuff, shapes.into_iter().map(|it| named(name, it)).collect());
        self.pieces.extend(is_put.then_some(place));
        is_put
    }

    /// Puts down something that can be walked over, if the floor is free.
    pub fn lay(&mut self, stuff: Stuff, place: Rect) -> bool {
        let is_free = self.is_clear(place) && self.pieces.iter().all(|it| !it.grown(-HAIR).overlaps(&place));
        let is_laid = is_free && self.add(stuff, vec![rect(place)]);
        self.kept_clear.extend(is_laid.then_some(place));
        is_laid
    }

    fn add(&mut self, stuff: Stuff, shapes: Vec<Shape>) -> bool {
        // A hiding spot matters more than any furniture, so corners are kept for one.
        let kept = if matches!(stuff, Stuff::HidingSpot) { 0 } else { 4 };
        let corners: usize = shapes.iter().map(|it| it.corners().len()).sum();
        if corners + kept > self.corners_left {
            return false;
        }
        self.corners_left -= corners;
        match stuff {
            Stuff::Wall => self.def.walls.extend(shapes),
            Stuff::Fence => self.def.fences.extend(shapes),
            Stuff::Cover => self.def.cover.extend(shapes),
            Stuff::HidingSpot => self.def.hiding_spots.extend(shapes),
        }
        true
    }

    /// Offers places until one is taken. `size` is along the wall, and then out from it.
    pub fn against_a_wall(
        &mut self,
        rng: &mut Rng,
        size: Vec2,
        mut take: impl FnMut(&mut Self, Rect) -> bool,
    ) {
        (0..TRIES_AT_A_PLACE).any(|_| {
            let axis = rng.index(2);
            let size = if axis == 0 { Vec2::new(size.y, size.x) } else { size };
            let mut share = Vec2::splat(rng.between(-0.3, 1.3).clamp(0.0, 1.0));
            share[axis] = rng.index(2) as f64;
            take(self, self.place(size, share))
        });
    }

    /// Offers places until one is taken.
    pub fn anywhere(&mut self, rng: &mut Rng, size: Vec2, mut take: impl FnMut(&mut Self, Rect) -> bool) {
        (0..TRIES_AT_A_PLACE).any(|_| {
            let share = Vec2::new(rng.between(0.15, 0.85), rng.between(0.15, 0.85));
            take(self, self.place(size, share))
        });
    }

    /// On the grid of half units, with this `share` of the spare floor to its left and below it.
    pub fn place(&self, size: Vec2, share: Vec2) -> Rect {
        let corner = self.floor.min + ((self.floor.size() - size) * share * 2.0).round() / 2.0;
        Rect::spanning(corner, corner + size)
    }
}
