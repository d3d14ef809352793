//! What the compiler and the runtime both know.

pub use gpl_runtime::save::keys;
pub use gpl_runtime::{
    attribute, builtins, collision, fault, frame_plan, game_name, input, limits, manifest, memory,
    native, settings, spelling, sprites, text, tile_map, value,
};
