//! Builtins for the window and the camera.

use gpl_abi::attribute::Attribute;

use crate::world::World;

#[inline]
pub fn window_width(world: &mut World) -> i32 {
    world.setting(|settings| settings.width as i32)
}

#[inline]
pub fn window_height(world: &mut World) -> i32 {
    world.setting(|settings| settings.height as i32)
}

#[inline]
pub fn is_y_down(world: &mut World) -> i32 {
    world.setting(|settings| settings.is_y_down.into())
}

#[inline]
pub fn set_camera(world: &mut World, x: f64, y: f64) {
    world.story.camera = (x.floor() as i32, y.floor() as i32);
    world.story.lens.fraction = (fraction(x), fraction(y));
}

pub fn fraction_of(world: &mut World, object: usize, is_y: bool) -> f64 {
    let [_, exact] = Attribute::POSITION[usize::from(is_y)];
    world.memory().table::<f64>(exact).get(object).map_or(0.0, |place| fraction(*place))
}

fn fraction(place: f64) -> f64 {
    if place.is_finite() { place - place.floor() } else { 0.0 }
}

pub fn set_zoom(world: &mut World, zoom: f64) {
    world.story.lens.set_zoom(zoom)
}

#[inline]
pub fn zoom(world: &mut World) -> f64 {
    world.story.lens.zoom
}

pub fn shake(world: &mut World, strength: f64, ticks: i32) {
    world.story.lens.start_shake(strength, ticks, world.story.ticks)
}

#[inline]
pub fn set_fullscreen(world: &mut World, is_wanted: bool) {
    world.session.is_fullscreen = is_wanted
}

#[inline]
pub fn is_fullscreen(world: &mut World) -> i32 {
    world.session.is_fullscreen.into()
}

#[inline]
pub fn hide_pointer(world: &mut World, is_hidden: bool) {
    world.story.is_pointer_hidden = is_hidden
}
