//! Sturtevant's model of what it costs a walker to be at a place, for those who are around.

use ghostrun_world::geometry::{Segment, Vec2, bearing, direction};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};
use serde::Deserialize;

use crate::error::{AgentError, amount, place, within};

/// How the walker feels about someone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relationship {
    /// From -1, to keep out of his sight, to 1, to be seen by him.
    pub wish_to_be_seen: f64,
    /// How far from him the walker likes to be.
    pub distance: f64,
}

impl Relationship {
    /// Seen, from afar. This and the next three are the model's extremes, for a level in metres.
    pub const HECKLER: Self = Self::new(1.0, 8.0);
    /// Unseen, from afar.
    pub const SPY: Self = Self::new(-1.0, 8.0);
    /// Unseen, and close.
    pub const AMBUSHER: Self = Self::new(-1.0, 1.0);
    /// Seen, and close.
    pub const FRIEND: Self = Self::new(1.0, 1.0);

    /// Any other.
    pub const fn new(wish_to_be_seen: f64, distance: f64) -> Self {
        Self { wish_to_be_seen, distance }
    }
}

/// Someone whom the walker has feelings about, and does not walk through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Where he stands.
    pub at: Point,
    /// Where he looks, in degrees.
    pub facing: f64,
    /// The walker's, towards him.
    pub relationship: Relationship,
}

impl Character {
    /// One who stands still.
    pub const fn new(at: Point, facing: f64, relationship: Relationship) -> Self {
        Self { at, facing, relationship }
    }
}

/// The model's constants. The defaults are the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Weights {
    /// k1: how much being seen or unseen matters. 10.
    pub perception: f64,
    /// k2: above 1 it narrows a character's view, and below 1 it widens it. 1.
    pub focus: f64,
    /// k3: the error in distance that costs 1. 2.
    pub tolerance: f64,
    /// k4: the most that a wrong distance costs. 1.
    pub distance_cap: f64,
    /// The length that a turn of 45° counts as. 0.
    pub turn: f64,
    /// Whether a character sees nothing behind a wall. False.
    pub walls_block_sight: bool,
    /// Being seen against one's wish costs its full amount only from this many moves in a row, up to 16. 1.
    pub moves_to_be_noticed: u32,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            perception: 10.0,
            focus: 1.0,
            tolerance: 2.0,
            distance_cap: 1.0,
            turn: 0.0,
            walls_block_sight: false,
            moves_to_be_noticed: 1,
        }
    }
}

/// Of one move that ends at a place, besides its length.
#[derive(Clone, Copy, Default)]
pub struct Toll {
    pub steady: f64,
    /// For being seen against his wish, once he is noticed.
    pub exposure: f64,
}

pub struct Model {
    level: Level,
    pub weights: Weights,
    /// Each with the way that he looks.
    characters: Vec<(Vec2, Vec2, Relationship)>,
    cell: f64,
}

impl Model {
    pub fn new(
        level: &Level,
        cell: f64,
        characters: &[Character],
        weights: Weights,
    ) -> Result<Self, AgentError> {
        for (name, value) in [
            ("perception", weights.perception),
            ("focus", weights.focus),
            ("distance_cap", weights.distance_cap),
            ("turn", weights.turn),
        ] {
            amount(name, value)?;
        }
        within("tolerance", weights.tolerance, ghostrun_world::limits::SMALLEST, f64::MAX)?;
        within("moves_to_be_noticed", weights.moves_to_be_noticed.into(), 1.0, 16.0)?;
        let checked = |&Character { at, facing, relationship }: &Character| {
            within("wish_to_be_seen", relationship.wish_to_be_seen, -1.0, 1.0)
                .and(amount("distance", relationship.distance))?;
            Ok((
                place("a character's place", at)?,
                direction(within("facing", facing, -1e6, 1e6)?.to_radians()),
                relationship,
            ))
        };
        Ok(Self {
            level: level.clone(),
            weights,
            characters: characters.iter().map(checked).collect::<Result<_, _>>()?,
            cell,
        })
    }

    /// About the work of taking one cell or state from a queue, with a toll.
    pub fn work(&self) -> u64 {
        4 + self.characters.len() as u64 * if self.weights.walls_block_sight { 8 } else { 1 } / 4
    }

    /// In proportion to the size of a cell, so that a finer grid gives the same paths.
    pub fn toll(&self, at: Vec2) -> Toll {
        let (Weights { perception, focus, distance_cap, walls_block_sight, .. }, mut toll) =
            (self.weights, Toll::default());
        let per_distance = 1.0 / self.weights.tolerance;
        for &(place, facing, Relationship { wish_to_be_seen: wish, distance }) in &self.characters {
            let (offset, gap) = (at - place, at.distance(place).max(self.cell / 2.0));
            toll.steady += ((distance - gap).abs() * per_distance).min(distance_cap);
            let nearness = 1.0 / gap;
            let mut in_view = offset.dot(facing) * nearness;
            if focus != 1.0 {
                in_view = libm::cos(
                    (focus * bearing(Vec2::new(offset.dot(facing), facing.perp_dot(offset))).abs())
                        .min(std::f64::consts::PI),
                );
            }
            if walls_block_sight && (wish > 0.0 || in_view > 0.0) && self.is_hidden(at, place) {
                in_view = -1.0;
            }
            let cost = perception * (-wish * in_view).max(0.0) * nearness;
            *if wish < 0.0 { &mut toll.exposure } else { &mut toll.steady } += cost;
        }
        Toll { steady: toll.steady * self.cell, exposure: toll.exposure * self.cell }
    }

    fn is_hidden(&self, at: Vec2, eye: Vec2) -> bool {
        let world = World::of(&self.level);
        world
            .terrain()
            .is_line_blocked(at, eye, |line: Segment| world.occluders().opaque.is_met_by(line, world.touch()))
    }
}
