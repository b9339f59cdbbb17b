//! What a settled flood reached, arranged for the questions that a reason asks.

use std::collections::BTreeMap;

use ghostrun_world::geometry::{HalfPlane, Rect, Vec2};
use ghostrun_world::model::{Fact, Facts, World};
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::ConvexArea;

use crate::effort::Effort;
use crate::proof::barriers::Barriers;
use crate::proof::cell_map::CellMap;
use crate::proof::flood::Flood;
use crate::proof::layer::Layer;
use crate::proof::model::Model;
use crate::proof::partition::CellId;
use crate::tuning;

/// Cells that the player might get into, each with the layers in which he might.
pub type Ground<'a> = BTreeMap<CellId, Vec<&'a Layer>>;

/// One proof that is being put into words.
pub struct Case<'a, 'w> {
    pub world: &'w World,
    pub model: &'a Model<'w>,
    pub barriers: &'a Barriers<'w>,
    pub cells: &'a CellMap<'a, 'w>,
    pub flood: &'a Flood<'a, 'w>,
    /// The layers in which the player might be somewhere.
    pub layers: Vec<&'a Layer>,
    /// It is apart from the proof's, so the words use up none of a caller's slices. Its limit bounds the queries.
    pub effort: Effort<'w>,
    /// The facts whose absence has been explained so far.
    explained: Vec<Fact>,
}

impl<'a, 'w> Case<'a, 'w> {
    pub fn new(
        model: &'a Model<'w>,
        barriers: &'a Barriers<'w>,
        cells: &'a CellMap<'a, 'w>,
        flood: &'a Flood<'a, 'w>,
    ) -> Self {
        let (world, states) = (model.world, &flood.states);
        let mut is_entered = vec![false; states.layers.len()];
        states.entered().for_each(|place| is_entered[states.stages[place.stage].layer] = true);
        let layers = states.layers.iter().zip(is_entered).filter(|it| it.1).map(|it| &it.0.layer).collect();
        let mut effort = Effort::new(world);
        effort.visibility.subject = Subject::player(world.player().can_crouch());
        Self { world, model, barriers, cells, flood, layers, effort, explained: Vec::new() }
    }

    /// The ground that the player might reach while all of `facts` hold, with no body or fight left to deal with.
    pub fn ground_with(&self, facts: &[Fact]) -> Ground<'a> {
        let (states, mut ground) = (&self.flood.states, Ground::new());
        for place in states.entered() {
            let layer = &states.layer_of(place.stage).layer;
            if is_free_with(layer, facts) {
                let layers = ground.entry(place.cell).or_default();
                layers.extend((!layers.iter().any(|&known| std::ptr::eq(known, layer))).then_some(layer));
            }
        }
        ground
    }

    /// Whether the player might bring about all of `facts`, and have no body or fight left to deal with.
    pub fn may_have(&self, facts: &[Fact]) -> bool {
        self.layers.iter().any(|layer| is_free_with(layer, facts))
    }

    /// The time limit, if the proof may rely on it. A flood drops the states that cannot finish in time.
    pub fn time_limit(&self) -> Option<f64> {
        self.world.rules().time_limit.filter(|_| self.model.abstraction.is_straight)
    }

    /// Whether `fact` has come up in the reason already.
    pub fn is_explained(&self, fact: Fact) -> bool {
        self.explained.contains(&fact)
    }

    /// Notes that the reason turns to `fact`. Returns `false` if it has done so before, or is long enough.
    pub fn turn_to(&mut self, fact: Fact) -> bool {
        let is_due = !self.is_explained(fact) && self.explained.len() < tuning::REASON_MAX_LINKS;
        self.explained.extend(is_due.then_some(fact));
        is_due
    }

    /// The bounding box of `cell`, in the level's coordinates.
    pub fn extent(&self, cell: CellId) -> Rect {
        self.cells.partition().outline(cell).extent().shifted(ConvexArea::origin(self.world))
    }

    /// A point inside `cell`, in the level's coordinates.
    pub fn middle(&self, cell: CellId) -> Vec2 {
        let corners = &self.cells.partition().outline(cell).0;
        corners.iter().sum::<Vec2>() / corners.len() as f64 + ConvexArea::origin(self.world)
    }

    /// Whether `cell` holds the point `at`, which is in the level's coordinates.
    pub fn holds(&self, cell: CellId, at: Vec2) -> bool {
        let local = at - ConvexArea::origin(self.world);
        let outline = self.cells.partition().outline(cell);
        outline.extent().distance(local) == 0.0
            && outline.sides().filter_map(HalfPlane::left_of).all(|side| side.height(local) >= 0.0)
    }
}

/// The facts that may hold in any of `layers`.
pub fn facts_of_any(layers: &[&Layer]) -> Facts {
    layers.iter().flat_map(|layer| layer.may.iter()).collect()
}

fn is_free_with(layer: &Layer, facts: &[Fact]) -> bool {
    layer.duty.is_none() && layer.alarm.is_none() && facts.iter().all(|&fact| layer.may.contains(fact))
}
