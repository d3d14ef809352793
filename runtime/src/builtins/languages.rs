//! Builtins for translations and voices.

use gpl_abi::lines;
use gpl_abi::text::Text;

use crate::media::translations::Translations;
use crate::world::World;

#[inline]
pub fn translate(world: &mut World, text: &Text) -> Text {
    let translated = world.assets.translations.translate(text);
    lines::split(translated.as_deref().unwrap_or(text)).1.into()
}

/// A clip for the speaker itself counts for most, then one for each of its classes, and last one for anyone.
pub fn voice_of(
    world: &mut World,
    speaker: usize,
    is_player: bool,
    line: &Text,
    language: &Text,
) -> i32 {
    let (declared, voices) = (&world.manifest.classes.declarations, &world.manifest.voices);
    let names = world
        .declarations(speaker)
        .filter_map(|number| Some(&*declared.get(number as usize - 1)?.name));
    let mut names = names.chain(is_player.then_some(lines::PLAYER)).chain([""]);
    let clip =
        names.find_map(|name| voices.get(&format!("{}/{}", &**language, lines::id(name, line))));
    clip.copied().unwrap_or(0)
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
