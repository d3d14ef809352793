//! How evenly frames reach the screen while the mouse moves.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

const TICK_MILLISECONDS: f64 = 1000.0 / 60.0;
const FRAMES: usize = 300;
/// The corner changes its colour in each tick, and each move of the mouse changes the picture too.
const GAME: &str = "int window_x = 0; int window_y = 0; int tick_rate = 60; int mouse_x;
    rectangle corner(y = 490); rectangle follower(y = 200);
    on tick { corner.green = 1 - corner.green; }
    on mouse_move { follower.x = mouse_x; }";

pub fn measure() {
    let game = build_text(GAME);
    let mut server = Command::new("Xvfb")
        .args("-displayfd 1 -screen 0 800x600x24 -nocursor -nolisten tcp -fbdir".split(' '))
        .arg(SCRATCH)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let start =
        |command: &mut Command| command.env("DISPLAY", format!(":{number}")).spawn().unwrap();
    let game = start(&mut Command::new(game));
    std::thread::sleep(Duration::from_millis(500));
    let moves = (0..3000).map(|step| format!("mousemove {} 100 sleep 0.003", 20 + step % 400));
    let mouse = start(Command::new("xdotool").args(moves.collect::<Vec<_>>().join(" ").split(' ')));

    let times = times_of_changes(&Path::new(SCRATCH).join("Xvfb_screen0"));
    for mut process in [mouse, game, server] {
        process.kill().and_then(|()| process.wait()).unwrap();
    }
    let gaps =
        times.array_windows().map(|[earlier, later]| (*later - *earlier).as_secs_f64() * 1e3);
    let even = gaps.filter(|gap| (gap - TICK_MILLISECONDS).abs() <= 2.0).count();
    println!(
        "\nwith the mouse moving, {:.0}% of {FRAMES} frames came within 2 ms",
        100.0 * even as f64 / FRAMES as f64
    );
}

/// When the top left pixel changes. The server keeps its screen in this file, in the XWD format.
fn times_of_changes(screen: &Path) -> Vec<Instant> {
    let screen = File::open(screen).unwrap();
    let word_at = |offset: u32| {
        let mut bytes = [0; 4];
        screen.read_exact_at(&mut bytes, offset.into()).unwrap();
        u32::from_be_bytes(bytes)
    };
    let first_pixel = word_at(0) + 12 * word_at(76);
    let (mut times, mut shown, start) = (Vec::new(), word_at(first_pixel), Instant::now());
    while times.len() <= FRAMES {
        assert!(start.elapsed() < Duration::from_secs(60), "the game shows no frames");
        std::thread::sleep(Duration::from_micros(100));
        let pixel = word_at(first_pixel);
        times.extend((std::mem::replace(&mut shown, pixel) != pixel).then(Instant::now));
    }
    times
}
