//! What the `view` module has put on show, and what stops its actors.
//!
//! The rules are in that module. This keeps only their outcome, as lists of figures, and
//! `draw::cast` paints those. Here y always counts down.

mod obstacles;
mod saved;
mod solids;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;
use gpl_abi::manifest::Resource;
use gpl_abi::sprites::EGA_COLOURS;
use image::RgbaImage;
use rustc_hash::FxHashMap;

use crate::media::images::{self, Images};
use crate::media::sheets::Sheets;
use crate::objects::Heap;
use crate::raster::canvas::byte;
use solids::{Solid, Solids};

pub use solids::Area;

/// One cel, at one place.
#[derive(Clone, Copy, PartialEq)]
pub struct Figure {
    /// A reference.
    pub owner: u64,
    pub sprite: i32,
    /// A position in the sprite's pictures.
    pub picture: usize,
    pub left: i32,
    pub top: i32,
    pub pose: Pose,
    pub priority: u8,
    /// Figures are drawn in this order: by y, by z, and by when they joined the cast.
    pub turn: [i32; 3],
    pub look: Look,
}

/// How a cel is magnified, turned about its centre, and mirrored.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub scale: f64,
    pub rotation: f64,
    pub flips: [bool; 2],
}

impl Pose {
    pub const PLAIN: Pose = Pose { scale: 1.0, rotation: 0.0, flips: [false; 2] };

    #[inline]
    fn of(heap: &Heap, object: usize) -> Pose {
        let is_set = |attribute| heap.memory.int_or_default(attribute, Shape::Object, object) != 0;
        Pose {
            scale: heap.scale_of(object),
            rotation: heap.memory.double_or_default(
                Attribute::ImageRotation,
                Shape::Object,
                object,
            ),
            flips: [is_set(Attribute::FlipX), is_set(Attribute::FlipY)],
        }
    }
}

/// What follows an object's attributes at once, even in a stopped view.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub tint: u32,
    /// 0 if the object is not to be seen.
    pub alpha: u8,
}

impl Look {
    /// Returns how the object with this reference looks now.
    #[inline]
    pub fn of(heap: &Heap, owner: u64) -> Look {
        let object = heap.resolve(owner);
        let memory = &heap.memory;
        let is_seen = heap.order.contains(object) && memory.int(Attribute::Visible, object) != 0;
        Look {
            tint: memory.int_or_default(Attribute::Filter, Shape::Object, object) as u32,
            alpha: if is_seen {
                byte(memory.double_or_default(Attribute::Alpha, Shape::Object, object))
            } else {
                0
            },
        }
    }
}

impl Heap<'_> {
    #[inline]
    pub(crate) fn scale_of(&self, object: usize) -> f64 {
        within_limits(self.memory.double_or_default(Attribute::Scale, Shape::Object, object))
    }
}

/// A view is magnified at most 16 times. What is not a number counts as 0.
#[inline]
fn within_limits(scale: f64) -> f64 {
    if scale > 0.0 { scale.min(16.0) } else { 0.0 }
}

impl Solid {
    fn stops(&self, heap: &Heap, actor: usize, bits: i32) -> bool {
        let is_present =
            |owner| heap.resolve(owner) != actor && heap.order.contains(heap.resolve(owner));
        self.bits & bits != 0 && self.owner.is_none_or(is_present)
    }
}

/// An image as one of the 16 colours for each pixel.
#[derive(Default)]
pub struct Zones {
    width: usize,
    colours: Vec<u8>,
}

impl Zones {
    fn new(image: &RgbaImage) -> Zones {
        let nearest = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
            let distance = |colour: &u8| {
                let channels = EGA_COLOURS[usize::from(*colour)]
                    .to_be_bytes()
                    .into_iter()
                    .skip(1)
                    .zip([red, green, blue]);
                channels.map(|(own, given)| u32::from(own.abs_diff(given)).pow(2)).sum::<u32>()
            };
            (0..16).filter(|_| alpha >= 128).min_by_key(distance).unwrap_or(0)
        };
        let pixels: Vec<_> = image.pixels().collect();
        let stretches = pixels.chunk_by(|one, next| one == next);
        let colours = stretches
            .flat_map(|alike| std::iter::repeat_n(nearest(alike[0]), alike.len()))
            .collect();
        Zones { width: image.width() as usize, colours }
    }

    /// Returns as much of a row as there is, which may be nothing.
    pub fn row(&self, y: i64) -> &[u8] {
        let start = usize::try_from(y).ok().and_then(|y| y.checked_mul(self.width));
        start.and_then(|start| self.colours.get(start..)?.get(..self.width)).unwrap_or_default()
    }

    /// A bit for each colour within the area.
    fn colours_in(&self, area: Area) -> i32 {
        let rows = self.colours.len() / self.width.max(1);
        let column = |x: i32| (x.max(0) as usize).min(self.width);
        let row = |y: i32| {
            self.row(y.into()).get(column(area.left)..column(area.right)).unwrap_or_default()
        };
        (area.top.max(0)..area.bottom.min(rows as i32))
            .flat_map(row)
            .fold(0, |bits, colour| bits | 1 << colour)
    }
}

