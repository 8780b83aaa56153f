//! The parts of the reference, in order.

use attrium_codegen::markdown::escape;
use attrium_runtime::tables::{Tables, root};
use attrium_runtime::wording::joined;

use super::markdown::{Blocks, capitalized, cell, code, prose};
use super::{graphs, matrix};
use crate::catalog::{Catalog, Fact, Item, Key, column_values, step_facts};

type Writer = fn(&mut Section<'_>);

/// It names no file, so that `--check` gives one answer from every folder.
pub(super) fn reference(tables: &Tables) -> String {
    let catalog = Catalog::of(tables);
    let parts: [(&str, Writer); 8] = [
        ("Scopes", |it| it.items("Scope", &it.catalog.scopes, &[Key::Within])),
        ("Attributes", |it| it.attributes()),
        ("Targets", |it| it.targets()),
        ("Rules", |it| {
            it.items("Rule", &it.catalog.rules, &[Key::Check, Key::Scope, Key::Message])
        }),
        ("Property groups", |it| it.types(true)),
        ("Enums", |it| it.types(false)),
        ("Passes", |it| it.passes()),
        ("Pipelines", |it| it.pipelines()),
    ];
    let (mut links, mut body) = (Vec::new(), Blocks::default());
    for (title, write) in parts {
        let mut section = Section { tables, catalog: &catalog, blocks: Blocks::default() };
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

struct Section<'t> {
    tables: &'t Tables,
    catalog: &'t Catalog,
    blocks: Blocks,
}

impl Section<'_> {
    fn attributes(&mut self) {
        let tables = self.tables;
        for scope in 0..self.catalog.scopes.len() as u8 {
            let mut ids: Vec<_> = tables.iter(tables.scope(scope).attributes).collect();
            let group = |id: &u16| tables.attribute(*id).group();
            ids.sort_by_key(group);
            if !ids.is_empty() {
                self.blocks.heading(3, &format!("Scope `{}`", tables.scope_name(scope)));
            }
            for ids in ids.chunk_by(|a, b| group(a) == group(b)) {
                group(&ids[0]).inspect(|group| self.blocks.heading(4, &prose(group)));
                let items: Vec<_> = ids.iter().copied().map(Item::Attribute).collect();
                self.items(
                    "Attribute",
                    &items,
                    &[Key::Type, Key::Default, Key::Limits, Key::Merge],
                );
            }
        }
    }

    fn targets(&mut self) {
        self.items("Target", &self.catalog.targets, &[Key::Abstract, Key::Inherits]);
        matrix::write(self.tables, &mut self.blocks);
    }

    fn types(&mut self, groups: bool) {
        let tables = self.tables;
        for (&ty, id) in self.catalog.types.iter().zip(0..=u16::MAX) {
            if ty.is_group(tables) == groups {
                self.introduce(ty);
                let keys = [Key::Code, Key::Implies, Key::Conflicts, Key::ImpliedByAll];
                self.items("Member", &ty.members(tables), &keys);
                if groups {
                    graphs::relations(tables.group(id), &mut self.blocks);
                }
            }
        }
    }

    fn passes(&mut self) {
        let contract = [Key::Requires, Key::Forbids, Key::Removes, Key::Adds, Key::MayAdd];
        self.items("Pass", &self.catalog.passes, &contract);
    }

    fn pipelines(&mut self) {
        let tables = self.tables;
        for (pipeline, id) in tables.iter(tables.get(root::PIPELINES)).zip(0..) {
            self.introduce(Item::Pipeline(id));
            let rows = tables.iter(pipeline.steps).zip(1_u32..).map(|(step, number)| {
                let mut cells = step_facts(tables, step).map(|fact| cell(tables, &fact));
                if step.pass.is_none() {
                    cells[0] = "checkpoint".into();
                }
                [number.to_string()].into_iter().chain(cells).collect()
            });
            let headings = ["Step", "Pass", "Id", "When", "Requires", "Forbids"];
            self.blocks.table(headings.map(String::from).into(), rows);
            graphs::pipeline(tables, pipeline, &mut self.blocks);
        }
    }

    /// A heading for an item, its doc, and a list of its facts.
    fn introduce(&mut self, item: Item) {
        self.blocks.heading(3, &capitalized(&item.title(self.tables)));
        self.blocks.push(escape(item.doc(self.tables)));
        let facts = item.facts(self.tables);
        let facts = facts.iter().filter_map(|fact| Some(format!("- {}", self.note(fact)?)));
        self.blocks.push(joined(facts, "\n"));
    }

    fn note(&self, fact: &Fact) -> Option<String> {
        let label = capitalized(fact.key.label());
        (!fact.terms.is_empty()).then(|| format!("{label}: {}", cell(self.tables, fact)))
    }

    /// A table with a column for each of `keys`. The other facts go below each item's doc.
    fn items(&mut self, noun: &str, items: &[Item], keys: &[Key]) {
        let tables = self.tables;
        let rows = items.iter().map(|&item| {
            let facts = item.facts(tables);
            let cells = keys.iter().flat_map(|&key| facts.iter().find(|fact| fact.key == key));
            let cells = cells.map(|fact| cell(tables, fact));
            // Headings tell an attribute's scope and group.
            let is_told = |key| keys.contains(&key) || matches!(key, Key::Scope | Key::Group);
            let notes =
                facts.iter().filter(|fact| !is_told(fact.key)).flat_map(|fact| self.note(fact));
            let doc = Some(prose(item.doc(tables))).filter(|doc| !doc.is_empty());
            let last = [joined(doc.into_iter().chain(notes), "<br>"), columns_of(tables, item)];
            [code(item.name(tables))].into_iter().chain(cells).chain(last).collect()
        });
        let rows: Vec<_> = rows.collect();
        let labels = keys.iter().map(|key| key.label());
        let headings = [noun].into_iter().chain(labels).chain(["Description", "Values"]);
        self.blocks.table(headings.map(capitalized).collect(), rows.into_iter());
    }
}

fn columns_of(tables: &Tables, item: Item) -> String {
    let Item::Member(ty, member) = item else { return String::new() };
    let values = column_values(tables, ty, member).into_iter();
    joined(values.map(|(id, value)| code(&format!("{}={value}", tables.attribute(id).name()))), " ")
}
