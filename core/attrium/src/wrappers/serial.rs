//! `Serialize` and `Deserialize`, which follow this crate's feature and not the user's.

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serial {
    ($($ignored:tt)*) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __serial {
    (enum $enum:ty) => {
        $crate::__serial!($enum, |member, to| to.serialize_str(member.name()), |from| {
            let name = <$crate::__private::String as __serde::Deserialize>::deserialize(from)?;
            name.parse().map_err(__serde::de::Error::custom)
        });
    };
    (store $store:ty) => {
        $crate::__serial!($store, |store, to| __serial::write_store(store, to), |from| {
            __serial::read_store(<Self as ::core::default::Default>::default(), from)
        });
    };
    (config $config:ty) => {
        $crate::__serial!($config, |config, to| __serial::write_config(config, to), |from| {
            __serial::read_config(<Self as ::core::default::Default>::default(), from)
        });
    };
    ($type:ty, |$value:ident, $to:ident| $write:expr, |$from:ident| $read:expr) => {
        const _: () = {
            use ::core::result::Result as __Result;
            #[allow(unused_imports)]
            use $crate::__private::{call::serial as __serial, serde as __serde};

            impl __serde::Serialize for $type {
                fn serialize<__S: __serde::Serializer>(
                    &self,
                    $to: __S,
                ) -> __Result<__S::Ok, __S::Error> {
                    let $value = self;
                    $write
                }
            }

            impl<'de> __serde::Deserialize<'de> for $type {
                fn deserialize<__D: __serde::Deserializer<'de>>(
                    $from: __D,
                ) -> __Result<Self, __D::Error> {
                    $read
                }
            }
        };
    };
}
