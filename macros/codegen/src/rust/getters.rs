//! The getters of a scope that has `getters = true`.
//!
//! rustc takes far longer to check a call of the generic `get` than one of a plain function. So there
//! is one plain function for each type, and each getter is a call of that.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Emitter, identifier};
use crate::model::{Item, ScopeId, Ty};

impl Emitter<'_> {
    /// They go in the scope's module.
    pub(super) fn getters(self, scope: ScopeId) -> TokenStream {
        let (mut readers, mut getters) = (TokenStream::new(), TokenStream::new());
        let mut known = HashMap::new();
        for id in self.registry.keyed_attributes(scope) {
            let attribute = &self.registry.attributes[id];
            let next = known.len();
            let kind = (self.registry.type_name(attribute.ty), attribute.is_read_only());
            let (reader, lent) = known.entry(kind).or_insert_with(|| {
                let (reader, key) = (format_ident!("__get_{next}"), self.key_type(id));
                let lent = self.lent_type(attribute.ty);
                readers.extend(quote! {
                    #[inline(always)]
                    fn #reader(store: &Attrs, key: #key) -> #lent {
                        store.get(key)
                    }
                });
                (reader, lent)
            });
            let attributes = self.attributes(Item::Attribute(id));
            let (name, key) = (identifier(&self.names.field(id)), identifier(self.names.key(id)));
            getters.extend(quote! {
                #attributes
                #[inline]
                pub fn #name(&self) -> #lent {
                    #reader(self, #key)
                }
            });
        }
        quote! {
            #readers

            impl Attrs {
                #getters
            }
        }
    }

    /// What `get` gives for an attribute of this type.
    fn lent_type(self, ty: Ty) -> TokenStream {
        match ty {
            Ty::String => quote!(&str),
            Ty::Strings => quote!(&[__rt::Cow<'static, str>]),
            Ty::Ints(int) => {
                let int = identifier(int.name());
                quote!(&[#int])
            }
            Ty::Members(id) => {
                let member = self.ident(Item::Type(id));
                quote!(__rt::MemberList<'_, super::#member>)
            }
            _ => self.rust_type(ty, &quote!(super::)),
        }
    }
}
