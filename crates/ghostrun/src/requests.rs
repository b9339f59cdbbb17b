//! Options as the bindings take them, which is as JSON, so that they can grow. They have the names of the command's flags.

use std::time::Duration;

use ghostrun_world::limits;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    AnalysisOptions, Approach, Bodies, Challenge, Dungeon, GenerateError, Generated, InputError, Layout,
    Level, Objective, Options, Sampling, Solver, add_guards, generate,
};

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(f64);

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let is_in_range = (0.0..=limits::LARGEST).contains(&value);
        is_in_range
            .then_some(Self(value))
            .ok_or_else(|| format!("{value} is not from 0 to {:e}", limits::LARGEST))
    }
}

impl Amount {
    pub fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolveOptions {
    objective: Option<ObjectiveWord>,
    solver: Option<SolverWord>,
    bodies: Option<Bodies>,
    budget: Option<Amount>,
    seed: u64,
    min_margin: Option<Amount>,
    clearance: Option<Amount>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ObjectiveWord {
    Any,
    Fastest,
    #[serde(alias = "fewest_takedowns")]
    FewestTakedowns,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SolverWord {
    Auto,
    RrtNaive,
    RrtBias,
    RrtPrediction,
    RrtCorrection,
}

impl SolveOptions {
    pub fn apply(&self, level: &Level) -> Result<(Level, Options), InputError> {
        let mut options = Options::default().with_seed(self.seed);
        options.objective = self.objective.map_or(options.objective, |it| match it {
            ObjectiveWord::Any => Objective::Any,
            ObjectiveWord::Fastest => Objective::Fastest,
            ObjectiveWord::FewestTakedowns => Objective::FewestTakedowns,
        });
        let sampling = |approach| Solver::Sampling(Sampling::new(approach));
        options.solver = self.solver.map_or(options.solver, |it| match it {
            SolverWord::Auto => Solver::Auto,
            SolverWord::RrtNaive => sampling(Approach::Naive),
            SolverWord::RrtBias => sampling(Approach::Bias),
            SolverWord::RrtPrediction => sampling(Approach::Prediction),
            SolverWord::RrtCorrection => sampling(Approach::Correction),
        });
        options.budget = self.budget.map_or(options.budget, Amount::seconds);
        options.min_margin = self.min_margin.map_or(options.min_margin, |it| it.0);
        options.clearance = self.clearance.map_or(options.clearance, |it| it.0);
        Ok((level.with_bodies(self.bodies)?, options))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VerifyOptions {
    bodies: Option<Bodies>,
}

impl VerifyOptions {
    pub fn apply(&self, level: &Level) -> Result<Level, InputError> {
        level.with_bodies(self.bodies)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AnalyzeOptions {
    bodies: Option<Bodies>,
    budget: Option<Amount>,
    effort: Option<Amount>,
    seed: u64,
}

impl AnalyzeOptions {
    pub fn apply(&self, level: &Level) -> Result<(Level, AnalysisOptions), InputError> {
        let mut options = AnalysisOptions::default();
        options.budget = self.budget.map_or(options.budget, Amount::seconds);
        (options.effort, options.seed) = (self.effort.map_or(options.effort, |it| it.0), self.seed);
        Ok((level.with_bodies(self.bodies)?, options))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChallengeOptions {
    seed: u64,
    budget: Option<Amount>,
    difficulty: Option<f64>,
    ghostable: Option<bool>,
    takedowns: Option<usize>,
    routes: Option<usize>,
    min_margin: Option<f64>,
    no_guards: bool,
}

impl ChallengeOptions {
    pub fn in_dungeon(&self, dungeon: &Dungeon) -> Result<Generated, GenerateError> {
        generate(dungeon, &self.challenge(), self.seed)
    }

    pub fn in_level(&self, level: &Level) -> Result<Generated, GenerateError> {
        add_guards(level, &self.challenge(), self.seed)
    }

    fn challenge(&self) -> Challenge {
        let mut it = Challenge::default();
        (it.difficulty, it.ghostable, it.required_takedowns) =
            (self.difficulty, self.ghostable, self.takedowns);
        it.min_routes = self.routes.unwrap_or(it.min_routes);
        it.min_margin = self.min_margin.unwrap_or(it.min_margin);
        (it.budget, it.adds_guards) = (self.budget.map_or(it.budget, Amount::seconds), !self.no_guards);
        it
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DungeonOptions {
    rooms: Option<usize>,
    layout: Option<LayoutWord>,
    prefabs: Vec<Value>,
    room_size: Option<[u32; 2]>,
    max_size: Option<[u32; 2]>,
    loops: Option<f64>,
    locked_doors: Option<usize>,
    required_loot: Option<usize>,
    player_radius: Option<f64>,
    bodies: Option<Bodies>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LayoutWord {
    Bsp,
    Prefabs,
}

impl DungeonOptions {
    pub fn dungeon(&self) -> Result<Dungeon, String> {
        let mut it = Dungeon::default();
        for (index, prefab) in self.prefabs.iter().enumerate() {
            let level = Level::from_json(ghostrun_world::to_json(prefab))
                .map_err(|error| format!("prefabs[{index}]: {error}"))?;
            it.prefabs.push(level.def().clone());
        }
        it.layout = match self.layout {
            Some(LayoutWord::Bsp) => Layout::Bsp,
            None if self.prefabs.is_empty() => it.layout,
            Some(LayoutWord::Prefabs) | None => Layout::Prefabs,
        };
        it.rooms = self.rooms.unwrap_or(it.rooms);
        (it.room_size, it.max_size) = (self.room_size, self.max_size);
        it.loops = self.loops.unwrap_or(it.loops);
        it.locked_doors = self.locked_doors.unwrap_or(it.locked_doors);
        it.required_loot = self.required_loot.unwrap_or(it.required_loot);
        it.player_radius = self.player_radius.unwrap_or(it.player_radius);
        it.bodies = self.bodies.unwrap_or(it.bodies);
        Ok(it)
    }
}
