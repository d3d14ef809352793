//! Keeps the manual true: its examples are run, and its table of attributes is the runtime's.

use std::fs;

use gpl_runtime::attribute::{Attribute, Role, Shape};
use libtest_mimic::Trial;

use crate::scripts::check_script;
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials!("docs": attribute_table);
    for page in files_under(&repository().join("docs"), "md")
        .into_iter()
        .chain([repository().join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        for (number, rest) in (1..).zip(text.split("```gpl\n").skip(1)) {
            let example = rest.split("```").next().unwrap().to_owned();
            let name = format!("docs/{}/example_{number}", page.file_stem().unwrap().display());
            trials.push(trial(name, move || check_example(&example)));
        }
    }
    trials
}

/// Every example runs, and one that says what it prints is held to that.
fn check_example(example: &str) {
    let folder = Folder::with_script(example);
    if example.contains("// prints:") {
        check_script(&folder.path("game.gpl"));
    } else {
        folder.play().output.succeeded();
    }
}

fn attribute_table() {
    let mut table = String::new();
    for attribute in Attribute::ALL.iter().filter(|attribute| attribute.info().role == Role::Engine)
    {
        let info = attribute.info();
        let cell = |shape| match attribute {
            _ if !attribute.belongs_to(shape) => String::new(),
            Attribute::AnimationBlock => "none".into(),
            Attribute::Text | Attribute::Filename => "empty".into(),
            _ => attribute.default(shape).to_string(),
        };
        let ty = if *attribute == Attribute::AnimationBlock {
            "block".into()
        } else {
            info.ty.to_string()
        };
        table += &format!(
            "| `{}` | {ty} | {} | {} |\n",
            info.name,
            Shape::ALL.map(cell).join(" | "),
            info.help
        );
    }
    let page = fs::read_to_string(repository().join("docs/language.md")).unwrap();
    assert!(page.contains(&table), "docs/language.md should have these rows:\n{table}");
}
