//! A level being played from the page, a frame to a request.

use std::sync::atomic::{AtomicU32, Ordering};

use ghostrun::{
    AgentError, Event, EventKind, FaultKind, GuardState, GuardStatus, Intruder, Level, Options, Plan, Point,
    Simulation, Tuning, verify,
};
use ghostrun_agents::{Hands, Steered};
use ghostrun_analyze::route;
use ghostrun_draw::scene::story;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{NoisemakerId, WeaponId};
use ghostrun_world::model::{Fact, World};
use ghostrun_world::state::{Consumable, ResolvedAction};
use serde_json::{Value, json};

use super::answers::solve_while_wanted;
use super::http::Reply;
use super::routes::Asked;
use crate::arguments::LONGEST_SCENARIO;
use crate::failure::Failure;
use crate::simulate::play::WORK;
use crate::simulate::wording;

/// In seconds of the level.
const LONGEST_FRAME: f64 = 1.0;
const MOST_FRAMES: usize = 200_000;
static STARTED: AtomicU32 = AtomicU32::new(0);

pub struct Game {
    pub id: u32,
    level: Level,
    simulation: Simulation,
    /// A hunt can be watched with nobody to find.
    player: Option<Steered>,
    frames: usize,
    times_noticed: usize,
    ending: Option<&'static str>,
    /// The first rule that a finished run breaks, in words.
    fault: Option<String>,
}

/// What the player did, to be measured while the game is free for others.
pub struct Run(Level, Option<Plan>);

impl From<AgentError> for Failure {
    fn from(error: AgentError) -> Self {
        Self::new(error.to_string(), "correct that, and start again")
    }
}

impl Game {
    pub fn new(asked: &Asked) -> Result<Self, Failure> {
        let level = asked.level()?;
        let player = asked.get::<bool>("has_player")?.then(|| Steered::new(World::of(&level)));
        // By the level's rules, a guard with no meter notices the player at once.
        let mut tuning = Tuning::default();
        tuning.notice_time = 0.0;
        let (simulation, id) = (Simulation::new(&level, tuning)?, STARTED.fetch_add(1, Ordering::Relaxed));
        Ok(Self { id, level, simulation, player, frames: 0, times_noticed: 0, ending: None, fault: None })
    }

    pub fn step(&mut self, asked: &Asked) -> Result<Value, Failure> {
        if self.ending.is_some() {
            return Ok(self.frame(Vec::new(), None));
        }
        let time = asked.get::<f64>("time")?.clamp(0.0, LONGEST_FRAME);
        if let Some(at) = asked.get::<Option<Point>>("noise")? {
            self.simulation.make_noise(at, asked.get("earshot")?)?;
        }
        let way = asked.get::<Option<Point>>("way")?.unwrap_or_default().into();
        let stance = (way, asked.get::<Option<bool>>("crouch")? == Some(true));
        // The guards have their first look before the player can act.
        let mut events = if self.frames == 0 { self.pass(stance, 0.0)? } else { Vec::new() };
        let refusal = self.act(asked)?.err();
        events.extend(self.pass(stance, time)?);
        let count = |kind| events.iter().filter(|it| it.kind == kind).count();
        let (world, now) = (World::of(&self.level), self.simulation.time());
        self.times_noticed += count(EventKind::Noticed(Intruder::Player));
        self.frames += 1;
        self.ending = match &self.player {
            _ if count(EventKind::Attacked(Intruder::Player)) > 0 => Some("caught"),
            Some(player) if player.is_beaten => Some("caught"),
            _ if now > LONGEST_SCENARIO || self.frames > MOST_FRAMES => Some("late"),
            Some(_) if now > world.latest_finish() => Some("late"),
            Some(player) if player.has_left(world) => Some("escaped"),
            _ => None,
        };
        if let (Some(ending), Some(player)) = (self.ending, &self.player) {
            // A run that was cut short is unfinished too, but that is not why it ended.
            let fault = verify(&self.level, &player.route()).err();
            let fault = fault.filter(|it| ending == "escaped" || it.kind != FaultKind::Unfinished);
            self.fault = fault.map(|it| it.to_string());
            self.ending = Some(if ending == "escaped" && self.fault.is_some() { "refused" } else { ending });
        }
        Ok(self.frame(events.iter().map(|it| wording::sentence(&self.level, it)).collect(), refusal))
    }

    /// Lets `time` pass, in which the player goes this way, crouched or not.
    fn pass(&mut self, stance: (Vec2, bool), time: f64) -> Result<Vec<Event>, AgentError> {
        match &mut self.player {
            Some(player) => player.step(&mut self.simulation, stance, time, WORK),
            None => self.simulation.step(time, WORK).map(<[_]>::to_vec),
        }
    }

