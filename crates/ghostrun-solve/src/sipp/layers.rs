//! Layers: the world states that a search has reached, each with its heuristic.
//!
//! Think of the search as running on a stack of copies of the roadmap, one for each world state. An unseen walk stays
//! in its layer. An action moves to another, and so may a walk that sets off a trigger or a fight. Layers are made as
//! the search comes to them.
//!
//! # The heuristic of a layer
//!
//! Each layer has a [`Destination`], such as the next subgoal or a hiding spot, and a distance field that leads
//! there. When the destination changes, the distance jumps, and that would make finishing a subgoal look like a
//! setback. So in a *guided* search, which is one that follows subgoals, each layer adds an offset, which makes its
//! heuristic continue from that of the layer before.
//!
//! # Merging layers
//!
//! With n guards there are 2ⁿ sets of take-downs, and most differ only in guards whom the player has left far behind.
//! So the closed list does not compare layers, but their *signatures* at a node. A signature leaves out the distant
//! guards who were taken down without being subgoals. Merging can lose a plan. It cannot make a wrong one, because
//! each state keeps its own true layer.

use std::hash::{BuildHasher, Hash};

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::{Fact, Facts, World};
use ghostrun_world::state::WorldState;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::lanes::Branch;
use super::{SearchSpace, State};
use crate::effort::Effort;
use crate::heuristic::{
    Crossings, Destination, DistanceField, SubgoalSites, destinations, goal_nodes, hiding_nodes, is_lure,
    subgoal_nodes,
};
use crate::roadmap::NodeId;
use crate::tuning::{self, SearchSettings};

/// A path on a square lattice with diagonals is at most this many times as long as the straight line. It is 1 / cos
/// 22.5°. An unguided search divides its distances by this, so that they are not too high for any-angle paths.
const LATTICE_DETOUR: f64 = 1.0824;

/// An index into [`Layers`].
pub type LayerId = u32;

/// One world state, with what the search derives from it.
pub struct Layer {
    /// Its meters are empty, because each search state holds its own.
    pub world_state: WorldState,
    /// The player's speed upright, and his speed crouching.
    pub speeds: [f64; 2],
    /// The time by which the player must finish or leave this layer, because a body is then found.
    pub deadline: f64,
    /// The sum of the penalties for the actions that led here.
    pub penalty: f64,
    /// How promising the action was that first led here.
    pub branch: Branch,
    /// The guards who are down without being subgoals, in the order in which they fell.
    extra_takedowns: SmallVec<[SensorId; 4]>,
    /// A hash of all that sets this layer apart wherever the player is. It leaves out `extra_takedowns`. The first
    /// layer has a fixed value in place of a hash, so it is never merged with another.
    identity: u64,
    destination: Destination,
    /// The distance field that leads to `destination`, as an index into `Layers::fields`.
    field: usize,
    /// The length that is added to the field's distance to give the heuristic.
    offset: f64,
}

impl Layer {
    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    /// The walking distance to the destination from a node that has this `heuristic`.
    #[inline]
    pub fn distance_left(&self, heuristic: f64) -> f64 {
        heuristic - self.offset
    }

    /// Whether `subgoal` is one of those that this layer's heuristic leads to.
    pub fn is_heading_for(&self, subgoal: Fact) -> bool {
        matches!(&self.destination, Destination::Subgoals(subgoals) if subgoals.contains(&subgoal))
    }

    /// A hash of what matters about this layer at `at`. An extra take-down counts only within `merge_distance` of
    /// what that guard could sense.
    #[inline]
    pub fn signature(&self, world: &World, at: Vec2, merge_distance: f64) -> u64 {
        let nearby = self
            .extra_takedowns
            .iter()
            .filter(|&&guard| world.sensor(guard).sense_bounds.grown(merge_distance).contains(at));
        nearby.fold(self.identity, |signature, guard| signature.wrapping_add(mixed_hash(guard)))
    }
}

