//! What the definitions say of each item.

use attrium_runtime::Value;
use attrium_runtime::engine::attribute::Attribute;
use attrium_runtime::tables::{
    ContractRow, Expression, List, Merge, Shape, StepRow, Tables, Type, root,
};
use attrium_runtime::wording::joined;

use super::Item;

/// Items of one kind have the same facts in the same order. One that doesn't apply has no terms.
pub(crate) struct Fact {
    pub(crate) key: Key,
    pub(crate) terms: Vec<Term>,
}

pub(crate) enum Term {
    Item(Item),
    Value(Type, Value),
    Condition(Expression),
    /// A word of the format, an alias or a number.
    Word(String),
    /// Any text, which may be the user's.
    Prose(String),
}

macro_rules! keys {
    ($($key:ident $label:literal)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Key { $($key),* }

        impl Key {
            pub(crate) fn label(self) -> &'static str {
                match self { $(Self::$key => $label),* }
            }
        }
    };
}

keys! {
    Within "within"
    Type "type"
    Scope "scope"
    Default "default"
    Limits "limits"
    Merge "merge"
    Tracked "tracked"
    Group "group"
    SubsetOf "subset of"
    Members "members"
    Subsets "lists subsets"
    Code "code"
    Implies "implies"
    Conflicts "conflicts"
    ImpliedByAll "implied by all"
    Abstract "abstract"
    Inherits "inherits"
    Check "check"
    Message "message"
    Requires "requires"
    Forbids "forbids"
    Removes "removes"
    Adds "adds"
    MayAdd "may add"
    Has "has"
    MayHave "may have"
    Pass "pass"
    Id "id"
    When "when"
    Aliases "aliases"
    DeprecatedAliases "deprecated aliases"
    Deprecated "deprecated"
}

impl Key {
    /// Whether it takes several terms, in an order that means nothing.
    pub(crate) fn is_unordered_list(self) -> bool {
        use Key::*;
        matches!(self, Scope | Members | Subsets | Implies | Conflicts | ImpliedByAll)
            || matches!(self, Requires | Forbids | Removes | Adds | MayAdd | Has | MayHave)
            || matches!(self, Aliases | DeprecatedAliases)
    }

    fn is(self, terms: impl IntoIterator<Item = Term>) -> Fact {
        Fact { key: self, terms: terms.into_iter().collect() }
    }

    fn names(self, items: impl IntoIterator<Item = Item>) -> Fact {
        self.is(items.into_iter().map(Term::Item))
    }

    fn says<T: ToString>(self, words: impl IntoIterator<Item = T>) -> Fact {
        self.is(words.into_iter().map(|word| Term::Word(word.to_string())))
    }

    fn quotes(self, text: Option<&str>) -> Fact {
        // An empty reason still marks a thing as deprecated.
        self.is(text.map(|text| Term::Prose(if text.is_empty() { "\"\"" } else { text }.into())))
    }

    /// Members of the group that contracts speak of.
    fn properties(self, tables: &Tables, members: List<u16>) -> Fact {
        let ir = tables.get(root::IR_GROUP);
        self.names(tables.iter(members).filter_map(|id| Some(Item::Member(ir?, id))))
    }
}

impl Term {
    /// As plain text, on one line and with nothing that a terminal would act on.
    pub(crate) fn text(&self, tables: &Tables) -> String {
        let text = match self {
            Self::Item(item) => item.name(tables),
            Self::Value(_, value) => &value.to_string(),
            Self::Condition(condition) => tables.str(condition.text),
            Self::Word(text) | Self::Prose(text) => text,
        };
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        joined(lines, " ").replace('\t', " ").replace(char::is_control, "\u{fffd}")
    }
}

impl Fact {
    pub(crate) fn text(&self, tables: &Tables) -> String {
        joined(self.terms.iter().map(|term| term.text(tables)), ", ")
    }
}

impl Item {
    /// All but its name, doc and identifiers, its members' or target's values, and its steps.
    pub(crate) fn facts(self, tables: &Tables) -> Vec<Fact> {
        let mut facts = match self {
            Self::Scope(id) => vec![Key::Within.names(tables.scope(id).within.map(Self::Scope))],
            Self::Attribute(id) => attribute(tables.attribute(id)),
            Self::Type(id) => ty(tables, id),
            Self::Member(ty, id) => member(tables, ty, id),
            Self::Target(id) => {
                let target = tables.target(id);
                vec![
                    Key::Abstract.says(target.is_abstract.then_some(true)),
                    Key::Inherits.names(tables.iter(target.parents).map(Self::Target)),
                ]
            }
            Self::Rule(id) => {
                let rule = tables.row(root::RULES, id);
                vec![
                    Key::Check.is([Term::Condition(rule.check)]),
                    Key::Scope.names(tables.iter(rule.scopes).map(Self::Scope)),
                    Key::Message.quotes(rule.message.map(|message| tables.str(message))),
                ]
            }
            Self::Pass(id) => contract(tables, tables.row(root::PASSES, id)).into(),
            Self::Pipeline(id) => vec![
                Key::Has.properties(tables, tables.pipeline(id).has),
                Key::MayHave.properties(tables, tables.pipeline(id).may_have),
            ],
        };
        let entry = self.entry(tables);
        let aliases = |deprecated| {
            let aliases =
                tables.iter(entry.aliases).filter(move |alias| alias.deprecated == deprecated);
            aliases.map(|alias| tables.str(alias.name))
        };
        facts.extend([
            Key::Aliases.says(aliases(false)),
            Key::DeprecatedAliases.says(aliases(true)),
            Key::Deprecated.quotes(entry.deprecated.map(|why| tables.str(why))),
        ]);
        facts
    }
}

