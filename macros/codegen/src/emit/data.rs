//! The statics: the tables, and the rows of enums that have columns.

use attrium_runtime::engine::store::Store;
use attrium_runtime::tables::{Encode, Heap, List, Str};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Emitter, identifier};

/// A row as a byte string.
pub(super) fn encoded<T: Encode>(row: T) -> Literal {
    let mut bytes = vec![0; T::SIZE];
    row.write(&mut bytes);
    Literal::byte_string(&bytes)
}

impl Emitter<'_> {
    pub(super) fn tables(self) -> TokenStream {
        let (text, data) = (&*self.tables.text, Literal::byte_string(&self.tables.data));
        let constants = self.tables.constants.iter().map(heap);
        quote! {
            static __TABLES: __rt::Tables = __rt::Tables {
                text: __rt::Cow::Borrowed(#text),
                data: __rt::Cow::Borrowed(#data),
                constants: __rt::Cow::Borrowed(&[#(#constants),*]),
            };
        }
    }

    /// `attrs()` of a table, whose members have these `values`.
    pub(super) fn columns(self, table: &Ident, scope: u8, values: List<Str>) -> TokenStream {
        let (module, len) = (self.module(scope), values.len());
        let rows = self.tables.iter(values).map(|values| {
            let store = Store::of_columns(self.tables, scope, values);
            let words = store.words.iter().map(|&word| Literal::u64_unsuffixed(word));
            let changed = store.side.changed.iter().map(|(at, value)| {
                let value = heap(value);
                quote!((#at, #value))
            });
            quote!(#module::Attrs(__rt::Store::from_parts(#scope, [#(#words),*], &[#(#changed),*])))
        });
        quote! {
            impl #table {
                /// Its columns.
                #[inline]
                #[must_use]
                pub fn attrs(self) -> &'static #module::Attrs {
                    static ROWS: [#module::Attrs; #len] = [#(#rows),*];
                    &ROWS[self as usize]
                }
            }
        }
    }
}

fn heap(value: &Heap) -> TokenStream {
    match value {
        Heap::String(text) => quote!(__rt::Heap::String(__rt::Cow::Borrowed(#text))),
        Heap::Strings(items) => {
            let items = items.iter();
            quote!(__rt::Heap::Strings(__rt::Cow::Borrowed(&[#(__rt::Cow::Borrowed(#items)),*])))
        }
        list => {
            let (int, items) = list.ints().expect("any other list holds integers");
            let variant = identifier(&int.name().to_uppercase());
            let items = items.into_iter().map(Literal::i128_unsuffixed);
            quote!(__rt::Heap::#variant(__rt::Cow::Borrowed(&[#(#items),*])))
        }
    }
}
