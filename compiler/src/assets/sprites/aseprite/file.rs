//! Reads the chunks of an Aseprite file that bear on its pictures. Its numbers are all little-endian.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub const DAMAGED: &str = "it is truncated or damaged";

#[derive(Default)]
pub struct File<'a> {
    pub width: u32,
    pub height: u32,
    /// How wide and high a pixel is, in lowest terms.
    pub pixel_shape: (u32, u32),
    /// 4 for colours, 2 for greys and 1 for indices into a palette.
    pub pixel_bytes: usize,
    pub clear_index: u8,
    has_layer_opacity: bool,
    /// Whether a group is put together by itself, and has an opacity and a blend mode of its own.
    pub composes_groups: bool,
    /// From the back to the front, with each group before its members.
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag>,
    /// The pivots of the slices, each with the first frame that it holds for.
    pub pivots: Vec<(u32, (i16, i16))>,
    pub tile_sets: BTreeMap<u32, TileSet<'a>>,
    /// Whether it has a colour profile other than sRGB.
    pub has_own_colours: bool,
    /// Aseprite also writes palettes in its old form, for old readers.
    has_new_palette: bool,
}

pub struct Layer {
    pub name: String,
    pub is_group: bool,
    /// How many groups it is in.
    pub depth: u16,
    /// A reference layer is only a guide for the artist, and so is not.
    pub is_shown: bool,
    pub is_background: bool,
    pub blend_mode: u16,
    pub opacity: u8,
    pub tile_set: Option<u32>,
}

#[derive(Default)]
pub struct Frame<'a> {
    pub milliseconds: u16,
    /// By layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
    /// The entries of the palette that change here.
    pub colours: Vec<(u8, [u8; 4])>,
}

#[derive(Clone, Copy)]
pub struct Cel<'a> {
    pub corner: (i16, i16),
    pub opacity: u8,
    /// By how many layers it is moved to the front.
    pub z_index: i16,
    /// In pixels, or else in tiles.
    pub size: (u16, u16),
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Plain(&'a [u8]),
    Compressed(&'a [u8]),
    /// The masks pick out a tile's number, and its flips across, down and about the diagonal.
    Tiles {
        compressed: &'a [u8],
        masks: [u32; 4],
    },
}

pub struct TileSet<'a> {
    pub size: (u16, u16),
    pub count: u32,
    /// The tiles, one below another. There are none if they are in another file.
    pub compressed: Option<&'a [u8]>,
}

