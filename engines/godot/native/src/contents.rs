//! What a level holds, for a game to build it from.

use ghostrun::{Guard, Point, Shape};
use ghostrun_world::geometry::{Polygon, Rect};
use ghostrun_world::model::{Site, World};
use godot::prelude::*;

use crate::map::Placed;
use crate::space::Space;
use crate::values::record;

pub fn player(Placed { level, space, .. }: &Placed) -> VarDictionary {
    let (world, scale) = (World::of(level), space.scale());
    record! {
        "start": space.outward(world.start()),
        "radius": world.player().radius * scale,
        "speed": world.player().speed_when(false, false) * scale,
        "carry_speed": world.player().speed_when(true, false) * scale,
        "crouch_speed": if world.player().can_crouch() { world.player().speed_when(false, true) * scale } else { 0.0 },
    }
}

pub fn guards(Placed { level, space, .. }: &Placed) -> Array<VarDictionary> {
    let guard = |it: &Guard| {
        record! {
            "id": it.id, "at": space.outward(it.at), "facing": Space::direction(it.facing),
            "range": it.range * space.scale(), "invulnerable": it.invulnerable,
        }
    };
    level.def().guards.iter().map(guard).collect()
}

pub fn name_of(shape: &Shape) -> &str {
    shape.meta.as_ref().and_then(|it| it["name"].as_str()).unwrap_or_default()
}

pub fn areas(Placed { level, space, .. }: &Placed) -> Array<VarDictionary> {
    let (def, mut areas) = (level.def(), Array::new());
    let mut add = |kind: &str, id: Option<&str>, shape: &Shape| {
        let (name, polygon) = (id.unwrap_or(name_of(shape)), Polygon::new(shape.corners()));
        let outline = |it: &Polygon| space.outline(it.corners().iter().copied());
        let parts: Array<_> = polygon.convex_parts().iter().map(outline).collect();
        areas.push(&record! { "kind": kind, "name": name, "outline": outline(&polygon), "parts": parts });
    };
    for (kind, shapes) in [
        ("wall", &def.walls),
        ("fence", &def.fences),
        ("low_wall", &def.low_walls),
        ("screen", &def.screens),
        ("cover", &def.cover),
        ("hiding_spot", &def.hiding_spots),
    ] {
        shapes.iter().for_each(|it| add(kind, None, it));
    }
    def.doors.iter().for_each(|it| add("door", Some(&it.id), &it.area));
    def.triggers.iter().for_each(|it| add("trigger", Some(&it.id), &it.area));
    def.dark.iter().for_each(|it| add("dark", None, &it.area));
    def.noisy_floors.iter().for_each(|it| add("noisy_floor", None, &it.area));
    def.floors.iter().for_each(|it| add("floor", Some(&it.id), &Shape::rect(it.bounds)));
    def.rooms()
        .into_iter()
        .filter(|&it| Rect::from_corners(it).size().is_finite())
        .for_each(|it| add("room", None, &Shape::rect(it)));
    areas
}

pub fn objects(Placed { level, space, .. }: &Placed) -> Array<VarDictionary> {
    let world = World::of(level);
    let object = |kind: &str, id: &str, at: Point, radius: f64| {
        record! { "kind": kind.replace(' ', "_"), "id": id, "at": space.outward(at), "radius": radius * space.scale() }
    };
    let exits = world.exits().iter().map(|it| object("exit", "", it.at.into(), it.radius));
    let devices = world.devices().iter().filter_map(|it| match it.site {
        Site::Spot(at) => Some(object(it.noun, &it.name, at.into(), it.radius)),
        _ => None,
    });
    let lasers = level.def().lasers.iter().map(|it| {
        let mut laser = object("laser", &it.id, it.from, 0.0);
        laser.set("to", space.outward(it.to));
        laser
    });
    let loot = level.def().loot().into_iter().map(|at| object("loot", "", at, 0.0));
    exits.chain(devices).chain(lasers).chain(loot).collect()
}
