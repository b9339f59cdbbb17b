//! Draws each element of a level as objects of a Tiled map, and writes the mapping that reads them back.

use std::collections::BTreeMap;
use std::fmt::Write;

use ghostrun_world::{Guard, LevelDef, PatrolStep, Point, Shape};
use serde_json::{Value, json};

use super::TiledMap;
use super::tmx::MapWriter;

/// Draws `def`. A patrol becomes waypoints, which are easy to edit, unless its guard is one of `stepped`. It is
/// then a list of steps in a property.
pub fn draw(def: &LevelDef, stepped: &[&str]) -> TiledMap {
    let mut drawing =
        Drawing { def, map: MapWriter::new([def.bounds[2], def.bounds[3]]), mapping: String::new() };
    drawing.areas();
    drawing.objects();
    drawing.lures();
    drawing.start_and_goals();
    drawing.map.end_layer("things", "#1f6fd6");
    drawing.guards(stepped);
    drawing.tables();
    let Drawing { map, mapping, .. } = drawing;
    let mapping = (!mapping.is_empty()).then(|| format!("version = 1\n{mapping}"));
    TiledMap { tmx: map.finish(&json!(def.rules)), mapping }
}

struct Drawing<'a> {
    def: &'a LevelDef,
    map: MapWriter,
    /// The tables of the mapping. An import reads most kinds only if the mapping has a rule for them.
    mapping: String,
}

