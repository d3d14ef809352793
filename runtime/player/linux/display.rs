//! Hears that the X server has gone, at which Xlib would otherwise end the process on the spot.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use libloading::os::unix::{Library, RTLD_LAZY};

use crate::closing;

type Handler = extern "C" fn(*mut c_void) -> c_int;

static XLIB: OnceLock<Library> = OnceLock::new();

/// Call it once connected. Under Wayland there is no Xlib, and the event loop returns an error.
pub fn watch_display() {
    // SAFETY: the library is opened only if it is loaded already, so none of its code runs.
    let xlib = unsafe { Library::open(Some("libX11.so.6"), RTLD_LAZY | libc::RTLD_NOLOAD) };
    let Ok(xlib) = xlib else { return };
    let xlib = XLIB.get_or_init(|| xlib);
    // SAFETY: this is the function's signature.
    unsafe {
        if let Ok(set) = xlib.get::<extern "C" fn(Handler) -> *mut c_void>(b"XSetIOErrorHandler\0")
        {
            set(hear_of_loss);
        }
    }
}

extern "C" fn hear_of_loss(display: *mut c_void) -> c_int {
    // Xlib has locked the display for this thread, which would leave any other that uses it waiting.
    // SAFETY: this is the function's signature, and the display is the one that Xlib has passed.
    unsafe {
        if let Some(xlib) = XLIB.get()
            && let Ok(unlock) = xlib.get::<extern "C" fn(*mut c_void)>(b"XUnlockDisplay\0")
        {
            unlock(display);
        }
    }
    closing::lose_display()
}
