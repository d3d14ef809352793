//! `gplc lsp`, driven by a real editor.

use libtest_mimic::Trial;
use serde_json::json;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let missing = (!has_program("nvim")).then_some("neovim");
    vec![
        trial_needing("editor/neovim".into(), missing, neovim),
        trial("editor/a_terse_client", terse_client),
    ]
}

/// It gives neither a file's version nor its language.
fn terse_client() {
    let folder = Folder::with_script("");
    let uri = format!("file://{}", folder.path("game.gpl").display());
    let outline = |id: u32| json!({ "id": id, "method": "textDocument/documentSymbol", "params": { "textDocument": { "uri": uri } } });
    let messages = [
        json!({ "id": 1, "method": "initialize", "params": {} }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "text": "int opened;" } } }),
        outline(2),
        json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": uri }, "contentChanges": [{ "text": "int changed;" }] } }),
        outline(3),
    ];
    let framed = messages
        .map(|message| message.to_string())
        .map(|text| format!("Content-Length: {}\r\n\r\n{text}", text.len()));
    let answers = execute(folder.command(GPLC).arg("lsp"), framed.concat().as_bytes()).stdout;
    assert!(
        answers.contains(r#""name":"opened""#) && answers.contains(r#""name":"changed""#),
        "{answers}"
    );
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
