//! What the fuzz targets share.

use std::path::Path;

use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::{OneFile, emit};
use attrium_engine::stores;
use attrium_solve::analyze;

/// Definitions are refused with errors that can be shown, or give code and valid targets.
pub fn check_definitions(text: &str) {
    let analysis = analyze(Path::new("a.toml"), &OneFile(text));
    let shown = analysis.diagnostics.styled(true);
    if !analysis.is_valid() {
        return assert!(!shown.is_empty());
    }
    emit(&analysis, &"attrium".parse().unwrap());
    let tables = analysis.tables;
    for target in
        tables.targets().map(Some).chain((!analysis.registry.requires_target).then_some(None))
    {
        stores::validate(&DynamicConfig::new(&tables, target)).unwrap();
    }
}
