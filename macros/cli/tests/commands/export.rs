use expect_test::expect_file;
use serde_json::{Value, json};

use crate::folder::Folder;

fn export(registry: &str) -> Value {
    serde_json::from_str(&Folder::with("a.toml", registry).output("export a.toml")).unwrap()
}

/// The expected file may gain keys, and must never lose or change one.
#[test]
fn every_key() {
    let text = Folder::with("a.toml", include_str!("export.toml")).output("export a.toml");
    assert!(text.starts_with("{\n  \"export\": 1,\n"), "{text}");
    // A definition to a line keeps the file short.
    let mut lines = String::new();
    for line in text.lines() {
        let content = line.trim_start();
        if line.len() - content.len() <= 2 || content == "{" {
            lines += "\n";
            lines += line;
        } else {
            lines += " ";
            lines += content;
        }
    }
    expect_file!["expected/export.json"].assert_eq(&format!("{}\n", lines.trim_start()));
}

#[test]
fn integers_of_64_bits_are_exact() {
    let export = export(
        "attributes.U = { type = 'u64', default = 18446744073709551615, min = 9007199254740993 }
         attributes.I = { type = 'i64[]', default = [-9223372036854775808] }
         enums.E.members.a.code = -9223372036854775807
         targets.t.values.U = 18446744073709551614",
    );
    assert_eq!(export["attributes"][0]["default"], u64::MAX);
    assert_eq!(export["attributes"][0]["min"], (1_u64 << 53) + 1);
    assert_eq!(export["enums"][0]["members"][0]["code"], i64::MIN + 1);
    assert_eq!(export["targets"][0]["values"], json!({ "U": u64::MAX - 1, "I": [i64::MIN] }));
}

#[test]
fn each_type_has_its_kind() {
    for (ty, kind, item_type, default) in [
        ("i8", "integer", None, json!(0)),
        ("string", "string", None, json!("")),
        ("string[]", "string_list", Some("string"), json!([])),
        ("E", "enum", None, json!("a")),
        ("S", "enum", None, json!("b")),
        ("S[]", "enum_list", Some("S"), json!([])),
    ] {
        let export = export(&format!(
            "enums.E = {{ members = {{ a = '', b = '' }}, subsets.S.members = ['b'] }}
             attributes.A.type = '{ty}'"
        ));
        let found = ["type", "kind", "item_type", "default"].map(|it| &export["attributes"][0][it]);
        assert_eq!(json!(found), json!([ty, kind, item_type, default]));
    }
}

#[test]
fn an_attribute_has_its_row_unless_it_is_a_column() {
    let export = export(
        "columns.attributes = 'row'
         scopes = { main = {}, row = {} }
         attributes.A = { scope = 'main', type = 'bool', columns.Flag = '-a' }
         attributes.Flag = { scope = 'row', type = 'string' }",
    );
    assert_eq!(export["column_scopes"]["attributes"], "row");
    assert_eq!(export["attributes"][0]["columns"], json!({ "Flag": "-a" }));
    assert_eq!(export["attributes"][1]["columns"], json!({}));
}

#[test]
fn an_export_past_the_limit_is_refused() {
    let mut registry =
        format!("attributes.A = {{ type = 'string', default = '{}' }}\n", "a".repeat(1 << 20));
    for number in 0..256 {
        registry += &format!("targets.t{number} = {{}}\n");
    }
    Folder::with("a.toml", registry).refuses("export a.toml", 1, "over the limit of 256 MiB");
}
