//! Checking a written value against its attribute.

use alloc::borrow::{Cow, ToOwned};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::attribute::AttributeRef;
use crate::data::{Change, Data, Edit};
use crate::group::Group;
use crate::lookup::{Setting, spellings, unknown_name};
use crate::raw::{Form, RawValue};
use crate::report::Report;
use crate::tables::{Heap, IntType, Switch, Tables, Type};
use crate::wording::joined;
use crate::{Fault, FaultKind, Value, bits};

/// A list can hold a million bad items, and a few dozen show what is wrong.
pub(crate) const MAX_BAD_ITEMS: usize = 64;

impl Setting<'_> {
    /// Gives the change that `value` asks of an attribute or a preset, or reports what is wrong.
    #[inline]
    pub fn check(
        self,
        tables: &Tables,
        value: &RawValue<'_>,
        report: &mut Report,
    ) -> Option<Change> {
        match self {
            Setting::Attribute(attribute) => attribute.check(value, report).map(Change::Edit),
            Setting::Preset(id) if value.as_bool() == Some(true) => Some(Change::Preset(id)),
            Setting::Preset(id) => {
                let name = tables.preset_name(id);
                let message = format!(
                    "`{name}` is a preset, which can be applied but not undone, so its value must be true, not {value}"
                );
                report.refuse(FaultKind::Value, value.span.clone(), message)
            }
        }
    }
}

impl AttributeRef<'_> {
    /// As [`check`](Self::check), for a whole value. A set must have all that its members imply.
    pub fn check_value(self, value: &Value, report: &mut Report) -> Option<Edit> {
        if self.row.is_read_only {
            return report.fail(self.read_only_fault(), &None);
        }
        let edit = self.check_stored(value, report)?;
        if let Data::Set(set) = &edit.data {
            report.faults.append(&mut self.missing_members(set));
        }
        report.faults.is_empty().then_some(edit)
    }

    /// Checks the type and the limits of a whole value, which may be a formula's result. A set gets
    /// just the members that are named.
    pub fn check_stored(self, value: &Value, report: &mut Report) -> Option<Edit> {
        let written = RawValue::of_value(value);
        let mut edit = self.check_type(&written, report)?;
        if let (Data::Members { replace, switches }, Type::Set(ty)) = (&edit.data, self.row.ty) {
            if !replace {
                return Checker { attribute: self, report }.refuse("names with no signs", &written);
            }
            let mut set = vec![0; self.tables.group(ty).words()];
            for switch in switches {
                bits::put(&mut set, switch.member.into(), true);
            }
            edit.data = Data::Set(set);
        }
        Some(edit)
    }

    /// A fault for each member that `set`, a value for this attribute, lacks though another implies it.
    pub fn missing_members(self, set: &[u64]) -> Vec<Fault> {
        let Type::Set(ty) = self.row.ty else { return Vec::new() };
        let fault = |gap| {
            let advice = "add it with `with_implied`, or take both out with `disable`";
            self.fault(FaultKind::Set, format!("in `{}`, {gap}; {advice}", self.name()))
        };
        self.tables.group(ty).gaps(set).map(fault).collect()
    }

    /// Gives the edit that `value` asks for, or reports what is wrong with it.
    #[inline]
    pub fn check(self, value: &RawValue<'_>, report: &mut Report) -> Option<Edit> {
        if self.row.is_read_only {
            return report.fail(self.read_only_fault(), &value.span);
        }
        self.check_type(value, report)
    }

    #[inline]
    fn check_type(self, value: &RawValue<'_>, report: &mut Report) -> Option<Edit> {
        let mut checker = Checker { attribute: self, report };
        Some(Edit { attribute: self.id, data: checker.data(value)? })
    }
}

struct Checker<'t, 'r> {
    attribute: AttributeRef<'t>,
    report: &'r mut Report,
}

