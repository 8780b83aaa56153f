//! Finding a few valid configurations that together have every combination of some parameters' values.
//!
//! A row is one choice for each parameter. `pairs` first learns from the solver which choices can go
//! together. `greedy` then adds rows until each possible combination is in one. Last, `search` drops
//! a row and moves that row's combinations into the others, for as long as it can. All effort is
//! counted and never timed, so one seed gives the same lines on every machine.

mod coverage;
mod greedy;
mod pairs;
mod parameters;
mod search;
mod table;

use attrium_report::catalog::{Catalog, Configuration, UnknownName};
use attrium_solve::{Answer, Bit, Circuit, Component, Effort, Solver, Space, Start, Undecided};
use fastrand::Rng;
use indicatif::ProgressBar;

use pairs::Pairs;
use parameters::{Parameters, Row};
use table::Table;

pub struct Options<'a> {
    /// How many parameters make a combination.
    pub strength: usize,
    /// The attributes and headings to vary. If it is empty, all are varied.
    pub vary: &'a [String],
    /// Configurations that are tested already, so that what they have needs no line.
    pub tested: &'a [Configuration<'a>],
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error(
        "`{0}` can't be varied: a `formula`, a column, a list and a string with no `one_of` are not parameters"
    )]
    NotAParameter(String),
    #[error(
        "the combinations of {strength} of {parameters} parameters take more than the limit of {} GiB; name fewer with --vary",
        table::MAX_GIB
    )]
    TooManyCombinations { strength: usize, parameters: usize },
    #[error("the solver could not decide")]
    Undecided,
}

impl From<Undecided> for Error {
    fn from(_: Undecided) -> Self {
        Self::Undecided
    }
}

/// What the two phases share.
struct Cover<'c> {
    parameters: &'c Parameters,
    pairs: Pairs,
    table: Table<'c>,
    /// Each of its models is valid.
    solver: Solver,
    random: Rng,
    progress: &'c ProgressBar,
}

/// The texts to apply to `given`, one for each configuration to test.
pub fn cover(
    catalog: &Catalog,
    given: &Configuration<'_>,
    options: &Options<'_>,
    progress: &ProgressBar,
) -> Result<Vec<String>, Error> {
    let tables = &catalog.analysis.tables;
    let varied = parameters::varied(catalog, options.vary)?;

    let mut circuit = Circuit::default();
    let space = Space::new(catalog, tables, &Component::whole(catalog), &mut circuit);
    let start = Start::new(&space, given.engine().clone(), &mut circuit);
    let parameters = &Parameters::new(catalog, &start, &varied, &mut circuit);
    for bit in space.validity().into_iter().chain([start.is_reachable]) {
        circuit.require(bit);
    }
    let strength = options.strength.min(parameters.len());
    if strength == 0 {
        return Ok(Vec::from_iter(options.tested.is_empty().then(String::new)));
    }
    let mut table = Table::new(parameters, strength)?;
    for config in options.tested {
        table.push(&parameters.row_of(catalog, config, &mut circuit));
    }

    let pairs = Pairs::new(parameters, strength, circuit.clone(), progress)?;
    let solver = parameters.watched_by(Solver::new(circuit, Effort::Command));
    let mut cover =
        Cover { parameters, pairs, table, solver, random: Rng::with_seed(options.seed), progress };
    cover.add_rows()?;
    let rows = cover.fewest_rows(options.tested.len());
    Ok(rows.iter().map(|row| cover.line(&start, row)).collect::<Answer<_>>()?)
}

impl Cover<'_> {
    /// The text of a row, once the engine has accepted it.
    fn line(&mut self, start: &Start<'_>, row: &Row) -> Answer<String> {
        let needed = self.parameters.bits(row);
        // Where the row leaves a choice, the attribute stays as it is if it can.
        let open = start.attributes.iter().filter(|it| !self.parameters.decides(row, it));
        let mut unwritten: Vec<Bit> = open.map(|it| it.is_unwritten).collect();
        if !self.solver.solve_preferring(&needed, &mut unwritten)? {
            return Err(Undecided);
        }
        let items = start.items(&self.solver.circuit, &self.solver.model())?;
        let config = Configuration::from(start.replay(&items).ok_or(Undecided)?);
        config.validate().map_err(|_| Undecided)?;
        Ok(items.join(", "))
    }
}
