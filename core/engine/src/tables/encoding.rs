//! Fixed-size, little-endian encoding of table rows.
//!
//! rustc reads a byte string far faster than it checks an array of structs,
//! so generated code holds every row in one. An optimised build inlines every
//! `read`, which leaves one load for each field that is used.

/// A value that takes `SIZE` bytes in a table.
pub trait Encode: Copy {
    const SIZE: usize;

    /// Reads a value from the start of `bytes`.
    fn read(bytes: &[u8]) -> Self;

    /// Writes the value at the start of `bytes`, which are zero.
    fn write(self, bytes: &mut [u8]);
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Encode for $int {
            const SIZE: usize = size_of::<Self>();

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(*bytes.first_chunk().expect("a row is whole"))
            }

            #[inline]
            fn write(self, bytes: &mut [u8]) {
                *bytes.first_chunk_mut().expect("a row is whole") = self.to_le_bytes();
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 i64 i128);

impl Encode for bool {
    const SIZE: usize = 1;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    #[inline]
    fn write(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }
}

impl<T: Encode> Encode for Option<T> {
    const SIZE: usize = 1 + T::SIZE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(bytes: &[u8]) -> Self {
        bool::read(bytes).then(|| T::read(&bytes[1..]))
    }

    #[inline]
    fn write(self, bytes: &mut [u8]) {
        if let Some(value) = self {
            true.write(bytes);
            value.write(&mut bytes[1..]);
        }
    }
}

/// Reads the next field of a row.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn take<T: Encode>(bytes: &[u8], at: &mut usize) -> T {
    *at += T::SIZE;
    T::read(&bytes[*at - T::SIZE..])
}

/// Writes the next field of a row.
#[inline]
pub(super) fn put<T: Encode>(bytes: &mut [u8], at: &mut usize, value: T) {
    value.write(&mut bytes[*at..]);
    *at += T::SIZE;
}

/// Declares structs that are encoded field by field.
macro_rules! rows {
    ($($(#[$meta:meta])* pub struct $row:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub struct $row {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::tables::Encode for $row {
            const SIZE: usize = 0 $(+ <$type>::SIZE)*;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(bytes: &[u8]) -> Self {
                let at = &mut 0;
                Self { $($field: $crate::tables::encoding::take(bytes, at),)* }
            }

            #[inline]
            fn write(self, bytes: &mut [u8]) {
                let at = &mut 0;
                $($crate::tables::encoding::put(bytes, at, self.$field);)*
            }
        }
    )*};
}

/// Declares enums that are encoded as a tag and then the variant's fields.
macro_rules! choices {
    ($($(#[$meta:meta])* pub enum $choice:ident {
        $($(#[$variant_meta:meta])* $variant:ident $(($($field:ident: $type:ty),*))?,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub enum $choice {
            $($(#[$variant_meta])* $variant $(($($type),*))?,)*
        }

        const _: () = {
            enum Tag {
                $($variant,)*
            }

            #[allow(unused_variables, reason = "some enums have no fields")]
            impl $crate::tables::Encode for $choice {
                const SIZE: usize = {
                    let mut largest = 0;
                    $(let size = 1 $($(+ <$type>::SIZE)*)?;
                    if size > largest {
                        largest = size;
                    })*
                    largest
                };

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn read(bytes: &[u8]) -> Self {
                    let at = &mut 1;
                    // With no way to fail, a field that nobody looks at costs nothing.
                    match bytes[0].min([$(Tag::$variant),*].len() as u8 - 1) {
                        $(tag if tag == Tag::$variant as u8 => Self::$variant
                            $(($($crate::tables::encoding::take::<$type>(bytes, at)),*))?,)*
                        _ => unreachable!(),
                    }
                }

                #[inline]
                fn write(self, bytes: &mut [u8]) {
                    let at = &mut 1;
                    match self {
                        $(Self::$variant $(($($field),*))? => {
                            bytes[0] = Tag::$variant as u8;
                            $($($crate::tables::encoding::put(bytes, at, $field);)*)?
                        })*
                    }
                }
            }
        };
    )*};
}

pub(super) use {choices, rows};
