//! A reference model of the optional rules, which runs a plan in fixed time steps as a game would.
//!
//! It is written from the manual, and uses none of the product's code. All of a level's shapes must be rectangles.
//! A method that returns `Option<()>` returns `None` when the plan breaks a rule.

mod actions;
mod actor;
mod senses;
mod shapes;

use ghostrun_world::{LevelDef, Noise, Plan, PlanStep, Point};

use crate::geometry::{between, distance};
use actor::Actor;
use shapes::{Rect, gap, rects};

/// The length of a time step, in seconds.
const TICK: f64 = 0.004;

/// The result of playing a plan.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// The time in seconds at which the plan breaks a rule, or infinity if the plan is valid.
    pub fails_at: f64,
    /// The highest value that any guard's detection meter reached, from 0 to 1.
    pub peak_meter: f64,
    /// The player's health at the end.
    pub health: f64,
}

/// A noise that has been set off and has not sounded yet.
struct PendingNoise<'a> {
    time: f64,
    place: Point,
    noise: &'a Noise,
    /// The ids of the guards who have a scripted response, and so do not investigate.
    ignored_by: Vec<String>,
}

/// The state of a level while a plan is played.
struct Game<'a> {
    def: &'a LevelDef,
    /// Every distance is changed by this much in the player's favour.
    leniency: f64,
    walls: Vec<Rect>,
    obstacles: Vec<Rect>,
    /// What blocks the sight of an upright target, then what blocks the sight of a low one.
    opaque: [Vec<Rect>; 2],
    time: f64,
    at: Point,
    actors: Vec<Actor<'a>>,
    /// The id of everything that has been used, once for each time.
    done: Vec<String>,
    /// Whether the player carries a body.
    carrying: bool,
    /// Where the bodies lie that are not hidden.
    bodies: Vec<Point>,
    /// When the current take-down or trip through a passage ends.
    busy_until: f64,
    /// The far end of the passage that the player is in.
    passing_to: Option<Point>,
    noises: Vec<PendingNoise<'a>>,
    /// The index and the health of each guard in the current fight.
    enemies: Vec<(usize, f64)>,
    /// The index of a guard who has joined a fight, and one of the places at which that guard can be struck.
    fighting_places: Vec<(usize, Point)>,
    next_round: f64,
    rounds: u32,
    health: f64,
    peak_meter: f64,
}

/// Plays `plan`, with every distance changed by `leniency` in the player's favour.
///
/// The rules are also tested at the time `extra_tick`, so that a fault between two regular ticks can be confirmed.
pub fn play(def: &LevelDef, plan: &Plan, leniency: f64, extra_tick: f64) -> Ending {
    let (walls, screens) = (shapes::walls(def), rects(&def.screens));
    let mut game = Game {
        def,
        leniency,
        obstacles: shapes::obstacles(def),
        opaque: [[&walls[..], &screens].concat(), [&walls[..], &screens, &rects(&def.low_walls)].concat()],
        walls,
        time: 0.0,
        at: def.player.start,
        actors: def.guards.iter().map(|guard| Actor::new(def, guard)).collect(),
        done: Vec::new(),
        carrying: false,
        bodies: Vec::new(),
        busy_until: 0.0,
        passing_to: None,
        noises: Vec::new(),
        enemies: Vec::new(),
        fighting_places: Vec::new(),
        next_round: 0.0,
        rounds: 0,
        health: def.rules.combat.as_ref().map_or(0.0, |combat| combat.health),
        peak_meter: 0.0,
    };
    // Each step begins with a tick that tests what the previous action changed. A final action needs a tick of its own.
    let is_valid = plan.steps.iter().all(|step| game.follow(step, extra_tick).is_some())
        && plan
            .steps
            .last()
            .is_some_and(|last| last.action.is_none() || game.tick(last.t, last.at, last.crouched).is_some())
        && game.is_won();
    Ending {
        fails_at: if is_valid { f64::INFINITY } else { game.time },
        peak_meter: game.peak_meter,
        health: game.health,
    }
}

