//! Attributes that a release build has frozen.
//!
//! Lowering leaves their names out of the lookup and their flags out of the tables, so most of the
//! engine never meets one. What is left is here: reading a constant, refusing a write by id, judging
//! stored data, and saying in text what a preset gave.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::changed::Changed;
use crate::data::{Data, Edit};
use crate::scope::ScopeSet;
use crate::store::StoreRef;
use crate::tables::{Merge, Slot, Tables, Type, root};
use crate::{Error, FaultKind, Value, bits, fingerprint, target};

impl Tables {
    /// The frozen attribute that has this name or alias.
    pub fn find_frozen(&self, name: &str) -> Option<AttributeRef<'_>> {
        let found =
            self.search(self.get(root::FROZEN_NAMES), fingerprint::text(name), |row| row.hash)?;
        Some(self.attribute(found.attribute))
    }

    /// The attributes of `scopes` that users can name.
    pub fn nameable_attributes(
        &self,
        scopes: ScopeSet,
    ) -> impl Iterator<Item = AttributeRef<'_>> + Clone {
        self.attributes().filter(move |it| it.is_in(scopes) && !it.row.is_frozen)
    }
}

impl<'t> AttributeRef<'t> {
    /// If it is a constant, words that start with its value.
    #[inline]
    pub fn constant_words(self) -> Option<&'t [u64]> {
        let start = self.tables.get(self.row.constant?).word as usize;
        let len = self.tables.width(self.row.ty).div_ceil(64) as usize;
        Some(&self.tables.constant_words[start..start + len])
    }

    /// The scopes that have its key, if it is a constant, and otherwise none.
    #[inline]
    pub fn constant_scopes(self) -> ScopeSet {
        ScopeSet::of_bits(self.row.constant.map_or(0, |row| self.tables.get(row).scopes))
    }

    pub fn constant_value(self) -> Option<Value> {
        let (words, changed) = (self.constant_words()?, const { &Changed::NONE });
        let store = StoreRef { tables: self.tables, scope: 0, words, changed };
        Some(store.value(self.row.ty, Slot { scope: 0, value: 0, flag: 0, watch: None }))
    }

    /// Fails if it is frozen.
    #[inline]
    pub fn refuse_if_frozen(self) -> Result<(), Error> {
        if self.row.is_frozen { Err(self.frozen_error()) } else { Ok(()) }
    }

    /// Fails unless this build could have given a frozen attribute the value that stored data has
    /// for it, under the name `name`. Data is often in users' hands, and must not lift a freeze.
    pub fn admit_stored(self, name: &str, data: &Data) -> Result<(), Error> {
        let value = data.to_value(self.tables, self.row.ty);
        let message = match self.constant_value() {
            Some(constant) if constant == value => return Ok(()),
            Some(constant) => {
                format!(
                    "`{name}` is frozen as {constant} in this build, but the data gives it {value}"
                )
            }
            None if self.is_attainable(data, &value) => return Ok(()),
            None => format!(
                "`{name}` is frozen in this build, and no target or preset gives it {value}, as the data does"
            ),
        };
        Err(self.fault(FaultKind::Value, message).into())
    }

    /// Whether the definitions give the value, or for a set each member. A merge only chooses among
    /// what they give, but it can also make a formula's result stay.
    fn is_attainable(self, data: &Data, value: &Value) -> bool {
        let (tables, ty) = (self.tables, self.row.ty);
        if self.row.formula.is_some() && self.row.merge != Merge::Keep {
            return true;
        }
        let slot = tables.item(self.row.slots, 0_u8);
        let default = target::base_data(tables, ty, tables.remembered_slot(slot), None);
        let targets = tables.iter(tables.get(root::TARGET_VALUES)).map(|it| it.edits);
        let presets = tables.iter(tables.get(root::PRESET_VALUES)).map(|it| it.edits);
        let rows = targets.chain(presets).flat_map(|edits| tables.iter(edits));
        let given = rows.filter(|row| row.attribute == self.id).map(|row| tables.edit(row).data);
        let (Data::Set(set), Data::Set(mut possible), Type::Set(group)) =
            (data, default.clone(), ty)
        else {
            // A struct holds a forced value, where a store keeps the remembered one.
            let forced = tables.forces(slot).map(|force| tables.forced_data(ty, &force));
            let mut all = [default].into_iter().chain(given).chain(forced);
            return all.any(|it| it.to_value(tables, ty) == *value);
        };
        for data in given {
            let Data::Members { switches, .. } = data else { continue };
            for switch in switches.into_iter().filter(|switch| switch.on) {
                tables.group(group).switch(&mut possible, switch);
            }
        }
        bits::outside(set, &possible).next().is_none()
    }

    #[cold]
    fn frozen_error(self) -> Error {
        let message = match self.row.constant {
            Some(_) => "the attribute is frozen in this build, so it can't be changed".into(),
            None => format!("`{}` is frozen in this build, so it can't be changed", self.name()),
        };
        self.fault(FaultKind::Value, message).into()
    }
}

