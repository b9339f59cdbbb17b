//! Finds plans that go through different sets of doorways.
//!
//! Each new plan is found by fencing off a doorway that a known plan uses, in the manner of Yen's algorithm (1971,
//! "Finding the K Shortest Loopless Paths in a Network").

use std::collections::VecDeque;

use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_world::geometry::Segment;
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan, Shape, verify};

use crate::guards::{Scale, doorways};

/// The work limit of one search, in the solver's slices.
const WORK: f64 = 400.0;
/// The number of searches that are allowed for each plan that is wanted.
const TRIES_PER_ROUTE: usize = 14;

/// Up to `wanted` plans, of which the first is `plan`. No two go through the same set of doorways.
pub fn different_routes(
    level: &Level,
    plan: &Plan,
    wanted: usize,
    scale: Scale,
    inquiry: &Inquiry<'_>,
) -> Vec<Plan> {
    let mut routes = vec![plan.clone()];
    if wanted <= 1 {
        return routes;
    }
    let doorways = doorways(World::of(level), scale);
    let mut known = vec![doorways_used(plan, &doorways)];
    // The sets of doorways that are yet to be tried with fences across them.
    let mut fenced = VecDeque::from_iter(known[0].iter().map(|&doorway| vec![doorway]));
    for _ in 0..TRIES_PER_ROUTE * wanted + known[0].len() {
        let Some(shut) = fenced.pop_front().filter(|_| routes.len() < wanted) else { break };
        let fences = shut.iter().map(|&doorway| fence(doorways[doorway]));
        let found = inquiry
            .find_plan_edited(level, WORK, |def| def.fences.extend(fences))
            .filter(|plan| verify(level, plan).is_ok());
        let Some(plan) = found else { continue };
        let used = doorways_used(&plan, &doorways);
        if !known.contains(&used) {
            fenced.extend(used.iter().map(|&doorway| [&shut[..], &[doorway]].concat()));
            known.push(used);
            routes.push(plan);
        }
    }
    routes
}

/// The indices of the doorways that `plan` crosses an odd number of times. Stepping into a room and back out does not
/// count.
fn doorways_used(plan: &Plan, doorways: &[Segment]) -> Vec<usize> {
    let crossings = |line: Segment| {
        let walks = plan.steps.windows(2).map(|pair| Segment::new(pair[0].at.into(), pair[1].at.into()));
        walks
            .filter(|walk| {
                (line.side(walk.from) > 0.0) != (line.side(walk.to) > 0.0)
                    && walk.comes_within(line, 1e-6 * line.length())
            })
            .count()
    };
    (0..doorways.len()).filter(|&doorway| crossings(doorways[doorway]) % 2 == 1).collect()
}

/// A thin fence along `line`, which is slightly longer than it.
fn fence(line: Segment) -> Shape {
    let half = line.delta().perp() * 0.01;
    let line = Segment::new(line.at(-0.01), line.at(1.01));
    Shape::polygon([line.from - half, line.to - half, line.to + half, line.from + half].map(Into::into))
}
