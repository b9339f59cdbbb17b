//! Sorting routes into groups that a designer can name: by whom they take down, and which side of each
//! obstacle they pass.

use std::cmp::Reverse;

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Polygon, Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::text::{listed, place, quoted};

use super::{point_along, walks};

/// The points at which two routes are compared.
const POINTS: usize = 24;
const MOST_LANDMARKS_NAMED: usize = 2;

pub struct Group<'a> {
    pub name: String,
    pub members: Vec<&'a Plan>,
    /// The member that is nearest to all the others.
    pub typical: &'a Plan,
}

#[derive(PartialEq)]
struct Kind<'a> {
    takedowns: Vec<&'a str>,
    /// For each landmark, how often the route crosses a line up from it, less how often it crosses back.
    crossings: Vec<i32>,
}

/// The largest first.
pub fn groups<'a>(world: &World, plans: &'a [Plan]) -> Vec<Group<'a>> {
    let landmarks = landmarks(world);
    let mut kinds: Vec<(Kind<'_>, Vec<&Plan>)> = Vec::new();
    for plan in plans {
        let to_goal = Segment::new(point_along(plan, 1.0), world.goal().at);
        let crossings = landmarks
            .iter()
            .map(|(_, at)| walks(plan).chain([to_goal]).map(|walk| crossing(walk, *at)).sum());
        let kind = Kind { takedowns: plan.takedowns().collect(), crossings: crossings.collect() };
        match kinds.iter_mut().find(|(other, _)| *other == kind) {
            Some((_, members)) => members.push(plan),
            None => kinds.push((kind, vec![plan])),
        }
    }
    kinds.sort_by_key(|(_, members)| Reverse(members.len()));
    let group = |(kind, members): &(Kind<'_>, Vec<&'a Plan>)| {
        let rivals: Vec<_> = kinds
            .iter()
            .map(|(it, _)| it)
            .filter(|it| it.takedowns == kind.takedowns && *it != kind)
            .collect();
        Group { name: name(kind, rivals, &landmarks), members: members.clone(), typical: typical(members) }
    };
    kinds.iter().map(group).collect()
}

/// A name and a point for each obstacle, the largest first.
fn landmarks(world: &World) -> Vec<(String, Vec2)> {
    let lists = [("wall", world.terrain().walls()), ("fence", world.terrain().fences())];
    let mut obstacles: Vec<_> =
        lists.iter().flat_map(|(kind, region)| region.polygons().iter().map(move |it| (kind, it))).collect();
    obstacles.sort_by(|(_, a), (_, b)| b.extent().size().length().total_cmp(&a.extent().size().length()));
    let landmark = |(kind, shape): (_, &Polygon)| {
        let middle =
            world.bounds().nearest(shape.extent().min).midpoint(world.bounds().nearest(shape.extent().max));
        (format!("the {kind} at {}", place(world.bounds(), middle.into())), shape.corners()[0])
    };
    obstacles.into_iter().map(landmark).collect()
}

/// 1 if `walk` passes above `point` going left, which keeps it on the left hand, and −1 going right.
fn crossing(walk: Segment, point: Vec2) -> i32 {
    let way = i32::from(walk.from.x >= point.x) - i32::from(walk.to.x >= point.x);
    if walk.side(point) * f64::from(way) > 0.0 { way } else { 0 }
}

/// Its take-downs, and the landmarks that tell it from the larger `rivals` that have the same ones.
fn name(kind: &Kind<'_>, mut rivals: Vec<&Kind<'_>>, landmarks: &[(String, Vec2)]) -> String {
    let mut name = match kind.takedowns[..] {
        [] => "No take-down".into(),
        [_] | [_, _] | [_, _, _] => format!(
            "Takes down {}",
            Vec::from_iter(kind.takedowns.iter().map(|id| quoted(id))).join(" then ")
        ),
        _ => format!("Takes down, in turn, {}", listed(kind.takedowns.iter().map(|id| quoted(id)))),
    };
    let mut sides = Vec::new();
    while let Some(rival) = rivals.first().filter(|_| sides.len() < MOST_LANDMARKS_NAMED) {
        let Some(at) = (0..landmarks.len()).find(|&at| rival.crossings[at] != kind.crossings[at]) else {
            break;
        };
        let hand = if kind.crossings[at] > rival.crossings[at] { "left" } else { "right" };
        sides.push(format!("{} on the {hand}", landmarks[at].0));
        rivals.retain(|rival| rival.crossings[at] == kind.crossings[at]);
    }
    if !sides.is_empty() {
        name += &format!(", with {}", listed(sides));
    }
    name
}

fn typical<'a>(members: &[&'a Plan]) -> &'a Plan {
    let shape =
        |plan: &&Plan| std::array::from_fn(|index| point_along(plan, (index as f64 + 0.5) / POINTS as f64));
    let shapes: Vec<[Vec2; POINTS]> = members.iter().map(shape).collect();
    let spread = |index: &usize| {
        shapes
            .iter()
            .flat_map(|other| other.iter().zip(&shapes[*index]))
            .map(|(a, b)| a.distance(*b))
            .sum::<f64>()
    };
    members[(0..members.len()).min_by(|a, b| spread(a).total_cmp(&spread(b))).unwrap_or(0)]
}
