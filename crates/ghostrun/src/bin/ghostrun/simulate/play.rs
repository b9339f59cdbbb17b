//! Plays a scenario through the library, as a game would.

use ghostrun::{
    AgentError, CompanionState, Crowd, EventKind, GuardState, Level, NavMesh, Plan, PlanStep, Point,
    Simulation, SocialGrid, SocialRequest, Tuning, WalkerId, WalkerState,
};
use ghostrun_agents::Actor;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;

use super::recording::{Recording, Role};
use super::wording;
use crate::arguments::{LONGEST_SCENARIO, Simulate};

pub const WORK: u64 = 200_000;

/// Seconds for which all must be quiet before the end, and the most that is waited for that.
const QUIET: f64 = 2.0;
const PATIENCE: f64 = 120.0;

/// The passer-by's cells are this share of the level's diagonal, and a walker's radius is unless the player has one.
pub const GRAIN: f64 = 1.0 / 100.0;

pub fn play(
    level: &Level,
    tuning: Tuning,
    scenario: &Simulate,
    plan: Option<&Plan>,
) -> Result<Recording, AgentError> {
    let diagonal = World::of(level).bounds().size().length();
    let (mut simulation, mut recording) = (Simulation::new(level, tuning)?, Recording::new(level));
    let mut actor = match plan {
        Some(plan) if scenario.hide.is_none() => Actor::following(level, plan),
        _ => Actor::new(plan.map(|it| it.steps.clone()).unwrap_or_default()),
    };
    simulation.place_companion(scenario.companion.then_some(level.def().player.start))?;
    let mut walkers = Walkers::new(level, &scenario.walker)?;
    let passing = pass_by(level, scenario, &mut recording)?;
    let mut noises = scenario.noise.clone();
    noises.sort_by(|a, b| b.time.total_cmp(&a.time));
    let scripted = noises.iter().map(|it| it.time).chain(plan.map(Plan::duration)).fold(passing, f64::max);
    // A body that a route leaves may be found up to a lap later.
    let leaves_a_body = !actor.finishes()
        && World::of(level).rules().leaves_bodies()
        && plan.is_some_and(|it| it.takedowns().count() > 0);
    let scripted = scripted
        + if leaves_a_body { World::of(level).sensors().first_laps_end().min(PATIENCE) } else { 0.0 };
    let patience = PATIENCE.max(4.0 * diagonal / level.def().player.speed);
    // With nothing else going on, the replay is over when the level is.
    let is_only_a_plan = actor.finishes() && scenario.is_eventless() && !scenario.companion;
    let end = scenario.duration.unwrap_or(if is_only_a_plan { scripted } else { scripted + patience });
    let mut quiet_since = scripted;
    let mut attacked_at = None;
    for frame in 0..=(end.min(LONGEST_SCENARIO) * scenario.frame_rate).ceil() as u32 {
        let time = (f64::from(frame) / scenario.frame_rate).min(end);
        while let Some(noise) = noises.pop_if(|it| it.time <= time) {
            simulation.make_noise(noise.at, noise.earshot.unwrap_or(diagonal / 2.0))?;
            recording.note_a_noise(time, noise.at);
        }
        let are_walking = walkers
            .as_mut()
            .map_or(Ok(false), |it| it.step(time, time - simulation.time(), &mut recording))?;
        let events = actor.play(&mut simulation, time, WORK)?;
        events.iter().for_each(|it| recording.note(level, it));
        recording.sample(level, &simulation, time, plan.map(|_| actor.at))?;
        let is_calm = |state| matches!(state, GuardState::Idle | GuardState::Patrol | GuardState::Down);
        let is_apart =
            plan.is_some() && simulation.companion().is_some_and(|it| it.state != CompanionState::Beside);
        if are_walking || is_apart || !simulation.guards().all(|it| is_calm(it.state)) {
            quiet_since = quiet_since.max(time);
        }
        // Nothing here fights back, so an attack would go on for ever.
        let is_attack = events.iter().any(|it| matches!(it.kind, EventKind::Attacked(_)));
        attacked_at = attacked_at.or(is_attack.then_some(time));
        if scenario.duration.is_none() && time >= attacked_at.unwrap_or(quiet_since) + QUIET {
            break;
        }
    }
    recording.is_cut_short = scenario.duration.is_none() && recording.duration >= LONGEST_SCENARIO;
    recording.openings = simulation.openings().to_vec();
    recording.summary = wording::summary(&recording);
    Ok(recording)
}

struct Walkers {
    crowd: Crowd,
    ids: Vec<WalkerId>,
}

impl Walkers {
    fn new(level: &Level, trips: &[[Point; 2]]) -> Result<Option<Self>, AgentError> {
        if trips.is_empty() {
            return Ok(None);
        }
        let player = &level.def().player;
        let radius = if player.radius > 0.0 {
            player.radius
        } else {
            GRAIN * World::of(level).bounds().size().length()
        };
        let mut mesh = NavMesh::new(level, radius)?;
        level.def().doors.iter().try_for_each(|door| mesh.set_door(&door.id, true))?;
        let mut crowd = Crowd::new(mesh)?;
        let ids = trips
            .iter()
            .map(|&[from, to]| crowd.add(from, player.speed).and_then(|id| crowd.send(id, to).map(|()| id)));
        Ok(Some(Self { ids: ids.collect::<Result<_, _>>()?, crowd }))
    }

    /// Says whether any is still on his way.
    fn step(&mut self, time: f64, lasts: f64, recording: &mut Recording) -> Result<bool, AgentError> {
        self.crowd.step(lasts.max(0.0), WORK)?;
        let mut are_walking = false;
        for (index, &id) in self.ids.iter().enumerate() {
            let (state, track) = (self.crowd.state(id)?, recording.track(Role::Walker, index));
            track.add(time, self.crowd.position(id)?, 0.0);
            track.set_state(time, wording::word(&state));
            are_walking |= matches!(state, WalkerState::Planning | WalkerState::Walking);
        }
        Ok(are_walking)
    }
}

/// Records the characters and the one who passes them, and gives the time that he takes.
fn pass_by(level: &Level, scenario: &Simulate, recording: &mut Recording) -> Result<f64, AgentError> {
    if scenario.character.is_empty() {
        return Ok(0.0);
    }
    let (def, grid) =
        (level.def(), SocialGrid::new(level, GRAIN * World::of(level).bounds().size().length())?);
    for (index, character) in scenario.character.iter().enumerate() {
        recording.track(Role::Character, index).add(0.0, character.at, character.facing);
    }
    let path = grid.path(&SocialRequest::new(def.player.start, def.goal.at, scenario.character.clone()))?;
    let (mut last, track) = (PlanStep::new(0.0, def.player.start), recording.track(Role::PasserBy, 0));
    track.add(0.0, last.at, 0.0);
    track.set_state(0.0, if path.is_some() { String::new() } else { wording::word(&WalkerState::Barred) });
    for at in path.into_iter().flat_map(|it| it.points) {
        last = PlanStep::new(last.t + Vec2::from(at).distance(last.at.into()) / def.player.speed, at);
        track.add(last.t, at, 0.0);
    }
    Ok(last.t)
}
