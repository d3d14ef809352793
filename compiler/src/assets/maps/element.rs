//! The XML of Tiled's files, with errors that name the file and the line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use gpl_abi::tile_map::Point;
use roxmltree::{Document, Node, ParsingOptions};

use crate::modules::folder_of;

pub type Outcome<T> = Result<T, String>;
pub type Properties = BTreeMap<String, String>;

/// Tiled's own limits are far higher. This bounds recursion.
pub const MAX_DEPTH: usize = 64;
/// No place or size may be further from 0, so that sums of them stay exact.
const MAX_REAL: f64 = 1e9;

pub struct XmlFile {
    path: PathBuf,
    text: String,
}

impl XmlFile {
    pub fn new(path: &Path, bytes: &[u8]) -> XmlFile {
        XmlFile { path: path.into(), text: encoding_rs::UTF_8.decode(bytes).0.into() }
    }

    pub fn parse(&self) -> Outcome<Document<'_>> {
        // Old versions of Tiled wrote a document type.
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        Document::parse_with_options(&self.text, options).map_err(|error| {
            let path = self.path.display();
            match self.text.trim_start().starts_with('{') {
                true => format!(
                    "{path} is JSON; save it again in Tiled's .tmx format, or as .tsx or .tx"
                ),
                false => format!("{path}: {error} (gplc reads Tiled's .tmx format)"),
            }
        })
    }

    pub fn root<'a>(&'a self, document: &'a Document<'a>, name: &str) -> Outcome<Element<'a>> {
        let root = Element { node: document.root_element(), path: &self.path };
        if root.name() == name {
            Ok(root)
        } else {
            Err(root.fault(&format!("expected `<{name}>`")))
        }
    }
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    path: &'a Path,
}

impl<'a> Element<'a> {
    pub fn fault(self, cause: &str) -> String {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        format!("{cause}, on line {line} of {}", self.path.display())
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn content(self) -> &'a str {
        self.node.text().unwrap_or_default()
    }

    pub fn all_children(self) -> impl Iterator<Item = Element<'a>> {
        self.node.children().filter(Node::is_element).map(move |node| Element { node, ..self })
    }

    pub fn children(self, name: &'a str) -> impl Iterator<Item = Element<'a>> {
        self.all_children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'a str) -> Option<Element<'a>> {
        self.children(name).next()
    }

    /// An attribute that is not empty.
    pub fn text(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|text| !text.is_empty())
    }

    /// Tiled 1.9 alone says `class` for `type`.
    pub fn class(self) -> Option<&'a str> {
        self.text("type").or(self.text("class"))
    }

    pub fn path(self, name: &str) -> Option<PathBuf> {
        self.text(name).map(|path| folder_of(self.path).join(path.replace('\\', "/")))
    }

    pub fn number<T: FromStr>(self, name: &str) -> Outcome<Option<T>> {
        let parse = |text: &str| text.trim().parse().map_err(|_| self.cannot_be(name));
        self.text(name).map(parse).transpose()
    }

    pub fn required<T: FromStr>(self, name: &str) -> Outcome<T> {
        self.number(name)?.ok_or_else(|| self.fault(&format!("`{name}` is missing")))
    }

    pub fn real(self, name: &str) -> Outcome<Option<f64>> {
        self.text(name).map(|text| real(text).ok_or_else(|| self.cannot_be(name))).transpose()
    }

    pub fn pair(self, [x, y]: [&str; 2], default: f64) -> Outcome<Point> {
        Ok((self.real(x)?.unwrap_or(default), self.real(y)?.unwrap_or(default)))
    }

    pub fn points(self) -> Outcome<Vec<Point>> {
        let point = |text: &str| text.split_once(',').and_then(|(x, y)| real(x).zip(real(y)));
        let points = self.text("points").unwrap_or_default().split_whitespace().map(point);
        points.collect::<Option<_>>().ok_or_else(|| self.fault("a point is not two numbers"))
    }

    pub fn flag(self, name: &str) -> Option<bool> {
        self.text(name).map(is_true)
    }

    /// The position of an attribute among some words. The first is the default.
    pub fn choice(self, name: &str, words: &[&str]) -> Outcome<usize> {
        let word = self.text(name).unwrap_or(words[0]);
        words.iter().position(|own| *own == word).ok_or_else(|| {
            self.fault(&format!(
                "`{name}` is `{word}`; choose one of {} in Tiled",
                words.join(", ")
            ))
        })
    }

    /// Red, green, blue and alpha, from `#RRGGBB` or `#AARRGGBB`.
    pub fn colour(self, name: &str) -> Outcome<Option<[u8; 4]>> {
        let Some(digits) = self.text(name).map(|text| text.trim_start_matches('#')) else {
            return Ok(None);
        };
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(bits)) => Ok(Some((bits << 8 | 0xff).to_be_bytes())),
            (8, Ok(bits)) => Ok(Some(bits.rotate_left(8).to_be_bytes())),
            _ => Err(self.cannot_be(name)),
        }
    }

    fn cannot_be(self, name: &str) -> String {
        self.fault(&format!("`{name}` cannot be `{:.40}`", self.text(name).unwrap_or_default()))
    }

    /// Its custom properties. A member of a class is `name.member`, and an item of a list `name.0`.
    pub fn properties(self) -> Outcome<Properties> {
        let mut found = Properties::new();
        self.add_properties("", 0, &mut found).map(|()| found)
    }

    fn add_properties(self, prefix: &str, depth: usize, found: &mut Properties) -> Outcome<()> {
        if depth > MAX_DEPTH || prefix.len() > 1000 {
            return Err(self.fault("properties are nested too deeply"));
        }
        let members = self.children("properties").flat_map(|all| all.children("property"));
        for (position, own) in members.chain(self.children("item")).enumerate() {
            let name = format!("{prefix}{}", own.text("name").unwrap_or(&position.to_string()));
            own.add_properties(&format!("{name}."), depth + 1, found)?;
            found.insert(name, own.value()?);
        }
        Ok(())
    }

    fn value(self) -> Outcome<String> {
        let text = self.text("value").unwrap_or(self.content());
        Ok(match self.text("type") {
            Some("bool") => u8::from(is_true(text)).to_string(),
            Some("color") if let Some([red, green, blue, _]) = self.colour("value")? => {
                format!("#{red:02x}{green:02x}{blue:02x}")
            }
            Some("class" | "list") => String::new(),
            _ => text.into(),
        })
    }
}

fn real(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= MAX_REAL)
}

fn is_true(text: &str) -> bool {
    !matches!(text, "" | "0" | "false")
}

pub fn is_set(properties: &Properties, name: &str) -> Option<bool> {
    properties.get(name).map(|value| is_true(value))
}
