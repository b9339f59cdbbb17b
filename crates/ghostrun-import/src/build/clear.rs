//! Editors snap things to the grid, and so onto the outlines of walls, where no player can stand.

use std::f64::consts::TAU;

use ghostrun_world::LevelDef;
use ghostrun_world::geometry::{Polygon, Rect, Vec2, direction};
use ghostrun_world::text::{quoted, rough};

use super::Builder;
use super::figures::{HAIR, obstacles};

const DIRECTIONS: u32 = 32;
const DISTANCES: u32 = 32;

impl Builder<'_> {
    /// What is deep inside an obstacle stays there, and the level's own checks name it.
    pub fn move_ends_clear(&mut self, def: &mut LevelDef) {
        let radius = def.player.radius;
        if let Some(place) = self.cleared(def, "start", def.player.start.into(), radius) {
            def.player.start = place.into();
        }
        if let Some(place) =
            (def.goal.radius == 0.0).then(|| self.cleared(def, "goal", def.goal.at.into(), radius)).flatten()
        {
            def.goal.at = place.into();
        }
    }

    fn cleared(&mut self, def: &LevelDef, what: &str, at: Vec2, radius: f64) -> Option<Vec2> {
        let hair = HAIR * self.diagonal;
        // Enough to leave a square corner, and too little to pass a wall.
        let farthest = 1.5 * radius + 10.0 * hair;
        let near = Rect::around(at, farthest + radius + 2.0 * hair);
        let outlines = obstacles(def)
            .map(|it| (it.corners(), it))
            .filter(|it| Rect::enclosing(it.0.iter().copied()).overlaps(&near));
        let obstacles: Vec<_> = outlines.map(|(outline, shape)| (Polygon::new(outline), shape)).collect();
        let in_the_way =
            |place: Vec2, gap: f64| match obstacles.iter().find(|it| it.0.contains(place, radius + gap)) {
                Some((_, shape)) => {
                    Some(quoted(shape.meta.as_ref().and_then(|it| it["name"].as_str()).unwrap_or_default()))
                }
                None => (!Rect::from_corners(def.bounds).grown(-radius).contains(place))
                    .then(|| "the edge of the level".into()),
            };
        let obstacle = in_the_way(at, hair / 100.0)?;
        let ring = |step: u32| {
            let spoke = |index: u32| direction(TAU * f64::from(index) / f64::from(DIRECTIONS));
            // Along the axes first, so that it keeps to its row or its column.
            let order = (0..DIRECTIONS).map(|it| it % 4 * (DIRECTIONS / 4) + it / 4);
            order.map(move |it| at + spoke(it) * farthest * f64::from(step) / f64::from(DISTANCES))
        };
        let place = (1..=DISTANCES)
            .flat_map(ring)
            .map(|it| self.tidy(it))
            .find(|&it| in_the_way(it, hair).is_none())?;
        self.warn(format!(
            "the {what} touches {obstacle}, so it is moved clear by {}",
            rough(place.distance(at))
        ));
        Some(place)
    }
}
