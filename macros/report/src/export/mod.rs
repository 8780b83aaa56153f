//! A checked registry as JSON, for generators in any language.

mod shape;

use std::io::{self, Write};

use crate::catalog::Catalog;

/// Closures and targets' values grow as the square of the definitions.
const MAX_MIB: usize = 256;

#[derive(Debug, thiserror::Error)]
#[error("the registry can't be exported: its JSON is over the limit of {MAX_MIB} MiB")]
pub struct TooLarge;

pub fn json(catalog: &Catalog) -> Result<String, TooLarge> {
    let mut buffer = LimitedBuffer(Vec::new());
    serde_json::to_writer_pretty(&mut buffer, &shape::Export(catalog)).map_err(|_| TooLarge)?;
    Ok(String::from_utf8(buffer.0).expect("JSON is UTF-8") + "\n")
}

struct LimitedBuffer(Vec<u8>);

impl Write for LimitedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_MIB << 20 {
            return Err(io::Error::other(TooLarge));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
