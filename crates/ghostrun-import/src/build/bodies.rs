//! Turns a guard's colliders into the guard's `body_radius`: the circle that the player must keep clear of.

use ghostrun_world::geometry::{Polygon, Vec2};
use ghostrun_world::text::{quoted, rough};
use ghostrun_world::{DoubtKind, Guard, InputError, LevelDef};

use super::Builder;
use super::entities::Entity;
use super::roles::Role;
use crate::outline::Outline;

/// How far inside a circle the sides of its polygon may lie, as a fraction of the radius.
const CIRCLE_ERROR: f64 = 0.005;

impl Builder<'_> {
    /// Sets `body_radius`, unless it is given. The body is the smallest circle around the guard's position
    /// that holds the colliders, so it holds them at any facing.
    pub fn set_body_radius(
        &mut self,
        guard: &mut Guard,
        entity: &Entity<'_>,
        def: &LevelDef,
    ) -> Result<(), InputError> {
        if entity.values.get("body_radius").is_some() {
            return Ok(());
        }
        let centre = self.to_level(self.scene.nodes[entity.node].at());
        let outlines = self.colliders(entity)?;
        let distances = outlines.iter().flatten().map(|corner| corner.distance(centre));
        let Some(outer) = distances.reduce(f64::max) else { return Ok(()) };
        // `outer` is the radius of the circle around the colliders, and `inner` of the largest one inside any
        // of them.
        let depth = |polygon: Polygon| {
            polygon.contains(centre, 0.0).then(|| polygon.nearest_on_outline(centre).distance(centre))
        };
        let inner =
            outlines.into_iter().filter_map(|outline| depth(Polygon::new(outline))).fold(0.0, f64::max);
        // The corners of a circle's polygon lie on the circle, so `outer` is exact for a centred circle. An
        // off-centre circle may bulge out between its corners, and needs a margin.
        let is_round = inner >= (1.0 - 1.2 * CIRCLE_ERROR) * outer;
        let radius = if is_round { outer } else { outer * (1.0 + CIRCLE_ERROR) };
        guard.body_radius = self.round_off(Vec2::splat(radius)).x;
        if is_round {
            self.report.used.add("guard body_radius from its collider", &entity.id);
        } else {
            self.report.used.add("guard body_radius from the circle around its collider", &entity.id);
            self.keep_within_reach(guard, inner, def);
        }
        Ok(())
    }

    /// The outlines, seen from above, of the guard's colliders that block the player.
    fn colliders(&mut self, entity: &Entity<'_>) -> Result<Vec<Outline>, InputError> {
        let scene = self.scene;
        let band = self.floor.as_ref().map(|floor| floor.band);
        let mut outlines = Vec::new();
        for id in scene.subtree(entity.node) {
            let node = &scene.nodes[id];
            let Some(body) = node.body.filter(|body| body.is_solid && !node.figures.is_empty()) else {
                continue;
            };
            let count_before = outlines.len();
            if !matches!(self.roles.of[id], Role::Ignored) && body.layers & self.player_mask != 0 {
                for figure in &node.figures {
                    outlines.extend(self.outlines(figure, band, true)?);
                }
            }
            if outlines.len() == count_before {
                self.report.ignored.add("a collider of a guard that does not stop the player", &entity.id);
            }
        }
        Ok(outlines)
    }

    /// Keeps a take-down possible if it is possible in the game. The real collider lets the player come as
    /// near as `inner`, but the circle around it may hold the player out of reach. The take-down radius then
    /// grows by as much as the circle adds.
    fn keep_within_reach(&mut self, guard: &mut Guard, inner: f64, def: &LevelDef) {
        let reach = guard.takedown_radius.unwrap_or(def.rules.takedown_radius);
        let reach_past_player = reach - def.player.radius;
        if !guard.invulnerable && inner < reach_past_player && reach_past_player <= guard.body_radius {
            let longer = self.round_off(Vec2::splat(reach + guard.body_radius - inner)).x;
            guard.takedown_radius = Some(longer);
            let message = format!(
                "the collider of guard {} is not a circle around its position, so its takedown_radius is raised from {} to {} to reach past the circle that holds the collider",
                quoted(&guard.id),
                rough(reach),
                rough(longer)
            );
            let help = "give the guard the property body_radius, or set it under [guard] in the mapping";
            self.doubt(DoubtKind::Approximation, &guard.id, message, help);
        }
    }
}
