//! Breaks a paragraph into lines, where Unicode's rules allow it.

use std::ops::Range;

use super::shaping::Glyph;

/// How wide a line may be, in pixels.
#[derive(Clone, Copy)]
pub struct Room {
    pub usual: f64,
    /// A word that is wider than this is broken between its letters.
    pub most: f64,
}

/// Returns the bytes of each line, without the spaces at a break. `step` gives the pixels that a glyph takes.
pub fn lines(
    paragraph: &str,
    glyphs: &[Glyph],
    step: impl Fn(&Glyph) -> f64,
    room: Room,
) -> Vec<Range<usize>> {
    let mut width_before = vec![0.0; paragraph.len() + 1];
    let mut is_boundary = vec![false; paragraph.len() + 1];
    is_boundary[paragraph.len()] = true;
    for glyph in glyphs {
        width_before[glyph.cluster as usize + 1] += step(glyph);
        is_boundary[glyph.cluster as usize] = true;
    }
    (1..width_before.len()).for_each(|byte| width_before[byte] += width_before[byte - 1]);
    let mut lines = Vec::new();
    // The line so far, and where the word after it begins.
    let (mut line, mut word) = (0..0, 0);
    for (next_word, _) in unicode_linebreak::linebreaks(paragraph) {
        let end = word + paragraph[word..next_word].trim_end_matches(' ').len();
        if width_before[end] - width_before[line.start] > room.usual && !line.is_empty() {
            lines.push(std::mem::replace(&mut line, word..word));
        }
        if width_before[end] - width_before[line.start] > room.most {
            for cut in (word + 1..=end).filter(|cut| is_boundary[*cut]) {
                if width_before[cut] - width_before[line.start] > room.most && !line.is_empty() {
                    lines.push(line.clone());
                    line.start = line.end;
                }
                line.end = cut;
            }
        }
        (line.end, word) = (end, next_word);
    }
    lines.push(line.start..paragraph.len());
    lines
}
