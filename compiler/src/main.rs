//! The `gplc` command.

use gpl_runtime::allocator::Polite;

#[global_allocator]
static ALLOCATOR: Polite = Polite;

fn main() -> std::process::ExitCode {
    gplc::tools::cli::main()
}
