//! Plans that go through different doorways.

use std::collections::VecDeque;

use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_world::geometry::Segment;
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan, Shape, verify};

use crate::guards::{Scale, doorways};

const WORK: f64 = 400.0;
const TRIES_FOR_EACH: usize = 14;

/// Up to `wanted`, beginning with `plan`. Each next one is found with a doorway of a known one fenced off.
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
    let mut known = vec![passed(plan, &doorways)];
    let mut fenced = VecDeque::from_iter(known[0].iter().map(|&it| vec![it]));
    for _ in 0..TRIES_FOR_EACH * wanted + known[0].len() {
        let Some(shut) = fenced.pop_front().filter(|_| routes.len() < wanted) else { break };
        let fences = shut.iter().map(|&it| fence(doorways[it]));
        let found = inquiry
            .find_plan_edited(level, WORK, |def| def.fences.extend(fences))
            .filter(|it| verify(level, it).is_ok());
        if let Some((way, plan)) =
            found.map(|it| (passed(&it, &doorways), it)).filter(|it| !known.contains(&it.0))
        {
            fenced.extend(way.iter().map(|&it| [&shut[..], &[it]].concat()));
            known.push(way);
            routes.push(plan);
        }
    }
    routes
}

/// Those that `plan` goes through. Stepping into a room and out again the same way does not count.
fn passed(plan: &Plan, doorways: &[Segment]) -> Vec<usize> {
    let crossings = |line: Segment| {
        let walks = plan.steps.windows(2).map(|it| Segment::new(it[0].at.into(), it[1].at.into()));
        walks
            .filter(|it| {
                (line.side(it.from) > 0.0) != (line.side(it.to) > 0.0)
                    && it.comes_within(line, 1e-6 * line.length())
            })
            .count()
    };
    (0..doorways.len()).filter(|&it| crossings(doorways[it]) % 2 == 1).collect()
}

fn fence(line: Segment) -> Shape {
    let (half, line) = (line.delta().perp() * 0.01, Segment::new(line.at(-0.01), line.at(1.01)));
    Shape::polygon([line.from - half, line.to - half, line.to + half, line.from + half].map(Into::into))
}
