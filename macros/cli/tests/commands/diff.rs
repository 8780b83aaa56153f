use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use crate::DSP;
use crate::folder::{Folder, edited};

/// The report of making `edits`, each an old text and a new one.
#[track_caller]
fn report(edits: &[(&str, &str)], status: i32) -> String {
    let folder = Folder::with("old.toml", DSP);
    folder.write(
        "new.toml",
        edits.iter().fold(DSP.to_owned(), |text, (old, new)| edited(&text, old, new)),
    );
    let run = folder.run("diff old.toml new.toml", status);
    assert_eq!(run.stderr.contains("would break users"), status == 1, "{}", run.stderr);
    run.stdout
}

#[track_caller]
fn breaks(old: &str, new: &str, line: &str) {
    let report = report(&[(old, new)], 1);
    assert!(report.split("\n\n").next().unwrap().contains(line), "{report}");
}

#[track_caller]
fn is_harmless(old: &str, new: &str, line: &str) {
    let report = report(&[(old, new)], 0);
    assert!(report.contains(line), "{report}");
}

#[test]
fn other_text_with_the_same_meaning_is_no_difference() {
    let edits = [
        ("[targets.tiny]\n", ""),
        ("[rules.", "[targets.tiny] # moved\n[rules."),
        ("Banks = 4,", "MemoryBanks = 0x4,"),
        ("[1, 2, 4]", "[4, 2, 1]\nmin = 0"),
        (r#"["mac", "mul"]"#, r#"["mul", "mac"]"#),
        ("Unroll <= Banks", "(Unroll<=MemoryBanks)"),
        ("type = \"Round\"", "type = \"Round\"\ndefault = \"down\""),
    ];
    assert_eq!(report(&edits, 0), "No differences.\n");
}

#[test]
fn one_new_implication_shows_every_target_that_it_reaches() {
    expect![[r#"
        Changed:
          member `mul` of `Unit`: implies: +dma

        Targets whose values differ:
          audio  Units  +dma
          radio  Units  +dma
    "#]]
    .assert_eq(&report(
        &[("mul = \"A multiplier.\"", "mul = { doc = \"A multiplier.\", implies = [\"dma\"] }")],
        0,
    ));
}

#[test]
fn a_new_default_reaches_those_that_give_no_value() {
    expect![[r#"
        Changed:
          attribute `Banks`: default: 2 -> 3
          attribute `Cycles`: default: 1 -> 2
          member `add` of `Opcode`: Cycles: 1 -> 2

        Targets whose values differ:
          tiny   Banks  2 -> 3
          audio  Banks  2 -> 3
    "#]]
    .assert_eq(&report(
        &[
            ("default = 2", "default = 3"),
            ("\"u8\"\ndefault = 1\n\n[enums", "\"u8\"\ndefault = 2\n\n[enums"),
        ],
        0,
    ));
}

#[test]
fn a_removed_name() {
    breaks("dma = {}\n", "", "member `dma` of `Unit` is removed");
    breaks("[targets.tiny]\n", "", "target `tiny` is removed");
    breaks("[attributes.Label]", "[attributes.Tag]", "attribute `Label` is removed");
    breaks("[pipelines.build]", "[pipelines.make]", "pipeline `build` is removed");
    breaks("aliases = [\"MemoryBanks\"]\n", "", "the alias `MemoryBanks` is removed");
    breaks("[targets.tiny]", "[targets.tiny]\nabstract = true", "abstract");
    breaks("[\"down\", \"up\"]", "[\"down\"]", "members: -up");
    is_harmless("dma = {}", "dma = {}\ncrc = {}", "Added:\n  member `crc` of `Unit`");
    is_harmless("aliases = [", "deprecated_aliases = [", "deprecated aliases: +MemoryBanks");
    is_harmless("[rules.banks-suffice]", "[rules.enough]", "Removed:\n  rule `banks-suffice`");
    is_harmless("[\"down\", \"up\"]", "[\"down\", \"near\", \"up\"]", "members: +near");
}

#[test]
fn a_rename_needs_both_an_alias_and_its_ident() {
    let (old, alias, ident) = ("[attributes.Label]", "\naliases = ['Label']", "\nident = 'Label'");
    breaks(
        old,
        &format!("[attributes.Tag]{alias}"),
        "`Label` is now `Tag` and `LABEL` is now `TAG`",
    );
    breaks(old, &format!("[attributes.Tag]{ident}"), "renamed from `Label`, with no alias");
    breaks(old, &format!("{old}\nident = 'Tag'"), "`Label` is now `Tag`");
    is_harmless(old, &format!("[attributes.Tag]{alias}{ident}"), "renamed from `Label`");
}

#[test]
fn a_renamed_member_changes_nothing_that_names_it() {
    let renamed = "times = { doc = 'A multiplier.', aliases = ['mul'], ident = 'mul' }";
    expect![[r#"
        Changed:
          member `times` of `Unit`: renamed from `mul`, which is now an alias
    "#]]
    .assert_eq(&report(&[("mul = \"A multiplier.\"", renamed)], 0));
}

#[test]
fn a_changed_type_or_scope() {
    breaks("\"u8\"\ndefault = 2", "\"u16\"\ndefault = 2", "type: u8 -> u16");
    breaks("type = \"string\"", "type = \"string[]\"", "type: string -> string[]");
    breaks("[\"core\", \"loop\"]", "\"core\"", "scope: -loop");
    breaks(
        "[scopes.core]",
        "[scopes.chip]\n[scopes.core]\nwithin = 'chip'",
        "within: (none) -> chip",
    );
    is_harmless("[\"core\", \"loop\"]", "[\"core\", \"loop\", \"op\"]", "scope: +op");
    is_harmless("max = 8", "max = 8\nmerge = 'max'", "merge: (none) -> max");
}

#[test]
fn a_changed_code() {
    breaks("code = 2", "code = 3", "member `up` of `Round`: code: 2 -> 3");
    is_harmless("code = 2 }", "code = 2 }\nodd = { code = 3 }", "member `odd`");
    is_harmless("{ products = {} }", "{ products = { code = 1 } }", "code: (none) -> 1");
}

#[test]
fn narrowed_limits() {
    breaks("max = 8", "max = 7", "limits narrowed: 1 to 8 -> 1 to 7");
    breaks("min = 1\nmax = 8", "min = 2", "limits narrowed");
    breaks("max = 8", "one_of = [1, 2, 4, 8]", "limits narrowed");
    breaks("[1, 2, 4]", "[1, 2, 8]", "limits narrowed");
    breaks("one_of = [1, 2, 4]", "max = 3", "limits narrowed");
    breaks("type = \"string\"", "type = \"string\"\none_of = ['']", "limits narrowed");
    is_harmless("max = 8", "max = 9", "limits: 1 to 8 -> 1 to 9");
    is_harmless("max = 8", "one_of = [1, 2, 3, 4, 5, 6, 7, 8]", "limits");
    is_harmless("[1, 2, 4]", "[1, 2, 4, 8]", "limits");
    is_harmless("one_of = [1, 2, 4]", "max = 4", "limits");
}

#[test]
fn a_reordered_enum() {
    let (near, up) = ("near = { code = 1 }\n", "up = { code = 2 }\n");
    breaks(&format!("{near}{up}"), &format!("{up}{near}"), "`up` now comes before `near`");
    let inserted = report(&[(near, &format!("odd = {{ code = 3 }}\n{near}"))], 0);
    assert_eq!(inserted, "Added:\n  member `odd` of `Round`\n");
    is_harmless(
        "mul = \"A multiplier.\"\nmac = { implies = [\"mul\"] }",
        "mac = { implies = [\"mul\"] }\nmul = \"A multiplier.\"",
        "reordered",
    );
}

#[test]
fn rules_steps_and_parents_are_compared() {
    let edits = [
        ("== \"near\"", "== \"up\""),
        ("  \"emit\",\n", "  { pass = \"expand\", id = \"again\" },\n"),
        ("steps = [\n", "steps = [\n  \"emit\",\n"),
        ("inherits = \"base\"", "inherits = \"tiny\""),
    ];
    expect![[r#"
        Changed:
          target `audio`: inherits: base -> tiny
          rule `banks-suffice`: check: Unroll <= Banks || Rounding == "near" -> Unroll <= Banks || Rounding == "up"
          pipeline `build`: gains step 4 (pass expand; id again)
          pipeline `build`: reordered, so that `emit` now comes before `checkpoint`

        Targets whose values differ:
          audio  Units  -mul, -mac

        Valid before, and now refused:
          With `--set 'Unroll=4, Rounding=near'`: rule `banks-suffice` is broken: `Unroll <= Banks || Rounding == "up"` must hold (Unroll = 4, Banks = 2, Rounding = "near")
    "#]].assert_eq(&report(&edits, 0));
}

#[test]
fn a_first_group_breaks_those_who_run_passes() {
    for (old, status) in [("passes.emit = {}", 1), ("targets.tiny = {}", 0)] {
        let folder = Folder::with("old.toml", old);
        folder.write("new.toml", format!("{old}\nproperties.Form.members.Floats = ''"));
        folder.run("diff old.toml new.toml", status);
    }
}

const ADDITIONS: &str = "[targets.video]\ninherits = 'radio'\nvalues.Label = 'tv'\n\
                         [rules.few]\ncheck = '''Banks <\n  8'''\n[targets.tiny]";

#[test]
fn a_new_target_comes_with_its_values_and_a_new_rule_with_its_check() {
    expect![[r#"
        Added:
          target `video`
            Units = {mul, mac, fft}
            Banks = 4
            Label = "tv"
          rule `few`
            check: Banks < 8

        Valid before, and now refused:
          With `--set 'Banks=8'`: rule `few` is broken: `Banks < 8` must hold (Banks = 8)
    "#]]
    .assert_eq(&report(&[("[targets.tiny]", ADDITIONS)], 0));
    let folder = Folder::with("old.toml", DSP);
    folder.write("new.toml", format!("{DSP}\n[targets.video]\nvalues.Banks = 3"));
    folder.run("diff old.toml new.toml --strict", 0);
}

#[test]
fn the_report_as_json() {
    let folder = Folder::with("old.toml", DSP);
    let new = edited(&edited(DSP, "[targets.tiny]", ADDITIONS), "dma = {}\n", "");
    folder.write("new.toml", edited(&new, "Banks = 4, Units = [\"+fft\"]", "Banks = 5"));
    expect_file!["expected/diff.json"]
        .assert_eq(&folder.run("diff old.toml new.toml --format json", 1).stdout);
    assert_eq!(
        folder.output("diff old.toml old.toml --format json").parse::<Value>().unwrap(),
        json!({ "changes": [], "values": [], "refused": null, "undecided": false, "truncated": false })
    );
}

#[test]
fn two_targets_of_one_registry() {
    let year = "[columns]\ntargets = 'chip'\n[scopes.chip]\n[attributes.Year]\nscope = 'chip'\ntype = 'u16'";
    let tiny = format!("{year}\n[targets.tiny]\naliases = ['t1']\ncolumns.Year = 1999");
    let folder = Folder::with("a.toml", edited(DSP, "[targets.tiny]", &tiny));
    expect![[r#"
        Values that differ from those of `radio`:
          tiny  Units  -mul, -mac, -fft
          tiny  Banks  4 -> 2
          tiny  Year   0 -> 1999
    "#]]
    .assert_eq(&folder.output("diff a.toml --targets radio t1"));
    assert_eq!(folder.output("diff a.toml --targets base audio --strict"), "No differences.\n");
    let report = folder.run("diff a.toml --targets audio radio --format json --strict", 1).stdout;
    assert_eq!(
        report.parse::<Value>().unwrap()["values"],
        json!([
            { "target": "radio", "attribute": "Units", "added": ["fft"], "removed": [] },
            { "target": "radio", "attribute": "Banks", "old": 2, "new": 4 },
        ])
    );
    folder.refuses("diff a.toml --targets tiny radoi", 2, "did you mean `radio`?");
    for usage in
        ["", "--targets tiny", "a.toml --targets tiny radio", "--targets a b --targets c d"]
    {
        folder.refuses(&format!("diff a.toml {usage}"), 2, "error");
    }
}

/// The report of adding `more` to `old`.
#[track_caller]
fn report_of_adding(old: &str, more: &str, status: i32) -> String {
    let folder = Folder::with("old.toml", old);
    folder.write("new.toml", format!("{old}\n{more}"));
    folder.run("diff old.toml new.toml", status).stdout
}

#[test]
fn a_bare_member_that_becomes_ambiguous() {
    let old = "scopes = { chip = {}, func = {} }
               attributes.Units = { scope = 'chip', type = 'Unit' }
               attributes.Hints = { scope = 'func', type = 'Hint' }
               properties.Unit.members = { fast = { aliases = ['quick'] }, both = {} }
               properties.Hint.members.both = {}";
    for (more, line) in [
        ("properties.Hint.members.fast = {}", "`Hints`: makes a bare `+fast` ambiguous"),
        ("properties.Hint.members.hot.aliases = ['quick']", "`+quick` ambiguous"),
        (
            "attributes.More = { scope = 'func', type = 'Unit' }",
            "`+both` ambiguous, which edited `Hints`",
        ),
    ] {
        let report = report_of_adding(old, more, 1);
        assert!(report.contains(line), "{report}");
    }
    report_of_adding(old, "properties.Unheld.members.fast = {}", 0);
}

#[test]
fn a_name_that_hides_a_code_or_a_key() {
    let old = "attributes.MaxWidth.type = 'Width'\nenums.Width.members.wide.code = 8";
    for (more, line) in [
        ("enums.Width.members.8.code = 9", "takes over `8`, which was the code of `wide`"),
        ("enums.Width.members.odd = { code = 9, aliases = ['0x8'] }", "takes over `0x8`"),
        ("attributes.Other = { type = 'u8', aliases = ['MAX_WIDTH'] }", "takes `MAX_WIDTH` from"),
        ("presets.max-width = {}", "takes `MAX_WIDTH` from `MaxWidth`"),
    ] {
        let report = report_of_adding(old, more, 1);
        assert!(report.contains(line), "{report}");
    }
    report_of_adding(old, "enums.Width.members.wide.aliases = ['8']", 0);
    report_of_adding(old, "enums.Width.members.9.code = 4", 0);
}

#[test]
fn writing_the_implied_scope_is_no_difference() {
    let report = report_of_adding("attributes.Unroll.type = 'u8'", "scopes.attr = {}", 0);
    assert_eq!(report, "No differences.\n");
}

#[test]
fn a_flood_of_values_is_cut_short() {
    let registry = |default: u8| {
        let mut text = "scopes = { attr = {}, op = {} }\nenums.Op.scope = 'op'\n".to_owned();
        for n in 0..120 {
            text += &format!(
                "attributes.a{n} = {{ scope = ['attr', 'op'], type = 'u8', default = {default} }}
                 targets.t{n} = {{}}
                 enums.Op.members.m{n} = {{}}\n"
            );
        }
        text
    };
    let folder = Folder::with("old.toml", registry(0));
    folder.write("new.toml", registry(1));
    let report: Value = folder.output("diff old.toml new.toml --format json").parse().unwrap();
    assert_eq!(report["truncated"], true);
    for list in ["changes", "values"] {
        assert!((10_000..10_500).contains(&report[list].as_array().unwrap().len()));
    }
}

#[test]
fn an_attribute_that_no_rule_reads_can_still_refuse_a_text() {
    let old = "attributes = { A.type = 'u8', B.type = 'E', C.type = 'string' }
               enums.E = { members = { x = {}, y = {} }, subsets.S.members = ['x'] }";
    for (was, is, text) in [
        ("A.type = 'u8'", "A.type = 'i8'", "--set 'A="),
        ("B.type = 'E'", "B.type = 'S'", "--set 'B=y'"),
        ("C.type = 'string'", "C = { type = 'string', one_of = [''] }", "--set 'C="),
    ] {
        let folder = Folder::with("old.toml", old);
        folder.write("new.toml", edited(old, was, is));
        let report = folder.run("diff old.toml new.toml", 1).stdout;
        assert!(report.contains(text), "{report}");
    }
}

#[test]
fn a_change_at_the_top_of_a_chain_shows_in_each_heir_until_it_is_overwritten() {
    let chain = |section: &str, first: u8| {
        format!(
            "attributes = {{ A.type = 'u8', B.type = 'u8' }}\n[{section}]\nn3 = {{ inherits = 'n2', values.A = 9 }}
            n2 = {{ inherits = 'n1', values.B = 1 }}\nn1.values.A = {first}\nboth.inherits = ['n3', 'n1']
            other.values.B = 2\njoined.inherits = ['other', 'n2']"
        )
    };
    for section in ["presets", "targets"] {
        let folder = Folder::with("old.toml", chain(section, 1));
        folder.write("new.toml", chain(section, 2));
        let report = folder.output("diff old.toml new.toml");
        let changed = report.lines().filter(|line| line.ends_with("1 -> 2"));
        let names = changed.map(|line| line.replace("preset", "").replace(['`', ':'], ""));
        let names =
            Vec::from_iter(names.map(|line| line.split_whitespace().next().unwrap().to_owned()));
        assert_eq!(names, ["n2", "n1", "joined"], "{report}");
    }
}

#[test]
fn a_hard_rule_that_the_edit_did_not_reach_needs_no_solver() {
    let registry = |default: u8| {
        format!(
            "[attributes]\nA.type = 'u64'\nB.type = 'u64'\nSizes.type = 'u64[]'\nC = {{ type = 'u8', default = {default} }}
            [rules]\nprime.check = 'A < 2 || B < 2 || A * B != 18446744073709551557 || Sizes.has(A / B)'
            [targets]\nt.values = {{ A = 3, Sizes = [1] }}"
        )
    };
    let folder = Folder::with("old.toml", registry(1));
    folder.write("new.toml", registry(2));
    for new in ["old.toml", "new.toml"] {
        assert_eq!(folder.run(&format!("diff old.toml {new}"), 0).stderr, "");
    }
}

#[test]
fn a_merge_key_of_keep_differs_from_none() {
    let folder = Folder::with("old.toml", "attributes.A.type = 'u8'");
    folder.write("new.toml", "attributes.A = { type = 'u8', merge = 'keep' }");
    assert!(folder.output("diff old.toml new.toml").contains("merge: (none) -> keep"));
    assert!(
        folder.output("show new.toml A").contains("keep")
            && !folder.output("show old.toml A").contains("keep")
    );
    assert!(folder.output("export new.toml").contains("\"has_merge_key\": true"));
}
