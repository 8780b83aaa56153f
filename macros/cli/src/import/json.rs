//! Reading another system's JSON.

/// Parses `bytes`, or says what was `expected` of them.
pub(super) fn parse<'a, T: serde::Deserialize<'a>>(
    bytes: &'a [u8],
    expected: &str,
) -> Result<T, String> {
    let text = str::from_utf8(bytes).map_err(|error| format!("it is not UTF-8: {error}"))?;
    serde_json::from_str(text).map_err(|error| {
        let why = if error.is_data() { "" } else { "it is not JSON: " };
        format!("expected {expected}, but {why}{error}")
    })
}
