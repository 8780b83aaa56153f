use expect_test::expect_file;

use crate::DSP;
use crate::folder::{Folder, from_windows};

#[test]
fn the_reference() {
    expect_file!["expected/dsp.md"]
        .assert_eq(&Folder::with("dsp.toml", DSP).output("doc dsp.toml"));
}

#[test]
fn markup_in_any_text_stays_text() {
    let registry = r#"
        attributes.A = { type = "string", doc = "@", group = "@", deprecated = "@", default = "@", one_of = ["@"] }
        properties.P = { doc = "@", members.a = "@" }
        rules.r = { check = 'A != "<script>|`"', message = "@" }
        targets.t.doc = "@"
        passes.p.doc = "@"
        pipelines.l = { doc = "@", steps = [{ pass = "p", when = 'A == "<script>|`"' }] }"#;
    let hostile = r"a | b\n```\n# c\n<script>\n\n    `d` \\|";
    let page = Folder::with("a.toml", registry.replace('@', hostile)).output("doc a.toml");

    let unescaped = page.replace(r"\\", "").replace(r"\|", "").replace(r"\<", "");
    assert!(!unescaped.contains("<script") && !unescaped.contains("\n# c"), "{page}");
    assert_eq!(page.matches("```").count(), 2, "{page}");
    for table in unescaped.split("\n\n").filter(|block| block.starts_with('|')) {
        let cells: Vec<_> = table.lines().map(|row| row.matches('|').count()).collect();
        assert!(cells.iter().all(|&count| count == cells[0]), "{table}");
    }
}

#[test]
fn many_members_and_targets_are_split_into_small_parts() {
    let mut text = "attributes.A.type = 'P'\nproperties.P.members.m0 = {}\n".to_owned();
    for n in 1..300 {
        text += &format!("properties.P.members.m{n}.implies = ['m{}']\n", n / 7);
        text += &format!("targets.t{n}.values.A = ['m{n}']\n");
    }
    let page = Folder::with("a.toml", text).output("doc a.toml");
    let arrows: Vec<_> =
        page.split("```mermaid").map(|graph| graph.matches("-->").count()).collect();
    assert_eq!(arrows.iter().sum::<usize>(), 299);
    assert!(arrows.iter().all(|&count| count <= 24));
    assert!(page.lines().all(|row| row.matches('|').count() <= 13));
    assert!(page.contains("| `m299` |  |  |  |  |  |  |  |  |  | ✓ |"));
}

const FLAGS: &str = r#"
    columns.attributes = "info"
    scopes = { attr = {}, info = {} }
    attributes.Public = { scope = "info", type = "bool" }
    attributes.Since = { scope = "info", type = "u8", default = 1 }
    attributes.Level = { type = "Grade", columns.Public = true }
    attributes.Unroll = { type = "u8", columns = { Public = true, Since = 2 } }
    attributes.Secret = { type = "SecretKind", group = "Secrets" }
    enums.Grade.members = { low = {}, high = {} }
    enums.SecretKind.members = { none = {}, all = {} }
    presets.fast.values = { Unroll = 4, Secret = "all" }
    targets.big.values = { Unroll = 2, Secret = "all" }
    rules.few.check = "Unroll < 9"
    rules.hidden.check = 'Secret == "none" || Unroll > 0'
    passes.peel = {}
    pipelines.build.steps = [{ pass = "peel", when = 'Secret == "all"' }]"#;

#[test]
fn where_keeps_some_attributes_and_tells_nothing_of_the_others() {
    let folder = Folder::with("a.toml", FLAGS);
    let page = folder.output("doc a.toml --where Public");
    for kept in ["| `Level` |", "| `Unroll` |", "Enum `Grade`", "`Unroll=4`", "`few`", "`big`"] {
        assert!(page.contains(kept), "{kept}: {page}");
    }
    assert!(!page.contains("Secret") && !page.contains("Scope `info`"), "{page}");
    let page = folder.output("doc a.toml --where Public&&Since>1");
    assert!(page.contains("| `Unroll` |") && !page.contains("Level"), "{page}");
    assert!(folder.run("doc a.toml --where Since>9", 0).stderr.contains("no attribute meets"));
}

#[test]
fn a_where_that_has_no_answer_is_refused() {
    let folder = Folder::with("a.toml", FLAGS);
    folder.refuses("doc a.toml --where Pubilc", 1, "`Public`");
    folder.refuses("doc a.toml --where Unroll>1", 1, "`Unroll` is not a column of attributes");
    folder.refuses("doc a.toml --where 1/(Since-2)>0", 1, "undefined for attribute `Unroll`");
    Folder::with("a.toml", DSP).refuses("doc a.toml --where true", 1, "`[columns]`");
}

