//! Builtins for the areas of masks, and for routes.

use gpl_abi::attribute::Attribute;
use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::region::Region;
use gpl_abi::text::Text;

use super::drawing::draw;
use crate::media::areas::routes::{self, Pixel};
use crate::media::areas::{Area, Areas};
use crate::sketch::{Figure, Stamp};
use crate::world::World;

fn areas<'w>(world: &'w mut World) -> &'w mut Areas {
    world.assets.areas.follow_scene(world.story.heap.scenes.entries);
    &mut world.assets.areas
}

fn area<'w>(
    world: &'w mut World,
    mask: i32,
    layer: &Text,
    colour: i32,
) -> Result<&'w mut Area, Fault> {
    let manifest = world.manifest;
    areas(world).get(manifest, (mask, layer.to_string(), colour))
}

pub fn area_has(
    world: &mut World,
    mask: i32,
    layer: &Text,
    colour: i32,
    x: i32,
    y: i32,
    site: SiteId,
) -> i32 {
    let has = area(world, mask, layer, colour).map(|area| area.region.contains(x, y).into());
    world.or_report(has, site)
}

pub fn area_edge(
    world: &mut World,
    mask: i32,
    layer: &Text,
    colour: i32,
    side: usize,
    site: SiteId,
) -> i32 {
    let edge = area(world, mask, layer, colour).map(|area| area.bounds[side % 4]);
    world.or_report(edge, site)
}

pub fn area_colour(
    world: &mut World,
    mask: i32,
    layer: &Text,
    x: i32,
    y: i32,
    site: SiteId,
) -> i32 {
    let manifest = world.manifest;
    let mask = areas(world).mask(manifest, mask);
    let colour =
        mask.map(|mask| mask.layers_called(layer).rev().find_map(|own| own.colour_at(x, y)));
    world.or_report(colour, site).map_or(-1, |colour| colour as i32)
}

pub fn draw_area(
    world: &mut World,
    image: i32,
    mask: i32,
    layer: &Text,
    colour: i32,
    site: SiteId,
) {
    let source = match image {
        0 => None,
        _ if let Some((sprite, _)) = world.sprite_of_image(image, site) => Some(sprite),
        _ => return,
    };
    let (sprite, [x, y]) = match area(world, mask, layer, colour) {
        Ok(area) => area.picture(source.as_ref()),
        Err(fault) => return world.report(site, fault),
    };
    let (part, place) = (sprite.whole(), (x.into(), y.into()));
    let stamp = Stamp {
        sprite,
        part,
        anchor: (0.0, 0.0),
        place,
        rotation: 0.0,
        scale: (1.0, 1.0),
        copied: 0,
    };
    draw(world, Figure::Image(stamp), world.story.sketch.pen().paint.colour as i32, site)
}

pub fn clear_ground(world: &mut World) {
    world.assets.areas.ground = Area::default()
}

pub fn add_to_ground(world: &mut World, mask: i32, layer: &Text, colour: i32, site: SiteId) {
    let added = area(world, mask, layer, colour).map(|area| area.region.clone());
    let added = world.or_report(added, site);
    widen(&mut world.assets.areas.ground, &added)
}

pub fn shape_ground(world: &mut World, is_hole: bool) {
    let polygon = Region::of_polygon(&std::mem::take(&mut world.story.sketch.corners));
    let ground = &mut world.assets.areas.ground;
    if is_hole {
        *ground = Area::new(ground.region.without(&polygon))
    } else {
        widen(ground, &polygon)
    }
}

fn widen(ground: &mut Area, added: &Region) {
    *ground =
        Area::new(ground.region.stretches().iter().chain(added.stretches()).copied().collect())
}

pub fn route_over_ground(
    world: &mut World,
    list: TableId,
    from_x: i32,
    from_y: i32,
    to_x: i32,
    to_y: i32,
) {
    let corners = routes::find(&world.assets.areas.ground.region, (from_x, from_y), (to_x, to_y));
    hand_over(world, list, &corners)
}

#[expect(clippy::too_many_arguments, reason = "a builtin takes only numbers and strings")]
pub fn route_over_stage(
    world: &mut World,
    list: TableId,
    actor: usize,
    sprite: i32,
    bits: i32,
    depth: i32,
    top: i32,
    to_x: i32,
    to_y: i32,
) {
    let cels = world
        .assets
        .sheets
        .get(sprite)
        .into_iter()
        .flat_map(|sheet| &sheet.loops)
        .flat_map(|own| &own.cels);
    let scale = world.story.heap.scale_of(actor);
    let reach = cels.map(|cel| cel.scaled(scale)).fold((0, 0), |(left, right), cel| {
        (cel.anchor.0.max(left), (cel.width - cel.anchor.0).max(right))
    });
    let from = [Attribute::X, Attribute::Y].map(|axis| world.memory().int(axis, actor)).into();
    let window = world.setting(|settings| (settings.width as i32, settings.height as i32));
    let (stage, ground) = (&world.story.stage, &world.assets.areas.ground.region);
    let room = match ground.stretches() {
        [] => &stage.open_space(window, top, [from, (to_x, to_y)]),
        _ => ground,
    };
    let room = room.without(&stage.places_blocked(&world.story.heap, actor, bits, reach, depth));
    hand_over(world, list, &routes::find(&room, from, (to_x, to_y)))
}

fn hand_over(world: &mut World, list: TableId, corners: &[Pixel]) {
    let memory = world.memory_mut();
    memory.resize(list, 2 * corners.len());
    let coordinates = corners.iter().flat_map(|(x, y)| [*x, *y]);
    memory
        .table_mut::<i32>(list)
        .iter_mut()
        .zip(coordinates)
        .for_each(|(element, own)| *element = own);
}
