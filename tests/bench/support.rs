//! Builds games, and times commands.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub const GPLC: &str = env!("CARGO_BIN_EXE_gplc");
pub const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const RUNS: usize = 5;

pub fn is_chosen(name: &str) -> bool {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn game_path() -> PathBuf {
    Path::new(SCRATCH).join("game")
}

pub fn build_command(script: &Path) -> Command {
    let mut command = Command::new(GPLC);
    command.arg(script).arg("-o").arg(game_path());
    command
}

pub fn build(script: &Path) -> PathBuf {
    run(&mut build_command(script));
    game_path()
}

/// Milliseconds for each whole process. They run in turn, so that noise falls on all alike.
pub fn median_times<const N: usize>(mut commands: [Command; N]) -> [f64; N] {
    let mut times = [[0.0; RUNS]; N];
    for round in 0..RUNS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            run(command);
            times[round] = start.elapsed().as_secs_f64() * 1e3;
        }
    }
    times.map(median)
}

pub fn median(mut times: [f64; RUNS]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}

pub fn run(command: &mut Command) -> String {
    let output = command
        .stdin(Stdio::null())
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Twins must all print the same result.
pub fn assert_agreement(script: &Path, commands: &mut [Command]) {
    let result = |command: &mut Command| {
        run(command).split_once("result ").unwrap().1.lines().next().map(String::from)
    };
    let results: Vec<_> = commands.iter_mut().map(result).collect();
    assert!(
        results.iter().all(|result| *result == results[0]),
        "{}: the twins disagree: {results:?}",
        script.display()
    );
}

pub fn playing(game: &Path, mode: &str, ticks: u32) -> Command {
    let mut command = Command::new(game);
    command.args([mode, "--seed=1", &format!("--frames={ticks}")]);
    command
}

/// The numbers that GNU `time` reports of a command, in the given format.
pub fn usage(command: &Command, format: &str) -> Vec<f64> {
    let report = Path::new(SCRATCH).join("usage");
    run(Command::new("time")
        .args(["-f", format, "-o"])
        .arg(&report)
        .arg(command.get_program())
        .args(command.get_args()));
    let report = std::fs::read_to_string(report).unwrap();
    report.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

/// The most memory that a command has at once.
pub fn peak_bytes(command: &Command) -> f64 {
    usage(command, "%M")[0] * 1024.0
}

pub fn build_text(text: &str) -> PathBuf {
    let script = Path::new(SCRATCH).join("text.gpl");
    std::fs::write(&script, text).unwrap();
    build(&script)
}
