//! Text: from a string and a [`Style`] to a [`Layout`] of glyphs, and from that to pixels.

mod ascii;
mod colours;
pub mod font;
mod lettering;
mod masks;
mod shaping;
#[cfg(test)]
mod tests;
mod wrapping;

use std::ops::Range;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::manifest::{Manifest, Resource};

use crate::memory::Memory;
use ascii::Pairs;
use font::{BUNDLED, CAPITAL_HEIGHT, Font, LINE_HEIGHT};
use masks::Masks;
use shaping::{Glyph, Shaper};

pub(crate) use lettering::Ink;
pub(crate) use wrapping::Room;

/// The handles of the smooth font and the pixel font, which are the first two of any game.
const BUNDLED_HANDLES: [i32; 2] = [0, -1];
const SMOOTH_FONT: u16 = 0;
const PIXEL_FONT: u16 = 1;

/// The gap that the course's font needs, and so a textbox's default. Other fonts have theirs built in.
const COURSE_SPACING: i32 = 10;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// A handle. The bundled font stands in for any that is not a font's.
    pub font: i32,
    pub size: f64,
    pub spacing: i32,
    pub room: Option<Room>,
    /// It is 0 for the left, 1 for the centre and 2 for the right.
    pub align: i32,
}

impl Style {
    #[inline]
    pub fn of_textbox(memory: &Memory, textbox: usize) -> Style {
        let int = |attribute| memory.int_or_default(attribute, Shape::Textbox, textbox);
        Style {
            font: int(Attribute::Font),
            size: memory.double(Attribute::TextSize, textbox),
            spacing: int(Attribute::Spacing),
            room: Style::room(int(Attribute::WrapWidth).into()),
            align: int(Attribute::Align),
        }
    }

    /// A width of 0 or less sets no limit.
    #[inline]
    pub fn room(width: f64) -> Option<Room> {
        (width > 0.0).then_some(Room { usual: width, most: width })
    }

    /// The share of a line's width that lies to the left of its position.
    #[inline]
    pub fn share_on_the_left(&self) -> f64 {
        f64::from(self.align.clamp(0, 2)) / 2.0
    }
}

/// A text as glyphs in lines. There is at least one line.
#[derive(Default)]
pub(crate) struct Layout {
    glyphs: Vec<Glyph>,
    /// From the top down.
    pub lines: Vec<Line>,
    /// A pixel font has the nearest size at which its pixels are whole.
    size: f64,
    spacing: f64,
    share_on_the_left: f64,
    is_pixelated: bool,
}

pub(crate) struct Line {
    /// Its part of the text. The clusters of its glyphs count from the start of that.
    pub bytes: Range<usize>,
    glyphs: Range<usize>,
}

impl Layout {
    /// How far the pen moves for a glyph, in pixels.
    #[inline]
    fn step(&self, glyph: &Glyph) -> f64 {
        let step = (f64::from(glyph.advance) + if glyph.is_spaced { self.spacing } else { 0.0 })
            * self.size;
        if self.is_pixelated { step.round() } else { step }
    }

    /// Where the pen is after a line, if it began at `start`.
    #[inline]
    fn end_of(&self, line: &Line, start: f64) -> f64 {
        self.glyphs[line.glyphs.clone()].iter().fold(start, |pen, glyph| pen + self.step(glyph))
    }

    /// The same for the widest line.
    #[inline]
    pub fn end(&self, start: f64) -> f64 {
        self.lines.iter().map(|line| self.end_of(line, start)).reduce(f64::max).unwrap_or(start)
    }

    /// From the last baseline to the top of the first capitals.
    #[inline]
    pub fn height(&self) -> f64 {
        match self.is_pixelated {
            true => (CAPITAL_HEIGHT * self.size).round() + self.rise(self.lines.len() - 1),
            false => (CAPITAL_HEIGHT + (self.lines.len() - 1) as f64 * LINE_HEIGHT) * self.size,
        }
    }

    /// How far a baseline is above the last.
    #[inline]
    fn rise(&self, lines_below: usize) -> f64 {
        match self.is_pixelated {
            true => lines_below as f64 * (LINE_HEIGHT * self.size).floor(),
            false => (lines_below as f64 * LINE_HEIGHT * self.size).floor(),
        }
    }
}

/// The game's fonts, and all that is kept to lay out and draw its text quickly.
pub(crate) struct Fonts<'a> {
    fonts: Vec<Font<'a>>,
    /// That of each of those.
    handles: Vec<i32>,
    has_course_widths: bool,
    /// Whether the pixel font is the default.
    pub is_pixel_art: bool,
    shaper: Shaper,
    pairs: [Pairs; BUNDLED.len()],
    masks: Masks,
    /// That of the text that was laid out last.
    layout: Layout,
}

