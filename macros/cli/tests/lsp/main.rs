//! `attrium lsp`, driven as an editor drives it.

mod client;
mod editors;
mod flags;

use std::process::Command;

use attrium_codegen::keys::Key;
use client::Client;
use serde_json::{Value, json};

const ROOT: &str = "include = ['parts/base.toml', 'parts/chips.toml']\n";

const BASE: &str = r#"[attributes]
Features = { type = "Feature" }
Simd = { type = "u8", one_of = [8, 16], default = 8, doc = "Lanes 😀", aliases = ["Lanes"] }
Opt = { type = "Level" }
[enums.Level.members]
O0 = {}
O2 = {}
[properties.Feature]
doc = "What a chip has."
[properties.Feature.members]
int64 = {}
atomics = { implies = ["int64"] }
[rules]
wide = { doc = "😀", check = 'Simd < 16 || Features.has("int64")' }
escaped = { check = "Lanes > 0 && Simd > 0 || Features.has(\"int64\")" }
[passes]
first = {}
second = {}
[pipelines]
all = { steps = ["first", { pass = "second", after = ["first"] }] }
"#;

const CHIPS: &str = r#"[targets.small]
[targets.small.values]
Features = ["+int64"]
[targets.big]
inherits = "small"
values = { Simd = 16 }
"#;

const FILES: [(&str, &str); 5] = [
    ("registry.toml", ROOT),
    ("parts/base.toml", BASE),
    ("parts/chips.toml", CHIPS),
    ("Cargo.toml", "[package]\nname = 'x'\n[dependencies]\n"),
    ("linter.toml", "include = ['src/*']\n[rules.length]\nmax = 3\n"),
];

fn start() -> Client {
    Client::start(&FILES, Value::Null)
}

#[test]
fn an_unsaved_edit_shows_its_faults_in_every_file_and_other_toml_has_none() {
    let mut client = start();
    client.edit("Cargo.toml", "[package");
    client.edit("parts/chips.toml", CHIPS);
    assert_eq!(client.diagnostics(), [""; 0]);
    client.edit("parts/base.toml", &BASE.replace("one_of = [8, 16]", "max = 8"));
    assert_eq!(client.diagnostics(), ["parts/chips.toml invalid-value 16"]);
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("parts/base.toml") } }),
    );
    assert_eq!(client.diagnostics(), [""; 0]);
}

#[test]
fn a_file_that_is_not_open_is_checked_when_it_changes_on_disk() {
    let mut client = Client::start(&[("a.toml", "attributes.A.type = 'u9'")], Value::Null);
    assert_eq!(client.diagnostics(), ["a.toml unknown-name 'u9'"]);
    std::fs::remove_file(client.folder().join("a.toml")).unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(client.diagnostics(), [""; 0]);
}

#[test]
fn a_setting_names_the_roots() {
    let mut client = Client::start(&FILES, json!({ "roots": ["parts/chips.toml"] }));
    assert!(client.diagnostics().contains(&"parts/chips.toml unknown-name Simd".into()));
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "attrium": { "roots": [] } } }),
    );
    assert_eq!(client.diagnostics(), [""; 0]);
}

#[test]
fn positions_count_utf16_with_crlf_and_a_byte_order_mark() {
    let mut client = start();
    let text = format!(
        "\u{feff}scopes.attr = {{ doc = '😀', dock = 1 }}\n{}",
        BASE.replace("'Simd <", "'Simdd <")
    );
    client.edit("parts/base.toml", &text.replace('\n', "\r\n"));
    assert_eq!(
        client.diagnostics(),
        ["parts/base.toml unknown-key dock", "parts/base.toml unknown-name Simdd"]
    );
    let actions = client
        .ask("codeAction", "parts/base.toml", "'Simd", json!({ "context": { "diagnostics": [] } }))
        .unwrap();
    client.apply(&actions[0]["edit"]);
    assert_eq!(client.diagnostics(), ["parts/base.toml unknown-key dock"]);
}

