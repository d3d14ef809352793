//! Builtins that make images, and read and write their pixels.

use std::sync::Arc;

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{Resource, SiteId};

use crate::raster::canvas::{CLEAR, Canvas};
use crate::raster::sprite::Sprite;
use crate::sketch::made_images::misuse;
use crate::world::World;

pub fn new_image(world: &mut World, width: i32, height: i32, site: SiteId) -> i32 {
    let images = &mut world.story.made_images;
    let made = images
        .check_room(width.into(), height.into())
        .map(|(width, height)| images.add(Canvas::clear(width, height)));
    world.or_report(made, site)
}

pub fn copy_image(world: &mut World, image: i32, site: SiteId) -> i32 {
    world.sprite_of_image(image, site).map_or(0, |(sprite, _)| world.add_image(&sprite, site))
}

pub fn free_image(world: &mut World, image: i32, site: SiteId) {
    let freed = world.story.made_images.remove(image);
    world.or_report(freed, site)
}

pub fn image_side(world: &mut World, image: i32, is_height: bool, site: SiteId) -> i32 {
    let made = world.story.made_images.get(image).map(|canvas| [canvas.width, canvas.height]);
    let sides = made.or_else(|| {
        world.sprite_of_image(image, site).map(|(sprite, _)| [sprite.width, sprite.height])
    });
    sides.unwrap_or_default()[usize::from(is_height)] as i32
}

pub fn get_pixel(world: &mut World, image: i32, x: i32, y: i32, site: SiteId) -> i32 {
    let is_y_down = world.setting(|settings| settings.is_y_down);
    let pixel = match world.story.made_images.get(image) {
        Some(canvas) => position(canvas, x, y, is_y_down).map(|position| canvas.pixels[position]),
        None => world
            .sprite_of_image(image, site)
            .and_then(|(sprite, _)| sprite.pixel(x as u32, row(sprite.height, y, is_y_down))),
    };
    pixel.unwrap_or(CLEAR) as i32
}

/// This is called for every pixel of a frame, so all that is rare is left to another function.
#[inline]
pub fn set_pixel(world: &mut World, image: i32, x: i32, y: i32, pixel: i32, site: SiteId) {
    match (
        world.fixed_settings().map(|settings| settings.is_y_down),
        world.story.made_images.being_changed(image),
    ) {
        (Some(is_y_down), Some(canvas)) => put(canvas, x, y, is_y_down, pixel),
        _ => set_first_pixel(world, image, x, y, pixel, site),
    }
}

#[inline(never)]
fn set_first_pixel(world: &mut World, image: i32, x: i32, y: i32, pixel: i32, site: SiteId) {
    let is_y_down = world.setting(|settings| settings.is_y_down);
    let set =
        world.story.made_images.get_mut(image).map(|canvas| put(canvas, x, y, is_y_down, pixel));
    world.or_report(set, site)
}

pub fn fill_image(world: &mut World, image: i32, pixel: i32, site: SiteId) {
    let filled =
        world.story.made_images.get_mut(image).map(|canvas| canvas.pixels.fill(pixel as u32));
    world.or_report(filled, site)
}

#[inline]
fn put(canvas: &mut Canvas, x: i32, y: i32, is_y_down: bool, pixel: i32) {
    if let Some(target) =
        position(canvas, x, y, is_y_down).and_then(|position| canvas.pixels.get_mut(position))
    {
        *target = pixel as u32;
    }
}

#[inline]
fn position(canvas: &Canvas, x: i32, y: i32, is_y_down: bool) -> Option<usize> {
    let (column, row) = (x as u32, row(canvas.height, y, is_y_down));
    (column < canvas.width && row < canvas.height).then(|| (row * canvas.width + column) as usize)
}

/// From the top. A row outside the image is too large, on whichever side it lies.
#[inline]
fn row(height: u32, y: i32, is_y_down: bool) -> u32 {
    if is_y_down { y as u32 } else { height.wrapping_add(!y as u32) }
}

impl World<'_> {
    /// Returns the handle of a copy that the game can change, or 0 if there is no room for one.
    pub(super) fn add_image(&mut self, sprite: &Sprite, site: SiteId) -> i32 {
        let images = &mut self.story.made_images;
        let made = images
            .check_room(sprite.width.into(), sprite.height.into())
            .map(|_| images.add(sprite.to_canvas()));
        self.or_report(made, site)
    }

    /// Returns a resource or a made image, and how many bytes were copied for that. Any other handle is reported.
    pub(super) fn sprite_of_image(
        &mut self,
        image: i32,
        site: SiteId,
    ) -> Option<(Arc<Sprite>, usize)> {
        if let Some(Resource::Image(file)) = self.manifest.resource(image) {
            let number = self.assets.images.find_resource(image, file);
            return Some((self.assets.images.sprite(number).clone(), 0));
        }
        let made =
            self.story.made_images.sprite(image).map(|(sprite, copied)| (sprite.clone(), copied));
        if made.is_none() {
            self.report(site, misuse(image, Fault::BadHandle { handle: image, kind: "an image" }));
        }
        made
    }
}
