//! Builds the steps that are not a guard's usual route: stated and random patrols, the responses to distractions,
//! and the patrols that triggers give.

use std::collections::BTreeMap;

use ghostrun_world::text::{number, quoted};
use ghostrun_world::{
    Distraction, DoubtKind, Guard, InputError, LevelDef, PatrolStep, Point, RandomPatrol, Trigger,
};
use serde_json::json;

use super::Builder;
use super::entities::{Entity, no_shape_error, typed};
use super::figures::shape;
use crate::mapping::Kind;
use crate::outline::{convex_hull, merged};
use crate::scene::{Node, Value};

/// The steps of each guard, by the guard's id.
type StepsByGuard = BTreeMap<String, Vec<PatrolStep>>;

impl Builder<'_> {
    /// Adds distractions and triggers, and completes the patrols of the guards, who must be in the level already.
    pub fn add_steps(&mut self, def: &mut LevelDef, entities: &[Entity<'_>]) -> Result<(), InputError> {
        let of = |kind: Kind| entities.iter().filter(move |entity| entity.rule.kind == kind);
        for entity in of(Kind::Distraction) {
            let mut distraction: Distraction = typed(self.json_with_radius(entity, def), entity)?;
            distraction.responses = self.steps_by_guard(entity, "responses", entities)?;
            distraction.noise_at =
                entity.values.get("noise_at").and_then(|at| self.place_or_doubt(at, entity));
            def.distractions.push(distraction);
        }
        for entity in of(Kind::Trigger) {
            self.add_trigger(def, entity, entities)?;
        }
        let responses = def.distractions.iter().map(|distraction| &distraction.responses);
        let others: Vec<_> = responses.chain(def.triggers.iter().map(|trigger| &trigger.patrols)).collect();
        for guard in &mut def.guards {
            let Some(entity) = of(Kind::Guard).find(|entity| entity.id == guard.id) else { continue };
            let has_a_route = guard.intro.iter().chain(&guard.patrol).any(|step| step.move_to.is_some());
            self.set_stated_patrol(guard, entity)?;
            let other_steps = others.iter().filter_map(|steps| steps.get(&guard.id)).flatten();
            let mut steps = guard.intro.iter().chain(&guard.patrol).chain(other_steps);
            let needs_a_speed = steps.any(|step| step.move_to.is_some() && step.speed.is_none());
            if needs_a_speed && !has_a_route && entity.values.get("speed").is_none() {
                guard.speed = self.reference_length;
                let message =
                    format!("the speed of guard {} is a guess: {}", quoted(&guard.id), number(guard.speed));
                self.doubt_patrol(
                    DoubtKind::Guess,
                    &guard.id,
                    message,
                    "set speed under [guard] in the mapping",
                );
            }
        }
        Ok(())
    }

    /// Applies the guard's values `patrol`, `random` and `intro` to the routine that the guard's route gave.
    fn set_stated_patrol(&mut self, guard: &mut Guard, entity: &Entity<'_>) -> Result<(), InputError> {
        let values = &entity.values;
        if let Some(steps) = values.get("patrol") {
            (guard.at, guard.intro) = (entity.at.into(), Vec::new());
            guard.patrol = self.steps(steps, entity)?;
        }
        if values.is_set("random") {
            let mut stops: Vec<Point> = match values.get("patrol") {
                Some(_) => guard.patrol.iter().filter_map(|step| step.move_to).collect(),
                None => self.route_points(entity, false),
            };
            if stops.len() > 2 && stops.first() == stops.last() {
                stops.pop();
            }
            // A guard with no route stands still, and the route's own doubt says why.
            if stops.len() > 1 {
                let mut patrol = RandomPatrol::new(stops);
                let shortest = values.number("wait").unwrap_or(0.0);
                patrol.wait = [shortest, values.number("max_wait").unwrap_or(shortest)];
                (guard.intro, guard.patrol, guard.random_patrol) = (Vec::new(), Vec::new(), Some(patrol));
            }
        }
        if let Some(steps) = values.get("intro") {
            let mut intro = self.steps(steps, entity)?;
            // The steps of a route begin where the guard is placed.
            let end = intro.iter().rev().find_map(|step| step.move_to).unwrap_or(guard.at);
            let is_on_a_route = values.get("patrol").is_none()
                && guard.intro.is_empty()
                && guard.patrol.iter().any(|step| step.move_to.is_some());
            intro.extend((is_on_a_route && end != guard.at).then(|| PatrolStep::move_to(guard.at)));
            guard.intro.splice(0..0, intro);
        }
        Ok(())
    }

    fn add_trigger(
        &mut self,
        def: &mut LevelDef,
        entity: &Entity<'_>,
        entities: &[Entity<'_>],
    ) -> Result<(), InputError> {
        let nodes: Vec<_> = self.scene.subtree(entity.node).iter().map(|&id| &self.scene.nodes[id]).collect();
        let is_the_area = |node: &&&Node| node.is_trigger() || !nodes.iter().any(|node| node.is_trigger());
        let mut outlines = Vec::new();
        for figure in nodes.iter().filter(is_the_area).flat_map(|node| &node.figures) {
            let figure = figure.clone().placed(crate::scene::Pose::from_translation(entity.offset));
            outlines.extend(self.outlines(&figure, None, false)?);
        }
        if outlines.len() > 1 {
            outlines = merged(&outlines);
        }
        if outlines.len() > 1 {
            let message =
                format!("trigger {} is in pieces, so its area is drawn around them", quoted(&entity.id));
            self.doubt(DoubtKind::Approximation, &entity.id, message, "give it one shape");
            outlines = vec![convex_hull(outlines.concat(), 0.0)];
        }
        let area = shape(outlines.pop().ok_or_else(|| no_shape_error(entity))?, &entity.id);
        let patrols = self.steps_by_guard(entity, "patrols", entities)?;
        if patrols.is_empty() {
            let message = format!("trigger {} changes no guard's patrol", quoted(&entity.id));
            let help = "under [trigger] in the mapping, give it patrols, or guards and a route";
            self.doubt(DoubtKind::MissingValue, &entity.id, message, help);
        }
        def.triggers.push(Trigger::new(&entity.id, area, patrols));
        Ok(())
    }

    /// The steps that a trigger or a distraction gives to guards. Its value `key` is a table of steps by guard, or
    /// the steps for all of its `guards`. Without that value, its `guards` follow its route.
    fn steps_by_guard(
        &mut self,
        entity: &Entity<'_>,
        key: &str,
        entities: &[Entity<'_>],
    ) -> Result<StepsByGuard, InputError> {
        let mut stated = Vec::new();
        if let Some(Value::Record(table)) = entity.values.get(key) {
            for (name, steps) in table.iter() {
                stated.push((Value::Text(name.clone()), self.steps(steps, entity)?));
            }
        } else {
            let (steps, lacking) = match entity.values.get(key) {
                Some(steps) => (self.steps(steps, entity)?, "guards"),
                None => (self.steps_of_route(entity), "route"),
            };
            stated.extend(entity.values.references("guards").map(|guard| (guard.clone(), steps.clone())));
            let has_steps = !steps.is_empty() || entity.values.get(key).is_some();
            if has_steps == stated.is_empty() {
                let (noun, lacking) = (entity.rule.kind.noun(), if has_steps { "guards" } else { lacking });
                let message = format!("{noun} {} has no {lacking}, so it sends no guard", quoted(&entity.id));
                let help = format!("give it that property, or set {lacking} under [{noun}] in the mapping");
                self.doubt(DoubtKind::MissingValue, &entity.id, message, help);
                stated.clear();
            }
        }
        let mut by_guard = StepsByGuard::new();
        for (reference, steps) in stated {
            let guards = self.find_or_doubt(&reference, entity, entities, &[Kind::Guard]);
            by_guard.extend(guards.iter().map(|guard| (guard.id.clone(), steps.clone())));
        }
        Ok(by_guard)
    }

    /// The steps along the route of a distraction, which a guard walks once, or of a trigger, which a guard
    /// repeats: as a loop if it is closed, and otherwise back and forth.
    fn steps_of_route(&mut self, entity: &Entity<'_>) -> Vec<PatrolStep> {
        let waypoints = self.route_points(entity, false);
        let mut points = self.route_points(entity, true);
        if entity.rule.kind == Kind::Trigger && points.len() > 2 {
            let is_closed = points.first() == points.last();
            let way_back: Vec<_> = points[1..points.len() - 1].iter().rev().copied().collect();
            if is_closed { points.truncate(points.len() - 1) } else { points.extend(way_back) }
        }
        let wait = entity.values.number("wait").filter(|&seconds| seconds != 0.0);
        let visit = |at: Point| {
            [PatrolStep::move_to(at)]
                .into_iter()
                .chain(wait.filter(|_| waypoints.contains(&at)).map(PatrolStep::wait))
        };
        points.into_iter().flat_map(visit).collect()
    }

    /// The points of the entity's route, and if asked for, those that only follow its curves.
    fn route_points(&mut self, entity: &Entity<'_>, with_curves: bool) -> Vec<Point> {
        let route = self.routes.of(entity.node, entity.rule);
        route.nodes.iter().for_each(|&id| self.report_used(id, "route", &self.scene.label(id)));
        let points = route.points.iter().filter(|point| with_curves || !point.is_on_a_curve);
        points.map(|point| self.to_level(point.at).into()).collect()
    }

    /// Turns a list of steps, whose numbers are converted already, into the level's steps.
    fn steps(&mut self, list: &Value, entity: &Entity<'_>) -> Result<Vec<PatrolStep>, InputError> {
        let mut steps = Vec::new();
        for step in list.items() {
            let Value::Record(members) = step else { continue };
            let json = members.iter().map(|(key, value)| match key.as_str() {
                "move" => Some((key.clone(), json!(self.place_or_doubt(value, entity)?))),
                _ => Some((key.clone(), json!(value.number()))),
            });
            if let Some(json) = json.collect::<Option<serde_json::Map<_, _>>>() {
                steps.push(typed(json.into(), entity)?);
            }
        }
        Ok(steps)
    }

    fn place_or_doubt(&mut self, value: &Value, entity: &Entity<'_>) -> Option<Point> {
        let place = self.place(value, entity);
        if place.is_none() {
            let (noun, name) = (entity.rule.kind.noun(), quoted(&entity.id));
            let message =
                format!("{noun} {name} refers to {}, which is no place in the level", value.described());
            let help = "write a point such as [64, 32], or the name of a thing in the level";
            self.doubt(DoubtKind::MissingValue, &entity.id, message, help);
        }
        place.map(Into::into)
    }
}
