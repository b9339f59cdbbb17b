//! The editor's routes for things that it shows beside the level's answers: the trees of the random solvers, socially
//! aware paths and new dungeons.

use ghostrun::experiment::{Branch, RandomTrees};
use ghostrun::simulation::Scenario;
use ghostrun::solver::SolverName;
use ghostrun::{
    AgentError, Challenge, Character, Dungeon, GenerateError, Layout, Point, Sampling, SocialGrid,
    SocialRequest, generate,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::Reply;
use super::request::{Request, bad_key};
use crate::arguments::relationship;
use crate::failure::Failure;

const TREE_COUNT: usize = 12;
const MAX_CHARACTERS: usize = 50;
/// A dungeon with more rooms would keep the page waiting too long.
const MAX_ROOMS: usize = 200;

/// Sends one line for each random tree, with the hiding zones that are known after that tree.
pub fn trees(request: &Request, reply: &Reply) -> Result<(), Failure> {
    let level = request.level()?;
    let solver = request.word("solver", SolverName::RrtBias)?;
    let approach = solver.approach().ok_or_else(|| bad_key("solver", "it grows no tree"))?;
    let trees = RandomTrees::new(&level, &Sampling::new(approach), request.get("seed")?)
        .map_err(|error| Failure::new(error.problem(), error.help()))?;
    for tree in trees.take(TREE_COUNT) {
        let as_list = |branch: &Branch| (branch.from, branch.to, branch.is_carrying);
        reply.tell(&json!({
            "branches": Vec::from_iter(tree.branches.iter().map(as_list)),
            "samples": tree.samples,
            "plan": tree.plan,
            "safe": tree.zones.safe,
            "exposed": tree.zones.exposed,
            "radius": tree.zones.radius,
            "of": TREE_COUNT,
        }));
        if !reply.is_wanted() {
            break;
        }
    }
    Ok(())
}

/// A character as the page sends it.
#[derive(Deserialize)]
struct PlacedCharacter {
    at: Point,
    /// In degrees.
    facing: f64,
    /// The character's relationship to the passer-by, as `ghostrun simulate --character` spells it.
    role: String,
}

/// A passer-by's path from the start to the goal: `path` heeds the request's characters, and `plain` ignores them.
pub fn social(request: &Request) -> Result<Value, Failure> {
    let level = request.level()?;
    let placed: Vec<PlacedCharacter> = request.get("characters")?;
    let to_character = |placed: &PlacedCharacter| {
        Some(Character::new(placed.at, placed.facing, relationship(&placed.role)?))
    };
    let characters: Option<Vec<_>> = placed.iter().map(to_character).collect();
    let Some(characters) = characters.filter(|characters| characters.len() <= MAX_CHARACTERS) else {
        return Err(bad_key("characters", "there are too many, or a role is unknown"));
    };

    let def = level.def();
    let [min_x, min_y, max_x, max_y] = def.bounds;
    let diagonal = ((max_x - min_x).powi(2) + (max_y - min_y).powi(2)).sqrt();
    let to_failure = |error: AgentError| Failure::new(error.to_string(), "move that, and try again");
    let grid = SocialGrid::new(&level, Scenario::RESOLUTION * diagonal).map_err(to_failure)?;
    let find_path = |characters| {
        let path = grid.path(&SocialRequest::new(def.player.start, def.goal.at, characters));
        path.map(|found| found.map(|path| path.points)).map_err(to_failure)
    };
    Ok(json!({"path": find_path(characters)?, "plain": find_path(Vec::new())?}))
}

/// A new guarded dungeon, with the ways in which it falls short of what was asked for.
pub fn dungeon(request: &Request) -> Result<Value, Failure> {
    let mut dungeon = Dungeon::default();
    dungeon.rooms = request.get("rooms")?;
    dungeon.locked_doors = request.get("locked_doors")?;
    dungeon.layout = request.word("layout", Layout::Bsp)?;
    let mut challenge = Challenge::default();
    challenge.difficulty = request.get("difficulty")?;
    if dungeon.rooms > MAX_ROOMS {
        let problem = format!("the editor makes up to {MAX_ROOMS} rooms");
        return Err(Failure::new(problem, "`ghostrun generate` makes more"));
    }
    match generate(&dungeon, &challenge, request.get("seed")?) {
        Ok(generated) => Ok(json!({"level": generated.level.def(), "misses": generated.misses})),
        Err(GenerateError::Settings { problem, help, .. }) => Err(Failure::new(problem, help)),
        Err(error) => Err(Failure::new(error.to_string(), "ask for fewer rooms")),
    }
}
