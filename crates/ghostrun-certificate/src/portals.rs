//! Checks that a layer lists every way out of a cell.

use std::collections::HashMap;

use glam::DVec2;

use crate::cells::Cells;
use crate::geometry::{Segment, extent, gap_between, part, sides, within, without};
use crate::guard::World;
use crate::layer::Layer;
use crate::terrain::polygon;

/// The length of border that a layer has left out so far, in each square with sides of 4ε.
///
/// Two cells that share only a corner need no portal, since those that share sides lead round it. So a little may be left
/// out in any one place, but far less than the narrowest gap.
#[derive(Default)]
pub struct Unlisted(HashMap<[i64; 2], f64>);

impl Unlisted {
    /// Adds the borders of `cell` that are neither shut nor on a listed portal. Returns whether they are negligible.
    pub fn add(
        &mut self,
        world: &World<'_>,
        cells: &Cells,
        layer: &Layer<'_>,
        cell: usize,
        tolerance: f64,
    ) -> bool {
        let (outline, terrain) = (&cells.outlines[cell], world.terrain);
        let barriers = barriers_near(world, layer, outline);
        let borders =
            sides(outline).flat_map(|side| cells.touched_by(side)).filter(|&(other, _)| other != cell);
        let mut pieces = borders.flat_map(|(other, border)| {
            let leads_there =
                |&&it: &&usize| [layer.file.portals[it].0, layer.file.portals[it].1].contains(&other);
            let listed =
                layer.portals_of(cell).iter().filter(leads_there).map(|&it| (layer.portal(it), tolerance));
            let known = barriers.iter().copied().chain(listed);
            let known = known.filter_map(|(segment, gap)| within(border, segment, gap));
            without([0.0, 1.0], known).into_iter().map(move |span| part(border, span))
        });
        pieces.all(|[from, to]| {
            let square = (from / (4.0 * terrain.epsilon)).floor().to_array().map(|it| it as i64);
            let total = self.0.entry(square).or_default();
            *total += from.distance(to);
            *total <= terrain.epsilon / 16.0 + 32.0 * terrain.touch
        })
    }
}

/// The segments near `outline` that the player cannot cross, each with the distance that he must keep.
fn barriers_near(world: &World<'_>, layer: &Layer<'_>, outline: &[DVec2]) -> Vec<(Segment, f64)> {
    let (level, terrain) = (world.level, world.terrain);
    let door_clearance = terrain.clearance.max(terrain.epsilon);
    let around = extent(outline, door_clearance);
    let mut barriers: Vec<_> =
        terrain.solid.near(around).into_iter().map(|&edge| (edge, terrain.clearance)).collect();
    let shut = terrain
        .doors
        .near(around)
        .into_iter()
        .filter(|(_, door)| layer.past.unused.contains(level.doors[*door].id.as_str()));
    barriers.extend(shut.map(|&(edge, _)| (edge, door_clearance)));
    // A player who cannot crouch cannot step onto a noisy floor where a guard always hears that.
    for floor in
        level.noisy_floors.iter().filter(|_| level.player.crouch_speed.is_none() && terrain.floors.is_empty())
    {
        let listeners = layer
            .past
            .unlured
            .iter()
            .filter(|&&guard| world.guards[guard].hears && world.guards[guard].meter.is_none());
        let edges: Vec<_> = sides(&polygon(&floor.area, terrain.origin))
            .filter(|edge| gap_between(extent(edge, 0.0), around) == 0.0)
            .collect();
        for paths in
            listeners.filter(|_| !edges.is_empty()).map(|&guard| world.paths(guard, layer.clock.since))
        {
            let is_heard = |edge: &&Segment| {
                edge.iter()
                    .all(|end| paths.as_flattened().iter().all(|ear| ear.distance(*end) < floor.earshot))
            };
            barriers.extend(
                edges.iter().filter(is_heard).map(|&edge| (edge, terrain.epsilon / 100.0 + terrain.touch)),
            );
        }
    }
    barriers
}
