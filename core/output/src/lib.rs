//! How `attrium` and `attriumc` write their results.
//!
//! No error names a path. The caller adds the one that the user gave.
//!
//! This crate is internal, and any release may change it.

#![forbid(unsafe_code)]

mod destination;

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::destination::Destination;
pub use crate::destination::is_dash;

/// Writes to standard output. A reader that has left, such as `head`, is no failure.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    stream(io::stdout().lock(), bytes)
}

/// Writes to the path that `-o` names.
///
/// A file is replaced whole or not at all, and keeps its permissions and the symbolic links that
/// lead to it. One that has these bytes already keeps its time too, so that a build has nothing to
/// compile again. A device, a pipe or an open descriptor such as `/dev/stdout` is written to as by
/// [`print()`], and the path `-` is standard output.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match Destination::of(path)? {
        Destination::Stdout => print(bytes),
        Destination::Stderr => stream(io::stderr().lock(), bytes),
        Destination::Descriptor => stream(File::options().append(true).open(path)?, bytes),
        Destination::Device => stream(File::options().write(true).open(path)?, bytes),
        Destination::File { path, .. } if holds(&path, bytes) => Ok(()),
        Destination::File { path, permissions } => {
            stage(&path, bytes, permissions)?.persist(&path)?;
            Ok(())
        }
    }
}

/// Makes a file, whole or not at all. It fails with [`ErrorKind::AlreadyExists`] if the name is taken.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path, bytes, None)?.persist_noclobber(path)?;
    Ok(())
}

/// Whether writing to `output` would change the file `input`.
pub fn overwrites(output: &Path, input: &Path) -> bool {
    if is_dash(output) {
        return false;
    }
    match (output.canonicalize(), input.canonicalize()) {
        // A terminal can be both read and written without loss.
        (Ok(output), Ok(input)) => output == input && output.is_file(),
        _ => false,
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|found| found == bytes)
}

fn stream(mut to: impl Write, bytes: &[u8]) -> io::Result<()> {
    match to.write_all(bytes).and_then(|()| to.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// A file beside `path` that holds all of `bytes`, ready to be renamed.
fn stage(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    // Unlike tempfile's own, this gets the permissions of any new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    // Writing through the `NamedTempFile` would put the temporary name in an error.
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}
