//! `make bench`: times scripts, frames and builds, each beside its peer in the same run.
//!
//! Words on the command line choose the rows whose names contain them. `docs/performance.md` has the
//! method and the current figures.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const GPLC: &str = env!("CARGO_BIN_EXE_gplc");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const RUNS: usize = 5;

fn main() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    kernels(&repository.join("tests/bench/kernels"));
    frames(&repository.join("tests/bench/scene"));
    builds(&repository.join("examples"));
}

fn is_chosen(name: &str) -> bool {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

fn kernels(folder: &Path) {
    println!(
        "\n{:12}{:>9}{:>11}{:>8}{:>11}{:>8}",
        "kernel", "gplc ms", "LuaJIT ms", "C ms", "vs LuaJIT", "vs C"
    );
    let mut ratios = Vec::new();
    for script in entries(folder).iter().filter(|path| path.extension() == Some("gpl".as_ref())) {
        let name = script.file_stem().unwrap().display().to_string();
        if is_chosen(&format!("kernels/{name}")) {
            let [ours, lua, c] = time_kernel(script);
            println!("{name:12}{ours:9.0}{lua:11.0}{c:8.0}{:10.1}x{:7.2}x", lua / ours, c / ours);
            ratios.push([lua / ours, c / ours]);
        }
    }
    let mean = |peer: usize| {
        (ratios.iter().map(|ratio| ratio[peer].ln()).sum::<f64>() / ratios.len() as f64).exp()
    };
    println!("{:40}{:10.1}x{:7.2}x", "geometric mean", mean(0), mean(1));
}

fn time_kernel(script: &Path) -> [f64; 3] {
    let twin = Path::new(SCRATCH).join("twin");
    run(Command::new("gcc")
        .arg("-O2")
        .arg(script.with_extension("c"))
        .arg("-o")
        .arg(&twin)
        .arg("-lm"));
    let mut commands = [Command::new(build(script)), Command::new("luajit"), Command::new(twin)];
    commands[0].arg("--headless");
    commands[1].arg(script.with_extension("lua"));
    let result = |command: &mut Command| {
        run(command).split_once("result ").unwrap().1.lines().next().map(String::from)
    };
    let [ours, lua, c] = commands.each_mut().map(result);
    assert!(
        ours == lua && ours == c,
        "{}: the twins disagree: {ours:?} {lua:?} {c:?}",
        script.display()
    );
    median_times(commands)
}

/// A frame's cost is that of a long run less that of a short one, which leaves start-up out.
fn frames(scene: &Path) {
    const COUNTS: [u32; 2] = [10, 210];
    if !is_chosen("frames") {
        return;
    }
    if std::env::var_os("DISPLAY").is_none()
        || Command::new("love").arg("--version").output().is_err()
    {
        return println!("\nframes are skipped: they need `love`, and a display or `xvfb-run`");
    }
    let game = build(&scene.join("main.gpl"));
    let [short, long] = COUNTS.map(|count| {
        let mut commands = [Command::new(&game), Command::new("love")];
        commands[0].args(["--unpaced", "--frames", &count.to_string()]);
        commands[1].arg(scene).arg(count.to_string());
        median_times(commands)
    });
    let [ours, love] =
        [0, 1].map(|engine| (long[engine] - short[engine]) / f64::from(COUNTS[1] - COUNTS[0]));
    println!("\nframe: gplc {ours:.2} ms, LÖVE {love:.2} ms, {:.1}x", love / ours);
}

fn builds(examples: &Path) {
    println!("\n{:16}{:>9}{:>9}", "build", "ms", "MB");
    let named = entries(examples)
        .into_iter()
        .map(|folder| (folder.file_name().unwrap().display().to_string(), folder.join("main.gpl")));
    let generated =
        [2_000, 20_000, 200_000].map(|lines| (format!("{lines} lines"), long_script(lines)));
    for (name, script) in
        named.chain(generated).filter(|(name, _)| is_chosen(&format!("builds/{name}")))
    {
        let [time] = median_times([build_command(&script)]);
        println!("{name:16}{time:9.0}{:9.1}", game_path().metadata().unwrap().len() as f64 / 1e6);
    }
}

/// A script with the usual mix of arithmetic, branches, collisions and text.
fn long_script(lines: usize) -> PathBuf {
    const DECLARATIONS: &str = "int score@;\nforward animation move@(rectangle);\nrectangle walls@[12];\n\
        rectangle thing@(x = @, red = 0.5, animation_block = move@);\n";
    const BLOCK: &str = "animation move@(rectangle self) {
        self.x += self.user_int;
        self.y = floor(100 * sin(self.x + @));
        if (self.x < 0 || self.x > 500) {
            self.user_int = -self.user_int;
            score@ += 2;
        } else if (random(50) == 0) {
            self.visible = !self.visible;
        }
        for (i = 0; i < 12; i++) {
            if (walls@[i].visible && self touches walls@[i]) {
                walls@[i].visible = false;
                label.text = \"score \" + score@;
            }
        }\n}\n";
    let count = lines / (DECLARATIONS.lines().count() + BLOCK.lines().count());
    let repeat = |text: &str| {
        (0..count).map(|number| text.replace('@', &number.to_string())).collect::<String>()
    };
    let path = Path::new(SCRATCH).join(format!("lines-{lines}.gpl"));
    std::fs::write(
        &path,
        format!("int i; textbox label;\n{}{}", repeat(DECLARATIONS), repeat(BLOCK)),
    )
    .unwrap();
    path
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn game_path() -> PathBuf {
    Path::new(SCRATCH).join("game")
}

fn build_command(script: &Path) -> Command {
    let mut command = Command::new(GPLC);
    command.arg(script).arg("-o").arg(game_path());
    command
}

fn build(script: &Path) -> PathBuf {
    run(&mut build_command(script));
    game_path()
}

/// Milliseconds for each whole process. They run in turn, so that noise falls on all alike.
fn median_times<const N: usize>(mut commands: [Command; N]) -> [f64; N] {
    let mut times = [[0.0; RUNS]; N];
    for round in 0..RUNS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            run(command);
            times[round] = start.elapsed().as_secs_f64() * 1e3;
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    })
}

fn run(command: &mut Command) -> String {
    let output = command
        .stdin(Stdio::null())
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}
