//! One best-first search over a roadmap.
//!
//! A state is a node, a stretch of time in which it is unseen, and a stage: the situation that the player's
//! actions have brought about. Only the earliest arrival in a stretch is kept, since waiting is free. A
//! move is queued on hope and checked against the guards only when it comes to the front.

mod actions;
mod dashes;
mod errands;
mod headway;
mod moves;
mod offers;
mod queue;
mod settings;
mod stages;
mod terrain;

use ghostrun_world::geometry::{Span, Vec2};
use ghostrun_world::model::{Fact, World};
use ghostrun_world::state::{Meters, ResolvedAction};
use ghostrun_world::{Detection, PlanStep};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effort::Effort;
use crate::heuristic::Tasks;
use crate::roadmap::{NodeId, PerNode};
use headway::Headway;
use queue::{Choice, Queue};
pub use settings::{Ration, Settings, Takedowns};
use stages::{StageId, Stages};
pub use terrain::Terrain;

/// The most states, queue entries and cached sightings that an attempt may hold. It bounds memory.
const MOST_ENTRIES: usize = 12_000_000;
/// Where an attempt got stuck reaches this many spacings behind its closest approach.
const FRONT_DEPTH: f64 = 8.0;

type StateId = u32;

#[derive(Clone, Copy)]
struct State {
    node: NodeId,
    stage: StageId,
    /// From the arrival to the end of the stretch in which the node is unseen. It has no length if the
    /// player is in view there.
    stay: Span,
    /// An index of `Attempt::meters`.
    meters: u32,
    parent: StateId,
    via: Via,
}

#[derive(Clone, Copy, PartialEq)]
enum Via {
    Start,
    Walk {
        departure: f64,
        is_crouched: bool,
    },
    /// Its steps are at this index of `Attempt::dashes`.
    Dash {
        departure: f64,
        steps: u32,
    },
    /// The deed is at this index of `Attempt::actions`.
    Act {
        time: f64,
        action: u32,
    },
}

struct Attempt<'a, 'w> {
    world: &'w World,
    settings: &'a Settings,
    terrain: &'a mut Terrain<'w>,
    effort: &'a mut Effort<'w>,
    tasks: Tasks<'w>,
    fastest_speed: f64,
    stages: Stages<'w>,
    states: Vec<State>,
    queue: Queue,
    /// The earliest arrival for a node, a stage's signature there, and the bits of a stretch's end.
    arrivals: FxHashMap<(NodeId, u64, u64), f64>,
    /// The stretches entered for a node and a signature, before and after the ration is renewed.
    stretches: FxHashMap<(NodeId, u64, bool), u32>,
    /// The last signature and stay at each node, which weeds out most moves before they are queued.
    last_visit: PerNode<Option<(u64, Span)>>,
    drops: offers::Drops,
    /// The lures that have been offered: in a stage, a device or a noisemaker, and a rough place and time.
    lures: FxHashSet<(StageId, offers::LureSource, [i64; 3])>,
    /// The least load on the meters for a node in view, a signature and a rough time.
    exposures: FxHashMap<(NodeId, u64, u64), f64>,
    /// What is too large to keep in every state and choice. The first meters are blank.
    actions: Vec<ResolvedAction>,
    dashes: Vec<Vec<PlanStep>>,
    meters: Vec<Meters>,
    headway: Headway,
    tried: FxHashMap<NodeId, Tried>,
}

/// What the walks tried to a node have shown, up to the first that reached it.
struct Tried {
    /// The least estimate of the way left from it.
    left: f64,
    /// The latest time at which a stretch there was found to begin.
    opens_at: f64,
}

/// Why an attempt found nothing.
#[derive(Default)]
pub struct Failure {
    /// Whether it stopped with choices still untried.
    pub gave_up: bool,
    /// The nodes near its closest approach that it tried to reach and never did.
    pub stuck_at: Vec<NodeId>,
    /// The first time, well after all that it searched, at which one of those is unseen.
    pub opens_at: f64,
}

