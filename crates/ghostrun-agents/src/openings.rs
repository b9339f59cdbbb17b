//! Finds doorways and the mouths of corridors, from the outline of the walkable area alone.
//!
//! A *gate* is a line from a corner that juts into the walkable area to the nearest point of another wall. The gate is
//! slid forwards and backwards until the walls part, which measures how deep the narrow place is. A doorway is shallow,
//! and a corridor is not.

use ghostrun_world::Point;
use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2};
use ghostrun_world::model::World;
use serde::Serialize;

use crate::navigation::config_space::ConfigSpace;

/// How far a gate slides at a time, as a multiple of its width.
const SLIDE_STEP: f64 = 0.125;

/// The farthest that a gate slides, as a multiple of its width.
const MAX_SLIDE: f64 = 1.5;

/// The walls have parted where they are farther apart than this multiple of the gate's width.
const PARTED_WIDTH: f64 = 1.4;

/// The deepest doorway, as a multiple of its width.
const MAX_DOORWAY_DEPTH: f64 = 1.25;

/// A narrow passage from one part of a level into another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// The two ends of the line across the opening.
    pub ends: [Point; 2],
    /// What the opening leads through.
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

/// The openings up to `max_width` wide that an agent of this `radius` fits through.
///
/// An obstacle no larger than `max_width` counts as furniture and makes no opening, unless it continues the line of a
/// wall.
pub fn openings(world: &World, radius: f64, max_width: f64) -> Vec<Opening> {
    let space = ConfigSpace::new(world, 0.0, 4);
    let rings = space
        .walkable(world)
        .into_iter()
        .map(|ring| Vec::from_iter(ring.iter().map(|&corner| space.to_world(corner))));
    let (mut rings, small): (Vec<_>, Vec<_>) =
        rings.partition(|ring| Rect::enclosing(ring.iter().copied()).size().max_element() > max_width);
    let walls = Outline::of(&rings);
    rings.extend(
        small.into_iter().filter(|ring| sides(ring).any(|side| walls.has_an_end_facing(side, max_width))),
    );
    let outline = Outline::of(&rings);
    let mut found = Vec::new();
    for ring in &rings {
        for (index, &corner) in ring.iter().enumerate() {
            let along_walls = [index + ring.len() - 1, index + 1]
                .map(|neighbour| (ring[neighbour % ring.len()] - corner).normalize_or_zero());
            let gates =
                outline.gates(corner, along_walls, max_width).filter(|gate| gate.length() > 2.0 * radius);
            found.extend(gates.filter_map(|gate| outline.opening_at(gate)));
        }
    }
    without_duplicates(found)
}

/// Each corner of an opening finds that opening. Of those with nearly the same middle, this keeps a doorway before a
/// corridor's mouth, and then the narrowest.
fn without_duplicates(mut found: Vec<Opening>) -> Vec<Opening> {
    found.sort_by_key(|opening| (opening.kind != OpeningKind::Doorway, opening.line().length().to_bits()));
    let middle = |opening: &Opening| opening.line().at(0.5);
    let middles = BoxTree::new(
        found.iter().enumerate().map(|(index, opening)| (Rect::around(middle(opening), 0.0), index)),
    );
    let is_first = |&(index, opening): &(usize, &Opening)| {
        middles
            .near(Rect::around(middle(opening), 0.4 * opening.line().length()))
            .all(|&other| other >= index)
    };
    found.iter().enumerate().filter(is_first).map(|(_, opening)| *opening).collect()
}

/// The sides of the walkable area. Each has the walkable area on its left.
struct Outline(BoxTree<Segment>);

fn sides(ring: &[Vec2]) -> impl Iterator<Item = Segment> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to))
}

impl Outline {
    fn of(rings: &[Vec<Vec2>]) -> Self {
        Self(BoxTree::new(rings.iter().flat_map(|ring| sides(ring)).map(|side| (side.extent(), side))))
    }

    /// Whether a side of about the same length lies straight across from the side `end`, within `max_distance`. The two
    /// are then the ends of one wall with a gap in it.
    fn has_an_end_facing(&self, end: Segment, max_distance: f64) -> bool {
        self.0.near(end.extent().grown(max_distance)).any(|other| {
            let across = other.to - end.from;
            let tolerance = 0.1 * end.length();
            (other.delta() + end.delta()).length() < tolerance
                && across.dot(end.delta().normalize_or_zero()).abs() < tolerance
                && end.side(other.to) > 0.0
                && across.length() <= max_distance
        })
    }

