//! Fits a player whose collider is not round into a level, whose player is a disc.
//!
//! A collider that does not rotate is a convex core, grown by a radius. It touches an obstacle just when a disc of
//! that radius touches the obstacle grown by the mirrored core. So the level gets the disc, and fences that hold the
//! grown obstacles: the configuration space of Lozano-Pérez (1983, "Spatial planning").

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Polygon, Rect, Vec2};
use ghostrun_world::text::{quoted, rough};
use ghostrun_world::{DoubtKind, Goal, Guard, LevelDef, Point};

use super::Builder;
use super::entities::Entity;
use super::figures::{inner_circle, obstacles, shape};
use crate::mapping::Kind;
use crate::outline::{Disc, Outline, Rounded, convex_hull, disc, grown, merged, simplified};

/// How far the level's player may differ from the collider, as a fraction of the collider's inner radius.
const TOLERANCE: f64 = 1.0 / 12.0;
/// A sharp corner is rounded with this many times the tolerance as its radius, which keeps a right angle within it.
const CORNER_RADIUS: f64 = 2.0;
/// The name of the added fences, in messages.
const FENCE_NAME: &str = "the room that the player's collider needs";
const TAKE_AS_ROUND: &str = "set radius under [start] in the mapping, to take the player as a circle";

/// A collider that is not round and does not rotate. Its coordinates are offsets from the player's centre.
pub struct PlayerShape {
    /// The player's name in the editor.
    name: String,
    rounded: Rounded,
    /// Discs whose union is the collider, to within the tolerance.
    pub discs: Vec<Disc>,
    /// The distance from the centre to the farthest point of the collider.
    pub outer_radius: f64,
}

