//! What the player does in its own way on Windows. `linux` has the same functions.

mod gamepads;
mod speaker;

use std::path::PathBuf;
use std::sync::Arc;

use etcetera::BaseStrategy;
pub use gamepads::watch_gamepads;
use gpl_runtime::options::GameOptions;
use gpl_runtime::world::Settings;
pub use speaker::start_speaker;
use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use winit::platform::windows::{
    AnyThread, IconExtWindows, WindowAttributesExtWindows, WindowBorrowExtWindows,
};
use winit::window::{Icon, Window, WindowAttributes};

use crate::present::{Outcome, Presenter};

pub fn data_folder() -> Option<PathBuf> {
    etcetera::base_strategy::Windows::new().ok().map(|folders| folders.data_dir())
}

/// It also asks for the precise timer that a window's frames need. Any wait is otherwise a multiple of 15.6 ms.
pub fn window_attributes() -> WindowAttributes {
    // SAFETY: it takes no pointer, and the request ends with the process.
    unsafe { timeBeginPeriod(1) };
    // The linker gives the executable's icon this name.
    let icon = Icon::from_resource_name("MAINICON", None).ok();
    WindowAttributes::default()
        .with_drag_and_drop(false)
        .with_taskbar_icon(icon.clone())
        .with_window_icon(icon)
}

pub type Drawable = AnyThread<Arc<Window>>;

/// winit gives a window's handle only to the thread that made it, unless it is told otherwise.
pub fn drawable(window: Arc<Window>) -> Drawable {
    // SAFETY: softbuffer only copies pixels to it, which any thread may do.
    unsafe { window.any_thread() }
}

pub fn gpu_presenter(
    _: &Arc<Window>,
    _: &Settings,
    _: &GameOptions,
) -> Outcome<Box<dyn Presenter>> {
    Err("on Windows the system itself copies the picture to the screen".into())
}

/// The game opens no console, but if it was started from one it writes there.
pub fn join_console() {
    // SAFETY: it takes no pointer, and fails harmlessly if there is no such console.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

/// A game that was double-clicked has nowhere to write why it has stopped.
pub fn show_if_unseen(message: &str) {
    let text: Vec<_> = message.encode_utf16().chain([0]).collect();
    // SAFETY: the text ends in 0, and the other pointers may be null.
    unsafe {
        if GetStdHandle(STD_ERROR_HANDLE).is_null() {
            MessageBoxW(std::ptr::null_mut(), text.as_ptr(), std::ptr::null(), MB_ICONERROR);
        }
    }
}
