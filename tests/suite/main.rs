//! The tests that drive `gplc` and its games as a user does. `docs/testing.md` describes them.

/// Makes a test of each of these functions, which fail by panicking.
macro_rules! trials {
    ($group:literal: $($function:ident),* $(,)?) => {
        vec![$($crate::support::trial(concat!($group, "/", stringify!($function)), $function)),*]
    };
}

mod aseprite;
mod command_line;
mod data;
mod desktop;
mod dispatch;
mod docs;
mod editor;
mod ending;
mod formatting;
mod generator;
mod images;
mod layering;
mod limits;
mod live;
mod maps;
mod memory;
mod menus;
mod passes;
mod resources;
mod rooms;
mod routes;
mod saves;
mod scripts;
mod sound;
mod sprites;
mod storage;
mod support;
mod tools;
mod translations;
mod updates;
mod voices;
mod window;
#[cfg(feature = "windows")]
mod wine;

use std::process::ExitCode;

fn main() -> ExitCode {
    // SAFETY: no other thread has been started yet, so none can be reading the environment.
    unsafe { std::env::set_var("GPLC_VERIFY", "1") };
    let groups = [
        scripts::trials(),
        generator::trials(),
        dispatch::trials(),
        passes::trials(),
        sprites::trials(),
        aseprite::trials(),
        maps::trials(),
        command_line::trials(),
        images::trials(),
        resources::trials(),
        sound::trials(),
        storage::trials(),
        saves::trials(),
        data::trials(),
        updates::trials(),
        routes::trials(),
        rooms::trials(),
        menus::trials(),
        voices::trials(),
        translations::trials(),
        limits::trials(),
        memory::trials(),
        docs::trials(),
        window::trials(),
        live::trials(),
        ending::trials(),
        tools::trials(),
        formatting::trials(),
        editor::trials(),
        layering::trials(),
        #[cfg(feature = "windows")]
        wine::trials(),
    ];
    let trials = groups.into_iter().flatten().collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
