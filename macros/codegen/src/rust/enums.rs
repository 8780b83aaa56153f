//! The enums: those that every registry has, and those that it defines.

use attrium_engine::bits;
use attrium_engine::tables::{Namespace, root};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::data::encoded;
use super::{Emitter, identifier};
use crate::ident::PRESET_TYPE;
use crate::model::{Item, Subset, TypeDef, TypeId, TypeKind};

struct Enumeration<'e> {
    name: Ident,
    attributes: TokenStream,
    names: Namespace,
    members: Vec<Item>,
    /// The name of a subset, whose discriminants are its parent's.
    subset: Option<&'e str>,
}

impl Emitter<'_> {
    pub(super) fn enums(self) -> TokenStream {
        let registry = self.registry;
        let enumeration = |name: &str, doc: &str, names, members| {
            let (name, attributes) = (identifier(name), quote!(#[doc = #doc]));
            self.enumeration(&Enumeration {
                name,
                attributes,
                names: self.tables.get(names),
                members,
                subset: None,
            })
        };
        let mut fixed = vec![
            enumeration(
                "Attr",
                " The attributes of every scope.",
                root::ATTRIBUTE_NAMES,
                registry.attributes.ids().map(Item::Attribute).collect(),
            ),
            enumeration(
                "Target",
                " The targets that can be selected.",
                root::TARGET_NAMES,
                registry.selectable_targets().map(Item::Target).collect(),
            ),
            enumeration(
                "Pass",
                " The passes.",
                root::PASS_NAMES,
                registry.passes.ids().map(Item::Pass).collect(),
            ),
            enumeration(
                "Pipeline",
                " The pipelines.",
                root::PIPELINE_NAMES,
                registry.runnable_pipelines().map(Item::Pipeline).collect(),
            ),
        ];
        let presets = registry.presets.ids().map(Item::Preset).collect();
        fixed.push(enumeration(self.preset_type(), " The presets.", root::PRESET_NAMES, presets));
        let columns = self.tables.get(root::COLUMNS);
        for (name, columns, len) in [
            ("Attr", columns.attributes, registry.attributes.len()),
            ("Target", columns.targets, registry.selectable_targets().count()),
            ("Pass", columns.passes, registry.passes.len()),
        ] {
            fixed.extend(columns.map(|columns| self.columns(&identifier(name), columns, len)));
        }
        let attributes = registry.attributes.len();
        let defined = registry.types.ids().map(|id| self.defined(id));
        let ir = match registry.ir_group.map(|ty| self.ident(Item::Type(ty))) {
            Some(ir) => quote!(#ir),
            None => quote!(__rt::NoGroup),
        };
        quote! {
            #(#fixed)*
            __rt::attr!(#attributes);
            __rt::passes!(#ir);
            #(#defined)*
        }
    }

    /// A registry with no presets leaves the name `Preset` free, and hides its enum of none.
    pub(super) fn preset_type(self) -> &'static str {
        if self.registry.presets.is_empty() { "__Preset" } else { PRESET_TYPE }
    }

    fn defined(self, id: TypeId) -> TokenStream {
        let (ty, row) = (&self.registry.types[id], self.tables.ty(id.0));
        let (name, definer) = (self.ident(Item::Type(id)), self.registry.definer(id));
        let mut items = self.enumeration(&Enumeration {
            name: name.clone(),
            attributes: self.attributes(Item::Type(id)),
            names: row.members,
            members: self
                .registry
                .members(id)
                .iter()
                .map(|&member| Item::Member(definer, member))
                .collect(),
            subset: ty.subset().map(|_| ty.header.name.as_str()),
        });
        if !row.members.codes.is_empty() {
            items.extend(quote!(__rt::codes!(#name);));
        }
        if let (Some(columns), None) = (row.columns, ty.subset()) {
            items.extend(self.columns(&name, columns, ty.members.len()));
        }
        match &ty.kind {
            TypeKind::Enum => {}
            TypeKind::Subset(subset) => {
                items.extend(self.subset(&name, subset));
                if self.registry.types[definer].group().is_some() {
                    let (parent, bits) = (self.ident(Item::Type(definer)), self.bits(id));
                    items.extend(quote! {
                        impl #name {
                            /// The set of its members.
                            pub const SET: __rt::Set<#parent> = __rt::call::set::from_bits(#bits);
                        }
                    });
                }
            }
            TypeKind::Group(group) => {
                let word =
                    identifier(&format!("u{}", ty.members.len().next_power_of_two().clamp(8, 64)));
                let (len, row) =
                    (Literal::usize_unsuffixed(group.words), encoded(self.tables.group(id.0).row));
                let full = self.bits(id);
                items.extend(quote!(__rt::group!(#name, [#word; #len] = #full, #row);));
                if let Some(int) = integer_of_bits(ty) {
                    items.extend(quote!(impl __rt::Coded for #name { type Int = #int; }));
                }
            }
        }
        items
    }

    /// The members of a group, or of a subset of one, as an array of words.
    fn bits(self, id: TypeId) -> TokenStream {
        let size = self.registry.types[self.registry.definer(id)].members.len();
        let mut words = vec![0; size.div_ceil(64)];
        for member in self.registry.members(id) {
            bits::put(&mut words, member.0.into(), true);
        }
        let words = words.into_iter().map(Literal::u64_unsuffixed);
        quote!([#(#words),*])
    }

    fn subset(self, name: &Ident, subset: &Subset) -> TokenStream {
        let parent = self.ident(Item::Type(subset.parent));
        let listed = subset.subsets.iter().map(|&inner| self.ident(Item::Type(inner)));
        let columns = self.registry.types[subset.parent]
            .column_scope
            .map(|scope| self.ident(Item::Scope(scope)))
            .into_iter();
        quote!(__rt::subset!(#name of #parent, lists [#(#listed)*] #(, columns #columns)*);)
    }

    fn enumeration(
        self,
        Enumeration { name, attributes, names, members, subset }: &Enumeration<'_>,
    ) -> TokenStream {
        let idents: Vec<_> = members.iter().map(|&member| self.ident(member)).collect();
        let variants = members.iter().zip(&idents).map(|(&member, ident)| {
            let attributes = self.attributes(member);
            match member {
                Item::Member(_, id) if subset.is_some() => {
                    let discriminant = Literal::u16_unsuffixed(id.0);
                    quote!(#attributes #ident = #discriminant)
                }
                _ => quote!(#attributes #ident),
            }
        });
        let (names, subset) = (encoded(*names), subset.iter());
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

/// The integer that has a bit at the code of each member of a group, if there is one.
fn integer_of_bits(group: &TypeDef) -> Option<TokenStream> {
    let codes_are_below = |limit| {
        let fits = |code| (0..limit).contains(&code);
        group.has_codes() && group.members.iter().all(|member| member.code.is_some_and(fits))
    };
    if codes_are_below(64) { Some(quote!(u64)) } else { codes_are_below(128).then(|| quote!(u128)) }
}
