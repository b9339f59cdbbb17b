//! What C holds in place of an object: a number in the guise of a pointer, which is never used twice.

use std::any::Any;
use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::boundary::{Checked, GhostrunStatus, call};
use crate::memory::{null_pointer, slot};

/// The garbage collectors of some languages refuse a pointer into the first pages.
static NEXT: AtomicUsize = AtomicUsize::new(1 << 16);
static OBJECTS: Table<Arc<dyn Any + Send + Sync>> = Table::new();

/// What C has been given and has not freed, by address.
pub struct Table<T>(Mutex<BTreeMap<usize, T>>);

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn entries(&self) -> MutexGuard<'_, BTreeMap<usize, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn remove(&self, address: usize) -> Option<T> {
        let mut entries = self.entries();
        let removed = entries.remove(&address);
        if entries.is_empty() {
            // This frees the last node, which a leak checker would report.
            entries.clear();
        }
        removed
    }
}

/// A kind of object that C can hold.
pub trait Handle: Send + 'static {
    const NAME: &'static str;
}

/// Makes an object and gives C its handle, or null if that fails.
pub fn issue<T: Handle>(out: Option<&mut MaybeUninit<*mut T>>, make: impl FnOnce() -> Checked<T>) -> Checked {
    let out = slot(T::NAME, out)?.write(std::ptr::null_mut());
    *out = register(make()?)?;
    Ok(())
}

pub fn register<T: Handle>(object: T) -> Checked<*mut T> {
    let address = NEXT
        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_add(1))
        .map_err(|_| GhostrunStatus::Internal.because("there are no handles left"))?;
    OBJECTS.entries().insert(address, Arc::new(Mutex::new(object)));
    Ok(std::ptr::without_provenance_mut(address))
}

/// The object outlives a call that has found it, even if another thread frees the handle.
pub fn find<T: Handle>(handle: *const T) -> Checked<Arc<Mutex<T>>> {
    if handle.is_null() {
        return Err(null_pointer(T::NAME));
    }
    let object = OBJECTS.entries().get(&handle.addr()).cloned();
    let stale = |what| GhostrunStatus::Stale.because(format!("the handle given as `{}` {what}", T::NAME));
    object
        .ok_or_else(|| stale("has been freed, or never was one"))?
        .downcast()
        .map_err(|_| stale("is of another kind"))
}

pub fn lock<T: Handle>(object: &Mutex<T>) -> Checked<MutexGuard<'_, T>> {
    let broken = |_| format!("`{}` met a fault in an earlier call, and can only be freed", T::NAME);
    object.lock().map_err(|it| GhostrunStatus::Internal.because(broken(it)))
}

/// The body of an exported function that uses one handle.
pub fn with<T: Handle>(handle: *const T, body: impl FnOnce(&mut T) -> Checked) -> GhostrunStatus {
    call(|| body(&mut *lock(&*find(handle)?)?))
}

/// Null is allowed, as it is by C's `free`.
pub fn free<T: Handle>(handle: *mut T) -> GhostrunStatus {
    call(|| if handle.is_null() { Ok(()) } else { find(handle).map(|_| drop(OBJECTS.remove(handle.addr()))) })
}
