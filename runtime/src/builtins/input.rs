//! Builtins that ask about the keyboard, the mouse and gamepads.

use gpl_abi::text::Text;

use crate::input::{Key, MAX_PADS};
use crate::world::World;

#[inline]
pub fn any_pressed(world: &mut World) -> i32 {
    Key::all().any(|key| world.session.controls.key(key.code()).was_pressed != 0).into()
}

/// The bits of a player's pads. Players count from 1, and 0 is all of them.
#[inline]
fn pads_of(player: usize) -> u8 {
    match player {
        0 => u8::MAX,
        1..=MAX_PADS => 1 << (player - 1),
        _ => 0,
    }
}

#[inline]
pub fn key_state(world: &mut World, key: usize, player: usize) -> i32 {
    let state = world.session.controls.key(key);
    let has = |pads: u8| i32::from(pads & pads_of(player) != 0);
    has(state.is_down) + 2 * has(state.was_pressed) + 4 * has(state.was_released)
}

#[inline]
pub fn last_key(world: &mut World) -> i32 {
    world.session.controls.gathered().last_key.map_or(-1, |key| key.code() as i32)
}

#[inline]
pub fn key_name(_: &mut World, key: usize) -> Text {
    Key::all().nth(key).map_or("", Key::short_name).into()
}

#[inline]
pub fn has_pad(world: &mut World, player: usize) -> i32 {
    let mut pads = world.session.controls.is_plugged.iter().enumerate();
    pads.any(|(pad, is_plugged)| *is_plugged && pads_of(player) >> pad & 1 != 0).into()
}

#[inline]
pub fn last_player(world: &mut World) -> i32 {
    world.session.controls.last_pad.map_or(0, |pad| pad as i32 + 1)
}

#[inline]
pub fn typed(world: &mut World) -> Text {
    world.session.controls.gathered().text.as_str().into()
}

#[inline]
pub fn wheel(world: &mut World) -> i32 {
    world.session.controls.gathered().wheel
}

#[inline]
pub fn axis(world: &mut World, axis: usize, player: usize) -> f64 {
    world.session.controls.axis(axis, pads_of(player))
}
