//! Combines the parts of a `CompositeCollider2D`.
//!
//! Where it makes no difference, each part keeps its own shape, so that a mapping can still name the part or its
//! tile. Otherwise the composite's node gets the whole shape, and the parts get none.

use std::collections::HashSet;

use ghostrun_world::InputError;
use ghostrun_world::geometry::Polygon;

use super::colliders::{outline_of, padded, paths, with_holes};
use super::transform::WorldTransform;
use super::yaml::Object;
use crate::limits;
use crate::outline::{Outline, area, boundaries, common, edges, merged, without};
use crate::read::json::{Fields, Json};
use crate::scene::{Figure, Node, NodeId, NodeType, Pose, Scene, Vec3, translation};
use crate::source::malformed;

/// A length that is too small to matter, in Unity's units. Tilemaps extrude their tiles by less than this to
/// close the cracks between them.
const NEGLIGIBLE: f64 = 2e-3;

/// What a part does to the shape that the parts before it have made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Merge,
    Intersect,
    Difference,
    Flip,
}

impl Operation {
    /// The operation of a collider, if it asks to be a part of a composite.
    pub fn of(collider: &Json) -> Option<Self> {
        match (collider.text("m_CompositeOperation"), collider.text("m_UsedByComposite")) {
            ("2", _) => Some(Self::Intersect),
            ("3", _) => Some(Self::Difference),
            ("4", _) => Some(Self::Flip),
            ("1", _) | (_, "1") => Some(Self::Merge),
            _ => None,
        }
    }

    fn applied(self, before: &[Outline], part: &[Outline]) -> Vec<Outline> {
        match self {
            Self::Merge => [before, part].concat(),
            Self::Intersect => common(before, part),
            Self::Difference => without(before, part),
            Self::Flip => [without(before, part), without(part, before)].concat(),
        }
    }
}

/// A node that holds shapes of one of a composite's colliders. A tilemap has one for each of its tiles.
pub struct Part {
    pub node: NodeId,
    /// The id of the collider.
    pub collider: i64,
    pub operation: Operation,
    pub order: i64,
    /// How far a tilemap grows its tiles.
    pub extrusion: f64,
}

pub struct Composite<'a> {
    pub component: &'a Object,
    pub node: NodeId,
    pub place: WorldTransform,
}

impl Composite<'_> {
    /// Gives the composite and its parts their final shapes.
    pub fn combine(&self, mut parts: Vec<Part>, scene: &mut Scene) -> Result<(), InputError> {
        let fields = &self.component.fields;
        if scene.nodes[self.node].is_disabled {
            return Ok(());
        }
        parts.sort_by_key(|part| (part.order, part.operation, part.collider));
        let frame = self.place.rigid(Vec3::ZERO);
        let offset = fields["m_Offset"].pair("x", "y")?;
        let shift = Pose::from_translation(frame.transform_vector3(offset.extend(0.0)));
        for part in &parts {
            let moved =
                scene.nodes[part.node].figures.iter().map(|figure| figure.clone().placed(shift)).collect();
            let extrusion = if part.extrusion > NEGLIGIBLE { part.extrusion } else { 0.0 };
            reshape(scene, part.node, padded(moved, extrusion))?;
        }
        let mut region = region_of(&parts, scene)?;
        let is_cut =
            parts.iter().any(|part| part.operation != Operation::Merge && part.collider != parts[0].collider);

        // Unity saves the shape that it has made. It can be out of date, so it is used only if the parts do not
        // settle the shape, or if Unity does not make it again.
        let saved = with_holes(paths(fields["m_CompositePaths"].list("m_Paths"))?);
        let saved = saved.into_iter().map(|path| Figure::area(path).placed(frame * translation(offset)));
        let saved: Vec<_> = saved.map(|figure| outline_of(&figure)).filter(|path| path.len() > 2).collect();
        let is_in_doubt = |part: &Part| scene.nodes[part.node].caveats != scene.nodes[self.node].caveats;
        let closes_gaps = fields.number_or("m_OffsetDistance", 0.0)? > NEGLIGIBLE;
        let is_manual = fields.text("m_GenerationType") == "1";
        let is_unread = parts.iter().any(|part| scene.nodes[part.node].unreadable.is_some());
        let mut differs_from_parts = is_cut;
        if !saved.is_empty()
            && (is_manual || is_cut || closes_gaps || is_unread || parts.iter().any(is_in_doubt))
        {
            differs_from_parts |= is_unread || !is_alike(&saved, &region);
            region = saved;
            for part in &parts {
                scene.nodes[part.node].caveats = scene.nodes[self.node].caveats.clone();
                scene.nodes[part.node].unreadable = None;
            }
        }

        // With the geometry type Outlines, only the edges collide, and only they can have a radius. Solid shapes
        // block the same ways as their edges, and are cheaper, unless something starts inside one.
        let has_outlines = fields.text("m_GeometryType") == "0";
        let radius = if has_outlines { fields.number_or("m_EdgeRadius", 0.0)? } else { 0.0 };
        let is_hollow =
            has_outlines && scene.nodes[self.node].is_solid() && encloses_something(&region, &parts, scene);
        if !is_hollow && !differs_from_parts {
            return parts.iter().try_for_each(|part| pad_part(scene, part.node, radius));
        }
        let closed = |ring: Outline| Figure::line(ring.iter().chain(ring.first()).copied());
        let figures = match is_hollow {
            true => boundaries(&region).into_iter().map(closed).collect(),
            false => region.into_iter().map(Figure::area).collect(),
        };
        for part in &parts {
            self.take_over(part.node, differs_from_parts, scene);
        }
        reshape(scene, self.node, padded(figures, radius))
    }

    /// Leaves a part with no shape of its own.
    fn take_over(&self, part: NodeId, has_another_shape: bool, scene: &mut Scene) {
        scene.nodes[part].figures.clear();
        for caveat in scene.nodes[part].caveats.clone() {
            if !scene.nodes[self.node].caveats.contains(&caveat) {
                scene.nodes[self.node].caveats.push(caveat);
            }
        }
        if let Some(tile) = tile_of(scene, part) {
            // A rule that names the tile or its layer takes the cell.
            let inherited = scene.nodes[part].caveats.clone();
            scene.nodes[tile].caveats.extend(inherited);
            let caveat = "its tiles are taken to fill their cells, but their composite collider has another shape, which a match with solid = true gives";
            scene.nodes[tile].caveats.extend(has_another_shape.then(|| caveat.into()));
        }
    }
}

