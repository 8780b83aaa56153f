//! Evaluating terms, for the checker and the command.

use attrium_engine::expression::{Frame, Interpreter, Operand, Operands, Update};

use super::{Address, Encoding, Functions, Statement, Term, TermKind, TermTy};
use crate::operators::Operator;

impl Interpreter for Functions {
    fn evaluate<'f>(&self, function: u32, frame: &'f Frame<'_>) -> Operand<'f> {
        let term = &self.all.terms[function as usize];
        match term.ty {
            TermTy::Text => text(term, frame).into(),
            TermTy::Bool | TermTy::Number(_) => number(term, frame).into(),
        }
    }

    fn run(&self, batch: u32, frame: &mut Update<'_>) {
        let terms = &self.all.terms;
        for &statement in &self.all.batches[batch as usize] {
            match statement {
                Statement::Formula { term, at, width, given } => {
                    let result = number(&terms[term as usize], frame) as i64;
                    match given {
                        Some(given) => frame.put_unless(given, at, width, result),
                        None => frame.put(at, width, result),
                    }
                }
                Statement::Copy { from, at, width } => {
                    frame.put(at, width, frame.field(from.scope, from.bit, width));
                }
                Statement::Force { when, at, width, value } => {
                    let holds = number(&terms[when as usize], frame) != 0;
                    frame.put_if(holds, at, width, frame.forced_value(value));
                }
            }
        }
    }

    fn mask(&self, function: u32, frame: &Frame<'_>) -> u64 {
        let terms = self.all.masks[function as usize].iter().zip(0..);
        terms.fold(0, |mask, (&term, bit)| mask | frame.fails(bit, self.evaluate(term, frame)))
    }
}

/// A bool is 0 or 1. Half of all terms are leaves, which are read here without a call.
#[inline(always)]
fn number(term: &Term, frame: &Frame<'_, impl Operands>) -> i128 {
    match &term.kind {
        &TermKind::Literal(value) => value,
        &TermKind::Bit(Address { scope, bit }) => frame.bit(scope, bit).into(),
        &TermKind::Field(Address { scope, bit }, encoding) => {
            decode(frame.field(scope, bit, encoding.width), encoding, frame)
        }
        TermKind::Apply(operator, operands) => apply(*operator, operands, frame),
        _ => other_number(term, frame),
    }
}

fn other_number(term: &Term, frame: &Frame<'_, impl Operands>) -> i128 {
    match &term.kind {
        &TermKind::Column { ty, bit, encoding, ref member } => {
            let member = number(member, frame) as i64;
            decode(frame.column(ty, bit, encoding.width, member), encoding, frame)
        }
        TermKind::TextLen(inner) => frame.text_len(text(inner, frame)).into(),
        &TermKind::ListLen(Address { scope, bit }) => frame.list_len(scope, bit).into(),
        &TermKind::SetLen(Address { scope, bit }, words) => frame.set_len(scope, bit, words).into(),
        &TermKind::Has(Address { scope, bit }, ref item) => match item.ty {
            TermTy::Text => frame.has_text(scope, bit, text(item, frame)).into(),
            _ => frame.has_number(scope, bit, number(item, frame)).into(),
        },
        &TermKind::Count(Address { scope, bit }, subset) => frame.count(scope, bit, subset).into(),
        TermKind::IsIn(subset, member) => frame.is_in(*subset, number(member, frame) as i64).into(),
        TermKind::If(parts) => number(chosen_arm(parts, frame), frame),
        _ => unreachable!("it was typed as a number, and `number` takes the other kinds"),
    }
}

fn text<'a>(term: &Term, frame: &'a Frame<'_, impl Operands>) -> &'a str {
    match &term.kind {
        &TermKind::Text(Address { scope, bit }) => frame.text(scope, bit),
        TermKind::Constant(position) => frame.constant(number(position, frame) as i64),
        TermKind::If(parts) => text(chosen_arm(parts, frame), frame),
        _ => unreachable!("it was typed as a string"),
    }
}

fn chosen_arm<'t>(
    [condition, then, otherwise]: &'t [Term; 3],
    frame: &Frame<'_, impl Operands>,
) -> &'t Term {
    if number(condition, frame) != 0 { then } else { otherwise }
}

fn decode(field: i64, encoding: Encoding, frame: &Frame<'_, impl Operands>) -> i128 {
    if encoding.is_signed {
        frame.extend_sign(field, encoding.width).into()
    } else {
        frame.wide_unsigned(field)
    }
}

fn apply(operator: Operator, operands: &[Term], frame: &Frame<'_, impl Operands>) -> i128 {
    if operands[0].ty == TermTy::Text {
        let are_equal = text(&operands[0], frame) == text(&operands[1], frame);
        return (are_equal == (operator == Operator::Equal)).into();
    }
    let left = number(&operands[0], frame);
    match (operator, left) {
        (Operator::And, 0) | (Operator::Or, 1) => return left,
        (Operator::And | Operator::Or, _) => return number(&operands[1], frame),
        _ => {}
    }
    let right = if let [_, right] = operands { number(right, frame) } else { 0 };
    frame.defined(operator.apply(left, right))
}
