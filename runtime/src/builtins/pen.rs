//! Builtins that set up the pen.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;

use crate::media::text::Style;
use crate::raster::canvas::{Blend, WHITE, byte};
use crate::raster::transform::Transform;
use crate::sketch::made_images::misuse;
use crate::world::World;

pub fn pen_alpha(world: &mut World, alpha: f64) {
    world.story.sketch.change_paint().alpha = byte(alpha)
}

pub fn pen_tint(world: &mut World, colour: i32) {
    world.story.sketch.change_paint().colour = colour as u32 & WHITE
}

pub fn pen_blend(world: &mut World, blend: i32) {
    world.story.sketch.change_paint().blend =
        [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Erase][blend.clamp(0, 3) as usize]
}

pub fn pen_width(world: &mut World, width: f64) {
    world.story.sketch.change_pen().width = width
}

pub fn pen_smooth(world: &mut World, is_smooth: bool) {
    world.story.sketch.change_pen().is_smooth = Some(is_smooth)
}

pub fn pen_layer(world: &mut World, layer: i32) {
    world.story.sketch.change_pen().layer = layer
}

pub fn pen_parallax(world: &mut World, parallax: f64) {
    world.story.sketch.change_pen().parallax = parallax
}

pub fn pen_clip(world: &mut World, is_clipped: bool, x: f64, y: f64, width: f64, height: f64) {
    world.story.sketch.change_pen().clip = is_clipped.then_some([(x, y), (width, height)])
}

pub fn pen_target(world: &mut World, image: i32, site: SiteId) {
    match image == 0 || world.story.made_images.get(image).is_some() {
        true => world.story.sketch.change_pen().target = image,
        false => world.report(site, misuse(image, Fault::NotMadeImage)),
    }
}

pub fn pen_font(world: &mut World, font: i32, size: f64, site: SiteId) {
    world.check_font(font, site);
    let style = &mut world.story.sketch.change_pen().style;
    (style.font, style.size) = (font, size);
}

pub fn pen_align(world: &mut World, align: i32) {
    world.story.sketch.change_pen().style.align = align
}

pub fn pen_wrap(world: &mut World, width: f64) {
    world.story.sketch.change_pen().style.room = Style::room(width)
}

pub fn pen_outline(world: &mut World, pixels: i32) {
    world.story.sketch.change_pen().outline = pixels
}

pub fn pen_move(world: &mut World, x: f64, y: f64) {
    world.story.sketch.change_pen().prepend(Transform::moving((x, y)))
}

pub fn pen_turn(world: &mut World, degrees: f64) {
    world.story.sketch.change_pen().prepend(Transform::turning(degrees))
}

pub fn pen_scale(world: &mut World, x: f64, y: f64) {
    world.story.sketch.change_pen().prepend(Transform::scaling((x, y)))
}

pub fn push_pen(world: &mut World, site: SiteId) {
    let pushed = world.story.sketch.push_pen();
    world.or_report(pushed, site)
}

pub fn pop_pen(world: &mut World, site: SiteId) {
    let popped = world.story.sketch.pop_pen();
    world.or_report(popped, site)
}
