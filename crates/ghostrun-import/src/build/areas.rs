//! Builds the level's areas: walls, fences, cover and so on. The tiles of each layer are merged into few
//! shapes.

use std::collections::BTreeMap;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{number, quoted};
use ghostrun_world::{Darkness, DoubtKind, Floor, InputError, LevelDef, NoisyFloor};

use super::Builder;
use super::figures::{RELATIVE_EPSILON, shape};
use super::roles::RuleMatch;
use super::values::Values;
use crate::limits;
use crate::mapping::Kind;
use crate::outline::{Outline, area, convex_hull, merged, outlines_of_cells, without};
use crate::scene::{Figure, Node, NodeId, NodeType, Pose, Tiling, Vec3};

/// Tiles' colliders are merged within square chunks of this many cells a side, which keeps each union small.
const CHUNK_CELLS: i32 = 16;

/// The tiles of one layer that have the same kind and values, gathered so that they can be merged.
struct TileBatch {
    values: Values,
    grid: Pose,
    /// The cells that are filled completely.
    cells: Vec<[i32; 2]>,
    /// The outlines of the other tiles, by chunk.
    shapes: BTreeMap<[i32; 2], Vec<Outline>>,
}

impl<'a> Builder<'a> {
    /// Adds every area. An object's outlines are added at once, and tiles are batched and merged at the end.
    pub fn add_areas(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let scene = self.scene;
        let mut batches = BTreeMap::new();
        let mut points = 0;
        for (id, node) in scene.nodes.iter().enumerate().filter(|(_, node)| !node.figures.is_empty()) {
            for rule_match in self.matches_with_own_shapes(id) {
                let kind = rule_match.kind();
                let name = scene.label(id);
                let band = rule_match
                    .rule
                    .band
                    .or(self.floor.as_ref().map(|floor| floor.band))
                    .filter(|_| kind.is_an_obstacle());
                let outlines =
                    node.figures.iter().map(|figure| self.outlines(figure, band, kind.is_an_obstacle()));
                let mut outlines = outlines.collect::<Result<Vec<_>, _>>()?.concat();
                if outlines.is_empty() {
                    continue;
                }
                self.report_used(id, kind.noun(), &name);
                if kind == Kind::Wall
                    && rule_match.rule.band.is_none()
                    && self.is_low_or_sloped(node, &outlines)
                {
                    let message = format!(
                        "{} is low or sloped, but is taken for a wall that cannot be climbed or seen over",
                        quoted(&name)
                    );
                    let help = "set band under [[wall]] to the height of the guards' eyes, as in band = [1.5, 1.7], and add a [[fence]] rule with the same match";
                    self.doubt(DoubtKind::Approximation, &name, message, help);
                }
                let values = self.values(id, rule_match.rule, &name)?;
                let Some(tiling) = &node.tiling else {
                    if node.figures.len() > 1 {
                        outlines = merged(&outlines);
                    }
                    add(def, kind, &values, &name, outlines)?;
                    continue;
                };
                let layer = scene
                    .self_and_ancestors(id)
                    .find(|&ancestor| scene.nodes[ancestor].node_type == NodeType::Layer);
                let new = || TileBatch {
                    values: values.clone(),
                    grid: tiling.grid,
                    cells: Vec::new(),
                    shapes: BTreeMap::new(),
                };
                let batch = batches.entry((kind, layer, values.json().to_string(), name)).or_insert_with(new);
                self.add_to_batch(batch, node, tiling, &outlines, &mut points)?;
            }
        }
        for ((kind, _, _, name), TileBatch { values, grid, cells, shapes }) in batches {
            let placed = |outline: Outline| {
                outline
                    .into_iter()
                    .map(|corner| self.to_level(grid.transform_point3(corner.extend(0.0))))
                    .collect()
            };
            let outlines = outlines_of_cells(cells)
                .into_iter()
                .map(placed)
                .chain(shapes.values().flat_map(|chunk| merged(chunk)));
            add(def, kind, &values, &name, outlines.collect())?;
        }
        Ok(())
    }

