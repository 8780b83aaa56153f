use crate::DSP;
use crate::folder::{Folder, edited, from_windows};

const READERS: [&str; 6] = ["check", "resolve", "show", "doc", "generate", "diff dsp.toml"];

#[test]
fn a_valid_registry_is_summed_up() {
    let run = Folder::with("dsp.toml", DSP).run("check dsp.toml --deny-warnings", 0);
    assert_eq!(
        run.stdout,
        "dsp.toml is valid: 6 attributes, 5 types, 3 targets, 1 rule, 1 pipeline\n"
    );
    assert_eq!(run.stderr, "");
}

#[test]
fn a_warning_fails_only_when_denied() {
    let folder = Folder::with("a.toml", edited(DSP, r#"["+fft"]"#, r#"["fft"]"#));
    assert!(folder.run("check a.toml", 0).stderr.starts_with("warning: "));
    folder.refuses("check a.toml --deny-warnings", 1, "has 1 warning");
    assert_eq!(folder.run("show a.toml", 0).stderr, "");
}

#[test]
fn every_command_refuses_a_file_that_it_cannot_use() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.write("typo.toml", "[attributes.A]\ntpye = 'u8'");
    folder.write("latin1.toml", b"# caf\xe9");
    folder.write("data.json", "{ \"a\": 1 }");
    for command in READERS {
        // For `diff`, 1 means that an edit breaks users.
        let status = if command.starts_with("diff") { 2 } else { 1 };
        folder.refuses(&format!("{command} typo.toml"), status, "typo.toml:2:1");
        folder.refuses(&format!("{command} latin1.toml"), status, "not UTF-8");
        folder.refuses(&format!("{command} data.json"), status, "invalid TOML");
        folder.refuses(&format!("{command} missing.toml"), status, "`missing.toml` can't be read");
        folder.refuses(command, 2, "Usage:");
    }
}

#[test]
fn a_file_from_windows_gives_the_same_results() {
    let text = edited(DSP, "\"The optional units.\"", "\"\"\"Les unités\nen option.\"\"\"");
    let (clean, saved) =
        (Folder::with("dsp.toml", &text), Folder::with("dsp.toml", from_windows(&text)));
    for command in READERS.map(|command| format!("{command} dsp.toml")) {
        assert_eq!(saved.output(&command), clean.output(&command));
    }
}

#[test]
fn chains_as_long_as_the_limits_allow_overflow_no_stack() {
    let mut text = "properties.P.members.m0 = {}\ntargets.t0 = {}\n".to_owned();
    for (link, last) in (1..4096).zip(0..) {
        text += &format!("properties.P.members.m{link}.implies = ['m{last}']\n");
        text += &format!("targets.t{link}.inherits = 't{last}'\n");
    }
    let folder = Folder::with("a.toml", text);
    assert!(folder.output("generate a.toml").contains("M4095,"));
    assert!(folder.output("show a.toml t4095").contains("t0 -> t1 -> t2"));
}

#[test]
fn json_gives_each_diagnostic_a_line_with_its_code_place_and_fix() {
    let text = "[attributes]\nA = { doc = 'é', type = 'strng' }\n[targets.t]\ninherits = 'u'";
    let run = Folder::with("a.toml", text).run("check a.toml --format json", 1);
    let lines: Vec<serde_json::Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = serde_json::json!({
        "code": "unknown-name", "severity": "error", "subject": "A",
        "message": "in attribute `A`: unknown type `strng`; did you mean `string`?",
        "file": "a.toml", "line": 2, "column": 25, "end_line": 2, "end_column": 32,
        "fix": {
            "text": "string",
            "file": "a.toml", "line": 2, "column": 26, "end_line": 2, "end_column": 31,
        },
    });
    assert_eq!(lines[0], expected);
    assert_eq!((lines.len(), &lines[1]["subject"]), (2, &"t".into()));
    assert_eq!(Folder::with("a.toml", DSP).output("check a.toml --format json"), "");
}

const IMPORTED: &str = "attributes.Features.type = 'F'
[properties.F.members]
sse = { aliases = ['sse1'] }
fma = {}
bmi = {}
avx = { implies = ['sse1', 'bmi'] }
[targets]
old.values.Features = ['+bmi']
new.values.Features = ['+avx']
chip.inherits = 'old'
";

const OURS: &str = "# Our changes, café.
include = ['imported.toml']
[extend.properties.F.members.avx]
implies = [ # What it needs:
  'sse',    # the base,
  \"fma\",  # and ours.
]
[extend.targets]
chip.inherits = 'new' # No longer 'old'.
";

#[test]
fn fix_keeps_the_meaning_the_comments_and_the_line_ends() {
    let fixed = edited(&edited(OURS, "'sse',", "\"-bmi\", '+sse',"), "\"fma", "\"+fma");
    let fixed = edited(&fixed, "= 'new'", "= [\"-old\", '+new']");
    let whole = edited(&edited(IMPORTED, "'sse1', 'bmi'", "'sse', 'fma'"), "= 'old'", "= 'new'");
    let mixed = |text: &str| text.replacen('\n', "\r\n", 4);
    for saved in [str::to_owned as fn(&str) -> String, from_windows, mixed] {
        let folder = Folder::with("root.toml", "include = ['ours.toml']");
        folder.write("imported.toml", IMPORTED);
        folder.write("ours.toml", saved(OURS));
        folder.write("whole.toml", &whole);
        folder.refuses("check root.toml", 1, "drops `bmi`");
        assert_eq!(folder.run("check root.toml --fix", 0).stderr, "Fixed 2 faults in ours.toml\n");
        assert_eq!(folder.read("ours.toml"), saved(&fixed));
        assert_eq!(folder.read("imported.toml"), IMPORTED);
        assert_eq!(folder.output("export root.toml"), folder.output("export whole.toml"));
        assert_eq!(folder.run("check root.toml --fix", 0).stderr, "");
    }
}

#[test]
fn fix_makes_no_guess_and_leaves_what_it_cannot_be_sure_of() {
    let folder = Folder::with("imported.toml", IMPORTED);
    folder.write("ours.toml", format!("{OURS}[targets.next]\ninherits = 'chpi'\n"));
    folder.refuses("check ours.toml --fix", 1, "did you mean `chip`?");
    assert!(
        folder.read("ours.toml").contains("'+sse'") && folder.read("ours.toml").contains("chpi")
    );

    // The broken file may extend the same lists.
    folder.write("ours.toml", OURS);
    folder.write("broken.toml", "extend = [");
    folder.write("root.toml", "include = ['broken.toml', 'ours.toml']");
    folder.refuses("check root.toml --fix", 1, "invalid TOML");
    assert_eq!(folder.read("ours.toml"), OURS);

    let mut permissions = folder.path("ours.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("ours.toml"), permissions).unwrap();
    folder.refuses("check ours.toml --fix", 1, "it is read-only");
    assert_eq!(folder.read("ours.toml"), OURS);
}