impl Game<'_> {
    /// Moves the player to `step`, one tick at a time, and then does the step's action.
    fn follow(&mut self, step: &PlanStep, extra_tick: f64) -> Option<()> {
        let player = &self.def.player;
        let crouch_speed = if step.crouched { player.crouch_speed? } else { f64::MAX };
        if let Some(end) = self.passing_to {
            if end != step.at || step.t < self.busy_until - 1e-5 {
                self.time = step.t;
                return None;
            }
            while self.time < self.busy_until.min(step.t) {
                self.tick((self.time + TICK).min(self.busy_until).min(step.t), end, step.crouched)?;
            }
            (self.at, self.passing_to) = (end, None);
        }
        let (from, start) = (self.at, self.time);
        let speed = player.carry_speed.filter(|_| self.carrying).unwrap_or(player.speed).min(crouch_speed);
        (distance(from, step.at) <= speed * (step.t - start) + 1e-6).then_some(())?;
        (from == step.at || start >= self.busy_until - 1e-5).then_some(())?;
        let place = |time: f64| {
            if time < step.t { between(from, step.at, (time - start) / (step.t - start)) } else { step.at }
        };
        self.tick(start, from, step.crouched)?;
        while self.time < step.t {
            let events = self
                .noises
                .iter()
                .map(|noise| noise.time)
                .chain([extra_tick])
                .filter(|&time| time > self.time);
            let (mut before, mut next) = (self.time, events.fold((self.time + TICK).min(step.t), f64::min));
            // The time of a trigger shifts whole patrols, so it is found exactly, by bisection.
            while self.armed_trigger_at(place(next)).is_some() && next - before > 1e-9 {
                let middle = before.midpoint(next);
                *if self.armed_trigger_at(place(middle)).is_some() { &mut next } else { &mut before } =
                    middle;
            }
            self.tick(next, place(next), step.crouched)?;
        }
        step.action.as_ref().map_or(Some(()), |action| self.act(action))
    }

    /// The index of a trigger at `at` that has not fired yet.
    fn armed_trigger_at(&self, at: Point) -> Option<usize> {
        self.def.triggers.iter().position(|trigger| {
            !self.done.contains(&trigger.id) && gap(trigger.area.rect.unwrap(), at) <= 1e-7
        })
    }

    /// Advances the level to `time`, with the player at `at`, and tests every rule.
    fn tick(&mut self, time: f64, at: Point, is_crouched: bool) -> Option<()> {
        let (def, elapsed, is_moving) =
            (self.def, time - self.time, at != self.at && self.passing_to.is_none());
        (self.time, self.at) = (time, at);
        self.actors.iter_mut().filter(|actor| actor.is_active).for_each(|actor| actor.run(elapsed));
        self.sound_noises();
        (def.rules.time_limit.is_none_or(|limit| time <= limit + 1e-6)).then_some(())?;
        let finds_a_body = |actor: &Actor<'_>| {
            actor.is_active && self.bodies.iter().any(|&body| self.sees(actor, body, 0.0, true))
        };
        (!self.actors.iter().any(finds_a_body)).then_some(())?;
        let is_present = self.passing_to.is_none();
        for index in 0..self.actors.len() {
            if self.is_noticed_by(index, elapsed, is_present, is_crouched, is_moving) {
                self.engage(index)?;
            }
        }
        if !is_present {
            return Some(());
        }
        let room = def.player.radius - self.leniency - 1e-6;
        let doors =
            def.doors.iter().filter(|door| !self.done.contains(&door.id)).filter_map(|door| door.area.rect);
        let has_room = -gap(def.bounds, at) >= room
            && self.obstacles.iter().copied().chain(doors).all(|rect| gap(rect, at) >= room);
        (has_room && !self.breaks_a_beam()).then_some(())?;
        while let Some(trigger) = self.armed_trigger_at(at).map(|index| &def.triggers[index]) {
            self.done.push(trigger.id.clone());
            for actor in &mut self.actors {
                trigger.patrols.get(&actor.guard.id).into_iter().for_each(|steps| actor.change_patrol(steps));
            }
        }
        self.fight(is_moving)
    }

    /// Sends the guards in earshot to investigate each noise that is due.
    fn sound_noises(&mut self) {
        let now = self.time;
        for PendingNoise { place, noise, ignored_by, .. } in
            self.noises.extract_if(.., |noise| noise.time <= now).collect::<Vec<_>>()
        {
            for index in 0..self.actors.len() {
                let actor = &self.actors[index];
                let is_in_earshot =
                    distance(actor.at, place) <= noise.earshot && self.is_on_one_floor(actor.at, place);
                if actor.hears() && is_in_earshot && !ignored_by.contains(&actor.guard.id) {
                    self.actors[index].investigate(place, noise.look_time);
                }
            }
        }
    }

    /// Updates one guard's detection meter, and returns whether that guard notices the player.
    /// `is_present` is false while the player is inside a passage.
    fn is_noticed_by(
        &mut self,
        index: usize,
        elapsed: f64,
        is_present: bool,
        is_crouched: bool,
        is_moving: bool,
    ) -> bool {
        let (actor, guard) = (&self.actors[index], self.actors[index].guard);
        let is_sensed =
            is_present && actor.is_active && self.senses_the_player(actor, is_crouched, is_moving);
        let is_bumped = is_present
            && actor.is_active
            && (guard.body_radius > 0.0 && self.is_near(actor, guard.body_radius + self.def.player.radius)
                || self.is_in_proximity(actor));
        let Some(meter) = guard.meter.as_ref().or(self.def.rules.meter.as_ref()) else {
            return is_sensed || is_bumped;
        };
        let is_too_near =
            meter.instant_radius > 0.0 && distance(actor.at, self.at) <= meter.instant_radius - self.leniency;
        let rate = if is_sensed {
            1.0 / meter.notice_time
        } else {
            -1.0 / meter.forget_time.unwrap_or(meter.notice_time)
        };
        let level = (actor.meter + rate * elapsed).max(0.0);
        let is_noticed = is_bumped || is_sensed && (is_too_near || level >= 1.0 + self.leniency / 2.0);
        (self.actors[index].meter, self.peak_meter) =
            (level, self.peak_meter.max(if is_noticed { 1.0 } else { level }));
        is_noticed
    }

    /// Brings a guard who has noticed the player into the fight. Fails if that guard cannot be fought.
    fn engage(&mut self, index: usize) -> Option<()> {
        let guard = self.actors[index].guard;
        let combat = self.def.rules.combat.as_ref().filter(|_| !guard.invulnerable)?;
        if self.enemies.is_empty() {
            // The player was noticed at some time since the last tick.
            (self.next_round, self.rounds) = (self.time - TICK + combat.round_time, 0);
        }
        let mut continuing = self.actors[index].clone();
        for _ in 0..=(combat.round_time / TICK) as usize {
            let before = continuing.at;
            self.fighting_places.push((index, before));
            continuing.run(TICK);
            if self.is_blocked(&self.obstacles, before, continuing.at) {
                break;
            }
        }
        self.actors[index].is_active = false;
        self.enemies.push((index, guard.health.unwrap_or(combat.guard_health)));
        self.enemies.sort_by_key(|&(guard, _)| guard);
        Some(())
    }

    /// Plays a round of the current fight, if one is due.
    fn fight(&mut self, is_moving: bool) -> Option<()> {
        let Some(combat) = self.def.rules.combat.as_ref().filter(|_| !self.enemies.is_empty()) else {
            return Some(());
        };
        (!is_moving || self.rounds == 0).then_some(())?;
        if self.time < self.next_round {
            return Some(());
        }
        let is_in_reach = |guard| {
            self.fighting_places
                .iter()
                .any(|&(fighter, place)| fighter == guard && self.can_touch(place, f64::MAX))
        };
        self.enemies.iter().all(|&(guard, _)| is_in_reach(guard)).then_some(())?;
        let attack = |guard: usize| self.def.guards[guard].attack.unwrap_or(combat.guard_attack);
        let total: f64 = self.enemies.iter().map(|&(_, health)| health).sum();
        let threat = |&&mut (guard, health): &&mut (usize, f64)| attack(guard) * (total - health);
        self.enemies.iter_mut().rev().max_by(|a, b| threat(a).total_cmp(&threat(b)))?.1 -= combat.attack;
        self.enemies.retain(|&(_, health)| health > 0.0);
        self.health -= self.enemies.iter().map(|&(guard, _)| attack(guard)).sum::<f64>();
        (self.next_round, self.rounds) = (self.next_round + combat.round_time, self.rounds + 1);
        (self.health > 0.0).then_some(())
    }

    /// Whether the player is idle at the goal or an exit, with every required item taken and every target down.
    fn is_won(&self) -> bool {
        let def = self.def;
        let is_demanded =
            |actor: &Actor<'_>| actor.guard.target || def.rules.clear_all && !actor.guard.invulnerable;
        let is_idle = !self.carrying
            && self.enemies.is_empty()
            && self.passing_to.is_none()
            && self.time >= self.busy_until - 1e-5;
        is_idle
            && def.exits.iter().chain([&def.goal]).any(|exit| self.can_use(exit.at, exit.radius))
            && def.items.iter().all(|item| !item.required || self.done.contains(&item.id))
            && !self.actors.iter().any(|actor| actor.is_active && is_demanded(actor))
    }
}
