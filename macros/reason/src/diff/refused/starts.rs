//! The targets that a text may start from, as one choice in a circuit.

use std::collections::{HashMap, HashSet};

use attrium_codegen::model::{AttributeId, Item, TargetId};
use attrium_engine::data::Data;
use attrium_report::catalog::Catalog;
use attrium_solve::{Bit, Circuit, Initial, Integer, Model};

use super::{NEW, OLD, Search};

/// One value that an attribute may start with.
pub(super) struct StartValue {
    pub(super) data: Data,
    pub(super) follows_formula: bool,
    /// Whether the chosen target gives it.
    pub(super) is_chosen: Bit,
}

pub(super) struct Starts {
    /// One old target for each way to start, and whether it is chosen. Exactly one is.
    targets: Vec<(Option<TargetId>, Bit)>,
    /// By version and attribute.
    pub(super) values: [HashMap<AttributeId, Vec<StartValue>>; 2],
}

impl Starts {
    /// Targets that give these old and new attributes the same values count as one.
    pub(super) fn new(
        search: &Search<'_, '_>,
        attributes: &[Vec<AttributeId>; 2],
        circuit: &mut Circuit,
    ) -> Self {
        let pairing = search.pairing;
        let mut targets = [Vec::new(), Vec::new()];
        for old in search.old_targets() {
            let new = match old.map(|id| pairing.old.partner(Item::Target(id))) {
                None => None,
                Some(Some(Item::Target(id))) => Some(id),
                Some(_) => continue,
            };
            targets[OLD].push(old);
            targets[NEW].push(new);
        }

        // Each column is one attribute of one version, and has the number of a value for each target.
        let mut columns = Vec::new();
        for (version, catalog) in [(OLD, pairing.old.catalog), (NEW, pairing.new.catalog)] {
            for &id in &attributes[version] {
                columns.push((version, id, distinct_values(catalog, id, &targets[version])));
            }
        }
        let mut seen = HashSet::new();
        let mut rows = Vec::from_iter(0..targets[OLD].len());
        rows.retain(|&row| {
            seen.insert(Vec::from_iter(columns.iter().map(|(.., (_, of))| of[row])))
        });

        let choice = circuit.integer(0, rows.len().saturating_sub(1) as i128);
        let mut chosen = Vec::new();
        for at in 0..rows.len() {
            let is_only = Bit::from(rows.len() == 1);
            let is_this = circuit.equal(&choice, &Integer::constant(at as i128));
            chosen.push(circuit.or(is_only, is_this));
        }
        let mut values = [HashMap::new(), HashMap::new()];
        for (version, id, (mut distinct, of_target)) in columns {
            let is_only = Bit::from(distinct.len() == 1);
            for (&row, &is_chosen) in rows.iter().zip(&chosen) {
                let value = &mut distinct[of_target[row]];
                let is_given = circuit.or(is_only, is_chosen);
                value.is_chosen = circuit.or(value.is_chosen, is_given);
            }
            values[version].insert(id, distinct);
        }
        Self { targets: rows.iter().map(|&row| targets[OLD][row]).zip(chosen).collect(), values }
    }

    /// Whether the text starts with no target, or else with the first.
    pub(super) fn is_first(&self) -> Option<Bit> {
        self.targets.first().map(|&(_, is_chosen)| is_chosen)
    }

    pub(super) fn target(&self, model: &Model) -> Option<TargetId> {
        self.targets.iter().find(|&&(_, is_chosen)| model.get(is_chosen))?.0
    }
}

/// The values that `targets` give to an attribute, and for each target the position of its own.
fn distinct_values(
    catalog: &Catalog,
    id: AttributeId,
    targets: &[Option<TargetId>],
) -> (Vec<StartValue>, Vec<usize>) {
    let of_targets = catalog.read_in_targets(id, |reading| reading.data());
    let (mut distinct, mut of_target, mut positions) = (Vec::new(), Vec::new(), HashMap::new());
    for target in targets {
        let (data, follows_formula) = match target {
            Some(target) => {
                of_targets[target].clone().expect("it is an attribute of a configuration")
            }
            None => {
                let Initial { data, follows_formula, .. } =
                    Initial::of(catalog.configuration(None).engine(), id);
                (data, follows_formula)
            }
        };
        // The circuit works out a formula's result itself.
        let value = (!follows_formula).then(|| catalog.value(id, &data));
        of_target.push(*positions.entry(value).or_insert_with(|| {
            distinct.push(StartValue { data, follows_formula, is_chosen: Bit::FALSE });
            distinct.len() - 1
        }));
    }
    (distinct, of_target)
}
