//! What a level holds, in a form that a game can build its scene from.
//!
//! A [`LevelDef`](crate::LevelDef) has one list for each kind of thing, and leaves values to defaults. The functions
//! here gather those lists, and fill the defaults in.
//!
//! ```
//! use ghostrun::contents::{areas, objects, obstacle_at};
//! # use ghostrun::level::{Level, LevelDef, Shape};
//! let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! let level = Level::new(def)?;
//!
//! let wall = &areas(&level)[0];
//! assert_eq!((wall.kind, wall.outline.len()), ("wall", 4));
//! assert_eq!(objects(&level)[0].kind, "exit");
//! assert!(obstacle_at(&level, [8.5, 3.0]).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Polygon, Rect};
use ghostrun_world::model::{Site, World};
use ghostrun_world::{Level, PlanStep, Point, Shape};

/// Something in a level that has an outline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// One of `wall`, `fence`, `low_wall`, `screen`, `cover`, `hiding_spot`, `door`, `trigger`, `dark`, `noisy_floor`,
    /// `floor` and `room`. Only a generated level has rooms.
    pub kind: &'static str,
    /// The area's `id`, or else its [`shape_name`].
    pub name: String,
    /// The corners, in order.
    pub outline: Vec<Point>,
    /// Convex polygons that together make up the area, for an engine whose colliders must be convex.
    pub convex_parts: Vec<Vec<Point>>,
}

/// Something in a level that has a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// What the object is, such as `exit`, `item`, `switch`, `laser` or `loot`.
    pub kind: String,
    /// The object's `id`. It is empty for an exit and for a generated level's loot.
    pub id: String,
    /// The object's position. For a laser, this is the emitter.
    pub at: Point,
    /// How near the player must be to use the object.
    pub radius: f64,
    /// The far end of a laser's beam.
    pub beam_end: Option<Point>,
}

/// Every area of `level`, in the order of the kinds in [`Area::kind`].
pub fn areas(level: &Level) -> Vec<Area> {
    let def = level.def();
    let mut areas = Vec::new();
    let mut add = |kind, id: Option<&str>, shape: &Shape| {
        let polygon = Polygon::new(shape_corners(shape));
        let outline = |polygon: &Polygon| polygon.corners().iter().map(|&corner| corner.into()).collect();
        areas.push(Area {
            kind,
            name: id.unwrap_or(shape_name(shape)).into(),
            outline: outline(&polygon),
            convex_parts: polygon.convex_parts().iter().map(outline).collect(),
        });
    };
    for (kind, shapes) in [
        ("wall", &def.walls),
        ("fence", &def.fences),
        ("low_wall", &def.low_walls),
        ("screen", &def.screens),
        ("cover", &def.cover),
        ("hiding_spot", &def.hiding_spots),
    ] {
        shapes.iter().for_each(|shape| add(kind, None, shape));
    }
    def.doors.iter().for_each(|door| add("door", Some(&door.id), &door.area));
    def.triggers.iter().for_each(|trigger| add("trigger", Some(&trigger.id), &trigger.area));
    def.dark.iter().for_each(|darkness| add("dark", None, &darkness.area));
    def.noisy_floors.iter().for_each(|floor| add("noisy_floor", None, &floor.area));
    def.floors.iter().for_each(|floor| add("floor", Some(&floor.id), &Shape::rect(floor.bounds)));
    // Rooms come from the level's `meta`, which is not validated.
    for room in def.rooms().into_iter().filter(|&room| Rect::from_corners(room).size().is_finite()) {
        add("room", None, &Shape::rect(room));
    }
    areas
}

/// The exits of `level`, then what the player can use, then the lasers, and then a generated level's loot.
pub fn objects(level: &Level) -> Vec<Object> {
    let world = World::of(level);
    let object = |kind: &str, id: &str, at: Point, radius: f64| Object {
        kind: kind.replace(' ', "_"),
        id: id.into(),
        at,
        radius,
        beam_end: None,
    };
    let exits = world.exits().iter().map(|exit| object("exit", "", exit.at.into(), exit.radius));
    let devices = world.devices().iter().filter_map(|device| match device.site {
        Site::Spot(at) => Some(object(device.noun, &device.name, at.into(), device.radius)),
        _ => None,
    });
    let lasers = level.def().lasers.iter();
    let lasers = lasers
        .map(|laser| Object { beam_end: Some(laser.to), ..object("laser", &laser.id, laser.from, 0.0) });
    let loot = level.def().loot().into_iter().map(|at| object("loot", "", at, 0.0));
    exits.chain(devices).chain(lasers).chain(loot).collect()
}

/// The `name` in a shape's `meta`, which an import takes from the editor. It is empty if there is none.
pub fn shape_name(shape: &Shape) -> &str {
    shape.meta.as_ref().and_then(|meta| meta["name"].as_str()).unwrap_or_default()
}

/// The player's top speed in a stance, in level units a second. If the level allows no crouching, `is_crouched` makes
/// no difference.
pub fn player_speed(level: &Level, is_carrying: bool, is_crouched: bool) -> f64 {
    World::of(level).player().speed_when(is_carrying, is_crouched)
}

/// Whether a guard who is taken down leaves a body.
pub fn leaves_bodies(level: &Level) -> bool {
    World::of(level).rules().leaves_bodies()
}

/// Whether the player enters a passage at `step`, so that he is out of the level until he reaches its far end.
pub fn enters_passage(level: &Level, step: &PlanStep) -> bool {
    World::of(level).devices().enters_passage(step)
}

/// What a message calls the wall or fence at `point`, such as `walls[3]`. It is `None` if nothing is there.
pub fn obstacle_at(level: &Level, point: Point) -> Option<String> {
    World::of(level).terrain().obstacle_near(point.into(), 0.0)
}
