//! How long a frame takes in a window, beside LÖVE.

use std::path::Path;
use std::process::Command;

use crate::support::*;

/// A frame's cost is that of a long run less that of a short one, which leaves start-up out.
fn frame_times<const N: usize>(
    counts: [u32; 2],
    commands: impl Fn(u32) -> [Command; N],
) -> [f64; N] {
    let [short, long] = counts.map(|count| median_times(commands(count)));
    std::array::from_fn(|engine| (long[engine] - short[engine]) / f64::from(counts[1] - counts[0]))
}

pub fn scenes(folder: &Path) {
    let name = |scene: &Path| scene.file_name().unwrap().display().to_string();
    let mut scenes = entries(folder);
    scenes.retain(|scene| scene.is_dir() && is_chosen(&format!("frames/{}", name(scene))));
    if scenes.is_empty() {
        return;
    }
    if std::env::var_os("DISPLAY").is_none()
        || Command::new("love").arg("--version").output().is_err()
    {
        return println!("\nframes are skipped: they need `love`, and a display or `xvfb-run`");
    }
    println!("\n{:12}{:>9}{:>9}", "frames", "gplc ms", "LÖVE ms");
    for scene in scenes {
        let game = build(&scene.join("main.gpl"));
        let [ours, love] = frame_times([10, 110], |count| {
            let mut love = Command::new("love");
            love.arg(&scene).arg(count.to_string());
            [playing(&game, "--unpaced", count), love]
        });
        println!("{:12}{ours:9.2}{love:9.1}{:7.1}x", name(&scene), love / ours);
    }
}

/// `--profile` has a headless game draw every frame.
pub fn plasma(script: &Path) {
    let game = build(script);
    let [time] = frame_times([10, 1010], |count| {
        let mut command = playing(&game, "--headless", count);
        command.arg("--profile");
        [command]
    });
    println!("\nplasma: {time:.2} ms a frame");
}
