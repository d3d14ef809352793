//! The rows for scripts, for the cast and for saves.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

/// Builds a script after some constants, in a folder with these files.
pub fn build_with(script: &Path, constants: &str, files: &[PathBuf], name: &str) -> PathBuf {
    let folder = Path::new(SCRATCH).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    files
        .iter()
        .for_each(|file| _ = std::fs::copy(file, folder.join(file.file_name().unwrap())).unwrap());
    std::fs::write(
        folder.join("main.gpl"),
        constants.to_owned() + &std::fs::read_to_string(script).unwrap(),
    )
    .unwrap();
    run(Command::new(GPLC).arg("main.gpl").current_dir(&folder));
    folder.join("main")
}

pub fn scripts(folder: &Path) {
    const COUNT: u32 = 100_000;
    const TICKS: u32 = 200;
    const IDLE_TICKS: u32 = 10_000_000;
    let game = |count: u32, nap: u32| {
        let constants = format!("const int COUNT = {count}; const int NAP = {nap};\n");
        build_with(&folder.join("main.gpl"), &constants, &[], &format!("scripts-{count}-{nap}"))
    };
    let mut commands = [playing(&game(COUNT, 1), "--headless", TICKS), Command::new("luajit")];
    commands[1].arg(folder.join("main.lua")).args([COUNT, TICKS].map(|number| number.to_string()));
    assert_agreement(folder, &mut commands);
    let bytes = (peak_bytes(&commands[0]) - peak_bytes(&playing(&game(1, 1), "--headless", TICKS)))
        / f64::from(COUNT);
    let [ours, lua] = median_times(commands);
    println!(
        "\n{COUNT} scripts for {TICKS} ticks: gplc {ours:.0} ms, LuaJIT {lua:.0} ms, {:.1}x; {bytes:.0} bytes a script",
        lua / ours
    );
    let [few, many] = [1, COUNT].map(|count| {
        let sleepers = game(count, 2 * IDLE_TICKS);
        let [short, long] =
            median_times([0, IDLE_TICKS].map(|ticks| playing(&sleepers, "--headless", ticks)));
        (long - short) * 1e6 / f64::from(IDLE_TICKS)
    });
    println!("a tick with 1 sleeping script: {few:.0} ns; with {COUNT}: {many:.0} ns");
}

pub fn cast(folder: &Path, sprite: &Path) {
    const TICKS: [u32; 2] = [10, 130];
    if std::env::var_os("DISPLAY").is_none() {
        return println!("\nthe cast is skipped: it needs a display or `xvfb-run`");
    }
    println!("\n{:18}{:>14}{:>16}", "cast", "ms in a window", "ms headless");
    for (count, is_stopped) in [(0, false), (2_000, false), (20_000, false), (20_000, true)] {
        let constants =
            format!("const int COUNT = {count}; const int IS_STOPPED = {is_stopped};\n");
        let game = build_with(&folder.join("main.gpl"), &constants, &[sprite.into()], "cast");
        let [window, headless] = ["--unpaced", "--headless"].map(|mode| {
            let [short, long] = median_times(TICKS.map(|ticks| playing(&game, mode, ticks)));
            (long - short) / f64::from(TICKS[1] - TICKS[0])
        });
        println!(
            "{count:6} {:11}{window:14.2}{headless:16.2}",
            if is_stopped { "stopped" } else { "walking" }
        );
    }
}

/// Each is a run that does it less one that does not, and includes the disk.
pub fn saves() {
    let game = build_text(
        r#"object Thing { member int hits; member double speed; member string label; member object friend; }
        object all[];
        initialization { for (int i = 0; i < 100000; i++) {
            object one = spawn(Thing);
            push(all, one);
            one.x = random(9000); one.y = random(9000); one.hits = random(50);
            one.speed = random(1000) / 7.0; one.label = "thing " + i; one.friend = all[random(i + 1)];
        } }"#,
    );
    let file = Path::new(SCRATCH).join("bench.save");
    let mut commands = [(); 3].map(|()| playing(&game, "--headless", 0));
    commands[1].arg("--save").arg(&file);
    commands[2].arg("--restore").arg(&file);
    let [plain, saving, restoring] = median_times(commands);
    let megabytes = file.metadata().unwrap().len() as f64 / 1e6;
    println!(
        "\n100000 objects: saved in {:.0} ms, restored in {:.0} ms, {megabytes:.1} MB",
        saving - plain,
        restoring - plain
    );
}
