//! The enums: the four that every registry has, and those that it defines.

use attrium_runtime::tables::{Namespace, Shape, TypeRow, root};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::data::encoded;
use super::{Emitter, identifier};

impl Emitter<'_> {
    pub(super) fn enums(self) -> TokenStream {
        let tables = self.tables;
        let fixed = [
            ("Attr", " The attributes of every scope.", root::ATTRIBUTE_NAMES, None),
            (
                "Target",
                " The targets that can be selected.",
                root::TARGET_NAMES,
                Some(tables.targets().count()),
            ),
            ("Pass", " The passes.", root::PASS_NAMES, None),
            ("Pipeline", " The pipelines.", root::PIPELINE_NAMES, None),
        ];
        let fixed = fixed.map(|(name, doc, names, len)| {
            let names = tables.get(names);
            let members: Vec<u16> = (0..len.unwrap_or(names.entries.len()) as u16).collect();
            self.enumeration(&identifier(name), &quote!(#[doc = #doc]), names, &members, None)
        });
        let defined =
            tables.iter(tables.get(root::TYPES)).zip(0..).map(|(ty, id)| self.defined(id, ty));
        let ir = tables.get(root::IR_GROUP).map(|ty| self.type_ident(ty));
        let ir = ir.map_or_else(|| quote!(__rt::NoGroup), |ir| quote!(#ir));
        quote! {
            #(#fixed)*
            __rt::attr!();
            __rt::passes!(#ir);
            #(#defined)*
        }
    }

    pub(super) fn type_ident(self, ty: u16) -> Ident {
        self.ident(self.tables.get(self.tables.ty(ty).entry))
    }

    fn defined(self, id: u16, ty: TypeRow) -> TokenStream {
        let (tables, entry) = (self.tables, self.tables.get(ty.entry));
        let (name, size) = (self.ident(entry), ty.members.entries.len());
        let (members, subset): (Vec<u16>, _) = match ty.shape {
            Shape::Subset(_, members, _) => {
                (tables.iter(members).collect(), Some(tables.str(entry.name)))
            }
            _ => ((0..size as u16).collect(), None),
        };
        let mut items =
            self.enumeration(&name, &self.attributes(entry), ty.members, &members, subset);
        if !ty.members.codes.is_empty() {
            items.extend(quote!(__rt::codes!(#name);));
        }
        items.extend(match ty.shape {
            Shape::Enum => TokenStream::new(),
            Shape::Table(scope, values) => self.columns(&name, scope, values),
            Shape::Subset(parent, _, listed) => self.subset(id, parent, tables.iter(listed)),
            Shape::Group(row) => {
                let word = identifier(&format!("u{}", size.next_power_of_two().clamp(8, 64)));
                let (len, row) =
                    (Literal::usize_unsuffixed(size.div_ceil(64)), encoded(tables.get(row)));
                quote!(__rt::group!(#name, [#word; #len], #row);)
            }
        });
        items
    }

    fn subset(self, id: u16, parent: u16, listed: impl Iterator<Item = u16>) -> TokenStream {
        let (name, parent_name) = (self.type_ident(id), self.type_ident(parent));
        let listed = listed.map(|inner| self.type_ident(inner));
        let columns = match self.tables.ty(parent).shape {
            Shape::Table(scope, _) => Some(self.module(scope)),
            _ => None,
        };
        let columns = columns.iter();
        quote!(__rt::subset!(#name of #parent_name, lists [#(#listed)*] #(, columns #columns)*);)
    }

    fn enumeration(
        self,
        name: &Ident,
        attributes: &TokenStream,
        names: Namespace,
        members: &[u16],
        subset: Option<&str>,
    ) -> TokenStream {
        let entries = members.iter().map(|&member| self.tables.entry(names, member));
        let idents: Vec<_> = entries.clone().map(|entry| self.ident(entry)).collect();
        let variants = entries.zip(&idents).zip(members).map(|((entry, ident), &member)| {
            let attributes = self.attributes(entry);
            let discriminant = subset.map(|_| Literal::u16_unsuffixed(member)).into_iter();
            quote!(#attributes #ident #(= #discriminant)*)
        });
        let (names, subset) = (encoded(names), subset.iter());
        // The `let` keeps rustc from promoting the array, which would evaluate it: see `Members`.
        quote! {
            #attributes
            #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum #name {
                #(#variants),*
            }

            impl #name {
                /// All of them, in declaration order.
                pub const ALL: &'static [Self] = &{ let all = [#(#name::#idents),*]; all };
            }

            __rt::enumeration!(#name, #names #(, #subset)*);
        }
    }
}
