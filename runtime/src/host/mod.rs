//! All that a game has of the machine that it runs on.
//!
//! The rest of the runtime opens no file, reads no clock and starts no thread, and `clippy.toml` holds
//! it to that. Nor does it end the process: a game that is over returns its status.

pub(crate) mod console;
mod failure;
pub(crate) mod paths;
pub mod text;

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use failure::Failure;

/// A game's mixed sound: samples for the left and the right in turn, without end.
pub type Samples = Box<dyn Iterator<Item = i16> + Send>;

/// The streams, clocks, threads, speaker and files of a machine.
pub trait Host {
    /// Opens the stream that a game prints to. The caller buffers it.
    fn output(&self) -> Box<dyn Write>;

    /// Whether a person watches the output, so that each line has to appear at once.
    fn is_output_watched(&self) -> bool;

    /// Writes whole lines of errors. If that fails there is nowhere to say so.
    fn write_errors(&self, lines: &str);

    /// Opens the stream that `--stdin` takes keys from.
    fn input(&self) -> Box<dyn Read>;

    /// Returns the time since some fixed moment, by a clock that never goes back.
    fn now(&self) -> Duration;

    /// Returns the local date as the digits of the year, the month and the day, such as 20240229.
    fn today(&self) -> i32;

    /// Returns a seed that differs from one run to the next.
    fn fresh_seed(&self) -> u32;

    /// Whether the game has been asked to end as if its window had been closed.
    fn is_quit_requested(&self) -> bool;

    /// Runs a job on another thread.
    fn spawn(&self, job: Box<dyn FnOnce() + Send>) -> io::Result<()>;

    /// Runs a job on this thread and on as many others as are of use, and returns when all have finished.
    fn run_on_all_cores(&self, job: &(dyn Fn() + Sync));

    /// Starts sending samples to a speaker, and returns whether there is one.
    fn start_speaker(&self, samples: Samples) -> bool;

    /// Reads an image that the game names and does not embed.
    fn find_image(&self, name: &str) -> Option<Vec<u8>>;

    fn files(&self) -> &dyn Files;
}

/// The files that keep a player's data, and those that a game's flags name.
pub trait Files {
    /// Returns the folder for stored values and saves. Without one they last only for this run.
    fn data_folder(&self) -> Option<PathBuf>;

    /// Reads a plain file. A pipe or a device is refused, since it could keep the game waiting.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Reads anything that has a path, even a pipe.
    fn read_stream(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Creates a file, or empties the one that is there.
    fn create(&self, path: &Path) -> io::Result<Box<dyn OutputFile>>;

    fn exists(&self, path: &Path) -> bool;

    /// Whether two paths lead to one file, or both lead to none.
    fn is_same(&self, one: &Path, other: &Path) -> bool;

    fn rename(&self, old: &Path, new: &Path) -> io::Result<()>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    /// Returns the names in a folder. One that cannot be read has none.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// Keeps other games from changing a folder for as long as the result lives.
    fn lock(&self, folder: &Path) -> Box<dyn LockedFolder>;

    /// Makes a file's folder if need be, and locks it.
    fn lock_to_write(&self, path: &Path) -> io::Result<Box<dyn LockedFolder>>;

    /// Replaces a file as [`LockedFolder::replace`] does, and locks its folder meanwhile.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.lock_to_write(path)?.replace(path, bytes)
    }

    /// Removes the temporary files that killed games have left in a folder.
    fn sweep(&self, folder: &Path);

    /// Sweeps a folder of stored values or saves, where gplc 0.1.0 may have left files too.
    fn sweep_data(&self, folder: &Path);
}

/// A file that a game writes as it goes, such as a recording.
pub trait OutputFile: Write + Seek + Send {}

impl<T: Write + Seek + Send> OutputFile for T {}

/// A folder that no other game is changing.
pub trait LockedFolder {
    /// Replaces a file in the folder. Whatever goes wrong, the file is either the old one or the whole
    /// of the new one.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;
}
