//! The `attrium` command, as a user installs it.

use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::cost::Cost;
use crate::project::checkout;
use crate::table::scratch;
use crate::{Table, seeded};

pub fn installed() -> PathBuf {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let mut cargo = Cost::command(env!("CARGO"));
        cargo.args(["install", "--quiet", "--locked", "--force", "--path", "macros/cli", "--root"]);
        Cost::of(cargo.arg(scratch()).current_dir(checkout()));
    });
    scratch().join("bin/attrium")
}

pub fn cost(subcommand: &str, file: &Path) -> Cost {
    Cost::best(|_| Cost::of(Cost::command(installed()).arg(subcommand).arg(file)))
}

pub fn lint(table: &mut Table) {
    let work = "`lint` of 1,000 attributes, 300 members and 250 formulas";
    if table.wants(work) {
        let file = scratch().join("lint.toml");
        std::fs::create_dir_all(scratch()).unwrap();
        std::fs::write(&file, seeded::compiler()).unwrap();
        let [lint, check] = ["lint", "check"].map(|subcommand| cost(subcommand, &file).seconds);
        table.compare(work, lint, "`check`", check);
    }
}
