//! Text, arrays and results in the caller's memory. Nothing else follows a pointer from C.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use ghostrun::Point;

use crate::boundary::{Checked, Failure, GhostrunStatus};
use crate::handles::Table;

static STRINGS: Table<Vec<u8>> = Table::new();

/// A place in a level.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GhostrunPoint {
    pub x: f64,
    pub y: f64,
}

impl From<Point> for GhostrunPoint {
    fn from([x, y]: Point) -> Self {
        Self { x, y }
    }
}

impl From<GhostrunPoint> for Point {
    fn from(point: GhostrunPoint) -> Self {
        [point.x, point.y]
    }
}

pub fn null_pointer(name: &str) -> Failure {
    GhostrunStatus::NullPointer.because(format!("`{name}` is null"))
}

pub fn slot<'a, T>(name: &str, out: Option<&'a mut MaybeUninit<T>>) -> Checked<&'a mut MaybeUninit<T>> {
    out.ok_or_else(|| null_pointer(name))
}

/// The pointer is checked first, so that a call with nowhere to put its result does nothing.
pub fn give<T>(name: &str, out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Checked<T>) -> Checked {
    slot(name, out)?.write(make()?);
    Ok(())
}

/// It gives null if `make` fails.
pub fn give_text(
    name: &str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
    make: impl FnOnce() -> Checked<String>,
) -> Checked {
    let out = slot(name, out)?.write(std::ptr::null_mut());
    *out = lend(&make()?);
    Ok(())
}

/// Until `ghostrun_string_free`.
pub fn lend(text: &str) -> *mut c_char {
    let mut bytes = c_string(text).into_bytes_with_nul();
    let pointer = bytes.as_mut_ptr();
    STRINGS.entries().insert(pointer.addr(), bytes);
    pointer.cast()
}

/// A 0 within it, as an id may have, would cut it short.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Frees text that ghostrun gave. It ignores null, and any pointer that is not to such text.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_string_free(text: *mut c_char) {
    STRINGS.remove(text.addr());
}

/// # Safety
///
/// `pointer` is null, or leads to bytes that end with a 0 and stay as they are during the call.
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Checked<&'a str> {
    if pointer.is_null() {
        return Err(null_pointer(name));
    }
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|error| {
        GhostrunStatus::BadUtf8.because(format!("`{name}` is not UTF-8 at byte {}", error.valid_up_to()))
    })
}

/// # Safety
///
/// `pointer` is null, or leads to `count` items that stay as they are during the call.
pub unsafe fn items<'a, T>(name: &str, pointer: *const T, count: usize) -> Checked<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null_pointer(name)),
        // As when it was negative.
        _ if count > isize::MAX.unsigned_abs() / size_of::<T>() => {
            Err(GhostrunStatus::OutOfRange.because(format!("`{name}` cannot have {count} items")))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

/// # Safety
///
/// `pointer` is null, or leads to room for `capacity` items.
pub unsafe fn fill<T>(
    name: &str,
    pointer: *mut T,
    capacity: usize,
    items: impl ExactSizeIterator<Item = T>,
) -> Checked {
    if pointer.is_null() && capacity > 0 {
        return Err(null_pointer(name));
    }
    if items.len() > capacity {
        let message = format!("`{name}` has room for {capacity}, and needs room for {}", items.len());
        return Err(GhostrunStatus::TooSmall.because(message));
    }
    (0..capacity).zip(items).for_each(|(index, item)| unsafe { pointer.add(index).write(item) });
    Ok(())
}
