//! The images that a game has made for itself.

use std::sync::Arc;

use gpl_abi::fault::Fault;
use gpl_abi::limits::{MAX_MADE_IMAGES, MAX_MADE_PIXELS, MAX_SIDE};
use rustc_hash::FxHashMap;

use crate::raster::canvas::Canvas;
use crate::raster::sprite::Sprite;
use crate::save::format;

/// A pixmap's `picture` is this while it shows the made image that its `image` names.
pub const MADE_PICTURE: i32 = -1;

/// Handles are below this, and so apart from those of resources and fonts.
const FIRST_HANDLE: i32 = -1000;

/// What is wrong with a handle that names no image here. `otherwise` is for one that never has.
pub fn misuse(handle: i32, otherwise: Fault) -> Fault {
    if handle <= FIRST_HANDLE { Fault::FreedImage } else { otherwise }
}

struct MadeImage {
    handle: i32,
    canvas: Canvas,
    /// A copy for showing, unless it has changed since one was made.
    sprite: Option<Arc<Sprite>>,
}

#[derive(Default)]
pub struct MadeImages {
    all: Vec<MadeImage>,
    positions: FxHashMap<i32, usize>,
    /// The position of the one that was changed last, which is likely to be the next too.
    latest: usize,
    pub pixel_count: usize,
    /// It goes up whenever one that has been shown changes.
    pub edit_count: u64,
}

impl MadeImages {
    pub fn check_room(&self, width: i64, height: i64) -> Result<(u32, u32), Fault> {
        let sides = 1..=i64::from(MAX_SIDE);
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Fault::BadImageSize { width, height });
        }
        let has_room = self.all.len() < MAX_MADE_IMAGES
            && self.pixel_count + (width * height) as usize <= MAX_MADE_PIXELS;
        has_room.then_some((width as u32, height as u32)).ok_or(Fault::NoRoomForImage)
    }

    /// A handle follows from the size. So an update that makes one more image does not renumber those
    /// that a save holds, unless they are of that size.
    pub fn add(&mut self, canvas: Canvas) -> i32 {
        let hash = crc32fast::hash(&(canvas.width << 16 | canvas.height).to_le_bytes());
        let mut handle = FIRST_HANDLE - (hash >> 2) as i32;
        while self.positions.contains_key(&handle) {
            handle -= 1;
        }
        self.put(handle, canvas);
        handle
    }

    fn put(&mut self, handle: i32, canvas: Canvas) {
        let _ = self.remove(handle);
        self.pixel_count += canvas.pixels.len();
        self.positions.insert(handle, self.all.len());
        self.all.push(MadeImage { handle, canvas, sprite: None });
        self.edit_count += 1;
    }

    pub fn remove(&mut self, handle: i32) -> Result<(), Fault> {
        let position = self.positions.remove(&handle).ok_or(misuse(handle, Fault::NotMadeImage))?;
        self.pixel_count -= self.all.swap_remove(position).canvas.pixels.len();
        self.positions.extend(self.all.get(position).map(|moved| (moved.handle, position)));
        self.edit_count += 1;
        Ok(())
    }

    #[inline]
    pub fn get(&self, handle: i32) -> Option<&Canvas> {
        Some(&self.all[*self.positions.get(&handle)?].canvas)
    }

    pub fn get_mut(&mut self, handle: i32) -> Result<&mut Canvas, Fault> {
        self.latest = *self.positions.get(&handle).ok_or(misuse(handle, Fault::NotMadeImage))?;
        let image = &mut self.all[self.latest];
        self.edit_count += u64::from(image.sprite.take().is_some());
        Ok(&mut image.canvas)
    }

    /// The image that was changed last, if it has this handle and nothing needs to hear of a further change.
    #[inline]
    pub fn being_changed(&mut self, handle: i32) -> Option<&mut Canvas> {
        let image = self.all.get_mut(self.latest)?;
        (image.handle == handle && image.sprite.is_none()).then_some(&mut image.canvas)
    }

    /// Returns it as it is now, and how many bytes it took to copy it for that.
    pub fn sprite(&mut self, handle: i32) -> Option<(&Arc<Sprite>, usize)> {
        let MadeImage { canvas, sprite, .. } = &mut self.all[*self.positions.get(&handle)?];
        let copied = if sprite.is_none() { size_of_val(&*canvas.pixels) } else { 0 };
        Some((sprite.get_or_insert_with(|| Arc::new(Sprite::of_canvas(canvas))), copied))
    }

    pub fn capture(&self) -> Vec<format::Image> {
        let capture = |MadeImage { handle, canvas, .. }: &MadeImage| format::Image {
            handle: *handle,
            width: canvas.width,
            height: canvas.height,
            pixels: format::runs(&canvas.pixels, |pixel| *pixel),
        };
        let mut images: Vec<_> = self.all.iter().map(capture).collect();
        images.sort_unstable_by_key(|image| image.handle);
        images
    }

    /// Any others that the new start has made stay, since an update may have added them.
    pub fn restore(&mut self, saved: &[format::Image]) -> Result<(), String> {
        saved.iter().for_each(|image| _ = self.remove(image.handle));
        for &format::Image { handle, width, height, ref pixels } in saved {
            if handle > FIRST_HANDLE
                || self.check_room(width.into(), height.into()).is_err()
                || format::count(pixels) != (width * height) as usize
            {
                return Err(format::damaged());
            }
            self.put(
                handle,
                Canvas {
                    width,
                    height,
                    pixels: format::elements(pixels).copied().collect(),
                    has_alpha: true,
                },
            );
        }
        Ok(())
    }

    /// Takes those that an edited program makes differently as it starts.
    pub fn take_edits(&mut self, before: &MadeImages, after: &MadeImages) {
        for image in
            after.all.iter().filter(|image| before.get(image.handle) != Some(&image.canvas))
        {
            self.put(image.handle, image.canvas.clone());
        }
    }
}
