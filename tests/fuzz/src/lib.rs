//! What the fuzz targets share.

use std::path::Path;

use attrium_codegen::{OneFile, emit, load};
use attrium_runtime::engine::stores::{self, DynamicConfig};

/// Definitions are refused with errors that can be shown, or give code and valid targets.
pub fn check_definitions(text: &str) {
    let outcome = load(Path::new("a.toml"), &OneFile(text));
    let shown = outcome.diagnostics.styled(true);
    let Some(tables) = outcome.tables else { return assert!(!shown.is_empty()) };
    emit(&tables, &"attrium".parse().unwrap());
    for target in tables.targets().map(Some).chain([None]) {
        stores::validate(&DynamicConfig::new(&tables, target)).unwrap();
    }
}