/// Presets that, applied in order to fresh stores, give each frozen attribute that is set in
/// `stores` its value. They set nothing that is not set there.
///
/// Only a preset or a merge can set a frozen attribute, and text can name just the first. So this
/// works back from the last preset, which must have left the values as they are.
pub fn giving_presets(stores: &[StoreRef<'_>]) -> Option<Vec<u16>> {
    let tables = stores.first()?.tables;
    if tables.get(root::FROZEN_NAMES).is_empty() {
        return Some(Vec::new());
    }
    let mut wanted = Vec::new();
    for &store in stores {
        let frozen = store.set_attributes().filter(|(attribute, _)| attribute.row.is_frozen);
        wanted.extend(frozen.map(|(attribute, slot)| Wanted { store, attribute, slot }));
    }
    let mut open = BTreeSet::from_iter(wanted.iter().map(|it| it.attribute.id));
    let is_set = |edit: &Edit| {
        stores.iter().all(|it| it.locate(edit.attribute).is_none_or(|(_, slot)| it.is_set(slot)))
    };
    let all = (0..tables.get(root::PRESETS).len() as u16).map(|id| (id, tables.preset_edits(id)));
    let mut candidates = Vec::from_iter(all.filter(|(_, edits)| edits.iter().all(is_set)));

    let mut chosen = Vec::new();
    while let Some(at) = candidates.iter().position(|(_, edits)| {
        let mut unexplained = wanted.iter().filter(|it| open.contains(&it.attribute.id));
        edits.iter().any(|edit| open.contains(&edit.attribute))
            && unexplained.all(|it| it.is_result(it.data(), edits.iter()))
    }) {
        let (id, edits) = candidates.remove(at);
        for edit in
            edits.iter().filter(|it| !matches!(it.data, Data::Members { replace: false, .. }))
        {
            open.remove(&edit.attribute);
        }
        chosen.insert(0, (id, edits));
    }
    let edits = chosen.iter().flat_map(|(_, edits)| edits);
    let is_given = |it: &Wanted<'_>| {
        edits.clone().any(|edit| edit.attribute == it.attribute.id)
            && it.is_result(it.base_data(), edits.clone())
    };
    wanted.iter().all(is_given).then(|| chosen.iter().map(|&(id, _)| id).collect())
}

/// A frozen attribute that is set in a store.
struct Wanted<'a> {
    store: StoreRef<'a>,
    attribute: AttributeRef<'a>,
    slot: Slot,
}

impl Wanted<'_> {
    fn data(&self) -> Data {
        self.store.remembered_data(self.attribute.row.ty, self.slot)
    }

    fn base_data(&self) -> Data {
        let (tables, ty) = (self.store.tables, self.attribute.row.ty);
        target::base_data(tables, ty, tables.remembered_slot(self.slot), self.store.target())
    }

    /// Whether `edits` turn `data` into the value that the store has.
    fn is_result<'e>(&self, mut data: Data, edits: impl Iterator<Item = &'e Edit>) -> bool {
        let (tables, ty) = (self.store.tables, self.attribute.row.ty);
        for edit in edits.filter(|edit| edit.attribute == self.attribute.id) {
            match (&mut data, &edit.data, ty) {
                (Data::Set(set), Data::Members { replace, switches }, Type::Set(group)) => {
                    if *replace {
                        set.fill(0);
                    }
                    for &switch in switches {
                        tables.group(group).switch(set, switch);
                    }
                }
                _ => data = edit.data.clone(),
            }
        }
        data.to_value(tables, ty) == self.data().to_value(tables, ty)
    }
}
