//! The optional rules as a game would run them, a tick at a time. It is written from the manual, with none of the
//! product's code. All of a level's shapes must be rects.

mod actions;
mod actor;
mod senses;
mod shapes;

use ghostrun_world::{LevelDef, Noise, Plan, PlanStep, Point};

use crate::geometry::{between, distance};
use actor::Actor;
use shapes::{Rect, gap, rects};

const TICK: f64 = 0.004;

/// How a plan went.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// The time in seconds at which the plan breaks a rule, or infinity if the plan is valid.
    pub fails_at: f64,
    /// The highest value that any guard's detection meter reached, from 0 to 1.
    pub peak_meter: f64,
    /// The player's health at the end.
    pub health: f64,
}

struct Game<'a> {
    def: &'a LevelDef,
    /// Every distance is this much in the player's favour.
    lenience: f64,
    walls: Vec<Rect>,
    obstacles: Vec<Rect>,
    /// For what is upright, and what is low.
    opaque: [Vec<Rect>; 2],
    time: f64,
    at: Point,
    actors: Vec<Actor<'a>>,
    /// The id of everything that has been used, once for each time.
    done: Vec<String>,
    carrying: bool,
    bodies: Vec<Point>,
    busy_until: f64,
    passing_to: Option<Point>,
    /// When and where each will sound, and who ignores it.
    noises: Vec<(f64, Point, &'a Noise, Vec<String>)>,
    /// Each with his health.
    enemies: Vec<(usize, f64)>,
    /// For each guard who has joined a fight, the places at which he can be struck.
    fighting_places: Vec<(usize, Point)>,
    next_round: f64,
    rounds: u32,
    health: f64,
    peak_meter: f64,
}

