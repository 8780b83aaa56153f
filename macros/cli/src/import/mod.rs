//! `attrium import`.

mod xmacro;

use std::path::PathBuf;

use attrium_import::{Error, Table};

use crate::console::{self, Outcome};
use crate::output::Committed;
use crate::progress;

/// Write definitions from another system's table
///
/// Standard error, and comments in the output, tell what was left out, renamed or guessed.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Import Khronos's spirv.core.grammar.json, or the grammar of an extended instruction set
    ///
    /// It gives an enum for each kind of operand, an enum `Op`, a property group `Capability` and
    /// an attribute `Capabilities`.
    Spirv(Files),
    /// Import the output of `llvm-tblgen --dump-json`
    ///
    /// It gives a property group `Feature` with columns, an attribute `Features`, and for each
    /// processor a target and a preset `tune-NAME`.
    Tablegen(Files),
    Xmacro(Box<xmacro::Args>),
}

#[derive(clap::Args)]
struct Files {
    /// The file to import
    file: PathBuf,
    #[command(flatten)]
    output: Committed,
}

impl Args {
    /// What is wrong with the flags together.
    pub(crate) fn misuse(&self) -> Option<String> {
        match &self.source {
            Source::Xmacro(args) => args.options().misuse().map(|it| it.to_string()),
            Source::Spirv(_) | Source::Tablegen(_) => None,
        }
    }
}

pub(crate) fn run(args: &Args) -> Outcome {
    let (Files { file, output }, table) = match &args.source {
        Source::Spirv(files) => (files, Table::Spirv),
        Source::Tablegen(files) => (files, Table::Tablegen),
        Source::Xmacro(args) => (&args.files, Table::Xmacro(&args.options())),
    };
    let imported = progress::spin("importing", || attrium_import::import(file, table));
    let imported = imported.map_err(|error| {
        if let Error::Invalid(diagnostics) = &error {
            console::report(diagnostics, false);
        }
        console::fail(format!("`{}` can't be imported: {error}", file.display()))
    })?;
    imported.warnings.iter().for_each(console::warn);
    output.deliver(&imported.toml, std::slice::from_ref(file))
}
