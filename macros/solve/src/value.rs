//! The value of an attribute as bits of a circuit, and back.

use std::collections::HashMap;

use attrium_codegen::model::{Attribute, AttributeId, Id, MemberId, Registry, Ty};
use attrium_engine::Value;
use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_engine::tables::Heap;
use attrium_engine::text::MAX_BYTES;

use super::{Answer, Bit, Circuit, Integer, Model, Undecided};

/// More strings than the definitions and a text can spell.
const MAX_STRINGS: i128 = (1 << 24) - 1;
const MAX_LEN: i128 = (1 << 40) - 1;

/// A bool, an integer, a member or a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    /// Two strings are equal if their numbers and their lengths are. One that the circuit has been
    /// shown has its position there as its number.
    pub number: Integer,
    /// Of a string, and otherwise 0.
    pub(super) len: Integer,
}

impl From<Integer> for Scalar {
    fn from(number: Integer) -> Self {
        Self { number, len: Integer::constant(0) }
    }
}

impl From<Bit> for Scalar {
    fn from(bit: Bit) -> Self {
        Integer::of_bit(bit).into()
    }
}

impl Scalar {
    /// The constant that it is in `model`.
    pub fn in_model(&self, model: &Model) -> Self {
        let [number, len] = [&self.number, &self.len].map(|it| Integer::constant(it.value(model)));
        Self { number, len }
    }
}

#[derive(Clone)]
pub enum SymbolicValue {
    Scalar(Scalar),
    /// A bit for each member of the group.
    Set(Vec<Bit>),
    /// Its length, and whether it has each item that an expression has asked about.
    List(Integer, Vec<(Scalar, Bit)>),
}

impl SymbolicValue {
    pub fn scalar(&self) -> Option<&Scalar> {
        if let Self::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    /// Whether it is a set with this member.
    pub fn member(&self, member: usize) -> Bit {
        if let Self::Set(set) = self { set[member] } else { Bit::FALSE }
    }

    pub fn bits(&self) -> Vec<Bit> {
        match self {
            Self::Scalar(Scalar { number, len }) => [&number.bits[..], &len.bits].concat(),
            Self::Set(set) => set.clone(),
            Self::List(len, _) => len.bits.clone(),
        }
    }
}

impl Circuit {
    pub(super) fn text(&mut self, text: &str) -> Scalar {
        let [number, len] =
            [self.string_id(text), text.len()].map(|it| Integer::constant(it as i128));
        Scalar { number, len }
    }

    pub fn are_equal(&mut self, a: &Scalar, b: &Scalar) -> Bit {
        let (numbers, lengths) = (self.equal(&a.number, &b.number), self.equal(&a.len, &b.len));
        self.and(numbers, lengths)
    }

    pub fn is_among(&mut self, value: &Scalar, choices: &[Scalar]) -> Bit {
        let matches = Vec::from_iter(choices.iter().map(|choice| self.are_equal(value, choice)));
        self.any(matches)
    }

    pub fn pick_scalar(&mut self, condition: Bit, then: &Scalar, otherwise: &Scalar) -> Scalar {
        let number = self.pick(condition, &then.number, &otherwise.number);
        Scalar { number, len: self.pick(condition, &then.len, &otherwise.len) }
    }

    /// The items of a list, or else the one value, that `data` holds.
    pub fn constants(&mut self, ty: Ty, data: &Data) -> Vec<Scalar> {
        let number = |value| Scalar::from(Integer::constant(value));
        match (data, ty) {
            (&Data::Field(raw), Ty::Int(int)) => vec![number(int.widen(raw))],
            (&Data::Field(raw), _) => vec![number(raw.into())],
            (Data::Heap(Heap::String(text)), _) => vec![self.text(text)],
            (Data::Heap(Heap::Strings(items)), _) => {
                items.iter().map(|text| self.text(text)).collect()
            }
            (Data::Heap(list), _) => {
                list.ints().into_iter().flat_map(|it| it.1).map(number).collect()
            }
            (Data::Set(_) | Data::Members { .. }, _) => unreachable!("a set is no scalar"),
        }
    }

    /// Just the value `data`, or for a list any of its length.
    pub fn constant(&mut self, registry: &Registry, id: AttributeId, data: &Data) -> SymbolicValue {
        match (registry.attributes[id].ty, data) {
            (Ty::Set(group), Data::Set(words)) => SymbolicValue::Set(
                (0..registry.members(group).len()).map(|at| bits::get(words, at).into()).collect(),
            ),
            (ty @ (Ty::Ints(_) | Ty::Strings | Ty::Members(_)), _) => {
                let items = self.constants(ty, data);
                SymbolicValue::List(
                    Integer::constant(items.len() as i128),
                    items.into_iter().map(|it| (it, Bit::TRUE)).collect(),
                )
            }
            (ty, _) => SymbolicValue::Scalar(self.constants(ty, data).remove(0)),
        }
    }

