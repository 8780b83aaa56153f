//! Instructions, kept as the words that they are in a module.

use smallvec::SmallVec;
use spirv::{Op, Word};

/// The operands of one instruction.
pub(super) type Words = SmallVec<[Word; 6]>;

#[derive(Default)]
pub(super) struct Code(Vec<Word>);

impl Code {
    /// Where the next instruction goes.
    pub(super) fn end(&self) -> usize {
        self.0.len()
    }

    pub(super) fn with_capacity(words: usize) -> Self {
        Self(Vec::with_capacity(words))
    }

    pub(super) fn words(&self) -> &[Word] {
        &self.0
    }

    #[inline]
    pub(super) fn push(&mut self, op: Op, ty: Option<Word>, id: Option<Word>, operands: &[Word]) {
        let count = 1 + usize::from(ty.is_some()) + usize::from(id.is_some()) + operands.len();
        self.0.push((count as Word) << 16 | op as Word);
        if let Some(ty) = ty {
            self.0.push(ty);
        }
        if let Some(id) = id {
            self.0.push(id);
        }
        // These are too few to pay for a call of `memcpy`.
        for &word in operands {
            self.0.push(word);
        }
    }

    /// An instruction with a string among its operands.
    pub(super) fn push_with_text(&mut self, op: Op, before: &[Word], text: &str, after: &[Word]) {
        let start = self.end();
        self.0.push(op as Word);
        self.0.extend_from_slice(before);
        // The last word has what is left of the text, and at least one NUL.
        let (whole, rest) = text.as_bytes().as_chunks();
        self.0.extend(whole.iter().map(|&bytes| Word::from_le_bytes(bytes)));
        self.0.push(rest.iter().rfold(0, |word, &byte| word << 8 | Word::from(byte)));
        self.0.extend_from_slice(after);
        self.0[start] |= ((self.end() - start) as Word) << 16;
    }

    /// Appends the words to `out`, with each of `late` at its place among them.
    pub(super) fn write_with(&self, mut late: Vec<(usize, Self)>, out: &mut Vec<Word>) {
        late.sort_by_key(|&(at, _)| at);
        out.reserve(self.end() + late.iter().map(|(_, code)| code.end()).sum::<usize>());
        let mut written = 0;
        for (at, code) in late {
            out.extend_from_slice(&self.0[std::mem::replace(&mut written, at)..at]);
            out.extend(code.0);
        }
        out.extend_from_slice(&self.0[written..]);
    }
}
