//! As much of C as a file of macro calls needs. It depends on nothing but `std`.

mod constant;
mod directives;
mod lexer;

use std::collections::BTreeMap;

pub(crate) use constant::Constant;
use directives::Preprocessor;
use lexer::{Kind, Source, Token};

#[derive(Default)]
pub(crate) struct Calls {
    pub(crate) wanted: Vec<Call>,
    /// How many lines start with a call of each other macro.
    pub(crate) others: BTreeMap<String, usize>,
    /// The lines with an `#include`, which is not followed.
    pub(crate) includes: Vec<usize>,
}

pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) line: usize,
    pub(crate) arguments: Vec<Argument>,
    /// Whether an `#if` among its arguments leaves them in doubt.
    pub(crate) is_conditional: bool,
}

pub(crate) struct Argument {
    /// As written, with one space for each gap.
    pub(crate) text: String,
    /// What it comes to, once `#define`d names are replaced.
    pub(crate) constant: Option<Constant>,
}

/// Finds the calls of `macros`. Each of `defines` is a name and its text, and overrides the file's.
pub(crate) fn calls(
    text: &str,
    macros: &[&str],
    defines: &[(String, String)],
) -> Result<Calls, String> {
    /// Twice what a registry can hold.
    const MAX_CALLS: usize = 1 << 17;
    const MAX_EXPANDED_BYTES: usize = 32 << 20;
    let source = Source::new(text);
    let mut tokens = Preprocessor::new(&source, defines)?;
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
            let constants = call.arguments.iter().flat_map(|argument| &argument.constant);
            expanded += constants.filter_map(Constant::text).map(str::len).sum::<usize>();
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
) -> Result<Call, String> {
    /// What C promises that a macro may take.
    const MAX_ARGUMENTS: usize = 127;
    let fault = |why: &str| source.fault(name.at, &format!("the call of `{}` {why}", name.text));
    let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::<Token<'a>>::new(), 0_usize);
    let conditionals = tokens.conditionals;
    loop {
        let token = tokens.next()?.ok_or_else(|| fault("has no closing `)`"))?;
        match token.text {
            "," | ")" if depth == 0 => {
                let constant = tokens.expand(&current).and_then(|it| constant::evaluate(&it));
                arguments.push(Argument { text: lexer::spelling(&current), constant });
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
    Ok(Call { name: name.text.into(), line: source.line(name.at), arguments, is_conditional })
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
        let defines = [("GIVEN".to_owned(), "2 * 3".to_owned())];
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
    fn only_a_literal_condition_drops_a_branch() {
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
        assert_eq!(constant("#if C\n#define A 1\n#else\n#define A 2\n#endif\nX(A + 0)"), None);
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
        let of_tokens = |tokens: usize| constant(&format!("X({}1)", "+ ".repeat(tokens - 1)));
        assert_eq!((of_tokens(256), of_tokens(257)), (Some(Constant::Integer(1)), None));
    }

    #[test]
    fn what_is_never_closed_is_refused_at_its_start() {
        let fault = |text| calls(text, &["X"], &[]).err().unwrap();
        assert_eq!(fault("\né X(a, (b)"), "line 2, column 3: the call of `X` has no closing `)`");
        assert_eq!(fault("a \\\n /* b"), "line 2, column 2: the comment has no closing `*/`");
        assert!(fault("X(\"a)\n").starts_with("line 1, column 3: the string"));
        assert!(fault("#if 0\nX(a)").starts_with("line 1, column 1: the `#if`"));
    }
}