    /// All that an attribute, or an item of its list, may be, if its type or `one_of` lists that.
    pub fn choices(&mut self, registry: &Registry, attribute: &Attribute) -> Option<Vec<Scalar>> {
        let number = |value| Scalar::from(Integer::constant(value));
        match attribute.ty {
            Ty::Bool => Some(vec![number(0), number(1)]),
            Ty::Member(ty) | Ty::Members(ty) => {
                Some(registry.members(ty).iter().map(|member| number(member.0.into())).collect())
            }
            _ if attribute.limits.one_of.is_empty() => None,
            _ => Some(Vec::from_iter(attribute.choices().iter().map(|choice| match choice {
                &Value::Int(value) => number(value),
                Value::String(text) => self.text(text),
                _ => unreachable!("`one_of` holds integers or strings"),
            }))),
        }
    }

    /// Whether the type and limits of an attribute allow a value, or an item of its list.
    pub fn admits(&mut self, registry: &Registry, attribute: &Attribute, value: &Scalar) -> Bit {
        match (self.choices(registry, attribute), attribute.range()) {
            (Some(choices), _) => self.is_among(value, &choices),
            (None, Some(range)) => self.is_within(&value.number, *range.start(), *range.end()),
            (None, None) => Bit::TRUE,
        }
    }

    /// Any value that the type and limits of an attribute allow.
    pub fn any_value(&mut self, registry: &Registry, attribute: &Attribute) -> SymbolicValue {
        let scalar = match attribute.ty {
            Ty::Bool | Ty::Error => self.input().into(),
            Ty::Set(ty) => {
                let set = self.inputs(registry.types[ty].members.len());
                for (member, &has) in registry.types[ty].members.iter().zip(&set) {
                    for implied in &member.implies {
                        let is_closed = self.or(!has, set[implied.index()]);
                        self.require(is_closed);
                    }
                }
                return SymbolicValue::Set(set);
            }
            Ty::Ints(_) | Ty::Strings | Ty::Members(_) => {
                return SymbolicValue::List(self.integer(0, MAX_LEN), Vec::new());
            }
            Ty::Member(ty) if registry.types[ty].subset().is_none() => {
                self.integer(0, registry.members(ty).len() as i128 - 1).into()
            }
            _ => match (self.choices(registry, attribute), attribute.range()) {
                (Some(choices), _) => {
                    let position = self.integer(0, choices.len() as i128 - 1);
                    self.look_up(&position, choices.into_iter().zip(0..))
                }
                (None, Some(range)) => self.integer(*range.start(), *range.end()).into(),
                (None, None) => {
                    let (number, len) = (self.integer(0, MAX_STRINGS), self.integer(0, MAX_LEN));
                    let is_empty = self.equal(&len, &Integer::constant(0));
                    Scalar { number: self.pick(is_empty, &Integer::constant(0), &number), len }
                }
            },
        };
        SymbolicValue::Scalar(scalar)
    }

    /// The value of the row whose key is `key`, which some row's is.
    pub fn look_up(
        &mut self,
        key: &Integer,
        mut rows: impl Iterator<Item = (Scalar, i128)>,
    ) -> Scalar {
        let mut found = rows.next().map_or(Bit::FALSE.into(), |(value, _)| value);
        for (value, own) in rows {
            let is_this = self.equal(key, &Integer::constant(own));
            found = self.pick_scalar(is_this, &value, &found);
        }
        found
    }

    /// Bits that are all true if `held` is `data`: one for each member of a set, and otherwise one.
    pub(super) fn holds(&mut self, ty: Ty, held: &SymbolicValue, data: &Data) -> Vec<Bit> {
        match (held, data) {
            (SymbolicValue::Set(set), Data::Set(words)) => {
                set.iter().enumerate().map(|(at, bit)| bit.is(bits::get(words, at))).collect()
            }
            (SymbolicValue::List(len, asked), _) => {
                let items = self.constants(ty, data);
                let mut same = vec![self.equal(len, &Integer::constant(items.len() as i128))];
                for (item, has) in asked {
                    let is_there = self.is_among(item, &items);
                    same.push(self.same(*has, is_there));
                }
                vec![self.all(same)]
            }
            (SymbolicValue::Scalar(value), _) => {
                let constant = self.constants(ty, data);
                vec![self.are_equal(value, &constant[0])]
            }
            (SymbolicValue::Set(_), _) => unreachable!("a store gives a set as its bits"),
        }
    }

