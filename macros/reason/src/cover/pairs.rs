//! Which choices a valid configuration can have, and which it can have together.

use attrium_engine::bits;
use attrium_solve::{Answer, Circuit, Effort, Solver};
use indicatif::ProgressBar;

use super::parameters::{Choice, NONE, Parameters};

pub(super) struct Pairs {
    /// A row of bits: the choices that some valid configuration has.
    pub(super) possible: Vec<u64>,
    /// For each choice, those that it can go with. It is empty if no combination has two.
    together: Vec<Vec<u64>>,
}

impl Pairs {
    pub(super) fn new(
        parameters: &Parameters,
        strength: usize,
        circuit: Circuit,
        progress: &ProgressBar,
    ) -> Answer<Self> {
        let count = parameters.choice_count();
        let possible = vec![0; count.div_ceil(64) as usize];
        let together = vec![possible.clone(); if strength == 1 { 0 } else { count as usize }];
        let mut pairs = Self { possible, together };
        let solver = &mut parameters.watched_by(Solver::sampling(circuit, Effort::Command));
        for choice in 0..count {
            if !pairs.is_possible(choice) {
                pairs.try_out(parameters, solver, &[choice])?;
            }
        }
        progress.set_message("finding what can go together");
        progress.set_length(count.into());
        for a in (0..pairs.together.len() as Choice).rev() {
            progress.inc(1);
            for b in parameters.after(a) {
                if !pairs.go_together(a, b) && pairs.is_possible(a) && pairs.is_possible(b) {
                    pairs.try_out(parameters, solver, &[a, b])?;
                }
            }
        }
        Ok(pairs)
    }

    /// Records all that a configuration with `choices` has, if there is one.
    fn try_out(
        &mut self,
        parameters: &Parameters,
        solver: &mut Solver,
        choices: &[Choice],
    ) -> Answer<()> {
        if solver.solve(&parameters.bits(choices))? {
            let mut held = vec![0; self.possible.len()];
            for choice in parameters.row(solver).into_iter().filter(|&it| it != NONE) {
                bits::put(&mut held, choice as usize, true);
            }
            bits::add_all(&mut self.possible, &held);
            for (choice, others) in self.together.iter_mut().enumerate() {
                if bits::get(&held, choice) {
                    bits::add_all(others, &held);
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_possible(&self, choice: Choice) -> bool {
        bits::get(&self.possible, choice as usize)
    }

    pub(super) fn go_together(&self, a: Choice, b: Choice) -> bool {
        bits::get(&self.together[a as usize], b as usize)
    }

    /// Takes from `allowed` what can't go with `choice`.
    pub(super) fn restrict(&self, allowed: &mut [u64], choice: Choice) {
        for (word, others) in
            allowed.iter_mut().zip(self.together.get(choice as usize).into_iter().flatten())
        {
            *word &= others;
        }
    }
}
