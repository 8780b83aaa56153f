//! All about one item: what it says, and what says something of it.

use std::collections::HashMap;

use attrium_codegen::keys::Key;
use attrium_codegen::model::*;
use attrium_engine::listing::one_line;
use attrium_engine::scope::ScopeSet;
use attrium_engine::wording::{columns, joined};
use attrium_engine::{Value, bits};

use super::listing::{self, table};
use crate::catalog::{Catalog, Difference, difference, items};

pub fn page(catalog: &Catalog, item: Item) -> String {
    let mut page = Page { catalog, lines: Vec::new(), tables: Vec::new() };
    for fact in catalog.facts(item) {
        page.line(&fact.label, fact.text(catalog));
    }
    match item {
        Item::Scope(id) => page.scope(id),
        Item::Attribute(id) => page.attribute(id),
        Item::Type(id) => page.ty(id),
        Item::Member(ty, id) => page.member(ty, id),
        Item::Target(id) => page.target(id),
        Item::Preset(id) => page.preset(id),
        Item::Rule(_) | Item::Force(_) => {}
        Item::Pass(id) => page.pass(id),
        Item::Pipeline(id) => page.tables.push(listing::steps(catalog, &catalog.pipelines[id])),
    }
    page.line("in Rust", joined(rust_paths(catalog, item), ", "));
    page.tables.push(super::flags::table(catalog, catalog.flags_of(item)));
    page.values("COLUMN", catalog.column_values(item));

    let heading = format!("{}\n{}", catalog.title(item), one_line(&catalog.header(item).doc, None));
    let parts = [format!("{}\n", heading.trim_end()), columns(&page.lines)];
    joined(parts.iter().chain(&page.tables).filter(|part| !part.is_empty()), "\n")
}

struct Page<'c> {
    catalog: &'c Catalog,
    lines: Vec<[String; 2]>,
    /// They go below the lines.
    tables: Vec<String>,
}

