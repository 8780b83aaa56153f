//! Integers as bits of a circuit, each with just the bits that its range needs.

use attrium_codegen::operators::Operator;

use super::{Bit, Circuit, Model};

/// Past this size, a product or a quotient is left unknown, so that memory stays bounded.
const MAX_GATES: usize = 400_000;

/// The least and the most that an integer can be.
type Range = (i128, i128);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    /// In two's complement, from the lowest to the sign.
    pub(super) bits: Vec<Bit>,
    /// They bound it wherever the expression that gave it is defined.
    min: i128,
    max: i128,
}

fn width((min, max): Range) -> usize {
    let needed = |value: i128| 129 - (value ^ value >> 127).leading_zeros() as usize;
    needed(min).max(needed(max))
}

fn range_of(width: usize) -> Range {
    let spare = 128 - width.min(128);
    (i128::MIN >> spare, i128::MAX >> spare)
}

/// The first `width` bits of a number, with its sign repeated as needed.
fn extended(bits: &[Bit], width: usize) -> Vec<Bit> {
    (0..width).map(|at| bits[at.min(bits.len() - 1)]).collect()
}

impl Integer {
    pub fn constant(value: i128) -> Self {
        let bits = (0..width((value, value))).map(|at| Bit::from(value >> at & 1 == 1));
        Self { bits: bits.collect(), min: value, max: value }
    }

    pub fn of_bit(bit: Bit) -> Self {
        Self::within(&[bit, Bit::FALSE], ((bit == Bit::TRUE).into(), (bit != Bit::FALSE).into()))
    }

    fn within(bits: &[Bit], (min, max): Range) -> Self {
        if min >= max {
            return Self::constant(min);
        }
        let mut bits = extended(bits, width((min, max)));
        if min >= 0 || max < 0 {
            bits.pop();
            bits.push(Bit::from(max < 0));
        }
        Self { bits, min, max }
    }

    /// The same number wherever it is within `min..=max`.
    pub(super) fn narrowed(&self, min: i128, max: i128) -> Self {
        Self::within(&self.bits, (self.min.max(min), self.max.min(max)))
    }

    /// The value of a bool.
    pub fn bit(&self) -> Bit {
        self.bits[0]
    }

    fn sign(&self) -> Bit {
        self.bits[self.bits.len() - 1]
    }

    pub fn value(&self, model: &Model) -> i128 {
        let start = -i128::from(model.get(self.sign()));
        self.bits.iter().rfold(start, |value, &bit| value << 1 | i128::from(model.get(bit)))
    }

    /// The range of an operation whose extremes are at those of its operands, unless it can overflow.
    fn corners(&self, operator: Operator, other: &Self) -> Option<Range> {
        let (mut min, mut max) = (i128::MAX, i128::MIN);
        for left in [self.min, self.max] {
            for right in [other.min, other.max] {
                let result = operator.apply(left, right).ok()?;
                (min, max) = (min.min(result), max.max(result));
            }
        }
        Some((min, max))
    }
}

impl Circuit {
    /// Any integer in `min..=max`.
    pub fn integer(&mut self, min: i128, max: i128) -> Integer {
        let (least, most) = range_of(width((min, max)));
        let whole = (if min >= 0 { 0 } else { least }, most);
        let raw = Integer::within(&self.inputs(width(whole)), whole);
        let is_within = self.is_within(&raw, min, max);
        self.require(is_within);
        raw.narrowed(min, max)
    }

    pub(super) fn is_within(&mut self, value: &Integer, min: i128, max: i128) -> Bit {
        let is_below = self.less(value, &Integer::constant(min));
        let is_above = self.less(&Integer::constant(max), value);
        self.and(!is_below, !is_above)
    }

    pub fn equal(&mut self, a: &Integer, b: &Integer) -> Bit {
        if a.max < b.min || b.max < a.min {
            return Bit::FALSE;
        }
        // From the top, so that comparisons with nearby constants share their gates.
        let mut are_equal = Bit::TRUE;
        for (a, b) in pairs(a, b).rev() {
            let same = self.same(a, b);
            are_equal = self.and(are_equal, same);
        }
        are_equal
    }

