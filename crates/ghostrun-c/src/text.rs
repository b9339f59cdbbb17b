//! Passes text between C and Rust. In C it is UTF-8 that ends with a 0.
//!
//! In each function, `name` is the name of the C parameter, for error messages.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::address_table::AddressTable;
use crate::memory::{null_pointer, require_out};
use crate::status::{Fallible, GhostrunStatus};

/// The bytes of each string that C has been given and has not freed.
static STRINGS: AddressTable<Vec<u8>> = AddressTable::new();

/// Borrows text from C.
///
/// # Safety
///
/// `pointer` is null, or leads to bytes that end with a 0 and do not change during the call.
pub unsafe fn read_text<'a>(name: &str, pointer: *const c_char) -> Fallible<&'a str> {
    if pointer.is_null() {
        return Err(null_pointer(name));
    }
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|error| {
        GhostrunStatus::BadUtf8.because(format!("`{name}` is not UTF-8 at byte {}", error.valid_up_to()))
    })
}

/// Writes a pointer to the text from `make` to `out`, for C to free. If `make` fails, null is written.
pub fn write_text(
    name: &str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
    make: impl FnOnce() -> Fallible<String>,
) -> Fallible {
    let out = require_out(name, out)?.write(std::ptr::null_mut());
    *out = allocate_text(&make()?);
    Ok(())
}

/// Returns a copy of `text` that lasts until C passes it to `ghostrun_string_free`.
pub fn allocate_text(text: &str) -> *mut c_char {
    let mut bytes = c_string(text).into_bytes_with_nul();
    let pointer = bytes.as_mut_ptr();
    STRINGS.entries().insert(pointer.addr(), bytes);
    pointer.cast()
}

/// Converts text for C. An id in a level may contain a 0, at which C would stop reading, so each 0 becomes U+FFFD.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Frees text that ghostrun returned. Null is ignored, and so is any pointer that does not lead to such text.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_string_free(text: *mut c_char) {
    STRINGS.remove(text.addr());
}
