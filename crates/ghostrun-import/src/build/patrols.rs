//! A guard's route as the steps of his patrol.

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2, bearing, direction};
use ghostrun_world::text::{listed, number, quoted};
use ghostrun_world::{Guard, InputError, LevelDef, PatrolStep, Turning};

use super::Builder;
use super::figures::obstacles;
use super::routes::Route;
use super::things::Thing;
use super::values::Values;
use crate::Editor;
use crate::mapping::{Kind, Setting};
use crate::scene::NodeId;

/// A place on a route, and what he does on getting there.
#[derive(Clone)]
struct Halt {
    at: Vec2,
    steps: Vec<PatrolStep>,
}

impl Builder<'_> {
    /// Unless he `is_aimed`, he starts out facing along it.
    pub fn give_a_patrol(
        &mut self,
        guard: &mut Guard,
        thing: &Thing<'_>,
        route: &Route,
        is_aimed: bool,
        def: &LevelDef,
    ) -> Result<(), InputError> {
        let (values, name) = (&thing.values, quoted(&thing.id));
        if !route.dangling.is_empty() {
            let outcome = if route.stops.is_empty() && !route.is_wall_to_wall {
                "he stands still"
            } else {
                "that is left out"
            };
            self.warn(format!(
                "the route of guard {name} refers to {}, which is not in the level, so {outcome}",
                listed(route.dangling.clone())
            ));
        }
        let wait = Vec::from_iter(values.number("wait").filter(|&it| it != 0.0).map(PatrolStep::wait));
        if route.is_wall_to_wall {
            let gap = values.number("wall_gap").unwrap_or(self.stride / 2.0);
            let ends = [0.0, 180.0]
                .map(|turn| self.tidy(last_free_place(def, guard.at.into(), guard.facing + turn, gap)));
            guard.patrol = if ends[0] == ends[1] {
                Vec::new()
            } else {
                walk(&ends.map(|at| Halt { at, steps: wait.clone() }))
            };
        } else if route.stops.is_empty() {
            guard.patrol =
                looking_about(values, &wait, if self.frame.compass.clockwise { -1.0 } else { 1.0 });
        } else {
            let halts = self.halts(thing, route, &wait)?;
            self.lay_out(guard, halts, values, &wait, route.carries_him);
            let first = guard
                .intro
                .iter()
                .chain(&guard.patrol)
                .filter_map(|it| it.move_to)
                .find(|&it| it != guard.at);
            if let Some(first) = first.filter(|_| !is_aimed && guard.turning != Turning::Never) {
                guard.facing = bearing(Vec2::from(first) - Vec2::from(guard.at)).to_degrees();
                self.report.defaulted.add("guard facing along his route", &thing.id);
                return Ok(());
            }
        }
        if !is_aimed {
            self.report
                .defaulted
                .add(format!("guard facing = {}, as he is not turned", number(guard.facing)), &thing.id);
        }
        Ok(())
    }

    fn halts(
        &mut self,
        thing: &Thing<'_>,
        route: &Route,
        wait: &[PatrolStep],
    ) -> Result<Vec<Halt>, InputError> {
        let mut halts = Vec::new();
        for stop in route.stops.iter().filter(|it| !it.is_a_bend || !thing.values.is_set("straight")) {
            if let Some(height) = self.storey.as_ref().and_then(|it| it.other_height(self.scene, stop.at)) {
                return Err(
                    self.on_another_storey(&format!("the route of guard {}", quoted(&thing.id)), height)
                );
            }
            let mut own = |key| stop.node.map_or(Ok(None), |id| self.value_of_a_waypoint(id, key, thing));
            let mut steps = Vec::from_iter(own("facing")?.map(PatrolStep::face));
            steps.extend(
                own("wait")?
                    .map_or(wait.into(), |it| vec![PatrolStep::wait(it)])
                    .into_iter()
                    .filter(|_| !stop.is_a_bend),
            );
            halts.push(Halt { at: self.place(stop.at), steps });
        }
        route.nodes.iter().for_each(|&id| self.note_use(id, "route", &self.scene.label(id)));
        Ok(halts)
    }

    /// It is read as the guard's own value of that name is, but has no default.
    fn value_of_a_waypoint(
        &mut self,
        id: NodeId,
        name: &str,
        guard: &Thing<'_>,
    ) -> Result<Option<f64>, InputError> {
        let mut setting = Setting {
            default: None,
            ignores_properties: false,
            ..guard.rule.setting(name).cloned().unwrap_or_default()
        };
        let has = |name: &str| self.scene.nodes[id].properties.get(name).is_some();
        setting.property = setting.property.filter(|it| has(it));
        let key =
            Kind::Guard.keys().iter().find(|it| it.name == name && (setting.property.is_some() || has(name)));
        let value = key
            .map(|key| self.value(id, key, Some(&setting), "waypoint", &self.scene.label(id)))
            .transpose()?;
        Ok(value.flatten().and_then(|it| it.number()))
    }

    fn lay_out(
        &mut self,
        guard: &mut Guard,
        mut halts: Vec<Halt>,
        values: &Values,
        wait: &[PatrolStep],
        is_carried: bool,
    ) {
        let (at, near) = (Vec2::from(guard.at), 1e-5 * self.diagonal);
        // LDtk draws a list of points as a line that starts at the entity.
        let usual = if is_carried {
            "nearest"
        } else if self.scene.editor == Editor::Ldtk {
            "own_place"
        } else {
            "walk"
        };
        let begin = if at.distance(halts[0].at) <= near {
            "first_point".into()
        } else {
            values.word("begin").unwrap_or(usual.into())
        };
        if begin == "own_place" {
            halts.insert(0, Halt { at, steps: wait.into() });
        }
        let is_closed = halts.len() > 2 && halts[0].at.distance(halts[halts.len() - 1].at) <= near;
        let repeat = values.word("repeat").filter(|it| it != "loop_if_closed");
        let repeat = repeat.unwrap_or((if is_closed { "loop" } else { "back_and_forth" }).into());
        if values.get("repeat").is_none() {
            self.report.defaulted.add(
                format!(
                    "guard repeat = {}, as the route is {}",
                    quoted(&repeat),
                    if is_closed { "closed" } else { "open" }
                ),
                &guard.id,
            );
        }
        let first = std::mem::take(&mut halts[0].steps);
        let mut order = halts[1..].to_vec();
        match repeat.as_str() {
            "once" => {}
            "loop" => order.splice(order.len() - usize::from(is_closed).., [halts[0].clone()]).for_each(drop),
            _ => order.extend(halts.iter().rev().skip(1).cloned()),
        }
        let (mut lap, mut place) = ([first, walk(&order)].concat(), halts[0].at.to_array());
        // Waypoints at one place are how he is given several looks there.
        lap.retain(|step| step.move_to.is_none_or(|to| std::mem::replace(&mut place, to) != to));
        let stretches = halts.windows(2).map(|it| Segment::new(it[0].at, it[1].at)).enumerate();
        let nearest =
            stretches.min_by_key(|it| it.1.distance_squared(at).to_bits()).filter(|_| begin == "nearest");
        match nearest {
            Some((index, stretch)) => {
                (guard.at, guard.intro) = (self.tidy(at + stretch.gap_from(at)).into(), walk(&order[index..]))
            }
            None if begin == "walk" => guard.intro.push(PatrolStep::move_to(halts[0].at.into())),
            None => guard.at = halts[0].at.into(),
        }
        match repeat.as_str() {
            "once" => guard.intro.extend(lap.into_iter().filter(|_| nearest.is_none())),
            _ => guard.patrol = lap,
        }
    }
}

