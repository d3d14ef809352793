//! The [`Host`] for a game in a page.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gpl_runtime::host::{Files, Host, LockedFolder, OutputFile, Samples};

/// What the page does for the game. It only reads the memory that it is shown. Where it has more to say than a
/// number, it leaves that for [`take_given`].
pub mod imports {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        pub safe fn print(is_error: bool, text: *const u8, length: usize);
        pub safe fn read_input();
        pub safe fn milliseconds() -> f64;
        pub safe fn today() -> i32;
        pub safe fn fresh_seed() -> u32;
        pub safe fn start_speaker() -> bool;
        pub safe fn has_storage() -> bool;
        /// Each of these returns 0 if it has worked, 1 if there is no such file, and otherwise 2 with a reason.
        pub safe fn read_file(path: *const u8, length: usize) -> u32;
        pub safe fn remove_file(path: *const u8, length: usize) -> u32;
        pub safe fn list_files(path: *const u8, length: usize) -> u32;
        pub safe fn write_file(
            path: *const u8,
            length: usize,
            bytes: *const u8,
            count: usize,
        ) -> u32;
        pub safe fn set_title(text: *const u8, length: usize);
        pub safe fn place(left: usize, top: usize, width: usize, height: usize);
        pub safe fn wish(is_fullscreen: bool, hides_pointer: bool);
        pub safe fn show(pixels: *const u32, width: u32, height: u32);
    }
}

thread_local! {
    static GIVEN: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SOUND: RefCell<(Option<Samples>, Vec<i16>)> = const { RefCell::new((None, Vec::new())) };
}

/// Makes room for bytes that the page is about to give.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    GIVEN.set(vec![0; length]);
    GIVEN.with_borrow_mut(Vec::as_mut_ptr)
}

pub fn take_given() -> Vec<u8> {
    GIVEN.take()
}

/// The next so many samples of the sound.
#[unsafe(no_mangle)]
extern "C" fn mix(count: usize) -> *const i16 {
    SOUND.with_borrow_mut(|(samples, mixed)| {
        mixed.clear();
        mixed.extend(samples.iter_mut().flatten().chain(std::iter::repeat(0)).take(count));
        mixed.as_ptr()
    })
}

pub struct Page;

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        imports::print(false, bytes.as_ptr(), bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Host for Page {
    fn output(&self) -> Box<dyn Write> {
        Box::new(Page)
    }

    fn is_output_watched(&self) -> bool {
        // A game that is stopped for being stuck gets no chance to flush.
        true
    }

    fn write_errors(&self, lines: &str) {
        imports::print(true, lines.as_ptr(), lines.len());
    }

    fn input(&self) -> Box<dyn Read> {
        imports::read_input();
        Box::new(Cursor::new(take_given()))
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(imports::milliseconds() / 1000.0)
    }

    fn today(&self) -> i32 {
        imports::today()
    }

    fn fresh_seed(&self) -> u32 {
        imports::fresh_seed()
    }

    fn is_quit_requested(&self) -> bool {
        false
    }

    fn spawn(&self, _: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        Err(io::Error::other("a page has only one thread"))
    }

    fn run_on_all_cores(&self, job: &(dyn Fn() + Sync)) {
        job()
    }

    fn start_speaker(&self, samples: Samples) -> bool {
        SOUND.set((Some(samples), Vec::new()));
        imports::start_speaker()
    }

    fn find_image(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn files(&self) -> &dyn Files {
        self
    }
}

/// Asks the page to do something with a file, and returns what it gives.
fn ask(path: &Path, request: impl FnOnce(*const u8, usize) -> u32) -> io::Result<Vec<u8>> {
    let path = path.as_os_str().as_encoded_bytes();
    match (request(path.as_ptr(), path.len()), take_given()) {
        (0, bytes) => Ok(bytes),
        (1, _) => Err(io::ErrorKind::NotFound.into()),
        (_, reason) => Err(io::Error::other(String::from_utf8_lossy(&reason))),
    }
}

/// The page writes a file whole and at once, so nothing has to be locked or swept.
impl Files for Page {
    fn data_folder(&self) -> Option<PathBuf> {
        imports::has_storage().then(|| "gplc".into())
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        ask(path, |path, length| imports::read_file(path, length))
    }

    fn read_stream(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn OutputFile>> {
        LockedFolder::replace(self, path, &[])?;
        Ok(Box::new(OpenFile { path: path.into(), bytes: Cursor::default() }))
    }

    fn exists(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }

    fn is_same(&self, one: &Path, other: &Path) -> bool {
        one == other || !self.exists(one) && !self.exists(other)
    }

    fn rename(&self, old: &Path, new: &Path) -> io::Result<()> {
        LockedFolder::replace(self, new, &self.read(old)?).and_then(|()| self.remove(old))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        ask(path, |path, length| imports::remove_file(path, length)).map(drop)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let lines =
            ask(folder, |path, length| imports::list_files(path, length)).unwrap_or_default();
        String::from_utf8_lossy(&lines).lines().map(String::from).collect()
    }

    fn lock(&self, _: &Path) -> Box<dyn LockedFolder> {
        Box::new(Page)
    }

    fn lock_to_write(&self, _: &Path) -> io::Result<Box<dyn LockedFolder>> {
        Ok(Box::new(Page))
    }

    fn sweep(&self, _: &Path) {}

    fn sweep_data(&self, _: &Path) {}
}

impl LockedFolder for Page {
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        ask(path, |path, length| imports::write_file(path, length, bytes.as_ptr(), bytes.len()))
            .map(drop)
    }
}

/// A file that a flag has named. It reaches the page when it is closed.
struct OpenFile {
    path: PathBuf,
    bytes: Cursor<Vec<u8>>,
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(place)
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        if let Err(error) = LockedFolder::replace(&Page, &self.path, self.bytes.get_ref()) {
            Page.write_errors(&format!("error: cannot write {}: {error}\n", self.path.display()));
        }
    }
}
