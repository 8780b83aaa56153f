//! The tutorial, step by step. Its Rust is a doctest of the manual.

use std::fs;
use std::path::Path;

use crate::tools::{blocks, run_script, write_named};

/// Runs the commands of a transcript, and checks that they print its other lines.
fn replay(folder: &Path, transcript: &str) {
    let (mut printed, mut expected) = (String::new(), String::new());
    for line in transcript.lines() {
        match line.strip_prefix("$ ") {
            Some(command) => printed += &run_script(folder, &format!("({command}) 2>&1 || true")),
            None => expected += &format!("{line}\n"),
        }
    }
    assert_eq!(printed, expected);
}

/// Follows the page up to its first block in the language `end`.
fn follow(folder: &Path, end: Option<&str>) {
    for (language, text) in blocks("docs/tutorial.md") {
        match &*language {
            _ if Some(&*language) == end => return,
            "sh" => drop(run_script(folder, &text)),
            "console" => replay(folder, &text),
            "toml" => {
                let registry = folder.join("registry.toml");
                fs::write(&registry, fs::read_to_string(&registry).unwrap() + &text).unwrap();
            }
            "cpp" => write_named(folder, &text),
            "rust" => {}
            _ => panic!("nothing checks a block of `{language}`"),
        }
    }
}

#[test]
fn the_commands_print_what_the_page_shows_and_the_proof_needs_the_rule() {
    let folder = tempfile::tempdir().unwrap();
    follow(folder.path(), Some("rust"));

    let script = "sed '/^.rules.vectors-need-simd/,/^message/d' registry.toml > edited.toml
        attrium check edited.toml 2>&1 || true";
    assert!(run_script(folder.path(), script).contains("`--set 'VectorBits=128'`"));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_cpp_program_prints_what_the_page_shows() {
    follow(tempfile::tempdir().unwrap().path(), None);
}

#[test]
fn the_diff_of_an_edit_to_the_starter_is_the_one_that_the_manual_shows() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"attrium init > /dev/null
        sed -e 's/^fp32 = \(.*\)/fp32 = { doc = \1, implies = ["simd"] }/' -e 's/32, 64, 128/32, 128/' \
            registry.toml > edited.toml
        attrium diff registry.toml edited.toml || true"#;
    let shown = blocks("docs/maintainers.md").into_iter().find(|block| block.0 == "text").unwrap();
    assert_eq!(run_script(folder.path(), script), shown.1);
}
