//! The value of an argument: strings that are joined, or integer arithmetic in C's types.

use super::lexer::{Kind, Token, spelling};

#[derive(Debug, PartialEq)]
pub(crate) enum Constant {
    /// Also `true`, `false`, `NULL` and `nullptr`.
    Integer(i128),
    String(String),
    /// A name that has no known value.
    Word(String),
}

impl Constant {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Word(text) => Some(text),
            Self::Integer(_) => None,
        }
    }
}

pub(super) fn evaluate(tokens: &[Token<'_>]) -> Option<Constant> {
    let mut inner = tokens;
    while let [Token { text: "(", .. }, middle @ .., Token { text: ")", .. }] = inner {
        inner = middle;
    }
    match inner {
        [_, ..] if inner.iter().all(|token| token.kind == Kind::String) => {
            let parts = inner.iter().map(|token| unquote(token.text));
            String::from_utf8(parts.collect::<Option<Vec<_>>>()?.concat())
                .ok()
                .map(Constant::String)
        }
        [word] if word.kind == Kind::Word && operand(word).is_none() => {
            Some(Constant::Word(spelling(inner)))
        }
        _ => {
            let mut rest = tokens;
            let Int { value, .. } = expression(&mut rest, 0)?;
            rest.is_empty().then_some(Constant::Integer(value))
        }
    }
}

/// The bytes of a string or character literal.
fn unquote(literal: &str) -> Option<Vec<u8>> {
    let (prefix, quoted) = literal.split_at(literal.find(['"', '\''])?);
    let mut rest = &quoted[1..quoted.len() - 1];
    if prefix.ends_with('R') {
        return Some(rest[rest.find('(')? + 1..rest.rfind(')')?].into());
    }
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let first = escape.chars().next()?;
        let (digits, radix, most) = match first {
            '0'..='7' => (escape, 8, 3),
            'x' => (&escape[1..], 16, usize::MAX),
            'u' => (&escape[1..], 16, 4),
            'U' => (&escape[1..], 16, 8),
            _ => {
                // An unknown escape stands for its character, as in every C compiler.
                let known = "abefnrtv".find(first).map(|at| b"\x07\x08\x1b\x0c\n\r\t\x0b"[at]);
                bytes.extend(known.map_or(first, char::from).to_string().bytes());
                rest = &escape[first.len_utf8()..];
                continue;
            }
        };
        let len = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let number = u32::from_str_radix(&digits[..len], radix).ok()?;
        if matches!(first, 'u' | 'U') || !matches!(prefix, "" | "u8") {
            bytes.extend(char::from_u32(number)?.to_string().bytes());
        } else {
            bytes.push(number.try_into().ok()?);
        }
        rest = &digits[len..];
    }
    bytes.extend(rest.bytes());
    Some(bytes)
}

#[derive(Clone, Copy)]
struct Int {
    value: i128,
    ty: CType,
}

/// In the order in which they win in arithmetic. `long` is taken to have 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CType {
    Int,
    Unsigned,
    Long,
    UnsignedLong,
}

impl CType {
    fn of(self, value: i128) -> Int {
        let value = match self {
            Self::Int => (value as i32).into(),
            Self::Unsigned => (value as u32).into(),
            Self::Long => (value as i64).into(),
            Self::UnsignedLong => (value as u64).into(),
        };
        Int { value, ty: self }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::Unsigned | Self::UnsignedLong)
    }
}

/// Binary operators, the loosest first.
const LEVELS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

