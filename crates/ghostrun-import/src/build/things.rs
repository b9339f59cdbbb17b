//! Things that stand at one place and have an id: gathering them, and the start and the goal among them.

use std::collections::HashSet;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{listed, number, quoted};
use ghostrun_world::{Goal, InputError, LevelDef};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::Builder;
use super::figures::inner_circle;
use super::roles::Role;
use super::values::Values;
use crate::limits;
use crate::mapping::{Kind, Otherwise, Rule};
use crate::outline::{Outline, hull};
use crate::scene::{Node, NodeId, Scene, Vec3};

/// Leaves room within the limit of an id for what makes it unique.
const LONGEST_NAME: usize = 90;

pub struct Thing<'a> {
    pub node: NodeId,
    pub rule: &'a Rule,
    /// No other thing has it.
    pub id: String,
    /// What it would be called if no other thing were.
    pub name: String,
    pub values: Values,
    pub at: Vec2,
    /// For a tile, from the node's own cell to this thing's.
    pub shift: Vec3,
}

impl Thing<'_> {
    pub fn json(&self) -> Json {
        let mut json = self.values.json();
        (json["id"], json["at"]) = (json!(self.id), json!(self.at.to_array()));
        json
    }
}

pub fn typed<T: DeserializeOwned>(json: Json, thing: &Thing<'_>) -> Result<T, InputError> {
    serde_json::from_value(json).map_err(|error| {
        let help =
            format!("give it that property, or set it under [{}] in the mapping", thing.rule.kind.name());
        InputError::new(format!("{} {}: {error}", thing.rule.kind.noun(), quoted(&thing.id)), help)
    })
}

