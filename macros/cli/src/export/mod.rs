//! `attrium export`.

mod shape;

use std::io::{self, Write};
use std::path::PathBuf;

use crate::catalog::Catalog;
use crate::console::{self, Outcome};
use crate::output::Committed;

/// Closures and targets' values grow as the square of the definitions.
const MAX_MIB: usize = 256;

/// Write the checked registry as JSON, for generators in any language
///
/// It has every definition, each member's closure and each target's resolved values. Later
/// versions only add keys.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = Catalog::load(&args.file)?;
    args.output.deliver(&json(&catalog)?, &catalog.analysis.diagnostics.paths())
}

pub(crate) fn json(catalog: &Catalog) -> Outcome<String> {
    let mut buffer = LimitedBuffer(Vec::new());
    serde_json::to_writer_pretty(&mut buffer, &shape::Export(catalog))
        .map_err(|error| console::fail(format!("the registry can't be exported: {error}")))?;
    Ok(String::from_utf8(buffer.0).expect("JSON is UTF-8") + "\n")
}

struct LimitedBuffer(Vec<u8>);

impl Write for LimitedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_MIB << 20 {
            return Err(io::Error::other(format!("its JSON is over the limit of {MAX_MIB} MiB")));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
