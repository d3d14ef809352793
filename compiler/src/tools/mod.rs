//! What authors run. These stand on the phases, and are the only code here that touches files.

pub mod cli;
pub mod decoders;
pub mod disk;
pub mod format;
pub mod lsp;
pub mod testing;

use crate::modules::Project;
use crate::pipeline::{self, Analysis};

/// Checks a project, and embeds the images, sounds and other files that it names from the disk.
pub fn analyse(project: Project) -> Analysis {
    pipeline::analyse(project, &disk::Disk, &decoders::RuntimeDecoders)
}

/// The options of an ordinary build. The verifiers run if the environment variable `GPLC_VERIFY` is
/// set, and always in a debug build of gplc.
fn build_options() -> pipeline::Options {
    let verify = cfg!(debug_assertions) || std::env::var_os("GPLC_VERIFY").is_some();
    pipeline::Options { optimise: true, verify }
}