/// `extra_tick` is a time to look at besides the regular ones.
pub fn play(def: &LevelDef, plan: &Plan, lenience: f64, extra_tick: f64) -> Ending {
    let (walls, screens) = (shapes::walls(def), rects(&def.screens));
    let mut game = Game {
        def,
        lenience,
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
    // Each step begins with a look at what the last action has changed. The last step has none to follow it.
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
            let events = self.noises.iter().map(|it| it.0).chain([extra_tick]).filter(|&it| it > self.time);
            let (mut before, mut next) = (self.time, events.fold((self.time + TICK).min(step.t), f64::min));
            // A trigger moves whole routines, so its time is found exactly.
            while self.armed_trigger_at(place(next)).is_some() && next - before > 1e-9 {
                let middle = before.midpoint(next);
                *if self.armed_trigger_at(place(middle)).is_some() { &mut next } else { &mut before } =
                    middle;
            }
            self.tick(next, place(next), step.crouched)?;
        }
        step.action.as_ref().map_or(Some(()), |action| self.act(action))
    }

    fn armed_trigger_at(&self, at: Point) -> Option<usize> {
        self.def
            .triggers
            .iter()
            .position(|it| !self.done.contains(&it.id) && gap(it.area.rect.unwrap(), at) <= 1e-7)
    }

    fn tick(&mut self, time: f64, at: Point, is_crouched: bool) -> Option<()> {
        let (def, passed, is_moving) =
            (self.def, time - self.time, at != self.at && self.passing_to.is_none());
        (self.time, self.at) = (time, at);
        self.actors.iter_mut().filter(|actor| actor.is_up).for_each(|actor| actor.run(passed));
        self.sound_noises();
        (def.rules.time_limit.is_none_or(|limit| time <= limit + 1e-6)).then_some(())?;
        let finds_a_body = |actor: &Actor<'_>| {
            actor.is_up && self.bodies.iter().any(|&body| self.sees(actor, body, 0.0, true))
        };
        (!self.actors.iter().any(finds_a_body)).then_some(())?;
        let is_there = self.passing_to.is_none();
        for index in 0..self.actors.len() {
            if self.is_noticed_by(index, passed, is_there, is_crouched, is_moving) {
                self.engage(index)?;
            }
        }
        if !is_there {
            return Some(());
        }
        let room = def.player.radius - self.lenience - 1e-6;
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

    fn sound_noises(&mut self) {
        let now = self.time;
        for (_, place, noise, deaf) in self.noises.extract_if(.., |it| it.0 <= now).collect::<Vec<_>>() {
            for index in 0..self.actors.len() {
                let actor = &self.actors[index];
                let is_in_earshot =
                    distance(actor.at, place) <= noise.earshot && self.is_on_one_floor(actor.at, place);
                if actor.hears() && is_in_earshot && !deaf.contains(&actor.guard.id) {
                    self.actors[index].investigate(place, noise.look_time);
                }
            }
        }
    }

    fn is_noticed_by(
        &mut self,
        index: usize,
        passed: f64,
        is_there: bool,
        is_crouched: bool,
        is_moving: bool,
    ) -> bool {
        let (actor, guard) = (&self.actors[index], self.actors[index].guard);
        let is_sensed = is_there && actor.is_up && self.senses_the_player(actor, is_crouched, is_moving);
        let is_bumped = is_there
            && actor.is_up
            && guard.body_radius > 0.0
            && self.is_near(actor, guard.body_radius + self.def.player.radius);
        let Some(meter) = guard.meter.as_ref().or(self.def.rules.meter.as_ref()) else {
            return is_sensed || is_bumped;
        };
        let is_too_near =
            meter.instant_radius > 0.0 && distance(actor.at, self.at) <= meter.instant_radius - self.lenience;
        let rate = if is_sensed {
            1.0 / meter.notice_time
        } else {
            -1.0 / meter.forget_time.unwrap_or(meter.notice_time)
        };
        let level = (actor.meter + rate * passed).max(0.0);
        let is_noticed = is_bumped || is_sensed && (is_too_near || level >= 1.0 + self.lenience / 2.0);
        (self.actors[index].meter, self.peak_meter) =
            (level, self.peak_meter.max(if is_noticed { 1.0 } else { level }));
        is_noticed
    }

    fn engage(&mut self, index: usize) -> Option<()> {
        let guard = self.actors[index].guard;
        let combat = self.def.rules.combat.as_ref().filter(|_| !guard.invulnerable)?;
        if self.enemies.is_empty() {
            // He was noticed at some time since the last tick.
            (self.next_round, self.rounds) = (self.time - TICK + combat.round_time, 0);
        }
        let mut going_on = self.actors[index].clone();
        for _ in 0..=(combat.round_time / TICK) as usize {
            let before = going_on.at;
            self.fighting_places.push((index, before));
            going_on.run(TICK);
            if self.is_blocked(&self.obstacles, before, going_on.at) {
                break;
            }
        }
        self.actors[index].is_up = false;
        self.enemies.push((index, guard.health.unwrap_or(combat.guard_health)));
        self.enemies.sort_by_key(|it| it.0);
        Some(())
    }

    fn fight(&mut self, is_moving: bool) -> Option<()> {
        let Some(combat) = self.def.rules.combat.as_ref().filter(|_| !self.enemies.is_empty()) else {
            return Some(());
        };
        (!is_moving || self.rounds == 0).then_some(())?;
        if self.time < self.next_round {
            return Some(());
        }
        let is_in_reach =
            |guard| self.fighting_places.iter().any(|it| it.0 == guard && self.can_touch(it.1, f64::MAX));
        self.enemies.iter().all(|it| is_in_reach(it.0)).then_some(())?;
        let attack = |guard: usize| self.def.guards[guard].attack.unwrap_or(combat.guard_attack);
        let total: f64 = self.enemies.iter().map(|it| it.1).sum();
        let threat = |&&mut (guard, health): &&mut (usize, f64)| attack(guard) * (total - health);
        self.enemies.iter_mut().rev().max_by(|a, b| threat(a).total_cmp(&threat(b)))?.1 -= combat.attack;
        self.enemies.retain(|it| it.1 > 0.0);
        self.health -= self.enemies.iter().map(|it| attack(it.0)).sum::<f64>();
        (self.next_round, self.rounds) = (self.next_round + combat.round_time, self.rounds + 1);
        (self.health > 0.0).then_some(())
    }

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
            && !self.actors.iter().any(|actor| actor.is_up && is_demanded(actor))
    }
}
