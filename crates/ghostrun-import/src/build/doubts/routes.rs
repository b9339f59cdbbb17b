//! The doubts about routes that yield nothing, or only a part of what the designer drew.

use ghostrun_world::DoubtKind;
use ghostrun_world::text::{listed, quoted};

use super::guards::synonyms_of;
use crate::build::Builder;
use crate::build::entities::Entity;
use crate::build::property::property;
use crate::build::routes::Route;
use crate::mapping::{Kind, RouteSource};
use crate::names::{normalized, toml_literal};
use crate::scene::Value;
use crate::spelling::has_word;

/// A line with one of these words in its name is meant as a route.
const ROUTE_WORDS: &[&str] = &["route", "patrol", "waypoint"];

impl Builder<'_> {
    /// Doubts the `route` of the guard `id` if any part of it is missing or gives no place.
    pub fn doubt_gaps_in(&mut self, route: &Route, id: &str) {
        let outcome = if route.is_empty() { "the guard stands still" } else { "that is left out" };
        for (gaps, verb, fault) in [
            (&route.dangling, "refers to", "is not in the level"),
            (&route.unusable, "holds", "gives no place"),
        ] {
            if !gaps.is_empty() {
                let (name, gaps) = (quoted(id), listed(gaps.clone()));
                let message = format!("the route of guard {name} {verb} {gaps}, which {fault}, so {outcome}");
                let help = "correct the route in the editor, or route under [guard] in the mapping";
                self.doubt_patrol(DoubtKind::MissingValue, id, message, help);
            }
        }
    }

    /// Doubts the guards who stand still though they seem to be meant to walk. A guard with no route among others who
    /// have one is meant to stand, and so is one whose route was left blank.
    pub(super) fn doubt_missing_routes(&mut self, entities: &[Entity<'_>]) {
        let scene = self.scene;
        let guards = entities.iter().filter(|entity| entity.rule.kind == Kind::Guard && !scene.is_live);
        let guards = Vec::from_iter(guards.map(|guard| (guard, self.routes.of(guard.node, guard.rule))));
        // The places for routes in which some guard has one, or has room for one.
        let mut proven = Vec::from_iter(
            guards
                .iter()
                .filter(|(_, route)| route.is_stated() || route.is_left_blank)
                .map(|(guard, _)| &guard.rule.routes),
        );
        proven.dedup();
        let mut without_a_source = None;
        for (guard, route) in &guards {
            let (rule, values) = (guard.rule, &guard.values);
            if route.is_stated() || values.is_set("stands") || values.get("patrol").is_some() {
                continue;
            }
            let could_be_a_route = |value: &Value| rule.names_its_route || !matches!(value, Value::Flag(_));
            let filled = rule.routes.iter().find_map(|source| {
                let RouteSource::Property { name, .. } = source else { return None };
                property(scene, guard.node, name, rule.names_its_route)
                    .is_some_and(could_be_a_route)
                    .then_some(name)
            });
            let turns =
                ["sweep", "spin"].iter().any(|key| values.number(key).is_some_and(|angle| angle != 0.0));
            without_a_source = without_a_source.or((!route.is_left_blank).then_some(*guard));
            let name = quoted(&guard.id);
            let message = match filled {
                Some(source) => format!(
                    "the property {} of guard {name} gives no route, so the guard stands still",
                    quoted(source)
                ),
                None if rule.names_its_route && !turns && !proven.contains(&&rule.routes) => {
                    format!("no guard has the route that the mapping names, so guard {name} stands still")
                }
                None => {
                    self.doubt_an_unread_route(guard);
                    continue;
                }
            };
            let help = "correct route under [guard] in the mapping, or give the guard a route or the property stands = true";
            self.doubt_patrol(DoubtKind::MissingValue, &guard.id, message, help);
        }
        if let Some(guard) = without_a_source {
            self.doubt_unwalked_routes(guard);
        }
    }

    /// Doubts a `guard` who stands still, and has a property that seems to hold a route and is not read as one.
    fn doubt_an_unread_route(&mut self, guard: &Entity<'_>) {
        let scene = self.scene;
        let is_an_unused_line = |value: &Value| {
            let line = self.routes.node(value, guard.node).filter(|_| matches!(value, Value::Link(_)));
            line.is_some_and(|id| {
                scene.nodes[id].is_drawn_by_points && !self.is_accounted_for[id] && self.is_unexplained(id)
            })
        };
        let is_a_place = |value: &Value| matches!(value, Value::Link(_) | Value::Point(_) | Value::Curve(_));
        let holds_a_route = |(name, value): &(&String, &Value)| {
            is_an_unused_line(value)
                || synonyms_of("route").contains(&normalized(name).as_str())
                    && value.items().iter().any(is_a_place)
        };
        if let Some((source, _)) = scene.nodes[guard.node].properties.iter().find(holds_a_route) {
            let message = format!(
                "guard {} stands still, though its property {} looks like a route",
                quoted(&guard.id),
                quoted(source)
            );
            let help = format!(
                "write route = {{ property = {} }} under [guard] in the mapping",
                toml_literal(source)
            );
            self.doubt_patrol(DoubtKind::MissingValue, &guard.id, message, help);
        }
    }

    /// Doubts each line that is named like a route and has no use, as it may be meant for the standing `guard`.
    fn doubt_unwalked_routes(&mut self, guard: &Entity<'_>) {
        let scene = self.scene;
        for (id, node) in scene.nodes.iter().enumerate() {
            let is_named_a_route =
                || node.classes.iter().chain([&scene.label(id)]).any(|name| has_word(name, ROUTE_WORDS));
            if node.is_drawn_by_points
                && !node.figures.is_empty()
                && self.is_unexplained(id)
                && is_named_a_route()
            {
                let name = scene.label(id);
                let message = format!(
                    "no guard walks {}, which looks like a route, and guard {} stands still",
                    quoted(&name),
                    quoted(&guard.id)
                );
                let help = format!(
                    "point a guard's route at it, or add {{ name = {} }} to the match of [[ignore]] in the mapping",
                    toml_literal(&node.name)
                );
                self.doubt(DoubtKind::MissingValue, &name, message, help);
            }
        }
    }
}
