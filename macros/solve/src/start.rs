//! The configurations that text can make of a given one, and the text that makes each.

use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::model::{AttributeId, Id, Item, Ty, TypeId};
use attrium_engine::Value;
use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_engine::stores::{self, Stores};

use super::{Answer, Bit, Circuit, Model, Reader, Space, SymbolicValue};

pub struct Start<'s> {
    space: &'s Space<'s>,
    config: DynamicConfig<'s>,
    /// Whether some text leads there. Text writes to every scope, sets what it writes, and can't
    /// unset.
    pub is_reachable: Bit,
    /// Each attribute that text can write, in order.
    pub attributes: Vec<Writable<'s>>,
}

pub struct Writable<'s> {
    pub id: AttributeId,
    /// In the first of its scopes, and forces aside. This is the value that text gives.
    pub held: &'s SymbolicValue,
    /// What it reads as, which is `held` unless a force holds.
    pub visible: &'s SymbolicValue,
    pub before: Initial,
    /// Whether it has the value that it started with: a bit for each member of a set, or else one.
    pub keeps_value: Vec<Bit>,
    /// Whether the text leaves it out.
    pub is_unwritten: Bit,
    /// Whether the value that it reads as says alone if a text must write it.
    pub is_written_only_to_change: bool,
}

/// What a configuration holds of an attribute, in the first of its scopes.
pub struct Initial {
    /// Its value, forces aside.
    pub data: Data,
    /// What it reads as.
    pub visible: Data,
    pub is_set: bool,
    pub follows_formula: bool,
}

impl Initial {
    pub fn of(config: &DynamicConfig<'_>, id: AttributeId) -> Self {
        let stores = config.views();
        let found = stores.as_ref().iter().find_map(|&store| Some((store, store.locate(id.0)?)));
        let (store, (attribute, slot)) = found.expect("it is an attribute of a configuration");
        Self {
            data: store.remembered_data(attribute.row.ty, slot),
            visible: store.data(attribute.row.ty, slot),
            is_set: store.is_set(slot),
            follows_formula: store.follows_formula(attribute),
        }
    }
}

