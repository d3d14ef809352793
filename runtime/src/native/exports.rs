//! The functions that generated code calls: a wrapper for each builtin, and a few helpers.
//!
//! To generated code a string is the word of a [`Text`]. It lends those that it passes, and owns those that it gets back.

use std::mem::ManuallyDrop;

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::{Argument, pure};
use gpl_abi::collision::Reach;
use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::native::NativePiece;
use gpl_abi::text::{Piece, Text};
use gpl_abi::trigonometry;
use gpl_abi::value::Type;

use crate::builtins::functions;
use crate::world::World;

/// Gives functions the calling convention of generated code, which alone may call them.
macro_rules! for_generated_code {
    ($($(#[$attribute:meta])* fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {$(
        #[cfg(target_arch = "x86_64")]
        $(#[$attribute])*
        unsafe extern "sysv64" fn $name $parameters $(-> $result)? $body
        #[cfg(not(target_arch = "x86_64"))]
        $(#[$attribute])*
        unsafe extern "C" fn $name $parameters $(-> $result)? $body
    )*};
}

macro_rules! define_wrapper {
    (Pure $($row:tt)*) => { define_wrapper!(@in pure [] $($row)*); };
    ($effect:ident $($row:tt)*) => { define_wrapper!(@in functions [world] $($row)*); };
    (@in $module:ident [$($world:ident)?] $name:ident($($argument:ident: $ty:ty),*) -> $result:ty) => {
        for_generated_code! {
            #[unsafe(export_name = concat!("gpl.", stringify!($name)))]
            fn $name($($world: &mut World,)? $($argument: <$ty as Argument>::Native),*) -> $result {
                $module::$name($($world,)? $(<$ty>::from_native(&$argument)),*)
            }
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
        share_text as *const (),
        release_text as *const (),
        join_text as *const (),
        append_text as *const (),
    ];
    for function in WRAPPERS.iter().chain(&helpers) {
        std::hint::black_box(*function);
    }
}

for_generated_code! {
    /// Follows a reference, for code that runs too seldom to do that inline.
    #[unsafe(export_name = "gpl.dereference")]
    fn dereference(world: &mut World, reference: u64, site: u32) -> i32 {
        world.dereference(reference, SiteId(site)) as i32
    }

    #[unsafe(export_name = "gpl.sines_and_cosines")]
    fn sines_and_cosines(world: &World, angles: &mut [[f64; 4]; 2]) {
        trigonometry::four_at_once(world.session.simd_level, angles);
    }

    #[unsafe(export_name = "gpl.share_text")]
    fn share_text(text: ManuallyDrop<Text>) {
        std::mem::forget(Text::clone(&text));
    }

    #[unsafe(export_name = "gpl.release_text")]
    fn release_text(text: Text) {
        drop(text);
    }

    /// Gives the pieces one after another. `old` is the string that this replaces, whose buffer is used if it can be.
    #[unsafe(export_name = "gpl.join_text")]
    fn join_text(
        world: &mut World,
        mut old: Text,
        pieces: *const NativePiece,
        count: u32,
        site: u32,
    ) -> Text {
        // SAFETY: generated code passes `count` pieces, at least one, and only live strings.
        let pieces = unsafe { std::slice::from_raw_parts(pieces, count as usize) };
        // A later piece may be borrowed from the old string, which then has to last until the end.
        let _kept = pieces[1..].iter().any(|piece| piece.is(&old)).then(|| old.clone());
        let outcome = match pieces[0].is(&old) {
            true => old.extend(pieces[1..].iter().map(NativePiece::piece)),
            false => old.rewrite(pieces.iter().map(NativePiece::piece)),
        };
        if outcome.is_err() {
            world.report(SiteId(site), Fault::StringTooLong);
        }
        old
    }

    /// The same for `old + piece`.
    #[unsafe(export_name = "gpl.append_text")]
    fn append_text(
        world: &mut World,
        mut old: Text,
        piece: ManuallyDrop<Text>,
        site: u32,
    ) -> Text {
        if old.append_in_place(&piece) { old } else { append_slowly(world, old, piece, site) }
    }
}

#[inline(never)]
fn append_slowly(world: &mut World, mut old: Text, piece: ManuallyDrop<Text>, site: u32) -> Text {
    let _kept = piece.is(&old).then(|| old.clone());
    if old.extend([Piece::Text(&piece)].into_iter()).is_err() {
        world.report(SiteId(site), Fault::StringTooLong);
    }
    old
}
