//! What a game writes at its ends, because a flag asks for it.

use std::io::{self, Write};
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

    pub(super) fn finish_recordings(&mut self) -> Result<(), Failure> {
        let GameOptions { dump_sound, record, .. } = self.options;
        let sound = dump_sound.iter().try_for_each(|path| {
            self.world.sound.finish_recording().map_err(|error| cannot_write(path, error))
        });
        let input = record.iter().zip(self.recorder.take()).try_for_each(|(path, recorder)| {
            recorder.finish().map_err(|error| cannot_write(path, error))
        });
        sound.and(input).and(self.finish_clip())
    }

    pub(super) fn finish_clip(&mut self) -> Result<(), Failure> {
        let mut clips = self.options.gif.iter().zip(self.clip.take());
        clips.try_for_each(|(path, clip)| {
            clip.finish(self.draw()).map_err(|error| cannot_write(path, error))
        })
    }

    pub(super) fn print_profile(&self) {
        if let Some(profile) = &self.world.profile {
            // If this cannot be written, there is nowhere to say so.
            let _ =
                io::stderr().write_all(profile.table(self.world.manifest, self.clock).as_bytes());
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
