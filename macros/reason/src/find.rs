//! Finding a short text that makes a configuration valid and a condition true.
//!
//! The solver is asked three times over. The first question is whether any such configuration
//! exists. The second finds how few of the user's own settings must change. The third looks, within
//! that bound, for a text from which no item can be left out.

use std::collections::BTreeSet;

use attrium_codegen::model::AttributeId;
use attrium_engine::bits;
use attrium_engine::data::{Data, Edit};
use attrium_report::catalog::{Catalog, Configuration, TextItem};
use attrium_solve::{
    Answer, Bit, Circuit, Component, Effort, Initial, Integer, Solver, Space, Start,
};

pub enum Found {
    Text(String),
    /// The rules, conflicts and formulas that together forbid such a configuration. It is empty if
    /// the condition can't be true whatever they say.
    Forbidden(Vec<String>),
}

/// Attributes, each with a member if it is a set, and otherwise with 0.
type Named = BTreeSet<(AttributeId, usize)>;

/// Finds the text to apply after `items`. The condition is the catalog's query, if it has one.
pub fn find(catalog: &Catalog, mut given: Configuration<'_>, items: &[TextItem]) -> Answer<Found> {
    given.write(items);
    let (tables, named) = (&catalog.analysis.tables, named_by(catalog, items));

    let mut circuit = Circuit::default();
    let mut space = Space::new(catalog, tables, &Component::whole(catalog), &mut circuit);
    let goal = match &catalog.query {
        Some(query) => space.encode(&mut circuit, None, &query.condition.root).holds(&mut circuit),
        None => Bit::TRUE,
    };
    let start = Start::new(&space, given.engine().clone(), &mut circuit);
    let solver = &mut Solver::new(circuit, Effort::Command);
    let mut needed = [&[goal, start.is_reachable], &space.validity()[..]].concat();
    if !solver.solve_preferring(&needed, &mut start.brevity())? {
        let causes = solver.blame(&needed[..2], &space.constraints);
        return Ok(Found::Forbidden(causes.iter().map(|it| it.describe(catalog).0).collect()));
    }

    let (few_changes, most) = fewest_changes(solver, &needed, &start, &named)?;
    needed.push(few_changes);
    let items = start.shortest_text(solver, &needed, &|_, config| {
        let config = &Configuration::from(config.clone());
        config.meets_query()
            && config.validate().is_ok()
            && count_changes(&given, config, &named) <= most
    })?;
    Ok(Found::Text(items.expect("the solver has just found one").join(", ")))
}

/// The attributes and members that some items write, themselves or through a preset.
fn named_by(catalog: &Catalog, items: &[TextItem]) -> Named {
    let mut named = Named::new();
    for item in items {
        for Edit { attribute, data } in catalog.edits_of(item) {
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
    named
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

fn count_changes(before: &Configuration<'_>, after: &Configuration<'_>, named: &Named) -> usize {
    let differs = |&&(id, member): &&(AttributeId, usize)| match [before, after]
        .map(|it| Initial::of(it.engine(), id).data)
    {
        [Data::Set(old), Data::Set(new)] => bits::get(&old, member) != bits::get(&new, member),
        [old, new] => old != new,
    };
    named.iter().filter(differs).count()
}
