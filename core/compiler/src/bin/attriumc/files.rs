//! Reads the source, and writes the result whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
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
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(fail(format_args!("can't write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Reported> {
    let replace = || {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = path.parent().unwrap_or(&path);
        // Unlike tempfile's own, this gets the permissions of any new file.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        if let Ok(existing) = fs::metadata(&path) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(file.into_temp_path().persist(&path)?)
    };
    // A device or a pipe is written to, not replaced.
    let outcome = if path.exists() && !path.is_file() { fs::write(path, bytes) } else { replace() };
    outcome.map_err(|error| fail(format_args!("can't write {}: {error}", path.display())))
}
