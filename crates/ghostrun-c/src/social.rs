//! Socially aware paths, which seek or avoid other characters.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ghostrun::{Character, Relationship, SocialGrid, SocialRequest, Weights};

use crate::boundary::status_of;
use crate::handles::{Object, free, with_object, write_handle};
use crate::level::{GhostrunLevel, level_of};
use crate::memory::{read_array, require_out};
use crate::mesh::{GhostrunWay, write_points};
use crate::options::read_options;
use crate::point::GhostrunPoint;
use crate::status::GhostrunStatus;

/// A grid of the cells in which a level's player fits, for paths that seek or avoid other characters.
/// Doors count as open.
pub struct GhostrunSocialGrid {
    grid: SocialGrid,
    weights: Weights,
}

impl Object for GhostrunSocialGrid {
    const NAME: &'static str = "grid";
}

/// A character that the walker seeks or avoids. Paths never pass through a character.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunCharacter {
    pub at: GhostrunPoint,
    /// The direction that the character faces, in degrees.
    pub facing: f64,
    /// From -1, if the walker wants to stay out of this character's sight, to 1, if the walker wants to be seen.
    pub wish_to_be_seen: f64,
    /// How far from this character the walker prefers to be.
    pub distance: f64,
}

impl From<&GhostrunCharacter> for Character {
    fn from(character: &GhostrunCharacter) -> Self {
        let relationship = Relationship::new(character.wish_to_be_seen, character.distance);
        Self::new(character.at.into(), character.facing, relationship)
    }
}

/// A request for a socially aware path.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GhostrunTrip {
    pub from: GhostrunPoint,
    pub to: GhostrunPoint,
    /// The direction that the walker faces at the start, in degrees.
    pub facing: f64,
    /// If false, `facing` is ignored and the first turn costs nothing.
    pub has_facing: bool,
    /// Whether the path must be the cheapest even on a large grid, which takes up to twice as long to find.
    pub is_exact: bool,
}

/// Makes a grid whose cells have sides of length `cell`. `weights` holds options, which weigh the costs of a path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ghostrun_social_grid_new(
    level: *const GhostrunLevel,
    cell: f64,
    weights: *const c_char,
    grid: Option<&mut MaybeUninit<*mut GhostrunSocialGrid>>,
) -> GhostrunStatus {
    status_of(|| {
        write_handle(grid, || {
            let weights = unsafe { read_options("weights", weights) }?;
            Ok(GhostrunSocialGrid { grid: SocialGrid::new(&level_of(level)?, cell)?, weights })
        })
    })
}

/// Frees a grid.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_social_grid_free(grid: *mut GhostrunSocialGrid) -> GhostrunStatus {
    free(grid)
}

/// Finds the cheapest path, and returns the centres of its cells. There are no points if no cells join the two ends.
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
    with_object(grid, |object| {
        let characters = unsafe { read_array("characters", characters, character_count) }?;
        let mut request =
            SocialRequest::new(trip.from.into(), trip.to.into(), characters.iter().map(Into::into).collect());
        request.facing = trip.has_facing.then_some(trip.facing);
        request.exact = trip.is_exact;
        request.weights = object.weights;
        let way = require_out("way", way)?.write(GhostrunWay::default());
        let Some(path) = object.grid.path(&request)? else { return Ok(()) };
        *way = GhostrunWay { length: path.length, count: path.points.len(), reaches_target: true };
        unsafe { write_points(points, capacity, &path.points) }
    })
}
