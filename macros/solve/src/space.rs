//! Every configuration of some attributes, and what makes one valid.

use std::collections::{BTreeMap, HashSet};

use attrium_codegen::Place;
use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::model::{
    AttributeId, ForceId, Formula, Id, Item, MemberId, Registry, RuleId, ScopeId, Ty, TypeId,
};
use attrium_engine::stores::Stores;
use attrium_engine::tables::Tables;
use attrium_engine::validate;

use super::{Bit, Circuit, Component, SymbolicValue};

/// What one store holds of one attribute.
#[derive(Clone)]
pub struct State {
    pub held: SymbolicValue,
    pub is_set: Bit,
    /// Whether something has given it its value, in place of a formula.
    pub is_given: Bit,
}

/// One thing that `validate` checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Constraint {
    Rule(RuleId),
    /// The formula of this attribute does not fail.
    Formula(AttributeId),
    /// The `when` of this force is defined.
    Force(ForceId),
    /// This set does not hold both members.
    Conflict(AttributeId, MemberId, MemberId),
    /// This set holds the member if its `implied_by_all` says so.
    Conclusion(AttributeId, MemberId),
}

type Input<'i> = &'i mut dyn FnMut(&mut Circuit, AttributeId) -> State;

pub struct Space<'r> {
    pub registry: &'r Registry,
    pub tables: &'r Tables,
    pub states: BTreeMap<(AttributeId, ScopeId), State>,
    /// For each attribute that a force names, what it would hold if none held.
    pub remembered: BTreeMap<AttributeId, SymbolicValue>,
    /// Whether each force holds, in each scope in which it names an attribute.
    pub forces: BTreeMap<(ForceId, ScopeId), Bit>,
    /// The attributes whose being set matters to some expression.
    pub asked_flags: HashSet<AttributeId>,
    /// Each holds in a valid configuration, in every scope that it is of.
    pub constraints: Vec<(Constraint, Bit)>,
    /// The rules of level `warn`, and whether each holds.
    pub warning_rules: Vec<(RuleId, Bit)>,
}

impl<'r> Space<'r> {
    /// The definitions in `component` have no errors.
    pub fn new(
        registry: &'r Registry,
        tables: &'r Tables,
        component: &Component,
        circuit: &mut Circuit,
    ) -> Self {
        Self::given(registry, tables, component, circuit, &mut |circuit, id| {
            let attribute = &registry.attributes[id];
            let is_given = if attribute.formula.is_some() { circuit.input() } else { Bit::TRUE };
            let is_explicit = circuit.input();
            State {
                held: circuit.any_value(registry, attribute),
                is_set: circuit.and(is_given, is_explicit),
                is_given,
            }
        })
    }

    /// Just the configurations in which each attribute that can be given a value has its `input`.
    pub fn given(
        registry: &'r Registry,
        tables: &'r Tables,
        component: &Component,
        circuit: &mut Circuit,
        input: Input<'_>,
    ) -> Self {
        let (states, asked_flags, constraints, warning_rules) = Default::default();
        let (remembered, forces) = Default::default();
        let mut space = Self {
            registry,
            tables,
            states,
            remembered,
            forces,
            asked_flags,
            constraints,
            warning_rules,
        };
        let mut unfinished = HashSet::new();
        for &id in &component.attributes {
            space.add_attribute(circuit, id, input, &mut unfinished);
        }
        for &id in &component.rules {
            let (rule, mut holds) = (&registry.rules[id], Vec::new());
            for &scope in rule.scopes.iter().filter(|&&scope| !registry.scopes[scope].holds_columns)
            {
                holds.push(space.encode(circuit, Some(scope), &rule.check.root).holds(circuit));
            }
            if rule.is_warning {
                space.warning_rules.push((id, circuit.all(holds)));
            } else {
                space.constraints.push((Constraint::Rule(id), circuit.all(holds)));
            }
        }
        space
    }

