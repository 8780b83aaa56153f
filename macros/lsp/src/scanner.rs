//! The keys that lead to each word of a TOML text, which may be half typed.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// A key or a value.
pub(super) struct Word<'t> {
    /// The keys before it. Arrays add none.
    pub(super) path: Vec<&'t str>,
    pub(super) is_key: bool,
    pub(super) is_quoted: bool,
    /// Less any quotes.
    pub(super) span: Range<usize>,
}

#[derive(Default)]
struct Scanner<'t> {
    path: Vec<&'t str>,
    /// How much of the path the last header gave.
    header_len: usize,
    is_in_header: bool,
    is_in_value: bool,
    /// For each open bracket: whether it is a table's, and the length of the path there.
    open: Vec<(bool, usize)>,
}

/// Calls `visit` with each word. It gives the word that the text ends in, which may be empty,
/// unless no word can be typed there.
pub(super) fn scan<'t>(text: &'t str, mut visit: impl FnMut(&Word<'t>)) -> Option<Word<'t>> {
    // No key of the format is nested this deep.
    const MAX_KEYS: usize = 16;
    let (mut scanner, mut last) = (Scanner::default(), None);
    let empty = |scanner: &Scanner<'t>| scanner.word(false, text.len()..text.len());
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        let quote = match token.kind() {
            TokenKind::Eof => return last.unwrap_or_else(|| Some(empty(&scanner))),
            TokenKind::Atom => "",
            TokenKind::BasicString | TokenKind::LiteralString => &text[span.start..][..1],
            TokenKind::MlBasicString | TokenKind::MlLiteralString => &text[span.start..][..3],
            kind => {
                scanner.punctuation(kind);
                last = (kind == TokenKind::Comment).then_some(None);
                continue;
            }
        };
        let rest = &text[span.start + quote.len()..span.end];
        let is_escaped = |inner: &str| {
            quote == "\"" && (inner.len() - inner.trim_end_matches('\\').len()) % 2 == 1
        };
        let closed =
            rest.strip_suffix(quote).filter(|inner| !quote.is_empty() && !is_escaped(inner));
        let start = span.start + quote.len();
        let word = scanner.word(!quote.is_empty(), start..start + closed.unwrap_or(rest).len());
        visit(&word);
        if word.is_key && scanner.path.len() < MAX_KEYS {
            scanner.path.push(&text[word.span.clone()]);
        }
        last = Some(closed.is_none().then_some(word));
    }
    None
}

impl<'t> Scanner<'t> {
    fn word(&self, is_quoted: bool, span: Range<usize>) -> Word<'t> {
        Word { path: self.path.clone(), is_key: !self.is_in_value, is_quoted, span }
    }

    fn punctuation(&mut self, kind: TokenKind) {
        match kind {
            TokenKind::Equals => self.is_in_value = true,
            TokenKind::LeftSquareBracket if !self.is_in_value && self.open.is_empty() => {
                (self.path, self.is_in_header) = (Vec::new(), true);
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                self.open.push((kind == TokenKind::LeftCurlyBracket, self.path.len()));
                self.start_item();
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                if let Some((_, len)) = self.open.pop() {
                    self.path.truncate(len);
                    self.is_in_value = true;
                }
            }
            TokenKind::Newline if self.is_in_header => {
                (self.header_len, self.is_in_header, self.is_in_value) =
                    (self.path.len(), false, false)
            }
            TokenKind::Comma | TokenKind::Newline => self.start_item(),
            _ => {}
        }
    }

    fn start_item(&mut self) {
        let (is_table, len) = self.open.last().copied().unwrap_or((true, self.header_len));
        self.path.truncate(len);
        self.is_in_value = !is_table;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(text: &str) -> Option<(String, bool, &str)> {
        scan(text, |_| {}).map(|word| (word.path.join("/"), word.is_key, &text[word.span]))
    }

    #[test]
    fn the_end_of_a_text_has_its_path() {
        assert_eq!(end("[a.'b.c']\nd = 1\ne"), Some(("a/b.c".into(), true, "e")));
        assert_eq!(
            end("[a]\nb = [\n{ c = 1 },\n{ d.e = \"x \\\""),
            Some(("a/b/d/e".into(), false, "x \\\""))
        );
        assert_eq!(end("a = { b = [1], "), Some(("a".into(), true, "")));
        assert_eq!(end("x = 1\n[[a."), Some(("a".into(), true, "")));
        assert_eq!(end("a = 'b'"), None);
        assert_eq!(end("a = 1 # b"), None);
    }
}
