//! Turns a guard's route into the steps of a patrol.

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2, bearing, direction};
use ghostrun_world::text::{number, quoted};
use ghostrun_world::{Guard, InputError, LevelDef, PatrolStep, Turning};

use super::Builder;
use super::entities::Entity;
use super::figures::obstacles;
use super::routes::Route;
use crate::Editor;

/// A place on a route, and the steps that the guard takes on arriving there.
#[derive(Clone)]
struct Waypoint {
    at: Vec2,
    steps: Vec<PatrolStep>,
}

impl Builder<'_> {
    /// Sets the guard's patrol from `route`, or makes a guard with no route sweep or spin. Unless the editor
    /// gave a facing (`has_facing`), the guard starts out facing along the route.
    pub fn set_patrol(
        &mut self,
        guard: &mut Guard,
        entity: &Entity<'_>,
        route: &Route,
        has_facing: bool,
        def: &LevelDef,
    ) -> Result<(), InputError> {
        let values = &entity.values;
        self.doubt_gaps_in(route, &entity.id);
        let keeps_facing = guard.turning == Turning::Never;
        if route.is_wall_to_wall {
            let gap = values.number("wall_gap").unwrap_or(self.reference_length / 2.0);
            let ends = [0.0, 180.0]
                .map(|turn| self.round_off(last_free_place(def, guard.at.into(), guard.facing + turn, gap)));
            let steps = self.steps_at_a_stop(guard, entity, None, keeps_facing)?;
            guard.patrol = if ends[0] == ends[1] {
                Vec::new()
            } else {
                walk(&ends.map(|at| Waypoint { at, steps: steps.clone() }))
            };
        } else if route.points.is_empty() {
            guard.patrol = self.steps_at_a_post(guard, entity)?;
        } else {
            let waypoints = self.waypoints(guard, entity, route)?;
            self.set_routine(guard, waypoints, entity, route)?;
            let first = guard
                .intro
                .iter()
                .chain(&guard.patrol)
                .filter_map(|step| step.move_to)
                .find(|&place| place != guard.at);
            if let Some(first) = first.filter(|_| !has_facing && guard.turning != Turning::Never) {
                guard.facing = bearing(Vec2::from(first) - Vec2::from(guard.at)).to_degrees();
                self.report.defaulted.add("guard facing along its route", &entity.id);
                return Ok(());
            }
        }
        if !has_facing {
            self.report
                .defaulted
                .add(format!("guard facing = {}, as it is not turned", number(guard.facing)), &entity.id);
        }
        Ok(())
    }

    /// Converts the route's points to waypoints in the level.
    fn waypoints(
        &mut self,
        guard: &Guard,
        entity: &Entity<'_>,
        route: &Route,
    ) -> Result<Vec<Waypoint>, InputError> {
        self.check_floor_of_route(&entity.id, route.points.iter().map(|point| point.at))?;
        let mut waypoints = Vec::new();
        for point in
            route.points.iter().filter(|point| !point.is_on_a_curve || !entity.values.is_set("straight"))
        {
            let steps = match point.is_on_a_curve {
                true => Vec::new(),
                false => self.steps_at_a_stop(guard, entity, point.node, guard.turning == Turning::Never)?,
            };
            waypoints.push(Waypoint { at: self.to_level(point.at), steps });
        }
        route.nodes.iter().for_each(|&id| self.report_used(id, "route", &self.scene.label(id)));
        Ok(waypoints)
    }

    /// Sets the guard's place, `intro` and `patrol` from the waypoints. The value `begin` says how the guard
    /// joins the route, and `repeat` says what happens at its end.
    fn set_routine(
        &mut self,
        guard: &mut Guard,
        mut waypoints: Vec<Waypoint>,
        entity: &Entity<'_>,
        route: &Route,
    ) -> Result<(), InputError> {
        let values = &entity.values;
        let at = Vec2::from(guard.at);
        let near = 1e-5 * self.diagonal;
        // The default for `begin`. LDtk draws a list of points as a line that starts at the entity, so there
        // the guard's own place is the first waypoint.
        let default_begin = if route.starts_partway {
            "nearest"
        } else if self.scene.editor == Editor::Ldtk {
            "own_place"
        } else {
            "walk"
        };
        let begin = if at.distance(waypoints[0].at) <= near {
            "first_point".into()
        } else {
            values.as_text("begin").unwrap_or(default_begin.into())
        };
        if begin == "own_place" {
            let steps = self.steps_at_a_stop(guard, entity, None, guard.turning == Turning::Never)?;
            waypoints.insert(0, Waypoint { at, steps });
        }
        let is_closed =
            waypoints.len() > 2 && waypoints[0].at.distance(waypoints[waypoints.len() - 1].at) <= near;
        let repeat = values.as_text("repeat").filter(|word| word != "loop_if_closed");
        let is_a_loop = is_closed || route.is_drawn_as_a_loop;
        let repeat = repeat.unwrap_or((if is_a_loop { "loop" } else { "back_and_forth" }).into());
        if values.get("repeat").is_none() {
            self.report.defaulted.add(
                format!(
                    "guard repeat = {}, as the route is {}",
                    quoted(&repeat),
                    if is_a_loop { "closed" } else { "open" }
                ),
                &guard.id,
            );
        }
        // `order` is the waypoints of one lap, after the first.
        let first = std::mem::take(&mut waypoints[0].steps);
        let mut order = waypoints[1..].to_vec();
        match repeat.as_str() {
            "once" => {}
            "loop" => {
                order.splice(order.len() - usize::from(is_closed).., [waypoints[0].clone()]).for_each(drop)
            }
            _ => order.extend(waypoints.iter().rev().skip(1).cloned()),
        }
        let mut lap = [first, walk(&order)].concat();
        let mut place = waypoints[0].at.to_array();
        // Several waypoints at one place give the guard several facings there. Drop the moves between them.
        lap.retain(|step| step.move_to.is_none_or(|to| std::mem::replace(&mut place, to) != to));
        // Join the route: at the nearest point of the nearest leg, by walking to its start, or by being
        // placed there.
        let legs = waypoints.windows(2).map(|pair| Segment::new(pair[0].at, pair[1].at)).enumerate();
        let nearest =
            legs.min_by_key(|(_, leg)| leg.distance_squared(at).to_bits()).filter(|_| begin == "nearest");
        match nearest {
            Some((index, leg)) => {
                guard.at = self.round_off(at + leg.gap_from(at)).into();
                guard.intro = walk(&order[index..]);
            }
            None if begin == "walk" => guard.intro.push(PatrolStep::move_to(waypoints[0].at.into())),
            None => guard.at = waypoints[0].at.into(),
        }
        match repeat.as_str() {
            "once" => guard.intro.extend(lap.into_iter().filter(|_| nearest.is_none())),
            _ => guard.patrol = lap,
        }
        Ok(())
    }
}

/// The steps that visit `waypoints` in order.
fn walk(waypoints: &[Waypoint]) -> Vec<PatrolStep> {
    waypoints
        .iter()
        .flat_map(|waypoint| {
            [PatrolStep::move_to(waypoint.at.into())].into_iter().chain(waypoint.steps.clone())
        })
        .collect()
}

/// Casts a ray from `from`, and returns the point `gap` short of the first obstacle, door or edge of the
/// level.
fn last_free_place(def: &LevelDef, from: Vec2, degrees: f64, gap: f64) -> Vec2 {
    let bounds = Rect::from_corners(def.bounds);
    let ray = Segment::new(from, from + direction(degrees.to_radians()) * bounds.size().length());
    let hits = obstacles(def)
        .map(|shape| Polygon::new(shape_corners(shape)))
        .filter(|polygon| polygon.extent().overlaps(&ray.extent()));
    let hits = hits.filter_map(|polygon| Some(polygon.clip(ray, 0.0).first()?.from));
    let free = hits.fold(bounds.clip(ray).map_or(0.0, |span| span.to), f64::min) * ray.length();
    ray.along((free - gap).max(0.0))
}
