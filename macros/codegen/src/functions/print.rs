//! Printing terms as functions of Rust or of C++.
//!
//! The two languages write nearly every expression alike, since each reads through a frame `s` with
//! the same methods. A number is *narrow*, and is held in 64 bits, if its range proves that enough.
//! Narrow arithmetic uses the language's own operators. Any other is *wide*: it calls a function of
//! 128-bit integers, whose body comes from the table of operators, and which may be undefined.

use std::collections::{BTreeMap, BTreeSet};

use attrium_engine::tables::{Tables, root};

use super::{Address, Encoding, Statement, Term, TermKind, TermTy};
use crate::operators::{Code, Operator, Signature, Syntax};

/// Compilers limit the nesting of brackets, so a part that lies this deep gets its own function.
const MAX_DEPTH: usize = 48;

/// A subset that spans more words than this is counted by a loop.
const MAX_MASKS: usize = 8;

/// In Rust, the frame of a function that both batches and switches may call.
const ANY_FRAME: &str = "Frame<'_, impl Operands>";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Rust,
    Cpp,
}

/// What the function of an expression returns. A number is wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    Bool,
    Number,
    Text,
}

impl ResultKind {
    pub(super) fn of(term: &Term) -> Self {
        match term.ty {
            TermTy::Bool => Self::Bool,
            TermTy::Number(_) => Self::Number,
            TermTy::Text => Self::Text,
        }
    }
}

/// The function that gives a bit for each of `calls` that is false.
pub(super) fn mask(
    position: usize,
    calls: impl Iterator<Item = String>,
    language: Language,
) -> String {
    let bits = calls.enumerate().map(|(bit, call)| format!("s.fails({bit}, {call})"));
    let body = Vec::from_iter(bits).join(" | ");
    match language {
        Language::Rust => format!("fn m{position}(s: &Frame<'_>) -> u64 {{ {body} }}\n"),
        Language::Cpp => {
            format!("inline std::uint64_t m{position}(Frame& s) {{ return {body}; }}\n")
        }
    }
}

/// The wide form of an operator.
fn operator_function(operator: Operator, language: Language) -> String {
    let name = function_name(operator);
    let is_unary = matches!(operator.syntax(), Syntax::Prefix | Syntax::UnaryMethod);
    match (language, operator.code()) {
        (Language::Rust, _) => {
            let (b, body) = (if is_unary { "" } else { ", b: i128" }, operator.rust_body());
            format!("fn {name}(s: &{ANY_FRAME}, a: i128{b}) -> i128 {{ s.defined({body}) }}\n")
        }
        (Language::Cpp, Code::NativeOr(body) | Code::Function(body)) => {
            let b = if is_unary { "" } else { ", Integer b" };
            format!(
                "inline Integer {name}([[maybe_unused]] Frame& s, Integer a{b}) {{ return {body}; }}\n"
            )
        }
        (Language::Cpp, Code::Native) => unreachable!("a native operator is never called"),
    }
}

/// What to call the frame that `body` reads through. Only a literal doesn't mention it.
fn frame_name(body: &str) -> &'static str {
    if body.contains("s.") || body.contains("(s") { "s" } else { "_s" }
}

fn function_name(operator: Operator) -> String {
    format!("wide_{}", crate::ident::module(&format!("{operator:?}")))
}

/// The range is symmetric, so that no narrow negation or division overflows.
fn is_narrow(term: &Term) -> bool {
    let (range, most) = (term.range(), i128::from(i64::MAX));
    *range.start() >= -most && *range.end() <= most
}

/// An expression, and what it needs to stand beside an operator.
struct Printed {
    text: String,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A call or a literal, which needs no parentheses.
    Atom,
    /// An infix operator of this precedence, which needs none to the left of another such.
    Chain(u8),
    Other,
}

fn atom(text: String) -> Printed {
    Printed { text, form: Form::Atom }
}

