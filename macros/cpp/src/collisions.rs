//! The identifiers that C++ can't give to the definitions that would have them.
//!
//! Rust's identifiers are distinct, and so are those that are made from them. What can be in the
//! way is the generated code's own names and, with verbatim names, those of other definitions.

use std::collections::HashMap;

use attrium_codegen::diagnostic::{Code, Diagnostic, Severity};
use attrium_codegen::model::Item;

use crate::names::{Names, is_among};

/// `edit`, `dump` and the methods for command lines are not among them. Each gives way to a scope
/// of its name.
const CONFIG_METHODS: &str = "apply apply_env apply_preset covers fingerprint for_each \
    for_target get is_set merge set set_default set_text set_value steps target unset validate \
    value values_eq values_fingerprint warnings";

const USED_BY_GENERATED_CODE: &str = "which the generated code uses";

pub(super) fn find(names: &Names<'_>) -> Vec<Diagnostic> {
    let mut finder = Finder { names, errors: Vec::new() };
    finder.top_level();
    for it in names.enums() {
        finder.distinct(it.members.iter().map(|&item| (item, names.constant(item))));
    }
    finder.fields();
    finder.errors.dedup_by(|a, b| a.message == b.message);
    finder.errors
}

struct Finder<'f> {
    names: &'f Names<'f>,
    errors: Vec<Diagnostic>,
}

impl Finder<'_> {
    fn top_level(&mut self) {
        let names = self.names;
        let items = names.scopes.ids().map(Item::Scope).chain(names.types.ids().map(Item::Type));
        let mut declared = Vec::from_iter(items.map(|item| (item, names.declared(item))));
        for id in names.scopes.ids() {
            declared.extend(names.plain_struct(id).map(|ident| (Item::Scope(id), ident)));
        }
        for (item, ident) in &declared {
            let is_field = matches!(*item, Item::Scope(id) if !names.scopes[id].holds_columns);
            let is_own = is_among(ident, "std attrium Attr Config Pass Pipeline Target");
            if is_own || ident.starts_with("attrium_") {
                self.report(*item, ident, USED_BY_GENERATED_CODE);
            } else if is_field && is_among(ident, CONFIG_METHODS) {
                self.report(*item, ident, "which is a method of `Config`");
            }
        }
        self.distinct(declared.into_iter());
    }

    /// The getters, and the fields of plain structs.
    fn fields(&mut self) {
        let names = self.names;
        for (id, scope) in names.scopes.entries() {
            let has_struct = names.plain_struct(id).is_some();
            if !has_struct && !scope.has_getters {
                continue;
            }
            for attribute in names.keyed_attributes(id) {
                let ident = names.field(attribute);
                if ident.starts_with("attrium_") || has_struct && ident == "write_to" {
                    self.report(Item::Attribute(attribute), &ident, USED_BY_GENERATED_CODE);
                }
            }
        }
    }

    fn distinct(&mut self, identifiers: impl Iterator<Item = (Item, String)>) {
        let mut owners = HashMap::new();
        for (item, ident) in identifiers {
            if let Some(other) = owners.insert(ident.clone(), item) {
                self.report(item, &ident, &format!("and so would {}", self.names.subject(other)));
            }
        }
    }

    fn report(&mut self, item: Item, ident: &str, why: &str) {
        let (header, subject) = (self.names.header(item), self.names.subject(item));
        let mut error = Diagnostic::new(
            Severity::Error,
            Code::IdentifierCollision,
            Some(header.name.clone()),
            Some(header.ident_source().place),
            format!("{subject} would be `{ident}` in C++, {why}"),
        );
        error.help(&format!("give `{}` another with `ident = \"...\"`", header.name));
        self.errors.push(error);
    }
}
