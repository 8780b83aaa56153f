//! Where a command's text goes: standard output, a file, or a comparison with a file.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use attrium_toml::Text;

use crate::console::{self, Outcome};

/// The destination of a text that users commit, and that can go stale.
#[derive(clap::Args)]
pub(crate) struct Committed {
    /// Write to this file instead of standard output; it is replaced only on success
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write nothing, and fail if OUT is not up to date
    #[arg(long, requires = "output")]
    check: bool,
}

/// Writes `text`, which was made from the files `inputs`, to a file that the user named.
pub(crate) fn write(path: &Path, text: &str, inputs: &[PathBuf]) -> Outcome {
    let fail =
        |why: &dyn Display| console::fail(format!("`{}` can't be written: {why}", path.display()));
    if inputs.iter().any(|input| attrium_output::overwrites(path, input)) {
        return Err(fail(&"it is one of the input files"));
    }
    attrium_output::write(path, text.as_bytes()).map_err(|error| fail(&error))
}

impl Committed {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Writes or compares `text`, which was made from the files `inputs`.
    pub(crate) fn deliver(&self, text: &str, inputs: &[PathBuf]) -> Outcome {
        let Some(path) = &self.output else { return console::print(text) };
        self.deliver_to(path, text, inputs)
    }

    /// The same for a second file of the command.
    pub(crate) fn deliver_to(&self, path: &Path, text: &str, inputs: &[PathBuf]) -> Outcome {
        if !self.check {
            return write(path, text, inputs);
        }
        let why = match fs::read_to_string(path).map(|found| first_difference(&found, text)) {
            Ok(None) => return Ok(()),
            Ok(Some(line)) => format!("is out of date from line {line}"),
            Err(error) => format!("can't be read: {error}"),
        };
        Err(console::fail(format!("`{}` {why}; run again without --check", path.display())))
    }
}

/// The first line that differs, apart from what a checkout on Windows does to a file.
fn first_difference(found: &str, wanted: &str) -> Option<usize> {
    let found = Text::new(found);
    let pairs = found.as_str().lines().zip(wanted.lines());
    let same = pairs.take_while(|(found, wanted)| found == wanted).count();
    found.as_str().lines().ne(wanted.lines()).then_some(same + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_are_no_difference_but_extra_lines_are() {
        assert_eq!(first_difference("\u{feff}a\r\nb", "a\nb\n"), None);
        assert_eq!(first_difference("a\nc\n", "a\nb\n"), Some(2));
        assert_eq!(first_difference("a\nb\nc\n", "a\nb\n"), Some(3));
        assert_eq!(first_difference("", "a\n"), Some(1));
    }
}