/// Its depth is bounded by the few tokens that an argument may expand to.
fn expression(tokens: &mut &[Token<'_>], min_level: usize) -> Option<Int> {
    let mut left = unary(tokens)?;
    while let Some(operator) = tokens.first().map(|token| token.text)
        && let Some(level) = (min_level..LEVELS.len()).find(|&it| LEVELS[it].contains(&operator))
    {
        tokens.split_off_first();
        left = binary(left, operator, expression(tokens, level + 1)?)?;
    }
    Some(left)
}

fn binary(left: Int, operator: &str, right: Int) -> Option<Int> {
    if let "<<" | ">>" = operator {
        let bits = if left.ty >= CType::Long { 64 } else { 32 };
        let by = Some(right.value).filter(|by| (0..bits).contains(by))?;
        return Some(left.ty.of(if operator == "<<" {
            left.value << by
        } else {
            left.value >> by
        }));
    }
    let ty = left.ty.max(right.ty);
    let (left, right) = (ty.of(left.value).value, ty.of(right.value).value);
    let exact = match operator {
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    };
    // C gives signed overflow no value.
    Some(ty.of(exact)).filter(|result| ty.is_unsigned() || result.value == exact)
}

fn unary(tokens: &mut &[Token<'_>]) -> Option<Int> {
    let token = tokens.split_off_first()?;
    match token.text {
        "(" => expression(tokens, 0)
            .filter(|_| tokens.split_off_first().is_some_and(|it| it.text == ")")),
        "+" => unary(tokens),
        "-" => binary(CType::Int.of(0), "-", unary(tokens)?),
        "~" => unary(tokens).map(|int| int.ty.of(!int.value)),
        "!" => unary(tokens).map(|int| CType::Int.of((int.value == 0).into())),
        _ => operand(token),
    }
}

fn operand(token: &Token<'_>) -> Option<Int> {
    match (token.kind, token.text) {
        (Kind::Word, "true" | "TRUE") => Some(CType::Int.of(1)),
        (Kind::Word, "false" | "FALSE" | "NULL" | "nullptr") => Some(CType::Int.of(0)),
        (Kind::Character, text) => match unquote(text)?[..] {
            [byte] if byte.is_ascii() => Some(CType::Int.of(byte.into())),
            _ => None,
        },
        (Kind::Number, text) => number(&text.replace('\'', "").to_ascii_lowercase()),
        _ => None,
    }
}

/// A literal has the first type that its suffix allows and that holds it.
fn number(text: &str) -> Option<Int> {
    let (digits, suffix) = text.split_at(text.trim_end_matches(['u', 'l']).len());
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let is_allowed = |ty: &CType| match ty {
        CType::Int => suffix.is_empty(),
        CType::Unsigned => suffix == "u" || suffix.is_empty() && radix != 10,
        CType::Long => !suffix.contains('u'),
        CType::UnsignedLong => true,
    };
    let types = [CType::Int, CType::Unsigned, CType::Long, CType::UnsignedLong];
    types.into_iter().filter(is_allowed).map(|ty| ty.of(value)).find(|int| int.value == value)
}

#[cfg(test)]
mod tests {
    use super::super::lexer::Lexer;
    use super::*;

    fn value(text: &str) -> Option<Constant> {
        evaluate(&Lexer::new(text).collect::<Result<Vec<_>, _>>().unwrap())
    }

    #[test]
    fn integers_have_the_values_that_c_gives_them() {
        for (text, wanted) in [
            ("010 + 0x1F + 0b11 + 1'000UL", 1042),
            ("(1 << 4) | 1 + 2 * 3", 23),
            ("(10) - (4) - 3", 3),
            ("-7 / 2 + 'a' + !true", 94),
            ("~0u >> 1", 0x7FFF_FFFF),
            ("-1", -1),
            ("-0x80000000", 0x8000_0000),
            ("-2147483648", -0x8000_0000),
            ("~0ull", u64::MAX.into()),
        ] {
            assert_eq!(value(text), Some(Constant::Integer(wanted)), "{text}");
        }
    }

    #[test]
    fn what_c_leaves_open_has_no_value() {
        for text in [
            "",
            "1 / 0",
            "1 << 32",
            "2147483647 + 1",
            "1.5",
            "09",
            "1 2",
            "(1",
            "A + 1",
            "\"\\xff\"",
        ] {
            assert_eq!(value(text), None, "{text}");
        }
    }

    #[test]
    fn adjacent_strings_are_joined() {
        let text = r#"("a\t\"" /* c */ "\xc3" "\251\u00e9" L"\xe9" R"x(\n)")x")"#;
        assert_eq!(value(text), Some(Constant::String("a\t\"ééé\\n)\"".into())));
    }
}
