//! What the player does in its own way on Linux. `windows` has the same functions.

mod display;
mod gamepads;
mod gpu;
mod speaker;

use std::path::PathBuf;
use std::sync::Arc;

pub use display::watch_display;
use etcetera::BaseStrategy;
pub use gamepads::watch_gamepads;
pub use gpu::gpu_presenter;
pub use speaker::start_speaker;
use winit::window::{Window, WindowAttributes};

pub fn data_folder() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|folders| folders.data_dir())
}

pub fn window_attributes() -> WindowAttributes {
    WindowAttributes::default()
}

pub type Drawable = Arc<Window>;

pub fn drawable(window: Arc<Window>) -> Drawable {
    window
}
