//! A guard's colliders, as the round body that the player must keep clear of.

use ghostrun_world::geometry::{Polygon, Vec2};
use ghostrun_world::text::{quoted, rough};
use ghostrun_world::{Guard, InputError, LevelDef};

use super::Builder;
use super::roles::Role;
use super::things::Thing;
use crate::outline::Outline;

/// The share of its radius by which a circle's outline may lie inside it.
const FLATTENING: f64 = 0.005;

impl Builder<'_> {
    /// The body is the least circle around the guard's own point that holds his colliders, so it holds them however he turns.
    pub fn give_a_body(
        &mut self,
        guard: &mut Guard,
        thing: &Thing<'_>,
        def: &LevelDef,
    ) -> Result<(), InputError> {
        if thing.values.get("body_radius").is_some() {
            return Ok(());
        }
        let (centre, outlines) = (self.place(self.scene.nodes[thing.node].at()), self.colliders(thing)?);
        let distances = outlines.iter().flatten().map(|it| it.distance(centre));
        let Some(outer) = distances.reduce(f64::max) else { return Ok(()) };
        let depth =
            |it: Polygon| it.contains(centre, 0.0).then(|| it.nearest_on_outline(centre).distance(centre));
        let inner = outlines.into_iter().filter_map(|it| depth(Polygon::new(it))).fold(0.0, f64::max);
        // A circle's corners lie on it. That is enough if it is centred, but off centre it may bulge out between them.
        let is_round = inner >= (1.0 - 1.2 * FLATTENING) * outer;
        let radius = if is_round { outer } else { outer * (1.0 + FLATTENING) };
        guard.body_radius = self.tidy(Vec2::splat(radius)).x;
        if is_round {
            self.report.used.add("guard body_radius from his collider", &thing.id);
        } else {
            self.report.used.add("guard body_radius from the circle around his collider", &thing.id);
            self.keep_within_reach(guard, inner, def);
        }
        Ok(())
    }

    /// From above, those that stop the player.
    fn colliders(&mut self, thing: &Thing<'_>) -> Result<Vec<Outline>, InputError> {
        let (scene, band, mut outlines) = (self.scene, self.storey.as_ref().map(|it| it.band), Vec::new());
        for id in scene.downwards(thing.node) {
            let node = &scene.nodes[id];
            let Some(body) = node.body.filter(|it| it.is_solid && !node.figures.is_empty()) else { continue };
            let known = outlines.len();
            if !matches!(self.roles.of[id], Role::Ignored) && body.layers & self.stops_the_player != 0 {
                for figure in &node.figures {
                    outlines.extend(self.outlines(figure, band, true)?);
                }
            }
            if outlines.len() == known {
                self.report.ignored.add("a collider of a guard that does not stop the player", &thing.id);
            }
        }
        Ok(outlines)
    }

    /// The circle may keep the player out of reach, where the collider lets him come as near as `inner`. The reach then
    /// grows by as much as the circle adds.
    fn keep_within_reach(&mut self, guard: &mut Guard, inner: f64, def: &LevelDef) {
        let reach = guard.takedown_radius.unwrap_or(def.rules.takedown_radius);
        let spare = reach - def.player.radius;
        if !guard.invulnerable && inner < spare && spare <= guard.body_radius {
            let longer = self.tidy(Vec2::splat(reach + guard.body_radius - inner)).x;
            guard.takedown_radius = Some(longer);
            self.warn(format!(
                "the collider of guard {} is no circle around him, so his takedown_radius is raised from {} to {} to reach past the circle that holds it; give him a body_radius to say otherwise",
                quoted(&guard.id),
                rough(reach),
                rough(longer)
            ));
        }
    }
}
