//! Checking a written value against its attribute. Applying the result can't fail.

use alloc::borrow::{Cow, ToOwned};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::attribute::Attribute;
use super::group::Group;
use super::report::Report;
use super::store::StoreMut;
use super::written::{Form, Written};
use crate::tables::{Heap, IntType, Shape, Tables, Type};
use crate::{FaultKind, Value};

/// A checked change to one attribute.
#[derive(Clone)]
pub struct Edit {
    pub attribute: u16,
    pub data: Data,
}

#[derive(Clone, PartialEq)]
pub enum Data {
    /// The bits of a bool, an integer or a member.
    Field(u64),
    Heap(Heap),
    /// Members to enable or disable in turn, after emptying the set if `replace`.
    Members {
        replace: bool,
        switches: Vec<(u16, bool)>,
    },
}

impl Edit {
    /// Writes the value, and marks it as set, in each of `stores` that has the attribute.
    pub fn apply(&self, stores: &mut [StoreMut<'_>]) {
        if let Some(tables) = stores.first().map(|store| store.tables) {
            tables.attribute(self.attribute).apply(&self.data, stores);
        }
    }

    /// The edit as an item of text.
    pub fn to_text(&self, tables: &Tables) -> String {
        let attribute = tables.attribute(self.attribute);
        format!("{}={}", attribute.name(), self.data.to_value(tables, attribute.row.ty))
    }
}

impl Data {
    /// The data as a value. Members that edit a set keep their signs.
    pub fn to_value(&self, tables: &Tables, ty: Type) -> Value {
        let string = |text: &str| Value::String(text.to_owned());
        match (self, ty) {
            (&Self::Field(raw), Type::Int(int)) => Value::Int(int.widen(raw)),
            (&Self::Field(raw), Type::Member(id)) => {
                Value::Member(tables.name(tables.ty(id).members, raw as usize).to_owned())
            }
            (&Self::Field(raw), _) => Value::Bool(raw != 0),
            (Self::Heap(Heap::String(text)), _) => string(text),
            (Self::Heap(Heap::Strings(items)), _) => {
                Value::List(items.iter().map(|item| string(item)).collect())
            }
            (Self::Heap(list), _) => Value::List(
                list.ints().into_iter().flat_map(|list| list.1).map(Value::Int).collect(),
            ),
            (Self::Members { replace, switches }, Type::Set(id)) => {
                let group = tables.group(id);
                let sign = |on| {
                    if *replace {
                        ""
                    } else if on {
                        "+"
                    } else {
                        "-"
                    }
                };
                Value::Set(
                    switches
                        .iter()
                        .map(|&(member, on)| [sign(on), group.name(member)].concat())
                        .collect(),
                )
            }
            (Self::Members { .. }, _) => unreachable!("only a set has members"),
        }
    }
}

impl Attribute<'_> {
    /// As [`Edit::apply`].
    #[inline]
    pub(crate) fn apply(self, data: &Data, stores: &mut [StoreMut<'_>]) {
        for store in stores {
            if let Some(slot) = self.slot(store.side.scope) {
                store.write(self.row.ty, slot.value, data);
                store.mark(slot.flag, true);
            }
        }
    }

    /// As [`check`](Self::check), for a whole value, which can't be an edit of a set.
    pub(crate) fn check_value(self, value: &Value, report: &mut Report) -> Option<Edit> {
        let written = Written::of_value(value);
        match self.check(&written, report)? {
            Edit { data: Data::Members { replace: false, .. }, .. } => {
                Checker { attribute: self, report }.refuse("names with no signs", &written)
            }
            edit => Some(edit),
        }
    }

    /// Gives the edit that `value` asks for, or reports what is wrong with it.
    #[inline]
    pub fn check(self, value: &Written<'_>, report: &mut Report) -> Option<Edit> {
        let mut checker = Checker { attribute: self, report };
        Some(Edit { attribute: self.id, data: checker.data(value)? })
    }
}

struct Checker<'t, 'r> {
    attribute: Attribute<'t>,
    report: &'r mut Report,
}

impl Checker<'_, '_> {
    #[inline]
    fn data(&mut self, value: &Written<'_>) -> Option<Data> {
        Some(match self.attribute.row.ty {
            Type::Bool => {
                Data::Field(value.as_bool().or_else(|| self.refuse("true or false", value))?.into())
            }
            Type::Int(int) => Data::Field(self.int(int, value)? as u64),
            Type::Member(ty) => Data::Field(self.member(ty, value)?.into()),
            Type::String => Data::Heap(Heap::String(self.string(value)?)),
            Type::Strings => Data::Heap(Heap::Strings(self.items(value, Self::string)?.into())),
            Type::Ints(int) => Data::Heap(Heap::of_ints(
                int,
                &self.items(value, |this, item| this.int(int, item))?,
            )),
            Type::Set(ty) => self.members(ty, value)?,
        })
    }

    #[cold]
    fn refuse<T>(&mut self, must_be: &str, value: &Written<'_>) -> Option<T> {
        let fault = self.attribute.refusal(must_be, value);
        self.report.faults.push(fault.at(value.span.clone()));
        None
    }

