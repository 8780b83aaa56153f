//! Rules in Make's syntax, which tell a build system which files some outputs were made from.

use std::path::{Path, PathBuf};

use crate::console::{self, Outcome};

/// Each path is as it was given. One that was relative stays so, since Make and Ninja can't read
/// every character that the folders above it may have.
pub(super) fn rules(outputs: &[&Path], inputs: &[PathBuf]) -> Outcome<String> {
    let outputs = outputs.iter().map(|path| escaped(path)).collect::<Outcome<Vec<_>>>()?;
    let inputs = inputs.iter().map(|path| escaped(path)).collect::<Outcome<Vec<_>>>()?;
    let mut rules = format!("{}: \\\n  {}\n", outputs.join(" "), inputs.join(" \\\n  "));
    // Without a rule of its own, an input that has since been renamed or deleted would stop Make.
    for input in &inputs {
        rules += &format!("\n{input}:\n");
    }
    Ok(rules)
}

fn escaped(path: &Path) -> Outcome<String> {
    let Some(text) = path.to_str().filter(|text| !text.contains(['\n', '\r'])) else {
        return Err(console::fail(format!("a depfile can't hold the path {path:?}")));
    };
    let text = text.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    // On Windows a colon can only follow a drive's letter, where the tools expect it bare.
    Ok(if cfg!(windows) { text } else { text.replace(':', "\\:") })
}
