//! The language server: diagnostics, definitions, hovers and formatting, on standard input and
//! output.

#![allow(clippy::mutable_key_type, reason = "a `Uri` is ordered by its text, which never changes")]

mod diagnostics;
mod hover;
mod names;
mod places;
mod spellings;
mod transport;
mod workspace;

use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{ErrorCode, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Initialized, LogMessage, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{
    Formatting, GotoDefinition, HoverRequest, Initialize, RegisterCapability, Request as _,
    Shutdown,
};
use lsp_types::{
    Diagnostic, GotoDefinitionResponse, LogMessageParams, MessageType, PublishDiagnosticsParams,
    Uri,
};
use serde::Serialize;
use serde_json::{Value, from_value, json};

use spellings::Spellings;
use workspace::Workspace;

/// Files are checked once the keys have been still for this long.
const PAUSE: Duration = Duration::from_millis(30);

/// Answers an editor on standard input and output until it leaves, by the Language Server Protocol.
/// Gives whether it asked for a shutdown first.
///
/// ```no_run
/// let was_shut_down = puzzengine::serve_editor()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve_editor() -> io::Result<bool> {
    let (mut server, messages) = (Server::default(), transport::listen());
    loop {
        let pause = if server.is_stale { PAUSE } else { Duration::MAX };
        match messages.recv_timeout(pause) {
            Ok(Ok(message)) if message["method"] == Exit::METHOD => break,
            Ok(Ok(message)) => server.receive(message)?,
            Ok(Err(error)) => server.reject(&Value::Null, ErrorCode::ParseError, &error)?,
            Err(RecvTimeoutError::Timeout) => server.publish()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    server.publish()?;
    Ok(server.phase == Phase::ShutDown)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    New,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    /// Whether the editor can be asked to tell of changes on the disk.
    can_watch: bool,
    spellings: Spellings,
    workspace: Workspace,
    /// What the editor shows.
    published: BTreeMap<Uri, Vec<Diagnostic>>,
    /// Whether anything has changed since then.
    is_stale: bool,
}

impl Server {
    fn receive(&mut self, mut message: Value) -> io::Result<()> {
        let has = |field: &str| message.get(field).is_some();
        if !has("method") && (has("result") || has("error")) {
            return Ok(());
        }
        let id = message.get("id").cloned();
        if let Some(params) = message.get_mut("params") {
            self.spellings.escape(params);
        }
        let handled = match &id {
            Some(_) => from_value(message).map(|request| self.request(request)),
            None => from_value(message).map(|notification| self.notification(notification)),
        };
        handled.unwrap_or_else(|error| {
            self.reject(&id.unwrap_or_default(), ErrorCode::InvalidRequest, &error)
        })
    }

    fn request(&mut self, request: Request) -> io::Result<()> {
        self.publish()?;
        let response = match (self.phase, request.method.as_str()) {
            (Phase::New, Initialize::METHOD) => self.initialize(request),
            (Phase::New, _) => {
                refuse(request, ErrorCode::ServerNotInitialized, "send `initialize` first")
            }
            (Phase::Running, Initialize::METHOD) => {
                refuse(request, ErrorCode::InvalidRequest, "the server is running")
            }
            (Phase::Running, Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Response::new_ok(request.id, ())
            }
            (Phase::Running, _) => self.answer(request),
            (Phase::ShutDown, _) => {
                refuse(request, ErrorCode::InvalidRequest, "the server is shut down")
            }
        };
        self.send(response)
    }

    fn notification(&mut self, notification: Notification) -> io::Result<()> {
        let method = notification.method.clone();
        if self.phase != Phase::Running {
            return Ok(());
        }
        if method == Initialized::METHOD && std::mem::take(&mut self.can_watch) {
            let registrations = json!({ "registrations": [{
                "id": "includes",
                "method": DidChangeWatchedFiles::METHOD,
                "registerOptions": { "watchers": [{ "globPattern": "**/*.{puz,tws,def,ksolve,json}" }] },
            }] });
            return self.send(Request::new(
                0.into(),
                RegisterCapability::METHOD.into(),
                registrations,
            ));
        }
        // A faulty notification cannot be answered, so it goes to the editor's log.
        self.take_note(notification).or_else(|error| {
            let message = format!("cannot read `{method}`: {error}");
            let params = LogMessageParams { typ: MessageType::ERROR, message };
            self.send(Notification::new(LogMessage::METHOD.into(), params))
        })
    }

    fn initialize(&mut self, Request { id, params: editor, .. }: Request) -> Response {
        let watching = &editor["capabilities"]["workspace"]["didChangeWatchedFiles"];
        (self.phase, self.can_watch) = (Phase::Running, watching["dynamicRegistration"] == true);
        let server = json!({
            "serverInfo": { "name": "puzzengine", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": {
                    "openClose": true,
                    "change": lsp_types::TextDocumentSyncKind::FULL,
                    "save": true,
                },
                "definitionProvider": true,
                "hoverProvider": true,
                "documentFormattingProvider": true,
            },
        });
        Response::new_ok(id, server)
    }

    fn send(&self, message: impl Serialize) -> io::Result<()> {
        let mut message = serde_json::to_value(message)?;
        self.spellings.restore(&mut message);
        transport::write(message)
    }

    /// Answers what is no request. Its `id` is null if it has none, which a [`Response`] cannot
    /// say.
    fn reject(&self, id: &Value, code: ErrorCode, why: &serde_json::Error) -> io::Result<()> {
        let message = format!("cannot read the message: {why}");
        self.send(json!({ "id": id, "error": { "code": code as i32, "message": message } }))
    }

    fn take_note(
        &mut self,
        Notification { method, params }: Notification,
    ) -> serde_json::Result<()> {
        match method.as_str() {
            DidOpenTextDocument::METHOD => {
                let file =
                    from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.open(file.uri, file.version, file.text);
            }
            DidChangeTextDocument::METHOD => {
                let change: lsp_types::DidChangeTextDocumentParams = from_value(params)?;
                self.workspace.change(change.text_document, change.content_changes);
            }
            DidCloseTextDocument::METHOD => {
                let closed: lsp_types::DidCloseTextDocumentParams = from_value(params)?;
                self.workspace.close(&closed.text_document.uri);
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {}
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    fn answer(&self, request: Request) -> Response {
        let (workspace, params) = (&self.workspace, &request.params);
        let result = match request.method.as_str() {
            HoverRequest::METHOD => reply::<HoverRequest>(params, |asked| {
                hover::hover(workspace, &asked.text_document_position_params)
            }),
            GotoDefinition::METHOD => reply::<GotoDefinition>(params, |asked| {
                let found = names::definition(workspace, &asked.text_document_position_params);
                found.map(GotoDefinitionResponse::Scalar)
            }),
            Formatting::METHOD => {
                reply::<Formatting>(params, |asked| workspace.format(&asked.text_document.uri))
            }
            _ => return refuse(request, ErrorCode::MethodNotFound, "unknown method"),
        };
        match result {
            Ok(result) => Response::new_ok(request.id, result),
            Err(error) => refuse(request, ErrorCode::InvalidParams, &error.to_string()),
        }
    }

    /// Checks every open file, since any may include the one that changed.
    fn publish(&mut self) -> io::Result<()> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        self.workspace.survey();
        let fresh = diagnostics::by_file(&self.workspace);
        let old = std::mem::replace(&mut self.published, fresh.clone());
        let gone = old.into_keys().filter(|uri| !self.published.contains_key(uri));
        for (uri, diagnostics) in gone.map(|uri| (uri, Vec::new())).chain(fresh) {
            let version = self.workspace.version(&uri);
            let params = PublishDiagnosticsParams { uri, diagnostics, version };
            let notification = Notification::new(PublishDiagnostics::METHOD.into(), params);
            self.send(notification)?;
        }
        Ok(())
    }
}

fn reply<R: lsp_types::request::Request>(
    params: &Value,
    answer: impl FnOnce(R::Params) -> R::Result,
) -> serde_json::Result<Value> {
    serde_json::to_value(answer(from_value(params.clone())?))
}

fn refuse(request: Request, code: ErrorCode, why: &str) -> Response {
    Response::new_err(request.id, code as i32, format!("{}: {why}", request.method))
}
