//! Lists the README and every page under `docs/`, so that no page goes untested.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec!["readme \"README.md\"".to_owned()];
    for entry in fs::read_dir("../../docs")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if let Some(stem) = name.strip_suffix(".md") {
            pages.push(format!("r#{} \"docs/{name}\"", stem.replace('-', "_")));
        }
    }
    pages.sort();
    let list = Path::new(&env::var_os("OUT_DIR").unwrap()).join("pages.rs");
    fs::write(list, format!("pages! {{ {} }}", pages.join(" ")))
}
