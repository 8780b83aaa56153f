//! Sending each URI back just as the editor spelt it.
//!
//! Editors differ in what they escape, and some compare URIs as text. Parsing one loses its spelling,
//! so the spellings are noted as messages come in, and put back as messages go out.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;
use url::Url;

use super::documents::path_of;

#[derive(Default)]
pub(super) struct Spellings(HashMap<PathBuf, String>);

impl Spellings {
    /// Notes the documents and folders that a message names.
    pub(super) fn learn(&mut self, message: &Value) {
        for pointer in ["/rootUri", "/textDocument/uri"] {
            self.note(message.pointer(pointer));
        }
        for pointer in ["/workspaceFolders", "/event/added"] {
            for folder in message.pointer(pointer).and_then(Value::as_array).into_iter().flatten() {
                self.note(folder.get("uri"));
            }
        }
    }

    fn note(&mut self, uri: Option<&Value>) {
        if let Some(text) = uri.and_then(Value::as_str)
            && let Some(path) = Url::parse(text).ok().as_ref().and_then(path_of)
        {
            self.0.insert(path, text.into());
        }
    }

    pub(super) fn restore(&self, message: &mut Value) {
        match message {
            Value::Array(items) => items.iter_mut().for_each(|item| self.restore(item)),
            Value::Object(entries) => {
                for (key, value) in entries {
                    match value {
                        Value::String(uri) if key == "uri" => *uri = self.spelt(uri),
                        // A workspace edit has URIs as its keys.
                        Value::Object(edits) if key == "changes" => {
                            let by_uri = std::mem::take(edits).into_iter();
                            *edits = by_uri.map(|(uri, edits)| (self.spelt(&uri), edits)).collect();
                        }
                        _ => self.restore(value),
                    }
                }
            }
            _ => {}
        }
    }

    /// A file that the editor has never named goes under the spelling of a folder that it has.
    fn spelt(&self, uri: &str) -> String {
        let Some(path) = Url::parse(uri).ok().as_ref().and_then(path_of) else { return uri.into() };
        let escaped = |text: &str| text.replace('[', "%5B").replace(']', "%5D");
        let mut named = path.ancestors().enumerate();
        match named.find_map(|(depth, folder)| Some((depth, self.0.get(folder)?))) {
            Some((0, spelling)) => spelling.clone(),
            Some((depth, folder)) => {
                let above = uri.rsplitn(depth + 1, '/').last().unwrap_or_default();
                folder.strip_suffix('/').unwrap_or(folder).to_owned()
                    + &escaped(&uri[above.len()..])
            }
            None => escaped(uri),
        }
    }
}
