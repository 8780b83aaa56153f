//! The batches of formulas that a write has yet to evaluate.

use alloc::vec::Vec;

/// Positions of batches, one bit for each. Most scopes have so few that a write allocates nothing.
#[derive(Default)]
pub(crate) struct Outdated {
    first_word: u64,
    /// All the words, of which the first is unused. It is as long as it has had to be.
    later_words: Vec<u64>,
    /// No earlier one of `later_words` has a bit on.
    cursor: usize,
}

impl Outdated {
    #[inline]
    pub(crate) fn insert(&mut self, position: usize) {
        let (word, bit) = (position / 64, 1 << (position % 64));
        if word == 0 {
            return self.first_word |= bit;
        }
        if word >= self.later_words.len() {
            self.grow(word);
        }
        self.later_words[word] |= bit;
        self.cursor = self.cursor.min(word);
    }

    #[cold]
    fn grow(&mut self, word: usize) {
        self.later_words.resize(2 * word, 0);
    }

    /// Inserts some of the first 64.
    #[inline]
    pub(crate) fn insert_mask(&mut self, mask: u64) {
        self.first_word |= mask;
    }

    #[inline]
    pub(crate) fn first(&mut self) -> Option<usize> {
        if self.first_word != 0 {
            return Some(self.first_word.trailing_zeros() as usize);
        }
        while *self.later_words.get(self.cursor)? == 0 {
            self.cursor += 1;
        }
        Some(64 * self.cursor + self.later_words[self.cursor].trailing_zeros() as usize)
    }

    #[inline]
    pub(crate) fn take_first(&mut self) -> Option<usize> {
        let position = self.first()?;
        let word =
            if position < 64 { &mut self.first_word } else { &mut self.later_words[self.cursor] };
        *word &= *word - 1;
        Some(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_come_out_in_order_however_they_go_in() {
        let mut outdated = Outdated::default();
        for position in [700, 3, 64, 700] {
            outdated.insert(position);
        }
        assert_eq!([outdated.take_first(), outdated.take_first()], [Some(3), Some(64)]);
        assert_eq!(outdated.first(), Some(700));
        outdated.insert(65);
        outdated.insert_mask(0b110);
        assert!(core::iter::from_fn(|| outdated.take_first()).eq([1, 2, 65, 700]));
    }
}
