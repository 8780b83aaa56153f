//! Running programs.

use std::fs;
use std::path::Path;
use std::process::Command;

pub(crate) const ATTRIUM: &str = env!("CARGO_BIN_EXE_attrium");

pub(crate) const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror";

pub(crate) fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The standard output of a command that must succeed.
pub(crate) fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?} failed:\n{out}{errors}");
    out.into()
}

/// The language and the text of each code block of a page.
pub(crate) fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(checkout().join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(language, text)| (language.into(), text.into())).collect()
}

/// Writes the file that a block's first line names in a comment.
pub(crate) fn write_named(folder: &Path, block: &str) {
    let name = block.split_whitespace().nth(1).unwrap();
    fs::write(folder.join(name), block).unwrap();
}

/// What a shell script prints. `attrium` in it is the command under test.
pub(crate) fn run_script(folder: &Path, script: &str) -> String {
    let script = format!("attrium() {{ \"$0\" \"$@\"; }}\n{script}");
    output_of(Command::new("sh").args(["-ec", &script, ATTRIUM]).current_dir(folder))
}