#[derive(Default)]
pub struct Stage {
    /// The object at whose place in the order the cast is drawn, or 0.
    pub host: usize,
    /// The number of the image that is behind everything.
    pub backdrop: Option<i32>,
    /// The resources that the picture was made from.
    handles: [i32; 3],
    pub priorities: Zones,
    controls: Zones,
    /// Counts the changes of picture, each of which wipes `painted`.
    pub picture_count: u32,
    /// Part of the picture for good, in the order that they are drawn.
    pub painted: Vec<Figure>,
    /// How many of those are from earlier frames.
    settled: usize,
    /// The figures that stand still, under their objects.
    pub stopped: FxHashMap<usize, Figure>,
    /// Counts the changes to those.
    pub stopped_changes: u64,
    pub running: Vec<Figure>,
    solids: Solids,
}

impl Stage {
    pub fn begin_frame(&mut self) {
        self.running.clear();
    }

    pub fn end_frame(&mut self) {
        self.painted[self.settled..].sort_by_key(|figure| figure.turn);
        self.settled = self.painted.len();
    }

    pub fn erase(&mut self, object: usize) {
        self.stopped_changes += u64::from(self.stopped.remove(&object).is_some());
    }

    /// Whether the control image or anything but the object itself has one of these bits in the area.
    pub(crate) fn is_blocked(&self, heap: &Heap, object: usize, area: Area, mask: i32) -> bool {
        self.controls.colours_in(area) & mask != 0
            || mask != 0 && self.solids.any(area, |solid| solid.stops(heap, object, mask))
    }

    pub fn clear_picture(&mut self) {
        (self.backdrop, self.priorities, self.controls, self.painted, self.settled) =
            Default::default();
        self.handles = [0; 3];
        self.solids.clear_picture();
        self.picture_count += 1;
    }
}

/// Changes the stage, with the objects and the pictures at hand.
pub struct Stagehand<'s, 'a> {
    pub stage: &'s mut Stage,
    pub heap: &'s Heap<'a>,
    pub(crate) images: &'s mut Images<'a>,
    pub(crate) sheets: &'s Sheets<'a>,
}

impl Stagehand<'_, '_> {
    /// The handles are of a backdrop, a priority image and a control image, or 0.
    pub(crate) fn set_picture(&mut self, handles: [i32; 3]) -> Result<(), Fault> {
        let [backdrop, priorities, controls] =
            handles.map(|handle| match self.heap.manifest.resource(handle) {
                Some(Resource::Image(file)) => Ok(Some(&**file)),
                _ if handle == 0 => Ok(None),
                _ => Err(Fault::BadHandle { handle, kind: "an image" }),
            });
        let zones = |file: Option<&[u8]>| {
            file.and_then(|file| images::decode(file).ok())
                .map(|image| Zones::new(&image))
                .unwrap_or_default()
        };
        let backdrop = backdrop?;
        let priorities = zones(priorities?);
        let controls = zones(controls?);
        self.stage.clear_picture();
        self.stage.backdrop = backdrop.map(|file| self.images.find_resource(handles[0], file));
        self.stage.priorities = priorities;
        self.stage.controls = controls;
        self.stage.handles = handles;
        Ok(())
    }

    /// `layer` is 0 for this frame only, 1 until it is erased, and 2 for good.
    #[inline]
    pub(crate) fn show(
        &mut self,
        object: usize,
        layer: i32,
        [sprite, loop_number, cel]: [i32; 3],
        priority: i32,
        [z, joined]: [i32; 2],
    ) {
        let pose = Pose::of(self.heap, object);
        let Some(cel) =
            self.sheets.get(sprite).map(|sheet| sheet.cel(loop_number, cel).scaled(pose.scale))
        else {
            return self.stage.erase(object);
        };
        let x = self.heap.memory.int(Attribute::X, object);
        let y = self.heap.memory.int(Attribute::Y, object);
        let owner = self.heap.refer(object);
        let figure = Figure {
            owner,
            sprite,
            picture: cel.picture,
            left: x.wrapping_sub(cel.anchor.0),
            top: y.wrapping_sub(cel.anchor.1).wrapping_sub(z),
            pose,
            priority: priority.clamp(0, 255) as u8,
            turn: [y, z, joined],
            look: Look::of(self.heap, owner),
        };
        let stage = &mut self.stage;
        match layer {
            0 => stage.running.push(figure),
            1 => {
                stage.stopped_changes +=
                    u64::from(stage.stopped.insert(object, figure) != Some(figure))
            }
            _ => stage.painted.extend((stage.painted.last() != Some(&figure)).then_some(figure)),
        }
    }

    /// Says where an object stops actors, and which. Object 0 adds to the picture.
    pub(crate) fn occupy(&mut self, object: usize, area: Area, bits: i32) {
        let area = if bits == 0 { Area::default() } else { area };
        match object {
            0 => self.stage.solids.paint(Solid { area, owner: None, bits }),
            _ => self
                .stage
                .solids
                .set(object, Solid { area, owner: Some(self.heap.refer(object)), bits }),
        }
    }
}