    /// Whether two values of one type are equal, as far as expressions have looked at them.
    pub(super) fn hold_the_same(&mut self, a: &SymbolicValue, b: &SymbolicValue) -> Bit {
        match (a, b) {
            (SymbolicValue::Scalar(a), SymbolicValue::Scalar(b)) => self.are_equal(a, b),
            (SymbolicValue::List(a, _), SymbolicValue::List(b, _)) => self.equal(a, b),
            (SymbolicValue::Set(a), SymbolicValue::Set(b)) => {
                let same = Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| self.same(a, b)));
                self.all(same)
            }
            _ => unreachable!("they are of one type"),
        }
    }
}

/// Reads values from a model.
pub struct Reader<'r> {
    registry: &'r Registry,
    circuit: &'r Circuit,
    model: &'r Model,
    /// The text that was made up for each string that the circuit has not been shown.
    made_up: HashMap<(i128, i128), String>,
}

impl<'r> Reader<'r> {
    pub fn new(registry: &'r Registry, circuit: &'r Circuit, model: &'r Model) -> Self {
        Self { registry, circuit, model, made_up: HashMap::new() }
    }

    /// It fails for a value that is longer than a text can be.
    pub fn value(&mut self, id: AttributeId, held: &SymbolicValue) -> Answer<Value> {
        let attribute = &self.registry.attributes[id];
        match (held, attribute.ty) {
            (SymbolicValue::Scalar(scalar), ty) => self.scalar(ty, scalar),
            (SymbolicValue::Set(set), Ty::Set(ty)) => {
                let members = self.registry.types[ty].members.iter().zip(set);
                let held = members.filter(|(_, bit)| self.model.get(**bit));
                Ok(Value::Set(held.map(|(member, _)| member.header.name.clone()).collect()))
            }
            (SymbolicValue::List(len, asked), ty) => {
                let (mut items, mut absent) = (Vec::new(), Vec::new());
                for (item, has) in asked {
                    let list = if self.model.get(*has) { &mut items } else { &mut absent };
                    let item = self.scalar(ty, item)?;
                    if !list.contains(&item) {
                        list.push(item);
                    }
                }
                let len = self.length(len)?;
                if items.len() < len {
                    let filler =
                        items.first().cloned().or_else(|| self.item_outside(attribute, &absent));
                    items.resize(len, filler.ok_or(Undecided)?);
                }
                Ok(Value::List(items))
            }
            (SymbolicValue::Set(_), _) => unreachable!("only a set has members"),
        }
    }

    fn length(&self, len: &Integer) -> Answer<usize> {
        usize::try_from(len.value(self.model)).ok().filter(|&len| len <= MAX_BYTES).ok_or(Undecided)
    }

    /// A value of `ty`, or an item of it.
    pub fn scalar(&mut self, ty: Ty, scalar: &Scalar) -> Answer<Value> {
        let number = scalar.number.value(self.model);
        Ok(match ty {
            Ty::Int(_) | Ty::Ints(_) => Value::Int(number),
            Ty::Member(ty) | Ty::Members(ty) => {
                let members = &self.registry.types[self.registry.definer(ty)].members;
                Value::Member(members.get(number as usize).ok_or(Undecided)?.header.name.clone())
            }
            Ty::String | Ty::Strings => {
                Value::String(self.string(number, self.length(&scalar.len)?)?)
            }
            Ty::Bool | Ty::Set(_) | Ty::Error => Value::Bool(number != 0),
        })
    }

    fn string(&mut self, number: i128, len: usize) -> Answer<String> {
        let key = (number, len as i128);
        let shown = self.circuit.strings.get(number as usize).filter(|text| text.len() == len);
        if let Some(text) = shown.or(self.made_up.get(&key)) {
            return Ok(text.clone());
        }
        let mut candidates =
            ('a'..='z').chain('A'..='Z').map(|letter| letter.to_string().repeat(len));
        let is_new = |text: &String| {
            !self.circuit.has_string(text) && self.made_up.values().all(|it| it != text)
        };
        let text = candidates.find(is_new).ok_or(Undecided)?;
        self.made_up.insert(key, text.clone());
        Ok(text)
    }

    /// Something that the list of `attribute` may hold, and that is not `absent`.
    fn item_outside(&self, attribute: &Attribute, absent: &[Value]) -> Option<Value> {
        let name = |ty, member: &MemberId| {
            Value::Member(self.registry.member(ty, *member).header.name.clone())
        };
        let candidates = match (attribute.ty, attribute.range()) {
            (Ty::Members(ty), _) => {
                self.registry.members(ty).iter().map(|it| name(ty, it)).collect()
            }
            _ if !attribute.limits.one_of.is_empty() => attribute.choices(),
            (_, Some(range)) => {
                let naturals = (*range.start()).max(0)..=*range.end();
                naturals.chain(range).take(absent.len() + 1).map(Value::Int).collect()
            }
            (_, None) => (1..=absent.len() + 1).map(|len| Value::String("a".repeat(len))).collect(),
        };
        candidates.into_iter().find(|candidate| !absent.contains(candidate))
    }
}
