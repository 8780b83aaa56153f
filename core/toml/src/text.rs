//! The text of a TOML file, and its lines and columns.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use attrium_engine::wording::Quoted;
use attrium_engine::{Fault, FaultKind};
use toml::de::DeTable;

/// Reads a file as text, or gives `None` if it has more than `max_bytes`.
pub fn read_file(path: &Path, max_bytes: usize) -> io::Result<Option<String>> {
    let Some(bytes) = read_bytes(path, max_bytes)? else { return Ok(None) };
    String::from_utf8(bytes).map(Some).map_err(|error| {
        io::Error::new(io::ErrorKind::InvalidData, format!("it is not UTF-8: {error}"))
    })
}

/// As [`read_file`], in any encoding.
pub fn read_bytes(path: &Path, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= max_bytes).then_some(bytes))
}

/// A file's text, with the lines and columns of its bytes.
pub struct Text {
    text: String,
    line_starts: Vec<usize>,
}

impl Text {
    /// Drops a byte order mark and the CR of each CRLF, so that neither reaches a string or a column.
    pub fn new(text: &str) -> Self {
        let mut lines = text.trim_start_matches('\u{feff}').split('\n');
        let (mut clean, mut line_starts) = (String::with_capacity(text.len()), Vec::from([0]));
        let last = lines.next_back().unwrap_or_default();
        for line in lines {
            clean += line.strip_suffix('\r').unwrap_or(line);
            clean.push('\n');
            line_starts.push(clean.len());
        }
        Self { text: clean + last, line_starts }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Its table, or its first syntax errors.
    pub fn parse(&self) -> Result<DeTable<'_>, Vec<Fault>> {
        const MAX_ERRORS: usize = 64;
        if let Some(at) = self.text.find('\0') {
            let message = "the file has a NUL byte, as text in UTF-16 does: save it as UTF-8";
            return Err(vec![Fault::new(FaultKind::Input, message.into()).at(Some(at..at + 1))]);
        }
        let (table, mut errors) = DeTable::parse_recoverable(&self.text);
        let span = |error: &toml::de::Error| error.span().unwrap_or_default();
        errors.sort_by_key(|error| span(error).start);
        // What follows an error on its line is only the parser recovering.
        errors.dedup_by_key(|error| self.line(span(error).start).0);
        let faults = errors.iter().take(MAX_ERRORS).map(|error| {
            let line = self.line(span(error).start).1;
            let message =
                format!("invalid TOML in {}: {}", Quoted(self.text[line].trim()), error.message());
            Fault::new(FaultKind::Input, message).at(Some(span(error)))
        });
        if errors.is_empty() { Ok(table.into_inner()) } else { Err(faults.collect()) }
    }

    /// The number of the line that holds byte `at`, and that line's bytes.
    pub fn line(&self, at: usize) -> (usize, Range<usize>) {
        let number = self.line_starts.partition_point(|&start| start <= at);
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        (number, self.line_starts[number - 1]..end)
    }

    pub fn column(&self, at: usize) -> usize {
        let before = self.text.get(self.line(at).1.start..at);
        before.map_or(0, |before| before.chars().count()) + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_the_byte_order_mark() {
        let text = Text::new("\u{feff}é = 1\r\nb = 2");
        let at = |part| text.as_str().find(part).unwrap();
        assert_eq!((text.line(at("1")).0, text.column(at("1"))), (1, 5));
        assert_eq!((text.line(at("2")).0, text.column(at("2"))), (2, 5));
    }
}
