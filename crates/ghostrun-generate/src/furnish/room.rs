//! Places furniture in an empty room without ever blocking it.
//!
//! Each piece has an aisle between itself and every other piece, and every wall that it does not stand against. No
//! piece stands against two opposite walls or in front of a door. So the player can always get from any door to any
//! other.

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::rng::Rng;
use ghostrun_world::{LevelDef, Shape};

use crate::layout::Link;
use crate::shapes::{named, rect};

/// How much wider an aisle is than the player.
const AISLE_SLACK: f64 = 0.75;
/// The depth of the clear floor in front of a door, on which a sentry can stand.
const DOOR_CLEARING: f64 = 2.0;
/// The number of random places that are tried for one piece.
const TRIES_PER_PIECE: usize = 10;
/// The tolerance for rounding where two rectangles touch.
const EPSILON: f64 = 1e-6;

/// Offers a room the furniture of one kind of room.
pub type Theme = fn(&mut Room<'_>, &mut Rng);

/// Which of the level's lists a shape goes into.
#[derive(Clone, Copy)]
pub enum Layer {
    Wall,
    Fence,
    Cover,
    HidingSpot,
}

/// A room that is being furnished.
pub struct Room<'a> {
    def: &'a mut LevelDef,
    pub floor: Rect,
    /// The width of an aisle.
    pub aisle: f64,
    /// The doors, and the spots that have been reserved. A new spot keeps away from all of them.
    doors: Vec<Vec2>,
    /// The bounding box of each piece that blocks movement.
    pieces: Vec<Rect>,
    /// The areas in which nothing more may be placed.
    kept_clear: Vec<Rect>,
    /// How many more polygon corners the room may add. This keeps the largest dungeons within a level's limit.
    corners_left: usize,
}

/// The distance between two rectangles.
fn gap(a: Rect, b: Rect) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(Vec2::ZERO).length()
}

impl<'a> Room<'a> {
    pub fn new(
        def: &'a mut LevelDef,
        floor: Rect,
        links: &[Link],
        player_radius: f64,
        max_corners: usize,
    ) -> Self {
        let aisle = 2.0 * player_radius + AISLE_SLACK;
        let clearing = |link: &Link| {
            let mut by = Vec2::splat(0.25);
            let block = link.block.rect();
            by[link.axis] = DOOR_CLEARING.max(aisle);
            Rect::spanning(block.min - by, block.max + by)
        };
        let doors = links.iter().map(|link| floor.nearest(link.block.rect().centre())).collect();
        let kept_clear = links.iter().map(clearing).collect();
        Self { def, floor, aisle, doors, pieces: Vec::new(), kept_clear, corners_left: max_corners }
    }

    /// Furnishes the room and adds a hiding spot. Returns two spots that stay free, as far as possible from the doors
    /// and from each other.
    pub fn furnish(&mut self, theme: Theme, rng: &mut Rng) -> [Vec2; 2] {
        theme(self, rng);
        let spots = [(); 2].map(|()| self.reserve_spot());
        self.against_a_wall(rng, Vec2::new(1.5, 1.0), |room, place| room.lay(Layer::HidingSpot, place));
        if rng.bernoulli(0.4) {
            self.against_a_wall(rng, Vec2::new(2.0, 1.0), |room, place| room.lay(Layer::Cover, place));
        }
        spots
    }

    /// Reserves a free spot. At worst it is in the middle of an aisle, of which the room always has one.
    fn reserve_spot(&mut self) -> Vec2 {
        let half = (self.aisle / 2.0 * 4.0).ceil() / 4.0;
        let inner = self.floor.grown(-half.max(1.0));
        let steps = (inner.size() * 2.0).to_array().map(|count| count as i32);
        let places = (0..=steps[0])
            .flat_map(|x| (0..=steps[1]).map(move |y| inner.min + Vec2::new(x.into(), y.into()) / 2.0));
        let score = |&at: &Vec2| {
            let clearance =
                self.pieces.iter().map(|piece| piece.distance(at)).fold(self.aisle / 2.0, f64::min);
            let far = self.doors.iter().map(|door| door.distance(at)).fold(f64::MAX, f64::min);
            (clearance.to_bits(), far.to_bits())
        };
        let spot = places.max_by_key(score).unwrap_or(self.floor.centre());
        self.doors.push(spot);
        self.kept_clear.push(Rect::around(spot, half));
        spot
    }

