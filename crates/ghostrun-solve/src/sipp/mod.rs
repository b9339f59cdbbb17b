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
//! much sooner, though not the fastest plan. The penalties put off actions that no subgoal calls for. `weighting`
//! raises the weight while the search is stuck, and `progress` decides when to give up. Before it does, `long_waits`
//! looks for a later time at which the way is open. A search may also keep an open list for each layer, and share its
//! work among them (see `lanes`).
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
mod closed_list;
mod eventful_walks;
mod farthest;
mod lanes;
mod layers;
mod long_waits;
mod open_list;
mod plan_steps;
mod progress;
mod search_space;
mod walks;
mod weighting;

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
use action_candidates::Throws;
use actions::TimedAction;
use closed_list::{Arrival, ClosedList, Place};
use eventful_walks::EventfulWalk;
use farthest::Farthest;
use lanes::{LaneId, Lanes};
use layers::{LayerId, Layers};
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
    /// An eventful walk that stays at its node.
    Stand(EventfulWalk),
    TimedAction(TimedAction),
    Throws(Throws),
}

impl Transition {
    /// The heuristic at the place where the transition ends.
    fn heuristic(&self) -> f64 {
        match self {
            Self::Walk(walk) => walk.heuristic,
            Self::EventfulWalk(walk) | Self::Stand(walk) => walk.heuristic,
            Self::TimedAction(action) => action.heuristic,
            Self::Throws(throws) => throws.heuristic,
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
    open: Lanes<Transition>,
    /// The lane of each layer that a state has been in, if the search has more than one lane.
    lane_of_layer: Vec<LaneId>,
    /// The lanes by the signature of their layers.
    lane_by_signature: FxHashMap<u64, LaneId>,
    closed: ClosedList,
    /// The last question about the safe intervals of each node, as its layer and its time, with the answer.
    last_interval: PerNode<Option<(LayerId, f64, Option<Span>)>>,
    /// The places where leaving a body has been tried.
    drops: action_candidates::Drops,
    /// The lures that have been queued: the layer, the source, and a coarse x, y and time.
    lures: FxHashSet<(LayerId, action_candidates::LureSource, [i64; 3])>,
    /// This and the next two lists hold what is too large to copy into every state and transition.
    actions: Vec<ResolvedAction>,
    eventful_steps: Vec<Vec<PlanStep>>,
    /// The entry at index 0 has every meter empty.
    /// Each comes with the time at which it has drained.
    meters: Vec<(Meters, f64)>,
    progress: Progress,
    farthest: Farthest<'a>,
    /// The nodes that the search has tried to walk to before it reached them, each with its least heuristic.
    attempts: FxHashMap<NodeId, f64>,
}

/// Why a search found nothing. The portfolio uses this to set up the next search.
#[derive(Default)]
pub struct Failure {
    /// Whether the search stopped at a limit, with transitions still untested.
    pub gave_up: bool,
    /// The nodes near the search's closest approach that it tried to reach and never did.
    pub stuck_at: Vec<NodeId>,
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
    let progress = Progress::new(effort.spent());
    let open = Lanes::new(settings, effort.spent());
    let [negligible_time, time_bucket] = [settings.negligible_gain, tuning::EXPOSURE_TIME_BUCKET]
        .map(|spacings| space.roadmap.time_to_walk(spacings));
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
        open,
        lane_of_layer: Vec::new(),
        lane_by_signature: FxHashMap::default(),
        closed: ClosedList::new(negligible_time, time_bucket, settings.interval_quota),
        last_interval: PerNode::new(None),
        drops: action_candidates::Drops::default(),
        lures: FxHashSet::default(),
        actions: Vec::new(),
        eventful_steps: Vec::new(),
        meters: vec![(Meters::default(), 0.0)],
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
            if self.size() > tuning::MAX_SEARCH_ENTRIES {
                return None;
            }
            if self.progress.should_give_up(self.settings, self.effort.spent()) {
                self.progress.may_skip(self.settings).then_some(())?;
                self.skip_ahead().await?;
                self.progress.resume(self.settings, self.effort.spent());
            }
            if self.progress.wants_patch(self.settings, self.effort.spent(), self.open.len() == 0) {
                self.patch().await;
            }
            let sorting = self.open.charge(self.settings, self.effort.spent(), Transition::heuristic);
            self.effort.spend(sorting);
            // Test the most promising transition.
            reached = match self.open.pop()? {
                Transition::Walk(walk) => self.try_walk(walk),
                Transition::EventfulWalk(walk) => self.try_eventful_walk(walk).await,
                Transition::Stand(stand) => self.try_stand(stand).await,
                Transition::TimedAction(action) => self.try_action(action).await,
                Transition::Throws(throws) => self.aim_throws(throws),
            };
        }
    }

    /// The memory that the search and its roadmap hold, in entries of 32 bytes.
    #[inline]
    fn size(&self) -> usize {
        let lists = 4 * self.states.len()
            + 2 * self.open.len()
            + 8 * self.eventful_steps.len()
            + 5 * self.meters.len();
        lists
            + self.actions.len()
            + self.layers.size()
            + self.space.safe_intervals.size()
            + self.space.roadmap.size()
    }

