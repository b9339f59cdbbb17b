//! Builds the player's start and the goals, from the scene's entities or from a fallback.

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{listed, number, quoted};
use ghostrun_world::{Goal, InputError, LevelDef};
use serde_json::json;

use super::Builder;
use super::entities::Entity;
use super::figures::inner_circle;
use crate::mapping::{Fallback, Kind};
use crate::scene::{Node, Scene};

impl<'a> Builder<'a> {
    /// The entities of `kind`, which is the start or the goal, and the fallback that replaces them if there
    /// is one. A place that is `given` in the options always replaces them. The mapping's `otherwise` does
    /// only if the file has none.
    fn entities_or_fallback<'t>(
        &mut self,
        kind: Kind,
        entities: &'t [Entity<'a>],
        given: Option<[f64; 2]>,
    ) -> (Vec<&'t Entity<'a>>, Option<Fallback>) {
        let found: Vec<_> = entities.iter().filter(|entity| entity.rule.kind == kind).collect();
        let is_real = found.iter().any(|entity| !self.scene.nodes[entity.node].is_synthetic);
        let fallback = self
            .mapping
            .rules
            .iter()
            .filter(|rule| rule.kind == kind && !is_real)
            .find_map(|rule| rule.fallback);
        let stated = self.mapping.stated_start().filter(|_| kind == Kind::Start);
        let replacement = given.or(stated).map(Fallback::At).or(fallback);
        let source = if given.is_some() { format!("--{}", kind.name()) } else { "the mapping".into() };
        match replacement {
            Some(Fallback::At([x, y])) => self
                .report
                .defaulted
                .add(format!("{} at ({}, {}), by {source}", kind.name(), number(x), number(y)), ""),
            Some(Fallback::Anywhere) => self.report.defaulted.add("goal anywhere, by the mapping", ""),
            None if is_real => {
                found.iter().for_each(|entity| self.report_used(entity.node, kind.name(), &entity.id))
            }
            None => found.iter().for_each(|entity| {
                self.report.defaulted.add(
                    format!("{0}, picked as the file has none; choose one with --{0} X,Y", kind.name()),
                    &entity.id,
                )
            }),
        }
        (found, replacement)
    }

    /// Sets the player's start and values, and notes which physics layers block the player.
    pub fn add_start(
        &mut self,
        def: &mut LevelDef,
        entities: &[Entity<'a>],
        given: Option<[f64; 2]>,
    ) -> Result<(), InputError> {
        let (found, replacement) = self.entities_or_fallback(Kind::Start, entities, given);
        if found.len() > 1 && replacement.is_none() {
            let problem = format!(
                "the level has {} starts: {}",
                found.len(),
                listed(found.iter().map(|entity| quoted(&entity.id)))
            );
            return Err(InputError::new(
                problem,
                "pick one with match under [start] in a mapping, or give --start X,Y",
            ));
        }
        let rule = self.mapping.rules.iter().find(|rule| rule.kind == Kind::Start);
        let (mut json, name) = match (found.first(), rule) {
            (Some(entity), _) => (entity.values.json(), entity.id.as_str()),
            (None, Some(rule)) if replacement.is_some() => (self.values(Scene::ROOT, rule, "")?.json(), ""),
            _ => return Err(missing(Kind::Start)),
        };
        let colliders = found.first().map_or(Vec::new(), |entity| self.footprints(entity, Node::is_solid));
        let body = colliders.first().map(|outline| inner_circle(outline));
        let at = match replacement {
            Some(Fallback::At(place)) => self.frame.to_level(place).into(),
            _ => body.map_or(found[0].at, |(centre, _)| self.round_off(centre)),
        };
        if let Some((_, radius)) = body.filter(|_| json.get("radius").is_none()) {
            // A circle's polygon lies a little inside it, so round to two digits if that recovers the
            // circle's radius.
            json["radius"] = json!(
                format!("{radius:.1e}")
                    .parse::<f64>()
                    .ok()
                    .filter(|rounded| (rounded / radius - 1.0).abs() < 0.006)
                    .unwrap_or(radius)
            );
            self.report.used.add("start radius from its collider", name);
            self.measure_player(found[0], &colliders, json["visible_radius"].as_f64().unwrap_or(0.0));
        }
        // A player with no size would slip through the cracks that single precision leaves between an
        // engine's walls.
        let radius = if self.scene.editor.is_an_engine() { self.reference_length / 100.0 } else { 0.0 };
        self.set_default(&mut json, "start", "radius", radius, name);
        self.set_default(&mut json, "start", "speed", self.reference_length, name);
        json["start"] = json!(at.to_array());
        def.player = serde_json::from_value(json)
            .map_err(|error| InputError::new(error.to_string(), "check the start's values"))?;
        self.player_mask =
            self.scene.collision_mask(found.iter().map(|entity| entity.node)).unwrap_or(u32::MAX);
        Ok(())
    }

    /// The offset from the origin of the `player`'s node to the centre of his collider, which is the point that a level
    /// and its plans follow.
    pub fn player_offset(&self, player: &Entity<'_>) -> Vec2 {
        let colliders = self.footprints(player, Node::is_solid);
        colliders.first().map_or(Vec2::ZERO, |outline| self.round_off(inner_circle(outline).0 - player.at))
    }

    /// Sets the goal. Any further goals become the level's `exits`.
    pub fn add_goals(
        &mut self,
        def: &mut LevelDef,
        entities: &[Entity<'a>],
        given: Option<[f64; 2]>,
    ) -> Result<(), InputError> {
        let bounds = Rect::from_corners(def.bounds);
        let goal = |at: Vec2, radius: f64, through_walls: bool| {
            let mut goal = Goal::new(at.into());
            goal.radius = radius;
            goal.through_walls = through_walls;
            goal
        };
        let goals: Vec<_> = match self.entities_or_fallback(Kind::Goal, entities, given) {
            (_, Some(Fallback::At(place))) => vec![goal(self.frame.to_level(place).into(), 0.0, false)],
            (_, Some(Fallback::Anywhere)) => {
                vec![goal(def.player.start.into(), bounds.size().length().ceil(), true)]
            }
            (found, None) => {
                let goals = |entity: &&Entity<'_>| {
                    let circles = Some(self.touch_circles(entity, def.player.radius))
                        .filter(|circles| !circles.is_empty());
                    let stated = entity.values.number("radius");
                    let through_walls = entity.values.is_set("through_walls");
                    circles
                        .unwrap_or(vec![(entity.at, 0.0)])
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

/// The error for a level with no start or no goal.
pub fn missing(kind: Kind) -> InputError {
    let name = kind.name();
    InputError::new(
        format!("the level has no {name}"),
        format!(
            "add an object called \"{name}\", give --{name} X,Y, or say which it is in a mapping, which `ghostrun import FILE --suggest` drafts"
        ),
    )
}
