//! The table of command-line flags.

use super::markdown::{Blocks, code, prose};
use super::selection::Selection;
use crate::catalog::Catalog;

pub(super) fn write(catalog: &Catalog, selection: &Selection, blocks: &mut Blocks) {
    let rows = selection.flags(catalog).map(|flag| {
        let has_alternatives = flag.text.contains('|');
        vec![
            code(&catalog.flag_usage(flag)),
            if has_alternatives { code(&flag.text) } else { String::new() },
            code(&catalog.flag_purpose(flag)),
            prose(&catalog.flag_summary(flag)),
        ]
    });
    blocks.table(["Flag", "Pattern", "For", "Description"].map(String::from).into(), rows);
    if let Some(syntax) = catalog.response_files() {
        blocks
            .push(format!("`@file` stands for the arguments in a file, in the `{syntax}` syntax."));
    }
}
