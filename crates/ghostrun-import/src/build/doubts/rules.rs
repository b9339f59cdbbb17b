//! Doubts about what a mapping asks for and does not get: a rule that matches nothing, and a property or a route that
//! yields nothing.

use std::ptr;

use ghostrun_world::DoubtKind;
use ghostrun_world::text::quoted;

use crate::Options;
use crate::build::Builder;
use crate::build::entities::Entity;
use crate::build::roles::Role;
use crate::build::values::property;
use crate::mapping::{Kind, RouteSource, Rule};
use crate::names::toml_literal;
use crate::scene::{NodeId, Value};
use crate::spelling::has_word;

/// A line with one of these words in its name is meant as a route.
const ROUTE_WORDS: &[&str] = &["route", "patrol", "waypoint"];

impl Builder<'_> {
    pub(super) fn doubt_unmatched_rules(&mut self, options: &Options) {
        for rule in self.mapping.rules.iter().filter(|rule| !rule.is_optional && rule.place.is_none()) {
            let is_replaced = rule.fallback.is_some()
                || rule.kind == Kind::Start && options.start.is_some()
                || rule.kind == Kind::Goal && options.goal.is_some();
            let name = rule.kind.name();
            let problem = match rule.origin() {
                _ if is_replaced => continue,
                Some(origin) if !self.roles.matched_lines.contains(&origin) => {
                    format!("the {name} rule on {origin} of the mapping matches nothing")
                }
                Some(origin) if rule.kind.is_an_obstacle() && !self.report.used.states(&rule.kind.noun()) => {
                    format!("the {name} rule on {origin} of the mapping matches nothing that blocks")
                }
                // A rule with no `match` that sets nothing only says which names to look for, as a convention does.
                None if !rule.settings.is_empty() && !self.is_applied(rule) => {
                    format!(
                        "the {name} rule of the mapping has no match, and nothing here is called {}",
                        quoted(name)
                    )
                }
                _ => continue,
            };
            let help = "correct the rule's match, or if some levels have no such thing, add optional = true to the rule";
            self.doubt(DoubtKind::UnmatchedRule, name, problem, help);
        }
    }

    /// Whether `rule` gives some node its role.
    fn is_applied(&self, rule: &Rule) -> bool {
        self.roles.of.iter().any(|role| match role {
            Role::Entity(found) => found.kind() == rule.kind,
            Role::Area(matches) => matches.iter().any(|found| found.kind() == rule.kind),
            _ => false,
        })
    }

    /// Doubts the properties that the mapping names and that give no value.
    pub(super) fn doubt_missing_values(&mut self, entities: &[Entity<'_>]) {
        let scene = self.scene;
        let missing = std::mem::take(&mut self.missing_values);
        for (problem, names) in &missing {
            for name in names {
                let help = "correct the property's name in the mapping, or give it a default there";
                self.doubt(DoubtKind::MissingValue, name, format!("for {}, {problem}", quoted(name)), help);
            }
        }
        for rule in &self.mapping.rules {
            let things = Vec::from_iter(entities.iter().filter(|entity| ptr::eq(entity.rule, rule)));
            for (key, setting) in rule.settings.iter().filter(|_| !things.is_empty()) {
                let Some(source) = setting.property.as_deref().filter(|_| !setting.ignores_properties) else {
                    continue;
                };
                // An engine's file or script declares every property. Elsewhere a default stands in for one that
                // the designer did not need to add.
                let may_be_absent = setting.default.is_some() && !scene.editor.is_an_engine();
                let is_reported = missing.keys().any(|problem| problem.contains(&quoted(source)));
                let is_declared = |entity: &&Entity<'_>| {
                    if !setting.of.is_empty() {
                        return self.property_for(entity.node, setting, source).is_some();
                    }
                    let waypoints =
                        (rule.kind == Kind::Guard).then(|| self.routes.of(entity.node, rule).nodes);
                    [entity.node]
                        .into_iter()
                        .chain(waypoints.into_iter().flatten())
                        .any(|id| self.declares(id, source))
                };
                if !may_be_absent && !is_reported && !things.iter().any(is_declared) {
                    let noun = rule.kind.noun();
                    let message = format!(
                        "the mapping takes {key} from the property {}, which no {noun} has",
                        quoted(source)
                    );
                    let help = format!(
                        "correct the property's name under [{}] in the mapping, or give {key} a plain value there",
                        rule.kind.name()
                    );
                    self.doubt(DoubtKind::MissingValue, source, message, help);
                }
            }
        }
    }

    /// Whether the node or a part of it has the property `name`, even if it is left blank.
    fn declares(&self, id: NodeId, name: &str) -> bool {
        let scene = self.scene;
        property(scene, id, name, true).is_some()
            || scene.subtree(id).into_iter().any(|part| scene.nodes[part].properties.stated(name).is_some())
    }

    /// Doubts the guards who stand still though they seem to be meant to walk.
    pub(super) fn doubt_missing_routes(&mut self, entities: &[Entity<'_>]) {
        let scene = self.scene;
        let guards = entities
            .iter()
            .filter(|entity| entity.rule.kind == Kind::Guard && !entity.values.is_set("stands"));
        let (standing, walking): (Vec<_>, Vec<_>) = guards.partition(|guard| {
            let route = self.routes.of(guard.node, guard.rule);
            route.points.is_empty() && !route.is_wall_to_wall && route.dangling.is_empty()
        });
        // A guard whose route is left blank stands in the game too. One with no place for a route may have lost it.
        let mut without_a_source = None;
        for guard in &standing {
            let rule = guard.rule;
            let properties = || {
                rule.routes.iter().filter_map(|source| match source {
                    RouteSource::Property { name, .. } => Some(name.as_str()),
                    _ => None,
                })
            };
            let could_be_a_route = |value: &Value| rule.names_its_route || !matches!(value, Value::Flag(_));
            let filled = properties().find(|name| {
                property(scene, guard.node, name, rule.names_its_route).is_some_and(could_be_a_route)
            });
            let is_left_blank = properties().any(|name| self.declares(guard.node, name));
            without_a_source = without_a_source.or((!is_left_blank).then_some(guard));
            let name = quoted(&guard.id);
            let message = match filled {
                Some(source) => format!(
                    "the property {} of guard {name} gives no route, so the guard stands still",
                    quoted(source)
                ),
                // Some guards may be meant to stand, but not all of those for which a rule says where the route is.
                None if rule.names_its_route
                    && !is_left_blank
                    && !walking.iter().any(|other| other.rule.routes == rule.routes) =>
                {
                    format!(
                        "the route that the mapping names gives nothing for guard {name}, so the guard stands still"
                    )
                }
                None => continue,
            };
            let help = "correct route under [guard] in the mapping, or give the guard a route or the property stands = true";
            self.doubt_patrol(DoubtKind::MissingValue, &guard.id, message, help);
        }
        let Some(guard) = without_a_source else { return };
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