fn attribute(attribute: Attribute<'_>) -> Vec<Fact> {
    let row = attribute.row;
    vec![
        match row.ty {
            Type::Member(ty) | Type::Set(ty) => Key::Type.names([Item::Type(ty)]),
            built_in => Key::Type.says([attribute.tables.type_name(built_in)]),
        },
        Key::Scope.names(attribute.slots().map(|slot| Item::Scope(slot.scope))),
        Key::Default.is([Term::Value(row.ty, attribute.default_value())]),
        Key::Limits.quotes(limits(attribute).as_deref()),
        Key::Merge.says((row.merge != Merge::Keep).then(|| row.merge.name())),
        Key::Tracked.says((!row.tracked).then_some(false)),
        Key::Group.quotes(attribute.group()),
    ]
}

/// What it allows, where that is less than its type does.
fn limits(attribute: Attribute<'_>) -> Option<String> {
    let one_of = super::values::choices(attribute);
    if !one_of.is_empty() {
        return Some(format!("one of {}", joined(one_of, ", ")));
    }
    let (int, (min, max)) = (attribute.row.ty.int()?, attribute.range()?.into_inner());
    match (min > int.min(), max < int.max()) {
        (true, true) => Some(format!("{min} to {max}")),
        (true, false) => Some(format!("at least {min}")),
        (false, true) => Some(format!("at most {max}")),
        (false, false) => None,
    }
}

fn ty(tables: &Tables, id: u16) -> Vec<Fact> {
    let (mut scope, mut parent, mut members, mut listed) = Default::default();
    match tables.ty(id).shape {
        Shape::Table(columns, _) => scope = Some(Item::Scope(columns)),
        Shape::Subset(of, own, inner) => (parent, members, listed) = (Some(of), own, inner),
        Shape::Enum | Shape::Group(_) => {}
    }
    vec![
        Key::Scope.names(scope),
        Key::SubsetOf.names(parent.map(Item::Type)),
        Key::Members.names(tables.iter(members).filter_map(|id| Some(Item::Member(parent?, id)))),
        Key::Subsets.names(tables.iter(listed).map(Item::Type)),
    ]
}

fn member(tables: &Tables, ty: u16, id: u16) -> Vec<Fact> {
    let codes = tables.ty(ty).members.codes;
    let relations = Item::Type(ty).is_group(tables).then(|| tables.group(ty).relations(id));
    let lists = relations.map(|it| [it.implies, it.conflicts, it.premises]).unwrap_or_default();
    let [implies, conflicts, premises] =
        lists.map(|list| tables.iter(list).map(move |other| Item::Member(ty, other)));
    vec![
        Key::Code.says((!codes.is_empty()).then(|| tables.item(codes, id))),
        Key::Implies.names(implies),
        Key::Conflicts.names(conflicts),
        Key::ImpliedByAll.names(premises),
    ]
}

fn contract(tables: &Tables, contract: ContractRow) -> [Fact; 5] {
    let ContractRow { requires, forbids, removes, adds, may_add } = contract;
    [
        Key::Requires.properties(tables, requires),
        Key::Forbids.properties(tables, forbids),
        Key::Removes.properties(tables, removes),
        Key::Adds.properties(tables, adds),
        Key::MayAdd.properties(tables, may_add),
    ]
}

/// What a step itself says. A pass's contract is the pass's own fact.
pub(crate) fn step_facts(tables: &Tables, step: StepRow) -> [Fact; 5] {
    let pass = step.pass.map(Item::Pass);
    let id = step.id.map(|id| tables.str(id));
    let own = if pass.is_some() { ContractRow::default() } else { step.contract };
    let [requires, forbids, ..] = contract(tables, own);
    [
        Key::Pass.names(pass),
        Key::Id.says(id.filter(|_| id != pass.map(|pass| pass.name(tables)))),
        Key::When.is(step.when.map(Term::Condition)),
        requires,
        forbids,
    ]
}
