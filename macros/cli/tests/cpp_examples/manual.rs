//! The C++ examples of the README and of the pages about C++.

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

/// Follows a page from top to bottom. Its bare statements then run as one program.
fn follow(page: &str) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    symlink(checkout().join("defs"), folder.join("defs")).unwrap();
    let mut statements = String::new();
    for (language, text) in blocks(page) {
        match &*language {
            "sh" => drop(run_script(folder, &text)),
            "c" | "toml" => write_named(folder, &text),
            "cpp" if text.starts_with("// ") => write_named(folder, &text),
            "cpp" if text.contains("int main(") => run_program(folder, &text),
            "cpp" => statements += &format!("{{\n{text}}}\n"),
            "make" => {
                write_named(folder, &text);
                let make =
                    r#"PATH="${0%/*}:$PATH" make -B; test -s gpu.d; PATH="${0%/*}:$PATH" make"#;
                run_script(folder, make);
            }
            _ => panic!("nothing checks a block of `{language}`"),
        }
    }
    if !statements.is_empty() {
        let includes = "#include <cassert>\n#include <iostream>\n#include \"gpu.hpp\"";
        run_program(folder, &format!("{includes}\nint main() {{\n{statements}}}\n"));
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn every_example_of_the_header_runs() {
    follow("docs/cpp.md");
}

#[test]
#[ignore = "needs Make and a C++ compiler"]
fn every_example_of_a_large_build_runs() {
    follow("docs/cpp-builds.md");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_steps_from_an_x_macro_table_work() {
    follow("docs/cpp-migration.md");
}
