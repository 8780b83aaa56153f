//! `attrium lint`.

use std::fs;

use expect_test::expect_file;

use crate::folder::{Folder, edited};

/// It has one finding of each kind that needs no sources.
const FINDINGS: &str = include_str!("findings.toml");

fn findings(folder: &Folder, arguments: &str) -> Vec<String> {
    let output = folder.command(arguments).args(["--format", "json"]).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(i32::from(!lines.is_empty())));
    let finding = |line| {
        let json: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{} {}", json["code"].as_str().unwrap(), json["subject"].as_str().unwrap())
    };
    lines.lines().map(finding).collect()
}

#[test]
fn each_finding_says_why() {
    let folder = Folder::with("r.toml", FINDINGS);
    folder.run("check r.toml --deny-warnings", 0);
    expect_file!["expected/lint.txt"].assert_eq(&folder.run("lint r.toml", 1).stderr);
}

#[test]
fn allow_silences_just_its_finding() {
    let folder = Folder::with("r.toml", FINDINGS);
    let all = findings(&folder, "lint r.toml");
    for (old, finding) in [
        ("\nfp8 = {", "dead-member Feature::fp8"),
        ("Simd = {", "dead-value Simd"),
        ("IsSmall = {", "constant-formula IsSmall"),
        ("Share = {", "failing-formula Share"),
        ("fits = {", "idle-rule fits"),
        ("{ id = \"widest\",", "dead-step compile::widest"),
        ("{ id = \"split\",", "undefined-condition compile::split"),
        ("chip = {", "idle-value chip"),
        ("spare = {", "unused spare"),
    ] {
        let code = finding.split(' ').next().unwrap();
        folder.write("r.toml", edited(FINDINGS, old, &format!("{old} allow = [\"{code}\"],")));
        let rest = Vec::from_iter(all.iter().filter(|it| *it != finding).cloned());
        assert_eq!(
            (rest.len() + 1, &findings(&folder, "lint r.toml")),
            (all.len(), &rest),
            "{finding}"
        );
    }
    folder.write("r.toml", edited(FINDINGS, "fits = {", "fits = { allow = ['idle'],"));
    folder.refuses("lint r.toml", 1, "must be one of `dead-member`");
}

#[test]
fn an_attribute_is_read_by_its_key_or_its_field() {
    let registry = "[attributes]
        InRust.type = 'bool'
        InCpp.type = 'bool'
        InView.type = 'bool'
        InRule.type = 'u8'
        InProse.type = 'bool'
        [rules]
        small.check = 'InRule < 9'";
    let folder = Folder::with("r.toml", registry);
    fs::create_dir(folder.path("src")).unwrap();
    folder
        .write("src/a.rs", "get(attr::IN_RUST); struct View { in_view: bool, not_in_prose: bool }");
    folder.write("src/b.cpp", b"// \xe9\nget(attr::kInCpp);");
    folder.write("src/c.md", "IN_PROSE");
    folder.run("generate r.toml --lang c++ -o src/r.hpp", 0);
    assert_eq!(findings(&folder, "lint r.toml --sources ."), ["unread InProse"]);
    assert_eq!(folder.output("lint r.toml"), "r.toml has no findings\n");
    folder.refuses("lint r.toml --sources missing", 1, "missing");
}

#[test]
fn a_getter_and_a_verbatim_key_are_reads() {
    let registry =
        "[attributes]\nType.type = 'bool'\nvISA_LocalRA.type = 'bool'\nIdle.type = 'bool'";
    let folder = Folder::with("r.toml", registry);
    folder.write("a.rs", "flags.type_(); config.apply(\"Idle\");");
    folder.write("b.cpp", "options.get(attr::vISA_LocalRA);");
    assert_eq!(findings(&folder, "lint r.toml --sources ."), ["unread Idle"]);
}
