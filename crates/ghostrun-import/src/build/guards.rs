//! Guards and their cones.

use ghostrun_world::geometry::{Vec2, direction};
use ghostrun_world::text::{listed, number, quoted};
use ghostrun_world::{Guard, InputError, LevelDef};
use serde_json::{Value as Json, json};

use super::Builder;
use super::routes::Route;
use super::things::{Thing, typed};
use crate::mapping::Kind;
use crate::outline::hull;
use crate::scene::Figure;

const USUAL_FOV: f64 = 90.0;
/// In strides.
const USUAL_RANGE: f64 = 5.0;
/// Degrees a second, for a sweep with no `turn_speed`.
const USUAL_SWEEP_SPEED: f64 = 45.0;

impl Builder<'_> {
    pub fn add_guards(&mut self, def: &mut LevelDef, things: &[Thing<'_>]) -> Result<(), InputError> {
        let mut guessed = Vec::new();
        for thing in things.iter().filter(|it| it.rule.kind == Kind::Guard) {
            let mut json = thing.json();
            if self.give_a_cone(thing, &mut json)? {
                guessed.push(quoted(&thing.id));
            }
            let route = if thing.values.is_set("stands") {
                Route::default()
            } else {
                self.routes.of(thing.node, thing.rule)
            };
            if route.is_wall_to_wall || !route.stops.is_empty() {
                self.assume(&mut json, "guard", "speed", self.stride, &thing.id);
                self.report.used.add(format!("guard route from {}", route.source), &thing.id);
            } else if thing.values.number("sweep").is_some_and(|it| it != 0.0)
                && thing.values.number("turn_speed").unwrap_or(0.0) == 0.0
            {
                json.as_object_mut().map(|it| it.remove("turn_speed"));
                self.assume(&mut json, "guard", "turn_speed", USUAL_SWEEP_SPEED, &thing.id);
            }
            // Editors give a number that was never set as 0.
            for key in ["turn_speed", "meter"] {
                if json[key] == 0.0 || json[key]["notice_time"] == 0.0 {
                    json.as_object_mut().map(|it| it.remove(key));
                }
            }
            let mut guard: Guard = typed(json, thing)?;
            let own_facing = self.facing(self.scene.nodes[thing.node].pose);
            guard.facing = thing.values.number("facing").unwrap_or(own_facing);
            let is_turned = own_facing != self.frame.compass.zero;
            if is_turned && thing.values.get("facing").is_none() {
                self.report.used.add("guard facing from his rotation", &thing.id);
            }
            let is_aimed = is_turned || thing.values.get("facing").is_some();
            self.give_a_patrol(&mut guard, thing, &route, is_aimed, def)?;
            self.give_a_body(&mut guard, thing, def)?;
            def.guards.push(guard);
        }
        if !guessed.is_empty() {
            let help = "give them the properties fov and range, or set those under [guard] in a mapping";
            self.warn(format!("the cones of {} are guesses; {help}", listed(guessed)));
        }
        Ok(())
    }

    /// Whether its size had to be guessed.
    fn give_a_cone(&mut self, thing: &Thing<'_>, json: &mut Json) -> Result<bool, InputError> {
        let Some(name) = &thing.rule.cone_from else {
            let sizes = [("fov", USUAL_FOV), ("range", USUAL_RANGE * self.stride)];
            return Ok(sizes
                .map(|(key, size)| self.assume(json, "guard", key, size, &thing.id))
                .contains(&true));
        };
        let scene = self.scene;
        let pivot =
            scene.downwards(thing.node).into_iter().find(|&it| name.fit_a_copy(&scene.nodes[it].name));
        let figure = pivot
            .into_iter()
            .flat_map(|it| scene.downwards(it))
            .flat_map(|it| &scene.nodes[it].figures)
            .next();
        let (Some(pivot), Some(figure)) = (pivot.map(|it| &scene.nodes[it]), figure) else {
            let problem = format!(
                "guard {} has no part {} with a shape",
                quoted(&thing.id),
                quoted(&name.written.join(", "))
            );
            return Err(InputError::new(
                problem,
                "correct cone_from in the mapping, or give fov and range in its place",
            ));
        };
        let (eye, back) =
            (self.place(pivot.at()), direction(-self.facing(scene.nodes[thing.node].pose).to_radians()));
        let mut points: Vec<_> =
            figure.points().iter().map(|&it| self.tidy(back.rotate(self.place(it) - eye))).collect();
        points = match &self.made_simple(points.clone(), false)[..] {
            [simple] if !matches!(figure, Figure::Solid(_)) => simple.clone(),
            _ => hull(points, self.diagonal * 1e-5),
        };
        json["cones"] = json!([{"polygon": Vec::from_iter(points.iter().map(Vec2::to_array))}]);
        for key in ["fov", "range"] {
            json[key] = json[key].as_f64().unwrap_or(0.0).into();
        }
        self.report.used.add(format!("guard cone from his part {}", quoted(&pivot.name)), &thing.id);
        let gap = eye.distance(self.place(scene.nodes[thing.node].at()));
        if gap > 0.0 {
            self.report.ignored.add(
                format!(
                    "the offset of {} from the guard, about whom it turns, of {}",
                    quoted(&pivot.name),
                    number(gap)
                ),
                &thing.id,
            );
        }
        Ok(false)
    }
}