impl Printed {
    fn operand(self) -> String {
        if self.form == Form::Atom { self.text } else { format!("({})", self.text) }
    }
}

pub(super) struct Printer<'t> {
    language: Language,
    /// These know the members of each subset.
    tables: &'t Tables,
    out: String,
    /// How many deep parts have been given a function.
    parts: usize,
    /// The operators whose wide form is needed.
    called: BTreeSet<Operator>,
}

impl<'t> Printer<'t> {
    pub(super) fn new(language: Language, tables: &'t Tables) -> Self {
        Self { language, tables, out: String::new(), parts: 0, called: BTreeSet::new() }
    }

    /// All that was printed, after the functions of the operators that it calls.
    pub(super) fn finish(self) -> String {
        let operators = self.called.iter().map(|&it| operator_function(it, self.language));
        operators.collect::<String>() + &self.out
    }

    /// In Rust, the function that evaluates any one of `terms`.
    pub(super) fn switch(&mut self, position: usize, terms: &[Term]) {
        let mut arms = String::new();
        for (at, term) in terms.iter().enumerate() {
            let pattern = if at + 1 == terms.len() { "_".into() } else { at.to_string() };
            arms += &format!("    {pattern} => {}.into(),\n", self.term(term, 0).operand());
        }
        let head = format!("fn f{position}<'a>({}: &'a Frame<'_>, at: u32)", frame_name(&arms));
        self.out += &format!("{head} -> Operand<'a> {{ match at {{\n{arms}}} }}\n");
    }

    pub(super) fn batch(&mut self, position: usize, statements: &[Statement], terms: &[Term]) {
        let (mut body, mut whens) = (String::new(), BTreeSet::new());
        for &statement in statements {
            match statement {
                Statement::Formula { term, at, width, given } => {
                    body += &self.formula(&terms[term as usize], at, width, given);
                }
                Statement::Copy { from: Address { scope, bit }, at, width } => {
                    body +=
                        &format!("    s.put({at}, {width}, s.field({scope}, {bit}, {width}));\n");
                }
                Statement::Force { when, at, width, value } => {
                    // All that a `when` reads comes before the first attribute that it forces.
                    if whens.insert(when) {
                        let holds = self.term(&terms[when as usize], 0).text;
                        let binding =
                            if self.language == Language::Cpp { "const bool" } else { "let" };
                        body += &format!("    {binding} w{when} = {holds};\n");
                    }
                    let bits = self.bits(self.tables.row(root::FORCED_VALUES, value as usize));
                    body += &format!("    s.put_if(w{when}, {at}, {width}, {bits});\n");
                }
            }
        }
        self.out += &match self.language {
            Language::Rust => format!("fn b{position}(s: &mut Update<'_>) {{\n{body}}}\n"),
            Language::Cpp => format!("inline void b{position}(Update& s) {{\n{body}}}\n"),
        };
    }

    /// The statement that writes the result of a formula.
    fn formula(&mut self, term: &Term, at: u32, width: u32, given: Option<u32>) -> String {
        let (unless, given) =
            given.map_or(("", String::new()), |it| ("_unless", format!("{it}, ")));
        let result = self.term(term, 0).text;
        match term.ty {
            TermTy::Bool => format!("    s.put_bit{unless}({given}{at}, {result});\n"),
            _ if is_narrow(term) => format!("    s.put{unless}({given}{at}, {width}, {result});\n"),
            _ => format!("    s.put{unless}({given}{at}, {width}, s.narrow({result}));\n"),
        }
    }

