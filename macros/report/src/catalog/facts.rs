//! What the definitions say of each item, in one form for every kind.
//!
//! A fact is a key of the format with a list of terms. `show` and `doc` print facts, and `diff`
//! compares them position by position. So a key that is added here appears in all three.

use attrium_codegen::keys::{Key, Shape};
use attrium_codegen::model::*;
use attrium_engine::Value;
use attrium_engine::tables::Merge;
use attrium_engine::wording::joined;

use super::Catalog;

/// Items of one kind have the same facts in the same order. One that doesn't apply has no terms.
pub struct Fact<'c> {
    /// The key that says it.
    pub key: Key,
    pub label: String,
    pub terms: Vec<Term<'c>>,
}

pub enum Term<'c> {
    Item(Item),
    /// The type of a list of an enum's members.
    ListOf(Item),
    /// Members that count only together.
    AllOf(Vec<Item>),
    Value(Ty, Value),
    /// An attribute, and the value that a force gives it.
    Assignment(AttributeId, Value),
    Expression(&'c Expression),
    /// A word of the format, an alias or a number.
    Word(String),
    /// Any text, which may be the user's.
    Prose(String),
}

/// What a page calls the fact that `key` says.
pub fn label(key: Key) -> String {
    match key {
        Key::OneOf => "limits".into(),
        Key::Subsets => "subset of".into(),
        _ => key.name().replace('_', " "),
    }
}

fn fact<'c>(key: Key, terms: impl IntoIterator<Item = Term<'c>>) -> Fact<'c> {
    Fact { key, label: label(key), terms: terms.into_iter().collect() }
}

fn names<'c>(key: Key, items: impl IntoIterator<Item = Item>) -> Fact<'c> {
    fact(key, items.into_iter().map(Term::Item))
}

fn words<'c, T: ToString>(key: Key, words: impl IntoIterator<Item = T>) -> Fact<'c> {
    fact(key, words.into_iter().map(|word| Term::Word(word.to_string())))
}

fn prose<'c>(key: Key, text: Option<&str>) -> Fact<'c> {
    // An empty reason still marks a thing as deprecated.
    fact(key, text.map(|text| Term::Prose(if text.is_empty() { "\"\"" } else { text }.into())))
}

fn members<'c>(key: Key, ty: TypeId, members: &[MemberId]) -> Fact<'c> {
    names(key, members.iter().map(|&member| Item::Member(ty, member)))
}

impl Term<'_> {
    pub fn names(&self, item: Item) -> bool {
        match self {
            Self::Item(own) | Self::ListOf(own) => *own == item,
            Self::AllOf(items) => items.contains(&item),
            _ => false,
        }
    }

    /// As a [`plain_line`].
    pub fn text(&self, catalog: &Catalog) -> String {
        let text = match self {
            Self::Item(item) => catalog.name(*item),
            Self::Value(_, value) => &value.to_string(),
            Self::Assignment(id, value) => {
                &format!("{}={value}", catalog.name(Item::Attribute(*id)))
            }
            Self::ListOf(item) => &format!("{}[]", catalog.name(*item)),
            Self::AllOf(items) => &joined(items.iter().map(|&item| catalog.name(item)), " + "),
            Self::Expression(expression) => &expression.text,
            Self::Word(text) | Self::Prose(text) => text,
        };
        plain_line(text)
    }
}

/// `text` on one line, with nothing that a terminal would act on.
pub fn plain_line(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    joined(lines, " ").replace('\t', " ").replace(char::is_control, "\u{fffd}")
}

impl Fact<'_> {
    pub fn text(&self, catalog: &Catalog) -> String {
        joined(self.terms.iter().map(|term| term.text(catalog)), ", ")
    }
}

