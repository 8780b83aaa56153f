//! Generates the registries that are seeded, or too long to write out.

#[path = "laws/large/registry.rs"]
mod large;
#[allow(unreachable_pub, dead_code)]
#[path = "src/mixed.rs"]
mod mixed;
#[allow(unreachable_pub)]
#[path = "src/relations.rs"]
mod relations;

use std::path::Path;

use attrium_codegen::{Analysis, OneFile, emit};
use attrium_solve::analyze;

/// How many registries the test of the laws runs on.
const MIXED_REGISTRIES: usize = 12;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var_os("OUT_DIR").expect("Cargo runs this");
    std::fs::write(Path::new(&folder).join("groups.rs"), groups())?;
    let large = check(&large::toml());
    assert!(large.is_valid(), "{:#?}", large.diagnostics.for_rustc());
    std::fs::write(Path::new(&folder).join("large.rs"), code(&large))?;
    std::fs::write(Path::new(&folder).join("mixed.rs"), mixed_registries())
}

fn check(toml: &str) -> Analysis {
    analyze(Path::new("generated.toml"), &OneFile(toml))
}

fn code(analysis: &Analysis) -> String {
    emit(analysis, &quote::quote!(::attrium)).to_string()
}

/// A module for each of the first seeds whose defaults and target are valid. Each calls the macro
/// `laws!` with its seed.
fn mixed_registries() -> String {
    let analyses = (0..10_000).map(|seed| (seed, check(&mixed::Registry::new(seed).toml())));
    let mut modules = Vec::new();
    for (seed, analysis) in analyses.filter(|(_, it)| it.is_valid()).take(MIXED_REGISTRIES) {
        modules.push(format!("mod seed_{seed} {{ {} laws!({seed}); }}", code(&analysis)));
    }
    assert_eq!(modules.len(), MIXED_REGISTRIES, "too few seeds give valid definitions");
    modules.join("\n")
}

fn groups() -> String {
    let names = |members: Vec<usize>| Vec::from_iter(members.iter().map(|at| format!("m{at}")));
    let mut toml = String::new();
    for size in [1, 64, 65, 300] {
        for member in 0..size {
            toml += &format!("[properties.Of{size}.members.m{member}]\n");
            toml += &format!("implies = {:?}\n", names(relations::implies(member)));
            let premises = names(relations::premises(member));
            // Without premises, `enable` takes another path.
            if size != 64 && !premises.is_empty() {
                toml += &format!("implied_by_all = {premises:?}\n");
            }
        }
    }
    let analysis = check(&toml);
    assert!(analysis.is_valid(), "{:#?}", analysis.diagnostics.for_rustc());
    code(&analysis)
}
