//! As much of C as a file of macro calls needs. It depends on nothing but `std`.

mod branches;
mod constant;
mod directives;
mod error;
mod lexer;
mod limits;
mod macros;

use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use constant::Constant;
pub(crate) use directives::Directive;
use directives::Preprocessor;
pub use error::SyntaxError;
use lexer::{Kind, Source, Token};
use macros::{Expansion, Macros};

#[derive(Default)]
pub(crate) struct Calls {
    pub(crate) wanted: Vec<Call>,
    /// How many lines start with a call of each other macro.
    pub(crate) others: BTreeMap<String, usize>,
    /// Each `#include`, which is not followed.
    pub(crate) includes: Vec<Directive>,
}

pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) line: usize,
    pub(crate) arguments: Vec<Argument>,
    /// Whether an `#if` among its arguments leaves them in doubt.
    pub(crate) is_conditional: bool,
    /// The innermost condition around it that is undecided.
    pub(crate) undecided: Option<Rc<Directive>>,
}

pub(crate) struct Argument {
    /// As written, with one space for each gap.
    pub(crate) text: String,
    /// What it comes to, once `#define`d names are replaced.
    pub(crate) constant: Option<Constant>,
    /// The names that it joins with `|`, if it joins any.
    pub(crate) joined_names: Vec<String>,
    /// Why its value may not be the one that a C compiler finds.
    pub(crate) guess: Option<String>,
}

/// Finds the calls of `macros`. Each of `defines` is a name and its text, which overrides the
/// file's, or a name that is not defined where the file starts.
pub(crate) fn calls(
    text: &str,
    macros: &[&str],
    defines: &[(String, Option<String>)],
) -> Result<Calls, SyntaxError> {
    /// Twice what a registry can hold.
    const MAX_CALLS: usize = 1 << 17;
    const MAX_EXPANDED_BYTES: usize = 32 << 20;
    let source = Source::new(text);
    let mut tokens = Preprocessor::new(&source, Macros::new(macros, defines)?);
    let (mut calls, mut previous, mut expanded) = (Calls::default(), None::<Token<'_>>, 0);
    let mut depth = 0_usize;
    while let Some(token) = tokens.next()? {
        match token.text {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let Some(name) =
            previous.replace(token).filter(|it| it.kind == Kind::Word && token.text == "(")
        else {
            continue;
        };
        if macros.contains(&name.text) {
            let call = call(name, &source, &mut tokens)?;
            for Argument { constant, joined_names, guess, .. } in &call.arguments {
                expanded += constant.as_ref().and_then(Constant::text).map_or(0, str::len);
                expanded += joined_names.iter().chain(guess).map(String::len).sum::<usize>();
            }
            calls.wanted.push(call);
            depth -= 1;
        } else if name.starts_line && depth == 1 {
            *calls.others.entry(name.text.into()).or_default() += 1;
        }
        if calls.wanted.len() > MAX_CALLS || expanded > MAX_EXPANDED_BYTES {
            let limit =
                format!("{MAX_CALLS} calls, or {} MiB of their text", MAX_EXPANDED_BYTES >> 20);
            return Err(source.fault(name.at, &format!("this is over the limit of {limit}")));
        }
    }
    Ok(Calls { includes: tokens.includes, ..calls })
}

/// Reads from after the opening parenthesis. Only parentheses nest, as in C.
fn call<'a>(
    name: Token<'_>,
    source: &Source,
    tokens: &mut Preprocessor<'a>,
) -> Result<Call, SyntaxError> {
    /// What C promises that a macro may take.
    const MAX_ARGUMENTS: usize = 127;
    let fault = |why: &str| source.fault(name.at, &format!("the call of `{}` {why}", name.text));
    let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::<Token<'a>>::new(), 0_usize);
    let (conditionals, undecided) = (tokens.conditionals, tokens.undecided());
    loop {
        let token = tokens.next()?.ok_or_else(|| fault("has no closing `)`"))?;
        match token.text {
            "," | ")" if depth == 0 => {
                arguments.push(argument(&current, &tokens.macros));
                current.clear();
                if arguments.len() > MAX_ARGUMENTS {
                    return Err(fault(&format!("is over the limit of {MAX_ARGUMENTS} arguments")));
                }
                if token.text == ")" {
                    break;
                }
                continue;
            }
            "(" => depth += 1,
            ")" => depth -= 1,
            "\"" => {
                return Err(source.fault(token.at, "the string has no closing quote on its line"));
            }
            _ => {}
        }
        current.push(token);
    }
    let is_conditional = tokens.conditionals != conditionals;
    let line = source.line(name.at);
    Ok(Call { name: name.text.into(), line, arguments, is_conditional, undecided })
}

fn argument<'a>(tokens: &[Token<'a>], macros: &Macros<'a>) -> Argument {
    let text = lexer::spelling(tokens);
    let Some(Expansion { tokens: expanded, mut guess }) = macros.expand(tokens) else {
        return Argument { text, constant: None, joined_names: Vec::new(), guess: None };
    };
    if expanded.iter().any(|token| token.text.contains(char::REPLACEMENT_CHARACTER)) {
        guess = Some("U+FFFD stands in it for bytes that are not UTF-8".into());
    }
    let is_joined = expanded.iter().any(|token| token.text == "|");
    let joined_names = if is_joined { joined_names(tokens, macros) } else { Vec::new() };
    Argument { text, constant: constant::evaluate(&expanded), joined_names, guess }
}