    pub fn less(&mut self, a: &Integer, b: &Integer) -> Bit {
        if a.max < b.min || b.max <= a.min {
            return Bit::from(a.max < b.min);
        }
        // The highest bit that differs decides.
        let mut is_less = Bit::FALSE;
        for (a, b) in pairs(a, b) {
            let differs = self.xor(a, b);
            is_less = match (a, b) {
                (Bit::FALSE, _) | (_, Bit::TRUE) => self.choose(differs, Bit::TRUE, is_less),
                (Bit::TRUE, _) | (_, Bit::FALSE) => self.choose(differs, Bit::FALSE, is_less),
                _ => self.choose(differs, b, is_less),
            };
        }
        let signs_differ = self.xor(a.sign(), b.sign());
        self.choose(signs_differ, a.sign(), is_less)
    }

    pub fn pick(&mut self, condition: Bit, then: &Integer, otherwise: &Integer) -> Integer {
        match condition {
            Bit::TRUE => then.clone(),
            Bit::FALSE => otherwise.clone(),
            _ => {
                let bits = Vec::from_iter(
                    pairs(then, otherwise).map(|(a, b)| self.choose(condition, a, b)),
                );
                Integer::within(&bits, (then.min.min(otherwise.min), then.max.max(otherwise.max)))
            }
        }
    }

    /// How many of `bits` are true.
    pub fn count(&mut self, bits: &[Bit]) -> Integer {
        match bits {
            [] => Integer::constant(0),
            &[bit] => Integer::of_bit(bit),
            _ => {
                let (left, right) = bits.split_at(bits.len() / 2);
                let (left, right) = (self.count(left), self.count(right));
                self.apply(Operator::Add, &left, &right).0
            }
        }
    }

    /// What [`Operator::apply`] gives, and whether that is defined. A bool is 0 or 1, and an operator
    /// with one operand ignores `b`.
    pub(super) fn apply(&mut self, operator: Operator, a: &Integer, b: &Integer) -> (Integer, Bit) {
        use Operator::*;
        let total = match operator {
            Or => Integer::of_bit(self.or(a.bit(), b.bit())),
            And => Integer::of_bit(self.and(a.bit(), b.bit())),
            Not => Integer::of_bit(!a.bit()),
            Equal => Integer::of_bit(self.equal(a, b)),
            NotEqual => Integer::of_bit(!self.equal(a, b)),
            Less => Integer::of_bit(self.less(a, b)),
            LessOrEqual => Integer::of_bit(!self.less(b, a)),
            Greater => Integer::of_bit(self.less(b, a)),
            GreaterOrEqual => Integer::of_bit(!self.less(a, b)),
            BitAnd | BitOr | BitXor => self.bitwise(operator, a, b),
            Min | Max => {
                let is_less = self.less(a, b);
                let picked = self.pick(is_less.is(operator == Min), a, b);
                Integer::within(&picked.bits, a.corners(operator, b).expect("neither overflows"))
            }
            Add | Subtract | Multiply => return self.arithmetic(operator, a, b),
            Negate => return self.arithmetic(Subtract, &Integer::constant(0), a),
            Abs => {
                let (negated, is_defined) = self.apply(Negate, a, b);
                return (self.pick(a.sign(), &negated, a), is_defined);
            }
            Divide | Remainder => return self.divide(operator, a, b),
            ShiftLeft | ShiftRight => return self.shift(operator, a, b),
        };
        (total, Bit::TRUE)
    }

    fn bitwise(&mut self, operator: Operator, a: &Integer, b: &Integer) -> Integer {
        let bits = Vec::from_iter(pairs(a, b).map(|(a, b)| match operator {
            Operator::BitAnd => self.and(a, b),
            Operator::BitOr => self.or(a, b),
            _ => self.xor(a, b),
        }));
        let (min, max) = range_of(bits.len());
        let masks = [a, b].into_iter().filter(|it| it.min >= 0 && operator == Operator::BitAnd);
        let is_natural = bits[bits.len() - 1] == Bit::FALSE;
        Integer::within(
            &bits,
            (if is_natural { 0 } else { min }, masks.fold(max, |max, it| max.min(it.max))),
        )
    }

    fn arithmetic(&mut self, operator: Operator, a: &Integer, b: &Integer) -> (Integer, Bit) {
        let range = a.corners(operator, b);
        let exact_width =
            if operator == Operator::Multiply { a.bits.len() + b.bits.len() } else { 129 };
        let [x, y] = [a, b].map(|it| extended(&it.bits, range.map_or(exact_width, width)));
        let bits = match operator {
            Operator::Add => self.sum(&x, &y, false).0,
            Operator::Subtract => self.sum(&x, &y, true).0,
            _ => self.product(x, y),
        };
        self.checked(&bits, range)
    }

