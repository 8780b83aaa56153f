//! The names, spans and annotations that are attached to values and instructions.

use super::{Annotation, Module, Owner, ValueId};
use crate::Span;

impl Module {
    /// Names a value, or with `None` clears its name.
    pub fn set_name(&mut self, value: ValueId, name: Option<&str>) {
        self.values[value].name = name.map(Box::from);
    }

    /// Where a value came from: its own span, or else its owner's.
    pub fn span(&self, value: ValueId) -> Option<Span> {
        self[value].span.or_else(|| self.owner_span(self[value].definition.owner()))
    }

    pub(crate) fn owner_span(&self, owner: Owner) -> Option<Span> {
        match owner {
            Owner::Module => None,
            Owner::Function(function) => self[function].span,
            Owner::Instruction(instruction) => self[instruction].span,
        }
    }

    /// Gives a value a span of its own, or with `None` clears it.
    pub fn set_span(&mut self, value: ValueId, span: Option<Span>) {
        self.values[value].span = span;
    }

    /// Gives a value the name, span and annotations of another.
    pub(crate) fn copy_notes(&mut self, from: ValueId, to: ValueId) {
        let notes = (self[from].name.clone(), self[from].span, self[from].annotations.clone());
        let to = &mut self.values[to];
        (to.name, to.span, to.annotations) = notes;
    }

    /// Adds an annotation to a variable, an override or a parameter.
    pub fn annotate(&mut self, value: ValueId, annotation: Annotation) {
        self.values[value].annotations.push(annotation);
    }
}
