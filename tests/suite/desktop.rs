//! A virtual X server, with real key presses and clicks, and a screen that can be read.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

/// `purpose` is a presenter, or `sound`.
pub fn missing_package(purpose: &str) -> Option<&'static str> {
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

/// Ends with the test, even one that fails.
pub struct Process(pub Child);

impl Process {
    pub fn output(&mut self) -> Output {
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

pub struct Desktop {
    server: Process,
    display: String,
    pub folder: Folder,
}

impl Desktop {
    pub fn new(folder: Folder) -> Desktop {
        let mut command = folder.command("Xvfb");
        command.args(
            "-displayfd 1 -screen 0 800x600x24 -fbdir . -nocursor -noreset -nolisten tcp"
                .split(' '),
        );
        let mut server =
            Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Desktop { server, display: format!(":{number}"), folder }
    }

    /// The server gets no chance to close its clients' windows.
    pub fn kill_server(&mut self) {
        self.server.0.kill().unwrap();
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.folder.command(program);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.folder.path(""))
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = finish(self.command("xdotool").args(arguments.split(' ')));
        assert_eq!(output.status, 0, "xdotool {arguments}: {output:?}");
        output.stdout.trim().into()
    }

    /// Each pixel is an x and a y from the top left of the screen, and a colour.
    pub fn wait_for(&self, pixels: &[(usize, usize, u32)]) {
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

pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
