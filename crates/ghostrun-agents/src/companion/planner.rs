//! One plan for the companion, made a slice at a time.
//!
//! A plan first floods the roadmap from the player, which gives the search its heuristic. It then searches in one gait
//! after another. If no search finds a safe route, the companion flees.
//!
//! Work must be counted the same however a plan is sliced, because a restore repeats a saved plan in one slice.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::visibility::Track;
use serde::{Deserialize, Serialize};

use super::forecast::{Forecast, Gait, GuardSnapshot, SafetyQuery};
use super::route::{Route, Waypoint, track};
use super::search::{FoundRoute, HORIZON, Search, SearchGoal, SearchStep};
use crate::environment::Environment;
use crate::guards::Routines;
use crate::roadmap::Flood;

/// The most nodes that a fleeing companion considers as a refuge.
const MAX_REFUGE_CANDIDATES: usize = 300;

/// A refuge must stay unseen for this many seconds after the companion gets there.
const REFUGE_TIME: f64 = 2.0;

/// The companion leaves the player's side about this many seconds before he must.
const DEPARTURE_MARGIN: f64 = 1.0;

/// All that a plan depends on, so that a restore can make its planner again.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlanRequest {
    /// Where and when the route begins. Its stance is the player's, which the companion copies if that is safe.
    pub from: Waypoint,
    /// Where the player is expected to be.
    pub player: Vec2,
    #[serde(rename = "foes")]
    pub guards: Vec<GuardSnapshot>,
    #[serde(rename = "spent")]
    pub work_spent: u64,
}

pub struct PlanResult {
    pub found: FoundRoute,
    pub gait: Gait,
    /// Whether the forecast says that the route is unseen. If not, the companion is fleeing.
    pub is_safe: bool,
}

pub struct Planner {
    pub forecast: Forecast,
    /// The gaits that are left to try. The next one is the last in the list.
    gaits: Vec<Gait>,
    /// The distance at which the flood from the player stops. It is known once the flood has reached the companion.
    flood_limit: Option<f64>,
    is_flood_done: bool,
    search: Option<Search>,
    /// The first safe route that was found, in case no later search meets the player.
    best: Option<PlanResult>,
}

impl Planner {
    pub fn new(env: &Environment, routines: &Routines, request: &PlanRequest, flood: &mut Flood) -> Self {
        let can_crouch = env.world().player().can_crouch();
        let mut gaits = vec![
            Gait { is_crouched: can_crouch, is_cautious: false },
            Gait { is_crouched: can_crouch, is_cautious: true },
            Gait { is_crouched: can_crouch && request.from.is_crouched, is_cautious: true },
        ];
        gaits.dedup();
        flood.begin(&env.roadmap, env.node_at(request.player));
        let until = request.from.time + HORIZON * env.lengths.time_scale;
        let forecast = Forecast::new(env, routines, &request.guards, until);
        Self { forecast, gaits, flood_limit: None, is_flood_done: false, search: None, best: None }
    }

    /// Plans until the request's total work reaches `work_limit`. Returns `None` if the plan is not finished by then.
    pub fn advance(
        &mut self,
        env: &Environment,
        routines: &Routines,
        request: &mut PlanRequest,
        flood: &mut Flood,
        work_limit: u64,
    ) -> Option<PlanResult> {
        let start_node = env.node_at(request.from.at);
        while !self.is_flood_done && request.work_spent < work_limit {
            request.work_spent += Flood::WORK_PER_NODE;
            let next = flood.next(&env.roadmap, |from, link| env.is_open_link(from, link));
            if let Some((_, distance)) = next.filter(|&(node, _)| Some(node) == start_node) {
                self.flood_limit = Some(distance + env.lengths.sight / 2.0);
            }
            self.is_flood_done =
                next.is_none() || self.flood_limit.is_some_and(|limit| flood.frontier_distance > limit);
        }
        while request.work_spent < work_limit {
            let gait = *self.gaits.last()?;
            let mut safety = SafetyQuery::new(env, routines, &self.forecast, gait);
            safety.visibility.work = request.work_spent;
            // If the player is far off, it is enough to walk towards him for a third of the horizon.
            let walk = start_node.and_then(|node| flood.distance(node)).unwrap_or(f64::MAX);
            let goal = SearchGoal {
                from: Waypoint { is_crouched: gait.is_crouched, ..request.from },
                player: request.player,
                meeting_distance: (walk - safety.speed() * HORIZON * env.lengths.time_scale / 3.0)
                    .max(env.lengths.follow_distance),
                time_scale: env.lengths.time_scale,
            };
            let search = self.search.get_or_insert_with(|| Search::new(goal, &mut safety, flood));
            let mut step = SearchStep::Running;
            while matches!(step, SearchStep::Running) && safety.visibility.work < work_limit {
                step = search.step(&mut safety, flood);
            }
            request.work_spent = safety.visibility.work;
            let result = match step {
                SearchStep::Running => return None,
                SearchStep::Failed => None,
                SearchStep::Found(found) => {
                    Some(PlanResult { found: delay_departure(found, &mut safety), gait, is_safe: true })
                }
            };
            self.search = None;
            self.gaits.pop();
            let meets_player = result.as_ref().is_some_and(|result| result.found.meeting.is_some());
            self.best = if meets_player { result } else { self.best.take().or(result) };
            // A companion who has a safe route does not give up his caution just to get to the player.
            let is_finished =
                meets_player || self.gaits.last().is_none_or(|next| !next.is_cautious && self.best.is_some());
            let result =
                is_finished.then(|| self.best.take().unwrap_or_else(|| flee(goal.from, &mut safety, flood)));
            request.work_spent = safety.visibility.work;
            if result.is_some() {
                return result;
            }
        }
        None
    }
}