    /// The gates from `corner`. `along_walls` are the unit vectors from it along the outline, backwards and forwards.
    fn gates(&self, corner: Vec2, along_walls: [Vec2; 2], max_width: f64) -> impl Iterator<Item = Segment> {
        let juts_out = along_walls[0].perp_dot(along_walls[1]) > 1e-6;
        let sides = juts_out.then(|| self.0.near(Rect::around(corner, max_width))).into_iter().flatten();
        sides.filter(move |side| side.side(corner) > 0.0).filter_map(move |side| {
            let gap = side.gap_from(corner);
            let (gate, direction) = (Segment::new(corner, corner + gap), gap.try_normalize()?);
            // If either of the corner's walls leans towards the far side, the gap is narrower somewhere else.
            let is_narrowest_here =
                gap.length() <= max_width && along_walls.iter().all(|wall| wall.dot(direction) < 1e-3);
            (is_narrowest_here && self.free_fraction(Segment::new(gate.at(0.01), gate.at(0.99))) >= 1.0)
                .then_some(gate)
        })
    }

    /// The opening that `gate` is part of, if any.
    fn opening_at(&self, gate: Segment) -> Option<Opening> {
        let through = gate.delta().perp();
        let opening = |kind, line: Segment| Some(Opening { ends: [line.from.into(), line.to.into()], kind });
        match [through, -through].map(|direction| self.slide(gate, direction)) {
            [Slide::WallsPart(ahead), Slide::WallsPart(behind)]
                if ahead + behind <= MAX_DOORWAY_DEPTH + 2.0 * SLIDE_STEP =>
            {
                opening(OpeningKind::Doorway, gate.shifted(through * (ahead - behind) / 2.0))
            }
            [Slide::Blocked, _] | [_, Slide::Blocked] => None,
            [ahead, behind] => {
                // The walls also part at a bend or a junction, but there is no room beyond those.
                let leads_into_a_room = |slide: Slide, direction: Vec2| {
                    let beyond = gate.shifted(direction * MAX_SLIDE);
                    slide == Slide::WallsPart(SLIDE_STEP)
                        && self.free_fraction(Segment::new(gate.at(0.5), beyond.at(0.5))) >= 1.0
                        && self.free_width(beyond) > PARTED_WIDTH
                };
                let is_a_mouth = leads_into_a_room(ahead, through) != leads_into_a_room(behind, -through);
                opening(OpeningKind::CorridorMouth, gate).filter(|_| is_a_mouth)
            }
        }
    }

    /// Slides `gate` along `direction`, which is as long as the gate is wide.
    fn slide(&self, gate: Segment, direction: Vec2) -> Slide {
        for distance in (1..=(MAX_SLIDE / SLIDE_STEP) as u32).map(|step| f64::from(step) * SLIDE_STEP) {
            let moved = gate.shifted(direction * distance);
            if self.free_fraction(Segment::new(gate.at(0.5), moved.at(0.5))) < 1.0 {
                return Slide::Blocked;
            } else if self.free_width(moved) > PARTED_WIDTH {
                return Slide::WallsPart(distance);
            }
        }
        Slide::StaysNarrow
    }

    /// The distance between the walls through the middle of `line` and along it, as a multiple of its length.
    fn free_width(&self, line: Segment) -> f64 {
        let middle = line.at(0.5);
        let to_wall = |direction: Vec2| {
            PARTED_WIDTH * self.free_fraction(Segment::new(middle, middle + direction * PARTED_WIDTH))
        };
        to_wall(line.delta()) + to_wall(-line.delta())
    }

    /// The fraction of `ray` that comes before it meets the outline.
    fn free_fraction(&self, ray: Segment) -> f64 {
        let hits = self.0.near(ray.extent()).filter_map(|&side| ray.within(side, 1e-6 * ray.length()));
        hits.map(|hit| hit.from).fold(1.0, f64::min)
    }
}

/// What happens to a gate as it slides in one direction.
#[derive(Clone, Copy, PartialEq)]
enum Slide {
    /// The walls part after this many widths of the gate.
    WallsPart(f64),
    StaysNarrow,
    /// The middle of the gate runs into a wall.
    Blocked,
}
