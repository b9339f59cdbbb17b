//! The companion's search for an unseen route: safe-interval path planning (SIPP) on the roadmap.
//!
//! A state is a node together with one *safe interval*, a span of time in which no guard senses that node. A* finds the
//! earliest arrival in each state (Phillips and Likhachev, 2011, "SIPP: Safe Interval Path Planning for Dynamic
//! Environments"). A move is tested against the guards only when it leaves the queue. It is first tried straight from
//! the grandparent, as in Theta* (Nash, Daniel, Koenig and Felner, 2007, "Theta*: Any-Angle Path Planning on Grids").
//!
//! The search has two phases. It first looks for a route to the player. From that meeting it looks for a route that
//! stays unseen for a while, since to meet the player in a trap is no help. If there is none, the first phase goes on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::visibility::Track;
use rustc_hash::{FxHashMap, FxHashSet};

use super::forecast::SafetyQuery;
use super::route::{Route, Waypoint};
use crate::navigation::mesh::NONE;
use crate::roadmap::{Flood, Node};

/// How far ahead the companion plans, as a multiple of the level's time scale.
pub const HORIZON: f64 = 40.0;

/// How long the companion must stay unseen after he meets the player, as a multiple of the level's time scale.
const SAFE_AFTER_MEETING: f64 = 12.0;

/// The seconds that are cut from each end of a safe interval.
const TIME_MARGIN: f64 = 0.01;

/// After it has expanded this many states, a search ends with the best route that it has.
const MAX_STATES: usize = 8_000;

#[derive(Clone, Copy)]
pub struct SearchGoal {
    pub from: Waypoint,
    pub player: Vec2,
    /// The companion has met the player when the walk between them is no longer than this.
    pub meeting_distance: f64,
    /// See [`Lengths::time_scale`](crate::tuning::Lengths::time_scale).
    pub time_scale: f64,
}

pub struct FoundRoute {
    pub route: Route,
    /// From when the companion meets the player until he must leave. It is `None` if the route only keeps him safe.
    pub meeting: Option<Span>,
}

/// The outcome of one step of a search.
pub enum SearchStep {
    Running,
    Found(FoundRoute),
    /// The search has ended with no safe route.
    Failed,
}

/// A node and one of its safe intervals, with the move that gets there.
#[derive(Clone, Copy)]
struct State {
    /// It is [`NONE`] for the start, which need not be on the roadmap.
    node: Node,
    at: Vec2,
    safe_interval: Span,
    /// An index into the expanded states, or [`NONE`] for the start.
    parent: u32,
    /// When the companion leaves the parent, and when he arrives here.
    trip: Span,
}

impl State {
    /// What identifies the state in the closed set. A state may be expanded once in each phase.
    fn key(&self, has_met: bool) -> (Node, u64, bool) {
        (self.node, self.safe_interval.from.to_bits(), has_met)
    }
}

/// One search. Its methods take `to_player`, a flood from the player, which is the heuristic.
pub struct Search {
    goal: SearchGoal,
    /// The safe intervals of each node that has been generated.
    safe_intervals: FxHashMap<Node, Spans>,
    expanded: Vec<State>,
    closed: FxHashSet<(Node, u64, bool)>,
    /// The states that have been generated. Their moves have not been tested.
    candidates: Vec<State>,
    /// The open list of each phase: the bits of the estimated arrival, and an index into `candidates`. The second
    /// phase is served first.
    open: [BinaryHeap<Reverse<(u64, u32)>>; 2],
    /// The expanded state at which the second phase began, or [`NONE`] in the first phase.
    meeting: u32,
    /// Of the expanded states that are safe up to the horizon, the one nearest to the player, and its walk from him.
    fallback: Option<(u32, f64)>,
}

impl Search {
    pub fn new(goal: SearchGoal, safety: &mut SafetyQuery<'_>, to_player: &Flood) -> Self {
        let mut search = Self {
            goal,
            safe_intervals: FxHashMap::default(),
            expanded: Vec::new(),
            closed: FxHashSet::default(),
            candidates: Vec::new(),
            open: Default::default(),
            meeting: NONE,
            fallback: None,
        };
        let Waypoint { at, time, .. } = goal.from;
        let horizon = search.horizon();
        let sightings = safety.sightings(Track::still(at, horizon));
        let safe_until = sightings.first().map_or(horizon.to, |seen| seen.from - TIME_MARGIN);
        // A moving companion may be at a place where he could not stay for an instant, so the start is always allowed.
        let safe_interval = Span::new(time, safe_until.max(time));
        let start = State { node: NONE, at, safe_interval, parent: NONE, trip: Span::instant(time) };
        search.expand(start, false, safety, to_player);
        search
    }

