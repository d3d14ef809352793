//! The rows for what a game costs when it does little.

use std::process::Command;

use crate::support::*;

pub fn measure() {
    let game = build_text("rectangle plain[1000000]; on tick { plain[random(1000000)].x++; }");
    let megabytes = peak_bytes(&playing(&game, "--headless", 10)) / 1e6;
    println!("\na million rectangles: {megabytes:.0} MB");

    if std::env::var_os("DISPLAY").is_none() {
        return println!("the idle game is skipped: it needs a display or `xvfb-run`");
    }
    let game =
        build_text(r#"rectangle walls[100]; textbox title(x = 40, y = 40, text = "Paused");"#);
    let seconds = usage(Command::new(&game).arg("--frames=1000"), "%e %U %S");
    let share = (seconds[1] + seconds[2]) / seconds[0];
    println!("an idle window, with its start: {:.1}% of a core", 100.0 * share);
}
