//! `attrium lsp`, as an editor waits for it.

use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::cost::ROUNDS;
use crate::table::scratch;
use crate::{Table, command, seeded};

pub fn diagnostics(table: &mut Table) {
    let work = "`lsp`, from an edit to its diagnostics, with 1,000 attributes";
    if !table.wants(work) {
        return;
    }
    let (file, text) = (scratch().join("edited.toml"), seeded::compiler());
    std::fs::create_dir_all(scratch()).unwrap();
    std::fs::write(&file, &text).unwrap();
    table.compare(work, after_an_edit(&text), "`check`", command::cost("check", &file).seconds);
}

/// Seconds for the fastest of some edits that each mend a fault, so that every check runs.
fn after_an_edit(text: &str) -> f64 {
    let mut command = Command::new(command::installed());
    let mut server =
        command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let mut send = |message: Message| message.write(&mut input).unwrap();
    let notification = |method: &str, params| Notification::new(method.into(), params).into();
    let mut next_has_error = || loop {
        if let Message::Notification(it) = Message::read(&mut output).unwrap().unwrap() {
            let all = it.params["diagnostics"].as_array().unwrap();
            return all.iter().any(|it| it["severity"] == 1);
        }
    };

    send(Request::new(1.into(), "initialize".into(), json!({ "capabilities": {} })).into());
    send(notification("initialized", json!({})));
    // The server takes an open file's text from the editor, so this one need not exist.
    let uri = "file:///unsaved/registry.toml";
    let document = json!({ "uri": uri, "languageId": "toml", "version": 0, "text": text });
    send(notification("textDocument/didOpen", json!({ "textDocument": document })));
    assert!(!next_has_error());

    let faulty = format!("{text}[attributes.Edited]\ntype = 'u9'\n");
    let (mut best, mut version) = (f64::MAX, 0);
    for _ in 0..ROUNDS {
        for (text, is_faulty) in [(&*faulty, true), (text, false)] {
            version += 1;
            let document = json!({ "uri": uri, "version": version });
            let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            let start = Instant::now();
            send(notification("textDocument/didChange", params));
            assert_eq!(next_has_error(), is_faulty);
            if !is_faulty {
                best = best.min(start.elapsed().as_secs_f64());
            }
        }
    }
    send(Request::new(2.into(), "shutdown".into(), ()).into());
    send(notification("exit", json!(null)));
    assert!(server.wait().unwrap().success());
    best
}
