//! Reads the source, and writes the result whole or not at all.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use attrium_compiler::MAX_SOURCE_BYTES;

use crate::{Reported, fail};

pub(crate) fn read(path: &Path) -> Result<String, Reported> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the parser to refuse.
    File::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| fail(format_args!("can't read {}: {error}", path.display())))?;
    if bytes.len() > MAX_SOURCE_BYTES {
        // It may have been cut within a character.
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
            .split(|&byte| byte == b'\n')
            .count();
        fail(format_args!("{}:{line}: the file is not UTF-8 text", path.display()))
    })
}

pub(crate) fn print(bytes: &[u8]) -> Result<(), Reported> {
    attrium_output::print(bytes)
        .map_err(|error| fail(format_args!("can't write to standard output: {error}")))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Reported> {
    attrium_output::write(path, bytes)
        .map_err(|error| fail(format_args!("can't write {}: {error}", path.display())))
}
