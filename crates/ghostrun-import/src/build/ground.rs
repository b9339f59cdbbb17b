//! Walls, cover and the other areas, with the tiles of each layer merged.

use std::collections::BTreeMap;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{listed, number, quoted};
use ghostrun_world::{Darkness, InputError, LevelDef, NoisyFloor};

use super::Builder;
use super::figures::{HAIR, shape};
use super::roles::Claim;
use super::values::Values;
use crate::limits;
use crate::mapping::Kind;
use crate::outline::{Outline, area, around_cells, hull, merged, without};
use crate::scene::{Figure, Node, NodeId, Pose, Sort, Stamp, Vec3};

/// Tiles' own shapes are merged within squares of this many cells, which keeps each union small.
const CHUNK: i32 = 16;

/// All the tiles of one layer that mean the same.
struct Heap {
    values: Values,
    grid: Pose,
    cells: Vec<[i32; 2]>,
    shapes: BTreeMap<[i32; 2], Vec<Outline>>,
}

impl<'a> Builder<'a> {
    pub fn add_ground(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let (scene, mut heaps, mut points, mut low) = (self.scene, BTreeMap::new(), 0, Vec::new());
        for (id, node) in scene.nodes.iter().enumerate().filter(|it| !it.1.figures.is_empty()) {
            for claim in self.claims_on_shapes(id) {
                let (kind, name) = (claim.rule.kind, scene.label(id));
                let band = claim
                    .rule
                    .band
                    .or(self.storey.as_ref().map(|it| it.band))
                    .filter(|_| kind.is_an_obstacle());
                let outlines = node.figures.iter().map(|it| self.outlines(it, band, kind.is_an_obstacle()));
                let mut outlines = outlines.collect::<Result<Vec<_>, _>>()?.concat();
                if outlines.is_empty() {
                    continue;
                }
                self.note_use(id, kind.noun(), &name);
                low.extend(
                    (kind == Kind::Wall
                        && claim.rule.band.is_none()
                        && self.is_low_or_sloped(node, &outlines))
                    .then(|| quoted(&name)),
                );
                let values = self.values(id, claim.rule, &name)?;
                let Some(stamp) = &node.stamp else {
                    if node.figures.len() > 1 {
                        outlines = merged(&outlines);
                    }
                    add(def, kind, &values, &name, outlines)?;
                    continue;
                };
                let layer = scene.upwards(id).find(|&it| scene.nodes[it].sort == Sort::Layer);
                let new = || Heap {
                    values: values.clone(),
                    grid: stamp.grid,
                    cells: Vec::new(),
                    shapes: BTreeMap::new(),
                };
                let heap = heaps.entry((kind, layer, values.json().to_string(), name)).or_insert_with(new);
                self.pile(heap, node, stamp, &outlines, &mut points)?;
            }
        }
        for ((kind, _, _, name), Heap { values, grid, cells, shapes }) in heaps {
            let placed = |outline: Outline| {
                outline.into_iter().map(|it| self.place(grid.transform_point3(it.extend(0.0)))).collect()
            };
            let outlines =
                around_cells(cells).into_iter().map(placed).chain(shapes.values().flat_map(|it| merged(it)));
            add(def, kind, &values, &name, outlines.collect())?;
        }
        if !low.is_empty() {
            low.dedup();
            let problem = "cannot be climbed or seen over, though low or sloped";
            self.warn(format!("{} {problem}; to see over what is low, give [[wall]] a higher band and [[fence]] the usual one", listed(low)));
        }
        Ok(())
    }

