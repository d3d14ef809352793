//! `gplc FILE`: the back end, as far as `--emit` asks, or else to an executable.

use std::path::Path;

use gpl_runtime::game::Failure;
use image::RgbaImage;

use super::arguments::{Build, Emit};
use super::{REJECTED, files, load_for};
use crate::backend::cranelift::{self as codegen, Listing, Target};
use crate::backend::{link, page, wasm};
use crate::ir::Program;
use crate::ir::batch::Batched;
use crate::modules::Project;
use crate::pipeline::{self, Analysis, Options};
use crate::tools::build_options;

const NO_WINDOWS: &str = "this gplc was built without its Windows runtime\nTo get one that has \
                          it, run `make windows` in gplc's source folder.";

const NO_WEB: &str = "this gplc was built without its runtime for browsers\nTo get one that has \
                      it, run `make web` in gplc's source folder.";

pub fn build(build: &Build) -> Result<u8, Failure> {
    let file = build.file.as_deref().expect("clap requires a file when there is no subcommand");
    let output = build.output.clone().or_else(|| build.default_output(file));
    if let Some(output) = &output {
        files::refuse_source(output, file)?;
    }
    let Analysis { program: Some(program), inputs, project, .. } =
        load_for(build.target, file, build.error_format, true)?
    else {
        return Ok(REJECTED);
    };
    let icon = file.with_file_name("icon.png");
    let Some(output) = output else {
        return files::print(&translate(program, &project, build, &icon)?).map(|()| 0);
    };
    inputs.iter().chain([&icon]).try_for_each(|input| files::refuse_input(&output, input))?;
    let mut bytes = translate(program, &project, build, &icon)?;
    let is_page = build.emit.is_none() && build.target == Target::Web;
    if is_page && output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    {
        bytes = page::zipped(&bytes);
    }
    files::replace(&output, &bytes, build.emit.is_none() && !is_page).map(|()| 0)
}

fn translate(
    program: Program,
    project: &Project,
    build: &Build,
    icon: &Path,
) -> Result<Vec<u8>, Failure> {
    let options = Options { optimise: build.optimisation > 0, ..build_options() };
    let batched = pipeline::prepare(program, options);
    let compile = |listing| codegen::compile(&batched, options.for_back_end(build.target, listing));
    Ok(match (build.emit, build.target) {
        (Some(Emit::Asm), Target::Web) => {
            return Err(Failure::Usage(
                "a browser makes its own machine code; try `--emit obj`".into(),
            ));
        }
        (Some(Emit::Obj), Target::Web) => {
            wasm::compile(&batched, options.for_back_end(Target::Web, Listing::None)).0
        }
        (None, Target::Web) => web_page(&batched, options)?,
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

pub fn web_page(batched: &Batched, options: Options) -> Result<Vec<u8>, Failure> {
    let player = page::PLAYER.as_ref().ok_or(Failure::System(NO_WEB.into()))?;
    let (code, manifest) = wasm::compile(batched, options.for_back_end(Target::Web, Listing::None));
    Ok(player.page_with(&code, &manifest))
}

fn read_icon(path: &Path) -> Result<RgbaImage, Failure> {
    let bytes = gpl_runtime::files::read(path).map_err(|error| error.to_string());
    let icon = bytes.and_then(|bytes| gpl_runtime::images::decode(&bytes));
    icon.map_err(|reason| {
        Failure::System(format!("{} is not a usable icon: {reason}", path.display()))
    })
}
