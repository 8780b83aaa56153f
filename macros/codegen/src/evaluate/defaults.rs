//! The default of each attribute, and the words of a store with no target.

use attrium_engine::data::Data;
use attrium_engine::report::Report;
use attrium_engine::store::Store;
use attrium_engine::tables::Heap;
use attrium_engine::written::Written;

use super::Evaluation;
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::model::{AttributeId, Id, Item, Ty};

impl Evaluation<'_> {
    pub(super) fn defaults(&mut self) {
        let definitions = self.definitions;
        let mut stores: Vec<_> =
            definitions.scopes.ids().map(|scope| Store::defaults(self.tables, scope.0)).collect();
        for (id, attribute) in definitions.attributes.entries() {
            let default = self.default(id);
            let is_faulty = |item| self.log.is_faulty(definitions.subject(item));
            self.is_unknown[id] = is_faulty(Item::Attribute(id))
                || matches!(attribute.ty, Ty::Set(group) if is_faulty(Item::Type(group)));

            let (in_words, ty) =
                (self.constants.in_words(&default, self.tables), attribute.ty.lowered());
            self.values.defaults[id] = default;
            for slot in self.tables.attribute(id.0).slots() {
                let mut store = stores[usize::from(slot.scope)].view_mut(self.tables);
                store.put(ty, slot.value, &in_words);
                if let Ty::Set(_) = attribute.ty {
                    self.values.defaults[id] = store.view().data(ty, slot);
                }
            }
        }
        for store in stores {
            self.tables.fill(self.tables.scope(store.header.scope).defaults, &store.words);
        }
    }

    fn default(&mut self, id: AttributeId) -> Data {
        let (attribute, table) =
            (&self.definitions.attributes[id], &self.syntax.attributes[id.index()]);
        if let Some(raw) = table.raw(Key::Default)
            && attribute.ty != Ty::Error
        {
            return self
                .check_value(id, raw, table.subject)
                .unwrap_or_else(|| self.zero(attribute.ty));
        }
        let zero = self.zero(attribute.ty);
        if !attribute.limits.is_empty() && !self.log.is_faulty(table.subject) {
            let value = zero.to_value(self.tables, attribute.ty.lowered());
            let check = |report: &mut Report| {
                self.tables.attribute(id.0).check(&Written::of_value(&value), report)
            };
            if let Err(error) = Report::expect(check) {
                let message = format!("{} needs a `default`: {error}", table.subject);
                self.log.error(Code::MissingKey, table.subject, Some(table.place), message);
            }
        }
        zero
    }

    /// What an attribute holds if it has no `default`.
    fn zero(&self, ty: Ty) -> Data {
        match ty {
            Ty::Bool | Ty::Int(_) | Ty::Error => Data::Field(0),
            Ty::Member(ty) => {
                Data::Field(self.values.members[ty].first().map_or(0, |first| first.0.into()))
            }
            Ty::Set(_) => Data::Members { replace: true, switches: Vec::new() },
            Ty::String => Data::Heap(Heap::String("".into())),
            Ty::Strings => Data::Heap(Heap::Strings(Vec::new().into())),
            Ty::Ints(int) => Data::Heap(Heap::of_ints(int, &[])),
        }
    }
}
