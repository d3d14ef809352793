//! Generates the parser, and builds the player executables that gplc embeds.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

const LINUX: &str = "x86_64-unknown-linux-gnu";
const WINDOWS: &str = "x86_64-pc-windows-gnu";

const WEB: &str = "wasm32-unknown-unknown";

fn main() {
    let host = variable("TARGET");
    assert!(host == LINUX, "gplc runs on x86-64 Linux with glibc, not on {host}");
    lalrpop::Configuration::new()
        .emit_rerun_directives(true)
        .set_in_dir("src")
        .process()
        .expect("the grammar has errors");
    embed_for_linux();
    if env::var_os("CARGO_FEATURE_WINDOWS").is_some() {
        embed_for_windows();
    }
    if env::var_os("CARGO_FEATURE_WEB").is_some() {
        embed_for_web();
    }
    // Relative paths, or two checkouts that share a target folder would share a stale player.
    for input in ["player.toml", "../runtime", "../Cargo.toml", "../Cargo.lock"] {
        if Path::new(input).exists() {
            println!("cargo::rerun-if-changed={input}");
        }
    }
}

fn embed_for_linux() {
    // `make dist` links against an old C library, so that gplc and its games run on old systems.
    let against_old: Vec<_> = setting("GPLC_OLD_LINUX")
        .iter()
        .flat_map(|root| {
            [
                format!("--sysroot={root}"),
                format!("-B{root}/usr/lib64"),
                format!("-L{root}/usr/lib64"),
                format!("-L{root}/lib64"),
            ]
        })
        .collect();
    against_old.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    // Debuggers and profilers cache symbols by build id, and every game would share this one.
    let mut linking = [against_old, vec!["-Wl,--build-id=none".into()]].concat();
    // These keep a game small: functions that have come out alike are folded, and all that only unwinding
    // needs is left out. Frame pointers keep backtraces in gdb.
    let script = std::path::absolute(runtime_folder() + "/player/linux/no-unwinding.ld")
        .expect("it is not empty");
    linking.extend(["-Wl,--icf=all,--no-eh-frame-hdr".into(), format!("-T{}", script.display())]);
    if setting("GPLC_OLD_LINUX").is_none() && reads_packed_relocations() {
        linking.push("-Wl,-z,pack-relative-relocs".into());
    }
    let compiling = vec!["-Cforce-unwind-tables=no".into(), "-Cforce-frame-pointers=yes".into()];
    println!(
        "cargo::rustc-env=GPL_LINUX_PLAYER={}",
        build_player(LINUX, compiling, linking).display()
    );
}

/// They take 400 KB less, and need glibc 2.36. A game needs a glibc as new as this machine's in any case.
fn reads_packed_relocations() -> bool {
    let answer =
        Command::new("getconf").arg("GNU_LIBC_VERSION").output().map(|output| output.stdout);
    let answer = String::from_utf8(answer.unwrap_or_default()).unwrap_or_default();
    answer.trim().strip_prefix("glibc 2.").and_then(|minor| minor.parse::<u32>().ok()) >= Some(36)
}

fn embed_for_windows() {
    // For a Rust that has no standard library for Windows of its own.
    let compiling = setting("GPLC_WINDOWS_STD").map(|root| format!("--sysroot={root}"));
    let player = build_player(
        WINDOWS,
        Vec::from_iter(compiling),
        vec!["-Wl,--no-insert-timestamp,--strip-debug".into()],
    );
    println!("cargo::rustc-env=GPL_WINDOWS_PLAYER={}.exe", player.display());
}

fn embed_for_web() {
    let linking = ["--export-table", "--growable-table", "--strip-all", "--compress-relocations"]
        .map(String::from);
    let player = build_player(WEB, vec!["-Ctarget-feature=+simd128".into()], linking.into());
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    let bytes = std::fs::read(player.with_extension("wasm")).expect("it has been built");
    let packed =
        packed.write_all(&bytes).and_then(|()| packed.finish()).expect("memory can be written");
    let text = |name| {
        std::fs::read_to_string(format!("{}/web/{name}", runtime_folder()))
            .expect("the runtime has it")
    };
    let page = text("page.html")
        .replace("/* scripts */", &["engine.js", "speaker.js", "page.js"].map(text).join("\n"));
    for (name, bytes) in [("player.wasm.gz", packed), ("page.html", page.into_bytes())] {
        std::fs::write(Path::new(&variable("OUT_DIR")).join(name), bytes)
            .expect("OUT_DIR can be written");
    }
}

fn runtime_folder() -> String {
    // Cargo remembers what the runtime's build script has said, even if the checkout is then moved.
    let is_checkout = Path::new("../runtime/player").exists();
    if is_checkout { "../runtime".into() } else { variable("DEP_GPL_RUNTIME_FOLDER") }
}

fn build_player(target: &str, mut compiling: Vec<String>, linking: Vec<String>) -> PathBuf {
    let runtime = runtime_folder();
    // Each kind of vector gets its own copy of the drawing code. Few processors have this kind and no better.
    compiling.push("--cfg=disable_dispatch_sse4_2".into());
    // Messages name their place in the source, and no game should say where gplc was built.
    let cargo_home = env::var("CARGO_HOME").unwrap_or_else(|_| variable("HOME") + "/.cargo");
    for index in std::fs::read_dir(cargo_home + "/registry/src").into_iter().flatten().flatten() {
        compiling.push(format!("--remap-path-prefix={}=crates", index.path().display()));
    }
    // A folder of its own, as cargo holds a lock on the outer one. It lies beside `debug` and
    // `release`, so that both use one player.
    let folder = Path::new(&variable("OUT_DIR"))
        .ancestors()
        .nth(5)
        .expect("OUT_DIR is PROFILE/build/NAME/HASH/out")
        .join(if target == WEB { "web-player" } else { "player" });
    let folder = folder.canonicalize().unwrap_or(folder);
    compiling.push(format!("--remap-path-prefix={}=built", folder.display()));
    let mut cargo = Command::new(variable("CARGO"));
    // What cargo has told this script of gplc would mislead the player's own build scripts.
    for (name, _) in env::vars_os() {
        if ["CARGO_CFG_", "CARGO_FEATURE_"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            cargo.env_remove(name);
        }
    }
    let (name, features) =
        if target == WEB { ("gpl-web", "web") } else { ("gpl-player", "player") };
    // For a Rust that has no standard library for browsers of its own.
    if let Some(rustc) = setting("GPLC_WEB_RUSTC").filter(|_| target == WEB) {
        cargo.env("RUSTC", rustc);
    }
    let status = cargo
        .args("rustc --locked --ignore-rust-version --no-default-features --profile=player --config=player.toml".split(' '))
        .args(["--bin", name, "--features", features])
        .args(["--manifest-path", &format!("{runtime}/Cargo.toml"), "--target", target, "--target-dir"])
        .arg(&folder)
        .arg("--")
        .args(linking.iter().map(|argument| format!("-Clink-arg={argument}")))
        // The author's flags, such as target-cpu=native, must not reach the players' machines.
        .env("CARGO_ENCODED_RUSTFLAGS", compiling.join("\x1f"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cargo can be run");
    assert!(status.success(), "the player failed to build for {target}");
    folder.join(target).join("player").join(name)
}

fn variable(name: &str) -> String {
    env::var(name).expect("cargo sets this for build scripts")
}

fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}
