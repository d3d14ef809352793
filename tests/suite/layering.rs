//! Keeps the layers apart, by reading the sources. `docs/architecture.md` describes the layers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::support::*;

const COMPILER: &str = "compiler/src";
const RUNTIME: &str = "runtime/src";
const MAX_LOOSE_FILES: usize = 10;

/// The modules of the standard library that reach outside the process.
const OUTWARD_MODULES: [&str; 4] = ["fs", "env", "process", "net"];
/// The functions, methods and macros that do so.
const OUTWARD_CALLS: &str = "stdin stdout stderr print println eprint eprintln dbg \
    canonicalize exists try_exists is_file is_dir is_symlink metadata read_dir";
const CLOCKS: [&str; 2] = ["Instant", "SystemTime"];

pub fn trials() -> Vec<Trial> {
    trials!("layering":
        the_compiler_has_no_cycle,
        the_runtime_has_no_cycle,
        the_runtime_has_few_loose_files,
        only_the_interpreter_and_the_tools_use_the_runtime,
        only_the_tools_do_input_and_output,
        every_form_of_path_is_read,
    )
}

fn the_compiler_has_no_cycle() {
    assert_none("these parts of the compiler use one another", cycles(&read_crate(COMPILER)));
}

fn the_runtime_has_no_cycle() {
    assert_none("these parts of the runtime use one another", cycles(&read_crate(RUNTIME)));
}

fn the_runtime_has_few_loose_files() {
    let entries = fs::read_dir(repository().join(RUNTIME)).unwrap().flatten();
    let count = entries.filter(|entry| entry.path().is_file()).count();
    assert!(count <= MAX_LOOSE_FILES, "{RUNTIME} has {count} files that are in no folder");
}

fn only_the_interpreter_and_the_tools_use_the_runtime() {
    let mut files = read_crate(COMPILER);
    files.retain(|file| !["interp", "tools", "main"].contains(&file.part()));
    files.retain(|file| file.tokens.iter().any(|token| token == "gpl_runtime"));
    assert_none("these use gpl_runtime", files.into_iter().map(|file| file.name).collect());
}

fn only_the_tools_do_input_and_output() {
    let mut files = read_crate(COMPILER);
    files.retain(|file| !["tools", "main"].contains(&file.part()));
    let found = files.iter().flat_map(|file| {
        file.input_and_output().into_iter().map(|word| format!("{}: {word}", file.name))
    });
    assert_none("these reach outside the compiler", found.collect());
}

/// The other tests would pass for ever if the reading of paths found nothing.
fn every_form_of_path_is_read() {
    let code = r#"
        use crate::{one::A, two::{B, C}};
        use super::{sibling, super::three};
        use std::{fs, io};
        // crate::comment
        fn f<'a>() { g('"', "crate::text \" println!()"); crate::four::h(path.exists()); }
        #[cfg(test)]
        mod tests { use crate::five; }
    "#;
    let file = Source::new(Path::new("own/file.rs"), code);
    assert_eq!(Vec::from_iter(file.parts_used()), ["four", "one", "three", "two"]);
    assert_eq!(Vec::from_iter(file.input_and_output()), ["exists", "fs"]);
    let other = Source::new(Path::new("one.rs"), "use super::own::D;");
    assert_eq!(cycles(&[file, other]).len(), 2);
}

fn assert_none(heading: &str, found: Vec<String>) {
    assert!(found.is_empty(), "{heading}:\n{}", found.join("\n"));
}

fn read_crate(folder: &str) -> Vec<Source> {
    let root = repository().join(folder);
    let read = |path: &Path| {
        Source::new(path.strip_prefix(&root).unwrap(), &fs::read_to_string(path).unwrap())
    };
    let paths = gplc::tools::disk::files_under(&root, &["rs", "lalrpop"]);
    assert!(!paths.is_empty(), "{folder} has no sources");
    paths.iter().map(|path| read(path)).collect()
}

/// Describes each use of one top-level part by another that leads back to the first.
fn cycles(files: &[Source]) -> Vec<String> {
    let mut uses = BTreeMap::<&str, BTreeMap<&str, &str>>::new();
    for file in files {
        let used = file.parts_used().into_iter().map(|part| (part, file.name.as_str()));
        uses.entry(file.part()).or_default().extend(used);
    }
    let leads_to = |from: &str, goal: &str| {
        let mut seen = BTreeSet::new();
        let mut pending = vec![from];
        while let Some(part) = pending.pop() {
            if seen.insert(part) {
                pending.extend(uses.get(part).into_iter().flat_map(BTreeMap::keys));
            }
        }
        seen.contains(goal)
    };
    let mut found = Vec::new();
    for (user, used) in &uses {
        let circular = used.iter().filter(|(part, _)| leads_to(part, user));
        found.extend(circular.map(|(part, file)| format!("{user} uses {part}, in {file}")));
    }
    found
}

