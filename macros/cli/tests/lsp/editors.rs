//! Editors that watch no files, spell URIs in their own way, or support little.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::Client;

const ROOT: &str = "include = ['targets.toml']\n[attributes.Width]\ndoc = 'Lanes.'\ntype = 'u8'\n\
                    [attributes.Depth]\ntype = 'u8'\n";
const TARGETS: &str = "[targets.big.values]\nWidth = 16\n";
const FILES: [(&str, &str); 2] = [("root.toml", ROOT), ("targets.toml", TARGETS)];

#[test]
fn a_closed_file_is_read_as_it_is_now() {
    let mut client = Client::start(&FILES, Value::Null);
    client.edit("root.toml", ROOT);
    assert!(client.diagnostics().is_empty());
    let mut save = |name: &str, text: &str| {
        fs::write(client.folder().join(name), text).unwrap();
        client.texts.insert(name.into(), text.into());
    };
    save("targets.toml", "[targets.big.values]\nDepth = 3\nWidth = 16\n");
    save("other.toml", "include = ['root.toml']\npresets.wide.values.Width = 32\n");
    let context = json!({ "context": { "includeDeclaration": false } });
    let uses = client.ask("references", "root.toml", "attributes.Wi", context).unwrap();
    assert_eq!(uses[0]["range"]["start"]["line"], 2);

    let edit = client.ask("rename", "root.toml", "attributes.Wi", json!({ "newName": "Lanes" }));
    client.apply(&edit.unwrap());
    assert_eq!(client.texts["targets.toml"], "[targets.big.values]\nDepth = 3\nLanes = 16\n");
    assert!(client.texts["other.toml"].contains("values.Lanes = 32"));
}

#[test]
fn rename_follows_a_name_into_the_edits_of_a_list() {
    let text = "properties.F.members = { a = {}, b.implies = ['a'], c.implies = ['a'] }\n\
                extend.properties.F.members = { b.implies = ['-a'], c.implies = ['+a'] }\n";
    let mut client = Client::start(&[("r.toml", text)], Value::Null);
    let edit = client.ask("rename", "r.toml", "{ a", json!({ "newName": "x++" })).unwrap();
    client.apply(&edit);
    assert_eq!(client.texts["r.toml"], text.replace("a'", "x++'").replace("{ a", "{ \"x++\""));
}

#[cfg(unix)]
#[test]
fn uris_keep_the_links_and_the_brackets_of_the_workspace() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("real")).unwrap();
    std::os::unix::fs::symlink("real", folder.path().join("gpu[ü]")).unwrap();
    let [root, targets] = ["gpu[ü]/root.toml", "gpu[ü]/targets.toml"];
    let files = [(root, ROOT), (targets, TARGETS)];
    let mut client = Client::start_in(folder, "gpu[ü]", &files, Value::Null, json!({}));
    client.edit(targets, &format!("{TARGETS}Dpeth = 1\n"));
    assert_eq!(client.diagnostics(), ["gpu[ü]/targets.toml unknown-name Dpeth"]);
    for is_open in [false, true, false] {
        if is_open {
            client.edit(root, ROOT);
        } else {
            let document = json!({ "textDocument": { "uri": client.uri(root) } });
            client.notify("textDocument/didClose", document);
        }
        let found = client.ask("definition", targets, "Wi", json!({})).unwrap();
        assert_eq!(found["uri"], client.uri(root));
    }
}

#[test]
fn a_client_gets_only_what_it_supports() {
    let capabilities = json!({ "workspace": { "applyEdit": true } });
    let mut client =
        Client::start_in(TempDir::new().unwrap(), "", &FILES, Value::Null, capabilities);
    assert!(client.offers["renameProvider"] == true && client.offers["codeActionProvider"] == true);
    let hover = client.ask("hover", "root.toml", "attributes.Wi", json!({})).unwrap();
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with("attribute `Width`"));

    client.edit("targets.toml", &TARGETS.replace("Width", "Widht"));
    let context = json!({ "context": { "diagnostics": [] } });
    let command = client.ask("codeAction", "targets.toml", "Wi", context).unwrap()[0].take();
    assert!(command["command"].is_string() && command.get("edit").is_none(), "{command}");
    client.request("workspace/executeCommand", command).unwrap();
    assert_eq!(client.texts["targets.toml"], TARGETS);
}

#[test]
fn hover_shows_a_definition_as_it_is_while_another_file_is_broken() {
    let mut client = Client::start(&FILES, Value::Null);
    assert!(client.diagnostics().is_empty());
    client.edit("targets.toml", "[targets.big");
    let text =
        ROOT.replace("'Lanes.'", "'Threads.'\nmax = 64") + "[extend.attributes.Width]\nmin = 2\n";
    client.edit("root.toml", &text);
    let hover = client.ask("hover", "root.toml", "attributes.Wi", json!({})).unwrap();
    let page = hover["contents"]["value"].as_str().unwrap();
    assert!(page.contains("Threads.\n\n  max = 64\n  type = 'u8'\n  extend: min = 2\n"), "{page}");
}