#[test]
fn groups_come_in_the_order_in_which_they_are_first_written() {
    let registry = "
        scopes = { one = {}, two = {} }
        attributes.A = { scope = 'one', type = 'bool', group = 'Tuning' }
        attributes.B = { scope = 'two', type = 'bool', group = 'Debugging' }
        attributes.C = { scope = 'two', type = 'bool', group = 'Tuning' }";
    let folder = Folder::with("a.toml", registry);
    for command in ["doc", "show"] {
        let text = folder.output(&format!("{command} a.toml"));
        assert!(text.rfind("Tuning").unwrap() < text.find("Debugging").unwrap(), "{text}");
    }
}

#[test]
fn where_names_nothing_that_is_hidden() {
    let registry = r#"
        columns.attributes = "info"
        scopes = { info = {}, kernel = {} }
        [attributes]
        Public = { scope = "info", type = "bool" }
        SecretChip = { type = "SecretChips" }
        SecretUnit = { type = "SecretUnits" }
        Unit = { type = "Units", columns.Public = true }
        Unroll = { type = "u8", default_formula = 'if SecretChip == "secret" { 8 } else { 1 }', columns.Public = true }
        Twice = { type = "u16", formula = "Unroll * 2", columns.Public = true }
        [enums]
        SecretChips.members = { old = {}, secret = {} }
        Units = { members = { alu = {}, mul = {} }, subsets.SecretUnits.members = ["mul"] }
        [presets]
        secret-mode.values.SecretChip = "secret"
        secret-too.inherits = "secret-mode"
        fast = { inherits = "secret-mode", values = { Unroll = 4, SecretUnit = "mul" } }
        [targets.chip]
        presets = ["secret-too", "fast"]
    "#;
    let folder = Folder::with("r.toml", registry);
    let html = folder.output("doc r.toml --where Public --format html");
    assert!(!html.to_lowercase().contains("secret") && html.contains("Unroll * 2"));
    let page = folder.output("doc r.toml --where Public");
    assert!(!page.to_lowercase().contains("secret"), "{page}");
    for kept in ["| `Unroll` |", "`Unroll * 2`", "| `fast` |", "`Unroll=4`", "| `chip` | `fast` |"]
    {
        assert!(page.contains(kept), "{kept}: {page}");
    }
}

#[test]
fn html_is_the_same_with_and_without_what_is_hidden() {
    let public = r#"
        columns.attributes = "info"
        scopes = { info = {}, kernel = {} }
        attributes.Public = { scope = "info", type = "bool" }
        attributes.Unroll = { type = "u8", flags = ["--unroll={}"], columns.Public = true }
        attributes.Units = { type = "Unit", columns.Public = true }
        properties.Unit.members = { alu = {}, mul = { implies = ["alu"] } }
        targets.chip.values.Units = ["+mul"]
        targets.chip.values.Unroll = 2"#;
    let hidden = r#"
        attributes.Secret = { type = "u8", doc = "Secret.", flags = ["--secret={}"] }
        attributes.Secrets = { type = "SecretUnit" }
        attributes.Twice = { type = "u16", formula = "Secret * 2" }
        properties.SecretUnit.members = { one = {}, two = { implies = ["one"] } }
        presets.secret = { values = { Secret = 1, Secrets = ["+one"] }, flags = ["-Osecret"] }
        rules.secret.check = "Secret < 9 || Unroll > 0"
        forces.secret = { when = "Secret == 7", values = { Unroll = 1 } }
        forces.also-secret = { when = "Unroll == 3", values = { Secrecy = true } }
        attributes.Secrecy.type = "bool""#;
    let on_target = "targets.chip.presets = ['secret']\ntargets.chip.values.Secrets = ['two']";
    let page = |text: String| {
        Folder::with("r.toml", text).output("doc r.toml --where Public --format html")
    };
    assert!(page(format!("{hidden}\n{public}\n{on_target}")) == page(public.into()));

    // A value that a hidden force gives is shown, as in Markdown, but the force is not.
    let forced = page(format!("{hidden}\n{public}\ntargets.chip.values.Secret = 7"));
    assert!(!forced.to_lowercase().contains("secret") && forced.contains(r#"[1,"1",null]"#));
}

#[test]
fn the_name_of_the_output_implies_html_and_check_holds_it_current() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.run("doc dsp.toml -o a.HTML", 0);
    let page = folder.read("a.HTML");
    assert!(page.starts_with("<!doctype html>") && !page.contains("://"));
    assert_eq!(page, folder.output("doc dsp.toml --format html"));

    folder.write("a.HTML", from_windows(&page));
    folder.run("doc dsp.toml -o a.HTML --check", 0);
    folder.write("dsp.toml", format!("{DSP}\n[targets.new]\nabstract = true"));
    folder.refuses("doc dsp.toml -o a.HTML --check", 1, "is out of date from line");

    folder.run("doc dsp.toml -o a.html --format markdown", 0);
    assert!(folder.read("a.html").starts_with("# Definitions"));
}
