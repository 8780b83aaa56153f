//! The integer limits of `limits.h` and `stdint.h`.

const I8: [&str; 2] = ["(-128)", "127"];
const I16: [&str; 2] = ["(-32768)", "32767"];
const I32: [&str; 2] = ["(-2147483647 - 1)", "2147483647"];
const I64: [&str; 2] = ["(-9223372036854775807ll - 1)", "9223372036854775807ll"];
const U8: &str = "255";
const U16: &str = "65535";
const U32: &str = "4294967295u";
const U64: &str = "18446744073709551615ull";

/// The text of a limit on x86-64 Linux, and whether other common platforms differ.
pub(super) fn find(name: &str) -> Option<(&'static str, bool)> {
    if name == "CHAR_BIT" {
        return Some(("8", false));
    }
    let (ty, end) = name.rsplit_once('_')?;
    let signed = |[min, max]: [&'static str; 2], varies| match end {
        "MIN" => Some((min, varies)),
        "MAX" => Some((max, varies)),
        _ => None,
    };
    let unsigned = |max, varies| (end == "MAX").then_some((max, varies));
    match ty {
        "SCHAR" | "INT8" | "INT_LEAST8" | "INT_FAST8" => signed(I8, false),
        "SHRT" | "INT16" | "INT_LEAST16" => signed(I16, false),
        "INT" | "INT32" | "INT_LEAST32" | "SIG_ATOMIC" => signed(I32, false),
        "LLONG" | "INT64" | "INT_LEAST64" | "INT_FAST64" | "INTMAX" => signed(I64, false),
        "CHAR" => signed(I8, true),
        "WCHAR" => signed(I32, true),
        "WINT" => signed(["0u", U32], true),
        "LONG" | "INTPTR" | "PTRDIFF" | "INT_FAST16" | "INT_FAST32" => signed(I64, true),
        "SSIZE" => unsigned(I64[1], true),
        "UCHAR" | "UINT8" | "UINT_LEAST8" | "UINT_FAST8" => unsigned(U8, false),
        "USHRT" | "UINT16" | "UINT_LEAST16" => unsigned(U16, false),
        "UINT" | "UINT32" | "UINT_LEAST32" => unsigned(U32, false),
        "ULLONG" | "UINT64" | "UINT_LEAST64" | "UINT_FAST64" | "UINTMAX" => unsigned(U64, false),
        "ULONG" | "SIZE" | "UINTPTR" | "UINT_FAST16" | "UINT_FAST32" => unsigned(U64, true),
        _ => None,
    }
}
