//! The proof that no two forces give one attribute different values at once.
//!
//! Rules are left out, since a store holds its values before anyone validates it. An attribute reads
//! as the first of its forces that holds. So there is one question for each attribute: whether some
//! force can hold while the attribute reads as another value than that force's.

use std::collections::HashSet;

use attrium_codegen::diagnostic::{Code, Log};
use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::model::{AttributeId, ForceId, Item, Registry};
use attrium_engine::stores::Stores;
use attrium_engine::tables::Tables;

use super::{MAX_REFUSALS, rests_on_an_error};
use crate::{Answer, Bit, Circuit, Component, Components, Effort, Solver, Space, Undecided};

pub(crate) fn prove_forces(registry: &Registry, tables: &Tables, log: &mut Log) {
    let is_contested = |&id: &AttributeId| {
        let data = |force| registry.forced_data(force, id);
        registry.attributes[id].forces.windows(2).any(|pair| data(pair[0]) != data(pair[1]))
    };
    if !registry.attributes.ids().any(|id| is_contested(&id)) {
        return;
    }
    for component in Components::new(registry, &[]).iter() {
        let contested = Vec::from_iter(component.attributes.iter().copied().filter(is_contested));
        let component = Component { attributes: component.attributes.clone(), rules: Vec::new() };
        if contested.is_empty()
            || log.has_errors() && rests_on_an_error(registry, &[], &component, log)
        {
            continue;
        }
        let mut circuit = Circuit::default();
        let space = &Space::new(registry, tables, &component, &mut circuit);
        let kept = space.constraints.iter().filter(|(it, _)| it.is_kept_by_writes());
        let mut proof = Proof {
            space,
            solver: Solver::new(circuit, Effort::Build),
            assumed: kept.map(|&(_, bit)| bit).collect(),
            reported: HashSet::new(),
        };
        for id in contested {
            // Each later question could take as long.
            if proof.prove(id, log).is_err() {
                give_up(registry, id, log);
                break;
            }
            if proof.reported.len() == MAX_REFUSALS {
                break;
            }
        }
    }
}

struct Proof<'a> {
    space: &'a Space<'a>,
    solver: Solver,
    /// No store has a formula that fails, or a `when` that is undefined.
    assumed: Vec<Bit>,
    /// Two forces are reported once, however many attributes they disagree on.
    reported: HashSet<[ForceId; 2]>,
}

impl Proof<'_> {
    fn prove(&mut self, id: AttributeId, log: &mut Log) -> Answer<()> {
        let Some(forces) = self.disagreeing_forces(id)? else { return Ok(()) };
        if !self.reported.insert(forces) {
            return Ok(());
        }
        let (space, registry) = (self.space, self.space.registry);
        let needed = [&self.assumed[..], &forces.map(|force| self.holds(force, id))].concat();
        let reach = space.example(&mut self.solver, &needed, &|it| both_hold(it, id, forces))?;

        let [first, second] = forces.map(Item::Force);
        let [theirs, ours] = forces.map(|it| registry.value(id, registry.forced_data(it, id)));
        let place = |force| {
            let assignment = registry.assignments(force).iter().find(|it| it.attribute == id);
            assignment.map_or(registry.header(force).place, |it| it.place)
        };
        let message = format!(
            "it makes `{}` {ours}, but {} makes it {theirs}, and both can hold at once",
            registry.name(Item::Attribute(id)),
            registry.title(first),
        );
        let error = log.error_in(
            Code::ConflictingForces,
            registry.subject(second),
            place(second),
            &message,
        );
        error.also(place(first), "the other value");
        reach.illustrate(error);
        error.help("make one `when` exclude the other; a rule is not enough");
        Ok(())
    }

    fn holds(&self, force: ForceId, id: AttributeId) -> Bit {
        self.space.forces[&(force, self.space.registry.attributes[id].scopes[0])]
    }

    /// Two forces that can hold at once and give the attribute different values, in order.
    fn disagreeing_forces(&mut self, id: AttributeId) -> Answer<Option<[ForceId; 2]>> {
        let (space, attribute) = (self.space, &self.space.registry.attributes[id]);
        let Some(held) = space.states_of(id).find_map(|state| state.held.scalar()) else {
            return Ok(None);
        };
        let mut overruled = Vec::new();
        for &force in &attribute.forces {
            let (holds, circuit) = (self.holds(force, id), &mut self.solver.circuit);
            let forced = circuit.constants(attribute.ty, space.registry.forced_data(force, id));
            let is_obeyed = circuit.are_equal(held, &forced[0]);
            overruled.push(circuit.and(holds, !is_obeyed));
        }
        let is_any_overruled = self.solver.circuit.any(overruled);
        if !self.solver.solve(&[&self.assumed[..], &[is_any_overruled]].concat())? {
            return Ok(None);
        }
        let model = self.solver.model();
        let mut holding = attribute.forces.iter().filter(|&&it| model.get(self.holds(it, id)));
        let data = |force| space.registry.forced_data(force, id);
        let first = *holding.next().ok_or(Undecided)?;
        let second = *holding.find(|&&it| data(it) != data(first)).ok_or(Undecided)?;
        Ok(Some([first, second]))
    }
}

/// Whether the engine finds that two forces of an attribute hold.
fn both_hold(config: &DynamicConfig<'_>, id: AttributeId, forces: [ForceId; 2]) -> bool {
    config.views().as_ref().iter().any(|store| {
        let rows = store.locate(id.0).into_iter().flat_map(|(_, slot)| store.tables.forces(slot));
        let named = rows.filter(|row| forces.contains(&ForceId(row.id)));
        named.filter(|row| store.evaluate_when(row) == Ok(true)).count() == forces.len()
    })
}

fn give_up(registry: &Registry, id: AttributeId, log: &mut Log) {
    let item = Item::Attribute(id);
    let message = "the solver could not decide whether two forces can give it different values";
    log.error_in(Code::Undecided, registry.subject(item), registry.header(item).place, message)
        .help("give narrower limits to the integers that their `when`s read");
}