impl Drawing<'_> {
    fn areas(&mut self) {
        let def = self.def;
        def.rooms().into_iter().for_each(|room| self.map.area("", "", &Shape::rect(room), &Value::Null));
        self.map.end_layer("rooms", "#d8d4c8");
        let plain =
            |shapes: &[Shape]| Vec::from_iter(shapes.iter().map(|shape| (shape.clone(), json!(shape))));
        let floors = def.floors.iter().map(|floor| (Shape::rect(floor.bounds), json!(floor)));
        let bounds = (def.bounds != self.map.bounds()).then(|| (Shape::rect(def.bounds), Value::Null));
        // Each layer has its name, its colour, and the rule that it needs if it is not read without one.
        for (layer, colour, rule, areas) in [
            ("bounds", "#888888", Some("bounds"), Vec::from_iter(bounds)),
            ("floors", "#b9b4a5", Some("floor"), floors.collect()),
            (
                "dark",
                "#2b2b45",
                Some("dark"),
                def.dark.iter().map(|it| (it.area.clone(), json!(it))).collect(),
            ),
            (
                "noisy_floors",
                "#c9a227",
                Some("noisy_floor"),
                def.noisy_floors.iter().map(|it| (it.area.clone(), json!(it))).collect(),
            ),
            ("screens", "#7fa8b8", Some("screen"), plain(&def.screens)),
            ("low_walls", "#7b8294", Some("low_wall"), plain(&def.low_walls)),
            ("hiding_spots", "#8e6bbf", None, plain(&def.hiding_spots)),
            ("cover", "#4f9d5d", None, plain(&def.cover)),
            ("fences", "#8a6d3b", None, plain(&def.fences)),
            ("walls", "#4a5160", None, plain(&def.walls)),
        ] {
            if rule.is_some() && areas.is_empty() {
                continue;
            }
            for (shape, values) in areas {
                let label = shape.meta.as_ref().and_then(|meta| meta.get("name")?.as_str());
                self.map.area(values["id"].as_str().or(label).unwrap_or_default(), "", &shape, &values);
            }
            self.map.end_layer(layer, colour);
            rule.into_iter().for_each(|rule| self.table(rule, &Value::Null));
        }
    }

    fn objects(&mut self) {
        let def = self.def;
        for door in &def.doors {
            self.map.area(&door.id, "door", &door.area, &values(door, [("radius", door.radius)]));
        }
        for item in &def.items {
            let carrier = def.guards.iter().find(|guard| Some(&guard.id) == item.carried_by.as_ref());
            let at = item.at.or(carrier.map(|guard| guard.at)).unwrap_or(def.player.start);
            self.map.point(&item.id, "item", at, &values(item, [("radius", item.radius)]));
        }
        def.loot().into_iter().for_each(|at| self.map.point("", "loot", at, &Value::Null));
        for switch in &def.switches {
            let mut values = values(switch, [("radius", switch.radius)]);
            values["targets"] = json!([&switch.opens[..], &switch.turns_off].concat()).to_string().into();
            self.map.point(&switch.id, "switch", switch.at, &values);
        }
        for laser in &def.lasers {
            self.map.line(&laser.id, "laser", [laser.from, laser.to], &json!(laser));
        }
        for passage in &def.passages {
            let mut values = values(passage, [("radius", passage.radius)]);
            values["to"] = self.marker(format!("{} end", passage.id), passage.to);
            self.map.point(&passage.id, "passage", passage.from, &values);
        }
        for pack in &def.health_packs {
            self.map.point(&pack.id, "health_pack", pack.at, &values(pack, [("radius", pack.radius)]));
        }
        let has_no_keys = def.doors.iter().all(|door| door.key.is_none());
        for (rule, count) in [
            ("door", def.doors.len()),
            ("item", def.items.len()),
            ("switch", def.switches.len()),
            ("laser", def.lasers.len()),
            ("passage", def.passages.len()),
            ("health_pack", def.health_packs.len()),
        ] {
            if count > 0 {
                self.table(rule, &json!((rule == "door" && has_no_keys).then(|| json!({"key": {}}))));
            }
        }
    }

    fn lures(&mut self) {
        let def = self.def;
        for lure in &def.distractions {
            let mut values = values(lure, [("radius", lure.radius)]);
            values["responses"] = self.steps_by_guard(&lure.responses);
            values["noise_at"] = json!(lure.noise_at.map(|at| self.marker(format!("{} noise", lure.id), at)));
            self.map.point(&lure.id, "distraction", lure.at, &values);
        }
        for trigger in &def.triggers {
            let values = json!({"patrols": self.steps_by_guard(&trigger.patrols)});
            self.map.area(&trigger.id, "trigger", &trigger.area, &values);
        }
        if !def.distractions.is_empty() {
            self.table("distraction", &json!({"responses": {}}));
        }
        if !def.triggers.is_empty() {
            self.table("trigger", &Value::Null);
        }
    }

    fn start_and_goals(&mut self) {
        let LevelDef { player, goal, exits, .. } = self.def;
        self.map.point(
            "",
            "start",
            player.start,
            &values(player, [("speed", player.speed), ("radius", player.radius)]),
        );
        for goal in [goal].into_iter().chain(exits) {
            self.map.point("", "goal", goal.at, &values(goal, [("radius", goal.radius)]));
        }
    }

    fn guards(&mut self, stepped: &[&str]) {
        let def = self.def;
        let has_waypoints =
            |guard: &&Guard| !guard.patrol.is_empty() && !stepped.contains(&guard.id.as_str());
        let mut rule = serde_json::Map::new();
        for guard in &def.guards {
            let mut values = values(guard, [("facing", guard.facing), ("speed", guard.speed)]);
            values["intro"] = self.steps(&guard.intro);
            if let Some(random) = &guard.random_patrol {
                values["steps"] =
                    self.steps(&Vec::from_iter(random.stops.iter().copied().map(PatrolStep::move_to)));
                values["random"] = true.into();
                [values["wait"], values["max_wait"]] = random.wait.map(Value::from);
            } else if has_waypoints(&guard) {
                values["route"] = format!("{} stop", guard.id).into();
            } else {
                values["steps"] = self.steps(&guard.patrol);
            }
            for key in ["health", "attack", "back_and_forth", "intro", "random", "max_wait"] {
                rule.extend((!values[key].is_null()).then(|| (key.into(), json!({}))));
            }
            rule.extend(
                (!values["steps"].is_null()).then(|| ("patrol".into(), json!({"property": "steps"}))),
            );
            self.map.point(&guard.id, "guard", guard.at, &values);
        }
        self.map.end_layer("guards", "#d43d2a");
        for guard in def.guards.iter().filter(has_waypoints) {
            for (number, (at, values)) in (1..).zip(waypoints(guard)) {
                self.map.point(&format!("{} stop-{number}", guard.id), "", at, &values);
            }
        }
        self.map.end_layer("routes", "#e8a33d");
        if !rule.is_empty() {
            self.table("guard", &rule.into());
        }
    }

    /// Writes into the mapping what has no place on the map.
    fn tables(&mut self) {
        let def = self.def;
        def.player.weapons.iter().for_each(|weapon| self.table("[weapon]", &values(weapon, [])));
        def.player.noisemakers.iter().for_each(|it| self.table("[noisemaker]", &values(it, [])));
        let (rules, intent) = (json!(def.rules), json!(def.intent));
        for (name, table) in
            [("rules.meter", &rules["meter"]), ("rules.combat", &rules["combat"]), ("intent", &intent)]
        {
            if table.as_object().is_some_and(|table| !table.is_empty()) {
                self.table(name, table);
            }
        }
    }

    /// Adds a table to the mapping, with the members of `values`.
    fn table(&mut self, name: &str, values: &Value) {
        let _ = writeln!(self.mapping, "\n[{name}]");
        for (key, value) in values.as_object().into_iter().flatten().filter(|(key, _)| *key != "meta") {
            if let Ok(value) = toml::Value::try_from(value) {
                let _ = writeln!(self.mapping, "{key} = {value}");
            }
        }
    }

    /// Draws a point for a property to refer to, and returns the reference.
    fn marker(&mut self, name: String, at: Point) -> Value {
        self.map.point(&name, "", at, &Value::Null);
        name.into()
    }

    /// The value of a property that holds `steps`. It is null if there are none.
    fn steps(&self, steps: &[PatrolStep]) -> Value {
        json!((!steps.is_empty()).then(|| self.in_pixels(steps).to_string()))
    }

    fn steps_by_guard(&self, table: &BTreeMap<String, Vec<PatrolStep>>) -> Value {
        let in_pixels = Value::from_iter(table.iter().map(|(guard, steps)| (guard, self.in_pixels(steps))));
        json!((!table.is_empty()).then(|| in_pixels.to_string()))
    }

    fn in_pixels(&self, steps: &[PatrolStep]) -> Value {
        let in_pixels = |mut step: PatrolStep| {
            (step.move_to, step.meta) = (step.move_to.map(|at| self.map.pixel(at.into()).into()), None);
            json!(step)
        };
        steps.iter().cloned().map(in_pixels).collect()
    }
}

