//! The frame buffer, and its colours one at a time.

/// `0x00RRGGBB`, which is what window systems take.
pub type Colour = u32;

pub const WHITE: Colour = 0xff_ffff;
/// The top byte of an image's pixel is its transparency, so an opaque pixel is a plain colour.
pub const CLEAR: u32 = 0xff << 24;

#[inline]
pub fn colour([red, green, blue]: [f64; 3]) -> Colour {
    u32::from_be_bytes([0, byte(red), byte(green), byte(blue)])
}

/// Mixes in `over` with a weight of `alpha` in 255. The top byte of `over` is ignored.
#[inline]
pub fn blend(under: Colour, over: Colour, alpha: u32) -> Colour {
    let channel = |shift: u32| {
        let sum = (over >> shift & 255) * alpha + (under >> shift & 255) * (255 - alpha);
        ((sum + 127) / 255) << shift
    };
    channel(16) | channel(8) | channel(0)
}

/// Multiplies the colours, and keeps the top byte.
#[inline]
pub fn tinted(pixel: u32, tint: Colour) -> u32 {
    let channel =
        |shift: u32| (((pixel >> shift & 255) * (tint >> shift & 255) + 127) / 255) << shift;
    if tint == WHITE { pixel } else { pixel & !WHITE | channel(16) | channel(8) | channel(0) }
}

/// Converts a value from 0 to 1 into one from 0 to 255.
#[inline]
pub fn byte(share: f64) -> u8 {
    // The cast saturates, and turns NaN into 0.
    (share * 255.0 + 0.5) as u8
}

/// How what is drawn combines with what is there.
#[derive(Clone, Copy, PartialEq)]
pub enum Blend {
    Normal,
    Add,
    Multiply,
    /// It makes an image transparent.
    Erase,
}

/// For an image, the colour is a tint.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    pub colour: Colour,
    pub alpha: u8,
    pub blend: Blend,
}

impl Paint {
    /// It leaves an image as it is.
    pub const PLAIN: Paint = Paint::new(WHITE, u8::MAX);

    pub const fn new(colour: Colour, alpha: u8) -> Paint {
        Paint { colour, alpha, blend: Blend::Normal }
    }

    /// Whether nothing shows through it.
    #[inline(always)]
    pub fn is_opaque(self) -> bool {
        self.alpha == u8::MAX && self.blend == Blend::Normal
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    /// Top row first.
    pub pixels: Vec<Colour>,
    /// Whether the top byte of each is its transparency, as in an image.
    pub has_alpha: bool,
}

impl Canvas {
    pub(crate) fn new(width: u32, height: u32) -> Canvas {
        Canvas {
            width,
            height,
            pixels: vec![0; width as usize * height as usize],
            has_alpha: false,
        }
    }

    pub(crate) fn clear(width: u32, height: u32) -> Canvas {
        Canvas {
            width,
            height,
            pixels: vec![CLEAR; width as usize * height as usize],
            has_alpha: true,
        }
    }

    /// A copy that is smaller by a whole factor, so as to fit a square. Each of its pixels is the mean of those that it stands for.
    pub fn shrunk(&self, side: u32) -> Canvas {
        let factor = self.width.max(self.height).div_ceil(side);
        let mut small = Canvas::new(self.width.div_ceil(factor), self.height.div_ceil(factor));
        let mut sums = vec![[0u32; 4]; small.pixels.len()];
        for (y, row) in (0..).zip(self.pixels.chunks(self.width as usize)) {
            for (sum, part) in sums[(y / factor * small.width) as usize..]
                .iter_mut()
                .zip(row.chunks(factor as usize))
            {
                for [_, red, green, blue] in
                    part.iter().map(|pixel| pixel.to_be_bytes().map(u32::from))
                {
                    *sum = [sum[0] + 1, sum[1] + red, sum[2] + green, sum[3] + blue];
                }
            }
        }
        let mean = |[count, red, green, blue]: [u32; 4]| {
            (red / count) << 16 | (green / count) << 8 | (blue / count)
        };
        small.pixels = sums.into_iter().map(mean).collect();
        small
    }

    /// Three bytes for each pixel, top row first.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels
            .iter()
            .flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8))
            .collect()
    }
}
