//! Generates the property groups that are too long to write out.

#[allow(unreachable_pub)]
#[path = "src/relations.rs"]
mod relations;

use std::path::Path;

fn main() -> std::io::Result<()> {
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
    let analysis =
        attrium_codegen::analyze(Path::new("groups.toml"), &attrium_codegen::OneFile(&toml));
    assert!(analysis.is_valid(), "{:#?}", analysis.diagnostics.for_rustc());
    let code = attrium_codegen::emit(&analysis, &quote::quote!(::attrium));

    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var_os("OUT_DIR").expect("Cargo runs this");
    std::fs::write(Path::new(&folder).join("groups.rs"), code.to_string())
}
