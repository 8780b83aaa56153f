//! Finding definitions by a part of a name or a doc.

use attrium_codegen::model::Item;
use attrium_engine::listing::one_line;
use attrium_engine::wording::{Quoted, joined};

use super::listing::table;
use crate::catalog::Catalog;

#[derive(Debug, thiserror::Error)]
#[error("no name or doc has {} in it", Quoted(.0))]
pub struct NoMatch(String);

/// Lists what has `word` in a name, an alias or a flag, and then what has it only in its doc.
pub fn search(catalog: &Catalog, word: &str) -> Result<String, NoMatch> {
    // A doc may break its line within a phrase.
    let plain = |text: &str| one_line(text, None).to_lowercase();
    let wanted = plain(word);
    let (mut found, mut by_doc) = (Vec::new(), Vec::new());
    for item in catalog.items() {
        let header = catalog.header(item);
        let spellings = catalog.flags_of(item).iter().flat_map(|flag| &flag.spellings);
        let mut names = header.spellings().chain(spellings.map(|it| it.head.as_str()));
        if names.any(|name| plain(name).contains(&wanted)) {
            found.push(item);
        } else if plain(&header.doc).contains(&wanted) {
            by_doc.push(item);
        }
    }
    found.append(&mut by_doc);
    if found.is_empty() {
        return Err(NoMatch(word.into()));
    }
    let row = |item: Item| {
        let aliases = joined(catalog.header(item).spellings().skip(1), ", ");
        let kind = catalog.kind(item).noun().into();
        vec![catalog.qualified_name(item), kind, aliases, catalog.summary(item)]
    };
    Ok(table(&["NAME", "KIND", "ALIASES", "DOC"], found.into_iter().map(row)))
}
