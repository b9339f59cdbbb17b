//! Doubts about things that are solid, or are named as if they were, and that are not obstacles in the level.

use std::collections::HashSet;

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{BoxTree, Polygon, Rect};
use ghostrun_world::text::quoted;
use ghostrun_world::{DoubtKind, LevelDef};

use crate::build::Builder;
use crate::build::figures::obstacles;
use crate::mapping::Kind;
use crate::scene::{Node, NodeId, NodeType, Scene};
use crate::spelling::has_word;

/// Words that say that something blocks the player, in an editor that has no colliders to say so.
const SOLID_WORDS: &[&str] = &["collision", "collider", "collide", "solid", "obstacle", "blocker"];
/// Words for things that are solid. A layer may also have one because it shows such things, as "wall-tiles" does.
const WALL_WORDS: &[&str] = &["wall", "fence"];
/// Words that say that a layer with a word for walls is their picture.
const PICTURE_WORDS: &[&str] = &["tile", "sprite", "image", "graphic", "visual", "gfx"];
/// Words that say that it is only how a wall looks, or what hangs on one.
const DECORATION_WORDS: &[&str] = &[
    "decor",
    "decoration",
    "deco",
    "detail",
    "shadow",
    "top",
    "art",
    "paper",
    "torch",
    "lamp",
    "light",
    "no",
    "non",
];
/// Words for a layer of tiles that the player walks on.
const GROUND_WORDS: &[&str] = &["ground", "floor", "background", "bg", "grass", "terrain", "base"];
/// A physics layer with one of these words matters even if the player's body passes through it.
const SIGHT_WORDS: &[&str] = &["sight", "vision", "occluder", "occlusion", "wall", "obstacle"];
/// At most about this many cells of one tile are tested for whether an obstacle covers them.
const MAX_CELLS_TESTED: usize = 20_000;

impl Builder<'_> {
    /// Doubts each solid thing where the level has open floor. The `doubted` nodes have a doubt already.
    pub(super) fn doubt_ignored_solids(&mut self, def: &LevelDef, doubted: &HashSet<NodeId>) {
        let scene = self.scene;
        let is_ignored = |&id: &NodeId| {
            let node = &scene.nodes[id];
            !node.figures.is_empty()
                && !self.is_accounted_for[id]
                && self.is_unexplained(id)
                && self.roles.rule_matches(id).is_empty()
        };
        let ignored = Vec::from_iter((1..scene.nodes.len()).filter(is_ignored));
        if ignored.is_empty() {
            return;
        }
        let polygons = obstacles(def).map(|shape| Polygon::new(shape_corners(shape)));
        let blocked = BoxTree::new(polygons.map(|polygon| (polygon.extent(), polygon)));
        // For each thing that is only named as a solid, the number of its points in the open, less the number of those
        // in an obstacle. A layer of artwork overhangs the walls that it shows, but mostly lies on them.
        let mut named = Vec::<(String, NodeId, isize)>::new();
        for id in ignored {
            let node = &scene.nodes[id];
            if scene.self_and_ancestors(id).any(|above| doubted.contains(&above)) {
                continue;
            }
            if self.blocks_in_the_game(node) {
                if self.count_points(node, &blocked)[0] > 0 {
                    let name = scene.label(id);
                    let what = if node.tiling.is_some() {
                        "tiles with collision shapes"
                    } else {
                        "collision shapes"
                    };
                    let message = format!("{} has {what} that are not obstacles in the level", quoted(&name));
                    self.doubt(DoubtKind::IgnoredSolid, &name, message, self.help_to_match(id, Kind::Wall));
                }
            } else if !scene.editor.is_an_engine() && is_named_a_solid(scene, id, blocked.items().is_empty())
            {
                let [open, covered] = self.count_points(node, &blocked);
                let name = scene.label(id);
                match named.last_mut().filter(|(last, ..)| *last == name) {
                    Some((.., balance)) => *balance += open - covered,
                    None => named.push((name, id, open - covered)),
                }
            }
        }
        for (name, id, _) in named.into_iter().filter(|&(.., balance)| balance > 0) {
            let message = if blocked.items().is_empty() {
                format!("the level has no wall, and {} is given no meaning", quoted(&name))
            } else {
                format!("{} is named as something solid, but is not an obstacle in the level", quoted(&name))
            };
            self.doubt(DoubtKind::IgnoredSolid, &name, message, self.help_to_match(id, Kind::Wall));
        }
    }

    /// Whether the node is a collider that stops the player, or seems meant to stop sight.
    fn blocks_in_the_game(&self, node: &Node) -> bool {
        let stops_sight = || node.physics_layers.iter().any(|layer| has_word(layer, SIGHT_WORDS));
        node.body.is_some_and(|body| body.is_solid && (body.layers & self.player_mask != 0 || stops_sight()))
    }

    /// Takes points all over the node's shapes. Returns how many are on open floor, and how many are in an obstacle.
    fn count_points(&self, node: &Node, blocked: &BoxTree<Polygon>) -> [isize; 2] {
        let band = self.floor.as_ref().map(|floor| floor.band);
        // A figure that is too complex to outline is taken to be in the open.
        let Ok(outlines) = node
            .figures
            .iter()
            .map(|figure| self.outlines(figure, band, true))
            .collect::<Result<Vec<_>, _>>()
        else {
            return [1, 0];
        };
        let points = Vec::from_iter(outlines.iter().flatten().flat_map(|outline| {
            let middle = Rect::enclosing(outline.iter().copied()).centre();
            let corners = outline.iter().step_by(outline.len().div_ceil(8).max(1));
            corners.map(move |corner| corner.lerp(middle, 0.1)).chain([middle])
        }));
        let offsets = node.offsets();
        let mut counts = [0; 2];
        for &offset in offsets.iter().step_by(offsets.len().div_ceil(MAX_CELLS_TESTED).max(1)) {
            let offset = self.offset_in_level(offset);
            for point in
                points.iter().map(|&point| point + offset).filter(|&point| self.bounds.contains(point))
            {
                let is_covered =
                    blocked.near(Rect::around(point, 0.0)).any(|polygon| polygon.contains(point, 0.0));
                counts[usize::from(is_covered)] += 1;
            }
        }
        counts
    }
}

/// Whether the node's class, a true property or its layer says that it is solid. If the level `has_no_wall`, so does
/// being a tile that is not called ground.
fn is_named_a_solid(scene: &Scene, id: NodeId, has_no_wall: bool) -> bool {
    let node = &scene.nodes[id];
    let layers = scene
        .self_and_ancestors(id)
        .skip(1)
        .filter(|&above| above != Scene::ROOT)
        .map(|above| &scene.nodes[above].name);
    let flags = node.properties.iter().filter(|(_, value)| value.flag() == Some(true)).map(|(name, _)| name);
    let names = Vec::from_iter(node.classes.iter().chain(&node.tags).chain(flags).chain(layers));
    let any_has = |wanted: &[&str]| names.iter().any(|name| has_word(name, wanted));
    let has_colliders = node.children.iter().any(|&child| scene.nodes[child].is_solid());
    let is_a_wall = any_has(WALL_WORDS) && !any_has(PICTURE_WORDS);
    !has_colliders
        && !any_has(DECORATION_WORDS)
        && (any_has(SOLID_WORDS)
            || is_a_wall
            || has_no_wall && node.node_type == NodeType::Tile && !any_has(GROUND_WORDS))
}
