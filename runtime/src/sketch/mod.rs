//! What a program draws by calls: marks that last for one frame, and images of its own making.
//!
//! A call only notes a [`Mark`]. So the camera counts as it is at the end of the tick, and a frame that is
//! never shown is never painted.

mod figures;
pub mod lens;
pub mod made_images;
pub mod pen;

use gpl_abi::fault::Fault;
use gpl_abi::limits::{MAX_DRAWN_BYTES, MAX_PUSHED_PENS};

use crate::raster::canvas::{Colour, Paint};
use crate::raster::geometry::Point;
use pen::Pen;

pub use figures::{Artist, Figure, Stamp, Trace};

#[derive(Clone)]
pub struct Mark {
    pub figure: Figure,
    pub paint: Paint,
    /// A position among the frame's pens.
    pen: u32,
}

/// The marks of one frame.
#[derive(Default)]
pub struct Frame {
    marks: Vec<Mark>,
    pens: Vec<Pen>,
    bytes: usize,
    /// The *scenery* is what is drawn before the `on draw` blocks. It has so many of the first pens, and of the bytes.
    scenery: (usize, usize),
}

impl Frame {
    /// Each with its pen, from the back to the front.
    pub fn marks(&self) -> impl Iterator<Item = (&Mark, &Pen)> {
        self.marks.iter().map(|mark| (mark, &self.pens[mark.pen as usize]))
    }
}

/// No save holds any of this, since it lasts no longer than a tick.
#[derive(Default)]
pub struct Sketch {
    pen: Pen,
    pushed: Vec<Pen>,
    /// Whether the pen is the last of the next frame's.
    is_pen_noted: bool,
    /// Whether the pen may be other than a fresh one.
    is_pen_used: bool,
    /// The corners for the next polygon.
    pub corners: Vec<Point>,
    next: Frame,
    pub shown: Frame,
    /// Counts the changes to what is shown.
    pub frame_count: u64,
}

impl Sketch {
    #[inline]
    pub fn pen(&self) -> &Pen {
        &self.pen
    }

    #[inline]
    pub fn change_pen(&mut self) -> &mut Pen {
        (self.is_pen_noted, self.is_pen_used) = (false, true);
        &mut self.pen
    }

    /// Each mark has its own paint, so this needs no new pen in the frame.
    #[inline]
    pub fn change_paint(&mut self) -> &mut Paint {
        self.is_pen_used = true;
        &mut self.pen.paint
    }

    pub fn push_pen(&mut self) -> Result<(), Fault> {
        if self.pushed.len() == MAX_PUSHED_PENS {
            return Err(Fault::TooManyPens);
        }
        self.is_pen_used = true;
        self.pushed.push(self.pen.clone());
        Ok(())
    }

    pub fn pop_pen(&mut self) -> Result<(), Fault> {
        *self.change_pen() = self.pushed.pop().ok_or(Fault::NoPen)?;
        Ok(())
    }

    #[inline]
    pub fn renew_pen(&mut self) {
        if self.is_pen_used {
            (self.pen, self.is_pen_noted, self.is_pen_used) = Default::default();
            self.pushed.clear();
        }
    }

    /// The pen's paint in some colour.
    #[inline]
    pub fn paint(&self, colour: Colour) -> Paint {
        Paint { colour, ..self.pen.paint }
    }

    #[inline]
    pub fn add(&mut self, figure: Figure, paint: Paint) -> Result<(), Fault> {
        let frame = &mut self.next;
        frame.bytes += size_of::<Mark>()
            + figure.bytes()
            + if self.is_pen_noted { 0 } else { size_of::<Pen>() };
        if frame.bytes > MAX_DRAWN_BYTES {
            return Err(Fault::TooMuchDrawn);
        }
        if !std::mem::replace(&mut self.is_pen_noted, true) {
            frame.pens.push(self.pen.clone());
        }
        frame.marks.push(Mark { figure, paint, pen: frame.pens.len() as u32 - 1 });
        Ok(())
    }

    #[inline]
    pub fn end_scenery(&mut self) {
        (self.next.scenery, self.is_pen_noted) = ((self.next.pens.len(), self.next.bytes), false);
    }

    /// Begins the next frame with the scenery of the last, since the code that drew that is paused.
    pub fn repeat_scenery(&mut self) {
        let Frame { marks, pens, scenery: scenery @ (pen_count, bytes), .. } = &self.shown;
        let marks = marks.iter().filter(|mark| (mark.pen as usize) < *pen_count).cloned().collect();
        self.next =
            Frame { marks, pens: pens[..*pen_count].to_vec(), bytes: *bytes, scenery: *scenery };
        self.is_pen_noted = false;
    }

    /// Shows what has been drawn since the last tick ended.
    #[inline]
    pub fn end_tick(&mut self) {
        if self.next.bytes + self.shown.bytes > 0 {
            self.turn_page();
        }
    }

    fn turn_page(&mut self) {
        std::mem::swap(&mut self.next, &mut self.shown);
        let Frame { marks, pens, .. } = &mut self.shown;
        if !pens.is_sorted_by_key(|pen| pen.layer) {
            marks.sort_by_cached_key(|mark| pens[mark.pen as usize].layer);
        }
        self.next.marks.clear();
        self.next.pens.clear();
        (self.next.bytes, self.next.scenery, self.is_pen_noted) = Default::default();
        self.frame_count += 1;
    }

    /// Shows another's frame until the next tick has made its own.
    pub fn take_over(&mut self, old: &mut Sketch) {
        *self = Sketch { shown: std::mem::take(&mut old.shown), ..Sketch::default() };
    }
}
