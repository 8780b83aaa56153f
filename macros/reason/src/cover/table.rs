//! The rows, and how often they cover each combination.

use super::Error;
use super::parameters::{Choice, NONE, Parameters, Row};

pub(super) const MAX_GIB: u128 = 2;

/// Choices of distinct parameters in order, and then `NONE`.
pub(super) type Combination = [Choice; 3];

#[derive(Clone, Copy, Default)]
struct Cell {
    count: u32,
    /// The exclusive or of the numbers of the rows that cover it, which names a row that is alone.
    rows: u32,
    /// How many steps of the search have left it uncovered.
    waited: u32,
}

impl Cell {
    fn weight(self) -> i64 {
        i64::from(self.waited) + 1
    }
}

pub(super) struct Table<'t> {
    parameters: &'t Parameters,
    pub(super) strength: usize,
    cells: Vec<Cell>,
    pub(super) rows: Vec<Row>,
    /// For each row and parameter, the weight of the combinations with it that only that row covers.
    pub(super) losses: Vec<Vec<i64>>,
    /// The combinations that were covered, and are no longer.
    pub(super) uncovered: Vec<Combination>,
    /// How many cells have been changed.
    pub(super) work: u64,
}

/// The position of a combination among all those of as many choices.
fn position([a, b, c]: Combination) -> usize {
    let (a, b, c) = (
        a as usize,
        if b == NONE { 1 } else { b as usize },
        if c == NONE { 2 } else { c as usize },
    );
    a + b * (b - 1) / 2 + c * (c - 1) * (c - 2) / 6
}

/// Visits each combination of `choice` with choices of `row`, which has none for its parameter.
fn for_each_with(
    strength: usize,
    row: &[Choice],
    choice: Choice,
    mut visit: impl FnMut(Combination),
) {
    if strength == 1 {
        return visit([choice, NONE, NONE]);
    }
    for (at, &a) in row.iter().enumerate().filter(|(_, a)| **a != NONE) {
        let (low, high) = (a.min(choice), a.max(choice));
        if strength == 2 {
            visit([low, high, NONE]);
            continue;
        }
        for &b in row[at + 1..].iter().filter(|&&b| b != NONE) {
            visit([low, high.min(b), high.max(b)]);
        }
    }
}

impl<'t> Table<'t> {
    pub(super) fn new(parameters: &'t Parameters, strength: usize) -> Result<Self, Error> {
        let count = u128::from(parameters.choice_count());
        let len = (0..strength as u128).fold(1, |len, taken| len * (count - taken) / (taken + 1));
        if len * size_of::<Cell>() as u128 > MAX_GIB << 30 {
            return Err(Error::TooManyCombinations { strength, parameters: parameters.len() });
        }
        let (rows, losses, uncovered) = Default::default();
        Ok(Self {
            parameters,
            strength,
            cells: vec![Cell::default(); len as usize],
            rows,
            losses,
            uncovered,
            work: 0,
        })
    }

    pub(super) fn is_covered(&self, combination: Combination) -> bool {
        self.cells[position(combination)].count != 0
    }

    pub(super) fn weight(&self, combination: Combination) -> i64 {
        self.cells[position(combination)].weight()
    }

    /// How many more combinations `row` would cover with `choice`.
    pub(super) fn gain(&self, row: &[Choice], choice: Choice) -> usize {
        let mut gain = 0;
        for_each_with(self.strength, row, choice, |it| gain += usize::from(!self.is_covered(it)));
        gain
    }

    /// Makes what is uncovered count for more, so that a search that is stuck moves on.
    pub(super) fn wait(&mut self) {
        for &combination in &self.uncovered {
            self.cells[position(combination)].waited += 1;
        }
    }

    pub(super) fn push(&mut self, row: &Row) {
        self.rows.push(vec![NONE; row.len()]);
        self.losses.push(vec![0; row.len()]);
        self.replace(self.rows.len() - 1, row);
    }

    /// The old choices all go before the new ones come, so no impossible combination is counted.
    pub(super) fn replace(&mut self, at: usize, new: &Row) {
        let mut row = std::mem::take(&mut self.rows[at]);
        for (parameter, &choice) in new.iter().enumerate() {
            let old = row[parameter];
            if old != choice && old != NONE {
                row[parameter] = NONE;
                for_each_with(self.strength, &row, old, |it| self.uncover(at, it));
            }
        }
        for (parameter, &choice) in new.iter().enumerate() {
            if row[parameter] != choice {
                for_each_with(self.strength, &row, choice, |it| self.cover(at, it));
                row[parameter] = choice;
            }
        }
        self.rows[at] = row;
        self.uncovered.retain(|&it| self.cells[position(it)].count == 0);
    }

    fn cover(&mut self, row: usize, combination: Combination) {
        let cell = &mut self.cells[position(combination)];
        let before = *cell;
        (cell.count, cell.rows) = (cell.count + 1, cell.rows ^ row as u32);
        self.work += 1;
        match before.count {
            0 => self.add_loss(row, combination, before.weight()),
            1 => self.add_loss(before.rows as usize, combination, -before.weight()),
            _ => {}
        }
    }

    fn uncover(&mut self, row: usize, combination: Combination) {
        let cell = &mut self.cells[position(combination)];
        (cell.count, cell.rows) = (cell.count - 1, cell.rows ^ row as u32);
        let after = *cell;
        self.work += 1;
        match after.count {
            0 => {
                self.uncovered.push(combination);
                self.add_loss(row, combination, -after.weight());
            }
            1 => self.add_loss(after.rows as usize, combination, after.weight()),
            _ => {}
        }
    }

    fn add_loss(&mut self, row: usize, combination: Combination, weight: i64) {
        for &choice in &combination[..self.strength] {
            self.losses[row][self.parameters.owner(choice)] += weight;
        }
    }
}
