//! Measures the way across one guard's view, and the time for which he looks away from it.
//!
//! Cells are too coarse for figures, so these come from exact sightings. The way is the shortest in a small visibility
//! graph, whose nodes lie at the corners of obstacles and on the frontier. It is a real way, but a slightly shorter one
//! may exist.

use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::{Segment, Span, Spans, Vec2, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::visibility::Track;

use super::case::{Case, Ground};
use super::frontier::{Frontier, Side, Sides};
use crate::tuning;

/// The number of nodes round each corner, and of steps in which a way is sampled.
const STEPS: u32 = 8;
/// The number of directions in which the edge of the view is looked for from each node.
const RAYS: u32 = 24;

/// A way from reached ground that a guard never senses to such ground beyond the frontier.
#[derive(Clone)]
pub struct Crossing {
    pub points: Vec<Vec2>,
    pub length: f64,
}

impl Crossing {
    fn then(&self, to: Vec2) -> Self {
        let step = self.points.last().map_or(0.0, |last| last.distance(to));
        Self { points: [&self.points[..], &[to]].concat(), length: self.length + step }
    }
}

impl Case<'_, '_> {
    /// The shortest crossing of the view of `guard` that is found. He must stay at his post, because the view of
    /// a guard who walks is known only roughly.
    pub fn crossing(
        &mut self,
        guard: SensorId,
        ground: &Ground<'_>,
        frontier: &Frontier,
    ) -> Option<Crossing> {
        let world = self.world;
        if !world.sensor(guard).is_stationary() || world.sensor(guard).timeline.drifts() {
            return None;
        }
        let area = world.sensor(guard).sense_bounds.grown(world.assumptions().clearance + 2.0 * self.berth());
        let sides = Sides::new(self, ground, frontier, area);
        let nodes = self.nodes(guard, frontier);
        let mut open = Vec::new();
        for &node in &nodes {
            let [near, far] = self.ways_out(guard, node, &sides);
            open.push((node, near.map(|from| Crossing { points: vec![from], length: 0.0 }.then(node)), far));
        }
        // This is Dijkstra's algorithm, from every way in at once.
        let length = |way: &Option<Crossing>| way.as_ref().map_or(f64::INFINITY, |way| way.length);
        let mut best = None;
        while let Some(next) =
            (0..open.len()).min_by(|&a, &b| length(&open[a].1).total_cmp(&length(&open[b].1)))
        {
            let (node, Some(way), far) = open.swap_remove(next) else { break };
            if let Some(far) = far.filter(|&far| way.length + node.distance(far) < length(&best)) {
                best = Some(way.then(far));
            }
            for (other, known, _) in &mut open {
                let is_shorter = way.length + node.distance(*other) < length(known).min(length(&best));
                if is_shorter && world.terrain().first_contact(Segment::new(node, *other)).is_none() {
                    *known = Some(way.then(*other));
                }
            }
        }
        best
    }

    /// How far the nodes keep from obstacles.
    fn berth(&self) -> f64 {
        self.world.player().radius + 1e-6 * self.world.bounds().size().length()
    }

    fn nodes(&self, guard: SensorId, frontier: &Frontier) -> Vec<Vec2> {
        let (terrain, berth) = (self.world.terrain(), self.berth());
        let Some(&(first, _)) = frontier.borders.first() else { return Vec::new() };
        let floor = self.world.bounds().grown(-berth);
        let ends = frontier.borders.iter().flat_map(|(border, _)| [border.from, border.to]);
        let mut ends: Vec<_> =
            ends.map(|end| floor.nearest(end)).filter(|&end| terrain.has_room_at(end)).collect();
        // The outermost ends are kept, because a view is often narrowest along a wall.
        ends.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let outermost = (0..STEPS).filter_map(|step| {
            let outward = direction(TAU * f64::from(step) / f64::from(STEPS));
            ends.iter().copied().max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward)))
        });
        let offset = |step: u32| {
            direction(TAU * (f64::from(step) + 0.5) / f64::from(STEPS)) * berth
                / direction(PI / f64::from(STEPS)).x
        };
        let corners = terrain.solid().near(self.world.sensor(guard).sense_bounds.grown(berth));
        let mut corners: Vec<_> = corners.flat_map(|edge| [edge.segment.from, edge.segment.to]).collect();
        corners.sort_by(|&a, &b| first.distance_squared(a).total_cmp(&first.distance_squared(b)));
        let round_corners =
            corners.iter().flat_map(|&corner| (0..STEPS).map(move |step| corner + offset(step)));
        let mut nodes = Vec::new();
        for node in outermost.chain(round_corners) {
            if nodes.len() == tuning::REASON_MAX_NODES {
                break;
            } else if !nodes.contains(&node) && terrain.has_room_at(node) {
                nodes.push(node);
            }
        }
        nodes
    }

    /// The nearest points out of the view of `guard` that are a straight walk from `node`: one on the reached side, and
    /// one beyond the frontier.
    fn ways_out(&mut self, guard: SensorId, node: Vec2, sides: &Sides) -> [Option<Vec2>; 2] {
        let (world, mut nearest) = (self.world, [None::<Vec2>; 2]);
        let reach = world.sensor(guard).sense_bounds.size().length() + 4.0 * self.berth();
        for ray in 0..RAYS {
            let ray = Segment::new(node, node + direction(TAU * f64::from(ray) / f64::from(RAYS)) * reach);
            let Some(inside) = world.terrain().allowed_bounds().clip(ray) else { continue };
            let ray =
                Segment::new(node, ray.at(inside.to.min(world.terrain().first_contact(ray).unwrap_or(1.0))));
            let mut in_view = Spans::default();
            for leg in world.sensor(guard).timeline.repeating_legs() {
                let Ok(on_leg) = self.effort.visibility.in_view_on(guard, leg, ray) else { return [None; 2] };
                in_view.add_all(&on_leg);
            }
            let mut hidden = Spans::from(Span::WHOLE);
            for open in self.effort.visibility.out_of_cover(ray).iter() {
                in_view.iter().filter_map(|span| span.overlap(*open)).for_each(|span| hidden.remove(span));
            }
            let Some(first) = hidden.iter().find(|span| span.length() > 1e-4) else { continue };
            let Some(side) = sides.of(self, ray.at(first.at(1e-4))) else { continue };
            let (at, known) = (ray.at(first.from), &mut nearest[usize::from(side == Side::Beyond)]);
            if known.is_none_or(|known| node.distance(at) < node.distance(known)) {
                *known = Some(at);
            }
        }
        nearest
    }

    /// The longest time for which `guard` looks away from the whole of `crossing`, once he is on his laps, less the
    /// margin at each end.
    ///
    /// Returns `None` if he looks away from some of it for longer, as a sweeping camera does. The player can then
    /// follow the gap, and one figure explains nothing.
    pub fn gap(&mut self, guard: SensorId, crossing: &Crossing) -> Option<f64> {
        let timeline = &self.world.sensor(guard).timeline;
        if timeline.period() == 0.0 {
            return None;
        }
        self.effort.visibility.margin = 0.0;
        let laps = Span::new(timeline.prefix_end(), timeline.prefix_end() + 3.0 * timeline.period());
        let longest = |spans: &Spans| spans.iter().map(|span| span.length()).fold(0.0, f64::max);
        let (mut common, mut anywhere) = (Spans::from(laps), 0.0_f64);
        let legs = crossing.points.windows(2).map(|ends| Segment::new(ends[0], ends[1]));
        for at in legs.flat_map(|leg| (1..STEPS).map(move |step| leg.at(f64::from(step) / f64::from(STEPS))))
        {
            let mut unseen = Spans::from(laps);
            let sighting = |span| [&mut unseen, &mut common].into_iter().for_each(|it| it.remove(span));
            self.effort.visibility.each_sighting(guard, Track::still(at, laps), sighting).ok()?;
            if longest(&unseen) < timeline.period() {
                anywhere = anywhere.max(longest(&unseen));
            }
        }
        let gap = longest(&common);
        let usable = gap - 2.0 * self.world.assumptions().margin;
        (usable > 0.0 && (gap..=1.01 * gap).contains(&anywhere)).then_some(usable)
    }
}