impl Catalog {
    /// All but its name, doc and identifiers, its values and columns, and its steps.
    pub fn facts(&self, item: Item) -> Vec<Fact<'_>> {
        let mut facts = match item {
            Item::Scope(id) => vec![
                names(Key::Within, self.scopes[id].within.map(Item::Scope)),
                words(Key::Getters, self.scopes[id].has_getters.then_some(true)),
                words(Key::Struct, self.scopes[id].plain_struct.iter().map(|name| &name.value)),
                Fact {
                    label: "columns of all".into(),
                    ..words(Key::ColumnScopes, self.kinds_with_columns_in(id))
                },
            ],
            Item::Attribute(id) => self.attribute_facts(id),
            Item::Type(id) => self.type_facts(id),
            Item::Member(ty, id) => self.member_facts(ty, id),
            Item::Preset(id) => vec![names(
                Key::Inherits,
                self.presets[id].parents.iter().copied().map(Item::Preset),
            )],
            Item::Target(id) => vec![
                words(Key::Abstract, self.targets[id].is_abstract.then_some(true)),
                names(Key::Inherits, self.targets[id].parents.iter().copied().map(Item::Target)),
                names(
                    Key::TargetPresets,
                    self.targets[id].presets.iter().copied().map(Item::Preset),
                ),
            ],
            Item::Rule(id) => vec![
                fact(Key::Check, [Term::Expression(&self.rules[id].check)]),
                names(Key::Scope, self.rules[id].scopes.iter().copied().map(Item::Scope)),
                words(Key::Level, self.rules[id].is_warning.then_some("warn")),
            ],
            Item::Force(id) => vec![
                fact(Key::ForceWhen, [Term::Expression(&self.forces[id].when)]),
                fact(
                    Key::Values,
                    self.assignments(item).iter().map(|it| {
                        Term::Assignment(it.attribute, self.value(it.attribute, &it.data))
                    }),
                ),
            ],
            Item::Pass(id) => self.pass_facts(&self.passes[id]),
            Item::Pipeline(id) => vec![
                words(Key::Abstract, self.pipelines[id].is_abstract.then_some(true)),
                Fact {
                    label: "splices".into(),
                    ..names(
                        Key::Splice,
                        self.pipelines[id].splices.iter().copied().map(Item::Pipeline),
                    )
                },
                self.properties(Key::Has, self.pipelines[id].has.iter().map(|it| &it.value)),
                self.properties(
                    Key::MayHave,
                    self.pipelines[id].may_have.iter().map(|it| &it.value),
                ),
            ],
        };
        let header = self.header(item);
        for (key, is_deprecated) in [(Key::Aliases, false), (Key::DeprecatedAliases, true)] {
            let aliases =
                header.aliases.iter().filter(|alias| alias.is_deprecated == is_deprecated);
            facts.push(words(key, aliases.map(|alias| &alias.name)));
        }
        facts.push(words(Key::Allow, &header.allows));
        for key in self.kind(item).keys().filter(|key| key.shape() == Shape::Note) {
            facts.push(prose(key, header.note(key)));
        }
        facts
    }

    /// The keys of `[columns]` that name a scope.
    fn kinds_with_columns_in(&self, id: ScopeId) -> impl Iterator<Item = &'static str> {
        let ColumnScopes { attributes, targets, passes } = self.column_scopes;
        let kinds = [
            (attributes, Key::AttributeColumns),
            (targets, Key::TargetColumns),
            (passes, Key::PassColumns),
        ];
        kinds.into_iter().filter(move |(scope, _)| *scope == Some(id)).map(|(_, key)| key.name())
    }

    fn attribute_facts(&self, id: AttributeId) -> Vec<Fact<'_>> {
        let attribute = &self.attributes[id];
        let formula = |is_default| {
            attribute
                .formula
                .iter()
                .filter(move |it| it.is_default == is_default)
                .map(|it| Term::Expression(&it.expression))
        };
        vec![
            match attribute.ty {
                Ty::Member(ty) | Ty::Set(ty) => names(Key::Type, [Item::Type(ty)]),
                Ty::Members(ty) => fact(Key::Type, [Term::ListOf(Item::Type(ty))]),
                built_in => words(Key::Type, [self.type_name(built_in)]),
            },
            names(Key::Scope, attribute.scopes.iter().copied().map(Item::Scope)),
            fact(Key::Default, [Term::Value(attribute.ty, self.default_value(id))]),
            fact(Key::Formula, formula(false)),
            fact(Key::DefaultFormula, formula(true)),
            prose(Key::OneOf, limits(attribute).as_deref()),
            words(Key::Merge, attribute.has_merge_key.then(|| attribute.merge.name())),
            words(Key::Tracked, (!attribute.is_tracked).then_some(false)),
        ]
    }

    fn type_facts(&self, id: TypeId) -> Vec<Fact<'_>> {
        let (ty, subset) = (&self.types[id], self.types[id].subset());
        let listed = subset.into_iter().flat_map(|subset| &subset.subsets);
        vec![
            names(Key::ColumnScope, ty.column_scope.map(Item::Scope)),
            names(Key::Subsets, subset.map(|subset| Item::Type(subset.parent))),
            fact(
                Key::Where,
                subset.and_then(|subset| subset.condition.as_ref()).map(Term::Expression),
            ),
            members(Key::SubsetMembers, self.definer(id), subset.map_or(&[], |_| self.members(id))),
            Fact {
                label: "lists subsets".into(),
                ..names(Key::SubsetMembers, listed.copied().map(Item::Type))
            },
        ]
    }

    fn member_facts(&self, ty: TypeId, id: MemberId) -> Vec<Fact<'_>> {
        let member = self.member(ty, id);
        vec![
            words(Key::Code, member.code),
            members(Key::Implies, ty, &member.implies),
            members(Key::Conflicts, ty, &member.conflicts),
            fact(
                Key::ImpliedByAll,
                member
                    .implied_by_all
                    .iter()
                    .map(|way| Term::AllOf(way.iter().map(|&it| Item::Member(ty, it)).collect())),
            ),
            words(Key::MemberMerge, member.merge.map(Merge::name)),
        ]
    }

    fn pass_facts(&self, pass: &Pass) -> Vec<Fact<'_>> {
        let mut facts = Vec::from(self.contract_facts(&pass.contract));
        for (key, others) in [(Key::PassAfter, &pass.after), (Key::PassBefore, &pass.before)] {
            facts.push(names(key, others.iter().map(|other| Item::Pass(other.value))));
        }
        facts
    }

    /// Members of the group that contracts speak of.
    fn properties<'m>(
        &self,
        key: Key,
        members: impl IntoIterator<Item = &'m MemberId>,
    ) -> Fact<'_> {
        names(key, members.into_iter().filter_map(|&id| Some(Item::Member(self.ir_group?, id))))
    }

    pub fn contract_facts(&self, contract: &Contract) -> [Fact<'_>; 5] {
        let Contract { requires, forbids, removes, adds, may_add } = contract;
        [
            self.properties(Key::Requires, requires),
            self.properties(Key::Forbids, forbids),
            self.properties(Key::Removes, removes),
            self.properties(Key::Adds, adds),
            self.properties(Key::MayAdd, may_add),
        ]
    }

    /// What a step itself says. A pass's contract is the pass's own fact.
    pub fn step_facts(&self, step: &Step) -> [Fact<'_>; 5] {
        let pass = step.pass.map(Item::Pass);
        let has_own_id = step.id.as_deref() != pass.map(|pass| self.name(pass));
        let [requires, forbids, ..] =
            self.contract_facts(step.checkpoint.as_deref().unwrap_or(&Contract::default()));
        [
            names(Key::Pass, pass),
            words(Key::Id, step.id.iter().filter(|_| has_own_id)),
            fact(Key::When, step.when.iter().map(|&id| Term::Expression(&self.conditions[id]))),
            requires,
            forbids,
        ]
    }
}

/// What it allows, where that is less than its type does.
fn limits(attribute: &Attribute) -> Option<String> {
    let one_of = attribute.choices();
    if !one_of.is_empty() {
        return Some(format!("one of {}", joined(one_of, ", ")));
    }
    let (int, (min, max)) = (attribute.ty.lowered().int()?, attribute.range()?.into_inner());
    match (min > int.min(), max < int.max()) {
        (true, true) => Some(format!("{min} to {max}")),
        (true, false) => Some(format!("at least {min}")),
        (false, true) => Some(format!("at most {max}")),
        (false, false) => None,
    }
}