impl Page<'_> {
    fn line(&mut self, label: &str, text: String) {
        if !text.is_empty() {
            self.lines.push([format!("  {label}"), text]);
        }
    }

    fn names(&mut self, label: &str, items: impl IntoIterator<Item = Item>) {
        self.line(label, joined(items.into_iter().map(|item| self.catalog.name(item)), ", "));
    }

    fn values(&mut self, heading: &str, values: impl IntoIterator<Item = (AttributeId, Value)>) {
        let row = |(id, value): (_, Value)| {
            vec![self.catalog.name(Item::Attribute(id)).into(), value.to_string()]
        };
        self.tables.push(table(&[heading, "VALUE"], values.into_iter().map(row)));
    }

    /// Names those `candidates` whose fact `key` names `item`.
    fn referrers(&mut self, label: &str, candidates: &[Item], key: Key, item: Item) {
        let catalog = self.catalog;
        let names_it = |&candidate: &Item| {
            let facts = catalog.facts(candidate).into_iter().filter(|fact| fact.key == key);
            facts.flat_map(|fact| fact.terms).any(|term| term.names(item))
        };
        self.names(label, candidates.iter().copied().filter(names_it));
    }

    fn scope(&mut self, id: ScopeId) {
        let (catalog, item) = (self.catalog, Item::Scope(id));
        self.referrers(
            "holds scopes",
            &items(catalog.scopes.ids(), Item::Scope),
            Key::Within,
            item,
        );
        self.referrers(
            "columns of",
            &items(catalog.types.ids(), Item::Type),
            Key::ColumnScope,
            item,
        );
        self.referrers("rules", &items(catalog.rules.ids(), Item::Rule), Key::Scope, item);
        if !catalog.scopes[id].attributes.is_empty() {
            self.tables.push(listing::attributes(catalog, ScopeSet::only(id.0)));
        }
    }

    fn attribute(&mut self, id: AttributeId) {
        let catalog = self.catalog;
        if let Ty::Member(ty) | Ty::Members(ty) = catalog.attributes[id].ty {
            self.names(
                "members",
                catalog.members(ty).iter().map(|&it| Item::Member(catalog.definer(ty), it)),
            );
        }
        let reads_it = |&other: &AttributeId| {
            catalog.attributes[other].formula.iter().any(|it| it.expression.reads.contains(&id))
        };
        self.names(
            "read by formulas",
            catalog.attributes.ids().filter(reads_it).map(Item::Attribute),
        );
        let writes_it =
            |&preset: &Item| catalog.assignments(preset).iter().any(|it| it.attribute == id);
        self.names("given by presets", catalog.presets.ids().map(Item::Preset).filter(writes_it));
        self.line("by default it reads", catalog.default_inputs(id));
        for pipeline in catalog.pipelines.iter() {
            let reads = |step: &Step| {
                step.when.iter().any(|&it| catalog.conditions[it].reads.contains(&id))
            };
            let steps = pipeline.steps.iter().enumerate().filter(|(_, step)| reads(step));
            let steps = joined(steps.map(|(at, step)| catalog.describe_step(step, at)), ", ");
            self.line(&format!("decides in {}", pipeline.header.name), steps);
        }

        let rules =
            catalog.rules.ids().filter(|&rule| catalog.rules[rule].check.reads.contains(&id));
        self.tables.push(listing::summaries(
            catalog,
            "RULE",
            &items(rules, Item::Rule),
            &[Key::Check, Key::Message],
        ));
        let forces = catalog.forces.entries().filter_map(|(force, it)| {
            (it.attributes.contains(&id) || it.when.reads.contains(&id)).then_some(force)
        });
        self.tables.push(listing::summaries(
            catalog,
            "FORCE",
            &items(forces, Item::Force),
            &[Key::ForceWhen, Key::Values],
        ));

        let (default, mut targets) = (catalog.default_value(id), Vec::new());
        let changed = catalog.read_in_targets(id, |reading| {
            let value = reading.value().filter(|value| *value != default)?;
            Some((value.to_string(), reading.inputs()))
        });
        for (target, change) in changed {
            let Some((value, read)) = change else { continue };
            let target = &catalog.targets[target];
            let mark = if target.is_abstract { " (abstract)" } else { "" };
            targets.push(vec![[&target.header.name, mark].concat(), value, read]);
        }
        self.tables.push(table(&["TARGET", "VALUE", "THE FORMULA READS"], targets.into_iter()));

        let rows = catalog.items().into_iter().filter_map(|item| {
            Some(vec![
                catalog.qualified_name(item),
                catalog.column_values(item).remove(&id)?.to_string(),
            ])
        });
        self.tables.push(table(&["ROW", "VALUE"], rows));
    }

    fn preset(&mut self, id: PresetId) {
        let (catalog, item) = (self.catalog, Item::Preset(id));
        self.ancestry(&items(catalog.preset_lineage(id), Item::Preset));
        self.referrers(
            "inherited by",
            &items(catalog.presets.ids(), Item::Preset),
            Key::Inherits,
            item,
        );
        self.referrers(
            "in targets",
            &items(catalog.targets.ids(), Item::Target),
            Key::TargetPresets,
            item,
        );
        let row = |(id, values)| {
            vec![catalog.name(Item::Attribute(id)).into(), joined(values, ", then ")]
        };
        self.tables
            .push(table(&["ATTRIBUTE", "VALUE"], catalog.preset_values(id).into_iter().map(row)));
    }

    fn ancestry(&mut self, lineage: &[Item]) {
        if lineage.len() > 1 {
            self.line("ancestry", joined(lineage.iter().map(|&it| self.catalog.name(it)), " -> "));
        }
    }

    fn ty(&mut self, id: TypeId) {
        let (catalog, item) = (self.catalog, Item::Type(id));
        self.referrers("subsets", &items(catalog.types.ids(), Item::Type), Key::Subsets, item);
        let attributes =
            catalog.attributes.ids().filter(|&it| catalog.attributes[it].ty.type_id() == Some(id));
        self.names("type of", attributes.map(Item::Attribute));
        self.tables.push(listing::members(catalog, "MEMBER", &catalog.member_items(item)));
    }

    fn member(&mut self, ty: TypeId, id: MemberId) {
        let (catalog, item) = (self.catalog, Item::Member(ty, id));
        if let Some(group) = catalog.types[ty].group() {
            let siblings = catalog.member_items(Item::Type(ty));
            let others = |row| {
                bits::ones(row)
                    .filter(|&other| other != id.0)
                    .map(|id| Item::Member(ty, MemberId(id)))
            };
            self.names("implies, in all", others(group.implied(id)));
            self.referrers("implied by", &siblings, Key::Implies, item);
            self.names("implied by, in all", others(group.implying(id)));
            self.referrers("helps imply", &siblings, Key::ImpliedByAll, item);
        }
        self.referrers(
            "in subsets",
            &items(catalog.types.ids(), Item::Type),
            Key::SubsetMembers,
            item,
        );
        let passes = items(catalog.passes.ids(), Item::Pass);
        let pipelines = items(catalog.pipelines.ids(), Item::Pipeline);
        for (label, candidates, key) in [
            ("required by", &passes, Key::Requires),
            ("forbidden by", &passes, Key::Forbids),
            ("removed by", &passes, Key::Removes),
            ("added by", &passes, Key::Adds),
            ("may be added by", &passes, Key::MayAdd),
            ("on entry to", &pipelines, Key::Has),
            ("may be on entry to", &pipelines, Key::MayHave),
        ] {
            self.referrers(label, candidates, key, item);
        }
        self.holders(ty, catalog.name(item));
    }

    /// For each attribute that can hold a member, the targets in which it does.
    fn holders(&mut self, ty: TypeId, member: &str) {
        let (catalog, mut rows) = (self.catalog, Vec::new());
        for (id, attribute) in catalog.attributes.entries() {
            if attribute.ty.type_id().map(|of| catalog.definer(of)) != Some(ty)
                || !catalog.is_configured(id)
            {
                continue;
            }
            let has_it = catalog.read_in_targets(id, |reading| {
                reading.value().is_some_and(|value| holds(&value, member))
            });
            let targets = catalog.selectable_targets().filter(|target| has_it[target]);
            let targets = joined(targets.map(|target| catalog.name(Item::Target(target))), ", ");
            rows.push(vec![
                attribute.header.name.clone(),
                if holds(&catalog.default_value(id), member) { "yes" } else { "no" }.into(),
                if targets.is_empty() { "none".into() } else { targets },
            ]);
        }
        self.tables
            .push(table(&["IN ATTRIBUTE", "BY DEFAULT", "TARGETS THAT HAVE IT"], rows.into_iter()));
    }

    fn target(&mut self, id: TargetId) {
        let catalog = self.catalog;
        self.ancestry(&items(catalog.target_lineage(id), Item::Target));
        self.referrers(
            "inherited by",
            &items(catalog.targets.ids(), Item::Target),
            Key::Inherits,
            Item::Target(id),
        );

        let mut writers = HashMap::<_, Vec<_>>::new();
        for writer in catalog.target_layers(id) {
            for assignment in catalog.assignments(writer) {
                writers.entry(assignment.attribute).or_default().push(catalog.name(writer));
            }
        }
        let values = catalog.target_values(id);
        if values.is_empty() {
            self.line("values", "all are the defaults".into());
        }
        let rows = values.into_iter().map(|(id, value)| {
            let change = difference(&catalog.default_value(id), &value);
            vec![
                catalog.name(Item::Attribute(id)).into(),
                writers.remove(&id).map_or("its formula".into(), |names| names.join(", ")),
                change.map_or(String::new(), |change| change.to_string()),
            ]
        });
        self.tables.push(table(&["ATTRIBUTE", "WRITTEN BY", "CHANGE FROM THE DEFAULT"], rows));
        if !catalog.targets[id].parents.is_empty() {
            self.changes_from_parents(id);
        }
    }

    fn changes_from_parents(&mut self, id: TargetId) {
        let catalog = self.catalog;
        let changes = catalog.changes_from_parents(id);
        if changes.is_empty() {
            self.line("change from its parents", "none".into());
        }
        let row = |(id, change): (_, Difference)| {
            vec![catalog.name(Item::Attribute(id)).into(), change.to_string()]
        };
        self.tables
            .push(table(&["ATTRIBUTE", "CHANGE FROM ITS PARENTS"], changes.into_iter().map(row)));
    }

    fn pass(&mut self, id: PassId) {
        let pipelines = &self.catalog.pipelines;
        let running = pipelines
            .ids()
            .filter(|&it| pipelines[it].steps.iter().any(|step| step.pass == Some(id)));
        self.names("in pipelines", running.map(Item::Pipeline));
    }
}

