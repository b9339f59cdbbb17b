//! Paths that seek or avoid other characters.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::{Character, Relationship, SocialGrid, SocialRequest, Weights};

use crate::boundary::{GhostrunStatus, call};
use crate::handles::{Handle, free, issue, with};
use crate::level::{self, GhostrunLevel};
use crate::memory::{GhostrunPoint, items, slot};
use crate::navigation::{GhostrunWay, fill_points};
use crate::options;

/// The cells that a level's player has room in, for paths that seek or avoid others. Doors count as open.
pub struct GhostrunSocialGrid {
    grid: SocialGrid,
    weights: Weights,
}

impl Handle for GhostrunSocialGrid {
    const NAME: &'static str = "grid";
}

/// Someone whom a walker has feelings about, and does not walk through.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunCharacter {
    pub at: GhostrunPoint,
    pub facing: f64,
    /// From -1, to keep out of his sight, to 1, to be seen by him.
    pub wish_to_be_seen: f64,
    /// How far from him the walker likes to be.
    pub distance: f64,
}

/// Where a walker is to go.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GhostrunTrip {
    pub from: GhostrunPoint,
    pub to: GhostrunPoint,
    /// Where he looks at first, if `has_facing`. Otherwise his first turn is free.
    pub facing: f64,
    pub has_facing: bool,
    /// Whether it must be the best path on a large grid too, which takes up to twice as long.
    pub is_exact: bool,
}

/// With cells of this size. `weights` is options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_social_grid_new(
    level: *const GhostrunLevel,
    cell: f64,
    weights: *const c_char,
    grid: Option<&mut MaybeUninit<*mut GhostrunSocialGrid>>,
) -> GhostrunStatus {
    call(|| {
        issue(grid, || {
            let weights = unsafe { options::read("weights", weights) }?;
            Ok(GhostrunSocialGrid { grid: SocialGrid::new(&level::shared(level)?, cell)?, weights })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_social_grid_free(grid: *mut GhostrunSocialGrid) -> GhostrunStatus {
    free(grid)
}

/// The centres of the cells on the cheapest way. There are none if no cells join the two ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_social_grid_path(
    grid: *mut GhostrunSocialGrid,
    trip: GhostrunTrip,
    characters: *const GhostrunCharacter,
    character_count: usize,
    points: *mut GhostrunPoint,
    capacity: usize,
    way: Option<&mut MaybeUninit<GhostrunWay>>,
) -> GhostrunStatus {
    with(grid, |it| {
        let characters = unsafe { items("characters", characters, character_count) }?.iter().map(|one| {
            Character::new(one.at.into(), one.facing, Relationship::new(one.wish_to_be_seen, one.distance))
        });
        let mut request = SocialRequest::new(trip.from.into(), trip.to.into(), characters.collect());
        (request.facing, request.exact) = (trip.has_facing.then_some(trip.facing), trip.is_exact);
        request.weights = it.weights;
        let way = slot("way", way)?.write(GhostrunWay::default());
        let Some(path) = it.grid.path(&request)? else { return Ok(()) };
        *way = GhostrunWay { length: path.length, count: path.points.len(), reaches_target: true };
        unsafe { fill_points(points, capacity, &path.points) }
    })
}
