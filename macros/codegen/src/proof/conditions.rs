//! Steps' conditions as formulas over atoms: bools and comparisons, each in one normal form.

use std::collections::HashMap;

use attrium_engine::tables::Operator;

use super::bdd::{Diagrams, Function};
use crate::model::{AttributeId, ConditionId, Expr, ExprKind, ExprTy, MemberId, Registry, Ty};

/// A part of a condition. Parts that are written alike have one id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term<'t> {
    Number(i128),
    Text(&'t str),
    /// A value that the proof knows nothing about.
    Opaque(&'t Expr),

    // Atoms.
    Flag(&'t Expr),
    HasMember(AttributeId, MemberId),
    /// A constant is on the right.
    Equal(u32, u32),
    Less(u32, u32),

    // Formulas.
    Not(u32),
    And(u32, u32),
    Or(u32, u32),
    /// `==` of bools.
    Same(u32, u32),
}

/// A condition, as its atoms and formulas with each after its parts.
pub(super) struct Formula {
    terms: Vec<u32>,
    pub(super) atoms: Vec<u32>,
    root: u32,
}

pub(super) struct Conditions<'t> {
    registry: &'t Registry,
    terms: Vec<Term<'t>>,
    ids: HashMap<Term<'t>, u32>,
}

impl<'t> Conditions<'t> {
    pub(super) fn new(registry: &'t Registry) -> Self {
        Self { registry, terms: Vec::new(), ids: HashMap::new() }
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
        matches!(
            self.term(id),
            Term::Flag(_) | Term::HasMember(..) | Term::Equal(..) | Term::Less(..)
        )
    }

    fn is_constant(&self, id: u32) -> bool {
        matches!(self.term(id), Term::Number(_) | Term::Text(_))
    }

    fn intern(&mut self, expr: &'t Expr) -> u32 {
        let term = match &expr.kind {
            ExprKind::String(text) => Term::Text(text),
            &ExprKind::HasMember(set, member) => Term::HasMember(set, member),
            ExprKind::Not(inner) => Term::Not(self.intern(inner)),
            ExprKind::And(left, right) => Term::And(self.intern(left), self.intern(right)),
            ExprKind::Or(left, right) => Term::Or(self.intern(left), self.intern(right)),
            ExprKind::Binary(operator, left, right) => {
                let sides = (self.intern(left), self.intern(right));
                self.binary(*operator, sides, left.ty == ExprTy::Bool).unwrap_or(Term::Opaque(expr))
            }
            _ if expr.ty == ExprTy::Bool => expr.constant().map_or(Term::Flag(expr), Term::Number),
            _ => expr.constant().map_or(Term::Opaque(expr), Term::Number),
        };
        self.id(term)
    }

    /// The conjunction of some conditions, unless there are none.
    pub(super) fn formula(&mut self, conditions: &[ConditionId]) -> Option<Formula> {
        let mut root = None;
        for &condition in conditions {
            let next = self.intern(&self.registry.conditions[condition].root);
            root = Some(root.map_or(next, |earlier| self.id(Term::And(earlier, next))));
        }
        let root = root?;
        let (mut terms, mut stack) = (Vec::new(), vec![root]);
        while let Some(id) = stack.pop() {
            terms.push(id);
            match self.term(id) {
                Term::Not(inner) => stack.push(inner),
                Term::And(left, right) | Term::Or(left, right) | Term::Same(left, right) => {
                    stack.extend([left, right])
                }
                _ => {}
            }
        }
        // A term's parts were given their ids first.
        terms.sort_unstable();
        terms.dedup();
        Some(Formula {
            atoms: terms.iter().copied().filter(|&id| self.is_atom(id)).collect(),
            terms,
            root,
        })
    }

    /// A comparison in its normal form, or arithmetic on constants.
    fn binary(
        &mut self,
        operator: Operator,
        (left, right): (u32, u32),
        are_bools: bool,
    ) -> Option<Term<'t>> {
        use Operator::*;
        if let (Term::Number(left), Term::Number(right)) = (self.term(left), self.term(right))
            && let Ok(value) = operator.apply(left, right)
        {
            return Some(Term::Number(value));
        }
        let opposite = match operator {
            Equal if are_bools => return Some(Term::Same(left, right)),
            Equal if self.is_constant(left) && self.is_constant(right) => {
                return Some(Term::Number((left == right).into()));
            }
            Equal if (self.is_constant(left), left) > (self.is_constant(right), right) => {
                return Some(Term::Equal(right, left));
            }
            Equal => return Some(Term::Equal(left, right)),
            Less => return Some(Term::Less(left, right)),
            Greater => return Some(Term::Less(right, left)),
            NotEqual => Equal,
            LessOrEqual => Greater,
            GreaterOrEqual => Less,
            _ => return None,
        };
        let opposite = self.binary(opposite, (left, right), are_bools)?;
        Some(Term::Not(self.id(opposite)))
    }

    pub(super) fn function(&self, formula: &Formula, diagrams: &mut Diagrams) -> Function {
        let mut functions = HashMap::new();
        for &id in &formula.terms {
            let function = match self.term(id) {
                Term::Number(value) => Function::from(value == 1),
                Term::Not(inner) => diagrams.not(functions[&inner]),
                Term::And(left, right) => diagrams.and(functions[&left], functions[&right]),
                Term::Or(left, right) => {
                    diagrams.choose(functions[&left], Function::TRUE, functions[&right])
                }
                Term::Same(left, right) => {
                    let not_right = diagrams.not(functions[&right]);
                    diagrams.choose(functions[&left], functions[&right], not_right)
                }
                _ => diagrams.atom(id),
            };
            functions.insert(id, function);
        }
        functions[&formula.root]
    }

    /// What is known of some atoms: a value equals one constant, and a set has what its members imply.
    pub(super) fn facts(&self, atoms: &[u32], diagrams: &mut Diagrams) -> Function {
        let mut facts = Function::TRUE;
        for (&a, &b) in
            atoms.iter().flat_map(|a| atoms.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            let then = match (self.term(a), self.term(b)) {
                (Term::Equal(x, one), Term::Equal(y, other))
                    if x == y && self.is_constant(one) && self.is_constant(other) =>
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

    fn implies(&self, attribute: AttributeId, member: MemberId, other: MemberId) -> bool {
        let Ty::Set(ty) = self.registry.attributes[attribute].ty else { return false };
        self.registry.types[ty].group().is_some_and(|group| group.implies(member, other))
    }
}
