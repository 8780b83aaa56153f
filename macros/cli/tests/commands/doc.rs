use expect_test::expect_file;

use crate::DSP;
use crate::folder::Folder;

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
