//! Applying layers, and keeping a journal of what each did.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Loaded, origins};
use crate::Error;
use attrium_engine::data::{Data, Edit};
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, ConfigStores};
use attrium_engine::tables::{Slot, Switch, Type};
use attrium_engine::wording::Quoted;
use attrium_engine::{bits, text, validate};

/// What one item of a layer did.
#[derive(Clone)]
pub(super) struct Change {
    pub(super) origin: String,
    pub(super) edit: Edit,
    pub(super) scopes: ScopeSet,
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

impl<C: ConfigStores> Session<C> {
    pub(super) fn new(mut config: C, target_name: Option<&str>) -> Self {
        let mut report = Report::default();
        let target = target_name.and_then(|name| config.tables().select_target(name, &mut report));
        origins::assign(&mut report, |_| "target".into());
        stores::reset(&mut config, target);
        Self {
            config,
            is_target_refused: !report.faults.is_empty(),
            report,
            target,
            journal: Vec::new(),
        }
    }

    pub(super) fn scopes(&self) -> ScopeSet {
        ScopeSet::configuration(self.config.tables())
    }

    pub(super) fn apply(&mut self, edits: impl IntoIterator<Item = (String, Edit)>) {
        let scopes = self.scopes();
        let mut stores = self.config.views_mut();
        for (origin, edit) in edits {
            stores::write(stores.as_mut(), core::slice::from_ref(&edit));
            self.journal.push(Change { origin, edit, scopes, is_set: true });
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        let mut edits = Vec::new();
        text::for_each_item(
            self.config.tables(),
            self.scopes(),
            text,
            &mut self.report,
            |item, edit, report| {
                let origin = format!("text {}", Quoted(text[item].trim_ascii_end()));
                origins::assign(report, |_| origin.clone());
                edits.extend(edit.map(|edit| (origin, edit)));
            },
        );
        origins::assign(&mut self.report, |_| "text".into());
        self.apply(edits);
    }

    pub(super) fn code(&mut self, name: &str, layer: impl FnOnce(&mut C) -> Result<(), Error>) {
        let origin = format!("layer {}", Quoted(name));
        let mut changed = self.config.clone();
        if let Err(error) = layer(&mut changed) {
            for mut fault in error.into_faults() {
                fault.details.origin = Some(origin.clone());
                self.report.faults.push(fault);
            }
            return;
        }
        for (&old, &new) in self.config.views().as_ref().iter().zip(changed.views().as_ref()) {
            for (attribute, slot) in new.attributes() {
                if let Some(data) = difference(attribute.row.ty, slot, old, new) {
                    self.journal.push(Change {
                        origin: origin.clone(),
                        edit: Edit { attribute: attribute.id, data },
                        scopes: ScopeSet::only(slot.scope),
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

    /// Blames each fault on the last change to one of its attributes.
    fn validate(&mut self) {
        let mut refused: Vec<u16> =
            self.report.faults.iter().flat_map(|fault| fault.details.attribute_ids()).collect();
        refused.sort_unstable();
        let last: BTreeMap<u16, usize> =
            self.journal.iter().map(|change| change.edit.attribute).zip(0..).collect();
        for mut fault in validate::all_faults(self.config.views().as_ref()) {
            // The value that was refused might have met the rule.
            if !fault.details.attribute_ids().any(|id| refused.binary_search(&id).is_ok()) {
                let change = fault.details.attribute_ids().filter_map(|id| last.get(&id)).max();
                fault.details.origin = change.map(|&at| self.journal[at].origin.clone());
                self.report.faults.push(fault);
            }
        }
    }
}

/// What turns an attribute's `old` value into its `new` one, if its value or flag differs.
fn difference(ty: Type, slot: Slot, old: StoreRef<'_>, new: StoreRef<'_>) -> Option<Data> {
    if old.is_set(slot) == new.is_set(slot) && old.has_same_value(ty, slot, new, slot) {
        return None;
    }
    let Type::Set(id) = ty else { return Some(new.data(ty, slot)) };
    let group = new.tables.group(id);
    let [old, new] = [old, new].map(|store| store.members(slot.value, group.words()));
    let removed = bits::outside(old, new).map(|member| Switch { member, on: false });
    let mut added: Vec<_> =
        bits::outside(new, old).map(|member| Switch { member, on: true }).collect();
    // A member comes before those that it implies, so that they are put down to it.
    added.sort_by_key(|switch| group.implying(switch.member).map(u64::count_ones).sum::<u32>());
    Some(Data::Members { replace: false, switches: removed.chain(added).collect() })
}
