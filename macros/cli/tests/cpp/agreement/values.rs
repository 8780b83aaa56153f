//! The types of random attributes, and random values of them.

use std::ops::RangeInclusive;

use attrium_engine::Value;
use fastrand::Rng;

pub(super) const INTEGERS: [&str; 8] = ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];
pub(super) const STRINGS: [&str; 9] =
    ["", "a", "b", "a b", "x,y=z", "é\u{85}😀", "\"q\"\\", "[1]", "l\r\n\t\0"];

pub(super) fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

pub(super) fn one_in(rng: &mut Rng, cases: u32) -> bool {
    rng.u32(..cases) == 0
}

/// Up to `most` of `items`, each at most once.
pub(super) fn some_of<T: Clone>(rng: &mut Rng, items: &[T], most: usize) -> Vec<T> {
    let mut items = items.to_vec();
    rng.shuffle(&mut items);
    items.truncate(rng.usize(..=most));
    items
}

pub(super) fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|at| format!("{prefix}{at}")).collect()
}

#[derive(Clone)]
pub(super) enum Type {
    Bool,
    Integer(&'static str),
    String,
    /// The name of an enum or a subset, and its members.
    Member(&'static str, Vec<String>),
    Set(&'static str, Vec<String>),
    List(Box<Type>),
}

impl Type {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::String => "string".into(),
            Self::Integer(name) | Self::Member(name, _) | Self::Set(name, _) => (*name).into(),
            Self::List(item) => item.name() + "[]",
        }
    }

    pub(super) fn item(&self) -> &Self {
        if let Self::List(item) = self { item } else { self }
    }

    pub(super) fn merge_policies(&self) -> Vec<&'static str> {
        let own: &[_] = match self {
            Self::Bool => &["at_most", "at_least", "and", "or"],
            Self::Integer(_) | Self::Member(..) => &["at_most", "at_least", "min", "max"],
            Self::Set(..) => &["subset", "superset", "and", "or"],
            Self::String | Self::List(_) => &[],
        };
        [&["keep", "equal", "agree", "fill"], own].concat()
    }

    /// An integer may be just outside its type, and any value outside an attribute's limits.
    pub(super) fn value(&self, rng: &mut Rng) -> Value {
        match self {
            Self::Bool => Value::Bool(rng.bool()),
            Self::Integer(name) => Value::Int(integer(rng, range(name))),
            Self::String => Value::String(pick(rng, &STRINGS).into()),
            Self::Member(_, members) => Value::Member(pick(rng, members)),
            Self::Set(_, members) => Value::Set(some_of(rng, members, 3)),
            Self::List(item) => Value::List((0..rng.usize(..4)).map(|_| item.value(rng)).collect()),
        }
    }
}

fn range(name: &str) -> RangeInclusive<i128> {
    let bits: u32 = name[1..].parse().unwrap();
    if name.starts_with('u') {
        0..=(1 << bits) - 1
    } else {
        -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
    }
}

fn integer(rng: &mut Rng, range: RangeInclusive<i128>) -> i128 {
    let (least, most) = range.into_inner();
    // C++ has no wider type to give a 64-bit attribute.
    let beyond = i128::from(most < i64::MAX.into());
    match rng.u32(..12) {
        0 => pick(rng, &[least, least - beyond]),
        1 => pick(rng, &[most, most + beyond]),
        2 | 3 => rng.i128(least..=most),
        _ => rng.i128(least.max(-3)..=8),
    }
}

pub(super) fn to_toml(value: &Value) -> String {
    match value {
        Value::String(text) | Value::Member(text) => serde_json::to_string(text).unwrap(),
        Value::Set(names) => format!("{names:?}"),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(to_toml)).join(", ")),
        _ => value.to_string(),
    }
}