    pub(super) fn define(&mut self, name: &str, term: &Term) {
        let body = self.wide(term, 0).text;
        let frame = frame_name(&body);
        self.out += &match (self.language, ResultKind::of(term)) {
            (Language::Rust, ResultKind::Bool) => {
                format!("fn {name}({frame}: &{ANY_FRAME}) -> bool {{ {body} }}\n")
            }
            (Language::Rust, ResultKind::Number) => {
                format!("fn {name}({frame}: &{ANY_FRAME}) -> i128 {{ {body} }}\n")
            }
            (Language::Rust, ResultKind::Text) => {
                format!("fn {name}<'a>(s: &'a {ANY_FRAME}) -> &'a str {{ {body} }}\n")
            }
            (Language::Cpp, kind) => {
                let ty = ["bool", "Integer", "std::string_view"][kind as usize];
                let frame = if frame == "s" { " s" } else { "" };
                format!("inline {ty} {name}(Frame&{frame}) {{ return {body}; }}\n")
            }
        };
    }

    /// As [`term`](Self::term), but a number is wide whatever its range.
    fn wide(&mut self, term: &Term, depth: usize) -> Printed {
        let printed = self.term(term, depth);
        if matches!(term.ty, TermTy::Number(_)) && is_narrow(term) {
            return atom(format!("s.wide({})", printed.text));
        }
        printed
    }

    /// A number is narrow if its range allows.
    fn term(&mut self, term: &Term, depth: usize) -> Printed {
        if depth == MAX_DEPTH {
            let name = format!("part{}", self.parts);
            self.parts += 1;
            self.define(&name, term);
            return narrowed(term, format!("{name}(s)"));
        }
        let depth = depth + 1;
        atom(match &term.kind {
            &TermKind::Literal(value) => return self.literal(term, value),
            TermKind::Bit(Address { scope, bit }) => format!("s.bit({scope}, {bit})"),
            &TermKind::Field(Address { scope, bit }, encoding) => {
                decoded(term, encoding, format!("s.field({scope}, {bit}, {})", encoding.width))
            }
            &TermKind::Column { ty, bit, encoding, ref member } => {
                let (width, member) = (encoding.width, self.term(member, depth).text);
                decoded(term, encoding, format!("s.column({ty}, {bit}, {width}, {member})"))
            }
            TermKind::Text(Address { scope, bit }) => format!("s.text({scope}, {bit})"),
            TermKind::Constant(at) => format!("s.constant({})", self.term(at, depth).text),
            TermKind::TextLen(text) => format!("s.text_len({})", self.term(text, depth).text),
            TermKind::ListLen(Address { scope, bit }) => format!("s.list_len({scope}, {bit})"),
            TermKind::SetLen(Address { scope, bit }, words) => {
                format!("s.set_len({scope}, {bit}, {words})")
            }
            TermKind::Has(Address { scope, bit }, item) => {
                let method = if item.ty == TermTy::Text { "has_text" } else { "has_number" };
                format!("s.{method}({scope}, {bit}, {})", self.wide(item, depth).text)
            }
            &TermKind::Count(Address { scope, bit }, subset) => {
                let masks = self.masks(subset);
                let count =
                    |(word, mask)| format!("s.count_among({scope}, {}, {mask})", bit + 64 * word);
                match masks.len() {
                    1..=MAX_MASKS => {
                        let text = Vec::from_iter(masks.into_iter().map(count)).join(" + ");
                        return Printed { text, form: Form::Other };
                    }
                    _ => format!("s.count({scope}, {bit}, {subset})"),
                }
            }
            &TermKind::IsIn(subset, ref member) => {
                let member = self.term(member, depth).text;
                let is_small = self.tables.ty(subset).members.entries.len() <= 64;
                match is_small.then(|| self.masks(subset).pop()).flatten() {
                    Some((_, mask)) => format!("s.is_among({mask}, {member})"),
                    None => format!("s.is_in({subset}, {member})"),
                }
            }
            TermKind::If(parts) => return self.conditional(term, parts, depth),
            TermKind::Apply(operator, operands) => {
                return self.apply(term, *operator, operands, depth);
            }
        })
    }

