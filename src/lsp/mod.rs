//! The language server: the protocol, around the same pipeline that `check` runs.

mod root;
mod uri;
mod workspace;

use gen_lsp_types::{
    CodeActionKind, CodeActionParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, HoverParams,
    TextDocumentContentChangeEvent,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde_json::{Value, from_value, json};

use self::workspace::Workspace;
use crate::error::{Error, Result};
use crate::report::editor;

struct Server<'a> {
    connection: Connection,
    organisation: Option<&'a str>,
    workspace: Workspace,
    is_shut_down: bool,
}

/// Serves one editor until it leaves, and says whether it asked for a shutdown first.
pub fn serve(organisation: Option<&str>) -> Result<bool> {
    let failed = |error: &dyn std::fmt::Display| {
        Error::new(format!("the connection to the editor failed: {error}"))
            .with_help("An editor runs this command, and speaks the Language Server Protocol to it.")
    };
    let (connection, threads) = Connection::stdio();
    let (id, client) = connection.initialize_start().map_err(|error| failed(&error))?;
    connection.initialize_finish(id, introduction()).map_err(|error| failed(&error))?;
    let mut server = Server { connection, organisation, workspace: Workspace::default(), is_shut_down: false };
    server.greet(&client);
    let was_shut_down = server.run();
    threads.join().map_err(|error| failed(&error))?;
    Ok(was_shut_down)
}

fn introduction() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "serverInfo": {"name": "harness-lint", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
            "codeActionProvider": {"codeActionKinds": [CodeActionKind::QuickFix]},
            "hoverProvider": true,
        },
    })
}

impl Server<'_> {
    fn greet(&mut self, client: &Value) {
        let folders = client["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        for uri in folders.chain([&client["rootUri"]]).filter_map(Value::as_str) {
            self.workspace.add_folder(&uri.into());
        }
        if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
            // Instructions can name any file, so any file's coming or going matters.
            let options = json!({"watchers": [{"globPattern": "**/*"}]});
            let watch = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
            self.send(Request::new(0.into(), "client/registerCapability".into(), json!({"registrations": [watch]})));
        }
    }

    fn run(mut self) -> bool {
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(request) => {
                    let response = self.answer(request);
                    self.send(response);
                }
                Message::Notification(notification) if notification.method == "exit" => break,
                // The protocol has no way to answer a malformed notification.
                Message::Notification(notification) => drop(self.take_note(notification)),
                Message::Response(_) => {}
            }
        }
        self.is_shut_down
    }

    /// Lints only when no message waits, so that a burst of keystrokes costs one run.
    fn next_message(&mut self) -> Option<Message> {
        self.connection.receiver.try_recv().ok().or_else(|| {
            self.publish();
            self.connection.receiver.recv().ok()
        })
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.edit(document.uri, document.version, document.text);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: document, mut content_changes } = from_value(params)?;
                if let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    content_changes.pop()
                {
                    self.workspace.edit(document.text_document_identifier.uri, document.version, whole.text);
                }
            }
            "textDocument/didClose" => {
                if let Some(cleared) =
                    self.workspace.close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri)
                {
                    self.notify("textDocument/publishDiagnostics", cleared);
                }
            }
            "textDocument/didSave" => {
                self.workspace.notice(&from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri);
            }
            "workspace/didChangeWatchedFiles" => {
                let changes = from_value::<DidChangeWatchedFilesParams>(params)?.changes;
                changes.iter().for_each(|change| self.workspace.notice(&change.uri));
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        self.publish();
        let result = match method.as_str() {
            _ if self.is_shut_down => {
                return Response::new_err(id, ErrorCode::InvalidRequest as i32, "the server has shut down".into());
            }
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "textDocument/codeAction" => from_value(params).map(|asked: CodeActionParams| {
                let is_wanted = asked.context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QuickFix));
                let fixes = self.workspace.quick_fixes(&asked.text_document.uri, asked.range).filter(|_| is_wanted);
                json!(fixes.unwrap_or_default())
            }),
            "textDocument/hover" => {
                from_value(params).map(|HoverParams { text_document_position_params: at, .. }| {
                    json!(self.workspace.hover(&at.text_document.uri, at.position))
                })
            }
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, "unknown method".into()),
        };
        match result {
            Ok(value) => Response::new_ok(id, value),
            Err(_) => Response::new_err(id, ErrorCode::InvalidParams as i32, "malformed parameters".into()),
        }
    }

    fn publish(&mut self) {
        let stale = self.workspace.roots.iter_mut().filter(|root| root.is_stale && !self.is_shut_down);
        for (news, trouble) in stale.map(|root| root.refresh(self.organisation)).collect::<Vec<_>>() {
            news.into_iter().for_each(|file| self.notify("textDocument/publishDiagnostics", file));
            if let Some(error) = trouble {
                self.notify("window/showMessage", editor::complaint(&error));
            }
        }
    }

    fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the end of its input stops the server.
        let _ = self.connection.sender.send(message.into());
    }
}