    /// The inner error is why the rules refuse it.
    fn act(&mut self, asked: &Asked) -> Result<Result<(), String>, Failure> {
        let (act, aim) =
            (asked.get::<Option<String>>("act")?, asked.get::<Option<Point>>("aim")?.unwrap_or_default());
        let (Some(player), Some(act), simulation) = (&mut self.player, act, &self.simulation) else {
            return Ok(Ok(()));
        };
        let (world, world_state) = (World::of(&self.level), &player.hands.world_state);
        let kit = world.player();
        let action = match &act[..] {
            "throw" => {
                let is_left =
                    |&it: &NoisemakerId| world_state.player.has_left(world, Consumable::Noisemaker(it));
                let throw = |noisemaker: NoisemakerId| ResolvedAction::Throw {
                    noisemaker,
                    to: Segment::new(player.at(), aim.into()).along(kit.noisemakers[noisemaker].range),
                };
                kit.noisemakers.ids().find(is_left).map(throw).ok_or("there is nothing to throw")
            }
            "shoot" => {
                let weapon =
                    kit.weapons.ids().find(|&it| world_state.player.has_left(world, Consumable::Shot(it)));
                let standing = simulation.guards().filter(|it| it.state != GuardState::Down);
                let target = standing.min_by_key(|it| Vec2::from(aim).distance(it.at.into()).to_bits());
                let shoot = |(weapon, target): (WeaponId, GuardStatus)| ResolvedAction::Shoot {
                    guard: target.id.0,
                    weapon,
                };
                weapon.zip(target).map(shoot).ok_or("there is no shot to take")
            }
            _ => player
                .deed_at_hand(simulation)
                .or(world_state.player.carrying.map(|_| ResolvedAction::Drop))
                .or_else(|| player.strike_in_range(simulation))
                .ok_or("nothing is within reach"),
        };
        Ok(action.map_err(String::from).and_then(|it| player.attempt(simulation, it)))
    }

    fn frame(&self, events: Vec<String>, refusal: Option<String>) -> Value {
        let (world, simulation) = (World::of(&self.level), &self.simulation);
        let guard = |it: GuardStatus| json!([it.at, it.facing, wording::state(&it), it.meter]);
        let down =
            simulation.guards().filter(|it| it.state == GuardState::Down).map(|it| Fact::Down(it.id.0));
        let doors = world.devices().doors();
        let open = doors.filter(|it| simulation.is_door_open(&it.name) == Ok(true)).map(|it| it.fact());
        // By the rules a guard is down once his fight begins, but he is shown standing until he is beaten.
        let done = self.player.iter().flat_map(|it| it.hands.world_state.facts.iter());
        let facts = down
            .chain(open)
            .chain(done.filter(|fact| fact.down().is_none_or(|id| !world.sensor(id).is_a_guard())))
            .map(|fact| fact.to_string());
        let player = self.player.as_ref().map(|player| {
            json!({
                "at": player.at().to_array(), "is_carrying": player.hands.world_state.player.carrying.is_some(),
                "bodies": Vec::from_iter(player.bodies.iter().map(Vec2::to_array)),
                "prompt": player.deed_at_hand(simulation).map(|it| Hands::prompt(world, it, player.at())),
                "errand": player.hands.errand(world), "is_fighting": player.hands.world_state.player.fight.is_some(),
                "health": world.rules().combat.as_ref().map(|it| it.health - player.hands.world_state.player.history().wounds),
            })
        });
        json!({
            "time": simulation.time(), "guards": Vec::from_iter(simulation.guards().map(guard)), "facts": Vec::from_iter(facts),
            "player": player, "events": events, "refusal": refusal, "noticed": self.times_noticed, "ending": self.ending,
            "fault": self.fault,
        })
    }

    pub fn run(&self) -> Run {
        Run(self.level.clone(), self.player.as_ref().map(Steered::route))
    }
}

impl Run {
    /// The player's route and the solver's, each with its risk.
    pub fn review(self, reply: &Reply) -> Value {
        let Self(level, run) = self;
        let plan = solve_while_wanted(&level, &Options::default(), reply).and_then(|it| it.plan);
        let named = [("Your run", run), ("The solver's", plan)]
            .into_iter()
            .filter_map(|(name, plan)| Some((name.into(), plan?)));
        let told = route::measure(&level, named.collect(), || {}).into_iter().map(|route| {
            let mut json = json!(route);
            json["story"] = story(&level, &route.plan);
            json
        });
        json!({"routes": Vec::from_iter(told)})
    }
}
