//! `attrium import`. Each importer builds a [`Document`], which is checked before it is written.

mod document;
mod json;
mod members;
mod naming;
mod spirv;
mod tablegen;
mod xmacro;

use std::path::{Path, PathBuf};

use attrium_codegen::OneFile;
use attrium_engine::toml::read_file;

use self::document::Document;
use crate::console::{self, Outcome};
use crate::output::Destination;

/// Write definitions from another system's table
///
/// Standard error tells what was left out or renamed.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Import Khronos's spirv.core.grammar.json
    ///
    /// It gives an enum for each kind of operand, an enum `Op`, a property group `Capability` and
    /// an attribute `Capabilities`.
    Spirv(Files),
    /// Import the output of `llvm-tblgen --dump-json`
    ///
    /// It gives a property group `Feature`, an attribute `Features` and a target for each processor.
    Tablegen(Files),
    Xmacro(Box<xmacro::Args>),
}

#[derive(clap::Args)]
struct Files {
    /// The file to import
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

impl Args {
    /// What is wrong with the flags together.
    pub(crate) fn misuse(&self) -> Option<String> {
        match &self.source {
            Source::Xmacro(args) => args.misuse(),
            Source::Spirv(_) | Source::Tablegen(_) => None,
        }
    }
}

pub(crate) fn run(args: &Args) -> Outcome {
    // A back end's whole dump holds every instruction too.
    const MAX_DUMP_MIB: usize = 1000;
    const MAX_MIB: usize = 32;
    match &args.source {
        Source::Spirv(files) => files.convert(MAX_MIB, spirv::import),
        Source::Tablegen(files) => files.convert(MAX_DUMP_MIB, tablegen::import),
        Source::Xmacro(args) => args.files.convert(MAX_MIB, |text| xmacro::import(args, text)),
    }
}

impl Files {
    fn convert(
        &self,
        max_mib: usize,
        import: impl Fn(&str) -> Result<Document, String>,
    ) -> Outcome {
        let refuse =
            |why| console::fail(format!("`{}` can't be imported: {why}", self.file.display()));
        let text = read_file(&self.file, max_mib << 20)
            .map_err(|error| refuse(error.to_string()))?
            .ok_or_else(|| refuse(format!("it is over the limit of {max_mib} MiB")))?;
        let (toml, notes) = import(text.trim_start_matches('\u{feff}')).map_err(refuse)?.finish();

        let analysis = attrium_codegen::analyze(Path::new("(imported)"), &OneFile(&toml));
        if !analysis.is_valid() {
            console::report(&analysis.diagnostics, false);
            return Err(refuse("the definitions that it gives are invalid".into()));
        }
        for note in &notes {
            console::warn(note);
        }
        self.destination.deliver(&toml, std::slice::from_ref(&self.file))
    }
}
