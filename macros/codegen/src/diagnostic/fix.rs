//! Edits that mend a fault, and applying those that are safe to apply unseen.

use std::path::Path;

use attrium_engine::wording::Suggestion;
use attrium_toml::Text;

use super::Diagnostics;
use crate::source::{Place, Sources};

/// A text to put in place of some bytes of a file. It has as many line breaks as they do.
#[derive(Debug)]
pub struct Fix {
    pub place: Place,
    pub text: String,
    /// Whether the definitions certainly mean the same afterwards. Any other fix is a guess.
    pub keeps_meaning: bool,
    /// The part of the place that a guess replaces, until the place is narrowed to it.
    misspelt: Option<String>,
}

impl Fix {
    pub(crate) fn new(place: Place, text: String, keeps_meaning: bool) -> Self {
        Self { place, text, keeps_meaning, misspelt: None }
    }

    pub(super) fn guess(place: Place, Suggestion { written, meant }: Suggestion) -> Self {
        Self { place, text: meant, keeps_meaning: false, misspelt: Some(written) }
    }

    /// A name's place takes in its quotes and its sign, which the fix must leave.
    pub(super) fn narrowed(mut self, sources: &Sources) -> Option<Self> {
        if let Some(word) = self.misspelt.take() {
            let start = self.place.span().start + sources.text(self.place).rfind(&word)?;
            self.place = self.place.moved(start..start + word.len());
        }
        Some(self)
    }
}

/// A file that has fixes which keep its meaning.
pub struct FixedFile<'d> {
    pub path: &'d Path,
    /// In the order of their places.
    pub fixes: Vec<&'d Fix>,
    checked: &'d Text,
}

impl Diagnostics {
    pub fn fixed_files(&self) -> Vec<FixedFile<'_>> {
        let file = |(path, checked)| FixedFile { path, fixes: Vec::new(), checked };
        let mut files = Vec::from_iter(self.files().map(file));
        for fix in self.iter().filter_map(|it| it.fix.as_ref()).filter(|fix| fix.keeps_meaning) {
            files[fix.place.file()].fixes.push(fix);
        }
        files.retain(|file| !file.fixes.is_empty());
        files
    }
}

impl FixedFile<'_> {
    /// Applies the fixes to the file as it is `saved`, and keeps its byte order mark and the end of
    /// each line. It gives `None` if that is no longer the text that was checked.
    pub fn apply(&self, saved: &str) -> Option<String> {
        let checked = self.checked.as_str();
        if Text::new(saved).as_str() != checked {
            return None;
        }
        let (mut fixed, mut copied_to) = (String::new(), 0);
        for fix in &self.fixes {
            fixed.extend([&checked[copied_to..fix.place.span().start], &fix.text]);
            copied_to = fix.place.span().end;
        }
        fixed += &checked[copied_to..];

        let marks = saved.len() - saved.trim_start_matches('\u{feff}').len();
        let mut result = String::from(&saved[..marks]);
        for (old, new) in saved.split_inclusive('\n').zip(fixed.split_inclusive('\n')) {
            match new.strip_suffix('\n') {
                Some(line) if old.ends_with("\r\n") => result.extend([line, "\r\n"]),
                _ => result += new,
            }
        }
        Some(result)
    }
}
