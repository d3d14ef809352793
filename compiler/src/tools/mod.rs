//! What authors run. These stand on the phases, and are the only code here that touches files.

pub mod cli;
pub mod format;
pub mod lsp;
pub mod testing;
