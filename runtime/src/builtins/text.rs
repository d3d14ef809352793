//! Builtins that measure and wrap text.

use gpl_abi::attribute::Shape;
use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;

use crate::media::text::{Room, Style};
use crate::world::World;

pub fn text_extent(world: &mut World, text: &Text, is_height: bool) -> f64 {
    let layout = world.assets.fonts.lay_out(
        text,
        &world.story.sketch.pen().style,
        &world.story.fallback_fonts,
    );
    if is_height { layout.height() } else { layout.end(0.0) }
}

pub fn wrapped(
    world: &mut World,
    text: &Text,
    font: i32,
    size: f64,
    spacing: i32,
    usual: f64,
    most: f64,
) -> Text {
    let style = Style { font, size, spacing, room: Some(Room { usual, most }), align: 0 };
    let layout = world.assets.fonts.lay_out(text, &style, &world.story.fallback_fonts);
    let mut lines =
        layout.lines.iter().map(|line| &text[line.bytes.clone()]).collect::<Vec<_>>().join("\n");
    lines.truncate(lines.floor_char_boundary(gpl_abi::limits::MAX_STRING_BYTES));
    lines.into()
}

pub fn add_fallback_font(world: &mut World, font: i32, site: SiteId) {
    if !world.check_font(font, site) || world.story.fallback_fonts.contains(&font) {
        return;
    }
    world.story.fallback_fonts.push(font);
    for object in 1..world.story.heap.shapes.len() {
        if world.story.heap.shapes[object] == Shape::Textbox {
            super::objects::remeasure(world, object);
        }
    }
}
