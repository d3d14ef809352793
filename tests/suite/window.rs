//! Plays games in a real window.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::time::Duration;

use libtest_mimic::Trial;

use crate::desktop::*;
use crate::support::*;

const GAME: &str = "int window_x = 0; int window_y = 0; int window_width = 200; int window_height = 100;
    string window_title = \"window test\"; double window_red = 0; double window_green = 0.2; double window_blue = 0.4;
    int mouse_x; int mouse_y;
    forward animation slide(rectangle);
    rectangle block(y = 80, w = 20, h = 20); rectangle mark(x = -50, red = 0, green = 1);
    on rightarrow { block.animation_block = slide; }
    on akey { print(\"a\"); }
    on leftmouse_down { mark.x = mouse_x - 5; mark.y = mouse_y - 5; print(mouse_x + \" \" + mouse_y); }
    on mouse_drag { print(\"drag\"); }
    animation slide(rectangle r) { if (r.x < 100) r.x += 20; }
    termination { print(\"bye\"); }";
const BACKGROUND: u32 = 0x003366;
const RED: u32 = 0xff0000;
const GREEN: u32 = 0x00ff00;

const PIXEL_ART: &str = r#"import drawing;
    int window_width = 160; int window_height = 120; int window_y_down = 1; int window_pixel_art = 1;
    string window_title = "window test"; double window_red = 0; double window_blue = 0;
    int mouse_x; int mouse_y;
    on draw { draw_pixel(0, 0, 0xFF0000); }
    on leftmouse_down { print(mouse_x + " " + mouse_y); }"#;

const LISTENER: &str = r#"import input; import sound; import storage;
    int window_x = 0; int window_y = 0; string window_title = "window test";
    rectangle mark(visible = false);
    on zkey_down { print("z"); }
    on at_w_down { print("at w"); }
    on at_w_up { print("let go"); }
    on digit1_down { print("1"); }
    on text_typed { print("typed " + typed()); }
    on mouse_wheel { print("wheel " + wheel()); }
    on leftarrow_down { mark.visible = held(KEY_LEFT); }
    on leftarrow_up { print("blurred"); store("seen", 1); play(level_sound); mark.green = 1; }
    on escape { exit(0); }"#;

const ROOM: &str = r#"import adventure;
int window_x = 0; int window_y = 0; string window_title = "window test";
object Poke;
object Bell { setPosition(100, 100); setStopAnim(bell_sprite); }
object Trap { setPosition(300, 100); setStopAnim(bell_sprite); }
event MouseOver Bell { filter = COLOR_GREEN; }
event MouseOff Bell { filter = COLOR_WHITE; }
event Poke -> Bell { "Ding!" filter = COLOR_RED; }
event Poke -> Trap { x = 400; delay 5; while (true) { } }
initialization { selectedObject = Poke; }"#;

pub fn trials() -> Vec<Trial> {
    let with_presenter = |presenter| {
        trial_needing(format!("window/{presenter}"), missing_package(presenter), move || {
            play(presenter)
        })
    };
    let mut trials = Vec::from(["pixels", "softbuffer", "auto"].map(with_presenter));
    trials.extend(["pixels", "softbuffer"].map(|presenter| {
        trial_needing(
            format!("window/pixel_art_by_{presenter}"),
            missing_package(presenter),
            move || magnify(presenter),
        )
    }));
    trials.push(trial_needing(
        "window/azerty_focus_sound_and_storage".into(),
        missing_package("sound"),
        listen,
    ));
    trials.push(trial_needing(
        "window/hover_click_and_a_stuck_script".into(),
        missing_package("auto"),
        point_and_click,
    ));
    trials.extend(LAYOUTS.map(|(layout, strokes, heard)| {
        trial_needing(format!("window/keys_on_{layout}"), missing_package("auto"), move || {
            type_on(layout, strokes, heard)
        })
    }));
    trials
}

/// Each has the codes of keys to strike, and what the game should make of them.
const LAYOUTS: [(&str, &str, &str); 4] = [
    // The keypad's 4, before Num Lock and after it. Then both Shift keys, with A between their releases.
    ("us", "key 83 77 83 keydown 50 keydown 62 keyup 50 key 38 keyup 62", "left 4 shift a -shift"),
    ("fr", "key 13 15 14 38", "4 quote 6 minus 5 q"),
    ("ru", "key 59 60 34 47 38", "comma period leftbracket semicolon a"),
    ("de", "key 29 61 47", "z minus semicolon"),
];

/// Space is repeating from the start, and so is no press until it has been let go.
fn type_on(layout: &str, strokes: &str, heard: &str) {
    let names = "akey qkey zkey digit4 digit5 digit6 leftarrow shift space quote minus comma period leftbracket semicolon";
    let blocks: String = names
        .split(' ')
        .map(|name| format!("on {name}_down {{ print(key_name(last_key())); }}"))
        .collect();
    let desktop = Desktop::new(Folder::with_script(format!(
        r#"import input; int window_x = 0; int window_y = 0; string window_title = "window test";
        {blocks} on shift_up {{ print("-shift"); }} on escape {{ exit(0); }}"#
    )));
    assert!(desktop.command("setxkbmap").arg(layout).status().unwrap().success());
    let mut command = desktop.command(desktop.folder.build());
    desktop.xdotool("mousemove 799 599 keydown 65");
    let mut game =
        Process(command.env("WINIT_X11_SCALE_FACTOR", "1").stdout(Stdio::piped()).spawn().unwrap());
    desktop.wait_for(&[(5, 495, 0xffffff)]);
    let window = desktop.xdotool("search --name window.test");
    desktop
        .xdotool(&format!("windowfocus --sync {window} sleep 1 keyup 65 {strokes} key 65 Escape"));
    assert_eq!(game.output().succeeded().printed().join(" "), format!("{heard} space"));
}

fn play(presenter: &str) {
    let desktop = Desktop::new(Folder::with_script(GAME));
    let mut command = desktop.command(desktop.folder.build());
    // As on a HiDPI monitor: each of the game's pixels is two by two on the screen.
    command.args(["--presenter", presenter]).env("WINIT_X11_SCALE_FACTOR", "2");
    let mut game = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    desktop.wait_for(&[
        (1, 1, RED),
        (38, 38, RED),
        (42, 20, BACKGROUND),
        (398, 198, BACKGROUND),
        (402, 100, 0),
    ]);

    let window = desktop.xdotool("search --name window.test");
    desktop.xdotool(&format!(
        "windowfocus --sync {window} key Right key shift+a mousemove 300 150 click 1"
    ));
    desktop.wait_for(&[(20, 20, BACKGROUND), (220, 20, RED), (300, 150, GREEN)]);

    // Three times the size, between borders 60 high.
    desktop.xdotool(&format!("windowsize --sync {window} 600 420"));
    desktop.wait_for(&[
        (330, 57, 0),
        (330, 63, RED),
        (450, 285, GREEN),
        (597, 357, BACKGROUND),
        (597, 363, 0),
    ]);
    desktop.xdotool("mousemove 91 211 mousedown 1 mousemove 95 211 mouseup 1");
    desktop.wait_for(&[(91, 211, GREEN), (450, 285, BACKGROUND)]);

    desktop.xdotool("key q");
    assert_eq!(game.output().succeeded().printed(), ["a", "150 25", "30 50", "drag", "bye"]);
}

fn magnify(presenter: &str) {
    let desktop = Desktop::new(Folder::with_script(PIXEL_ART));
    let mut command = desktop.command(desktop.folder.build());
    command.args(["--presenter", presenter]).env("WINIT_X11_SCALE_FACTOR", "1.25");
    let mut game = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    // Three times its size, in the middle of the display.
    desktop.wait_for(&[
        (159, 120, 0),
        (160, 120, RED),
        (162, 122, RED),
        (163, 122, GREEN),
        (639, 479, GREEN),
        (640, 479, 0),
    ]);

    // Four times, although a little more would fit.
    let window = desktop.xdotool("search --name window.test");
    desktop.xdotool(&format!("windowmove --sync {window} 0 0 windowsize --sync {window} 700 500"));
    desktop.wait_for(&[
        (29, 10, 0),
        (30, 10, RED),
        (33, 13, RED),
        (34, 13, GREEN),
        (669, 489, GREEN),
        (670, 489, 0),
    ]);
    desktop.xdotool(&format!("windowfocus --sync {window} mousemove 71 31 click 1 key q"));
    assert_eq!(game.output().succeeded().printed(), ["10 5"]);
}

fn listen() {
    let desktop = Desktop::new(Folder::with_script(LISTENER));
    let folder = &desktop.folder;
    folder.write("level.sound.wav", crate::sound::wav(44_100, [0x1235; 500]));
    // A sound card that is a pipe, which takes samples only as fast as they are read.
    folder.write(
        "alsa.conf",
        "pcm.!default { type file; file \"speaker\"; format raw; slave.pcm { type null } }",
    );
    folder.run("mkfifo", "speaker").succeeded();
    let speaker = folder.path("speaker");
    let heard = std::thread::spawn(move || {
        let mut speaker = BufReader::new(std::fs::File::open(speaker).unwrap());
        speaker.skip_until(0x12).unwrap();
        let mut samples = [0; 400];
        speaker.read_exact(&mut samples).map(|()| samples).unwrap()
    });
    assert!(desktop.command("setxkbmap").arg("fr").status().unwrap().success());
    let mut command = desktop.command(folder.build());
    command
        .env("ALSA_CONFIG_PATH", folder.path("alsa.conf"))
        .env("XDG_DATA_HOME", folder.path("share"));
    let mut game =
        Process(command.env("WINIT_X11_SCALE_FACTOR", "1").stdout(Stdio::piped()).spawn().unwrap());
    desktop.wait_for(&[(5, 495, 0xffffff)]);

    // These are the codes of the keys where QWERTY has W, A, 1 and 2.
    let window = desktop.xdotool("search --name window.test");
    desktop.xdotool(&format!(
        "windowfocus --sync {window} key 25 38 10 11 mousemove 50 50 click 4 keydown Left"
    ));
    desktop.wait_for(&[(5, 495, RED)]);
    desktop.xdotool(&format!("windowunmap --sync {window} keyup Left windowmap --sync {window} windowfocus --sync {window}"));
    desktop.wait_for(&[(5, 495, 0xffff00)]);
    wait_until("the sound is heard", || heard.is_finished());
    assert!(heard.join().unwrap().chunks(2).all(|sample| sample == [0x34, 0x12]));
    desktop.xdotool("key Escape");

    let output = game.output().succeeded();
    let typed = ["typed q", "1", "typed &", "typed é"];
    assert_eq!(
        output.printed(),
        [&["z", "at w", "typed z", "let go"][..], &typed, &["wheel 1", "blurred"]].concat()
    );
    assert!(
        String::from_utf8(folder.read("share/gplc/window test.json"))
            .unwrap()
            .contains("\"seen\": \"1\"")
    );
}

fn point_and_click() {
    const GREY: u32 = 0x808080;
    let desktop = Desktop::new(Folder::with_script(ROOM));
    image::RgbImage::from_pixel(20, 20, image::Rgb([128; 3]))
        .save(desktop.folder.path("bell.sprite.png"))
        .unwrap();
    let mut command = desktop.command(desktop.folder.build());
    command
        .arg("--transcript")
        .env("WINIT_X11_SCALE_FACTOR", "1")
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut game = Process(command.spawn().unwrap());
    desktop.wait_for(&[(100, 100, GREY)]);
    for (action, colour) in [
        ("mousemove 105 95", 0x008000),
        ("mousemove 200 200", GREY),
        ("mousemove 92 108 click 1", 0x800000),
    ] {
        desktop.xdotool(action);
        desktop.wait_for(&[(100, 100, colour)]);
    }
    desktop.xdotool("mousemove 300 100 click 1");
    desktop.wait_for(&[(400, 100, GREY)]);
    std::thread::sleep(Duration::from_millis(500));
    desktop.xdotool(&format!("windowclose {}", desktop.xdotool("search --name window.test")));
    let output = game.output();
    assert_eq!((output.stdout.as_str(), output.status), ("Bell: Ding!\n", 1));
}
