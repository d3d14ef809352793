//! A test for each `.gpl` file under `tests/scripts` and `tests/diagnostics`, and for each example.

use std::fs;
use std::path::Path;
use std::process::Command;

use gplc::pipeline::with_deep_stack;
use gplc::tools::testing::{Outcome, Test};
use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let kinds = [
        ("tests/scripts", check_script as fn(&Path)),
        ("tests/diagnostics", check_diagnostics),
        ("examples", check_example),
    ];
    let mut trials = Vec::new();
    for (folder, check) in kinds {
        // What is in a folder called `parts` is there to be imported.
        for script in files_under(&repository().join(folder), "gpl")
            .into_iter()
            .filter(|script| !script.parent().unwrap().ends_with("parts"))
        {
            let name = script.strip_prefix(repository()).unwrap().display().to_string();
            trials.push(trial(name.trim_start_matches("tests/"), move || check(&script)));
        }
    }
    trials
}

/// What `gplc test` does, and then the same in the interpreter.
pub fn check_script(script: &Path) {
    let test = Test::read(script).unwrap();
    let native = with_deep_stack(|| test.run()).unwrap().unwrap();
    assert_eq!(test.judge(&native), [""; 0]);
    let folder = Folder::new();
    let mut flags = test.flags(&folder.path("")).unwrap();
    if native.frame.is_none() {
        return check_rejection(script, &native);
    }
    if !flags.iter().any(|flag| flag.starts_with("--error-format")) {
        flags.push("--error-format=classic".into());
    }
    let played = play_both_ways(script, &flags, &test.expected.keys);
    assert!(Some(played.frame) == native.frame && played.output.status == native.status);
}

fn check_rejection(script: &Path, expected: &Outcome) {
    let folder = Folder::with_script(fs::read(script).unwrap());
    for command in ["game.gpl", "interpret game.gpl", "check game.gpl"] {
        let output = folder.gplc(&format!("{command} --error-format classic"));
        assert_same_lines("the errors", &output.stderr, &expected.stderr);
        assert_eq!(
            (output.status, output.stdout.as_str(), folder.path("game").exists()),
            (1, "", false)
        );
    }
}

/// Compares what a person would read with the `.stderr` file beside the script.
fn check_diagnostics(script: &Path) {
    let mut command = Command::new(GPLC);
    command.current_dir(script.parent().unwrap()).arg("check").arg(script.file_name().unwrap());
    let output = execute(&mut command, b"");
    assert_snapshot(&script.with_extension("stderr"), &output.stderr);
    assert_eq!(
        output.status,
        i32::from(output.stderr.lines().any(|line| line.starts_with("error")))
    );
}

/// The walkthrough must score, and play to `exit(0)` or else quit, without an error or a warning.
fn check_example(script: &Path) {
    execute(Command::new(GPLC).arg("check").arg(script), b"").succeeded();
    let walkthrough = script.with_file_name("walkthrough.txt").display().to_string();
    let quits = fs::read_to_string(&walkthrough).unwrap().trim_end().ends_with("key q");
    let output = play_both_ways(script, &["--input".into(), walkthrough], b"").output.succeeded();
    assert!(quits || output.stdout.contains("]: exit(0)\n"));
    let score =
        output.printed().pop().and_then(|line| line.strip_prefix("score ")?.parse::<u32>().ok());
    assert!(score > Some(0), "{:?}", output.printed());
}
