//! What `check` would say, file by file; and its suggestions as quick fixes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use attrium_codegen::diagnostic::{self, Diagnostics, Note, Severity};
use lsp_types::*;

use super::client::APPLY_FIX;
use super::documents::{View, identity};
use super::workspace::Workspace;

fn convert(found: &diagnostic::Diagnostic, views: &[View<'_>]) -> Diagnostic {
    let mut message = found.message.clone();
    for note in &found.notes {
        message += &match note {
            Note::Note(text) => format!("\nnote: {text}"),
            Note::Help(text) => format!("\nhelp: {text}"),
        };
    }
    let related =
        Vec::from_iter(found.labels.iter().skip(1).map(|label| DiagnosticRelatedInformation {
            location: views[label.place.file()].location(&label.place.span()),
            message: label.text.clone(),
        }));
    Diagnostic {
        range: found
            .place()
            .map_or_else(Range::default, |place| views[place.file()].range(&place.span())),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(found.code.name().into())),
        source: Some("attrium".into()),
        message,
        related_information: (!related.is_empty()).then_some(related),
        ..Diagnostic::default()
    }
}

impl Workspace {
    /// Those of each file that was edited, or whose diagnostics the editor has not been told.
    pub(super) fn changed_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        let Some(edited) = self.unreported.take() else { return Vec::new() };
        let mut files = BTreeMap::<PathBuf, PublishDiagnosticsParams>::new();
        let empty = |uri: &Url| PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None);
        // Two registries may share a file, and so a fault.
        let mut seen = HashSet::new();
        for (root, registry) in &self.registries {
            let views = registry.views(&self.documents);
            files.entry(identity(root)).or_insert_with(|| empty(&self.documents.uri(root)));
            for view in &views {
                files.entry(view.identity.clone()).or_insert_with(|| empty(&view.uri));
            }
            for found in registry.now.analysis.diagnostics.iter().take(Diagnostics::MAX_SHOWN) {
                let file = found
                    .place()
                    .map_or_else(|| identity(root), |it| views[it.file()].identity.clone());
                if seen.insert((file.clone(), found.place().map(|it| it.span()), &found.message)) {
                    files.entry(file).and_modify(|it| it.diagnostics.push(convert(found, &views)));
                }
            }
        }
        let mut changed = Vec::new();
        for (file, before) in self.published.iter().filter(|(file, _)| !files.contains_key(*file)) {
            if !before.diagnostics.is_empty() || edited.contains(file) {
                changed.push(empty(&before.uri));
            }
        }
        for (file, params) in &mut files {
            params.version = self.documents.open.get(file).and_then(|it| it.version);
            let before = self.published.get(file).map_or(&[][..], |it| &it.diagnostics);
            if edited.contains(file) || before != params.diagnostics {
                changed.push(params.clone());
            }
        }
        self.published = files.into_iter().collect();
        changed
    }

    pub(super) fn quick_fixes(&self, uri: &Url, range: Range) -> CodeActionResponse {
        let mut actions = Vec::new();
        for (_, registry, file) in self.having(uri) {
            let views = registry.views(&self.documents);
            for found in registry.now.analysis.diagnostics.iter() {
                let Some(fix) = found.fix.as_ref().filter(|fix| fix.place.file() == file) else {
                    continue;
                };
                let diagnostic = convert(found, &views);
                if diagnostic.range.end < range.start || range.end < diagnostic.range.start {
                    continue;
                }
                let edit = TextEdit::new(views[file].range(&fix.place.span()), fix.text.clone());
                let edit = WorkspaceEdit::new(HashMap::from([(uri.clone(), vec![edit])]));
                let title = match fix.text.contains('\n') {
                    true => "Write the list as edits".into(),
                    false => format!("Change to `{}`", fix.text),
                };
                let action = if self.client.takes_code_actions {
                    CodeActionOrCommand::CodeAction(CodeAction {
                        title,
                        kind: Some(CodeActionKind::QUICKFIX),
                        diagnostics: Some(vec![diagnostic]),
                        edit: Some(edit),
                        is_preferred: Some(true),
                        ..CodeAction::default()
                    })
                } else if self.client.applies_edits {
                    Command::new(title, APPLY_FIX.into(), Some(vec![serde_json::json!(edit)]))
                        .into()
                } else {
                    continue;
                };
                if !actions.contains(&action) {
                    actions.push(action);
                }
            }
        }
        actions
    }
}
