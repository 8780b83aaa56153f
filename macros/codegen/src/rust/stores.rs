//! Each scope's module, with its store and keys, and `Config`.

use attrium_engine::data::Data;
use attrium_engine::tables::Heap;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::data::heap;
use super::{Emitter, identifier};
use crate::model::{AttributeId, Item, ScopeId, Ty};

impl Emitter<'_> {
    pub(super) fn stores(self) -> TokenStream {
        let scopes = self.registry.scopes.ids().map(|scope| self.scope(scope));
        let configured = self.registry.configuration_scopes().map(Item::Scope);
        let modules: Vec<_> = configured.clone().map(|scope| self.ident(scope)).collect();
        let docs = configured.map(|scope| self.attributes(scope));
        let presets = identifier(self.preset_type());
        quote! {
            #(#scopes)*

            /// A store for each scope. They can be read as its fields, and written through its methods.
            #[derive(Clone, PartialEq, Eq, Hash)]
            pub struct Config {
                __stores: __Stores,
                __target: ::core::option::Option<u16>,
            }

            /// The stores of a `Config`.
            #[derive(Clone, PartialEq, Eq, Hash)]
            #[non_exhaustive]
            pub struct __Stores {
                #(#docs pub #modules: #modules::Attrs,)*
            }

            __rt::config!([#(#modules)*] presets #presets);
        }
    }

    /// The modules of the scopes that `scope` is within, nearest first.
    fn outers(self, scope: ScopeId) -> Vec<Ident> {
        self.registry
            .scope_chain(scope)
            .skip(1)
            .map(|outer| self.ident(Item::Scope(outer)))
            .collect()
    }

    fn scope(self, id: ScopeId) -> TokenStream {
        let (scope, raw_id) = (&self.registry.scopes[id], id.0);
        let (module, attributes) = (self.ident(Item::Scope(id)), self.attributes(Item::Scope(id)));
        let keys = self.registry.keyed_attributes(id).into_iter().map(|it| self.key(it, id));
        let (outers, getters) = (self.outers(id), scope.has_getters.then(|| self.getters(id)));
        let words = Literal::u32_unsuffixed(self.tables.scope(id.0).words);
        let presets = identifier(self.preset_type());
        let mut wrappers =
            quote!(__rt::store!(#module number #raw_id within [#(#outers)*] presets #presets););
        let mut derives = quote!(Clone);
        let inputs = scope.inputs.iter().map(|input| &input.attribute);
        let mut held = scope.attributes.iter().chain(inputs);
        let owned = if held.any(|&id| self.registry.attributes[id].ty.lowered().is_on_heap()) {
            quote!(__rt::Changed)
        } else {
            derives.extend(quote!(, Copy));
            quote!(())
        };
        if scope.holds_columns {
            wrappers.extend(quote!(__rt::column_store!(#module);));
        } else {
            derives.extend(quote!(, PartialEq, Eq, Hash));
        }
        quote! {
            #attributes
            pub mod #module {
                use super::__rt;

                /// The value of each attribute of this scope, and whether it is set.
                #[derive(#derives)]
                pub struct Attrs(pub(super) __rt::Packed<#raw_id, #words, #owned>);

                #(#keys)*
                #getters
            }

            #wrappers
        }
    }

    fn key(self, id: AttributeId, scope: ScopeId) -> TokenStream {
        let (attributes, name) =
            (self.attributes(Item::Attribute(id)), identifier(self.names.key(id)));
        let (ty, key) = (self.key_type(id), self.key_value(id, scope));
        quote! {
            #attributes
            pub const #name: #ty = #key;
        }
    }

    fn key_value(self, id: AttributeId, scope: ScopeId) -> TokenStream {
        let attribute = self.tables.attribute(id.0);
        let id = Literal::u16_unsuffixed(id.0);
        if let Some(words) = attribute.constant_words() {
            let value = match self.registry.default_data(AttributeId(attribute.id)) {
                Data::Heap(Heap::String(text)) => quote!(Text(#text)),
                Data::Heap(list) => {
                    let list = heap(list);
                    quote!(List(const { &#list }))
                }
                _ => quote!(Words(&[#(#words),*])),
            };
            return quote!(__rt::constant_key(#id, __rt::Constant::#value));
        }
        let slot = attribute.slot(scope.0).expect("an attribute has a slot in each of its scopes");
        let [value, flag] = [slot.value, slot.flag].map(Literal::u32_unsuffixed);
        let has_limits = attribute.row.limits.is_some();
        let mut key = quote!(__rt::key(#id, #value, #flag, #has_limits));
        if let Some(watch) = slot.watch {
            let (offset, can_fail) =
                (Literal::u32_unsuffixed(watch.offset()), self.tables.can_fail(slot));
            key.extend(quote!(.watched(#offset, #can_fail)));
        }
        if attribute.row.is_frozen {
            key.extend(quote!(.frozen()));
        }
        key
    }

    /// The type of an attribute's key, as its scope's module names it.
    pub(super) fn key_type(self, id: AttributeId) -> TokenStream {
        let attribute = &self.registry.attributes[id];
        let ty = self.rust_type(attribute.ty, &quote!(super::));
        if attribute.is_read_only() {
            quote!(__rt::Key<Attrs, __rt::Formula<#ty>>)
        } else {
            quote!(__rt::Key<Attrs, #ty>)
        }
    }

    /// `module` is the way to the registry's own types.
    pub(super) fn rust_type(self, ty: Ty, module: &TokenStream) -> TokenStream {
        let defined = ty.type_id().map(|id| self.ident(Item::Type(id)));
        let int = ty.lowered().int().map(|int| identifier(int.name()));
        match ty {
            Ty::Bool => quote!(bool),
            Ty::Int(_) => quote!(#int),
            Ty::String => quote!(__rt::String),
            Ty::Member(_) => quote!(#module #defined),
            Ty::Set(_) => quote!(__rt::Set<#module #defined>),
            Ty::Ints(_) => quote!(__rt::Vec<#int>),
            Ty::Members(_) => quote!(__rt::Vec<#module #defined>),
            Ty::Strings => quote!(__rt::Vec<__rt::String>),
            Ty::Error => unreachable!("only a valid registry has code"),
        }
    }
}
