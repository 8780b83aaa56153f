//! Reads the source, and writes the result whole or not at all.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use attrium_compiler::MAX_SOURCE_BYTES;
use attrium_compiler::defs::Language;
use attrium_output::is_dash;

use crate::messages::{Failure, fail};

pub(crate) struct Source {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        let (name, bytes) = if is_dash(path) {
            ("<stdin>".to_owned(), read_limited(io::stdin()))
        } else {
            (path.display().to_string(), File::open(path).and_then(read_limited))
        };
        let bytes = bytes.map_err(|error| fail(format_args!("can't read {name}: {error}")))?;
        if bytes.len() > MAX_SOURCE_BYTES {
            // It may have been cut within a character.
            return Ok(Self { name, text: String::from_utf8_lossy(&bytes).into_owned() });
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            fail(format_args!("{name}:{line}: the file is not UTF-8 text"))
        })?;
        Ok(Self { name, text })
    }

    /// For standard input, which has no name to go by. IR text is printed with its version first,
    /// and no WGSL starts so.
    pub(crate) fn apparent_language(&self) -> Language {
        let text = self.text.trim_start_matches('\u{feff}').trim_start();
        if text.starts_with("version ") { Language::Ir } else { Language::Wgsl }
    }
}

/// One byte past the limit is enough for the parser to refuse.
fn read_limited(from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn print(text: &str) -> Result<(), Failure> {
    write(Path::new("-"), text.as_bytes())
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    attrium_output::write(path, bytes).map_err(|error| {
        let name = if is_dash(path) { "to standard output".into() } else { path.to_string_lossy() };
        fail(format_args!("can't write {name}: {error}"))
    })
}
