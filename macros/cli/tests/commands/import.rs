use expect_test::expect;
use serde_json::{Value, json};

use crate::folder::{Folder, from_windows};

/// Imports `text`, checks the result, and gives it after the warnings.
#[track_caller]
pub(crate) fn imported(text: &str, source: &str, flags: &str) -> (Folder, String) {
    let (folder, command) = (Folder::with("in", text), format!("import {source} in {flags}"));
    let warnings = folder.run(&format!("{command} -o out.toml"), 0).stderr;
    folder.run("check out.toml --deny-warnings", 0);
    let toml = folder.read("out.toml");
    folder.write("in", from_windows(text));
    assert_eq!(folder.output(&command), toml);
    (folder, warnings + &toml)
}

#[test]
fn a_grammar_in_either_style_of_aliases() {
    let grammar = json!({
        "instructions": [{ "opname": "OpFly", "opcode": 7, "capabilities": ["Wings", "Jets"] }],
        "operand_kinds": [
            { "category": "Id", "kind": "IdRef" },
            { "category": "BitEnum", "kind": "Target", "enumerants": [
                { "enumerant": "2D", "value": "0x0010", "capabilities": ["Wings"] },
                { "enumerant": "2d", "value": "0x0020", "aliases": ["Flat"] },
            ] },
            { "category": "ValueEnum", "kind": "Capability", "enumerants": [
                { "enumerant": "Jets", "value": 2, "capabilities": ["WingsEXT", "Wings"] },
                { "enumerant": "Wings", "value": 1 },
                { "enumerant": "WingsEXT", "value": 1, "capabilities": ["Wings"] },
            ] },
        ],
    });
    expect![[r#"
        warning: left out the operand kinds that have no enumerants: `IdRef`
        warning: left out all operands, parameters, versions and extensions
        warning: outside `Capability`, `capabilities` means "any one of these", so only the docs keep it
        # First written by `attrium import spirv`.
        format = 1

        [attributes.Capabilities]
        doc = "The capabilities that a module declares."
        type = "Capability"

        [enums.Target]
        doc = "The bits of a mask. Each code is one's value."
        ident = "Target_2"

        [enums.Target.members]
        2D = { doc = "Needs Wings.", code = 16 }
        2d = { ident = "2d_2", code = 32, aliases = ["Flat"] }

        [properties.Capability.members]
        Jets = { code = 2, implies = ["Wings"] }
        Wings = { code = 1, aliases = ["WingsEXT"] }

        [enums.Op.members]
        OpFly = { doc = "Needs any one of Wings, Jets.", code = 7 }
    "#]].assert_eq(&imported(&format!("{grammar:#}"), "spirv", "").1);
}

fn dump() -> Value {
    let refer =
        |ids: &[&str]| ids.iter().map(|id| json!({ "def": id, "kind": "def" })).collect::<Value>();
    let feature =
        |name, implies| json!({ "Name": name, "Desc": "A \"| `doc`\n", "Implies": refer(implies) });
    json!({
        "!tablegen_json_version": 1,
        "!instanceof": { "SubtargetFeature": ["A", "B", "C", "D", "E"], "Processor": ["P", "Q", "R"] },
        "A": feature("v1.0", &[]),
        "B": feature("v1_0", &["A"]),
        "C": feature("c++", &["B", "B"]),
        "D": feature("", &[]),
        "E": { "Name": "v1.0", "Desc": null, "Implies": [] },
        "P": { "Name": "big.core", "Features": refer(&["C", "C"]), "TuneFeatures": refer(&["E"]) },
        "Q": { "Name": "big-core", "Features": [] },
        "R": { "Name": "", "Features": refer(&["E"]) },
        "ADD": { "Size": 4 },
    })
}

#[test]
fn each_processor_resolves_to_the_closure_of_its_features() {
    let (folder, text) = imported(&format!("{:#}", dump()), "tablegen", "");
    expect![[r#"
        warning: left out the feature `D`, whose name is empty
        warning: `c++` is renamed `c`: it holds '+', and may hold only ASCII letters, digits, `_`, `.` and `-`
        warning: `v1.0` is renamed `v1.0_2`: the name is taken
        warning: `R` has an empty name, so it goes by that of its record
        warning: left out the `TuneFeatures` of 1 processor
        warning: left out each feature's C++ field and value, and each processor's schedule
        warning: left out 1 record of other classes
        # First written by `attrium import tablegen`.
        format = 1

        [attributes.Features]
        doc = "What the processor can do."
        type = "Feature"

        [properties.Feature.members]
        "v1.0" = "A \"| `doc`"
        v1_0 = { doc = "A \"| `doc`", ident = "v1_0_3", implies = ["v1.0"] }
        c = { doc = "A \"| `doc`", implies = ["v1_0"] }
        "v1.0_2" = {}

        [targets."big.core"]
        values.Features = ["c"]

        [targets.big-core]
        ident = "big-core_2"

        [targets.R]
        values.Features = ["v1.0_2"]
    "#]].assert_eq(&text);
    let config = folder.output("resolve out.toml --target big.core");
    assert!(config.contains("Features = {v1.0, v1_0, c}"), "{config}");
}

#[test]
fn a_file_of_the_wrong_kind_is_told_what_was_expected() {
    for text in ["", "def A;", "[1]", "{}", &"[".repeat(100_000)] {
        let folder = Folder::with("in", text);
        folder.refuses("import spirv in", 1, "expected a SPIR-V grammar");
        folder.refuses("import tablegen in", 1, "expected the output of `llvm-tblgen --dump-json`");
        folder.refuses("import xmacro in --macro X=u8", 1, "expected a C file with calls of `X`");
    }
    Folder::with("in", b"\xff").refuses("import spirv in", 1, "not UTF-8");
    Folder::with("in", vec![b' '; (32 << 20) + 1]).refuses("import spirv in", 1, "limit of 32 MiB");
}

#[test]
fn a_damaged_dump_is_refused_by_record() {
    for (pointer, value, reason) in [
        ("/B/Implies/0/def", json!("Z"), "`B` implies `Z`, which is not defined"),
        ("/A/Implies", json!([{ "def": "C" }]), "cycle"),
        ("/P/Features/0/def", json!("ADD"), "`big.core` has `ADD`, which is no feature"),
        ("/Q/Name", json!(3), "`Q` is malformed"),
        ("/!instanceof/SubtargetFeature", json!([]), "no `SubtargetFeature`"),
    ] {
        let mut dump = dump();
        *dump.pointer_mut(pointer).unwrap() = value;
        Folder::with("in", dump.to_string()).refuses("import tablegen in", 1, reason);
    }
}
