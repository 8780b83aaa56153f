//! Writing the scope that holds the columns of imported members or attributes.

use attrium_engine::tables::Type;

use super::document::{Document, Fields};
use super::naming::Names;

/// The scope of a registry that declares none. One that has columns must declare it.
pub(super) const PLAIN_SCOPE: &str = "attr";

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub(super) name: &'a str,
    pub(super) ty: Type,
    pub(super) doc: &'a str,
}

/// `attributes` has given out the identifiers of all other attributes.
pub(super) fn write(
    document: &mut Document,
    scope: &str,
    columns: &[Column<'_>],
    attributes: &mut Names,
) {
    document.table(&["scopes", scope], Fields::default());
    for column in columns {
        let fields = Fields::default()
            .string("doc", Some(column.doc))
            .string("ident", attributes.ident(column.name))
            .string("scope", Some(scope))
            .string("type", Some(column.ty.name(&|_| "")));
        document.table(&["attributes", column.name], fields);
    }
}