impl Checker<'_, '_> {
    #[inline]
    fn data(&mut self, value: &RawValue<'_>) -> Option<Data> {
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
            Type::Members(ty) => {
                Data::Heap(Heap::U16(self.items(value, |this, item| this.member(ty, item))?.into()))
            }
            Type::Set(ty) => self.members(ty, value)?,
        })
    }

    #[cold]
    fn refuse<T>(&mut self, must_be: &str, value: &RawValue<'_>) -> Option<T> {
        self.report.fail(self.attribute.refusal(must_be, value), &value.span)
    }

    #[cold]
    fn refuse_because<T>(&mut self, kind: FaultKind, why: &str, value: &RawValue<'_>) -> Option<T> {
        let message = format!("in `{}`, {why}", self.attribute.name());
        self.report.fail(self.attribute.fault(kind, message), &value.span)
    }

    /// Names the attribute in each fault after the first `known`.
    fn claim_faults(&mut self, known: usize) {
        for fault in &mut self.report.faults[known..] {
            fault.details.message = format!("in `{}`, {}", self.attribute.name(), fault.message());
            self.attribute.blame(fault);
        }
    }

    #[inline]
    fn int(&mut self, int: IntType, value: &RawValue<'_>) -> Option<i128> {
        let number = value.as_int().or_else(|| self.refuse("an integer", value))?;
        match self.attribute.admit_int(int, number) {
            Ok(()) => Some(number),
            Err(must_be) => self.refuse(&must_be, value),
        }
    }

    fn string(&mut self, value: &RawValue<'_>) -> Option<Cow<'static, str>> {
        let text = value.as_str().or_else(|| self.refuse("a string", value))?;
        match self.attribute.admit_str(text) {
            Ok(()) => Some(text.to_owned().into()),
            Err(must_be) => self.refuse(&must_be, value),
        }
    }

    fn member(&mut self, ty: u16, value: &RawValue<'_>) -> Option<u16> {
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
        match found {
            Some(member) if tables.has_member(ty, member) => Some(member),
            Some(_) => self.refuse(&format!("a member of the subset `{}`", type_name()), value),
            None => self.refuse_unknown_member(ty, name, value),
        }
    }

    /// Suggests only what the attribute takes, which for a subset is less than the whole enum.
    #[cold]
    fn refuse_unknown_member(&mut self, ty: u16, name: &str, value: &RawValue<'_>) -> Option<u16> {
        let tables = self.attribute.tables;
        let members = tables.ty(ty).members;
        let allowed = spellings(tables, members).filter(|spelling| {
            let found = tables.find(members.lookup, spelling);
            found.is_some_and(|found| tables.has_member(ty, found.index))
        });
        let mut fault = self.report.misspelt(unknown_name(tables, members, name), name, allowed);
        if fault.details.suggestion.is_none() {
            fault.details.message += &member_choices(tables, ty);
        }
        self.report.faults.push(fault.at(value.span.clone()));
        self.claim_faults(self.report.faults.len() - 1);
        None
    }

    fn items<T>(
        &mut self,
        value: &RawValue<'_>,
        mut check: impl FnMut(&mut Self, &RawValue<'_>) -> Option<T>,
    ) -> Option<Vec<T>> {
        check_each(self.list(value)?, |item| check(self, item))
    }

    fn list<'v, 'a>(&mut self, value: &'v RawValue<'a>) -> Option<&'v [RawValue<'a>]> {
        match &value.form {
            Form::List(items) => Some(items),
            _ => self.refuse_because(
                FaultKind::Value,
                &format!("the value must be a list in brackets, not {value}"),
                value,
            ),
        }
    }

    fn members(&mut self, ty: u16, value: &RawValue<'_>) -> Option<Data> {
        let items = self.list(value)?;
        let known = self.report.faults.len();
        let group = self.attribute.tables.group(ty);
        let read = switches(group, items, self.report);
        self.claim_faults(known);
        let (replace, switches) = read?;
        Some(Data::Members { replace, switches })
    }
}

/// The end of a message that lists the members of a small type, or nothing.
#[cold]
fn member_choices(tables: &Tables, ty: u16) -> String {
    const MAX_CHOICES: usize = 12;
    let mut names = Vec::new();
    for (member, entry) in (0..=u16::MAX).zip(tables.iter(tables.ty(ty).members.entries)) {
        if entry.deprecated.is_none() && tables.has_member(ty, member) {
            names.push(tables.str(entry.name));
        }
        if names.len() > MAX_CHOICES {
            return String::new();
        }
    }
    if names.is_empty() {
        String::new()
    } else {
        format!("; choose from `{}`", joined(names, "`, `"))
    }
}

fn check_each<T>(
    items: &[RawValue<'_>],
    mut check: impl FnMut(&RawValue<'_>) -> Option<T>,
) -> Option<Vec<T>> {
    let mut checked = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        if let Some(item) = check(item) {
            checked.push(item);
        }
        if index + 1 - checked.len() == MAX_BAD_ITEMS {
            break;
        }
    }
    (checked.len() == items.len()).then_some(checked)
}

/// Whether a list of members replaces a set, and what it enables and disables.
pub fn switches(
    group: Group<'_>,
    items: &[RawValue<'_>],
    report: &mut Report,
) -> Option<(bool, Vec<Switch>)> {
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
        let member = report.resolve(group.tables, group.row.members, name, &item.span)?;
        Some(Switch { member, on: !text.starts_with('-') })
    })?;
    Some((is_signed != Some(true), switches))
}
