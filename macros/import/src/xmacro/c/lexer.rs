//! From text to the preprocessor's tokens.

use super::SyntaxError;

/// A file with its continued lines joined.
pub(super) struct Source {
    pub(super) text: String,
    /// Where each of the file's own lines starts.
    line_starts: Vec<usize>,
}

impl Source {
    pub(super) fn new(file: &str) -> Self {
        let (mut text, mut line_starts) = (String::with_capacity(file.len() + 1), Vec::new());
        for line in file.lines().flat_map(|line| line.split('\r')) {
            line_starts.push(text.len());
            match line.trim_end_matches([' ', '\t']).strip_suffix('\\') {
                Some(continued) => text += continued,
                None => text.extend([line, "\n"]),
            }
        }
        Self { text, line_starts }
    }

    pub(super) fn line(&self, at: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= at)
    }

    /// The column of byte `at` as an editor shows it, with a tab stop at every eighth.
    pub(super) fn shown_column(&self, at: usize) -> usize {
        let before = self.text[self.line_starts[self.line(at) - 1]..at].chars();
        before.fold(0, |column, c| if c == '\t' { column + 8 - column % 8 } else { column + 1 })
    }

    pub(super) fn fault(&self, at: usize, why: &str) -> SyntaxError {
        let line = self.line(at);
        let column = self.text[self.line_starts[line - 1]..at].chars().count() + 1;
        SyntaxError::InFile { line, column, why: why.into() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Number,
    String,
    Character,
    /// An operator, or a character that starts nothing, such as a lone quote.
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) starts_line: bool,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.at + self.text.len()
    }
}

/// The parentheses that `tokens` start with, and all that is between them.
pub(super) fn parenthesized<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => depth += 1,
            _ if depth == 0 => return None,
            ")" if depth == 1 => return Some(&tokens[..=at]),
            ")" => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The tokens of each argument within some parentheses. Only parentheses nest, as in C.
pub(super) fn arguments<'t, 'a>(list: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0_usize;
    list[1..list.len() - 1].split(move |token| {
        match token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
        token.text == "," && depth == 0
    })
}

/// The tokens' text, with one space wherever they don't touch.
pub(super) fn spelling(tokens: &[Token<'_>]) -> String {
    let (mut text, mut end) = (String::new(), None);
    for token in tokens {
        text.extend([if end.is_some_and(|end| end != token.at) { " " } else { "" }, token.text]);
        end = Some(token.end());
    }
    text
}

/// Its error is the start of something that never ends, and why.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// For `"` and `'`, the end of the last line on which one was not closed.
    unclosed_until: [usize; 2],
}

const LONG_OPERATORS: [&str; 8] = ["<<", ">>", "<=", ">=", "==", "!=", "&&", "||"];

pub(super) type Unclosed = (usize, &'static str);

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0, unclosed_until: [0; 2] }
    }

    /// Moves past spaces and comments, and tells whether a line ended among them.
    fn skip_blanks(&mut self) -> Result<bool, Unclosed> {
        let mut has_line_end = self.at == 0;
        loop {
            let rest = &self.text[self.at..];
            self.at += if rest.starts_with("//") {
                rest.find('\n').unwrap_or(rest.len())
            } else if let Some(comment) = rest.strip_prefix("/*") {
                comment.find("*/").ok_or((self.at, "the comment has no closing `*/`"))? + 4
            } else if let Some(space) = rest.chars().next().filter(|c| c.is_whitespace()) {
                has_line_end |= space == '\n';
                space.len_utf8()
            } else {
                return Ok(has_line_end);
            };
        }
    }

    fn token(&mut self) -> Result<Option<Token<'a>>, Unclosed> {
        let starts_line = self.skip_blanks()?;
        let (at, rest) = (self.at, &self.text[self.at..]);
        let Some(first) = rest.chars().next() else { return Ok(None) };
        let word = word_len(rest);
        let (kind, len) = match (&rest[..word], rest[word..].chars().next()) {
            ("R" | "LR" | "uR" | "UR" | "u8R", Some('"')) => {
                let len = raw_string_len(&rest[word..]);
                (Kind::String, word + len.ok_or((at, "the raw string has no end"))?)
            }
            ("" | "L" | "u" | "U" | "u8", Some(quote @ ('"' | '\''))) => {
                match self.quoted_len(at + word, quote) {
                    Some(len) if quote == '"' => (Kind::String, word + len),
                    Some(len) => (Kind::Character, word + len),
                    None => (Kind::Other, word.max(1)),
                }
            }
            _ if first.is_ascii_digit() => {
                let is_in_number = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '\'');
                (Kind::Number, rest.find(|c| !is_in_number(c)).unwrap_or(rest.len()))
            }
            ("", _) if LONG_OPERATORS.iter().any(|it| rest.starts_with(it)) => (Kind::Other, 2),
            ("", _) => (Kind::Other, first.len_utf8()),
            _ => (Kind::Word, word),
        };
        self.at += len;
        Ok(Some(Token { kind, text: &rest[..len], at, starts_line }))
    }

    /// The bytes from the `quote` at `at` to its partner on the same line.
    fn quoted_len(&mut self, at: usize, quote: char) -> Option<usize> {
        // Searching again from each later quote of the line would take quadratic time.
        let unclosed_until = &mut self.unclosed_until[usize::from(quote == '"')];
        if at < *unclosed_until {
            return None;
        }
        let mut is_escaped = true;
        let len = self.text[at..].find(|c| {
            let is_end = c == '\n' || c == quote && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        });
        let len = len.unwrap_or(self.text.len() - at);
        if self.text[at + len..].starts_with(quote) {
            return Some(len + 1);
        }
        *unclosed_until = at + len;
        None
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Result<Token<'a>, Unclosed>;

    fn next(&mut self) -> Option<Self::Item> {
        self.token().transpose()
    }
}

/// The bytes of the word that `text` starts with. A name of C++ such as `a::b` is one word.
fn word_len(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        match rest.strip_prefix("::") {
            Some(next) if next.starts_with(|c: char| c.is_alphabetic() || c == '_') => rest = next,
            _ => return text.len() - rest.len(),
        }
    }
}

/// Of `"delimiter(text)delimiter"`.
fn raw_string_len(rest: &str) -> Option<usize> {
    let open = rest.find('(')?;
    let close = format!("){}\"", &rest[1..open]);
    Some(open + rest[open..].find(&close)? + close.len())
}
