//! What varies, and the values that each parameter must take.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use attrium_codegen::keys::Key;
use attrium_codegen::model::{Arena, AttributeId, ExprKind, ExprTy, Item, Ty};
use attrium_engine::data::Data;
use attrium_engine::{Value, bits};
use attrium_report::catalog::{Catalog, Configuration, UnknownName};
use attrium_solve::{
    Bit, Circuit, Initial, Integer, Scalar, Solver, Start, SymbolicValue, Writable,
};

use super::Error;

/// One value of one parameter. They are numbered in the order of the parameters.
pub(super) type Choice = u32;
/// In a row, an integer with none of the values that it must take.
pub(super) const NONE: Choice = Choice::MAX;
/// A choice for each parameter.
pub(super) type Row = Vec<Choice>;

pub(super) struct Parameters {
    /// For each choice, when a configuration has it.
    bits: Vec<Bit>,
    /// For each choice of a scalar, its value. A member of a set has two choices: out, and in.
    values: HashMap<AttributeId, Vec<Scalar>>,
    /// For each choice, its parameter.
    owners: Vec<usize>,
    /// For each parameter, its choices.
    choices: Vec<Range<Choice>>,
    of_attribute: HashMap<AttributeId, Range<usize>>,
}

/// For each attribute, whether one of `names` picks it. With no names, all are picked.
pub(super) fn varied(
    catalog: &Catalog,
    names: &[String],
) -> Result<Arena<AttributeId, bool>, Error> {
    let mut varied: Arena<AttributeId, _> = vec![names.is_empty(); catalog.attributes.len()].into();
    let words = |id| {
        let header = catalog.header(Item::Attribute(id));
        header.spellings().chain(header.note(Key::Group))
    };
    for name in names {
        let picked = Vec::from_iter(
            catalog.attributes.ids().filter(|&id| words(id).any(|word| word == name)),
        );
        if picked.is_empty() {
            let known = catalog.attributes.ids().flat_map(words);
            return Err(UnknownName::new("attribute or heading", name, known).into());
        }
        if !picked.iter().any(|&id| can_vary(catalog, id)) {
            return Err(Error::NotAParameter(name.clone()));
        }
        picked.into_iter().for_each(|id| varied[id] = true);
    }
    Ok(varied)
}

fn can_vary(catalog: &Catalog, id: AttributeId) -> bool {
    let attribute = &catalog.attributes[id];
    let has_choices = match attribute.ty {
        Ty::String => !attribute.limits.one_of.is_empty(),
        ty => !ty.lowered().is_on_heap(),
    };
    has_choices && catalog.is_configured(id) && !attribute.is_read_only()
}

/// For each integer, the constants that an expression compares it with, and their neighbours.
fn edges(catalog: &Catalog) -> HashMap<AttributeId, BTreeSet<i128>> {
    let mut edges = HashMap::<_, BTreeSet<_>>::new();
    for expr in catalog.expressions().flat_map(|expression| expression.root.descendants()) {
        if let (ExprKind::Binary(_, left, right), ExprTy::Bool) = (&expr.kind, expr.ty)
            && let (&ExprKind::Attribute(id), &ExprKind::Int(constant))
            | (&ExprKind::Int(constant), &ExprKind::Attribute(id)) = (&left.kind, &right.kind)
        {
            edges.entry(id).or_default().extend([
                constant.saturating_sub(1),
                constant,
                constant.saturating_add(1),
            ]);
        }
    }
    edges
}

fn integer_values(catalog: &Catalog, id: AttributeId, mut values: BTreeSet<i128>) -> Vec<Scalar> {
    let attribute = &catalog.attributes[id];
    values.extend(attribute.limits.min.into_iter().chain(attribute.limits.max));
    if let Value::Int(default) = catalog.default_value(id)
        && (attribute.formula.is_none() || values.len() < 2)
    {
        values.insert(default);
    }
    for &force in &attribute.forces {
        if let Value::Int(forced) = catalog.value(id, catalog.forced_data(force, id)) {
            values.insert(forced);
        }
    }
    values.retain(|value| attribute.range().is_some_and(|range| range.contains(value)));
    values.into_iter().map(|value| Integer::constant(value).into()).collect()
}

