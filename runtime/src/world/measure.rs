//! The step after each event and tick that sets `w` and `h` of triangles, textboxes and pixmaps.
//!
//! It visits only the objects that are new, or whose measured attributes a script has written. An
//! `object` is measured as soon as its sprite changes.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;
use gpl_abi::manifest::{Resource, SiteId};
use gpl_abi::sprites::Cel;

use super::World;
use crate::media::images::frame_size;
use crate::media::text::Style;
use crate::objects::boxes::apex;
use crate::sketch::made_images::MADE_PICTURE;

impl World<'_> {
    pub(crate) fn measure(&mut self) {
        let mut objects = std::mem::take(&mut self.story.heap.unmeasured.objects);
        // Missing images are reported in creation order.
        objects.sort_unstable();
        for object in objects.drain(..) {
            self.story.heap.unmeasured.is_listed.set(object, false);
            // Writing `visible` lists an object again.
            if self.story.heap.order.contains(object)
                && self.story.heap.memory.int(Attribute::Visible, object) != 0
            {
                self.measure_object(object);
            }
        }
        self.story.heap.unmeasured.objects = objects;
    }

    pub(crate) fn measure_object(&mut self, object: usize) {
        self.set_size(object);
        self.story.heap.note_move(object);
    }

    fn set_size(&mut self, object: usize) {
        let (width, height) = match self.story.heap.shapes[object] {
            Shape::Triangle => self.size_of_triangle(object),
            Shape::Textbox => self.size_of_textbox(object),
            Shape::Pixmap => self.size_of_pixmap(object),
            Shape::Object => match self.size_of_sprite(object) {
                Some(size) => size,
                None => return,
            },
            Shape::Line => return self.story.heap.place_box_of_line(object),
            Shape::Rectangle | Shape::Circle => return,
        };
        self.story.heap.memory.table_mut(Attribute::Width)[object] = width;
        self.story.heap.memory.table_mut(Attribute::Height)[object] = height;
    }

    fn size_of_triangle(&self, object: usize) -> (i32, i32) {
        let height = apex(&self.story.heap.memory, object)
            .wrapping_sub(self.story.heap.memory.int(Attribute::Y, object));
        (self.story.heap.memory.int(Attribute::TriangleSize, object), height)
    }

    fn size_of_textbox(&mut self, object: usize) -> (i32, i32) {
        let memory = &self.story.heap.memory;
        let x = self.story.heap.memory.int(Attribute::X, object);
        let style = Style::of_textbox(memory, object);
        let layout = self.assets.fonts.lay_out(
            memory.text(Attribute::Text, object),
            &style,
            &self.story.fallback_fonts,
        );
        let width = (layout.end(x.into()) as i32).wrapping_sub(x);
        let height = (layout.height() as i32).wrapping_add(1);
        let offset = -(f64::from(width) * style.share_on_the_left()) as i32;
        if let Some(slot) = self.story.heap.memory.table_mut(Attribute::BoxOffsetX).get_mut(object)
        {
            *slot = offset;
        }
        self.check_font(style.font, self.resource_site(object));
        (width, height)
    }

    /// Returns whether a handle is a font's, and reports it if not.
    #[inline]
    pub(crate) fn check_font(&mut self, handle: i32, site: SiteId) -> bool {
        let is_font = self.assets.fonts.has(handle);
        if !is_font {
            self.report(site, Fault::BadHandle { handle, kind: "a font" });
        }
        is_font
    }

    fn size_of_pixmap(&mut self, object: usize) -> (i32, i32) {
        if let Some(picture) = self.chosen_picture(object) {
            self.story.heap.memory.table_mut(Attribute::Picture)[object] = picture;
        }
        let scale =
            self.story.heap.memory.double_or_default(Attribute::Scale, Shape::Pixmap, object);
        match self.story.heap.memory.int(Attribute::Picture, object) {
            picture if let Ok(map) = self.story.maps.get(-picture) => {
                let (tile_width, tile_height) = map.tile_size(scale);
                (tile_width.saturating_mul(map.columns), tile_height.saturating_mul(map.rows))
            }
            picture => {
                let memory = &self.story.heap.memory;
                let whole = match picture {
                    MADE_PICTURE => {
                        (self.story.made_images.get(memory.int(Attribute::Image, object)))
                            .map_or((0, 0), |canvas| (canvas.width, canvas.height))
                    }
                    _ => self.assets.images.size(picture),
                };
                let (width, height) = frame_size(whole, memory, object);
                ((f64::from(width) * scale) as i32, (f64::from(height) * scale) as i32)
            }
        }
    }

    /// Returns the picture that a pixmap names, or `None` if it keeps the one that it has.
    fn chosen_picture(&mut self, object: usize) -> Option<i32> {
        let name = self.story.heap.memory.text(Attribute::Filename, object);
        let site = self.resource_site(object);
        if !name.is_empty() {
            return Some(
                self.assets.images.find(name, |fault| self.session.console.report(site, fault)),
            );
        }
        let handle = self.story.heap.memory.int_or_default(Attribute::Image, Shape::Pixmap, object);
        match self.manifest.resource(handle) {
            Some(Resource::Image(file)) => {
                return Some(self.assets.images.find_resource(handle, file));
            }
            Some(Resource::Map(_)) => return Some(-handle),
            _ if self.story.made_images.get(handle).is_some() => return Some(MADE_PICTURE),
            _ if handle != 0 => {
                self.report(site, Fault::BadHandle { handle, kind: "an image or map" })
            }
            _ => {}
        }
        None
    }

    /// Returns the size of an object's cel, and puts its box where the cel is seen. With no sprite,
    /// the box is at the position again.
    fn size_of_sprite(&mut self, object: usize) -> Option<(i32, i32)> {
        let [handle, loop_number, cel] =
            [Attribute::Sprite, Attribute::Loop, Attribute::Cel].map(|attribute| {
                self.story.heap.memory.int_or_default(attribute, Shape::Object, object)
            });
        let cel = self.assets.sheets.get(handle).filter(|_| handle != 0).map(|sheet| {
            sheet.cel(loop_number, cel).scaled(self.story.heap.memory.double_or_default(
                Attribute::Scale,
                Shape::Object,
                object,
            ))
        });
        if cel.is_none() && handle != 0 {
            self.report(self.resource_site(object), Fault::BadHandle { handle, kind: "a sprite" });
        }
        let is_y_down = self.setting(|settings| settings.is_y_down);
        let offsets = cel.map_or([0, 0], |Cel { anchor, height, .. }| {
            [-anchor.0, if is_y_down { -anchor.1 } else { anchor.1 - height }]
        });
        for (attribute, offset) in
            [Attribute::BoxOffsetX, Attribute::BoxOffsetY].into_iter().zip(offsets)
        {
            self.story
                .heap
                .memory
                .table_mut(attribute)
                .get_mut(object)
                .into_iter()
                .for_each(|slot| *slot = offset);
        }
        cel.map(|cel| (cel.width, cel.height))
    }

    fn resource_site(&self, object: usize) -> SiteId {
        SiteId(
            self.story.heap.memory.int_or_default(Attribute::ResourceSite, Shape::Pixmap, object)
                as u32,
        )
    }
}
