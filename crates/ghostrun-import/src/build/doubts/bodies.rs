//! Doubts about the bodies that an engine moves by its physics, which a level does not simulate.

use ghostrun_world::geometry::{BoxTree, Polygon, Segment, Vec2};
use ghostrun_world::text::quoted;
use ghostrun_world::{DoubtKind, Guard, InputError, LevelDef};

use crate::build::Builder;
use crate::build::entities::Entity;
use crate::build::figures::inner_circle;
use crate::build::roles::Role;
use crate::mapping::Kind;
use crate::scene::{Node, NodeId};

/// The classes of a body that a script moves, and that the engine stops at obstacles.
const CHARACTER_CLASSES: [&str; 3] = ["CharacterBody2D", "CharacterBody3D", "CharacterController"];
/// A guard runs into an obstacle if it comes within this fraction of his radius from his centre.
const CONTACT: f64 = 0.95;

fn is_a_character(node: &Node) -> bool {
    node.classes.iter().any(|class| CHARACTER_CLASSES.contains(&class.as_str()))
}

impl Builder<'_> {
    /// Doubts each guard whose route takes his body into an obstacle. The game stops him or lets him slide, and the
    /// level lets him walk on.
    pub(super) fn doubt_blocked_routes(
        &mut self,
        def: &LevelDef,
        entities: &[Entity<'_>],
    ) -> Result<(), InputError> {
        let scene = self.scene;
        let mut solids = None;
        for entity in entities.iter().filter(|entity| entity.rule.kind == Kind::Guard) {
            let parts = || scene.subtree(entity.node).into_iter().map(|part| &scene.nodes[part]);
            let guard = def.guards.iter().find(|guard| guard.id == entity.id);
            let Some(guard) = guard.filter(|guard| !guard.around_walls && parts().any(is_a_character)) else {
                continue;
            };
            let mask = scene.collision_mask([entity.node]).unwrap_or(0);
            let bodies = self.footprints(entity, Node::is_solid);
            let Some((centre, radius)) = bodies.first().map(|outline| inner_circle(outline)) else {
                continue;
            };
            let solids = match &solids {
                Some(solids) => solids,
                None => solids.insert(self.solids()?),
            };
            let met = legs(guard).find_map(|leg| {
                let leg = leg.shifted(centre - entity.at);
                solids.near(leg.extent().grown(radius)).find(|(id, outline)| {
                    scene.nodes[*id].body.is_some_and(|body| body.layers & mask != 0)
                        && !outline.clip(leg, CONTACT * radius).is_empty()
                })
            });
            if let Some((id, _)) = met {
                let (name, obstacle) = (quoted(&guard.id), quoted(&scene.label(*id)));
                let message =
                    format!("guard {name} runs into {obstacle} on his route, but walks on in the level");
                let help = "move the route clear, set around_walls = true if the game finds a way round, or record the guard with `ghostrun capture` or a trace";
                self.doubt_patrol(DoubtKind::Approximation, &guard.id, message, help);
            }
        }
        Ok(())
    }

    /// Doubts each character that is an obstacle only for being solid. It may move, and it may be an enemy.
    pub(super) fn doubt_characters_as_obstacles(&mut self) {
        let scene = self.scene;
        for id in (0..scene.nodes.len()).filter(|&id| is_a_character(&scene.nodes[id])) {
            let is_an_obstacle = |part: &NodeId| {
                let matches = self.matches_with_own_shapes(*part);
                !scene.nodes[*part].figures.is_empty()
                    && !matches.is_empty()
                    && matches.iter().all(|found| found.is_a_catch_all())
            };
            if self.is_unexplained(id) && scene.subtree(id).iter().any(is_an_obstacle) {
                let name = scene.label(id);
                let message = format!(
                    "{} is a character, but the level has it as a wall that never moves",
                    quoted(&name)
                );
                self.doubt(DoubtKind::IgnoredGuard, &name, message, self.help_to_match(id, Kind::Guard));
            }
        }
    }

    /// The outline of each solid collider of the scenery, with its node.
    fn solids(&self) -> Result<BoxTree<(NodeId, Polygon)>, InputError> {
        let band = self.floor.as_ref().map(|floor| floor.band);
        let mut solids = Vec::new();
        for (id, node) in self.scene.nodes.iter().enumerate() {
            if !node.is_solid()
                || !matches!(self.roles.of[id], Role::Area(_))
                || self.roles.rule_matches(id).is_empty()
            {
                continue;
            }
            for figure in &node.figures {
                let outlines = self.outlines(figure, band, true)?;
                for offset in node.offsets() {
                    let offset = self.offset_in_level(offset);
                    let placed = |outline: &Vec<Vec2>| {
                        Polygon::new(outline.iter().map(|&corner| corner + offset).collect())
                    };
                    solids
                        .extend(outlines.iter().map(placed).map(|polygon| (polygon.extent(), (id, polygon))));
                }
            }
        }
        Ok(BoxTree::new(solids))
    }
}

/// The straight walks of the guard's intro and of his first lap.
fn legs(guard: &Guard) -> impl Iterator<Item = Segment> {
    let stops = guard.intro.iter().chain(&guard.patrol).filter_map(|step| step.move_to).map(Vec2::from);
    stops.scan(Vec2::from(guard.at), |at, to| Some(Segment::new(std::mem::replace(at, to), to)))
}
