//! The table of command-line flags.

use attrium_codegen::model::Flag;

use super::listing;
use crate::catalog::{Catalog, plain_line};

/// A pattern is shown as it is written only where it has alternatives, which the usage lacks.
pub(super) fn table(catalog: &Catalog, flags: &[Flag]) -> String {
    let row = |flag: &Flag| {
        let hidden = if flag.is_hidden { "(hidden) " } else { "" };
        vec![
            catalog.flag_usage(flag),
            if flag.text.contains('|') { flag.text.clone() } else { String::new() },
            plain_line(&catalog.flag_purpose(flag)),
            plain_line(&format!("{hidden}{}", catalog.flag_summary(flag))),
        ]
    };
    listing::table(&["FLAG", "PATTERN", "FOR", "DOC"], flags.iter().map(row))
}
