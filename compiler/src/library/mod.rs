//! The standard library, which is written in gpl and embedded in gplc.

mod hooks;
pub mod index;

pub use hooks::{Hook, OFFERING, ROOM, SITE_PARAMETER, SPEAKING};

use gpl_abi::input::Key;

/// A program that uses objects, events, scenes or scripts has this module without importing it.
pub const OBJECTS: &str = "objects";

/// Nor does one that has a dictionary import this.
pub const DICTIONARIES: &str = "dictionaries";
/// To import either of these is to import both.
pub const VIEW: [&str; 2] = ["view", "actors"];

/// These work on a handful of things in a tick, so a game's build spends no time on making them fast.
pub const LIGHT: [&str; 7] =
    ["skins", "controls", "ui", "menu", "interface", "conversations", "speech"];

/// The modules that an import of this one brings with it, since it cannot be used without them.
pub fn companions(name: &str) -> &'static [&'static str] {
    match name {
        "actions" => &["input"],
        "geometry" => &["math"],
        "drawing" | "tweens" => &["graphics", "math"],
        "skins" => &["drawing", "graphics", "math"],
        "ui" => &["controls", "skins", "pausing"],
        "menu" => &["ui", "controls", "skins", "pausing"],
        "adventure" => &["characters", "speech", "skins", "sprites"],
        "rooms" | "routes" => &["masks"],
        "view" | "actors" => &["sprites"],
        "particles" => &["drawing", "graphics", "math"],
        _ => &[],
    }
}

const MODULES: [(&str, &str); 34] = [
    ("math", include_str!("../../stdlib/math.gpl")),
    ("text", include_str!("../../stdlib/text.gpl")),
    ("lists", include_str!("../../stdlib/lists.gpl")),
    (DICTIONARIES, include_str!("../../stdlib/dictionaries.gpl")),
    ("input", include_str!("../../stdlib/input.gpl")),
    ("actions", include_str!("../../stdlib/actions.gpl")),
    ("graphics", include_str!("../../stdlib/graphics.gpl")),
    ("drawing", include_str!("../../stdlib/drawing.gpl")),
    ("particles", include_str!("../../stdlib/particles.gpl")),
    ("tweens", include_str!("../../stdlib/tweens.gpl")),
    ("geometry", include_str!("../../stdlib/geometry.gpl")),
    ("maps", include_str!("../../stdlib/maps.gpl")),
    ("sound", include_str!("../../stdlib/sound.gpl")),
    ("storage", include_str!("../../stdlib/storage.gpl")),
    ("saves", include_str!("../../stdlib/saves.gpl")),
    ("languages", include_str!("../../stdlib/languages.gpl")),
    ("pausing", include_str!("../../stdlib/pausing.gpl")),
    ("skins", include_str!("../../stdlib/skins.gpl")),
    ("controls", include_str!("../../stdlib/controls.gpl")),
    ("ui", include_str!("../../stdlib/ui.gpl")),
    ("menu", include_str!("../../stdlib/menu.gpl")),
    (OBJECTS, include_str!("../../stdlib/objects.gpl")),
    ("sprites", include_str!("../../stdlib/sprites.gpl")),
    ("adventure", include_str!("../../stdlib/adventure.gpl")),
    ("characters", include_str!("../../stdlib/characters.gpl")),
    ("speech", include_str!("../../stdlib/speech.gpl")),
    ("rooms", include_str!("../../stdlib/rooms.gpl")),
    ("masks", include_str!("../../stdlib/masks.gpl")),
    ("routes", include_str!("../../stdlib/routes.gpl")),
    ("inventory", include_str!("../../stdlib/inventory.gpl")),
    ("conversations", include_str!("../../stdlib/conversations.gpl")),
    ("interface", include_str!("../../stdlib/interface.gpl")),
    ("view", include_str!("../../stdlib/view.gpl")),
    ("actors", include_str!("../../stdlib/actors.gpl")),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    MODULES.into_iter().map(|(name, _)| name)
}

pub fn text(name: &str) -> Option<String> {
    let (_, text) = MODULES.into_iter().find(|(own, _)| *own == name)?;
    // The keys are numbered in one place, which is the runtime.
    let constant =
        |key: Key| format!("const int KEY_{} = {};\n", key.short_name().to_uppercase(), key.code());
    Some(Key::all().filter(|_| name == "input").map(constant).collect::<String>() + text)
}