/// All the layers of one search, and the distance fields that they share.
pub struct Layers<'w> {
    sites: SubgoalSites<'w>,
    layers: Vec<Layer>,
    by_world_state: FxHashMap<(Facts, u64), LayerId>,
    subgoals: Facts,
    /// The barriers that the player has some means to remove. It is computed on first use.
    removable: Option<Facts>,
    /// The longest lap of any guard, in seconds.
    pub longest_lap: f64,
    /// The most seconds that any meter takes to fill. It is infinite if there is no meter.
    pub longest_notice_time: f64,
    /// The memory that the layers' sight states hold, in entries.
    sight_entries: usize,
    fields: Vec<DistanceField>,
    /// The index of the field for each destination and set of passable barriers.
    field_by_destination: FxHashMap<(Destination, Crossings), usize>,
    /// The memory that the fields hold, in entries.
    field_entries: usize,
    hiding_nodes: Option<Vec<NodeId>>,
    /// The factor that turns a field's distances into the level's units.
    scale: f64,
}

impl std::ops::Index<LayerId> for Layers<'_> {
    type Output = Layer;

    #[inline]
    fn index(&self, layer: LayerId) -> &Layer {
        &self.layers[layer as usize]
    }
}

impl<'w> Layers<'w> {
    /// The layer in which the player starts.
    pub const FIRST: LayerId = 0;

