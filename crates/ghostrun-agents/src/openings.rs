//! Doorways and the mouths of corridors, found from the outline of the ground alone.
//!
//! A *gate* runs from a corner that juts out to the nearest point of another wall. Sliding it each way until the walls
//! part tells how long the narrow place is: a doorway is short, and a corridor is not.

use ghostrun_world::Point;
use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2};
use ghostrun_world::model::World;
use serde::Serialize;

use crate::navigation::space::Space;

/// In widths of the gate: how far it slides at a time, how far apart walls are that have parted, and the longest doorway.
const SLIDE: f64 = 0.125;
const PARTED: f64 = 1.4;
const DEEPEST_DOORWAY: f64 = 1.25;

/// A narrow way from one part of a level into another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// Its two sides.
    pub ends: [Point; 2],
    /// What it leads through.
    pub kind: OpeningKind,
}

/// What an [`Opening`] leads through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OpeningKind {
    /// A wall, with room on both sides of it.
    Doorway,
    /// The end of a corridor.
    CorridorMouth,
}

impl Opening {
    pub(crate) fn line(&self) -> Segment {
        Segment::new(self.ends[0].into(), self.ends[1].into())
    }
}

/// Those up to `widest` that an agent of this `radius` fits through. A thing no larger than `widest` is furniture,
/// unless it carries on the line of a wall.
pub fn openings(world: &World, radius: f64, widest: f64) -> Vec<Opening> {
    let space = Space::new(world, 0.0, 4);
    let rings =
        space.walkable(world).into_iter().map(|ring| Vec::from_iter(ring.iter().map(|&it| space.place(it))));
    let (mut rings, small): (Vec<_>, Vec<_>) =
        rings.partition(|it| Rect::enclosing(it.iter().copied()).size().max_element() > widest);
    let walls = Outline::of(&rings);
    rings.extend(small.into_iter().filter(|ring| sides(ring).any(|it| walls.has_an_end_facing(it, widest))));
    let outline = Outline::of(&rings);
    let mut found = Vec::new();
    for ring in &rings {
        for (index, &corner) in ring.iter().enumerate() {
            let flanks = [index + ring.len() - 1, index + 1]
                .map(|it| (ring[it % ring.len()] - corner).normalize_or_zero());
            let gates = outline.gates(corner, flanks, widest).filter(|it| it.length() > 2.0 * radius);
            found.extend(gates.filter_map(|gate| outline.opening_at(gate)));
        }
    }
    // The corners of one opening each find it.
    found.sort_by_key(|it| (it.kind != OpeningKind::Doorway, it.line().length().to_bits()));
    let middles = BoxTree::new(
        found.iter().enumerate().map(|(index, it)| (Rect::around(it.line().at(0.5), 0.0), index)),
    );
    let is_first = |&(index, it): &(usize, &Opening)| {
        middles.near(Rect::around(it.line().at(0.5), 0.4 * it.line().length())).all(|&other| other >= index)
    };
    found.iter().enumerate().filter(is_first).map(|it| *it.1).collect()
}

/// Each side has the ground on its left.
struct Outline(BoxTree<Segment>);

fn sides(ring: &[Vec2]) -> impl Iterator<Item = Segment> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to))
}

impl Outline {
    fn of(rings: &[Vec<Vec2>]) -> Self {
        Self(BoxTree::new(rings.iter().flat_map(|it| sides(it)).map(|it| (it.extent(), it))))
    }

    /// Whether a side of the same length lies straight across from `end`, within `reach`.
    fn has_an_end_facing(&self, end: Segment, reach: f64) -> bool {
        self.0.near(end.extent().grown(reach)).any(|other| {
            let (across, slack) = (other.to - end.from, 0.1 * end.length());
            (other.delta() + end.delta()).length() < slack
                && across.dot(end.delta().normalize_or_zero()).abs() < slack
                && end.side(other.to) > 0.0
                && across.length() <= reach
        })
    }

    /// `flanks` are the ways along the outline from `corner`, backwards and forwards.
    fn gates(&self, corner: Vec2, flanks: [Vec2; 2], widest: f64) -> impl Iterator<Item = Segment> {
        let juts_out = flanks[0].perp_dot(flanks[1]) > 1e-6;
        let sides = juts_out.then(|| self.0.near(Rect::around(corner, widest))).into_iter().flatten();
        sides.filter(move |side| side.side(corner) > 0.0).map(move |side| side.gap_from(corner)).filter_map(
            move |gap| {
                let (gate, way) = (Segment::new(corner, corner + gap), gap.try_normalize()?);
                let is_narrowest_here = gap.length() <= widest && flanks.iter().all(|it| it.dot(way) < 1e-3);
                (is_narrowest_here && self.free_run(Segment::new(gate.at(0.01), gate.at(0.99))) >= 1.0)
                    .then_some(gate)
            },
        )
    }

    fn opening_at(&self, gate: Segment) -> Option<Opening> {
        let through = gate.delta().perp();
        let opening = |kind, line: Segment| Some(Opening { ends: [line.from.into(), line.to.into()], kind });
        match [through, -through].map(|it| self.narrow_for(gate, it)) {
            [Narrow::Until(ahead), Narrow::Until(behind)]
                if ahead + behind <= DEEPEST_DOORWAY + 2.0 * SLIDE =>
            {
                opening(OpeningKind::Doorway, gate.shifted(through * (ahead - behind) / 2.0))
            }
            [Narrow::Blocked, _] | [_, Narrow::Blocked] => None,
            [ahead, behind] => {
                // A bend or a junction has walls that part too, but no room beyond.
                let leads_into_a_room = |narrow: Narrow, way: Vec2| {
                    let beyond = gate.shifted(way * 1.5);
                    narrow == Narrow::Until(SLIDE)
                        && self.free_run(Segment::new(gate.at(0.5), beyond.at(0.5))) >= 1.0
                        && self.width(beyond) > PARTED
                };
                let is_a_mouth = leads_into_a_room(ahead, through) != leads_into_a_room(behind, -through);
                opening(OpeningKind::CorridorMouth, gate).filter(|_| is_a_mouth)
            }
        }
    }

    /// `way` is as long as the gate.
    fn narrow_for(&self, gate: Segment, way: Vec2) -> Narrow {
        for gone in (1..=(1.5 / SLIDE) as u32).map(|it| f64::from(it) * SLIDE) {
            let slid = gate.shifted(way * gone);
            if self.free_run(Segment::new(gate.at(0.5), slid.at(0.5))) < 1.0 {
                return Narrow::Blocked;
            } else if self.width(slid) > PARTED {
                return Narrow::Until(gone);
            }
        }
        Narrow::Long
    }

    /// The free width along `line` at its middle, in its lengths.
    fn width(&self, line: Segment) -> f64 {
        let run = |way: Vec2| PARTED * self.free_run(Segment::new(line.at(0.5), line.at(0.5) + way * PARTED));
        run(line.delta()) + run(-line.delta())
    }

    /// The fraction of `ray` before it meets the outline.
    fn free_run(&self, ray: Segment) -> f64 {
        self.0
            .near(ray.extent())
            .filter_map(|&side| ray.within(side, 1e-6 * ray.length()))
            .map(|it| it.from)
            .fold(1.0, f64::min)
    }
}

/// How a narrow place goes on from a gate.
#[derive(Clone, Copy, PartialEq)]
enum Narrow {
    /// For this many widths.
    Until(f64),
    Long,
    Blocked,
}
