//! The plain struct of each scope that has `struct = "Name"`.

use attrium_engine::changed::Changed;
use attrium_engine::store::StoreRef;
use attrium_engine::{bits, target};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::{Emitter, identifier};
use crate::model::{AttributeId, Item, MemberId, ScopeId, Ty};

impl Emitter<'_> {
    pub(super) fn structs(self) -> TokenStream {
        let scopes = self.registry.scopes.ids();
        let named = scopes.filter_map(|scope| Some((scope, self.names.plain_struct(scope)?)));
        named.map(|(scope, name)| self.plain_struct(scope, &identifier(name))).collect()
    }

    fn plain_struct(self, scope: ScopeId, name: &Ident) -> TokenStream {
        let (module, ids) = (self.ident(Item::Scope(scope)), self.registry.keyed_attributes(scope));
        let (mut fields, mut bindings) = (TokenStream::new(), TokenStream::new());
        for &id in &ids {
            let (field, key) = (identifier(&self.names.field(id)), identifier(self.names.key(id)));
            let attributes = self.attributes(Item::Attribute(id));
            let ty = self.rust_type(self.registry.attributes[id].ty, &quote!());
            let constant = format_ident!("__ATTRIUM_{}", id.0);
            fields.extend(quote!(#attributes pub #field: #ty,));
            bindings.extend(quote!(#constant #field: #ty = #key,));
        }
        let allocates =
            ids.iter().any(|&id| self.registry.attributes[id].ty.lowered().is_on_heap());
        let for_target = if allocates {
            quote! {
                pub fn for_target(target: Target) -> Self {
                    __rt::call::view::read(&#module::Attrs::for_target(target))
                }
            }
        } else {
            self.const_for_target(scope, &ids)
        };
        let doc =
            format!(" A field for each attribute of [`{module}::Attrs`], of which it is a view.");
        quote! {
            #[doc = #doc]
            #[derive(Clone, Debug, PartialEq, Eq, Hash)]
            pub struct #name {
                #fields
            }

            impl #name {
                /// The values of `target`.
                #[inline]
                #[must_use]
                #for_target
            }

            __rt::plain_struct!(#name in #module { #bindings });
        }
    }

    /// A `const fn` can't run the engine. So this has the defaults as literals, and then for each
    /// target the fields in which that differs.
    fn const_for_target(self, scope: ScopeId, ids: &[AttributeId]) -> TokenStream {
        let words_of = |target| {
            let mut words = vec![0; self.tables.scope(scope.0).words as usize];
            target::fill_words(self.tables, scope.0, target, &mut words);
            words
        };
        let (defaults, mut stored) = (words_of(None), Vec::new());
        let mut initial = TokenStream::new();
        for &id in ids {
            let (attribute, field) =
                (self.tables.attribute(id.0), identifier(&self.names.field(id)));
            let (ty, at) = (self.registry.attributes[id].ty, attribute.slot(scope.0));
            let value = match at {
                Some(slot) => self.literal(ty, &defaults, slot.value),
                None => self.literal(ty, attribute.constant_words().expect("it has no slot"), 0),
            };
            initial.extend(quote!(#field: #value,));
            stored.extend(at.map(|slot| (field, ty, slot)));
        }

        let mut arms = TokenStream::new();
        for id in self.registry.selectable_targets() {
            let words = words_of(Some(id.0));
            let [own, default] = [&words, &defaults].map(|words| StoreRef {
                tables: self.tables,
                scope: scope.0,
                words,
                changed: const { &Changed::NONE },
            });
            let mut changes = TokenStream::new();
            for &(ref field, ty, slot) in &stored {
                if !own.has_same_value(ty.lowered(), slot, default, slot) {
                    let value = self.literal(ty, &words, slot.value);
                    changes.extend(quote!(plain.#field = #value;));
                }
            }
            let variant = self.ident(Item::Target(id));
            arms.extend(quote!(Target::#variant => { #changes }));
        }
        quote! {
            #[allow(unused, unreachable_code)]
            pub const fn for_target(target: Target) -> Self {
                let mut plain = Self { #initial };
                match target { #arms }
                plain
            }
        }
    }

    /// The value at bit `at` of `words`, which is no string or list.
    fn literal(self, ty: Ty, words: &[u64], at: u32) -> TokenStream {
        let width = self.tables.width(ty.lowered());
        let field = || bits::field(words, at as usize, width);
        let member = |ty, member| {
            let item = Item::Member(self.registry.definer(ty), MemberId(member));
            let (ty, member) = (self.ident(Item::Type(ty)), self.ident(item));
            quote!(#ty::#member)
        };
        match ty {
            Ty::Int(int) => {
                let number = Literal::i128_unsuffixed(int.widen(field()));
                quote!(#number)
            }
            Ty::Member(ty) => member(ty, field() as u16),
            Ty::Set(ty) => {
                let set = &words[at as usize / 64..][..width as usize / 64];
                let (group, members) = (self.ident(Item::Type(ty)), bits::ones(set));
                let members = members.map(|id| member(ty, id));
                quote!(#group::set_of(&[#(#members),*]))
            }
            _ => {
                let truth = field() != 0;
                quote!(#truth)
            }
        }
    }
}