    /// Each word of a set that has members of a subset, and their bits.
    fn masks(&self, subset: u16) -> Vec<(u32, String)> {
        let mut words = BTreeMap::<u32, u64>::new();
        for member in self.tables.members(subset).map(u32::from) {
            *words.entry(member / 64).or_default() |= 1 << (member % 64);
        }
        words.into_iter().map(|(word, mask)| (word, self.bits(mask))).collect()
    }

    /// A literal of 64 unsigned bits.
    fn bits(&self, bits: u64) -> String {
        format!("{bits:#x}{}", if self.language == Language::Cpp { "U" } else { "" })
    }

    fn literal(&self, term: &Term, value: i128) -> Printed {
        let text = match (self.language, is_narrow(term)) {
            _ if term.ty == TermTy::Bool => (value != 0).to_string(),
            (Language::Rust, true) => format!("{value}i64"),
            (Language::Rust, false) => format!("{value}i128"),
            (Language::Cpp, true) => format!("{value}LL"),
            (Language::Cpp, false) => {
                format!("Integer{{{:#x}U, {:#x}U}}", value as u64, (value >> 64) as u64)
            }
        };
        Printed { text, form: if value < 0 { Form::Other } else { Form::Atom } }
    }

    fn conditional(&mut self, term: &Term, parts: &[Term; 3], depth: usize) -> Printed {
        let condition = self.term(&parts[0], depth);
        let [then, otherwise] = [&parts[1], &parts[2]].map(|arm| {
            if is_narrow(term) { self.term(arm, depth).text } else { self.wide(arm, depth).text }
        });
        let text = match self.language {
            Language::Rust => format!("if {} {{ {then} }} else {{ {otherwise} }}", condition.text),
            Language::Cpp => format!("{} ? {then} : {otherwise}", condition.operand()),
        };
        Printed { text, form: Form::Other }
    }

    fn apply(&mut self, term: &Term, operator: Operator, parts: &[Term], depth: usize) -> Printed {
        let are_narrow = is_narrow(term) && parts.iter().all(is_narrow);
        let is_native = match operator.code() {
            Code::Native => true,
            Code::NativeOr(_) => are_narrow,
            Code::Function(_) => false,
        };
        let mut operands = Vec::new();
        for part in parts {
            let is_wide = !is_native || !are_narrow;
            operands.push(if is_wide { self.wide(part, depth) } else { self.term(part, depth) });
        }
        if !is_native {
            self.called.insert(operator);
            let arguments = Vec::from_iter(operands.into_iter().map(|it| it.text)).join(", ");
            return narrowed(term, format!("{}(s, {arguments})", function_name(operator)));
        }

        let (spelling, first) = (operator.spelling(), operands.remove(0));
        let (Syntax::Infix(precedence), Some(second)) = (operator.syntax(), operands.pop()) else {
            return Printed { text: format!("{spelling}{}", first.operand()), form: Form::Other };
        };
        let form = match operator.signature() {
            Signature::Equality | Signature::Order => Form::Other,
            Signature::Logic | Signature::Arithmetic(_) => Form::Chain(precedence),
        };
        let left = if first.form == Form::Chain(precedence) { first.text } else { first.operand() };
        Printed { text: format!("{left} {spelling} {}", second.operand()), form }
    }
}

/// `call` gives the value of `term`, and gives a number as wide.
fn narrowed(term: &Term, call: String) -> Printed {
    let is_narrow_number = matches!(term.ty, TermTy::Number(_)) && is_narrow(term);
    atom(if is_narrow_number { format!("s.narrow({call})") } else { call })
}

/// The number that the bits of a field stand for.
fn decoded(term: &Term, Encoding { width, is_signed }: Encoding, bits: String) -> String {
    match (is_signed, is_narrow(term)) {
        (false, true) => bits,
        (false, false) => format!("s.wide_unsigned({bits})"),
        (true, true) => format!("s.extend_sign({bits}, {width})"),
        (true, false) => format!("s.wide({bits})"),
    }
}
