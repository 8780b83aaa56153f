//! Boolean circuits, in which equal gates are one gate and constants are folded.

use std::collections::HashMap;
use std::ops::Not;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub(super) fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    /// The bit that says that this one has `value`.
    pub fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Self {
        Self::TRUE.is(value)
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    False,
    Input,
    And([Bit; 2]),
    Xor([Bit; 2]),
    /// The condition, and what it picks when true and when false.
    Choose([Bit; 3]),
}

impl Gate {
    pub(super) fn operands(&self) -> &[Bit] {
        match self {
            Self::False | Self::Input => &[],
            Self::And(operands) | Self::Xor(operands) => operands,
            Self::Choose(operands) => operands,
        }
    }
}

/// An operator's sign, and its operands.
type Operation = (&'static str, [Vec<Bit>; 2]);

#[derive(Clone)]
pub struct Circuit {
    /// Each comes after its operands.
    pub(super) gates: Vec<Gate>,
    known: HashMap<Gate, Bit>,
    /// What holds of every configuration, valid or not: types, limits and `implies`.
    pub(super) axioms: Vec<Bit>,
    /// A string stands for its position here. The first is empty.
    pub(super) strings: Vec<String>,
    string_ids: HashMap<String, usize>,
    /// Each product and quotient, with the inputs that stand for it if it was too large to build.
    pub(super) unknowns: HashMap<Operation, Option<Vec<Bit>>>,
    /// Whether it allows more than the engine does, so that a model may be no configuration.
    pub(super) is_cautious: bool,
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            gates: vec![Gate::False],
            known: HashMap::new(),
            axioms: Vec::new(),
            strings: vec![String::new()],
            string_ids: HashMap::from([(String::new(), 0)]),
            unknowns: HashMap::new(),
            is_cautious: false,
        }
    }
}

impl Circuit {
    pub fn input(&mut self) -> Bit {
        self.gates.push(Gate::Input);
        Bit(2 * (self.gates.len() as u32 - 1))
    }

    pub(super) fn inputs(&mut self, count: usize) -> Vec<Bit> {
        (0..count).map(|_| self.input()).collect()
    }

    fn gate(&mut self, gate: Gate) -> Bit {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Bit(2 * (self.gates.len() as u32 - 1))
        })
    }

    /// Makes `bit` hold in every answer from now on.
    pub fn require(&mut self, bit: Bit) {
        if bit != Bit::TRUE {
            self.axioms.push(bit);
        }
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.min(b), a.max(b)) {
            (Bit::TRUE, other) => other,
            (a, b) if a == Bit::FALSE || a == !b => Bit::FALSE,
            (a, b) if a == b => a,
            (a, b) => self.gate(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let is_even = a.is_negated() == b.is_negated();
        let (a, b) = (Bit(a.0 & !1), Bit(b.0 & !1));
        let plain = match (a.min(b), a.max(b)) {
            (a, b) if a == b => Bit::FALSE,
            (Bit::FALSE, other) => other,
            (a, b) => self.gate(Gate::Xor([a, b])),
        };
        plain.is(is_even)
    }

    pub fn same(&mut self, a: Bit, b: Bit) -> Bit {
        !self.xor(a, b)
    }

    pub fn choose(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        match (condition, then, otherwise) {
            (Bit::TRUE, ..) => then,
            (Bit::FALSE, ..) => otherwise,
            _ if then == otherwise => then,
            (_, Bit::TRUE, _) => self.or(condition, otherwise),
            (_, Bit::FALSE, _) => self.and(!condition, otherwise),
            (.., Bit::TRUE) => self.or(!condition, then),
            (.., Bit::FALSE) => self.and(condition, then),
            _ => self.gate(Gate::Choose([condition, then, otherwise])),
        }
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        bits.into_iter().fold(Bit::TRUE, |all, bit| self.and(all, bit))
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(Bit::not))
    }

    pub(super) fn string_id(&mut self, text: &str) -> usize {
        *self.string_ids.entry(text.into()).or_insert_with(|| {
            self.strings.push(text.into());
            self.strings.len() - 1
        })
    }

    pub(super) fn has_string(&self, text: &str) -> bool {
        self.string_ids.contains_key(text)
    }

    /// The output of every gate, where `input` gives that of each input.
    pub(super) fn evaluate(&self, input: impl Fn(usize) -> bool) -> Model {
        let mut model = Model(Vec::with_capacity(self.gates.len()));
        self.extend(&mut model, input);
        model
    }

    /// The value of a bit that may be newer than `model`. An input that is newer is false.
    pub fn value_in(&self, model: &mut Model, bit: Bit) -> bool {
        self.extend(model, |_| false);
        model.get(bit)
    }

    fn extend(&self, model: &mut Model, input: impl Fn(usize) -> bool) {
        for (at, gate) in self.gates.iter().enumerate().skip(model.0.len()) {
            model.0.push(match *gate {
                Gate::False => false,
                Gate::Input => input(at),
                Gate::And([a, b]) => model.get(a) && model.get(b),
                Gate::Xor([a, b]) => model.get(a) != model.get(b),
                Gate::Choose([condition, then, otherwise]) => {
                    model.get(if model.get(condition) { then } else { otherwise })
                }
            });
        }
    }
}

/// The value of each bit that a circuit had when this was made.
pub struct Model(Vec<bool>);

impl Model {
    pub fn get(&self, bit: Bit) -> bool {
        self.0[bit.gate()] != bit.is_negated()
    }
}
