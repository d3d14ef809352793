//! Finds and decodes the images that pixmaps name, each name once.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::{Component, Path};

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;
use gpl_abi::limits::MAX_SIDE;
use gpl_abi::manifest::EmbeddedImage;
use gpl_abi::sprites::SpriteSheet;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use crate::host::Host;
use crate::memory::Memory;
use crate::raster::sprite::Sprite;

/// The number of the image that a pixmap shows when it has no other.
const STAND_IN: i32 = 0;
/// BMP files seldom have alpha, so gpl makes magenta transparent in them.
const COLOUR_KEY: [u8; 3] = [255, 0, 255];

pub(crate) struct Images<'a> {
    embedded: FxHashMap<&'a str, &'a [u8]>,
    host: &'a dyn Host,
    numbers: FxHashMap<String, i32>,
    /// The numbers of resources and of tile sheets, by handle and sheet.
    resource_numbers: FxHashMap<(i32, usize), i32>,
    sprites: Vec<Sprite>,
}

impl<'a> Images<'a> {
    pub fn new(embedded: &'a [EmbeddedImage], host: &'a dyn Host) -> Images<'a> {
        let embedded = embedded.iter().map(|image| (image.name.as_str(), &*image.bytes)).collect();
        Images {
            embedded,
            host,
            numbers: FxHashMap::default(),
            resource_numbers: FxHashMap::default(),
            sprites: vec![Sprite::new(&stand_in())],
        }
    }

    pub fn sprite(&self, number: i32) -> &Sprite {
        &self.sprites[number as usize]
    }

    /// The number of the named image. A bad name gets the stand-in, and is reported the first time.
    pub fn find(&mut self, name: &str, report: impl FnOnce(Fault)) -> i32 {
        if let Some(number) = self.numbers.get(name) {
            return *number;
        }
        let number = match self.load(name) {
            Ok(image) => self.add(&image),
            Err(fault) => {
                report(fault);
                STAND_IN
            }
        };
        self.numbers.insert(name.to_owned(), number);
        number
    }

    /// The number of an image that a resource holds. `clear` is a colour to make transparent.
    pub fn find_resource(
        &mut self,
        handle: i32,
        sheet: usize,
        bytes: &[u8],
        clear: Option<[u8; 3]>,
    ) -> i32 {
        if let Some(number) = self.resource_numbers.get(&(handle, sheet)) {
            return *number;
        }
        let mut image = decode(bytes).expect("the compiler has decoded it");
        clear.into_iter().for_each(|colour| make_clear(&mut image, colour));
        let number = self.add(&image);
        self.resource_numbers.insert((handle, sheet), number);
        number
    }

    pub fn cel(&mut self, handle: i32, sheet: &SpriteSheet, picture: usize) -> &Sprite {
        // A view's number may be another resource's handle.
        let number = self.find_resource(!handle, picture, &sheet.pictures[picture], None);
        self.sprite(number)
    }

    fn add(&mut self, image: &RgbaImage) -> i32 {
        self.sprites.push(Sprite::new(image));
        self.sprites.len() as i32 - 1
    }

    fn load(&self, name: &str) -> Result<RgbaImage, Fault> {
        let embedded = self.embedded.get(name).map(|bytes| Cow::Borrowed(*bytes));

        let bytes = embedded
            .or_else(|| self.host.find_image(name).map(Cow::Owned))
            .ok_or_else(|| Fault::MissingImage(name.into()))?;
        decode(&bytes).map_err(|reason| Fault::UnusableImage { name: name.into(), reason })
    }
}

/// Whether the name keeps to the folder that it is looked up in.
pub fn stays_inside(name: &str) -> bool {
    Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Goes by the contents, whatever the file is called.
pub fn format(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

/// The image, or the reason that there is none.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let format = format(bytes).ok_or("it is not a BMP, PNG or JPEG file")?;
    let mut image = decode_upright(bytes, format).map_err(|error| match error {
        image::ImageError::Limits(_) => format!("it is over {MAX_SIDE} pixels wide or high"),
        _ => error.to_string(),
    })?;
    if format == ImageFormat::Bmp {
        make_clear(&mut image, COLOUR_KEY);
    }
    Ok(image)
}

fn make_clear(image: &mut RgbaImage, colour: [u8; 3]) {
    image.pixels_mut().filter(|pixel| pixel.0[..3] == colour).for_each(|pixel| pixel[3] = 0);
}

fn decode_upright(bytes: &[u8], format: ImageFormat) -> ImageResult<RgbaImage> {
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// A frame of hazard stripes, which nobody will take for their own art.
fn stand_in() -> RgbaImage {
    RgbaImage::from_fn(100, 50, |x, y| {
        let is_border = !(2..98).contains(&x) || !(2..48).contains(&y);
        Rgba(if is_border || (x + y) % 20 < 10 { [40, 40, 40, 255] } else { [250, 200, 30, 255] })
    })
}

/// The size of one frame of a pixmap's image, before scaling.
#[inline]
pub(crate) fn frame_size(sprite: &Sprite, memory: &Memory, pixmap: usize) -> (u32, u32) {
    let side = |attribute, whole: u32| match memory.int_or_default(attribute, Shape::Pixmap, pixmap)
    {
        given @ 1.. => whole.min(given as u32),
        _ => whole,
    };
    (side(Attribute::FrameWidth, sprite.width), side(Attribute::FrameHeight, sprite.height))
}
