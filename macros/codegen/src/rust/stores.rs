//! Each scope's module, with its store and keys, and `Config`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Emitter, identifier};
use crate::model::{AttributeId, Item, ScopeId, Ty};

impl Emitter<'_> {
    pub(super) fn stores(self) -> TokenStream {
        let scopes = self.registry.scopes.ids().map(|scope| self.scope(scope));
        let configured = self.registry.configuration_scopes().map(Item::Scope);
        let modules: Vec<_> = configured.clone().map(|scope| self.ident(scope)).collect();
        let docs = configured.map(|scope| self.attributes(scope));
        let optional = self.optional_methods();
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
            #optional
        }
    }

    /// Methods that would be of no use without the keys that they serve.
    fn optional_methods(self) -> TokenStream {
        let registry = self.registry;
        let chains: Vec<_> = registry
            .scopes
            .ids()
            .map(|id| {
                let (module, outers) = (self.ident(Item::Scope(id)), self.outers(id));
                quote!(#module within [#(#outers)*])
            })
            .collect();
        let mut methods = TokenStream::new();
        if registry.has_formulas() {
            methods.extend(quote!(__rt::adopt!(#(#chains)*);));
        }
        if registry.has_warning_rules() {
            methods.extend(quote!(__rt::warnings!(#(#chains)*);));
        }
        if !registry.presets.is_empty() {
            let modules = registry.configuration_scopes().map(|id| self.ident(Item::Scope(id)));
            methods.extend(quote!(__rt::presets!(#(#modules::Attrs,)* Config);));
        }
        methods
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
        let keys = scope.attributes.iter().map(|&attribute| self.key(attribute, id));
        let outers = self.outers(id);
        let words = Literal::usize_unsuffixed(self.tables.scope(id.0).defaults.len());
        let mut wrappers = quote!(__rt::store!(#module within [#(#outers)*]););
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
            }

            #wrappers
        }
    }

    fn key(self, id: AttributeId, scope: ScopeId) -> TokenStream {
        let attribute = &self.registry.attributes[id];
        let slot = self
            .tables
            .attribute(id.0)
            .slot(scope.0)
            .expect("an attribute has a slot in each of its scopes");
        let (attributes, name) =
            (self.attributes(Item::Attribute(id)), identifier(self.names.key(id)));
        let [id, value, flag] = [id.0.into(), slot.value, slot.flag].map(Literal::u32_unsuffixed);
        let (mut ty, has_limits) = (self.rust_type(attribute.ty), !attribute.limits.is_empty());
        if attribute.is_read_only() {
            ty = quote!(__rt::Formula<#ty>);
        }
        let watch = slot.watch.map(|watch| Literal::u32_unsuffixed(watch.offset())).into_iter();
        quote! {
            #attributes
            pub const #name: __rt::Key<Attrs, #ty> = __rt::key(#id, #value, #flag, #has_limits)#(.watched(#watch))*;
        }
    }

    fn rust_type(self, ty: Ty) -> TokenStream {
        let defined = ty.type_id().map(|id| self.ident(Item::Type(id)));
        let int = ty.lowered().int().map(|int| identifier(int.name()));
        match ty {
            Ty::Bool => quote!(bool),
            Ty::Int(_) => quote!(#int),
            Ty::String => quote!(__rt::String),
            Ty::Member(_) => quote!(super::#defined),
            Ty::Set(_) => quote!(__rt::Set<super::#defined>),
            Ty::Ints(_) => quote!(__rt::Vec<#int>),
            Ty::Members(_) => quote!(__rt::Vec<super::#defined>),
            Ty::Strings => quote!(__rt::Vec<__rt::String>),
            Ty::Error => unreachable!("only a valid registry has code"),
        }
    }
}
