//! What attrium adds to a user's build. The macro runs unoptimised there.

use std::hint::black_box;
use std::path::Path;

use attrium_codegen::{Disk, OneFile};

use crate::cost::ROUNDS;
use crate::project::Project;
use crate::{Table, seeded};

/// The members of an enum, with the first renamed in each round.
fn members(count: usize, round: usize) -> Vec<String> {
    let mut names = seeded::names(count);
    names[0] = format!("Edit{round}");
    names
}

pub fn registry(count: usize, round: usize) -> String {
    // A group has at most 4,096 members.
    let kind = if count > 4096 { "enums" } else { "properties" };
    let members =
        members(count, round).into_iter().map(|name| format!("{name} = \"Offers {name}.\"\n"));
    format!("[{kind}.Member.members]\n{}", members.collect::<String>())
}

fn derived(count: usize, round: usize) -> String {
    let members =
        members(count, round).into_iter().map(|name| format!("/// Offers {name}.\n{name},\n"));
    format!(
        "#[derive(enumset::EnumSetType, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        pub enum Member {{\n{}}}",
        members.collect::<String>()
    )
}

pub fn after_an_edit(table: &mut Table) {
    for count in [1000, 10_000] {
        let work = format!("`cargo check` after an edit, {count} members");
        if table.wants(&work) {
            let ours = Project::of_attrium()
                .check_after_edits("registry.toml", |round| registry(count, round));
            let theirs =
                Project::of_peers().check_after_edits("src/lib.rs", |round| derived(count, round));
            table.compare(&work, ours.seconds, "strum and enumset", theirs.seconds);
        }
    }
}

/// An enum of `rows` members, each of which gives all its `columns`.
fn table_of(rows: usize, columns: usize) -> String {
    let mut text = String::from("scopes.row = {}\nenums.Member.scope = 'row'\n");
    for column in 0..columns {
        text += &format!("attributes.C{column}.type = 'u16'\n");
    }
    for (row, name) in seeded::names(rows).iter().enumerate() {
        let cells: String =
            (0..columns).map(|at| format!("C{at} = {}, ", row * at % 999)).collect();
        text += &format!(
            "enums.Member.members.{name} = {{ doc = 'Offers {name}.', columns = {{ {cells}}} }}\n"
        );
    }
    text
}

pub fn columns(table: &mut Table) {
    let work = "`cargo check` after an edit, 10000 rows of 10 columns";
    if table.wants(work) {
        let [ours, bare] = [10, 0].map(|columns| {
            let text = if columns == 0 { registry(10_000, 0) } else { table_of(10_000, columns) };
            Project::of_attrium().check_after_edits("registry.toml", |round| {
                format!("passes.edit{round} = {{}}\n{text}")
            })
        });
        table.compare(work, ours.seconds, "the bare enum", bare.seconds);
    }
}

pub fn cold(table: &mut Table) {
    for feature in ["default", "registry"] {
        let work = format!("a cold `cargo build` with the feature `{feature}`, CPU time");
        if table.wants(&work) {
            let project = Project::with_features(feature);
            project.write("registry.toml", &registry(35, 0));
            race_cold(table, &work, project);
        }
    }
    let work = "a cold `cargo build` with committed output, CPU time";
    if table.wants(work) {
        let analysis = attrium_solve::analyze(Path::new(""), &OneFile(&registry(35, 0)));
        let project = Project::with_features("std");
        let code = attrium_codegen::emit(&analysis, &"::attrium".parse().unwrap());
        project.write("src/lib.rs", &code.to_string());
        race_cold(table, work, project);
    }
}

fn race_cold(table: &mut Table, work: &str, ours: Project) {
    let projects = [ours, Project::of_peers()];
    projects[1].write("src/lib.rs", &derived(35, 0));
    let mut best = [f64::MAX; 2];
    for at in (0..2).cycle().take(2 * ROUNDS) {
        projects[at].cargo("clean");
        best[at] = best[at].min(projects[at].cargo("build").cpu_seconds);
    }
    table.compare(work, best[0], "enumset, strum and phf", best[1]);
}

pub fn check(table: &mut Table, subject: &str, path: &Path) {
    let load = || attrium_solve::analyze(path, &Disk(Path::new("")));
    let files = load().diagnostics.paths();
    let parse = |file| {
        _ = black_box(toml::de::DeTable::parse(&std::fs::read_to_string(file).unwrap()).unwrap())
    };
    table.race(
        &format!("`attrium check` (`{subject}`)"),
        1,
        &mut [
            ("attrium", &mut |bencher| bencher.iter(load)),
            ("parsing the TOML alone", &mut |bencher| {
                bencher.iter(|| files.iter().for_each(parse))
            }),
        ],
    );
}
