//! Tests that misuse from C gives a status and a message, and never undefined behaviour.

use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use super::*;
use crate::handles::with_object;
use crate::level::*;
use crate::mesh::*;
use crate::point::GhostrunPoint;
use crate::search::*;
use crate::simulation::*;
use crate::status::GhostrunStatus::*;

#[test]
fn a_null_pointer_is_named() {
    let mut level = MaybeUninit::new(gatehouse());
    assert_fails(unsafe { ghostrun_level_new(null(), Some(&mut level)) }, NullPointer, "`json`");
    assert!(unsafe { level.assume_init() }.is_null());
    assert_fails(unsafe { ghostrun_level_new(c_string(GATEHOUSE).as_ptr(), None) }, NullPointer, "`level`");
    assert_fails(ghostrun_simulation_step(null_mut(), 0.1, 0), NullPointer, "`simulation`");
    assert_fails(ghostrun_level_guard_count(gatehouse(), None), NullPointer, "`count`");
    assert_eq!(ghostrun_level_free(null_mut()), Ok);
}

#[test]
fn text_that_is_not_utf8_is_refused_at_its_byte() {
    let status = unsafe { ghostrun_level_new(c"{\"a\xff".as_ptr(), Some(&mut MaybeUninit::uninit())) };
    assert_fails(status, BadUtf8, "`json` is not UTF-8 at byte 3");
}

#[test]
fn a_handle_is_stale_once_freed_even_after_others_are_made() {
    let level = gatehouse();
    assert_eq!(ghostrun_level_free(level), Ok);
    assert!((0..100).all(|_| gatehouse() != level));
    assert_fails(ghostrun_level_guard_count(level, Some(&mut MaybeUninit::uninit())), Stale, "freed");
    assert_fails(ghostrun_level_free(level), Stale, "freed");
}

#[test]
fn a_handle_of_another_kind_is_neither_used_nor_freed() {
    let level = gatehouse();
    assert_fails(ghostrun_simulation_step(level.cast(), 0.1, 0), Stale, "another kind");
    assert_fails(ghostrun_mesh_free(level.cast()), Stale, "another kind");
    assert_eq!(result_of(|out| ghostrun_level_guard_count(level, out)), 1);
}

#[test]
fn text_that_is_not_ours_is_not_freed() {
    let theirs = c_string("theirs");
    ghostrun_string_free(theirs.as_ptr().cast_mut());
    ghostrun_string_free(null_mut());
    assert_eq!(theirs.to_bytes(), b"theirs");
}

#[test]
fn a_panic_becomes_a_status_and_poisons_its_handle() {
    let simulation = result_of(|out| unsafe { ghostrun_simulation_new(gatehouse(), null(), out) });
    assert_fails(with_object(simulation, |_| panic!("the roof fell in")), Internal, "the roof fell in");
    assert_fails(ghostrun_simulation_step(simulation, 0.1, 0), Internal, "can only be freed");
    assert_eq!(ghostrun_simulation_free(simulation), Ok);
}

#[test]
fn an_array_that_is_too_small_is_left_alone_and_told_its_size() {
    let mesh = result_of(|out| ghostrun_mesh_new(gatehouse(), 0.0, out));
    let mut points = [GhostrunPoint::default(); 4];
    let mut way = MaybeUninit::uninit();
    let (from, to) = ([1.0, 1.0].into(), [19.0, 1.0].into());
    let status = unsafe { ghostrun_mesh_path(mesh, from, to, 0.0, points.as_mut_ptr(), 3, Some(&mut way)) };
    assert_fails(status, TooSmall, "needs room for 4");
    assert_eq!((unsafe { way.assume_init() }.count, points), (4, [GhostrunPoint::default(); 4]));
    result_of(|out| unsafe { ghostrun_mesh_path(mesh, from, to, 0.0, points.as_mut_ptr(), 4, out) });
    assert_eq!([points[0], points[3]], [from, to]);
}

#[test]
fn a_negative_count_is_refused_before_anything_is_read() {
    let mesh = result_of(|out| ghostrun_mesh_new(gatehouse(), 0.0, out));
    let corner = GhostrunPoint::default();
    let mut id = MaybeUninit::uninit();
    let status = unsafe { ghostrun_mesh_add_obstacle(mesh, &corner, usize::MAX, Some(&mut id)) };
    assert_fails(status, OutOfRange, "`corners`");
}

#[test]
fn bad_options_are_named() {
    for (options, words) in [(r#"{"objectiv": "any"}"#, "objectiv"), (r#"{"budget": -1}"#, "budget")] {
        let mut search = MaybeUninit::uninit();
        let status =
            unsafe { ghostrun_search_new(gatehouse(), c_string(options).as_ptr(), Some(&mut search)) };
        assert_fails(status, BadInput, words);
    }
}

#[test]
fn threads_share_a_handle_and_keep_their_own_errors() {
    let address = result_of(|out| unsafe { ghostrun_simulation_new(gatehouse(), null(), out) }).addr();
    // A raw pointer cannot be sent to another thread, so each thread rebuilds the handle from its number.
    let simulation = move || std::ptr::without_provenance_mut(address);
    std::thread::scope(|scope| {
        for guard in 1..=4 {
            scope.spawn(move || {
                assert_eq!(ghostrun_simulation_take_down(simulation(), guard), OutOfRange);
                (0..100).for_each(|_| assert_eq!(ghostrun_simulation_step(simulation(), 0.0625, 0), Ok));
                assert!(last_error().contains(&format!("no guard {guard}")));
            });
        }
    });
    assert_eq!(result_of(|out| ghostrun_simulation_time(simulation(), out)), 25.0);
}
