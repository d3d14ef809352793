//! `gplc lsp`: the compiler's front end, serving an editor.
//!
//! It keeps no state but the open texts. Each answer comes from checking the program afresh, which is fast enough.

mod completion;
mod importers;
mod navigation;
mod outline;
mod repair;
mod view;
mod workspace;

use gpl_runtime::game::Failure;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use workspace::Workspace;

/// An error is a sentence for the user.
type Answer = Result<Value, String>;

pub fn serve() -> Result<u8, Failure> {
    let (connection, threads) = Connection::stdio();
    let status = talk(&connection)
        .map_err(|error| Failure::System(format!("the editor was lost: {error}")))?;
    drop(connection);
    let _ = threads.join();
    Ok(status)
}

fn talk(connection: &Connection) -> Result<u8, Box<dyn std::error::Error>> {
    const WHOLE_TEXTS: u8 = 1;
    let setup = connection.initialize(json!({
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXTS, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    }))?;
    let mut workspace = Workspace::new(&setup);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(0),
            Message::Request(request) => {
                connection.sender.send(answer(&workspace, request).into())?
            }
            Message::Notification(Notification { method, .. }) if method == "exit" => break,
            Message::Notification(Notification { method, params }) => {
                workspace.hear(&method, &params)
            }
            Message::Response(_) => {}
        }
        // While keys are still coming in, the diagnostics would be out of date at once.
        if connection.receiver.is_empty() {
            for params in workspace.new_diagnostics() {
                connection.sender.send(
                    Notification::new("textDocument/publishDiagnostics".into(), params).into(),
                )?;
            }
        }
    }
    Ok(1)
}

fn answer(workspace: &Workspace, Request { id, method, params }: Request) -> Response {
    let handler: fn(&view::View, &Value) -> Answer =
        match method.trim_start_matches("textDocument/") {
            "completion" => completion::complete,
            "hover" => navigation::hover,
            "definition" => navigation::definition,
            "references" => navigation::references,
            "rename" => navigation::rename,
            "documentSymbol" => outline::outline,
            "formatting" => outline::format,
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("gplc has no {method}"),
                );
            }
        };
    match workspace.view(&params).map_or(Ok(Value::Null), |view| handler(&view, &params)) {
        Ok(result) => Response::new_ok(id, result),
        Err(message) => Response::new_err(id, ErrorCode::RequestFailed as i32, message),
    }
}
