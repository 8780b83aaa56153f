//! Steps' conditions as formulas over atoms: bools and comparisons, each in one normal form.

use std::collections::HashMap;

use attrium_runtime::engine::bits;
use attrium_runtime::engine::expression::Operand;
use attrium_runtime::tables::{Expression, Op, Operator, Tables, Type};

use super::bdd::{Diagrams, Function};

/// A part of a condition. Parts that are written alike have one id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term<'t> {
    Constant(Operand<'t>),
    /// An attribute that is no bool.
    Load(u16),
    Len(u16),
    Arithmetic(Operator, u32, u32),

    // Atoms.
    Flag(u16),
    IsSet(u16),
    HasMember(u16, u16),
    HasItem(u16, u32),
    /// A constant is on the right.
    Equal(u32, u32),
    Less(u32, u32),

    // Formulas.
    Not(u32),
    /// `&&`, `||`, or `==` of bools.
    Logic(Operator, u32, u32),
}

/// A condition, as its atoms and formulas with each after its parts.
pub(super) struct Formula {
    terms: Vec<u32>,
    pub(super) atoms: Vec<u32>,
    root: u32,
}

pub(super) struct Conditions<'t> {
    tables: &'t Tables,
    terms: Vec<Term<'t>>,
    ids: HashMap<Term<'t>, u32>,
}

impl<'t> Conditions<'t> {
    pub(super) fn new(tables: &'t Tables) -> Self {
        Self { tables, terms: Vec::new(), ids: HashMap::new() }
    }

    fn term(&self, id: u32) -> Term<'t> {
        self.terms[id as usize]
    }

    fn id(&mut self, term: Term<'t>) -> u32 {
        *self.ids.entry(term).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() as u32 - 1
        })
    }

    fn is_atom(&self, id: u32) -> bool {
        use Term::*;
        matches!(
            self.term(id),
            Flag(_) | IsSet(_) | HasMember(..) | HasItem(..) | Equal(..) | Less(..)
        )
    }

    fn is_bool(&self, id: u32) -> bool {
        self.is_atom(id) || matches!(self.term(id), Term::Not(_) | Term::Logic(..))
    }

    pub(super) fn formula(&mut self, when: Expression) -> Formula {
        let mut stack = Vec::new();
        for op in self.tables.iter(when.code) {
            let mut pop = || stack.pop().expect("each operator follows its operands");
            let term = match op {
                Op::Int(value) => Term::Constant(Operand::Int(value)),
                Op::Text(text) => Term::Constant(Operand::Text(self.tables.str(text))),
                Op::Load(id) if self.tables.attribute(id).row.ty == Type::Bool => Term::Flag(id),
                Op::Load(id) => Term::Load(id),
                Op::Len(id) => Term::Len(id),
                Op::IsSet(id) => Term::IsSet(id),
                Op::HasMember(id, member) => Term::HasMember(id, member),
                Op::HasItem(id) => Term::HasItem(id, pop()),
                Op::Not => Term::Not(pop()),
                Op::Negate => {
                    let zero = self.id(Term::Constant(Operand::Int(0)));
                    self.binary(Operator::Subtract, zero, pop())
                }
                Op::Binary(operator) => {
                    let right = pop();
                    self.binary(operator, pop(), right)
                }
            };
            stack.push(self.id(term));
        }

        let root = stack[0];
        let mut terms = Vec::new();
        while let Some(id) = stack.pop() {
            terms.push(id);
            match self.term(id) {
                Term::Not(inner) => stack.push(inner),
                Term::Logic(_, left, right) => stack.extend([left, right]),
                _ => {}
            }
        }
        // A term's parts were given their ids first.
        terms.sort_unstable();
        terms.dedup();
        Formula {
            atoms: terms.iter().copied().filter(|&id| self.is_atom(id)).collect(),
            terms,
            root,
        }
    }

    fn binary(&mut self, operator: Operator, left: u32, right: u32) -> Term<'t> {
        use Operator::*;
        let is_constant = |id| matches!(self.term(id), Term::Constant(_));
        if let (Term::Constant(left), Term::Constant(right)) = (self.term(left), self.term(right))
            && let Ok(value) = operator.apply(Ok(left), Ok(right))
        {
            return Term::Constant(value);
        }
        let opposite = match operator {
            And | Or => return Term::Logic(operator, left, right),
            Equal if self.is_bool(left) || self.is_bool(right) => {
                return Term::Logic(Equal, left, right);
            }
            Equal if (is_constant(left), left) > (is_constant(right), right) => {
                return Term::Equal(right, left);
            }
            Equal => return Term::Equal(left, right),
            Less => return Term::Less(left, right),
            Greater => return Term::Less(right, left),
            Add | Subtract | Multiply | Divide | Remainder => {
                return Term::Arithmetic(operator, left, right);
            }
            NotEqual => Equal,
            LessOrEqual => Greater,
            GreaterOrEqual => Less,
        };
        let opposite = self.binary(opposite, left, right);
        Term::Not(self.id(opposite))
    }

    pub(super) fn function(&self, formula: &Formula, diagrams: &mut Diagrams) -> Function {
        let mut functions = HashMap::new();
        for &id in &formula.terms {
            let function = match self.term(id) {
                Term::Constant(value) => Function::from(value == Operand::Int(1)),
                Term::Not(inner) => diagrams.not(functions[&inner]),
                Term::Logic(operator, left, right) => {
                    let (left, right) = (functions[&left], functions[&right]);
                    match operator {
                        Operator::And => diagrams.and(left, right),
                        Operator::Or => diagrams.choose(left, Function::TRUE, right),
                        _ => {
                            let not_right = diagrams.not(right);
                            diagrams.choose(left, right, not_right)
                        }
                    }
                }
                _ => diagrams.atom(id),
            };
            functions.insert(id, function);
        }
        functions[&formula.root]
    }

    /// What is known of some atoms: a value equals one constant, and a set has what its members imply.
    pub(super) fn facts(&self, atoms: &[u32], diagrams: &mut Diagrams) -> Function {
        let is_constant = |id| matches!(self.term(id), Term::Constant(_));
        let mut facts = Function::TRUE;
        for (&a, &b) in
            atoms.iter().flat_map(|a| atoms.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            let then = match (self.term(a), self.term(b)) {
                (Term::Equal(x, one), Term::Equal(y, other))
                    if x == y && is_constant(one) && is_constant(other) =>
                {
                    let b = diagrams.atom(b);
                    diagrams.not(b)
                }
                (Term::HasMember(x, one), Term::HasMember(y, other))
                    if x == y && self.implies(x, one, other) =>
                {
                    diagrams.atom(b)
                }
                _ => continue,
            };
            let a = diagrams.atom(a);
            let fact = diagrams.choose(a, then, Function::TRUE);
            facts = diagrams.and(facts, fact);
        }
        facts
    }

    fn implies(&self, attribute: u16, member: u16, other: u16) -> bool {
        let Type::Set(ty) = self.tables.attribute(attribute).row.ty else { return false };
        bits::get(&self.tables.group(ty).implied(member).collect::<Vec<_>>(), other.into())
    }
}
