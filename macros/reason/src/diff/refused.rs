//! A target and a text that the old registry accepts, and the new one refuses.
//!
//! The new attributes are encoded from the bits of the old ones. So a rule that has not changed is
//! the same bit in both, and the solver is asked only about the rest.

use std::collections::HashSet;

use attrium_codegen::diagnostic::Example;
use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::model::{AttributeId, Id, Item, Ty, TypeId};
use attrium_engine::data::Data;
use attrium_engine::report::Report;
use attrium_engine::stores;
use attrium_engine::target;
use attrium_engine::{Error, bits};
use attrium_report::catalog::Catalog;
use attrium_solve::*;

use super::relevance::{parts_that_matter, successor};

/// The example, and why the new registry refuses it.
pub(super) fn find(old: &Catalog, new: &Catalog) -> Answer<Option<(Example, Error)>> {
    let mut circuit = Circuit::default();
    let [old_part, new_part] = parts_that_matter(old, new);
    let mut before = Space::new(old, &old.analysis.tables, &old_part, &mut circuit);
    // A value that changed nothing may now replace another default.
    before.asked_flags.extend(old.attributes.ids());
    let solver = &mut Solver::new(circuit, Effort::Command);
    let (valid, mut ruled_out) = (before.validity(), HashSet::new());
    let mut answer = Ok(None);
    for target in
        (!old.requires_target).then_some(None).into_iter().chain(old.selectable_targets().map(Some))
    {
        let name = target.map(|id| old.name(Item::Target(id)));
        let example = |items: &[String], error| {
            (Example { target: name.map(Into::into), set: items.join(", ") }, error)
        };
        let fresh = match resolve(new, name, &[]) {
            Ok(fresh) => fresh,
            Err(error) => return Ok(Some(example(&[], error))),
        };
        let start = Start::new(
            &before,
            DynamicConfig::new(before.tables, target.map(|id| id.0)),
            &mut solver.circuit,
        );
        let mut translation = Translation { old, new, start: &start, fresh, refusals: Vec::new() };
        let after = translation.space(&new_part, &mut solver.circuit);
        let kept = HashSet::<_>::from_iter(&valid);
        let broken = after.validity().into_iter().filter(|bit| !kept.contains(bit)).map(|bit| !bit);
        for refusal in broken.chain(translation.refusals).filter(|&bit| bit != Bit::FALSE) {
            let needed = [&valid[..], &[refusal]].concat();
            if ruled_out.contains(&refusal) || solver.solve(&needed) == Ok(false) {
                ruled_out.insert(refusal);
                continue;
            }
            let shows = |items: &[String], config: &DynamicConfig<'_>| {
                stores::validate(config).is_ok() && resolve(new, name, items).is_err()
            };
            match start.shortest_text(solver, &needed, &shows) {
                Ok(Some(items)) => {
                    return Ok(resolve(new, name, &items)
                        .err()
                        .map(|error| example(&items, error)));
                }
                Ok(None) => {}
                Err(Undecided) => {
                    ruled_out.insert(refusal);
                    answer = Err(Undecided);
                }
            }
        }
    }
    answer
}

fn resolve<'c>(
    catalog: &'c Catalog,
    target: Option<&str>,
    items: &[String],
) -> Result<DynamicConfig<'c>, Error> {
    let tables = &catalog.analysis.tables;
    let target = target
        .map(|name| Report::expect(|report| target::select(tables, name, report)))
        .transpose()?;
    let mut config = DynamicConfig::new(tables, target);
    stores::apply(&mut config, &items.join(", "))?;
    stores::validate(&config).map(|()| config)
}

/// What the new registry makes of a text for the old one.
struct Translation<'t> {
    old: &'t Catalog,
    new: &'t Catalog,

    start: &'t Start<'t>,
    /// The new configuration before any text.
    fresh: DynamicConfig<'t>,
    /// When an item of the text is itself refused.
    refusals: Vec<Bit>,
}

