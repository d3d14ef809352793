//! What a game writes at its ends, because a flag asks for it.

use std::path::Path;

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use super::{Code, Failure, Game};
use crate::options::{GameOptions, Moment};
use crate::symbols::SymbolTable;
use crate::world::World;

impl<C: Code> Game<'_, C> {
    pub(super) fn dump_symbols(&mut self, moment: Moment) {
        if self.options.dump_symbols.contains(&moment) {
            let World { manifest, memory, objects, console, .. } = &mut self.world;
            console.write(|output| {
                SymbolTable { manifest, memory, groups: &objects.groups }.write(output)
            });
        }
    }

    pub(super) fn save_pictures(&mut self) -> Result<(), Failure> {
        let GameOptions { screenshot, dump_pixels, .. } = self.options;
        if screenshot.is_none() && dump_pixels.is_none() {
            return Ok(());
        }
        self.world.measure();
        let canvas = self.draw();
        let rgb = canvas.to_rgb();
        if let Some(path) = screenshot {
            let mut png = Vec::new();
            PngEncoder::new(&mut png)
                .write_image(&rgb, canvas.width, canvas.height, ExtendedColorType::Rgb8)
                .expect("any window fits in a PNG");
            save(path, &png)?;
        }
        dump_pixels.as_ref().map_or(Ok(()), |path| save(path, &rgb))
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes).map_err(|error| cannot_write(path, error))
}

pub fn cannot_write(path: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::System(format!("cannot write {}: {error}", path.display()))
}
