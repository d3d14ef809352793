//! `gplc lsp`, driven by a real editor.

use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let missing = (!has_program("nvim")).then_some("neovim");
    vec![trial_needing("editor/neovim".into(), missing, neovim)]
}

fn neovim() {
    let folder = Folder::new();
    image::RgbImage::new(1, 1).save(folder.path("ship.image.png")).unwrap();
    let mut command = folder.command("nvim");
    command.args(["--headless", "--clean", "-n", "-c", "lua dofile(vim.env.SCRIPT)"]);
    command
        .env("SCRIPT", repository().join("tests/suite/editor.lua"))
        .env("GPLC", GPLC)
        .env("XDG_CACHE_HOME", folder.path("cache"));
    let output = execute(&mut command, b"");
    assert!(output.status == 0 && output.stderr.ends_with("all checked"), "{}", output.stderr);
}
