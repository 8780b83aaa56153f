//! The value of an argument or a condition: strings that are joined, or arithmetic in C's types.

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
        [word] if word.kind == Kind::Word && operand(word, CType::Int).is_none() => {
            Some(Constant::Word(spelling(inner)))
        }
        _ => Parser { tokens, narrowest: CType::Int }.all().map(Constant::Integer),
    }
}

/// The names that an expression needs values for. One that is malformed has none, since no value
/// would mend it.
pub(super) fn unknown_names(tokens: &[Token<'_>]) -> Vec<String> {
    const TYPES: [&str; 7] = ["bool", "char", "int", "long", "short", "signed", "unsigned"];
    let mut parser = Parser { tokens, narrowest: CType::Int };
    if !matches!(parser.conditional(), Ok(None)) || !parser.tokens.is_empty() {
        return Vec::new();
    }
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
        // A call has no value that could be given, and `(int) -1` is a cast and no subtraction.
        let is_called = tokens.get(at + 1).is_some_and(|next| next.text == "(");
        if is_called || TYPES.contains(&token.text) || token.text.ends_with("_t") {
            return Vec::new();
        }
        if operand(token, CType::Int).is_none() && !names.iter().any(|name| name == token.text) {
            names.push(token.text.to_owned());
        }
    }
    names
}

/// Whether the condition of an `#if` holds, unless that depends on a name that is left in it.
pub(super) fn holds(tokens: &[Token<'_>]) -> Option<bool> {
    Parser { tokens, narrowest: CType::Long }.all().map(|value| value != 0)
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
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Its depth is bounded by the few tokens that an argument may expand to.
struct Parser<'t, 'a> {
    tokens: &'t [Token<'a>],
    /// The preprocessor computes in 64 bits.
    narrowest: CType,
}

struct Malformed;

/// A part may be well formed and have no known value, and `0 && PART` still has one.
type Parsed = Result<Option<Int>, Malformed>;

impl Parser<'_, '_> {
    fn all(mut self) -> Option<i128> {
        let int = self.conditional().ok()??;
        self.tokens.is_empty().then_some(int.value)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.tokens.first().is_some_and(|token| token.text == text);
        if is_next {
            self.tokens.split_off_first();
        }
        is_next
    }

    fn expect(&mut self, text: &str) -> Result<(), Malformed> {
        if self.eat(text) { Ok(()) } else { Err(Malformed) }
    }

    fn truth(&self, holds: bool) -> Int {
        self.narrowest.of(holds.into())
    }

    fn conditional(&mut self) -> Parsed {
        let condition = self.operators(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.conditional()?;
        self.expect(":")?;
        let otherwise = self.conditional()?;
        // The arm that is not chosen still has a part in the type.
        let (Some(condition), Some(then), Some(otherwise)) = (condition, then, otherwise) else {
            return Ok(None);
        };
        let chosen = if condition.value != 0 { then } else { otherwise };
        Ok(Some(then.ty.max(otherwise.ty).of(chosen.value)))
    }

    fn operators(&mut self, min_level: usize) -> Parsed {
        let mut left = self.unary()?;
        while let Some(operator) = self.tokens.first().map(|token| token.text)
            && let Some(level) =
                (min_level..LEVELS.len()).find(|&it| LEVELS[it].contains(&operator))
        {
            self.tokens.split_off_first();
            let right = self.operators(level + 1)?;
            left = self.apply(left, operator, right);
        }
        Ok(left)
    }

    fn apply(&self, left: Option<Int>, operator: &str, right: Option<Int>) -> Option<Int> {
        if let "&&" | "||" = operator {
            let decisive = operator == "||";
            if [left, right].iter().flatten().any(|int| (int.value != 0) == decisive) {
                return Some(self.truth(decisive));
            }
            return left.and(right).map(|_| self.truth(!decisive));
        }
        let (left, right) = (left?, right?);
        let ty = left.ty.max(right.ty);
        let order = ty.of(left.value).value.cmp(&ty.of(right.value).value);
        Some(self.truth(match operator {
            "==" => order.is_eq(),
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            _ => return arithmetic(left, operator, right),
        }))
    }

    fn unary(&mut self) -> Parsed {
        let token = self.tokens.split_off_first().ok_or(Malformed)?;
        Ok(match token.text {
            "(" => {
                let inner = self.conditional()?;
                self.expect(")")?;
                inner
            }
            "+" => self.unary()?,
            "-" => self.unary()?.and_then(|int| arithmetic(CType::Int.of(0), "-", int)),
            "~" => self.unary()?.map(|int| int.ty.of(!int.value)),
            "!" => self.unary()?.map(|int| self.truth(int.value == 0)),
            _ if token.kind == Kind::Other => return Err(Malformed),
            _ if token.kind == Kind::Word && self.eat("(") => {
                self.skip_arguments()?;
                None
            }
            _ => operand(token, self.narrowest),
        })
    }

    fn skip_arguments(&mut self) -> Result<(), Malformed> {
        let mut depth = 1;
        while depth > 0 {
            match self.tokens.split_off_first().ok_or(Malformed)?.text {
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}

fn arithmetic(left: Int, operator: &str, right: Int) -> Option<Int> {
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

fn operand(token: &Token<'_>, narrowest: CType) -> Option<Int> {
    match (token.kind, token.text) {
        (Kind::Word, "true" | "TRUE") => Some(narrowest.of(1)),
        (Kind::Word, "false" | "FALSE" | "NULL" | "nullptr") => Some(narrowest.of(0)),
        (Kind::Character, text) => match unquote(text)?[..] {
            [byte] if byte.is_ascii() => Some(narrowest.of(byte.into())),
            _ => None,
        },
        (Kind::Number, text) => number(&text.replace('\'', "").to_ascii_lowercase(), narrowest),
        _ => None,
    }
}

/// A literal has the first type that its suffix allows and that holds it.
fn number(text: &str, narrowest: CType) -> Option<Int> {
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
    let types = types.into_iter().filter(|&ty| ty >= narrowest);
    types.filter(is_allowed).map(|ty| ty.of(value)).find(|int| int.value == value)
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
            ("(2 > 1) + (1 >= 2) + (-1 < 0u) + (1 != 2 == 1)", 2),
            ("1 || 0 && 0 ? -1 : 0u", 0xFFFF_FFFF),
            ("0 && UNKNOWN(1, (2))", 0),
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
            "1 && A",
            "(int) 1 || 1",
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
