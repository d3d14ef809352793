//! `gplc lsp` serves an editor with the compiler's front end.
//!
//! It keeps no state but the open texts. Each answer comes from checking the program afresh, which is fast enough.

mod completion;
mod descriptions;
mod importers;
mod navigation;
mod outline;
mod unsaved;
mod view;
mod workspace;

use gpl_runtime::game::Failure;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CompletionOptions, ReferenceContext, RenameParams, ServerCapabilities, TextDocumentIdentifier,
    TextDocumentPositionParams, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use unsaved::Unsaved;
use view::View;
use workspace::Workspace;

pub fn serve() -> Result<u8, Failure> {
    let (connection, threads) = Connection::stdio();
    let status = talk(&connection)
        .map_err(|error| Failure::System(format!("the editor was lost: {error}")))?;
    drop(connection);
    let _ = threads.join();
    Ok(status)
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion =
        CompletionOptions { trigger_characters: Some(vec![".".into()]), ..Default::default() };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        ..Default::default()
    }
}

fn talk(connection: &Connection) -> Result<u8, Box<dyn std::error::Error>> {
    let setup = connection.initialize(serde_json::to_value(capabilities())?)?;
    let mut workspace = Workspace::new(serde_json::from_value(setup).unwrap_or_default());
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(0),
            Message::Request(Request { id, method, params }) => {
                let response = match answer(&workspace, &method, params) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                };
                connection.sender.send(response.into())?
            }
            Message::Notification(Notification { method, .. }) if method == "exit" => break,
            Message::Notification(Notification { method, params }) => {
                // The protocol has no way to refuse a notification, so a malformed one is ignored.
                let _ = hear(&mut workspace, &method, params);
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

/// Why a request has no answer, as the protocol's code and a sentence for the user.
type Refusal = (ErrorCode, String);

fn hear(workspace: &mut Workspace, method: &str, params: Value) -> Result<(), Refusal> {
    match method {
        "textDocument/didOpen" => workspace.open(read(params)?),
        "textDocument/didChange" => workspace.change(read(params)?),
        "textDocument/didSave" => workspace.save(read(params)?),
        "textDocument/didClose" => workspace.close(read(params)?),
        _ => {}
    }
    Ok(())
}

/// The part that matters of a request about a whole file. Some clients leave the rest out.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileParams {
    text_document: TextDocumentIdentifier,
}

/// A request for references, which includes the declarations if it has no context.
#[derive(Deserialize)]
struct ReferenceParams {
    #[serde(flatten)]
    place: TextDocumentPositionParams,
    context: Option<ReferenceContext>,
}

/// The answer is null if the request's file cannot be read.
fn answer(workspace: &Workspace, method: &str, params: Value) -> Result<Value, Refusal> {
    let locate = |place: TextDocumentPositionParams| {
        let view = workspace.view(&place.text_document.uri)?;
        let cursor = view.cursor(place.position);
        Some((view, cursor))
    };
    match method {
        "textDocument/completion" => {
            let place = locate(read(params)?);
            write(place.map(|(view, cursor)| completion::complete(&view, cursor)))
        }
        "textDocument/hover" => {
            let place = locate(read(params)?);
            write(place.and_then(|(view, cursor)| navigation::hover(&view, cursor)))
        }
        "textDocument/definition" => {
            let place = locate(read(params)?);
            write(place.and_then(|(view, cursor)| navigation::definition(&view, cursor)))
        }
        "textDocument/references" => {
            let ReferenceParams { place, context } = read(params)?;
            let context = context.unwrap_or(ReferenceContext { include_declaration: true });
            write(
                locate(place).map(|(view, cursor)| navigation::references(&view, cursor, context)),
            )
        }
        "textDocument/rename" => {
            let RenameParams { new_name, text_document_position_params: place, .. } = read(params)?;
            let edit = locate(place).map(|(view, at)| navigation::rename(&view, at, &new_name));
            write(edit.transpose().map_err(|reason| (ErrorCode::RequestFailed, reason))?)
        }
        "textDocument/documentSymbol" => {
            let document = read::<FileParams>(params)?.text_document;
            write(workspace.view(&document.uri).as_ref().map(outline::outline))
        }
        "textDocument/formatting" => {
            let document = read::<FileParams>(params)?.text_document;
            write(workspace.view(&document.uri).as_ref().map(View::text).map(outline::format))
        }
        _ => Err((ErrorCode::MethodNotFound, format!("gplc has no {method}"))),
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn write(result: impl Serialize) -> Result<Value, Refusal> {
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}
