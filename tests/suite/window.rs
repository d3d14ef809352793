//! Plays a game in a real window on a virtual X server, with real key presses and clicks.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use libtest_mimic::Trial;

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
    trials
}

/// `purpose` is a presenter, or `sound`.
fn missing_package(purpose: &str) -> Option<&'static str> {
    let has_library = |name| {
        ["/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"]
            .iter()
            .any(|folder| Path::new(folder).join(name).exists())
    };
    let needs = [
        ("xvfb", has_program("Xvfb")),
        ("xdotool", has_program("xdotool")),
        ("x11-xkb-utils", has_program("setxkbmap")),
        ("libasound2", purpose != "sound" || has_library("libasound.so.2")),
        ("libxkbcommon-x11-0", has_library("libxkbcommon-x11.so.0")),
        ("mesa-vulkan-drivers", purpose != "pixels" || has_library("libvulkan_lvp.so")),
    ];
    needs.into_iter().find(|(_, is_present)| !is_present).map(|(package, _)| package)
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

    let (output, typed) = (game.output().succeeded(), ["typed q", "1", "typed &", "typed é"]);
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

/// Ends with the test, even one that fails.
struct Process(Child);

impl Process {
    fn output(&mut self) -> Output {
        wait_until("the game quits", || self.0.try_wait().unwrap().is_some());
        let stdout = std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap();
        Output { status: self.0.wait().unwrap().code().unwrap(), stdout, stderr: String::new() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    _server: Process,
    display: String,
    folder: Folder,
}

impl Desktop {
    fn new(folder: Folder) -> Desktop {
        let mut command = folder.command("Xvfb");
        command.args(
            "-displayfd 1 -screen 0 800x600x24 -fbdir . -nocursor -noreset -nolisten tcp"
                .split(' '),
        );
        let mut server =
            Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Desktop { _server: server, display: format!(":{number}"), folder }
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.folder.command(program);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.folder.path(""))
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = self.command("xdotool").args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "xdotool {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    /// Each pixel is an x and a y from the top left of the screen, and a colour.
    fn wait_for(&self, pixels: &[(usize, usize, u32)]) {
        wait_until(&format!("the screen shows {pixels:x?}"), || {
            // The server keeps its screen in this file, in the XWD format.
            let dump = self.folder.read("Xvfb_screen0");
            let word = |offset: usize| <[u8; 4]>::try_from(&dump[offset..offset + 4]).unwrap();
            let [header_size, row_size, colours] =
                [0, 48, 76].map(|offset| u32::from_be_bytes(word(offset)) as usize);
            let start = header_size + 12 * colours;
            pixels.iter().all(|(x, y, colour)| {
                u32::from_le_bytes(word(start + y * row_size + 4 * x)) & 0xffffff == *colour
            })
        });
    }
}

fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
