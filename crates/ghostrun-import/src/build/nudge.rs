//! Nudges the start and the goal off the outlines of obstacles. Editors snap things to the grid, and so onto
//! the edges of walls, where the player cannot stand.

use std::f64::consts::TAU;

use ghostrun_world::LevelDef;
use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Polygon, Rect, Vec2, direction};
use ghostrun_world::text::{quoted, rough};

use super::Builder;
use super::figures::{RELATIVE_EPSILON, obstacles};

/// The search tries this many directions at each of `DISTANCES` distances.
const DIRECTIONS: u32 = 32;
const DISTANCES: u32 = 32;

impl Builder<'_> {
    /// Moves the start, and a goal that has no radius, clear of any obstacle that it only touches. One that
    /// is deep inside an obstacle stays there, so that validating the level reports it.
    pub fn nudge_start_and_goal(&mut self, def: &mut LevelDef) {
        let radius = def.player.radius;
        if let Some(place) = self.nearest_free_place(def, "start", def.player.start.into(), radius) {
            def.player.start = place.into();
        }
        if let Some(place) = (def.goal.radius == 0.0)
            .then(|| self.nearest_free_place(def, "goal", def.goal.at.into(), radius))
            .flatten()
        {
            def.goal.at = place.into();
        }
    }

    /// The nearest free place to `at` for a circle of `radius`. Returns `None` if `at` is free already, or
    /// nothing near it is. `what` names the point in the warning.
    pub fn nearest_free_place(&mut self, def: &LevelDef, what: &str, at: Vec2, radius: f64) -> Option<Vec2> {
        let epsilon = RELATIVE_EPSILON * self.diagonal;
        // Far enough to leave a square corner, but not far enough to pass through a wall.
        let outer_radius = self.player_shape.as_ref().map_or(radius, |shape| shape.outer_radius);
        let farthest = 1.5 * outer_radius + 10.0 * epsilon;
        let near = Rect::around(at, farthest + radius + 2.0 * epsilon);
        let outlines = obstacles(def)
            .map(|shape| (shape_corners(shape), shape))
            .filter(|(corners, _)| Rect::enclosing(corners.iter().copied()).overlaps(&near));
        let obstacles: Vec<_> = outlines.map(|(outline, shape)| (Polygon::new(outline), shape)).collect();
        // The name of whatever is within `gap` of a player at `place`.
        let blocker = |place: Vec2, gap: f64| match obstacles
            .iter()
            .find(|(polygon, _)| polygon.contains(place, radius + gap))
        {
            Some((_, shape)) => {
                Some(quoted(shape.meta.as_ref().and_then(|meta| meta["name"].as_str()).unwrap_or_default()))
            }
            None => (!Rect::from_corners(def.bounds).grown(-radius).contains(place))
                .then(|| "the edge of the level".into()),
        };
        let obstacle = blocker(at, epsilon / 100.0)?;
        let ring = |step: u32| {
            let heading = |index: u32| direction(TAU * f64::from(index) / f64::from(DIRECTIONS));
            // Try the axes first, so that the point stays in its row or its column.
            let order = (0..DIRECTIONS).map(|index| index % 4 * (DIRECTIONS / 4) + index / 4);
            order.map(move |index| at + heading(index) * farthest * f64::from(step) / f64::from(DISTANCES))
        };
        let place = (1..=DISTANCES)
            .flat_map(ring)
            .map(|candidate| self.round_off(candidate))
            .find(|&candidate| blocker(candidate, epsilon).is_none())?;
        self.warn(format!(
            "the {what} touches {obstacle}, so it is moved clear by {}",
            rough(place.distance(at))
        ));
        Some(place)
    }
}
