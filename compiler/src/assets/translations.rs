//! Lists the texts that a game can show in another language, and embeds the files that translate them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions};
use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::Catalogue;

use super::flow::{self, Holder, Part};
use crate::ir::{self, Operation, Program};
use crate::modules::Files;
use crate::source::Sources;

/// A gettext template of every text that can reach `translate`, in the order of the source.
pub fn template(program: &Program, sources: &Sources) -> String {
    let mut texts = BTreeMap::new();
    for rule in flow::leading_to(Holder::Translated, program).values().flatten() {
        let literals = rule
            .iter()
            .filter_map(|part| if let Part::Text(text) = part { Some(text) } else { None });
        let mut worded = literals.filter(|text| text.contains(char::is_alphabetic)).peekable();
        if worded.peek().is_some() {
            let place =
                worded.filter_map(|text| Some(program.literal_spans.get(text)?.start)).max();
            texts.insert(with_holes(rule), place.unwrap_or(0));
        }
    }
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_by_key(|(_, place)| *place);
    let item = |(msgid, place)| {
        let file = &program.manifest.files[sources.file_index(place)];
        let references = vec![format!("{file}:{}", sources.line(place))].into();
        PoItem { msgid, references, msgstr: MsgStr::Singular(String::new()), ..PoItem::default() }
    };
    let headers = [
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=UTF-8"),
        ("Content-Transfer-Encoding", "8bit"),
    ];
    let headers =
        headers.map(|(key, value)| Header { key: key.into(), value: value.into() }).into();
    let file =
        PoFile { headers, items: texts.into_iter().map(item).collect(), ..PoFile::default() };
    ferrocat_po::stringify_po(&file, &SerializeOptions::default())
}

/// What is not known until the game runs is `{0}`, `{1}` and so on.
fn with_holes(rule: &[Part]) -> String {
    let mut holes = 0..;
    let parts = rule.iter().map(|part| match part {
        Part::Text(text) => text.clone(),
        _ => format!("{{{}}}", holes.next().unwrap_or_default()),
    });
    parts.collect()
}

/// The `.po` files in the folder, if the program translates anything.
pub fn files(program: &Program, files: &dyn Files, folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        files.entries(folder).into_iter().map(|name| folder.join(name)).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("po"))
    });
    let mut translates = false;
    for block in program.functions.iter().filter(|_| !paths.is_empty()) {
        ir::visit_expressions(&block.body, &mut |part| {
            translates |= part.operation == Operation::Call(Builtin::Translate)
        });
    }
    if translates { paths } else { Vec::new() }
}

/// Every text that can reach `translate`, even one that is only marks around its holes.
pub fn originals(program: &Program) -> Vec<String> {
    let has_text = |part: &Part| matches!(part, Part::Text(text) if !text.trim().is_empty());
    let rules = flow::leading_to(Holder::Translated, program);
    rules
        .values()
        .flatten()
        .filter(|rule| rule.iter().any(has_text))
        .map(|rule| with_holes(rule))
        .collect()
}

/// An entry that is empty, or marked as unsure, is left in the original.
pub fn load(path: &Path, bytes: &[u8], originals: &[String]) -> Result<Catalogue, String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let text =
        with_bytes_unescaped(&text).filter(|_| !is_damaged).ok_or("it is not saved as UTF-8")?;
    if let Some(position) = text.lines().position(has_unclosed_quote) {
        return Err(format!("a quote is never closed on line {}", position + 1));
    }
    let file = ferrocat_po::parse_po(&text).map_err(|error| match error.position() {
        Some(position) => format!("{} on line {}", error.message(), position.line()),
        None => error.to_string(),
    })?;
    let mut items = file.items;
    items.retain(|item| !item.obsolete && item.flags.iter().all(|flag| flag != "fuzzy"));
    // A game's texts have no context, so an entry with one counts only where there is none without.
    items.sort_by_key(|item| item.msgctxt.is_none());
    let translated: Vec<_> = items.into_iter().flat_map(pairs_in).collect();
    translated.iter().try_for_each(|(original, translated)| check_holes(original, translated))?;
    // Every other text stands for itself, so that it is not taken for one that has holes.
    let unchanged = originals.iter().map(|text| (text.clone(), text.clone()));
    let entries: BTreeMap<_, _> = unchanged.chain(translated).collect();
    let language = path.file_stem().unwrap_or_default().display().to_string();
    Ok(Catalogue { language, entries: entries.into_iter().collect() })
}

/// An entry with plural forms translates its singular by the first, and its plural by the second.
fn pairs_in(item: PoItem) -> impl Iterator<Item = (String, String)> {
    let forms = match item.msgstr {
        MsgStr::None => Vec::new(),
        MsgStr::Singular(form) => vec![form],
        MsgStr::Plural(forms) => forms,
    };
    let originals = [item.msgid].into_iter().chain(item.msgid_plural);
    originals.zip(forms.into_iter().cycle()).filter(|(_, form)| !form.is_empty())
}

/// An escape such as `\303` or `\xc3` is one byte of a character, but the parser takes it for a whole one.
fn with_bytes_unescaped(text: &str) -> Option<String> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while !rest.is_empty() {
        let digits = |radix, count: usize, skipped: usize| {
            let digits = str::from_utf8(rest.get(skipped..skipped + count)?).ok()?;
            u8::from_str_radix(digits, radix).ok().filter(|byte| !byte.is_ascii())
        };
        let escaped = match rest {
            [b'\\', b'x', ..] => digits(16, 2, 2),
            [b'\\', ..] => digits(8, 3, 1),
            _ => None,
        };
        let length = if rest.starts_with(br"\\") { 2 } else { 1 };
        bytes.extend(escaped.as_ref().map_or(&rest[..length], std::slice::from_ref));
        rest = &rest[escaped.map_or(length, |_| 4)..];
    }
    String::from_utf8(bytes).ok()
}

/// The parser takes the end of a line for the missing quote, which hides a text that was cut short.
fn has_unclosed_quote(line: &str) -> bool {
    let quotes = line.replace(r"\\", "").replace(r#"\""#, "").matches('"').count();
    quotes % 2 == 1 && !line.trim_start().starts_with('#')
}

fn check_holes(original: &str, translated: &str) -> Result<(), String> {
    let numbers = translated
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}')?.0.parse::<u32>().ok());
    match numbers.map(|number| format!("{{{number}}}")).find(|hole| !original.contains(hole)) {
        Some(hole) => Err(format!("{translated:?} has the hole {hole}, and {original:?} has not")),
        None => Ok(()),
    }
}
