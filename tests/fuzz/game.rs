//! Plays a few ticks of a fixture's game in the interpreter.

use std::cell::OnceCell;
use std::path::Path;

use clap::Parser;
use gpl_runtime::game::Game;
use gpl_runtime::options::GameOptions;
use gpl_runtime::system::System;
use gplc::interp::Interpreter;
use gplc::ir::Program;
use gplc::modules::Project;
use gplc::tools::disk::Disk;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    options: GameOptions,
}

// It is leaked, since its strings cannot be dropped once the thread is ending.
thread_local!(static PROGRAM: OnceCell<&'static Program> = const { OnceCell::new() });

/// The flag is given a file with these bytes.
pub fn play(fixture: &str, flag: &str, bytes: &[u8]) {
    let script =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(fixture).join("game.gpl");
    let file = std::env::temp_dir().join(format!("gplc-fuzz-{}", std::process::id()));
    std::fs::write(&file, bytes).unwrap();
    let Flags { options } = Flags::parse_from(["game", "--seed=1", flag, file.to_str().unwrap()]);
    PROGRAM.with(|program| {
        let program = program.get_or_init(|| {
            Box::leak(Box::new(
                gplc::tools::analyse(Project::load(&script, &Disk).unwrap()).program.unwrap(),
            ))
        });
        let host = System::default();
        let started =
            Game::start(&program.manifest, Interpreter::new(program), &options, &host);
        std::fs::remove_file(&file).unwrap();
        if let Ok(mut game) = started {
            (0..12).for_each(|_| game.tick());
            game.fingerprint();
            let _ = game.finish();
        }
    });
}
