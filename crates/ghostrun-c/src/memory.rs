//! Reads and writes the caller's memory: results that are returned through a pointer, and arrays.
//!
//! In each function, `name` is the name of the C parameter, for error messages.

use std::mem::MaybeUninit;

use crate::status::{Failure, Fallible, GhostrunStatus};

pub fn null_pointer(name: &str) -> Failure {
    GhostrunStatus::NullPointer.because(format!("`{name}` is null"))
}

/// Returns the place for a result, or fails if the caller passed null.
pub fn require_out<'a, T>(
    name: &str,
    out: Option<&'a mut MaybeUninit<T>>,
) -> Fallible<&'a mut MaybeUninit<T>> {
    out.ok_or_else(|| null_pointer(name))
}

/// Writes the result of `make` to `out`. The pointer is checked first, so a call with a null `out` changes nothing.
pub fn write_out<T>(
    name: &str,
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Fallible<T>,
) -> Fallible {
    require_out(name, out)?.write(make()?);
    Ok(())
}

/// Borrows an array from C. The pointer may be null if `count` is 0.
///
/// # Safety
///
/// `pointer` is null, or leads to `count` items that do not change during the call.
pub unsafe fn read_array<'a, T>(name: &str, pointer: *const T, count: usize) -> Fallible<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null_pointer(name)),
        // No array is this large. The likely cause is a negative number that was cast to `size_t`.
        _ if count > isize::MAX.unsigned_abs() / size_of::<T>() => {
            Err(GhostrunStatus::OutOfRange.because(format!("`{name}` cannot have {count} items")))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

/// Writes all of `items` to an array of C's, or writes nothing and fails if they do not fit.
///
/// # Safety
///
/// `pointer` is null, or leads to room for `capacity` items.
pub unsafe fn write_array<T>(
    name: &str,
    pointer: *mut T,
    capacity: usize,
    items: impl ExactSizeIterator<Item = T>,
) -> Fallible {
    if pointer.is_null() && capacity > 0 {
        return Err(null_pointer(name));
    }
    if items.len() > capacity {
        let message = format!("`{name}` has room for {capacity}, and needs room for {}", items.len());
        return Err(GhostrunStatus::TooSmall.because(message));
    }
    // `take` keeps the writes in bounds even if an iterator misreports its length.
    for (index, item) in items.take(capacity).enumerate() {
        unsafe { pointer.add(index).write(item) };
    }
    Ok(())
}
