//! Named values that last between runs.
//!
//! They are one JSON file for each game: `{"version": 1, "values": {"name": "text"}}`. It is replaced
//! whole, so a crash leaves either the old file or the new one. Until a game has that file, it reads
//! the one of its former name, which it never changes.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gpl_abi::fault::Fault;
use gpl_abi::game_name;
use gpl_abi::limits::MAX_STORED_BYTES;
use gpl_abi::manifest::SiteId;
use serde::{Deserialize, Serialize};

use crate::host::paths::{folder_of, name_for};
use crate::host::{Files, Host, LockedFolder};

const VERSION: u64 = 1;
/// A game that stores its score in every tick waits for the disk no more often than this.
const MIN_WRITE_INTERVAL: Duration = Duration::from_secs(1);

type Values = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u64,
    values: Values,
}

#[derive(Clone)]
pub struct Storage<'a> {
    host: &'a dyn Host,
    path: Option<PathBuf>,
    former_path: Option<PathBuf>,
    /// Read when first needed.
    values: Option<Values>,
    bytes: usize,
    /// Since the last write, with `None` for a value that was forgotten.
    changes: BTreeMap<String, Option<String>>,
    /// The site of the latest change, which a failed write is blamed on.
    site: Option<SiteId>,
    last_write: Option<Duration>,
}

