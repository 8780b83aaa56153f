//! The tables, the functions that they name, and the rows of columns in them.

use attrium_engine::tables::{Columns, Encode, Heap, root};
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
        let strings = Literal::byte_string(&self.tables.strings);
        let lists = self.tables.lists.iter().map(heap);
        let constant_words = self.tables.constant_words.iter();
        let functions = self.functions();
        quote! {
            static __TABLES: __rt::Tables = __rt::Tables {
                text: __rt::Cow::Borrowed(#text),
                data: __rt::Cow::Borrowed(#data),
                strings: __rt::Cow::Borrowed(#strings),
                lists: __rt::Cow::Borrowed(&[#(#lists),*]),
                constant_words: __rt::Cow::Borrowed(&[#(#constant_words),*]),
                code: __functions::CODE,
                target_files: __rt::target_files!(),
            };

            #functions
        }
    }

    /// The formulas, rules and conditions. They have a module, so that no definition's name is in scope.
    fn functions(self) -> TokenStream {
        let items = self.functions.rust_items(self.tables);
        let items: TokenStream = items.parse().expect("the printer writes Rust");
        quote! {
            mod __functions {
                #[allow(unused_imports)]
                use super::__rt::functions::*;

                #items
            }
        }
    }

    /// `attrs()` of an enum that has `len` rows of `columns`.
    pub(super) fn columns(self, name: &Ident, columns: Columns, len: usize) -> TokenStream {
        let module = self.ident(Item::Scope(ScopeId(columns.scope)));
        let words = self.tables.scope(columns.scope).words as usize;
        let offset = self.tables.row(root::ROWS, columns.table as usize).offset() as usize;
        let [words, len, offset] = [words, len, offset].map(Literal::usize_unsuffixed);
        quote!(__rt::columns!(#name in #module, [[u64; #words]; #len] at #offset);)
    }
}

pub(super) fn heap(value: &Heap) -> TokenStream {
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
