use expect_test::expect_file;

use crate::DSP;
use crate::folder::Folder;

#[test]
fn the_listing_and_each_kind_of_thing() {
    let folder = Folder::with("dsp.toml", DSP);
    let names = [
        "",
        "MemoryBanks",
        "Units",
        "Cycles",
        "loop",
        "Round",
        "Directed",
        "mac",
        "Round::down",
        "products",
        "radio",
        "tiny",
        "banks-suffice",
        "expand",
        "build",
    ];
    let commands = names.map(|name| format!("show dsp.toml {name}").trim().to_owned());
    let session =
        commands.map(|command| format!("$ attrium {command}\n{}", folder.output(&command)));
    expect_file!["expected/show.txt"].assert_eq(&session.join("\n"));
}

#[test]
fn a_member_of_many_enums_is_listed_for_the_user_to_pick() {
    let enums = ('A'..='E').map(|name| format!("enums.{name}.members.none = 'No {name}.'\n"));
    let folder = Folder::with("a.toml", enums.collect::<String>());
    let text = folder.output("show a.toml none");
    assert!(text.lines().count() == 6 && text.contains("E::none"), "{text}");
    assert!(folder.output("show a.toml E::none").starts_with("member `none` of `E`\nNo E.\n"));
}

#[test]
fn a_miss_gets_a_suggestion() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.refuses("show dsp.toml banks", 1, "did you mean `Banks`?");
    folder.refuses("show dsp.toml Unit::ftt", 1, "did you mean `fft`?");
    folder.refuses("show dsp.toml Unti::fft", 1, "did you mean `Unit`?");
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let text = r#"attributes.A = { type = "string", doc = "@", group = "@", deprecated = "@", default = "@" }
                  rules.r = { check = "A != \"\"", message = "@" }"#;
    let folder = Folder::with("a.toml", text.replace('@', r"a\u001b[2J\r\u0007b"));
    for name in ["", "A", "r"] {
        let text = folder.output(&format!("show a.toml {name}"));
        assert!(text.contains("[2J") && !text.contains(['\x1b', '\r', '\x07']), "{text:?}");
    }
}