    /// Those of a node's claims that its own shapes answer.
    pub fn claims_on_shapes(&self, id: NodeId) -> Vec<Claim<'a>> {
        let (nodes, node) = (&self.scene.nodes, &self.scene.nodes[id]);
        let has_collision =
            node.children.iter().any(|&it| nodes[it].sort == Sort::Part && !nodes[it].figures.is_empty());
        // In an engine, a polygon next to a collision shape is only how the thing looks.
        let is_a_look = || {
            let near = node.parent.iter().flat_map(|&it| nodes[it].children.iter().take(16));
            self.scene.editor.is_an_engine()
                && node.body.is_none()
                && node.sort == Sort::Object
                && near.into_iter().any(|&it| nodes[it].body.is_some())
        };
        let is_answered = |claim: &Claim<'_>| {
            let kind = claim.rule.kind;
            let is_passed_through = node.is_trigger() && claim.selector.solid != Some(false)
                || claim.is_a_catch_all()
                    && node.body.is_some_and(|it| it.layers & self.stops_the_player == 0);
            let stands_for_the_tile = match node.sort {
                Sort::Part => {
                    !claim.fills_cells() || self.scene.editor.is_an_engine() && node.stamp.is_none()
                }
                _ => claim.fills_cells() || !has_collision,
            };
            kind != Kind::Bounds
                && stands_for_the_tile
                && !(kind.stops_movement() && is_passed_through)
                && (claim.is_direct() || !is_a_look())
        };
        self.roles.claims(id).iter().copied().filter(is_answered).collect()
    }

    fn pile(
        &self,
        heap: &mut Heap,
        node: &Node,
        stamp: &Stamp,
        outlines: &[Outline],
        points: &mut usize,
    ) -> Result<(), InputError> {
        if node.figures.iter().any(|it| fills_cell(it, stamp)) {
            heap.cells.extend(&stamp.cells);
            if node.figures.len() == 1 {
                return Ok(());
            }
        }
        *points += stamp.cells.len() * outlines.iter().map(Vec::len).sum::<usize>();
        limits::check(*points, limits::POINTS, "points in its shapes")?;
        for (cell, shift) in stamp.cells.iter().zip(stamp.shifts()) {
            let shift = self.scene.flat(shift) / Vec2::from(self.frame.scale);
            let shifted =
                outlines.iter().map(|outline| outline.iter().map(|&it| self.tidy(it + shift)).collect());
            heap.shapes.entry(cell.map(|it| it.div_euclid(CHUNK))).or_default().extend(shifted);
        }
        Ok(())
    }

    fn is_low_or_sloped(&self, node: &Node, outlines: &[Outline]) -> bool {
        let Some(storey) = &self.storey else { return false };
        let is_sloped = |figure: &Figure| {
            let whole = area(&hull(figure.points().iter().map(|&it| self.place(it)).collect(), 0.0));
            figure.points().len() <= 8 && area(&outlines[0]).abs() < 0.8 * whole
        };
        node.figures.iter().all(|it| it.heights()[1] < storey.floor + storey.band[1])
            || matches!(&node.figures[..], [only] if is_sloped(only))
    }

    /// In a 3D scene, fences off all that has no floor.
    pub fn fence_the_void(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let Some(storey) = &self.storey else { return Ok(()) };
        if self.scene.endless_floors.iter().any(|&it| storey.is_level(it)) {
            return Ok(());
        } else if !storey.has_ground {
            self.warn(format!("nothing solid lies under the start, so the floor is taken to be at y = {}; set floor under [space] if it is not", number(storey.floor)));
            return Ok(());
        }
        let reach = (def.player.radius + HAIR * self.diagonal) * self.frame.scale[0].abs();
        let placed =
            |outline: Outline| outline.into_iter().map(|it| self.place(Vec3::new(it.x, 0.0, it.y))).collect();
        let footing: Vec<Outline> = storey.footing(reach).map(placed).collect();
        let void = without(&[Rect::from_corners(def.bounds).corners().into()], &footing);
        add(def, Kind::Fence, &Values::default(), "the edge of the floor", void)
    }
}

fn fills_cell(figure: &Figure, stamp: &Stamp) -> bool {
    let to_cell = stamp.grid.inverse();
    let corners: Vec<_> = figure.points().iter().map(|&it| to_cell.transform_point3(it).truncate()).collect();
    let is_within = corners.iter().all(|it| Rect::around(Vec2::splat(0.5), 0.5 + 1e-9).contains(*it));
    matches!(figure, Figure::Area(_)) && is_within && (area(&corners).abs() - 1.0).abs() < 1e-9
}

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
    for mut shape in outlines.into_iter().map(|it| shape(it, name)) {
        shape.capacity = values.number("capacity").map(|it| it as u32);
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
