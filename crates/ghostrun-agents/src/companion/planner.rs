//! One plan for the companion, made a slice at a time.

use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::visibility::Track;
use serde::{Deserialize, Serialize};

use super::foes::{Foe, Forecast, Manner, Watch};
use super::route::{Route, Waypoint, track};
use super::search::{Aim, Found, HORIZON, Search};
use crate::environment::Environment;
use crate::guards::Routines;
use crate::roadmap::Flood;

/// One who flees looks at this many places, for one that is safe for this many seconds.
const REFUGES: usize = 300;
const BREATHER: f64 = 2.0;

/// He leaves the player's side about this many seconds before he must.
const GRACE: f64 = 1.0;

/// All that a plan depends on, so a restore can make a planner again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Question {
    pub from: Waypoint,
    pub player: Vec2,
    pub foes: Vec<Foe>,
    /// The work that it has had.
    pub spent: u64,
}

pub struct Answer {
    pub found: Found,
    pub manner: Manner,
    pub is_safe: bool,
}

pub struct Planner {
    pub forecast: Forecast,
    /// The manners that are left to try, the next one last.
    manners: Vec<Manner>,
    /// How far the flood from the player goes, once it has got to the companion.
    flood_to: Option<f64>,
    is_flooded: bool,
    search: Option<Search>,
    haven: Option<Answer>,
}

impl Planner {
    pub fn new(env: &Environment, routines: &Routines, question: &Question, flood: &mut Flood) -> Self {
        let lowest = env.world().player().can_crouch();
        let mut manners = vec![
            Manner { is_crouched: lowest, is_wary: false },
            Manner { is_crouched: lowest, is_wary: true },
            Manner { is_crouched: lowest && question.from.is_crouched, is_wary: true },
        ];
        manners.dedup();
        flood.begin(&env.roadmap, env.node_at(question.player));
        let forecast = Forecast::new(
            env,
            routines,
            &question.foes,
            question.from.time + HORIZON * env.lengths.time_scale,
        );
        Self { forecast, manners, flood_to: None, is_flooded: false, search: None, haven: None }
    }

    /// Goes on until the question has had `total` work.
    pub fn advance(
        &mut self,
        env: &Environment,
        routines: &Routines,
        question: &mut Question,
        flood: &mut Flood,
        total: u64,
    ) -> Option<Answer> {
        let own_place = env.node_at(question.from.at);
        while !self.is_flooded && question.spent < total {
            question.spent += Flood::WORK;
            let next = flood.next(&env.roadmap, |from, link| env.is_open_link(from, link));
            if let Some((_, walk)) = next.filter(|it| Some(it.0) == own_place) {
                self.flood_to = Some(walk + env.lengths.sight / 2.0);
            }
            self.is_flooded = next.is_none() || self.flood_to.is_some_and(|it| flood.front > it);
        }
        while question.spent < total {
            let manner = *self.manners.last()?;
            let mut watch = Watch::new(env, routines, &self.forecast, manner);
            watch.visibility.work = question.spent;
            // From far off it is enough to get nearer.
            let walk = own_place.and_then(|it| flood.distance(it)).unwrap_or(f64::MAX);
            let near = (walk - watch.speed() * HORIZON * env.lengths.time_scale / 3.0)
                .max(env.lengths.follow_distance);
            let aim = Aim {
                from: Waypoint { is_crouched: manner.is_crouched, ..question.from },
                player: question.player,
                near,
                tempo: env.lengths.time_scale,
            };
            let search = self.search.get_or_insert_with(|| Search::new(aim, &mut watch, flood));
            let mut ended = None;
            while ended.is_none() && watch.visibility.work < total {
                ended = search.step(&mut watch, flood);
            }
            question.spent = watch.visibility.work;
            let found =
                ended?.map(|found| Answer { found: lingering(found, &mut watch), manner, is_safe: true });
            self.search = None;
            self.manners.pop();
            let has_met = found.as_ref().is_some_and(|it| it.found.meeting.is_some());
            self.haven = if has_met { found } else { self.haven.take().or(found) };
            // He does not dare a guard's back just to get to the player.
            let is_settled =
                has_met || self.manners.last().is_none_or(|it| !it.is_wary && self.haven.is_some());
            let answer =
                is_settled.then(|| self.haven.take().unwrap_or_else(|| flight(aim.from, &mut watch, flood)));
            question.spent = watch.visibility.work;
            if answer.is_some() {
                return answer;
            }
        }
        None
    }
}

/// The same, but he stays with the player for as long as is safe.
fn lingering(found: Found, watch: &mut Watch<'_>) -> Found {
    let Some(stay) = found.meeting.filter(|it| it.to < found.route.end()) else { return found };
    let (before, after) = found.route.0.split_at(found.route.0.partition_point(|it| it.time <= stay.from));
    let Some(&met) = before.last() else { return found };
    let delays = std::iter::successors(Some(stay.length() - GRACE), |it| Some(it / 2.0));
    for delay in delays.take(4).take_while(|&it| it > GRACE / 4.0) {
        let mut later = vec![Waypoint { time: met.time + delay, ..met }];
        for point in after {
            let last = later[later.len() - 1];
            later.push(Waypoint {
                time: point.time.max(last.time + last.at.distance(point.at) / watch.speed()),
                ..*point
            });
        }
        if later.windows(2).all(|it| watch.is_safe(track(it[0], it[1]))) {
            return Found { route: Route([before, &later].concat()), ..found };
        }
    }
    found
}

/// To the nearest place where he can get his breath, whoever sees him go.
fn flight(from: Waypoint, watch: &mut Watch<'_>, flood: &mut Flood) -> Answer {
    let (env, mut points) = (watch.env, vec![from]);
    flood.begin(&env.roadmap, env.node_at(from.at));
    let places = std::iter::from_fn(|| flood.next(&env.roadmap, |from, link| env.is_open_link(from, link)));
    let refuge = places.take(REFUGES).find(|&(node, walk)| {
        let arrives = from.time + walk / watch.speed();
        watch.is_safe(Track::still(env.roadmap.at(node), Span::new(arrives, arrives + BREATHER)))
    });
    let mut way: Vec<_> =
        refuge.into_iter().flat_map(|it| flood.way_back(it.0)).map(|it| env.roadmap.at(it)).collect();
    while let Some(&last) = points.last().filter(|_| !way.is_empty()) {
        let Some(farthest) = way.iter().position(|&it| watch.is_walkable(Segment::new(last.at, it))) else {
            break;
        };
        points.push(Waypoint {
            time: last.time + last.at.distance(way[farthest]) / watch.speed(),
            at: way[farthest],
            ..from
        });
        way.truncate(farthest);
    }
    Answer { found: Found { route: Route(points), meeting: None }, manner: watch.manner, is_safe: false }
}
