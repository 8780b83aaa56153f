//! Two targets of one registry.

use std::collections::BTreeSet;

use attrium_codegen::model::{Item, TargetId};
use attrium_report::catalog::{Catalog, difference};

use super::report::TargetValue;

/// The values, and then the columns, in which `new` differs from `old`.
pub(super) fn compare(catalog: &Catalog, old: TargetId, new: TargetId) -> Vec<TargetValue<'_>> {
    let mut sides = vec![[old, new].map(|id| catalog.target_values(id))];
    // An abstract target has no row.
    if !catalog.targets[old].is_abstract && !catalog.targets[new].is_abstract {
        sides.push([old, new].map(|id| catalog.column_values(Item::Target(id))));
    }
    let (target, mut differences) = (catalog.name(Item::Target(new)), Vec::new());
    for [was, is] in sides {
        for &id in BTreeSet::from_iter(was.keys().chain(is.keys())) {
            let default = catalog.default_value(id);
            let [was, is] = [&was, &is].map(|values| values.get(&id).unwrap_or(&default));
            if let Some(difference) = difference(was, is) {
                let attribute = catalog.name(Item::Attribute(id));
                differences.push(TargetValue { target, attribute, difference });
            }
        }
    }
    differences
}
