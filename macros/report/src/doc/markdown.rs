//! Blocks of GitHub's Markdown, in which users' text stays text.

use attrium_codegen::markdown::escape;
use attrium_engine::wording::joined;

use crate::catalog::{Catalog, Fact, Term, without_empty_columns};

#[derive(Default)]
pub(super) struct Blocks(pub(super) Vec<String>);

impl Blocks {
    pub(super) fn push(&mut self, block: impl Into<String>) {
        let block = block.into();
        if !block.is_empty() {
            self.0.push(block);
        }
    }

    pub(super) fn heading(&mut self, level: usize, title: &str) {
        self.push(format!("{} {title}", "#".repeat(level)));
    }

    /// A table without its empty columns, or nothing if it has no rows.
    pub(super) fn table(&mut self, headings: Vec<String>, rows: impl Iterator<Item = Vec<String>>) {
        self.grid(without_empty_columns([headings].into_iter().chain(rows).collect()));
    }

    /// A table whose first row holds the headings, or nothing if that is the only one.
    pub(super) fn grid(&mut self, mut rows: Vec<Vec<String>>) {
        if rows.len() > 1 {
            rows.insert(1, vec!["---".into(); rows[0].len()]);
            self.push(joined(rows.iter().map(|row| format!("| {} |", row.join(" | "))), "\n"));
        }
    }
}

/// Text on one line, as a cell or a heading needs it.
pub(super) fn prose(text: &str) -> String {
    escape(text).replace("\n\n", "<br>").replace('\n', " ")
}

/// One line of text in a fixed-width font, for a table's cell.
pub(super) fn code(text: &str) -> String {
    // Renderers disagree on what these do to a code span in a table.
    let has_tag = text.split('<').skip(1).any(|rest| !rest.starts_with([' ', '=']));
    if has_tag || text.contains(['`', '\\']) {
        format!("<code>{}</code>", escape(text))
    } else {
        format!("`{}`", text.replace('|', "\\|"))
    }
}

pub(super) fn cell(catalog: &Catalog, fact: &Fact<'_>) -> String {
    let terms = fact.terms.iter().map(|term| match term {
        Term::Prose(text) => prose(text),
        _ => code(&term.text(catalog)),
    });
    joined(terms, ", ")
}

/// A label as the start of a sentence or a heading.
pub(super) fn capitalized(label: &str) -> String {
    label[..1].to_uppercase() + &label[1..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_never_ends_its_cell_or_its_span() {
        assert_eq!(code("a || b <= c"), r"`a \|\| b <= c`");
        assert_eq!(code(r#""`\|<b>""#), r#"<code>"\`\\\|\<b\>"</code>"#);
    }

    #[test]
    fn prose_stays_on_its_line() {
        assert_eq!(prose("a\nb\n\n\n```\n| c"), r"a b<br> \`\`\` \| c");
    }
}
