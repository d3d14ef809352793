//! The `gplc` command.

fn main() -> std::process::ExitCode {
    gplc::cli::main()
}
