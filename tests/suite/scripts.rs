//! A test for each `.gpl` file under `tests/scripts` and `tests/diagnostics`, and for each example.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::expectations::Expectations;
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

pub fn check_script(script: &Path) {
    let expected = Expectations::read(&fs::read_to_string(script).unwrap());
    if expected.errors.is_empty() {
        check_run(script, &expected)
    } else {
        check_rejection(script, &expected)
    }
}

fn check_run(script: &Path, expected: &Expectations) {
    let expects_nothing =
        expected.printed.is_empty() && expected.stdout.is_empty() && expected.pixels.is_empty();
    assert!(!expects_nothing, "the script expects nothing");
    let folder = Folder::new();
    folder.write("input.txt", &expected.input);
    let mut flags = expected.flags.clone();
    let input = folder.path("input.txt").display().to_string();
    for (flag, value) in
        [("--frames", "1"), ("--seed", "42"), ("--error-format", "classic"), ("--input", &input)]
    {
        if !flags.iter().any(|given| given == flag) {
            flags.extend([flag.into(), value.into()]);
        }
    }
    flags.extend((!expected.keys.is_empty()).then(|| "-stdin".into()));

    let played = play_both_ways(script, &flags, &expected.keys);
    assert_same_lines("stderr", &played.output.stderr, &expected.stderr);
    assert_eq!(
        played.output.printed().iter().map(|text| text.trim()).collect::<Vec<_>>(),
        expected.printed
    );
    let mut lines = played.output.stdout.lines();
    for wanted in &expected.stdout {
        assert!(
            lines.any(|line| line.trim() == wanted),
            "no `{wanted}` in turn in:\n{}",
            played.output.stdout
        );
    }
    assert_eq!(played.output.status, expected.status);
    for (x, y, colour) in &expected.pixels {
        assert_eq!(&played.pixel(*x, *y), colour, "the pixel at {x} {y}");
    }
}

fn check_rejection(script: &Path, expected: &Expectations) {
    let folder = Folder::with_script(fs::read(script).unwrap());
    for command in ["game.gpl", "interpret game.gpl", "check game.gpl"] {
        let output = folder.gplc(&format!("{command} --error-format classic"));
        assert_same_lines("the errors", &output.stderr, &expected.errors);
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
