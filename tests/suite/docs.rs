//! Keeps the manual true: its examples are run, and its reference is made from the sources.

use std::fs;
use std::path::PathBuf;

use gpl_abi::attribute::{Attribute, Role, Shape};
use gplc::library::index::{self, Entry, Module};
use libtest_mimic::Trial;

use crate::scripts::check_script;
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials!("docs": attribute_tables, library_reference, listings_are_real, links_lead_somewhere);
    for page in pages() {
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

fn pages() -> impl Iterator<Item = PathBuf> {
    files_under(&repository().join("docs"), "md")
        .into_iter()
        .chain([repository().join("README.md")])
}

/// Each listing of the page's one script is a series of excerpts, in order, from what gplc prints.
fn listings_are_real() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let fenced = |label| page.split(label).skip(1).map(|rest| rest.split("```").next().unwrap());
    let folder = Folder::with_script(fenced("```gpl\n").next().unwrap());
    // Cranelift's listing has the place in the source in its margin, as in `@002f`.
    let bare = |line: &str| {
        line.split_whitespace()
            .skip_while(|word| word.starts_with("@0"))
            .collect::<Vec<_>>()
            .join(" ")
            + "\n"
    };
    let without_margins = |text: &str| text.lines().map(bare).collect::<String>();
    assert_eq!(fenced("```text --emit ").count(), 4);
    for (form, listing) in
        fenced("```text --emit ").map(|listing| listing.split_once('\n').unwrap())
    {
        let printed =
            without_margins(&folder.gplc(&format!("game.gpl --emit {form}")).succeeded().stdout);
        listing.split("...\n").map(without_margins).fold(&*printed, |rest, excerpt| {
            rest.split_once(&excerpt)
                .unwrap_or_else(|| panic!("`--emit {form}` lacks\n{excerpt}\nIt prints\n{printed}"))
                .1
        });
    }
}

fn links_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split('`').step_by(2);
        for link in prose
            .flat_map(|prose| prose.split("](").skip(1))
            .filter(|link| !link.starts_with("http"))
        {
            let file = link.split([')', '#']).next().unwrap();
            assert!(
                page.parent().unwrap().join(file).exists(),
                "{} links to {file}",
                page.display()
            );
        }
    }
}

/// Every example runs, and one that says what it prints is held to that.
fn check_example(example: &str) {
    let folder = Folder::with_script(example);
    // The tutorial borrows this game's pictures.
    folder.copy_from(&repository().join("examples/moonpost"), "png");
    folder.write("level.map.tmx", r#"<map width="9" height="9" tilewidth="8" tileheight="8"/>"#);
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
    page.extend(index::modules().map(module_reference));
    assert_snapshot(&repository().join("docs/library.md"), &page);
}

/// The table has a row for each comment, with all the declarations that share it.
fn module_reference(module: &Module) -> String {
    let Module { name, introduction, entries } = module;
    // The introduction of `input` describes the constants for the keys as a whole.
    let may_lack_comment = |entry: &Entry| {
        matches!(entry.sort, index::Sort::Member | index::Sort::Method)
            || entry.name.starts_with("KEY_")
    };
    for entry in entries {
        assert!(
            entry.comment.is_some() || may_lack_comment(entry),
            "{} has no comment",
            entry.name
        );
    }
    let row = |group: &[&Entry]| {
        let words = group[0].comment.as_ref()?.text.replace('\n', " ");
        let cell = |entry: &&Entry| format!("`{}`", entry.signature.replace('|', "\\|"));
        let signatures: Vec<_> = group.iter().map(cell).collect();
        Some(format!("| {} | {words} |\n", signatures.join("<br>")))
    };
    let described: Vec<_> = entries.iter().filter(|entry| entry.comment.is_some()).collect();
    let rows: String =
        described.chunk_by(|one, next| one.comment == next.comment).filter_map(row).collect();
    format!("\n## {name}\n\n{introduction}\n\n| Name | Meaning |\n|---|---|\n{rows}")
}
