//! Keeps the manual true: its examples are run, and its reference is made from the sources.

use std::fs;

use gpl_abi::attribute::{Attribute, Role, Shape};
use gplc::library;
use libtest_mimic::Trial;

use crate::scripts::check_script;
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials!("docs": attribute_tables, library_reference);
    for page in files_under(&repository().join("docs"), "md")
        .into_iter()
        .chain([repository().join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        let mut whole = String::new();
        for (number, rest) in (1..).zip(text.split("```gpl").skip(1)) {
            let (label, code) = rest.split("```").next().unwrap().split_once('\n').unwrap();
            whole = if label == " continued" { whole + code } else { code.into() };
            let example = whole.clone();
            let name = format!("docs/{}/example_{number}", page.file_stem().unwrap().display());
            trials.push(trial(name, move || check_example(&example)));
        }
    }
    trials
}

/// Every example runs, and one that says what it prints is held to that.
fn check_example(example: &str) {
    let folder = Folder::with_script(example);
    // The tutorial borrows this game's pictures.
    folder.copy_from(&repository().join("examples/moonpost"), "png");
    if example.contains("// prints:") {
        check_script(&folder.path("game.gpl"));
    } else {
        folder.play().output.succeeded();
    }
}

fn attribute_tables() {
    let page = fs::read_to_string(repository().join("docs/objects.md")).unwrap();
    for role in [Role::Engine, Role::Graphics, Role::Sprite] {
        let attributes =
            Attribute::ALL.iter().copied().filter(|attribute| attribute.info().role == role);
        let table: String = attributes.map(attribute_row).collect();
        assert!(page.contains(&table), "docs/objects.md should have these rows:\n{table}");
    }
}

fn attribute_row(attribute: Attribute) -> String {
    let info = attribute.info();
    let cell = |shape| match attribute {
        _ if !attribute.belongs_to(shape) => String::new(),
        Attribute::AnimationBlock | Attribute::Class => "none".into(),
        Attribute::Text | Attribute::Filename | Attribute::Name => "empty".into(),
        _ => attribute.default(shape).to_string(),
    };
    let ty = match attribute {
        Attribute::AnimationBlock => "block".into(),
        Attribute::Class => "object".into(),
        _ => info.ty.to_string(),
    };
    format!("| `{}` | {ty} | {} | {} |\n", info.name, Shape::ALL.map(cell).join(" | "), info.help)
}

fn library_reference() {
    let mut page = "# The standard library\n\nEach module is written in gpl, and is used with `import NAME;`. This page is made from the\ncomments in [`stdlib`](../stdlib).\n".to_owned();
    for module in library::names() {
        page += &module_reference(
            module,
            &fs::read_to_string(repository().join(format!("stdlib/{module}.gpl"))).unwrap(),
        );
    }
    assert_snapshot(&repository().join("docs/library.md"), &page);
}

/// The first comment describes the module, and each later one the public declarations that follow it
/// with no gap. Members and methods are indented.
fn module_reference(name: &str, source: &str) -> String {
    let mut entries: Vec<(Vec<&str>, Vec<String>)> = Vec::new();
    let (mut is_in_comment, mut has_gap, mut owner) = (false, false, "");
    for line in source.lines() {
        let comment = line.trim_start().strip_prefix("/// ");
        if comment.is_some() && !is_in_comment {
            entries.push(Default::default());
        }
        is_in_comment = comment.is_some();
        let (words, declarations) = entries.last_mut().expect("a module starts with a comment");
        words.extend(comment);
        let declaration =
            line.split(" {").next().unwrap().trim_end_matches(';').replace(", int _site", "");
        if line.starts_with(char::is_alphabetic) {
            owner = line
                .strip_prefix("object ")
                .and_then(|rest| rest.strip_suffix(" {"))
                .filter(|name| !name.contains('('))
                .unwrap_or("");
        }
        let starts = |words: &[&str], text: &str| {
            words.iter().any(|word| text.starts_with(&format!("{word} ")))
        };
        let is_public = starts(
            &["int", "double", "string", "void", "const", "object", "event", "member"],
            line,
        ) && owner != "default";
        let is_part = !owner.is_empty()
            && line
                .strip_prefix("    ")
                .is_some_and(|part| starts(&["member", "void", "int"], part));
        // An override has no comment of its own.
        has_gap = !is_in_comment && (has_gap || line.is_empty());
        let is_described = is_public
            || !has_gap && declarations.last().is_none_or(|last| !last.starts_with("`object"));
        if (is_public || is_part) && is_described && !declaration.contains(" _") {
            declarations.push(format!("`{}`", declaration.trim_start().replace('|', "\\|")));
        }
    }
    let ((introduction, undocumented), entries) = entries.split_first().unwrap();
    assert!(undocumented.is_empty(), "{undocumented:?} has no comment");
    let rows: String = entries
        .iter()
        .map(|(words, declarations)| {
            format!("| {} | {} |\n", declarations.join("<br>"), words.join(" "))
        })
        .collect();
    format!("\n## {name}\n\n{}\n\n| Name | Meaning |\n|---|---|\n{rows}", introduction.join("\n"))
}
