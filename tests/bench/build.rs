//! Gives attrium and each peer the same data, each in its own form.

#[path = "src/seeded.rs"]
#[expect(dead_code, reason = "the benchmark itself makes the rest")]
mod seeded;

use std::path::{Path, PathBuf};
use std::{env, fs};

use attrium_codegen::model::{AttributeId, Item, ScopeId, Ty, raw_ids};
use attrium_codegen::{Analysis, Disk};
use attrium_engine::tables::IntType;
use attrium_solve::analyze;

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
    fs::write(out.join("formulas.toml"), seeded::formulas(250, 5)).unwrap();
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
    let formulas = format!("attrium::registry!({:?});", out.join("formulas.toml"));
    fs::write(out.join("formulas.rs"), formulas).unwrap();

    let mut flags = String::new();
    for (module, count) in [("few", 100), ("many", 1000)] {
        let (path, patterns) = (out.join(module), "flags.default = ['--{name}', '--{name}={}']\n");
        fs::write(&path, patterns.to_owned() + &seeded::attributes(count)).unwrap();
        flags += &format!("pub mod {module} {{ attrium::registry!({path:?}); }}\n");
    }
    fs::write(out.join("flags.rs"), flags).unwrap();
}

/// The peers' forms of a registry, and a function `measure` that compares them.
fn peers(path: &Path) -> String {
    let analysis = &analyze(path, &Disk(Path::new("")));
    assert!(analysis.is_valid());
    let (registry, ident) = (&analysis.registry, |item| analysis.identifiers.ident(item).unwrap());
    let attributes: Vec<_> = registry.attributes.ids().map(Item::Attribute).collect();
    let mut calls = String::new();
    if attributes.len() > 1 {
        calls += &format!("lookup!(table, name, Attr, {});", members(analysis, &attributes));
    }
    if attributes.len() >= 1000 {
        let scope = ident(Item::Scope(ScopeId(0)));
        calls += &format!(
            "crate::stores::clone(table, name, {scope}::Attrs::default(), |store| store.iter().map(|entry| entry.1).collect());"
        );
        let is_u32 = |&id: &AttributeId| registry.attributes[id].ty == Ty::Int(IntType::U32);
        // Of two neighbours, one is in the high half of its word.
        for id in registry.attributes.ids().filter(is_u32).take(2) {
            let key = analysis.identifiers.key(id);
            let at = analysis.tables.attribute(id.0).slot(0).unwrap().value % 64;
            calls += &format!(
                "crate::stores::read_in_a_loop(table, name, {at}, {scope}::Attrs::default(), |store| store.get({scope}::{key}));"
            );
        }
    }
    for (id, ty) in registry.types.entries() {
        if ty.group().is_some() {
            let ident = ident(Item::Type(id));
            let implies =
                ty.members.iter().map(|member| format!("&{:?}", raw_ids(&member.implies)));
            let implies = implies.collect::<Vec<_>>().join(",");
            let members = members(analysis, &registry.member_items(Item::Type(id)));
            calls += &format!("sets!(table, name, {ident}, {members}, [{implies}]);");
            // In a listed registry, the longest list of names may be a group's.
            if ty.members.len() > attributes.len()
                && !path.starts_with(env::var_os("OUT_DIR").unwrap())
            {
                calls += &format!("lookup!(table, name, {ident}, {members});");
            }
        }
    }
    format!("pub fn measure(table: &mut crate::Table, name: &str) {{ {calls} }}")
}

/// `[Variant "name" ..]`
fn members(analysis: &Analysis, items: &[Item]) -> String {
    let entries = items.iter().map(|&item| {
        format!("{} {:?} ", analysis.identifiers.ident(item).unwrap(), analysis.registry.name(item))
    });
    format!("[{}]", entries.collect::<String>())
}