impl<'a> Storage<'a> {
    pub fn new(host: &'a dyn Host, folder: Option<PathBuf>, name: &str) -> Storage<'a> {
        let path_for = |name| Some(folder.as_ref()?.join(name_for(name, "json")));
        Storage {
            path: path_for(name),
            former_path: game_name::former(name).and_then(path_for),
            host,
            values: None,
            bytes: 0,
            changes: BTreeMap::new(),
            site: None,
            last_write: None,
        }
    }

    pub fn sweep(&self) {
        self.path.iter().for_each(|path| self.host.files().sweep_data(folder_of(path)));
    }

    /// Makes a store that starts with these values, and has no file.
    pub fn holding(host: &'a dyn Host, values: Values) -> Storage<'a> {
        let bytes = size_of_all(&values);
        Storage { values: Some(values), bytes, ..Storage::new(host, None, "") }
    }

    /// The one that its file is in, if it has a file.
    pub fn folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }

    pub fn values(&self) -> Values {
        self.values.clone().unwrap_or_default()
    }

    /// If the file cannot be used, the values start empty, and the fault is returned only this once.
    pub fn open(&mut self) -> Result<(), Fault> {
        if self.values.is_some() {
            return Ok(());
        }
        self.values = Some(Values::new());
        let Some(path) = &self.path else { return Ok(()) };
        // Without the lock, what is moved aside as damaged could be another copy's new file.
        let _lock = self.host.files().lock(folder_of(path));
        let values =
            read_own(self.host.files(), path)?.map_or_else(|| self.read_former(path), Ok)?;
        self.bytes = size_of_all(&values);
        self.values = Some(values);
        Ok(())
    }

    /// A game whose own file has been moved aside does not go back to values that it has outgrown.
    fn read_former(&self, own: &Path) -> Result<Values, Fault> {
        let Some(path) =
            self.former_path.as_ref().filter(|_| !self.host.files().exists(&aside(own, 1)))
        else {
            return Ok(Values::new());
        };
        let damaged = || problem(path, "are damaged, and are left alone".into());
        Ok(read(self.host.files(), path, damaged)?.unwrap_or_default())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.as_ref()?.get(name).map(String::as_str)
    }

    pub fn set(&mut self, name: &str, value: Option<&str>, site: SiteId) -> Result<(), Fault> {
        let size = |value: Option<&str>| value.map_or(0, |value| name.len() + value.len());
        let bytes = self.bytes + size(value) - size(self.get(name));
        if bytes > MAX_STORED_BYTES.max(self.bytes) {
            return Err(Fault::Storage(format!(
                "no more than {} MB can be stored",
                MAX_STORED_BYTES >> 20
            )));
        }
        if self.get(name) != value {
            change(self.values.get_or_insert_default(), name, value);
            self.changes
                .extend(self.path.is_some().then(|| (name.into(), value.map(String::from))));
            self.bytes = bytes;
            self.site = Some(site);
        }
        Ok(())
    }

    /// After a failure the changes are kept, and tried again.
    #[inline]
    pub fn write_if_due(&mut self, is_last_chance: bool) -> Result<(), (SiteId, Fault)> {
        let (false, Some(path), Some(site)) = (self.changes.is_empty(), &self.path, self.site)
        else {
            return Ok(());
        };
        let now = self.host.now();
        if !is_last_chance && self.last_write.is_some_and(|time| now - time < MIN_WRITE_INTERVAL) {
            return Ok(());
        }
        self.last_write = Some(now);
        self.merge_into(path).map_err(|fault| (site, fault))?;
        self.changes.clear();
        Ok(())
    }

    /// Another copy of the game may have stored other values since this one looked.
    fn merge_into(&self, path: &Path) -> Result<(), Fault> {
        let cannot_write = |error| problem(path, format!("cannot be written: {error}"));
        let lock = self.host.files().lock_to_write(path).map_err(cannot_write)?;
        // A former file that cannot be used has been reported, and must not keep new values out.
        let mut values = read_own(self.host.files(), path)?
            .unwrap_or_else(|| self.read_former(path).unwrap_or_default());
        self.changes.iter().for_each(|(name, value)| change(&mut values, name, value.as_deref()));
        write(&*lock, path, values).map_err(cannot_write)
    }
}

fn size_of_all(values: &Values) -> usize {
    values.iter().map(|(name, value)| name.len() + value.len()).sum()
}

fn change(values: &mut Values, name: &str, value: Option<&str>) {
    match value {
        Some(value) => values.insert(name.into(), value.into()),
        None => values.remove(name),
    };
}

/// A file that is newer or unreadable is left alone, and a damaged one is moved aside.
fn read_own(files: &dyn Files, path: &Path) -> Result<Option<Values>, Fault> {
    read(files, path, || move_aside(files, path))
}

/// Reads a file of stored values, and returns `None` if there is no such file.
fn read(
    files: &dyn Files,
    path: &Path,
    if_damaged: impl FnOnce() -> Fault,
) -> Result<Option<Values>, Fault> {
    let bytes = match files.read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        outcome => outcome.map_err(|error| problem(path, format!("cannot be read: {error}")))?,
    };
    let json: serde_json::Value =
        serde_json::from_str(&crate::host::text::decode(&bytes)).unwrap_or_default();
    if json["version"].as_u64() > Some(VERSION) {
        return Err(problem(
            path,
            "were written by a newer version of the game, and are left alone".into(),
        ));
    }
    let contents: Contents = serde_json::from_value(json).map_err(|_| if_damaged())?;
    Ok(Some(contents.values))
}

fn move_aside(files: &dyn Files, path: &Path) -> Fault {
    let free = (1..).map(|number| aside(path, number)).find(|aside| !files.exists(aside));
    let free = free.expect("some number is free");
    match files.rename(path, &free) {
        Ok(()) => problem(path, format!("are damaged, and have been moved to {}", free.display())),
        Err(_) => problem(path, "are damaged".into()),
    }
}

fn aside(path: &Path, number: u32) -> PathBuf {
    path.with_extension(format!("damaged-{number}"))
}

fn write(lock: &dyn LockedFolder, path: &Path, values: Values) -> io::Result<()> {
    let bytes = serde_json::to_vec_pretty(&Contents { version: VERSION, values })?;
    lock.replace(path, &bytes)
}

fn problem(path: &Path, what: String) -> Fault {
    Fault::Storage(format!("the stored values in {} {what}", path.display()))
}
