//! Items of text that the old registry understands and the new one doesn't.
//!
//! Every old name and alias is tried, and for each attribute the values at the edges of what it
//! allowed. The engine of each version says whether it takes the item. A later item can overwrite an
//! earlier one, so such an item is a refusal even if the value that it writes broke an old rule.

use std::collections::HashSet;
use std::mem::discriminant;

use attrium_codegen::model::{Attribute, AttributeId, Item, Ty, TypeId};
use attrium_engine::Value;
use attrium_engine::data::Data;
use attrium_report::catalog::Catalog;
use attrium_solve::{Answer, Undecided};

use super::{Search, is_writable};
use crate::diff::pairing::Pairing;
use crate::diff::report::Refusal;

/// After this many items that lead to no example, the rest are taken to be as hard.
const MAX_FAILED_EXAMPLES: usize = 8;

/// It is undecided if an old item now means something that the questions don't allow for.
pub(super) fn find(
    search: &Search<'_, '_>,
    is_constrained: &dyn Fn(AttributeId) -> bool,
) -> Answer<Option<Refusal>> {
    let (pairing, targets) = (search.pairing, search.old_targets());
    let (old, new) = (pairing.old.catalog, pairing.new.catalog);
    if new.requires_target && !old.requires_target {
        return Ok(search.refusal(None, &[]));
    }
    for id in old.selectable_targets() {
        for name in old.header(Item::Target(id)).spellings() {
            if new.select_target(name).is_err() {
                return Ok(search.refusal(Some(name), &[]));
            }
        }
    }

    let mut failures = 0;
    for item in items(pairing) {
        let item = [item];
        if new.parse_texts(&item).is_ok() || old.parse_texts(&item).is_err() {
            continue;
        }
        // A target changes only what is valid, and a repair can undo all of its values.
        if let Some(refusal) = search.example(targets.first().copied().flatten(), item.into()) {
            return Ok(Some(refusal));
        }
        failures += 1;
        if failures == MAX_FAILED_EXAMPLES {
            break;
        }
    }
    if failures > 0 || has_new_meanings(pairing, is_constrained) {
        Err(Undecided)
    } else {
        Ok(None)
    }
}

/// Enough old items that, if the new registry takes them all, it takes every old item.
fn items(pairing: &Pairing<'_>) -> Vec<String> {
    let (old, new) = (pairing.old.catalog, pairing.new.catalog);
    let (mut items, mut tried_types) = (Vec::new(), HashSet::new());
    for id in old.presets.ids() {
        items.extend(old.header(Item::Preset(id)).spellings().map(String::from));
    }
    for (id, was) in old.attributes.entries().filter(|&(id, _)| is_writable(old, id)) {
        let is = pairing.old.partner_attribute(id).map(|id| &new.attributes[id]);
        let mut values = match was.ty.type_id() {
            // Many attributes may share one large type, whose members need to be tried only once.
            Some(ty) => {
                let is_new = tried_types.insert((ty, is.and_then(|it| it.ty.type_id())));
                let count = if is_new { usize::MAX } else { 1 };
                member_spellings(old, ty).take(count).map(|(_, spelling)| spelling).collect()
            }
            None => plain_values(was, is),
        };
        match was.ty {
            Ty::Set(_) => {
                items.extend(values.iter().map(|member| format!("+{member}")));
                values = values.iter().map(|member| format!("{{+{member}}}")).collect();
            }
            Ty::Ints(_) | Ty::Strings | Ty::Members(_) => {
                values = values.iter().map(|item| format!("[{item}]")).collect();
            }
            Ty::Bool => items.extend(was.header.spellings().map(String::from)),
            _ => {}
        }
        let name = &was.header.name;
        items.extend(values.iter().map(|value| format!("{name}={value}")));
        let default = old.default_value(id);
        items.extend(was.header.spellings().skip(1).map(|alias| format!("{alias}={default}")));
    }
    items
}

/// Each way to write each member of a type, with the member's name.
fn member_spellings(catalog: &Catalog, ty: TypeId) -> impl Iterator<Item = (&str, String)> {
    catalog.members(ty).iter().flat_map(move |&id| {
        let member = catalog.member(ty, id);
        let spellings = member.header.spellings().map(String::from);
        let code = member.code.map(|code| code.to_string());
        spellings.chain(code).map(|spelling| (member.header.name.as_str(), spelling))
    })
}

/// Bools, integers or strings that `was` may allow, among them one that `is` refuses if there is any.
fn plain_values(was: &Attribute, is: Option<&Attribute>) -> Vec<String> {
    let (mut values, new_choices) = (was.choices(), is.map(Attribute::choices).unwrap_or_default());
    match (was.range(), was.ty) {
        _ if !values.is_empty() => {}
        (_, Ty::Bool) => values = vec![Value::Bool(true), Value::Bool(false)],
        (Some(range), _) => {
            let mut numbers = Vec::new();
            if let Some(new_range) = is.and_then(Attribute::range) {
                numbers.extend([new_range.end() + 1, new_range.start() - 1]);
            }
            numbers.extend(range.clone().take(new_choices.len() + 1));
            numbers.push(*range.end());
            values.extend(numbers.into_iter().filter(|it| range.contains(it)).map(Value::Int));
        }
        (None, _) => {
            values.extend((1..=new_choices.len() + 1).map(|len| Value::String("a".repeat(len))));
        }
    }
    values.iter().map(Value::to_string).collect()
}

/// Whether an old name now names something else, or an attribute has a type of another kind.
fn has_new_meanings(pairing: &Pairing<'_>, is_constrained: &dyn Fn(AttributeId) -> bool) -> bool {
    let (old, new) = (pairing.old.catalog, pairing.new.catalog);
    let attributes = Vec::from_iter(old.attributes.ids().filter(|&id| is_writable(old, id)));
    let named = attributes.iter().copied().map(Item::Attribute);
    let named = named.chain(old.presets.ids().map(Item::Preset));
    for before in named.chain(old.selectable_targets().map(Item::Target)) {
        let Some(after) = pairing.old.partner(before) else { return true };
        let kept = HashSet::<_>::from_iter(new.header(after).spellings());
        if !old.header(before).spellings().all(|spelling| kept.contains(spelling)) {
            return true;
        }
    }

    let mut tried_types = HashSet::new();
    for id in attributes {
        let Some(partner) = pairing.old.partner_attribute(id) else { return true };
        let (was, is) = (&old.attributes[id], &new.attributes[partner]);
        if discriminant(&was.ty) != discriminant(&is.ty) {
            return true;
        }
        let Some(ty) = was.ty.type_id().filter(|_| is_constrained(partner)) else { continue };
        if !tried_types.insert((ty, is.ty.type_id())) {
            continue;
        }
        let meaning = |member: &str| -> Option<Data> {
            let value =
                if let Ty::Member(_) = was.ty { member.into() } else { format!("[{member}]") };
            let (items, _) = new.parse_texts(&[format!("{}={value}", was.header.name)]).ok()?;
            Some(new.edits_of(items.first()?).pop()?.data)
        };
        let has_moved = |(name, spelling): (&str, String)| {
            name != spelling && meaning(&spelling).is_some_and(|data| Some(data) != meaning(name))
        };
        if member_spellings(old, ty).any(has_moved) {
            return true;
        }
    }
    false
}
