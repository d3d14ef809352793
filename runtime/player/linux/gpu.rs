//! Presents frames through `pixels`.

use std::path::Path;
use std::sync::Arc;

use gpl_runtime::draw::Canvas;
use gpl_runtime::options::{GameOptions, PresenterChoice};
use gpl_runtime::world::Settings;
use pixels::{Pixels, PixelsBuilder, ScalingMode, SurfaceTexture, wgpu};
use winit::dpi::PhysicalSize;
use winit::window::Window;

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
    pixels: Pixels<'static>,
    size: Option<PhysicalSize<u32>>,
    is_pixel_art: bool,
}

impl GpuPresenter {
    fn new(window: &Arc<Window>, settings: &Settings, vsync: bool) -> Outcome<GpuPresenter> {
        let size = window.inner_size();
        let surface = SurfaceTexture::new(size.width.max(1), size.height.max(1), window.clone());
        let pixels = PixelsBuilder::new(settings.width, settings.height, surface)
            .texture_format(wgpu::TextureFormat::Bgra8UnormSrgb)
            .enable_vsync(vsync)
            .build()?;
        Ok(GpuPresenter { pixels, size: None, is_pixel_art: settings.is_pixel_art })
    }
}

impl Presenter for GpuPresenter {
    fn present(&mut self, canvas: &Canvas, size: PhysicalSize<u32>) -> Outcome<()> {
        if self.size.replace(size) != Some(size) {
            // That mode would crop a picture that is larger than its window. It takes effect with the resize.
            let is_whole =
                self.is_pixel_art && size.width >= canvas.width && size.height >= canvas.height;
            self.pixels.set_scaling_mode(if is_whole {
                ScalingMode::PixelPerfect
            } else {
                ScalingMode::Fill
            });
            self.pixels.resize_surface(size.width, size.height)?;
        }
        for (target, colour) in
            self.pixels.frame_mut().as_chunks_mut().0.iter_mut().zip(&canvas.pixels)
        {
            *target = (colour | 0xff00_0000).to_le_bytes();
        }
        // `pixels` tries for ever to get back a surface that is lost, or whose window has just changed its size.
        Ok(self.pixels.render()?)
    }
}
