//! Hands a finished frame to the window, through the GPU if there is one and plain memory if not.

use std::error::Error;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use gpl_runtime::draw::Canvas;
use gpl_runtime::options::{GameOptions, PresenterChoice};
use gpl_runtime::settings::Settings;
use gpl_runtime::viewport::Viewport;
use pixels::{Pixels, PixelsBuilder, ScalingMode, SurfaceTexture, wgpu};
use winit::dpi::PhysicalSize;
use winit::window::Window;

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
    let through_gpu = || GpuPresenter::new(window, settings, !options.unpaced);
    match options.presenter {
        PresenterChoice::Pixels => match through_gpu() {
            Ok(presenter) => Ok(Box::new(presenter)),
            Err(error) => Err(format!("`--presenter pixels` needs a GPU driver: {error}").into()),
        },
        PresenterChoice::Auto
            if has_real_gpu()
                && let Ok(presenter) = through_gpu() =>
        {
            Ok(Box::new(presenter))
        }
        _ => Ok(Box::new(MemoryPresenter::new(window)?)),
    }
}

/// A GPU that is emulated in software takes thirty times as long as no GPU at all.
fn has_real_gpu() -> bool {
    // Asking loads every graphics driver, which is slow, and noisy on a machine with no device.
    if !["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|device| Path::new(device).exists()) {
        return false;
    }
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()));
    adapter.is_ok_and(|adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu)
}

struct GpuPresenter {
    pixels: Pixels<'static>,
    size: Option<PhysicalSize<u32>>,
}

impl GpuPresenter {
    fn new(window: &Arc<Window>, settings: &Settings, vsync: bool) -> Outcome<GpuPresenter> {
        let size = window.inner_size();
        let surface = SurfaceTexture::new(size.width.max(1), size.height.max(1), window.clone());
        let mut pixels = PixelsBuilder::new(settings.width, settings.height, surface)
            .texture_format(wgpu::TextureFormat::Bgra8UnormSrgb)
            .enable_vsync(vsync)
            .build()?;
        pixels.set_scaling_mode(ScalingMode::Fill);
        // The new mode takes effect with the first resize.
        Ok(GpuPresenter { pixels, size: None })
    }
}

impl Presenter for GpuPresenter {
    fn present(&mut self, canvas: &Canvas, size: PhysicalSize<u32>) -> Outcome<()> {
        if self.size.replace(size) != Some(size) {
            self.pixels.resize_surface(size.width, size.height)?;
        }
        for (target, colour) in
            self.pixels.frame_mut().as_chunks_mut().0.iter_mut().zip(&canvas.pixels)
        {
            *target = (colour | 0xff00_0000).to_le_bytes();
        }
        Ok(self.pixels.render()?)
    }
}

struct MemoryPresenter {
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
}

impl MemoryPresenter {
    fn new(window: &Arc<Window>) -> Outcome<MemoryPresenter> {
        let context = softbuffer::Context::new(window.clone())?;
        Ok(MemoryPresenter { surface: softbuffer::Surface::new(&context, window.clone())? })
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
    buffer.fill(0);
    for y in down.covered.clone() {
        let source = &canvas.pixels[down.to_game(y as f64) as usize * canvas.width as usize..];
        let target = &mut buffer[y * size.width as usize..][across.covered.clone()];
        target.iter_mut().zip(&columns).for_each(|(pixel, column)| *pixel = source[*column]);
    }
}
