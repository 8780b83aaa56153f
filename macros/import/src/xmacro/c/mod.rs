//! As much of C as a file of macro calls needs. It depends on nothing but `std`.
//!
//! The `lexer` gives tokens. `directives` obeys `#if` and `#define`, and hands on the tokens that a
//! compiler would see. A call of a wanted macro among them is a row of the table. So is one in the
//! body of a `#define`, which `rows` follows to where it is used. `arguments` replaces the defined
//! names in each argument, and `constant` evaluates what is left by C's rules.
//!
//! The file is usually meant to be included, so a name that it doesn't define is unknown rather than
//! undefined. Whatever depends on such a name is marked as a guess, or has no value.

mod arguments;
mod branches;
mod comments;
mod constant;
mod directives;
mod error;
mod lexer;
mod limits;
mod macros;
mod pushed;
mod rows;

use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use self::arguments::Argument;
pub(crate) use self::constant::Constant;
pub(crate) use self::directives::Directive;
use self::directives::Preprocessor;
pub use self::error::SyntaxError;
use self::lexer::{Kind, Source, Token};
use self::macros::Macros;
use self::rows::Rows;

pub(crate) struct Calls {
    /// In the order in which they are written.
    pub(crate) wanted: Vec<Call>,
    /// How many calls each other macro has, at the start of a line or within a list.
    pub(crate) others: BTreeMap<String, usize>,
    /// For each macro that makes a wanted call out of its own arguments, its uses as written.
    pub(crate) unexpanded: BTreeMap<String, Vec<String>>,
    /// Each `#include`, which is not followed.
    pub(crate) includes: Vec<Directive>,
}

pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) line: usize,
    pub(crate) arguments: Vec<Argument>,
    /// The comment that follows it.
    pub(crate) comment: String,
    /// Whether an `#if` among its arguments leaves them in doubt.
    pub(crate) is_conditional: bool,
    /// Whether it is in a `#define` that was replaced or removed before anything used it.
    pub(crate) is_discarded: bool,
    /// The innermost condition around it that is undecided.
    pub(crate) undecided: Option<Rc<Directive>>,
}

/// Finds the calls of `macros`. Each of `defines` is a name and its text, which overrides the
/// file's, or a name that is not defined where the file starts.
pub(crate) fn calls(
    text: &str,
    macros: &[&str],
    defines: &[(String, Option<String>)],
) -> Result<Calls, SyntaxError> {
    let source = Source::new(text);
    let mut tokens =
        Preprocessor::new(&source, Macros::new(macros, defines)?, Rows::new(&source, macros));
    let (mut previous, mut depth) = (None::<Token<'_>>, 0_usize);
    while let Some(token) = tokens.next()? {
        match token.text {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ => tokens.use_name(token)?,
        }
        let Some(name) =
            previous.replace(token).filter(|it| it.kind == Kind::Word && token.text == "(")
        else {
            continue;
        };
        if let Some(called) = tokens.rows.wanted_as(name.text, &tokens.macros) {
            let (conditionals, undecided) = (tokens.conditionals, tokens.undecided());
            let list = argument_list(name, token, &source, &mut tokens)?;
            let mut call = tokens.rows.read(called, name, &list, &tokens.macros)?;
            (call.is_conditional, call.undecided) =
                (tokens.conditionals != conditionals, undecided);
            tokens.rows.add(name.at, call, true)?;
            depth -= 1;
        } else if name.starts_line && depth == 1 {
            tokens.rows.count_other(name.text);
        }
    }
    tokens.rows.finish(&tokens.macros, tokens.includes)
}

/// Reads from after the parenthesis `open` to its partner, and gives both with all between them.
fn argument_list<'a>(
    name: Token<'_>,
    open: Token<'a>,
    source: &Source,
    tokens: &mut Preprocessor<'a>,
) -> Result<Vec<Token<'a>>, SyntaxError> {
    let unclosed =
        || source.fault(name.at, &format!("the call of `{}` has no closing `)`", name.text));
    let (mut list, mut depth) = (vec![open], 1_usize);
    while depth > 0 {
        let token = tokens.next()?.ok_or_else(unclosed)?;
        match token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            "\"" => {
                return Err(source.fault(token.at, "the string has no closing quote on its line"));
            }
            _ => {}
        }
        list.push(token);
    }
    Ok(list)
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
    fn a_call_in_a_definition_is_read_once_where_it_is_written() {
        let text = "#define L X(a) \\\n X(b)\nX(c)\nL L\n#define M(X, p) X(d) X(p) X(e##p)\n\
                    #if 0\n#define N X(f)\n#endif\n#define V(...) X(__VA_ARGS__)";
        assert_eq!(read(text), ["1: a", "2: b", "3: c", "5: d"]);
        assert_eq!(
            read("#define L(F) F(a)\n#define M(G) L(G)\nM(X)\n#define Y X\nY(b)"),
            ["1: a", "5: b"]
        );
        assert_eq!(read("#define A A B X(a)\n#define B(x) B(x) A\nA B(1)"), ["1: a"]);
    }

    #[test]
    fn a_list_has_the_values_of_the_place_where_it_is_used() {
        for (text, value, is_guess) in [
            ("#define A 1\n#define L X(A)\n#undef A\n#define A 2\nL\n#undef A", 2, false),
            ("#define L X(A)\n#define M L\n#define A 1\nM\n#undef A\n#define A 2", 1, false),
            ("#define L X(A)\n#define A 1\nL\n#undef A\n#define A 2\nL", 1, true),
            ("#define L X(A)\n#define A 3", 3, false),
        ] {
            let argument = calls(text, &["X"], &[]).unwrap().wanted.remove(0).arguments.remove(0);
            assert_eq!(argument.constant, Some(Constant::Integer(value)), "{text}");
            assert_eq!(argument.guess.is_some(), is_guess, "{text}");
        }
    }

    #[test]
    fn pushes_nest_and_bring_back_that_a_name_was_undefined() {
        let [push, pop] = ["push", "pop"].map(|it| format!("#pragma {it}_macro(\"A\")\n"));
        let text = format!("#define A 1\n{push}#define A 2\n{push}#undef A\n{pop}{pop}{pop}X(A)");
        assert_eq!(constant(&text), Some(Constant::Integer(1)));
        let text = format!("#undef A\n{push}#define A 2\n{pop}#ifdef A\nX(a)\n#endif\nX(b)");
        assert_eq!(read(&text), ["8: b"]);
        let text = format!("#define A 1\n#if U\n{push}#endif\n#define A 2\n{pop}X(A)");
        assert!(calls(&text, &["X"], &[]).unwrap().wanted[0].arguments[0].guess.is_some());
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
