//! The guards' cones as coloured triangles, for a mesh that the add-on draws.

use ghostrun::{GuardState, GuardStatus, Point, Simulation};
use godot::prelude::*;

use crate::space::Space;
use crate::values::or_logged;

/// The fraction of a cone's opacity that is left at its far edge.
const FAR_OPACITY: f32 = 0.45;

/// The last triangles of each guard, by his index. Most guards stand still most of the time.
#[derive(Default)]
pub struct Cones(Vec<CachedCone>);

#[derive(Default)]
struct CachedCone {
    /// The guard's position and facing, and the number of open doors, when the triangles were made. In the add-on a
    /// door never shuts, so the number says which are open.
    key: Option<(Point, f64, usize)>,
    /// The first corner of each triangle is the guard's eye.
    triangles: Vec<[Vector2; 3]>,
}

impl Cones {
    /// The corners of the triangles of `guards`, in the plane of x and y, and the colour of each corner. A cone's
    /// colour goes from `calm` to `alarmed` with its guard's meter and state.
    pub fn mesh(
        &mut self,
        simulation: &Simulation,
        space: Space,
        guards: impl Iterator<Item = GuardStatus>,
        [calm, alarmed]: [Color; 2],
    ) -> (PackedVector3Array, PackedColorArray) {
        self.0.resize_with(simulation.guards().len(), CachedCone::default);
        let open_doors = simulation.open_doors().count();
        let (mut corners, mut colours) = (Vec::new(), Vec::new());
        for guard in guards.filter(|guard| guard.state != GuardState::Down) {
            let cone = &mut self.0[guard.id.index()];
            let key = Some((guard.at, guard.facing, open_doors));
            if cone.key != key {
                *cone = CachedCone { key, triangles: triangles(simulation, space, &guard) };
            }
            let alertness = match guard.state {
                GuardState::Idle | GuardState::Patrol | GuardState::Return => 0.0,
                GuardState::Chase | GuardState::Attack => 1.0,
                _ => 0.5,
            };
            let near = calm.lerp(alarmed, guard.meter.max(alertness));
            let far = near.with_alpha(near.a * FAR_OPACITY);
            corners.extend(
                cone.triangles.as_flattened().iter().map(|corner| Vector3::new(corner.x, corner.y, 0.0)),
            );
            colours.extend(cone.triangles.iter().flat_map(|_| [near, far, far]));
        }
        (corners.into(), colours.into())
    }
}

fn triangles(simulation: &Simulation, space: Space, guard: &GuardStatus) -> Vec<[Vector2; 3]> {
    let outlines = or_logged(simulation.cone_outlines(guard.id));
    let sides = outlines.iter().flat_map(|outline| outline.windows(2));
    sides.map(|side| [guard.at, side[0], side[1]].map(|corner| space.to_scene(corner))).collect()
}
