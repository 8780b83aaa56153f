//! The Rust back end: the types, the tables as bytes, and a call to a wrapper macro for the methods.

mod data;
mod enums;
mod names;
mod stores;

use attrium_engine::tables::{LAYOUT_VERSION, Tables};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use crate::keys::Key;
use crate::model::{Item, Registry};
use crate::{Analysis, markdown};
pub use names::RustNames;

/// The items of a registry that has no errors. `attrium` is the path of that crate.
pub fn emit(analysis: &Analysis, attrium: &TokenStream) -> TokenStream {
    assert!(analysis.is_valid(), "only a valid registry has code");
    let Analysis { registry, rust_names, tables, .. } = analysis;
    let emitter = Emitter { registry, names: rust_names, tables };
    let (data, enums, stores) = (emitter.tables(), emitter.enums(), emitter.stores());
    let stamp = Literal::u64_unsuffixed(LAYOUT_VERSION);

    let defined =
        registry.scopes.ids().map(Item::Scope).chain(registry.types.ids().map(Item::Type));
    let names =
        names::fixed_types(registry).map(identifier).chain(defined.map(|item| emitter.ident(item)));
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
                __rt::LAYOUT_VERSION == #stamp,
                "this code is from another version of attrium: run `attrium generate` again"
            );

            #enums
            #stores
            #data
        }
    }
}

#[derive(Clone, Copy)]
struct Emitter<'a> {
    registry: &'a Registry,
    names: &'a RustNames,
    /// The emitter copies their bytes, and takes offsets from them.
    tables: &'a Tables,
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
