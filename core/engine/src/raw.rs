//! A value as a user wrote it, before an attribute's type gives it a meaning.

use alloc::borrow::Cow;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use crate::Value;
use crate::report::Span;
use crate::wording::Quoted;

pub struct RawValue<'a> {
    pub form: Form<'a>,
    /// Its spelling, for messages.
    pub text: Cow<'a, str>,
    pub span: Span,
}

pub enum Form<'a> {
    /// Bare text, which is a bool, an integer, a string or a name as its place demands.
    Word,
    Bool(bool),
    /// One past `i128` is held as the nearest `i128`, which no type admits.
    Int(i128),
    String(Cow<'a, str>),
    List(Vec<RawValue<'a>>),
    /// Something that no attribute holds, such as a float.
    Other,
}

impl<'a> RawValue<'a> {
    pub fn of_value(value: &'a Value) -> Self {
        let form = match value {
            &Value::Bool(value) => Form::Bool(value),
            &Value::Int(value) => Form::Int(value),
            Value::String(text) | Value::Member(text) => Form::String(text.into()),
            Value::Set(names) => {
                Form::List(names.iter().map(|name| Self::word(name, None)).collect())
            }
            Value::List(items) => Form::List(items.iter().map(Self::of_value).collect()),
        };
        Self { form, text: value.to_string().into(), span: None }
    }

    #[inline]
    pub fn word(text: &'a str, span: Span) -> Self {
        Self { form: Form::Word, text: text.into(), span }
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        match self.form {
            Form::Bool(value) => Some(value),
            Form::Word => parse_bool(&self.text),
            _ => None,
        }
    }

    #[inline]
    pub fn as_int(&self) -> Option<i128> {
        match self.form {
            Form::Int(value) => Some(value),
            Form::Word => saturated_int(&self.text),
            _ => None,
        }
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match &self.form {
            Form::String(text) => Some(text),
            Form::Word => Some(&self.text),
            _ => None,
        }
    }
}

impl Display for RawValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.text {
            "" => f.write_str("empty"),
            text => Quoted(text).fmt(f),
        }
    }
}

#[inline]
pub fn parse_bool(text: &str) -> Option<bool> {
    // The length picks `true` or `false`, so no branch depends on which it is.
    if let Some((head, tail)) = text.as_bytes().first_chunk().zip(text.as_bytes().last_chunk()) {
        let is = |part: &[u8; 4], lower: &[u8; 4]| {
            u32::from_le_bytes(*part) | 0x2020_2020 == u32::from_le_bytes(*lower)
        };
        let value = text.len() == 4;
        let (start, end) = &[(*b"fals", *b"alse"), (*b"true", *b"true")][usize::from(value)];
        return (text.len() <= 5 && is(head, start) && is(tail, end)).then_some(value);
    }
    let is_in = |words: [&str; 3]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_in(["1", "on", "yes"]) { Some(true) } else { is_in(["0", "off", "no"]).then_some(false) }
}

/// Reads an integer with an optional sign, and holds one past `i128` as the nearest.
#[inline]
pub fn saturated_int(text: &str) -> Option<i128> {
    let (sign, digits) = match text.as_bytes() {
        [b'-', ..] => (-1, &text[1..]),
        [b'+', ..] => (1, &text[1..]),
        _ => (1, text),
    };
    Some(sign * i128::try_from(magnitude(digits)?).unwrap_or(i128::MAX))
}

/// Reads digits with an optional radix and underscores. Past `u128`, it gives `u128::MAX`.
#[inline]
pub fn magnitude(text: &str) -> Option<u128> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x', digits @ ..] => (16, digits),
        [b'0', b'o', digits @ ..] => (8, digits),
        [b'0', b'b', digits @ ..] => (2, digits),
        digits @ [b'0'..=b'9', ..] => (10, digits),
        _ => return None,
    };
    let mut value = None;
    for &byte in digits.iter().filter(|&&byte| byte != b'_') {
        let digit = char::from(byte).to_digit(radix)?;
        let shifted = value.unwrap_or(0_u128).saturating_mul(radix.into());
        value = Some(shifted.saturating_add(digit.into()));
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bool_is_one_of_eight_words_in_any_case() {
        assert_eq!(["tRuE", "ON", "Yes", "1"].map(parse_bool), [Some(true); 4]);
        assert_eq!(["FalsE", "Off", "no", "0"].map(parse_bool), [Some(false); 4]);
        assert_eq!(["", "tru", "truetrue", "falsalse", "falsy", "01"].map(parse_bool), [None; 6]);
    }

    #[test]
    fn integers_take_a_sign_a_radix_and_underscores() {
        for (text, value) in [("010", 10), ("-0x1_F", -31), ("+0o17", 15), ("0b_10", 2)] {
            assert_eq!(saturated_int(text), Some(value), "{text}");
        }
    }

    #[test]
    fn anything_else_is_no_integer() {
        for text in ["", "-", "0x", "0x_", "_1", "--1", "1.0", "0b2", "1u8", "- 1", "٣"] {
            assert_eq!(saturated_int(text), None, "{text}");
        }
    }

    #[test]
    fn a_huge_integer_never_wraps() {
        assert_eq!(saturated_int(&"9".repeat(60)), Some(i128::MAX));
    }
}
