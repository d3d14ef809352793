//! Builtins for translations.

use gpl_abi::text::Text;

use crate::media::translations::Translations;
use crate::world::World;

#[inline]
pub fn translate(world: &mut World, text: &Text) -> Text {
    world.assets.translations.translate(text).map_or_else(|| text.clone(), Text::from)
}

#[inline]
pub fn language(world: &mut World, position: i32) -> Text {
    let catalogue = world.manifest.catalogues.get(position as usize);
    if position < 0 {
        world.assets.translations.language
    } else {
        catalogue.map_or("", |own| &own.language)
    }
    .into()
}

#[inline]
pub fn set_language(world: &mut World, name: &Text) -> i32 {
    Translations::new(&world.manifest.catalogues, name)
        .map(|chosen| world.assets.translations = chosen)
        .is_some()
        .into()
}
