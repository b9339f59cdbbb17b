//! The doubts about routes that yield nothing, or only a part of what the designer drew.

use std::collections::BTreeMap;

use ghostrun_world::DoubtKind;
use ghostrun_world::text::{listed, quoted};

use super::Builder;
use super::entities::Entity;
use super::routes::Route;
use crate::mapping::Kind;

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

    /// Doubts the guards whose route the mapping names, if no guard has anything there. A guard with no route among
    /// others who have one is meant to stand, and so is one whose route was left blank.
    pub fn doubt_routes_that_no_guard_has(&mut self, entities: &[Entity<'_>]) {
        // For each source, the guards who look for a route there. It is `None` once a guard has found something.
        let mut seekers = BTreeMap::<String, Option<Vec<&str>>>::new();
        for guard in
            entities.iter().filter(|entity| entity.rule.kind == Kind::Guard && entity.rule.names_its_route)
        {
            let route = self.routes.of(guard.node, guard.rule);
            let has_a_trace = route.is_left_blank || !route.dangling.is_empty() || !route.unusable.is_empty();
            let turns = |key: &str| guard.values.number(key).is_some_and(|angle| angle != 0.0);
            let guards = seekers.entry(format!("{:?}", guard.rule.routes)).or_insert(Some(Vec::new()));
            if !route.is_empty() || has_a_trace {
                *guards = None;
            } else if let Some(guards) = guards.as_mut()
                && !(guard.values.is_set("stands") || turns("sweep") || turns("spin"))
            {
                guards.push(&guard.id);
            }
        }
        for id in seekers.into_values().flatten().flatten() {
            let message = format!(
                "no guard has the route that the mapping names, so guard {} stands still",
                quoted(id)
            );
            let help = "correct route under [guard] in the mapping, or set stands = true for a guard who has no route";
            self.doubt_patrol(DoubtKind::MissingValue, id, message, help);
        }
    }
}
