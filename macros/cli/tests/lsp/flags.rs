//! The keys of command-line flags.

use attrium_codegen::keys::Key;
use serde_json::{Value, json};

use crate::client::Client;

const REGISTRY: &str = r#"[attributes]
Goal = { type = "Aim", group = "Code size", flags = [{ flag = "-Os", value = "size" }] }
[enums.Aim.members]
speed = {}
size = {}
[flags]
response_files = "gnu"
groups."Code size" = [{ flag = "--{name}={}", hidden = true }]
"#;

#[test]
fn the_keys_of_flags_are_completed_and_explained() {
    let mut client = Client::start(&[("a.toml", REGISTRY)], Value::Null);
    for (marker, offer) in [
        ("-Os\", va", "value"),
        ("value = \"s", "speed"),
        ("\nresp", "ignore"),
        ("files = \"", "lines"),
        ("groups.", "\"Code size\""),
        (", hid", "deprecated"),
    ] {
        let offers = client.ask("completion", "a.toml", marker, json!({})).unwrap();
        let mut offered = offers.as_array().unwrap().iter();
        assert!(offered.any(|it| it["textEdit"]["newText"] == offer), "{marker}: {offers}");
    }
    for (marker, key) in
        [("-Os\", va", Key::FixedValue), ("\nresp", Key::ResponseFiles), (", hid", Key::Hidden)]
    {
        let hover = client.ask("hover", "a.toml", marker, json!({})).unwrap();
        assert_eq!(hover["contents"]["value"], key.doc());
    }
}

#[test]
fn renaming_a_member_changes_a_flags_value() {
    let mut client = Client::start(&[("a.toml", REGISTRY)], Value::Null);
    let edit = client.ask("rename", "a.toml", "\nsi", json!({ "newName": "small" })).unwrap();
    client.apply(&edit);
    assert!(client.texts.values().any(|text| text.contains("value = \"small\"")));
}
