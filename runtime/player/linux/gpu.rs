//! Presents frames through `pixels`.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gpl_runtime::draw::Canvas;
use gpl_runtime::options::{GameOptions, PresenterChoice};
use gpl_runtime::world::Settings;
use pixels::{Pixels, PixelsBuilder, ScalingMode, SurfaceTexture, wgpu};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use crate::closing;
use crate::present::{Outcome, Presenter};

pub fn gpu_presenter(
    window: &Arc<Window>,
    settings: &Settings,
    options: &GameOptions,
) -> Outcome<Box<dyn Presenter>> {
    if options.presenter == PresenterChoice::Pixels
        || options.presenter == PresenterChoice::Auto && has_real_gpu()
    {
        return Ok(Box::new(GpuPresenter::new(window, settings, !options.unpaced)?));
    }
    Err("the GPU is not wanted".into())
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
    window: Arc<Window>,
    /// It is made anew after a resize has cut a frame short.
    pixels: Option<Pixels<'static>>,
    size: Option<PhysicalSize<u32>>,
    is_pixel_art: bool,
    has_vsync: bool,
}

impl GpuPresenter {
    fn new(window: &Arc<Window>, settings: &Settings, has_vsync: bool) -> Outcome<GpuPresenter> {
        Ok(GpuPresenter {
            window: window.clone(),
            pixels: Some(open(window, (settings.width, settings.height), has_vsync)?),
            size: None,
            is_pixel_art: settings.is_pixel_art,
            has_vsync,
        })
    }

    fn fit(&self, pixels: &mut Pixels, canvas: &Canvas, size: PhysicalSize<u32>) -> Outcome<()> {
        // That mode would crop a picture that is larger than its window. It takes effect with the resize.
        let is_whole =
            self.is_pixel_art && size.width >= canvas.width && size.height >= canvas.height;
        pixels.set_scaling_mode(if is_whole {
            ScalingMode::PixelPerfect
        } else {
            ScalingMode::Fill
        });
        Ok(pixels.resize_surface(size.width, size.height)?)
    }

    /// Returns whether `pixels` can still be used. If the window changes its size meanwhile, that library tries for ever to
    /// get a surface of the old size, and only the loss of its device makes it stop.
    fn render(&self, pixels: &Pixels, size: PhysicalSize<u32>) -> Outcome<bool> {
        const PATIENCE: Duration = Duration::from_millis(50);
        let (window, device, is_given_up) =
            (&self.window, pixels.device(), &AtomicBool::new(false));
        let (at_work, done) = mpsc::channel::<()>();
        let watch = move || {
            while done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                if window.inner_size() != size && !is_given_up.swap(true, Ordering::Relaxed) {
                    device.on_uncaptured_error(Arc::new(drop));
                    device.destroy();
                }
            }
            Ok(())
        };
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| closing::while_serving(watch));
            let _until_done = at_work;
            pixels.render()
        });
        if is_given_up.load(Ordering::Relaxed) { Ok(false) } else { Ok(outcome.map(|()| true)?) }
    }
}

fn open(
    window: &Arc<Window>,
    (width, height): (u32, u32),
    has_vsync: bool,
) -> Outcome<Pixels<'static>> {
    let size = window.inner_size();
    let surface = SurfaceTexture::new(size.width.max(1), size.height.max(1), window.clone());
    Ok(PixelsBuilder::new(width, height, surface)
        .texture_format(wgpu::TextureFormat::Bgra8UnormSrgb)
        .enable_vsync(has_vsync)
        .build()?)
}

impl Presenter for GpuPresenter {
    fn present(&mut self, canvas: &Canvas, size: PhysicalSize<u32>) -> Outcome<()> {
        // The game has yet to hear of the new size, and will then draw again.
        if self.window.inner_size() != size {
            return Ok(());
        }
        let mut pixels = match self.pixels.take() {
            Some(pixels) => pixels,
            None => open(&self.window, (canvas.width, canvas.height), self.has_vsync)?,
        };
        if self.size.take() != Some(size) {
            self.fit(&mut pixels, canvas, size)?;
        }
        for (target, colour) in pixels.frame_mut().as_chunks_mut().0.iter_mut().zip(&canvas.pixels)
        {
            *target = (colour | 0xff00_0000).to_le_bytes();
        }
        let outcome = self.render(&pixels, size);
        // After a failure the surface is left alone, since its display may be gone.
        if !matches!(outcome, Ok(false)) {
            (self.pixels, self.size) = (Some(pixels), Some(size));
        }
        outcome.map(drop)
    }
}
