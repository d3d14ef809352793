//! `gplc FILE`: the back end, as far as `--emit` asks, or else to an executable.

use std::path::Path;

use gpl_runtime::game::Failure;
use image::RgbaImage;

use super::arguments::{Build, Emit};
use super::{REJECTED, files, load};
use crate::backend::cranelift::{self as codegen, Listing, Target};
use crate::backend::link;
use crate::ir::Program;
use crate::modules::Project;
use crate::pipeline::{self, Analysis, Options};
use crate::tools::build_options;

const NO_WINDOWS: &str = "this gplc was built without its Windows runtime\nTo get one that has \
                          it, run `make windows` in gplc's source folder.";

pub fn build(build: &Build) -> Result<u8, Failure> {
    let file = build.file.as_deref().expect("clap requires a file when there is no subcommand");
    let output = build.output.clone().or_else(|| build.default_output(file));
    if let Some(output) = &output {
        files::refuse_source(output, file)?;
    }
    let Analysis { program: Some(program), inputs, project, .. } =
        load(file, build.error_format, true)?
    else {
        return Ok(REJECTED);
    };
    let icon = file.with_file_name("icon.png");
    let Some(output) = output else {
        return files::print(&translate(program, &project, build, &icon)?).map(|()| 0);
    };
    inputs.iter().chain([&icon]).try_for_each(|input| files::refuse_input(&output, input))?;
    files::replace(&output, &translate(program, &project, build, &icon)?, build.emit.is_none())
        .map(|()| 0)
}

fn translate(
    program: Program,
    project: &Project,
    build: &Build,
    icon: &Path,
) -> Result<Vec<u8>, Failure> {
    let options @ Options { optimise, verify } =
        Options { optimise: build.optimisation > 0, ..build_options() };
    let batched = pipeline::prepare(program, options);
    let compile = |listing| {
        codegen::compile(
            &batched,
            codegen::Options { target: build.target, listing, optimise, verify },
        )
    };
    Ok(match (build.emit, build.target) {
        (Some(Emit::Tree), _) => pipeline::typed_tree(project).unwrap_or_default().into_bytes(),
        (Some(Emit::Ir), _) => {
            batched.program().display_with_lines(&project.sources).to_string().into_bytes()
        }
        (Some(Emit::Clif), _) => compile(Listing::Clif).listing.into_bytes(),
        (Some(Emit::Asm), _) => compile(Listing::Assembly).listing.into_bytes(),
        (Some(Emit::Obj), _) => compile(Listing::None).object,
        (None, Target::Linux) => link::link(&compile(Listing::None).object),
        (None, Target::Windows) => {
            let player = link::WINDOWS_PLAYER.ok_or(Failure::System(NO_WINDOWS.into()))?;
            link::link_for_windows(
                player,
                &compile(Listing::None).object,
                icon.exists().then(|| read_icon(icon)).transpose()?,
            )
        }
    })
}

fn read_icon(path: &Path) -> Result<RgbaImage, Failure> {
    let bytes = gpl_runtime::files::read(path).map_err(|error| error.to_string());
    let icon = bytes.and_then(|bytes| gpl_runtime::images::decode(&bytes));
    icon.map_err(|reason| {
        Failure::System(format!("{} is not a usable icon: {reason}", path.display()))
    })
}
