//! The rows of frozen attributes and of constants.

use std::collections::HashMap;

use attrium_engine::data::Data;
use attrium_engine::fingerprint;
use attrium_engine::tables::{At, Constant, Found, FrozenName, Namespace, Spelling, Tables, root};

use super::{Lowering, lookup};
use crate::model::{Attribute, Definitions};

/// Where each value is in [`Tables::constant_words`], so that equal ones share their words.
pub(super) type ConstantPositions = HashMap<Vec<u64>, u32>;

impl Lowering<'_> {
    pub(super) fn constant(
        &mut self,
        attribute: &Attribute,
        positions: &mut ConstantPositions,
    ) -> Option<At<Constant>> {
        let words = match attribute.constant.as_ref()? {
            &Data::Field(bits) => vec![bits],
            Data::Heap(value) => vec![self.tables.push_constant(value)],
            Data::Set(set) => set.clone(),
            Data::Members { .. } => unreachable!("a default is a whole set"),
        };
        let all = self.tables.constant_words.to_mut();
        let word = *positions.entry(words).or_insert_with_key(|words| {
            all.extend(words);
            (all.len() - words.len()) as u32
        });
        let scopes = attribute.scopes.iter().map(|scope| 1 << scope.0).sum();
        Some(self.tables.push(Constant { scopes, word }))
    }

    pub(super) fn frozen_names(&mut self) {
        let mut names = Vec::new();
        for (id, attribute) in self.definitions.attributes.entries().filter(|(_, it)| it.is_frozen)
        {
            for name in attribute.header.spellings() {
                names.push(FrozenName { hash: fingerprint::text(name), attribute: id.0 });
            }
        }
        names.sort_by_key(|name| name.hash);
        self.tables.set_list(root::FROZEN_NAMES, &names);
        self.tables.set(root::CONSTANTS_DIGEST, self.definitions.constants_digest);
    }
}

/// Lets the checker's draft find frozen attributes, since targets and presets still name them.
pub(super) fn reveal_names(definitions: &Definitions, draft: &mut Tables) {
    if !definitions.attributes.iter().any(|attribute| attribute.is_frozen) {
        return;
    }
    let mut spellings = Vec::new();
    for (id, attribute) in definitions.attributes.entries() {
        for name in attribute.header.spellings() {
            let (start, found) = (draft.push_str(name).start, Found { warns: false, index: id.0 });
            spellings.push((name, Spelling { start, len: name.len() as u8, found }));
        }
    }
    let lookup = lookup::build(draft, &spellings);
    draft.set(root::ATTRIBUTE_NAMES, Namespace { lookup, ..draft.get(root::ATTRIBUTE_NAMES) });
}
