//! A limit on the values that one list holds.

/// A new default changes every target and every row, so a list grows with the product of the two.
#[derive(Default)]
pub(super) struct Budget {
    lines: usize,
    /// Whether anything was left out.
    pub(super) has_refused: bool,
}

impl Budget {
    pub(super) const MAX_LINES: usize = 10_000;
    /// A large set counts as several lines.
    const BYTES_PER_LINE: usize = 1000;

    /// Whether one more definition may list its values.
    pub(super) fn allows_more(&mut self) -> bool {
        self.has_refused = self.lines >= Self::MAX_LINES;
        !self.has_refused
    }

    pub(super) fn spend(&mut self, line: &impl ToString) {
        self.lines += 1 + line.to_string().len() / Self::BYTES_PER_LINE;
    }
}
