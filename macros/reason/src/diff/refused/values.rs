//! What a text makes of an attribute that is not a set, in each version.
//!
//! Its value comes from the target, from the item `Name=value`, or from a changed preset, whichever is
//! last. A force may then overrule it, which the `Space` that takes these states works out.
//!
//! Of a list, expressions see only the length and whether it has certain items. Those answers
//! are inputs of the circuit, and are tied here to the list that was really written.

use attrium_codegen::model::{AttributeId, Item, Ty};
use attrium_engine::Value;
use attrium_engine::data::Data;
use attrium_report::catalog::Catalog;
use attrium_solve::{
    Answer, Bit, Circuit, Integer, Model, Reader, Scalar, Space, State, SymbolicValue,
};

use super::question::{Context, Pair, renumbering};
use super::timeline::Time;
use super::{NEW, OLD};

/// The item `Name=value` of one attribute.
pub(super) struct ValueItem {
    pair: Pair,
    pub(super) time: Time,
    /// The value that it writes, as the old version numbers members. A new attribute has none.
    written: Option<SymbolicValue>,
    /// For each item that was asked of a written list, whether it is there and equals no earlier one.
    distinct_items: Vec<Bit>,
    renumbering: Vec<Option<usize>>,
    sources: [Sources; 2],
    pub(super) states: [Option<(AttributeId, State)>; 2],
}

/// Where the value comes from. Exactly one of the bits is true.
#[derive(Clone, PartialEq)]
struct Sources {
    is_item: Bit,
    /// The items of each list, or else each one value, that a target or a preset gives.
    constants: Vec<(Bit, Vec<Scalar>)>,
}

impl ValueItem {
    pub(super) fn new(
        pair: Pair,
        context: &Context<'_>,
        last: usize,
        circuit: &mut Circuit,
    ) -> Self {
        let old = context.catalogs[OLD];
        let mut presets = context.presets.iter();
        let is_ordered =
            presets.any(|it| !it.writes(pair, OLD).is_empty() || !it.writes(pair, NEW).is_empty());
        let none = Sources { is_item: Bit::FALSE, constants: Vec::new() };
        let mut item = Self {
            pair,
            time: pair[OLD]
                .map_or_else(Time::absent, |_| Time::any(circuit, is_ordered.then_some(last))),
            written: pair[OLD].map(|id| circuit.any_value(old, &old.attributes[id])),
            distinct_items: Vec::new(),
            renumbering: renumbering(context.catalogs, pair),
            sources: [none.clone(), none],
            states: [None, None],
        };
        for version in [OLD, NEW] {
            if let Some(id) = pair[version] {
                item.states[version] = Some((id, item.state(id, version, context, circuit)));
            }
        }
        item
    }

    fn state(
        &mut self,
        id: AttributeId,
        version: usize,
        context: &Context<'_>,
        circuit: &mut Circuit,
    ) -> State {
        let ty = context.catalogs[version].attributes[id].ty;
        let (mut latest, mut is_item) = (self.time.clone(), self.time.is_present);
        let mut constants = Vec::<(Bit, &Data)>::new();
        for preset in &context.presets {
            let Some(data) = preset.writes(self.pair, version).last() else { continue };
            let overrides = preset.time.overrides(&latest, circuit);
            for bit in constants.iter_mut().map(|(bit, _)| bit).chain([&mut is_item]) {
                *bit = circuit.and(*bit, !overrides);
            }
            constants.push((overrides, data));
            latest = latest.latest(&preset.time, circuit);
        }
        let (is_set, mut follows_formula) = (latest.is_present, Bit::FALSE);
        for start in &context.starts.values[version][&id] {
            let is_kept = circuit.and(start.is_chosen, !is_set);
            constants.push((is_kept, &start.data));
            if start.follows_formula {
                follows_formula = is_kept;
            }
        }
        let constants = constants.into_iter().map(|(bit, data)| (bit, circuit.constants(ty, data)));
        let sources = Sources { is_item, constants: constants.collect() };

        // A list is stood for by its length here.
        let is_list = matches!(ty, Ty::Ints(_) | Ty::Strings | Ty::Members(_));
        let scalar = |items: &[Scalar]| match is_list {
            true => Integer::constant(items.len() as i128).into(),
            false => items[0].clone(),
        };
        let mut value = match &self.written {
            Some(SymbolicValue::Scalar(value)) if version == NEW => self.as_new(value, circuit),
            Some(SymbolicValue::Scalar(value)) => value.clone(),
            Some(SymbolicValue::List(len, _)) => len.clone().into(),
            _ => scalar(&sources.constants[0].1),
        };
        for (is_chosen, items) in &sources.constants {
            value = circuit.pick_scalar(*is_chosen, &scalar(items), &value);
        }
        self.sources[version] = sources;
        let held = if is_list {
            SymbolicValue::List(value.number, Vec::new())
        } else {
            SymbolicValue::Scalar(value)
        };
        State { held, is_set, is_given: !follows_formula }
    }

