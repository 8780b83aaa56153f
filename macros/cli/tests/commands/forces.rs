//! Forces in each command.

use expect_test::expect;

use crate::folder::{Folder, edited};

const REGISTRY: &str = r#"
[forces.tracing]
doc = "Keeps every access visible."
when = "Trace"
values = { Fuse = false, Lanes = 1, Tag = "traced" }

[targets.bench]
values = { Trace = true, Lanes = 8 }

[attributes]
Trace = { type = "bool", merge = "and" }
Level = { type = "u8", max = 3, merge = "max" }
Fuse = { type = "bool", default_formula = "Level > 0", merge = "keep" }
Lanes = { type = "u8", max = 32, default = 4, merge = "max" }
Tag = { type = "string", merge = "fill" }
"#;

fn with(more: &str) -> Folder {
    Folder::with("r.toml", format!("{REGISTRY}{more}\n"))
}

#[test]
fn resolve_prints_the_forced_value_and_saves_the_remembered_one() {
    let folder = with("");
    let run = folder.run("resolve r.toml --set Lanes=16,Trace,Level=2", 0);
    expect![[r#"
        warning: text `Trace`: `Lanes` is set to 16, but force `tracing` makes it 1
        target: none

        attr:
          Trace = true    (set)
          Level = 2       (set)
          Fuse = false    (forced)
          Lanes = 1       (forced)
          Tag = "traced"  (forced)
    "#]]
    .assert_eq(&(run.stderr + &run.stdout));
    let saved = folder.output("resolve r.toml --set Lanes=16,Trace --format toml");
    assert_eq!(saved, "Trace = true\nLanes = 16\n");
    assert!(folder.output("resolve r.toml --target bench --set Trace=false").contains("Lanes = 8"));
    expect![[r#"
        Lanes = 1 (not set)
          default          4
          target `bench`   8
          force `tracing`  1
          the force read   Trace = true
    "#]]
    .assert_eq(&folder.output("resolve r.toml --target bench --explain Lanes"));
}

#[test]
fn the_canonical_line_has_the_remembered_value() {
    let folder = with("[flags]\ndefault = ['-f[no-]{kebab-name}', '-f{kebab-name}={}']");
    let line = |args: &str| folder.output(&format!("resolve r.toml --format args -- {args}"));
    assert_eq!(line("-flanes=16 -ftrace -flevel=1"), "-ftrace -flevel=1 -flanes=16\n");
    assert_eq!(line("-ftrace -flanes=1 -fno-fuse"), "-ftrace -flanes=1\n");
}

#[test]
fn a_merge_keeps_what_its_policy_gave_or_is_refused() {
    let ended = with("").output("merge r.toml --caller Trace,Lanes=16 --callee Lanes=0");
    assert!(ended.contains("Trace = false") && ended.contains("Lanes = 1 "), "{ended}");
    let folder = Folder::with("r.toml", edited(REGISTRY, "\"and\"", "\"or\""));
    for (caller, refusal) in [
        ("Lanes=16", "its policy gives 16, but force `tracing` would make it 1"),
        ("Lanes=1,Tag=mine", "`Tag` can't be merged"),
    ] {
        folder.refuses(&format!("merge r.toml --caller {caller} --callee Trace"), 1, refusal);
    }
    let kept = folder.output("merge r.toml --caller Lanes=1,Fuse --callee Trace");
    assert!(kept.contains("Fuse = false"), "{kept}");
}

#[test]
fn two_forces_that_can_disagree_are_refused_whatever_the_rules_say() {
    let wide = "[forces.wide]\nwhen = 'Level == 3'\nvalues = { Lanes = 32 }\n";
    let folder = with(&format!("{wide}[rules.apart]\ncheck = '!Trace || Level < 3'"));
    expect![[r#"
        error: in force `wide`: it makes `Lanes` 32, but force `tracing` makes it 1, and both can hold at once
          --> r.toml:18:12
           |
        18 | values = { Lanes = 32 }
           |            ^^^^^
           |
          ::: r.toml:5:26
           |
         5 | values = { Fuse = false, Lanes = 1, Tag = "traced" }
           |                          ----- the other value
           |
           = note: for example, with `--set 'Trace, Level=3'`
           = help: make one `when` exclude the other; a rule is not enough

        error: r.toml has 1 error
    "#]].assert_eq(&folder.run("check r.toml", 1).stderr);
    with(&edited(wide, "== 3", "== 3 && !Trace")).run("check r.toml", 0);
    with(&edited(wide, "Level == 3", "Fuse")).run("check r.toml", 0);
    with(&edited(wide, "32", "1")).run("check r.toml", 0);
}

#[test]
fn each_mistake_in_a_force_is_one_error() {
    for (force, error) in [
        ("values = { Level = 1 }", "force `f` has no `when`"),
        ("when = 'Level', values = { Fuse = true }", "a condition is"),
        ("when = 'Trace', values = { Levl = 1 }", "unknown attribute `Levl`"),
        ("when = 'Trace', values = { Level = 4 }", "`Level` must be"),
        ("when = 'Trace', values = { Tag = 4 }", "`Tag` must be"),
        ("when = 'Trace', values = { Sizes = [1] }", "`Sizes` can't be forced: it is not a bool"),
        ("when = 'Trace', values = { Twice = 2 }", "`Twice` can't be forced: it has a `formula`"),
        ("when = 'Fuse', values = { Level = 1 }", "has a cycle"),
        ("when = '1 / Level == 1', values = { Lanes = 1 }", "it meets division by zero"),
    ] {
        let more = "Sizes.type = 'u8[]'\nTwice = { type = 'u8', formula = 'Lanes * 2' }";
        let stderr =
            with(&format!("{more}\n[forces]\nf = {{ {force} }}")).run("check r.toml", 1).stderr;
        assert!(stderr.contains(error) && stderr.contains("1 error"), "{force}: {stderr}");
    }
}

#[test]
fn an_extension_replaces_and_adds_values() {
    let folder = with("[extend.forces.tracing]\nvalues = { Lanes = 2, Level = 1 }");
    let resolved = folder.output("resolve r.toml --set Trace");
    for line in ["Lanes = 2", "Level = 1", "Tag = \"traced\""] {
        assert!(resolved.contains(line), "{resolved}");
    }
}

#[test]
fn the_solver_reads_forced_values_and_writes_remembered_ones() {
    let folder = with("");
    folder.run("find r.toml Trace&&Lanes>1", 1);
    assert_eq!(folder.output("find r.toml Lanes==8 --target bench"), "Trace=false\n");
    for line in folder.output("cover r.toml").lines() {
        let is_traced = line.split(", ").any(|item| item == "Trace");
        assert!(!(is_traced && line.contains("Lanes")), "{line}");
    }
}

#[test]
fn lint_finds_a_force_that_never_holds_or_may_be_undefined() {
    with("").run("lint r.toml", 0);
    for (force, finding) in [
        ("when = 'Trace && Fuse', values.Tag = 'traced'", "holds in no valid configuration"),
        ("when = '3 / (3 - Level) == 3', values.Lanes = 1", "Level=3"),
        ("when = 'Trace'", "has no `values`"),
    ] {
        let stderr = with(&format!("[forces]\nf = {{ {force} }}")).run("lint r.toml", 1).stderr;
        assert!(stderr.contains("force `f`") && stderr.contains(finding), "{force}: {stderr}");
    }
}

#[test]
fn diff_finds_a_text_that_a_changed_force_makes_invalid() {
    let old = format!("{REGISTRY}[rules.fits]\ncheck = 'Level < 3 || Lanes < 2'\n");
    let folder = Folder::with("old.toml", &old);
    folder.write("new.toml", edited(&old, "Lanes = 1,", "Lanes = 2,"));
    expect![[r#"
        Changed:
          force `tracing`: values: +Lanes=2, -Lanes=1

        Targets whose values differ:
          bench  Lanes  1 -> 2

        Valid before, and now refused:
          With `--set 'Trace, Level=3'`: rule `fits` is broken: `Level < 3 || Lanes < 2` must hold (Level = 3, Lanes = 2)
    "#]].assert_eq(&folder.run("diff old.toml new.toml", 0).stdout);
}

#[test]
fn show_doc_and_export_give_a_force() {
    let folder = with("");
    expect![[r#"
        force `tracing`
        Keeps every access visible.

          when    Trace
          values  Fuse=false, Lanes=1, Tag="traced"
    "#]]
    .assert_eq(&folder.output("show r.toml tracing"));
    assert!(folder.output("show r.toml Lanes").contains("tracing"));
    let doc = folder.output("doc r.toml");
    expect![[r#"


        | Force | When | Values | Description |
        | --- | --- | --- | --- |
        | `tracing` | `Trace` | `Fuse=false`, `Lanes=1`, `Tag="traced"` | Keeps every access visible. |
    "#]].assert_eq(doc.split_once("## Forces").unwrap().1);
    let export: serde_json::Value = serde_json::from_str(&folder.output("export r.toml")).unwrap();
    assert_eq!(export["forces"][0]["when"], "Trace");
    assert_eq!(export["forces"][0]["values"]["Tag"], "traced");
}
