//! Sturtevant's cost model: what it costs a walker to be at a point, given the characters around him.
//!
//! Each character at distance d adds k1 · max(−P · cos(k2 · Δ), 0) / d for perception, and min(|CP − d| / k3, k4) for
//! distance. Δ is the angle between the character's facing and the direction to the walker. P and CP are the
//! [`Relationship`], and k1 to k4 are the [`Weights`].

use ghostrun_world::geometry::{Segment, Vec2, bearing, direction};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};
use serde::Deserialize;

use crate::error::{AgentError, amount, place, within};

/// How the walker feels about someone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relationship {
    /// From -1, to keep out of the character's sight, to 1, to be seen by him. This is the paper's P.
    pub wish_to_be_seen: f64,
    /// How far from the character the walker likes to be. This is the paper's CP.
    pub distance: f64,
}

impl Relationship {
    /// Wants to be seen from afar. This and the next three are the model's extremes, for a level in metres.
    pub const HECKLER: Self = Self::new(1.0, 8.0);
    /// Wants to stay unseen and far away.
    pub const SPY: Self = Self::new(-1.0, 8.0);
    /// Wants to get close unseen.
    pub const AMBUSHER: Self = Self::new(-1.0, 1.0);
    /// Wants to be seen and close.
    pub const FRIEND: Self = Self::new(1.0, 1.0);

    /// A relationship with any wish and distance.
    pub const fn new(wish_to_be_seen: f64, distance: f64) -> Self {
        Self { wish_to_be_seen, distance }
    }
}

/// Someone whom the walker has feelings about, and does not walk through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Where the character stands.
    pub at: Point,
    /// Where the character looks, in degrees.
    pub facing: f64,
    /// How the walker feels about the character.
    pub relationship: Relationship,
}

impl Character {
    /// A character, who is assumed to stand still.
    pub const fn new(at: Point, facing: f64, relationship: Relationship) -> Self {
        Self { at, facing, relationship }
    }
}

/// The model's constants. The defaults are the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Weights {
    /// The paper's k1: how much being seen or unseen matters. The default is 10.
    pub perception: f64,
    /// The paper's k2: above 1 it narrows a character's view, and below 1 it widens it. The default is 1.
    pub focus: f64,
    /// The paper's k3: the error in distance that costs 1. The default is 2.
    pub tolerance: f64,
    /// The paper's k4: the most that a wrong distance costs. The default is 1.
    pub distance_cap: f64,
    /// The length that a turn of 45° counts as. The default is 0.
    pub turn: f64,
    /// Whether walls hide the walker from a character. The default is false, as in the paper.
    pub walls_block_sight: bool,
    /// Unwanted sight costs its full amount only once it has lasted this many moves in a row, from 1 to 16. The default
    /// is 1.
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

/// The cost of one move that ends at a point, besides the move's length.
#[derive(Clone, Copy, Default)]
pub struct Penalty {
    /// The part that does not depend on earlier moves.
    pub steady: f64,
    /// The cost of unwanted sight, in full. It is scaled down until the walker is noticed.
    pub exposure: f64,
}

/// A request's characters and weights, once they have been checked.
pub struct Model {
    level: Level,
    pub weights: Weights,
    /// Each character's position, his facing as a unit vector, and the relationship.
    characters: Vec<(Vec2, Vec2, Relationship)>,
    /// The side of a grid cell.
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

    /// The approximate work of expanding one cell or state, including computing a penalty.
    pub fn work(&self) -> u64 {
        4 + self.characters.len() as u64 * if self.weights.walls_block_sight { 8 } else { 1 } / 4
    }

    /// The penalty of a move that ends at `at`. It is in proportion to the size of a cell, so that a finer grid gives
    /// the same paths.
    pub fn penalty(&self, at: Vec2) -> Penalty {
        let Weights { perception, focus, distance_cap, walls_block_sight, .. } = self.weights;
        let mut penalty = Penalty::default();
        let per_distance = 1.0 / self.weights.tolerance;
        for &(place, facing, Relationship { wish_to_be_seen: wish, distance }) in &self.characters {
            let offset = at - place;
            let gap = at.distance(place).max(self.cell / 2.0);
            penalty.steady += ((distance - gap).abs() * per_distance).min(distance_cap);
            let nearness = 1.0 / gap;
            // cos(k2 · Δ), which for the usual k2 of 1 needs no trigonometry.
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
            if wish < 0.0 {
                penalty.exposure += cost;
            } else {
                penalty.steady += cost;
            }
        }
        Penalty { steady: penalty.steady * self.cell, exposure: penalty.exposure * self.cell }
    }

    fn is_hidden(&self, at: Vec2, eye: Vec2) -> bool {
        let world = World::of(&self.level);
        world
            .terrain()
            .is_line_blocked(at, eye, |line: Segment| world.occluders().opaque.is_met_by(line, world.touch()))
    }
}