    /// The first state, or `None` if the player is caught at the start.
    async fn start(&mut self) -> Option<State> {
        let node = self.space.roadmap.start;
        let layer = Layers::FIRST;
        let start =
            State { node, layer, interval: Span::instant(0.0), meters: 0, parent: 0, via: Via::Start };
        // The rules may leave the player less time at the start than a safe interval's margin. He can still leave.
        if self.world.is_basic() {
            let interval = self.safe_interval(node, layer, 0.0).filter(|interval| interval.from == 0.0);
            return Some(State { interval: interval.unwrap_or(start.interval), ..start });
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
            .filter(|&(&node, &heuristic)| heuristic < near && !self.closed.has_reached(node));
        Failure { gave_up: self.open.len() > 0, stuck_at: unreached.map(|(&node, _)| node).collect() }
    }

    /// Records that a walk to `node`, which has this `heuristic`, is being tried.
    #[inline]
    fn note_attempt(&mut self, node: NodeId, heuristic: f64) {
        if !self.closed.has_reached(node) {
            let least = self.attempts.entry(node).or_insert(heuristic);
            *least = least.min(heuristic);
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
        self.progress.record(id, heuristic, self.effort.spent());
        self.open.record(
            self.settings,
            self.lane(state.layer),
            heuristic,
            self.space.roadmap.resolution.spacing,
        );
        if self.queue_actions(id, heuristic) {
            self.queue_walks(id, 0).await;
            if self.settings.allowed > Detection::Unseen || !self.world.terrain().triggers().is_empty() {
                self.queue_eventful_walks(id).await;
            }
            if self.settings.allowed > Detection::Unseen {
                self.queue_stand(id, heuristic);
            }
        }
    }

    /// Adds nodes to a sparse roadmap where the search is stuck, and queues walks to them from the states nearby.
    async fn patch(&mut self) {
        let centre = self.at(self.states[self.progress.closest_state as usize].node);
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
        self.closed.enter(self.place(state.layer, state.node), self.arrival(state.interval, state));
        if self.settings.has_lanes {
            self.assign_lane(state.layer);
        }
        self.states.push(state);
        self.states.len() as StateId - 1
    }

    /// Gives `layer` a lane, unless it has one. Layers that the closed list does not tell apart share a lane.
    fn assign_lane(&mut self, layer: LayerId) {
        const UNASSIGNED: LaneId = LaneId::MAX;
        self.lane_of_layer.resize(self.lane_of_layer.len().max(layer as usize + 1), UNASSIGNED);
        if self.lane_of_layer[layer as usize] == UNASSIGNED {
            let known = self.lane_by_signature.entry(self.signature(layer, self.space.roadmap.start));
            self.lane_of_layer[layer as usize] = *known.or_insert_with(|| match self.states.is_empty() {
                true => Lanes::<Transition>::FIRST,
                false => self.open.branch(self.settings, self.layers[layer].branch),
            });
        }
    }

    #[inline]
    fn lane(&self, layer: LayerId) -> LaneId {
        self.lane_of_layer.get(layer as usize).copied().unwrap_or(Lanes::<Transition>::FIRST)
    }

    /// An arrival in `interval` by a player who has the meters of `state`.
    #[inline]
    fn arrival(&self, interval: Span, state: State) -> Arrival {
        Arrival { interval, drained_at: self.meters[state.meters as usize].1 }
    }

    /// Queues `transition`, which ends at `node` in `layer` at `time`, and which costs an `extra` length.
    ///
    /// It is left out if it is useless: a body has been found by then, the goal cannot be reached in time, or no path
    /// leads on.
    #[inline]
    fn queue(&mut self, transition: Transition, (layer, node, time): (LayerId, NodeId, f64), extra: f64) {
        let (speed, heuristic) = (self.fastest_speed, transition.heuristic());
        // A guided heuristic is no lower bound, so it cannot rule a transition out.
        let min_distance_left = match self.settings.is_guided() {
            true => self.world.min_distance_to_exit(self.at(node)),
            false => heuristic,
        };
        let is_in_time =
            time < self.layers[layer].deadline && time + min_distance_left / speed <= self.settings.finish_by;
        if is_in_time && heuristic.is_finite() {
            let cost = time * speed + self.layers[layer].penalty + extra;
            self.open.push(self.lane(layer), (cost, heuristic), transition);
        }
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

    fn place(&self, layer: LayerId, node: NodeId) -> Place {
        (node, self.signature(layer, node))
    }

    /// The first safe interval of `node` in `layer`, from `time` on.
    fn safe_interval(&mut self, node: NodeId, layer: LayerId, time: f64) -> Option<Span> {
        // The walks from all the neighbours of a node ask about much the same time.
        if let Some((known, since, answer)) = self.last_interval[node]
            && known == layer
            && time >= since
            && answer.is_none_or(|interval| time < interval.to)
        {
            return answer.map(|interval| Span::new(interval.from.max(time), interval.to));
        }
        let (place, world_state) = ((node, self.at(node)), &self.layers[layer].world_state);
        let answer =
            self.space.safe_intervals.next_interval(place, time, world_state, &mut self.effort.visibility);
        self.last_interval[node] = Some((layer, time, answer));
        answer
    }
}
