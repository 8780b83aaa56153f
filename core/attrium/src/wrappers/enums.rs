//! Enums, subsets, property groups and `Attr`.

/// What every generated enum has, but for `ALL`.
#[doc(hidden)]
#[macro_export]
macro_rules! __enumeration {
    ($enum:ident, $names:literal $(, $subset:literal)?) => {
        const _: () = {
            use ::core::option::Option as __Option;
            use ::core::{fmt as __fmt, result::Result as __Result};
            use $crate::__private::call::enums as __enums;

            #[doc(hidden)]
            impl<__T> __enums::Members<__T> for $enum {
                const MEMBERS: &'static [Self] = const { $enum::ALL };
            }

            #[doc(hidden)]
            impl $crate::__private::Enum for $enum {
                const TABLES: &'static $crate::__private::Tables = &__TABLES;
                const NAMES: &'static [u8] = $names;
                const SUBSET: __Option<&'static str> = <[&str]>::first(&[$($subset)?]).copied();

                #[inline]
                fn index(self) -> u16 {
                    self as u16
                }
            }

            impl $enum {
                /// Its name, as the definitions write it.
                #[inline]
                #[must_use]
                pub fn name(self) -> &'static str {
                    __enums::name(self)
                }

                /// Its doc, or an empty string.
                #[inline]
                #[must_use]
                pub fn doc(self) -> &'static str {
                    __enums::doc(self)
                }

                /// The one with this name or alias.
                #[inline]
                #[must_use]
                pub fn from_name(name: &str) -> __Option<Self> {
                    __enums::from_name(name)
                }
            }

            impl __fmt::Debug for $enum {
                #[inline]
                fn fmt(&self, f: &mut __fmt::Formatter<'_>) -> __fmt::Result {
                    f.pad(__enums::ident(*self))
                }
            }

            impl __fmt::Display for $enum {
                #[inline]
                fn fmt(&self, f: &mut __fmt::Formatter<'_>) -> __fmt::Result {
                    f.pad(__enums::name(*self))
                }
            }

            impl ::core::str::FromStr for $enum {
                type Err = $crate::Error;

                #[inline]
                fn from_str(name: &str) -> __Result<Self, $crate::Error> {
                    __enums::parse(name)
                }
            }

            $crate::__serial!(enum $enum);
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __codes {
    ($enum:ident) => {
        impl $enum {
            /// Its number in the outside world.
            #[inline]
            #[must_use]
            pub fn code(self) -> i64 {
                $crate::__private::call::enums::code(self)
            }

            /// The one with this code.
            #[inline]
            #[must_use]
            pub fn from_code(code: i64) -> ::core::option::Option<Self> {
                $crate::__private::call::enums::from_code(code)
            }
        }
    };
}

/// Ties a subset to its enum, and to each subset that it lists.
#[doc(hidden)]
#[macro_export]
macro_rules! __subset {
    ($subset:ident of $parent:ident, lists [$($listed:ident)*] $(, columns $scope:ident)?) => {
        $crate::__subset!($subset in $parent);
        $($crate::__subset!($listed in $subset);)*

        $(impl $subset {
            /// Its columns.
            #[inline]
            #[must_use]
            pub fn attrs(self) -> &'static $scope::Attrs {
                <$parent as ::core::convert::From<Self>>::from(self).attrs()
            }
        })?

        #[doc(hidden)]
        impl<__V> $crate::ClassOf<__V> for $subset
        where
            __V: $crate::__private::call::kinded::Kinded<Kind: ::core::convert::Into<$parent>>,
        {
            type Sort = $crate::__private::call::kinded::Subset;

            #[inline]
            fn admits(value: &__V) -> bool {
                let kind: $parent = ::core::convert::Into::into(value.kind());
                $crate::__private::call::enums::from_index::<Self>(kind as u16).is_some()
            }
        }
    };
    ($subset:ident in $wider:ident) => {
        impl ::core::convert::From<$subset> for $wider {
            #[inline]
            fn from(member: $subset) -> Self {
                $crate::__private::call::enums::widen(member as u16)
            }
        }

        impl ::core::convert::TryFrom<$wider> for $subset {
            type Error = $crate::Error;

            #[inline]
            fn try_from(member: $wider) -> ::core::result::Result<Self, $crate::Error> {
                $crate::__private::call::enums::narrow(member as u16)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __group {
    ($group:ident, [$word:ident; $len:literal] = $full:expr, $row:literal) => {
        #[doc(hidden)]
        impl $crate::__private::Group for $group {
            const ROW: &'static [u8] = $row;
            type Bits = [$word; $len];
            const FULL: [$word; $len] = $full;
        }

        impl $group {
            /// The set of exactly these members, without what they imply.
            #[must_use]
            pub const fn set_of(mut members: &[Self]) -> $crate::Set<Self> {
                let width = <$word>::BITS as usize;
                let mut bits = [0; $len];
                while let [member, rest @ ..] = members {
                    bits[*member as usize / width] |= 1 << (*member as usize % width);
                    members = rest;
                }
                $crate::__private::call::set::from_bits(bits)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __attr {
    ($count:literal) => {
        #[doc(hidden)]
        impl $crate::__private::AttrEnum for Attr {
            const COUNT: usize = $count;
        }

        impl Attr {
            /// Its type, as the definitions write it.
            #[must_use]
            pub fn type_name(self) -> $crate::__private::String {
                $crate::__private::call::enums::type_name(self)
            }

            /// The names of the scopes that have it.
            pub fn scopes(self) -> impl ::core::iter::Iterator<Item = &'static str> {
                $crate::__private::call::enums::attribute(self).scope_names()
            }

            /// Its value with no target.
            #[must_use]
            pub fn default_value(self) -> $crate::Value {
                $crate::__private::call::enums::attribute(self).default_value()
            }

            /// What its type, `min` and `max` allow of an integer, or of a list's integers.
            #[must_use]
            pub fn range(self) -> ::core::option::Option<::core::ops::RangeInclusive<i128>> {
                $crate::__private::call::enums::range(self)
            }

            /// The only values, or items of a list, that it takes. Empty if it has no such limit.
            #[must_use]
            pub fn one_of(self) -> $crate::__private::Vec<$crate::Value> {
                $crate::__private::call::enums::attribute(self).one_of()
            }

            /// Its heading in listings.
            #[must_use]
            pub fn group(self) -> ::core::option::Option<&'static str> {
                $crate::__private::call::enums::attribute(self).group()
            }
        }
    };
}

/// `attrs()` of an enum whose `$len` rows of `$words` words are at `$offset` in the tables' data.
#[doc(hidden)]
#[macro_export]
macro_rules! __columns {
    ($enum:ident in $scope:ident, [[u64; $words:literal]; $len:literal] at $offset:literal) => {
        impl $enum {
            /// Its columns.
            #[inline]
            #[must_use]
            pub fn attrs(self) -> &'static $scope::Attrs {
                use $crate::__private::{Packed as __Packed, call as __call};

                static ROWS: [$scope::Attrs; $len] = {
                    let words = __call::typed::column_words::<$words, $len, { 8 * $words * $len }>(
                        &__TABLES, $offset,
                    );
                    let mut rows = [const { $scope::Attrs(__Packed::ZERO) }; $len];
                    let mut at = 0;
                    while at != $len {
                        rows[at].0.words = words[at];
                        at += 1;
                    }
                    rows
                };
                &ROWS[self as usize]
            }
        }
    };
}
