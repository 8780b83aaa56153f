//! Doing with fewer rows, by local search.
//!
//! Each step puts one uncovered combination into the row that loses least by it. A combination that
//! stays uncovered gains weight, which leads the search out of where it would be stuck.

use std::cmp::Reverse;
use std::collections::VecDeque;

use attrium_engine::bits;

use super::Cover;
use super::parameters::{Choice, NONE, Row};
use super::table::Combination;

// The effort is counted, never timed, so the result is the same on every machine.
const MAX_WORK: u64 = 1_500_000_000;
/// The work of the solver on one parameter, beside that of changing one count.
const SOLVER_WORK: u64 = 16;
/// How many steps may pass with no success.
const MAX_STEPS: usize = 40_000;
const STEPS_FOR_EACH_CHOICE: usize = 200;
/// How many rows the solver tries for one step, where it must change more than was foreseen.
const MAX_TRIES: usize = 4;
/// For how many steps a combination that was put in a row stays there.
const TABU_STEPS: usize = 3;

/// Parameters, with their new choices.
type Changes = Vec<(usize, Choice)>;

impl Cover<'_> {
    /// The fewest rows that it finds to cover all that the table's rows do. The first `tested`
    /// rows never change, and are not returned.
    pub(super) fn fewest_rows(&mut self, tested: usize) -> Vec<Row> {
        let mut live = Vec::from_iter(tested..self.table.rows.len());
        let patience =
            MAX_STEPS.min(STEPS_FOR_EACH_CHOICE * self.parameters.choice_count() as usize);
        self.table.work = 0;
        self.progress.set_length(MAX_WORK);
        loop {
            let best = Vec::from_iter(live.iter().map(|&at| self.table.rows[at].clone()));
            self.table.work += (live.len() * self.parameters.len()) as u64;
            self.progress.set_message(format!("{} lines; trying for fewer", live.len()));
            let cheapest =
                (0..live.len()).min_by_key(|&at| self.table.losses[live[at]].iter().sum::<i64>());
            // A row that loses nothing goes even when there is no work left, so that each is needed.
            let is_spare = |&at: &usize| self.table.losses[live[at]].iter().all(|&loss| loss == 0);
            let Some(cheapest) = cheapest
                .filter(|at| live.len() > 1 && (self.table.work < MAX_WORK || is_spare(at)))
            else {
                return best;
            };
            self.table.replace(live.remove(cheapest), &vec![NONE; self.parameters.len()]);

            let (mut steps, mut recent) = (0, VecDeque::new());
            while !self.table.uncovered.is_empty() {
                if steps == patience || self.table.work >= MAX_WORK {
                    return best;
                }
                self.step(&live, &mut recent);
                self.progress.set_position(self.table.work);
                steps += 1;
            }
        }
    }

    fn step(&mut self, live: &[usize], recent: &mut VecDeque<(usize, Combination)>) {
        let parameters = self.parameters;
        let combination =
            self.table.uncovered[self.random.usize(..self.table.uncovered.len())].clone();
        let forced = self.forced_changes(&combination);
        let mut candidates = Vec::new();
        for &at in live {
            let row = &self.table.rows[at];
            let changes = Changes::from_iter(
                forced
                    .iter()
                    .filter(|&&(old, parameter, _)| row[parameter] == old)
                    .map(|it| (it.1, it.2)),
            );
            let undoes = |(other, placed): &(usize, Combination)| {
                *other == at
                    && changes.iter().any(|&(parameter, _)| {
                        row[parameter] != NONE && placed.contains(&row[parameter])
                    })
            };
            if !recent.iter().any(undoes) {
                candidates.push((self.score(at, &changes), self.random.u32(..), at, changes));
            }
        }
        self.table.work += (live.len() * (forced.len() + self.table.uncovered.len())) as u64;
        candidates.sort_by_key(|&(score, tie, ..)| Reverse((score, tie)));

        let mut best: Option<(i64, usize, Row)> = None;
        for (foreseen, _, at, changes) in candidates.into_iter().take(MAX_TRIES) {
            if best.as_ref().is_some_and(|&(score, ..)| score >= foreseen) {
                break;
            }
            let Some(row) = self.nearest_valid(at, &changes, &combination) else { continue };
            let changed = (0..parameters.len()).filter(|&it| row[it] != self.table.rows[at][it]);
            let score = self.score(at, &changed.map(|it| (it, row[it])).collect());
            if best.as_ref().is_none_or(|&(other, ..)| score > other) {
                best = Some((score, at, row));
            }
        }
        recent.truncate(TABU_STEPS - 1);
        recent.push_front((best.as_ref().map_or(usize::MAX, |&(_, at, _)| at), combination));
        if let Some((_, at, row)) = best {
            self.table.replace(at, &row);
        }
        self.table.wait();
    }

    /// Each choice that can't stay in a row with `combination`, its parameter, and one that can.
    fn forced_changes(&mut self, combination: &[Choice]) -> Vec<(Choice, usize, Choice)> {
        let (parameters, chosen) = (self.parameters, combination);
        let (mut allowed, mut forced) = (self.pairs.possible.clone(), Vec::new());
        for &choice in chosen {
            self.pairs.restrict(&mut allowed, choice);
            let parameter = parameters.owner(choice);
            parameters
                .choices(parameter)
                .for_each(|it| bits::put(&mut allowed, it as usize, it == choice));
            forced.push((NONE, parameter, choice));
        }
        let is_allowed = |&choice: &Choice| bits::get(&allowed, choice as usize);
        for old in (0..parameters.choice_count())
            .filter(|it| self.pairs.is_possible(*it) && !is_allowed(it))
        {
            let parameter = parameters.owner(old);
            let same = forced.last().filter(|last| last.1 == parameter).map(|last| last.2);
            let new = same.or_else(|| {
                self.random.choice(Vec::from_iter(parameters.choices(parameter).filter(is_allowed)))
            });
            forced.push((old, parameter, new.unwrap_or(NONE)));
        }
        self.table.work += u64::from(parameters.choice_count());
        forced
    }

    /// About how much weight more is covered after some changes to a row.
    fn score(&mut self, at: usize, changes: &Changes) -> i64 {
        let (parameters, table) = (self.parameters, &mut self.table);
        let old = Vec::from_iter(
            changes
                .iter()
                .map(|&(parameter, new)| std::mem::replace(&mut table.rows[at][parameter], new)),
        );
        let row = &table.rows[at];
        let is_gained =
            |it: &&Combination| it.iter().all(|&choice| row[parameters.owner(choice)] == choice);
        let mut score = table.uncovered.iter().filter(is_gained).map(|it| table.weight(it)).sum();
        for (&(parameter, _), old) in changes.iter().zip(old) {
            table.rows[at][parameter] = old;
            score -= table.losses[at][parameter];
        }
        score
    }

    /// A valid row with `combination` that is as the changed one, where that matters most.
    fn nearest_valid(
        &mut self,
        at: usize,
        changes: &Changes,
        combination: &[Choice],
    ) -> Option<Row> {
        let (parameters, mut row) = (self.parameters, self.table.rows[at].clone());
        for &(parameter, new) in changes {
            row[parameter] = new;
        }
        self.table.work += SOLVER_WORK * row.len() as u64;
        if !self.solver.solve(&parameters.bits(&row)).ok()? {
            row.retain(|&choice| choice != NONE);
            row.sort_by_key(|&choice| Reverse(self.table.losses[at][parameters.owner(choice)]));
            let mut wanted = parameters.bits(&row);
            self.solver.solve_preferring(&parameters.bits(combination), &mut wanted).ok()?;
            self.table.work += SOLVER_WORK * (row.len() * (row.len() - wanted.len() + 1)) as u64;
        }
        Some(parameters.row(&self.solver))
    }
}
