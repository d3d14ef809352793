//! Resources: a file called `stem.kind` or `stem.kind.ext` is the constant `stem_kind`.

use std::collections::VecDeque;
use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Files, Node};

/// A script may lie in a folder that has a whole disk below it, so the search for resources is bounded.
const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Image,
    Sound,
    Font,
    Map,
    Sprite,
    Mask,
    /// These two are read when the program is checked, and become constants.
    Data,
    Text,
}

impl Kind {
    const ALL: [(Kind, &str, &str); 8] = [
        (Kind::Image, "image", "png"),
        (Kind::Sound, "sound", "wav"),
        (Kind::Font, "font", "ttf"),
        (Kind::Map, "map", "tmx"),
        (Kind::Sprite, "sprite", "png"),
        (Kind::Mask, "mask", "png"),
        (Kind::Data, "data", "csv"),
        (Kind::Text, "text", "txt"),
    ];

    fn called(word: &str) -> Option<Kind> {
        Kind::ALL
            .into_iter()
            .find(|(_, name, _)| name.eq_ignore_ascii_case(word))
            .map(|(kind, ..)| kind)
    }

    pub fn usual_extension(self) -> &'static str {
        Kind::ALL[self as usize].2
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(Kind::ALL[*self as usize].1)
    }
}

#[derive(Clone, Debug)]
pub struct Resource {
    /// The name by which a script refers to the file, such as `ship_image`.
    pub name: String,
    pub kind: Kind,
    pub path: PathBuf,
}

/// The stem and the kind, if a name has the form of a resource's.
pub fn split_name(name: &str) -> Option<(&str, Kind)> {
    let (stem, kind) = name.rsplit_once('_')?;
    Some((stem, Kind::called(kind)?))
}

/// The size of a cel, in a name such as `hero.sprite.16x24.png`.
pub fn grid(file: &str) -> Option<(u32, u32)> {
    let [_, _, grid, _] = file.split('.').collect::<Vec<_>>()[..] else { return None };
    let (width, height) = grid.split_once(['x', 'X'])?;
    width.parse().ok().zip(height.parse().ok())
}

/// The number in a name such as `view.007`.
pub fn view_number(file: &str) -> Option<i32> {
    let (stem, digits) = file.split_once('.')?;
    let is_view = stem.eq_ignore_ascii_case("view")
        && digits.len() == 3
        && digits.bytes().all(|digit| digit.is_ascii_digit());
    digits.parse().ok().filter(|_| is_view)
}

/// The files in a folder and below it whose names make them resources. One that is in the folder itself hides
/// any others with its name, so nothing below is searched if all the `wanted` names, in lower case, are there.
pub fn list(files: &dyn Files, folder: &Path, wanted: Option<&FxHashSet<String>>) -> Vec<Resource> {
    let mut found: Vec<_> =
        files.entries(folder).iter().filter_map(|file| resource(files, folder, file)).collect();
    let near: FxHashSet<_> = found.iter().map(|file| file.name.to_ascii_lowercase()).collect();
    if wanted.is_none_or(|wanted| !wanted.is_subset(&near)) {
        let deeper = below(files, folder).into_iter();
        found.extend(deeper.filter(|file| !near.contains(&file.name.to_ascii_lowercase())));
    }
    found
}

fn resource(files: &dyn Files, folder: &Path, file: &str) -> Option<Resource> {
    match file.split('.').collect::<Vec<_>>()[..] {
        // An editor's backup of `a.image.png` is `a.image.png~`.
        [stem, kind, ref rest @ ..]
            if !file.ends_with('~') && (rest.len() < 2 || grid(file).is_some()) =>
        {
            let (kind, name) = (Kind::called(kind)?, format!("{}_{kind}", as_name(stem)));
            let path = folder.join(file);
            (files.node(&path).ok() != Some(Node::Folder)).then_some(Resource { name, kind, path })
        }
        _ => None,
    }
}

fn as_name(stem: &str) -> String {
    let start = if stem.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" };
    format!("{start}{}", stem.replace(|own: char| !own.is_ascii_alphanumeric(), "_"))
}

/// Those in its subfolders, the nearest first. Hidden folders are left out, and so are links, which could lead anywhere.
fn below(files: &dyn Files, folder: &Path) -> Vec<Resource> {
    let (mut found, mut allowance) = (Vec::new(), MAX_ENTRIES);
    let mut pending = VecDeque::from([(folder.to_owned(), 0)]);
    while let Some((outer, depth)) = pending.pop_front().filter(|_| allowance > 0) {
        for name in files.entries(&outer).into_iter().take(allowance) {
            allowance -= 1;
            if depth > 0 {
                found.extend(resource(files, &outer, &name));
            }
            let path = outer.join(&name);
            if depth < MAX_DEPTH
                && !name.starts_with('.')
                && files.node(&path).ok() == Some(Node::Folder)
                && files.identity(&path) == files.identity(&outer).join(name)
            {
                pending.push_back((path, depth + 1));
            }
        }
    }
    found
}

/// The view files that go by their numbers.
pub fn numbered_views(files: &dyn Files, folder: &Path) -> impl Iterator<Item = Resource> {
    let names = files.entries(folder).into_iter().filter(|file| view_number(file).is_some());
    names.map(move |name| Resource { kind: Kind::Sprite, path: folder.join(&name), name })
}
