//! Builds the guards.

use ghostrun_world::text::{number, quoted};
use ghostrun_world::{DoubtKind, Guard, InputError, LevelDef};
use serde_json::Value as Json;

use super::entities::{Entity, typed};
use super::routes::Route;
use super::stops::keep_one_turn_rate;
use super::{Builder, facing_node};
use crate::mapping::Kind;

/// In degrees per second, for a guard who sweeps and has no `turn_speed`.
const DEFAULT_SWEEP_SPEED: f64 = 45.0;

impl Builder<'_> {
    pub fn add_guards(&mut self, def: &mut LevelDef, entities: &[Entity<'_>]) -> Result<(), InputError> {
        for entity in entities.iter().filter(|entity| entity.rule.kind == Kind::Guard) {
            let mut json = entity.json();
            keep_one_turn_rate(&mut json);
            self.set_cones(entity, &mut json, def)?;
            // The guards of a running scene get their routines from a recording.
            let route = if entity.values.is_set("stands") || self.scene.is_live {
                Route::default()
            } else {
                self.routes.of(entity.node, entity.rule)
            };
            if route.is_wall_to_wall || !route.points.is_empty() {
                self.guess_speed(&mut json, "speed", self.reference_length, &entity.id);
                self.report.used.add(format!("guard route from {}", route.source), &entity.id);
            } else if entity.values.number("sweep").is_some_and(|sweep| sweep != 0.0)
                && json.get("turn_time").is_none()
            {
                self.guess_speed(&mut json, "turn_speed", DEFAULT_SWEEP_SPEED, &entity.id);
            }
            // Editors write 0 for a number that was never set, so treat 0 as absent.
            if json["meter"]["notice_time"] == 0.0 {
                json.as_object_mut().map(|fields| fields.remove("meter"));
            }
            let mut guard: Guard = typed(json, entity)?;
            let own_facing =
                self.facing(self.scene.nodes[facing_node(self.scene, entity.node, entity.rule)].pose);
            guard.facing = entity.values.number("facing").unwrap_or(own_facing);
            let is_turned = own_facing != self.frame.compass.zero;
            if is_turned && entity.values.get("facing").is_none() {
                self.report.used.add("guard facing from its rotation", &entity.id);
            }
            let has_facing = is_turned || entity.values.get("facing").is_some();
            if !self.scene.is_live {
                self.set_patrol(&mut guard, entity, &route, has_facing, def)?;
                self.settle_half_turns(&mut guard, entity);
            }
            self.set_body_radius(&mut guard, entity, def)?;
            def.guards.push(guard);
        }
        Ok(())
    }

    /// Gives the guard called `name` a guess for the speed `key`, with a doubt, unless `json` has that speed.
    fn guess_speed(&mut self, json: &mut Json, key: &str, guess: f64, name: &str) {
        if self.set_default(json, "guard", key, guess, name) {
            let message = format!("the {key} of guard {} is a guess, {}", quoted(name), number(guess));
            let help = format!("give the guard the property {key}, or set it under [guard] in the mapping");
            self.doubt_patrol(DoubtKind::Guess, name, message, help);
        }
    }
}
