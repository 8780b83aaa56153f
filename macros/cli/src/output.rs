//! Where a command's text goes: standard output, a file, or a comparison with a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use attrium_runtime::engine::toml::Text;
use tempfile::NamedTempFile;

use crate::console::{self, Outcome};

#[derive(clap::Args)]
pub(crate) struct Destination {
    /// Write to this file instead of standard output; it is replaced only on success
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

/// The destination of a text that users commit, and that can go stale.
#[derive(clap::Args)]
pub(crate) struct Committed {
    #[command(flatten)]
    destination: Destination,
    /// Write nothing, and fail if OUT is not up to date
    #[arg(long, requires = "output")]
    check: bool,
}

impl Destination {
    /// Writes `text`, which was made from the files `inputs`.
    pub(crate) fn deliver(&self, text: &str, inputs: &[PathBuf]) -> Outcome {
        let Some(path) = &self.output else { return console::print(text) };
        replace(path, text, inputs).map_err(|error| {
            console::fail(format!("`{}` can't be written: {error}", path.display()))
        })
    }
}

impl Committed {
    pub(crate) fn deliver(&self, text: &str, inputs: &[PathBuf]) -> Outcome {
        let Some(path) = self.destination.output.as_ref().filter(|_| self.check) else {
            return self.destination.deliver(text, inputs);
        };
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

fn replace(path: &Path, text: &str, inputs: &[PathBuf]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming over a link or a device would destroy it.
    let path = match &existing {
        Some(existing) if existing.is_file() => path.canonicalize()?,
        Some(_) => return fs::write(path, text),
        None => path.to_owned(),
    };
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path)) {
        return Err(io::Error::other("it is one of the input files"));
    }
    let file = staged(&path, text)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(&path)?;
    Ok(())
}

/// A file beside `path` that holds all of `text`, ready to be renamed.
pub(crate) fn staged(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    // Unlike tempfile's own, this gets the permissions of any new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(text.as_bytes())?;
    Ok(file)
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
