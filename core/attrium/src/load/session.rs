//! Applying layers, and keeping a journal of what each did.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use attrium_engine::attribute::AttributeRef;
use attrium_engine::data::{Change, Data, Edit};
use attrium_engine::flags::{self, CommandLine};
use attrium_engine::formula;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, ConfigStores};
use attrium_engine::tables::{Slot, Switch, Tables, Type};
use attrium_engine::wording::Quoted;
use attrium_engine::{bits, text, validate};

use super::{Loaded, TargetChoice, origins};
use crate::{Error, Fault, Warning};

/// What one item of a layer did.
#[derive(Clone)]
pub(super) struct Record {
    pub(super) origin: String,
    pub(super) change: Change,
    pub(super) scopes: ScopeSet,
}

pub(super) struct Session<C> {
    pub(super) config: C,
    pub(super) report: Report,
    target: Option<u16>,
    journal: Vec<Record>,
    /// Whether a fault has left the configuration unfit to be judged: its target was refused, or a
    /// layer in code was skipped.
    is_incomplete: bool,
}

impl<C: ConfigStores> Session<C> {
    pub(super) fn new(
        mut config: C,
        choice: Option<&TargetChoice>,
        flag_target: Option<u16>,
    ) -> Self {
        let mut report = Report::default();
        let target = choice.map_or(flag_target, |it| it.select(config.tables(), &mut report));
        origins::assign(&mut report, |_| "target".into());
        stores::reset(&mut config, target);
        Self {
            config,
            is_incomplete: !report.faults.is_empty(),
            report,
            target,
            journal: Vec::new(),
        }
    }

    pub(super) fn scopes(&self) -> ScopeSet {
        ScopeSet::configuration(self.config.tables())
    }

    pub(super) fn apply(&mut self, changes: impl IntoIterator<Item = (String, Change)>) {
        let (scopes, start) = (self.scopes(), self.journal.len());
        self.journal.extend(changes.into_iter().map(|(origin, change)| Record {
            origin,
            change,
            scopes,
        }));
        let changes = Vec::from_iter(self.journal[start..].iter().map(|it| it.change.clone()));
        // A later layer may mend a formula that this leaves failing.
        stores::write_changes(self.config.views_mut().as_mut(), &changes);
    }

    pub(super) fn text(&mut self, text: &str) {
        let mut changes = Vec::new();
        text::for_each_item(
            self.config.tables(),
            self.scopes(),
            text,
            &mut self.report,
            |item, change, report| {
                let origin = format!("text {}", Quoted(text[item].trim_ascii_end()));
                origins::assign(report, |_| origin.clone());
                changes.extend(change.map(|change| (origin, change)));
            },
        );
        origins::assign(&mut self.report, |_| "text".into());
        self.apply(changes);
    }

    pub(super) fn args(&mut self, line: &CommandLine) {
        self.report.faults.extend_from_slice(&line.faults);
        self.report.warnings.extend_from_slice(&line.warnings);
        if !self.is_incomplete
            && let Some(fault) = line.target_fault(self.config.tables(), self.target)
        {
            self.report.faults.push(fault);
            self.is_incomplete = true;
        }
        let mut changes = Vec::new();
        for flag in &line.flags {
            for change in &line.changes[flag.changes.clone()] {
                changes.push((flags::origin(line.text(flag)), change.clone()));
            }
        }
        self.apply(changes);
    }

    pub(super) fn code(&mut self, name: &str, layer: impl FnOnce(&mut C) -> Result<(), Error>) {
        // Code must not read a formula that has no result.
        let failing = validate::failing_formulas(self.config.views().as_ref());
        if !failing.is_empty() {
            if !core::mem::replace(&mut self.is_incomplete, true) {
                self.report_invalid(failing, Vec::new());
            }
            return;
        }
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
                let slot = new.tables.remembered_slot(slot);
                // A result that has followed its formula all along is not the layer's doing.
                if !(old.follows_formula(attribute) && new.follows_formula(attribute))
                    && let Some(data) = difference(attribute.row.ty, slot, old, new)
                {
                    let change = Change::Edit(Edit { attribute: attribute.id, data });
                    self.journal.push(Record {
                        origin: origin.clone(),
                        change,
                        scopes: ScopeSet::only(slot.scope),
                    });
                }
            }
        }
        self.config = changed;
    }

    pub(super) fn finish(mut self) -> Result<Loaded<C>, Error> {
        if !self.is_incomplete {
            let faults = validate::configuration(self.config.views().as_ref());
            let warnings = validate::all_warnings(self.config.views().as_ref());
            self.report_invalid(faults, warnings);
        }
        let warnings = self.report.finish()?;
        Ok(Loaded { config: self.config, warnings, target: self.target, journal: self.journal })
    }

    /// Blames each fault on the last change to one of its attributes, or to what their formulas read.
    fn report_invalid(&mut self, mut faults: Vec<Fault>, mut warnings: Vec<Warning>) {
        let tables = self.config.tables();
        let refused: BTreeSet<u16> =
            self.report.faults.iter().flat_map(|fault| fault.details.attribute_ids()).collect();
        let last = last_changes(tables, &self.journal);
        let stores = self.config.views();
        let follows = |attribute: AttributeRef<'_>| {
            let has_it = |store: &&StoreRef<'_>| attribute.slot(store.scope).is_some();
            stores.as_ref().iter().filter(has_it).any(|store| store.follows_formula(attribute))
        };
        // The value that was refused might have met the rule.
        let blame = |fault: &mut Fault| {
            let sources = formula::with_sources(tables, fault.details.attribute_ids(), &follows);
            let change = sources.iter().filter_map(|id| last.get(id)).max();
            fault.details.origin = change.map(|&at| self.journal[at].origin.clone());
            sources.is_disjoint(&refused)
        };
        faults.retain_mut(blame);
        self.report.faults.append(&mut faults);
        warnings.retain_mut(|warning| blame(&mut warning.0));
        self.report.warnings.append(&mut warnings);
    }
}

/// For each attribute that was written, the position of the last record that wrote it.
fn last_changes(tables: &Tables, journal: &[Record]) -> BTreeMap<u16, usize> {
    let (mut last, mut seen_presets) = (BTreeMap::new(), BTreeSet::new());
    for (at, record) in journal.iter().enumerate().rev() {
        match record.change {
            Change::Edit(ref edit) | Change::Append(ref edit) => {
                last.entry(edit.attribute).or_insert(at);
            }
            Change::Preset(id) if seen_presets.insert(id) => {
                for edit in tables.preset_edits(id) {
                    last.entry(edit.attribute).or_insert(at);
                }
            }
            Change::Preset(_) => {}
        }
    }
    last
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