/// The steps of a plan, one for each link walked.
pub async fn run<'w>(
    world: &'w World,
    settings: &Settings,
    terrain: &mut Terrain<'w>,
    effort: &mut Effort<'w>,
) -> Result<Vec<PlanStep>, Failure> {
    let headway = Headway::new(settings, effort.spent());
    let tasks = Tasks { world, allowed: settings.allowed, spacing: terrain.roadmap.grain.spacing };
    let stages = Stages::new(tasks, settings, terrain, effort).await.ok_or_else(Failure::default)?;
    let mut attempt = Attempt {
        world,
        settings,
        terrain,
        effort,
        tasks,
        fastest_speed: world.fastest_speed(),
        stages,
        states: Vec::new(),
        queue: Queue::default(),
        arrivals: FxHashMap::default(),
        stretches: FxHashMap::default(),
        last_visit: PerNode::new(None),
        drops: offers::Drops::default(),
        lures: FxHashSet::default(),
        exposures: FxHashMap::default(),
        actions: Vec::new(),
        dashes: Vec::new(),
        meters: vec![Meters::default()],
        headway,
        tried: FxHashMap::default(),
    };
    attempt.search().await.map(|last| attempt.steps_to(last)).ok_or_else(|| attempt.failure())
}

impl Attempt<'_, '_> {
    async fn search(&mut self) -> Option<StateId> {
        let mut reached = Some(self.start().await?);
        loop {
            if let Some(state) = reached {
                let id = self.enter(state);
                if self.is_finish(state) {
                    return Some(id);
                }
                self.expand(id).await;
            }
            self.effort.breathe(3).await;
            let size = self.states.len()
                + self.queue.len()
                + self.terrain.safety.size()
                + self.stages.size()
                + 8 * self.dashes.len()
                + self.actions.len();
            if size > MOST_ENTRIES || self.headway.is_time_to_give_up(self.settings, self.effort.spent()) {
                return None;
            }
            if self.headway.wants_a_patch(self.settings, self.effort.spent(), self.queue.len() == 0) {
                self.patch().await;
            }
            if let Some(more) = self.headway.grow_greedier(self.settings, self.effort.spent()) {
                self.queue.reorder(|choice| more * choice.left());
                self.effort.spend(self.queue.len() / 4);
            }
            reached = match self.queue.pop()? {
                Choice::Walk(walk) => self.try_walk(walk),
                Choice::Dash(dash) => self.try_dash(dash).await,
                Choice::Act(act) => self.try_act(act).await,
            };
        }
    }

    async fn start(&mut self) -> Option<State> {
        let (node, stage) = (self.terrain.roadmap.start, Stages::FIRST);
        let start = State { node, stage, stay: Span::instant(0.0), meters: 0, parent: 0, via: Via::Start };
        if self.world.is_basic() {
            return Some(State {
                stay: self.window(node, stage, 0.0).filter(|stay| stay.from == 0.0)?,
                ..start
            });
        }
        // He may start in a trigger, or in view.
        let mut world_state = self.world_state_at(start);
        let ready = self.stand(&mut world_state, self.at(node), start.stay)?;
        self.arrive(start, State { stay: Span::instant(ready), ..start }, world_state, 0.0).await.ok()
    }

    fn failure(&self) -> Failure {
        let near = self.headway.closest + FRONT_DEPTH * self.terrain.roadmap.grain.spacing;
        let unreached =
            self.tried.iter().filter(|&(&node, tried)| tried.left < near && self.last_visit[node].is_none());
        let searched_until = self.states.iter().map(|state| state.stay.from).fold(0.0, f64::max);
        let openings =
            unreached.clone().map(|(_, tried)| tried.opens_at).filter(|&time| time > 1.1 * searched_until);
        Failure {
            gave_up: self.queue.len() > 0,
            stuck_at: unreached.map(|(&node, _)| node).collect(),
            opens_at: openings.min_by(f64::total_cmp).unwrap_or(0.0),
        }
    }

    fn is_finish(&self, state: State) -> bool {
        let world_state = &self.stages[state.stage].world_state;
        world_state.is_at_goal(self.world, self.at(state.node))
            && world_state.player.carrying.is_none()
            && world_state.first_unmet(self.world).is_none()
    }

    async fn expand(&mut self, id: StateId) {
        let state = self.states[id as usize];
        let left = self.stages.way_left(state.stage, state.node, self.terrain, self.effort).await;
        self.headway.note(
            self.settings,
            (state.node, left),
            self.terrain.roadmap.grain.spacing,
            self.effort.spent(),
        );
        if self.queue_actions(id, left) {
            self.queue_walks(id, 0).await;
            if self.settings.allowed > Detection::Unseen || !self.world.terrain().triggers().is_empty() {
                self.queue_dashes(id).await;
            }
        }
    }