impl<'s> Start<'s> {
    /// Every expression that matters has been encoded in `space`.
    pub fn new(space: &'s Space<'s>, config: DynamicConfig<'s>, circuit: &mut Circuit) -> Self {
        let (mut attributes, mut reachable) = (Vec::<Writable<'_>>::new(), Vec::new());
        for (&(id, _), state) in &space.states {
            let definition = &space.registry.attributes[id];
            if definition.is_read_only() {
                continue;
            }
            if attributes.last().is_some_and(|last| last.id == id) {
                let first = space.states_of(id).next().expect("it was in an earlier scope");
                reachable.push(circuit.hold_the_same(&first.held, &state.held));
                reachable.push(circuit.same(first.is_set, state.is_set));
                continue;
            }
            let before = Initial::of(&config, id);
            let Initial { is_set, follows_formula, .. } = before;
            let held = space.remembered.get(&id).unwrap_or(&state.held);
            let keeps_value = circuit.holds(definition.ty, held, &before.data);
            let mut is_unwritten = circuit.all(keeps_value.iter().copied());
            if follows_formula {
                is_unwritten = !state.is_given;
            } else {
                reachable.push(state.is_given);
            }
            if is_set {
                reachable.push(state.is_set);
            } else if space.asked_flags.contains(&id) {
                reachable.push(circuit.or(state.is_set, is_unwritten));
                is_unwritten = !state.is_set;
            }
            let is_written_only_to_change = !follows_formula
                && definition.forces.is_empty()
                && !space.asked_flags.contains(&id);
            attributes.push(Writable {
                id,
                held,
                visible: &state.held,
                before,
                keeps_value,
                is_unwritten,
                is_written_only_to_change,
            });
        }
        Self { space, config, is_reachable: circuit.all(reachable), attributes }
    }

    /// Bits whose truth makes the text short: whole attributes first, and then members of sets.
    pub fn brevity(&self) -> Vec<Bit> {
        let sets = self.attributes.iter().filter(|it| matches!(it.held, SymbolicValue::Set(_)));
        let members = sets.flat_map(|it| it.keeps_value.iter().copied());
        self.attributes.iter().map(|it| it.is_unwritten).chain(members).collect()
    }

    /// Bits whose truth makes each number and length that `model` writes small.
    pub(super) fn smallness(&self, model: &Model) -> Vec<Bit> {
        let mut bits = Vec::new();
        for attribute in self.attributes.iter().filter(|it| !model.get(it.is_unwritten)) {
            let number = match (attribute.held, self.space.registry.attributes[attribute.id].ty) {
                (SymbolicValue::List(len, _), _) => len,
                (SymbolicValue::Scalar(scalar), Ty::String) => &scalar.len,
                (SymbolicValue::Scalar(scalar), _) => &scalar.number,
                (SymbolicValue::Set(_), _) => continue,
            };
            let (&sign, digits) = number.bits.split_last().expect("a number has a sign");
            bits.push(!sign);
            bits.extend(digits.iter().rev().map(|digit| digit.is(model.get(sign))));
        }
        bits
    }

    /// The items of a text that leads to `model`.
    pub fn items(&self, circuit: &Circuit, model: &Model) -> Answer<Vec<String>> {
        let (registry, mut items) = (self.space.registry, Vec::new());
        let mut reader = Reader::new(registry, circuit, model);
        for it in self.attributes.iter().filter(|it| !model.get(it.is_unwritten)) {
            let name = registry.name(Item::Attribute(it.id));
            if let (SymbolicValue::Set(set), Data::Set(before), Ty::Set(group)) =
                (it.held, &it.before.data, registry.attributes[it.id].ty)
                && it.keeps_value.iter().any(|&bit| !model.get(bit))
            {
                let after = Vec::from_iter(set.iter().map(|&bit| model.get(bit)));
                items.append(&mut self.edits(it.id, group, before, &after));
                continue;
            }
            items.push(match reader.value(it.id, it.held)? {
                Value::Bool(true) => name.into(),
                Value::Member(member) => format!("{name}={member}"),
                value => format!("{name}={value}"),
            });
        }
        Ok(items)
    }

    /// The fewest `-member` and `+member` that turn one set into another.
    fn edits(&self, id: AttributeId, group: TypeId, before: &[u64], after: &[bool]) -> Vec<String> {
        let (registry, members) = (self.space.registry, &self.space.registry.types[group].members);
        let is_added = |at: usize| after[at] && !bits::get(before, at);
        let is_removed = |at: usize| !after[at] && bits::get(before, at);
        let mut follows = vec![false; members.len()];
        for (at, member) in members.iter().enumerate() {
            for implied in member.implies.iter().map(|it| it.index()) {
                follows[implied] |= is_added(at);
                follows[at] |= is_removed(implied);
            }
        }
        let mut edits = Vec::new();
        for (sign, is_edited) in [('-', &is_removed as &dyn Fn(usize) -> bool), ('+', &is_added)] {
            for (_, member) in
                members.iter().enumerate().filter(|&(at, _)| is_edited(at) && !follows[at])
            {
                let edit = format!("{sign}{}", member.header.name);
                edits.push(if self.is_in_one_set(&member.header.name) {
                    edit
                } else {
                    format!("{}={{{edit}}}", registry.name(Item::Attribute(id)))
                });
            }
        }
        edits
    }

    fn is_in_one_set(&self, member: &str) -> bool {
        let (registry, tables) = (self.space.registry, self.space.tables);
        let mut owners = Vec::new();
        for scope in registry.configuration_scopes() {
            for id in tables.iter(tables.scope(scope.0).sets) {
                let group = registry.attributes[AttributeId(id)].ty.type_id();
                if group
                    .is_some_and(|it| tables.find(tables.ty(it.0).members.lookup, member).is_some())
                {
                    owners.push(id);
                }
            }
        }
        owners.iter().all(|&id| id == owners[0])
    }

    /// What the engine makes of some items, unless it refuses them.
    pub fn replay(&self, items: &[String]) -> Option<DynamicConfig<'s>> {
        let mut config = self.config.clone();
        stores::apply_unjudged(&mut config, &items.join(", ")).ok()?;
        Some(config)
    }
}
