//! The names that the trait `Settings` lists, in the form that `__settings!` takes, in the crate `attrium`.

use std::collections::HashMap;
use std::ops::Range;

use attrium_engine::scope::ScopeSet;
use attrium_engine::{Value, target};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Emitter;
use crate::model::{Item, PresetId, Registry, raw_ids};

/// Strings, end to end.
#[derive(Default)]
struct Strings {
    text: String,
    lengths: Vec<usize>,
}

impl Strings {
    /// Gives the positions of the new ones.
    fn extend(&mut self, strings: impl IntoIterator<Item = impl AsRef<str>>) -> Range<usize> {
        let start = self.lengths.len();
        for string in strings {
            self.text += string.as_ref();
            self.lengths.push(string.as_ref().len());
        }
        start..self.lengths.len()
    }
}

/// A byte string of `u32`s, which rustc reads far faster than an array.
fn numbers(numbers: &[usize]) -> Literal {
    let mut bytes = Vec::with_capacity(4 * numbers.len());
    for &number in numbers {
        bytes.extend_from_slice(&(number as u32).to_le_bytes());
    }
    Literal::byte_string(&bytes)
}

impl Emitter<'_> {
    pub(super) fn settings(self) -> TokenStream {
        let (registry, mut strings) = (self.registry, Strings::default());
        let mut names = String::new();
        for attribute in registry.attributes.iter() {
            names += if attribute.is_frozen { "" } else { &attribute.header.name };
            names.push(' ');
        }
        let targets = registry.selectable_targets().map(|id| registry.name(Item::Target(id)));
        let targets = strings.extend(targets).len();
        let choices = numbers(&add_choices(registry, &mut strings));

        let preset_scopes = preset_scopes(registry);
        let list = |store: TokenStream, scopes: ScopeSet| {
            let attributes = self.tables.nameable_attributes(scopes).map(|it| usize::from(it.id));
            let is_listed = |&id: &usize| scopes.iter().any(|scope| preset_scopes[id].has(scope));
            let lists =
                [attributes.collect(), Vec::from_iter((0..preset_scopes.len()).filter(is_listed))];
            let (lens, ids) = (lists.iter().map(Vec::len), lists.iter().map(|ids| numbers(ids)));
            quote!(#store: #([#lens] #ids)*;)
        };
        let stores = registry.scopes.ids().map(|scope| {
            let module = self.ident(Item::Scope(scope));
            list(quote!(#module::Attrs), ScopeSet::only(scope.0))
        });
        let config = list(quote!(Config), ScopeSet::configuration(self.tables));
        let (bytes, text) = (strings.text.len(), Literal::byte_string(strings.text.as_bytes()));
        let (count, lengths) = (strings.lengths.len(), numbers(&strings.lengths));
        quote! {
            __rt::settings! {
                text [#bytes] #text, lengths [#count] #lengths,
                targets #targets, choices #choices, names #names;
                #(#stores)*
                #config
            }
        }
    }
}

/// Gives, for each attribute, the position of its first choice and how many it has.
fn add_choices(registry: &Registry, strings: &mut Strings) -> Vec<usize> {
    let (mut places, mut members) = (Vec::new(), HashMap::new());
    for attribute in registry.attributes.iter() {
        let range = match attribute.ty.type_id() {
            _ if attribute.is_frozen => 0..0,
            Some(ty) => {
                let names =
                    registry.members(ty).iter().map(|&id| &registry.member(ty, id).header.name);
                members.entry(ty).or_insert_with(|| strings.extend(names)).clone()
            }
            None if attribute.limits.one_of.is_empty() => 0..0,
            None => strings.extend(attribute.choices().into_iter().map(|choice| match choice {
                Value::String(text) => text,
                number => number.to_string(),
            })),
        };
        places.extend([range.start, range.len()]);
    }
    places
}

/// For each preset, the scopes in which it or an ancestor gives a value.
fn preset_scopes(registry: &Registry) -> Vec<ScopeSet> {
    let mut scopes = vec![ScopeSet::default(); registry.presets.len()];
    let mut is_done = vec![false; registry.presets.len()];
    let parents = |id| raw_ids(&registry.presets[PresetId(id)].parents);
    for preset in registry.presets.ids() {
        // Each comes after its parents.
        for id in target::lineage(preset.0, &mut is_done, &parents) {
            let assignments = registry.assignments(Item::Preset(PresetId(id))).iter();
            let own =
                assignments.flat_map(|it| &registry.attributes[it.attribute].scopes).map(|it| it.0);
            let inherited = parents(id).into_iter().flat_map(|it| scopes[usize::from(it)].iter());
            scopes[usize::from(id)] = own.chain(inherited).collect();
        }
    }
    scopes
}
