//! Each scope's module, with its store and keys, and `Config`.

use attrium_runtime::engine::attribute::{Attribute, Reach};
use attrium_runtime::tables::{Type, root};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Emitter, identifier};

impl Emitter<'_> {
    pub(super) fn module(self, scope: u8) -> Ident {
        self.ident(self.tables.get(self.tables.scope(scope).entry))
    }

    pub(super) fn stores(self) -> TokenStream {
        let tables = self.tables;
        let scopes = (0..tables.get(root::SCOPES).len() as u8).map(|scope| self.scope(scope));
        let configured = Reach::configuration(tables).scopes();
        let modules: Vec<_> = configured.clone().map(|scope| self.module(scope)).collect();
        let docs = configured.map(|scope| self.attributes(tables.get(tables.scope(scope).entry)));
        quote! {
            #(#scopes)*

            /// A store for each scope.
            #[derive(Clone, PartialEq, Eq, Hash)]
            #[non_exhaustive]
            pub struct Config {
                #(#docs pub #modules: #modules::Attrs,)*
                __target: ::core::option::Option<u16>,
            }

            __rt::config!(#(#modules)*);
        }
    }

    fn scope(self, scope: u8) -> TokenStream {
        let (tables, row) = (self.tables, self.tables.scope(scope));
        let (module, attributes) = (self.module(scope), self.attributes(tables.get(row.entry)));
        let keys = tables.iter(row.attributes).map(|id| self.key(tables.attribute(id), scope));
        let outers = std::iter::successors(row.within, |&inner| tables.scope(inner).within)
            .map(|outer| self.module(outer));
        let words = Literal::usize_unsuffixed(row.defaults.len());
        quote! {
            #attributes
            pub mod #module {
                use super::__rt;

                /// The value of each attribute of this scope, and whether it is set.
                #[derive(Clone, PartialEq, Eq, Hash)]
                pub struct Attrs(pub(super) __rt::Store<[u64; #words]>);

                #(#keys)*
            }

            __rt::store!(#module = #scope, within [#(#outers)*]);
        }
    }

    fn key(self, attribute: Attribute<'_>, scope: u8) -> TokenStream {
        let slot =
            attribute.slot(scope).expect("a scope lists the attributes that have a slot in it");
        let (attributes, name) =
            (self.attributes(attribute.entry()), identifier(self.tables.str(attribute.row.key)));
        let [id, value, flag] =
            [attribute.id.into(), slot.value, slot.flag].map(Literal::u32_unsuffixed);
        let (ty, has_limits) = (self.rust_type(attribute.row.ty), attribute.row.limits.is_some());
        quote! {
            #attributes
            pub const #name: __rt::Key<Attrs, #ty> = __rt::key(#id, #value, #flag, #has_limits);
        }
    }

    fn rust_type(self, ty: Type) -> TokenStream {
        let item = match ty {
            Type::Bool => return quote!(bool),
            Type::String => return quote!(__rt::String),
            Type::Strings => return quote!(__rt::Vec<__rt::String>),
            Type::Int(int) | Type::Ints(int) => identifier(int.name()),
            Type::Member(ty) | Type::Set(ty) => self.type_ident(ty),
        };
        match ty {
            Type::Ints(_) => quote!(__rt::Vec<#item>),
            Type::Member(_) => quote!(super::#item),
            Type::Set(_) => quote!(__rt::Set<super::#item>),
            _ => quote!(#item),
        }
    }
}
