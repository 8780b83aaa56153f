//! Asking the SAT solver about a circuit. It is given only the gates that the questions reach.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};

use super::circuit::Gate;
use super::{Bit, Circuit, Model};

/// A question took more than its budget, or its answer did not bear replaying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undecided;

pub type Answer<T> = Result<T, Undecided>;

/// How hard the solver tries.
#[derive(Clone, Copy)]
pub enum Effort {
    /// For `check` and the macro, which may run unoptimised in every build.
    Build = 1,
    Command = 20,
}

/// A conflict takes time in proportion to the circuit, so a larger one gets fewer.
const CONFLICTS_TIMES_GATES: u64 = 20_000_000;
const MIN_CONFLICTS: u64 = 500;
const MAX_CONFLICTS: u64 = 20_000;

#[derive(Default)]
struct ConflictsLeft(u64);

impl Callbacks for ConflictsLeft {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 = self.0.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

pub struct Solver {
    pub circuit: Circuit,
    sat: batsat::Solver<ConflictsLeft>,
    /// Of each gate that the solver has been given.
    literals: Vec<Option<Lit>>,
    /// How many of the circuit's axioms it has been given.
    axioms: usize,
    effort: Effort,
}

impl Solver {
    /// Each of its models stays near the one before.
    pub fn new(circuit: Circuit, effort: Effort) -> Self {
        Self::with(circuit, effort, SolverOpts::default())
    }

    /// Its models are spread at random, so that each shows much that those before it did not.
    pub fn sampling(circuit: Circuit, effort: Effort) -> Self {
        Self::with(circuit, effort, SolverOpts { rnd_pol: true, ..SolverOpts::default() })
    }

    fn with(circuit: Circuit, effort: Effort, options: SolverOpts) -> Self {
        let sat = batsat::Solver::new(options, ConflictsLeft::default());
        Self { circuit, sat, literals: Vec::new(), axioms: 0, effort }
    }

    /// Starts afresh if the solver has been given more than `gates`. It follows every gate that it
    /// has in every question, so many small questions would take time in the square of their number.
    pub fn forget_past(&mut self, gates: u32) {
        if self.sat.num_vars() > gates {
            *self = Self::new(std::mem::take(&mut self.circuit), self.effort);
        }
    }

    /// Whether some model makes all of `bits` true.
    pub fn solve(&mut self, bits: &[Bit]) -> Answer<bool> {
        while let Some(&axiom) = self.circuit.axioms.get(self.axioms) {
            self.axioms += 1;
            self.assert(axiom);
        }
        let assumptions = Vec::from_iter(bits.iter().map(|&bit| self.literal(bit)));
        let conflicts = CONFLICTS_TIMES_GATES / u64::from(self.sat.num_vars().max(1));
        self.sat.cb_mut().0 = conflicts.clamp(MIN_CONFLICTS, MAX_CONFLICTS) * self.effort as u64;
        match self.sat.solve_limited(&assumptions) {
            answer if answer == lbool::UNDEF => Err(Undecided),
            answer => Ok(answer == lbool::TRUE),
        }
    }

    /// As [`solve`](Self::solve) for `needed`, with what it can of `wanted`, the earlier first.
    /// It leaves in `wanted` those that it kept.
    pub fn solve_preferring(&mut self, needed: &[Bit], wanted: &mut Vec<Bit>) -> Answer<bool> {
        while !self.solve(&[needed, wanted].concat())? {
            let Some(last) = wanted.iter().rposition(|&bit| self.is_in_core(bit)) else {
                return Ok(false);
            };
            wanted.remove(last);
        }
        Ok(true)
    }