    /// A result, and whether it fits in 128 bits, which it does if it has a `range`.
    fn checked(&mut self, bits: &[Bit], range: Option<Range>) -> (Integer, Bit) {
        let spare = bits.get(127..).unwrap_or_default();
        let repeats = Vec::from_iter(spare.iter().map(|&bit| self.same(bit, spare[0])));
        let fits = if range.is_some() { Bit::TRUE } else { self.all(repeats) };
        (Integer::within(bits, range.unwrap_or(range_of(bits.len()))), fits)
    }

    /// `a + b` or `a - b`, and the carry out.
    fn sum(&mut self, a: &[Bit], b: &[Bit], subtracts: bool) -> (Vec<Bit>, Bit) {
        let (mut bits, mut carry) = (Vec::with_capacity(a.len()), Bit::from(subtracts));
        for (&a, &b) in a.iter().zip(b) {
            let b = b.is(!subtracts);
            let differs = self.xor(a, b);
            bits.push(self.xor(differs, carry));
            carry = self.choose(differs, carry, a.min(b));
        }
        (bits, carry)
    }

    /// The low half of the product.
    fn product(&mut self, x: Vec<Bit>, y: Vec<Bit>) -> Vec<Bit> {
        let mut factors = [x, y];
        factors.sort_by_key(|bits| {
            (bits.iter().filter(|&&bit| bit != Bit::FALSE).count(), bits.clone())
        });
        if let Some(unknown) = self.unknown_if_large("*", &factors) {
            return unknown;
        }
        let [multiplier, multiplicand] = factors;
        let mut bits = vec![Bit::FALSE; multiplier.len()];
        for (at, &digit) in multiplier.iter().enumerate().filter(|(_, digit)| **digit != Bit::FALSE)
        {
            let row = Vec::from_iter(
                multiplicand[..bits.len() - at].iter().map(|&bit| self.and(bit, digit)),
            );
            let high = self.sum(&bits[at..], &row, false).0;
            bits.splice(at.., high);
        }
        bits
    }

    /// Equal operations still have equal results, whichever side of the limit the first was on.
    fn unknown_if_large(
        &mut self,
        operation: &'static str,
        operands: &[Vec<Bit>; 2],
    ) -> Option<Vec<Bit>> {
        let key = (operation, operands.clone());
        if !self.unknowns.contains_key(&key) {
            let is_large = self.gates.len() > MAX_GATES;
            let result = is_large.then(|| self.inputs(operands[0].len()));
            self.is_cautious |= is_large;
            self.unknowns.insert(key.clone(), result);
        }
        self.unknowns[&key].clone()
    }

    fn negated_if(&mut self, condition: Bit, bits: &[Bit]) -> Vec<Bit> {
        if condition == Bit::FALSE {
            return bits.to_vec();
        }
        let negated = self.sum(&vec![Bit::FALSE; bits.len()], bits, true).0;
        bits.iter()
            .zip(negated)
            .map(|(&plain, negated)| self.choose(condition, negated, plain))
            .collect()
    }

