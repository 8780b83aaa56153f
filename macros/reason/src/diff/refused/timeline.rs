//! The order of a text's items, as numbers in a circuit.
//!
//! Each item writes constants, so only its last occurrence in a text has any effect. A text is
//! therefore described in full by a time for each possible item, where 0 means that it is absent. A
//! value is then that of the latest item which writes it.
//!
//! Most items have no order that matters, because nothing else writes what they do. Their time is a
//! single bit, and they go at the end of the text.

use attrium_solve::{Bit, Circuit, Integer, Model};

/// The order of items that have the same time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Clear,
    Disable,
    Write,
    Preset,
}

#[derive(Clone)]
pub(super) struct Time {
    number: Integer,
    pub(super) is_present: Bit,
    is_ordered: bool,
}

impl Time {
    pub(super) fn absent() -> Self {
        Self::at_end(Bit::FALSE)
    }

    /// The time of an item that goes at the end, if it `is_present`.
    pub(super) fn at_end(is_present: Bit) -> Self {
        Self { number: Integer::of_bit(is_present), is_present, is_ordered: false }
    }

    /// Any time up to `last`. Without that, any time of an item that goes at the end.
    pub(super) fn any(circuit: &mut Circuit, last: Option<usize>) -> Self {
        let Some(last) = last else { return Self::at_end(circuit.input()) };
        let number = circuit.integer(0, last as i128);
        let is_present = circuit.less(&Integer::constant(0), &number);
        Self { number, is_present, is_ordered: true }
    }

    pub(super) fn latest(&self, other: &Self, circuit: &mut Circuit) -> Self {
        let is_present = circuit.or(self.is_present, other.is_present);
        if !self.is_ordered && !other.is_ordered {
            return Self::at_end(is_present);
        }
        let is_earlier = circuit.less(&self.number, &other.number);
        let number = circuit.pick(is_earlier, &other.number, &self.number);
        Self { number, is_present, is_ordered: true }
    }

    /// Whether this item is present, and comes after an `other` of a lower rank.
    pub(super) fn overrides(&self, other: &Self, circuit: &mut Circuit) -> Bit {
        if !self.is_ordered && !other.is_ordered {
            return self.is_present;
        }
        let is_earlier = circuit.less(&self.number, &other.number);
        circuit.and(self.is_present, !is_earlier)
    }

    pub(super) fn equals(&self, other: &Self, circuit: &mut Circuit) -> Bit {
        circuit.equal(&self.number, &other.number)
    }

    /// Where the item stands in the text of `model`, if it is there.
    pub(super) fn position(&self, rank: Rank, model: &Model) -> Option<Position> {
        model.get(self.is_present).then(|| (!self.is_ordered, self.number.value(model), rank))
    }
}

/// Items are in the order of these.
pub(super) type Position = (bool, i128, Rank);
