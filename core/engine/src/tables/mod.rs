//! A checked registry, as flat tables whose rows refer to each other by position.
//!
//! All rows are in one run of bytes, because rustc reads a byte string far faster than it checks an
//! array of structs. The cells of [`root`] are at the start of it, and every other row is reached
//! from one of them. Generated code holds the tables in a static, while the checker and the command
//! build theirs at run time. The engine reads both in the same way.

mod access;
mod encoding;
mod flags;
mod heap;
mod names;
mod schema;

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec;
use core::marker::PhantomData;
use core::ops::Range;

use crate::expression::Code;
use crate::target_file::TargetFiles;
pub use encoding::Encode;
pub use flags::*;
pub use heap::Heap;
pub use names::{Found, Lookup, Spelling};
pub use schema::*;

/// Generated code holds bytes that only an engine of this version can read, and asserts that the two
/// match. A test fails if the form of the tables changes while the version doesn't.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Whether this engine can read the tables that `version` wrote.
pub const fn is_version(version: &str) -> bool {
    let (mut ours, mut theirs) = (VERSION.as_bytes(), version.as_bytes());
    while let ([a, our_rest @ ..], [b, their_rest @ ..]) = (ours, theirs)
        && *a == *b
    {
        (ours, theirs) = (our_rest, their_rest);
    }
    ours.is_empty() && theirs.is_empty()
}

pub struct Tables {
    /// Every string that a [`Str`] points into.
    pub text: Cow<'static, str>,
    /// Every row. The cells of [`root`] come first.
    pub data: Cow<'static, [u8]>,
    /// A [`Str`] for each string that the definitions give. A string's slot holds a position here.
    pub strings: Cow<'static, [u8]>,
    /// The lists that the definitions give. A list's slot holds a position here.
    pub lists: Cow<'static, [Heap]>,
    /// The value of each [`Constant`], as a slot would hold it at the start of a word.
    pub constant_words: Cow<'static, [u64]>,
    /// What evaluates each [`Expression`].
    pub code: Code,
    /// Gives the targets that were loaded from files, in a program that can load any. It is a
    /// function so that the tables stay a constant.
    pub target_files: Option<fn() -> &'static dyn TargetFiles>,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            text: Cow::default(),
            data: vec![0; root::SIZE].into(),
            strings: Cow::default(),
            lists: Cow::default(),
            constant_words: Cow::default(),
            code: Code::Compiled { first: 0, functions: &[], batches: &[], masks: &[] },
            target_files: None,
        }
    }
}

impl Tables {
    #[inline(always)]
    pub fn get<T: Encode>(&self, at: At<T>) -> T {
        T::read(&self.data[at.offset as usize..at.offset as usize + T::SIZE])
    }

    #[inline(always)]
    pub fn item<T: Encode>(&self, list: List<T>, index: impl Into<usize>) -> T {
        self.rows(list).get(index.into())
    }

    #[inline(always)]
    pub fn rows<T: Encode>(&self, list: List<T>) -> Rows<'_, T> {
        Rows { bytes: self.bytes(list), row: PhantomData }
    }

    /// A row of one of the lists in [`root`].
    #[inline(always)]
    pub fn row<T: Encode>(&self, list: At<List<T>>, index: impl Into<usize>) -> T {
        self.item(self.get(list), index)
    }

    #[inline(always)]
    pub fn iter<T: Encode>(
        &self,
        list: List<T>,
    ) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone + use<'_, T> {
        self.bytes(list).chunks_exact(T::SIZE).map(T::read)
    }

    #[inline(always)]
    pub(crate) fn bytes<T: Encode>(&self, list: List<T>) -> &[u8] {
        let start = list.first.offset as usize;
        &self.data[start..start + list.len() * T::SIZE]
    }

    /// Finds the row with `key` in a list that is sorted by it.
    pub fn search<T: Encode, K: Ord>(
        &self,
        list: List<T>,
        key: K,
        key_of: impl Fn(T) -> K,
    ) -> Option<T> {
        let at = self.partition_point(list, |row| key_of(row) < key);
        (at < list.len()).then(|| self.item(list, at)).filter(|&row| key_of(row) == key)
    }

    /// The position of the first row that is not `is_before` what is sought.
    pub fn partition_point<T: Encode>(
        &self,
        list: List<T>,
        is_before: impl Fn(T) -> bool,
    ) -> usize {
        let (mut low, mut high) = (0, list.len());
        while low < high {
            let middle = low.midpoint(high);
            if is_before(self.item(list, middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    #[inline]
    pub fn str(&self, text: Str) -> &str {
        &self.text[text.start as usize..text.start as usize + text.len as usize]
    }

    /// The string that a slot with these bits names.
    #[inline]
    pub fn constant_text(&self, bits: u64) -> &str {
        self.str(Str::read(&self.strings[bits as usize * Str::SIZE..]))
    }

    /// The string or list that a slot of type `ty` with these bits names.
    pub fn constant(&self, ty: Type, bits: u64) -> Heap {
        match ty {
            Type::String => Heap::String(String::from(self.constant_text(bits)).into()),
            _ => self.lists[bits as usize].clone(),
        }
    }
}

/// Building tables.
impl Tables {
    /// Adds a string or a list, and gives what a slot holds to name it.
    pub fn push_constant(&mut self, value: &Heap) -> u64 {
        let Heap::String(text) = value else {
            self.lists.to_mut().push(value.clone());
            return self.lists.len() as u64 - 1;
        };
        let mut row = [0; Str::SIZE];
        self.push_str(text).write(&mut row);
        self.strings.to_mut().extend_from_slice(&row);
        (self.strings.len() / Str::SIZE - 1) as u64
    }

    /// Fills in one of the cells of [`root`].
    pub fn set<T: Encode>(&mut self, at: At<T>, value: T) {
        let bytes = &mut self.data.to_mut()[at.offset as usize..][..T::SIZE];
        bytes.fill(0);
        value.write(bytes);
    }

    pub fn push<T: Encode>(&mut self, value: T) -> At<T> {
        self.push_list(&[value]).first
    }

    pub fn push_list<T: Encode>(&mut self, items: &[T]) -> List<T> {
        let start = self.data.len();
        let data = self.data.to_mut();
        data.extend_from_slice(&vec![0; items.len() * T::SIZE]);
        for (item, bytes) in items.iter().zip(data[start..].chunks_exact_mut(T::SIZE)) {
            item.write(bytes);
        }
        List { first: At::new(start), len: items.len() as u32 }
    }

    /// Adds `items`, and makes the cell at `at` point to them.
    pub fn set_list<T: Encode>(&mut self, at: At<List<T>>, items: &[T]) {
        let list = self.push_list(items);
        self.set(at, list);
    }

    pub fn push_str(&mut self, text: &str) -> Str {
        let start = self.text.len() as u32;
        self.text.to_mut().push_str(text);
        Str { start, len: text.len() as u32 }
    }
}

/// The rows that a [`List`] points to.
#[derive(Clone, Copy)]
pub struct Rows<'t, T> {
    bytes: &'t [u8],
    row: PhantomData<T>,
}

impl<T: Encode> Rows<'_, T> {
    #[inline(always)]
    pub fn get(self, index: usize) -> T {
        T::read(&self.bytes[index * T::SIZE..index * T::SIZE + T::SIZE])
    }
}

/// Where a row of type `T` is.
#[derive(Clone, Copy)]
pub struct At<T> {
    offset: u32,
    row: PhantomData<T>,
}

impl<T> At<T> {
    #[inline]
    pub const fn new(offset: usize) -> Self {
        Self { offset: offset as u32, row: PhantomData }
    }

    pub fn offset(self) -> u32 {
        self.offset
    }
}

impl<T> PartialEq for At<T> {
    fn eq(&self, other: &Self) -> bool {
        self.offset == other.offset
    }
}

impl<T> Eq for At<T> {}

impl<T: Encode> Encode for At<T> {
    const SIZE: usize = u32::SIZE;

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self::new(u32::read(bytes) as usize)
    }

    #[inline]
    fn write(self, bytes: &mut [u8]) {
        self.offset.write(bytes);
    }
}