    /// Makes the first layer. Returns `None` if walls and sentries alone cut the start off from the goal.
    pub async fn new(
        sites: SubgoalSites<'w>,
        settings: &SearchSettings,
        space: &mut SearchSpace<'_>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let mut layers = Self {
            sites,
            removable: None,
            longest_lap: sites
                .world
                .sensors()
                .iter()
                .map(|guard| guard.timeline.period())
                .fold(0.0, f64::max),
            longest_notice_time: (sites.world.sensors().iter())
                .filter_map(|guard| Some(guard.traits.meter?.notice_time))
                .reduce(f64::max)
                .unwrap_or(f64::INFINITY),
            sight_entries: 0,
            layers: Vec::new(),
            by_world_state: FxHashMap::default(),
            subgoals: settings.subgoals.iter().flatten().copied().collect(),
            fields: Vec::new(),
            field_by_destination: FxHashMap::default(),
            field_entries: 0,
            hiding_nodes: None,
            scale: space.roadmap.resolution.spacing / if settings.is_guided() { 1.0 } else { LATTICE_DETOUR },
        };
        let world_state = WorldState::new(settings.finish_by);
        let start = space.roadmap.start;
        let (destination, field) =
            layers.choose_destination(settings, &world_state, start, space, effort).await;
        layers.by_world_state.insert(key_of(&world_state), Self::FIRST);
        layers.layers.push(Layer {
            world_state,
            speeds: [false, true].map(|is_crouched| sites.world.player().speed_when(false, is_crouched)),
            deadline: f64::INFINITY,
            penalty: 0.0,
            branch: Branch::Free,
            extra_takedowns: SmallVec::new(),
            identity: 1,
            destination,
            field,
            offset: 0.0,
        });
        layers.heuristic(Self::FIRST, start, space, effort).await.is_finite().then_some(layers)
    }

    /// The memory that the layers and their fields hold, in entries of 32 bytes.
    pub fn size(&self) -> usize {
        20 * self.layers.len() + self.field_entries + self.sight_entries
    }

    /// The distance field that leads to the destination of `layer`.
    pub fn field_mut(&mut self, layer: LayerId) -> &mut DistanceField {
        &mut self.fields[self.layers[layer as usize].field]
    }

    /// The barriers that the heuristic of `layer` leads through as if they were gone.
    pub fn crossed_barriers(&self, layer: LayerId) -> impl Iterator<Item = Fact> {
        self.fields[self[layer].field].passable().iter()
    }

    pub fn is_subgoal(&self, subgoal: Fact) -> bool {
        self.subgoals.contains(subgoal)
    }

    /// The penalty for taking `guard` down.
    pub fn penalty(&self, settings: &SearchSettings, guard: SensorId) -> f64 {
        if self.is_subgoal(Fact::Down(guard)) { 0.0 } else { settings.takedown_penalty }
    }

    /// The heuristic at `node` in `layer`, as a length. It is infinite if no path leads on. In a guided search it may
    /// be negative, and only its differences have a meaning.
    #[inline]
    pub async fn heuristic(
        &mut self,
        layer: LayerId,
        node: NodeId,
        space: &mut SearchSpace<'_>,
        effort: &mut Effort<'_>,
    ) -> f64 {
        let Layer { field, offset, .. } = self[layer];
        self.distance(field, node, space, effort).await + offset
    }

    /// The layer of `world_state`, which an action with this `penalty` has brought about in the state `from`. The
    /// layer is made if it is new.
    pub async fn after(
        &mut self,
        settings: &SearchSettings,
        from: State,
        world_state: WorldState,
        penalty: f64,
        space: &mut SearchSpace<'_>,
        effort: &mut Effort<'_>,
    ) -> LayerId {
        let world = self.sites.world;
        let key = key_of(&world_state);
        if let Some(&known) = self.by_world_state.get(&key) {
            return known;
        }
        let (destination, field) =
            self.choose_destination(settings, &world_state, from.node, space, effort).await;
        // Sort the facts into the extra take-downs, which count only nearby, and the others.
        let before = &self[from.layer];
        let new_facts = world_state.facts.iter().filter(|&fact| !before.world_state.facts.contains(fact));
        let new_facts: SmallVec<[Fact; 4]> = new_facts.collect();
        let is_extra = |&fact: &Fact| {
            fact.down().is_some_and(|guard| !world.sensor(guard).traits.is_invulnerable)
                && !self.is_subgoal(fact)
        };
        let extra_takedowns: SmallVec<_> = before
            .extra_takedowns
            .iter()
            .copied()
            .chain(new_facts.iter().copied().filter(is_extra).filter_map(Fact::down))
            .collect();
        let other_facts: Facts = world_state.facts.iter().filter(|fact| !is_extra(fact)).collect();
        let is_called_for = |&subgoal: &Fact| {
            if is_lure(world, subgoal) { before.is_heading_for(subgoal) } else { self.is_subgoal(subgoal) }
        };
        let total_penalty = before.penalty + penalty;
        let is_progress = new_facts.iter().any(is_called_for);

        // Make the heuristic at this node the same in the new layer as in the old one.
        let mut offset = 0.0;
        if settings.is_guided() {
            offset = self.heuristic(from.layer, from.node, space, effort).await
                - self.distance(field, from.node, space, effort).await;
            // Reward a finished subgoal, so that a setback just after it does not send the search back at once.
            if is_progress {
                offset -= settings.takedown_penalty / settings.heuristic_weight;
            }
        }
        // Hiding a body may lead far from its guard's area, and the walk back must still count as new. This is for a
        // level with distant hiding spots.
        let last_body =
            extra_takedowns.last().filter(|_| settings.is_guided() && world.rules().leaves_bodies());
        let is_limited =
            settings.max_takedowns < world.sensors().len() || world.rules().max_takedowns.is_some();
        // Bodies that the same guards will find at about the same time are treated as the same.
        let witnesses: IdSet<SensorId> =
            world_state.discoveries.iter().map(|discovery| discovery.witness).collect();
        let time_bucket = space.roadmap.time_to_walk(tuning::DEADLINE_TIME_BUCKET);
        let deadline_bucket =
            world_state.discoveries.first().map(|discovery| (discovery.time / time_bucket) as u64);
        let is_carrying = world_state.player.carrying.is_some();
        let counted_takedowns = is_limited.then_some(world_state.takedowns);
        self.sight_entries += world_state.sight.as_ref().map_or(0, |sight| 4 * sight.size());
        self.layers.push(Layer {
            identity: mixed_hash((
                other_facts,
                is_carrying,
                witnesses,
                deadline_bucket,
                last_body,
                counted_takedowns,
                world_state.resources(),
            )),
            speeds: [false, true].map(|is_crouched| world.player().speed_when(is_carrying, is_crouched)),
            deadline: world_state
                .discoveries
                .first()
                .map_or(f64::INFINITY, |discovery| discovery.time - space.safe_intervals.margin),
            offset: if offset.is_finite() { offset } else { 0.0 },
            world_state,
            penalty: total_penalty,
            branch: match (is_progress, penalty == 0.0) {
                (true, _) => Branch::Planned,
                (false, true) => Branch::Free,
                (false, false) => Branch::Unplanned,
            },
            extra_takedowns,
            destination,
            field,
        });
        self.by_world_state.insert(key, self.layers.len() as LayerId - 1);
        self.layers.len() as LayerId - 1
    }

    /// The distance from `node` in the field at index `field`, in the level's units.
    #[inline]
    async fn distance(
        &mut self,
        field: usize,
        node: NodeId,
        space: &mut SearchSpace<'_>,
        effort: &mut Effort<'_>,
    ) -> f64 {
        let field = &mut self.fields[field];
        let size_before = field.size();
        let distance = field.distance(node, &mut space.roadmap, &mut space.hazards, effort).await;
        self.field_entries += field.size() - size_before;
        f64::from(distance) * self.scale
    }

    /// The best destination that can be walked to from `node`, and the index of its field. If there is none, the
    /// result is the goal, with a field that passes through every barrier that could be removed.
    async fn choose_destination(
        &mut self,
        settings: &SearchSettings,
        world_state: &WorldState,
        node: NodeId,
        space: &mut SearchSpace<'_>,
        effort: &mut Effort<'_>,
    ) -> (Destination, usize) {
        let sites = self.sites;
        let world = self.sites.world;
        let is_risky = |&barrier: &Fact| world_state.is_still_blocked(barrier) && sites.may_risk(barrier);
        let is_passable = |barrier: &Fact| !world_state.is_still_blocked(*barrier) || is_risky(barrier);
        let passable = Crossings {
            passable: space.hazards.barriers().filter(is_passable).collect(),
            // An unguided heuristic must not be too high.
            risky: space.hazards.barriers().filter(|it| settings.is_guided() && is_risky(it)).collect(),
        };
        effort.spend(world.sensors().len() / 8);
        let destinations = settings.subgoals.as_ref().map(|subgoals| {
            destinations(world, (subgoals, settings.subgoals_at_once), world_state, space.roadmap.at(node))
        });
        for destination in destinations.unwrap_or_default() {
            let field =
                self.field_to((destination.clone(), passable.clone()), world_state, space, effort).await;
            if self.distance(field, node, space, effort).await.is_finite() {
                return (destination, field);
            }
        }
        let is_removable = |&barrier: &Fact| sites.is_removable(barrier) || sites.may_risk(barrier);
        let removable = self
            .removable
            .get_or_insert_with(|| space.hazards.barriers().filter(is_removable).collect())
            .clone();
        let removable = Crossings { passable: removable, ..passable };
        (Destination::Goal, self.field_to((Destination::Goal, removable), world_state, space, effort).await)
    }

    /// The index of the field for a destination and a set of passable barriers. The field is made if it is new.
    async fn field_to(
        &mut self,
        key: (Destination, Crossings),
        world_state: &WorldState,
        space: &mut SearchSpace<'_>,
        effort: &mut Effort<'_>,
    ) -> usize {
        if let Some(&known) = self.field_by_destination.get(&key) {
            return known;
        }
        let world = self.sites.world;
        let roadmap = &mut space.roadmap;
        let mut sources = Vec::new();
        let (destination, passable) = &key;
        match destination {
            Destination::Goal => sources = goal_nodes(world, roadmap, effort).await,
            Destination::HideBody(full) => {
                if self.hiding_nodes.is_none() {
                    self.hiding_nodes = Some(hiding_nodes(world, roadmap, effort).await);
                }
                let has_room = |node: &&NodeId| {
                    full.count() == 0 || world_state.spot_with_room(world, roadmap.at(**node)).is_some()
                };
                sources.extend(self.hiding_nodes.iter().flatten().filter(has_room));
            }
            Destination::Subgoals(subgoals) => {
                for &subgoal in subgoals {
                    sources.extend(subgoal_nodes(self.sites, subgoal, roadmap, effort).await);
                }
            }
            &Destination::Fetch(item, place) => {
                let place = Vec2::from(place.map(f64::from_bits));
                let radius = world.device_of(item).map_or(0.0, |device| device.radius);
                sources = roadmap.nodes_near(Segment::point(place), radius + world.epsilon(), effort).await;
            }
        }
        effort.spend(sources.len());
        self.fields.push(DistanceField::new(sources, passable.clone()));
        self.field_by_destination.insert(key, self.fields.len() - 1);
        self.fields.len() - 1
    }
}

/// World states with the same key share a layer. The key is the facts, and a hash of the rest.
fn key_of(world_state: &WorldState) -> (Facts, u64) {
    let bodies = world_state
        .discoveries
        .iter()
        .map(|discovery| mixed_hash((discovery.witness, discovery.time.to_bits())));
    let places = world_state.body_positions().map(|at| mixed_hash(at.to_array().map(f64::to_bits)));
    let rest =
        mixed_hash((world_state.player.carrying.is_some(), world_state.takedowns, world_state.resources()));
    (world_state.facts.clone(), bodies.chain(places).fold(rest, u64::wrapping_add))
}

/// A hash that can be summed with others, to hash a set. Sums of the fast hasher's own results would collide.
#[inline]
fn mixed_hash(value: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
}
