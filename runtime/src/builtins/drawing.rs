//! Builtins that draw with the pen, in the window or into an image.
#![expect(clippy::too_many_arguments, reason = "a builtin takes only numbers and strings")]

use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;

use crate::raster::canvas::{Paint, WHITE};
use crate::raster::easel::Easel;
use crate::sketch::lens::View;
use crate::sketch::{Artist, Figure, Stamp, Trace};
use crate::world::World;

pub fn draw_pixel(world: &mut World, x: f64, y: f64, colour: i32, site: SiteId) {
    draw(world, Figure::Pixel((x, y)), colour, site)
}

pub fn draw_line(world: &mut World, x1: f64, y1: f64, x2: f64, y2: f64, colour: i32, site: SiteId) {
    draw(world, Figure::Line((x1, y1), (x2, y2)), colour, site)
}

pub fn draw_rectangle(
    world: &mut World,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    is_filled: bool,
    colour: i32,
    site: SiteId,
) {
    draw(
        world,
        Figure::Rectangle { corner: (x, y), size: (width, height), is_filled },
        colour,
        site,
    )
}

pub fn draw_circle(
    world: &mut World,
    x: f64,
    y: f64,
    radius: f64,
    is_filled: bool,
    colour: i32,
    site: SiteId,
) {
    draw(world, Figure::Circle { middle: (x, y), radius, is_filled }, colour, site)
}

pub fn draw_arc(
    world: &mut World,
    x: f64,
    y: f64,
    radius: f64,
    first: f64,
    last: f64,
    is_filled: bool,
    colour: i32,
    site: SiteId,
) {
    draw(
        world,
        Figure::Arc { middle: (x, y), radius, angles: (first, last), is_filled },
        colour,
        site,
    )
}

pub fn draw_text(world: &mut World, text: &Text, x: f64, y: f64, colour: i32, site: SiteId) {
    draw(world, Figure::Text((**text).into(), (x, y)), colour, site)
}

pub fn add_corner(world: &mut World, x: f64, y: f64) {
    world.story.sketch.corners.push((x, y))
}

pub fn draw_polygon(
    world: &mut World,
    is_filled: bool,
    is_closed: bool,
    colour: i32,
    site: SiteId,
) {
    let trace = match (is_filled, is_closed) {
        (true, _) => Trace::Filled,
        (false, true) => Trace::Closed,
        (false, false) => Trace::Open,
    };
    let corners = world.story.sketch.corners.drain(..).collect();
    draw(world, Figure::Polygon(corners, trace), colour, site)
}

pub fn draw_image(
    world: &mut World,
    image: i32,
    left: i32,
    top: i32,
    width: i32,
    height: i32,
    is_centred: bool,
    x: f64,
    y: f64,
    rotation: f64,
    scale_x: f64,
    scale_y: f64,
    site: SiteId,
) {
    let is_y_down = world.setting(|settings| settings.is_y_down);
    let Some((sprite, copied)) = world.sprite_of_image(image, site) else { return };
    let part = sprite.part([left, top, width, height].map(|length| length.max(0) as u32));
    let (width, height) = (part.width as f32, part.height as f32);
    let anchor = if is_centred {
        (width / 2.0, height / 2.0)
    } else {
        (0.0, if is_y_down { 0.0 } else { height })
    };
    let stamp = Stamp {
        sprite,
        part,
        anchor,
        place: (x, y),
        rotation,
        scale: (scale_x, scale_y),
        copied: copied as u32,
    };
    draw(world, Figure::Image(stamp), world.story.sketch.pen().paint.colour as i32, site)
}

pub fn draw_sprite(
    world: &mut World,
    sprite: i32,
    loop_number: i32,
    cel: i32,
    x: f64,
    y: f64,
    rotation: f64,
    scale_x: f64,
    scale_y: f64,
    site: SiteId,
) {
    let Some(sheet) = world.assets.sheets.get(sprite) else {
        return world.report(site, Fault::BadHandle { handle: sprite, kind: "a sprite" });
    };
    let cel = sheet.cel(loop_number, cel);
    let sprite = world.assets.images.cel(sprite, sheet, cel.picture).clone();
    let (part, anchor) = (sprite.whole(), (cel.anchor.0 as f32, cel.anchor.1 as f32));
    let stamp = Stamp {
        sprite,
        part,
        anchor,
        place: (x, y),
        rotation,
        scale: (scale_x, scale_y),
        copied: 0,
    };
    draw(world, Figure::Image(stamp), world.story.sketch.pen().paint.colour as i32, site)
}

#[inline]
pub(super) fn draw(world: &mut World, figure: Figure, colour: i32, site: SiteId) {
    let paint = world.story.sketch.paint(colour as u32 & WHITE);
    let drawn = match world.story.sketch.pen().target {
        0 => world.story.sketch.add(figure, paint),
        image => draw_into(world, image, &figure, paint),
    };
    world.or_report(drawn, site)
}

/// It is painted at once, so the next call can read it. The camera plays no part.
#[inline(never)]
fn draw_into(world: &mut World, image: i32, figure: &Figure, paint: Paint) -> Result<(), Fault> {
    let (is_y_down, is_pixel_art) =
        world.setting(|settings| (settings.is_y_down, settings.is_pixel_art));
    let World { story, assets, session, .. } = world;
    let canvas = story.made_images.get_mut(image)?;
    let (width, height) = (canvas.width.into(), canvas.height.into());
    let view = View {
        camera: (0, 0),
        fraction: (0.0, 0.0),
        jolt: (0, 0),
        zoom: 1.0,
        is_y_down,
        is_pixel_art,
        width,
        height,
    };
    let cores = |job: &(dyn Fn() + Sync)| session.host.run_on_all_cores(job);
    let easel = &mut Easel::new(canvas, &mut assets.queue, session.simd_level, &cores);
    Artist::new(easel, story.sketch.pen(), &view).draw(
        easel,
        (&mut assets.fonts, &story.fallback_fonts),
        figure,
        paint,
    );
    easel.paint();
    Ok(())
}
