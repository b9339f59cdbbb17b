//! A companion who sneaks after the player.
//!
//! The companion always has a timed route, and plans the next one as he follows it (receding-horizon planning). A plan
//! is spread over several frames. It therefore starts from where he will be when it is expected to be ready.
//!
//! | Module | Job |
//! |---|---|
//! | `route` | A route with a time at each waypoint |
//! | `forecast` | Predicts the guards, and says when they would sense the companion |
//! | `search` | One search for an unseen route |
//! | `planner` | Tries searches with less and less caution, and flees if all of them fail |

mod forecast;
mod planner;
mod route;
mod search;

use ghostrun_world::geometry::{Rect, Segment, Span, Vec2};
use serde::{Deserialize, Serialize};

use crate::environment::Environment;
use crate::guards::{Guards, IntruderMotion};
use crate::roadmap::Flood;
use crate::{CompanionState, CompanionStatus};
use forecast::{GuardSnapshot, SafetyQuery};
use planner::{PlanRequest, PlanResult, Planner};
use route::{Route, Waypoint, track};
use search::HORIZON;

/// The seconds between plans while the player moves, a guard is off his routine, or the route is not known to be safe.
const SHORT_REPLAN_INTERVAL: f64 = 0.15;

/// The seconds between plans otherwise.
const LONG_REPLAN_INTERVAL: f64 = 1.0;

/// The longest that a plan is expected to take, in seconds.
const MAX_LATENCY: f64 = 5.0;

/// How many waypoints of a late route are tried as the place to join it.
const MAX_JOIN_ATTEMPTS: usize = 8;

/// The companion's movement, and the plan that he is working on.
#[derive(Serialize, Deserialize)]
pub struct Companion {
    #[serde(rename = "figure")]
    pub motion: IntruderMotion,
    route: Route,
    /// Whether the route is known to be unseen to its end.
    #[serde(rename = "is_trusted")]
    is_route_safe: bool,
    /// The companion's state whenever he is not beside the player.
    #[serde(rename = "errand")]
    state: CompanionState,
    /// When the last plan was begun. With `None`, the next is begun at once.
    #[serde(rename = "asked_at")]
    requested_at: Option<f64>,
    /// The player's position that the last plan aimed for, and whether a guard in its forecast was off his routine.
    #[serde(rename = "asked_for")]
    requested_for: (Vec2, bool),
    /// How many seconds the next plan is expected to take. Its route begins that long after the request.
    #[serde(rename = "lead")]
    latency: f64,
    /// The plan in progress. A save holds this and not the planner, which a restore runs again up to the same work.
    #[serde(rename = "question")]
    request: Option<PlanRequest>,
    /// The work that has been done beyond the budget, which later ticks pay back.
    #[serde(rename = "debt")]
    work_debt: u64,
    #[serde(skip)]
    planner: Option<Planner>,
    /// Memory that every plan reuses.
    #[serde(skip)]
    flood: Flood,
}

impl Companion {
    pub fn new(at: Vec2, time: f64) -> Self {
        Self {
            motion: IntruderMotion { at, velocity: Vec2::ZERO, is_crouched: false },
            route: Route(vec![Waypoint { time, at, is_crouched: false }]),
            is_route_safe: false,
            state: CompanionState::Following,
            requested_at: None,
            requested_for: (at, false),
            latency: 0.0,
            request: None,
            work_debt: 0,
            planner: None,
            flood: Flood::default(),
        }
    }

    pub fn status(&self, env: &Environment, player: Option<IntruderMotion>) -> CompanionStatus {
        let at = self.motion.at;
        let is_near = |player: IntruderMotion| {
            at.distance(player.at) <= env.lengths.follow_distance * (1.0 + 1e-9)
                && !env.is_line_blocked(at, player.at)
        };
        let is_beside = self.state != CompanionState::Fleeing && player.is_some_and(is_near);
        let state = if is_beside { CompanionState::Beside } else { self.state };
        CompanionStatus { at: at.into(), is_crouched: self.motion.is_crouched, state }
    }

    /// Moves the companion along his route, for the `time` seconds that end at `now`.
    pub fn follow_route(&mut self, now: f64, time: f64) {
        let Some(Waypoint { at, is_crouched, .. }) = self.route.at(now).filter(|_| time > 0.0) else {
            return;
        };
        self.motion = IntruderMotion { at, velocity: (at - self.motion.at) / time.max(1e-9), is_crouched };
    }

    /// Drops the plan in progress, after a door or a routine has changed. The route is cut short of any door that has
    /// been shut across it.
    pub fn invalidate_plan(&mut self, env: &Environment, now: f64) {
        self.request = None;
        self.planner = None;
        self.requested_at = None;
        self.is_route_safe = false;
        self.route = self.route.during(Span::new(now, self.route.end().max(now)));
        let first_blocked = self.route.tracks().position(|track| !env.is_walkable(track.path));
        self.route.0.truncate(first_blocked.map_or(usize::MAX, |index| index + 1));
    }

