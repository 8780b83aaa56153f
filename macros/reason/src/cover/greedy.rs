//! The first rows: each starts from a combination that none has, and takes in all else that it can.

use attrium_engine::bits;
use attrium_solve::Answer;

use super::Cover;
use super::parameters::{Choice, NONE};
use super::table::Combination;

impl Cover<'_> {
    pub(super) fn add_rows(&mut self) -> Answer<()> {
        self.progress.set_message("covering");
        self.progress.set_length(self.parameters.choice_count().into());
        self.complete(&mut Combination::new(), &self.pairs.possible.clone())
    }

    /// Covers each combination that starts with `begun`, and goes on with choices that are `allowed`.
    fn complete(&mut self, begun: &mut Combination, allowed: &[u64]) -> Answer<()> {
        let (parameters, missing) = (self.parameters, self.table.strength - begun.len());
        let later =
            begun.last().map_or(0..parameters.choice_count(), |&last| parameters.after(last));
        for choice in later.take_while(|&it| parameters.owner(it) + missing <= parameters.len()) {
            if begun.is_empty() {
                self.progress.set_position(choice.into());
            }
            if !bits::get(allowed, choice as usize) {
                continue;
            }
            begun.push(choice);
            if missing == 1 {
                self.cover(begun)?;
            } else {
                let mut allowed = allowed.to_vec();
                self.pairs.restrict(&mut allowed, choice);
                self.complete(begun, &allowed)?;
            }
            begun.pop();
        }
        Ok(())
    }

    /// Adds a row with `combination`, unless one has it or none can.
    fn cover(&mut self, combination: &[Choice]) -> Answer<()> {
        let parameters = self.parameters;
        if self.table.is_covered(combination)
            || !self.solver.solve(&parameters.bits(combination))?
        {
            return Ok(());
        }
        let (mut row, mut allowed) = (vec![NONE; parameters.len()], self.pairs.possible.clone());
        for &choice in combination {
            row[parameters.owner(choice)] = choice;
            self.pairs.restrict(&mut allowed, choice);
        }
        let mut open = Vec::from_iter((0..row.len()).filter(|&parameter| row[parameter] == NONE));
        self.random.shuffle(&mut open);
        let mut wanted = Vec::new();
        for parameter in open {
            let choices =
                parameters.choices(parameter).filter(|&it| bits::get(&allowed, it as usize));
            if let Some(best) =
                choices.max_by_key(|&it| (self.table.gain(&row, it), self.random.u32(..)))
            {
                row[parameter] = best;
                self.pairs.restrict(&mut allowed, best);
                wanted.push(best);
            }
        }
        // Choices that go together in pairs may not all go together.
        self.solver
            .solve_preferring(&parameters.bits(combination), &mut parameters.bits(&wanted))?;
        self.table.push(&parameters.row(&self.solver));
        Ok(())
    }
}
