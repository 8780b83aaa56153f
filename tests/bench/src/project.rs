//! Running Cargo on a user's crate.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cost::{Cost, ROUNDS};
use crate::table::scratch;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

pub struct Project(PathBuf);

impl Project {
    fn new(name: &str, dependencies: &str) -> Self {
        let project = Self(scratch().join(name));
        fs::create_dir_all(project.0.join("src")).unwrap();
        let package = format!("package = {{ name = '{name}', edition = '2024' }}");
        project.write(
            "Cargo.toml",
            &format!("{package}\n[workspace]\n[dependencies]\n{dependencies}"),
        );
        project.write("Cargo.lock", include_str!("../Cargo.lock"));
        project
    }

    /// A crate that expands `registry.toml`.
    pub fn of_attrium() -> Self {
        Self::with_features("default")
    }

    pub fn with_features(feature: &str) -> Self {
        let path = checkout().join("core/attrium");
        let dependency = format!(
            "attrium = {{ path = {path:?}, default-features = false, features = ['{feature}'] }}"
        );
        let project = Self::new(&format!("with-attrium-{feature}"), &dependency);
        project.write("src/lib.rs", "attrium::registry!(\"registry.toml\");");
        project
    }

    pub fn of_peers() -> Self {
        let dependencies = "enumset = '1'
            phf = { version = '0.14', features = ['macros'] }
            strum = { version = '0.28', features = ['derive'] }";
        Self::new("with-peers", dependencies)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.0.join(file), text).unwrap();
    }

    pub fn cargo(&self, subcommand: &str) -> Cost {
        let mut cargo = Cost::command(env!("CARGO"));
        cargo.args([subcommand, "--quiet", "--offline"]).current_dir(&self.0);
        // Cargo builds a dependency incrementally only if it is given by path, as attrium is here.
        cargo.args(["--config", "profile.dev.package.'*'.incremental = false"]);
        Cost::of(cargo.env("CARGO_TARGET_DIR", self.0.join("target")))
    }

    /// What `cargo check` costs after a file changes to each `text` in turn.
    pub fn check_after_edits(&self, file: &str, text: impl Fn(usize) -> String) -> Cost {
        let check = |round| {
            self.write(file, &text(round));
            self.cargo("check")
        };
        check(ROUNDS);
        Cost::best(check)
    }
}
