//! What a definition may be called.

/// The most bytes in a name.
pub const MAX_NAME_BYTES: usize = 255;

/// Why `name` is not a name, if it isn't.
pub fn name_fault(name: &str) -> Option<String> {
    if name.len() > MAX_NAME_BYTES {
        return Some(format!("it is over the limit of {MAX_NAME_BYTES} bytes"));
    }
    match name.as_bytes().first() {
        None => Some("it is empty".into()),
        Some(&first @ (b'.' | b'-' | b'+')) => {
            Some(format!("it starts with `{}`", char::from(first)))
        }
        Some(_) => {
            let stray = name
                .chars()
                .find(|&c| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.' | '-' | '+'))?;
            Some(format!(
                "it holds {stray:?}, and may hold only ASCII letters, digits, `_`, `.`, `+` and `-`"
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_checked_for_length_and_characters() {
        assert_eq!(name_fault(&"a".repeat(255)), None);
        assert_eq!(name_fault("libc++"), None);
        for name in [&*"a".repeat(256), "", "-a", "+a", "a b", "é"] {
            assert!(name_fault(name).is_some(), "{name}");
        }
    }
}
