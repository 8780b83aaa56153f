//! The C++ examples of the README and of `docs/cpp.md`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::tools::{WARNINGS, blocks, checkout, run_script, write_named};

fn run_program(folder: &Path, program: &str) {
    fs::write(folder.join("example.cpp"), program).unwrap();
    run_script(folder, &format!("c++ -std=c++17 {WARNINGS} example.cpp -o example; ./example"));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_readme_example_runs() {
    let (folder, blocks) = (tempfile::tempdir().unwrap(), blocks("README.md"));
    let first = |language| &blocks.iter().find(|block| block.0 == language).unwrap().1;
    write_named(folder.path(), first("toml"));
    let (_, command) = first("cpp").lines().next().unwrap().split_once("// ").unwrap();
    run_script(folder.path(), command);
    run_program(folder.path(), first("cpp"));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn every_example_of_the_page_runs() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    symlink(checkout().join("defs"), folder.join("defs")).unwrap();
    let mut statements = String::new();
    for (language, text) in blocks("docs/cpp.md") {
        match &*language {
            "sh" => drop(run_script(folder, &text)),
            "c" | "toml" => write_named(folder, &text),
            "cpp" if text.contains("int main(") => run_program(folder, &text),
            "cpp" => statements += &format!("{{\n{text}}}\n"),
            _ => panic!("nothing checks a block of `{language}`"),
        }
    }
    let includes = "#include <cassert>\n#include <iostream>\n#include \"gpu.hpp\"";
    run_program(folder, &format!("{includes}\nint main() {{\n{statements}}}\n"));
}
