//! Finds a sprite by the handle that a script has for it.

use gpl_abi::manifest::{Manifest, Resource};
use gpl_abi::sprites::SpriteSheet;
use rustc_hash::FxHashMap;

/// The handles up to 999 are those of numbered view files. To an object's `sprite`, 0 means none, so
/// this one is view 0 again.
const VIEW_ZERO: i32 = 1000;

/// The game's sprites, by handle.
pub(crate) struct Sheets<'a>(FxHashMap<i32, &'a SpriteSheet>);

impl<'a> Sheets<'a> {
    pub fn new(manifest: &'a Manifest) -> Sheets<'a> {
        let mut sheets = FxHashMap::default();
        for (handle, resource) in &manifest.resources {
            if let Resource::Sprite(sheet) = resource {
                sheets.insert(sheet.number.unwrap_or(*handle), sheet);
                sheets.extend((sheet.number == Some(0)).then_some((VIEW_ZERO, sheet)));
            }
        }
        Sheets(sheets)
    }

    #[inline]
    pub fn get(&self, handle: i32) -> Option<&'a SpriteSheet> {
        self.0.get(&handle).copied()
    }
}
