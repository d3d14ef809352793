//! Builtins that ask about the keyboard, the mouse and gamepads.

use gpl_abi::text::Text;

use crate::input::Key;
use crate::world::World;

#[inline]
pub fn any_pressed(world: &mut World) -> i32 {
    Key::all().any(|key| world.session.controls.key(key.code()).was_pressed).into()
}

#[inline]
pub fn key_state(world: &mut World, key: usize) -> i32 {
    let state = world.session.controls.key(key);
    i32::from(state.is_down) + 2 * i32::from(state.was_pressed) + 4 * i32::from(state.was_released)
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
pub fn axis(world: &mut World, axis: usize) -> f64 {
    world.session.controls.axes.get(axis).copied().unwrap_or(0.0)
}