#[test]
fn it_completes_what_is_half_typed() {
    let mut client = start();
    for (typed, expected) in [
        ("inh", "inherits"),
        ("[attributes.New]\ntype = ", "\"Level\""),
        ("[attributes.New]\ntype = \"u", "u16[]"),
        ("[targets.new]\ninherits = ['", "small"),
        ("[targets.new.values]\n", "Simd"),
        ("[targets.new.values]\nSimd = ", "16"),
        ("[targets.new]\nvalues = { Features = [\"-int64\", \"+at", "atomics"),
        ("[extend.targets.", "big"),
        ("[rules.new]\ncheck = 'Simd > 1 && Fe", "Features"),
        ("[rules.new]\ncheck = 'Features.", "has"),
        ("[rules.new]\ncheck = 'Features.has(\"", "int64"),
        ("[rules.new]\ncheck = \"Opt != \\\"O", "O2"),
        ("[forces.new]\nwhen = 'Fe", "Features"),
        ("[forces.new.values]\n", "Simd"),
        ("[pipelines.new]\nsteps = [\n  { pass = 'first', wh", "when"),
    ] {
        let text = format!("{CHIPS}{typed}");
        client.edit("parts/chips.toml", &text);
        let items = client.ask("completion", "parts/chips.toml", &text, json!({})).unwrap();
        let item =
            items.as_array().unwrap().iter().find(|it| it["textEdit"]["newText"] == expected);
        let span = client.span("parts/chips.toml", &item.expect(typed)["textEdit"]["range"]);
        assert!(span.end == text.len() && expected.starts_with(&text[span.clone()]), "{typed}");
        assert!(!text[..span.start].ends_with(char::is_alphanumeric), "{typed}");
    }
}

#[test]
fn hover_shows_a_targets_values_unless_the_registry_has_an_error() {
    let mut client = start();
    let hover = |client: &mut Client| {
        let hover = client.ask("hover", "parts/chips.toml", "targets.bi", json!({})).unwrap();
        hover["contents"]["value"].to_string()
    };
    let page = hover(&mut client);
    assert!(page.contains("+int64") && page.contains("8 -> 16"), "{page}");
    client.edit("parts/chips.toml", &CHIPS.replace("16", "17"));
    let page = hover(&mut client);
    assert!(page.contains("= 17") && page.contains("has errors") && !page.contains("16"), "{page}");
}

#[test]
fn hover_explains_a_key_of_the_format() {
    let mut client = start();
    for (name, marker, key) in
        [("parts/chips.toml", "inher", Key::Inherits), ("parts/base.toml", ", aft", Key::After)]
    {
        let hover = client.ask("hover", name, marker, json!({})).unwrap();
        assert_eq!(hover["contents"]["value"], key.doc());
    }
}

#[test]
fn definitions_references_and_symbols_cross_files_and_enter_expressions() {
    let mut client = start();
    let line = |client: &Client, it: &Value| {
        format!("{}:{}", client.name(it["uri"].as_str().unwrap()), it["range"]["start"]["line"])
    };
    let found = client.ask("definition", "parts/chips.toml", "+int", json!({})).unwrap();
    assert_eq!(line(&client, &found), "parts/base.toml:10");
    let found =
        client.ask("definition", "parts/base.toml", "\"Lanes > 0 && Si", json!({})).unwrap();
    assert_eq!(line(&client, &found), "parts/base.toml:2");
    let found = client
        .ask(
            "references",
            "parts/base.toml",
            "has(\"in",
            json!({ "context": { "includeDeclaration": false } }),
        )
        .unwrap();
    let lines = Vec::from_iter(found.as_array().unwrap().iter().map(|it| line(&client, it)));
    assert_eq!(
        lines,
        ["parts/base.toml:11", "parts/base.toml:13", "parts/base.toml:14", "parts/chips.toml:2"]
    );
    let names = |symbols: Value| {
        Vec::from_iter(symbols.as_array().unwrap().iter().map(|it| it["name"].clone()))
    };
    assert_eq!(
        names(client.ask("documentSymbol", "parts/chips.toml", "", json!({})).unwrap()),
        ["small", "big"]
    );
    assert_eq!(
        names(client.request("workspace/symbol", json!({ "query": "feat" })).unwrap()),
        ["Features", "Feature"]
    );
}

#[test]
fn rename_changes_every_use_in_every_registry_or_refuses() {
    let other = (
        "other.toml",
        "include = ['parts/base.toml']\ntargets.x.values.Simd = 8\n\
         forces.f = { when = '!Features.has(\"int64\")', values.Simd = 8 }\n",
    );
    let mut client = Client::start(&[&FILES[..], &[other]].concat(), Value::Null);
    for (name, marker, old, new) in [
        ("parts/chips.toml", "{ Si", "Simd", "Width"),
        ("parts/chips.toml", "+in", "int64", "i64.v2"),
        ("parts/chips.toml", "\"sm", "small", "tiny"),
        ("parts/base.toml", "\"Featu", "Feature\"", "Unit"),
        ("parts/base.toml", "\nfir", "first", "early"),
    ] {
        let edit = client.ask("rename", name, marker, json!({ "newName": new })).unwrap();
        client.apply(&edit);
        assert_eq!(client.diagnostics(), [""; 0]);
        assert!(client.texts.values().all(|text| !text.contains(old)), "{old}");
    }
    assert!(client.texts["parts/base.toml"].contains("\"Lanes > 0 && Width > 0"));
    let mut refusal = |new| {
        client.ask("rename", "parts/chips.toml", "{ Wi", json!({ "newName": new })).unwrap_err()
    };
    assert!(refusal("a b").contains("not a valid name"));
    assert!(refusal("Opt").contains("would be an error"));
}