/// Where a run of rows of type `T` is.
#[derive(Clone, Copy)]
pub struct List<T> {
    first: At<T>,
    len: u32,
}

impl<T: Encode> List<T> {
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn at(self, index: usize) -> At<T> {
        debug_assert!(index < self.len());
        At::new(self.first.offset as usize + index * T::SIZE)
    }

    /// The index of one of its rows.
    pub fn position(self, row: At<T>) -> usize {
        (row.offset - self.first.offset) as usize / T::SIZE
    }

    pub fn offset(self) -> u32 {
        self.first.offset
    }

    /// Some of its rows.
    #[inline]
    pub fn slice(self, rows: Range<usize>) -> Self {
        let first = At::new(self.first.offset as usize + rows.start * T::SIZE);
        Self { first, len: rows.len() as u32 }
    }

    /// Row `index` of the list, seen as a matrix with `width` columns.
    #[inline]
    pub fn chunk(self, index: usize, width: usize) -> Self {
        Self {
            first: At::new(self.first.offset as usize + index * width * T::SIZE),
            len: width as u32,
        }
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { first: At::new(0), len: 0 }
    }
}

impl<T: Encode> Encode for List<T> {
    const SIZE: usize = u64::SIZE;

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let both = u64::read(bytes);
        Self { first: At::new(both as u32 as usize), len: (both >> 32) as u32 }
    }

    #[inline]
    fn write(self, bytes: &mut [u8]) {
        (u64::from(self.len) << 32 | u64::from(self.first.offset)).write(bytes);
    }
}

encoding::rows! {
    /// Where a string is in [`Tables::text`].
    #[derive(Default)]
    pub struct Str {
        pub start: u32,
        pub len: u32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_read_back_as_written() {
        let mut tables = Tables::default();
        let name = tables.push_str("größe");
        let rows = tables.push_list(&[DataRow::Field(u64::MAX), DataRow::Field(7)]);
        assert_eq!(tables.str(name), "größe");
        assert!(matches!(tables.item(rows, 0_u8), DataRow::Field(u64::MAX)));
        assert!(matches!(tables.item(rows, 1_u8), DataRow::Field(7)));
    }

    #[test]
    fn only_the_same_version_is_accepted() {
        assert!(is_version(VERSION));
        assert!(!is_version(&VERSION[..3]) && !is_version(&[VERSION, "0"].concat()));
    }

    #[test]
    fn setting_a_cell_to_none_clears_it() {
        let mut tables = Tables::default();
        tables.set(root::IR_GROUP, Some(3));
        tables.set(root::IR_GROUP, None);
        assert_eq!(tables.get(root::IR_GROUP), None);
    }

    #[test]
    fn search_finds_each_row_and_no_other() {
        let mut tables = Tables::default();
        let odd = tables.push_list(&[1_u16, 3, 5, 7, 9]);
        for key in 0..11 {
            let found = tables.search(odd, key, |row| row);
            assert_eq!(found, (key % 2 == 1).then_some(key));
        }
    }
}