    /// Long division of the magnitudes, which rounds towards zero.
    fn divide(&mut self, operator: Operator, a: &Integer, b: &Integer) -> (Integer, Bit) {
        let wants_quotient = operator == Operator::Divide;
        let width = a.bits.len().max(b.bits.len()) + 1;
        let magnitudes = [a, b].map(|it| self.negated_if(it.sign(), &extended(&it.bits, width)));
        let magnitude = self
            .unknown_if_large(if wants_quotient { "/" } else { "%" }, &magnitudes)
            .unwrap_or_else(|| {
                let [dividend, divisor] = &magnitudes;
                // The rest is less than twice the divisor.
                let divisor = &divisor[..=b.bits.len()];
                let (mut quotient, mut rest) =
                    (vec![Bit::FALSE; width], vec![Bit::FALSE; divisor.len()]);
                for at in (0..a.bits.len()).rev() {
                    rest.pop();
                    rest.insert(0, dividend[at]);
                    let (difference, fits) = self.sum(&rest, divisor, true);
                    for (bit, reduced) in rest.iter_mut().zip(difference) {
                        *bit = self.choose(fits, reduced, *bit);
                    }
                    quotient[at] = fits;
                }
                if wants_quotient { quotient } else { rest }
            });
        let is_negative = if wants_quotient { self.xor(a.sign(), b.sign()) } else { a.sign() };
        let bits = self.negated_if(is_negative, &magnitude);

        let largest = |it: &Integer| it.min.saturating_abs().max(it.max.saturating_abs());
        let range = match (wants_quotient, a.min >= 0 && b.min >= 0) {
            (true, true) => (a.min / b.max.max(1), a.max / b.min.max(1)),
            (true, false) => ((-largest(a)).min(a.min), largest(a)),
            (false, _) => (a.min.max(-largest(b)).min(0), a.max.min(largest(b)).max(0)),
        };
        let [is_zero, is_least, is_minus_one] = [(b, 0), (a, i128::MIN), (b, -1)]
            .map(|(it, value)| self.equal(it, &Integer::constant(value)));
        let overflows = self.and(is_least, is_minus_one);
        (Integer::within(&bits, range), self.and(!is_zero, !overflows))
    }

    fn shift(&mut self, operator: Operator, a: &Integer, b: &Integer) -> (Integer, Bit) {
        let is_count = self.is_within(b, 0, 127);
        if is_count == Bit::FALSE {
            return (Integer::constant(0), Bit::FALSE);
        }
        let (count, is_left) = (b.narrowed(0, 127), operator == Operator::ShiftLeft);
        let mut bits =
            extended(&a.bits, a.bits.len() + if is_left { count.max as usize } else { 0 });
        for (power, &digit) in count.bits[..count.bits.len() - 1].iter().enumerate() {
            let before = bits.clone();
            for (at, bit) in bits.iter_mut().enumerate() {
                let moved = if is_left {
                    at.checked_sub(1 << power).map_or(Bit::FALSE, |from| before[from])
                } else {
                    before[(at + (1 << power)).min(before.len() - 1)]
                };
                *bit = self.choose(digit, moved, *bit);
            }
        }
        let (result, fits) = self.checked(&bits, a.corners(operator, &count));
        (result, self.and(is_count, fits))
    }
}

fn pairs(a: &Integer, b: &Integer) -> impl DoubleEndedIterator<Item = (Bit, Bit)> + use<> {
    let width = a.bits.len().max(b.bits.len());
    extended(&a.bits, width).into_iter().zip(extended(&b.bits, width))
}

#[cfg(test)]
mod tests {
    use super::*;
    use attrium_codegen::operators::Signature;

    #[test]
    fn each_operator_agrees_with_the_engine_at_the_edges_of_each_range() {
        let ranges = [
            (0, 0),
            (-1, -1),
            (3, 3),
            (0, 9),
            (-8, 7),
            (-9, -2),
            (5, 130),
            (0, u64::MAX.into()),
            range_of(128),
        ];
        for &operator in Operator::ALL.iter().filter(|it| it.signature() != Signature::Logic) {
            for left in ranges {
                for right in ranges {
                    agrees(operator, [left, right]);
                }
            }
        }
    }

    fn agrees(operator: Operator, ranges: [Range; 2]) {
        let mut circuit = Circuit::default();
        let [a, b] = ranges.map(|range| Integer::within(&circuit.inputs(width(range)), range));
        let (result, is_defined) = circuit.apply(operator, &a, &b);
        let [xs, ys] = ranges.map(|(min, max)| {
            let mut samples = Vec::from([min, -1, 0, 3, max / 3, max].map(|it| it.clamp(min, max)));
            samples.dedup();
            samples
        });
        for &x in &xs {
            for &y in &ys {
                // The inputs follow the constant gate, those of `a` first.
                let model =
                    circuit.evaluate(|gate| match (gate - 1).checked_sub(width(ranges[0])) {
                        None => x >> (gate - 1) & 1 == 1,
                        Some(at) => y >> at & 1 == 1,
                    });
                let found = model.get(is_defined).then(|| result.value(&model));
                assert_eq!(found, operator.apply(x, y).ok(), "{x} {operator:?} {y} in {ranges:?}");
                assert!(found.is_none_or(|it| (result.min..=result.max).contains(&it)));
            }
        }
    }
}
