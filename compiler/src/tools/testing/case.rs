//! One test: its files, and how it is run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use gpl_runtime::options::ErrorFormat;
use gpl_runtime::replay::Replay;
use gpl_runtime::system::System;
use image::RgbImage;
use wait_timeout::ChildExt;

use super::Expectations;
use crate::backend::link;
use crate::diagnostics::{self, Severity};
use crate::modules::{Project, folder_of};
use crate::pipeline;
use crate::tools::disk::{Disk, identity, read_source};
use crate::tools::{self, cli};

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// More than this of a game's output is not read.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

pub struct Test {
    /// A script, or a recording of the game itself.
    pub path: PathBuf,
    pub expected: Expectations,
    /// Whether it is in the layout of the gpl course.
    pub is_from_course: bool,
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// The game's last picture, or `None` if the game never ran.
    pub frame: Option<RgbImage>,
    pub has_assertions: bool,
}

impl Test {
    pub fn read(path: &Path) -> Result<Test, String> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_numbered = stem.strip_prefix('t').is_some_and(|digits| {
            digits.len() >= 3 && digits.bytes().all(|digit| digit.is_ascii_digit())
        });
        let is_from_course =
            is_numbered && ["out", "err"].iter().any(|kind| path.with_extension(kind).exists());
        let mut test =
            Test { path: path.into(), expected: Expectations::default(), is_from_course };
        let text = read_text(path).map_err(|error| format!("cannot read it: {error}"))?;
        if is_from_course {
            test.expected.keys = fs::read(test.beside("keypresses")).unwrap_or_default();
        } else if !test.is_recording() {
            test.expected = Expectations::read(&text)?;
        }
        Ok(test)
    }

    pub fn is_recording(&self) -> bool {
        self.path == self.beside("input")
    }

    pub fn beside(&self, extension: &str) -> PathBuf {
        self.path.with_extension(extension)
    }

    /// The folder of the `main.gpl` whose `tests` it is among, or else its own.
    fn home(&self) -> PathBuf {
        let own = folder_of(&self.path);
        let mut games = own.ancestors().map(|folder| folder.join("..")).chain([own.into()]);
        let is_game = |folder: &PathBuf| {
            folder.join("main.gpl").is_file()
                && identity(own).starts_with(identity(&folder.join("tests")))
        };
        games.find(is_game).map_or(own.into(), |game| identity(&game))
    }

    fn error_format(&self) -> ErrorFormat {
        let is_compared = self.is_from_course
            || !self.expected.stderr.is_empty()
            || !self.expected.errors.is_empty();
        if is_compared { ErrorFormat::Classic } else { ErrorFormat::Human }
    }

    /// Its own and the defaults. The input from its comments is written to the scratch folder.
    pub fn flags(&self, scratch: &Path) -> Result<Vec<String>, String> {
        let mut input = identity(&self.beside("input"));
        if !self.expected.input.is_empty() || !input.exists() {
            input = scratch.join("comments.input");
            fs::write(&input, &self.expected.input).map_err(|error| error.to_string())?;
        }
        let replay = Replay::read(&System::default(), &input)?;
        let is_classic = self.error_format() == ErrorFormat::Classic;
        let defaults = [
            ("--input", Some(input.display().to_string())),
            ("--frames", Some(replay.last_tick().unwrap_or(1).to_string())),
            ("--seed", replay.seed.is_none().then(|| "42".into())),
            ("--error-format", is_classic.then(|| "classic".into())),
            ("--dump-symbols", self.wanted_dump().map(String::from)),
        ];
        let defaults = defaults.into_iter().filter(|(flag, _)| !self.expected.has_flag(flag));
        let defaults = defaults.filter_map(|(flag, value)| Some(format!("{flag}={}", value?)));
        let stdin = (!self.expected.keys.is_empty()).then(|| "--stdin".into());
        Ok(self.expected.flags.iter().cloned().chain(defaults).chain(stdin).collect())
    }

    fn wanted_dump(&self) -> Option<&'static str> {
        match self.is_from_course {
            true => super::course::has_symbol_table(&read_text(&self.beside("out")).ok()?)
                .then_some("start"),
            false => (!self.expected.stdout.is_empty()).then_some("end"),
        }
    }

    pub fn run(&self) -> Result<Outcome, String> {
        let home = self.home();
        let script = if self.is_recording() { home.join("main.gpl") } else { self.path.clone() };
        let mut project = Project::load(&script, &Disk)
            .map_err(|error| format!("cannot read {}: {error}", script.display()))?;
        project.home = home;
        project.is_test = !self.is_recording();
        let mut analysis = tools::analyse(project);
        let Some(program) = analysis.program else {
            analysis.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
            let stderr = diagnostics::render(
                &analysis.diagnostics,
                &analysis.project.sources,
                self.error_format(),
                false,
            );
            return Ok(Outcome {
                status: 1,
                stdout: String::new(),
                stderr,
                frame: None,
                has_assertions: false,
            });
        };
        let has_assertions = !program.manifest.assertions.is_empty();
        let scratch = tempfile::tempdir().map_err(|error| error.to_string())?;
        let outcome = self.play(
            &link::link(&pipeline::object_file(program, crate::tools::build_options())),
            &self.flags(scratch.path())?,
            scratch.path(),
        );
        outcome
            .map(|outcome| Outcome { has_assertions, ..outcome })
            .map_err(|error| error.to_string())
    }

    fn play(&self, executable: &[u8], flags: &[String], scratch: &Path) -> io::Result<Outcome> {
        let [game, stdin, stdout, stderr, frame] =
            ["game", "stdin", "stdout", "stderr", "frame.png"].map(|name| scratch.join(name));
        fs::write(&stdin, &self.expected.keys)?;
        let mut command = Command::new(&game);
        command.args(flags).arg("--headless").arg("--screenshot").arg(&frame).current_dir(scratch);
        command
            .stdin(File::open(stdin)?)
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?);
        cli::write_executable(&game, executable)?;
        // A child that another thread is starting holds the new file open for a moment, and so keeps it from running.
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::ExecutableFileBusy;
        let mut attempts = std::iter::repeat_with(|| command.spawn());
        let mut child = attempts
            .find(|attempt| !attempt.as_ref().is_err_and(is_busy))
            .expect("they do not end")?;
        let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::Error::other(format!(
                "it was still running after {} seconds",
                TIME_LIMIT.as_secs()
            )));
        };
        let [stdout, stderr] = [stdout, stderr].map(|path| {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
            io::Result::Ok(String::from_utf8_lossy(&bytes).into_owned())
        });
        let frame = image::open(frame).ok().map(|frame| frame.into_rgb8());
        Ok(Outcome {
            status: status.code().unwrap_or(-1),
            stdout: stdout?,
            stderr: stderr?,
            frame,
            has_assertions: false,
        })
    }
}

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_source(path)?).0.replace("\r\n", "\n"))
}