fn holds(value: &Value, member: &str) -> bool {
    match value {
        Value::Member(name) => name == member,
        Value::Set(names) => names.iter().any(|name| name == member),
        Value::List(items) => items.iter().any(|item| holds(item, member)),
        _ => false,
    }
}

fn rust_paths(catalog: &Catalog, item: Item) -> Vec<String> {
    let Some(ident) = catalog.ident(item) else { return Vec::new() };
    let within = |owner, ident| format!("{}::{ident}", catalog.ident(owner).unwrap_or_default());
    match item {
        Item::Attribute(id) => {
            let key = catalog.analysis.identifiers.key(id);
            let keys =
                catalog.attributes[id].scopes.iter().map(|&scope| within(Item::Scope(scope), key));
            keys.chain([format!("Attr::{ident}")]).collect()
        }
        Item::Member(ty, _) => vec![within(Item::Type(ty), ident)],
        Item::Target(_) => vec![format!("Target::{ident}")],
        Item::Preset(_) => vec![format!("Preset::{ident}")],
        Item::Pass(_) => vec![format!("Pass::{ident}")],
        Item::Pipeline(_) => vec![format!("Pipeline::{ident}")],
        Item::Scope(_) | Item::Type(_) | Item::Rule(_) | Item::Force(_) => vec![ident.into()],
    }
}