    /// The span of time that the search covers.
    fn horizon(&self) -> Span {
        Span::new(self.goal.from.time, self.goal.from.time + HORIZON * self.goal.time_scale)
    }

    /// Takes one candidate from the open list.
    pub fn step(&mut self, safety: &mut SafetyQuery<'_>, to_player: &Flood) -> SearchStep {
        let last = self.expanded.len() as u32 - 1;
        if self.meeting != NONE && self.expanded[last as usize].safe_interval.to >= self.must_be_safe_until()
        {
            let met = self.expanded[self.meeting as usize];
            let meeting = Some(Span::new(met.trip.to, met.safe_interval.to));
            return SearchStep::Found(FoundRoute {
                route: self.route_to(last, self.must_be_safe_until()),
                meeting,
            });
        }
        // If the second phase has run dry, the meeting was a trap, and the first phase goes on.
        let has_met = !self.open[1].is_empty();
        if !has_met {
            self.meeting = NONE;
        }
        let next = self.open[usize::from(has_met)].pop().filter(|_| self.expanded.len() < MAX_STATES);
        let Some(Reverse((_, index))) = next else {
            let Some((fallback, _)) = self.fallback else { return SearchStep::Failed };
            return SearchStep::Found(FoundRoute {
                route: self.route_to(fallback, self.horizon().to),
                meeting: None,
            });
        };
        let state = self.candidates[index as usize];
        safety.visibility.work += 4;
        if self.closed.contains(&state.key(has_met)) {
            return SearchStep::Running;
        }
        if let Some(reached) = self.shortcut(state, safety).or_else(|| self.if_unseen(state, safety)) {
            self.expand(reached, has_met, safety, to_player);
        } else {
            // The move is seen, so queue it again with a later departure. The delay grows with each failure.
            let delay = (state.trip.length() / 2.0)
                .max(0.05 * self.goal.time_scale)
                .max((state.trip.from - self.earliest_departure(state)) / 4.0);
            self.push(State { trip: state.trip.shifted(delay), ..state }, has_met, safety, to_player);
        }
        SearchStep::Running
    }

    /// The time up to which the second phase must keep the companion unseen.
    fn must_be_safe_until(&self) -> f64 {
        let meeting_time = self.expanded[self.meeting as usize].trip.to;
        (meeting_time + SAFE_AFTER_MEETING * self.goal.time_scale).min(self.horizon().to)
    }

    /// The earliest departure from the parent that arrives within the safe interval of `state`.
    fn earliest_departure(&self, state: State) -> f64 {
        self.expanded[state.parent as usize].trip.to.max(state.safe_interval.from - state.trip.length())
    }

    /// Returns `state` if no guard senses the move to it from its parent.
    fn if_unseen(&self, state: State, safety: &mut SafetyQuery<'_>) -> Option<State> {
        let path = Segment::new(self.expanded[state.parent as usize].at, state.at);
        safety.is_safe(Track { path, time: state.trip }).then_some(state)
    }

    /// Returns `state` as reached straight from its grandparent, if that move is possible and unseen. It never cuts out
    /// the meeting.
    fn shortcut(&self, state: State, safety: &mut SafetyQuery<'_>) -> Option<State> {
        let parent = self.expanded[state.parent as usize];
        let grandparent =
            self.expanded.get(parent.parent as usize).filter(|_| state.parent != self.meeting)?;
        let line = Segment::new(grandparent.at, state.at);
        let trip = Span::new(parent.trip.from, parent.trip.from + line.length() / safety.speed());
        let is_possible = trip.to >= state.safe_interval.from
            && line.length() <= safety.env.lengths.sight
            && safety.is_walkable(line);
        if is_possible {
            self.if_unseen(State { parent: parent.parent, trip, ..state }, safety)
        } else {
            None
        }
    }

