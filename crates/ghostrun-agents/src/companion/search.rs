//! A* over places and the windows of time in which nobody senses them (safe-interval path planning, Phillips and
//! Likhachev 2011), with any-angle moves that are checked only when they come up.
//!
//! It first looks for a way to the player. From there it looks for a way to stay unseen, since to meet him in a
//! trap is no help.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::visibility::Track;
use rustc_hash::{FxHashMap, FxHashSet};

use super::foes::Watch;
use super::route::{Route, Waypoint};
use crate::navigation::mesh::NONE;
use crate::roadmap::{Flood, Node};

/// In tempos: how far he looks ahead, and how long after meeting the player he must be safe.
pub const HORIZON: f64 = 40.0;
const AFTERWARDS: f64 = 12.0;

/// Seconds that he keeps from the ends of a window.
const PAD: f64 = 0.01;

/// A search ends with the best that it has after this many states.
const MOST_STATES: usize = 8_000;

/// What a search is for.
#[derive(Clone, Copy)]
pub struct Aim {
    pub from: Waypoint,
    pub player: Vec2,
    /// He has met the player within this walk of him.
    pub near: f64,
    pub tempo: f64,
}

pub struct Found {
    pub route: Route,
    /// When he meets the player, and until when he could stay there.
    pub meeting: Option<Span>,
}

#[derive(Clone, Copy)]
struct State {
    node: Node,
    at: Vec2,
    window: Span,
    parent: u32,
    /// When he leaves the parent, and when he gets here.
    trip: Span,
}

pub struct Search {
    aim: Aim,
    windows: FxHashMap<Node, Spans>,
    states: Vec<State>,
    /// By the start of the window, and by whether he has met the player.
    reached: FxHashSet<(Node, u64, bool)>,
    /// States whose trips have not been checked, which the queues refer to.
    offers: Vec<State>,
    /// Before and after the meeting. The second goes first.
    queues: [BinaryHeap<Reverse<(u64, u32)>>; 2],
    meeting: u32,
    /// The nearest state to the player that is safe for good, and its walk from him.
    haven: Option<(u32, f64)>,
}

impl Search {
    pub fn new(aim: Aim, watch: &mut Watch<'_>, to_player: &Flood) -> Self {
        let mut search = Self {
            aim,
            windows: FxHashMap::default(),
            states: Vec::new(),
            reached: FxHashSet::default(),
            offers: Vec::new(),
            queues: Default::default(),
            meeting: NONE,
            haven: None,
        };
        let (Waypoint { at, time, .. }, horizon) = (aim.from, search.horizon());
        let seen_at =
            watch.sightings(Track::still(at, horizon)).first().map_or(horizon.to, |it| it.from - PAD);
        // On the move, he may be where he could not stay for an instant.
        let window = Span::new(time, seen_at.max(time));
        search.settle(
            State { node: NONE, at, window, parent: NONE, trip: Span::instant(time) },
            false,
            watch,
            to_player,
        );
        search
    }

    fn horizon(&self) -> Span {
        Span::new(self.aim.from.time, self.aim.from.time + HORIZON * self.aim.tempo)
    }

    /// One small piece of work. `Some` when it has ended, with a route unless there is no safe one.
    pub fn step(&mut self, watch: &mut Watch<'_>, to_player: &Flood) -> Option<Option<Found>> {
        let last = self.states.len() as u32 - 1;
        if self.meeting != NONE && self.states[last as usize].window.to >= self.safe_until() {
            let met = self.states[self.meeting as usize];
            let meeting = Some(Span::new(met.trip.to, met.window.to));
            return Some(Some(Found { route: self.route_to(last, self.safe_until()), meeting }));
        }
        let has_met = !self.queues[1].is_empty();
        if !has_met {
            self.meeting = NONE;
        }
        let Some(Reverse((_, offer))) =
            self.queues[usize::from(has_met)].pop().filter(|_| self.states.len() < MOST_STATES)
        else {
            return Some(
                self.haven.map(|it| Found { route: self.route_to(it.0, self.horizon().to), meeting: None }),
            );
        };
        let state = self.offers[offer as usize];
        watch.visibility.work += 4;
        if self.reached.contains(&(state.node, state.window.from.to_bits(), has_met)) {
            return None;
        } else if let Some(checked) = self.straightened(state, watch).or_else(|| self.checked(state, watch)) {
            self.settle(checked, has_met, watch, to_player);
        } else {
            let wait = (state.trip.length() / 2.0)
                .max(0.05 * self.aim.tempo)
                .max((state.trip.from - self.earliest(state)) / 4.0);
            self.offer(State { trip: state.trip.shifted(wait), ..state }, has_met, watch, to_player);
        }
        None
    }

    fn safe_until(&self) -> f64 {
        (self.states[self.meeting as usize].trip.to + AFTERWARDS * self.aim.tempo).min(self.horizon().to)
    }

    fn earliest(&self, state: State) -> f64 {
        self.states[state.parent as usize].trip.to.max(state.window.from - state.trip.length())
    }

