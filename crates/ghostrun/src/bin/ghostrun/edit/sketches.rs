//! What the page asks for on the side: random trees, socially aware paths and new dungeons.

use ghostrun::solver::SolverName;
use ghostrun::{
    Challenge, Character, Dungeon, GenerateError, Layout, Point, Sampling, SocialGrid, SocialRequest,
    generate,
};
use ghostrun_solve::{Branch, Sampler, unsupported};
use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::Reply;
use super::request::{Request, bad_key};
use crate::arguments::relationship;
use crate::failure::Failure;

const TREES: usize = 12;
const MOST_CHARACTERS: usize = 50;
/// A page is no place to wait for more.
const MOST_ROOMS: usize = 200;

/// A line for each tree, with the hiding zones that are known after it.
pub fn trees(asked: &Request, reply: &Reply) -> Result<(), Failure> {
    let (level, solver) = (asked.level()?, asked.word("solver", SolverName::RrtBias)?);
    let sampling =
        solver.approach().map(Sampling::new).ok_or_else(|| bad_key("solver", "it grows no tree"))?;
    if let Some(reason) = unsupported(World::of(&level)) {
        return Err(Failure::new(reason, "try a level in the core rules, such as three-guards"));
    }
    let mut sampler = Sampler::new(&level, &sampling, asked.get("seed")?);
    for _ in (0..TREES).take_while(|_| reply.is_wanted()) {
        sampler.branches = Some(Vec::new());
        let tree = sampler.try_once();
        let branch = |it: &Branch| (it.path.from.to_array(), it.path.to.to_array(), it.is_carrying);
        let (spots, places) =
            (sampler.spots(), |all: &[Vec2]| Vec::from_iter(all.iter().map(Vec2::to_array)));
        reply.tell(&json!({
            "branches": Vec::from_iter(sampler.branches.iter().flatten().map(branch)), "samples": tree.samples, "plan": tree.plan,
            "safe": places(&spots.safe), "exposed": places(&spots.exposed), "radius": spots.radius, "of": TREES,
        }));
    }
    Ok(())
}

#[derive(Deserialize)]
struct Person {
    at: Point,
    facing: f64,
    role: String,
}

/// A passer-by's way from the start to the goal, with the characters and without them.
pub fn social(asked: &Request) -> Result<Value, Failure> {
    let (level, people) = (asked.level()?, asked.get::<Vec<Person>>("characters")?);
    let character = |it: &Person| Some(Character::new(it.at, it.facing, relationship(&it.role)?));
    let characters =
        people.iter().map(character).collect::<Option<Vec<_>>>().filter(|it| it.len() <= MOST_CHARACTERS);
    let characters =
        characters.ok_or_else(|| bad_key("characters", "there are too many, or a role is unknown"))?;
    let refused = |error: ghostrun::AgentError| Failure::new(error.to_string(), "move that, and try again");
    let grid = SocialGrid::new(
        &level,
        ghostrun::simulation::Scenario::RESOLUTION * World::of(&level).bounds().size().length(),
    )
    .map_err(refused)?;
    let way = |characters| {
        let request = SocialRequest::new(level.def().player.start, level.def().goal.at, characters);
        grid.path(&request).map(|found| found.map(|it| it.points)).map_err(refused)
    };
    Ok(json!({"path": way(characters)?, "plain": way(Vec::new())?}))
}

pub fn dungeon(asked: &Request) -> Result<Value, Failure> {
    let (mut dungeon, mut challenge) = (Dungeon::default(), Challenge::default());
    (dungeon.rooms, dungeon.locked_doors) = (asked.get("rooms")?, asked.get("locked_doors")?);
    dungeon.layout = asked.word("layout", Layout::Bsp)?;
    challenge.difficulty = asked.get("difficulty")?;
    if dungeon.rooms > MOST_ROOMS {
        return Err(Failure::new(
            format!("the editor makes up to {MOST_ROOMS} rooms"),
            "`ghostrun generate` makes more",
        ));
    }
    match generate(&dungeon, &challenge, asked.get("seed")?) {
        Ok(made) => Ok(json!({"level": made.level.def(), "misses": made.misses})),
        Err(GenerateError::Settings { problem, help, .. }) => Err(Failure::new(problem, help)),
        Err(error) => Err(Failure::new(error.to_string(), "ask for fewer rooms")),
    }
}
