//! One search on one roadmap: lazy, weighted safe-interval path planning (SIPP).
//!
//! The input is a [`SearchSpace`] and the [`SearchSettings`] of a preset. The output is the steps of a plan, which
//! are not yet smoothed or verified, or a [`Failure`] that says where the search got stuck.
//!
//! # States
//!
//! A\* over places and times would need a grid of times, and would visit each place once for every tick. SIPP avoids
//! that (Mike Phillips and Maxim Likhachev, 2011, "SIPP: Safe Interval Path Planning for Dynamic Environments"). A
//! *safe interval* of a node is a longest span of time in which no guard senses a player there. A player who arrives
//! early in an interval can wait for any later moment of it. So only the earliest arrival in each interval matters,
//! and time needs no grid.
//!
//! The player can also change the level, by taking a guard down or opening a door. So a [`State`] has three parts:
//!
//! 1. a node of the roadmap,
//! 2. one of the node's safe intervals, with the time of arrival in it,
//! 3. a *layer*, which stands for the world state that the player's actions have brought about (see `layers`).
//!
//! # Transitions
//!
//! | Transition | Leads to | Module |
//! |---|---|---|
//! | A wait, and then an unseen walk | Another node, in the same layer | `walks` |
//! | An action, such as a take-down | Another layer | `action_candidates`, `actions` |
//! | A walk that is noticed, or that sets off a trigger | Another node, and perhaps another layer | `eventful_walks` |
//!
//! # The order of the search
//!
//! The open list is ordered by `time × speed + weight × heuristic + penalties`, which is a length. The first term is
//! A\*'s cost so far: the time at which the transition ends, multiplied by the player's top speed. A weight above 1
//! makes this weighted A\* (Ira Pohl, 1970, "Heuristic Search Viewed as Path Finding in a Graph"). That finds a plan
//! much sooner, though not the fastest plan. The penalties put off actions that no subgoal calls for. `progress`
//! raises the weight while the search is stuck, and decides when to give up.
//!
//! Edges are evaluated lazily, as in Lazy Weighted A\* (Benjamin Cohen, Mike Phillips and Maxim Likhachev, 2014,
//! "Planning Single-arm Manipulations with n-Arm Robots"). Testing a walk against the guards is the costly step, and
//! most walks are never needed. So the open list holds untested transitions, not states, each with the earliest time
//! at which it could end. A transition is tested only when it reaches the front. If a guard would see it, it goes
//! back into the list with a later time.
//!
//! # What the result means
//!
//! The search does not implement the rules. It applies each action to the same `WorldState` that the verifier uses,
//! and its plan is verified afterwards. The search is not complete: the roadmap has gaps, similar states are merged,
//! and retries are limited. So a failure proves nothing about the level.

mod action_candidates;
mod actions;
mod eventful_walks;
mod farthest;
mod layers;
mod open_list;
mod progress;
mod search_space;
mod walks;

use ghostrun_world::geometry::{Span, Vec2};
use ghostrun_world::model::{Fact, World};
use ghostrun_world::state::{Meters, ResolvedAction};
use ghostrun_world::{Detection, PlanStep};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effort::Effort;
use crate::heuristic::SubgoalSites;
use crate::roadmap::{NodeId, PerNode};
use crate::stuck::Notes;
use crate::tuning::{self, SearchSettings};
use actions::TimedAction;
use eventful_walks::EventfulWalk;
use farthest::Farthest;
use layers::{LayerId, Layers};
use open_list::OpenList;
use progress::Progress;
pub use search_space::SearchSpace;
use walks::Walk;

/// An index into `Sipp::states`.
type StateId = u32;

/// A state that the search has reached.
#[derive(Clone, Copy)]
struct State {
    node: NodeId,
    layer: LayerId,
    /// From the arrival to the end of the node's safe interval. Its length is 0 if the player is in view there.
    interval: Span,
    /// How full the guards' detection meters are, as an index into `Sipp::meters`.
    meters: u32,
    /// The state before this one. The start is its own parent.
    parent: StateId,
    via: Via,
}

/// Something that the player might do next. It has not been tested against the guards.
#[derive(Clone, Copy)]
enum Transition {
    Walk(Walk),
    EventfulWalk(EventfulWalk),
    TimedAction(TimedAction),
}

impl Transition {
    /// The heuristic at the place where the transition ends.
    fn heuristic(&self) -> f64 {
        match self {
            Self::Walk(walk) => walk.heuristic,
            Self::EventfulWalk(walk) => walk.heuristic,
            Self::TimedAction(action) => action.heuristic,
        }
    }
}

