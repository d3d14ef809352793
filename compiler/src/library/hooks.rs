//! The names in the standard library that the compiler itself relies on.

/// A last parameter of this name, in the library, is not written in calls. It gets the caller's site, so
/// that an error is reported at the line of the program and not at one of the library's.
pub const SITE_PARAMETER: &str = "_site";

/// These functions describe a room, so their constant arguments in `event enter` are initial values.
pub const ROOM: [&str; 10] = [
    "setBackground",
    "setFloor",
    "addHole",
    "setDepthScale",
    "addFloor",
    "addWalkBehindArea",
    "addDepthArea",
    "addDepthMap",
    "addLight",
    "addLightMap",
];

/// These methods speak their string, and these functions may have the player speak theirs.
pub const SPEAKING: [&str; 2] = ["say", "sayInBackground"];
pub const OFFERING: [&str; 2] = ["offer", "offerOnce"];

/// A test makes sure that the library declares each of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    /// Runs the `object default` blocks on a new object.
    Prepare,
    /// Does what an assignment to `class` entails.
    SetClass,
    /// Makes a new object of a class.
    Spawn,
    /// The seldom way of doing so.
    SpawnBySteps,
    /// These three find, add and remove a dictionary's entry.
    Find,
    Add,
    Remove,
    /// The struct that has operators.
    Vector,
    /// Runs one object's block. The compiler writes its body.
    RunBlock,
    /// Runs all the `object default` blocks. The compiler writes its body.
    RunDefaults,
    /// Says whether there are any of those. The compiler writes its body.
    HasDefaults,
    /// The variable with the object that is active where no other is.
    PlayerObject,
    /// The notification that a scene has been entered.
    Enter,
}

impl Hook {
    pub fn name(self) -> &'static str {
        match self {
            Hook::Prepare => "_prepare",
            Hook::SetClass => "_set_class",
            Hook::SpawnBySteps => "_spawn_by_steps",
            Hook::Spawn => "spawn",
            Hook::Find => "_find",
            Hook::Add => "_add",
            Hook::Remove => "_remove",
            Hook::Vector => "vec2",
            Hook::RunBlock => "_run_block",
            Hook::RunDefaults => "_run_defaults",
            Hook::HasDefaults => "_are_there_defaults",
            Hook::PlayerObject => "playerObject",
            Hook::Enter => "enter",
        }
    }

    /// The module that declares it.
    pub fn module(self) -> &'static str {
        match self {
            Hook::Find | Hook::Add | Hook::Remove => super::DICTIONARIES,
            Hook::Vector => "math",
            _ => super::OBJECTS,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Hook::*;
    use crate::library::index::{Sort, module_declaring};

    /// The private hooks are not in the index, but no program with an object compiles without them.
    #[test]
    fn the_library_declares_the_public_hooks() {
        for (module, functions) in
            [("rooms", &super::ROOM[..]), ("conversations", &super::OFFERING)]
        {
            functions
                .iter()
                .for_each(|name| assert_eq!(module_declaring(name, Sort::Function), Some(module)));
        }
        for (hook, sort) in [(PlayerObject, Sort::Global), (Enter, Sort::Notification)] {
            assert_eq!(module_declaring(hook.name(), sort), Some(hook.module()));
        }
    }
}
