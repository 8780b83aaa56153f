//! A checked registry, as flat tables whose rows refer to each other by position.
//!
//! Generated code holds the tables in a static. The checker and the command
//! line own them. The engine reads both in the same way.

mod encoding;
mod heap;
mod names;
mod schema;

use alloc::borrow::Cow;
use alloc::vec;
use core::marker::PhantomData;

pub use encoding::Encode;
pub use heap::Heap;
pub use names::{Found, Lookup, Spelling};
pub use schema::*;

/// A hash of this crate's source, from `build.rs`. Generated code with another fails to build.
pub const LAYOUT_VERSION: u64 = match u64::from_str_radix(env!("ATTRIUM_STAMP"), 10) {
    Ok(stamp) => stamp,
    Err(_) => panic!("the stamp is a number"),
};

#[derive(Clone)]
pub struct Tables {
    /// Every string that a [`Str`] points into.
    pub text: Cow<'static, str>,
    /// Every row. The cells of [`root`] come first.
    pub data: Cow<'static, [u8]>,
    /// The lists that the definitions give.
    pub constants: Cow<'static, [Heap]>,
}

impl Default for Tables {
    fn default() -> Self {
        Self { text: Cow::default(), data: vec![0; root::SIZE].into(), constants: Cow::default() }
    }
}

impl Tables {
    #[inline]
    pub fn get<T: Encode>(&self, at: At<T>) -> T {
        T::read(&self.data[at.offset as usize..][..T::SIZE])
    }

    #[inline(always)]
    pub fn item<T: Encode>(&self, list: List<T>, index: impl Into<usize>) -> T {
        T::read(&self.bytes(list)[index.into() * T::SIZE..][..T::SIZE])
    }

    /// A row of one of the lists in [`root`].
    #[inline(always)]
    pub fn row<T: Encode>(&self, list: At<List<T>>, index: impl Into<usize>) -> T {
        self.item(self.get(list), index)
    }

    #[inline]
    pub fn iter<T: Encode>(
        &self,
        list: List<T>,
    ) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone + use<'_, T> {
        self.bytes(list).chunks_exact(T::SIZE).map(T::read)
    }

    #[inline]
    fn bytes<T: Encode>(&self, list: List<T>) -> &[u8] {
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
        let (mut low, mut high) = (0, list.len());
        while low < high {
            let middle = low.midpoint(high);
            let row = self.item(list, middle);
            match key_of(row).cmp(&key) {
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Equal => return Some(row),
                core::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    #[inline]
    pub fn str(&self, text: Str) -> &str {
        &self.text[text.start as usize..][..text.len as usize]
    }

    pub fn set<T: Encode>(&mut self, at: At<T>, value: T) {
        let bytes = &mut self.data.to_mut()[at.offset as usize..][..T::SIZE];
        bytes.fill(0);
        value.write(bytes);
    }

    /// Makes room for `len` rows, which are zero until [`fill`](Self::fill) or `set` writes them.
    pub fn reserve<T: Encode>(&mut self, len: usize) -> List<T> {
        let start = self.data.len();
        self.data.to_mut().extend_from_slice(&vec![0; len * T::SIZE]);
        List { first: At::new(start), len: len as u32 }
    }

    pub fn fill<T: Encode>(&mut self, list: List<T>, items: &[T]) {
        let bytes = &mut self.data.to_mut()[list.first.offset as usize..][..list.len() * T::SIZE];
        for (item, bytes) in items.iter().zip(bytes.chunks_exact_mut(T::SIZE)) {
            item.write(bytes);
        }
    }

    pub fn push<T: Encode>(&mut self, value: T) -> At<T> {
        self.push_list(&[value]).first
    }

    pub fn push_list<T: Encode>(&mut self, items: &[T]) -> List<T> {
        let list = self.reserve(items.len());
        self.fill(list, items);
        list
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

    pub fn offset(self) -> u32 {
        self.first.offset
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
        let code = tables.push_list(&[Op::Int(i128::MIN), Op::Text(name), Op::Column(7, 300)]);
        assert!(matches!(tables.item(code, 0_u8), Op::Int(i128::MIN)));
        assert!(matches!(tables.item(code, 1_u8), Op::Text(text) if tables.str(text) == "größe"));
        assert!(matches!(tables.item(code, 2_u8), Op::Column(7, 300)));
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