    /// After `needed` and `suspects` had no model: some suspects that still leave none, of which
    /// each is needed as far as the budget can tell.
    pub fn blame<T: Copy>(&mut self, needed: &[Bit], suspects: &[(T, Bit)]) -> Vec<T> {
        let mut open = suspects.to_vec();
        open.retain(|&(_, bit)| self.is_in_core(bit));
        let mut guilty = Vec::new();
        while let Some(suspect) = open.pop() {
            let others = Vec::from_iter(guilty.iter().chain(&open).map(|&(_, bit)| bit));
            if self.solve(&[needed, &others].concat()) == Ok(false) {
                open.retain(|&(_, bit)| self.is_in_core(bit));
            } else {
                guilty.push(suspect);
            }
        }
        guilty.iter().rev().map(|&(suspect, _)| suspect).collect()
    }

    /// Whether the last failure may be due to `bit`, which was assumed.
    fn is_in_core(&self, bit: Bit) -> bool {
        self.sat.unsat_core_contains_lit(!self.given_literal(bit))
    }

    /// The last model. An input that no question has reached is false.
    pub fn model(&self) -> Model {
        self.circuit.evaluate(|gate| {
            let literal = self.literals.get(gate).copied().flatten();
            literal.is_some_and(|literal| self.sat.value_lit(literal) == lbool::TRUE)
        })
    }

    /// Makes the solver choose a value for `bit` in every model.
    pub fn watch(&mut self, bit: Bit) {
        self.literal(bit);
    }

    /// The value in the last model of a bit that is watched.
    pub fn value(&self, bit: Bit) -> bool {
        self.sat.value_lit(self.given_literal(bit)) == lbool::TRUE
    }

    /// Adds an axiom as plain clauses, where it is made of `&&` and `||`.
    fn assert(&mut self, axiom: Bit) {
        for conjunct in self.conjuncts(axiom) {
            let disjuncts = self.conjuncts(!conjunct);
            let mut clause = Vec::from_iter(disjuncts.into_iter().map(|bit| self.literal(!bit)));
            self.sat.add_clause_reuse(&mut clause);
        }
    }

    fn conjuncts(&self, bit: Bit) -> Vec<Bit> {
        // Gates are shared, so following them all could take exponential time.
        const MAX_CONJUNCTS: usize = 1024;
        let (mut conjuncts, mut pending) = (Vec::new(), vec![bit]);
        while let Some(bit) = pending.pop() {
            match self.circuit.gates[bit.gate()] {
                Gate::And(sides) if !bit.is_negated() && conjuncts.len() < MAX_CONJUNCTS => {
                    pending.extend(sides)
                }
                _ => conjuncts.push(bit),
            }
        }
        conjuncts
    }

    fn given_literal(&self, bit: Bit) -> Lit {
        self.literals[bit.gate()].expect("the solver has this gate") ^ bit.is_negated()
    }

    /// Gives the solver the gate of `bit`, after all that it depends on.
    fn literal(&mut self, bit: Bit) -> Lit {
        if self.literals.get(bit.gate()).is_none_or(Option::is_none) {
            self.literals.resize(self.circuit.gates.len(), None);
            let mut pending = vec![bit.gate()];
            while let Some(&at) = pending.last() {
                let gate = self.circuit.gates[at];
                match gate.operands().iter().find(|it| self.literals[it.gate()].is_none()) {
                    Some(operand) => pending.push(operand.gate()),
                    None => {
                        self.literals[at] = Some(self.define(gate));
                        pending.pop();
                    }
                }
            }
        }
        self.given_literal(bit)
    }

    fn define(&mut self, gate: Gate) -> Lit {
        let out = Lit::new(self.sat.new_var_default(), true);
        let operands = Vec::from_iter(gate.operands().iter().map(|&bit| self.given_literal(bit)));
        let clauses: &[&[Lit]] = match (gate, &operands[..]) {
            (Gate::False, _) => &[&[!out]],
            (Gate::And(_), &[a, b]) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            (Gate::Xor(_), &[a, b]) => {
                &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]]
            }
            (Gate::Choose(_), &[c, a, b]) => {
                &[&[!out, !c, a], &[!out, c, b], &[out, !c, !a], &[out, c, !b]]
            }
            _ => &[],
        };
        for clause in clauses {
            self.sat.add_clause_reuse(&mut clause.to_vec());
        }
        out
    }
}
