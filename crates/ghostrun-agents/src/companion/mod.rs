//! A companion who sneaks after the player. He always has a route, and makes the next one as he goes along it.

mod foes;
mod planner;
mod route;
mod search;

use ghostrun_world::geometry::{Rect, Segment, Span, Vec2};
use serde::{Deserialize, Serialize};

use crate::environment::Environment;
use crate::guards::{Figure, Guards};
use crate::roadmap::Flood;
use crate::{CompanionState, CompanionStatus};
use foes::{Foe, Watch};
use planner::{Answer, Planner, Question};
use route::{Route, Waypoint, track};
use search::HORIZON;

/// Seconds between plans: while anyone moves in a way that he cannot foresee, and otherwise.
const SOON: f64 = 0.15;
const LATER: f64 = 1.0;

/// The longest that he reckons for a plan to take.
const MOST_LEAD: f64 = 5.0;

#[derive(Serialize, Deserialize)]
pub struct Companion {
    pub figure: Figure,
    route: Route,
    /// Whether the route is known to be unseen to its end.
    is_trusted: bool,
    /// What he is about when he is not by the player.
    errand: CompanionState,
    asked_at: Option<f64>,
    /// Where he took the player to be then, and whether any guard was off his routine.
    asked_for: (Vec2, bool),
    /// How long from its question the next route begins, so that it is ready by then.
    lead: f64,
    question: Option<Question>,
    debt: u64,
    #[serde(skip)]
    planner: Option<Planner>,
    #[serde(skip)]
    flood: Flood,
}

impl Companion {
    pub fn new(at: Vec2, time: f64) -> Self {
        Self {
            figure: Figure { at, velocity: Vec2::ZERO, is_crouched: false },
            route: Route(vec![Waypoint { time, at, is_crouched: false }]),
            is_trusted: false,
            errand: CompanionState::Following,
            asked_at: None,
            asked_for: (at, false),
            lead: 0.0,
            question: None,
            debt: 0,
            planner: None,
            flood: Flood::default(),
        }
    }

    pub fn status(&self, env: &Environment, player: Option<Figure>) -> CompanionStatus {
        let at = self.figure.at;
        let is_near = |it: Figure| {
            at.distance(it.at) <= env.lengths.follow_distance * (1.0 + 1e-9)
                && !env.is_line_blocked(at, it.at)
        };
        let is_beside = self.errand != CompanionState::Fleeing && player.is_some_and(is_near);
        let state = if is_beside { CompanionState::Beside } else { self.errand };
        CompanionStatus { at: at.into(), is_crouched: self.figure.is_crouched, state }
    }

    /// Along his route, for the `time` up to `now`.
    pub fn walk(&mut self, now: f64, time: f64) {
        let Some(Waypoint { at, is_crouched, .. }) = self.route.at(now).filter(|_| time > 0.0) else {
            return;
        };
        self.figure = Figure { at, velocity: (at - self.figure.at) / time.max(1e-9), is_crouched };
    }

    /// After a door or a routine has changed. He stops short of a door that is now in his way.
    pub fn think_again(&mut self, env: &Environment, now: f64) {
        (self.question, self.planner, self.asked_at, self.is_trusted) = (None, None, None, false);
        self.route = self.route.during(Span::new(now, self.route.end().max(now)));
        let barred = self.route.tracks().position(|it| !env.is_walkable(it.path));
        self.route.0.truncate(barred.map_or(usize::MAX, |it| it + 1));
    }

