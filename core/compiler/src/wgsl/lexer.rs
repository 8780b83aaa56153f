//! WGSL's tokens. It also decides which `<` and `>` are the brackets of a template list.

use rustc_hash::FxHashMap;

use super::ast::{Operator, Symbol};
use super::{Outcome, invalid};
use crate::Span;
use crate::diagnostic::BYTE_ORDER_MARK;

/// The most statements and declarations, which are counted by their `;` or `}`.
const MAX_STATEMENTS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name(Symbol),
    Keyword(Keyword),
    Number,
    /// Text in double quotes, which only `@attr` takes.
    Text,
    Operator(Operator),
    /// `=`, or one such as `+=`.
    Assign(Option<Operator>),
    TemplateStart,
    TemplateEnd,
    Arrow,
    /// Any other character that stands alone.
    Sign(u8),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Alias,
    Break,
    Case,
    Const,
    ConstAssert,
    Continue,
    Continuing,
    Default,
    Diagnostic,
    Discard,
    Else,
    Enable,
    False,
    Fn,
    For,
    If,
    Let,
    Loop,
    Override,
    Requires,
    Return,
    Struct,
    Switch,
    True,
    Var,
    While,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

fn keyword(word: &str) -> Option<Keyword> {
    use Keyword::*;
    Some(match word {
        "alias" => Alias,
        "break" => Break,
        "case" => Case,
        "const" => Const,
        "const_assert" => ConstAssert,
        "continue" => Continue,
        "continuing" => Continuing,
        "default" => Default,
        "diagnostic" => Diagnostic,
        "discard" => Discard,
        "else" => Else,
        "enable" => Enable,
        "false" => False,
        "fn" => Fn,
        "for" => For,
        "if" => If,
        "let" => Let,
        "loop" => Loop,
        "override" => Override,
        "requires" => Requires,
        "return" => Return,
        "struct" => Struct,
        "switch" => Switch,
        "true" => True,
        "var" => Var,
        "while" => While,
        _ => return None,
    })
}

/// The words that WGSL keeps for later, in order.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "NULL", "Self", "abstract", "active", "alignas", "alignof", "as", "asm", "asm_fragment",
    "async", "attribute", "auto", "await", "become", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment",
    "concept", "const_cast", "consteval", "constexpr", "constinit", "crate", "debugger", "decltype",
    "delete", "demote", "demote_to_helper", "do", "dynamic_cast", "enum", "explicit", "export",
    "extends", "extern", "external", "fallthrough", "filter", "final", "finally", "friend", "from",
    "fxgroup", "get", "goto", "groupshared", "highp", "impl", "implements", "import", "inline",
    "instanceof", "interface", "layout", "lowp", "macro", "macro_rules", "match", "mediump", "meta",
    "mod", "module", "move", "mut", "mutable", "namespace", "new", "nil", "noexcept", "noinline",
    "nointerpolation", "non_coherent", "noncoherent", "noperspective", "null", "nullptr", "of",
    "operator", "package", "packoffset", "partition", "pass", "patch", "pixelfragment", "precise",
    "precision", "premerge", "priv", "protected", "pub", "public", "readonly", "ref", "regardless",
    "register", "reinterpret_cast", "require", "resource", "restrict", "self", "set", "shared",
    "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std", "subroutine",
    "super", "target", "template", "this", "thread_local", "throw", "trait", "try", "type",
    "typedef", "typeid", "typename", "typeof", "union", "unless", "unorm", "unsafe", "unsized",
    "use", "using", "varying", "virtual", "volatile", "wgsl", "where", "with", "writeonly", "yield",
];

pub(super) fn is_reserved(word: &str) -> bool {
    word.starts_with("__") || RESERVED.binary_search(&word).is_ok()
}

struct Lexer<'s> {
    source: &'s str,
    at: usize,
    tokens: Vec<Token>,
    words: FxHashMap<&'s str, Kind>,
    symbols: Vec<&'s str>,
    /// Each `<` that may yet start a template list, and the brackets that were open there.
    pending: Vec<(usize, u32)>,
    brackets: u32,
}

