//! Socially aware paths, which show how a walker feels about the characters around him.
//!
//! The model is from Sturtevant (2013, "Incorporating Human Relationships Into Path Planning"). `grid` holds the cells,
//! `model` the cost of being in one, and `search` finds the cheapest path.

mod grid;
mod model;
mod queue;
mod search;
#[cfg(test)]
mod tests;

use ghostrun_world::Point;

pub use grid::SocialGrid;
pub use model::{Character, Relationship, Weights};

use crate::error::{AgentError, place, within};
use model::Model;
use search::{Heuristic, Search};

/// On a grid of up to this many cells the optimal path takes about a millisecond, so the search is always exact.
const MAX_CELLS_ALWAYS_EXACT: usize = 2_500;

/// Where a walker is to go, and among whom.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SocialRequest {
    /// Where the walker is.
    pub from: Point,
    /// The walker's facing at the start, in degrees. With `None`, his first turn is free.
    pub facing: Option<f64>,
    /// Where the walker is going.
    pub to: Point,
    /// The characters whom the walker has feelings about.
    pub characters: Vec<Character>,
    /// How much each part of the cost matters.
    pub weights: Weights,
    /// Whether the path must be optimal even on a large grid, which takes up to twice as long.
    pub exact: bool,
}

impl SocialRequest {
    /// A request with the paper's weights.
    pub fn new(from: Point, to: Point, characters: Vec<Character>) -> Self {
        Self { from, facing: None, to, characters, weights: Weights::default(), exact: false }
    }
}

/// A path with the least cost, or on a large grid nearly the least.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SocialPath {
    /// The centre of each cell on the path.
    pub points: Vec<Point>,
    /// The length along the points, in the level's units.
    pub length: f64,
    /// The length plus all the penalties of the model.
    pub cost: f64,
}

/// A search for a [`SocialPath`], which a game can spread over frames.
pub struct SocialSearch {
    /// `None` if the start or the target has no cell near it.
    search: Option<Search>,
}

impl SocialSearch {
    /// Continues the search and subtracts the work that it does from `work`, as
    /// [`NavMesh::advance`](crate::NavMesh::advance) does. Returns whether the search has ended.
    pub fn advance(&mut self, work: &mut u64) -> bool {
        self.search.as_mut().is_none_or(|search| search.run(work))
    }

    /// Does any work that is left and returns the path, or `None` if no cells join the start to the target.
    pub fn finish(mut self) -> Option<SocialPath> {
        self.advance(&mut { u64::MAX });
        self.search?.path()
    }
}

/// The baseline that the tests and the benchmarks compare [`SocialGrid::path`] with: A* with the octile distance as its
/// heuristic. `ghostrun` does not export it.
///
/// # Errors
///
/// The errors of [`SocialGrid::path`].
pub fn social_path_by_plain_a_star(
    grid: &SocialGrid,
    request: &SocialRequest,
    caches_penalties: bool,
) -> Result<Option<SocialPath>, AgentError> {
    grid.search(request, Heuristic::Distance { caches_penalties }).map(SocialSearch::finish)
}

impl SocialGrid {
    /// Finds a path, or `None` if no cells join the start to the target.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] names a position, a facing, a relationship or a weight that is out of its range.
    pub fn path(&self, request: &SocialRequest) -> Result<Option<SocialPath>, AgentError> {
        self.begin(request).map(SocialSearch::finish)
    }

    /// Creates a search for the result of [`path`](Self::path), with almost none of the work done yet.
    ///
    /// # Errors
    ///
    /// The errors of [`path`](Self::path).
    pub fn begin(&self, request: &SocialRequest) -> Result<SocialSearch, AgentError> {
        self.search(
            request,
            Heuristic::Backwards {
                estimates_turns: !request.exact && self.centres.len() > MAX_CELLS_ALWAYS_EXACT,
            },
        )
    }

    fn search(&self, request: &SocialRequest, heuristic: Heuristic) -> Result<SocialSearch, AgentError> {
        let model = Model::new(&self.level, self.cell, &request.characters, request.weights)?;
        let heading = request
            .facing
            .map(|facing| within("facing", facing, -1e6, 1e6))
            .transpose()?
            .map(|facing| (facing / 45.0).round().rem_euclid(8.0) as usize);
        let ends = self
            .cell_for(place("the start", request.from)?)
            .zip(self.cell_for(place("the target", request.to)?));
        let Some((start, goal)) = ends else { return Ok(SocialSearch { search: None }) };
        let occupied = request
            .characters
            .iter()
            .filter_map(|character| self.cell_at(character.at.into()))
            .filter(|&cell| cell != start && cell != goal);
        Ok(SocialSearch {
            search: Some(Search::new(self, model, [start, goal], heading, occupied, heuristic)),
        })
    }
}
