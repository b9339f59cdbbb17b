//! Doubts about what a mapping asks for and does not get: a rule that matches nothing, and a property that
//! yields nothing.

use std::collections::HashSet;
use std::ptr;

use ghostrun_world::DoubtKind;
use ghostrun_world::text::{printable, quoted};

use super::guards::synonyms_of;
use crate::Options;
use crate::build::Builder;
use crate::build::entities::Entity;
use crate::build::property::property;
use crate::build::roles::Role;
use crate::mapping::{Kind, Rule, Unsure};
use crate::names::normalized;
use crate::scene::{NodeId, Scene};
use crate::source::file_name;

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
                // But a claim that finds nothing would pass unchecked.
                None if (!rule.settings.is_empty() || rule.kind.is_a_claim()) && !self.is_applied(rule) => {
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

    /// Doubts what the mapping says that it is unsure of, except in the rules that match nothing here.
    pub(super) fn doubt_what_is_unsure(&mut self) {
        let mapping = self.mapping;
        let is_used =
            |rule: &&Rule| rule.origin().is_none_or(|origin| self.roles.matched_lines.contains(&origin));
        let of_rules = mapping.rules.iter().filter(is_used).flat_map(|rule| {
            rule.unsure.iter().map(|unsure| (format!("{}.{}", rule.kind.name(), unsure.name), unsure))
        });
        let of_the_mapping = mapping.unsure.iter().map(|unsure| (unsure.name.clone(), unsure));
        let mut all = Vec::from_iter(of_rules.chain(of_the_mapping));
        // An override repeats the entries of its rule.
        let mut seen = HashSet::new();
        all.retain(|(name, unsure)| seen.insert((name.clone(), &unsure.file, unsure.line)));
        for (name, Unsure { reason, line, file, .. }) in all {
            let message = format!("the mapping is unsure of {}: {}", printable(&name), printable(reason));
            let file = file.as_deref().map_or("the mapping".into(), |file| quoted(&file_name(file)));
            let help =
                format!("check this in the game, correct what is wrong, and delete line {line} of {file}");
            self.doubt(DoubtKind::Guess, &name, message, help);
        }
    }

    /// Doubts each pattern in `levels` that would apply to this level if it were spelt a little differently.
    pub(super) fn doubt_misspelt_levels(&mut self) {
        for pattern in &self.mapping.misspelt_levels {
            let level = quoted(&self.scene.nodes[Scene::ROOT].name);
            let message = format!(
                "{} in the mapping's levels is nearly {level}, but as it is spelt it does not apply here",
                quoted(pattern)
            );
            self.doubt(DoubtKind::NearMiss, pattern, message, format!("spell it {level} in the mapping"));
        }
    }

    /// Whether some node is of the kind of `rule`.
    fn is_applied(&self, rule: &Rule) -> bool {
        self.roles.claims.iter().any(|(_, claim)| claim.kind == rule.kind)
            || self.roles.of.iter().any(|role| match role {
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
            let is_read = |key: &str| !things.is_empty() && !self.is_recorded(rule, key);
            for (key, setting) in Vec::from_iter(rule.settings.iter().filter(|(key, _)| is_read(key))) {
                let Some(source) = setting.property.as_deref().filter(|_| !setting.ignores_properties) else {
                    continue;
                };
                // An engine's file or script declares every property. Elsewhere a default stands in for one that
                // the designer did not need to add, unless the things have that value under another name.
                let has_a_synonym = |thing: &&Entity<'_>| {
                    let mut names =
                        scene.nodes[thing.node].properties.iter().map(|(name, _)| normalized(name));
                    names.any(|name| synonyms_of(key).contains(&name.as_str()))
                };
                let may_be_absent = setting.default.is_some()
                    && !scene.editor.is_an_engine()
                    && !things.iter().any(has_a_synonym);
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
}
