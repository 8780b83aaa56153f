//! Which rows have each combination.
//!
//! The search asks this more than anything else, so it is kept in whichever of two forms stays in the
//! processor's cache. Thousands of switches have millions of combinations but need few rows. There
//! each choice has a bit for each row, and the rows with a combination are the bits that its choices
//! share. Large enums and high strengths need many rows, and there each combination has a count.

use attrium_engine::bits;

use super::parameters::{Choice, Parameters};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holders {
    None,
    Only(usize),
    Several,
}

pub(super) enum Coverage {
    ByChoice {
        /// For each 64 rows and each choice, which of those rows have it.
        blocks: Vec<Vec<u64>>,
        choices: usize,
    },
    /// By the position of each combination.
    ByCombination(Vec<Cell>),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    count: u32,
    /// The exclusive or of the numbers of its rows, which names a row that is alone.
    rows: u32,
}

impl Coverage {
    pub(super) fn new(parameters: &Parameters, strength: usize, combinations: usize) -> Self {
        const FEW_ROWS: usize = 64;
        // The largest parameters alone need a row for each of their combinations.
        let mut sizes =
            Vec::from_iter((0..parameters.len()).map(|it| parameters.choices(it).len()));
        sizes.sort_unstable();
        let least_rows =
            sizes.iter().rev().take(strength).fold(1, |rows, &size| size.saturating_mul(rows));
        if least_rows <= FEW_ROWS {
            Self::ByChoice { blocks: Vec::new(), choices: parameters.choice_count() as usize }
        } else {
            Self::ByCombination(vec![Cell::default(); combinations])
        }
    }

    #[inline(always)]
    pub(super) fn holders(&self, combination: &[Choice], position: impl Fn() -> usize) -> Holders {
        let blocks = match self {
            Self::ByChoice { blocks, .. } => blocks,
            Self::ByCombination(cells) => {
                return match cells[position()] {
                    Cell { count: 0, .. } => Holders::None,
                    Cell { count: 1, rows } => Holders::Only(rows as usize),
                    _ => Holders::Several,
                };
            }
        };
        let mut holders = Holders::None;
        for (at, block) in blocks.iter().enumerate() {
            let rows = combination.iter().fold(u64::MAX, |rows, &it| rows & block[it as usize]);
            if rows == 0 {
                continue;
            }
            if rows & (rows - 1) != 0 || holders != Holders::None {
                return Holders::Several;
            }
            holders = Holders::Only(64 * at + rows.trailing_zeros() as usize);
        }
        holders
    }

    /// Records that a row has gained or lost a choice. Its combinations are recorded one by one.
    pub(super) fn put_choice(&mut self, row: usize, choice: Choice, is_gained: bool) {
        if let Self::ByChoice { blocks, choices } = self {
            if blocks.len() <= row / 64 {
                blocks.resize(row / 64 + 1, vec![0; *choices]);
            }
            bits::put(&mut blocks[row / 64][choice as usize..], row % 64, is_gained);
        }
    }

    #[inline(always)]
    pub(super) fn put_combination(
        &mut self,
        row: usize,
        position: impl Fn() -> usize,
        is_gained: bool,
    ) {
        if let Self::ByCombination(cells) = self {
            let cell = &mut cells[position()];
            cell.count = if is_gained { cell.count + 1 } else { cell.count - 1 };
            cell.rows ^= row as u32;
        }
    }
}
