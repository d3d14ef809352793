//! Turns one line into glyphs, from left to right.
//!
//! The line is cut into pieces that each have one direction, one script and one font, and HarfRust shapes each.

use std::ops::Range;
use std::sync::Arc;

use harfrust::{Buffer, Direction, Script, ShapeOptions, ShapePlan, ShaperFont, unicode};
use rustc_hash::FxHashMap;
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::colours::STAND_IN;
use super::font::{Font, is_seen};

/// The cache of lines is emptied when it is full.
const MAX_CACHE_BYTES: usize = 8 << 20;

/// Lengths are in text units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// A position among the game's fonts.
    pub font: u16,
    /// Its number in that, unless it shows nothing.
    pub id: Option<u16>,
    /// The first byte of the characters that it stands for, which cannot be parted.
    pub cluster: u32,
    /// Whether it is the rightmost glyph for those, so that spacing follows it.
    pub is_spaced: bool,
    /// Whether it has to be fitted to its advance, which is then not its own.
    pub is_fitted: bool,
    pub advance: f32,
    pub offset: (f32, f32),
}

type Lines = FxHashMap<String, Arc<[Glyph]>>;

#[derive(Default)]
pub struct Shaper {
    buffer: Buffer,
    plans: FxHashMap<(u16, Script, bool), ShapePlan>,
    /// For some fonts and a direction, the lines that have been shaped.
    lines: FxHashMap<(Vec<u16>, bool), Lines>,
    bytes: usize,
}

struct Piece {
    bytes: Range<usize>,
    font: u16,
    script: Option<Script>,
}

/// Whether a paragraph runs from right to left, which its first letter decides.
pub fn is_right_to_left(paragraph: &str) -> bool {
    unicode_bidi::get_base_direction(paragraph) == unicode_bidi::Direction::Rtl
}

impl Shaper {
    /// `choices` are the fonts to take each character from, the best first.
    pub fn shape(
        &mut self,
        fonts: &[Font],
        choices: &[u16],
        line: &str,
        is_right_to_left: bool,
    ) -> Arc<[Glyph]> {
        let key = (choices.to_vec(), is_right_to_left);
        if let Some(known) = self.lines.get(&key).and_then(|lines| lines.get(line)) {
            return known.clone();
        }
        let glyphs: Arc<[Glyph]> = self.shape_anew(fonts, choices, line, is_right_to_left).into();
        if self.bytes > MAX_CACHE_BYTES {
            (self.lines, self.bytes) = Default::default();
        }
        self.bytes += line.len() + size_of_val(&*glyphs) + size_of::<(String, Arc<[Glyph]>)>();
        self.lines.entry(key).or_default().insert(line.into(), glyphs.clone());
        glyphs
    }

    pub fn shape_anew(
        &mut self,
        fonts: &[Font],
        choices: &[u16],
        line: &str,
        is_right_to_left: bool,
    ) -> Vec<Glyph> {
        let mut glyphs = Vec::with_capacity(line.len());
        if line.is_empty() {
            return glyphs;
        }
        let directions = ParagraphBidiInfo::new(
            line,
            Some(if is_right_to_left { Level::rtl() } else { Level::ltr() }),
        );
        let (levels, runs) = directions.visual_runs(0..line.len());
        for run in runs {
            let is_reversed = levels[run.start].is_rtl();
            let mut pieces = pieces(fonts, choices, line, run);
            if is_reversed {
                pieces.reverse();
            }
            for piece in pieces {
                self.add_piece(
                    &mut glyphs,
                    &fonts[usize::from(piece.font)],
                    line,
                    piece,
                    is_reversed,
                );
            }
        }
        for cluster in glyphs.chunk_by_mut(|one, next| one.cluster == next.cluster) {
            cluster[cluster.len() - 1].is_spaced = true;
        }
        glyphs
    }

    /// A font that is too damaged to be shaped adds nothing.
    fn add_piece(
        &mut self,
        glyphs: &mut Vec<Glyph>,
        font: &Font,
        line: &str,
        piece: Piece,
        is_reversed: bool,
    ) {
        let Some(tables) = font.for_shaping() else { return };
        let (buffer, script) = (&mut self.buffer, piece.script.unwrap_or(Script::LATIN));
        let direction = if is_reversed { Direction::RightToLeft } else { Direction::LeftToRight };
        buffer.clear();
        buffer.push_str(&line[piece.bytes.clone()]);
        buffer.set_direction(direction);
        buffer.set_script(Some(script));
        let plan = self.plans.entry((piece.font, script, is_reversed));
        let plan =
            plan.or_insert_with(|| ShapePlan::new(tables, direction, Some(script), None, &[]));
        if harfrust::shape(&ShaperFont::new(tables), buffer, ShapeOptions::new().plan(Some(plan)))
            .is_err()
        {
            return;
        }
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let cluster = piece.bytes.start + info.cluster as usize;
            let rest = line.get(cluster..).unwrap_or_default();
            if rest.starts_with(STAND_IN) && position.x_advance == 0 {
                continue;
            }
            let is_shown = !rest.starts_with(char::is_control);
            glyphs.push(Glyph {
                font: piece.font,
                id: is_shown.then_some(info.glyph_id as u16),
                cluster: cluster as u32,
                is_spaced: false,
                is_fitted: false,
                advance: if is_shown { position.x_advance as f32 * font.scale } else { 0.0 },
                offset: (
                    position.x_offset as f32 * font.scale,
                    position.y_offset as f32 * font.scale,
                ),
            });
        }
    }
}

/// Cuts a run of one direction where its font or its script changes.
fn pieces(fonts: &[Font], choices: &[u16], line: &str, run: Range<usize>) -> Vec<Piece> {
    let mut pieces = Vec::<Piece>::new();
    for (position, character) in line[run.clone()].char_indices() {
        let bytes = run.start + position..run.start + position + character.len_utf8();
        let script = unicode::script(character.into());
        // An accent has to come from the font of its letter.
        let follows =
            script == Script::INHERITED || !is_seen(character) && !character.is_whitespace();
        let font = match pieces.last() {
            Some(last) if follows => last.font,
            _ => *choices
                .iter()
                .find(|font| fonts[usize::from(**font)].has(character))
                .unwrap_or(&choices[0]),
        };
        let script = Some(script).filter(|script| {
            ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(script)
        });
        match pieces.last_mut() {
            Some(last)
                if last.font == font
                    && last.script.zip(script).is_none_or(|(one, other)| one == other) =>
            {
                (last.bytes.end, last.script) = (bytes.end, last.script.or(script))
            }
            _ => pieces.push(Piece { bytes, font, script }),
        }
    }
    pieces
}
