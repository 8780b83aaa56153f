use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use crate::folder::{Folder, edited, from_windows};

/// Imports `text`, checks the result, and gives it after the warnings.
#[track_caller]
pub(crate) fn imported(text: &str, source: &str, flags: &str) -> (Folder, String) {
    let (folder, command) = (Folder::with("in", text), format!("import {source} in {flags}"));
    let warnings = folder.run(&format!("{command} -o out.toml"), 0).stderr;
    folder.run("check out.toml --deny-warnings", 0);
    let toml = folder.read("out.toml");
    folder.write("in", from_windows(text));
    assert_eq!(folder.output(&command), toml);
    folder.run(&format!("{command} -o out.toml --check"), 0);
    let comments = Vec::from_iter(toml.lines().filter_map(|line| line.strip_prefix("# note: ")));
    assert_eq!(comments.len(), warnings.lines().count());
    assert!(comments.iter().all(|comment| warnings.contains(comment)), "{warnings}{toml}");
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
        warning: left out all operands, parameters, classes, versions and extensions
        warning: outside `Capability`, `capabilities` means "any one of these", so only the docs keep it
        # Written by `attrium import spirv`. To keep a change, `extend` this from another file.
        # note: left out the operand kinds that have no enumerants: `IdRef`
        # note: left out all operands, parameters, classes, versions and extensions
        # note: outside `Capability`, `capabilities` means "any one of these", so only the docs keep it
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

#[test]
fn an_extended_instruction_set_needs_no_operand_kinds() {
    let (_, text) = imported(r#"{"instructions": [{"opname": "Ceil", "opcode": 9}]}"#, "spirv", "");
    assert!(text.ends_with("[enums.Op.members]\nCeil = { code = 9 }\n"), "{text}");
}

#[test]
fn a_type_with_the_name_of_a_built_in_one_is_renamed() {
    let kind = |name| json!({ "kind": name, "enumerants": [{ "enumerant": "A", "value": 0 }] });
    let grammar = json!({ "operand_kinds": (["string", "u8[]", "string_2"].map(kind)) });
    let (_, text) = imported(&grammar.to_string(), "spirv", "");
    assert!(text.contains("`string` is renamed `string_3`: a built-in type has"), "{text}");
    assert!(text.contains("`u8[]` is renamed `u8_2`"), "{text}");
    let (_, text) = imported("R(a)", "xmacro", "--macro R --enum i8");
    assert!(text.contains("[enums.i8_2.members]"), "{text}");
}

fn refer(ids: &[&str]) -> Value {
    ids.iter().map(|id| json!({ "def": id, "kind": "def" })).collect()
}

fn dump() -> Value {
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
        warning: `v1.0` is renamed `v1.0_2`: the name is taken
        warning: `no-tuning` leaves `v1.0_2` on for `big.core`, whose tuning brings what another processor has as a feature: use `no-tuning-big.core` there
        warning: `R` has an empty name, so it goes by that of its record
        warning: left out the records that are not features, processors or aliases
        # Written by `attrium import tablegen`. To keep a change, `extend` this from another file.
        # note: left out the feature `D`, whose name is empty
        # note: left out the records that are not features, processors or aliases
        format = 1

        [attributes.Features]
        doc = "What the processor can do."
        type = "Feature"

        [properties.Feature.members]
        "v1.0" = "A \"| `doc`"
        v1_0 = { doc = "A \"| `doc`", ident = "v1_0_3", implies = ["v1.0"] }
        "c++" = { doc = "A \"| `doc`", implies = ["v1_0"] }
        # note: `v1.0` is renamed `v1.0_2`: the name is taken
        "v1.0_2" = {}

        [presets.no-tuning]
        doc = "Disables each feature that processors have only as tuning."

        [presets."tune-big.core"]
        values.Features = ["+v1.0_2"]

        # note: `no-tuning` leaves `v1.0_2` on for `big.core`, whose tuning brings what another processor has as a feature: use `no-tuning-big.core` there
        [presets."no-tuning-big.core"]
        inherits = "no-tuning"
        values.Features = ["-v1.0_2"]

        [targets."big.core"]
        presets = ["tune-big.core"]
        values.Features = ["+c++"]

        [targets.big-core]
        ident = "big-core_2"

        # note: `R` has an empty name, so it goes by that of its record
        [targets.R]
        values.Features = ["+v1.0_2"]
    "#]]
    .assert_eq(&text);
    let config = folder.output("resolve out.toml --target big.core");
    assert!(config.contains("Features = {v1.0, v1_0, c++, v1.0_2}"), "{config}");
}

/// A back end with all that a dump can tell.
fn full_dump() -> String {
    let feature = |name: &str, implies, inlining: &str| {
        json!({
            "Name": name, "Desc": "", "FieldName": format!("has_{name}"), "Value": "true",
            "Implies": refer(implies), "InlineBehavior": { "def": inlining }, "!name": name,
        })
    };
    let mut dump = json!({
        "!instanceof": {
            "SubtargetFeature": ["Mul", "Vec", "Slow", "Fuse", "Soft", "Trap", "Odd"],
            "Processor": ["P", "Q"],
            "ProcessorAlias": ["A", "B", "C", "D"],
        },
        "Mul": feature("mul", &[], "InlineDefault"),
        "Vec": {
            "Name": "vec", "Attribute": "Lanes", "Value": "4", "Implies": refer(&["Mul"]),
            "MajorVersion": 1, "MinorVersion": 2, "Experimental": 1, "Vendor": "us",
        },
        "Slow": feature("slow", &[], "InlineIgnore"),
        "Fuse": feature("fuse", &["Mul"], "InlineIgnore"),
        "Soft": feature("soft", &[], "InlineMustMatch"),
        "Trap": feature("trap", &[], "InlineInverse"),
        "Odd": feature("odd", &[], "InlineSometimes"),
        "P": { "Name": "small", "Features": refer(&["Mul"]), "TuneFeatures": refer(&["Slow"]) },
        "Q": { "Name": "big", "Features": refer(&["Vec"]), "TuneFeatures": refer(&["Fuse"]), "SchedModel": 0 },
    });
    for (id, name, alias) in [
        ("A", "huge", "large"),
        ("B", "large", "big"),
        ("C", "small", "big"),
        ("D", "lost", "lost"),
    ] {
        dump[id] = json!({ "Name": name, "Alias": alias });
    }
    format!("{dump:#}")
}

#[test]
fn aliases_tuning_columns_and_inlining_are_kept() {
    let (folder, text) = imported(&full_dump(), "tablegen", "");
    expect_file!["expected/tablegen.txt"].assert_eq(&text);
    for (flags, features) in [
        ("--target huge", "{mul, vec, fuse}"),
        ("--target small --set tune-large", "{mul, slow, fuse}"),
        ("--target big --set no-tuning,tune-small", "{mul, vec, slow}"),
    ] {
        let config = folder.output(&format!("resolve out.toml {flags}"));
        assert!(config.contains(&format!("Features = {features}")), "{flags}: {config}");
    }
    for (member, only_caller, only_callee) in
        [("mul", 0, 1), ("slow", 0, 0), ("soft", 1, 1), ("trap", 1, 0)]
    {
        folder.run(&format!("merge out.toml --caller=+{member} --callee="), only_caller);
        folder.run(&format!("merge out.toml --caller= --callee=+{member}"), only_callee);
    }
}

#[test]
fn check_notices_a_new_table_and_a_chip_added_by_hand_survives_it() {
    let (folder, _) = imported(&full_dump(), "tablegen", "");
    folder.write(
        "ours.toml",
        "include = ['out.toml']
         extend.properties.Feature.members.ai = { implies = ['vec'] }
         targets.ours = { inherits = 'small', values.Features = ['+ai'] }",
    );
    let before = folder.read("out.toml");
    folder.write("in", edited(&full_dump(), "\"slow\",\n    \"Value", "\"slower\",\n    \"Value"));
    folder.refuses("import tablegen in -o out.toml --check", 1, "out of date");
    assert_eq!(folder.read("out.toml"), before);
    folder.run("import tablegen in -o out.toml", 0);
    let config = folder.output("resolve ours.toml --target ours");
    assert!(config.contains("{mul, vec, slower, ai}"), "{config}");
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
    for bytes in [&b"X\0(\0)\0"[..], b"\0X\0(\0)", b"\xff\xfeX\0"] {
        Folder::with("in", bytes).refuses("import xmacro in --macro X=u8", 1, "UTF-16");
    }
    Folder::with("in", vec![b' '; (32 << 20) + 1]).refuses("import spirv in", 1, "limit of 32 MiB");
}

#[test]
fn a_damaged_dump_is_refused_by_record() {
    for (pointer, value, reason) in [
        ("/B/Implies/0/def", json!("Z"), "`B` implies `Z`, which is not defined"),
        ("/A/Implies", json!([{ "def": "C" }]), "cycle"),
        ("/P/Features/0/def", json!("ADD"), "`big.core` has `ADD`, which is not a feature"),
        ("/Q/Name", json!(3), "`Q` is malformed"),
        ("/!instanceof/SubtargetFeature", json!([]), "no `SubtargetFeature`"),
    ] {
        let mut dump = dump();
        *dump.pointer_mut(pointer).unwrap() = value;
        Folder::with("in", dump.to_string()).refuses("import tablegen in", 1, reason);
    }
}
