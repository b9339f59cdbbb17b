//! The situations that a search has come to, and where it heads in each.

use std::hash::{BuildHasher, Hash};

use ghostrun_world::Bodies;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::level::World;
use ghostrun_world::situation::{GuardSet, Situation};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Settings, State, Terrain};
use crate::effort::Effort;
use crate::guide::{Field, goal_nodes, hiding_nodes, takedown_nodes};
use crate::roadmap::NodeId;

/// The search heads for whichever is nearest of this many guards from the front of the agenda.
const TARGETS_AT_ONCE: usize = 3;
/// A walk over the lattice is at most this much longer than the straight line.
const LATTICE_DETOUR: f64 = 1.0824;

/// Times at which a body is found are told apart by the time to walk this many spacings.
const DEADLINE_ERA: f64 = 20.0;

pub type StageId = u32;

pub struct Stage {
    pub situation: Situation,
    pub speed: f64,
    pub takedowns: usize,
    /// When a body will be found.
    pub deadline: f64,
    /// The tolls paid on the way here.
    pub penalty: f64,
    /// Guards who are down though not on the agenda, in order.
    extras: SmallVec<[usize; 4]>,
    /// A hash of all that sets this stage apart wherever the player is.
    identity: u64,
    field: usize,
    /// Added to the field's distance. It makes the estimate carry on from that of the stage before.
    offset: f64,
}

