//! `attrium import`. Each importer builds a [`Document`], which is checked before it is written.

mod columns;
mod document;
mod json;
mod members;
mod naming;
mod notes;
mod spirv;
mod tablegen;
mod xmacro;

use std::path::{Path, PathBuf};

use attrium_codegen::OneFile;
use attrium_toml::read_bytes;

use self::document::Document;
use crate::console::{self, Outcome};
use crate::output::Committed;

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
        Source::Xmacro(args) => args.files.convert(MAX_MIB, |bytes| xmacro::import(args, bytes)),
    }
}

impl Files {
    fn convert(
        &self,
        max_mib: usize,
        import: impl Fn(&[u8]) -> Result<Document, String>,
    ) -> Outcome {
        let refuse =
            |why| console::fail(format!("`{}` can't be imported: {why}", self.file.display()));
        let bytes = read_bytes(&self.file, max_mib << 20)
            .map_err(|error| refuse(error.to_string()))?
            .ok_or_else(|| refuse(format!("it is over the limit of {max_mib} MiB")))?;
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0xff, ..] | [1..=0xff, 0, ..] =
            bytes[..]
        {
            return Err(refuse("it is not UTF-8, and looks like UTF-16: save it as UTF-8".into()));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let (toml, warnings) = import(bytes).map_err(refuse)?.finish();

        let analysis = attrium_codegen::analyze(Path::new("(imported)"), &OneFile(&toml));
        if !analysis.is_valid() {
            console::report(&analysis.diagnostics, false);
            return Err(refuse("the definitions that it gives are invalid".into()));
        }
        for warning in &warnings {
            console::warn(warning);
        }
        self.output.deliver(&toml, std::slice::from_ref(&self.file))
    }
}
