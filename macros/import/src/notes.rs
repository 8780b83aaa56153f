//! What an importer left out, changed or guessed.

/// The notes about one thing. Each becomes a warning, and a comment in the TOML.
#[derive(Default)]
pub(super) struct Notes {
    /// Only the warnings give it, so that moving a line of the input doesn't fail `--check`.
    line: Option<usize>,
    texts: Vec<String>,
}

impl Notes {
    pub(super) fn at_line(line: usize) -> Self {
        Self { line: Some(line), texts: Vec::new() }
    }

    pub(super) fn add(&mut self, text: String) {
        self.texts.push(text.replace(char::is_control, "\u{fffd}"));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let place = self.line.map_or(String::new(), |line| format!("line {line}: "));
        self.texts.iter().map(move |text| format!("{place}{text}"))
    }

    pub(super) fn comments(&self) -> impl Iterator<Item = String> {
        self.texts.iter().map(|text| format!("# note: {text}\n"))
    }
}

/// A number and a noun that agrees with it, such as "1 call" or "2 calls".
pub(crate) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
