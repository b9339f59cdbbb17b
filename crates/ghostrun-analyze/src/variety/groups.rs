//! Sorts routes into groups that a designer can name: by which guards they take down, and by which side of each
//! obstacle they pass.
//!
//! The sides are told apart by counting signed crossings of a ray that goes up from each obstacle. Two routes with the
//! same ends and the same counts are in the same homology class: they wind round each obstacle equally often.

use std::cmp::Reverse;

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Polygon, Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::text::{listed, quoted};

use super::path::{point_along, segments};

/// The number of evenly spaced points at which two routes are compared.
const COMPARED_POINTS: usize = 24;
/// A group's name mentions at most this many obstacles.
const MAX_LANDMARKS_NAMED: usize = 2;

/// Routes that have the same [`Signature`].
pub struct Group<'a> {
    /// A description, such as `Takes down "ann", with the wall at (4.0, 5.0) on the left`.
    pub name: String,
    pub members: Vec<&'a Plan>,
    /// The member that is nearest to all the others.
    pub typical: &'a Plan,
}

/// What the routes of one group have in common.
#[derive(PartialEq)]
struct Signature<'a> {
    /// The ids of the guards who are taken down, in order.
    takedowns: Vec<&'a str>,
    /// For each landmark, how often the route crosses its ray going left, minus how often going right.
    crossings: Vec<i32>,
}

/// An obstacle that routes can pass on either side.
struct Landmark {
    /// Such as `the wall at (4.0, 5.0)`.
    name: String,
    /// A point of the obstacle, from which its ray goes up.
    point: Vec2,
}

/// Sorts `plans` into groups, and returns the largest group first.
pub fn group_routes<'a>(world: &World, plans: &'a [Plan]) -> Vec<Group<'a>> {
    let landmarks = landmarks(world);
    let mut classes: Vec<(Signature<'_>, Vec<&Plan>)> = Vec::new();
    for plan in plans {
        let signature = Signature::of(world, plan, &landmarks);
        match classes.iter_mut().find(|(other, _)| *other == signature) {
            Some((_, members)) => members.push(plan),
            None => classes.push((signature, vec![plan])),
        }
    }
    classes.sort_by_key(|(_, members)| Reverse(members.len()));
    let to_group = |(signature, members): &(Signature<'_>, Vec<&'a Plan>)| {
        let others = classes.iter().map(|(other, _)| other).filter(|&other| other != signature);
        let rivals = others.filter(|other| other.takedowns == signature.takedowns).collect();
        Group { name: signature.name(rivals, &landmarks), members: members.clone(), typical: medoid(members) }
    };
    classes.iter().map(to_group).collect()
}

/// One landmark for each wall and fence, the largest first.
fn landmarks(world: &World) -> Vec<Landmark> {
    let walls = world.terrain().walls().polygons().iter().map(|shape| ("wall", shape));
    let fences = world.terrain().fences().polygons().iter().map(|shape| ("fence", shape));
    let mut obstacles: Vec<_> = walls.chain(fences).collect();
    let diagonal = |shape: &Polygon| shape.extent().size().length();
    obstacles.sort_by(|(_, a), (_, b)| diagonal(b).total_cmp(&diagonal(a)));
    let bounds = world.bounds();
    let to_landmark = |(noun, shape): (&str, &Polygon)| {
        // An obstacle may overhang the bounds, so it is named by the middle of the part that is inside them.
        let middle = bounds.nearest(shape.extent().min).midpoint(bounds.nearest(shape.extent().max));
        Landmark {
            name: format!("the {noun} at {}", world.frame().describe_roughly(bounds, middle.into())),
            point: shape.corners()[0],
        }
    };
    obstacles.into_iter().map(to_landmark).collect()
}

/// Whether `segment` crosses the ray that goes up from `point`: 1 if it does so going left, which keeps the point on
/// the player's left, −1 going right, and 0 if it does not cross.
fn crossing(segment: Segment, point: Vec2) -> i32 {
    let leftwards = i32::from(segment.from.x >= point.x) - i32::from(segment.to.x >= point.x);
    let passes_above = segment.side(point) * f64::from(leftwards) > 0.0;
    if passes_above { leftwards } else { 0 }
}

impl<'a> Signature<'a> {
    fn of(world: &World, plan: &'a Plan, landmarks: &[Landmark]) -> Self {
        // Plans end anywhere within reach of an exit. Joining each to the goal gives all of them the same two ends.
        let to_goal = Segment::new(point_along(plan, 1.0), world.goal().at);
        let count_crossings = |landmark: &Landmark| {
            segments(plan).chain([to_goal]).map(|segment| crossing(segment, landmark.point)).sum()
        };
        Self {
            takedowns: plan.takedowns().collect(),
            crossings: landmarks.iter().map(count_crossings).collect(),
        }
    }

    /// Names the take-downs, and then the landmarks that tell this group from its `rivals`, which are the other groups
    /// with the same take-downs, largest first.
    fn name(&self, mut rivals: Vec<&Signature<'_>>, landmarks: &[Landmark]) -> String {
        let victims: Vec<_> = self.takedowns.iter().map(|id| quoted(id)).collect();
        let mut name = match victims.len() {
            0 => "No take-down".into(),
            1..=3 => format!("Takes down {}", victims.join(" then ")),
            _ => format!("Takes down, in turn, {}", listed(victims)),
        };
        let mut sides = Vec::new();
        while sides.len() < MAX_LANDMARKS_NAMED
            && let Some(rival) = rivals.first()
            && let Some(index) =
                (0..landmarks.len()).find(|&index| rival.crossings[index] != self.crossings[index])
        {
            let side = if self.crossings[index] > rival.crossings[index] { "left" } else { "right" };
            sides.push(format!("{} on the {side}", landmarks[index].name));
            rivals.retain(|rival| rival.crossings[index] == self.crossings[index]);
        }
        if !sides.is_empty() {
            name += &format!(", with {}", listed(sides));
        }
        name
    }
}

/// The member whose total distance to all the members is smallest.
fn medoid<'a>(members: &[&'a Plan]) -> &'a Plan {
    let resample = |plan: &&Plan| {
        std::array::from_fn(|index| point_along(plan, (index as f64 + 0.5) / COMPARED_POINTS as f64))
    };
    let paths: Vec<[Vec2; COMPARED_POINTS]> = members.iter().map(resample).collect();
    let total_distance = |member: usize| {
        let point_pairs = paths.iter().flat_map(|other| other.iter().zip(&paths[member]));
        point_pairs.map(|(a, b)| a.distance(*b)).sum::<f64>()
    };
    let best = (0..members.len()).min_by(|&a, &b| total_distance(a).total_cmp(&total_distance(b)));
    members[best.unwrap_or(0)]
}
