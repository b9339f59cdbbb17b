//! The situations that a search has come to, and where it heads in each.

use std::hash::{BuildHasher, Hash};

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::{Fact, Facts, World};
use ghostrun_world::state::WorldState;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::errands::{Errand, errands};
use super::{Settings, State, Terrain};
use crate::effort::Effort;
use crate::heuristic::{Field, Tasks, goal_nodes, hiding_nodes, is_a_lure, nodes_for};
use crate::roadmap::NodeId;

/// A walk over the lattice is at most this much longer than the straight line.
const LATTICE_DETOUR: f64 = 1.0824;

/// Times at which a body is found are told apart by the time to walk this many spacings.
const DEADLINE_ERA: f64 = 20.0;

pub type StageId = u32;

pub struct Stage {
    pub world_state: WorldState,
    /// Upright and crouching.
    pub speeds: [f64; 2],
    /// When a body will be found.
    pub deadline: f64,
    /// The tolls paid on the way here.
    pub penalty: f64,
    /// Guards who are down though not on the agenda, in order.
    extras: SmallVec<[SensorId; 4]>,
    /// A hash of all that sets this stage apart wherever the player is.
    identity: u64,
    errand: Errand,
    field: usize,
    /// Added to the field's distance. It makes the estimate carry on from that of the stage before.
    offset: f64,
}

impl Stage {
    pub fn is_heading_for(&self, task: Fact) -> bool {
        matches!(&self.errand, Errand::Do(tasks) if tasks.contains(&task))
    }

    /// A hash of what matters in this stage at `at`. Guards left far behind do not split states.
    #[inline]
    pub fn signature(&self, world: &World, at: Vec2, memory: f64) -> u64 {
        let nearby =
            self.extras.iter().filter(|&&guard| world.sensor(guard).sense_bounds.grown(memory).contains(at));
        nearby.fold(self.identity, |signature, guard| signature.wrapping_add(scrambled(guard)))
    }
}

pub struct Stages<'w> {
    tasks: Tasks<'w>,
    stages: Vec<Stage>,
    by_world_state: FxHashMap<(Facts, u64), StageId>,
    on_agenda: Facts,
    /// The barriers that something can lift.
    liftable: Option<Facts>,
    /// The longest lap of any guard.
    pub longest_lap: f64,
    scenery_entries: usize,
    fields: Vec<Field>,
    by_errand: FxHashMap<(Errand, Facts), usize>,
    field_entries: usize,
    hiding_nodes: Option<Vec<NodeId>>,
    /// Turns a field's distances into the level's units.
    scale: f64,
}

impl std::ops::Index<StageId> for Stages<'_> {
    type Output = Stage;

    #[inline]
    fn index(&self, stage: StageId) -> &Stage {
        &self.stages[stage as usize]
    }
}

impl<'w> Stages<'w> {
    pub const FIRST: StageId = 0;

    /// `None` if walls and sentries alone cut the start off from the goal.
    pub async fn new(
        tasks: Tasks<'w>,
        settings: &Settings,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let mut stages = Self {
            tasks,
            liftable: None,
            longest_lap: tasks
                .world
                .sensors()
                .iter()
                .map(|guard| guard.timeline.period())
                .fold(0.0, f64::max),
            scenery_entries: 0,
            stages: Vec::new(),
            by_world_state: FxHashMap::default(),
            on_agenda: settings.agenda.iter().flatten().copied().collect(),
            fields: Vec::new(),
            by_errand: FxHashMap::default(),
            field_entries: 0,
            hiding_nodes: None,
            scale: terrain.roadmap.grain.spacing / if settings.is_guided() { 1.0 } else { LATTICE_DETOUR },
        };
        let (world_state, start) = (WorldState::new(settings.finish_by), terrain.roadmap.start);
        let (errand, field) = stages.field_for(settings, &world_state, start, terrain, effort).await;
        stages.by_world_state.insert(key_of(&world_state), Self::FIRST);
        stages.stages.push(Stage {
            world_state,
            speeds: [false, true].map(|is_crouched| tasks.world.player().speed_when(false, is_crouched)),
            deadline: f64::INFINITY,
            penalty: 0.0,
            extras: SmallVec::new(),
            identity: 1,
            errand,
            field,
            offset: 0.0,
        });
        stages.way_left(Self::FIRST, start, terrain, effort).await.is_finite().then_some(stages)
    }

