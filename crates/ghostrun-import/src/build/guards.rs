//! Builds the guards and their cones of vision.

use ghostrun_world::geometry::{Vec2, direction};
use ghostrun_world::text::{number, quoted};
use ghostrun_world::{DoubtKind, Guard, InputError, LevelDef};
use serde_json::{Value as Json, json};

use super::Builder;
use super::entities::{Entity, typed};
use super::routes::Route;
use crate::mapping::Kind;
use crate::outline::convex_hull;
use crate::scene::Figure;

/// In degrees.
const DEFAULT_FOV: f64 = 90.0;
/// In reference lengths.
const DEFAULT_RANGE: f64 = 5.0;
/// In degrees per second, for a guard who sweeps and has no `turn_speed`.
const DEFAULT_SWEEP_SPEED: f64 = 45.0;

impl Builder<'_> {
    pub fn add_guards(&mut self, def: &mut LevelDef, entities: &[Entity<'_>]) -> Result<(), InputError> {
        for entity in entities.iter().filter(|entity| entity.rule.kind == Kind::Guard) {
            let mut json = entity.json();
            if self.set_cone(entity, &mut json)? {
                let message = format!("the cone of guard {} is a guess", quoted(&entity.id));
                let help =
                    "give the guard the properties fov and range, or set them under [guard] in the mapping";
                self.doubt(DoubtKind::Guess, &entity.id, message, help);
            }
            let route = if entity.values.is_set("stands") {
                Route::default()
            } else {
                self.routes.of(entity.node, entity.rule)
            };
            if route.is_wall_to_wall || !route.points.is_empty() {
                self.guess_speed(&mut json, "speed", self.reference_length, &entity.id);
                self.report.used.add(format!("guard route from {}", route.source), &entity.id);
            } else if entity.values.number("sweep").is_some_and(|sweep| sweep != 0.0)
                && entity.values.number("turn_speed").unwrap_or(0.0) == 0.0
            {
                json.as_object_mut().map(|fields| fields.remove("turn_speed"));
                self.guess_speed(&mut json, "turn_speed", DEFAULT_SWEEP_SPEED, &entity.id);
            }
            // Editors write 0 for a number that was never set, so treat 0 as absent.
            for key in ["turn_speed", "meter"] {
                if json[key] == 0.0 || json[key]["notice_time"] == 0.0 {
                    json.as_object_mut().map(|fields| fields.remove(key));
                }
            }
            let mut guard: Guard = typed(json, entity)?;
            let own_facing = self.facing(self.scene.nodes[entity.node].pose);
            guard.facing = entity.values.number("facing").unwrap_or(own_facing);
            let is_turned = own_facing != self.frame.compass.zero;
            if is_turned && entity.values.get("facing").is_none() {
                self.report.used.add("guard facing from its rotation", &entity.id);
            }
            let has_facing = is_turned || entity.values.get("facing").is_some();
            self.set_patrol(&mut guard, entity, &route, has_facing, def)?;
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

    /// Puts the guard's cone into `json`, from `fov` and `range` or from the shape that `cone_from` names.
    /// Returns whether its size had to be guessed.
    fn set_cone(&mut self, entity: &Entity<'_>, json: &mut Json) -> Result<bool, InputError> {
        let Some(name) = &entity.rule.cone_from else {
            let sizes = [("fov", DEFAULT_FOV), ("range", DEFAULT_RANGE * self.reference_length)];
            return Ok(sizes
                .map(|(key, size)| self.set_default(json, "guard", key, size, &entity.id))
                .contains(&true));
        };
        let scene = self.scene;
        let pivot =
            scene.subtree(entity.node).into_iter().find(|&id| name.matches_copy(&scene.nodes[id].name));
        let figure =
            pivot.into_iter().flat_map(|id| scene.subtree(id)).flat_map(|id| &scene.nodes[id].figures).next();
        let (Some(pivot), Some(figure)) = (pivot.map(|id| &scene.nodes[id]), figure) else {
            let problem = format!(
                "guard {} has no part {} with a shape",
                quoted(&entity.id),
                quoted(&name.written.join(", "))
            );
            return Err(InputError::new(
                problem,
                "correct cone_from in the mapping, or give fov and range in its place",
            ));
        };
        // Express the shape relative to its pivot, for a guard who faces along x.
        let eye = self.to_level(pivot.at());
        let unrotate = direction(-self.facing(scene.nodes[entity.node].pose).to_radians());
        let mut points: Vec<_> = figure
            .points()
            .iter()
            .map(|&point| self.round_off(unrotate.rotate(self.to_level(point) - eye)))
            .collect();
        points = match &self.simple_outlines(points.clone(), false)[..] {
            [simple] if !matches!(figure, Figure::Convex(_)) => simple.clone(),
            _ => convex_hull(points, self.diagonal * 1e-5),
        };
        json["cones"] = json!([{"polygon": Vec::from_iter(points.iter().map(Vec2::to_array))}]);
        for key in ["fov", "range"] {
            json[key] = json[key].as_f64().unwrap_or(0.0).into();
        }
        self.report.used.add(format!("guard cone from its part {}", quoted(&pivot.name)), &entity.id);
        let offset = eye.distance(self.to_level(scene.nodes[entity.node].at()));
        if offset > 0.0 {
            self.report.ignored.add(
                format!(
                    "the offset of {} from the guard, about which it turns, of {}",
                    quoted(&pivot.name),
                    number(offset)
                ),
                &entity.id,
            );
        }
        Ok(false)
    }
}
