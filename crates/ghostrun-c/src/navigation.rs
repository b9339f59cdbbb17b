//! Shortest ways.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};

use ghostrun::{NavMesh, ObstacleId, Point, Shape};

use crate::boundary::{Checked, GhostrunStatus, call};
use crate::crowd::GhostrunCrowd;
use crate::handles::{Handle, free, issue, lock, with};
use crate::level::{self, GhostrunLevel};
use crate::memory::{GhostrunPoint, fill, give, items, slot, text};

/// The ground that an agent of one radius can walk on.
pub enum GhostrunMesh {
    Own(Box<NavMesh>),
    Of(Arc<Mutex<GhostrunCrowd>>),
}

impl Handle for GhostrunMesh {
    const NAME: &'static str = "mesh";
}

/// What is known of a way besides its points.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GhostrunWay {
    pub length: f64,
    /// Of its points.
    pub count: usize,
    pub reaches_target: bool,
}

/// # Safety
///
/// As for [`fill`].
pub unsafe fn fill_points(points: *mut GhostrunPoint, capacity: usize, found: &[Point]) -> Checked {
    unsafe { fill("points", points, capacity, found.iter().map(|&it| it.into())) }
}

fn with_mesh(mesh: *mut GhostrunMesh, body: impl FnOnce(&mut NavMesh) -> Checked) -> GhostrunStatus {
    with(mesh, |it| match it {
        GhostrunMesh::Own(mesh) => body(mesh),
        GhostrunMesh::Of(crowd) => body(lock(crowd)?.0.mesh()),
    })
}

/// With every door shut.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_new(
    level: *const GhostrunLevel,
    radius: f64,
    mesh: Option<&mut MaybeUninit<*mut GhostrunMesh>>,
) -> GhostrunStatus {
    call(|| issue(mesh, || Ok(GhostrunMesh::Own(NavMesh::new(&level::shared(level)?, radius)?.into()))))
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_free(mesh: *mut GhostrunMesh) -> GhostrunStatus {
    free(mesh)
}

/// However many changes are made, the mesh is rebuilt once, at the next question.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_mesh_set_door(
    mesh: *mut GhostrunMesh,
    id: *const c_char,
    is_open: bool,
) -> GhostrunStatus {
    with_mesh(mesh, |it| Ok(it.set_door(unsafe { text("id", id) }?, is_open)?))
}

/// Puts a polygon in the way. Its outline must not cross itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_mesh_add_obstacle(
    mesh: *mut GhostrunMesh,
    corners: *const GhostrunPoint,
    count: usize,
    obstacle: Option<&mut MaybeUninit<u64>>,
) -> GhostrunStatus {
    with_mesh(mesh, |it| {
        let corners = unsafe { items("corners", corners, count) }?.iter().map(|&corner| corner.into());
        give("obstacle", obstacle, || Ok(it.add_obstacle(&Shape::polygon(corners))?.0))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_remove_obstacle(mesh: *mut GhostrunMesh, obstacle: u64) -> GhostrunStatus {
    with_mesh(mesh, |it| Ok(it.remove_obstacle(ObstacleId(obstacle))?))
}

/// The shortest way to anywhere within `reach` of `to`. If there is none, it ends as near as can be.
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
    with_mesh(mesh, |it| {
        let (way, found) = (slot("way", way)?, it.path_within(from.into(), to.into(), reach)?);
        way.write(GhostrunWay {
            length: found.length,
            count: found.points.len(),
            reaches_target: found.reaches_target,
        });
        unsafe { fill_points(points, capacity, &found.points) }
    })
}

/// `to` itself if it can be reached from `from`, and else the nearest place that can.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_nearest_reachable(
    mesh: *mut GhostrunMesh,
    from: GhostrunPoint,
    to: GhostrunPoint,
    place: Option<&mut MaybeUninit<GhostrunPoint>>,
) -> GhostrunStatus {
    with_mesh(mesh, |it| give("place", place, || Ok(it.nearest_reachable(from.into(), to.into())?.into())))
}

/// One of the places that can be reached from `from`, all of which are as likely.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_mesh_random_reachable(
    mesh: *mut GhostrunMesh,
    from: GhostrunPoint,
    seed: u64,
    place: Option<&mut MaybeUninit<GhostrunPoint>>,
) -> GhostrunStatus {
    with_mesh(mesh, |it| give("place", place, || Ok(it.random_reachable(from.into(), seed)?.into())))
}
