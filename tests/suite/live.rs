//! Edits a game while it runs in a window, and records one.

use std::fs::File;
use std::process::Stdio;

use libtest_mimic::Trial;

use crate::desktop::*;
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let tests = [
        ("an_edit_keeps_the_score", edit as fn()),
        ("a_reload_tells_and_keeps_all", reload_and_save),
        ("a_stuck_game_starts_afresh", stuck),
        ("a_recording_replays", record),
        ("a_kill_keeps_the_recording", kill),
    ];
    tests
        .map(|(name, test)| trial_needing(format!("live/{name}"), missing_package("auto"), test))
        .into()
}

const WINDOW: &str = "int window_x = 0; int window_y = 0; string window_title = \"window test\";";
const WHITE: u32 = 0xffffff;
const RED: u32 = 0xff0000;

const COUNTER: &str = r#"const int STEP = 1;
int score;
int lives = 3;
int luck = random(1000000);
rectangle bar(y = 490, w = 0);
pixmap badge(y = 400, filename = "badge.png");
on space { score += STEP; luck = 0; bar.w = 10 * score; }
termination { print(score + " " + (lives + luck)); }
"#;

fn start(desktop: &Desktop, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Process {
    let mut command = desktop.command(program);
    command
        .args(arguments.split(' '))
        .env("WINIT_X11_SCALE_FACTOR", "1")
        .env("XDG_DATA_HOME", desktop.folder.path("share"));
    let game = Process(
        command
            .stdout(Stdio::piped())
            .stderr(File::create(desktop.folder.path("errors")).unwrap())
            .spawn()
            .unwrap(),
    );
    desktop.wait_for(&[(499, 499, WHITE)]);
    desktop
        .xdotool(&format!("windowfocus --sync {}", desktop.xdotool("search --name window.test")));
    game
}

const KEEPER: &str = r#"import saves;
int coins[20]; int grid[40][2]; int zero;
void count(int cells[][]) { while (true) { delay; cells[length(cells) - 1][1]++; } }
initialization { for (int i = 0; i < 20; i++) coins[i] = random(2); start count(grid); }
string all() { string text; for (coin in coins) text += coin; return text; }
initialization { print(all()); }
on restored { save("slot"); }
on saved { print(all()); print(grid[length(grid) - 1][1] > 0 || length(grid) == 2); exit(0); }
"#;

/// The edit shrinks a grid that a script holds, shifts the random numbers, renames the game, and has
/// `initialization` spawn something and go wrong.
fn reload_and_save() {
    let script = format!("{WINDOW}{KEEPER}");
    let desktop = Desktop::new(Folder::with_script(&script));
    let mut game = start(&desktop, GPLC, "run --watch game.gpl --seed=1");
    let edits = [
        ("[40]", "[2]"),
        ("window test", "window test 2"),
        ("{ for (int i", "{ zero = random(9) / zero; spawn circle(); for (int i"),
    ];
    desktop
        .folder
        .write("game.gpl", edits.iter().fold(script, |text, (old, new)| text.replace(old, new)));
    let output = game.output();
    let printed: Vec<_> =
        output.stdout.lines().filter_map(|line| Some(line.split_once("]: ")?.1)).collect();
    assert_eq!(printed[1..], [printed[0], "1", "exit(0)"]);
    let errors = String::from_utf8(desktop.folder.read("errors")).unwrap();
    assert!(errors.contains("division by zero") && errors.contains("spawns or starts"), "{errors}");
    let restore =
        ["--headless", "--frames=0", "--restore=share/gplc/window test 2.saves/slot.save"];
    assert_eq!(
        execute(desktop.folder.command(desktop.folder.build()).args(restore), b"").status,
        0
    );
}

fn edit() {
    let script = format!("{WINDOW}{COUNTER}");
    let desktop = Desktop::new(Folder::with_script(&script));
    let folder = &desktop.folder;
    let paint = |colour| {
        image::RgbImage::from_pixel(4, 4, image::Rgb(colour))
            .save(folder.path("badge.png"))
            .unwrap()
    };
    let wait_to_hear = |words: &str| {
        wait_until(words, || String::from_utf8(folder.read("errors")).unwrap().contains(words))
    };
    paint([0, 0, 255]);
    let mut game = start(&desktop, GPLC, "run --watch game.gpl");
    desktop.xdotool("key space space");
    desktop.wait_for(&[(15, 5, RED), (25, 5, WHITE), (1, 98, 0x0000ff)]);

    folder.write("game.gpl", script.replace("+= STEP", "+= STPE"));
    wait_to_hear("did you mean `STEP`");
    desktop.xdotool("key space");
    desktop.wait_for(&[(25, 5, RED)]);

    let edited = script
        .replace("STEP = 1", "STEP = 10")
        .replace("lives = 3", "lives = 5")
        .replace("w = 0", "w = 0, green = 1");
    folder.write(
        "game.gpl",
        edited
            .replace("int score;", "int _added = 7 + random(1); int score;")
            .replace("bar.w =", "bar.w = _added +"),
    );
    desktop.wait_for(&[(25, 5, 0xffff00), (35, 5, WHITE)]);
    desktop.xdotool("key space");
    desktop.wait_for(&[(135, 5, 0xffff00), (139, 5, WHITE)]);

    paint([0, 255, 0]);
    desktop.wait_for(&[(1, 98, 0x00ff00), (135, 5, 0xffff00)]);
    let last = String::from_utf8(folder.read("game.gpl")).unwrap();
    folder.write(
        "game.gpl",
        last.replace("random(1);", "random(1) + random(1) + 0 * random(9);")
            .replace("green = 1", "blue = 1"),
    );
    desktop.wait_for(&[(135, 5, 0xff00ff)]);
    desktop.xdotool("key q");
    assert_eq!(game.output().succeeded().printed(), ["13 5"]);
}

fn stuck() {
    let script =
        format!("{WINDOW} rectangle mark(y = 490); on space {{ print(1); while (true) {{ }} }}");
    let desktop = Desktop::new(Folder::with_script(&script));
    let _game = start(&desktop, GPLC, "run --watch game.gpl");
    desktop.xdotool("key space sleep 0.3");
    desktop.folder.write("game.gpl", script.replace("490", "490, green = 1"));
    desktop.wait_for(&[(5, 5, 0xffff00)]);
    assert!(String::from_utf8(desktop.folder.read("errors")).unwrap().contains("starts afresh"));
}

/// Its picture depends on the seed, on what is stored, and on the very tick of each input.
const SKETCH: &str = r#"import input; import storage;
string game_name = "sketch";
int mouse_x; int mouse_y; int clock;
on escape { exit(0); }
rectangle mark(y = 490, visible = false);
textbox words(y = 300);
on tick { clock++; if (held(KEY_RIGHT)) spawn circle(x = clock % 400, y = random(200), radius = 3); }
on text_typed { words.text += typed() + clock + stored("visits", 0); }
on leftmouse_down { spawn rectangle(x = mouse_x, y = mouse_y, w = 5 + clock % 20); mark.visible = true; }
termination { print(words.text); store("visits", stored("visits", 0) + 1); }
"#;

fn sketch(desktop: &Desktop) -> Process {
    let game =
        start(desktop, desktop.folder.build(), "--record played.input --screenshot live.png");
    desktop.xdotool("keydown Right sleep 0.2 key a shift+b keyup Right mousemove 200 100 click 1");
    desktop.wait_for(&[(5, 5, RED)]);
    game
}

fn record() {
    let desktop = Desktop::new(Folder::with_script(format!("{WINDOW}{SKETCH}")));
    let folder = &desktop.folder;
    let game = folder.build();
    folder.run(&game, "--headless --frames 0 --data-dir share/gplc").succeeded();
    let mut playing = sketch(&desktop);
    desktop.xdotool("key Escape");
    let live = playing.output().succeeded();
    assert!(live.printed()[0].starts_with('a') && live.printed()[0].ends_with('1'), "{live:?}");

    let replayed = play_both_ways(
        &folder.path("game.gpl"),
        &[format!("--input={}", folder.path("played.input").display())],
        b"",
    );
    assert_eq!(replayed.output.printed(), live.printed());
    assert!(replayed.frame == image::open(folder.path("live.png")).unwrap().into_rgb8());
    let in_window =
        finish(desktop.command(&game).args(["--input=played.input", "--screenshot=again.png"]));
    assert!(in_window.status == 0 && folder.read("again.png") == folder.read("live.png"));
}

fn kill() {
    let desktop = Desktop::new(Folder::with_script(format!("{WINDOW}{SKETCH}")));
    drop(sketch(&desktop));
    let flags = [format!("--input={}", desktop.folder.path("played.input").display())];
    let replayed = play_both_ways(&desktop.folder.path("game.gpl"), &flags, b"");
    assert!(replayed.output.printed()[0].contains('B') && replayed.pixel(5, 495) == "ff0000");
}
