//! `gplc fmt`.

use std::path::{Path, PathBuf};

use gplc::modules::Project;
use gplc::pipeline::{self, with_deep_stack};
use gplc::source::Sources;
use gplc::tools::disk::{Disk, identity};
use gplc::tools::lsp::Unsaved;
use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("formatting": the_style, the_examples_and_the_library_follow_it, only_sound_files_are_rewritten, meaning_is_kept)
}

fn the_style() {
    let fixture = repository().join("tests/fixtures/formatting");
    let formatted = formatted(&std::fs::read(fixture.join("before.gpl")).unwrap()).unwrap();
    assert_snapshot(&fixture.join("after.gpl"), &formatted);
}

fn the_examples_and_the_library_follow_it() {
    execute(
        std::process::Command::new(GPLC)
            .args(["fmt", "--check", "examples", "stdlib"])
            .current_dir(repository()),
        b"",
    )
    .succeeded();
}

fn only_sound_files_are_rewritten() {
    let folder = Folder::with_script("\u{feff}int  é ;");
    folder.write("marked.gpl", "\u{feff}int  a ; // é\r\nint b;");
    folder.write("latin.gpl", b"int  a; // \xe9");
    assert_eq!(folder.gplc("fmt --check marked.gpl").stdout, "marked.gpl is not formatted\n");
    folder.gplc("fmt .").failed_with(1, "game.gpl:1").failed_with(1, "not UTF-8");
    assert_eq!(folder.read("game.gpl"), "\u{feff}int  é ;".as_bytes());
    assert_eq!(folder.read("latin.gpl"), b"int  a; // \xe9");
    assert_eq!(folder.read("marked.gpl"), "\u{feff}int a; // é\r\nint b;\r\n".as_bytes());
    folder.gplc("fmt --check marked.gpl").succeeded();
}

/// For all of the project's scripts, and for those in the folder `MORE_SCRIPTS`.
fn meaning_is_kept() {
    let own = ["tests", "examples", "stdlib"].map(|folder| repository().join(folder));
    let folders = own.into_iter().chain(std::env::var_os("MORE_SCRIPTS").map(PathBuf::from));
    let scripts: Vec<_> = folders.flat_map(|folder| files_under(&folder, "gpl")).collect();
    let accepted =
        with_deep_stack(|| scripts.iter().filter(|script| is_accepted_and_kept(script)).count())
            .unwrap();
    println!("{accepted} of {} scripts are accepted, and keep their IR", scripts.len());
    assert!(accepted > 100);
}

fn is_accepted_and_kept(script: &Path) -> bool {
    let original = std::fs::read(script).unwrap();
    let Some(once) = formatted(&original) else { return false };
    assert_same_lines(&script.display().to_string(), &formatted(once.as_bytes()).unwrap(), &once);
    let is_space = |character: char| {
        character.is_whitespace() || "\u{200b}\u{2060}\u{feff}".contains(character)
    };
    let without_space = |text: &str| text.replace(is_space, "");
    assert!(
        without_space(&once) == without_space(&String::from_utf8_lossy(&original)),
        "{}",
        script.display()
    );
    let before = ir_of(Project::load(script, &Disk).unwrap());
    let texts = Unsaved([(identity(script), once.into())].into_iter().collect());
    let after = ir_of(Project::load(script, &texts).unwrap());
    assert!(before == after, "{}", script.display());
    before.is_some()
}

fn formatted(bytes: &[u8]) -> Option<String> {
    let mut sources = Sources::default();
    sources.add(String::new(), bytes);
    gplc::tools::format::format(&sources).ok()
}

/// `print` and `exit` take their line as their last argument, and that is left out.
fn ir_of(project: Project) -> Option<String> {
    let text = pipeline::lowered(&project).0?.to_string();
    let without_line = |line: &str| {
        let has_one = ["@print(", "@exit("].iter().any(|call| line.trim_start().starts_with(call));
        line.rsplit_once(", ").filter(|_| has_one).map_or(line, |(rest, _)| rest).to_owned() + "\n"
    };
    Some(text.lines().map(without_line).collect())
}
