//! The step after each event and tick that sets `w` and `h` of triangles, textboxes and pixmaps.
//!
//! It visits only the objects that are new, or whose measured attributes a script has written. An
//! `object` is measured as soon as its sprite changes.

use crate::attribute::{Attribute, Shape, TRIANGLE_HEIGHT};
use crate::bit_set::BitSet;
use crate::draw::frame_size;
use crate::fault::Fault;
use crate::font::{self, CAPITAL_HEIGHT, LINE_HEIGHT};
use crate::manifest::{Resource, SiteId};
use crate::memory::Memory;
use crate::sprites::Cel;
use crate::world::World;

#[derive(Default)]
pub struct Unmeasured {
    objects: Vec<usize>,
    is_listed: BitSet,
}

impl Unmeasured {
    pub fn lengthen(&mut self, object_count: usize) {
        self.is_listed.lengthen(object_count);
    }
}

/// The y of a triangle's top corner.
pub fn apex(memory: &Memory, triangle: usize) -> i32 {
    (triangle_height(memory, triangle) + f64::from(memory.int(Attribute::Y, triangle))) as i32
}

pub fn triangle_height(memory: &Memory, triangle: usize) -> f64 {
    let size = f64::from(memory.int(Attribute::TriangleSize, triangle));
    TRIANGLE_HEIGHT * size * memory.double(Attribute::Skew, triangle)
}

impl World<'_> {
    #[inline]
    pub(crate) fn remeasure(&mut self, object: usize) {
        if self.objects.shapes[object].is_measured()
            && !self.unmeasured.is_listed.replace(object, true)
        {
            self.unmeasured.objects.push(object);
        }
    }

    pub(crate) fn measure(&mut self) {
        let mut objects = std::mem::take(&mut self.unmeasured.objects);
        // Missing images are reported in creation order.
        objects.sort_unstable();
        for object in objects.drain(..) {
            self.unmeasured.is_listed.replace(object, false);
            // Writing `visible` lists an object again.
            if self.order.contains(object) && self.memory.int(Attribute::Visible, object) != 0 {
                self.measure_object(object);
            }
        }
        self.unmeasured.objects = objects;
    }

    pub(crate) fn measure_object(&mut self, object: usize) {
        let (width, height) = match self.objects.shapes[object] {
            Shape::Triangle => self.size_of_triangle(object),
            Shape::Textbox => self.size_of_textbox(object),
            Shape::Pixmap => self.size_of_pixmap(object),
            Shape::Object => match self.size_of_sprite(object) {
                Some(size) => size,
                None => return,
            },
            Shape::Line => return self.place_box_of_line(object),
            Shape::Rectangle | Shape::Circle => return,
        };
        self.memory.table_mut(Attribute::Width)[object] = width;
        self.memory.table_mut(Attribute::Height)[object] = height;
    }

    /// The box of a line that runs left or down starts at its far end.
    fn place_box_of_line(&mut self, object: usize) {
        for [_, size, offset] in Attribute::AXES {
            let start = self.memory.int(size, object).min(0);
            if let Some(slot) = self.memory.table_mut(offset).get_mut(object) {
                *slot = start;
            }
        }
    }

    fn size_of_triangle(&self, object: usize) -> (i32, i32) {
        let height = apex(&self.memory, object).wrapping_sub(self.memory.int(Attribute::Y, object));
        (self.memory.int(Attribute::TriangleSize, object), height)
    }

    fn size_of_textbox(&mut self, object: usize) -> (i32, i32) {
        let (memory, x) = (&self.memory, self.memory.int(Attribute::X, object));
        let ((font, handle), wanted) = (
            self.fonts.of(memory, object),
            memory.int_or_default(Attribute::Font, Shape::Textbox, object),
        );
        let (mut width, mut height) = (i32::MIN, CAPITAL_HEIGHT - LINE_HEIGHT);
        for line in font::lines(memory, object) {
            width = width.max((font.lay_out(line, x.into(), |_, _| {}) as i32).wrapping_sub(x));
            height += LINE_HEIGHT;
        }
        let height = ((height * memory.double(Attribute::TextSize, object)) as i32).wrapping_add(1);
        let offset = -(f64::from(width) * font::share_on_the_left(memory, object)) as i32;
        if let Some(slot) = self.memory.table_mut(Attribute::BoxOffsetX).get_mut(object) {
            *slot = offset;
        }
        if handle != wanted {
            self.report(
                self.resource_site(object),
                Fault::BadHandle { handle: wanted, kind: "a font" },
            );
        }
        (width, height)
    }

    fn size_of_pixmap(&mut self, object: usize) -> (i32, i32) {
        if let Some(picture) = self.chosen_picture(object) {
            self.memory.table_mut(Attribute::Picture)[object] = picture;
        }
        let scale = self.memory.double_or_default(Attribute::Scale, Shape::Pixmap, object);
        match self.memory.int(Attribute::Picture, object) {
            picture if let Ok(map) = self.maps.get(-picture) => {
                let (tile_width, tile_height) = map.tile_size(scale);
                (tile_width.saturating_mul(map.columns), tile_height.saturating_mul(map.rows))
            }
            picture => {
                let (width, height) = frame_size(self.images.sprite(picture), &self.memory, object);
                ((f64::from(width) * scale) as i32, (f64::from(height) * scale) as i32)
            }
        }
    }

    /// `None` keeps the picture that the pixmap has.
    fn chosen_picture(&mut self, object: usize) -> Option<i32> {
        let (name, site) =
            (self.memory.text(Attribute::Filename, object), self.resource_site(object));
        if !name.is_empty() {
            return Some(self.images.find(name, |fault| self.console.report(site, fault)));
        }
        let handle = self.memory.int_or_default(Attribute::Image, Shape::Pixmap, object);
        match self.manifest.resource(handle) {
            Some(Resource::Image(file)) => {
                return Some(self.images.find_resource(handle, 0, file, None));
            }
            Some(Resource::Map(_)) => return Some(-handle),
            _ if handle != 0 => {
                self.report(site, Fault::BadHandle { handle, kind: "an image or map" })
            }
            _ => {}
        }
        None
    }

    /// Also puts the box where the cel is seen. With no sprite, the box is at the position again.
    fn size_of_sprite(&mut self, object: usize) -> Option<(i32, i32)> {
        let [handle, loop_number, cel] = [Attribute::Sprite, Attribute::Loop, Attribute::Cel]
            .map(|attribute| self.memory.int_or_default(attribute, Shape::Object, object));
        let cel = self.sheets.get(handle).filter(|_| handle != 0).map(|sheet| {
            sheet.cel(loop_number, cel).scaled(self.memory.double_or_default(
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
            self.memory
                .table_mut(attribute)
                .get_mut(object)
                .into_iter()
                .for_each(|slot| *slot = offset);
        }
        cel.map(|cel| (cel.width, cel.height))
    }

    fn resource_site(&self, object: usize) -> SiteId {
        SiteId(self.memory.int_or_default(Attribute::ResourceSite, Shape::Pixmap, object) as u32)
    }
}
