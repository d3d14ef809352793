//! The parser, the checker, the optimiser, the formatter and the rendering of errors.
#![no_main]

use std::path::Path;

use gpl_runtime::options::ErrorFormat;
use gplc::modules::Project;
use gplc::pipeline::Options;
use gplc::source::Sources;
use gplc::tools::disk::identity;
use gplc::tools::format;
use gplc::tools::lsp::Unsaved;
use gplc::{diagnostics, pipeline, syntax};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // Nothing is to be read from the disk.
    if text.split("import").skip(1).any(|rest| !rest.trim_start().starts_with(char::is_alphabetic))
    {
        return;
    }
    let path = Path::new("absent/game.gpl");
    let texts = Unsaved([(identity(path), text.as_ref().into())].into_iter().collect());
    let project = Project::load(path, &texts).unwrap();
    pipeline::check_parsed(&project, &syntax::parse_recovering(&project.sources).files);
    let (program, findings) = pipeline::lowered(&project);
    diagnostics::render(&findings.diagnostics, &project.sources, ErrorFormat::Human, false);
    program.map(|program| pipeline::prepare(program, Options { optimise: true, verify: true }));
    if let Some(once) = formatted(&text) {
        assert_eq!(formatted(&once).as_ref(), Some(&once));
    }
});

fn formatted(text: &str) -> Option<String> {
    let mut sources = Sources::default();
    sources.add(String::new(), text.as_bytes());
    format::format(&sources).ok()
}
