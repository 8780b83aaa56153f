//! Reading another system's JSON.

use crate::Error;

/// Parses `bytes`, or says what was `expected` of them.
pub(super) fn parse<'a, T: serde::Deserialize<'a>>(
    bytes: &'a [u8],
    expected: &'static str,
) -> Result<T, Error> {
    serde_json::from_str(str::from_utf8(bytes)?).map_err(|source| Error::Json { expected, source })
}