    /// Closes `state`, and generates its successors.
    fn expand(&mut self, state: State, mut has_met: bool, safety: &mut SafetyQuery<'_>, to_player: &Flood) {
        let env = safety.env;
        let index = self.expanded.len() as u32;
        let distance = self.distance_to_player(state, safety, to_player);
        self.expanded.push(state);
        self.closed.insert(state.key(has_met));
        if state.safe_interval.to >= self.horizon().to
            && self.fallback.is_none_or(|(_, best)| distance < best)
        {
            self.fallback = Some((index, distance));
        }
        let neighbours: Vec<_> = match state.node {
            NONE => {
                let near = env.roadmap.near(state.at, 2.0 * env.lengths.spacing);
                near.filter(|&node| safety.is_walkable(Segment::new(state.at, env.roadmap.at(node))))
                    .collect()
            }
            node => env
                .roadmap
                .links(node)
                .iter()
                .filter(|link| env.is_open_link(node, link))
                .map(|link| link.to)
                .collect(),
        };
        if !has_met && distance <= self.goal.meeting_distance {
            // The successors join the first phase too, in case this meeting turns out to be a trap.
            self.push_successors(index, &neighbours, false, safety, to_player);
            self.meeting = index;
            has_met = true;
        }
        if self.meeting == NONE || state.safe_interval.to < self.must_be_safe_until() {
            self.push_successors(index, &neighbours, has_met, safety, to_player);
        }
    }

    /// Queues the earliest move from the expanded state `parent` into each safe interval of each of `neighbours`.
    fn push_successors(
        &mut self,
        parent: u32,
        neighbours: &[Node],
        has_met: bool,
        safety: &mut SafetyQuery<'_>,
        to_player: &Flood,
    ) {
        let (from, horizon) = (self.expanded[parent as usize], self.horizon());
        for &node in neighbours {
            let at = safety.env.roadmap.at(node);
            let safe_intervals = self.safe_intervals.entry(node).or_insert_with(|| {
                let mut unseen = Spans::from(horizon);
                safety
                    .sightings(Track::still(at, horizon))
                    .iter()
                    .for_each(|seen| unseen.remove(seen.grown(TIME_MARGIN)));
                unseen
            });
            let duration = from.at.distance(at) / safety.speed();
            for &safe_interval in safe_intervals.clone().iter() {
                let departure = from.trip.to.max(safe_interval.from - duration);
                let trip = Span::new(departure, departure + duration);
                self.push(State { node, at, safe_interval, parent, trip }, has_met, safety, to_player);
            }
        }
    }

    /// Queues `state`, unless it is closed or its trip does not fit the safe intervals at both ends.
    fn push(&mut self, state: State, has_met: bool, safety: &mut SafetyQuery<'_>, to_player: &Flood) {
        safety.visibility.work += 1;
        let fits = state.trip.from <= self.expanded[state.parent as usize].safe_interval.to
            && state.trip.to <= state.safe_interval.to;
        if fits && !self.closed.contains(&state.key(has_met)) {
            // The second phase prefers states that are safe for longer, as well as states near the player.
            let shortfall =
                if has_met { (self.must_be_safe_until() - state.safe_interval.to).max(0.0) } else { 0.0 };
            let estimate = state.trip.to
                + self.distance_to_player(state, safety, to_player) / safety.speed()
                + shortfall;
            self.open[usize::from(has_met)].push(Reverse((estimate.to_bits(), self.candidates.len() as u32)));
            self.candidates.push(state);
        }
    }

    /// The heuristic: the length of the walk from `state` to the player, ignoring guards.
    fn distance_to_player(&self, state: State, safety: &SafetyQuery<'_>, to_player: &Flood) -> f64 {
        let straight = state.at.distance(self.goal.player);
        let node = match state.node {
            NONE if !safety.env.is_line_blocked(state.at, self.goal.player) => return straight,
            NONE => safety.env.node_at(state.at),
            node => Some(node),
        };
        node.and_then(|node| to_player.distance(node)).unwrap_or(to_player.frontier_distance).max(straight)
    }

    /// The route to the expanded state `last`, followed by a wait there up to the time `until`.
    fn route_to(&self, last: u32, until: f64) -> Route {
        let waypoint = |time, at| Waypoint { time, at, ..self.goal.from };
        let end = self.expanded[last as usize];
        let parent_of = |state: &State| self.expanded.get(state.parent as usize);
        let mut waypoints = vec![waypoint(until.max(end.trip.to), end.at)];
        for state in std::iter::successors(Some(&end), |state| parent_of(state)) {
            waypoints.push(waypoint(state.trip.to, state.at));
            waypoints.extend(parent_of(state).map(|parent| waypoint(state.trip.from, parent.at)));
        }
        waypoints.dedup_by(|a, b| a.time == b.time);
        waypoints.reverse();
        Route(waypoints)
    }
}
