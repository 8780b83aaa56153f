//! A rule in Make's syntax, which tells a build system which files an output was made from.

use std::path::{Path, PathBuf, absolute};

use crate::console::{self, Outcome};

pub(super) fn rule(output: &Path, inputs: &[PathBuf]) -> Outcome<String> {
    let mut rule = escaped(output)? + ":";
    for input in inputs {
        rule += " \\\n  ";
        rule += &escaped(&absolute(input).map_err(console::fail)?)?;
    }
    Ok(rule + "\n")
}

fn escaped(path: &Path) -> Outcome<String> {
    match path.to_str().filter(|text| !text.contains(['\n', '\r'])) {
        Some(text) => Ok(text.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")),
        None => Err(console::fail(format!("a depfile can't hold the path {path:?}"))),
    }
}
