//! Builds games for Windows, and holds them under Wine to what they do on Linux.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use gplc::tools::testing::Test;
use libtest_mimic::Trial;

use crate::desktop::*;
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials!("wine": the_executable_is_a_window_program_with_an_icon, a_save_crosses_over, a_window_takes_input_and_stores);
    for script in ["tests/scripts", "examples"]
        .iter()
        .flat_map(|folder| files_under(&repository().join(folder), "gpl"))
    {
        let test = Test::read(&script).unwrap();
        if test.expected.errors.is_empty() && !script.parent().unwrap().ends_with("parts") {
            let name = script.strip_prefix(repository()).unwrap().display();
            trials.push(trial(format!("wine/{name}"), move || compare(&test)));
        }
    }
    trials
}

static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine");
    let shim = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    let quietly = |command: &mut Command| {
        assert!(
            command
                .env("WINEPREFIX", &prefix)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .success()
        )
    };
    quietly(
        Command::new("wineboot")
            .arg("--init")
            .env_remove("DISPLAY")
            .env("WINEDLLOVERRIDES", "mscoree,mshtml="),
    );
    // Wine 8 lacks this part of Windows 10, but has the same function under its older name.
    if !shim.exists() {
        fs::write(prefix.join("shim.def"), "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
            .unwrap();
        quietly(
            Command::new("x86_64-w64-mingw32-gcc")
                .args(["-shared", "-o"])
                .arg(shim)
                .arg(prefix.join("shim.def")),
        );
    }
    prefix
});

fn in_wine(mut wine: Command, arguments: &str) -> Command {
    wine.env("WINEPREFIX", &*PREFIX).env("WINEDEBUG", "-all").args(arguments.split(' '));
    wine
}

fn compare(test: &Test) {
    let folder = Folder::new();
    let walkthrough = test.path.with_file_name("walkthrough.txt");
    let flags = if walkthrough.exists() {
        vec![format!("--input={}", walkthrough.display())]
    } else {
        test.flags(&folder.path("")).unwrap()
    };
    let [linux, windows] = [
        ("linux", "game", folder.command(folder.path("game"))),
        ("windows", "game.exe", in_wine(folder.command("wine"), "game.exe")),
    ]
    .map(|(target, name, mut game)| {
        assert_eq!(
            execute(
                folder.command(GPLC).arg(&test.path).args(["--target", target, "-o", name]),
                b""
            )
            .status,
            0
        );
        game.args(["--headless", "--dump-symbols=end", &format!("--screenshot={target}.png")])
            .args(&flags);
        execute(&mut game, &test.expected.keys)
    });
    assert_same_lines("stderr", &linux.stderr, &windows.stderr);
    assert_same_lines("stdout", &linux.stdout, &windows.stdout);
    assert!(
        linux.status == windows.status && folder.read("linux.png") == folder.read("windows.png")
    );
}

fn the_executable_is_a_window_program_with_an_icon() {
    let folder = Folder::with_script("circle ball;");
    image::RgbImage::from_pixel(16, 16, image::Rgb([1, 2, 3]))
        .save(folder.path("icon.png"))
        .unwrap();
    for name in ["game.exe", "again.exe"] {
        folder.gplc(&format!("game.gpl --target windows -o {name}")).succeeded();
    }
    let bytes = folder.read("game.exe");
    assert!(
        bytes == folder.read("again.exe") && !String::from_utf8_lossy(&bytes).contains("/.cargo/")
    );
    let executable = editpe::Image::parse(bytes).unwrap();
    assert_eq!(executable.subsystem(), object::pe::IMAGE_SUBSYSTEM_WINDOWS_GUI);
    let icon = image::load_from_memory(
        executable.resource_directory().unwrap().get_main_icon().unwrap().unwrap(),
    )
    .unwrap();
    assert_eq!(icon.into_rgb8().get_pixel(100, 100).0, [1, 2, 3]);
    folder.write("icon.png", "words");
    folder.gplc("game.gpl --target windows").failed_with(1, "icon.png is not a usable icon");
}

fn a_save_crosses_over() {
    let folder = Folder::with_script(
        "import saves; string game_name = \"con\"; int n; on tick { n++; save(\"nul\"); } termination { print(n + \" \" + has_save(\"nul\")); }",
    );
    folder.gplc("game.gpl --target windows").succeeded();
    folder.run(folder.build(), "--headless --frames 3 --save first.save").succeeded();
    execute(&mut in_wine(folder.command("wine"), "game.exe --headless --frames 5 --restore first.save --save second.save --data-dir data"), b"").succeeded();
    assert!(folder.path("data/%con.saves/%nul.save").exists());
    assert_eq!(
        folder.run(folder.build(), "--headless --frames 7 --restore second.save").printed(),
        ["7 1"]
    );
}

fn a_window_takes_input_and_stores() {
    let desktop = Desktop::new(Folder::with_script(
        r#"import input; import sound; import storage;
        int window_x = 0; int window_y = 0; string window_title = "window test"; int mouse_x; int mouse_y;
        rectangle block(x = 200, y = 200, w = 100, h = 100);
        on leftmouse_down { block.green = 1; beep(440, 0.1); }
        on escape { exit(0); }
        on akey { block.red = 0; store("seen", 1); }
        termination { print(held(KEY_PAD_A) + stored("seen", 0)); }"#,
    ));
    // Wine's server keeps to the display that it began with, so this test has one of its own.
    let prefix = desktop.folder.path("prefix");
    assert!(Command::new("cp").arg("-a").arg(&*PREFIX).arg(&prefix).status().unwrap().success());
    desktop.folder.gplc("game.gpl --target windows").succeeded();
    let mut game = Process(
        in_wine(desktop.command("wine"), "game.exe")
            .env("WINEPREFIX", &prefix)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    desktop.wait_for(&[(250, 270, 0xff0000)]);
    desktop.xdotool("mousemove 250 270 click 1");
    desktop.wait_for(&[(250, 270, 0xffff00)]);
    desktop.xdotool("key a");
    desktop.wait_for(&[(250, 270, 0x00ff00)]);
    desktop.xdotool("key Escape");
    assert_eq!(game.output().succeeded().printed(), ["1"]);
    let mut users = fs::read_dir(prefix.join("drive_c/users")).unwrap();
    assert!(
        users.any(|user| user
            .unwrap()
            .path()
            .join("AppData/Roaming/gplc/window test.json")
            .exists())
    );
}
