//! Builtins for stored values and saved games.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::text::Text;

use crate::media::images;
use crate::raster::sprite::Sprite;
use crate::save::format;
use crate::world::World;
use crate::world::saves::Request;

#[inline]
pub fn is_stored(world: &mut World, name: &Text, site: SiteId) -> i32 {
    let opened = world.session.storage.open();
    world.or_report(opened, site);
    world.session.storage.get(name).is_some().into()
}

#[inline]
pub fn stored(world: &mut World, name: &Text) -> Text {
    world.session.storage.get(name).unwrap_or_default().into()
}

#[inline]
pub fn store(world: &mut World, name: &Text, value: &Text, is_kept: bool, site: SiteId) {
    let stored = world.session.storage.set(name, is_kept.then_some(&**value), site);
    world.or_report(stored, site)
}

#[inline]
pub fn save(world: &mut World, slot: &Text, note: &Text, has_picture: bool, site: SiteId) {
    world
        .story
        .saves
        .ask(Request::Save { slot: slot.to_string(), note: note.to_string(), has_picture }, site)
}

pub fn save_picture(world: &mut World, slot: &Text, site: SiteId) -> i32 {
    let cover = world
        .session
        .slots
        .read(slot)
        .ok()
        .and_then(|bytes| format::cover(&bytes, &world.manifest.game_name));
    let picture = cover.and_then(|cover| images::decode(&cover.picture).ok());
    picture.map_or(0, |picture| world.add_image(&Sprite::new(&picture), site))
}

#[inline]
pub fn restore(world: &mut World, slot: &Text, site: SiteId) {
    world.story.saves.ask(Request::Restore { slot: slot.to_string() }, site)
}

#[inline]
pub fn has_save(world: &mut World, slot: &Text) -> i32 {
    world.note_in(slot).is_some().into()
}

#[inline]
pub fn save_note(world: &mut World, slot: &Text) -> Text {
    world.note_in(slot).unwrap_or_default().into()
}

#[inline]
pub fn save_error(world: &mut World) -> Text {
    world.story.saves.error.as_str().into()
}

#[inline]
pub fn lost_scripts(world: &mut World) -> i32 {
    world.story.saves.lost_scripts as i32
}

#[inline]
pub fn went_back(world: &mut World) -> i32 {
    world.story.saves.went_back.into()
}

#[inline]
pub fn is_written(world: &mut World, text: &Text) -> i32 {
    world.manifest.keys.texts.binary_search(&crc32fast::hash(text.as_bytes())).is_ok().into()
}

pub fn load_stored(world: &mut World, holder: TableId, site: SiteId) {
    world.load_stored(holder, site)
}

/// A save that has been asked for but not yet made is not made.
pub fn delete_save(world: &mut World, slot: &Text, site: SiteId) {
    if world.session.is_rehearsal {
        return;
    }
    let is_for_slot =
        |request: &Request| matches!(request, Request::Save { slot: own, .. } if **own == **slot);
    world.story.saves.requests.retain(|(request, _)| !is_for_slot(request));
    if let Err(reason) = world.session.slots.delete(slot) {
        world.report(site, Fault::Storage(format!("cannot delete `{}`: {reason}", &**slot)));
    }
}

pub fn list_saves(world: &mut World, list: TableId) {
    let mut slots = world.session.slots.names();
    slots.retain(|slot| world.note_in(slot).is_some());
    let memory = world.memory_mut();
    memory.resize(list, slots.len());
    memory
        .table_mut::<Text>(list)
        .iter_mut()
        .zip(slots)
        .for_each(|(element, slot)| *element = slot.into());
}

pub fn is_reload(world: &mut World) -> i32 {
    world.story.saves.is_reload.into()
}
