//! Navigation meshes: shortest paths, and the doors and obstacles that change them.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};

use ghostrun::{NavMesh, ObstacleId, Point, Shape};

use crate::boundary::status_of;
use crate::crowd::GhostrunCrowd;
use crate::handles::{Object, find, free, lock, with_object, write_handle};
use crate::level::{GhostrunLevel, level_of};
use crate::memory::{read_array, require_out, write_array, write_out};
use crate::point::GhostrunPoint;
use crate::status::{Fallible, GhostrunStatus};
use crate::text::read_text;

/// A navigation mesh: the area that an agent of one radius can walk on.
pub struct GhostrunMesh(MeshOwner);

/// Where the mesh behind a handle is kept.
enum MeshOwner {
    /// The handle has a mesh of its own.
    Handle(Box<NavMesh>),
    /// The mesh is part of a crowd, which the handle keeps alive.
    Crowd(Arc<Mutex<GhostrunCrowd>>),
}

impl Object for GhostrunMesh {
    const NAME: &'static str = "mesh";
}

/// A summary of a path. The path's points are returned in a separate array.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GhostrunWay {
    pub length: f64,
    /// How many points the path has.
    pub count: usize,
    /// False if the target cannot be reached.
    pub reaches_target: bool,
}

/// Writes a path's points to the C parameter `points`.
///
/// # Safety
///
/// `points` is null, or leads to room for `capacity` items.
pub unsafe fn write_points(points: *mut GhostrunPoint, capacity: usize, path: &[Point]) -> Fallible {
    unsafe { write_array("points", points, capacity, path.iter().map(|&point| point.into())) }
}

/// Runs the body of an exported function on the mesh of a handle, wherever that mesh is kept.
fn with_mesh(mesh: *mut GhostrunMesh, body: impl FnOnce(&mut NavMesh) -> Fallible) -> GhostrunStatus {
    with_object(mesh, |GhostrunMesh(owner)| match owner {
        MeshOwner::Handle(mesh) => body(mesh),
        MeshOwner::Crowd(crowd) => body(lock(crowd)?.0.mesh()),
    })
}

/// Builds the navigation mesh of a level for an agent of this radius, with every door shut.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_new(
    level: *const GhostrunLevel,
    radius: f64,
    mesh: Option<&mut MaybeUninit<*mut GhostrunMesh>>,
) -> GhostrunStatus {
    status_of(|| {
        write_handle(mesh, || {
            let built = NavMesh::new(&level_of(level)?, radius)?;
            Ok(GhostrunMesh(MeshOwner::Handle(Box::new(built))))
        })
    })
}

/// Returns a new handle to the mesh that a crowd walks on, for changing its doors and obstacles.
/// Free both the mesh and the crowd, in any order.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_crowd_mesh(
    crowd: *mut GhostrunCrowd,
    mesh: Option<&mut MaybeUninit<*mut GhostrunMesh>>,
) -> GhostrunStatus {
    status_of(|| write_handle(mesh, || Ok(GhostrunMesh(MeshOwner::Crowd(find(crowd)?)))))
}

/// Frees a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_free(mesh: *mut GhostrunMesh) -> GhostrunStatus {
    free(mesh)
}

/// Opens or shuts the door with this id. However many changes are made, the mesh is rebuilt once, at the next query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_mesh_set_door(
    mesh: *mut GhostrunMesh,
    id: *const c_char,
    is_open: bool,
) -> GhostrunStatus {
    with_mesh(mesh, |mesh| Ok(mesh.set_door(unsafe { read_text("id", id) }?, is_open)?))
}

/// Blocks a polygon with `count` corners, and returns the obstacle's id. The outline must not cross itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_mesh_add_obstacle(
    mesh: *mut GhostrunMesh,
    corners: *const GhostrunPoint,
    count: usize,
    obstacle: Option<&mut MaybeUninit<u64>>,
) -> GhostrunStatus {
    with_mesh(mesh, |mesh| {
        let corners = unsafe { read_array("corners", corners, count) }?.iter().map(|&corner| corner.into());
        write_out("obstacle", obstacle, || Ok(mesh.add_obstacle(&Shape::polygon(corners))?.to_bits()))
    })
}

/// Removes an obstacle that ghostrun_mesh_add_obstacle() added.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_remove_obstacle(mesh: *mut GhostrunMesh, obstacle: u64) -> GhostrunStatus {
    with_mesh(mesh, |mesh| Ok(mesh.remove_obstacle(ObstacleId::from_bits(obstacle))?))
}

/// Finds the shortest path from `from` to any place within `reach` of `to`.
/// If there is no such path, the path returned ends as near to `to` as possible.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_mesh_path(
    mesh: *mut GhostrunMesh,
    from: GhostrunPoint,
    to: GhostrunPoint,
    reach: f64,
    points: *mut GhostrunPoint,
    capacity: usize,
    way: Option<&mut MaybeUninit<GhostrunWay>>,
) -> GhostrunStatus {
    with_mesh(mesh, |mesh| {
        let way = require_out("way", way)?;
        let path = mesh.path_within(from.into(), to.into(), reach)?;
        way.write(GhostrunWay {
            length: path.length,
            count: path.points.len(),
            reaches_target: path.reaches_target,
        });
        unsafe { write_points(points, capacity, &path.points) }
    })
}

/// Returns `to` if it can be reached from `from`, and otherwise the nearest place to `to` that can.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_nearest_reachable(
    mesh: *mut GhostrunMesh,
    from: GhostrunPoint,
    to: GhostrunPoint,
    place: Option<&mut MaybeUninit<GhostrunPoint>>,
) -> GhostrunStatus {
    with_mesh(mesh, |mesh| {
        write_out("place", place, || Ok(mesh.nearest_reachable(from.into(), to.into())?.into()))
    })
}

/// Returns a uniformly random place that can be reached from `from`. The same seed gives the same place.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_random_reachable(
    mesh: *mut GhostrunMesh,
    from: GhostrunPoint,
    seed: u64,
    place: Option<&mut MaybeUninit<GhostrunPoint>>,
) -> GhostrunStatus {
    with_mesh(mesh, |mesh| write_out("place", place, || Ok(mesh.random_reachable(from.into(), seed)?.into())))
}