/// The transition that led to a state from its parent. Times are in seconds.
#[derive(Clone, Copy, PartialEq)]
enum Via {
    Start,
    Walk {
        departure: f64,
        is_crouched: bool,
    },
    /// `steps` is an index into `Sipp::eventful_steps`.
    EventfulWalk {
        departure: f64,
        steps: u32,
    },
    /// `action` is an index into `Sipp::actions`.
    TimedAction {
        time: f64,
        action: u32,
    },
}

/// One search in progress. The submodules add its methods for each kind of transition.
struct Sipp<'a, 'w> {
    world: &'w World,
    settings: &'a SearchSettings,
    space: &'a mut SearchSpace<'w>,
    effort: &'a mut Effort<'w>,
    sites: SubgoalSites<'w>,
    fastest_speed: f64,
    layers: Layers<'w>,
    states: Vec<State>,
    /// The transitions that have not been tested yet.
    open: OpenList<Transition>,
    /// The closed list: the earliest arrival in each state. The key is the node, the layer's signature there, and the
    /// bits of the time at which the safe interval ends.
    arrivals: FxHashMap<(NodeId, u64, u64), f64>,
    /// The number of safe intervals entered, for the interval quota. The key is the node, the signature, and whether
    /// the quota had been renewed.
    intervals_entered: FxHashMap<(NodeId, u64, bool), u32>,
    /// The signature and the interval of the latest state at each node. A walk that would arrive in that interval is
    /// aimed at the next one before it is queued, with no look-up in `arrivals`.
    last_visit: PerNode<Option<(u64, Span)>>,
    /// The places where leaving a body has been tried.
    drops: action_candidates::Drops,
    /// The lures that have been queued: the layer, the source, and a coarse x, y and time.
    lures: FxHashSet<(LayerId, action_candidates::LureSource, [i64; 3])>,
    /// The closed list for states in view, which have no safe interval. It holds the least *load*, which is the sum
    /// of the meters' levels, for each node, signature and coarse time.
    lowest_meter_loads: FxHashMap<(NodeId, u64, u64), f64>,
    /// This and the next two lists hold what is too large to copy into every state and transition.
    actions: Vec<ResolvedAction>,
    eventful_steps: Vec<Vec<PlanStep>>,
    /// The entry at index 0 has every meter empty.
    meters: Vec<Meters>,
    progress: Progress,
    farthest: Farthest<'a>,
    /// The nodes that the search has tried to walk to. A failure reports those that it never reached.
    attempts: FxHashMap<NodeId, Attempts>,
}

/// What the search learned about a node from the walks that it tried, until one reached the node.
struct Attempts {
    /// The node's least heuristic.
    heuristic: f64,
    /// The latest time at which one of the node's safe intervals was found to begin.
    opens_at: f64,
}

/// Why a search found nothing. The portfolio uses this to set up the next search.
#[derive(Default)]
pub struct Failure {
    /// Whether the search stopped at a limit, with transitions still untested.
    pub gave_up: bool,
    /// The nodes near the search's closest approach that it tried to reach and never did.
    pub stuck_at: Vec<NodeId>,
    /// The first time, well after all the times searched, at which one of those nodes is safe. It is 0 if none is
    /// known.
    pub opens_at: f64,
}

/// Runs one search. Returns the steps of a plan, with one step for each edge, wait and action. How far it gets
/// goes into `notes`.
pub async fn run<'w>(
    world: &'w World,
    settings: &SearchSettings,
    space: &mut SearchSpace<'w>,
    effort: &mut Effort<'w>,
    notes: &Notes,
) -> Result<Vec<PlanStep>, Failure> {
    let progress = Progress::new(settings, effort.spent());
    let sites = SubgoalSites { world, allowed: settings.allowed, spacing: space.roadmap.resolution.spacing };
    let layers = Layers::new(sites, settings, space, effort).await.ok_or_else(Failure::default)?;
    let mut search = Sipp {
        farthest: Farthest::new(notes, effort.spent()),
        world,
        settings,
        space,
        effort,
        sites,
        fastest_speed: world.fastest_speed(),
        layers,
        states: Vec::new(),
        open: OpenList::default(),
        arrivals: FxHashMap::default(),
        intervals_entered: FxHashMap::default(),
        last_visit: PerNode::new(None),
        drops: action_candidates::Drops::default(),
        lures: FxHashSet::default(),
        lowest_meter_loads: FxHashMap::default(),
        actions: Vec::new(),
        eventful_steps: Vec::new(),
        meters: vec![Meters::default()],
        progress,
        attempts: FxHashMap::default(),
    };
    let last = search.find_goal().await;
    if last.is_none() {
        search.report_farthest().await;
    }
    last.map(|last| search.steps_to(last)).ok_or_else(|| search.failure())
}