/// The names in `A | (B | C)`. One that stands for a number says more than the number, so it stays.
///
/// The depth is bounded, since `tokens` could be expanded.
fn joined_names<'a>(tokens: &[Token<'a>], macros: &Macros<'a>) -> Vec<String> {
    let mut names = Vec::new();
    for mut part in tokens.split(|token| token.text == "|") {
        while let [Token { text: "(", .. }, rest @ ..] = part {
            part = rest;
        }
        let opened = part.iter().filter(|token| token.text == "(").count();
        while let [rest @ .., Token { text: ")", .. }] = part
            && rest.iter().filter(|token| token.text == ")").count() >= opened
        {
            part = rest;
        }
        if let [name] = part
            && let Some(text) = macros.text(name.text)
            && text.iter().all(|token| token.kind != Kind::Number)
        {
            names.extend(joined_names(text, macros));
        } else if let Some(Constant::String(name)) = constant::evaluate(part) {
            names.push(name);
        } else {
            names.push(lexer::spelling(part));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each call of `X` as its line and the text of its arguments.
    fn read(text: &str) -> Vec<String> {
        let calls = calls(text, &["X"], &[]).unwrap().wanted;
        let texts =
            |call: &Call| call.arguments.iter().map(|it| it.text.clone()).collect::<Vec<_>>();
        calls.iter().map(|call| format!("{}: {}", call.line, texts(call).join("|"))).collect()
    }

    fn constant(text: &str) -> Option<Constant> {
        let defines = [("GIVEN".to_owned(), Some("2 * 3".to_owned()))];
        calls(text, &["X"], &defines).unwrap().wanted.remove(0).arguments.remove(0).constant
    }

    #[test]
    fn comments_strings_and_directives_hide_calls() {
        let text =
            "// X(1)\n/* X(2)\n*/ \"X(3)\"\n#define X(a) \\\n X(4)\n#error don't\nX(5)\nXX(6) X;";
        assert_eq!(read(text), ["7: 5"]);
    }

    #[test]
    fn arguments_span_lines_and_nest() {
        let text = "X (a /* , */ b,\r\n  f(1, 2), ',', \"),//\", // c\r\n)\r\nX\\\r\n(z)";
        assert_eq!(read(text), ["1: a b|f(1, 2)|','|\"),//\"|", "4: z"]);
    }

    #[test]
    fn only_a_decided_condition_drops_a_branch() {
        let text = "#if 0\nX(a)\n#ifdef A\n#else\nX(b)\n#endif\n#elif B\nX(c)\n#else\nX(d)\n#endif\n\
                    # if 1\nX(e)\n#else\nX(f)\n#endif";
        assert_eq!(read(text), ["8: c", "10: d", "13: e"]);
        let split = calls("X(\n#if A\n1\n#else\n2\n#endif\n)", &["X"], &[]).unwrap();
        assert!(split.wanted[0].is_conditional);
    }

    #[test]
    fn defined_names_are_replaced() {
        let text = "#define GIVEN 1\n#define A (GIVEN + B)\n#define B 1\nX(A)";
        assert_eq!(constant(text), Some(Constant::Integer(7)));
        assert_eq!(constant("#define A 1\n#undef A\nX(A)"), Some(Constant::Word("A".into())));
        assert_eq!(constant("#define A A A\nX(A)"), None);
    }

    #[test]
    fn a_condition_is_decided_if_no_unknown_name_has_a_part_in_it() {
        let defines = [("TWO".to_owned(), Some("2".to_owned())), ("ABSENT".to_owned(), None)];
        for (condition, wanted) in [
            ("if (0)", "no"),
            ("if !(1 - 1) /* c */", "yes"),
            ("if TWO >= 2 && TWO < OWN", "yes"),
            ("if defined TWO && !defined(ABSENT)", "yes"),
            ("if ABSENT", "no"),
            ("if defined(UNKNOWN) && ABSENT", "no"),
            ("if __has_include(<a.h>) || TWO", "yes"),
            ("if 0xFFFFFFFF + 1 && 1 << 40 && -1 > 0u", "yes"),
            ("if INT_MAX > 32767", "yes"),
            ("ifdef TWO", "yes"),
            ("ifndef TWO", "no"),
            ("ifdef ABSENT", "no"),
            ("ifdef GONE", "no"),
            ("ifdef CALLED", "yes"),
            ("ifdef X", "yes"),
            ("if 0\n#elifdef OWN", "yes"),
            ("if 0\n#elifndef OWN", "no"),
            ("ifndef GUARD\n#define GUARD", "yes"),
            ("ifdef UNKNOWN", "yes no"),
            ("if TWO && UNKNOWN", "yes no"),
            ("if LONG_MAX > INT_MAX", "yes no"),
            ("if 1 +", "yes no"),
        ] {
            let text = format!(
                "#define OWN 3\n#define CALLED(a)\n#undef GONE\n#{condition}\nX(yes)\n#else\nX(no)\n#endif"
            );
            let calls = calls(&text, &["X"], &defines).unwrap().wanted;
            let read = Vec::from_iter(calls.iter().map(|call| call.arguments[0].text.as_str()));
            assert_eq!(read.join(" "), wanted, "{condition}");
            assert!(calls.iter().all(|it| it.undecided.is_some() == (read.len() == 2)));
        }
    }

    #[test]
    fn a_name_that_undecided_branches_leave_in_different_ways_is_a_guess() {
        for (text, value, is_guess) in [
            ("#define A 1\n#ifdef U\n#undef A\n#define A 2\n#endif\nX(A)", 1, true),
            ("#define A 1\n#ifdef U\n#undef A\n#endif\nX(A)", 1, true),
            ("#define A 1\n#if U\n#if V\n#define A 2\n#endif\n#endif\nX(A)", 1, true),
            ("#if U\n#define A 1\n#else\n#define A 2\n#endif\nX(A + 0)", 1, true),
            ("#if U\n#else\n#define A 2\n#endif\nX(A)", 2, true),
            ("#if U\n#define A 1\n#else\n#define A 1\n#endif\nX(A)", 1, false),
            ("#if U\n#define A 1\n#else\n#define A 2\nX(A)\n#endif", 2, false),
            ("#define A 1\n#if U\n#define A 2\n#else\nX(A)\n#endif", 1, false),
            ("#if U\n#define A 1\n#endif\n#undef A\n#define A 3\nX(A)", 3, false),
            ("#define A 1\n#ifndef A\n#define A 2\n#endif\nX(A)", 1, false),
            ("#if U\n#define A 1\n#endif\n#ifndef A\n#define A 2\n#endif\nX(A)", 1, true),
        ] {
            let argument = calls(text, &["X"], &[]).unwrap().wanted.remove(0).arguments.remove(0);
            assert_eq!(argument.constant, Some(Constant::Integer(value)), "{text}");
            assert_eq!(argument.guess.is_some_and(|it| it.contains("`A`")), is_guess, "{text}");
        }
    }

    #[test]
    fn the_limits_of_integers_have_their_values_and_types() {
        for (text, value) in [
            ("UINT_MAX + 1", 0),
            ("INT_MIN", i32::MIN.into()),
            ("UINT16_MAX + 1", 65536),
            ("INT_LEAST8_MIN", -128),
            ("LLONG_MIN", i64::MIN.into()),
            ("SIZE_MAX", u64::MAX.into()),
        ] {
            assert_eq!(constant(&format!("X({text})")), Some(Constant::Integer(value)), "{text}");
        }
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line() {
        assert_eq!(read("// a\rX(b)"), ["2: b"]);
    }

    #[test]
    fn each_limit_is_exact() {
        let is_read = |text: String| calls(&text, &["X"], &[]).is_ok();
        assert!(is_read("X()".repeat(1 << 17)) && !is_read("X()".repeat((1 << 17) + 1)));
        let with_commas = |commas| format!("X({})", ",".repeat(commas));
        assert!(is_read(with_commas(126)) && !is_read(with_commas(127)));
        let nested = |depth| "#if U\n".repeat(depth) + &"#endif\n".repeat(depth);
        assert!(is_read(nested(64)) && !is_read(nested(65)));
        let of_tokens = |tokens: usize| constant(&format!("X({}1)", "+ ".repeat(tokens - 1)));
        assert_eq!((of_tokens(256), of_tokens(257)), (Some(Constant::Integer(1)), None));
    }

    #[test]
    fn what_is_never_closed_is_refused_at_its_start() {
        let fault = |text| calls(text, &["X"], &[]).err().unwrap().to_string();
        assert_eq!(fault("\né X(a, (b)"), "line 2, column 3: the call of `X` has no closing `)`");
        assert_eq!(fault("a \\\n /* b"), "line 2, column 2: the comment has no closing `*/`");
        assert!(fault("X(\"a)\n").starts_with("line 1, column 3: the string"));
        assert!(fault("#if 0\nX(a)").starts_with("line 1, column 1: the `#if`"));
    }
}
