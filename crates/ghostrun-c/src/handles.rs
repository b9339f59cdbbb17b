//! Handles, which C holds in place of objects.
//!
//! A handle has a pointer's type, but is a serial number that is looked up in a table. No number is used twice, so a
//! handle that has been freed, or is of the wrong type, gives an error and not undefined behaviour.

use std::any::Any;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::address_table::AddressTable;
use crate::boundary::status_of;
use crate::memory::{null_pointer, require_out};
use crate::status::{Fallible, GhostrunStatus};

/// Numbers start high, because the garbage collectors of some languages refuse a pointer into the first pages of memory.
static NEXT_HANDLE: AtomicUsize = AtomicUsize::new(1 << 16);
/// Every live object. Each value is a `Mutex<T>` for some `T: Object`.
static OBJECTS: AddressTable<Arc<dyn Any + Send + Sync>> = AddressTable::new();

/// A type of object that C can hold a handle to.
pub trait Object: Send + 'static {
    /// What error messages call such a handle, which is the name of its parameter in the header.
    const NAME: &'static str;
}

/// Makes an object and writes its handle to `out`. If `make` fails, null is written.
pub fn write_handle<T: Object>(
    out: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Fallible<T>,
) -> Fallible {
    let out = require_out(T::NAME, out)?.write(std::ptr::null_mut());
    *out = register(make()?)?;
    Ok(())
}

/// Keeps an object until [`free`] is called, and returns a new handle to it.
pub fn register<T: Object>(object: T) -> Fallible<*mut T> {
    let address = NEXT_HANDLE
        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |next| next.checked_add(1))
        .map_err(|_| GhostrunStatus::Internal.because("there are no handles left"))?;
    OBJECTS.entries().insert(address, Arc::new(Mutex::new(object)));
    Ok(std::ptr::without_provenance_mut(address))
}

/// Looks up the object of a handle. The `Arc` keeps the object alive even if another thread frees the handle.
pub fn find<T: Object>(handle: *const T) -> Fallible<Arc<Mutex<T>>> {
    if handle.is_null() {
        return Err(null_pointer(T::NAME));
    }
    let object = OBJECTS.entries().get(&handle.addr()).cloned();
    let stale =
        |problem| GhostrunStatus::Stale.because(format!("the handle given as `{}` {problem}", T::NAME));
    object
        .ok_or_else(|| stale("has been freed, or never was one"))?
        .downcast()
        .map_err(|_| stale("is of another kind"))
}

/// Waits for other threads' calls on an object to end. Fails if an earlier call on the object panicked.
pub fn lock<T: Object>(object: &Mutex<T>) -> Fallible<MutexGuard<'_, T>> {
    object.lock().map_err(|_| {
        let message = format!("`{}` met a fault in an earlier call, and can only be freed", T::NAME);
        GhostrunStatus::Internal.because(message)
    })
}

/// Runs the body of an exported function on the locked object of a handle, and returns its status.
pub fn with_object<T: Object>(handle: *const T, body: impl FnOnce(&mut T) -> Fallible) -> GhostrunStatus {
    status_of(|| body(&mut *lock(&*find(handle)?)?))
}

/// Frees a handle. Null is allowed, as it is by C's `free`.
pub fn free<T: Object>(handle: *mut T) -> GhostrunStatus {
    status_of(|| {
        if !handle.is_null() {
            // The look-up refuses a handle of another type, which must not be freed.
            find(handle)?;
            OBJECTS.remove(handle.addr());
        }
        Ok(())
    })
}