fn walk(halts: &[Halt]) -> Vec<PatrolStep> {
    halts
        .iter()
        .flat_map(|it| [PatrolStep::move_to(it.at.into())].into_iter().chain(it.steps.clone()))
        .collect()
}

/// `sense` is 1 if the game's angles grow counter-clockwise, and else -1.
fn looking_about(values: &Values, wait: &[PatrolStep], sense: f64) -> Vec<PatrolStep> {
    let amount = |key| values.number(key).filter(|&it| it != 0.0).map(|it| sense * it);
    if let Some(spin) = amount("spin") {
        let mut turn = PatrolStep::turn(360.0 * spin.signum());
        turn.turn_speed = Some(spin.abs());
        return vec![turn];
    }
    let swing = |turn: f64| [PatrolStep::turn(turn)].into_iter().chain(wait.to_vec());
    amount("sweep")
        .iter()
        .flat_map(|&it| swing(it / 2.0).chain(swing(-it)).chain([PatrolStep::turn(it / 2.0)]))
        .collect()
}

/// Where someone who walks straight on from `from` stops, `gap` short of an obstacle, a door or the bounds.
fn last_free_place(def: &LevelDef, from: Vec2, degrees: f64, gap: f64) -> Vec2 {
    let bounds = Rect::from_corners(def.bounds);
    let ray = Segment::new(from, from + direction(degrees.to_radians()) * bounds.size().length());
    let hits =
        obstacles(def).map(|it| Polygon::new(it.corners())).filter(|it| it.extent().overlaps(&ray.extent()));
    let hits = hits.filter_map(|it| Some(it.clip(ray, 0.0).first()?.from));
    let free = hits.fold(bounds.clip(ray).map_or(0.0, |it| it.to), f64::min) * ray.length();
    ray.along((free - gap).max(0.0))
}
