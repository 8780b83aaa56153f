//! The parts of the reference, in order.

use attrium_codegen::keys::Key;
use attrium_codegen::markdown::escape;
use attrium_codegen::model::{AttributeId, Item};
use attrium_engine::listing::sort_by_group;
use attrium_engine::wording::joined;

use super::markdown::{Blocks, capitalized, cell, code, prose};
use super::selection::Selection;
use super::{flags, graphs, matrix};
use crate::catalog::{Catalog, Fact, items, label};

type Writer = fn(&mut Section<'_>);

/// It names no file, so that `--check` gives one answer from every folder.
pub fn reference(catalog: &Catalog, selection: &Selection) -> String {
    let parts: &[(&str, Writer)] = &[
        ("Scopes", |it| {
            it.table("Scope", &items(it.catalog.scopes.ids(), Item::Scope), &[Key::Within])
        }),
        ("Attributes", |it| it.attributes()),
        ("Flags", |it| flags::write(it.catalog, it.selection, &mut it.blocks)),
        ("Targets", |it| it.targets()),
        ("Presets", |it| {
            it.table("Preset", &items(it.catalog.presets.ids(), Item::Preset), &[Key::Inherits])
        }),
        ("Rules", |it| it.rules()),
        ("Forces", |it| {
            let forces = items(it.catalog.forces.ids(), Item::Force);
            it.table("Force", &forces, &[Key::ForceWhen, Key::Values])
        }),
        ("Property groups", |it| it.types(true)),
        ("Enums", |it| it.types(false)),
        ("Passes", |it| it.passes()),
        ("Pipelines", |it| it.pipelines()),
    ];
    let (mut links, mut body) = (Vec::new(), Blocks::default());
    for (title, write) in parts {
        let mut section = Section { catalog, selection, blocks: Blocks::default() };
        write(&mut section);
        if !section.blocks.0.is_empty() {
            links.push(format!("[{title}](#{})", title.to_lowercase().replace(' ', "-")));
            body.heading(2, title);
            body.0.append(&mut section.blocks.0);
        }
    }
    format!(
        "# Definitions\n\nWritten by `attrium doc`. To change it, edit the definitions and run that again.\n\n{}\n\n{}\n",
        links.join(" · "),
        body.0.join("\n\n")
    )
}

struct Section<'c> {
    catalog: &'c Catalog,
    selection: &'c Selection,
    blocks: Blocks,
}

