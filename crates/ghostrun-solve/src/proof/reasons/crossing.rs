//! Measures the way across one guard's view, and the time for which he looks away from it.
//!
//! Cells are too coarse for figures, so these come from exact sightings. The way is the shortest in a small visibility
//! graph, whose nodes lie at the corners of obstacles and on the frontier. The ends of that way then become nodes too,
//! until it gets no shorter. It is a real way, but a slightly shorter one may exist.

use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::{Segment, Span, Spans, Vec2, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::senses::SenseKind;
use ghostrun_world::visibility::Track;

use super::case::{Case, Ground};
use super::frontier::{Frontier, Side, Sides};
use crate::tuning;

/// The number of nodes round each corner, and of steps in which a way is sampled.
const STEPS: u32 = 8;
/// The number of directions in which the edge of the view is looked for from each node.
const RAYS: u32 = 24;
/// How often the angle between those directions is halved round the best of them.
const HALVINGS: i32 = 4;
/// How often a way may be shortened from its ends. One that is still getting shorter then gives no figure.
const ROUNDS: u32 = 5;

/// A place that a way may pass, with the nearest points out of view on the reached side and beyond the frontier.
type Node = (Vec2, [Option<Vec2>; 2]);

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
    /// The shortest crossing of the view of `guard` that is found.
    pub fn crossing(
        &mut self,
        guard: SensorId,
        ground: &Ground<'_>,
        frontier: &Frontier,
    ) -> Option<Crossing> {
        let world = self.world;
        if !self.has_a_plain_view(guard) {
            return None;
        }
        let area = world.sensor(guard).sense_bounds.grown(world.assumptions().clearance + 2.0 * self.berth());
        let sides = Sides::new(self, ground, frontier, area);
        let (mut nodes, mut places) = (Vec::new(), self.nodes(guard, frontier));
        let mut known = f64::INFINITY;
        for _ in 0..ROUNDS {
            nodes.extend(places.iter().map(|&at| (at, self.ways_out(guard, at, &sides))));
            let way = self.shortest_through(&nodes)?;
            if way.length >= 0.998 * known {
                return Some(way);
            }
            (known, places) = (way.length, vec![*way.points.first()?, *way.points.last()?]);
        }
        None
    }

    /// Whether only walls, screens and cover shape the view of `guard`, and he stays at his post. Any other view is
    /// known only roughly here, and may hold a shelter that splits the crossing, or a passage that shortens it.
    fn has_a_plain_view(&self, guard: SensorId) -> bool {
        let (world, sensor) = (self.world, self.world.sensor(guard));
        let (occluders, terrain) = (world.occluders(), world.terrain());
        let shelters = [
            (&occluders.dark, true),
            (terrain.doors().region(), true),
            (&occluders.low_walls, world.player().can_crouch()),
            (terrain.cover(), occluders.is_cover_pierced),
        ];
        let is_sheltered = shelters.iter().any(|it| it.1 && it.0.near(sensor.sense_bounds).next().is_some());
        let hears = sensor.senses().any(|sense| sense.kind == SenseKind::Hearing);
        let has_a_passage = world.devices().passages().any(|(passage, ends, _)| {
            ends.into_iter().any(|end| sensor.sense_bounds.distance(end) <= passage.radius)
        });
        sensor.is_stationary() && !sensor.timeline.drifts() && !is_sheltered && !hears && !has_a_passage
    }

    /// The shortest way from the reached side to the other that turns only at `nodes`.
    fn shortest_through(&self, nodes: &[Node]) -> Option<Crossing> {
        let world = self.world;
        let way_in = |from, node| Crossing { points: vec![from], length: 0.0 }.then(node);
        let mut open: Vec<_> = nodes
            .iter()
            .map(|&(node, [near, far])| (node, near.map(|from| way_in(from, node)), far))
            .collect();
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
        let step = TAU / f64::from(RAYS);
        let angles = (0..RAYS).map(|ray| step * f64::from(ray));
        let found: Vec<_> =
            angles.filter_map(|angle| Some((angle, self.way_out(guard, node, angle, sides)?))).collect();
        [Side::Reached, Side::Beyond].map(|side| {
            let on_side =
                found.iter().filter(|(_, (_, it))| *it == side).map(|&(angle, (at, _))| (angle, at));
            let mut best = on_side.min_by(|a, b| node.distance(a.1).total_cmp(&node.distance(b.1)))?;
            for turn in (1..=HALVINGS).map(|halvings| step / 2.0_f64.powi(halvings)) {
                for angle in [best.0 - turn, best.0 + turn] {
                    let out = self.way_out(guard, node, angle, sides).filter(|it| it.1 == side);
                    if let Some((at, _)) = out.filter(|it| node.distance(it.0) < node.distance(best.1)) {
                        best = (angle, at);
                    }
                }
            }
            Some(best.1)
        })
    }

    /// The first point out of the view of `guard` on a straight walk from `node` at `angle`, and its side.
    fn way_out(&mut self, guard: SensorId, node: Vec2, angle: f64, sides: &Sides) -> Option<(Vec2, Side)> {
        let world = self.world;
        let reach = world.sensor(guard).sense_bounds.size().length() + 4.0 * self.berth();
        let ray = Segment::new(node, node + direction(angle) * reach);
        let inside = world.terrain().allowed_bounds().clip(ray)?;
        let ray =
            Segment::new(node, ray.at(inside.to.min(world.terrain().first_contact(ray).unwrap_or(1.0))));
        let mut in_view = Spans::default();
        for leg in world.sensor(guard).timeline.repeating_legs() {
            in_view.add_all(&self.effort.visibility.in_view_on(guard, leg, ray).ok()?);
        }
        let mut hidden = Spans::from(Span::WHOLE);
        for open in self.effort.visibility.out_of_cover(ray).iter() {
            in_view.iter().filter_map(|span| span.overlap(*open)).for_each(|span| hidden.remove(span));
        }
        // Cells overlap obstacles a little, so only a point that is well clear of them tells the side.
        let clear_by = world.player().radius + 1e-4 * world.bounds().size().length();
        let is_clear = |&at: &Vec2| !world.terrain().solid().is_met_by(Segment::point(at), clear_by);
        let first = *hidden.iter().find(|span| span.length() > 1e-4)?;
        let probes = [0.01, 0.1, 0.5].into_iter().map(|share| ray.at(first.at(share)));
        Some((ray.at(first.from), probes.filter(is_clear).find_map(|at| sides.of(self, at))?))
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
