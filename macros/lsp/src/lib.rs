//! A language server for the TOML files of registries.
//!
//! The server has no checker of its own. The `workspace` runs the same analysis as `attrium check`
//! on each registry that `discovery` finds, with the editor's open `documents` in front of the
//! files on disk. Diagnostics come straight from that analysis. `occurrences` maps each place in the
//! text to the definition that it names, which serves hover, references and renaming. Completion
//! must work on text that is half typed, so it uses the `scanner` to find the keys that lead to the
//! cursor, and the table of keys to say what may stand there.
//!
//! This crate is internal, and any release may change it. The `attrium` command is its interface.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "only attrium's own crates use these items")]

mod client;
mod completion;
mod diagnostics;
mod discovery;
mod documents;
mod hover;
mod key_paths;
mod navigation;
mod occurrences;
mod scanner;
mod spellings;
mod transport;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notifications, Notification as _};
use lsp_types::request::{self as requests, Request as _};
use lsp_types::*;
use serde_json::{Value, json};

use self::client::{APPLY_FIX, Client};
use self::navigation::RenameError;
use self::spellings::Spellings;
use self::workspace::Workspace;

#[derive(Debug, thiserror::Error)]
#[error("the client left without a `shutdown` request")]
pub struct NoShutdown;

/// Why a request has no result.
type Refusal = (ErrorCode, String);

#[derive(Default)]
struct Server {
    workspace: Option<Workspace>,
    spellings: Spellings,
    /// How many requests the server has sent.
    requests: i32,
    is_shut_down: bool,
}

/// Serves the client on standard input and output, until it leaves.
pub fn serve() -> Result<(), NoShutdown> {
    let (messages, mut server) = (transport::incoming(), Server::default());
    loop {
        // Edits that have piled up are checked once.
        let next = messages.try_recv().or_else(|_| {
            server.guarded(Server::refresh);
            messages.recv()
        });
        match next {
            Ok(Message::Request(request)) => {
                let id = request.id.clone();
                server.spellings.learn(&request.params);
                let failed =
                    || Err((ErrorCode::InternalError, "attrium failed on this request".into()));
                transport::send(
                    match server.guarded(|server| server.answer(request)).unwrap_or_else(failed) {
                        Ok(mut result) => {
                            server.spellings.restore(&mut result);
                            Response::new_ok(id, result)
                        }
                        Err((code, message)) => Response::new_err(id, code as i32, message),
                    },
                );
            }
            Ok(Message::Notification(it)) if it.method != notifications::Exit::METHOD => {
                server.spellings.learn(&it.params);
                if let Some(Err(error)) = server.guarded(|server| server.take_in(it)) {
                    transport::log(&format!("a notification is ignored: {error}"));
                }
            }
            Ok(Message::Response(_)) => {}
            _ if server.is_shut_down => return Ok(()),
            _ => return Err(NoShutdown),
        }
    }
}

fn call<R: requests::Request>(
    params: Value,
    handler: impl FnOnce(R::Params) -> Result<R::Result, RenameError>,
) -> Result<Value, Refusal> {
    let params = serde_json::from_value(params)
        .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    handler(params)
        .map(|result| json!(result))
        .map_err(|why| (ErrorCode::RequestFailed, why.to_string()))
}