#[test]
fn a_member_is_found_and_renamed_in_a_value_that_has_a_fault_or_is_replaced() {
    let mut client = start();
    let replaced = "[targets.old.values]\nFeatures = ['int64']\n\
        [extend.targets.old.values]\nFeatures = []\n";
    let faulty = CHIPS.replace("\"+int64\"", "\"+int64\", \"+typo\"");
    client.edit("parts/chips.toml", &(faulty + replaced));
    let found = client.ask("definition", "parts/chips.toml", "+in", json!({})).unwrap();
    assert_eq!(found["uri"], client.uri("parts/base.toml"));
    let edit = client.ask("rename", "parts/base.toml", "\nint", json!({ "newName": "wide" }));
    client.apply(&edit.unwrap());
    assert!(!client.texts["parts/chips.toml"].contains("int64"));
    assert_eq!(client.diagnostics(), ["parts/chips.toml unknown-name \"+typo\""]);
}

#[test]
fn a_chip_extends_an_imported_table_whose_own_names_are_not_renamed() {
    let chip = "include = ['imported.toml']\n\
        [extend.enums.Unit.members]\nours = {}\nalu = { doc = 'Adds.' }\n";
    let mut client = Client::start(&[("units.def", "UNIT(alu)"), ("chip.toml", chip)], Value::Null);
    let mut import = Command::new(env!("CARGO_BIN_EXE_attrium"));
    import.args("import xmacro units.def --macro UNIT --enum Unit -o imported.toml".split(' '));
    assert!(import.current_dir(client.folder()).status().unwrap().success());
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(client.diagnostics(), [""; 0]);
    for method in ["prepareRename", "rename"] {
        let mut ask = |marker| client.ask(method, "chip.toml", marker, json!({ "newName": "new" }));
        assert!(ask("\nal").unwrap_err().contains("`alu` is imported"));
        assert!(ask("\nou").unwrap().is_object());
    }
}

#[test]
fn no_malformed_message_or_half_typed_file_ends_it() {
    let mut client = start();
    client.send_bytes(b"Content-Length: 3\r\n\r\n{\xff]Content-Length: x\r\n\r\n{}\r\n\r\nstray");
    client.notify("textDocument/didChange", json!(7));
    assert!(client.request("textDocument/hover", json!({})).unwrap_err().contains("missing field"));
    assert!(client.request("unknown", json!({})).unwrap_err().contains("not supported"));
    for (end, _) in BASE.char_indices().step_by(3) {
        client.edit("parts/base.toml", &BASE[..end]);
        for method in ["completion", "hover", "definition", "documentSymbol"] {
            client.ask(method, "parts/base.toml", &BASE[..end], json!({})).unwrap();
        }
    }
    client.edit("parts/base.toml", BASE);
    assert_eq!(client.diagnostics(), [""; 0]);
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_starts_it_with_the_lines_of_the_manual() {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/editors.md"))
            .unwrap();
    let setup = page.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let client = Client::start(
        &[&FILES[..], &[("init.lua", setup), ("test.lua", include_str!("neovim.lua"))]].concat(),
        Value::Null,
    );
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_attrium")).parent().unwrap().to_owned();
    let path = std::env::join_paths(
        [programs].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    let mut neovim = Command::new("nvim");
    neovim.args([
        "--headless",
        "-n",
        "-i",
        "NONE",
        "-u",
        "init.lua",
        "parts/chips.toml",
        "-c",
        "luafile test.lua",
        "-c",
        "if !exists('g:is_typing') | cquit | endif",
    ]);
    let output = neovim
        .current_dir(client.folder())
        .env("PATH", path.unwrap())
        .env("XDG_CACHE_HOME", client.folder())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(
        std::fs::read_to_string(client.folder().join("parts/base.toml"))
            .unwrap()
            .contains("'Width < 16")
    );
}
