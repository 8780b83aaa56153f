//! From the tables to Rust: the data, the types, and a call to a wrapper macro for their methods.

mod data;
mod enums;
mod stores;

use attrium_runtime::tables::{Entry, LAYOUT_VERSION, Tables, root};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use crate::{ident, markdown};

/// The items of a registry. `attrium` is the path of that crate.
pub fn emit(tables: &Tables, attrium: &TokenStream) -> TokenStream {
    let emitter = Emitter { tables };
    let (data, enums, stores) = (emitter.tables(), emitter.enums(), emitter.stores());
    let version = Literal::u32_unsuffixed(LAYOUT_VERSION);

    let scopes = tables.iter(tables.get(root::SCOPES)).map(|scope| scope.entry);
    let types = tables.iter(tables.get(root::TYPES)).map(|ty| ty.entry);
    let defined = scopes.chain(types).map(|entry| emitter.ident(tables.get(entry)));
    let names = ident::RESERVED_TYPES.iter().map(|name| identifier(name)).chain(defined);
    quote! {
        #[allow(unused_imports, unreachable_pub, clippy::pub_use)]
        pub use __attrium::{#(#names),*};

        #[allow(dead_code, deprecated, nonstandard_style, unreachable_pub)]
        #[allow(clippy::all, clippy::nursery, clippy::pedantic, rustdoc::all)]
        #[allow(clippy::field_scoped_visibility_modifiers, clippy::partial_pub_fields)]
        mod __attrium {
            use #attrium::__private as __rt;

            const _: () = ::core::assert!(
                __rt::LAYOUT_VERSION == #version,
                "this code is from another version of attrium: run `attrium generate` again"
            );

            #enums
            #stores
            #data
        }
    }
}

#[derive(Clone, Copy)]
struct Emitter<'t> {
    tables: &'t Tables,
}

fn identifier(text: &str) -> Ident {
    Ident::new(text, Span::call_site())
}

impl Emitter<'_> {
    fn ident(self, entry: Entry) -> Ident {
        identifier(self.tables.str(entry.ident))
    }

    /// The `doc` and `deprecated` of an item.
    fn attributes(self, entry: Entry) -> TokenStream {
        let doc = match markdown::escape(self.tables.str(entry.doc)) {
            doc if doc.is_empty() => format!(" `{}`", self.tables.str(entry.name)),
            doc => format!(" {doc}"),
        };
        let mut attributes = quote!(#[doc = #doc]);
        if let Some(why) = entry.deprecated.map(|why| self.tables.str(why)) {
            // rustc prints the note as it is, and rustdoc as Markdown. Escape only what would be lost.
            let note =
                if why.contains(['<', '[']) { markdown::escape(why) } else { why.to_owned() };
            attributes.extend(quote!(#[deprecated = #note]));
        }
        attributes
    }
}
