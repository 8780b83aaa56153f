//! The transcripts and the IR text on the compiler's pages of the manual.

use attrium_compiler::{text, validate};

use crate::support::{pvc, read};

fn blocks(page: &str, language: &str) -> Vec<String> {
    let (page, start) =
        (read(format!("../../docs/{page}")).replace('\r', ""), format!("```{language}\n"));
    page.split(&start).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// A command starts with `$ `, and goes on in the lines that start with `> `.
#[cfg(unix)]
#[test]
fn each_transcript_shows_what_its_commands_print() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(crate::support::root().join(".."), folder.path().join("core"))
        .unwrap();
    let transcripts = blocks("compiler.md", "console");
    assert!(transcripts.len() >= 5);
    for transcript in transcripts {
        let (mut script, mut shown) =
            (String::from("exec 2>&1; attriumc() { \"$0\" \"$@\"; }\n"), String::new());
        for line in transcript.split_inclusive('\n') {
            match line.strip_prefix("$ ").or(line.strip_prefix("> ")) {
                Some(command) => script += command,
                None => shown += line,
            }
        }
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_attriumc")]).current_dir(&folder);
        let printed =
            String::from_utf8(shell.env("NO_COLOR", "1").output().unwrap().stdout).unwrap();
        assert_eq!(printed.trim_end(), shown.trim_end());
    }
}

#[test]
fn each_module_is_valid() {
    let modules =
        Vec::from_iter(blocks("ir.md", "text").into_iter().filter(|it| it.starts_with("version")));
    assert_eq!(modules.len(), 2);
    for module in modules {
        validate(&text::parse(&module, &pvc()).unwrap()).unwrap();
    }
}
