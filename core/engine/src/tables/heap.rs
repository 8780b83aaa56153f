//! The values that don't fit in a store's words.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::IntType;

macro_rules! heap {
    ($($variant:ident $int:ty),*) => {
        /// A string or a list. Generated code holds its lists borrowed, so a store copies none.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Heap {
            String(Cow<'static, str>),
            Strings(Cow<'static, [Cow<'static, str>]>),
            $($variant(Cow<'static, [$int]>),)*
        }

        impl Heap {
            /// A list of `items`, each of which is within `int`.
            pub fn of_ints(int: IntType, items: &[i128]) -> Self {
                match int {
                    $(IntType::$variant => {
                        let mut narrow = Vec::with_capacity(items.len());
                        for &item in items {
                            narrow.push(item as $int);
                        }
                        Self::$variant(narrow.into())
                    })*
                }
            }

            /// Adds the items of another list of the same type.
            pub fn append(&mut self, more: &Self) {
                match (self, more) {
                    (Self::Strings(items), Self::Strings(more)) => {
                        items.to_mut().extend_from_slice(more);
                    }
                    $((Self::$variant(items), Self::$variant(more)) => {
                        items.to_mut().extend_from_slice(more);
                    })*
                    _ => unreachable!("only a list is appended to, with items of its own type"),
                }
            }

            /// The number of items in a list, or of bytes in a string.
            pub fn size(&self) -> usize {
                match self {
                    Self::String(text) => text.len(),
                    Self::Strings(items) => items.len(),
                    $(Self::$variant(items) => items.len(),)*
                }
            }

            /// Whether it is a list of integers with this one among them.
            pub fn has_int(&self, int: i128) -> bool {
                match self {
                    Self::String(_) | Self::Strings(_) => false,
                    $(Self::$variant(items) => items.iter().any(|&item| int == item.into()),)*
                }
            }

            /// The type and the items of a list of integers.
            pub fn ints(&self) -> Option<(IntType, Vec<i128>)> {
                match self {
                    Self::String(_) | Self::Strings(_) => None,
                    $(Self::$variant(items) => {
                        let mut wide = Vec::with_capacity(items.len());
                        for &item in items.iter() {
                            wide.push(item.into());
                        }
                        Some((IntType::$variant, wide))
                    })*
                }
            }
        }
    };
}
heap!(U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16, I32 i32, I64 i64);
