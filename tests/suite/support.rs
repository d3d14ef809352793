//! Runs `gplc` and games in temporary folders.

use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use image::RgbImage;
use libtest_mimic::Trial;
use tempfile::TempDir;
use wait_timeout::ChildExt;

pub const GPLC: &str = env!("CARGO_BIN_EXE_gplc");
/// A program that runs away must fail its own test by name, and not take the machine's memory or time.
const TIME_LIMIT: Duration = Duration::from_secs(300);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

pub fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

/// CI has to run every test, so there a missing package is a failure. Elsewhere it is a skip.
pub fn trial_needing(
    name: String,
    missing: Option<&'static str>,
    test: impl FnOnce() + Send + 'static,
) -> Trial {
    let skipped_for = missing.filter(|_| std::env::var_os("CI").is_none());
    if let Some(package) = skipped_for {
        eprintln!("skipping {name}: it needs {package}, which is not installed");
    }
    let checked = move || {
        assert_eq!(missing, None, "this test needs a package");
        test();
    };
    trial(name, checked).with_ignored_flag(skipped_for.is_some())
}

pub fn has_program(name: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(name).exists())
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Every file with this extension in or below a folder, in order.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    assert!(folder.is_dir(), "{} is not a folder", folder.display());
    gplc::tools::disk::files_under(folder, &[extension])
}

#[derive(Debug, PartialEq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn succeeded(self) -> Output {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""), "{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn failed_with(self, status: i32, words: &str) -> Output {
        assert!(self.status == status && self.stderr.contains(words), "{self:.2000?}");
        self
    }

    /// The text of the `print` lines.
    pub fn printed(&self) -> Vec<&str> {
        self.stdout
            .lines()
            .filter_map(|line| Some(line.strip_prefix("print[")?.split_once("]: ")?.1))
            .collect()
    }
}

/// Runs with no display. A death by signal fails the test.
pub fn execute(command: &mut Command, stdin: &[u8]) -> Output {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin).unwrap();
    input.rewind().unwrap();
    finish(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").stdin(input))
}

/// Runs a command to its end, within the limits.
pub fn finish(command: &mut Command) -> Output {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let readers = [collect(child.stdout.take().unwrap()), collect(child.stderr.take().unwrap())];
    let Some(status) = child.wait_timeout(TIME_LIMIT).unwrap() else {
        child.kill().and_then(|()| child.wait()).unwrap();
        panic!("{command:?} did not end");
    };
    let [stdout, stderr] = readers.map(|reader| reader.join().unwrap());
    let status = status.code().unwrap_or_else(|| panic!("{command:?}: {status}\n{stderr:.2000}"));
    Output { status, stdout, stderr }
}

fn collect(pipe: impl Read + Send + 'static) -> std::thread::JoinHandle<String> {
    std::thread::spawn(move || {
        let text = std::io::read_to_string(pipe.take(MAX_OUTPUT_BYTES)).unwrap();
        assert!((text.len() as u64) < MAX_OUTPUT_BYTES, "too much output: {text:.2000}");
        text
    })
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// A folder that holds `game.gpl`.
    pub fn with_script(script: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::new();
        folder.write("game.gpl", script);
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The files with this extension.
    pub fn copy_from(&self, folder: &Path, extension: &str) {
        for file in files_under(folder, extension) {
            fs::copy(&file, self.path(file.file_name().unwrap())).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// The arguments are separated by spaces.
    pub fn run(&self, program: impl AsRef<OsStr>, arguments: &str) -> Output {
        execute(self.command(program).args(arguments.split_whitespace()), b"")
    }

    pub fn gplc(&self, arguments: &str) -> Output {
        self.run(GPLC, arguments)
    }

    /// Builds `game.gpl`, and returns the executable.
    pub fn build(&self) -> PathBuf {
        // That format does not warn of what is unused, which many tests have.
        self.gplc("game.gpl --error-format classic").succeeded();
        self.path("game")
    }

    /// Plays `game.gpl` both ways for one tick.
    pub fn play(&self) -> Played {
        play_both_ways(
            &self.path("game.gpl"),
            &["--frames=1".into(), "--error-format=classic".into()],
            b"",
        )
    }
}

pub struct Played {
    pub output: Output,
    pub frame: RgbImage,
}

impl Played {
    /// As `rrggbb`, at the game's own x and y.
    pub fn pixel(&self, x: u32, y: u32) -> String {
        let [red, green, blue] = self.frame.get_pixel(x, self.frame.height() - 1 - y).0;
        format!("{red:02x}{green:02x}{blue:02x}")
    }
}

/// Runs a script in the interpreter, and natively in an empty folder, both optimised and built with
/// `-O0`. Checks that output, final state and last frame are the same, and returns them.
/// If `ON_WEB` is set, WebAssembly under Node.js takes the place of the build with `-O0`.
pub fn play_both_ways(script: &Path, flags: &[String], stdin: &[u8]) -> Played {
    let folder = Folder::new();
    let mut interpreter = folder.command(GPLC);
    interpreter.arg("interpret").arg(script);
    let interpreted = play_headless(&folder, interpreter, flags, stdin);
    let first = if std::env::var_os("ON_WEB").is_some() { "--target=web" } else { "-O0" };
    let [_, optimised] = [first, "-O1"].map(|level| {
        let built = execute(folder.command(GPLC).arg(script).args([level, "-o", "game"]), b"");
        assert_eq!(built.status, 0, "{}", built.stderr);
        let mut game = folder.command(folder.path("game"));
        if level == "--target=web" {
            game = folder.command("node");
            game.arg(repository().join("tests/web/headless.mjs")).arg("game");
        }
        let native = play_headless(&folder, game, flags, stdin);
        // A browser has a lower limit, so from there on the game may go another way.
        if level == "--target=web" && interpreted.output.stderr.contains("recurses more than") {
            let Played { output, frame } = native;
            return Played {
                output: output.failed_with(1, "recurses more than 5000 calls"),
                frame,
            };
        }
        let Output { status, stdout, stderr } = &interpreted.output;
        let after_warnings = stderr.strip_prefix(&built.stderr).unwrap_or(stderr);
        assert_same_lines(
            &format!("{level} and interpreted stdout"),
            &native.output.stdout,
            stdout,
        );
        assert_same_lines(
            &format!("{level} and interpreted stderr"),
            &native.output.stderr,
            after_warnings,
        );
        assert_eq!(native.output.status, *status, "the status with {level}");
        assert!(native.frame == interpreted.frame, "the last frame differs with {level}");
        native
    });
    optimised
}

fn play_headless(folder: &Folder, mut game: Command, flags: &[String], stdin: &[u8]) -> Played {
    game.args(["--headless", "--dump-symbols=end", "--screenshot=frame.png"]).args(flags);
    let output = execute(&mut game, stdin);
    let frame =
        image::open(folder.path("frame.png")).unwrap_or_else(|_| panic!("{}", output.stderr));
    fs::remove_file(folder.path("frame.png")).unwrap();
    Played { output, frame: frame.into_rgb8() }
}

#[track_caller]
pub fn assert_same_lines(what: &str, left: &str, right: &str) {
    for (number, (left, right)) in (1..).zip(left.split('\n').zip(right.split('\n'))) {
        assert_eq!(left, right, "line {number} of {what}");
    }
    assert_eq!(left, right, "the end of {what}");
}

/// Compares a text with a file, or rewrites the file if `UPDATE_SNAPSHOTS` is set.
pub fn assert_snapshot(file: &Path, text: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(file, text).unwrap();
    }
    assert_same_lines(&file.display().to_string(), text, &fs::read_to_string(file).unwrap());
}