/// If `found` leaves the player again, delays that departure for about as long as is safe. The search itself always
/// leaves as early as it can.
fn delay_departure(found: FoundRoute, safety: &mut SafetyQuery<'_>) -> FoundRoute {
    let Some(meeting) = found.meeting.filter(|meeting| meeting.to < found.route.end()) else { return found };
    let waypoints = &found.route.0;
    let (before, after) =
        waypoints.split_at(waypoints.partition_point(|waypoint| waypoint.time <= meeting.from));
    let Some(&at_meeting) = before.last() else { return found };
    // Try the longest delay first, and halve it after each failure.
    let delays = std::iter::successors(Some(meeting.length() - DEPARTURE_MARGIN), |delay| Some(delay / 2.0));
    for delay in delays.take(4).take_while(|&delay| delay > DEPARTURE_MARGIN / 4.0) {
        let mut delayed = vec![Waypoint { time: at_meeting.time + delay, ..at_meeting }];
        for waypoint in after {
            let last = delayed[delayed.len() - 1];
            let earliest = last.time + last.at.distance(waypoint.at) / safety.speed();
            delayed.push(Waypoint { time: waypoint.time.max(earliest), ..*waypoint });
        }
        if delayed.windows(2).all(|pair| safety.is_safe(track(pair[0], pair[1]))) {
            return FoundRoute { route: Route([before, &delayed].concat()), ..found };
        }
    }
    found
}

/// A run to the nearest node that will be unseen for a moment, no matter who sees the companion on the way. If there is
/// no such node, he stays where he is.
fn flee(from: Waypoint, safety: &mut SafetyQuery<'_>, flood: &mut Flood) -> PlanResult {
    let env = safety.env;
    flood.begin(&env.roadmap, env.node_at(from.at));
    let nodes = std::iter::from_fn(|| flood.next(&env.roadmap, |from, link| env.is_open_link(from, link)));
    let refuge = nodes.take(MAX_REFUGE_CANDIDATES).find(|&(node, walk)| {
        let arrival = from.time + walk / safety.speed();
        safety.is_safe(Track::still(env.roadmap.at(node), Span::new(arrival, arrival + REFUGE_TIME)))
    });
    // The path runs from the refuge back to the companion. Smooth it by always going to the farthest point in a
    // straight line.
    let path_back = refuge.into_iter().flat_map(|(node, _)| flood.path_back(node));
    let mut path: Vec<_> = path_back.map(|node| env.roadmap.at(node)).collect();
    let (mut waypoints, mut last) = (vec![from], from);
    while let Some(farthest) = path.iter().position(|&point| safety.is_walkable(Segment::new(last.at, point)))
    {
        let at = path[farthest];
        last = Waypoint { time: last.time + last.at.distance(at) / safety.speed(), at, ..from };
        waypoints.push(last);
        path.truncate(farthest);
    }
    PlanResult {
        found: FoundRoute { route: Route(waypoints), meeting: None },
        gait: safety.gait,
        is_safe: false,
    }
}