/// The tokens, of which the last is [`Kind::End`], and the text of each symbol.
pub(super) fn tokens(source: &str) -> Outcome<(Vec<Token>, Vec<&str>)> {
    let mut lexer = Lexer {
        source,
        at: source.len() - source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source).len(),
        tokens: Vec::with_capacity((source.len() / 3).min(1 << 20)),
        words: FxHashMap::with_capacity_and_hasher(56, Default::default()),
        symbols: Vec::with_capacity(48),
        pending: Vec::new(),
        brackets: 0,
    };
    let mut statements = 0;
    loop {
        lexer.skip_blank()?;
        let start = lexer.at;
        let kind = lexer.next()?;
        let span = Span::from(start..lexer.at);
        lexer.track_templates(kind);
        lexer.tokens.push(Token { kind, span });
        statements += usize::from(matches!(kind, Kind::Sign(b';' | b'}')));
        if statements > MAX_STATEMENTS {
            return invalid(
                span,
                format!("there are more statements than the limit of {MAX_STATEMENTS}"),
            );
        } else if kind == Kind::End {
            return Ok((lexer.tokens, lexer.symbols));
        }
    }
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

impl<'s> Lexer<'s> {
    fn rest(&self) -> &'s [u8] {
        &self.source.as_bytes()[self.at..]
    }

    fn skip_blank(&mut self) -> Outcome {
        loop {
            // Indentation is much of a source, so it has a loop of its own.
            self.at += self.rest().iter().take_while(|&&byte| byte == b' ').count();
            self.at += match self.rest() {
                [b'\t'..=b'\r', ..] => 1,
                [b'/', b'/', ..] => {
                    self.source[self.at..].find(is_line_end).unwrap_or(self.rest().len())
                }
                [b'/', b'*', ..] => self.block_comment()?,
                // U+0085; and U+200E, U+200F, U+2028 and U+2029.
                [0xc2, 0x85, ..] => 2,
                [0xe2, 0x80, 0x8e | 0x8f | 0xa8 | 0xa9, ..] => 3,
                _ => return Ok(()),
            };
        }
    }

    fn block_comment(&self) -> Outcome<usize> {
        let mut len = 2;
        let mut depth = 1;
        while depth > 0 {
            (len, depth) = match self.rest()[len..] {
                [b'/', b'*', ..] => (len + 2, depth + 1),
                [b'*', b'/', ..] => (len + 2, depth - 1),
                [_, ..] => (len + 1, depth),
                [] => return invalid((self.at..self.at + 2).into(), "this comment has no `*/`"),
            };
        }
        Ok(len)
    }

    fn next(&mut self) -> Outcome<Kind> {
        use Operator::*;
        let (kind, len) = match *self.rest() {
            [] => (Kind::End, 0),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => return self.word(),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, self.number_len()),
            [b'>', ..] if self.pending.last().is_some_and(|&(_, open)| open == self.brackets) => {
                (Kind::TemplateEnd, 1)
            }
            [b'-', b'>', ..] => (Kind::Arrow, 2),
            [b'&', b'&', ..] => (Kind::Operator(LogicalAnd), 2),
            [b'|', b'|', ..] => (Kind::Operator(LogicalOr), 2),
            [b'=', b'=', ..] => (Kind::Operator(Equal), 2),
            [b'!', b'=', ..] => (Kind::Operator(NotEqual), 2),
            [b'<', b'=', ..] => (Kind::Operator(LessOrEqual), 2),
            [b'>', b'=', ..] => (Kind::Operator(GreaterOrEqual), 2),
            [b'<', b'<', ..] => self.assignable(ShiftLeft, 2),
            [b'>', b'>', ..] => self.assignable(ShiftRight, 2),
            [b'<', ..] => (Kind::Operator(Less), 1),
            [b'>', ..] => (Kind::Operator(Greater), 1),
            [b'=', ..] => (Kind::Assign(None), 1),
            [b'+', ..] => self.assignable(Add, 1),
            [b'-', ..] => self.assignable(Subtract, 1),
            [b'*', ..] => self.assignable(Multiply, 1),
            [b'/', ..] => self.assignable(Divide, 1),
            [b'%', ..] => self.assignable(Remainder, 1),
            [b'&', ..] => self.assignable(And, 1),
            [b'|', ..] => self.assignable(Or, 1),
            [b'^', ..] => self.assignable(Xor, 1),
            [
                sign @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b':' | b'.' | b'@'
                | b'!' | b'~'),
                ..,
            ] => (Kind::Sign(sign), 1),
            [b'"', ..] => match self.text_len() {
                Some(len) => (Kind::Text, len),
                None => return self.stray(),
            },
            _ => return self.stray(),
        };
        self.at += len;
        Ok(kind)
    }

    fn assignable(&self, operator: Operator, len: usize) -> (Kind, usize) {
        if self.rest().get(len) == Some(&b'=') {
            (Kind::Assign(Some(operator)), len + 1)
        } else {
            (Kind::Operator(operator), len)
        }
    }

    /// With both its quotes, if it ends on its line.
    fn text_len(&self) -> Option<usize> {
        let mut bytes =
            self.rest().iter().enumerate().skip(1).take_while(|(_, byte)| **byte != b'\n');
        loop {
            match bytes.next()? {
                (at, b'"') => return Some(at + 1),
                (_, b'\\') => _ = bytes.next(),
                _ => {}
            }
        }
    }

    fn stray(&self) -> Outcome<Kind> {
        let c = self.source[self.at..].chars().next().unwrap_or_default();
        invalid(
            (self.at..self.at + c.len_utf8()).into(),
            format!("WGSL has no use for the character {c:?}"),
        )
    }

    fn word(&mut self) -> Outcome<Kind> {
        let rest = &self.source[self.at..];
        let mut len =
            rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        if self.rest().get(len).is_some_and(|byte| !byte.is_ascii()) {
            if len == 0 && !rest.starts_with(unicode_ident::is_xid_start) {
                return self.stray();
            }
            len = rest.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len());
        }
        let word = &rest[..len];
        self.at += len;
        Ok(*self.words.entry(word).or_insert_with(|| match keyword(word) {
            Some(keyword) => Kind::Keyword(keyword),
            None if word == "_" => Kind::Sign(b'_'),
            None => {
                self.symbols.push(word);
                Kind::Name(Symbol(self.symbols.len() as u32 - 1))
            }
        }))
    }

    /// It takes in all that could belong to a number, which `literals` then judges.
    fn number_len(&self) -> usize {
        let rest = self.rest();
        let exponent = if matches!(rest, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
        let mut len = 1;
        while rest.get(len).is_some_and(|&byte| {
            byte.is_ascii_alphanumeric()
                || byte == b'.'
                || (matches!(byte, b'+' | b'-') && rest[len - 1].to_ascii_lowercase() == exponent)
        }) {
            len += 1;
        }
        len
    }

    /// The specification's template list discovery, for the token that is about to be added.
    fn track_templates(&mut self, kind: Kind) {
        match kind {
            Kind::Operator(Operator::Less) => {
                if let Some(Token { kind: Kind::Name(_) | Kind::Keyword(Keyword::Var), .. }) =
                    self.tokens.last()
                {
                    self.pending.push((self.tokens.len(), self.brackets));
                }
            }
            Kind::TemplateEnd => {
                if let Some((start, _)) = self.pending.pop() {
                    self.tokens[start].kind = Kind::TemplateStart;
                }
            }
            Kind::Sign(b'(' | b'[') => self.brackets += 1,
            Kind::Sign(b')' | b']')
            | Kind::Operator(Operator::LogicalAnd | Operator::LogicalOr) => {
                while self.pending.pop_if(|(_, open)| *open >= self.brackets).is_some() {}
                self.brackets = self.brackets.saturating_sub(matches!(kind, Kind::Sign(_)).into());
            }
            Kind::Assign(_) | Kind::Sign(b';' | b'{' | b':') => {
                self.pending.clear();
                self.brackets = 0;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn templates(source: &str) -> String {
        let tokens = tokens(source).ok().unwrap().0;
        let bracket = |token: &Token| match token.kind {
            Kind::TemplateStart => Some('<'),
            Kind::TemplateEnd => Some('>'),
            _ => None,
        };
        tokens.iter().filter_map(bracket).collect()
    }

    #[test]
    fn template_lists_are_told_from_comparisons() {
        assert_eq!(templates("var x: array<vec2<f32>>= y;"), "<<>>");
        assert_eq!(templates("array<i32, select(1, 2, a > b)>"), "<>");
        assert_eq!(templates("a < b || c > d; f(a < b) > c; a < b; c > d; a << b > c"), "");
    }

    #[test]
    fn the_reserved_words_are_in_order() {
        assert!(RESERVED.is_sorted());
    }
}
