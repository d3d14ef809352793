//! The step after each event and tick that sets `w` and `h` of triangles, textboxes and pixmaps.
//!
//! It visits only the objects that are new, or whose measured attributes a script has written.

use crate::attribute::{Attribute, Shape, TRIANGLE_HEIGHT};
use crate::bit_set::BitSet;
use crate::font::CAPITAL_HEIGHT;
use crate::manifest::SiteId;
use crate::memory::Memory;
use crate::world::World;

#[derive(Default)]
pub struct Unmeasured {
    objects: Vec<usize>,
    /// Keeps an object from being listed twice, and a placeholder from being listed at all.
    can_be_listed: BitSet,
}

impl Unmeasured {
    pub fn lengthen(&mut self, object_count: usize) {
        self.can_be_listed.lengthen(object_count);
    }

    pub fn admit(&mut self, new_object: usize) {
        self.objects.push(new_object);
    }

    #[inline]
    pub fn add(&mut self, object: usize) {
        if self.can_be_listed.replace(object, false) {
            self.objects.push(object);
        }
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
    pub(crate) fn measure(&mut self) {
        let mut objects = std::mem::take(&mut self.unmeasured.objects);
        // Missing images are reported in creation order.
        objects.sort_unstable();
        for object in objects.drain(..) {
            self.unmeasured.can_be_listed.replace(object, true);
            // Writing `visible` lists an object again.
            if self.memory.int(Attribute::Visible, object) != 0 {
                let (width, height) = self.size_of(object);
                self.memory.table_mut(Attribute::Width)[object] = width;
                self.memory.table_mut(Attribute::Height)[object] = height;
            }
        }
        self.unmeasured.objects = objects;
    }

    fn size_of(&mut self, object: usize) -> (i32, i32) {
        match self.shapes[object] {
            Shape::Triangle => self.size_of_triangle(object),
            Shape::Textbox => self.size_of_textbox(object),
            Shape::Pixmap => self.size_of_pixmap(object),
            Shape::Rectangle | Shape::Circle => unreachable!("this shape is never listed"),
        }
    }

    fn size_of_triangle(&self, object: usize) -> (i32, i32) {
        let height = apex(&self.memory, object).wrapping_sub(self.memory.int(Attribute::Y, object));
        (self.memory.int(Attribute::TriangleSize, object), height)
    }

    fn size_of_textbox(&self, object: usize) -> (i32, i32) {
        let end = self.font.lay_out(&self.memory, object, |_, _| {});
        let height = CAPITAL_HEIGHT * self.memory.double(Attribute::TextSize, object);
        (
            (end as i32).wrapping_sub(self.memory.int(Attribute::X, object)),
            (height as i32).wrapping_add(1),
        )
    }

    fn size_of_pixmap(&mut self, object: usize) -> (i32, i32) {
        let name = self.memory.text(Attribute::Filename, object);
        if !name.is_empty() {
            let site = SiteId(self.memory.int(Attribute::FilenameSite, object) as u32);
            let image = self.images.find(name, |fault| self.console.report(site, fault));
            self.memory.table_mut(Attribute::Image)[object] = image;
        }
        let sprite = self.images.sprite(self.memory.int(Attribute::Image, object));
        (sprite.width as i32, sprite.height as i32)
    }
}