    /// Adds `wanted` after all whose values its formula and forces read, which may be a long chain.
    ///
    /// Formulas may read each other's set flags. So an attribute with a formula or a force first
    /// gets a state that has only its flags right, and is `unfinished` until those are encoded.
    fn add_attribute(
        &mut self,
        circuit: &mut Circuit,
        wanted: AttributeId,
        input: Input<'_>,
        unfinished: &mut HashSet<AttributeId>,
    ) {
        let (registry, mut pending) = (self.registry, vec![wanted]);
        while let Some(&id) = pending.last() {
            let is_missing = |&read: &AttributeId| {
                self.states_of(read).next().is_none() || unfinished.contains(&read)
            };
            let mut reads = registry.deciding_expressions(id).flat_map(|it| it.value_reads());
            if let Some(read) = reads.find(is_missing) {
                pending.push(read);
                continue;
            }
            pending.pop();
            for read in registry.deciding_reads(id).chain([id]) {
                self.add_inputs(circuit, read, input, unfinished);
            }
            if unfinished.remove(&id) {
                if let Some(formula) = &registry.attributes[id].formula {
                    self.add_formula(circuit, id, formula);
                }
                self.add_forces(circuit, id);
            }
        }
    }

    /// Gives an attribute the state that `input` says in each of its scopes, unless it has one.
    fn add_inputs(
        &mut self,
        circuit: &mut Circuit,
        id: AttributeId,
        input: Input<'_>,
        unfinished: &mut HashSet<AttributeId>,
    ) {
        if self.states_of(id).next().is_some() {
            return;
        }
        let (registry, attribute) = (self.registry, &self.registry.attributes[id]);
        for &scope in attribute.scopes.iter().filter(|&&it| !registry.scopes[it].holds_columns) {
            let state = if attribute.is_read_only() {
                let held = SymbolicValue::Scalar(Bit::FALSE.into());
                State { held, is_set: Bit::FALSE, is_given: Bit::FALSE }
            } else {
                input(circuit, id)
            };
            self.states.insert((id, scope), state);
        }
        if attribute.is_derived() {
            unfinished.insert(id);
        }
        if let Ty::Set(group) = attribute.ty {
            self.constrain_set(circuit, id, group);
        }
    }

    /// Makes an attribute hold its formula's result wherever it has not been given a value.
    fn add_formula(&mut self, circuit: &mut Circuit, id: AttributeId, formula: &Formula) {
        let (registry, attribute) = (self.registry, &self.registry.attributes[id]);
        let scope = attribute.scopes[0];
        let mut result = self.encode(circuit, Some(scope), &formula.expression.root);
        let is_admitted = circuit.admits(registry, attribute, &result.value);
        let succeeds = circuit.and(result.is_defined, is_admitted);
        if let Some(range) = attribute.range() {
            result.value.number = result.value.number.narrowed(*range.start(), *range.end());
        }
        // A formula that fails gives what the defaults hold.
        let fallback = circuit.constants(attribute.ty, registry.default_data(id));
        let mut value = circuit.pick_scalar(succeeds, &result.value, &fallback[0]);
        let state = self.read(Some(scope), id);
        let is_given = state.is_given;
        if let (true, SymbolicValue::Scalar(given)) = (formula.is_default, &state.held) {
            value = circuit.pick_scalar(is_given, given, &value);
        }
        state.held = SymbolicValue::Scalar(value);
        self.constraints.push((Constraint::Formula(id), circuit.or(is_given, succeeds)));
    }

    /// Makes an attribute hold the value of the first of its forces that holds, if one does.
    fn add_forces(&mut self, circuit: &mut Circuit, id: AttributeId) {
        let (registry, attribute) = (self.registry, &self.registry.attributes[id]);
        let scope = attribute.scopes[0];
        let remembered = self.read(Some(scope), id).held.clone();
        let (Some(mut value), [_, ..]) = (remembered.scalar().cloned(), &attribute.forces[..])
        else {
            return;
        };
        for &force in attribute.forces.iter().rev() {
            if !self.forces.contains_key(&(force, scope)) {
                let when = self.encode(circuit, Some(scope), &registry.forces[force].when.root);
                self.forces.insert((force, scope), when.holds(circuit));
                self.constraints.push((Constraint::Force(force), when.is_defined));
            }
            let forced = circuit.constants(attribute.ty, registry.forced_data(force, id));
            value = circuit.pick_scalar(self.forces[&(force, scope)], &forced[0], &value);
        }
        self.read(Some(scope), id).held = SymbolicValue::Scalar(value);
        self.remembered.insert(id, remembered);
    }

