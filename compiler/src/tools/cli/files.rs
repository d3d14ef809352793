//! Writes results, without ever harming a file that is already there.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use gpl_runtime::game::Failure;

use crate::modules::folder_of;

/// Any other script is refused too, as `-o` with its two files swapped would destroy one.
pub fn refuse_source(output: &Path, source: &Path) -> Result<(), Failure> {
    if output.is_file()
        && output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gpl"))
    {
        return Err(refusal(output));
    }
    refuse_input(output, source)
}

pub fn refuse_input(output: &Path, input: &Path) -> Result<(), Failure> {
    let is_same = output.is_file() && same_file::is_same_file(output, input).unwrap_or(false);
    if is_same { Err(refusal(output)) } else { Ok(()) }
}

fn refusal(output: &Path) -> Failure {
    let name = output.display();
    Failure::Usage(format!(
        "the output would overwrite the source file {name}; choose another name"
    ))
}

/// Either the whole new file takes the place of the old one, or nothing changes.
pub fn replace(path: &Path, bytes: &[u8], is_executable: bool) -> Result<(), Failure> {
    write(path, bytes, Permissions::from_mode(if is_executable { 0o777 } else { 0o666 }))
}

/// The same, and the file keeps its permissions.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    write(
        path,
        bytes,
        path.metadata().map_or(Permissions::from_mode(0o666), |old| old.permissions()),
    )
}

/// Writes in place, so it is only fit for a new file in a scratch folder.
pub fn write_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes).and_then(|()| fs::set_permissions(path, Permissions::from_mode(0o700)))
}

fn write(path: &Path, bytes: &[u8], permissions: Permissions) -> Result<(), Failure> {
    let atomically = || {
        // A link stays, and what it leads to is replaced.
        let path = &fs::canonicalize(path).unwrap_or(path.into());
        let mut file =
            tempfile::Builder::new().permissions(permissions).tempfile_in(folder_of(path))?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    // A device such as /dev/null is written to, not replaced.
    let outcome =
        if path.exists() && !path.is_file() { fs::write(path, bytes) } else { atomically() };
    outcome.map_err(|error| {
        // The error's own words would name the temporary file.
        let reason = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".into(),
            kind => kind.to_string(),
        };
        Failure::System(format!("cannot write {}: {reason}", path.display()))
    })
}

pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    match io::stdout().write_all(bytes) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::System(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