fn tile_of(scene: &Scene, part: NodeId) -> Option<NodeId> {
    scene.nodes[part].parent.filter(|&parent| scene.nodes[parent].node_type == NodeType::Tile)
}

/// Grows a part by the composite's edge radius. A tile grows too, because a rule may take it by its cell.
fn pad_part(scene: &mut Scene, part: NodeId, radius: f64) -> Result<(), InputError> {
    [part].into_iter().chain(tile_of(scene, part)).try_for_each(|id| {
        let figures = std::mem::take(&mut scene.nodes[id].figures);
        reshape(scene, id, padded(figures, radius))
    })
}

/// Replaces the figures of a node that is in the scene already.
fn reshape(scene: &mut Scene, id: NodeId, figures: Vec<Figure>) -> Result<(), InputError> {
    let points = || figures.iter().flat_map(Figure::points);
    limits::check(points().count(), limits::MAX_POINTS, "points in its shapes")?;
    if !points().all(|point| point.abs().cmplt(Vec3::splat(1e12)).all()) {
        return Err(malformed(format!("the place or size of \"{}\" is out of range", scene.label(id))));
    }
    scene.nodes[id].figures = figures;
    Ok(())
}

/// Outlines that cover what the sorted `parts` make together. The first collider is merged, whatever it asks for.
fn region_of(parts: &[Part], scene: &Scene) -> Result<Vec<Outline>, InputError> {
    let mut region = Vec::new();
    let mut points = 0;
    for (index, collider) in parts.chunk_by(|a, b| a.collider == b.collider).enumerate() {
        let mut outlines = Vec::new();
        for node in collider.iter().map(|part| &scene.nodes[part.node]) {
            let offsets = node.offsets();
            for figure in node.figures.iter().filter(|figure| figure.points().len() > 2) {
                points += offsets.len() * figure.points().len();
                limits::check(points, limits::MAX_POINTS, "points in its shapes")?;
                outlines.extend(
                    offsets.iter().map(|&by| outline_of(&figure.clone().placed(Pose::from_translation(by)))),
                );
            }
        }
        match collider[0].operation {
            operation if index == 0 || operation == Operation::Merge => region.extend(outlines),
            operation => region = operation.applied(&region, &outlines),
        }
    }
    Ok(merged(&region))
}

/// Whether each piece in which two regions differ is a sliver of negligible width.
fn is_alike(region: &[Outline], other: &[Outline]) -> bool {
    let is_a_sliver = |piece: &Outline| {
        area(piece).abs() <= NEGLIGIBLE * edges(piece).map(|edge| edge.delta().length()).sum::<f64>() / 2.0
    };
    Operation::Flip.applied(region, other).iter().all(is_a_sliver)
}

/// Whether a game object that could be the player, a guard, a goal or a waypoint lies in `region`.
fn encloses_something(region: &[Outline], parts: &[Part], scene: &Scene) -> bool {
    let holders: HashSet<_> = parts.iter().flat_map(|part| scene.self_and_ancestors(part.node)).collect();
    let is_scenery = |node: &Node| {
        let is_artwork =
            !node.classes.is_empty() && node.classes.iter().all(|class| class.ends_with("Renderer"));
        is_artwork || node.classes.iter().any(|class| class == "Camera")
    };
    let pieces: Vec<_> = region.iter().cloned().map(Polygon::new).collect();
    scene.nodes.iter().enumerate().any(|(id, node)| {
        node.node_type == NodeType::Object
            && !(node.is_disabled || holders.contains(&id) || is_scenery(node))
            && pieces.iter().any(|piece| piece.contains(node.at().truncate(), 0.0))
    })
}