    fn keeps_numbering(&self) -> bool {
        self.renumbering.iter().enumerate().all(|(old, &new)| new == Some(old))
    }

    /// An old member by its new number. Any other value is the same in both versions.
    fn as_new(&self, value: &Scalar, circuit: &mut Circuit) -> Scalar {
        if self.keeps_numbering() {
            return value.clone();
        }
        let number =
            |new: &Option<usize>| Integer::constant(new.map_or(-1, |it| it as i128)).into();
        circuit.look_up(&value.number, self.renumbering.iter().map(number).zip(0..))
    }

    /// Ties each `has` that the expressions of `space` asked of this list to the list's real source.
    pub(super) fn define_list(
        &mut self,
        space: &Space<'_>,
        version: usize,
        context: &Context<'_>,
        circuit: &mut Circuit,
    ) {
        let Some(id) = self.pair[version] else { return };
        let (sources, mut all_asked) = (self.sources[version].clone(), Vec::new());
        for state in space.states_of(id) {
            let SymbolicValue::List(_, asked) = &state.held else { return };
            all_asked.extend(asked.iter().cloned());
        }
        for (item, has) in &all_asked {
            let is_written = self.is_written(item, version, context, circuit);
            let mut is_there = circuit.and(sources.is_item, is_written);
            for (is_chosen, items) in &sources.constants {
                let is_among = circuit.is_among(item, items);
                let is_given = circuit.and(*is_chosen, is_among);
                is_there = circuit.or(is_there, is_given);
            }
            let agrees = circuit.same(*has, is_there);
            circuit.require(agrees);
        }
        // A list that the edit didn't reach gives the new version the very same answers.
        if version == OLD
            && self.sources[OLD] == self.sources[NEW]
            && self.keeps_numbering()
            && let Some((_, State { held: SymbolicValue::List(_, asked), .. })) =
                &mut self.states[NEW]
        {
            *asked = all_asked;
        }
    }

    /// Whether the list that the item writes has `item`.
    fn is_written(
        &mut self,
        item: &Scalar,
        version: usize,
        context: &Context<'_>,
        circuit: &mut Circuit,
    ) -> Bit {
        if version == NEW && !self.keeps_numbering() {
            let mut ways = Vec::new();
            for (old, new) in self.renumbering.clone().into_iter().enumerate() {
                let Some(new) = new else { continue };
                let is_it = circuit.equal(&item.number, &Integer::constant(new as i128));
                if is_it != Bit::FALSE {
                    let has = self.is_written(
                        &Integer::constant(old as i128).into(),
                        OLD,
                        context,
                        circuit,
                    );
                    ways.push(circuit.and(is_it, has));
                }
            }
            return circuit.any(ways);
        }
        let (Some(id), Some(SymbolicValue::List(len, asked))) = (self.pair[OLD], &mut self.written)
        else {
            return Bit::FALSE;
        };
        if let Some(&(_, has)) = asked.iter().find(|(other, _)| other == item) {
            return has;
        }
        let old = context.catalogs[OLD];
        let needs = [circuit.input(), circuit.admits(old, &old.attributes[id], item)];
        let mut has = circuit.all(needs);
        // Equal items get the same answer, and the list has room for all that it is said to have.
        let mut is_repeat = Bit::FALSE;
        for (other, has_other) in &*asked {
            let is_same = circuit.are_equal(item, other);
            has = circuit.choose(is_same, *has_other, has);
            is_repeat = circuit.or(is_repeat, is_same);
        }
        self.distinct_items.push(circuit.and(has, !is_repeat));
        let count = circuit.count(&self.distinct_items);
        let is_overfull = circuit.less(len, &count);
        circuit.require(!is_overfull);
        asked.push((item.clone(), has));
        has
    }

    /// Bits whose truth makes the written number or length small, the most important first.
    pub(super) fn smallness(&self, model: &Model) -> Vec<Bit> {
        let written = self.written.iter().filter(|_| model.get(self.time.is_present));
        written.flat_map(|held| held.bits().into_iter().rev().map(|bit| !bit)).collect()
    }

    pub(super) fn item(&self, old: &Catalog, reader: &mut Reader<'_>) -> Answer<String> {
        let (Some(id), Some(written)) = (self.pair[OLD], &self.written) else {
            unreachable!("only an old attribute has an item")
        };
        let name = old.name(Item::Attribute(id));
        Ok(match reader.value(id, written)? {
            Value::Bool(true) => name.into(),
            Value::Member(member) => format!("{name}={member}"),
            value => format!("{name}={value}"),
        })
    }
}
