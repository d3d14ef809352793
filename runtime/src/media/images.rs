//! Finds and decodes a game's images, and keeps those that were shown last.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::{Component, Path};
use std::sync::Arc;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;
use gpl_abi::limits::MAX_SIDE;
use gpl_abi::manifest::{Manifest, Resource};
use gpl_abi::sprites::SpriteSheet;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use crate::host::Host;
use crate::memory::Memory;
use crate::raster::sprite::{MAX_GROWTH, Sprite};

/// The number of the image that a pixmap shows when it has no other.
const STAND_IN: i32 = 0;
/// BMP files seldom have alpha, so gpl makes magenta transparent in them.
const COLOUR_KEY: [u8; 3] = [255, 0, 255];

/// The most memory that decoded images take, unless the latest alone takes more.
const MAX_DECODED_BYTES: usize = 512 << 20;

pub(crate) struct Images<'a> {
    manifest: &'a Manifest<'a>,
    embedded: FxHashMap<&'a str, &'a [u8]>,
    host: &'a dyn Host,
    numbers: FxHashMap<String, i32>,
    /// The numbers of resources, of cels and of tile sheets, by handle and part.
    resource_numbers: FxHashMap<(i32, usize), i32>,
    /// By number. An image keeps that even while it is not decoded.
    entries: Vec<Entry<'a>>,
    decoded_bytes: usize,
    /// Counts the uses of images.
    clock: u64,
}

struct Entry<'a> {
    source: Source<'a>,
    size: (u32, u32),
    decoded: Option<Arc<Sprite>>,
    last_used: u64,
}

enum Source<'a> {
    StandIn,
    Named(String),
    /// A resource's bytes, and a colour to make transparent.
    Resource(&'a [u8], Option<[u8; 3]>),
}

impl<'a> Images<'a> {
    pub fn new(manifest: &'a Manifest, host: &'a dyn Host) -> Images<'a> {
        let mut images = Images {
            manifest,
            embedded: manifest
                .images
                .iter()
                .map(|image| (image.name.as_str(), &*image.bytes))
                .collect(),
            host,
            numbers: FxHashMap::default(),
            resource_numbers: FxHashMap::default(),
            entries: Vec::new(),
            decoded_bytes: 0,
            clock: 0,
        };
        images.add(Source::StandIn).expect("it needs no file");
        images
    }

    pub fn size(&self, number: i32) -> (u32, u32) {
        self.entries[number as usize].size
    }

    #[inline]
    pub fn sprite(&mut self, number: i32) -> &Arc<Sprite> {
        if self.entries[number as usize].decoded.is_none() {
            self.decode_again(number as usize);
        }
        self.clock += 1;
        let entry = &mut self.entries[number as usize];
        entry.last_used = self.clock;
        entry.decoded.as_ref().expect("it has been decoded")
    }

    /// The number of the named image. A bad name gets the stand-in, and is reported the first time.
    pub fn find(&mut self, name: &str, report: impl FnOnce(Fault)) -> i32 {
        if let Some(number) = self.numbers.get(name) {
            return *number;
        }
        let number = self.add(Source::Named(name.into())).map_err(report).unwrap_or(STAND_IN);
        self.numbers.insert(name.to_owned(), number);
        number
    }

    /// The number of an image that is a resource.
    pub fn find_resource(&mut self, handle: i32, bytes: &'a [u8]) -> i32 {
        self.find_part((handle, 0), || Source::Resource(bytes, None))
    }

    pub fn cel(&mut self, handle: i32, sheet: &'a SpriteSheet, picture: usize) -> &Arc<Sprite> {
        // A view's number may be another resource's handle.
        let number =
            self.find_part((!handle, picture), || Source::Resource(&sheet.pictures[picture], None));
        self.sprite(number)
    }

    /// One of the images of the map with this handle.
    pub fn tile_sheet(&mut self, handle: i32, sheet: usize) -> &Arc<Sprite> {
        let manifest = self.manifest;
        let number = self.find_part((handle, sheet), || match manifest.resource(handle) {
            Some(Resource::Map(map)) => {
                Source::Resource(&map.sheets[sheet].file, map.sheets[sheet].clear)
            }
            _ => Source::StandIn,
        });
        self.sprite(number)
    }

    #[inline(always)]
    fn find_part(&mut self, key: (i32, usize), source: impl FnOnce() -> Source<'a>) -> i32 {
        self.resource_numbers.get(&key).copied().unwrap_or_else(|| {
            let number = self.add(source()).expect("a resource cannot fail");
            self.resource_numbers.insert(key, number);
            number
        })
    }

    fn add(&mut self, source: Source<'a>) -> Result<i32, Fault> {
        let image = self.load(&source)?;
        let decoded = Some(self.make_room_for(&image));
        self.entries.push(Entry {
            source,
            size: image.dimensions(),
            decoded,
            last_used: self.clock,
        });
        Ok(self.entries.len() as i32 - 1)
    }

    /// A file that is not embedded may have gone since it was first read.
    #[cold]
    fn decode_again(&mut self, number: usize) {
        let image = self.load(&self.entries[number].source).unwrap_or_else(|_| stand_in());
        self.entries[number].decoded = Some(self.make_room_for(&image));
    }

    fn make_room_for(&mut self, image: &RgbaImage) -> Arc<Sprite> {
        let sprite = Sprite::new(image);
        self.decoded_bytes += sprite.bytes();
        self.drop_oldest();
        Arc::new(sprite)
    }

    /// Allows for the images that have grown since they were decoded.
    pub fn trim(&mut self) {
        if self.decoded_bytes > MAX_DECODED_BYTES / MAX_GROWTH {
            let decoded = self.entries.iter().filter_map(|entry| entry.decoded.as_deref());
            self.decoded_bytes = decoded.map(Sprite::bytes).sum();
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        while self.decoded_bytes > MAX_DECODED_BYTES
            && let Some(oldest) = self
                .entries
                .iter_mut()
                .filter(|entry| entry.decoded.is_some())
                .min_by_key(|entry| entry.last_used)
        {
            let freed = oldest.decoded.take().map_or(0, |sprite| sprite.bytes());
            self.decoded_bytes = self.decoded_bytes.saturating_sub(freed);
        }
    }

    fn load(&self, source: &Source) -> Result<RgbaImage, Fault> {
        match source {
            Source::StandIn => Ok(stand_in()),
            Source::Named(name) => self.load_named(name),
            Source::Resource(bytes, clear) => {
                let mut image = decode(bytes).expect("the compiler has decoded it");
                clear.iter().for_each(|colour| make_clear(&mut image, *colour));
                Ok(image)
            }
        }
    }

    fn load_named(&self, name: &str) -> Result<RgbaImage, Fault> {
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
pub(crate) fn frame_size(
    (width, height): (u32, u32),
    memory: &Memory,
    pixmap: usize,
) -> (u32, u32) {
    let side = |attribute, whole: u32| match memory.int_or_default(attribute, Shape::Pixmap, pixmap)
    {
        given @ 1.. => whole.min(given as u32),
        _ => whole,
    };
    (side(Attribute::FrameWidth, width), side(Attribute::FrameHeight, height))
}
