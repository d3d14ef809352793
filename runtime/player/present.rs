//! Hands a finished frame to the window, through the GPU if there is one and plain memory if not.

use std::error::Error;
use std::num::NonZeroU32;
use std::sync::Arc;

use gpl_runtime::draw::Canvas;
use gpl_runtime::draw::magnify::magnify;
use gpl_runtime::input::viewport::Viewport;
use gpl_runtime::options::{GameOptions, PresenterChoice};
use gpl_runtime::world::Settings;
use winit::dpi::PhysicalSize;
use winit::window::Window;

use crate::system;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

pub trait Presenter {
    /// `size` is the window's, and is not empty.
    fn present(&mut self, canvas: &Canvas, size: PhysicalSize<u32>) -> Outcome<()>;
}

pub fn open(
    window: &Arc<Window>,
    settings: &Settings,
    options: &GameOptions,
) -> Outcome<Box<dyn Presenter>> {
    match (options.presenter, system::gpu_presenter(window, settings, options)) {
        (PresenterChoice::Pixels, Err(error)) => {
            Err(format!("`--presenter pixels` cannot be used: {error}").into())
        }
        (_, Err(_)) => Ok(Box::new(MemoryPresenter::new(window, settings.is_pixel_art)?)),
        (_, through_gpu) => through_gpu,
    }
}

struct MemoryPresenter {
    surface: softbuffer::Surface<Arc<Window>, system::Drawable>,
    is_pixel_art: bool,
}

impl MemoryPresenter {
    fn new(window: &Arc<Window>, is_pixel_art: bool) -> Outcome<MemoryPresenter> {
        let context = softbuffer::Context::new(window.clone())?;
        Ok(MemoryPresenter {
            surface: softbuffer::Surface::new(&context, system::drawable(window.clone()))?,
            is_pixel_art,
        })
    }
}

impl Presenter for MemoryPresenter {
    fn present(&mut self, canvas: &Canvas, size: PhysicalSize<u32>) -> Outcome<()> {
        self.surface
            .resize(NonZeroU32::try_from(size.width)?, NonZeroU32::try_from(size.height)?)?;
        let mut buffer = self.surface.buffer_mut()?;
        if (size.width, size.height) == (canvas.width, canvas.height) {
            buffer.copy_from_slice(&canvas.pixels);
        } else {
            let viewport =
                Viewport::new(size.into(), (canvas.width, canvas.height), self.is_pixel_art);
            magnify(canvas, &viewport, &mut buffer, size.width as usize);
        }
        Ok(buffer.present()?)
    }
}
