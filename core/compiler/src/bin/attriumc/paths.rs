//! Lets a flag take a path that is not UTF-8, though an attribute's value is always text.
//!
//! The registry reads such an argument as a stand-in: its lossy text, a NUL, and its position. No
//! real argument holds a NUL, so a value that has one tells exactly which argument it came from.

use std::ffi::OsString;
use std::path::PathBuf;

use attrium::ParsedArgs;
use attrium_compiler::defs::{Config, driver};
use clap_lex::OsStrExt;

use crate::messages::{Failure, misuse};

const MARK: char = '\0';

/// The arguments as they were given.
pub(crate) struct Originals<'a>(pub(crate) &'a [OsString]);

impl Originals<'_> {
    /// An argument, or else its stand-in.
    pub(crate) fn text(&self, at: usize) -> String {
        match self.0[at].to_str() {
            Some(text) => text.to_owned(),
            None => format!("{}{MARK}{at}", self.0[at].to_string_lossy()),
        }
    }

    /// The path that a flag's value stands for.
    pub(crate) fn path(&self, value: &str) -> PathBuf {
        self.original(value).unwrap_or_else(|| value.into())
    }

    fn original(&self, value: &str) -> Option<PathBuf> {
        let (lossy, at) = value.split_once(MARK)?;
        let argument = self.0.get(at.parse::<usize>().ok()?)?;
        // The argument may start with the flag, as `--output=` does.
        let whole = argument.to_string_lossy();
        argument.strip_prefix(whole.strip_suffix(lossy)?).map(PathBuf::from)
    }
}

/// Refuses a stand-in that is the value of any other flag than `-o` or `--config`.
pub(crate) fn require_text_but_for_paths(
    line: &ParsedArgs<Config>,
    options: &driver::Attrs,
) -> Result<(), Failure> {
    let files = options.get(driver::CONFIG_FILES).iter().map(|file| &**file);
    let stand_ins =
        files.chain([options.get(driver::OUTPUT_FILE)]).filter(|it| lossy_text(it).is_some());
    let paths = Vec::from_iter(stand_ins);
    for (_, flag) in line.flags() {
        if let Some(lossy) = lossy_text(flag)
            && !paths.iter().any(|path| flag.ends_with(path))
        {
            return Err(misuse(format_args!("argument `{lossy}`: its value is not UTF-8")));
        }
    }
    Ok(())
}

/// The lossy text of a stand-in, or of a flag that ends with one.
fn lossy_text(text: &str) -> Option<&str> {
    text.split_once(MARK).map(|(lossy, _)| lossy)
}