    fn checked(&self, state: State, watch: &mut Watch<'_>) -> Option<State> {
        let path = Segment::new(self.states[state.parent as usize].at, state.at);
        watch.is_safe(Track { path, time: state.trip }).then_some(state)
    }

    /// The same, straight from the parent's parent.
    fn straightened(&self, state: State, watch: &mut Watch<'_>) -> Option<State> {
        let parent = self.states[state.parent as usize];
        let before = self.states.get(parent.parent as usize).filter(|_| state.parent != self.meeting)?;
        let line = Segment::new(before.at, state.at);
        let trip = Span::new(parent.trip.from, parent.trip.from + line.length() / watch.speed());
        let may_do = trip.to >= state.window.from
            && line.length() <= watch.env.lengths.sight
            && watch.is_walkable(line);
        self.checked(Some(State { parent: parent.parent, trip, ..state }).filter(|_| may_do)?, watch)
    }

    fn settle(&mut self, state: State, mut has_met: bool, watch: &mut Watch<'_>, to_player: &Flood) {
        let (env, index, left) =
            (watch.env, self.states.len() as u32, self.walk_left(state, watch, to_player));
        self.states.push(state);
        self.reached.insert((state.node, state.window.from.to_bits(), has_met));
        if state.window.to >= self.horizon().to && self.haven.is_none_or(|it| left < it.1) {
            self.haven = Some((index, left));
        }
        let mut around: Vec<_> = match state.node {
            NONE => env.roadmap.near(state.at, 2.0 * env.lengths.spacing).collect(),
            node => env
                .roadmap
                .links(node)
                .iter()
                .filter(|it| env.is_open_link(node, it))
                .map(|it| it.to)
                .collect(),
        };
        around.retain(|&it| {
            state.node != NONE || watch.is_walkable(Segment::new(state.at, env.roadmap.at(it)))
        });
        if !has_met && left <= self.aim.near {
            // If this meeting turns out to be a trap, the search goes on past it.
            self.offer_all(index, &around, false, watch, to_player);
            (self.meeting, has_met) = (index, true);
        }
        if self.meeting == NONE || state.window.to < self.safe_until() {
            self.offer_all(index, &around, has_met, watch, to_player);
        }
    }

    fn offer_all(
        &mut self,
        parent: u32,
        around: &[Node],
        has_met: bool,
        watch: &mut Watch<'_>,
        to_player: &Flood,
    ) {
        let (from, horizon) = (self.states[parent as usize], self.horizon());
        for &node in around {
            let at = watch.env.roadmap.at(node);
            let windows = self.windows.entry(node).or_insert_with(|| {
                let mut free = Spans::from(horizon);
                watch.sightings(Track::still(at, horizon)).iter().for_each(|it| free.remove(it.grown(PAD)));
                free
            });
            let takes = from.at.distance(at) / watch.speed();
            for &window in windows.clone().iter() {
                let leaves = from.trip.to.max(window.from - takes);
                self.offer(
                    State { node, at, window, parent, trip: Span::new(leaves, leaves + takes) },
                    has_met,
                    watch,
                    to_player,
                );
            }
        }
    }

    fn offer(&mut self, state: State, has_met: bool, watch: &mut Watch<'_>, to_player: &Flood) {
        watch.visibility.work += 1;
        let is_in_time = state.trip.from <= self.states[state.parent as usize].window.to
            && state.trip.to <= state.window.to;
        if is_in_time && !self.reached.contains(&(state.node, state.window.from.to_bits(), has_met)) {
            let spare = if has_met { (self.safe_until() - state.window.to).max(0.0) } else { 0.0 };
            let guess = state.trip.to + self.walk_left(state, watch, to_player) / watch.speed() + spare;
            self.queues[usize::from(has_met)].push(Reverse((guess.to_bits(), self.offers.len() as u32)));
            self.offers.push(state);
        }
    }

    fn walk_left(&self, state: State, watch: &mut Watch<'_>, to_player: &Flood) -> f64 {
        let straight = state.at.distance(self.aim.player);
        let node = match state.node {
            NONE if !watch.env.is_line_blocked(state.at, self.aim.player) => return straight,
            NONE => watch.env.node_at(state.at),
            node => Some(node),
        };
        node.and_then(|it| to_player.distance(it)).unwrap_or(to_player.front).max(straight)
    }

    fn route_to(&self, last: u32, until: f64) -> Route {
        let waypoint = |time, at| Waypoint { time, at, ..self.aim.from };
        let end = self.states[last as usize];
        let mut points = vec![waypoint(until.max(end.trip.to), end.at)];
        for state in std::iter::successors(Some(&end), |it| self.states.get(it.parent as usize)) {
            points.push(waypoint(state.trip.to, state.at));
            points.extend(self.states.get(state.parent as usize).map(|it| waypoint(state.trip.from, it.at)));
        }
        points.dedup_by(|a, b| a.time == b.time);
        points.reverse();
        Route(points)
    }
}
