//! What `#pragma push_macro` has saved of one name.

use super::macros::Meaning;

#[derive(Default)]
pub(super) struct Pushed<'a> {
    /// Each saved meaning, and the undecided branch that saved it.
    stack: Vec<(Meaning<'a>, Option<usize>)>,
    /// What a pop may bring back, once it is no longer known which pushes and pops took place.
    in_doubt: Option<Meaning<'a>>,
}

impl<'a> Pushed<'a> {
    /// `branch` identifies the innermost undecided branch, if there is one.
    pub(super) fn push(&mut self, meaning: Meaning<'a>, branch: Option<usize>) {
        self.stack.push((meaning, branch));
    }

    /// What the name means after a pop. With nothing pushed, it keeps its `current` meaning.
    pub(super) fn pop(&mut self, current: &Meaning<'a>, branch: Option<usize>) -> Meaning<'a> {
        if let Some((saved, _)) = self.stack.pop_if(|(_, pushed_in)| *pushed_in == branch) {
            return saved;
        }
        let saved = self.stack.drain(..).rev().map(|(meaning, _)| meaning);
        self.in_doubt = saved.chain(self.in_doubt.take()).reduce(|a, b| a.or(&b));
        self.in_doubt.as_ref().map_or_else(|| current.clone(), |saved| saved.or(current))
    }
}
