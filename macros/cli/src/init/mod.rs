//! `attrium init`.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use crate::console::{self, Outcome};

/// Write a small, commented registry.toml to start from
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to write it in, which is made if need be [default: the current one]
    dir: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let folder = args.dir.clone().unwrap_or_default();
    fs::create_dir_all(&folder).map_err(|error| {
        console::fail(format!("the folder `{}` can't be made: {error}", folder.display()))
    })?;
    let path = folder.join("registry.toml");
    let written = attrium_output::create(&path, include_bytes!("starter.toml"));
    let path = path.to_string_lossy();
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            console::fail(format!("`{path}` already exists, and `init` never overwrites a file"))
        }
        _ => console::fail(format!("`{path}` can't be written: {error}")),
    })?;
    let path = if path.contains(' ') { format!("\"{path}\"") } else { path.into_owned() };
    console::print(&format!(
        "Wrote {path}. Edit it, and then:\n\n    attrium check {path}\n    attrium show {path}\n\n\
         In Rust, `attrium::registry!` takes its path from the crate's Cargo.toml.\n"
    ))
}