    pub fn think(&mut self, env: &Environment, guards: &Guards, player: Option<Figure>, work: u64) {
        let (now, allowance) = (guards.memory.now, work.saturating_sub(self.debt));
        self.debt = self.debt.saturating_sub(work);
        if allowance > 0 && self.question.is_none() {
            self.ask(env, guards, player);
        }
        let Some((question, planner)) = self.question.as_mut().zip(self.planner.as_mut()) else { return };
        let total = question.spent.saturating_add(allowance);
        let answer = planner.advance(env, &guards.routines, question, &mut self.flood, total);
        self.debt = self.debt.saturating_add(question.spent.saturating_sub(total));
        let Some(answer) = answer else { return };
        let (begins, took) = (question.from.time, now - self.asked_at.unwrap_or(now));
        let mut watch = Watch::new(env, &guards.routines, &planner.forecast, answer.manner);
        let route = match now <= begins {
            true => Some(Route(
                [self.route.during(Span::new(now, begins)).0, answer.found.route.0.clone()].concat(),
            )),
            false => joined(self.route.at(now), &answer, &mut watch),
        };
        // A route that is still safe is better than flight.
        let keeps_his_route = !answer.is_safe && self.is_trusted && self.route.end() > now + LATER;
        self.lead = if route.is_some() { (1.25 * took).max(self.lead / 2.0 - 0.01) } else { 1.5 * took }
            .min(MOST_LEAD);
        self.asked_at = self.asked_at.filter(|_| route.is_some());
        if let Some(route) = route.filter(|_| !keeps_his_route) {
            (self.route, self.is_trusted) = (route, answer.is_safe && !self.asked_for.1);
            let sets_off =
                self.route.tracks().find(|it| !it.path.is_point()).map_or(f64::MAX, |it| it.time.from);
            self.errand = match answer.found.meeting {
                _ if !answer.is_safe => CompanionState::Fleeing,
                Some(meeting) if sets_off.min(meeting.from) <= begins.max(now) + LATER / 2.0 => {
                    CompanionState::Following
                }
                _ => CompanionState::TakingCover,
            };
        }
        (self.question, self.planner) = (None, None);
    }

    fn ask(&mut self, env: &Environment, guards: &Guards, player: Option<Figure>) {
        let (now, is_anyone_loose) = (guards.memory.now, !guards.crowd.is_empty());
        let Some(from) = self.route.at(now + self.lead) else { return };
        let player = player.unwrap_or(Figure { at: from.at, velocity: Vec2::ZERO, ..self.figure });
        let is_unsettled = is_anyone_loose
            || !self.is_trusted
            || player.at.distance(self.asked_for.0) > env.lengths.spacing / 8.0;
        if self.asked_at.is_some_and(|it| now - it < if is_unsettled { SOON } else { LATER }) {
            return;
        }
        // He makes for where the player will be, or he would always stop short.
        let speed = env.world().player().speed;
        let onward = Segment::new(
            player.at,
            player.at + player.velocity.clamp_length_max(2.0 * speed) * (self.lead + 2.0 * SOON),
        );
        let target = if env.is_walkable(onward) { onward.to } else { player.at };
        let foes = Foe::all(
            env,
            guards,
            Rect::around(from.at, speed * env.tuning.companion_pace * HORIZON * env.lengths.time_scale),
        );
        (self.asked_at, self.asked_for) = (Some(now), (target, foes.iter().any(Foe::is_loose)));
        self.is_trusted &= !self.asked_for.1;
        let question = Question {
            from: Waypoint { is_crouched: player.is_crouched, ..from },
            player: target,
            foes,
            spent: 0,
        };
        self.planner = Some(Planner::new(env, &guards.routines, &question, &mut self.flood));
        self.question = Some(question);
    }

    /// After a restore, does again the work that the plan in hand had had. It is false for a forged save.
    pub fn recall(&mut self, env: &Environment, guards: &Guards) -> bool {
        let Some(question) = &mut self.question else { return true };
        question.foes.iter().all(|it| env.world().sensors().get(it.guard).is_some()) && {
            let (spent, routines) = (std::mem::take(&mut question.spent), &guards.routines);
            let planner = self.planner.insert(Planner::new(env, routines, question, &mut self.flood));
            planner.advance(env, routines, question, &mut self.flood, spent).is_none()
        }
    }
}

/// For a route that came late: from `here` straight to some waypoint of it, if he can get there in time and unseen.
fn joined(here: Option<Waypoint>, answer: &Answer, watch: &mut Watch<'_>) -> Option<Route> {
    let (here, points) = (here?, &answer.found.route.0);
    let first = points.partition_point(|it| it.time <= here.time);
    (first..points.len()).take(8).find_map(|index| {
        let (line, goal) = (Segment::new(here.at, points[index].at), points[index]);
        let arrival = Waypoint { time: here.time + line.length() / watch.speed(), ..goal };
        let is_unseen = |watch: &mut Watch<'_>| {
            watch.is_safe(track(here, arrival)) && watch.is_safe(track(arrival, goal))
        };
        (arrival.time <= goal.time && watch.is_walkable(line) && (!answer.is_safe || is_unseen(watch)))
            .then(|| Route([&[here, arrival], &points[index..]].concat()))
    })
}
