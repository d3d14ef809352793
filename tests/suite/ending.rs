//! Ends games from outside: with real signals, and by killing their X server.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use libtest_mimic::Trial;

use crate::desktop::*;
use crate::support::*;

const GAME: &str = r#"import saves; import storage; string game_name = "Ending";
    string window_title = "window test";
    int window_x = 0; int window_y = 0; rectangle mark(y = 490); rectangle mover;
    initialization { print("ready"); }
    on tick { mover.x = (mover.x + 1) % 400; }
    termination { store("last", 7); save("last"); print("bye"); }"#;
const SIGNALS: [&str; 3] = ["TERM", "INT", "HUP"];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials!("ending":
        a_signal_ends_a_headless_game, a_signal_ends_the_wait_for_keys, a_stuck_game_still_ends,
        an_ignored_signal_stays_ignored,
    );
    for (name, purpose, test) in [
        ("a_signal_closes_the_window", "auto", a_signal_closes_the_window as fn()),
        ("the_display_is_lost", "auto", || lose_display("softbuffer")),
        ("the_display_is_lost_under_pixels", "pixels", || lose_display("pixels")),
        ("a_stuck_game_loses_its_display", "auto", a_stuck_game_loses_its_display),
    ] {
        trials.push(trial_needing(format!("ending/{name}"), missing_package(purpose), test));
    }
    trials
}

/// The tests may have been started with a signal ignored, and a game would inherit that.
fn start(folder: &Folder, mut env: Command, line: &str) -> Process {
    let _ = fs::remove_dir_all(folder.path("data"));
    let words = line.split(' ').map(|word| if word == "gplc" { GPLC } else { word });
    env.arg("--default-signal=TERM,INT,HUP").args(words).arg("--data-dir=data");
    env.env("WINIT_X11_SCALE_FACTOR", "1").stdin(Stdio::piped());
    env.stdout(File::create(folder.path("output")).unwrap());
    env.stderr(File::create(folder.path("errors")).unwrap());
    let game = Process(env.spawn().unwrap());
    wait_until("the game has started", || !folder.read("output").is_empty());
    game
}

fn send(signal: &str, game: &Process) {
    let line = format!("kill -{signal} {}", game.0.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

fn outcome(folder: &Folder, mut game: Process) -> Output {
    wait_until("the game ends", || game.0.try_wait().unwrap().is_some());
    let [stdout, stderr] =
        ["output", "errors"].map(|name| String::from_utf8(folder.read(name)).unwrap());
    Output { status: game.0.wait().unwrap().code().expect("no signal kills it"), stdout, stderr }
}

#[track_caller]
fn assert_ended_in_order(folder: &Folder, output: Output) {
    assert_eq!(output.printed(), ["ready", "bye"], "{output:?}");
    assert!(String::from_utf8(folder.read("data/Ending.json")).unwrap().contains("\"7\""));
    assert!(folder.path("data/Ending.saves/last.save").exists());
}

fn a_signal_ends_a_headless_game() {
    let folder = Folder::with_script(GAME);
    folder.build();
    for line in ["./game --headless", "gplc run game.gpl --headless", "gplc interpret game.gpl"] {
        for signal in SIGNALS {
            let game = start(&folder, folder.command("env"), line);
            send(signal, &game);
            assert_ended_in_order(&folder, outcome(&folder, game).succeeded());
        }
    }
}

fn a_signal_ends_the_wait_for_keys() {
    let folder = Folder::with_script(GAME);
    let game = start(&folder, folder.command("env"), "gplc run game.gpl --headless --stdin");
    send("INT", &game);
    assert_ended_in_order(&folder, outcome(&folder, game).succeeded());
}

fn a_stuck_game_still_ends() {
    for (block, command) in [("on tick", "run"), ("on tick", "interpret"), ("termination", "run")] {
        let folder = Folder::with_script(format!("{GAME} {block} {{ while (true) {{ }} }}"));
        let line = format!("gplc {command} game.gpl --headless --frames=1");
        let game = start(&folder, folder.command("env"), &line);
        std::thread::sleep(Duration::from_millis(200));
        let sent = Instant::now();
        send("TERM", &game);
        outcome(&folder, game).failed_with(1, "closed while stuck");
        assert!(sent.elapsed() >= Duration::from_secs(2));
    }
}

fn an_ignored_signal_stays_ignored() {
    let folder = Folder::with_script(GAME);
    folder.build();
    for line in ["./game --headless", "gplc run game.gpl --headless", "gplc interpret game.gpl"] {
        let mut game = start(&folder, folder.command("env"), &format!("nohup {line}"));
        send("HUP", &game);
        std::thread::sleep(Duration::from_millis(300));
        assert!(game.0.try_wait().unwrap().is_none(), "{line}");
        send("TERM", &game);
        assert_ended_in_order(&folder, outcome(&folder, game).succeeded());
    }
}

fn start_in_window(desktop: &Desktop, line: &str) -> Process {
    desktop.wait_for(&[(5, 5, 0)]);
    let game = start(&desktop.folder, desktop.command("env"), line);
    desktop.wait_for(&[(5, 5, 0xff0000)]);
    game
}

fn a_signal_closes_the_window() {
    let desktop = Desktop::new(Folder::with_script(GAME));
    desktop.folder.build();
    for line in ["./game", "gplc run game.gpl", "gplc run --watch game.gpl"] {
        for signal in SIGNALS {
            let game = start_in_window(&desktop, line);
            send(signal, &game);
            assert_ended_in_order(&desktop.folder, outcome(&desktop.folder, game).succeeded());
        }
    }
}

/// An unpaced game is nearly always presenting, so its own thread is apt to find out first.
fn lose_display(presenter: &str) {
    for line in ["run game.gpl", "run game.gpl --unpaced", "run --watch game.gpl"] {
        let mut desktop = Desktop::new(Folder::with_script(GAME));
        let game = start_in_window(&desktop, &format!("gplc {line} --presenter={presenter}"));
        desktop.kill_server();
        let output = outcome(&desktop.folder, game).failed_with(1, "error: ");
        assert_ended_in_order(&desktop.folder, output);
    }
}

fn a_stuck_game_loses_its_display() {
    let script = format!("{GAME} on space {{ while (true) {{ }} }}");
    let mut desktop = Desktop::new(Folder::with_script(script));
    let game = start_in_window(&desktop, "gplc run game.gpl");
    let window = desktop.xdotool("search --name window.test");
    desktop.xdotool(&format!("windowfocus --sync {window} key space sleep 0.5"));
    desktop.kill_server();
    outcome(&desktop.folder, game).failed_with(1, "closed while stuck");
}
