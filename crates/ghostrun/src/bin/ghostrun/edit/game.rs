//! The editor's playtest. The page sends one request for each frame, and this module turns it into a call of
//! [`Playtest`] and the result into JSON.

use std::sync::atomic::{AtomicU32, Ordering};

use ghostrun::analysis::live::solve_while;
use ghostrun::drawing::RouteWithStory;
use ghostrun::risk::measure_routes;
use ghostrun::simulation::{PlayerCommand, Playtest, PlaytestFrame, PlaytestInput};
use ghostrun::{AgentError, GuardStatus, Level, Options, Plan, Point};
use serde_json::{Value, json};

use super::http::Reply;
use super::request::Request;
use crate::failure::Failure;

/// How many games have been started, which gives each its id.
static STARTED: AtomicU32 = AtomicU32::new(0);

pub struct Game {
    /// The page sends this with each frame, so that it learns if another page has started a game.
    pub id: u32,
    playtest: Playtest,
}

/// A copy of the level and of the player's route, so that the route can be measured without locking the game.
pub struct Run(Level, Option<Plan>);

impl From<AgentError> for Failure {
    fn from(error: AgentError) -> Self {
        Self::new(error.to_string(), "correct that, and start again")
    }
}

impl Game {
    pub fn new(request: &Request) -> Result<Self, Failure> {
        let level = request.level()?;
        let playtest = if request.get("has_player")? {
            Playtest::new(&level)
        } else {
            Playtest::without_player(&level)
        }?;
        Ok(Self { id: STARTED.fetch_add(1, Ordering::Relaxed), playtest })
    }

    /// Plays one frame, and returns all that the page draws.
    pub fn step(&mut self, request: &Request) -> Result<Value, Failure> {
        if self.playtest.ending().is_some() {
            return Ok(self.to_json(PlaytestFrame::default()));
        }
        let time = request.get("time")?;
        if let Some(at) = request.get::<Option<Point>>("noise")? {
            self.playtest.make_noise(at, request.get("earshot")?)?;
        }
        let mut input = PlaytestInput::default();
        input.direction = request.get::<Option<Point>>("way")?.unwrap_or_default();
        input.is_crouched = request.get::<Option<bool>>("crouch")? == Some(true);
        let button = request.get::<Option<String>>("act")?;
        let aim = request.get::<Option<Point>>("aim")?.unwrap_or_default();
        input.command = button.as_deref().map(|button| match button {
            "throw" => PlayerCommand::Throw(aim),
            "shoot" => PlayerCommand::Shoot(aim),
            _ => PlayerCommand::Interact,
        });
        let frame = self.playtest.step(input, time)?;
        Ok(self.to_json(frame))
    }

    fn to_json(&self, frame: PlaytestFrame) -> Value {
        let playtest = &self.playtest;
        let simulation = playtest.simulation();
        let guard = |guard: GuardStatus| json!([guard.at, guard.facing, guard.activity(), guard.meter]);
        let player = playtest.player().map(|player| {
            json!({
                "at": player.at,
                "is_carrying": player.carried_body.is_some(),
                "bodies": playtest.bodies(),
                "prompt": playtest.prompt(),
                "errand": player.objective,
                "is_fighting": player.is_fighting,
                "health": player.health,
            })
        });
        json!({
            "time": simulation.time(),
            "guards": Vec::from_iter(simulation.guards().map(guard)),
            "facts": playtest.viewer_facts(),
            "player": player,
            "events": Vec::from_iter(frame.events.iter().map(|event| event.describe(simulation.level()))),
            "refusal": frame.refusal,
            "noticed": playtest.times_noticed(),
            "ending": playtest.ending(),
            "fault": playtest.fault().map(|fault| fault.to_string()),
        })
    }

    pub fn run(&self) -> Run {
        Run(self.playtest.simulation().level().clone(), self.playtest.route())
    }
}

impl Run {
    /// The player's route and the solver's, each with its risk.
    pub fn review(self, reply: &Reply) -> Value {
        let Self(level, run) = self;
        let plan =
            solve_while(&level, &Options::default(), &|| reply.is_wanted()).and_then(|outcome| outcome.plan);
        let named = [("Your run", run), ("The solver's", plan)]
            .into_iter()
            .filter_map(|(name, plan)| Some((name.into(), plan?)));
        let report = measure_routes(&level, named.collect(), &|| {});
        let routes = report.routes.iter().map(|route| RouteWithStory::new(&level, route));
        json!({"routes": Vec::from_iter(routes)})
    }
}
