//! Counts what a script's thread allocates. Rhai's own size limits miss closures, and make `push` quadratic.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::{AtomicI32, Ordering};

/// Past this, the sandbox ends the script between two operations.
pub(super) const SOFT_LIMIT: isize = 160 << 20;
/// One operation, such as padding a string, can ask for any amount. Past this, the process ends.
const HARD_LIMIT: isize = 384 << 20;

static ABORT_STATUS: AtomicI32 = AtomicI32::new(2);

thread_local! {
    /// The bytes that the running script holds, and what to say if it must be stopped.
    static METER: Cell<Option<(isize, *const str)>> = const { Cell::new(None) };
}

/// The system allocator, with a meter for scripts. Without it as the global allocator, their memory has no limit.
pub struct CountingAllocator;

/// Sets the exit status for a script that overruns its memory in a single operation.
pub fn set_abort_status(status: i32) {
    ABORT_STATUS.store(status, Ordering::Relaxed);
}

/// Runs `script` with the meter on. `last_words` are printed if the process has to end.
pub(super) fn metered<T>(last_words: &str, script: impl FnOnce() -> T) -> T {
    struct Off;

    impl Drop for Off {
        fn drop(&mut self) {
            METER.set(None);
        }
    }

    let _off = Off;
    METER.set(Some((0, last_words)));
    script()
}

pub(super) fn held_bytes() -> isize {
    METER.get().map_or(0, |(held, _)| held)
}

#[inline]
fn count(change: isize) {
    let Some((held, last_words)) = METER.get() else { return };
    let held = held.saturating_add(change);
    METER.set((held <= HARD_LIMIT).then_some((held, last_words)));
    if held > HARD_LIMIT {
        // SAFETY: `metered` borrows the text for as long as the meter is on.
        let _ = std::io::stderr().write_all(unsafe { &*last_words }.as_bytes());
        std::process::exit(ABORT_STATUS.load(Ordering::Relaxed));
    }
}

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, new_size) }
    }
}