impl<'a> Builder<'a> {
    pub fn things(&mut self) -> Result<Vec<Thing<'a>>, InputError> {
        let (scene, mut things, mut ids) = (self.scene, Vec::new(), HashSet::new());
        for (node, rule) in Vec::from_iter(self.roles.things()) {
            let label: String = scene.label(node).chars().take(LONGEST_NAME).collect();
            let label = if label.is_empty() { rule.kind.noun() } else { label };
            if let Some(height) =
                self.storey.as_ref().and_then(|it| it.other_height(scene, scene.nodes[node].at()))
            {
                if self.mapping.space.floor.is_none() {
                    return Err(
                        self.on_another_storey(&format!("{} {}", rule.kind.noun(), quoted(&label)), height)
                    );
                }
                self.note_ignored(node, "on another storey");
                continue;
            }
            let values = self.values(node, rule, &label)?;
            for (index, shift) in scene.nodes[node].shifts().into_iter().enumerate() {
                // A tile has no name, so it is found in the editor by its cell.
                let by_cell = scene.nodes[node].stamp.as_ref().map(|it| {
                    format!("{} at {},{}", rule.kind.noun(), it.cells[index][0], it.cells[index][1])
                });
                let name = values
                    .word("id")
                    .map(|it| it.chars().take(LONGEST_NAME).collect())
                    .or(by_cell)
                    .unwrap_or(label.clone());
                limits::check(
                    things.len(),
                    ghostrun_world::limits::GUARDS,
                    "guards, goals, doors and the like",
                )?;
                let holder = scene.nodes[node]
                    .parent
                    .map(|it| scene.label(it))
                    .filter(|it| *it != name && it.len() <= LONGEST_NAME);
                let others = holder.map(|it| format!("{it}/{name}")).filter(|_| scene.editor.is_an_engine());
                let id = [name.clone()].into_iter().chain(others).find(|it| !ids.contains(it));
                let id = id.unwrap_or_else(|| {
                    (things.len()..)
                        .map(|it| format!("{name} #{it}"))
                        .find(|it| !ids.contains(it))
                        .unwrap_or_default()
                });
                ids.insert(id.clone());
                let at = self.place(scene.nodes[node].at() + shift);
                things.push(Thing { node, rule, id, name: name.clone(), values: values.clone(), at, shift });
            }
        }
        for thing in things.iter().filter(|it| !matches!(it.rule.kind, Kind::Start | Kind::Goal)) {
            self.note_use(thing.node, thing.rule.kind.noun(), &thing.id);
        }
        Ok(things)
    }

    pub fn on_another_storey(&self, what: &str, height: f64) -> InputError {
        let floor = number(self.storey.as_ref().map_or(0.0, |it| it.floor));
        InputError::new(
            format!(
                "{what} is on another storey: at y = {}, where the floor is at y = {floor}",
                number(height)
            ),
            format!(
                "a level is one storey; to take this one alone, set floor = {floor} under [space] in the mapping"
            ),
        )
    }

    /// From above, each shape in a thing that `is_wanted`.
    fn footprints(&self, thing: &Thing<'_>, is_wanted: impl Fn(&Node) -> bool) -> Vec<Outline> {
        let ids = self
            .scene
            .downwards(thing.node)
            .into_iter()
            .filter(|&it| !matches!(self.roles.of[it], Role::Ignored));
        let footprint = |node: &Node| {
            hull(
                node.figures
                    .iter()
                    .flat_map(|it| it.points())
                    .map(|&it| self.place(it + thing.shift))
                    .collect(),
                0.0,
            )
        };
        ids.map(|it| &self.scene.nodes[it])
            .filter(|it| is_wanted(it))
            .map(footprint)
            .filter(|it| !it.is_empty())
            .collect()
    }

    /// One outline around them all, such as the two leaves of a door.
    pub fn footprint(&self, thing: &Thing<'_>, is_wanted: impl Fn(&Node) -> bool) -> Option<Outline> {
        Some(hull(self.footprints(thing, is_wanted).concat(), 0.0)).filter(|it| !it.is_empty())
    }

    /// The circles in which the player's centre touches a thing, one for each of its shapes.
    pub fn reaches(&self, thing: &Thing<'_>, player_radius: f64) -> Vec<(Vec2, f64)> {
        let is_engine = self.scene.editor.is_an_engine();
        let triggers = Some(self.footprints(thing, Node::is_trigger)).filter(|it| !it.is_empty());
        let outlines =
            triggers.unwrap_or_else(|| self.footprints(thing, |it| it.body.is_some() == is_engine));
        let circle = |(middle, radius): (Vec2, f64)| {
            (
                self.tidy(middle),
                self.tidy(Vec2::splat(radius + if is_engine { player_radius } else { 0.0 })).x,
            )
        };
        outlines.iter().map(|it| circle(inner_circle(it))).collect()
    }

    /// The things of a `kind` that the file has, unless a place is `given`, or else a stand-in for one.
    fn ends<'t>(
        &mut self,
        kind: Kind,
        things: &'t [Thing<'a>],
        given: Option<[f64; 2]>,
    ) -> (Vec<&'t Thing<'a>>, Option<Otherwise>) {
        let found: Vec<_> = things.iter().filter(|it| it.rule.kind == kind).collect();
        let is_real = found.iter().any(|it| !self.scene.nodes[it.node].is_a_guess);
        let otherwise =
            self.mapping.rules.iter().filter(|it| it.kind == kind && !is_real).find_map(|it| it.otherwise);
        let stand_in = given.map(Otherwise::At).or(otherwise);
        let source = if given.is_some() { format!("--{}", kind.name()) } else { "the mapping".into() };
        match stand_in {
            Some(Otherwise::At([x, y])) => self
                .report
                .defaulted
                .add(format!("{} at ({}, {}), by {source}", kind.name(), number(x), number(y)), ""),
            Some(Otherwise::Anywhere) => self.report.defaulted.add("goal anywhere, by the mapping", ""),
            None if is_real => found.iter().for_each(|it| self.note_use(it.node, kind.name(), &it.id)),
            None => found.iter().for_each(|it| {
                self.report.defaulted.add(
                    format!("{0}, picked as the file has none; choose one with --{0} X,Y", kind.name()),
                    &it.id,
                )
            }),
        }
        (found, stand_in)
    }

    pub fn add_start(
        &mut self,
        def: &mut LevelDef,
        things: &[Thing<'a>],
        given: Option<[f64; 2]>,
    ) -> Result<(), InputError> {
        let (found, stand_in) = self.ends(Kind::Start, things, given);
        if found.len() > 1 && stand_in.is_none() {
            let problem = format!(
                "the level has {} starts: {}",
                found.len(),
                listed(found.iter().map(|it| quoted(&it.id)))
            );
            return Err(InputError::new(
                problem,
                "pick one with match under [start] in a mapping, or give --start X,Y",
            ));
        }
        let rule = self.mapping.rules.iter().find(|it| it.kind == Kind::Start);
        let (mut json, name) = match (found.first(), rule) {
            (Some(thing), _) => (thing.values.json(), thing.id.as_str()),
            (None, Some(rule)) if stand_in.is_some() => (self.values(Scene::ROOT, rule, "")?.json(), ""),
            _ => return Err(missing(Kind::Start)),
        };
        let body = found
            .first()
            .and_then(|it| self.footprints(it, Node::is_solid).first().map(|it| inner_circle(it)));
        let at = match stand_in {
            Some(Otherwise::At(place)) => self.frame.to_level(place).into(),
            _ => body.map_or(found[0].at, |it| self.tidy(it.0)),
        };
        if let Some((_, radius)) = body.filter(|_| json.get("radius").is_none()) {
            // A circle's outline is a little inside it.
            json["radius"] = json!(
                format!("{radius:.1e}")
                    .parse::<f64>()
                    .ok()
                    .filter(|it| (it / radius - 1.0).abs() < 0.006)
                    .unwrap_or(radius)
            );
            self.report.used.add("start radius from its collider", name);
        }
        // With no size, a player would slip through the cracks that single precision leaves between walls.
        let radius = if self.scene.editor.is_an_engine() { self.stride / 100.0 } else { 0.0 };
        self.assume(&mut json, "start", "radius", radius, name);
        self.assume(&mut json, "start", "speed", self.stride, name);
        json["start"] = json!(at.to_array());
        def.player = serde_json::from_value(json)
            .map_err(|error| InputError::new(error.to_string(), "check the start's values"))?;
        let solids = found
            .iter()
            .flat_map(|it| self.scene.downwards(it.node))
            .filter_map(|it| self.scene.nodes[it].body);
        self.stops_the_player =
            solids.filter(|it| it.is_solid).map(|it| it.stopped_by).reduce(|a, b| a | b).unwrap_or(u32::MAX);
        Ok(())
    }

    pub fn add_goals(
        &mut self,
        def: &mut LevelDef,
        things: &[Thing<'a>],
        given: Option<[f64; 2]>,
    ) -> Result<(), InputError> {
        let bounds = Rect::from_corners(def.bounds);
        let goal = |at: Vec2, radius: f64, through_walls: bool| {
            let mut goal = Goal::new(at.into());
            (goal.radius, goal.through_walls) = (radius, through_walls);
            goal
        };
        let goals: Vec<_> = match self.ends(Kind::Goal, things, given) {
            (_, Some(Otherwise::At(place))) => vec![goal(self.frame.to_level(place).into(), 0.0, false)],
            (_, Some(Otherwise::Anywhere)) => {
                vec![goal(def.player.start.into(), bounds.size().length().ceil(), true)]
            }
            (found, None) => {
                let goals = |thing: &&Thing<'_>| {
                    let circles = Some(self.reaches(thing, def.player.radius)).filter(|it| !it.is_empty());
                    let (stated, through_walls) =
                        (thing.values.number("radius"), thing.values.is_set("through_walls"));
                    circles
                        .unwrap_or(vec![(thing.at, 0.0)])
                        .into_iter()
                        .map(move |(at, radius)| goal(at, stated.unwrap_or(radius), through_walls))
                };
                found.iter().flat_map(goals).collect()
            }
        };
        let mut goals = goals.into_iter();
        def.goal = goals.next().ok_or_else(|| missing(Kind::Goal))?;
        def.exits = goals.collect();
        Ok(())
    }
}

pub fn missing(kind: Kind) -> InputError {
    let name = kind.name();
    InputError::new(
        format!("the level has no {name}"),
        format!(
            "add an object called \"{name}\", give --{name} X,Y, or say which it is in a mapping, which `ghostrun import FILE --suggest` drafts"
        ),
    )
}
