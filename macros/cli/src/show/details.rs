//! All about one item: what it says, and what says something of it.

use std::collections::HashMap;

use attrium_runtime::Value;
use attrium_runtime::engine::attribute::{Attribute, Reach};
use attrium_runtime::engine::bits;
use attrium_runtime::engine::listing::summary;
use attrium_runtime::tables::{Entry, Shape, Tables, Type, root};
use attrium_runtime::wording::{columns, joined};

use super::listing::{self, table};
use crate::catalog::{Catalog, Item, Key, TargetValues, Term, column_values, definer, difference};

pub(super) fn of(tables: &Tables, catalog: &Catalog, items: &[Item]) -> Vec<String> {
    let targets = TargetValues::new(tables);
    let page = |&item| {
        let (lines, tables_below) = Default::default();
        Page { tables, catalog, targets: &targets, lines, tables_below }.about(item)
    };
    items.iter().map(page).collect()
}

struct Page<'t> {
    tables: &'t Tables,
    catalog: &'t Catalog,
    targets: &'t TargetValues<'t>,
    lines: Vec<[String; 2]>,
    tables_below: Vec<String>,
}

impl Page<'_> {
    fn about(mut self, item: Item) -> String {
        let tables = self.tables;
        for fact in item.facts(tables) {
            self.line(fact.key.label(), fact.text(tables));
        }
        match item {
            Item::Scope(id) => self.scope(id),
            Item::Attribute(id) => self.attribute(tables.attribute(id)),
            Item::Type(id) => self.ty(id),
            Item::Member(ty, id) => self.member(ty, id),
            Item::Target(id) => self.target(id),
            Item::Rule(_) => {}
            Item::Pass(id) => self.pass(id),
            Item::Pipeline(id) => self.tables_below.push(listing::steps(tables, id)),
        }
        self.line("in Rust", joined(rust_paths(tables, item), ", "));

        let doc = summary(tables, Entry { deprecated: None, ..item.entry(tables) });
        let heading = format!("{}\n{doc}", item.title(tables));
        let parts = [format!("{}\n", heading.trim_end()), columns(&self.lines)];
        joined(parts.iter().chain(&self.tables_below).filter(|part| !part.is_empty()), "\n")
    }

    fn line(&mut self, label: &str, text: String) {
        if !text.is_empty() {
            self.lines.push([format!("  {label}"), text]);
        }
    }

    fn names(&mut self, label: &str, items: impl IntoIterator<Item = Item>) {
        self.line(label, joined(items.into_iter().map(|item| item.name(self.tables)), ", "));
    }

    /// Names those `candidates` whose fact `key` names `item`.
    fn referrers(&mut self, label: &str, candidates: &[Item], key: Key, item: Item) {
        let tables = self.tables;
        let names_it = |candidate: &Item| {
            let facts = candidate.facts(tables).into_iter().filter(|fact| fact.key == key);
            facts
                .flat_map(|fact| fact.terms)
                .any(|term| matches!(term, Term::Item(it) if it == item))
        };
        self.names(label, candidates.iter().copied().filter(names_it));
    }

    fn scope(&mut self, id: u8) {
        let (tables, catalog, scope) = (self.tables, self.catalog, self.tables.scope(id));
        self.referrers("holds scopes", &catalog.scopes, Key::Within, Item::Scope(id));
        self.referrers("columns of", &catalog.types, Key::Scope, Item::Scope(id));
        self.names("rules", tables.iter(scope.rules).map(Item::Rule));
        if !scope.attributes.is_empty() {
            let attributes = attrium_runtime::engine::listing::attributes(tables, Reach::only(id));
            self.tables_below.push(attributes);
        }
    }

    fn attribute(&mut self, attribute: Attribute<'_>) {
        let (tables, id) = (self.tables, attribute.id);
        if let Type::Member(ty) = attribute.row.ty {
            match tables.ty(ty).shape {
                Shape::Subset(parent, members, _) => {
                    self.names("members", tables.iter(members).map(|id| Item::Member(parent, id)));
                }
                _ => self.names("members", Item::Type(ty).members(tables)),
            }
        }
        let is_read = |read| tables.iter(read).any(|other: u16| other == id);
        for pipeline in 0..self.catalog.pipelines.len() as u16 {
            let steps = tables.iter(tables.pipeline(pipeline).steps).zip(0..=u16::MAX);
            let steps =
                steps.filter(|(step, _)| step.when.is_some_and(|it| is_read(it.attributes)));
            let steps = joined(steps.map(|(step, at)| tables.describe_step(step, at)), ", ");
            self.line(&format!("decides in {}", tables.pipeline_name(pipeline)), steps);
        }

        let rules = tables.iter(tables.get(root::RULES)).zip(&self.catalog.rules);
        let rules = rules.filter(|(rule, _)| is_read(rule.check.attributes)).map(|(_, &rule)| rule);
        let rules =
            listing::items(tables, "RULE", &rules.collect::<Vec<_>>(), &[Key::Check, Key::Message]);

        let targets = (0..self.catalog.targets.len() as u16).filter_map(|target| {
            let value = self.targets.of(target).remove(&id)?;
            Some(vec![target_label(tables, target), value.to_string()])
        });
        let targets = table(&["TARGET", "VALUE"], targets);

        let members = self.catalog.types.iter().flat_map(|ty| ty.members(tables));
        let members = members.filter_map(|member| {
            let Item::Member(ty, row) = member else { return None };
            let value = column_values(tables, ty, row).remove(&id)?;
            Some(vec![member.qualified_name(tables), value.to_string()])
        });
        self.tables_below.extend([rules, targets, table(&["MEMBER", "VALUE"], members)]);
    }

    fn ty(&mut self, id: u16) {
        let (catalog, item) = (self.catalog, Item::Type(id));
        self.referrers("subsets", &catalog.types, Key::SubsetOf, item);
        self.referrers("type of", &catalog.attributes, Key::Type, item);
        self.tables_below.push(listing::members(self.tables, "MEMBER", &item.members(self.tables)));
    }

    fn member(&mut self, ty: u16, id: u16) {
        let (tables, catalog, item) = (self.tables, self.catalog, Item::Member(ty, id));
        if Item::Type(ty).is_group(tables) {
            let (group, siblings) = (tables.group(ty), Item::Type(ty).members(tables));
            let others = |row: Vec<u64>| {
                bits::ones(row).filter(move |&other| other != id).map(|id| Item::Member(ty, id))
            };
            self.names("implies, in all", others(group.implied(id).collect()));
            self.referrers("implied by", &siblings, Key::Implies, item);
            self.names("implied by, in all", others(group.implying(id).collect()));
            self.referrers("helps imply", &siblings, Key::ImpliedByAll, item);
        }
        self.referrers("in subsets", &catalog.types, Key::Members, item);
        for (label, candidates, key) in [
            ("required by", &catalog.passes, Key::Requires),
            ("forbidden by", &catalog.passes, Key::Forbids),
            ("removed by", &catalog.passes, Key::Removes),
            ("added by", &catalog.passes, Key::Adds),
            ("may be added by", &catalog.passes, Key::MayAdd),
            ("on entry to", &catalog.pipelines, Key::Has),
            ("may be on entry to", &catalog.pipelines, Key::MayHave),
        ] {
            self.referrers(label, candidates, key, item);
        }
        self.holders(ty, item.name(tables));

        let values = column_values(tables, ty, id).into_iter();
        let values =
            values.map(|(id, value)| vec![tables.attribute(id).name().into(), value.to_string()]);
        self.tables_below.push(table(&["COLUMN", "VALUE"], values));
    }

    /// For each attribute that can hold a member, the targets in which it does.
    fn holders(&mut self, ty: u16, member: &str) {
        let tables = self.tables;
        let holds = |value: &Value| match value {
            Value::Set(names) => names.iter().any(|name| name == member),
            value => matches!(value, Value::Member(name) if name == member),
        };
        let configuration = Reach::configuration(tables);
        let attributes = tables.attributes().filter(|attribute| {
            matches!(attribute.row.ty, Type::Set(of) | Type::Member(of) if definer(tables, of) == ty)
                && attribute.is_in(configuration)
        });
        let mut holders: Vec<_> =
            attributes.map(|it| (it, holds(&it.default_value()), Vec::new())).collect();
        if holders.is_empty() {
            return;
        }
        for target in tables.targets() {
            let values = self.targets.of(target);
            for (attribute, by_default, targets) in &mut holders {
                if values.get(&attribute.id).map_or(*by_default, holds) {
                    targets.push(tables.target_name(target));
                }
            }
        }
        let rows = holders.into_iter().map(|(attribute, by_default, targets)| {
            let targets = if targets.is_empty() { "none".into() } else { targets.join(", ") };
            vec![attribute.name().into(), if by_default { "yes" } else { "no" }.into(), targets]
        });
        self.tables_below
            .push(table(&["IN ATTRIBUTE", "BY DEFAULT", "TARGETS THAT HAVE IT"], rows));
    }

    fn target(&mut self, id: u16) {
        let (tables, lineage) = (self.tables, self.tables.lineage(id));
        if lineage.len() > 1 {
            self.line("ancestry", joined(lineage.iter().map(|&id| tables.target_name(id)), " -> "));
        }
        self.referrers("inherited by", &self.catalog.targets, Key::Inherits, Item::Target(id));

        let mut writers = HashMap::<_, Vec<_>>::new();
        for ancestor in lineage {
            for edit in tables.own_edits(ancestor) {
                writers.entry(edit.attribute).or_default().push(tables.target_name(ancestor));
            }
        }
        let values = self.targets.of(id);
        if values.is_empty() {
            self.line("values", "all are the defaults".into());
        }
        let rows = values.into_iter().map(|(id, value)| {
            let (attribute, writers) = (tables.attribute(id), writers.remove(&id));
            let change = difference(&attribute.default_value(), &value).unwrap_or_default();
            vec![attribute.name().into(), writers.unwrap_or_default().join(", "), change]
        });
        self.tables_below
            .push(table(&["ATTRIBUTE", "WRITTEN BY", "CHANGE FROM THE DEFAULT"], rows));
    }

    fn pass(&mut self, id: u16) {
        let tables = self.tables;
        let pipelines = tables.iter(tables.get(root::PIPELINES)).zip(&self.catalog.pipelines);
        let running =
            pipelines.filter(|(row, _)| tables.iter(row.steps).any(|it| it.pass == Some(id)));
        self.names("in pipelines", running.map(|(_, &pipeline)| pipeline));
    }
}

fn target_label(tables: &Tables, id: u16) -> String {
    let mark = if tables.target(id).is_abstract { " (abstract)" } else { "" };
    [tables.target_name(id), mark].concat()
}

fn rust_paths(tables: &Tables, item: Item) -> Vec<String> {
    let Some(ident) = item.ident(tables) else { return Vec::new() };
    let within =
        |owner: Item, ident| format!("{}::{ident}", owner.ident(tables).unwrap_or_default());
    match item {
        Item::Attribute(id) => {
            let attribute = tables.attribute(id);
            let key = tables.str(attribute.row.key);
            let keys = attribute.slots().map(|slot| within(Item::Scope(slot.scope), key));
            keys.chain([format!("Attr::{ident}")]).collect()
        }
        Item::Member(ty, _) => vec![within(Item::Type(ty), ident)],
        Item::Target(_) => vec![format!("Target::{ident}")],
        Item::Pass(_) => vec![format!("Pass::{ident}")],
        Item::Pipeline(_) => vec![format!("Pipeline::{ident}")],
        Item::Scope(_) | Item::Type(_) | Item::Rule(_) => vec![ident.into()],
    }
}
