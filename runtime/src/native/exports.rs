//! The functions that generated code calls: a wrapper for each builtin, and a few helpers.
//!
//! To generated code a string is the address of a [`Text`]. Only places own strings, so it never
//! counts a reference or frees anything.

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::{Argument, pure};
use gpl_abi::collision::Reach;
use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::native::NativePiece;
use gpl_abi::text::Text;
use gpl_abi::trigonometry;
use gpl_abi::value::Type;

use crate::builtins::functions;
use crate::world::World;

/// A string on its way from a builtin to a place, in a register. Zero is the empty one.
#[repr(transparent)]
struct OwnedWord(*const ());

impl OwnedWord {
    fn into_text(self) -> Text {
        // SAFETY: the word is null or came from `into_native`, and is used up here.
        unsafe { std::mem::transmute(self) }
    }
}

/// A builtin's result, and the form in which generated code receives it.
trait Returned {
    type Native;
    fn into_native(self) -> Self::Native;
}

impl Returned for i32 {
    type Native = i32;

    fn into_native(self) -> i32 {
        self
    }
}

impl Returned for f64 {
    type Native = f64;

    fn into_native(self) -> f64 {
        self
    }
}

impl Returned for () {
    type Native = ();

    fn into_native(self) {}
}

impl Returned for Text {
    type Native = OwnedWord;

    fn into_native(self) -> OwnedWord {
        // SAFETY: a `Text` is one pointer, whose ownership passes to the word.
        unsafe { std::mem::transmute(self) }
    }
}

macro_rules! define_wrapper {
    (Pure $($row:tt)*) => { define_wrapper!(@in pure [] $($row)*); };
    ($effect:ident $($row:tt)*) => { define_wrapper!(@in functions [world] $($row)*); };
    (@in $module:ident [$($world:ident)?] $name:ident($($argument:ident: $ty:ty),*) -> $result:ty) => {
        #[unsafe(export_name = concat!("gpl.", stringify!($name)))]
        extern "sysv64" fn $name(
            $($world: &mut World,)? $($argument: <$ty as Argument>::Native<'_>),*
        ) -> <$result as Returned>::Native {
            <$result>::into_native($module::$name($($world,)? $(<$ty>::from_native($argument)),*))
        }
    };
}

macro_rules! define_wrappers {
    ($($effect:ident {
        $($(#[$help:meta])* $variant:ident $name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*
    })*) => {
        $($( define_wrapper!($effect $name($($argument: $ty),*) -> $result); )*)*

        const WRAPPERS: &[*const ()] = &[$($( $name as *const (), )*)*];
    };
}

gpl_abi::with_builtins!(define_wrappers);

/// Keeps the linker from dropping these functions. Only a game's code calls them, and that is not
/// there when the player is linked.
pub fn keep_all() {
    let helpers = [
        dereference as *const (),
        sines_and_cosines as *const (),
        copy_text as *const (),
        move_text as *const (),
        join_text as *const (),
        temporary_text as *const (),
    ];
    for function in WRAPPERS.iter().chain(&helpers) {
        std::hint::black_box(*function);
    }
}

/// Follows a reference, for code that runs too seldom to do that inline.
#[unsafe(export_name = "gpl.dereference")]
extern "sysv64" fn dereference(world: &mut World, reference: u64, site: u32) -> i32 {
    world.dereference(reference, SiteId(site)) as i32
}

#[unsafe(export_name = "gpl.sines_and_cosines")]
extern "sysv64" fn sines_and_cosines(world: &World, angles: &mut [[f64; 4]; 2]) {
    trigonometry::four_at_once(world.session.simd_level, angles);
}

#[unsafe(export_name = "gpl.copy_text")]
unsafe extern "sysv64" fn copy_text(target: *mut Text, source: *const Text) {
    // SAFETY: both are live strings. They may be one, so the copy is made before the write.
    unsafe { *target = (*source).clone() }
}

/// Takes over a string that a builtin has returned. The empty one releases a local.
#[unsafe(export_name = "gpl.move_text")]
extern "sysv64" fn move_text(target: &mut Text, word: OwnedWord) {
    *target = word.into_text();
}

/// Sets `target` to the pieces one after another, in its own buffer wherever that is possible.
#[unsafe(export_name = "gpl.join_text")]
unsafe extern "sysv64" fn join_text(
    world: &mut World,
    target: *mut Text,
    pieces: *const NativePiece,
    count: u32,
    site: u32,
) {
    // SAFETY: generated code passes `count` pieces, at least one, and only live strings. No piece
    // that is read refers to `target` while that is written.
    let outcome = unsafe {
        let pieces = std::slice::from_raw_parts(pieces, count as usize);
        let read = |skipped: usize| pieces[skipped..].iter().map(|piece| piece.piece());
        if pieces[1..].iter().any(|piece| piece.is(target)) {
            let mut fresh = Text::default();
            let outcome = fresh.extend(read(0));
            *target = fresh;
            outcome
        } else {
            let is_appending = pieces[0].is(target);
            if !is_appending {
                (*target).clear();
            }
            (*target).extend(read(is_appending.into()))
        }
    };
    if outcome.is_err() {
        world.report(SiteId(site), Fault::StringTooLong);
    }
}

/// A place for the nth string that a statement makes and does not assign.
#[unsafe(export_name = "gpl.temporary_text")]
extern "sysv64" fn temporary_text(world: &mut World, number: u32) -> *mut Text {
    while world.session.temporaries.len() <= number as usize {
        world.session.temporaries.push(Box::default());
    }
    &raw mut *world.session.temporaries[number as usize]
}
