//! Runs the phases in order, for all the commands.

use std::io;
use std::path::PathBuf;

use crate::assets::{self, Decoders};
use crate::backend::cranelift::{self as codegen, Listing, Target};
use crate::check::{self, tree};
use crate::diagnostics::{Diagnostic, Severity};
use crate::ir::batch::Batched;
use crate::ir::{self, Program};
use crate::lower;
use crate::modules::{Files, Project};
use crate::opt;
use crate::resolve::index::Index;
use crate::resolve::{self, Names, Resolved};
use crate::syntax::{self, Parsed};

/// Enough for the phases to recurse to `syntax::MAX_DEPTH`. Only the part in use takes memory.
const STACK_BYTES: usize = 512 << 20;

/// What the front end makes of a project.
pub struct Analysis {
    pub project: Project,
    /// `None` if it is rejected.
    pub program: Option<Program>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that went into it.
    pub inputs: Vec<PathBuf>,
}

/// What checking finds, whether or not the program is accepted.
#[derive(Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
}

pub fn check(project: &Project) -> Findings {
    check_parsed(project, &syntax::parse(&project.sources))
}

/// Checks files that have been parsed already, as the language server's have.
pub fn check_parsed(project: &Project, files: &[Parsed]) -> Findings {
    front_end(project, files, |_, _| ()).1
}

/// The IR, before any image or sound is embedded. There is none if the program is rejected.
pub fn lowered(project: &Project) -> (Option<Program>, Findings) {
    front_end(project, &syntax::parse(&project.sources), lower::lower)
}

/// The typed tree as text, unless the program is rejected.
pub fn typed_tree(project: &Project) -> Option<String> {
    front_end(project, &syntax::parse(&project.sources), check::print).0
}

/// Resolves and checks a program. If it has no error, its typed tree is handed to `next`.
fn front_end<T>(
    project: &Project,
    files: &[Parsed],
    next: impl FnOnce(&tree::Program, &Names) -> T,
) -> (Option<T>, Findings) {
    // With a module missing or cut short, every use of its names would be one more error.
    let import_errors: Vec<_> = project
        .errors
        .iter()
        .chain(files[1..].iter().flat_map(|file| &file.errors))
        .cloned()
        .collect();
    if !import_errors.is_empty() {
        return (None, Findings { diagnostics: import_errors, ..Findings::default() });
    }
    let Resolved { names, report, index } = resolve::resolve(project, files);
    let check::Checked { program, report, index } = check::check(&names, report, index);
    let index = index.without_repeats();
    let mut diagnostics = report.into_diagnostics();
    // Objects and members can be used before they appear, so those after a syntax error would all be missed.
    if !names.is_whole && names.has_objects() {
        diagnostics.clear();
    }
    diagnostics.extend(files[0].errors.iter().cloned());
    (program.map(|program| next(&program, &names)), Findings { diagnostics, index })
}

pub fn analyse(project: Project, files: &dyn Files, decoders: &dyn Decoders) -> Analysis {
    let (mut program, Findings { mut diagnostics, .. }) = lowered(&project);
    let mut inputs: Vec<_> =
        project.modules.iter().filter_map(|module| module.path.clone()).collect();
    if let Some(program) = &mut program {
        program.manifest.is_plain = project.is_plain;
        let (problems, paths) = assets::embed(program, &project, files, decoders);
        diagnostics.extend(problems);
        inputs.extend(paths);
    }
    let is_sound = diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Warning);
    Analysis { project, program: program.filter(|_| is_sound), diagnostics, inputs }
}

/// How a program is taken from the lowered IR to machine code.
#[derive(Clone, Copy)]
pub struct Options {
    /// Whether to run the optimiser, and to have Cranelift optimise too.
    pub optimise: bool,
    /// Whether to check the IR after lowering and after every pass, and Cranelift's IR too.
    pub verify: bool,
}

impl Options {
    pub fn for_back_end(self, target: Target, listing: Listing) -> codegen::Options {
        codegen::Options { target, listing, optimise: self.optimise, verify: self.verify }
    }
}

/// Takes the lowered IR to the form that a back end takes.
pub fn prepare(mut program: Program, options: Options) -> Batched {
    if options.verify {
        ir::verify::assert_valid(&program, "lower");
    }
    if options.optimise {
        opt::optimise(&mut program, options.verify);
    }
    let batched = Batched::new(program);
    if options.verify {
        ir::verify::assert_valid(batched.program(), "batch");
    }
    batched
}

/// Compiles the program to an object file for this machine.
pub fn object_file(program: Program, options: Options) -> Vec<u8> {
    codegen::compile(&prepare(program, options), options.for_back_end(Target::Linux, Listing::None))
        .object
}

/// Any thread that runs a phase has to be one of these.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        let worker =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
