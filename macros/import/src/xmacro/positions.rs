//! The flags that say which argument of a macro is which.

use std::num::NonZeroUsize;
use std::str::FromStr;

use attrium_codegen::ident::name_fault;
use attrium_engine::tables::Type;

use super::{BadFlag, types};

/// One use of such a flag: `[MACRO=]N`, where `N` may be `last` or `none`.
#[derive(Clone)]
pub struct Position {
    /// Without one, it is for each macro that has no position of its own.
    pub(super) only_for: Option<String>,
    pub(super) number: Option<Number>,
}

#[derive(Clone, Copy)]
pub(super) enum Number {
    /// It counts from 1.
    Nth(NonZeroUsize),
    Last,
}

pub(super) static FIRST: Position =
    Position { only_for: None, number: Some(Number::Nth(NonZeroUsize::MIN)) };

impl FromStr for Position {
    type Err = BadFlag;

    fn from_str(text: &str) -> Result<Self, BadFlag> {
        let (only_for, number) = match text.split_once('=') {
            Some((name, number)) => (Some(name.trim().into()), number.trim()),
            None => (None, text),
        };
        let number = match number {
            "none" => None,
            "last" => Some(Number::Last),
            _ => Some(Number::Nth(number.parse().map_err(|_| BadFlag::Position)?)),
        };
        Ok(Position { only_for, number })
    }
}

/// One use of `--column-arg`: `[MACRO=]N:NAME:TYPE`.
#[derive(Clone)]
pub struct ColumnPosition {
    pub(super) position: Position,
    pub(super) name: String,
    pub(super) ty: Type,
}

impl FromStr for ColumnPosition {
    type Err = BadFlag;

    fn from_str(text: &str) -> Result<Self, BadFlag> {
        let [place, name, ty] = Vec::from_iter(text.split(':'))[..] else {
            return Err(BadFlag::Column);
        };
        if let Some(fault) = name_fault(name) {
            return Err(BadFlag::ColumnName(fault));
        }
        Ok(ColumnPosition { position: place.parse()?, name: name.into(), ty: types::parse(ty)? })
    }
}

/// All the uses of one flag.
pub(super) struct Flag<'a> {
    pub(super) name: &'static str,
    pub(super) positions: Vec<&'a Position>,
}

impl<'a> Flag<'a> {
    pub(super) fn new(name: &'static str, all: impl IntoIterator<Item = &'a Position>) -> Self {
        Self { name, positions: all.into_iter().collect() }
    }

    /// The arguments that it picks from a call of this macro.
    pub(super) fn numbers(&self, called: &str) -> Vec<Number> {
        let has_own = self.positions.iter().any(|it| it.only_for.as_deref() == Some(called));
        let wanted = has_own.then_some(called);
        let positions = self.positions.iter().filter(|it| it.only_for.as_deref() == wanted);
        positions.filter_map(|position| position.number).collect()
    }

    /// Whether two uses are for the same macros.
    pub(super) fn is_repeated(&self) -> bool {
        let mut macros = Vec::from_iter(self.positions.iter().map(|it| &it.only_for));
        macros.sort();
        macros.windows(2).any(|pair| pair[0] == pair[1])
    }
}
