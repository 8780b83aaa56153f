//! The first rows: each starts from a combination that none has, and takes in all else that it can.

use attrium_engine::bits;
use attrium_solve::Answer;

use super::Cover;
use super::parameters::NONE;
use super::table::Combination;

impl Cover<'_> {
    pub(super) fn add_rows(&mut self) -> Answer<()> {
        let (parameters, strength) = (self.parameters, self.table.strength);
        self.progress.set_message("covering");
        self.progress.set_length(parameters.choice_count().into());
        for a in 0..parameters.choice_count() {
            self.progress.set_position(a.into());
            if strength == 1 {
                if self.pairs.is_possible(a) {
                    self.cover([a, NONE, NONE])?;
                }
                continue;
            }
            for b in parameters.after(a) {
                if !self.pairs.go_together(a, b) {
                    continue;
                }
                if strength == 2 {
                    self.cover([a, b, NONE])?;
                    continue;
                }
                for c in parameters.after(b) {
                    if self.pairs.go_together(a, c) && self.pairs.go_together(b, c) {
                        self.cover([a, b, c])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds a row with `combination`, unless one has it or none can.
    fn cover(&mut self, combination: Combination) -> Answer<()> {
        let parameters = self.parameters;
        if self.table.is_covered(combination)
            || !self.solver.solve(&parameters.bits(&combination))?
        {
            return Ok(());
        }
        let (mut row, mut allowed) = (vec![NONE; parameters.len()], self.pairs.possible.clone());
        for &choice in &combination[..self.table.strength] {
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
            .solve_preferring(&parameters.bits(&combination), &mut parameters.bits(&wanted))?;
        self.table.push(&parameters.row(&self.solver));
        Ok(())
    }
}