impl Section<'_> {
    fn attributes(&mut self) {
        let catalog = self.catalog;
        let group = |&id: &AttributeId| catalog.attributes[id].header.note(Key::Group);
        // Sorting them all at once gives the groups the same order in every scope.
        let mut kept = Vec::from_iter(catalog.attributes.ids());
        sort_by_group(&mut kept, group);
        kept.retain(|&id| self.selection.keeps_attribute(id));
        for (id, scope) in catalog.scopes.entries() {
            let mut ids = kept.clone();
            ids.retain(|&it| catalog.attributes[it].scopes.contains(&id));
            if !ids.is_empty() {
                self.blocks.heading(3, &format!("Scope `{}`", scope.header.name));
            }
            for ids in ids.chunk_by(|a, b| group(a) == group(b)) {
                if let Some(heading) = group(&ids[0]) {
                    self.blocks.heading(4, &prose(heading));
                }
                let keys = [
                    Key::Type,
                    Key::Default,
                    Key::Formula,
                    Key::DefaultFormula,
                    Key::OneOf,
                    Key::Merge,
                ];
                self.table("Attribute", &items(ids.iter().copied(), Item::Attribute), &keys);
            }
        }
    }

    fn targets(&mut self) {
        self.table(
            "Target",
            &items(self.catalog.targets.ids(), Item::Target),
            &[Key::Abstract, Key::Inherits, Key::TargetPresets],
        );
        matrix::write(self.catalog, self.selection, &mut self.blocks);
    }

    fn rules(&mut self) {
        self.table(
            "Rule",
            &items(self.catalog.rules.ids(), Item::Rule),
            &[Key::Check, Key::Level, Key::Scope, Key::Message],
        );
    }

    /// The property groups or else the enums, each with its subsets.
    fn types(&mut self, groups: bool) {
        let catalog = self.catalog;
        for (id, ty) in catalog.types.entries() {
            if catalog.types[catalog.definer(id)].group().is_some() != groups
                || !self.selection.keeps(Item::Type(id))
            {
                continue;
            }
            self.introduce(Item::Type(id));
            let keys = [Key::Code, Key::Implies, Key::Conflicts, Key::ImpliedByAll];
            self.table("Member", &catalog.member_items(Item::Type(id)), &keys);
            if ty.group().is_some() {
                graphs::relations(catalog, id, &mut self.blocks);
            }
        }
    }

    fn passes(&mut self) {
        let contract = [Key::Requires, Key::Forbids, Key::Removes, Key::Adds, Key::MayAdd];
        self.table("Pass", &items(self.catalog.passes.ids(), Item::Pass), &contract);
    }

    fn pipelines(&mut self) {
        let catalog = self.catalog;
        for (id, pipeline) in catalog.pipelines.entries() {
            if !self.selection.keeps(Item::Pipeline(id)) {
                continue;
            }
            self.introduce(Item::Pipeline(id));
            let rows = pipeline.steps.iter().zip(1_u32..).map(|(step, number)| {
                let mut cells = catalog.step_facts(step).map(|fact| cell(catalog, &fact));
                if step.pass.is_none() {
                    cells[0] = "checkpoint".into();
                }
                [number.to_string()].into_iter().chain(cells).collect()
            });
            let headings = ["Step", "Pass", "Id", "When", "Requires", "Forbids"];
            self.blocks.table(headings.map(String::from).into(), rows);
            graphs::pipeline(catalog, pipeline, &mut self.blocks);
        }
    }

    /// A heading for an item, its doc, and a list of its facts.
    fn introduce(&mut self, item: Item) {
        self.blocks.heading(3, &capitalized(&self.catalog.title(item)));
        self.blocks.push(escape(&self.catalog.header(item).doc));
        let facts = self.selection.facts(self.catalog, item);
        let facts = facts.iter().filter_map(|fact| Some(format!("- {}", self.note(fact)?)));
        self.blocks.push(joined(facts, "\n"));
    }

    fn note(&self, fact: &Fact<'_>) -> Option<String> {
        (!fact.terms.is_empty())
            .then(|| format!("{}: {}", capitalized(&fact.label), cell(self.catalog, fact)))
    }

    /// A table with a column for each of `keys`. The other facts go below each item's doc.
    fn table(&mut self, noun: &str, items: &[Item], keys: &[Key]) {
        let catalog = self.catalog;
        let mut rows = Vec::new();
        for &item in items.iter().filter(|&&item| self.selection.keeps(item)) {
            let (facts, mut row) =
                (self.selection.facts(catalog, item), vec![code(catalog.name(item))]);
            for &key in keys {
                row.extend(
                    facts.iter().find(|fact| fact.key == key).map(|fact| cell(catalog, fact)),
                );
            }
            // Headings tell an attribute's scope and group.
            let is_told = |key| keys.contains(&key) || matches!(key, Key::Scope | Key::Group);
            let mut description = vec![prose(&catalog.header(item).doc)];
            description.extend(
                facts.iter().filter(|fact| !is_told(fact.key)).filter_map(|fact| self.note(fact)),
            );
            description.retain(|part| !part.is_empty());
            row.extend([description.join("<br>"), values_cell(catalog, self.selection, item)]);
            rows.push(row);
        }
        let labels = keys.iter().map(|&key| capitalized(&label(key)));
        let headings =
            [noun.into()].into_iter().chain(labels).chain(["Description".into(), "Values".into()]);
        self.blocks.table(headings.collect(), rows.into_iter());
    }
}

fn values_cell(catalog: &Catalog, selection: &Selection, item: Item) -> String {
    let mut values = Vec::from_iter(catalog.column_values(item));
    values.extend(selection.preset_values(catalog, item));
    joined(
        values
            .into_iter()
            .map(|(id, value)| code(&format!("{}={value}", catalog.name(Item::Attribute(id))))),
        " ",
    )
}
