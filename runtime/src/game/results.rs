//! What a game writes at its ends, because a flag asks for it.

use std::io::Write;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::symbols::SymbolTable;
use super::{Code, Failure, Game};
use crate::draw::Canvas;
use crate::host::Files;
use crate::objects::Heap;
use crate::options::{GameOptions, Moment};

impl<C: Code> Game<'_, C> {
    pub(super) fn dump_symbols(&mut self, moment: Moment) {
        if self.options.dump_symbols.contains(&moment) {
            let heap @ Heap { manifest, memory, .. } = &self.world.story.heap;
            self.world
                .session
                .console
                .write(|output| SymbolTable { manifest, memory, heap }.write(output));
        }
    }

    pub(super) fn finish_recordings(&mut self) -> Result<(), Failure> {
        let GameOptions { dump_sound, record, .. } = self.options;
        let sound = dump_sound.iter().try_for_each(|path| {
            self.world
                .session
                .sound
                .output
                .finish_recording()
                .map_err(|error| cannot_write(path, error))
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
        if let Some(profile) = &self.world.session.profile {
            self.host.write_errors(&profile.table(self.world.manifest, self.clock));
        }
    }

    pub(super) fn save_pictures(&mut self) -> Result<(), Failure> {
        let GameOptions { screenshot, dump_pixels, .. } = self.options;
        if screenshot.is_none() && dump_pixels.is_none() {
            return Ok(());
        }
        self.world.measure();
        let files = self.host.files();
        let canvas = self.draw();
        if let Some(path) = screenshot {
            save(files, path, &as_png(canvas))?;
        }
        dump_pixels.as_ref().map_or(Ok(()), |path| save(files, path, &canvas.to_rgb()))
    }
}

pub fn as_png(canvas: &Canvas) -> Vec<u8> {
    let mut png = Vec::new();
    PngEncoder::new(&mut png)
        .write_image(&canvas.to_rgb(), canvas.width, canvas.height, ExtendedColorType::Rgb8)
        .expect("any window fits in a PNG");
    png
}

fn save(files: &dyn Files, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    files
        .create(path)
        .and_then(|mut file| file.write_all(bytes))
        .map_err(|error| cannot_write(path, error))
}

pub fn cannot_write(path: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::System(format!("cannot write {}: {error}", path.display()))
}