impl<'t> Translation<'t> {
    fn space(&mut self, part: &Component, circuit: &mut Circuit) -> Space<'t> {
        let (new, tables) = (self.new, &self.new.analysis.tables);
        let mut inputs = Vec::from_iter(new.attributes.ids().map(|_| None));
        for written in &self.start.attributes {
            let id = successor(self.old, new, written.id);
            match id.and_then(|id| Some((id, self.translated(circuit, written, id)?))) {
                Some((id, state)) => inputs[id.index()] = Some(state),
                None => self.refusals.push(!written.is_unwritten),
            }
        }
        Space::given(new, tables, part, circuit, &mut |circuit, id| {
            inputs[id.index()].clone().unwrap_or_else(|| {
                let Initial { data, follows_formula, .. } = Initial::of(&self.fresh, id);
                State {
                    held: circuit.constant(new, id, &data),
                    is_set: Bit::FALSE,
                    is_given: Bit::from(!follows_formula),
                }
            })
        })
    }

    /// The state of the new attribute `id`, unless its type is of another kind.
    fn translated(
        &mut self,
        circuit: &mut Circuit,
        written: &Writable<'_>,
        id: AttributeId,
    ) -> Option<State> {
        let (is_written, attribute) = (!written.is_unwritten, &self.new.attributes[id]);
        let initial = Initial::of(&self.fresh, id);
        let held = match (written.held, self.old.attributes[written.id].ty, attribute.ty) {
            (Held::Set(set), Ty::Set(from), Ty::Set(to)) => {
                Held::Set(self.translated_set(circuit, written, set, [from, to], &initial.data))
            }
            (Held::List(..), from, to)
                if std::mem::discriminant(&from) == std::mem::discriminant(&to) =>
            {
                written.held.clone()
            }
            (Held::Scalar(value), from, to)
                if std::mem::discriminant(&from) == std::mem::discriminant(&to) =>
            {
                let mut value = value.clone();
                if let (Ty::Member(from), Ty::Member(to)) = (from, to) {
                    let members = self.members([from, to]);
                    if members.iter().enumerate().any(|(at, &member)| member != Some(at)) {
                        let numbers = members
                            .iter()
                            .map(|it| Integer::constant(it.map_or(-1, |at| at as i128)).into());
                        value = circuit.look_up(&value.number, numbers.zip(0..));
                    }
                }
                let is_admitted = circuit.admits(self.new, attribute, &value);
                self.refusals.push(circuit.and(is_written, !is_admitted));
                let was = &written.before;
                let is_as_before = self.old.value(written.id, &was.data)
                    == self.new.value(id, &initial.data)
                    && !was.follows_formula;
                let unwritten = circuit.constants(attribute.ty, &initial.data);
                Held::Scalar(if is_as_before {
                    value
                } else {
                    circuit.pick_scalar(is_written, &value, &unwritten[0])
                })
            }
            _ => return None,
        };
        Some(State {
            held,
            is_set: is_written,
            is_given: circuit.or(is_written, Bit::from(!initial.follows_formula)),
        })
    }

    /// For each member that defines `from`, the member of `to` that its name now names.
    fn members(&self, [from, to]: [TypeId; 2]) -> Vec<Option<usize>> {
        let tables = &self.new.analysis.tables;
        let members = self.old.types[self.old.definer(from)].members.iter();
        members
            .map(|it| {
                Some(tables.find(tables.ty(to.0).members.lookup, &it.header.name)?.index.into())
            })
            .collect()
    }

    fn translated_set(
        &mut self,
        circuit: &mut Circuit,
        written: &Writable<'_>,
        set: &[Bit],
        [from, to]: [TypeId; 2],
        initial: &Data,
    ) -> Vec<Bit> {
        let (Data::Set(initial), Some(group)) = (initial, self.new.types[to].group()) else {
            unreachable!("it is a set")
        };
        let mut own = Vec::from_iter(
            (0..self.new.members(to).len()).map(|at| Bit::from(bits::get(initial, at))),
        );
        let members = self.members([from, to]);
        for ((member, &has), &is_kept) in members.iter().zip(set).zip(&written.keeps_value) {
            match *member {
                // It starts as it did, or else the text can only leave it or make it what it was not.
                Some(at) if is_kept == has.is(own[at] == Bit::TRUE) => own[at] = has,
                Some(_) => {}
                None => self.refusals.push(!is_kept),
            }
        }
        // A member now also brings what it did not imply before.
        let (was, mut closed) = (self.old.types[from].group().expect("it is a set"), own.clone());
        for (&source, member) in self.old.members(from).iter().zip(&members) {
            let Some(at) = *member else { continue };
            let implied_before = HashSet::<_>::from_iter(
                bits::ones(was.implied(source)).filter_map(|it| members[usize::from(it)]),
            );
            for implied in bits::ones(group.implied(Id::new(at)))
                .map(usize::from)
                .filter(|it| !implied_before.contains(it))
            {
                closed[implied] = circuit.or(closed[implied], own[at]);
            }
        }
        closed
    }
}
