//! The tables, and the rows of columns in them.

use attrium_engine::tables::{Columns, Encode, Heap};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Emitter, identifier};
use crate::model::{Item, ScopeId};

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

    /// `attrs()` of an enum that has `len` rows of `columns`.
    pub(super) fn columns(self, name: &Ident, columns: Columns, len: usize) -> TokenStream {
        let module = self.ident(Item::Scope(ScopeId(columns.scope)));
        let words = self.tables.scope(columns.scope).defaults.len();
        let [words, len, offset] =
            [words, len, columns.words.offset() as usize].map(Literal::usize_unsuffixed);
        quote!(__rt::columns!(#name in #module, [[u64; #words]; #len] at #offset);)
    }
}

fn heap(value: &Heap) -> TokenStream {
    match value {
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