    /// Makes the roadmap finer where the search is stuck, and offers the new nodes to the states near them.
    async fn patch(&mut self) {
        let centre = self.at(self.headway.closest_node);
        let (first_new, changed) = self.terrain.roadmap.patch(self.world, centre, self.effort);
        let mut is_changed = PerNode::new(false);
        changed.iter().for_each(|&node| is_changed[node] = true);
        for id in (0..self.states.len()).filter(|_| !changed.is_empty()) {
            if is_changed[self.states[id].node] {
                self.effort.breathe(1).await;
                self.queue_walks(id as StateId, first_new).await;
            }
        }
    }

    fn enter(&mut self, state: State) -> StateId {
        let signature = self.signature(state.stage, state.node);
        let earlier = self.arrivals.insert((state.node, signature, state.stay.to.to_bits()), state.stay.from);
        if let (None, Some(ration)) = (earlier, self.settings.ration) {
            let is_late = state.stay.from >= ration.renewed_at;
            *self.stretches.entry((state.node, signature, is_late)).or_default() += 1;
        }
        self.last_visit[state.node] = Some((signature, state.stay));
        self.states.push(state);
        self.states.len() as StateId - 1
    }

    /// Whether the search has been here, in this stretch, about as early or earlier.
    fn is_known(&self, node: NodeId, signature: u64, stay: Span) -> bool {
        let earliest = self.arrivals.get(&(node, signature, stay.to.to_bits()));
        earliest.is_some_and(|&earliest| earliest <= stay.from + self.negligible_time())
    }

    fn negligible_time(&self) -> f64 {
        self.terrain.roadmap.time_to_walk(self.settings.negligible)
    }

    /// The place in the queue of something that happens at `time` with `left` still to go, unless that is too late.
    fn priority(&self, stage: StageId, node: NodeId, time: f64, left: f64) -> Option<f64> {
        let stage = &self.stages[stage];
        let speed = self.fastest_speed;
        let least_left = match self.settings.is_guided() {
            true => self.world.min_distance_to_exit(self.at(node)),
            false => left,
        };
        let is_in_time = time < stage.deadline && time + least_left / speed <= self.settings.finish_by;
        (is_in_time && left.is_finite()).then(|| time * speed + self.headway.weigh(left) + stage.penalty)
    }

    /// Whether a door or a sentry keeps the player out in `stage`.
    #[inline]
    fn is_barred_by(&self, stage: StageId, barrier: Fact) -> bool {
        self.stages[stage].world_state.is_still_blocked(barrier) && !self.tasks.may_dare(barrier)
    }

    fn at(&self, node: NodeId) -> Vec2 {
        self.terrain.roadmap.at(node)
    }

    fn signature(&self, stage: StageId, node: NodeId) -> u64 {
        self.stages[stage].signature(self.world, self.at(node), self.settings.memory)
    }

    fn window(&mut self, node: NodeId, stage: StageId, time: f64) -> Option<Span> {
        let place = (node, self.at(node));
        self.terrain.safety.window(place, time, &self.stages[stage].world_state, &mut self.effort.visibility)
    }

    fn steps_to(&self, last: StateId) -> Vec<PlanStep> {
        let mut steps = Vec::new();
        let mut state = self.states[last as usize];
        loop {
            let parent = self.states[state.parent as usize];
            let standing = |time, node| {
                PlanStep::new(time, self.at(node).into()).crouching(self.world.player().can_crouch())
            };
            let step = standing(state.stay.from, state.node);
            let waiting = |until: f64| (until > parent.stay.from).then(|| standing(until, parent.node));
            match state.via {
                Via::Start => {
                    steps.push(step);
                    steps.extend((state.stay.from > 0.0).then(|| standing(0.0, state.node)));
                    steps.reverse();
                    return steps;
                }
                Via::Walk { departure, is_crouched } => {
                    steps.extend([step.crouching(is_crouched)].into_iter().chain(waiting(departure)))
                }
                Via::Dash { departure, steps: index } => {
                    steps.extend(self.dashes[index as usize].iter().rev().cloned().chain(waiting(departure)))
                }
                Via::Act { time, action } => {
                    steps.extend((state.stay.from > time || state.node != parent.node).then_some(step));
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