    #[cold]
    fn refuse_because<T>(&mut self, kind: FaultKind, why: &str, value: &Written<'_>) -> Option<T> {
        let message = format!("in `{}`, {why}", self.attribute.name());
        let fault = crate::Fault::new(kind, message).about([self.attribute.id]);
        self.report.faults.push(fault.at(value.span.clone()));
        None
    }

    #[inline]
    fn int(&mut self, int: IntType, value: &Written<'_>) -> Option<i128> {
        let number = value.as_int().or_else(|| self.refuse("an integer", value))?;
        match self.attribute.admit_int(int, number) {
            Ok(()) => Some(number),
            Err(must_be) => self.refuse(&must_be, value),
        }
    }

    fn string(&mut self, value: &Written<'_>) -> Option<Cow<'static, str>> {
        let text = value.as_str().or_else(|| self.refuse("a string", value))?;
        match self.attribute.admit_str(text) {
            Ok(()) => Some(text.to_owned().into()),
            Err(must_be) => self.refuse(&must_be, value),
        }
    }

    fn member(&mut self, ty: u16, value: &Written<'_>) -> Option<u16> {
        let tables = self.attribute.tables;
        let row = tables.ty(ty);
        let type_name = || tables.type_name(Type::Member(ty));
        let Some(name) = value.as_str().filter(|name| !name.is_empty()) else {
            return self.refuse(&format!("the name of a member of `{}`", type_name()), value);
        };
        let found = self.report.find(tables, row.members, name, &value.span).or_else(|| {
            let member = tables.find_code(row.members, value.as_int()?.try_into().ok()?)?;
            self.report.warn_deprecated(tables, row.members, name, member, &value.span);
            Some(member)
        });
        match (found, row.shape) {
            (None, _) => {
                let why = self.report.unknown(tables, row.members, name);
                self.refuse_because(FaultKind::Name, &why, value)
            }
            (Some(member), Shape::Subset(_, members, _))
                if tables.search(members, member, |one| one).is_none() =>
            {
                self.refuse(&format!("a member of the subset `{}`", type_name()), value)
            }
            (member, _) => member,
        }
    }

    fn items<T>(
        &mut self,
        value: &Written<'_>,
        mut check: impl FnMut(&mut Self, &Written<'_>) -> Option<T>,
    ) -> Option<Vec<T>> {
        check_each(self.list(value)?, |item| check(self, item))
    }

    fn list<'v, 'a>(&mut self, value: &'v Written<'a>) -> Option<&'v [Written<'a>]> {
        match &value.form {
            Form::List(items) => Some(items),
            _ => self.refuse_because(
                FaultKind::Value,
                &format!("the value must be a list in brackets, not {value}"),
                value,
            ),
        }
    }

    fn members(&mut self, ty: u16, value: &Written<'_>) -> Option<Data> {
        let items = self.list(value)?;
        let known = self.report.faults.len();
        let group = self.attribute.tables.group(ty);
        let read = switches(group, items, self.report);
        for fault in &mut self.report.faults[known..] {
            fault.message = format!("in `{}`, {}", self.attribute.name(), fault.message);
            fault.attributes.push(self.attribute.id);
        }
        let (replace, switches) = read?;
        if self.report.is_for_definitions {
            let mut seen = vec![[false; 2]; group.size()];
            for (item, &(member, on)) in items.iter().zip(&switches) {
                if !core::mem::replace(&mut seen[usize::from(member)][usize::from(on)], true) {
                    continue;
                }
                let name = item.as_str().unwrap_or_default();
                self.report.warn(
                    item.span.clone(),
                    format!("in `{}`, `{name}` is repeated", self.attribute.name()),
                );
            }
        }
        Some(Data::Members { replace, switches })
    }
}

fn check_each<T>(
    items: &[Written<'_>],
    mut check: impl FnMut(&Written<'_>) -> Option<T>,
) -> Option<Vec<T>> {
    /// A list can hold a million bad items, and a few dozen show what is wrong.
    const MAX_BAD_ITEMS: usize = 64;
    let mut checked = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        checked.extend(check(item));
        if index + 1 - checked.len() == MAX_BAD_ITEMS {
            break;
        }
    }
    (checked.len() == items.len()).then_some(checked)
}

/// Whether a list of members replaces a set, and what it enables and disables.
pub(super) fn switches(
    group: Group<'_>,
    items: &[Written<'_>],
    report: &mut Report,
) -> Option<(bool, Vec<(u16, bool)>)> {
    let mut is_signed = None;
    let switches = check_each(items, |item| {
        let Some(text) = item.as_str() else {
            return report.refuse(
                FaultKind::Value,
                item.span.clone(),
                format!("{item} is not a member's name"),
            );
        };
        let name = text.strip_prefix(['+', '-']).map_or(text, str::trim_ascii_start);
        if *is_signed.get_or_insert(name != text) != (name != text) {
            let why = format!(
                "{item} mixes plain and signed names: plain names replace the set, and `+name` and `-name` edit it"
            );
            return report.refuse(FaultKind::Value, item.span.clone(), why);
        }
        Some((
            report.resolve(group.tables, group.row.members, name, &item.span)?,
            !text.starts_with('-'),
        ))
    })?;
    Some((is_signed != Some(true), switches))
}
