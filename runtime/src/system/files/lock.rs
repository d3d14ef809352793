//! Lets one game at a time change a folder.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// A holder that takes longer has been suspended, or is some other program.
const MAX_WAIT: Duration = Duration::from_secs(5);
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

static COUNT: AtomicUsize = AtomicUsize::new(0);

/// Whether this process is busy with a player's data, or is waiting for its turn at it.
pub fn is_in_use() -> bool {
    COUNT.load(Ordering::Relaxed) > 0
}

/// The system lets go of it when the process ends, however that happens.
pub struct Lock(Option<File>);

impl Lock {
    /// It may come back without being held, as on a file system that has no locks. To write without
    /// one is still better than to lose the data for certain.
    pub fn on(folder: &Path) -> Lock {
        COUNT.fetch_add(1, Ordering::Relaxed);
        Lock(open(folder).ok().filter(wait_for))
    }

    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        COUNT.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Windows cannot lock a folder, so there one file stands for all of them, and none is left in any.
fn open(folder: &Path) -> io::Result<File> {
    if cfg!(windows) {
        let path = std::env::temp_dir().join("gplc.lock");
        File::options().write(true).create(true).truncate(false).open(path)
    } else {
        // With the dot, a pipe of that name is an error, where opening it would wait for ever.
        File::open(folder.join("."))
    }
}

fn wait_for(file: &File) -> bool {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < MAX_WAIT => {
                std::thread::sleep(RETRY_INTERVAL)
            }
            outcome => return outcome.is_ok(),
        }
    }
}
