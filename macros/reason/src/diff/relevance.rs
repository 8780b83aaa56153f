//! Which attributes could be why a text that was valid is now refused.

use std::collections::HashSet;

use attrium_codegen::model::{AttributeId, Item, Ty};
use attrium_engine::tables::root;
use attrium_report::catalog::Catalog;
use attrium_solve::Component;

use super::breaking::is_narrowed;

/// Each registry without the attributes that no rule or formula has to do with, and that take all
/// that they took. What is left is encoded once for each target.
pub(super) fn parts_that_matter(old: &Catalog, new: &Catalog) -> [Component; 2] {
    let [old_tied, new_tied] = [old, new].map(tied_attributes);
    let [mut old_part, mut new_part] = [old, new].map(|catalog| Component::whole(catalog));
    let (mut old_free, mut new_free) = (HashSet::new(), HashSet::new());
    for &was in &old_part.attributes {
        if let Some(is) = successor(old, new, was)
            && !old_tied.contains(&was)
            && !new_tied.contains(&is)
            && takes_all_that_it_took(old, new, was, is)
        {
            old_free.insert(was);
            new_free.insert(is);
        }
    }
    old_part.attributes.retain(|id| !old_free.contains(id));
    new_part.attributes.retain(|id| !new_free.contains(id));
    [old_part, new_part]
}

/// The attribute that text now writes by the name of an old one.
pub(super) fn successor(old: &Catalog, new: &Catalog, was: AttributeId) -> Option<AttributeId> {
    let (tables, name) = (&new.analysis.tables, old.name(Item::Attribute(was)));
    let id = AttributeId(tables.find(tables.get(root::ATTRIBUTE_NAMES).lookup, name)?.index);
    (new.is_configured(id) && !new.attributes[id].is_read_only()).then_some(id)
}

fn tied_attributes(catalog: &Catalog) -> HashSet<AttributeId> {
    let mut tied = HashSet::new();
    tied.extend(catalog.rules.iter().flat_map(|rule| &rule.check.reads));
    for (id, attribute) in catalog.attributes.entries() {
        if let Some(formula) = &attribute.formula {
            tied.insert(id);
            tied.extend(&formula.expression.reads);
        }
    }
    tied
}

fn takes_all_that_it_took(old: &Catalog, new: &Catalog, was: AttributeId, is: AttributeId) -> bool {
    let (was, is, tables) = (&old.attributes[was], &new.attributes[is], &new.analysis.tables);
    match (was.ty, is.ty) {
        (Ty::Member(from), Ty::Member(to)) => old.members(from).iter().all(|&member| {
            let name = old.name(Item::Member(old.definer(from), member));
            let found = tables.find(tables.ty(to.0).members.lookup, name);
            found.is_some_and(|found| tables.has_member(to.0, found.index))
        }),
        (Ty::Int(_), Ty::Int(_)) => !is_narrowed(was, is),
        (from, to) => from == to && from.type_id().is_none() && !is_narrowed(was, is),
    }
}
