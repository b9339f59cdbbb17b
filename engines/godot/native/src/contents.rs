//! What a level holds, as Godot dictionaries in the scene's coordinates.

use ghostrun::Guard;
use ghostrun::contents::{self, Area, Object, player_speed};
use godot::prelude::*;

use crate::placed::Placed;
use crate::space::Space;
use crate::values::record;

pub fn player(Placed { level, space, .. }: &Placed) -> VarDictionary {
    let player = &level.def().player;
    let speed = |is_carrying, is_crouched| player_speed(level, is_carrying, is_crouched) * space.scale();
    record! {
        "start": space.to_scene(player.start),
        "radius": player.radius * space.scale(),
        "speed": speed(false, false),
        "carry_speed": speed(true, false),
        "crouch_speed": if player.crouch_speed.is_some() { speed(false, true) } else { 0.0 },
    }
}

pub fn guards(Placed { level, space, .. }: &Placed) -> Array<VarDictionary> {
    let to_record = |guard: &Guard| {
        record! {
            "id": guard.id, "at": space.to_scene(guard.at), "facing": Space::direction(guard.facing),
            "range": guard.range * space.scale(), "invulnerable": guard.invulnerable,
        }
    };
    level.def().guards.iter().map(to_record).collect()
}

pub fn areas(Placed { level, space, .. }: &Placed) -> Array<VarDictionary> {
    let to_record = |area: Area| {
        let parts: Array<_> = area.convex_parts.into_iter().map(|part| space.outline(part)).collect();
        record! { "kind": area.kind, "name": area.name, "outline": space.outline(area.outline), "parts": parts }
    };
    contents::areas(level).into_iter().map(to_record).collect()
}

pub fn objects(Placed { level, space, .. }: &Placed) -> Array<VarDictionary> {
    let to_record = |object: Object| {
        let mut record = record! {
            "kind": object.kind, "id": object.id, "at": space.to_scene(object.at), "radius": object.radius * space.scale(),
        };
        if let Some(end) = object.beam_end {
            record.set("to", space.to_scene(end));
        }
        record
    };
    contents::objects(level).into_iter().map(to_record).collect()
}
