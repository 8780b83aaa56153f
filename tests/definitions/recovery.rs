//! One fault hides no other, and draws no false second one.

use std::path::Path;

use attrium_solve::analyze;

use crate::folder::Folder;

/// The code and the message of each diagnostic. The first file is the root.
fn diagnostics(files: &[(&str, &str)]) -> Vec<String> {
    let folder = Folder(files.iter().map(|&(path, text)| (path.into(), text.into())).collect());
    let analysis = analyze(Path::new(files[0].0), &folder);
    analysis.diagnostics.iter().map(|it| format!("{}: {}", it.code.name(), it.message)).collect()
}

fn codes(text: &str) -> Vec<String> {
    let found = diagnostics(&[("a.toml", text)]);
    found.iter().map(|it| it.split_once(':').unwrap().0.into()).collect()
}

#[test]
fn a_syntax_error_in_one_file_leaves_the_others_checked() {
    let found = diagnostics(&[
        ("a.toml", "include = ['b.toml']\nattributes.A.type = 'Lost'\nattributes.B.type = 'u9'"),
        ("b.toml", "[enums.Lost.members]\none = "),
    ]);
    assert_eq!(found.len(), 2, "{found:#?}");
    assert!(found[0].contains("unknown type `u9`"), "{found:#?}");
    assert!(found[1].starts_with("toml-syntax"), "{found:#?}");
}

#[test]
fn each_fault_of_an_expression_is_reported() {
    let text = "attributes.N.type = 'u8'\nrules.r.check = 'M > 1 && N == true || N.len() == 0'";
    assert_eq!(codes(text), ["unknown-name", "type-mismatch", "type-mismatch"]);
}

#[test]
fn a_bad_within_draws_no_error_from_the_rules_that_need_it() {
    let text = "scopes = { chip = {}, func.within = 'chp' }
        attributes = { A = { scope = 'chip', type = 'u8' }, B = { scope = 'func', type = 'u8' } }
        rules.r.check = 'A == B'";
    assert_eq!(codes(text), ["unknown-name"]);
}

#[test]
fn a_type_that_is_defined_twice_draws_no_error_from_its_own_members_and_subsets() {
    for (first, second) in [
        ("properties.Unit.members.fpu = ''", "properties.Unit.members.soft.conflicts = ['fpu']"),
        (
            "enums.Unit.members.fpu = ''",
            "enums.Unit = { members.mul = '', subsets.Hard.members = ['fpu'] }",
        ),
    ] {
        let second = format!("include = ['b.toml']\n{second}");
        let found = diagnostics(&[("a.toml", &second), ("b.toml", first)]);
        assert_eq!(found.len(), 1, "{found:#?}");
    }
}

#[test]
fn utf_16_with_no_byte_order_mark_draws_one_error() {
    let text = "[attributes]\nA.type = 'u8'\nB.type = 'u8'\n";
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved = String::from_utf8(text.encode_utf16().flat_map(bytes).collect()).unwrap();
        let found = diagnostics(&[("a.toml", &saved)]);
        assert!(matches!(&found[..], [one] if one.ends_with("save it as UTF-8")), "{found:#?}");
    }
}

#[test]
fn a_type_that_is_defined_twice_draws_no_error_from_its_users() {
    for (section, value) in [("properties", "['fpu']"), ("enums", "'fpu'")] {
        let first = format!("{section}.Unit.members.mul = ''");
        let second = format!(
            "include = ['b.toml']\n{section}.Unit.members.fpu = ''
            attributes.U.type = 'Unit'\ntargets.t.values.U = {value}"
        );
        let found = diagnostics(&[("a.toml", &second), ("b.toml", &first)]);
        assert_eq!(found.len(), 1, "{found:#?}");
        assert!(found[0].starts_with("duplicate-definition"), "{found:#?}");
    }
}

#[test]
fn another_languages_syntax_draws_one_error_that_shows_ours() {
    for (check, hint) in [
        ("G == size", "`\"size\"`"),
        ("G == Goal::Size", "double quotes"),
        ("N > 1 ? true : false", "`if c {"),
        ("max(N, 1) > 0", "`a.max(b)`"),
        ("L.contains(1)", "`has`"),
    ] {
        let text = format!(
            "attributes = {{ G.type = 'Goal', N.type = 'u8', L.type = 'u8[]' }}
            enums.Goal.members.size = ''
            rules.r.check = '{check}'"
        );
        let found = diagnostics(&[("a.toml", &text)]);
        assert!(matches!(&found[..], [one] if one.contains(hint)), "{found:#?}");
    }
}