impl Stage {
    /// A hash of what matters in this stage at `at`. Guards left far behind do not split states.
    #[inline]
    pub fn signature(&self, world: &World, at: Vec2, memory: f64) -> u64 {
        let nearby = self.extras.iter().filter(|&&guard| world.guards[guard].area.grown(memory).contains(at));
        nearby.fold(self.identity, |signature, guard| signature.wrapping_add(scrambled(guard)))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Errand {
    Goal,
    HideBody,
    Reach(Vec<usize>),
}

pub struct Stages {
    stages: Vec<Stage>,
    by_situation: FxHashMap<(GuardSet, bool, u64), StageId>,
    on_agenda: GuardSet,
    fields: Vec<Field>,
    by_errand: FxHashMap<(Errand, GuardSet), usize>,
    field_entries: usize,
    hiding_nodes: Option<Vec<NodeId>>,
    /// Turns a field's distances into the level's units.
    scale: f64,
}

impl std::ops::Index<StageId> for Stages {
    type Output = Stage;

    #[inline]
    fn index(&self, stage: StageId) -> &Stage {
        &self.stages[stage as usize]
    }
}

impl Stages {
    pub const FIRST: StageId = 0;

    /// `None` if walls and sentries alone cut the start off from the goal.
    pub async fn new(
        world: &World,
        settings: &Settings,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let mut stages = Self {
            stages: Vec::new(),
            by_situation: FxHashMap::default(),
            on_agenda: settings.agenda.iter().flatten().copied().collect(),
            fields: Vec::new(),
            by_errand: FxHashMap::default(),
            field_entries: 0,
            hiding_nodes: None,
            scale: terrain.roadmap.grain.spacing / if settings.is_guided() { 1.0 } else { LATTICE_DETOUR },
        };
        let (situation, start) = (Situation::default(), terrain.roadmap.start);
        let field = stages.field_for(world, settings, &situation, start, terrain, effort).await;
        stages.stages.push(Stage {
            situation,
            speed: world.top_speed(false),
            takedowns: 0,
            deadline: f64::INFINITY,
            penalty: 0.0,
            extras: SmallVec::new(),
            identity: 1,
            field,
            offset: 0.0,
        });
        stages.way_left(Self::FIRST, start, terrain, effort).await.is_finite().then_some(stages)
    }

    /// What the stages and their fields hold, in entries of about the size of a state.
    pub fn size(&self) -> usize {
        8 * self.stages.len() + self.field_entries
    }

    pub fn is_on_agenda(&self, guard: usize) -> bool {
        self.on_agenda.contains(guard)
    }

    /// What taking `guard` down adds to a priority.
    pub fn toll(&self, settings: &Settings, guard: usize) -> f64 {
        if self.is_on_agenda(guard) { 0.0 } else { settings.toll }
    }

    /// What leaving a body that will be found adds to a priority.
    pub fn risk(&self, settings: &Settings) -> f64 {
        settings.toll / 2.0
    }

    /// An estimate of the way left. Only its differences mean anything in a guided search.
    #[inline]
    pub async fn way_left(
        &mut self,
        stage: StageId,
        node: NodeId,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> f64 {
        let Stage { field, offset, .. } = self[stage];
        self.distance(field, node, terrain, effort).await + offset
    }

    /// The stage of `situation`, which an action at the state `from` has brought about.
    pub async fn after(
        &mut self,
        world: &World,
        settings: &Settings,
        from: State,
        situation: Situation,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> StageId {
        let bodies =
            situation.discoveries.iter().map(|found| scrambled((found.witness, found.time.to_bits())));
        let bodies = bodies.fold(0, u64::wrapping_add);
        let key = (situation.down.clone(), situation.carrying.is_some(), bodies);
        if let Some(&known) = self.by_situation.get(&key) {
            return known;
        }
        let field = self.field_for(world, settings, &situation, from.node, terrain, effort).await;
        let before = &self[from.stage];
        let victim = situation.down.iter().find(|&guard| before.situation.is_up(guard));
        let extra = victim.filter(|&guard| !self.is_on_agenda(guard));
        let extras: SmallVec<_> = before.extras.iter().copied().chain(extra).collect();
        let is_risky = situation.discoveries.len() > before.situation.discoveries.len();
        let penalty = before.penalty
            + victim.map_or(0.0, |guard| self.toll(settings, guard))
            + if is_risky { self.risk(settings) } else { 0.0 };

        let mut offset = 0.0;
        if settings.is_guided() {
            offset = self.way_left(from.stage, from.node, terrain, effort).await
                - self.distance(field, from.node, terrain, effort).await;
            // A finished errand is a step forward, so that a setback after it does not reopen it at once.
            if victim.is_some() && extra.is_none() {
                offset -= settings.toll / settings.greed;
            }
        }
        let takedowns = situation.down.count();
        let done: GuardSet = situation.down.iter().filter(|&guard| self.is_on_agenda(guard)).collect();
        // Hiding a body may lead far from its guard's ground, and the way back must still count as new.
        let last_body = extras.last().filter(|_| settings.is_guided() && world.leaves_bodies());
        let counted = (settings.most_takedowns < world.guards.len()).then_some(takedowns);
        // Bodies that the same guards will find at about the same time come to the same thing.
        let witnesses: GuardSet = situation.discoveries.iter().map(|found| found.witness).collect();
        let era = terrain.roadmap.time_to_walk(DEADLINE_ERA);
        let found_in = situation.discoveries.first().map(|found| (found.time / era) as u64);
        self.stages.push(Stage {
            identity: scrambled((done, key.1, witnesses, found_in, last_body, counted)),
            speed: world.top_speed(situation.carrying.is_some()),
            deadline: situation
                .discoveries
                .first()
                .map_or(f64::INFINITY, |found| found.time - terrain.safety.margin),
            offset: if offset.is_finite() { offset } else { 0.0 },
            situation,
            takedowns,
            penalty,
            extras,
            field,
        });
        self.by_situation.insert(key, self.stages.len() as StageId - 1);
        self.stages.len() as StageId - 1
    }

    #[inline]
    async fn distance(
        &mut self,
        field: usize,
        node: NodeId,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> f64 {
        let field = &mut self.fields[field];
        let size_before = field.size();
        let distance = field.distance(node, &mut terrain.roadmap, &mut terrain.hazards, effort).await;
        self.field_entries += field.size() - size_before;
        f64::from(distance) * self.scale
    }

    /// The field of the first errand that can be done from `node`, or else one that leads to the goal past
    /// any sentry who can be taken down.
    async fn field_for(
        &mut self,
        world: &World,
        settings: &Settings,
        situation: &Situation,
        node: NodeId,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> usize {
        let fallen: GuardSet = terrain.hazards.sentries().filter(|&guard| !situation.is_up(guard)).collect();
        effort.spend(world.guards.len() / 8);
        for errand in errands(world, settings, situation, terrain.roadmap.at(node)) {
            let field = self.field(world, errand, fallen.clone(), terrain, effort).await;
            if self.distance(field, node, terrain, effort).await.is_finite() {
                return field;
            }
        }
        let mortal = terrain.hazards.sentries().filter(|&guard| world.can_take_down(guard)).collect();
        self.field(world, Errand::Goal, mortal, terrain, effort).await
    }

    async fn field(
        &mut self,
        world: &World,
        errand: Errand,
        harmless: GuardSet,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> usize {
        let key = (errand, harmless);
        if let Some(&known) = self.by_errand.get(&key) {
            return known;
        }
        let roadmap = &mut terrain.roadmap;
        let mut sources = Vec::new();
        match &key.0 {
            Errand::Goal => sources = goal_nodes(world, roadmap, effort).await,
            Errand::HideBody => {
                if self.hiding_nodes.is_none() {
                    self.hiding_nodes = Some(hiding_nodes(world, roadmap, effort).await);
                }
                sources.extend(self.hiding_nodes.iter().flatten());
            }
            Errand::Reach(guards) => {
                for &guard in guards {
                    sources.extend(takedown_nodes(world, guard, roadmap, effort).await);
                }
            }
        }
        effort.spend(sources.len());
        self.fields.push(Field::new(sources, key.1.clone()));
        self.by_errand.insert(key, self.fields.len() - 1);
        self.fields.len() - 1
    }
}

/// Where a guided search might head next from `at`, best first.
fn errands(world: &World, settings: &Settings, situation: &Situation, at: Vec2) -> Vec<Errand> {
    let Some(agenda) = &settings.agenda else { return Vec::new() };
    if situation.carrying.is_some() && world.def.rules.bodies == Bodies::HidingSpots {
        return vec![Errand::HideBody];
    }
    let mut targets: Vec<_> = agenda.iter().copied().filter(|&guard| situation.is_up(guard)).collect();
    if targets.is_empty() {
        return vec![Errand::Goal];
    }
    if world.def.rules.clear_all {
        targets.sort_by(|&a, &b| {
            world.guards[a].beat.distance(at).total_cmp(&world.guards[b].beat.distance(at))
        });
    }
    vec![Errand::Reach(targets.iter().copied().take(TARGETS_AT_ONCE).collect()), Errand::Reach(targets)]
}

/// A hash whose sums do not collide, as those of the fast hasher alone would.
#[inline]
fn scrambled(value: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
}
