//! A user's crate in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) struct Project {
    folder: TempDir,
    name: &'static str,
}

/// What came of `cargo check`.
pub(crate) struct Checked {
    /// rustc's errors and warnings, as JSON.
    pub(crate) diagnostics: Vec<Value>,
    pub(crate) was_fresh: bool,
}

impl Project {
    /// A member of a workspace. It knows attrium as `tables`, with its feature `macros` alone.
    pub(crate) fn new(name: &'static str) -> Self {
        let folder = tempfile::Builder::new().prefix("mon compilé ").tempdir().unwrap();
        let project = Self { folder, name };
        let attrium = checkout().join("core/attrium");
        let manifest = format!(
            "package = {{ name = '{name}', edition = '2024' }}
            [dependencies.tables]
            package = 'attrium'
            path = '{}'
            default-features = false
            features = ['macros']",
            attrium.display()
        );
        project.write("Cargo.toml", &manifest);
        project.write("../Cargo.toml", "workspace = { members = ['member'], resolver = '3' }");
        // The checkout's versions are the ones that are on this machine.
        fs::copy(checkout().join("Cargo.lock"), project.path("../Cargo.lock")).unwrap();
        project
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("member").join(file)
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// Runs Cargo from another folder, with `args` such as `check` or `doc`.
    pub(crate) fn cargo(&self, args: &[&str]) -> Checked {
        let output = Command::new(env!("CARGO"))
            .args(args)
            .args(["--offline", "--message-format=json", "--manifest-path"])
            .arg(self.path("Cargo.toml"))
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects"))
            .output()
            .unwrap();
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let messages =
            messages.map(Result::unwrap).filter(|message| message["target"]["name"] == self.name);
        let (artifacts, others): (Vec<_>, Vec<_>) =
            messages.partition(|message| message["fresh"].is_boolean());
        let diagnostics = others.into_iter().map(|mut message| message["message"].take());
        let diagnostics: Vec<_> =
            diagnostics.filter(|one| one["level"] != "failure-note").collect();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || !diagnostics.is_empty(), "{stderr}");
        Checked {
            diagnostics,
            was_fresh: artifacts.iter().any(|artifact| artifact["fresh"] == true),
        }
    }
}

impl Checked {
    pub(crate) fn rendered(&self) -> String {
        self.diagnostics.iter().filter_map(|one| one["rendered"].as_str()).collect()
    }

    #[track_caller]
    pub(crate) fn clean(self) -> Self {
        assert!(self.diagnostics.is_empty(), "{}", self.rendered());
        self
    }
}
