//! `attrium check`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use attrium_codegen::diagnostic::{Diagnostics, FixedFile, Note, Severity};
use serde::Serialize;

use crate::console::{self, Format, Outcome, count};
use crate::registry;

/// Report every error and warning in the definitions
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// First apply each fix that keeps the meaning, in this file and those that it includes
    #[arg(long)]
    fix: bool,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    /// How to print diagnostics: for people, or as one JSON object to a line on standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let mut analysis = registry::analyze(&args.file, None).analysis;
    if args.fix && apply_fixes(&analysis.diagnostics)? {
        analysis = registry::analyze(&args.file, None).analysis;
    }
    let (file, diagnostics, registry) =
        (args.file.display(), &analysis.diagnostics, &analysis.registry);
    print(diagnostics, &args.file, args.format)?;
    if !analysis.is_valid() {
        return Err(console::fail(format!("{file} has {}", count(diagnostics.errors(), "error"))));
    }
    if args.deny_warnings && diagnostics.warnings() > 0 {
        let warnings = count(diagnostics.warnings(), "warning");
        return Err(console::fail(format!("{file} has {warnings}, which --deny-warnings refuses")));
    }
    if args.format == Format::Json {
        return Ok(());
    }
    let counts = [
        count(registry.attributes.len(), "attribute"),
        count(registry.types.len(), "type"),
        count(registry.selectable_targets().count(), "target"),
        count(registry.rules.len(), "rule"),
        count(registry.runnable_pipelines().count(), "pipeline"),
    ];
    console::print(&format!("{file} is valid: {}\n", counts.join(", ")))
}

/// Rewrites each file that has a safe fix, and tells whether there was one. No file is written until
/// all the new texts are ready, and each is replaced whole.
fn apply_fixes(diagnostics: &Diagnostics) -> Outcome<bool> {
    let files = diagnostics.fixed_files();
    let refuse = |file: &FixedFile<'_>, error| {
        console::fail(format!("`{}` can't be fixed: {error}", file.path.display()))
    };
    let mut texts = Vec::new();
    for file in &files {
        texts.push(fixed_text(file).map_err(|error| refuse(file, error))?);
    }
    for (file, text) in files.iter().zip(texts) {
        attrium_output::write(file.path, text.as_bytes()).map_err(|error| refuse(file, error))?;
        let faults = count(file.fixes.len(), "fault");
        console::say(&format!("Fixed {faults} in {}", file.path.display()));
    }
    Ok(!files.is_empty())
}

fn fixed_text(file: &FixedFile<'_>) -> io::Result<String> {
    let metadata = file.path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let saved = fs::read_to_string(file.path)?;
    file.apply(&saved).ok_or_else(|| io::Error::other("it changed while it was being checked"))
}

pub(crate) fn print(diagnostics: &Diagnostics, root: &Path, format: Format) -> Outcome {
    if format == Format::Json {
        return console::print(&json_lines(diagnostics, root));
    }
    console::report(diagnostics, true);
    Ok(())
}

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    code: &'static str,
    severity: &'static str,
    subject: Option<&'a str>,
    message: &'a str,
    #[serde(flatten)]
    location: JsonLocation,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<JsonText<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<JsonFix<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<JsonExample<'a>>,
}

#[derive(Serialize)]
struct JsonExample<'a> {
    target: Option<&'a str>,
    set: &'a str,
}

#[derive(Serialize)]
struct JsonLocation {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct JsonText<'a> {
    text: &'a str,
    #[serde(flatten)]
    location: JsonLocation,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    text: &'a str,
    #[serde(flatten)]
    location: JsonLocation,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    keeps_meaning: bool,
}

/// A diagnostic with no place is put at the start of `root`.
fn json_lines(diagnostics: &Diagnostics, root: &Path) -> String {
    let locate = |place| {
        let attrium_codegen::Location { file, line, column, end_line, end_column } =
            diagnostics.locate(place);
        JsonLocation { file, line, column, end_line, end_column }
    };
    let start = || JsonLocation {
        file: root.display().to_string(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
    };
    let mut lines = String::new();
    for diagnostic in diagnostics.iter().take(Diagnostics::MAX_SHOWN) {
        let related = diagnostic.labels.iter().skip(1);
        let json = JsonDiagnostic {
            code: diagnostic.code.name(),
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
            },
            subject: diagnostic.subject.as_deref(),
            message: &diagnostic.message,
            location: diagnostic.place().map_or_else(start, locate),
            related: related
                .map(|label| JsonText { text: &label.text, location: locate(label.place) })
                .collect(),
            notes: diagnostic
                .notes
                .iter()
                .map(|(Note::Note(text) | Note::Help(text))| text.as_str())
                .collect(),
            fix: diagnostic.fix.as_ref().map(|fix| JsonFix {
                text: &fix.text,
                location: locate(fix.place),
                keeps_meaning: fix.keeps_meaning,
            }),
            example: diagnostic
                .example
                .as_ref()
                .map(|it| JsonExample { target: it.target.as_deref(), set: &it.set }),
        };
        lines += &serde_json::to_string(&json).expect("it has only strings and numbers");
        lines.push('\n');
    }
    lines
}
