//! The Rust back end.
//!
//! It writes as little as it can, because rustc's time goes by the tokens. Each attribute is one
//! variant and one constant, each expression is a small function, and all else about the registry is
//! the tables, as a byte string. The methods come from macros of the crate `attrium`, which are the
//! same for every registry.

mod data;
mod enums;
mod getters;
mod settings;
mod stores;
mod structs;

use attrium_engine::tables::{Tables, VERSION};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::functions::Functions;
use crate::identifiers::{self, Identifiers};
use crate::keys::Key;
use crate::model::{Item, Registry};
use crate::{Analysis, markdown};

/// The items of a registry that has no errors. `attrium` is the path of that crate.
pub fn emit(analysis: &Analysis, attrium: &TokenStream) -> TokenStream {
    assert!(analysis.is_valid(), "only a valid registry has code");
    let Analysis { registry, identifiers, tables, functions, .. } = analysis;
    let emitter = Emitter { registry, names: identifiers, tables, functions };
    let (data, enums, stores) = (emitter.tables(), emitter.enums(), emitter.stores());
    let (structs, settings) = (emitter.structs(), emitter.settings());

    let defined =
        registry.scopes.ids().map(Item::Scope).chain(registry.types.ids().map(Item::Type));
    let names = identifiers::fixed_types(registry)
        .map(identifier)
        .chain(defined.map(|item| emitter.ident(item)))
        .chain(registry.scopes.ids().filter_map(|id| identifiers.plain_struct(id)).map(identifier));
    // A crate that forbids the lint can't allow it.
    let is_deprecated = |item| registry.header(item).note(Key::Deprecated).is_some();
    let deprecated =
        registry.items().into_iter().any(is_deprecated).then(|| quote!(#[allow(deprecated)]));
    quote! {
        #[allow(unused_imports, unreachable_pub, clippy::pub_use)]
        pub use __attrium::{#(#names),*};

        #deprecated
        #[allow(dead_code, nonstandard_style, unreachable_pub)]
        #[allow(clippy::all, clippy::nursery, clippy::pedantic, rustdoc::all)]
        #[allow(clippy::field_scoped_visibility_modifiers, clippy::partial_pub_fields)]
        mod __attrium {
            use #attrium::__private as __rt;

            const _: () = ::core::assert!(
                __rt::is_version(#VERSION),
                "this code is from another version of attrium: run `attrium generate` again"
            );

            #enums
            #stores
            #structs
            #settings
            #data
        }
    }
}

#[derive(Clone, Copy)]
struct Emitter<'a> {
    registry: &'a Registry,
    names: &'a Identifiers,
    /// The emitter copies their bytes, and takes offsets from them.
    tables: &'a Tables,
    functions: &'a Functions,
}

fn identifier(text: &str) -> Ident {
    Ident::new(text, Span::call_site())
}

impl Emitter<'_> {
    fn ident(self, item: Item) -> Ident {
        identifier(self.names.ident(item).expect("only what has an identifier is emitted"))
    }

    /// The `doc` and `deprecated` of an item.
    fn attributes(self, item: Item) -> TokenStream {
        let header = self.registry.header(item);
        let doc = match markdown::escape(&header.doc) {
            doc if doc.is_empty() => format!(" `{}`", header.name),
            doc => format!(" {doc}"),
        };
        let mut attributes = quote!(#[doc = #doc]);
        if let Some(why) = header.note(Key::Deprecated) {
            // rustc prints the note as it is, and rustdoc as Markdown. Escape only what would be lost.
            let note =
                if why.contains(['<', '[']) { markdown::escape(why) } else { why.to_owned() };
            attributes.extend(quote!(#[deprecated = #note]));
        }
        attributes
    }
}
