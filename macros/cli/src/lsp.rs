//! `attrium lsp`.

use crate::console::{self, Outcome};

/// Serve an editor, over the Language Server Protocol on standard input and output
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Changes nothing; some clients pass it
    #[arg(long)]
    stdio: bool,
}

pub(crate) fn run() -> Outcome {
    attrium_lsp::serve().map_err(console::fail)
}
