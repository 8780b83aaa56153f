//! Each command's `--target`, given a file.

use crate::folder::Folder;

const REGISTRY: &str = r#"
flags = { target = ["-mcpu={}"], text = ["--set {}"] }
targets.old.values = { Lanes = 8 }
rules.fits.check = "!Wide || Lanes >= 16"

[attributes]
Lanes = { type = "u8", one_of = [4, 8, 16], default = 4, merge = "max" }
Wide = { type = "bool", merge = "or" }
Tag = { type = "string", merge = "keep" }
"#;

const TABLE: &str = "inherits = 'old'\nvalues = { Lanes = 16, Tag = 'new' }\n";

#[test]
fn a_file_gives_what_the_same_table_does_in_the_definitions() {
    let folder = Folder::with("r.toml", REGISTRY);
    folder.write("next.toml", TABLE);
    folder.write("built.toml", format!("{REGISTRY}[targets.next]\n{TABLE}"));
    for (command, rest) in [
        ("resolve", "--set Wide"),
        ("resolve", "--format json"),
        ("resolve", "--explain Lanes"),
        ("merge", "--caller Lanes=4 --callee Wide"),
        ("find", "Wide&&Tag==\"new\""),
        ("cover", "--vary Wide --vary Lanes"),
    ] {
        let built_in = folder.output(&format!("{command} built.toml --target next {rest}"));
        assert_eq!(folder.output(&format!("{command} r.toml --target next.toml {rest}")), built_in);
    }
    let line = folder.output("resolve r.toml --format args -- -mcpu=next.toml --set Wide");
    assert_eq!(line, "-mcpu=next.toml --set Wide=true\n");
}