    /// Spends up to about `work` on the next route, and switches to that route if it is ready.
    pub fn plan(&mut self, env: &Environment, guards: &Guards, player: Option<IntruderMotion>, work: u64) {
        let now = guards.blackboard.now;
        let budget = work.saturating_sub(self.work_debt);
        self.work_debt = self.work_debt.saturating_sub(work);
        if budget > 0 && self.request.is_none() {
            self.begin_plan_if_due(env, guards, player);
        }
        let Some((request, planner)) = self.request.as_mut().zip(self.planner.as_mut()) else { return };
        let work_limit = request.work_spent.saturating_add(budget);
        let result = planner.advance(env, &guards.routines, request, &mut self.flood, work_limit);
        self.work_debt = self.work_debt.saturating_add(request.work_spent.saturating_sub(work_limit));
        let Some(result) = result else { return };

        // A route that is ready in time is appended to the present one. A late one has to be joined on its way.
        let start_time = request.from.time;
        let mut safety = SafetyQuery::new(env, &guards.routines, &planner.forecast, result.gait);
        let route = if now <= start_time {
            Some(Route(
                [self.route.during(Span::new(now, start_time)).0, result.found.route.0.clone()].concat(),
            ))
        } else {
            join_late_route(self.route.at(now), &result, &mut safety)
        };

        // The estimate of the latency rises at once, and falls by about half with each plan.
        let time_taken = now - self.requested_at.unwrap_or(now);
        let latency = if route.is_some() {
            (1.25 * time_taken).max(self.latency / 2.0 - 0.01)
        } else {
            1.5 * time_taken
        };
        self.latency = latency.min(MAX_LATENCY);
        // An old route that is still safe is better than fleeing.
        let keeps_old_route =
            !result.is_safe && self.is_route_safe && self.route.end() > now + LONG_REPLAN_INTERVAL;
        match route {
            None => self.requested_at = None,
            Some(_) if keeps_old_route => {}
            Some(route) => self.adopt(route, &result, start_time.max(now)),
        }
        self.request = None;
        self.planner = None;
    }

    /// Switches to `route`, in which the part that `result` planned begins at `start_time`.
    fn adopt(&mut self, route: Route, result: &PlanResult, start_time: f64) {
        let (_, was_a_guard_off_routine) = self.requested_for;
        self.route = route;
        self.is_route_safe = result.is_safe && !was_a_guard_off_routine;
        let first_move = self.route.tracks().find(|track| !track.path.is_point());
        let departure = first_move.map_or(f64::MAX, |track| track.time.from);
        self.state = match result.found.meeting {
            _ if !result.is_safe => CompanionState::Fleeing,
            Some(meeting) if departure.min(meeting.from) <= start_time + LONG_REPLAN_INTERVAL / 2.0 => {
                CompanionState::Following
            }
            _ => CompanionState::TakingCover,
        };
    }

    fn begin_plan_if_due(&mut self, env: &Environment, guards: &Guards, player: Option<IntruderMotion>) {
        let now = guards.blackboard.now;
        let Some(from) = self.route.at(now + self.latency) else { return };
        // With no player, the companion plans to stay where he is.
        let player = player.unwrap_or(IntruderMotion { at: from.at, velocity: Vec2::ZERO, ..self.motion });
        let (last_target, _) = self.requested_for;
        let is_changing = !guards.crowd.is_empty()
            || !self.is_route_safe
            || player.at.distance(last_target) > env.lengths.spacing / 8.0;
        let interval = if is_changing { SHORT_REPLAN_INTERVAL } else { LONG_REPLAN_INTERVAL };
        if self.requested_at.is_some_and(|last| now - last < interval) {
            return;
        }
        // Aim for where the player will be, or the companion would always stop short of him.
        let speed = env.world().player().speed;
        let extrapolation =
            player.velocity.clamp_length_max(2.0 * speed) * (self.latency + 2.0 * SHORT_REPLAN_INTERVAL);
        let onward = Segment::new(player.at, player.at + extrapolation);
        let target = if env.is_walkable(onward) { onward.to } else { player.at };
        let reachable =
            Rect::around(from.at, speed * env.tuning.companion_pace * HORIZON * env.lengths.time_scale);
        let snapshots = GuardSnapshot::all_in(env, guards, reachable);
        let is_a_guard_off_routine = snapshots.iter().any(GuardSnapshot::is_off_routine);
        self.requested_at = Some(now);
        self.requested_for = (target, is_a_guard_off_routine);
        self.is_route_safe &= !is_a_guard_off_routine;
        let request = PlanRequest {
            from: Waypoint { is_crouched: player.is_crouched, ..from },
            player: target,
            guards: snapshots,
            work_spent: 0,
        };
        self.planner = Some(Planner::new(env, &guards.routines, &request, &mut self.flood));
        self.request = Some(request);
    }

    /// After a restore, repeats the work that the plan in progress had done. Returns false if the save was forged.
    pub fn resume_plan(&mut self, env: &Environment, guards: &Guards) -> bool {
        let Some(request) = &mut self.request else { return true };
        if request.guards.iter().any(|snapshot| env.world().sensors().get(snapshot.guard).is_none()) {
            return false;
        }
        let work_spent = std::mem::take(&mut request.work_spent);
        let planner = self.planner.insert(Planner::new(env, &guards.routines, request, &mut self.flood));
        planner.advance(env, &guards.routines, request, &mut self.flood, work_spent).is_none()
    }
}

/// Joins a route that should already have begun: a straight line from `here` to the first of its waypoints that the
/// companion can reach in time and unseen, and then the rest of it.
fn join_late_route(
    here: Option<Waypoint>,
    result: &PlanResult,
    safety: &mut SafetyQuery<'_>,
) -> Option<Route> {
    let (here, waypoints) = (here?, &result.found.route.0);
    let first_ahead = waypoints.partition_point(|waypoint| waypoint.time <= here.time);
    (first_ahead..waypoints.len()).take(MAX_JOIN_ATTEMPTS).find_map(|index| {
        let goal = waypoints[index];
        let line = Segment::new(here.at, goal.at);
        let arrival = Waypoint { time: here.time + line.length() / safety.speed(), ..goal };
        let can_join = arrival.time <= goal.time
            && safety.is_walkable(line)
            && (!result.is_safe
                || safety.is_safe(track(here, arrival)) && safety.is_safe(track(arrival, goal)));
        can_join.then(|| Route([&[here, arrival], &waypoints[index..]].concat()))
    })
}
