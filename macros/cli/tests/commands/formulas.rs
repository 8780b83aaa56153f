//! Formulas and presets in each command, on the starter registry.

use expect_test::expect;

use crate::folder::{Folder, edited, finish};

fn starter() -> Folder {
    let folder = Folder::empty();
    folder.run("init", 0);
    folder
}

fn diff(old: &str, new: &str, status: i32) -> String {
    let folder = starter();
    folder.write("new.toml", edited(&folder.read("registry.toml"), old, new));
    folder.run("diff registry.toml new.toml", status).stdout
}

#[test]
fn diff_says_whose_results_a_changed_formula_changes() {
    expect![[r#"
        Changed:
          attribute `Unroll`: default formula: if Optimize == "size" { 1 } else if Features.has("simd") { 4 } else { 2 } -> if Optimize == "size" { 1 } else if Features.has("simd") { 8 } else { 2 }

        Targets whose values differ:
          large  Unroll  4 -> 8
    "#]].assert_eq(&diff("{ 4 }", "{ 8 }", 0));
    assert_eq!(diff("{ 4 }", "{ (0x4) }", 0), "No differences.\n");
}

#[test]
fn diff_knows_which_changes_to_formulas_and_presets_break_users() {
    assert!(
        diff("\ndefault_formula", "\nformula", 1)
            .starts_with("Breaks users:\n  attribute `Unroll`: formula")
    );
    assert!(diff("presets.compact", "presets.tight", 1).contains("preset `compact` is removed"));
    let changed = diff("ReservedRegisters = 16", "ReservedRegisters = 8", 0);
    assert!(changed.contains("preset `compact`: ReservedRegisters: 16 -> 8"), "{changed}");
}

#[test]
fn show_and_doc_give_a_formula_and_a_preset() {
    let folder = starter();
    expect![[r#"
        attribute `Unroll`
        How many times to unroll a loop.

          type                 u8
          scope                function
          default              2
          default formula      if Optimize == "size" { 1 } else if Features.has("simd") { 4 } else { 2 }
          by default it reads  Optimize = "speed", Features = {-simd}
          in Rust              function::UNROLL, Attr::Unroll

        TARGET  VALUE  THE FORMULA READS
        large   4      Optimize = "speed", Features = {+simd}

        FLAG          FOR     DOC
        --unroll=<N>  Unroll  How many times to unroll a loop.

        preset `compact`
        The least code, and the fewest registers.

          in Rust  Preset::Compact

        ATTRIBUTE          VALUE
        ReservedRegisters  16
        Optimize           "size"
    "#]].assert_eq(
        &(folder.output("show registry.toml Unroll")
            + "\n"
            + &folder.output("show registry.toml compact")),
    );
    let reference = folder.output("doc registry.toml");
    assert!(reference.contains("`ReservedRegisters=16`") && reference.contains("`if Optimize =="));
}

#[test]
fn a_variable_applies_a_preset_by_its_key() {
    let mut command = starter_with_variable("true");
    assert!(finish(&mut command.1, 0).stdout.contains("Unroll = 1 "));
    assert!(
        finish(&mut starter_with_variable("off").1, 1).stderr.contains("`compact` is a preset")
    );
}

fn starter_with_variable(value: &str) -> (Folder, std::process::Command) {
    let folder = starter();
    let mut command = folder.command("resolve registry.toml --env CC_");
    command.env("CC_COMPACT", value);
    (folder, command)
}

#[test]
fn resolve_prints_results_a_fingerprint_and_steps() {
    let folder = starter();
    let json = folder.output("resolve registry.toml --target large --format json");
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["values"]["function"]["Unroll"], 4);
    assert_eq!(json["fingerprint"].as_str().unwrap().len(), 32);
    assert_eq!(folder.output("resolve registry.toml --steps compile"), "scalarize\nemit\n");
    assert_eq!(folder.output("resolve registry.toml --steps compile --set +simd"), "emit\n");
    folder.refuses("resolve registry.toml --steps compil", 1, "did you mean `compile`?");
    folder.refuses("resolve registry.toml --steps compile --format json", 2, "--steps");
}

#[test]
fn require_target_refuses_a_configuration_with_none() {
    let folder = Folder::with("a.toml", "require_target = true\ntargets.chip = {}");
    folder.refuses("resolve a.toml", 1, "a target is required: select one of `chip`");
    folder.run("resolve a.toml --target chip", 0);
}
