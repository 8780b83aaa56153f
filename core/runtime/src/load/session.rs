//! Applying layers, and keeping a journal of what each did.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Loaded;
use crate::Error;
use crate::engine::attribute::Reach;
use crate::engine::edit::{Data, Edit};
use crate::engine::report::Report;
use crate::engine::store::StoreRef;
use crate::engine::stores::{self, Whole};
use crate::engine::{bits, text, validate};
use crate::tables::{Slot, Type};
use crate::wording::Quoted;

/// What one item of a layer did.
#[derive(Clone)]
pub(super) struct Change {
    pub(super) origin: String,
    pub(super) edit: Edit,
    pub(super) reach: Reach,
    /// False for a computed default, and for `unset`.
    pub(super) is_set: bool,
}

pub(super) struct Session<C> {
    pub(super) config: C,
    pub(super) report: Report,
    target: Option<u16>,
    journal: Vec<Change>,
    /// If so, rules would be judged against the wrong device.
    is_target_refused: bool,
}

impl<C: Whole> Session<C> {
    pub(super) fn new(mut config: C, target_name: Option<&str>) -> Self {
        let mut report = Report::default();
        let target = target_name.and_then(|name| config.tables().select_target(name, &mut report));
        report.claim(|_| "target".into());
        stores::reset(&mut config, target);
        Self {
            config,
            is_target_refused: !report.faults.is_empty(),
            report,
            target,
            journal: Vec::new(),
        }
    }

    pub(super) fn reach(&self) -> Reach {
        Reach::configuration(self.config.tables())
    }

    pub(super) fn apply(&mut self, edits: impl IntoIterator<Item = (String, Edit)>) {
        let reach = self.reach();
        let mut stores = self.config.views_mut();
        for (origin, edit) in edits {
            edit.apply(stores.as_mut());
            self.journal.push(Change { origin, edit, reach, is_set: true });
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        let mut edits = Vec::new();
        text::for_each_item(
            self.config.tables(),
            self.reach(),
            text,
            &mut self.report,
            |item, edit, report| {
                let origin = format!("text {}", Quoted(text[item].trim_ascii_end()));
                report.claim(|_| origin.clone());
                edits.extend(edit.map(|edit| (origin, edit)));
            },
        );
        self.report.claim(|_| "text".into());
        self.apply(edits);
    }

    pub(super) fn code(&mut self, name: &str, layer: impl FnOnce(&mut C) -> Result<(), Error>) {
        let origin = format!("layer {}", Quoted(name));
        let mut changed = self.config.clone();
        if let Err(error) = layer(&mut changed) {
            self.report.faults.extend(error.into_faults());
            self.report.claim(|_| origin.clone());
            return;
        }
        for (&old, &new) in self.config.views().as_ref().iter().zip(changed.views().as_ref()) {
            for (attribute, slot) in new.attributes() {
                if let Some(data) = difference(attribute.row.ty, slot, old, new) {
                    self.journal.push(Change {
                        origin: origin.clone(),
                        edit: Edit { attribute: attribute.id, data },
                        reach: Reach::only(slot.scope),
                        is_set: new.is_set(slot),
                    });
                }
            }
        }
        self.config = changed;
    }

    pub(super) fn finish(mut self) -> Result<Loaded<C>, Error> {
        if !self.is_target_refused {
            self.validate();
        }
        let warnings = self.report.finish()?;
        Ok(Loaded { config: self.config, warnings, target: self.target, journal: self.journal })
    }

    /// Blames each breach on the last change to one of its attributes.
    fn validate(&mut self) {
        let mut refused: Vec<u16> =
            self.report.faults.iter().flat_map(|fault| &fault.attributes).copied().collect();
        refused.sort_unstable();
        let last: BTreeMap<u16, usize> =
            self.journal.iter().map(|change| change.edit.attribute).zip(0..).collect();
        for (mut fault, _) in validate::all_breaches(self.config.views().as_ref()) {
            // The value that was refused might have met the rule.
            if !fault.attributes.iter().any(|id| refused.binary_search(id).is_ok()) {
                let change = fault.attributes.iter().filter_map(|id| last.get(id)).max();
                fault.origin = change.map(|&at| self.journal[at].origin.clone());
                self.report.faults.push(fault);
            }
        }
    }
}

/// What turns an attribute's `old` value into its `new` one, if its value or flag differs.
fn difference(ty: Type, slot: Slot, old: StoreRef<'_>, new: StoreRef<'_>) -> Option<Data> {
    if old.is_set(slot) == new.is_set(slot) && old.data(ty, slot) == new.data(ty, slot) {
        return None;
    }
    let Type::Set(id) = ty else { return Some(new.data(ty, slot)) };
    let group = new.tables.group(id);
    let [old, new] = [old, new].map(|store| store.set(slot.value, group.words()));
    let removed = bits::outside(old, new).map(|member| (member, false));
    let mut added: Vec<_> = bits::outside(new, old).map(|member| (member, true)).collect();
    // A member comes before those that it implies, so that they are put down to it.
    added.sort_by_key(|&(member, _)| group.implying(member).map(u64::count_ones).sum::<u32>());
    Some(Data::Members { replace: false, switches: removed.chain(added).collect() })
}
