//! The names and types of the reserved variables, by which a program configures its window.

use crate::value::Type;

/// The names and types of the language's reserved variables, in the order that the checker reports
/// them.
pub const RESERVED: [(&str, Type); 9] = [
    ("window_x", Type::Int),
    ("window_y", Type::Int),
    ("window_width", Type::Int),
    ("window_height", Type::Int),
    ("window_red", Type::Double),
    ("window_green", Type::Double),
    ("window_blue", Type::Double),
    ("window_title", Type::String),
    ("animation_speed", Type::Int),
];

/// The ints, if the program declares them, that receive the pointer's x and y.
pub const MOUSE_VARIABLES: [&str; 2] = ["mouse_x", "mouse_y"];

/// The reserved variables that gplc adds to the language. A gpl program may use these names for other
/// things, so a variable of another type is ignored.
pub const ADDED: [(&str, Type); 4] = [
    ("tick_rate", Type::Double),
    ("quit_on_q", Type::Int),
    ("window_y_down", Type::Int),
    ("window_pixel_art", Type::Int),
];

/// Whether a global of this name means something to the runtime.
pub fn is_reserved(name: &str) -> bool {
    name == "game_name" || all_names().any(|reserved| reserved == name)
}

/// Every variable that the runtime reads or writes.
pub fn all_names() -> impl Iterator<Item = &'static str> {
    RESERVED.into_iter().chain(ADDED).map(|(name, _)| name).chain(MOUSE_VARIABLES)
}
