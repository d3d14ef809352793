//! Puts the game's texts into the player's language, as they are shown.
//!
//! The game's state holds only originals, so a change of language or a save never has to know.

use gpl_abi::manifest::Catalogue;
use rustc_hash::FxHashMap;

/// Each hole may be another text, but that has no holes of its own beyond this depth.
const MAX_DEPTH: usize = 2;

#[derive(Default)]
pub struct Translations<'a> {
    /// Empty for the one that the game is written in.
    pub language: &'a str,
    exact: FxHashMap<&'a str, &'a str>,
    /// Those with holes such as `{0}`, each as the texts around its holes. The fullest comes first.
    patterns: Vec<(Vec<&'a str>, &'a str)>,
}

impl<'a> Translations<'a> {
    /// Returns the translations into a language, or `None` if the game has no such language.
    pub fn new(catalogues: &'a [Catalogue], language: &str) -> Option<Translations<'a>> {
        if language.is_empty() {
            return Some(Translations::default());
        }
        let Catalogue { language, entries } =
            catalogues.iter().find(|own| own.language == language)?;
        let entries = entries.iter().map(|(original, translated)| (&**original, &**translated));
        let patterns =
            entries.clone().map(|(original, translated)| (around_holes(original), translated));
        let mut patterns: Vec<_> = patterns.filter(|(texts, _)| texts.len() > 1).collect();
        patterns.sort_by_key(|(texts, _)| std::cmp::Reverse(texts.concat().len()));
        Some(Translations { language, exact: entries.collect(), patterns })
    }

    /// Returns a text's translation, or `None` if it has none.
    pub fn translate(&self, text: &str) -> Option<String> {
        self.within(text, MAX_DEPTH)
    }

    fn within(&self, text: &str, depth: usize) -> Option<String> {
        if let Some(translated) = self.exact.get(text) {
            return Some((*translated).into());
        }
        let mut patterns = self.patterns.iter().filter(|_| depth > 0);
        let (fillings, translated) =
            patterns.find_map(|(texts, translated)| Some((fillings(texts, text)?, translated)))?;
        let mut pieces = translated.split('{');
        let mut whole = String::from(pieces.next()?);
        for piece in pieces {
            match piece.split_once('}').and_then(|(number, rest)| {
                Some((fillings.get(number.parse::<usize>().ok()?)?, rest))
            }) {
                Some((filling, rest)) => whole
                    .extend([self.within(filling, depth - 1).as_deref().unwrap_or(filling), rest]),
                None => whole.extend(["{", piece]),
            }
        }
        Some(whole)
    }
}

/// In an original, the holes are numbered from 0 in the order that they come.
fn around_holes(mut original: &str) -> Vec<&str> {
    let mut texts = Vec::new();
    while let Some((before, after)) = original.split_once(&format!("{{{}}}", texts.len())) {
        texts.push(before);
        original = after;
    }
    texts.push(original);
    texts
}

/// What stands in each hole, if the text has this pattern.
fn fillings<'t>(around: &[&str], text: &'t str) -> Option<Vec<&'t str>> {
    let [first, between @ .., last] = around else { return None };
    let mut rest = text.strip_prefix(first)?.strip_suffix(last)?;
    let mut fillings = Vec::new();
    for separator in between {
        let (filling, after) = rest.split_once(separator)?;
        fillings.push(filling);
        rest = after;
    }
    fillings.push(rest);
    Some(fillings)
}
