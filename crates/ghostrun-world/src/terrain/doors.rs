//! The shapes of the doors, which block movement and sight until they are opened.

use super::{Edge, Region, ShapeCompiler};
use crate::format::LevelDef;
use crate::geometry::{BoxTree, Polygon, Rect};
use crate::ids::{DeviceId, Id};
use crate::input::InputError;

/// The shapes of the doors. A door is a device, and the doors are the first devices of a level, in the file's order.
#[derive(Debug, Default)]
pub struct Doors {
    region: Region,
    edges: BoxTree<(Edge, DeviceId)>,
}

impl Doors {
    pub(super) fn new(def: &LevelDef, shapes: &mut ShapeCompiler) -> Result<Self, InputError> {
        if def.doors.is_empty() {
            return Ok(Self::default());
        }
        let region = shapes.areas("doors", &def.doors, |door| &door.area)?;
        let edges = region.polygons().chunks(1).enumerate().flat_map(|(index, area)| {
            let door = DeviceId::from_index(index);
            shapes.occluding_edges(area).into_iter().map(move |edge| (edge.extent(), (Edge::new(edge), door)))
        });
        Ok(Self { edges: BoxTree::new(edges), region })
    }

    /// Whether the level has no door.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.region.is_empty()
    }

    /// Every door, in the level file's order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = DeviceId> + Clone + use<> {
        (0..self.region.polygons().len()).map(DeviceId::from_index)
    }

    /// The areas of all the doors.
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// The area of one door.
    pub fn area_of(&self, door: DeviceId) -> &Polygon {
        &self.region.polygons()[door.index()]
    }

    /// The doors that may overlap `area`, each with its shape.
    pub fn areas_near(&self, area: Rect) -> impl Iterator<Item = (DeviceId, &Polygon)> {
        self.region.indexed_near(area).map(|(index, shape)| (DeviceId::from_index(index), shape))
    }

    /// The edges that may overlap `area`, each with the door that it belongs to.
    #[inline]
    pub fn near(&self, area: Rect) -> impl Iterator<Item = &(Edge, DeviceId)> {
        self.edges.near(area)
    }
}