/// The values of `element` as a rule takes them, with those of its meter or noise among its own. A level file omits
/// a value that equals its default, but an import would guess a different one, so `explicit` values are added.
fn values<const N: usize>(element: impl serde::Serialize, explicit: [(&str, f64); N]) -> Value {
    let mut json = json!(element);
    if let Some(members) = json.as_object_mut() {
        for inner in ["meter", "noise"] {
            if let Some(Value::Object(inner)) = members.shift_remove(inner) {
                members.extend(inner);
            }
        }
        members.shift_remove("meta");
    }
    explicit.into_iter().for_each(|(key, value)| json[key] = json!(value));
    json
}

/// A guard's patrol as waypoints, each with its properties. A waypoint holds at most a facing and then a
/// wait, so several may be at one place. The last waypoint returns to the guard's place, which makes the
/// route a loop.
fn waypoints(guard: &Guard) -> Vec<(Point, Value)> {
    let mut waypoints = Vec::new();
    let mut at = guard.at;
    let mut values = json!({});
    for step in &guard.patrol {
        if step.move_to.is_some()
            || values.get("wait").is_some()
            || step.face.is_some() && values.get("facing").is_some()
        {
            waypoints.push((at, std::mem::replace(&mut values, json!({}))));
        }
        at = step.move_to.unwrap_or(at);
        step.face.into_iter().for_each(|degrees| values["facing"] = json!(degrees));
        step.wait.into_iter().for_each(|seconds| values["wait"] = json!(seconds));
    }
    let is_closed = at == guard.at && values == json!({});
    waypoints.push((at, values));
    waypoints.extend((!is_closed).then(|| (guard.at, json!({}))));
    waypoints
}
