//! The instructions of a function, kept as words. As `rspirv::dr` values they would cost an
//! allocation and a search of the grammar each, which was a tenth of a whole compilation.

use rspirv::spirv::{Op, Word};

#[derive(Default)]
pub(super) struct Code(Vec<Word>);

impl Code {
    /// Where the next instruction goes.
    pub(super) fn end(&self) -> usize {
        self.0.len()
    }

    pub(super) fn push(&mut self, op: Op, ty: Option<Word>, id: Option<Word>, operands: &[Word]) {
        let start = self.end();
        self.0.push(op as Word);
        self.0.extend(ty);
        self.0.extend(id);
        self.0.extend_from_slice(operands);
        self.0[start] |= ((self.end() - start) as Word) << 16;
    }

    /// Appends the words to `out`, with each of `late` at its place among them.
    pub(super) fn write_with(&self, mut late: Vec<(usize, Self)>, out: &mut Vec<Word>) {
        late.sort_by_key(|&(at, _)| at);
        let mut written = 0;
        for (at, code) in late {
            out.extend_from_slice(&self.0[std::mem::replace(&mut written, at)..at]);
            out.extend(code.0);
        }
        out.extend_from_slice(&self.0[written..]);
    }
}
