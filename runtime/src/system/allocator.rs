//! The system's allocator, but running out of memory is an error message and not a signal.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

pub struct Polite;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Polite {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has promised the same.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(old, layout, size) })
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(old, layout) }
    }
}

#[inline]
fn checked(address: *mut u8) -> *mut u8 {
    if address.is_null() { give_up() } else { address }
}

/// Says that memory has run out, and ends the process. It must not allocate.
#[cold]
fn give_up() -> ! {
    let _ = std::io::stderr().write_all(b"error: there is not enough memory to go on\n");
    std::process::exit(1)
}
