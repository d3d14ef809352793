//! Hands a finished frame to the window, through the GPU if there is one and plain memory if not.

use std::error::Error;
use std::num::NonZeroU32;
use std::sync::Arc;

use gpl_runtime::draw::Canvas;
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
        (_, Err(_)) => Ok(Box::new(MemoryPresenter::new(window)?)),
        (_, through_gpu) => through_gpu,
    }
}

struct MemoryPresenter {
    surface: softbuffer::Surface<Arc<Window>, system::Drawable>,
}

impl MemoryPresenter {
    fn new(window: &Arc<Window>) -> Outcome<MemoryPresenter> {
        let context = softbuffer::Context::new(window.clone())?;
        Ok(MemoryPresenter {
            surface: softbuffer::Surface::new(&context, system::drawable(window.clone()))?,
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
            scale(canvas, &mut buffer, size);
        }
        Ok(buffer.present()?)
    }
}

/// Fills a window's buffer with the nearest pixels of the picture, between black borders.
fn scale(canvas: &Canvas, buffer: &mut [u32], size: PhysicalSize<u32>) {
    let Viewport { across, down } = Viewport::new(size.into(), (canvas.width, canvas.height));
    let columns: Vec<_> =
        across.covered.clone().map(|x| across.to_game(x as f64) as usize).collect();
    let width = size.width as usize;
    let mut shown = None;
    for y in 0..size.height as usize {
        let row = down.covered.contains(&y).then(|| down.to_game(y as f64) as usize);
        let target = &mut buffer[y * width..][..width];
        match (row, std::mem::replace(&mut shown, row)) {
            (None, _) => target.fill(0),
            (row, above) if row == above => {
                buffer.copy_within((y - 1) * width..y * width, y * width)
            }
            (Some(row), _) => {
                let source = &canvas.pixels[row * canvas.width as usize..];
                target.fill(0);
                target[across.covered.clone()]
                    .iter_mut()
                    .zip(&columns)
                    .for_each(|(pixel, column)| *pixel = source[*column]);
            }
        }
    }
}
