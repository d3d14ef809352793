//! The [`Host`] for a game that is a process of an operating system.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

pub mod allocator;
pub mod files;
pub mod pacing;
#[cfg(feature = "shutdown")]
pub mod shutdown;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::host::{Failure, Files, Host, LockedFolder, OutputFile, Samples};

/// The process's own streams and files. The default has no speaker and no data folder.
#[derive(Default)]
pub struct System {
    /// The first folder to search for an image that is not embedded.
    pub home: PathBuf,
    /// Where stored values go, unless a flag says otherwise. Without one they last only for this run.
    pub data_folder: Option<PathBuf>,
    /// Starts sending samples to a device, and returns whether there is one.
    pub speaker: Option<fn(Samples) -> bool>,
    /// Once this is set, the game ends as if its window had been closed.
    pub quit_request: Option<&'static AtomicBool>,
    /// Opens what `--stdin` reads, if that is not simply the process's standard input.
    pub standard_input: Option<fn() -> Box<dyn Read>>,
}

impl Host for System {
    fn output(&self) -> Box<dyn Write> {
        Box::new(io::stdout())
    }

    fn is_output_watched(&self) -> bool {
        io::stdout().is_terminal()
    }

    fn write_errors(&self, lines: &str) {
        let _ = io::stderr().write_all(lines.as_bytes());
    }

    fn input(&self) -> Box<dyn Read> {
        self.standard_input.map_or_else(|| Box::new(io::stdin()) as _, |open| open())
    }

    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn fresh_seed(&self) -> u32 {
        SystemTime::now().duration_since(UNIX_EPOCH).map_or(1, |time| time.as_micros() as u32)
    }

    fn today(&self) -> i32 {
        use chrono::Datelike;
        let now = chrono::Local::now();
        now.year() * 10_000 + (now.month() * 100 + now.day()) as i32
    }

    fn is_quit_requested(&self) -> bool {
        self.quit_request.is_some_and(|request| request.load(Ordering::Relaxed))
    }

    fn spawn(&self, job: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        std::thread::Builder::new().spawn(job).map(drop)
    }

    fn run_on_all_cores(&self, job: &(dyn Fn() + Sync)) {
        // With more, a frame would wait longer for its threads to start than it gains.
        const MAX_THREADS: usize = 8;
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        std::thread::scope(|scope| {
            // A thread that cannot be started only leaves more to the others.
            (1..MAX_THREADS.min(*CORES))
                .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, job));
            job()
        })
    }

    fn start_speaker(&self, samples: Samples) -> bool {
        self.speaker.is_some_and(|start| start(samples))
    }

    fn find_image(&self, name: &str) -> Option<Vec<u8>> {
        let folders = [&self.home, Path::new(".")];
        fs::read(folders.into_iter().find_map(|folder| files::locate(folder, name))?).ok()
    }

    fn files(&self) -> &dyn Files {
        self
    }
}

impl Files for System {
    fn data_folder(&self) -> Option<PathBuf> {
        self.data_folder.clone()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        files::read(path)
    }

    fn read_stream(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn OutputFile>> {
        Ok(Box::new(File::create(path)?))
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_same(&self, one: &Path, other: &Path) -> bool {
        one.canonicalize().ok() == other.canonicalize().ok()
    }

    fn rename(&self, old: &Path, new: &Path) -> io::Result<()> {
        fs::rename(old, new)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn lock(&self, folder: &Path) -> Box<dyn LockedFolder> {
        Box::new(files::Lock::on(folder))
    }

    fn lock_to_write(&self, path: &Path) -> io::Result<Box<dyn LockedFolder>> {
        Ok(Box::new(files::lock_to_write(path)?))
    }

    fn sweep(&self, folder: &Path) {
        files::sweep(folder);
    }

    fn sweep_data(&self, folder: &Path) {
        files::sweep_data(folder);
    }
}

impl LockedFolder for files::Lock {
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        files::replace_under(self, path, bytes)
    }
}

impl Failure {
    /// Prints the message to standard error, and returns the status to exit with.
    pub fn report(self) -> u8 {
        self.report_to(&System::default())
    }
}

/// The process's arguments, with the gpl course's one-dash flags spelled as clap needs them.
pub fn arguments() -> impl Iterator<Item = OsString> {
    std::env::args_os().map(|argument| match argument.to_str() {
        Some("-seed") => "--seed".into(),
        Some("-stdin") => "--stdin".into(),
        Some("-dump_pixels") => "--dump-pixels".into(),
        _ => argument,
    })
}
