//! Splitting a response file into arguments.

use alloc::string::String;
use alloc::vec::Vec;

use crate::tables::ResponseFiles;

/// Gives the bytes of the file with this name, or says why it can't. It need read no more than one
/// byte past the number that it is given.
pub type ReadFile<'r> = &'r dyn Fn(&str, usize) -> Result<Vec<u8>, String>;

/// The [`ReadFile`] of a program that has no files.
pub fn no_files(_: &str, _: usize) -> Result<Vec<u8>, String> {
    Err("this program can't read files".into())
}

pub(super) fn split(bytes: &[u8], syntax: ResponseFiles) -> Result<Vec<String>, &'static str> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8")?;
    if text.contains('\0') {
        return Err("it has a NUL byte, as a file in UTF-16 does");
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    match syntax {
        ResponseFiles::Gnu => split_at_white_space(&text.replace("\r\n", "\n")),
        ResponseFiles::Lines => {
            let lines = text.split_terminator('\n');
            Ok(lines.map(|line| line.strip_suffix('\r').unwrap_or(line).into()).collect())
        }
    }
}

fn split_at_white_space(text: &str) -> Result<Vec<String>, &'static str> {
    let (mut arguments, mut current, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if quote.is_none() && matches!(c, ' ' | '\t'..='\r') {
            arguments.extend(current.take());
            continue;
        }
        let argument = current.get_or_insert_default();
        match c {
            '\\' => argument.push(chars.next().ok_or("it ends in a backslash")?),
            _ if quote == Some(c) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ => argument.push(c),
        }
    }
    if quote.is_some() {
        return Err("a quote in it is never closed");
    }
    arguments.extend(current);
    Ok(arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_backslashes_keep_an_argument_whole() {
        let arguments = split(br#"a"b c"d '"' e\ f """#, ResponseFiles::Gnu).unwrap();
        assert_eq!(arguments, ["ab cd", "\"", "e f", ""]);
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        for syntax in [ResponseFiles::Gnu, ResponseFiles::Lines] {
            let saved = split("\u{feff}-a\r\n'b\r\nc'\r\n".as_bytes(), syntax);
            assert_eq!(saved, split(b"-a\n'b\nc'\n", syntax));
        }
    }

    #[test]
    fn an_empty_line_is_an_argument() {
        assert_eq!(split(b"a b\n\nc", ResponseFiles::Lines).unwrap(), ["a b", "", "c"]);
    }

    #[test]
    fn an_open_quote_and_utf_16_are_refused() {
        for bytes in [&b"'a"[..], b"a\\", b"\xff\xfe-\0a\0", b"-\0a\0"] {
            assert!(split(bytes, ResponseFiles::Gnu).is_err());
        }
    }
}
