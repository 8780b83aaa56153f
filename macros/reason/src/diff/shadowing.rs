//! New names that take the meaning from text that users have already written.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use attrium_codegen::model::{AttributeId, Item, ScopeId, Ty, TypeId};
use attrium_engine::raw::RawValue;
use attrium_engine::wording::abridged;
use attrium_report::catalog::Catalog;

use super::pairing::Pairing;

/// Each definition of the new registry that does so, and how.
pub(super) fn find(pairing: &Pairing<'_>) -> Vec<(Item, String)> {
    [ambiguous_members(pairing), hidden_codes(pairing), hidden_keys(pairing)].concat()
}

/// A bare `+member` needs exactly one set that has the member: in a `Config`, or in a lone store.
fn ambiguous_members(Pairing { old, new }: &Pairing<'_>) -> Vec<(Item, String)> {
    let whole = |catalog: &Catalog| Vec::from_iter(catalog.configuration_scopes());
    let mut places = vec![(whole(old.catalog), whole(new.catalog))];
    for scope in old.catalog.configuration_scopes() {
        if let Some(Item::Scope(partner)) = old.partner(Item::Scope(scope)) {
            places.push((vec![scope], vec![partner]));
        }
    }
    let mut by_newcomer = BTreeMap::<_, BTreeSet<_>>::new();
    for (before, after) in places {
        let (was, is) = (owners(old.catalog, &before), owners(new.catalog, &after));
        for (name, was) in was {
            let (&[only], Some(is @ [_, _, ..])) = (&was[..], is.get(name).map(Vec::as_slice))
            else {
                continue;
            };
            let newcomer = is.iter().find(|&&id| new.partner_attribute(id) != Some(only));
            if let Some(&newcomer) = newcomer {
                by_newcomer.entry((newcomer, only)).or_default().insert(name);
            }
        }
    }
    let mut found = Vec::new();
    for ((newcomer, only), names) in by_newcomer {
        let names = abridged(names.iter().map(|name| format!("`+{name}`")), ", ");
        let only = old.catalog.name(Item::Attribute(only));
        let why = format!("makes a bare {names} ambiguous, which edited `{only}`");
        found.push((Item::Attribute(newcomer), why));
    }
    found
}

/// For each name and alias of a member, the sets in `scopes` that have it: two at most of a group.
fn owners<'c>(catalog: &'c Catalog, scopes: &[ScopeId]) -> HashMap<&'c str, Vec<AttributeId>> {
    let mut sets = BTreeMap::<TypeId, BTreeSet<_>>::new();
    for &id in scopes.iter().flat_map(|&scope| &catalog.scopes[scope].attributes) {
        if let Ty::Set(group) = catalog.attributes[id].ty {
            sets.entry(group).or_default().insert(id);
        }
    }
    let mut owners = HashMap::<_, Vec<_>>::new();
    for (group, sets) in sets {
        for name in catalog.types[group].members.iter().flat_map(|it| it.header.spellings()) {
            owners.entry(name).or_default().extend(sets.iter().take(2));
        }
    }
    owners
}

/// Text may name a member of an enum by its code, unless that is some member's name.
fn hidden_codes(Pairing { old, new }: &Pairing<'_>) -> Vec<(Item, String)> {
    let mut found = Vec::new();
    for (ty, definition) in old.catalog.types.entries().filter(|(_, it)| it.group().is_none()) {
        let Some(partner) = old.partner(Item::Type(ty)) else { continue };
        let (mut names, mut by_code) = (HashSet::new(), HashMap::new());
        for (id, member) in definition.members.entries() {
            names.extend(member.header.spellings());
            by_code.extend(member.code.map(|code| (i128::from(code), Item::Member(ty, id))));
        }
        for member in new.catalog.member_items(partner) {
            for name in new.catalog.header(member).spellings().filter(|it| !names.contains(it)) {
                if let Some(code) = RawValue::word(name, None).as_int()
                    && let Some(&meant) = by_code.get(&code)
                    && old.partner(meant) != Some(member)
                {
                    let meant = old.catalog.name(meant);
                    found.push((
                        member,
                        format!("takes over `{name}`, which was the code of `{meant}`"),
                    ));
                }
            }
        }
    }
    found
}

/// A variable may name an attribute or a preset by its key, unless that is a name or another's key.
fn hidden_keys(Pairing { old, new }: &Pairing<'_>) -> Vec<(Item, String)> {
    let (was, is) = (variables(old.catalog), variables(new.catalog));
    let mut found = Vec::new();
    for (variable, items) in &is {
        let Some(&[meant]) = was.get(variable).map(Vec::as_slice) else { continue };
        // A name that is gone, and a key that has changed, are reported as such.
        let kept = old.partner(meant).filter(|&kept| key(new.catalog, kept) == *variable);
        if let Some(kept) = kept
            && let Some(&other) = items.iter().find(|&&item| item != kept)
        {
            let meant = old.catalog.name(meant);
            let why = format!("takes `{variable}` from `{meant}`, whose variable that named");
            found.push((other, why));
        }
    }
    found
}

/// What each environment variable could name, without its prefix.
fn variables(catalog: &Catalog) -> BTreeMap<&str, Vec<Item>> {
    let attributes = catalog.attributes.ids().filter(|&id| catalog.is_configured(id));
    let settings = attributes.map(Item::Attribute).chain(catalog.presets.ids().map(Item::Preset));
    let mut variables = BTreeMap::<_, Vec<_>>::new();
    for item in settings.clone() {
        variables.entry(key(catalog, item)).or_default().push(item);
    }
    for item in settings {
        variables.extend(catalog.header(item).spellings().map(|name| (name, vec![item])));
    }
    variables
}

fn key(catalog: &Catalog, setting: Item) -> &str {
    let tables = &catalog.analysis.tables;
    tables.str(match setting {
        Item::Attribute(id) => tables.attribute(id.0).row.key,
        Item::Preset(id) => tables.preset(id.0).key,
        _ => unreachable!("a variable names an attribute or a preset"),
    })
}
