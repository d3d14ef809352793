//! How long an author waits after a key press, and after a save.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::generated::long_script;
use crate::support::*;

/// From sending a changed text to having its diagnostics.
pub fn diagnostics(lines: usize) {
    let script = long_script(lines);
    let text = std::fs::read_to_string(&script).unwrap();
    let uri = format!("file://{}", script.display());
    let mut server =
        Command::new(GPLC).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut exchange = |messages: &[Message]| {
        messages.iter().for_each(|message| message.write(&mut input).unwrap());
        format!("{:?}", Message::read(&mut output).unwrap())
    };
    let tell = |method: &str, params| Message::from(Notification::new(method.into(), params));
    exchange(&[Request::new(1.into(), "initialize".into(), json!({})).into()]);
    exchange(&[
        tell("initialized", json!({})),
        tell("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "text": text } })),
    ]);
    let time = median_of(|round| {
        let changes = [json!({ "text": format!("{text}on f1 {{ absent{round}++; }}") })];
        let answer = exchange(&[tell(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": uri }, "contentChanges": changes }),
        )]);
        assert!(answer.contains(&format!("absent{round}")));
    });
    println!("diagnostics for {lines} lines: {time:.1} ms");
    server.kill().and_then(|()| server.wait()).unwrap();
}

/// From saving a file to the new code's first output.
pub fn reload(example: &Path) {
    let copy = tempfile::tempdir().unwrap();
    run(Command::new("cp").arg("-r").arg(example.join(".")).arg(copy.path()));
    let script = copy.path().join("main.gpl");
    let text = std::fs::read_to_string(example.join("main.gpl")).unwrap();
    let save = |round: usize| {
        std::fs::write(&script, format!("{text}\nint _seen; on tick {{ if (_seen != {round}) print(\"edited\"); _seen = {round}; }}")).unwrap()
    };
    save(99);
    let mut command = Command::new(GPLC);
    command.args(["run", "--watch"]).arg(&script).arg("--data-dir").arg(copy.path().join(".data"));
    let mut game = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut edits = BufReader::new(game.stdout.take().unwrap())
        .lines()
        .filter(|line| line.as_ref().unwrap().ends_with("edited"));
    edits.next();
    std::thread::sleep(Duration::from_millis(300));
    let time = median_of(|round| {
        save(round + 1);
        edits.next().unwrap().unwrap();
    });
    println!("reloading {}: {time:.0} ms", example.file_name().unwrap().display());
    game.kill().and_then(|()| game.wait()).unwrap();
}

fn median_of(mut work: impl FnMut(usize)) -> f64 {
    median(std::array::from_fn(|round| {
        let start = Instant::now();
        work(round);
        start.elapsed().as_secs_f64() * 1e3
    }))
}
