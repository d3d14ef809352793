//! Each pass of the optimiser alone, from the IR before it to the IR after it. The random programs
//! show that the passes change no result, and these that they do their work at all.
//!
//! A case is a script in `tests/passes/PASS`, beside a snapshot of one of its functions.
//! `docs/testing.md` describes the comments at its top.

use std::fs;
use std::path::Path;

use gpl_abi::manifest::FunctionId;
use gplc::ir::{self, Program, Purpose, Statement};
use gplc::modules::Project;
use gplc::opt::PASSES;
use gplc::pipeline::{self, with_deep_stack};
use gplc::source::Span;
use libtest_mimic::Trial;

use crate::support::*;

/// A case whose name starts like this is one that the pass must leave as it is.
const UNCHANGED_PREFIX: &str = "leaves_";

pub fn trials() -> Vec<Trial> {
    let mut trials =
        trials!("passes": every_pass_has_both_kinds_of_case, lines_and_names_are_shown);
    for script in files_under(&repository().join("tests/passes"), "gpl") {
        let name = script.strip_prefix(repository().join("tests")).unwrap().display().to_string();
        trials.push(trial(name, move || with_deep_stack(|| check(&script)).unwrap()));
    }
    trials
}

fn every_pass_has_both_kinds_of_case() {
    for pass in PASSES {
        let cases = files_under(&repository().join("tests/passes").join(pass.name), "gpl");
        let unchanged = cases.iter().filter(|case| must_not_change(case)).count();
        assert!(0 < unchanged && unchanged < cases.len(), "`{}` lacks a case", pass.name);
    }
}

fn lines_and_names_are_shown() {
    let folder =
        Folder::with_script("void show(int score) { print(score); }\non space {\n    show(1);\n}");
    let emit = |stage| folder.gplc(&format!("game.gpl -O0 --emit {stage}")).succeeded().stdout;
    let ir = emit("ir");
    assert!(ir.contains("show(1)  // game.gpl:3\n") && ir.contains("show(%0.score)"), "{ir}");
    // Cranelift writes an instruction's place in the sources as a hexadecimal offset.
    assert!(emit("clif").lines().any(|line| line.starts_with("@0036") && line.contains("call")));
}

fn must_not_change(script: &Path) -> bool {
    script.file_name().unwrap().to_str().unwrap().starts_with(UNCHANGED_PREFIX)
}

fn check(script: &Path) {
    let source = fs::read_to_string(script).unwrap();
    let settings = |key: &str| -> Vec<&str> {
        let prefix = format!("// {key}: ");
        source.lines().filter_map(|line| line.strip_prefix(&prefix)).collect()
    };
    let mut program = pipeline::lowered(&Project::load(script, &gplc::tools::disk::Disk).unwrap())
        .0
        .expect("it is valid");
    settings("prepare").iter().for_each(|pass| run(pass, &mut program));
    give_spans_to_all(&mut program);

    let names = settings("function");
    let before = print(&program, &names);
    run(script.parent().unwrap().file_name().unwrap().to_str().unwrap(), &mut program);
    let after = print(&program, &names);
    assert_snapshot(
        &script.with_extension("ir"),
        &format!("// Before\n{before}\n// After\n{after}"),
    );

    assert!(before.lines().count() > 2 && after.lines().count() > 2, "there is no code to compare");
    assert_eq!(before == after, must_not_change(script), "{before}\n{after}");
    settings("has")
        .iter()
        .for_each(|text| assert!(after.contains(text), "no `{text}` in\n{after}"));
    for text in settings("drops") {
        assert!(before.contains(text) && !after.contains(text), "`{text}` in\n{before}\n{after}");
    }
    assert_all_have_spans(&program);
}

fn run(name: &str, program: &mut Program) {
    let pass = PASSES.iter().find(|pass| pass.name == name).expect("there is such a pass");
    (pass.run)(program);
    ir::verify::assert_valid(program, name);
}

/// The functions with these names. The numbers of callees are left out, since they depend on the
/// rest of the program.
fn print(program: &Program, names: &[&str]) -> String {
    let mut text = String::new();
    for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
        if names.contains(&function.name.as_str()) && function.purpose != Purpose::Unused {
            text += if function.is_cold { "cold " } else { "" };
            text += &program.display_function(id).to_string();
        }
    }
    (0..program.functions.len())
        .fold(text, |text, id| text.replace(&format!("call {id} "), "call "))
}

fn give_spans_to_all(program: &mut Program) {
    for function in &mut program.functions {
        let body = std::mem::take(&mut function.body).into_iter();
        function.body = body.map(|statement| statement.with_span(Span::new(0, 1))).collect();
    }
}

/// A pass must keep the span of each statement, and give one to each that it adds.
fn assert_all_have_spans(program: &Program) {
    for function in &program.functions {
        ir::visit_statements(&function.body, &mut |statement| {
            let can_have_one = statement.expressions().next().is_some()
                || matches!(statement, Statement::Call { .. } | Statement::Sweep(_));
            assert!(!can_have_one || !statement.span().range().is_empty(), "{statement:?}");
        });
    }
}