impl Sipp<'_, '_> {
    /// The main loop. Returns the state that finishes the level, or `None` if the search fails.
    async fn find_goal(&mut self) -> Option<StateId> {
        let mut reached = Some(self.start().await?);
        loop {
            // If the last transition led to a new state, record the state and queue what can follow it.
            if let Some(state) = reached {
                let id = self.enter(state);
                if self.is_finish(state) {
                    return Some(id);
                }
                self.expand(id).await;
            }
            self.effort.spend_and_yield(3).await;
            if self.is_report_due() {
                self.report_farthest().await;
            }
            // Give up, or adapt, if the search has grown too large or is stuck.
            let size = self.states.len()
                + self.open.len()
                + self.space.safe_intervals.size()
                + self.layers.size()
                + 8 * self.eventful_steps.len()
                + self.actions.len();
            if size > tuning::MAX_SEARCH_ENTRIES
                || self.progress.should_give_up(self.settings, self.effort.spent())
            {
                return None;
            }
            if self.progress.wants_patch(self.settings, self.effort.spent(), self.open.len() == 0) {
                self.patch().await;
            }
            if let Some(increase) = self.progress.raise_weight(self.settings, self.effort.spent()) {
                self.open.reorder(|transition| increase * transition.heuristic());
                self.effort.spend(self.open.len() / 4);
            }
            // Test the most promising transition.
            reached = match self.open.pop()? {
                Transition::Walk(walk) => self.try_walk(walk),
                Transition::EventfulWalk(walk) => self.try_eventful_walk(walk).await,
                Transition::TimedAction(action) => self.try_action(action).await,
            };
        }
    }

    /// The first state, or `None` if the player is caught at the start.
    async fn start(&mut self) -> Option<State> {
        let node = self.space.roadmap.start;
        let layer = Layers::FIRST;
        let start =
            State { node, layer, interval: Span::instant(0.0), meters: 0, parent: 0, via: Via::Start };
        if self.world.is_basic() {
            return Some(State {
                interval: self.safe_interval(node, layer, 0.0).filter(|interval| interval.from == 0.0)?,
                ..start
            });
        }
        // With optional rules, the player may start in a trigger or in view.
        let mut world_state = self.world_state_at(start);
        let ready = self.stand(&mut world_state, self.at(node), start.interval)?;
        self.arrive(start, State { interval: Span::instant(ready), ..start }, world_state, 0.0).await.ok()
    }

    /// Describes where the search got stuck.
    fn failure(&self) -> Failure {
        let near = self.progress.closest + tuning::STUCK_DEPTH * self.space.roadmap.resolution.spacing;
        let unreached = self
            .attempts
            .iter()
            .filter(|&(&node, attempts)| attempts.heuristic < near && self.last_visit[node].is_none());
        let searched_until = self.states.iter().map(|state| state.interval.from).fold(0.0, f64::max);
        let opening_times = unreached
            .clone()
            .map(|(_, attempts)| attempts.opens_at)
            .filter(|&time| time > tuning::LATE_OPENING_FACTOR * searched_until);
        Failure {
            gave_up: self.open.len() > 0,
            stuck_at: unreached.map(|(&node, _)| node).collect(),
            opens_at: opening_times.min_by(f64::total_cmp).unwrap_or(0.0),
        }
    }

    /// Whether a plan may end in `state`: at an exit, with no body in hand, and with every required fact true.
    fn is_finish(&self, state: State) -> bool {
        let world_state = &self.layers[state.layer].world_state;
        world_state.is_at_goal(self.world, self.at(state.node))
            && world_state.player.carrying.is_none()
            && world_state.first_unmet(self.world).is_none()
    }

    /// Queues every transition from the state `id`.
    async fn expand(&mut self, id: StateId) {
        let state = self.states[id as usize];
        let heuristic = self.layers.heuristic(state.layer, state.node, self.space, self.effort).await;
        self.note_state(id, heuristic);
        self.progress.record(
            self.settings,
            (state.node, heuristic),
            self.space.roadmap.resolution.spacing,
            self.effort.spent(),
        );
        if self.queue_actions(id, heuristic) {
            self.queue_walks(id, 0).await;
            if self.settings.allowed > Detection::Unseen || !self.world.terrain().triggers().is_empty() {
                self.queue_eventful_walks(id).await;
            }
        }
    }

    /// Adds nodes to a sparse roadmap where the search is stuck, and queues walks to them from the states nearby.
    async fn patch(&mut self) {
        let centre = self.at(self.progress.closest_node);
        let (first_new, changed) = self.space.roadmap.patch(self.world, centre, self.effort);
        let mut is_changed = PerNode::new(false);
        changed.iter().for_each(|&node| is_changed[node] = true);
        for id in (0..self.states.len()).filter(|_| !changed.is_empty()) {
            if is_changed[self.states[id].node] {
                self.effort.spend_and_yield(1).await;
                self.queue_walks(id as StateId, first_new).await;
            }
        }
    }

