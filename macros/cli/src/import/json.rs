//! Reading another system's JSON.

/// Parses `text`, or says what was `expected` of it.
pub(super) fn parse<'a, T: serde::Deserialize<'a>>(
    text: &'a str,
    expected: &str,
) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| {
        let why = if error.is_data() { "" } else { "it is not JSON: " };
        format!("expected {expected}, but {why}{error}")
    })
}
