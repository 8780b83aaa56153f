//! The default of each attribute, and the words of a store with no target.

use attrium_engine::data::Data;
use attrium_engine::raw::RawValue;
use attrium_engine::report::Report;
use attrium_engine::tables::{Heap, Type};

use super::Evaluation;
use crate::diagnostic::{Code, Subject};
use crate::dynamic::Store;
use crate::model::{AttributeId, Item, ScopeId, Ty};

/// The scopes whose defaults are worked out together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Columns,
    Configuration,
}

impl Evaluation<'_> {
    pub(super) fn defaults(&mut self, stage: Stage) {
        let definitions = self.definitions;
        let is_now = |scope| definitions.scopes[scope].holds_columns == (stage == Stage::Columns);
        for (id, attribute) in definitions.attributes.entries() {
            let is_column =
                attribute.scopes.iter().any(|&scope| definitions.scopes[scope].holds_columns);
            if is_column == (stage == Stage::Columns) {
                self.values.defaults[id] = self.default(id);
                self.is_unknown[id] = self.log.is_faulty(definitions.subject(Item::Attribute(id)))
                    || attribute.ty.type_id().is_some_and(|ty| self.has_unknown_members(ty));
            }
        }
        let mut stores: Vec<_> = definitions
            .scopes
            .ids()
            .filter(|&id| is_now(id))
            .map(|id| self.plain_defaults(id))
            .collect();
        self.save_defaults(&stores);

        let mut scopes: Vec<_> = definitions.scopes.ids().filter(|&id| is_now(id)).collect();
        scopes.sort_by_key(|&id| definitions.scope_chain(id).count());
        for &id in scopes.iter().flat_map(|&scope| &definitions.scopes[scope].formulas) {
            let is_faulty = |&force| self.log.is_faulty(definitions.subject(Item::Force(force)));
            self.is_unknown[id] |= definitions.attributes[id].forces.iter().any(is_faulty)
                || definitions.deciding_expressions(id).any(|it| self.is_in_doubt(it));
        }
        for store in &mut stores {
            let mut store = store.view_mut(&self.tables);
            let mut writer = store.writer();
            writer.outdate_all();
            writer.finish();
        }
        self.settle(&mut stores);
        self.save_defaults(&stores);

        for store in &stores {
            let view = store.view(&self.tables);
            for (attribute, slot) in view.attributes() {
                if attribute.row.formula.is_some() || matches!(attribute.row.ty, Type::Set(_)) {
                    self.values.defaults[AttributeId(attribute.id)] =
                        view.remembered_data(attribute.row.ty, slot);
                }
            }
        }
        // A formula is reported before those that read it.
        stores.sort_by_key(|store| definitions.scope_chain(ScopeId(store.scope)).count());
        for store in &stores {
            for fault in store.view(&self.tables).failing_formulas() {
                self.report_invalid(&fault, Subject::DEFAULTS, &[]);
                self.default_failures.insert(fault.message().into());
                self.failing_in_defaults.extend(fault.details.attribute_ids().next());
            }
        }
    }

    /// A store with each `default` in it, and no formula's result.
    fn plain_defaults(&mut self, scope: ScopeId) -> Store {
        let mut store = Store::defaults(&self.tables, scope.0);
        let view = store.view(&self.tables);
        let own = view.attributes().map(|(attribute, slot)| (attribute.id, attribute.row.ty, slot));
        let slots: Vec<_> =
            own.chain(view.inputs().map(|it| (it.attribute, it.ty, it.copy))).collect();
        for (id, ty, slot) in slots {
            let data = self
                .words
                .constants
                .in_words(&self.values.defaults[AttributeId(id)], &mut self.tables);
            for at in [slot.value, self.tables.remembered_slot(slot).value] {
                store.view_mut(&self.tables).put(ty, at, &data);
            }
        }
        store
    }

    fn save_defaults(&mut self, stores: &[Store]) {
        for store in stores {
            self.words.defaults[ScopeId(store.scope)].clone_from(&store.words);
        }
        self.words.write_defaults(&mut self.tables);
    }

    fn default(&mut self, id: AttributeId) -> Data {
        let attribute = &self.definitions.attributes[id];
        let subject = self.definitions.subject(Item::Attribute(id));
        if let Some(constant) = &attribute.constant {
            return constant.clone();
        }
        if let Some(raw) = self.raw.defaults[id]
            && attribute.ty != Ty::Error
            && attribute.formula.is_none()
        {
            return self.check_value(id, raw, subject).unwrap_or_else(|| self.zero(attribute.ty));
        }
        let zero = self.zero(attribute.ty);
        if !attribute.limits.is_empty()
            && attribute.formula.is_none()
            && !self.log.is_faulty(subject)
        {
            let value = zero.to_value(&self.tables, attribute.ty.lowered());
            let check = |report: &mut Report| {
                self.tables.attribute(id.0).check(&RawValue::of_value(&value), report)
            };
            if let Err(error) = Report::expect(check) {
                let message = format!("{subject} needs a `default`: {error}");
                self.log.error(Code::MissingKey, subject, subject.place(), message);
            }
        }
        zero
    }

    /// What an attribute holds if it has no `default`.
    pub(super) fn zero(&self, ty: Ty) -> Data {
        match ty {
            Ty::Bool | Ty::Int(_) | Ty::Error => Data::Field(0),
            Ty::Member(ty) => {
                Data::Field(self.values.members[ty].first().map_or(0, |first| first.0.into()))
            }
            Ty::Set(_) => Data::Members { replace: true, switches: Vec::new() },
            Ty::String => Data::Heap(Heap::String("".into())),
            Ty::Strings => Data::Heap(Heap::Strings(Vec::new().into())),
            Ty::Members(_) => Data::Heap(Heap::U16(Vec::new().into())),
            Ty::Ints(int) => Data::Heap(Heap::of_ints(int, &[])),
        }
    }
}
