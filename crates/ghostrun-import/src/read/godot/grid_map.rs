//! Reads Godot's `GridMap`, with the collision shapes of its mesh library.

use std::collections::BTreeMap;

use ghostrun_world::InputError;

use super::poses::transform_3d;
use super::variant::{Entries, Variant};
use super::{Reader, shapes};
use crate::limits;
use crate::scene::{Figure, Node, NodeId, NodeType, Pose, Unreadable, Vec3};

/// The 24 ways in which an item can be turned, in Godot's order. Each gives the axes on which the item's x and
/// y lie, where 1 is x, 2 is y and 3 is z.
#[rustfmt::skip]
const ORIENTATIONS: [[i8; 2]; 24] = [
    [1, 2], [2, -1], [-1, -2], [-2, 1], [1, 3], [2, 3], [-1, 3], [-2, 3],
    [1, -2], [2, 1], [-1, 2], [-2, -1], [1, -3], [2, -3], [-1, -3], [-2, -3],
    [-3, 2], [-3, -1], [-3, -2], [-3, 1], [3, -2], [3, 1], [3, 2], [3, -1],
];

impl Reader<'_> {
    /// Adds one collider for each item of the library that the grid map `id` uses.
    pub fn add_grid_map(&mut self, id: NodeId, properties: &Entries) -> Result<(), InputError> {
        let Some(library) = properties.get("mesh_library").resource() else { return Ok(()) };
        let library = self.project.open(library)?;
        let mut points = 0;
        for (item, poses) in cells(properties) {
            let found = match &library {
                Ok(library) => self.item(&library.properties, item)?,
                Err(cause) => Err(cause.clone()),
            };
            let (name, figures) = match found {
                Ok(found) => found,
                Err(cause) => {
                    self.scene.nodes[id].unreadable = Some(Unreadable::Contents(cause));
                    continue;
                }
            };
            points += poses.len() * figures.iter().map(|figure| figure.points().len()).sum::<usize>();
            limits::check(points, limits::MAX_POINTS, "points in its shapes")?;
            let map = &self.scene.nodes[id];
            let placed =
                |&pose: &Pose| figures.iter().map(move |figure| figure.clone().placed(map.pose * pose));
            let collider = Node {
                pose: map.pose,
                figures: poses.iter().flat_map(placed).collect(),
                body: map.body,
                physics_layers: map.physics_layers.clone(),
                tile_ids: vec![item.to_string(), name],
                ..Node::new(NodeType::Collider, "")
            };
            self.scene.add(id, collider)?;
        }
        Ok(())
    }

    /// The name and the figures of one item of a mesh library. The inner error says why they cannot be read.
    fn item(
        &mut self,
        library: &Entries,
        item: u16,
    ) -> Result<Result<(String, Vec<Figure>), String>, InputError> {
        let mut figures = Vec::new();
        // The list holds each shape, and then its transform.
        for pair in library.get(&format!("item/{item}/shapes")).items().chunks(2) {
            let Variant::Resource(shape) = &pair[0] else { continue };
            let pose = pair.get(1).and_then(transform_3d).unwrap_or_default();
            match self.project.open(shape)?.and_then(|shape| shapes::of_resource(&shape)) {
                Ok(own) => figures.extend(own.into_iter().map(|figure| figure.placed(pose))),
                Err(cause) => return Ok(Err(cause)),
            }
        }
        Ok(Ok((library.get(&format!("item/{item}/name")).text().into(), figures)))
    }
}

/// The local poses of the cells that hold each item. A cell is three 32-bit numbers. The first two hold its x,
/// y and z in 16 bits each, and the third holds the item in 16 bits and then the orientation in 5.
fn cells(properties: &Entries) -> BTreeMap<u16, Vec<Pose>> {
    let size = Vec3::from(properties.vector("cell_size", [2.0; 3]));
    let scale = properties.number("cell_scale", 1.0);
    let centring =
        ["x", "y", "z"].map(|axis| f64::from(properties.flag(&format!("cell_center_{axis}"), true)));
    let axis = |code: i8| Vec3::AXES[usize::from(code.unsigned_abs()) - 1] * f64::from(code.signum());
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for numbers in properties.get("data").member("cells").numbers().as_chunks::<3>().0 {
        let [xy, z, contents] = numbers.map(|number| number as i64);
        let cell = Vec3::from([xy, xy >> 16, z].map(|bits| f64::from(bits as i16)));
        let [x, y] = ORIENTATIONS.get((contents >> 16 & 31) as usize).unwrap_or(&ORIENTATIONS[0]).map(axis);
        let origin = (cell + Vec3::from(centring) / 2.0) * size;
        let pose = Pose::from_cols(x * scale, y * scale, x.cross(y) * scale, origin);
        cells.entry(contents as u16).or_default().push(pose);
    }
    cells
}