/// One file of Rust, without its comments, its literals and its unit tests.
struct Source {
    name: String,
    /// The path of its module within the crate.
    module: Vec<String>,
    tokens: Vec<String>,
}

impl Source {
    fn new(path: &Path, code: &str) -> Source {
        let stem = path.with_extension("");
        let module =
            stem.iter().map(|name| name.display().to_string()).filter(|name| name != "mod");
        let mut tokens = tokens_of(code);
        let tests = ["#", "[", "cfg", "(", "test", ")", "]", "mod", "tests", "{"];
        let start_of_tests = tokens.windows(tests.len()).position(|window| window == tests);
        tokens.truncate(start_of_tests.unwrap_or(tokens.len()));
        if stem.ends_with("tests") {
            tokens.clear();
        }
        Source { name: path.display().to_string(), module: module.collect(), tokens }
    }

    /// The top-level folder or file that this belongs to.
    fn part(&self) -> &str {
        &self.module[0]
    }

    /// The other top-level parts that its `crate::` and `super::` paths lead to.
    fn parts_used(&self) -> BTreeSet<&str> {
        let mut parts = BTreeSet::new();
        for path in self.paths() {
            let ups = path.iter().take_while(|segment| **segment == "super").count();
            match path[..] {
                ["crate", part, ..] => _ = parts.insert(part),
                _ if ups == self.module.len() => parts.extend(path.get(ups)),
                _ => {}
            }
        }
        parts.remove(self.part());
        parts
    }

    fn input_and_output(&self) -> BTreeSet<&str> {
        let modules = self.paths().into_iter().filter_map(|path| match path[..] {
            ["std", module, ..] if OUTWARD_MODULES.contains(&module) => Some(module),
            _ => None,
        });
        let is_outward = |window: &&[String]| {
            let [before, word, after] = [0, 1, 2].map(|position| window[position].as_str());
            // A function of the compiler's own may be called `print`.
            let is_call = after == "!" || after == "(" && before != "fn" && word != "print";
            CLOCKS.contains(&word) || is_call && OUTWARD_CALLS.split(' ').any(|own| own == word)
        };
        let calls = self.tokens.windows(3).filter(is_outward).map(|window| window[1].as_str());
        modules.chain(calls).collect()
    }

    /// Every path that starts at `crate`, `super` or `std`, with groups in braces spelled out.
    fn paths(&self) -> Vec<Vec<&str>> {
        let mut paths = Vec::new();
        let mut rest = &self.tokens[..];
        while let [first, others @ ..] = rest {
            let is_root = ["crate", "super", "std"].contains(&first.as_str());
            rest = if is_root { read_tree(rest, Vec::new(), &mut paths) } else { others };
        }
        paths
    }
}

/// Adds the paths of a tree such as `a::{b, c::d}`, and returns the tokens that follow it.
fn read_tree<'a>(
    tokens: &'a [String],
    mut prefix: Vec<&'a str>,
    paths: &mut Vec<Vec<&'a str>>,
) -> &'a [String] {
    match tokens {
        [brace, inner @ ..] if brace == "{" => {
            let mut rest = inner;
            while rest[0] != "}" {
                rest = read_tree(rest, prefix.clone(), paths);
            }
            &rest[1..]
        }
        [segment, separator, rest @ ..] if separator == "::" => {
            prefix.push(segment);
            read_tree(rest, prefix, paths)
        }
        [last, rest @ ..] => {
            prefix.push(last);
            paths.extend((last != ",").then_some(prefix));
            rest
        }
        [] => tokens,
    }
}

/// Splits code into words and marks. Comments and literals are left out.
fn tokens_of(mut code: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let skipped = length_of_comment_or_literal(code);
        let word = code.find(|own: char| !own.is_alphanumeric() && own != '_');
        let mark = if code.starts_with("::") { 2 } else { first.len_utf8() };
        let length = skipped.unwrap_or(word.unwrap_or(code.len()).max(mark));
        if skipped.is_none() && !first.is_whitespace() {
            tokens.push(code[..length].to_owned());
        }
        code = &code[length..];
    }
    tokens
}

fn length_of_comment_or_literal(code: &str) -> Option<usize> {
    let delimiters = [("//", "\n"), ("/*", "*/"), ("r\"", "\""), ("r#\"", "\"#")];
    if let Some((opener, closer)) = delimiters.iter().find(|(opener, _)| code.starts_with(opener)) {
        return Some(opener.len() + code[opener.len()..].find(closer)? + closer.len());
    }
    let quote = match code.as_bytes() {
        [b'"', ..] => '"',
        // A lifetime has no closing quote.
        [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => '\'',
        _ => return None,
    };
    let mut is_escaped = false;
    let inner = code[1..].find(|own| {
        let is_end = own == quote && !is_escaped;
        is_escaped = own == '\\' && !is_escaped;
        is_end
    });
    inner.map(|inner| inner + 2)
}
