//! Numbers as WGSL writes them.

use crate::ir::{Number, Scalar};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Literal {
    /// An abstract integer is held as an `i64`, and an abstract float as an `f64`.
    pub(super) scalar: Scalar,
    pub(super) is_abstract: bool,
    pub(super) bits: u64,
}

/// The longer ones come first.
const SUFFIXES: [(&str, Scalar); 7] = [
    ("li", Scalar::I64),
    ("lu", Scalar::U64),
    ("lf", Scalar::F64),
    ("i", Scalar::I32),
    ("u", Scalar::U32),
    ("f", Scalar::F32),
    ("h", Scalar::F16),
];

pub(super) fn parse(text: &str) -> Result<Literal, String> {
    // Most numbers are such as `1` or `64u`, which are quicker to read alone.
    if let Some(literal) = short_decimal(text) {
        return Ok(literal);
    }
    let malformed = || format!("`{text}` is not a number");
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    // In hexadecimal, `f` is a digit until an exponent has begun.
    let takes_suffix =
        |scalar: Scalar| hexadecimal.is_none() || !scalar.is_float() || text.contains(['p', 'P']);
    let body = hexadecimal.unwrap_or(text);
    let suffixed = SUFFIXES.iter().find_map(|&(suffix, it)| {
        Some((body.strip_suffix(suffix)?, it)).filter(|_| takes_suffix(it))
    });
    let digits = suffixed.map_or(body, |(digits, _)| digits);
    let radix = if hexadecimal.is_some() { 16 } else { 10 };
    let is_whole = !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    let scalar =
        suffixed.map_or(if is_whole { Scalar::I64 } else { Scalar::F64 }, |(_, scalar)| scalar);
    if is_whole && radix == 10 && digits.len() > 1 && digits.starts_with('0') {
        return Err(format!("`{text}` starts with a zero, which WGSL does not allow"));
    }

    let bits = if !scalar.is_float() {
        if !is_whole {
            return Err(malformed());
        }
        u64::from_str_radix(digits, radix).ok().filter(|&it| i128::from(it) <= scalar.range().1)
    } else if hexadecimal.is_some() {
        let value = hexadecimal_float(digits).ok_or_else(malformed)?;
        let bits = scalar.encode(Number::Float(value));
        if value.is_finite() && scalar.decode(bits) != Number::Float(value) {
            return Err(format!("`{text}` is not exactly a value of `{}`", scalar.name()));
        }
        value.is_finite().then_some(bits)
    } else {
        digits.parse::<f64>().map_err(|_| malformed())?;
        scalar.parse(digits)
    };
    let is_abstract = suffixed.is_none();
    match bits {
        Some(bits) => Ok(Literal { scalar, is_abstract, bits }),
        None if is_abstract => Err(format!("`{text}` is too large for a number with no suffix")),
        None => Err(format!("`{text}` is too large for `{}`", scalar.name())),
    }
}

fn short_decimal(text: &str) -> Option<Literal> {
    let (digits, scalar) = match text.strip_suffix('u') {
        Some(digits) => (digits, Scalar::U32),
        None => (text, Scalar::I64),
    };
    if digits.len() > 1 && digits.starts_with('0') {
        return None;
    }
    let bits = digits.parse::<u32>().ok()?.into();
    Some(Literal { scalar, is_abstract: scalar == Scalar::I64, bits })
}

fn hexadecimal_float(digits: &str) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = exponent.parse::<i64>().ok()?.saturating_sub(4 * fraction.len() as i64);
    let mut value = 0_u128;
    for c in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(c.to_digit(16)?);
        if value >> 120 == 0 {
            value = value << 4 | digit;
        } else {
            // A digit that is dropped still decides a tie.
            value |= u128::from(digit != 0);
            exponent = exponent.saturating_add(4);
        }
    }
    Some(crate::fold::scaled(value as f64, exponent.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_has_its_type_and_value() {
        for (text, scalar, is_abstract, number) in [
            ("0", Scalar::I64, true, Number::Int(0)),
            ("0x1f", Scalar::I64, true, Number::Int(31)),
            ("0XFFFFFFFFu", Scalar::U32, false, Number::Int(0xffff_ffff)),
            ("18446744073709551615lu", Scalar::U64, false, Number::Int(u64::MAX.into())),
            ("1f", Scalar::F32, false, Number::Float(1.0)),
            ("01.5e1h", Scalar::F16, false, Number::Float(15.0)),
            (".5", Scalar::F64, true, Number::Float(0.5)),
            ("0x.8f", Scalar::F64, true, Number::Float(0x8f as f64 / 256.0)),
            ("0x1p-149f", Scalar::F32, false, Number::Float(f32::from_bits(1).into())),
            ("0x1p-1074", Scalar::F64, true, Number::Float(f64::from_bits(1))),
        ] {
            assert_eq!(
                parse(text),
                Ok(Literal { scalar, is_abstract, bits: scalar.encode(number) }),
                "{text}"
            );
        }
    }

    #[test]
    fn the_rest_are_refused() {
        for text in [
            "01",
            "00f",
            "1.5u",
            "1e",
            "0x",
            "0x.p1",
            "1x",
            "2147483648i",
            "9223372036854775808",
            "1e39f",
            "65520h",
            "0x1.0000001p0f",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