pub struct Tag {
    pub name: String,
    pub frames: RangeInclusive<usize>,
    pub is_reversed: bool,
    pub comes_back: bool,
    /// With 0 it goes on for ever.
    pub repeats: u16,
}

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<File<'a>, &'static str> {
        let (mut bytes, mut file) = (Bytes(bytes), File::default());
        let frame_count = file.read_header(Bytes(bytes.take(128)?))?;
        for _ in 0..frame_count {
            file.read_frame(bytes.sized()?)?;
        }
        Ok(file)
    }

    fn read_header(&mut self, mut bytes: Bytes) -> Read<u16> {
        let frame_count = bytes.skip(6)?.word()?;
        (self.width, self.height) = (bytes.word()?.into(), bytes.word()?.into());
        let bits @ (8 | 16 | 32) = bytes.word()? else { return Err(DAMAGED) };
        self.pixel_bytes = usize::from(bits / 8);
        let flags = bytes.long()?;
        (self.has_layer_opacity, self.composes_groups) = (flags & 1 != 0, flags & 2 != 0);
        self.clear_index = bytes.skip(10)?.byte()?;
        let [across, down] = bytes.skip(5)?.array::<2>()?.map(u32::from);
        let is_square = across == down || across.min(down) == 0;
        self.pixel_shape = if is_square { (1, 1) } else { (across, down) };
        Ok(frame_count)
    }

    fn read_frame(&mut self, mut bytes: Bytes<'a>) -> Read<()> {
        let (0xf1fa, old_count) = (bytes.word()?, bytes.word()?) else { return Err(DAMAGED) };
        let mut frame = Frame { milliseconds: bytes.word()?, ..Frame::default() };
        let count = Some(bytes.skip(2)?.long()?).filter(|count| *count > 0);
        for _ in 0..count.unwrap_or(old_count.into()) {
            let mut chunk = bytes.sized()?;
            match chunk.word()? {
                0x0004 if !self.has_new_palette => frame.read_old_palette(chunk, 255)?,
                0x0011 if !self.has_new_palette => frame.read_old_palette(chunk, 63)?,
                0x2004 => self.read_layer(chunk)?,
                0x2005 => frame.cels.extend(self.read_cel(chunk)?),
                0x2007 => self.read_colour_profile(chunk)?,
                0x2018 => self.read_tags(chunk)?,
                0x2019 => {
                    self.has_new_palette = true;
                    frame.read_palette(chunk)?
                }
                0x2022 => self.read_slice(chunk)?,
                0x2023 => self.read_tile_set(chunk)?,
                _ => {}
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn read_layer(&mut self, mut bytes: Bytes) -> Read<()> {
        let (flags, kind, depth) = (bytes.word()?, bytes.word()?, bytes.word()?);
        let (blend_mode, opacity) = (bytes.skip(4)?.word()?, bytes.byte()?);
        let name = bytes.skip(3)?.text()?;
        let is_background = flags & 8 != 0;
        self.layers.push(Layer {
            name,
            is_group: kind == 1,
            depth,
            is_shown: flags & 1 != 0 && flags & 64 == 0,
            is_background,
            blend_mode: if is_background { 0 } else { blend_mode },
            opacity: if self.has_layer_opacity && !is_background { opacity } else { u8::MAX },
            tile_set: match kind {
                0 | 1 => None,
                2 => Some(bytes.long()?),
                _ => return Err("it has a new kind of layer; flatten that in Aseprite"),
            },
        });
        Ok(())
    }

    /// Also returns the number of its layer.
    fn read_cel(&self, mut bytes: Bytes<'a>) -> Read<Option<(usize, Cel<'a>)>> {
        let layer = usize::from(bytes.word()?);
        let corner = (bytes.word()? as i16, bytes.word()? as i16);
        let (opacity, kind, z_index) = (bytes.byte()?, bytes.word()?, bytes.word()? as i16);
        let first = bytes.skip(5)?.word()?;
        if kind == 1 {
            let original = self.frames.get(usize::from(first)).ok_or(DAMAGED)?.cels.get(&layer);
            return Ok(original.map(|cel| (layer, Cel { corner, opacity, z_index, ..*cel })));
        }
        let size = (first, bytes.word()?);
        let content = match kind {
            0 => Content::Plain(bytes.0),
            2 => Content::Compressed(bytes.0),
            3 if bytes.word()? == 32 => {
                let masks = [bytes.long()?, bytes.long()?, bytes.long()?, bytes.long()?];
                Content::Tiles { compressed: bytes.skip(10)?.0, masks }
            }
            _ => return Err("it has a new kind of cel; flatten its layer in Aseprite"),
        };
        Ok(Some((layer, Cel { corner, opacity, z_index, size, content })))
    }

    fn read_colour_profile(&mut self, mut bytes: Bytes) -> Read<()> {
        let (is_embedded, has_gamma) = (bytes.word()? == 2, bytes.word()? & 1 != 0);
        // An embedded profile is mostly sRGB's own, which then has that name in it.
        let is_named = |name: &[u8]| bytes.0.windows(name.len()).any(|part| part == name);
        self.has_own_colours =
            has_gamma || is_embedded && !is_named(b"sRGB") && !is_named(b"s\0R\0G\0B");
        Ok(())
    }

    fn read_tags(&mut self, mut bytes: Bytes) -> Read<()> {
        let count = bytes.word()?;
        bytes.skip(8)?;
        for _ in 0..count {
            let (frames, direction) = (bytes.word()?.into()..=bytes.word()?.into(), bytes.byte()?);
            let (is_reversed, comes_back) =
                (matches!(direction, 1 | 3), matches!(direction, 2 | 3));
            let (repeats, name) = (bytes.word()?, bytes.skip(10)?.text()?);
            self.tags.push(Tag { name, frames, is_reversed, comes_back, repeats });
        }
        Ok(())
    }

    fn read_slice(&mut self, mut bytes: Bytes) -> Read<()> {
        let (count, flags) = (bytes.long()?, bytes.long()?);
        let (has_centre, has_pivot) = (flags & 1 != 0, flags & 2 != 0);
        bytes.skip(4)?.text()?;
        for _ in (0..count).take_while(|_| has_pivot) {
            let (frame, x, y) = (bytes.long()?, bytes.long()?, bytes.long()?);
            bytes.skip(if has_centre { 24 } else { 8 })?;
            let pivot =
                (x.wrapping_add(bytes.long()?) as i16, y.wrapping_add(bytes.long()?) as i16);
            self.pivots.push((frame, pivot));
        }
        Ok(())
    }

    fn read_tile_set(&mut self, mut bytes: Bytes<'a>) -> Read<()> {
        let (id, flags, count) = (bytes.long()?, bytes.long()?, bytes.long()?);
        let size = (bytes.word()?, bytes.word()?);
        let (has_link, has_tiles) = (flags & 1 != 0, flags & 2 != 0);
        bytes.skip(16)?.text()?;
        bytes.skip(if has_link { 8 } else { 0 })?;
        let compressed = if has_tiles { Some(bytes.skip(4)?.0) } else { None };
        self.tile_sets.insert(id, TileSet { size, count, compressed });
        Ok(())
    }
}

impl Frame<'_> {
    fn read_palette(&mut self, mut bytes: Bytes) -> Read<()> {
        let (first, last) = (bytes.skip(4)?.long()?, bytes.long()?);
        bytes.skip(8)?;
        // No pixel can have a higher index.
        for index in first..=last.min(255) {
            let has_name = bytes.word()? & 1 != 0;
            self.colours.push((index as u8, bytes.array()?));
            if has_name {
                bytes.text()?;
            }
        }
        Ok(())
    }

    /// `full` is the value of a channel at its brightest.
    fn read_old_palette(&mut self, mut bytes: Bytes, full: u8) -> Read<()> {
        let mut index = 0u8;
        for _ in 0..bytes.word()? {
            index = index.wrapping_add(bytes.byte()?);
            // A count of 0 means 256.
            for _ in 0..=bytes.byte()?.wrapping_sub(1) {
                let widened = |value: u8| if full == 63 { value << 2 | value >> 4 } else { value };
                let [red, green, blue] = bytes.array()?.map(widened);
                self.colours.push((index, [red, green, blue, u8::MAX]));
                index = index.wrapping_add(1);
            }
        }
        Ok(())
    }
}

type Read<T> = Result<T, &'static str>;

/// What has yet to be read.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Read<&'a [u8]> {
        self.0.split_off(..count).ok_or(DAMAGED)
    }

    fn skip(&mut self, count: usize) -> Read<&mut Self> {
        self.take(count).map(|_| self)
    }

    fn array<const N: usize>(&mut self) -> Read<[u8; N]> {
        self.take(N)?.try_into().or(Err(DAMAGED))
    }

    fn byte(&mut self) -> Read<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Read<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn long(&mut self) -> Read<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn text(&mut self) -> Read<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into())
    }

    /// A frame or a chunk, which starts with its whole size.
    fn sized(&mut self) -> Read<Bytes<'a>> {
        let size = self.long()?.checked_sub(4).ok_or(DAMAGED)?;
        self.take(size as usize).map(Bytes)
    }
}
