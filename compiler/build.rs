//! Generates the parser, and builds the player executable that gplc embeds.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    lalrpop::Configuration::new()
        .emit_rerun_directives(true)
        .set_in_dir("src")
        .process()
        .expect("the grammar has errors");
    println!("cargo::rustc-env=GPL_PLAYER={}", build_player().display());
    // Relative paths, or two checkouts that share a target folder would share a stale player.
    for input in ["../runtime", "../Cargo.toml", "../Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
}

fn build_player() -> PathBuf {
    let variable = |name| env::var(name).expect("cargo sets this for build scripts");
    let target = variable("TARGET");
    assert!(
        target == "x86_64-unknown-linux-gnu",
        "gplc runs on x86-64 Linux with glibc, not on {target}"
    );
    // A folder of its own, as cargo holds a lock on the outer one. It lies beside `debug` and
    // `release`, so that both use one player.
    let out_folder = PathBuf::from(variable("OUT_DIR"));
    let folder =
        out_folder.ancestors().nth(4).expect("OUT_DIR is PROFILE/build/NAME/out").join("player");
    let status = Command::new(variable("CARGO"))
        .args([
            "rustc",
            "--locked",
            "--package=gpl-player",
            "--profile=player",
            "--target",
            &target,
        ])
        .arg("--target-dir")
        .arg(&folder)
        // Debuggers and profilers cache symbols by build id, and every game would share this one.
        .args(["--", "-Clink-arg=-Wl,--build-id=none"])
        // The author's flags, such as target-cpu=native, must not reach the players' machines.
        // These leave out most of a megabyte that only unwinding needs, and keep backtraces in gdb.
        .env("CARGO_ENCODED_RUSTFLAGS", "-Cforce-unwind-tables=no\x1f-Cforce-frame-pointers=yes")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cargo can be run");
    assert!(status.success(), "the player failed to build");
    folder.join(target).join("player/gpl-player")
}
