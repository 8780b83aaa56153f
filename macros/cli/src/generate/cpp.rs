//! The flags of `generate` that only C++ has.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use attrium_cpp::{Files, MacroName, NameStyle, Namespace, Options, SourceOptions};
use attrium_report::catalog::Catalog;

use crate::console::{self, Failed, Outcome};

#[derive(clap::Args)]
#[group(id = "cpp")]
#[command(next_help_heading = "C++")]
pub(super) struct Args {
    /// The namespace, which may be nested [default: registry]
    #[arg(long, value_name = "NAME", value_parser = Namespace::from_str)]
    namespace: Option<Namespace>,
    /// Write the tables and the engine to this source file, and keep the header small
    #[arg(long, value_name = "FILE", requires = "output")]
    pub(super) source: Option<PathBuf>,
    /// Export the source's symbols from a shared library, marked with this macro if it is defined
    #[arg(long, value_name = "NAME", requires = "source", value_parser = MacroName::from_str)]
    export_macro: Option<MacroName>,
    /// How definitions are named [default: prefixed]
    #[arg(long, value_enum, value_name = "STYLE")]
    names: Option<Names>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Names {
    /// `simd-size` is `kSimdSize`
    Prefixed,
    /// Each `ident` or name is as it is written, where C++ allows that
    Verbatim,
}

impl Args {
    /// One of these flags that was given.
    pub(super) fn any_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--namespace", self.namespace.is_some()),
            ("--source", self.source.is_some()),
            ("--names", self.names.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// `header` is where the header will go.
    pub(super) fn generate(&self, catalog: &mut Catalog, header: Option<&Path>) -> Outcome<Files> {
        let source = match self.source.as_deref().zip(header) {
            Some((source, header)) => Some(SourceOptions {
                header: include_path(source, header)?,
                export_macro: self.export_macro.clone(),
            }),
            None => None,
        };
        let names = match self.names {
            None | Some(Names::Prefixed) => NameStyle::Prefixed,
            Some(Names::Verbatim) => NameStyle::Verbatim,
        };
        let options =
            Options { namespace: self.namespace.clone().unwrap_or_default(), names, source };
        attrium_cpp::generate(&catalog.analysis, &options).map_err(|errors| {
            catalog.analysis.diagnostics.replace(errors);
            console::report(&catalog.analysis.diagnostics, false);
            Failed
        })
    }
}

/// The path from the folder of `source` to `header`, so that no `-I` is needed to compile it.
fn include_path(source: &Path, header: &Path) -> Outcome<String> {
    let (source_folder, header_folder) = (real_folder(source)?, real_folder(header)?);
    let name = header.file_name().unwrap_or_default();
    if source_folder == header_folder && source.file_name() == Some(name) {
        return Err(console::fail("--source and --output name the same file"));
    }
    let folder = pathdiff::diff_paths(&header_folder, source_folder).unwrap_or(header_folder);
    let path = folder.join(name);
    let text = path.to_str().map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"));
    // `??` could start a trigraph.
    text.filter(|text| !text.contains(['"', '\\', '\n', '\r']) && !text.contains("??"))
        .ok_or_else(|| console::fail(format!("an `#include` can't hold the path {path:?}")))
}

fn real_folder(file: &Path) -> Outcome<PathBuf> {
    let folder = Path::new(".").join(file.parent().unwrap_or(file));
    folder
        .canonicalize()
        .map_err(|error| console::fail(format!("`{}` can't be written: {error}", file.display())))
}
