//! `attrium find`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use attrium_codegen::model::{AttributeId, Over};
use attrium_codegen::solve::{
    Answer, Bit, Circuit, Component, Effort, Initial, Integer, Solver, Space, Start,
};
use attrium_engine::data::{Change, Data, Edit};
use attrium_engine::expression::Evaluator;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::stores::{self, DynamicConfig, Stores};
use attrium_engine::tables::root;
use attrium_engine::{bits, text};

use crate::catalog::Catalog;
use crate::configuration::{self, refuse};
use crate::console::{self, Failure, Outcome};

/// Print text that makes a configuration valid and a condition true, or say what forbids that
///
/// The text applies after --target and --set. No item can be left out of it, and it changes as few
/// as it can of the attributes and members that --set names.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// A condition, written like a step's `when`; with none, it repairs the configuration
    #[arg(value_name = "EXPR")]
    condition: Option<String>,
    /// Start from this target's values
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Apply text such as 'Name=16, Flag, +member' first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    set: Vec<String>,
}

/// Attributes, each with a member if it is a set, and otherwise with 0.
type Named = BTreeSet<(AttributeId, usize)>;

pub(crate) fn run(args: &Args) -> Outcome {
    let query = args.condition.as_deref().map(|text| (text, Over::Configuration));
    let catalog = Catalog::load_with_query(&args.file, query)?;
    let tables = &catalog.analysis.tables;
    let mut given = configuration::for_target(tables, args.target.as_deref())?;
    let named = apply(&catalog, &mut given, &args.set)?;

    let mut circuit = Circuit::default();
    let mut space = Space::new(&catalog, tables, &Component::whole(&catalog), &mut circuit);
    let goal = match &catalog.query {
        Some(query) => space.encode(&mut circuit, None, &query.condition.root).holds(&mut circuit),
        None => Bit::TRUE,
    };
    let start = Start::new(&space, given.clone(), &mut circuit);
    let solver = &mut Solver::new(circuit, Effort::Command);
    let mut needed = [&[goal, start.is_reachable], &space.validity()[..]].concat();
    if !solver.solve_preferring(&needed, &mut start.brevity())? {
        return Err(explain(&space, solver, &needed[..2]));
    }

    let (few_changes, most) = fewest_changes(solver, &needed, &start, &named)?;
    needed.push(few_changes);
    let items = start.shortest_text(solver, &needed, &|_, config| {
        let stores = config.views();
        let mut evaluator = Evaluator::new(tables, stores.as_ref());
        tables.get(root::QUERY).is_none_or(|query| evaluator.holds(tables.get(query)) == Ok(true))
            && stores::validate(config).is_ok()
            && count_changes(&given, config, &named) <= most
    })?;
    console::print(&format!("{}\n", items.expect("the solver has just found one").join(", ")))
}

/// Applies the texts, and gives what they name.
fn apply(catalog: &Catalog, config: &mut DynamicConfig<'_>, texts: &[String]) -> Outcome<Named> {
    let (tables, mut report) = (&catalog.analysis.tables, Report::default());
    let scopes = ScopeSet::configuration(tables);
    let changes =
        Vec::from_iter(texts.iter().flat_map(|it| text::changes(tables, scopes, it, &mut report)));
    report.finish().map_err(refuse)?.iter().for_each(console::warn);
    stores::write_changes(config.views_mut().as_mut(), changes.clone());

    let mut named = Named::new();
    for change in changes {
        let edits = match change {
            Change::Edit(edit) => vec![edit],
            Change::Preset(id) => tables.preset_edits(id),
        };
        for Edit { attribute, data } in edits {
            let id = AttributeId(attribute);
            match (data, catalog.attributes[id].ty.type_id()) {
                (Data::Members { replace: true, .. }, Some(group)) => {
                    named.extend((0..catalog.members(group).len()).map(|member| (id, member)));
                }
                (Data::Members { switches, .. }, _) => {
                    named.extend(switches.iter().map(|it| (id, it.member.into())))
                }
                _ => named.extend([(id, 0)]),
            }
        }
    }
    Ok(named)
}

/// A bit that allows no more changes to what is `named` than `needed` forces, and how many that is.
/// The solver's last model meets `needed`.
fn fewest_changes(
    solver: &mut Solver,
    needed: &[Bit],
    start: &Start<'_>,
    named: &Named,
) -> Answer<(Bit, usize)> {
    let mut changes = Vec::new();
    for attribute in &start.attributes {
        let parts = attribute.keeps_value.iter().enumerate();
        changes.extend(
            parts.filter(|&(at, _)| named.contains(&(attribute.id, at))).map(|(_, &bit)| !bit),
        );
    }
    let count = solver.circuit.count(&changes);
    loop {
        let most = count.value(&solver.model());
        let has_fewer = solver.circuit.less(&count, &Integer::constant(most));
        if !solver.solve(&[needed, &[has_fewer]].concat())? {
            return Ok((!solver.circuit.less(&Integer::constant(most), &count), most as usize));
        }
    }
}

fn count_changes(before: &DynamicConfig<'_>, after: &DynamicConfig<'_>, named: &Named) -> usize {
    let differs = |&&(id, member): &&(AttributeId, usize)| match [before, after]
        .map(|it| Initial::of(it, id).data)
    {
        [Data::Set(old), Data::Set(new)] => bits::get(&old, member) != bits::get(&new, member),
        [old, new] => old != new,
    };
    named.iter().filter(differs).count()
}

/// Says why `goal` has no model, just after the solver has found that.
fn explain(space: &Space<'_>, solver: &mut Solver, goal: &[Bit]) -> Failure {
    let culprits = solver.blame(goal, &space.constraints);
    if culprits.is_empty() {
        return console::fail(
            "there is no such configuration: no text can make the condition true, whatever else holds",
        );
    }
    let lines =
        String::from_iter(culprits.iter().map(|it| format!("\n{}", it.describe(space.registry).0)));
    let these = if culprits.len() == 1 { "this forbids it" } else { "these forbid it together" };
    console::fail(format!("there is no such configuration; {these}:{lines}"))
}
