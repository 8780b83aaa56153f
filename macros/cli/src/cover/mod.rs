//! `attrium cover`.
//!
//! It builds rows greedily until each possible combination is in one. Then it drops a row, and moves
//! that row's combinations into the others, for as long as it can.

mod greedy;
mod pairs;
mod parameters;
mod search;
mod table;

use std::path::PathBuf;

use attrium_codegen::solve::{
    Answer, Bit, Circuit, Component, Effort, Solver, Space, Start, Undecided,
};
use attrium_engine::stores;
use fastrand::Rng;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::catalog::Catalog;
use crate::configuration;
use crate::console::{self, Outcome};
use pairs::Pairs;
use parameters::{Parameters, Row};
use table::Table;

/// Print the configurations that a compiler's CI should test, one text to a line
///
/// Each is valid, and every combination of N parameters' values that a valid configuration can have
/// is in one of them. The texts apply after --target.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// How many parameters make a combination
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=3))]
    strength: u8,
    /// Start from this target's values
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Vary only this attribute, or those under this heading
    #[arg(long, value_name = "NAME")]
    vary: Vec<String>,
    /// Another seed gives other lines
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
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

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = Catalog::load(&args.file)?;
    let tables = &catalog.analysis.tables;
    let given = configuration::for_target(tables, args.target.as_deref())?;
    let varied = parameters::varied(&catalog, &args.vary)?;

    let mut circuit = Circuit::default();
    let space = Space::new(&catalog, tables, &Component::whole(&catalog), &mut circuit);
    let start = Start::new(&space, given, &mut circuit);
    let parameters = &Parameters::new(&catalog, &start, &varied, &mut circuit);
    for bit in space.validity().into_iter().chain([start.is_reachable]) {
        circuit.require(bit);
    }
    let strength = usize::from(args.strength).min(parameters.len());
    if strength == 0 {
        return console::print("\n");
    }
    let table = Table::new(parameters, strength)?;

    let style = ProgressStyle::with_template("{msg:32} {wide_bar}").expect("the template is valid");

    let progress =
        &ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let pairs = Pairs::new(parameters, strength, circuit.clone(), progress)?;
    let solver = parameters.watched_by(Solver::new(circuit, Effort::Command));
    let mut cover =
        Cover { parameters, pairs, table, solver, random: Rng::with_seed(args.seed), progress };
    cover.add_rows()?;
    let rows = cover.fewest_rows();
    progress.finish_and_clear();
    console::print(&rows.iter().map(|row| cover.line(&start, row)).collect::<Answer<String>>()?)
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
        start.replay(&items).filter(|config| stores::validate(config).is_ok()).ok_or(Undecided)?;
        Ok(items.join(", ") + "\n")
    }
}