impl<'a> Fonts<'a> {
    pub fn new(manifest: &'a Manifest) -> Fonts<'a> {
        let own = manifest.resources.iter().filter_map(|(handle, resource)| match resource {
            Resource::Font(file) => Some((*handle, &**file)),
            _ => None,
        });
        let files = BUNDLED_HANDLES.into_iter().zip(BUNDLED).chain(own);
        let (handles, fonts) =
            files.filter_map(|(handle, file)| Some((handle, Font::new(file).ok()?))).unzip();
        Fonts {
            fonts,
            handles,
            has_course_widths: manifest.is_plain,
            is_pixel_art: false,
            shaper: Shaper::default(),
            pairs: Default::default(),
            masks: Masks::default(),
            layout: Layout::default(),
        }
    }

    #[inline]
    pub fn has(&self, handle: i32) -> bool {
        self.position(handle).is_some()
    }

    #[inline]
    fn position(&self, handle: i32) -> Option<u16> {
        self.handles.iter().position(|own| *own == handle).map(|position| position as u16)
    }

    /// `fallbacks` are the handles of the fonts to try for a character that the style's own lacks.
    pub fn lay_out(&mut self, text: &str, style: &Style, fallbacks: &[i32]) -> &Layout {
        let font = match self.position(style.font) {
            None | Some(SMOOTH_FONT) if self.is_pixel_art => PIXEL_FONT,
            found => found.unwrap_or(SMOOTH_FONT),
        };
        self.begin_layout(font, style);
        let text = &*colours::without_markers(text);
        let mut start = 0;
        for paragraph in text.split('\n') {
            let is_right_to_left = !paragraph.is_ascii() && shaping::is_right_to_left(paragraph);
            let add = |fonts: &mut Fonts, bytes| {
                fonts.add_line(text, bytes, font, fallbacks, is_right_to_left)
            };
            add(self, start..start + paragraph.len());
            let broken = style.room.and_then(|room| self.take_wide_line(paragraph, room));
            broken
                .into_iter()
                .flatten()
                .for_each(|line| add(self, start + line.start..start + line.end));
            start += paragraph.len() + 1;
        }
        &self.layout
    }

    fn begin_layout(&mut self, font: u16, style: &Style) {
        let Style { size, spacing, .. } = *style;
        let layout = &mut self.layout;
        let least_size = self.fonts[usize::from(font)]
            .pixel_height
            .map(|height| f64::from(height) / CAPITAL_HEIGHT);
        layout.glyphs.clear();
        layout.lines.clear();
        layout.share_on_the_left = style.share_on_the_left();
        layout.is_pixelated = least_size.is_some();
        layout.size = least_size
            .filter(|_| size > 0.0)
            .map_or(size, |least| (size / least).round().max(1.0) * least);
        let built_in = if self.has_course_widths { 0 } else { spacing.clamp(0, COURSE_SPACING) };
        layout.spacing = (spacing - built_in).into();
    }

    #[inline]
    fn add_line(
        &mut self,
        text: &str,
        bytes: Range<usize>,
        font: u16,
        fallbacks: &[i32],
        is_right_to_left: bool,
    ) {
        let (line, first) = (&text[bytes.clone()], self.layout.glyphs.len());
        if let Some(pairs) =
            self.pairs.get_mut(usize::from(font)).filter(|_| line.is_ascii() && !is_right_to_left)
        {
            pairs.lay_out(
                &mut self.shaper,
                &self.fonts,
                font,
                line.as_bytes(),
                &mut self.layout.glyphs,
            );
        } else {
            let others = fallbacks.iter().filter_map(|handle| self.position(*handle));
            let last =
                self.layout.is_pixelated.then_some(PIXEL_FONT).into_iter().chain([SMOOTH_FONT]);
            let choices: Vec<_> = [font].into_iter().chain(others).chain(last).collect();
            self.layout.glyphs.extend_from_slice(&self.shaper.shape(
                &self.fonts,
                &choices,
                line,
                is_right_to_left,
            ));
        }
        if self.has_course_widths {
            ascii::use_course_advances(line, &mut self.layout.glyphs[first..]);
        }
        self.layout.lines.push(Line { bytes, glyphs: first..self.layout.glyphs.len() });
    }

    /// If the last line is too wide, takes it out again and returns where to break it.
    fn take_wide_line(&mut self, paragraph: &str, room: Room) -> Option<Vec<Range<usize>>> {
        let layout = &mut self.layout;
        let is_too_wide = layout.end_of(layout.lines.last()?, 0.0) > room.usual;
        let first = layout.lines.pop_if(|_| is_too_wide)?.glyphs.start;
        let lines =
            wrapping::lines(paragraph, &layout.glyphs[first..], |glyph| layout.step(glyph), room);
        layout.glyphs.truncate(first);
        Some(lines)
    }
}
