//! `gplc test`: finds the tests, runs them on all cores, and reports. `docs/tools.md` has the rules.

mod case;
mod comments;
mod course;
mod expectations;
mod verdict;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use gpl_runtime::game::Failure;

use crate::pipeline;
use crate::tools::disk::files_under;
pub use case::{Outcome, Test};
pub use expectations::Expectations;

pub fn run_all(paths: &[PathBuf], is_updating: bool) -> Result<u8, Failure> {
    let here = [PathBuf::from(".")];
    let mut tests = Vec::new();
    for path in if paths.is_empty() { &here } else { paths } {
        let found = find(path);
        if found.is_empty() || !path.exists() {
            return Err(Failure::Usage(format!("there is no test in {}", path.display())));
        }
        tests.extend(found);
    }
    let queue = Mutex::new(tests.iter());
    let count = tests.len();
    let work = || {
        std::iter::from_fn(|| queue.lock().ok()?.next())
            .filter(|test| run_and_report(test, is_updating))
            .count()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(count);
    let passed: usize = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads)
            .map(|_| scope.spawn(|| pipeline::with_deep_stack(work).unwrap_or(0)))
            .collect();
        workers.into_iter().map(|worker| worker.join().unwrap_or(0)).sum()
    });
    let _ = writeln!(io::stdout(), "{passed} passed, {} failed", count - passed);
    Ok(u8::from(passed < count))
}

/// A game's folder stands for its `tests`. What is in a folder called `parts` is only there to be imported.
fn find(path: &Path) -> Vec<PathBuf> {
    let is_game = path.join("main.gpl").is_file() || path.join("tests").is_dir();
    let root = if is_game { path.join("tests") } else { path.into() };
    let mut found = files_under(&root, &["gpl", "input"]);
    let is_part = |file: &Path| {
        file.strip_prefix(&root).is_ok_and(|inner| inner.iter().any(|name| name == "parts"))
    };
    found.retain(|file| file.exists() && !is_part(file));
    let with_script = |file: PathBuf| {
        Some(file.with_extension("gpl")).filter(|script| script.exists()).unwrap_or(file)
    };
    let mut found: Vec<_> = found.into_iter().map(with_script).collect();
    found.dedup();
    found
}

/// Runs one test, prints its result, and returns whether it has passed.
fn run_and_report(path: &Path, is_updating: bool) -> bool {
    let run = || {
        let test = Test::read(path)?;
        let outcome = test.run()?;
        if is_updating {
            test.update(&outcome).map_err(|error| format!("cannot update it: {error}"))?;
        }
        Ok(test.judge(&outcome))
    };
    let problems: Vec<String> = run().unwrap_or_else(|problem| vec![problem]);
    let details: String = problems
        .iter()
        .flat_map(|problem| problem.lines())
        .map(|line| format!("    {line}\n"))
        .collect();
    let name = path.strip_prefix(".").unwrap_or(path).display();
    // The status tells the result even if this cannot be written.
    let _ = write!(
        io::stdout(),
        "{} {name}\n{details}",
        if problems.is_empty() { "ok    " } else { "FAILED" }
    );
    problems.is_empty()
}
