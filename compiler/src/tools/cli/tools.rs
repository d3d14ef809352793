//! The small commands.

use std::io;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::Shell;
use gpl_runtime::game::Failure;
use gpl_runtime::options::ErrorFormat;

use super::arguments::CommandLine;
use super::{REJECTED, files, load, say};
use crate::assets;
use crate::diagnostics;
use crate::pipeline::Analysis;
use crate::source::Sources;
use crate::tools::disk::{files_under, read_source};
use crate::tools::format;

pub fn list_strings(file: &Path) -> Result<u8, Failure> {
    let Analysis { program: Some(program), project, .. } = load(file, ErrorFormat::Human, true)?
    else {
        return Ok(REJECTED);
    };
    files::print(assets::translations::template(&program, &project.sources).as_bytes()).map(|()| 0)
}

pub fn print_script(file: &Path, language: Option<&str>) -> Result<u8, Failure> {
    let Analysis { program: Some(program), project, .. } = load(file, ErrorFormat::Human, true)?
    else {
        return Ok(REJECTED);
    };
    let catalogue_of = |name: &str| {
        let found = program.manifest.catalogues.iter().find(|own| own.language == name);
        found.ok_or_else(|| Failure::Usage(format!("the game has no translation called `{name}`")))
    };
    let script =
        assets::voices::script(&program, &project.sources, language.map(catalogue_of).transpose()?);
    files::print(script.as_bytes()).map(|()| 0)
}

/// One file's trouble does not stop the rest.
pub fn format_all(paths: &[PathBuf], only_check: bool) -> Result<u8, Failure> {
    let files = paths.iter().flat_map(|path| files_under(path, &["gpl"]));
    Ok(files
        .map(|file| format_one(&file, only_check).unwrap_or_else(Failure::report))
        .max()
        .unwrap_or(0))
}

fn format_one(file: &Path, only_check: bool) -> Result<u8, Failure> {
    let name = file.display().to_string();
    let bytes = read_source(file)
        .map_err(|error| Failure::Usage(format!("cannot read {name}: {error}")))?;
    let mut sources = Sources::default();
    sources.add(name.clone(), &bytes);
    match format::format(&sources) {
        Err(error) => {
            say(&diagnostics::render(&[*error], &sources, ErrorFormat::Human, false));
            Ok(REJECTED)
        }
        Ok(text) if text == sources.slice(sources.files[0].span) => Ok(0),
        Ok(_) if only_check => {
            files::print(format!("{name} is not formatted\n").as_bytes()).map(|()| REJECTED)
        }
        Ok(text) => {
            let mark =
                if encoding_rs::Encoding::for_bom(&bytes).is_some() { "\u{feff}" } else { "" };
            files::rewrite(file, [mark, &text].concat().as_bytes()).map(|()| 0)
        }
    }
}

pub fn print_completions(shell: Shell) -> Result<u8, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "gplc", &mut script);
    files::print(&script).map(|()| 0)
}

/// One page, with a section for each command.
pub fn print_manual() -> Result<u8, Failure> {
    let render = || -> io::Result<Vec<u8>> {
        let mut page = Vec::new();
        let mut command = CommandLine::command().disable_help_subcommand(true);
        command.build();
        let whole = clap_mangen::Man::new(command.clone());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        whole.render_options_section(&mut page)?;
        for action in command.get_subcommands() {
            let part = clap_mangen::Man::new(action.clone());
            let mut text = Vec::new();
            part.render_synopsis_section(&mut text)?;
            part.render_description_section(&mut text)?;
            part.render_options_section(&mut text)?;
            let text = String::from_utf8_lossy(&text).replace(".SH ", ".SS ");
            page.extend(format!(".SH GPLC {}\n{text}", action.get_name().to_uppercase()).bytes());
        }
        whole.render_extra_section(&mut page)?;
        Ok(page)
    };
    files::print(&render().expect("writing to memory does not fail")).map(|()| 0)
}
