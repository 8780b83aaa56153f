//! The expressions of rules and of steps' conditions: lexed, then parsed and typed in one pass.

mod lexer;
mod parser;
mod typing;

use std::ops::Range;

use attrium_runtime::tables::Expression;

use super::Checker;
use crate::model::{Header, Text};

/// Why an expression is refused.
enum Refusal {
    /// Some bytes of it, and what is wrong there.
    At(Range<usize>, String),
    /// It names an attribute that has been refused.
    Echo,
}

impl Checker<'_, '_> {
    pub(super) fn expression(&mut self, text: Text<'_>, owner: &Header<'_>) -> Option<Expression> {
        let mut typer = typing::Typer::new(text.value, &mut self.tables, &mut self.log.report);
        let parsed =
            lexer::tokens(text.value).and_then(|tokens| parser::parse(&tokens, &mut typer));
        let expression = parsed.and_then(|whole| typer.finish(&whole));
        self.log.absorb(text.place, || owner.title(), |_| false);
        if let Err(Refusal::At(span, why)) = &expression {
            // With escapes, or on several lines, the TOML string's bytes are not the expression's.
            let (whole, start) = (text.place.span(), text.place.span().start + 1);
            let is_verbatim = whole.len() == text.value.len() + 2;
            let place = if is_verbatim {
                text.place.moved(start + span.start..start + span.end)
            } else {
                text.place
            };
            self.log.error(place, format!("in {}: {why}", owner.title()));
        }
        expression.ok()
    }
}
