//! What authors run. These stand on the phases, and are the only code here that touches files.

pub mod cli;
pub mod format;
pub mod lsp;
pub mod testing;

/// The options of an ordinary build. The verifiers run if the environment variable `GPLC_VERIFY` is
/// set, and always in a debug build of gplc.
fn build_options() -> crate::pipeline::Options {
    let verify = cfg!(debug_assertions) || std::env::var_os("GPLC_VERIFY").is_some();
    crate::pipeline::Options { optimise: true, verify }
}
