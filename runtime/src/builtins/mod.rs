//! The one table of functions that the runtime offers to a program's code.
//!
//! An entry is all that a new builtin needs. From it come a [`Builtin`] for the IR, its types for
//! the compiler, a C function for native code, and a way for the interpreter to call that function.

#[macro_use]
mod define;

use libm::{acos, asin, atan, cos, sin, tan};

use crate::attribute::{Attribute, Shape};
use crate::collision::{Boxes, Reach};
use crate::fault::Fault;
use crate::manifest::SiteId;
use crate::memory::TableId;
use crate::number::{degrees, radians};
use crate::text::Text;
use crate::value::Value;
use crate::world::{Ending, World};
use define::{Argument, Outcome};
pub use define::{Effect, Signature};

builtins! {
    pure {
        /// The sine of an angle in degrees.
        Sin "sin" (angle: f64) -> f64 { sin(radians(angle)) }
        /// The cosine of an angle in degrees.
        Cos "cos" (angle: f64) -> f64 { cos(radians(angle)) }
        /// The tangent of an angle in degrees.
        Tan "tan" (angle: f64) -> f64 { tan(radians(angle)) }
        /// The angle, in degrees, that has this sine.
        Asin "asin" (sine: f64) -> f64 { degrees(asin(sine)) }
        /// The angle, in degrees, that has this cosine.
        Acos "acos" (cosine: f64) -> f64 { degrees(acos(cosine)) }
        /// The angle, in degrees, that has this tangent.
        Atan "atan" (tangent: f64) -> f64 { degrees(atan(tangent)) }
        /// -1, 0 or 1, as the left string comes before, with or after the right one, byte by byte.
        CompareText "compare_text" (left: Text, right: Text) -> i32 { str::cmp(left, right) as i32 }
    }

    with_world(world) {
        /// A random int from 0 up to, but not including, the range.
        RandomInt "random_int" (range: i32, site: SiteId) -> i32 {
            world.random(range, || Value::Int(range), site)
        }
        /// The same for a double, which is rounded down first.
        RandomDouble "random_double" (range: f64, site: SiteId) -> i32 {
            world.random(range as i32, || Value::Double(range), site)
        }
        /// Writes a line to standard output.
        Print "print" (text: Text, line: i32) -> () { world.console.print(line, text) }
        /// Ends the game, once the running block has returned.
        Exit "exit" (status: i32, line: i32) -> () { world.ending = Some(Ending::Exit { status, line }) }

        /// The length of an array whose size the compiler did not know.
        ArrayLength "array_length" (size: i32, holds_objects: bool, site: SiteId) -> i32 {
            world.array_length(size, holds_objects, site)
        }
        /// Gives such an array its elements.
        Allocate "allocate" (array: TableId, length: usize) -> () { world.memory.lengthen(array, length) }
        /// Makes default objects, and returns the first.
        CreateObjects "create_objects" (shape: Shape, count: usize) -> i32 {
            world.create_objects(shape, count).start as i32
        }
        /// Makes the object that a forward's parameter names, and returns it.
        CreatePlaceholder "create_placeholder" (shape: Shape) -> i32 {
            world.create_placeholders(shape, 1).start as i32
        }

        /// Follows a write to `drawing_order`.
        Reorder "reorder" (object: usize) -> () { world.reorder(object) }
        /// Follows a write to `animation_block`.
        Reschedule "reschedule" (object: usize) -> () {
            world.schedule.block_changed(object, world.memory.table(Attribute::AnimationBlock))
        }
        /// Follows a write to an attribute that measuring reads or sets.
        Remeasure "remeasure" (object: usize) -> () { world.unmeasured.add(object) }

        /// The first object from `start` up to `end` that collides with the subject, or else `end`.
        FirstHit "first_hit" (reach: Reach, subject: usize, start: usize, end: usize) -> i32 {
            let boxes = Boxes::new(&world.memory, reach);
            boxes.first_hit(world.simd_level, subject, start..end).unwrap_or(end) as i32
        }
        /// The last such object, or else the one before `start`.
        LastHit "last_hit" (reach: Reach, subject: usize, start: usize, end: usize) -> i32 {
            let boxes = Boxes::new(&world.memory, reach);
            boxes.last_hit(world.simd_level, subject, start..end).map_or(start as i32 - 1, |hit| hit as i32)
        }

        /// Reports an index outside its array.
        BadIndex "bad_index" (index: i32, length: i32, site: SiteId) -> () {
            world.report(site, Fault::BadIndex { index, length })
        }
        /// Reports `/` by zero.
        DivisionByZero "division_by_zero" (site: SiteId) -> () { world.report(site, Fault::DivisionByZero) }
        /// Reports `%` by zero.
        RemainderByZero "remainder_by_zero" (site: SiteId) -> () { world.report(site, Fault::RemainderByZero) }
    }
}