    /// Records `state` as reached.
    fn enter(&mut self, state: State) -> StateId {
        let signature = self.signature(state.layer, state.node);
        let earlier =
            self.arrivals.insert((state.node, signature, state.interval.to.to_bits()), state.interval.from);
        if let (None, Some(interval_quota)) = (earlier, self.settings.interval_quota) {
            let is_late = state.interval.from >= interval_quota.renewed_at;
            *self.intervals_entered.entry((state.node, signature, is_late)).or_default() += 1;
        }
        self.last_visit[state.node] = Some((signature, state.interval));
        self.states.push(state);
        self.states.len() as StateId - 1
    }

    /// Whether the search has already reached this safe interval earlier, or only negligibly later. Meters and
    /// penalties are not compared, so this can discard the better of two states.
    fn is_dominated(&self, node: NodeId, signature: u64, interval: Span) -> bool {
        let earliest = self.arrivals.get(&(node, signature, interval.to.to_bits()));
        earliest.is_some_and(|&earliest| earliest <= interval.from + self.negligible_time())
    }

    /// The gain in arrival, in seconds, that is too small to search a state again for.
    fn negligible_time(&self) -> f64 {
        self.space.roadmap.time_to_walk(self.settings.negligible_gain)
    }

    /// The priority of a transition that ends at `node` at `time`. Lower comes first.
    ///
    /// Returns `None` if the transition is useless: a body has been found by then, the goal cannot be reached in
    /// time, or no path leads on.
    fn priority(&self, layer: LayerId, node: NodeId, time: f64, heuristic: f64) -> Option<f64> {
        let layer = &self.layers[layer];
        let speed = self.fastest_speed;
        // A guided heuristic is no lower bound, so it cannot rule a transition out.
        let min_distance_left = match self.settings.is_guided() {
            true => self.world.min_distance_to_exit(self.at(node)),
            false => heuristic,
        };
        let is_in_time = time < layer.deadline && time + min_distance_left / speed <= self.settings.finish_by;
        (is_in_time && heuristic.is_finite())
            .then(|| time * speed + self.progress.weighted(heuristic) + layer.penalty)
    }

    /// Whether `barrier`, a door or a sentry, keeps the player out in `layer`, even on a walk that may be noticed.
    #[inline]
    fn is_blocked_by(&self, layer: LayerId, barrier: Fact) -> bool {
        self.layers[layer].world_state.is_still_blocked(barrier) && !self.sites.may_risk(barrier)
    }

    fn at(&self, node: NodeId) -> Vec2 {
        self.space.roadmap.at(node)
    }

    /// A hash of what matters about `layer` at `node`. States whose signatures are equal there are merged.
    fn signature(&self, layer: LayerId, node: NodeId) -> u64 {
        self.layers[layer].signature(self.world, self.at(node), self.settings.merge_distance)
    }

    /// The first safe interval of `node` in `layer`, from `time` on.
    fn safe_interval(&mut self, node: NodeId, layer: LayerId, time: f64) -> Option<Span> {
        let place = (node, self.at(node));
        self.space.safe_intervals.next_interval(
            place,
            time,
            &self.layers[layer].world_state,
            &mut self.effort.visibility,
        )
    }

    /// The plan that leads to the state `last`. It follows the parents, so it collects the steps backwards.
    fn steps_to(&self, last: StateId) -> Vec<PlanStep> {
        let mut steps = Vec::new();
        let mut state = self.states[last as usize];
        loop {
            let parent = self.states[state.parent as usize];
            let standing = |time, node| {
                PlanStep::new(time, self.at(node).into()).crouching(self.world.player().can_crouch())
            };
            let step = standing(state.interval.from, state.node);
            let waiting = |until: f64| (until > parent.interval.from).then(|| standing(until, parent.node));
            match state.via {
                Via::Start => {
                    steps.push(step);
                    steps.extend((state.interval.from > 0.0).then(|| standing(0.0, state.node)));
                    steps.reverse();
                    return steps;
                }
                Via::Walk { departure, is_crouched } => {
                    steps.extend([step.crouching(is_crouched)].into_iter().chain(waiting(departure)))
                }
                Via::EventfulWalk { departure, steps: index } => steps.extend(
                    self.eventful_steps[index as usize].iter().rev().cloned().chain(waiting(departure)),
                ),
                Via::TimedAction { time, action } => {
                    steps.extend((state.interval.from > time || state.node != parent.node).then_some(step));
                    steps.push(
                        standing(time, parent.node)
                            .doing(self.actions[action as usize].to_action(self.world)),
                    );
                }
            }
            state = parent;
        }
    }
}
