//! Gives attrium and each peer the same data, each in its own form.

#[path = "src/seeded.rs"]
mod seeded;

use std::path::{Path, PathBuf};
use std::{env, fs};

use attrium_codegen::{Disk, load};
use attrium_runtime::tables::{Namespace, Shape, Tables, root};

/// Lists more registries to measure, as `PATH` does folders.
const EXTRA: &str = "ATTRIUM_BENCH_REGISTRIES";

fn main() {
    println!("cargo::rerun-if-changed=build.rs\ncargo::rerun-if-env-changed={EXTRA}");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let real = |files: &[&str]| {
        let paths =
            files.iter().map(|file| fs::canonicalize(format!("../../defs/{file}")).unwrap());
        format!("include = {:?}", paths.collect::<Vec<_>>())
    };
    let texts = [
        ("visa", real(&["scopes.toml", "visa.toml"])),
        ("flags_300", seeded::attributes(300)),
        ("flags_1000", seeded::attributes(1000)),
        ("tint", real(&["properties.toml"])),
        ("group_250", seeded::group(250)),
        ("group_300", seeded::group(300)),
    ];
    let written = texts.map(|(name, text)| {
        fs::write(out.join(name), text).unwrap();
        out.join(name)
    });
    let extra = env::var_os(EXTRA);
    let paths = written.into_iter().chain(extra.iter().flat_map(env::split_paths));

    let (mut modules, mut subjects) = (String::new(), String::new());
    for path in paths {
        let name = path.file_stem().unwrap().to_str().unwrap();
        modules +=
            &format!("pub mod {name} {{ attrium::registry!({path:?}); {} }}\n", peers(&path));
        subjects += &format!("({name:?}, {path:?}, {name}::measure),");
    }
    let code =
        format!("{modules}pub const ALL: &[(&str, &str, fn(&mut Table, &str))] = &[{subjects}];");
    fs::write(out.join("subjects.rs"), code).unwrap();
}

/// The peers' forms of a registry, and a function `measure` that compares them.
fn peers(path: &Path) -> String {
    let tables = &load(path, &Disk(Path::new(""))).tables.expect("the registry is valid");
    let attributes = tables.get(root::ATTRIBUTE_NAMES);
    let mut calls = String::new();
    if attributes.entries.len() > 1 {
        calls += &format!("lookup!(table, name, Attr, {});", members(tables, attributes));
    }
    if attributes.entries.len() >= 1000 {
        let scope = tables.str(tables.get(tables.scope(0).entry).ident);
        calls += &format!(
            "crate::stores::clone(table, name, {scope}::Attrs::default(), |store| store.iter().map(|entry| entry.1).collect());"
        );
    }
    for (ty, id) in tables.iter(tables.get(root::TYPES)).zip(0..) {
        if let Shape::Group(_) = ty.shape {
            let (group, ident) = (tables.group(id), tables.str(tables.get(ty.entry).ident));
            let implies = (0..group.size() as u16).map(|member| {
                format!("&{:?}", tables.iter(group.relations(member).implies).collect::<Vec<_>>())
            });
            let (implies, members) =
                (implies.collect::<Vec<_>>().join(","), members(tables, ty.members));
            calls += &format!("sets!(table, name, {ident}, {members}, [{implies}]);");
            // In a listed registry, the longest list of names may be a group's.
            if group.size() > attributes.entries.len()
                && !path.starts_with(env::var_os("OUT_DIR").unwrap())
            {
                calls += &format!("lookup!(table, name, {ident}, {members});");
            }
        }
    }
    format!("pub fn measure(table: &mut crate::Table, name: &str) {{ {calls} }}")
}

/// `[Variant "name" ..]`
fn members(tables: &Tables, names: Namespace) -> String {
    let entries = tables.iter(names.entries);
    let entries =
        entries.map(|entry| format!("{} {:?} ", tables.str(entry.ident), tables.str(entry.name)));
    format!("[{}]", entries.collect::<String>())
}
