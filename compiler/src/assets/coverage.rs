//! Warns of text that would show as empty boxes.

use std::collections::BTreeSet;

use gpl_abi::manifest::Resource;

use super::Decoders;
use super::flow::{self, Holder, Part};
use crate::diagnostics::Diagnostic;
use crate::ir::Program;
use crate::source::Span;

/// A warning lists no more characters than this.
const MAX_LISTED: usize = 8;

/// There is one warning for the program's own texts, at the first of them, and one for each translation.
pub fn warnings(program: &Program, decoders: &dyn Decoders) -> Vec<Diagnostic> {
    let own_fonts: Vec<&[u8]> = (program.manifest.resources.values())
        .filter_map(
            |resource| if let Resource::Font(file) = resource { Some(&**file) } else { None },
        )
        .collect();
    let uncovered = |texts: &[&str]| {
        let characters =
            texts.iter().flat_map(|text| text.chars()).filter(|character| !character.is_ascii());
        decoders.uncovered(characters.collect(), &own_fonts)
    };
    let texts = shown_texts(program);
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    let missing = uncovered(&texts);
    let culprits =
        texts.iter().filter(|text| text.contains(|character| missing.contains(&character)));
    let first =
        culprits.filter_map(|text| program.literal_spans.get(*text)).min_by_key(|span| span.start);
    let mut warnings =
        Vec::from_iter(warning(first.copied().unwrap_or_default(), "the game's text", &missing));
    for catalogue in &program.manifest.catalogues {
        let texts: Vec<_> =
            catalogue.entries.iter().map(|(_, translated)| translated.as_str()).collect();
        let place = format!("the translation `{}`", catalogue.language);
        warnings.extend(warning(Span::default(), &place, &(&uncovered(&texts) - &missing)));
    }
    warnings
}

fn shown_texts(program: &Program) -> Vec<String> {
    // Following the strings takes time, which most programs can be spared.
    if program.manifest.constants.is_empty()
        && program.literal_spans.keys().all(|text| text.is_ascii())
    {
        return Vec::new();
    }
    let parts = flow::leading_to(Holder::Shown, program).into_values().flatten().flatten();
    parts.filter_map(|part| if let Part::Text(text) = part { Some(text) } else { None }).collect()
}

fn warning(span: Span, place: &str, missing: &BTreeSet<char>) -> Option<Diagnostic> {
    let mut listed: Vec<_> =
        missing.iter().take(MAX_LISTED).map(|character| format!("`{character}`")).collect();
    listed.extend(
        (missing.len() > MAX_LISTED).then(|| format!("and {} more", missing.len() - MAX_LISTED)),
    );
    let message = format!(
        "no font has these characters of {place}, so they show as boxes: {}",
        listed.join(" ")
    );
    let help = "put a font that has them beside the script, as `NAME.font.ttf`, and call `add_fallback_font(NAME_font)`";
    (!missing.is_empty()).then(|| Diagnostic::warning(span, message).help(help))
}
