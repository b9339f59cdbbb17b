//! Doubts about doors, lasers, switches and the like that have no effect on the level.

use ghostrun_world::DoubtKind;
use ghostrun_world::text::quoted;

use crate::build::Builder;
use crate::build::entities::Entity;
use crate::build::roles::can_become;
use crate::mapping::{Kind, Selector};
use crate::scene::{NodeId, NodeType};

/// The kinds that hinder the player, and that are looked for only if the mapping has a rule for them.
const HINDRANCES: [(Kind, DoubtKind); 4] = [
    (Kind::Door, DoubtKind::IgnoredSolid),
    (Kind::LowWall, DoubtKind::IgnoredSolid),
    (Kind::Laser, DoubtKind::IgnoredGuard),
    (Kind::NoisyFloor, DoubtKind::IgnoredGuard),
];

impl Builder<'_> {
    /// Doubts each thing that is called a door, a laser or the like, and is none for want of a rule. Returns them.
    pub(super) fn doubt_objects_with_no_rule(&mut self) -> Vec<NodeId> {
        let scene = self.scene;
        let mut doubted = Vec::new();
        for (kind, doubt) in HINDRANCES {
            // In an engine, a solid is judged by its collider.
            let is_judged_otherwise = scene.editor.is_an_engine() && doubt == DoubtKind::IgnoredSolid;
            if is_judged_otherwise || self.mapping.rules.iter().any(|rule| rule.kind == kind) {
                continue;
            }
            let selectors = Selector::conventional(kind, scene.editor);
            let has_a_shape = |part: NodeId| {
                let node = &scene.nodes[part];
                !node.figures.is_empty() && (node.body.is_some() || !scene.editor.is_an_engine())
            };
            for id in 1..scene.nodes.len() {
                if !self.is_accounted_for[id]
                    && self.is_unexplained(id)
                    && can_become(&scene.nodes[id], Kind::Door)
                    && selectors.iter().any(|selector| selector.distance(scene, id).is_some())
                    && scene.subtree(id).into_iter().any(has_a_shape)
                {
                    let name = scene.label(id);
                    let message =
                        format!("{} is named as a {}, but is none in the level", quoted(&name), kind.noun());
                    let help = format!(
                        "add the line [[{}]] to the end of the mapping, or an [[ignore]] with match = {} if it is none",
                        kind.name(),
                        self.selector_for(id)
                    );
                    self.doubt(doubt, &name, message, help);
                    doubted.push(id);
                }
            }
        }
        doubted
    }

    /// Doubts each point that a rule names as a wall, a piece of cover or the like. An engine has many nodes with such
    /// names and no shape, and they do nothing in the game either.
    pub(super) fn doubt_areas_with_no_shape(&mut self) {
        let scene = self.scene;
        for (id, node) in scene.nodes.iter().enumerate().filter(|_| !scene.editor.is_an_engine()) {
            let is_a_point =
                node.node_type == NodeType::Object && node.figures.is_empty() && node.children.is_empty();
            let mut matches =
                self.roles.rule_matches(id).iter().filter(|found| is_a_point && found.is_direct());
            if let Some(kind) =
                matches.find_map(|found| (found.kind() != Kind::Bounds).then_some(found.kind()))
            {
                let name = scene.label(id);
                let message = format!("{} {} has no shape, so it is left out", kind.noun(), quoted(&name));
                let help = format!("draw it as a box or a polygon in {}", scene.editor.name());
                self.doubt(DoubtKind::MissingValue, &name, message, help);
            }
        }
    }

    /// Doubts each switch with no target. The door that it is meant for would open by hand.
    pub(super) fn doubt_idle_switches(&mut self, entities: &[Entity<'_>]) {
        for switch in entities.iter().filter(|entity| entity.rule.kind == Kind::Switch) {
            if switch.values.references("targets").next().is_none() {
                let message = format!("switch {} has no targets, so it does nothing", quoted(&switch.id));
                let help = "give it the property targets, or set targets under [switch] in the mapping";
                self.doubt(DoubtKind::MissingValue, &switch.id, message, help);
            }
        }
    }
}