    /// The rule matches of a node for which the node's own figures become areas.
    pub fn matches_with_own_shapes(&self, id: NodeId) -> Vec<RuleMatch<'a>> {
        let nodes = &self.scene.nodes;
        let node = &self.scene.nodes[id];
        let has_collision = node
            .children
            .iter()
            .any(|&child| nodes[child].node_type == NodeType::Collider && !nodes[child].figures.is_empty());
        // In an engine, a polygon that is the sibling of a collider is only the object's artwork.
        let is_artwork = || {
            let siblings = node.parent.iter().flat_map(|&parent| nodes[parent].children.iter().take(16));
            self.scene.editor.is_an_engine()
                && node.body.is_none()
                && node.node_type == NodeType::Object
                && siblings.into_iter().any(|&sibling| nodes[sibling].body.is_some())
        };
        let applies = |rule_match: &RuleMatch<'_>| {
            let kind = rule_match.kind();
            // A trigger, or a collider on a layer that does not block the player, is no wall unless the rule
            // asks for it.
            let is_passed_through = node.is_trigger() && rule_match.selector.solid != Some(false)
                || rule_match.is_a_catch_all()
                    && node.body.is_some_and(|body| body.layers & self.player_mask == 0);
            // A tile counts either by its cell or by its colliders, never by both.
            let is_the_shape_that_counts = match node.node_type {
                NodeType::Collider => {
                    !rule_match.fills_cells() || self.scene.editor.is_an_engine() && node.tiling.is_none()
                }
                _ => rule_match.fills_cells() || !has_collision,
            };
            kind != Kind::Bounds
                && (node.is_solid() || !rule_match.needs_a_collider())
                && is_the_shape_that_counts
                && !(kind.stops_movement() && is_passed_through)
                && (rule_match.is_direct() || !is_artwork())
        };
        self.roles.rule_matches(id).iter().copied().filter(applies).collect()
    }

    /// Adds a tile to its batch. `points` is the running total of corners, which is limited.
    fn add_to_batch(
        &self,
        batch: &mut TileBatch,
        node: &Node,
        tiling: &Tiling,
        outlines: &[Outline],
        points: &mut usize,
    ) -> Result<(), InputError> {
        if node.figures.iter().any(|figure| fills_cell(figure, tiling)) {
            batch.cells.extend(&tiling.cells);
            if node.figures.len() == 1 {
                return Ok(());
            }
        }
        *points += tiling.cells.len() * outlines.iter().map(Vec::len).sum::<usize>();
        limits::check(*points, limits::MAX_POINTS, "points in its shapes")?;
        for (cell, offset) in tiling.cells.iter().zip(tiling.offsets()) {
            let offset = self.offset_in_level(offset);
            let shifted = outlines
                .iter()
                .map(|outline| outline.iter().map(|&corner| self.round_off(corner + offset)).collect());
            batch.shapes.entry(cell.map(|index| index.div_euclid(CHUNK_CELLS))).or_default().extend(shifted);
        }
        Ok(())
    }

    /// Whether a 3D collider looks like a step or a ramp, which the player might climb or see over in the
    /// game.
    fn is_low_or_sloped(&self, node: &Node, outlines: &[Outline]) -> bool {
        let Some(floor) = self.floor.as_ref().filter(|_| !node.is_stated) else { return false };
        let is_sloped = |figure: &Figure| {
            let whole =
                area(&convex_hull(figure.points().iter().map(|&point| self.to_level(point)).collect(), 0.0));
            figure.points().len() <= 8 && area(&outlines[0]).abs() < 0.8 * whole
        };
        node.figures.iter().all(|figure| figure.heights()[1] < floor.height + floor.band[1])
            || matches!(&node.figures[..], [only] if is_sloped(only))
    }

    /// In a 3D scene, puts fences wherever there is no floor to stand on.
    pub fn fence_off_missing_floor(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let Some(floor) = &self.floor else { return Ok(()) };
        if self.scene.endless_floors.iter().any(|&height| floor.is_level(height)) {
            return Ok(());
        } else if !floor.has_surface {
            if self.mapping.space.floor.is_none() {
                let height = number(floor.height);
                let message = format!(
                    "nothing solid lies under the start, so the floor is taken to be at y = {height}"
                );
                let help =
                    format!("give the floor's height under [space] in the mapping, as in floor = {height}");
                self.doubt(DoubtKind::Guess, "floor", message, help);
            } else {
                self.report.defaulted.add("floor everywhere, as nothing solid lies under the start", "");
            }
            return Ok(());
        }
        let reach = (def.player.radius + RELATIVE_EPSILON * self.diagonal) * self.frame.scale[0].abs();
        let placed = |outline: Outline| {
            outline.into_iter().map(|corner| self.to_level(Vec3::new(corner.x, 0.0, corner.y))).collect()
        };
        let walkable: Vec<Outline> = floor.walkable(reach).map(placed).collect();
        let no_floor = without(&[Rect::from_corners(def.bounds).corners().into()], &walkable);
        add(def, Kind::Fence, &Values::default(), "the edge of the floor", no_floor)
    }
}

/// Whether `figure` covers exactly one cell of the grid.
fn fills_cell(figure: &Figure, tiling: &Tiling) -> bool {
    let to_cell = tiling.grid.inverse();
    let corners: Vec<_> =
        figure.points().iter().map(|&point| to_cell.transform_point3(point).truncate()).collect();
    let is_within = corners.iter().all(|corner| Rect::around(Vec2::splat(0.5), 0.5 + 1e-9).contains(*corner));
    matches!(figure, Figure::Area(_)) && is_within && (area(&corners).abs() - 1.0).abs() < 1e-9
}

/// Adds `outlines` to the level's list for `kind`.
fn add(
    def: &mut LevelDef,
    kind: Kind,
    values: &Values,
    name: &str,
    outlines: Vec<Outline>,
) -> Result<(), InputError> {
    let required = |key: &str| {
        let problem = format!("{} {} has no {key}", kind.noun(), quoted(name));
        values.number(key).ok_or_else(|| {
            InputError::new(
                problem,
                format!("give it that property, or set {key} under [{}] in the mapping", kind.name()),
            )
        })
    };
    if kind == Kind::Floor {
        let Rect { min, max } = Rect::enclosing(outlines.concat());
        let is_taken = def.floors.iter().any(|floor| floor.id == name);
        let id = if is_taken { format!("{name} #{}", def.floors.len() + 1) } else { name.into() };
        def.floors.push(Floor::new(id, [min.x, min.y, max.x, max.y]));
        return Ok(());
    }
    for mut shape in outlines.into_iter().map(|outline| shape(outline, name)) {
        shape.capacity = values.number("capacity").map(|count| count as u32);
        match kind {
            Kind::Wall => def.walls.push(shape),
            Kind::Fence => def.fences.push(shape),
            Kind::LowWall => def.low_walls.push(shape),
            Kind::Screen => def.screens.push(shape),
            Kind::Cover => def.cover.push(shape),
            Kind::HidingSpot => def.hiding_spots.push(shape),
            Kind::Dark => def.dark.push(Darkness::new(shape, required("sight")?)),
            _ => def.noisy_floors.push(NoisyFloor::new(shape, required("earshot")?)),
        }
    }
    Ok(())
}
