//! The limits that both the compiler and a running game enforce.

/// Elements in one array, as the language defines it.
pub const MAX_ARRAY_LENGTH: i32 = 1 << 24;

/// Elements in all arrays of numbers and strings together: 1 GiB of doubles.
pub const MAX_ELEMENTS: usize = 1 << 27;

/// Objects in a game. It leaves room for others beside one array of the greatest length.
pub const MAX_OBJECTS: usize = 20_000_000;

/// Bytes in one string. A string that doubles in a loop gets here in 24 steps.
pub const MAX_STRING_BYTES: usize = 1 << 24;

/// Pixels along each side of the window, and of an image.
pub const MAX_SIDE: u32 = 8192;

/// Spawned objects that exist at one time.
pub const MAX_SPAWNED: usize = 1 << 21;

/// Calls inside one another, counting the functions that recurse or lead to one that does.
pub const MAX_RECURSION: usize =
    if cfg!(target_family = "wasm") { WEB_RECURSION } else { NATIVE_RECURSION };
pub const NATIVE_RECURSION: usize = 100_000;
/// A browser gives a page a stack of about a megabyte.
pub const WEB_RECURSION: usize = 5_000;

/// How much deeper the library may go, so that it is one of the program's functions that is blamed.
pub const LIBRARY_RECURSION: usize = 16;

/// Bytes in the names and values that a game stores.
pub const MAX_STORED_BYTES: usize = 1 << 24;

/// Scripts that have started and not ended.
pub const MAX_SCRIPTS: usize = 1 << 21;

/// Calls that are waiting, in all scripts together.
pub const MAX_WAITING_CALLS: usize = 1 << 23;

/// First turns of scripts with no pause between. Scripts that start each other would never get to the next tick.
pub const MAX_STARTS_IN_A_TICK: usize = 2 * MAX_SCRIPTS;

/// Lists inside one another in a function value, which holds the functions that it has copied.
pub const MAX_NESTING: usize = 64;

/// Bytes for all that the drawing calls of one frame note, which is room for over two million shapes.
pub const MAX_DRAWN_BYTES: usize = 256 << 20;

/// Pens that have been pushed and not popped.
pub const MAX_PUSHED_PENS: usize = 10_000;

/// Images that a game has made and not freed, and the pixels in all of them together.
pub const MAX_MADE_IMAGES: usize = 1 << 14;
pub const MAX_MADE_PIXELS: usize = 1 << 27;
