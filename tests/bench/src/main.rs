//! Measures attrium beside its peers, and prints tables of the ratios.
//!
//! An argument keeps it to the rows that have that text.

mod builds;
mod command;
mod cost;
mod editor;
mod flags;
mod formulas;
mod getters;
mod growth;
#[macro_use]
mod lookup;
mod project;
mod seeded;
#[macro_use]
mod sets;
mod stores;
mod table;

/// Each registry, with its peers, from `build.rs`.
#[allow(clippy::type_complexity, clippy::upper_case_acronyms, deprecated, nonstandard_style)]
mod subjects {
    use crate::Table;

    include!(concat!(env!("OUT_DIR"), "/subjects.rs"));
}

use table::Table;

fn main() {
    if cost::launch().is_some() {
        return;
    }
    let mut table = Table::new(std::env::args().nth(1).unwrap_or_default());
    subjects::ALL.iter().for_each(|(name, _, measure)| measure(&mut table, name));
    stores::read(&mut table);
    stores::set_text(&mut table);
    getters::measure(&mut table);
    flags::measure(&mut table);
    formulas::measure(&mut table);
    builds::check(&mut table, "defs", &project::checkout().join("defs/registry.toml"));
    for (name, path, _) in
        subjects::ALL.iter().filter(|subject| !["visa", "tint", "group_250"].contains(&subject.0))
    {
        builds::check(&mut table, name, path.as_ref());
    }
    builds::after_an_edit(&mut table);
    builds::columns(&mut table);
    builds::cold(&mut table);
    command::lint(&mut table);
    editor::diagnostics(&mut table);
    let growth = growth::measure(&table);

    table.print();
    growth::print(&growth);
}
