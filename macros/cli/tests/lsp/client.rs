//! An editor, as far as the server can tell.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Client {
    folder: TempDir,
    server: Child,
    output: BufReader<ChildStdout>,
    /// Each file's text as the editor has it, or as it was saved.
    pub(crate) texts: BTreeMap<String, String>,
    /// What was last published for each file.
    diagnostics: BTreeMap<String, Value>,
    /// The capabilities of the server.
    pub(crate) offers: Value,
}

impl Client {
    pub(crate) fn start(files: &[(&str, &str)], options: Value) -> Self {
        let capabilities = json!({ "textDocument": {
            "hover": { "contentFormat": ["markdown", "plaintext"] },
            "rename": { "prepareSupport": true },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
        } });
        Self::start_in(
            TempDir::with_prefix("attrium é ").unwrap(),
            "",
            files,
            options,
            capabilities,
        )
    }

    /// The workspace is the folder `root` within `folder`.
    pub(crate) fn start_in(
        folder: TempDir,
        root: &str,
        files: &[(&str, &str)],
        options: Value,
        capabilities: Value,
    ) -> Self {
        for (name, text) in files {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_attrium"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let texts = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        let mut client = Self {
            folder,
            server,
            output,
            texts,
            diagnostics: BTreeMap::new(),
            offers: Value::Null,
        };
        let params = json!({
            "rootUri": client.uri(root),
            "capabilities": capabilities,
            "initializationOptions": options,
        });
        client.offers = client.request("initialize", params).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder().join(name).display())
            .replace(' ', "%20")
            .replace('é', "%C3%A9")
    }

    pub(crate) fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap().into()
    }

    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match Message::read(&mut self.output).unwrap().expect("the server is running") {
                Message::Notification(Notification { params, .. }) => {
                    self.diagnostics.insert(
                        self.name(params["uri"].as_str().unwrap()),
                        params["diagnostics"].clone(),
                    );
                }
                // The only request that the server makes of this client is to apply an edit.
                Message::Request(Request { params, .. }) => self.apply(&params["edit"]),
                response => {
                    let response = json!(response);
                    return response["error"]["message"]
                        .as_str()
                        .map_or(Ok(response["result"].clone()), |why| Err(why.into()));
                }
            }
        }
    }

    /// Gives a file a text that is not saved.
    pub(crate) fn edit(&mut self, name: &str, text: &str) {
        let before = &self.texts[name];
        let document =
            json!({ "uri": self.uri(name), "languageId": "toml", "version": 1, "text": before });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.texts.insert(name.into(), text.into());
    }

    /// Each as its file, its code and the text that it marks.
    pub(crate) fn diagnostics(&mut self) -> Vec<String> {
        self.request("workspace/symbol", json!({ "query": "" })).unwrap();
        let mut all = Vec::new();
        for (name, diagnostics) in &self.diagnostics {
            for it in diagnostics.as_array().unwrap() {
                all.push(format!(
                    "{name} {} {}",
                    it["code"].as_str().unwrap(),
                    &self.texts[name][self.span(name, &it["range"])]
                ));
            }
        }
        all
    }

    pub(crate) fn span(&self, name: &str, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let mut lines = self.texts[name].split_inclusive('\n');
            let start: usize = lines
                .by_ref()
                .take(position["line"].as_u64().unwrap() as usize)
                .map(str::len)
                .sum();
            let units = lines
                .next()
                .unwrap_or_default()
                .encode_utf16()
                .take(position["character"].as_u64().unwrap() as usize);
            start + String::from_utf16(&Vec::from_iter(units)).unwrap().len()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// Asks about the place just after the first `marker` in a file.
    pub(crate) fn ask(
        &mut self,
        method: &str,
        name: &str,
        marker: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        let before = &self.texts[name][..self.texts[name].find(marker).unwrap() + marker.len()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] =
            json!({ "line": before.matches('\n').count(), "character": character });
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), params)
    }

    pub(crate) fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name(uri);
            let mut text = self.texts[&name].clone();
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(
                    self.span(&name, &edit["range"]),
                    edit["newText"].as_str().unwrap(),
                );
            }
            self.edit(&name, &text);
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if std::thread::panicking() {
            _ = self.server.kill();
        } else {
            self.request("shutdown", Value::Null).unwrap();
            self.notify("exit", Value::Null);
        }
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}
