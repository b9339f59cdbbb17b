//! Guards, with their cones and patrols.

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2, bearing, direction};
use ghostrun_world::text::{listed, number, quoted};
use ghostrun_world::{Guard, InputError, LevelDef, PatrolStep};
use serde_json::{Value as Json, json};

use super::Builder;
use super::figures::corners;
use super::routes::Route;
use super::things::{Thing, typed};
use super::values::{Values, converted};
use crate::Editor;
use crate::mapping::{Kind, Unit};
use crate::outline::hull;
use crate::scene::Figure;

const USUAL_FOV: f64 = 90.0;
/// In strides.
const USUAL_RANGE: f64 = 5.0;
/// Degrees a second, for a sweep with no `turn_speed`.
const USUAL_SWEEP_SPEED: f64 = 45.0;

/// A place on a route, and what he does on getting there.
#[derive(Clone)]
struct Halt {
    at: Vec2,
    steps: Vec<PatrolStep>,
}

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
            let is_aimed = thing.values.get("facing").is_some() || own_facing != self.frame.compass.zero;
            self.give_a_patrol(&mut guard, thing, &route, is_aimed, def)?;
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

    fn give_a_patrol(
        &mut self,
        guard: &mut Guard,
        thing: &Thing<'_>,
        route: &Route,
        is_aimed: bool,
        def: &LevelDef,
    ) -> Result<(), InputError> {
        let (values, name) = (&thing.values, quoted(&thing.id));
        if !route.dangling.is_empty() {
            let outcome = if route.stops.is_empty() && !route.is_wall_to_wall {
                "he stands still"
            } else {
                "that is left out"
            };
            self.warn(format!(
                "the route of guard {name} refers to {}, which is not in the level, so {outcome}",
                listed(route.dangling.clone())
            ));
        }
        let wait = Vec::from_iter(values.number("wait").filter(|&it| it != 0.0).map(PatrolStep::wait));
        if route.is_wall_to_wall {
            let gap = values.number("wall_gap").unwrap_or(self.stride / 2.0);
            let ends = [0.0, 180.0]
                .map(|turn| self.tidy(last_free_place(def, guard.at.into(), guard.facing + turn, gap)));
            guard.patrol = walk(&ends.map(|at| Halt { at, steps: wait.clone() }), ends[0] != ends[1]);
        } else if route.stops.is_empty() {
            let sweep = values.number("sweep").filter(|&it| it != 0.0);
            let swing = |turn: f64| [PatrolStep::turn(turn)].into_iter().chain(wait.clone());
            guard.patrol = sweep
                .iter()
                .flat_map(|&it| swing(it / 2.0).chain(swing(-it)).chain([PatrolStep::turn(it / 2.0)]))
                .collect();
        } else {
            let halts = self.halts(thing, route, &wait)?;
            self.lay_out(guard, halts, values, &wait, &thing.id);
            let first = guard
                .intro
                .iter()
                .chain(&guard.patrol)
                .filter_map(|it| it.move_to)
                .find(|&it| it != guard.at);
            if let Some(first) =
                first.filter(|_| !is_aimed && guard.turning != ghostrun_world::Turning::Never)
            {
                guard.facing = bearing(Vec2::from(first) - Vec2::from(guard.at)).to_degrees();
                self.report.defaulted.add("guard facing along his route", &thing.id);
                return Ok(());
            }
        }
        if !is_aimed {
            self.report
                .defaulted
                .add(format!("guard facing = {}, as he is not turned", number(guard.facing)), &thing.id);
        }
        Ok(())
    }

    fn halts(
        &mut self,
        thing: &Thing<'_>,
        route: &Route,
        wait: &[PatrolStep],
    ) -> Result<Vec<Halt>, InputError> {
        let mut halts = Vec::new();
        for stop in route.stops.iter().filter(|it| !it.is_a_bend || !thing.values.is_set("straight")) {
            if let Some(height) = self.storey.as_ref().and_then(|it| it.other_height(self.scene, stop.at)) {
                return Err(
                    self.on_another_storey(&format!("the route of guard {}", quoted(&thing.id)), height)
                );
            }
            let own = |key: &str, unit| {
                let value = self.scene.nodes[stop.node?].properties.get(key)?;
                converted(value, unit, &self.frame.compass, false).ok()?.number()
            };
            let mut steps = Vec::from_iter(own("facing", Unit::Direction).map(PatrolStep::face));
            steps.extend(
                own("wait", Unit::Number)
                    .map_or(wait.into(), |it| vec![PatrolStep::wait(it)])
                    .into_iter()
                    .filter(|_| !stop.is_a_bend),
            );
            halts.push(Halt { at: self.place(stop.at), steps });
        }
        route.nodes.iter().for_each(|&id| self.note_use(id, "route", &self.scene.label(id)));
        Ok(halts)
    }

    fn lay_out(
        &mut self,
        guard: &mut Guard,
        mut halts: Vec<Halt>,
        values: &Values,
        wait: &[PatrolStep],
        id: &str,
    ) {
        let is_near = |a: Vec2, b: Vec2| a.distance(b) <= 1e-5 * self.diagonal;
        // LDtk draws a list of points as a line that starts at the entity.
        let usual = if self.scene.editor == Editor::Ldtk { "own_place" } else { "walk" };
        match values.word("begin").as_deref().unwrap_or(usual) {
            _ if is_near(guard.at.into(), halts[0].at) => guard.at = halts[0].at.into(),
            "first_point" => guard.at = halts[0].at.into(),
            "own_place" => halts.insert(0, Halt { at: guard.at.into(), steps: wait.into() }),
            _ => guard.intro.push(PatrolStep::move_to(halts[0].at.into())),
        }
        let is_closed = halts.len() > 2 && is_near(halts[0].at, halts[halts.len() - 1].at);
        let repeat = values.word("repeat").filter(|it| it != "loop_if_closed");
        let repeat = repeat.unwrap_or((if is_closed { "loop" } else { "back_and_forth" }).into());
        if values.get("repeat").is_none() {
            self.report.defaulted.add(
                format!(
                    "guard repeat = {}, as the route is {}",
                    quoted(&repeat),
                    if is_closed { "closed" } else { "open" }
                ),
                id,
            );
        }
        let first = std::mem::take(&mut halts[0].steps);
        let mut order = halts[1..].to_vec();
        match repeat.as_str() {
            "once" => {}
            "loop" => order.splice(order.len() - usize::from(is_closed).., [halts[0].clone()]).for_each(drop),
            _ => order.extend(halts.iter().rev().skip(1).cloned()),
        }
        let steps = [first, walk(&order, true)].concat();
        if repeat == "once" { &mut guard.intro } else { &mut guard.patrol }.extend(steps);
    }
}

fn walk(halts: &[Halt], has_room: bool) -> Vec<PatrolStep> {
    let steps =
        halts.iter().flat_map(|it| [PatrolStep::move_to(it.at.into())].into_iter().chain(it.steps.clone()));
    steps.filter(|_| has_room).collect()
}

/// Where someone who walks straight on from `from` stops, `gap` short of an obstacle, a door or the bounds.
fn last_free_place(def: &LevelDef, from: Vec2, degrees: f64, gap: f64) -> Vec2 {
    let bounds = Rect::from_corners(def.bounds);
    let ray = Segment::new(from, from + direction(degrees.to_radians()) * bounds.size().length());
    let shapes =
        def.walls.iter().chain(&def.fences).chain(&def.low_walls).chain(def.doors.iter().map(|it| &it.area));
    let hits = shapes.map(|it| Polygon::new(corners(it))).filter(|it| it.extent().overlaps(&ray.extent()));
    let hits = hits.filter_map(|it| Some(it.clip(ray, 0.0).first()?.from));
    let free = hits.fold(bounds.clip(ray).map_or(0.0, |it| it.to), f64::min) * ray.length();
    ray.along((free - gap).max(0.0))
}