impl Builder<'_> {
    /// Notes the shape of the start's solid `colliders` if it is not round, or raises a doubt if the level cannot
    /// hold it. `visible_radius` is the least radius that the level's player can have.
    pub fn measure_player(&mut self, start: &Entity<'_>, colliders: &[Outline], visible_radius: f64) {
        let (centre, inner) = inner_circle(&colliders[0]);
        let tolerance = TOLERANCE * inner;
        let outline = convex_hull(colliders.iter().flatten().map(|&corner| corner - centre).collect(), 0.0);
        let outer_radius = outline.iter().map(|corner| corner.length()).fold(0.0, f64::max);
        if inner == 0.0 || outer_radius <= inner + tolerance {
            return;
        }
        let name = start.id.clone();
        if self.scene.is_3d || start.values.is_set("rotates") {
            let message = format!(
                "the collider of the player {} is not round and may turn, so it is taken as the circle of radius {} inside it",
                quoted(&name),
                rough(inner)
            );
            return self.doubt(DoubtKind::Approximation, &name, message, TAKE_AS_ROUND);
        }
        let outline = simplified(&outline, tolerance / 64.0);
        let fit =
            |min_radius: f64| Rounded::fit(&outline, min_radius.max(CORNER_RADIUS * tolerance), tolerance);
        let (discs, gap) = fit(0.0).inscribed_discs(tolerance);
        let rounded = fit(visible_radius);
        let error = rounded.error(&outline).max(gap);
        if error > 2.0 * tolerance {
            let message = format!(
                "the level follows the collider of the player {} only to within {}",
                quoted(&name),
                rough(error)
            );
            self.doubt(DoubtKind::Approximation, &name, message, TAKE_AS_ROUND);
        }
        self.player_shape = Some(PlayerShape { name, rounded, discs, outer_radius });
    }

    /// Discs whose union is the player's collider.
    pub fn player_discs(&self, def: &LevelDef) -> Vec<Disc> {
        let round = || vec![Disc { centre: Vec2::ZERO, radius: def.player.radius }];
        self.player_shape.as_ref().map_or_else(round, |shape| shape.discs.clone())
    }

    /// Changes a level that was built for the circle inside the player's collider into one for the collider itself.
    pub fn make_room_for_player(&mut self, def: &mut LevelDef, entities: &[Entity<'_>]) {
        let Some(player) = self.player_shape.take() else { return };
        let inner = def.player.radius;
        let before = Vec::from_iter(obstacles(def).map(|shape| Polygon::new(shape_corners(shape))));
        def.player.radius =
            self.round_off(Vec2::splat(player.rounded.radius)).x.max(def.player.visible_radius);
        self.grow_obstacles(def, &player);
        self.widen_goals(def, entities, &player, &before);
        self.keep_objects_in_reach(def, entities, &player, (&before, inner));
        self.grow_bodies(def, &player, inner);
        self.doubt_what_is_not_exact(def, &player);
        self.report.used.add("start shape from its collider, as fences around the obstacles", &player.name);
        self.player_shape = Some(player);
    }

    /// Grows the doors, and adds fences around the other obstacles and along the bounds.
    fn grow_obstacles(&self, def: &mut LevelDef, player: &PlayerShape) {
        let kernel = Vec::from_iter(player.rounded.core.iter().map(|&corner| self.round_off(-corner)));
        let (bounds, margin) = (Rect::from_corners(def.bounds), Rect::enclosing(kernel.iter().copied()));
        // Mirroring swaps the sides: the core's right end keeps the player off the right edge.
        let (low, high) = (bounds.min + margin.max, bounds.max + margin.min);
        let strips = [
            Rect { max: Vec2::new(low.x, bounds.max.y), ..bounds },
            Rect { max: Vec2::new(bounds.max.x, low.y), ..bounds },
            Rect { min: Vec2::new(high.x, bounds.min.y), ..bounds },
            Rect { min: Vec2::new(bounds.min.x, high.y), ..bounds },
        ];
        let strips = strips.iter().filter(|strip| strip.size().min_element() > 0.0);
        let fixed = def.walls.iter().chain(&def.fences).chain(&def.low_walls);
        let pieces = fixed.flat_map(|shape| grown(&shape_corners(shape), &kernel));
        let fences = merged(&Vec::from_iter(pieces.chain(strips.map(|strip| strip.corners().into()))));
        def.fences.extend(fences.into_iter().map(|outline| shape(outline, FENCE_NAME)));
        for door in &mut def.doors {
            let hull = convex_hull(grown(&shape_corners(&door.area), &kernel).concat(), 0.0);
            door.area = shape(hull, &door.id);
        }
    }

    /// Gives a goal that is a trigger an exit for each of the player's discs, if an obstacle is so near that the
    /// player may touch the trigger only with one end.
    fn widen_goals(
        &self,
        def: &mut LevelDef,
        entities: &[Entity<'_>],
        player: &PlayerShape,
        obstacles: &[Polygon],
    ) {
        let bounds = Rect::from_corners(def.bounds);
        for entity in
            entities.iter().filter(|entity| entity.rule.kind == Kind::Goal && self.is_touched(entity))
        {
            for (at, radius) in self.touch_circles(entity, 0.0) {
                let room = radius + 2.0 * player.outer_radius;
                let is_cramped =
                    !bounds.grown(-room).contains(at) || obstacles.iter().any(|it| it.contains(at, room));
                let goal = [&def.goal].into_iter().chain(&def.exits).find(|goal| goal.at == at.to_array());
                let Some(through_walls) = goal.filter(|_| is_cramped).map(|goal| goal.through_walls) else {
                    continue;
                };
                def.exits.extend(player.discs.iter().filter_map(|disc| {
                    let mut exit = Goal::new(self.round_off(at - disc.centre).into());
                    exit.radius = self.round_off(Vec2::splat(radius + disc.radius)).x;
                    exit.through_walls = through_walls;
                    (exit.at != at.to_array() && bounds.contains(exit.at.into())).then_some(exit)
                }));
            }
        }
    }

    /// Whether the player reaches `entity` by touching its shape, and not by coming within a stated radius.
    fn is_touched(&self, entity: &Entity<'_>) -> bool {
        entity.values.get("radius").is_none()
            && self.touch_circles(entity, 0.0) != self.touch_circles(entity, 1.0)
    }

    /// Lengthens the reach of each object that a player of the radius `inner` could get to among the obstacles as they
    /// were `before`, but that the added fences put out of reach.
    fn keep_objects_in_reach(
        &mut self,
        def: &mut LevelDef,
        entities: &[Entity<'_>],
        player: &PlayerShape,
        (before, inner): (&[Polygon], f64),
    ) {
        let after = Vec::from_iter(obstacles(def).map(|shape| Polygon::new(shape_corners(shape))));
        let (bounds, radius) = (Rect::from_corners(def.bounds), def.player.radius);
        let objects = (def.items.iter_mut().filter_map(|it| Some((&it.id, it.at?, &mut it.radius))))
            .chain(def.switches.iter_mut().map(|it| (&it.id, it.at, &mut it.radius)))
            .chain(def.distractions.iter_mut().map(|it| (&it.id, it.at, &mut it.radius)))
            .chain(def.health_packs.iter_mut().map(|it| (&it.id, it.at, &mut it.radius)))
            .chain(def.passages.iter_mut().map(|it| (&it.id, it.from, &mut it.radius)));
        for (id, at, reach) in objects {
            let is_stated =
                entities.iter().any(|entity| entity.id == *id && entity.values.get("radius").is_some());
            if is_stated
                || has_room(bounds, &after, radius, at, *reach)
                || !has_room(bounds, before, inner, at, *reach)
            {
                continue;
            }
            *reach = self.round_off(Vec2::splat(*reach + player.outer_radius - inner)).x;
            let message = format!(
                "the player can touch {} only with one end of the collider, so its radius is raised to {}",
                quoted(id),
                rough(*reach)
            );
            self.doubt(
                DoubtKind::Approximation,
                id,
                message,
                "give it the property radius, or set one in the mapping",
            );
        }
    }

    /// Grows each guard's body so that no part of the player's collider can enter it. A take-down that the circle of
    /// the radius `inner` could get near enough for stays possible.
    fn grow_bodies(&mut self, def: &mut LevelDef, player: &PlayerShape, inner: f64) {
        for guard in def.guards.iter_mut().filter(|guard| guard.body_radius > 0.0) {
            let (nearest, farthest) = (guard.body_radius + inner, guard.body_radius + player.outer_radius);
            guard.body_radius = self.round_off(Vec2::splat(farthest - def.player.radius)).x;
            let reach = guard.takedown_radius.unwrap_or(def.rules.takedown_radius);
            if !guard.invulnerable && nearest < reach && reach <= farthest {
                guard.takedown_radius = Some(self.round_off(Vec2::splat(reach + farthest - nearest)).x);
                let message = format!(
                    "the player's collider is not round, so the takedown_radius of guard {} is raised to reach past the circle that holds it",
                    quoted(&guard.id)
                );
                self.doubt(DoubtKind::Approximation, &guard.id, message, TAKE_AS_ROUND);
            }
        }
    }

    /// Raises a doubt for each rule of the level that acts on the disc or on the fences, and not on the collider.
    fn doubt_what_is_not_exact(&mut self, def: &LevelDef, player: &PlayerShape) {
        let is_watched = |area: Rect| def.guards.iter().any(|guard| watched_area(guard).overlaps(&area));
        let mut doors = def.doors.iter().map(|door| Rect::enclosing(shape_corners(&door.area)));
        for (applies, effect) in [
            (!def.lasers.is_empty(), "a laser that touches only its rim is missed"),
            (
                def.guards.iter().any(|guard| guard.around_walls),
                "guards with around_walls leave room for it too",
            ),
            (doors.any(is_watched), "a shut door is thicker than in the game, and hides more"),
        ] {
            if applies {
                let message =
                    format!("the collider of the player {} is not round, so {effect}", quoted(&player.name));
                self.doubt(DoubtKind::Approximation, &player.name, message, TAKE_AS_ROUND);
            }
        }
    }
}

/// Whether a disc of `radius` fits in `bounds` and among `obstacles`, somewhere within `reach` of `at`. It tries a few
/// rings of places.
fn has_room(bounds: Rect, obstacles: &[Polygon], radius: f64, at: Point, reach: f64) -> bool {
    let around = Rect::around(at.into(), reach + radius);
    let near = Vec::from_iter(obstacles.iter().filter(|it| it.extent().overlaps(&around)));
    let gap = 0.999 * radius;
    let offsets = [0.0, 0.5, 0.99].into_iter().flat_map(|share| disc(share * reach));
    let mut places = offsets.map(|offset| Vec2::from(at) + offset);
    places.any(|place| bounds.grown(-gap).contains(place) && !near.iter().any(|it| it.contains(place, gap)))
}

/// A box around all that `guard` can see from his patrol.
fn watched_area(guard: &Guard) -> Rect {
    let stops = guard.intro.iter().chain(&guard.patrol).filter_map(|step| step.move_to);
    let reaches = guard.cones.iter().map(|cone| {
        let corners = cone.polygon.iter().flatten().map(|&corner| Vec2::from(corner).length());
        corners.fold(cone.range.unwrap_or(0.0), f64::max) + Vec2::from(cone.pivot).length()
    });
    Rect::enclosing(stops.chain([guard.at]).map(Vec2::from)).grown(reaches.fold(guard.range, f64::max))
}
