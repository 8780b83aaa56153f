//! The `min`, `max` and `one_of` of an attribute.

use attrium_engine::Value;
use attrium_engine::raw::{Form, RawValue};

use super::Resolver;
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::model::{Limits, Ty};
use crate::read::Table;

impl Resolver<'_, '_> {
    pub(super) fn limits(&mut self, attribute: &Table<'_>, ty: Ty) -> Limits {
        if ty == Ty::Error {
            return Limits::default();
        }
        let [min, max] = [Key::Min, Key::Max].map(|key| self.bound(attribute, key, ty));
        if let (Some(min), Some(max), Some(place)) = (min, max, attribute.place_of(Key::Min))
            && min > max
        {
            let message = format!("`min` is {min}, which is above the `max` of {max}");
            self.log.error_in(Code::InvalidValue, attribute.subject, place, &message);
            return Limits::default();
        }
        Limits { min, max, one_of: self.one_of(attribute, ty).unwrap_or_default() }
    }

    fn bound(&mut self, attribute: &Table<'_>, key: Key, ty: Ty) -> Option<i128> {
        let raw = attribute.raw(key)?;
        if ty.lowered().int().is_none() {
            self.report_unsuited(attribute, &format!("`{}`", key.name()), raw.place(), "integers");
            return None;
        }
        let written = raw.written();
        match limit_value(&written, ty) {
            Ok(_) => written.as_int(),
            Err(must_be) => {
                let message = format!("`{}` must be {must_be}, not {written}", key.name());
                self.log.error_in(Code::InvalidValue, attribute.subject, raw.place(), &message);
                None
            }
        }
    }

    fn one_of(&mut self, attribute: &Table<'_>, ty: Ty) -> Option<Vec<Value>> {
        let raw = attribute.raw(Key::OneOf)?;
        if !matches!(ty, Ty::Int(_) | Ty::Ints(_) | Ty::String | Ty::Strings) {
            self.report_unsuited(attribute, "`one_of`", raw.place(), "integers and strings");
            return None;
        }
        let (written, mut place) = (raw.written(), raw.place());
        let message = match &written.form {
            Form::List(items) if items.is_empty() => "`one_of` needs at least one value".into(),
            Form::List(items) => {
                let values = items
                    .iter()
                    .map(|item| limit_value(item, ty).map_err(|must_be| (item, must_be)));
                let (item, must_be) = match values.collect() {
                    Ok(values) => return Some(values),
                    Err(fault) => fault,
                };
                place = item.span.clone().map_or(place, |span| place.moved(span));
                format!("each item of `one_of` must be {must_be}, not {item}")
            }
            _ => format!("`one_of` must be a list, not {written}"),
        };
        self.log.error_in(Code::InvalidValue, attribute.subject, place, &message);
        None
    }
}

/// An integer or string of an attribute of type `ty`, or what it must be instead.
fn limit_value(written: &RawValue<'_>, ty: Ty) -> Result<Value, String> {
    let Some(int) = ty.lowered().int() else {
        return Ok(Value::String(written.as_str().ok_or("a string")?.into()));
    };
    let number = written.as_int().ok_or("an integer")?;
    int.admit(number)?;
    Ok(Value::Int(number))
}
