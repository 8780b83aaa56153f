//! What a typed read takes its value from: a store, or a frozen constant.

use attrium_engine::attribute::AttributeRef;
use attrium_engine::bits;
use attrium_engine::store::StoreRef;
use attrium_engine::tables::{Heap, Type};

/// Each method reads the value at bit `at`, as [`StoreRef`]'s of that name does.
pub trait Source<'a>: Copy {
    fn field(self, at: u32, width: u32) -> u64;
    fn members(self, at: u32, len: usize) -> &'a [u64];
    fn text(self, at: u32) -> &'a str;
    fn list(self, at: u32) -> &'a Heap;
}

impl<'a> Source<'a> for StoreRef<'a> {
    #[inline(always)]
    fn field(self, at: u32, width: u32) -> u64 {
        StoreRef::field(self, at, width)
    }

    #[inline(always)]
    fn members(self, at: u32, len: usize) -> &'a [u64] {
        StoreRef::members(self, at, len)
    }

    #[inline(always)]
    fn text(self, at: u32) -> &'a str {
        StoreRef::text(self, at)
    }

    #[inline(always)]
    fn list(self, at: u32) -> &'a Heap {
        StoreRef::list(self, at)
    }
}

/// The value of a frozen constant. Its key holds this, because the compiler of another crate can't
/// see into the tables, and so couldn't drop the code that the value rules out.
#[derive(Clone, Copy)]
pub enum Constant {
    Words(&'static [u64]),
    Text(&'static str),
    List(&'static Heap),
}

impl Constant {
    pub(super) fn of(attribute: AttributeRef<'static>) -> Option<Self> {
        let (tables, words) = (attribute.tables, attribute.constant_words()?);
        Some(match attribute.row.ty {
            Type::String => Self::Text(tables.constant_text(words[0])),
            ty if ty.is_on_heap() => Self::List(&tables.lists[words[0] as usize]),
            _ => Self::Words(words),
        })
    }
}

impl<'a> Source<'a> for Constant {
    #[inline(always)]
    fn field(self, at: u32, width: u32) -> u64 {
        bits::field(self.members(0, 1), at as usize, width)
    }

    #[inline(always)]
    fn members(self, _: u32, _: usize) -> &'a [u64] {
        let Self::Words(words) = self else { unreachable!("a key has its constant's type") };
        words
    }

    #[inline(always)]
    fn text(self, _: u32) -> &'a str {
        let Self::Text(text) = self else { unreachable!("a key has its constant's type") };
        text
    }

    #[inline(always)]
    fn list(self, _: u32) -> &'a Heap {
        let Self::List(list) = self else { unreachable!("a key has its constant's type") };
        list
    }
}