impl Parameters {
    /// It also requires of `circuit` that all else stays as it is.
    pub(super) fn new(
        catalog: &Catalog,
        start: &Start<'_>,
        varied: &Arena<AttributeId, bool>,
        circuit: &mut Circuit,
    ) -> Self {
        let (bits, values, owners, choices, of_attribute) = Default::default();
        let (mut parameters, mut edges) =
            (Self { bits, values, owners, choices, of_attribute }, edges(catalog));
        for &Writable { id, visible, is_unwritten, .. } in &start.attributes {
            let first = parameters.len();
            match visible {
                SymbolicValue::Set(members) if varied[id] => {
                    members.iter().for_each(|&has| parameters.add([!has, has]))
                }
                SymbolicValue::Scalar(value) if varied[id] && can_vary(catalog, id) => {
                    let choices = circuit.choices(catalog, &catalog.attributes[id]);
                    let choices = choices.unwrap_or_else(|| {
                        integer_values(catalog, id, edges.remove(&id).unwrap_or_default())
                    });
                    parameters.add(choices.iter().map(|choice| circuit.are_equal(value, choice)));
                    parameters.values.insert(id, choices);
                }
                _ => circuit.require(is_unwritten),
            }
            parameters.of_attribute.insert(id, first..parameters.len());
        }
        parameters
    }

    fn add(&mut self, bits: impl IntoIterator<Item = Bit>) {
        let first = self.choice_count();
        self.bits.extend(bits);
        self.owners.resize(self.bits.len(), self.len());
        self.choices.push(first..self.choice_count());
    }

    pub(super) fn len(&self) -> usize {
        self.choices.len()
    }

    pub(super) fn choice_count(&self) -> Choice {
        self.bits.len() as Choice
    }

    pub(super) fn choices(&self, parameter: usize) -> Range<Choice> {
        self.choices[parameter].clone()
    }

    pub(super) fn owner(&self, choice: Choice) -> usize {
        self.owners[choice as usize]
    }

    /// The choices of the parameters after that of `choice`.
    pub(super) fn after(&self, choice: Choice) -> Range<Choice> {
        self.choices[self.owner(choice)].end..self.choice_count()
    }

    pub(super) fn bits(&self, choices: &[Choice]) -> Vec<Bit> {
        choices.iter().filter(|&&it| it != NONE).map(|&it| self.bits[it as usize]).collect()
    }

    /// Whether `row` alone says if a text must write the attribute.
    pub(super) fn decides(&self, row: &Row, attribute: &Writable<'_>) -> bool {
        attribute.is_written_only_to_change
            && !row[self.of_attribute[&attribute.id].clone()].contains(&NONE)
    }

    pub(super) fn watched_by(&self, mut solver: Solver) -> Solver {
        self.bits.iter().for_each(|&bit| solver.watch(bit));
        solver
    }

    /// The choices that a configuration has.
    pub(super) fn row_of(
        &self,
        catalog: &Catalog,
        config: &Configuration<'_>,
        circuit: &mut Circuit,
    ) -> Row {
        let mut row = vec![NONE; self.len()];
        for (&id, parameters) in self.of_attribute.iter().filter(|(_, it)| !it.is_empty()) {
            let data = Initial::of(config.engine(), id).visible;
            for (member, parameter) in parameters.clone().enumerate() {
                let position = match &data {
                    Data::Set(words) => Some(usize::from(bits::get(words, member))),
                    _ => {
                        let value = circuit.constants(catalog.attributes[id].ty, &data).remove(0);
                        self.values[&id].iter().position(|choice| *choice == value)
                    }
                };
                row[parameter] =
                    position.map_or(NONE, |at| self.choices[parameter].start + at as Choice);
            }
        }
        row
    }

    /// The last model of a solver that watches the parameters.
    pub(super) fn row(&self, solver: &Solver) -> Row {
        let chosen = |choices: &Range<Choice>| {
            choices.clone().find(|&it| solver.value(self.bits[it as usize]))
        };
        self.choices.iter().map(|choices| chosen(choices).unwrap_or(NONE)).collect()
    }
}
