//! `make bench`: times scripts, frames and builds, each beside its peer in the same run.
//!
//! Words on the command line choose the rows whose names contain them. `docs/performance.md` has the
//! method and the current figures.

mod editing;
mod footprint;
mod frames;
mod generated;
mod objects;
mod pacing;
mod rooms;
mod support;

use std::path::Path;
use std::process::Command;

use generated::{adventure, long_script};
use support::*;

/// This kernel mostly times C's `sprintf`, so it is left out of the mean.
const FORMATTING: &str = "scoreboard";

fn main() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    ["programs", "kernels"]
        .into_iter()
        .for_each(|kind| time_scripts(kind, &repository.join("tests/bench").join(kind)));
    if is_chosen("scripts") {
        objects::scripts(&repository.join("tests/bench/scripts"));
    }
    if is_chosen("cast") {
        objects::cast(
            &repository.join("tests/bench/cast"),
            &repository.join("examples/courtyard/walker.sprite.16x32.png"),
        );
    }
    if is_chosen("saves") {
        objects::saves();
    }
    if is_chosen("rooms") {
        rooms::measure(&repository.join("tests/bench/scripts/rooms.gpl"));
    }
    frames::scenes(&repository.join("tests/bench/scenes"));
    if is_chosen("plasma") {
        frames::plasma(&repository.join("tests/bench/scripts/plasma.gpl"));
    }
    if is_chosen("pacing") && std::env::var_os("DISPLAY").is_some() {
        pacing::measure();
    }
    builds(&repository.join("examples"));
    if is_chosen("builds/gcc") {
        build_beside_gcc(&repository.join("tests/bench/kernels/guards.gpl"));
    }
    if is_chosen("editing") {
        [5_000, 50_000].into_iter().for_each(editing::diagnostics);
        let examples = entries(&repository.join("examples"));
        examples
            .iter()
            .filter(|_| std::env::var_os("DISPLAY").is_some())
            .for_each(|example| editing::reload(example));
    }
    if is_chosen("footprint") {
        footprint::measure();
    }
}

/// Times each script in a folder beside its Lua and its C twin.
fn time_scripts(kind: &str, folder: &Path) {
    println!(
        "\n{:12}{:>9}{:>11}{:>8}{:>11}{:>8}",
        kind, "gplc ms", "LuaJIT ms", "C ms", "vs LuaJIT", "vs C"
    );
    let mut ratios = Vec::new();
    for script in entries(folder).iter().filter(|path| path.extension() == Some("gpl".as_ref())) {
        let name = script.file_stem().unwrap().display().to_string();
        if is_chosen(&format!("{kind}/{name}")) {
            let [ours, lua, c] = time_kernel(script);
            println!("{name:12}{ours:9.0}{lua:11.0}{c:8.0}{:10.1}x{:7.2}x", lua / ours, c / ours);
            ratios.extend((name != FORMATTING).then_some([lua / ours, c / ours]));
        }
    }
    let mean = |peer: usize| {
        (ratios.iter().map(|ratio| ratio[peer].ln()).sum::<f64>() / ratios.len() as f64).exp()
    };
    println!("{:40}{:10.1}x{:7.2}x", "geometric mean", mean(0), mean(1));
    let worst = |peer: usize| ratios.iter().map(|ratio| ratio[peer]).fold(f64::NAN, f64::min);
    println!("{:40}{:10.1}x{:7.2}x", "worst", worst(0), worst(1));
}

fn build_twin(script: &Path, twin: &Path) -> Command {
    let mut command = Command::new("gcc");
    command.arg("-O2").arg(script.with_extension("c")).arg("-o").arg(twin).arg("-lm");
    command
}

fn build_beside_gcc(script: &Path) {
    let twin = Path::new(SCRATCH).join("twin");
    let [ours, gcc] = median_times([build_command(script), build_twin(script, &twin)]);
    println!("a kernel: gplc {ours:.0} ms, gcc -O2 {gcc:.0} ms, {:.1}x", gcc / ours);
}

fn time_kernel(script: &Path) -> [f64; 3] {
    let twin = Path::new(SCRATCH).join("twin");
    run(&mut build_twin(script, &twin));
    let mut commands = [Command::new(build(script)), Command::new("luajit"), Command::new(twin)];
    commands[0].arg("--headless");
    commands[1].arg(script.with_extension("lua"));
    assert_agreement(script, &mut commands);
    median_times(commands)
}

fn builds(examples: &Path) {
    println!("\n{:16}{:>9}{:>9}", "build", "ms", "MB");
    let named = entries(examples)
        .into_iter()
        .map(|folder| (folder.file_name().unwrap().display().to_string(), folder.join("main.gpl")));
    let generated =
        [2_000, 50_000, 500_000].map(|lines| (format!("{lines} lines"), long_script(lines)));
    for (name, script) in named
        .chain(generated)
        .chain([("50 scenes".into(), adventure(50))])
        .filter(|(name, _)| is_chosen(&format!("builds/{name}")))
    {
        let [time] = median_times([build_command(&script)]);
        println!("{name:16}{time:9.0}{:9.1}", game_path().metadata().unwrap().len() as f64 / 1e6);
        if name == "50 scenes" {
            assert!(run(Command::new(game_path()).arg("--headless")).contains("result"));
        }
    }
}
