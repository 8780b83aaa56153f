//! Scalar types, and the numbers that their bits stand for.

use attrium_defs::{Feature, Property, ScalarClass};
use half::f16;

/// A type with one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is Rust's type of that name")]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

/// The value of a scalar. A bool is the integer 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Number {
    Int(i128),
    Float(f64),
}

impl Scalar {
    pub(crate) const ALL: [Self; 12] = [
        Self::Bool,
        Self::I8,
        Self::U8,
        Self::I16,
        Self::U16,
        Self::I32,
        Self::U32,
        Self::I64,
        Self::U64,
        Self::F16,
        Self::F32,
        Self::F64,
    ];

    const fn facts(self) -> (&'static str, ScalarClass, u32) {
        use ScalarClass::{Bool, Float, Signed, Unsigned};
        match self {
            Self::Bool => ("bool", Bool, 32),
            Self::I8 => ("i8", Signed, 8),
            Self::U8 => ("u8", Unsigned, 8),
            Self::I16 => ("i16", Signed, 16),
            Self::U16 => ("u16", Unsigned, 16),
            Self::I32 => ("i32", Signed, 32),
            Self::U32 => ("u32", Unsigned, 32),
            Self::I64 => ("i64", Signed, 64),
            Self::U64 => ("u64", Unsigned, 64),
            Self::F16 => ("f16", Float, 16),
            Self::F32 => ("f32", Float, 32),
            Self::F64 => ("f64", Float, 64),
        }
    }

    /// Its name in IR text.
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// Whether it is a bool, a signed or unsigned integer, or a float.
    pub(crate) const fn class(self) -> ScalarClass {
        self.facts().1
    }

    /// The bits that it takes in memory; 32 for a bool.
    pub const fn bits(self) -> u32 {
        self.facts().2
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scalar| scalar.name() == name)
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.class(), ScalarClass::Signed | ScalarClass::Unsigned)
    }

    pub(crate) fn is_signed(self) -> bool {
        self.class() == ScalarClass::Signed
    }

    pub(crate) fn is_float(self) -> bool {
        self.class() == ScalarClass::Float
    }

    /// The unsigned integer of the same width.
    pub(crate) fn unsigned(self) -> Self {
        match self.bits() {
            8 => Self::U8,
            16 => Self::U16,
            32 => Self::U32,
            _ => Self::U64,
        }
    }

    /// What a device needs to compute with it.
    pub(crate) fn feature(self) -> Option<Feature> {
        match self {
            Self::I8 | Self::U8 => Some(Feature::Int8),
            Self::I16 | Self::U16 => Some(Feature::Int16),
            Self::I64 | Self::U64 => Some(Feature::Int64),
            Self::F16 => Some(Feature::Fp16),
            Self::F64 => Some(Feature::Fp64),
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => None,
        }
    }

    /// What a module needs to hold it.
    pub(crate) fn property(self) -> Option<Property> {
        match self {
            Self::I8 | Self::U8 => Some(Property::Allow8BitIntegers),
            Self::I16 | Self::U16 => Some(Property::Allow16BitIntegers),
            _ => None,
        }
    }

    /// The least and greatest values of an integer or a bool.
    pub(crate) fn range(self) -> (i128, i128) {
        match self.class() {
            ScalarClass::Bool => (0, 1),
            ScalarClass::Signed => (-(1 << (self.bits() - 1)), (1 << (self.bits() - 1)) - 1),
            _ => (0, (1 << self.bits()) - 1),
        }
    }

    /// The least and greatest floats of this type that are in range for `integer`.
    pub(crate) fn saturation_bounds(self, integer: Self) -> (f64, f64) {
        let (digits, largest) = match self {
            Self::F16 => (f16::MANTISSA_DIGITS, f16::MAX.to_f64()),
            Self::F32 => (f32::MANTISSA_DIGITS, f32::MAX.into()),
            _ => (f64::MANTISSA_DIGITS, f64::MAX),
        };
        let (least, greatest) = integer.range();
        let lost = (greatest.ilog2() + 1).saturating_sub(digits);
        ((least as f64).max(-largest), ((greatest >> lost << lost) as f64).min(largest))
    }

    /// The bits of `number` in this type. Integers wrap and floats round.
    pub(crate) fn encode(self, number: Number) -> u64 {
        let (int, float) = match number {
            Number::Int(int) => (int, int as f64),
            Number::Float(float) => (float as i128, float),
        };
        match self {
            Self::Bool => u64::from(float != 0.0),
            Self::F16 => f16::from_f64(float).to_bits().into(),
            Self::F32 => (float as f32).to_bits().into(),
            Self::F64 => float.to_bits(),
            _ => int as u64 & (u64::MAX >> (64 - self.bits())),
        }
    }

    pub(crate) fn decode(self, bits: u64) -> Number {
        let spare = 64 - self.bits();
        match self {
            Self::F16 => Number::Float(f16::from_bits(bits as u16).into()),
            Self::F32 => Number::Float(f32::from_bits(bits as u32).into()),
            Self::F64 => Number::Float(f64::from_bits(bits)),
            _ if self.is_signed() => Number::Int((((bits << spare) as i64) >> spare).into()),
            _ => Number::Int(bits.into()),
        }
    }

    /// The bits of a literal without a suffix, if it is a finite value of this type.
    pub(crate) fn parse(self, text: &str) -> Option<u64> {
        let float = match self {
            Self::Bool => return text.parse::<bool>().ok().map(u64::from),
            // Through f64 an f32 would be rounded twice.
            Self::F32 => text.parse::<f32>().ok()?.into(),
            Self::F16 | Self::F64 => text.parse().ok()?,
            _ => {
                let int = match text.strip_prefix("0x") {
                    Some(digits) => i128::from_str_radix(digits, 16).ok()?,
                    None => text.parse().ok()?,
                };
                let (least, greatest) = self.range();
                return (least..=greatest).contains(&int).then(|| self.encode(Number::Int(int)));
            }
        };
        let bits = self.encode(Number::Float(float));
        matches!(self.decode(bits), Number::Float(float) if float.is_finite()).then_some(bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saturation_bounds_are_exact_in_the_float_type() {
        assert_eq!(Scalar::F32.saturation_bounds(Scalar::I32), (-2147483648.0, 2147483520.0));
        assert_eq!(Scalar::F32.saturation_bounds(Scalar::U32), (0.0, 4294967040.0));
        assert_eq!(Scalar::F16.saturation_bounds(Scalar::I32), (-65504.0, 65504.0));
        assert_eq!(Scalar::F16.saturation_bounds(Scalar::I16), (-32768.0, 32752.0));
        assert_eq!(Scalar::F64.saturation_bounds(Scalar::U8), (0.0, 255.0));
    }

    #[test]
    fn literals_out_of_range_are_refused() {
        assert_eq!(Scalar::I8.parse("-128"), Some(0x80));
        for (scalar, text) in [
            (Scalar::I8, "128"),
            (Scalar::U32, "-1"),
            (Scalar::U32, "1.0"),
            (Scalar::F16, "1e5"),
            (Scalar::F32, "nan"),
        ] {
            assert_eq!(scalar.parse(text), None, "{text}");
        }
    }
}
