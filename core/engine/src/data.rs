//! Values that have been checked. Writing one can't fail.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;

use crate::tables::{Heap, Switch, Tables, Type};
use crate::{Value, bits};

/// A checked change to one attribute.
#[derive(Clone)]
pub struct Edit {
    pub attribute: u16,
    pub data: Data,
}

/// What one item of a text, a file or a command line asks for.
#[derive(Clone)]
pub enum Change {
    Edit(Edit),
    /// Adds items to the end of a list, as a flag does.
    Append(Edit),
    /// It is expanded only as it is applied, since a short text can name a large one many times.
    Preset(u16),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// The bits of a bool, an integer or a member.
    Field(u64),
    Heap(Heap),
    /// The bits of a set, exactly.
    Set(Vec<u64>),
    /// Members to enable or disable in turn, after emptying the set if `replace`.
    Members {
        replace: bool,
        switches: Vec<Switch>,
    },
}

impl Data {
    /// The data as a value of type `ty`. Members that edit a set keep their signs.
    pub fn to_value(&self, tables: &Tables, ty: Type) -> Value {
        self.named(ty, &|ty, member| tables.name(tables.ty(ty).members, member))
    }

    /// As [`to_value`](Self::to_value), where `name` gives the name of a type's member.
    pub fn named<'a>(&self, ty: Type, name: &dyn Fn(u16, u16) -> &'a str) -> Value {
        let string = |text: &str| Value::String(text.to_owned());
        match (self, ty) {
            (&Self::Field(raw), Type::Int(int)) => Value::Int(int.widen(raw)),
            (&Self::Field(raw), Type::Member(ty)) => Value::Member(name(ty, raw as u16).into()),
            (&Self::Field(raw), _) => Value::Bool(raw != 0),
            (Self::Heap(Heap::String(text)), _) => string(text),
            (Self::Heap(Heap::Strings(items)), _) => {
                Value::List(items.iter().map(|item| string(item)).collect())
            }
            (Self::Heap(Heap::U16(members)), Type::Members(ty)) => {
                Value::List(members.iter().map(|&it| Value::Member(name(ty, it).into())).collect())
            }
            (Self::Heap(list), _) => {
                let (_, items) = list.ints().expect("any other list holds integers");
                Value::List(items.iter().map(|&item| Value::Int(item)).collect())
            }
            (Self::Set(set), Type::Set(ty)) => {
                Value::Set(bits::ones(set).map(|member| name(ty, member).into()).collect())
            }
            (Self::Members { replace, switches }, Type::Set(ty)) => {
                let signed = |switch: &Switch| match (replace, switch.on) {
                    (true, _) => name(ty, switch.member).into(),
                    (false, true) => ["+", name(ty, switch.member)].concat(),
                    (false, false) => ["-", name(ty, switch.member)].concat(),
                };
                Value::Set(switches.iter().map(signed).collect())
            }
            (Self::Set(_) | Self::Members { .. }, _) => unreachable!("only a set has members"),
        }
    }
}