    fn constrain_set(&mut self, circuit: &mut Circuit, id: AttributeId, group: TypeId) {
        let mut constraints = BTreeMap::<_, Vec<_>>::new();
        for state in self.states_of(id) {
            let SymbolicValue::Set(set) = &state.held else { continue };
            for (own, member) in self.registry.types[group].members.entries() {
                for &other in member.conflicts.iter().filter(|&&other| own <= other) {
                    let has_both = circuit.and(set[own.index()], set[other.index()]);
                    constraints
                        .entry(Constraint::Conflict(id, own, other))
                        .or_default()
                        .push(!has_both);
                }
                for way in &member.implied_by_all {
                    let is_due = circuit
                        .all(way.iter().map(|it| set[it.index()]).chain([!set[own.index()]]));
                    constraints.entry(Constraint::Conclusion(id, own)).or_default().push(!is_due);
                }
            }
        }
        for (constraint, bits) in constraints {
            self.constraints.push((constraint, circuit.all(bits)));
        }
    }

    /// One for each scope of a configuration that has the attribute.
    pub fn states_of(&self, id: AttributeId) -> impl Iterator<Item = &State> + Clone {
        self.states.range((id, ScopeId(0))..=(id, ScopeId(u8::MAX))).map(|(_, state)| state)
    }

    pub(super) fn read(&mut self, scope: Option<ScopeId>, id: AttributeId) -> &mut State {
        let nearest = scope.and_then(|scope| self.registry.nearest_scope(scope, id));
        let key = (id, nearest.unwrap_or(self.registry.attributes[id].scopes[0]));
        self.states.get_mut(&key).expect("a component has all that its expressions read")
    }

    /// The bits that make a configuration valid.
    pub fn validity(&self) -> Vec<Bit> {
        self.constraints.iter().map(|&(_, bit)| bit).collect()
    }

    /// Whether the engine finds nothing wrong with these attributes.
    pub fn accepts(&self, config: &DynamicConfig<'_>) -> bool {
        let faults = validate::all_faults(config.views().as_ref());
        let mut blamed = faults.iter().flat_map(|fault| fault.details.attribute_ids());
        blamed.all(|id| self.states_of(AttributeId(id)).next().is_none())
    }
}

impl Constraint {
    /// Whether a write that would break it is refused at once, and not left for `validate`.
    pub fn is_kept_by_writes(self) -> bool {
        matches!(self, Self::Formula(_) | Self::Force(_))
    }

    /// What a sentence calls it, and where it is written.
    pub fn describe(self, registry: &Registry) -> (String, Place) {
        let name = |id| registry.name(Item::Attribute(id));
        let member = |id, member| {
            let ty = registry.attributes[id].ty.type_id().expect("it is a set");
            &registry.member(ty, member).header
        };
        match self {
            Self::Rule(id) => (registry.title(Item::Rule(id)), registry.rules[id].header.place),
            Self::Formula(id) => {
                (format!("the formula of `{}`", name(id)), registry.attributes[id].header.place)
            }
            Self::Force(id) => {
                let title = registry.title(Item::Force(id));
                (format!("the `when` of {title}"), registry.forces[id].header.place)
            }
            Self::Conflict(id, a, b) => {
                let (a, b) = (member(id, a), member(id, b));
                (
                    format!("the conflict of `{}` and `{}` in `{}`", a.name, b.name, name(id)),
                    a.place,
                )
            }
            Self::Conclusion(id, own) => {
                let own = member(id, own);
                (format!("the `implied_by_all` of `{}` in `{}`", own.name, name(id)), own.place)
            }
        }
    }
}
