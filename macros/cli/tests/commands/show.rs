use expect_test::{expect, expect_file};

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

#[test]
fn search_finds_names_and_aliases_before_docs() {
    let folder = Folder::with("dsp.toml", DSP);
    let search = |word| folder.output(&format!("show dsp.toml --search {word}"));
    expect![[r#"
        NAME   KIND            DOC
        Units  attribute       The optional units.
        Unit   property group

        NAME   KIND       ALIASES
        Banks  attribute  MemoryBanks

        NAME       KIND    DOC
        Unit::mul  member  A multiplier.
    "#]]
    .assert_eq(&["UNIT", "memory", "Multipl"].map(search).join("\n"));
    folder.write("a.toml", "passes.a.doc = 'Makes it fast.'\npasses.fast-path = {}");
    let text = folder.output("show a.toml --search fast");
    assert!(text.find("fast-path").unwrap() < text.find("Makes").unwrap(), "{text}");
    folder.refuses("show dsp.toml --search -zzz", 1, "no name or doc has `-zzz`");
    folder.refuses("show dsp.toml --search=", 2, "nothing to search for");
    folder.refuses("show dsp.toml Banks --search a", 2, "--search");
}

const FAMILY: &str = "
    attributes.Width.type = 'u8'
    attributes.Name.type = 'string'
    attributes.Bytes = { type = 'u16', formula = 'Width * 4' }
    attributes.Units.type = 'Unit'
    properties.Unit.members = { mul = {}, div = {}, fpu = {} }
    presets.wide.values.Width = 8
    targets.left.values = { Width = 2, Name = 'l', Units = ['+mul'] }
    targets.right.values = { Width = 4, Units = ['+div'] }
    targets.child = { inherits = ['left', 'right'], presets = ['wide'], values.Units = ['-div', '+fpu'] }
    targets.twin = { inherits = 'left', values.Width = 2 }
    targets.other = { inherits = 'left', values.Name = 'o' }";

fn last_table(name: &str) -> String {
    let page = Folder::with("a.toml", FAMILY).output(&format!("show a.toml {name}"));
    page.rsplit("\n\n").next().unwrap().into()
}

#[test]
fn a_target_tells_what_it_changes_from_all_its_parents() {
    expect![[r#"
        ATTRIBUTE  CHANGE FROM ITS PARENTS
        Width      4 -> 8
        Bytes      16 -> 32
        Units      +fpu, -div
    "#]]
    .assert_eq(&last_table("child"));
    let folder = Folder::with("a.toml", FAMILY);
    assert!(folder.output("show a.toml twin").contains("change from its parents  none"));
    assert!(!folder.output("show a.toml left").to_lowercase().contains("parents"));
}

#[test]
fn a_value_is_passed_down_to_children_and_not_across_to_siblings() {
    expect![[r#"
        TARGET  VALUE
        left    "l"
        child   "l"
        twin    "l"
        other   "o"
        TARGET  VALUE  THE FORMULA READS
        left    8      Width = 2
        right   16     Width = 4
        child   32     Width = 8
        twin    8      Width = 2
        other   8      Width = 2
        IN ATTRIBUTE  BY DEFAULT  TARGETS THAT HAVE IT
        Units         no          right
    "#]]
    .assert_eq(&["Name", "Bytes", "div"].map(last_table).concat());
}
