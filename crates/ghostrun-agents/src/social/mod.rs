//! Paths that show how a walker feels about others, after Sturtevant (2013).

mod grid;
mod model;
mod queue;
mod search;

use ghostrun_world::Point;

pub use grid::SocialGrid;
pub use model::{Character, Relationship, Weights};

use crate::error::{AgentError, place, within};
use model::Model;
use search::{Guide, Search};

/// Cells, up to which the best path takes about a millisecond.
const SMALL: usize = 2_500;

/// Where a walker is to go, and among whom.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SocialRequest {
    /// Where he is.
    pub from: Point,
    /// Where he looks at first, in degrees. With none, his first turn is free.
    pub facing: Option<f64>,
    /// Where he is going.
    pub to: Point,
    /// Those who are around.
    pub characters: Vec<Character>,
    /// How much each thing matters.
    pub weights: Weights,
    /// Whether it must be the best path on a large grid too, which takes up to twice as long.
    pub exact: bool,
}

impl SocialRequest {
    /// With the paper's weights.
    pub fn new(from: Point, to: Point, characters: Vec<Character>) -> Self {
        Self { from, facing: None, to, characters, weights: Weights::default(), exact: false }
    }
}

/// A way with the least cost, or on a large grid next to the least.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SocialPath {
    /// The centre of each cell on it.
    pub points: Vec<Point>,
    /// Along them.
    pub length: f64,
    /// Its length and all that the model adds.
    pub cost: f64,
}

/// A search for a [`SocialPath`], which a game can spread over frames.
pub struct SocialSearch(Option<Search>);

impl SocialSearch {
    /// Goes on, and takes what it uses from `work`, as [`NavMesh::advance`](crate::NavMesh::advance) does. It says
    /// whether it has ended.
    pub fn advance(&mut self, work: &mut u64) -> bool {
        self.0.as_mut().is_none_or(|it| it.run(work))
    }

    /// Does any work that is left. `None` if no cells join the two ends.
    pub fn finish(mut self) -> Option<SocialPath> {
        self.advance(&mut { u64::MAX });
        self.0?.path()
    }
}

impl SocialGrid {
    /// `None` if no cells join the two ends.
    pub fn path(&self, request: &SocialRequest) -> Result<Option<SocialPath>, AgentError> {
        self.begin(request).map(SocialSearch::finish)
    }

    /// A search for what [`path`](Self::path) gives, of which next to nothing is done yet.
    pub fn begin(&self, request: &SocialRequest) -> Result<SocialSearch, AgentError> {
        self.search(request, Guide::Backwards { reckons_turns: !request.exact && self.centres.len() > SMALL })
    }

    /// For the benchmark and the tests: A* with the straight distance for a guide. It may keep each cell's toll.
    #[doc(hidden)]
    pub fn path_by_plain_search(
        &self,
        request: &SocialRequest,
        keeps_tolls: bool,
    ) -> Result<Option<SocialPath>, AgentError> {
        self.search(request, Guide::Distance { keeps_tolls }).map(SocialSearch::finish)
    }

    fn search(&self, request: &SocialRequest, guide: Guide) -> Result<SocialSearch, AgentError> {
        let model = Model::new(&self.level, self.cell, &request.characters, request.weights)?;
        let heading = request
            .facing
            .map(|it| within("facing", it, -1e6, 1e6))
            .transpose()?
            .map(|it| (it / 45.0).round().rem_euclid(8.0) as usize);
        let ends = self
            .cell_for(place("the start", request.from)?)
            .zip(self.cell_for(place("the target", request.to)?));
        let Some((start, goal)) = ends else { return Ok(SocialSearch(None)) };
        let taken = request
            .characters
            .iter()
            .filter_map(|it| self.cell_at(it.at.into()))
            .filter(|&it| it != start && it != goal);
        Ok(SocialSearch(Some(Search::new(self, model, [start, goal], heading, taken, guide))))
    }
}