    /// Whether `place` is inside the room and outside all areas that are kept clear.
    fn is_clear(&self, place: Rect) -> bool {
        let inside = self.floor.grown(EPSILON);
        inside.contains(place.min)
            && inside.contains(place.max)
            && self.kept_clear.iter().all(|area| !area.grown(-EPSILON).overlaps(&place))
    }

    /// Whether a piece that blocks movement can stand at `place` and leave the aisles.
    fn fits(&self, place: Rect) -> bool {
        let leaves_an_aisle = |axis: usize| {
            let gaps = [place.min[axis] - self.floor.min[axis], self.floor.max[axis] - place.max[axis]];
            gaps.iter().all(|&gap| gap < EPSILON || gap >= self.aisle) && gaps[0] + gaps[1] >= self.aisle
        };
        self.is_clear(place)
            && (0..2).all(leaves_an_aisle)
            && self.pieces.iter().all(|&piece| gap(piece, place) >= self.aisle)
    }

    /// Adds one piece that blocks movement and is made of `shapes`, if it fits. Returns whether it was added.
    pub fn put(&mut self, layer: Layer, name: &str, shapes: impl IntoIterator<Item = Shape>) -> bool {
        let shapes = Vec::from_iter(shapes);
        let place = Rect::enclosing(shapes.iter().flat_map(shape_corners));
        let is_put =
            self.fits(place) && self.add(layer, shapes.into_iter().map(|shape| named(name, shape)).collect());
        self.pieces.extend(is_put.then_some(place));
        is_put
    }

    /// Adds an area that can be walked over, if the floor is free. Returns whether it was added.
    pub fn lay(&mut self, layer: Layer, place: Rect) -> bool {
        let is_free =
            self.is_clear(place) && self.pieces.iter().all(|piece| !piece.grown(-EPSILON).overlaps(&place));
        let is_laid = is_free && self.add(layer, vec![rect(place)]);
        self.kept_clear.extend(is_laid.then_some(place));
        is_laid
    }

    fn add(&mut self, layer: Layer, shapes: Vec<Shape>) -> bool {
        // A hiding spot matters more than any furniture, so four corners are kept for one.
        let kept = if matches!(layer, Layer::HidingSpot) { 0 } else { 4 };
        let corners: usize = shapes.iter().map(|shape| shape.corners().len()).sum();
        if corners + kept > self.corners_left {
            return false;
        }
        self.corners_left -= corners;
        match layer {
            Layer::Wall => self.def.walls.extend(shapes),
            Layer::Fence => self.def.fences.extend(shapes),
            Layer::Cover => self.def.cover.extend(shapes),
            Layer::HidingSpot => self.def.hiding_spots.extend(shapes),
        }
        true
    }

    /// Offers random places against a wall until `take` accepts one. `size` is the length along the wall and the depth
    /// out from it.
    pub fn against_a_wall(
        &mut self,
        rng: &mut Rng,
        size: Vec2,
        mut take: impl FnMut(&mut Self, Rect) -> bool,
    ) {
        (0..TRIES_PER_PIECE).any(|_| {
            let axis = rng.index(2);
            let size = if axis == 0 { Vec2::new(size.y, size.x) } else { size };
            let mut share = Vec2::splat(rng.between(-0.3, 1.3).clamp(0.0, 1.0));
            share[axis] = rng.index(2) as f64;
            take(self, self.place(size, share))
        });
    }

    /// Offers random places away from the walls until `take` accepts one.
    pub fn anywhere(&mut self, rng: &mut Rng, size: Vec2, mut take: impl FnMut(&mut Self, Rect) -> bool) {
        (0..TRIES_PER_PIECE).any(|_| {
            let share = Vec2::new(rng.between(0.15, 0.85), rng.between(0.15, 0.85));
            take(self, self.place(size, share))
        });
    }

    /// A rectangle of this `size` on the grid of half units, with this `share` of the spare floor to its left and below
    /// it.
    pub fn place(&self, size: Vec2, share: Vec2) -> Rect {
        let corner = self.floor.min + ((self.floor.size() - size) * share * 2.0).round() / 2.0;
        Rect::spanning(corner, corner + size)
    }
}
