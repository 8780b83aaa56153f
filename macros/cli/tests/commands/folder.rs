//! An empty folder to run the command in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

pub(crate) struct Run {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(TempDir::with_prefix("attrium é ").unwrap())
    }

    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::empty();
        folder.write(name, content);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with these arguments, which white space separates.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_attrium"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env("NO_COLOR", "1");
        command
    }

    /// Runs the command, which must exit with `status`.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, status: i32) -> Run {
        finish(&mut self.command(arguments), status)
    }

    /// The standard output of a run that succeeds.
    #[track_caller]
    pub(crate) fn output(&self, arguments: &str) -> String {
        self.run(arguments, 0).stdout
    }

    /// Runs the command, which must print no result, exit with `status` and give this `reason`.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, status: i32, reason: &str) {
        let Run { stdout, stderr } = self.run(arguments, status);
        assert_eq!(stdout, "");
        assert!(stderr.contains(reason), "{arguments}: {stderr}");
    }
}

#[track_caller]
pub(crate) fn finish(command: &mut Command, status: i32) -> Run {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}{stderr}");
    Run { stdout, stderr }
}

/// `text` as an editor on Windows saves it.
pub(crate) fn from_windows(text: &str) -> String {
    format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))
}

/// `text` with the one place that has `old` changed.
#[track_caller]
pub(crate) fn edited(text: &str, old: &str, new: &str) -> String {
    assert_eq!(text.matches(old).count(), 1, "{old}");
    text.replace(old, new)
}