impl Server {
    /// A bug in one feature should not take the others from the editor.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).ok()
    }

    fn refresh(&mut self) {
        if let Some(workspace) = &mut self.workspace {
            workspace.refresh();
            for params in workspace.changed_diagnostics() {
                let mut params = json!(params);
                self.spellings.restore(&mut params);
                transport::send(Notification::new(
                    notifications::PublishDiagnostics::METHOD.into(),
                    params,
                ));
            }
        }
    }

    fn answer(&mut self, Request { method, params, .. }: Request) -> Result<Value, Refusal> {
        use requests::*;
        if method == Initialize::METHOD {
            return call::<Initialize>(params, |params| Ok(self.initialize(params)));
        }
        match &mut self.workspace {
            // A rename must reach every use, even in a registry that has only just appeared on disk.
            Some(workspace) if method == Rename::METHOD => workspace.rescan(),
            Some(workspace) => workspace.notice_changes_on_disk(),
            None => {}
        }
        self.refresh();
        let Some(workspace) = &self.workspace else {
            return Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into()));
        };
        match &*method {
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server has been shut down".into()))
            }
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            Completion::METHOD => call::<Completion>(params, |it| {
                Ok(workspace.complete(&it.text_document_position).map(Into::into))
            }),
            HoverRequest::METHOD => call::<HoverRequest>(params, |it| {
                Ok(workspace.hover(&it.text_document_position_params))
            }),
            GotoDefinition::METHOD => call::<GotoDefinition>(params, |it| {
                Ok(workspace.definition(&it.text_document_position_params).map(Into::into))
            }),
            References::METHOD => call::<References>(params, |it| {
                Ok(Some(
                    workspace
                        .references(&it.text_document_position, it.context.include_declaration),
                ))
            }),
            PrepareRenameRequest::METHOD => {
                call::<PrepareRenameRequest>(params, |it| workspace.prepare_rename(&it))
            }
            Rename::METHOD => call::<Rename>(params, |it| {
                workspace.rename(&it.text_document_position, &it.new_name).map(Some)
            }),
            DocumentSymbolRequest::METHOD => call::<DocumentSymbolRequest>(params, |it| {
                Ok(Some(workspace.symbols(Some(&it.text_document.uri), "").into()))
            }),
            WorkspaceSymbolRequest::METHOD => call::<WorkspaceSymbolRequest>(params, |it| {
                Ok(Some(WorkspaceSymbolResponse::Flat(workspace.symbols(None, &it.query))))
            }),
            CodeActionRequest::METHOD => call::<CodeActionRequest>(params, |it| {
                Ok(Some(workspace.quick_fixes(&it.text_document.uri, it.range)))
            }),
            ExecuteCommand::METHOD if params["command"] == APPLY_FIX => {
                self.ask(ApplyWorkspaceEdit::METHOD, json!({ "edit": params["arguments"][0] }));
                Ok(Value::Null)
            }
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        }
    }

    /// Sends a request whose answer makes no difference to the server.
    fn ask(&mut self, method: &str, params: Value) {
        transport::send(Request::new(self.requests.into(), method.into(), params));
        self.requests += 1;
    }

    fn initialize(&mut self, params: InitializeParams) -> InitializeResult {
        #[allow(deprecated, reason = "older clients give only this")]
        let root = params.root_uri;
        let folders = params
            .workspace_folders
            .map_or(Vec::from_iter(root), |all| all.into_iter().map(|it| it.uri).collect());
        let (mut workspace, client) = (Workspace::default(), Client::new(&params.capabilities));
        workspace.client = client;
        workspace.change_folders(&folders, &[]);
        workspace.configure(&params.initialization_options.unwrap_or_default());
        self.workspace = Some(workspace);

        InitializeResult {
            capabilities: client.server_capabilities(),
            server_info: Some(ServerInfo {
                name: "attrium".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        }
    }

    fn take_in(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        use notifications::*;
        use serde_json::from_value;
        let Some(workspace) = &mut self.workspace else { return Ok(()) };
        match &*method {
            Initialized::METHOD if workspace.client.watches_files => {
                let options = json!({ "watchers": [{ "globPattern": "**/*.toml" }] });
                let registration = json!({
                    "id": "toml",
                    "method": DidChangeWatchedFiles::METHOD,
                    "registerOptions": options,
                });
                let params = json!({ "registrations": [registration] });
                self.ask(requests::RegisterCapability::METHOD, params);
            }
            DidOpenTextDocument::METHOD => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                workspace.edit(&document.uri, Some((document.text, document.version)));
            }
            DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } =
                    from_value(params)?;
                if let Some(change) = content_changes.pop().filter(|change| change.range.is_none())
                {
                    workspace.edit(&text_document.uri, Some((change.text, text_document.version)));
                }
            }
            DidCloseTextDocument::METHOD => workspace
                .edit(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri, None),
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => workspace.rescan(),
            DidChangeConfiguration::METHOD => workspace.configure(&params["settings"]),
            DidChangeWorkspaceFolders::METHOD => {
                let event = from_value::<DidChangeWorkspaceFoldersParams>(params)?.event;
                let [added, removed] = [event.added, event.removed]
                    .map(|all| Vec::from_iter(all.into_iter().map(|it| it.uri)));
                workspace.change_folders(&added, &removed);
            }
            _ => {}
        }
        Ok(())
    }
}
