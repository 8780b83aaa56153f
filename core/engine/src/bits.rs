//! Bits and small fields within a run of words.

use core::ops::Range;

#[inline]
pub fn get(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline]
pub fn put(words: &mut [u64], bit: usize, on: bool) {
    put_field(words, bit, 1, on.into());
}

/// The field of `width` bits at bit `at`. No field crosses a word.
#[inline]
pub fn field(words: &[u64], at: usize, width: u32) -> u64 {
    words[at / 64] >> (at % 64) & mask(width)
}

#[inline]
pub fn put_field(words: &mut [u64], at: usize, width: u32, value: u64) {
    let word = &mut words[at / 64];
    *word = *word & !(mask(width) << (at % 64)) | (value & mask(width)) << (at % 64);
}

#[inline]
fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// Turns on each bit that is on in `other`.
pub fn add_all(words: &mut [u64], other: &[u64]) {
    for (word, other) in words.iter_mut().zip(other) {
        *word |= other;
    }
}

#[inline]
pub fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// The positions of the bits that are on, in rising order.
#[inline]
pub fn ones<W: AsRef<[u64]>>(words: W) -> Ones<W> {
    Ones { rest: words.as_ref().first().copied().unwrap_or(0), word: 0, words }
}

/// The positions in `range` of the bits that are on, in rising order.
#[inline]
pub fn ones_within(words: &[u64], range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
    let first = range.start / 64;
    let mut ones = ones(&words[first..range.end.div_ceil(64)]);
    ones.rest &= u64::MAX << (range.start % 64);
    core::iter::from_fn(move || Some(64 * first + ones.next_position()?))
        .take_while(move |&bit| bit < range.end)
}

/// As [`ones`], for words that are worked out as they are needed.
#[inline]
pub fn ones_of(mut words: impl Iterator<Item = u64>) -> impl Iterator<Item = u16> {
    let (mut rest, mut end) = (0_u64, 0);
    core::iter::from_fn(move || {
        while rest == 0 {
            (rest, end) = (words.next()?, end + 64);
        }
        let bit = end - 64 + rest.trailing_zeros();
        rest &= rest - 1;
        Some(bit as u16)
    })
}

/// The bits of `set` that `other` lacks.
pub fn outside<'a>(set: &'a [u64], other: &'a [u64]) -> impl Iterator<Item = u16> + 'a {
    ones_of(set.iter().zip(other).map(|(ours, theirs)| ours & !theirs))
}

#[derive(Clone)]
pub struct Ones<W> {
    words: W,
    word: usize,
    /// The bits of that word that are yet to come.
    rest: u64,
}

impl<W: AsRef<[u64]>> Ones<W> {
    #[inline]
    fn next_position(&mut self) -> Option<usize> {
        while self.rest == 0 {
            self.rest = *self.words.as_ref().get(self.word + 1)?;
            self.word += 1;
        }
        let bit = self.word * 64 + self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(bit)
    }
}

impl<W: AsRef<[u64]>> Iterator for Ones<W> {
    type Item = u16;

    #[inline]
    fn next(&mut self) -> Option<u16> {
        self.next_position().map(|bit| bit as u16)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let later = self.words.as_ref().get(self.word + 1..).unwrap_or_default();
        let left = self.rest.count_ones() as usize + count(later);
        (left, Some(left))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_leaves_its_neighbours_alone() {
        let mut words = [u64::MAX; 2];
        put_field(&mut words, 80, 16, 0xFFFF_0102);
        assert_eq!(words, [u64::MAX, 0xFFFF_FFFF_0102_FFFF]);
        assert_eq!(field(&words, 80, 16), 0x0102);
    }

    #[test]
    fn a_range_leaves_out_the_bits_around_it() {
        assert!(ones_within(&[u64::MAX, 0b1101], 62..67).eq([62, 63, 64, 66]));
        assert!(ones_within(&[u64::MAX], 5..5).eq([0; 0]));
    }

    #[test]
    fn ones_cross_empty_words() {
        let found = ones([1 << 63, 0, 0b101]);
        assert_eq!(found.size_hint(), (3, Some(3)));
        assert!(found.eq([63, 128, 130]));
    }
}