    /// What the stages and their fields hold, in entries of about the size of a state.
    pub fn size(&self) -> usize {
        8 * self.stages.len() + self.field_entries + self.scenery_entries
    }

    pub fn is_on_agenda(&self, task: Fact) -> bool {
        self.on_agenda.contains(task)
    }

    /// What taking `guard` down adds to a priority.
    pub fn toll(&self, settings: &Settings, guard: SensorId) -> f64 {
        if self.is_on_agenda(Fact::Down(guard)) { 0.0 } else { settings.toll }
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

    /// The stage of `world_state`, which has come about at the state `from` for this `toll`.
    pub async fn after(
        &mut self,
        settings: &Settings,
        from: State,
        world_state: WorldState,
        toll: f64,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> StageId {
        let (world, key) = (self.tasks.world, key_of(&world_state));
        if let Some(&known) = self.by_world_state.get(&key) {
            return known;
        }
        let (errand, field) = self.field_for(settings, &world_state, from.node, terrain, effort).await;
        let before = &self[from.stage];
        let news = world_state.facts.iter().filter(|&fact| !before.world_state.facts.contains(fact));
        let news: SmallVec<[Fact; 4]> = news.collect();
        let is_extra = |&fact: &Fact| {
            fact.down().is_some_and(|guard| !world.sensor(guard).traits.is_invulnerable)
                && !self.is_on_agenda(fact)
        };
        let extras: SmallVec<_> = before
            .extras
            .iter()
            .copied()
            .chain(news.iter().copied().filter(is_extra).filter_map(Fact::down))
            .collect();
        let done: Facts = world_state.facts.iter().filter(|fact| !is_extra(fact)).collect();
        let is_called_for = |&task: &Fact| {
            if is_a_lure(world, task) { before.is_heading_for(task) } else { self.is_on_agenda(task) }
        };
        let (penalty, is_progress) = (before.penalty + toll, news.iter().any(is_called_for));

        let mut offset = 0.0;
        if settings.is_guided() {
            offset = self.way_left(from.stage, from.node, terrain, effort).await
                - self.distance(field, from.node, terrain, effort).await;
            // A finished errand is a step forward, so that a setback after it does not reopen it at once.
            if is_progress {
                offset -= settings.toll / settings.greed;
            }
        }
        // Hiding a body may lead far from its guard's ground, and the way back must still count as new.
        let last_body = extras.last().filter(|_| settings.is_guided() && world.rules().leaves_bodies());
        let is_limited =
            settings.most_takedowns < world.sensors().len() || world.rules().max_takedowns.is_some();
        // Bodies that the same guards will find at about the same time come to the same thing.
        let witnesses: IdSet<SensorId> = world_state.discoveries.iter().map(|found| found.witness).collect();
        let era = terrain.roadmap.time_to_walk(DEADLINE_ERA);
        let found_in = world_state.discoveries.first().map(|found| (found.time / era) as u64);
        let (is_carrying, counted) =
            (world_state.player.carrying.is_some(), is_limited.then_some(world_state.takedowns));
        self.scenery_entries += world_state.sight.as_ref().map_or(0, |sight| 4 * sight.size());
        self.stages.push(Stage {
            identity: scrambled((
                done,
                is_carrying,
                witnesses,
                found_in,
                last_body,
                counted,
                world_state.resources(),
            )),
            speeds: [false, true].map(|is_crouched| world.player().speed_when(is_carrying, is_crouched)),
            deadline: world_state
                .discoveries
                .first()
                .map_or(f64::INFINITY, |found| found.time - terrain.safety.margin),
            offset: if offset.is_finite() { offset } else { 0.0 },
            world_state,
            penalty,
            extras,
            errand,
            field,
        });
        self.by_world_state.insert(key, self.stages.len() as StageId - 1);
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

    /// The first errand that can be done from `node` and its field, or else one that leads to the goal past any
    /// barrier that can be lifted.
    async fn field_for(
        &mut self,
        settings: &Settings,
        world_state: &WorldState,
        node: NodeId,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> (Errand, usize) {
        let (tasks, world) = (self.tasks, self.tasks.world);
        let lifted: Facts = terrain
            .hazards
            .barriers()
            .filter(|&it| !world_state.is_still_blocked(it) || tasks.may_dare(it))
            .collect();
        effort.spend(world.sensors().len() / 8);
        let errands = settings
            .agenda
            .as_ref()
            .map(|agenda| errands(world, agenda, world_state, terrain.roadmap.at(node)));
        for errand in errands.unwrap_or_default() {
            let field = self.field((errand.clone(), lifted.clone()), world_state, terrain, effort).await;
            if self.distance(field, node, terrain, effort).await.is_finite() {
                return (errand, field);
            }
        }
        let is_liftable = |&barrier: &Fact| {
            barrier.down().is_none_or(|guard| {
                world.sensor(guard).is_vulnerable()
                    || tasks.may_dare(barrier)
                    || world.devices().can_turn_off(guard)
                    || world.may_be_lured(guard)
            })
        };
        let liftable = self
            .liftable
            .get_or_insert_with(|| terrain.hazards.barriers().filter(is_liftable).collect())
            .clone();
        (Errand::Goal, self.field((Errand::Goal, liftable), world_state, terrain, effort).await)
    }

    /// The field of an errand, past these harmless barriers.
    async fn field(
        &mut self,
        key: (Errand, Facts),
        world_state: &WorldState,
        terrain: &mut Terrain<'_>,
        effort: &mut Effort<'_>,
    ) -> usize {
        if let Some(&known) = self.by_errand.get(&key) {
            return known;
        }
        let (world, roadmap) = (self.tasks.world, &mut terrain.roadmap);
        let mut sources = Vec::new();
        match &key.0 {
            Errand::Goal => sources = goal_nodes(world, roadmap, effort).await,
            Errand::HideBody(full) => {
                if self.hiding_nodes.is_none() {
                    self.hiding_nodes = Some(hiding_nodes(world, roadmap, effort).await);
                }
                let has_room = |node: &&NodeId| {
                    full.count() == 0 || world_state.spot_with_room(world, roadmap.at(**node)).is_some()
                };
                sources.extend(self.hiding_nodes.iter().flatten().filter(has_room));
            }
            Errand::Do(tasks) => {
                for &task in tasks {
                    sources.extend(nodes_for(self.tasks, task, roadmap, effort).await);
                }
            }
            &Errand::Fetch(item, place) => {
                let (place, radius) = (
                    Vec2::from(place.map(f64::from_bits)),
                    world.device_of(item).map_or(0.0, |it| it.radius),
                );
                sources = roadmap.nodes_near(Segment::point(place), radius + world.epsilon(), effort).await;
            }
        }
        effort.spend(sources.len());
        self.fields.push(Field::new(sources, key.1.clone()));
        self.by_errand.insert(key, self.fields.len() - 1);
        self.fields.len() - 1
    }
}

/// Situations with the same key share a stage.
fn key_of(world_state: &WorldState) -> (Facts, u64) {
    let bodies = world_state.discoveries.iter().map(|found| scrambled((found.witness, found.time.to_bits())));
    let places = world_state.body_positions().map(|at| scrambled(at.to_array().map(f64::to_bits)));
    let rest =
        scrambled((world_state.player.carrying.is_some(), world_state.takedowns, world_state.resources()));
    (world_state.facts.clone(), bodies.chain(places).fold(rest, u64::wrapping_add))
}

/// A hash whose sums do not collide, as those of the fast hasher alone would.
#[inline]
fn scrambled(value: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
}
