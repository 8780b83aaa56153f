//! The rows, and what each would lose if it changed.
//!
//! Every combination of choices from distinct parameters has a position. That is a sum with one term
//! for each of its choices, so finding what is kept about a combination takes no search.

use smallvec::SmallVec;

use super::Error;
use super::coverage::{Cell, Coverage, Holders};
use super::parameters::{Choice, NONE, Parameters, Row};

pub(super) const MAX_GIB: u64 = 2;
/// Going through combinations recurses once for each choice.
const MAX_STRENGTH: usize = 255;

/// Choices of distinct parameters, in order.
pub(super) type Combination = SmallVec<[Choice; 4]>;

pub(super) struct Table<'t> {
    parameters: &'t Parameters,
    pub(super) strength: usize,
    /// For each place in a combination and each choice, what it adds to the position.
    terms: Vec<Vec<u32>>,
    coverage: Coverage,
    /// By position, how many steps of the search have left each combination uncovered.
    waited: Vec<u32>,
    has_waited: bool,
    pub(super) rows: Vec<Row>,
    /// For each row and parameter, the weight of the combinations with it that only that row covers.
    pub(super) losses: Vec<Vec<i64>>,
    /// The combinations that were covered, and are no longer.
    pub(super) uncovered: Vec<Combination>,
    /// How many times a row has gained or lost a combination.
    pub(super) work: u64,
}

/// Visits each combination of `choice` with choices of `row`, which has none for its parameter.
#[inline(always)]
fn for_each_with(
    strength: usize,
    row: &[Choice],
    choice: Choice,
    mut visit: impl FnMut(&[Choice]),
) {
    let others = row.iter().copied().filter(|&other| other != NONE);
    match strength {
        1 => visit(&[choice]),
        2 => {
            for other in others {
                visit(&[other.min(choice), other.max(choice)]);
            }
        }
        _ => {
            let (others, mut combination) = (Vec::from_iter(others), Combination::new());
            let others = &others[..];
            for_each_subset(others, strength - 2, &mut combination, &mut |subset, rest| {
                // All but one of the others are fixed, and the last takes each later choice in turn.
                let mut whole = Combination::from_slice(subset);
                let place = whole.partition_point(|&other| other < choice);
                whole.insert(place, choice);
                whole.push(choice);
                let greatest = whole[strength - 2];
                for &last in rest {
                    (whole[strength - 2], whole[strength - 1]) =
                        (greatest.min(last), greatest.max(last));
                    visit(&whole);
                }
            });
        }
    }
}

/// Visits each way to add `count` of `choices` to `taken` that leaves a later one, with those left.
fn for_each_subset(
    choices: &[Choice],
    count: usize,
    taken: &mut Combination,
    visit: &mut impl FnMut(&[Choice], &[Choice]),
) {
    if count == 0 {
        return visit(taken, choices);
    }
    for at in 0..choices.len().saturating_sub(count) {
        taken.push(choices[at]);
        for_each_subset(&choices[at + 1..], count - 1, taken, visit);
        taken.pop();
    }
}

fn position(terms: &[Vec<u32>], combination: &[Choice]) -> usize {
    combination.iter().zip(terms).map(|(&choice, terms)| terms[choice as usize] as usize).sum()
}

impl<'t> Table<'t> {
    pub(super) fn new(parameters: &'t Parameters, strength: usize) -> Result<Self, Error> {
        let too_many = Error::TooManyCombinations { strength, parameters: parameters.len() };
        if strength > MAX_STRENGTH {
            return Err(too_many);
        }
        // `counts[n]` is how many combinations of `n` choices the parameters so far have. A term that
        // saturates belongs to no whole combination, unless there are too many of those.
        let mut counts = vec![0_u32; strength + 1];
        counts[0] = 1;
        let mut terms = vec![Vec::new(); strength];
        for parameter in 0..parameters.len() {
            for place in (0..strength).rev() {
                for _ in parameters.choices(parameter) {
                    terms[place].push(counts[place + 1]);
                    counts[place + 1] = counts[place + 1].saturating_add(counts[place]);
                }
            }
        }
        if u64::from(counts[strength]) * size_of::<(Cell, u32)>() as u64 > MAX_GIB << 30 {
            return Err(too_many);
        }
        let combinations = counts[strength] as usize;
        let (coverage, waited) =
            (Coverage::new(parameters, strength, combinations), vec![0; combinations]);
        let (rows, losses, uncovered) = Default::default();
        Ok(Self {
            parameters,
            strength,
            terms,
            coverage,
            waited,
            has_waited: false,
            rows,
            losses,
            uncovered,
            work: 0,
        })
    }

    #[inline(always)]
    fn holders(&self, combination: &[Choice]) -> Holders {
        self.coverage.holders(combination, || position(&self.terms, combination))
    }

    #[inline(always)]
    pub(super) fn is_covered(&self, combination: &[Choice]) -> bool {
        self.holders(combination) != Holders::None
    }

    pub(super) fn weight(&self, combination: &[Choice]) -> i64 {
        // Until the search starts, the large table of waits is not touched.
        if self.has_waited {
            i64::from(self.waited[position(&self.terms, combination)]) + 1
        } else {
            1
        }
    }

    /// How many more combinations `row` would cover with `choice`.
    pub(super) fn gain(&self, row: &[Choice], choice: Choice) -> usize {
        let mut gain = 0;
        for_each_with(self.strength, row, choice, |it| gain += usize::from(!self.is_covered(it)));
        gain
    }

    /// Makes what is uncovered count for more, so that a search that is stuck moves on.
    pub(super) fn wait(&mut self) {
        for combination in &self.uncovered {
            self.waited[position(&self.terms, combination)] += 1;
        }
        self.has_waited = true;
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
                self.coverage.put_choice(at, old, false);
                for_each_with(self.strength, &row, old, |it| self.uncover(at, it));
            }
        }
        for (parameter, &choice) in new.iter().enumerate() {
            if row[parameter] != choice {
                for_each_with(self.strength, &row, choice, |it| self.cover(at, it));
                self.coverage.put_choice(at, choice, true);
                row[parameter] = choice;
            }
        }
        self.rows[at] = row;
        let mut uncovered = std::mem::take(&mut self.uncovered);
        uncovered.retain(|it| !self.is_covered(it));
        self.uncovered = uncovered;
    }

    #[inline(always)]
    fn cover(&mut self, row: usize, combination: &[Choice]) {
        match self.holders(combination) {
            Holders::None => self.add_loss(row, combination, 1),
            Holders::Only(other) => self.add_loss(other, combination, -1),
            Holders::Several => {}
        }
        self.coverage.put_combination(row, || position(&self.terms, combination), true);
        self.work += 1;
    }

    #[inline(always)]
    fn uncover(&mut self, row: usize, combination: &[Choice]) {
        self.coverage.put_combination(row, || position(&self.terms, combination), false);
        self.work += 1;
        match self.holders(combination) {
            Holders::None => {
                self.uncovered.push(combination.into());
                self.add_loss(row, combination, -1);
            }
            Holders::Only(other) => self.add_loss(other, combination, 1),
            Holders::Several => {}
        }
    }

    fn add_loss(&mut self, row: usize, combination: &[Choice], sign: i64) {
        let weight = sign * self.weight(combination);
        for &choice in combination {
            self.losses[row][self.parameters.owner(choice)] += weight;
        }
    }
}
