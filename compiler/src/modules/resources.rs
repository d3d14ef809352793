//! Resources: a file called `stem.kind` or `stem.kind.ext` is the constant `stem_kind`.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Files;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Image,
    Sound,
    Font,
    Map,
    Sprite,
    /// These two are read when the program is checked, and become constants.
    Data,
    Text,
}

impl Kind {
    const ALL: [(Kind, &str, &str); 7] = [
        (Kind::Image, "image", "png"),
        (Kind::Sound, "sound", "wav"),
        (Kind::Font, "font", "ttf"),
        (Kind::Map, "map", "tmx"),
        (Kind::Sprite, "sprite", "png"),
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

/// The files in a folder whose names make them resources.
pub fn list(files: &dyn Files, folder: &Path) -> Vec<Resource> {
    let resource = |file: String| match file.split('.').collect::<Vec<_>>()[..] {
        // An editor's backup of `a.image.png` is `a.image.png~`.
        [stem, kind, ref rest @ ..]
            if !file.ends_with('~') && (rest.len() < 2 || grid(&file).is_some()) =>
        {
            Some(Resource {
                name: format!("{}_{kind}", stem.replace(['-', ' '], "_")),
                kind: Kind::called(kind)?,
                path: folder.join(&file),
            })
        }
        _ => None,
    };
    files.entries(folder).into_iter().filter_map(resource).collect()
}

/// The view files that go by their numbers.
pub fn numbered_views(files: &dyn Files, folder: &Path) -> impl Iterator<Item = Resource> {
    let names = files.entries(folder).into_iter().filter(|file| view_number(file).is_some());
    names.map(move |name| Resource { kind: Kind::Sprite, path: folder.join(&name), name })
}
