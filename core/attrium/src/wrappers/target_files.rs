//! The table of loaded targets, which a registry has only with the feature `toml`.

#[cfg(feature = "toml")]
#[doc(hidden)]
#[macro_export]
macro_rules! __target_files {
    () => {
        ::core::option::Option::Some(|| {
            static LOADED: $crate::__private::LoadedTargets =
                $crate::__private::LoadedTargets::new();
            &LOADED
        })
    };
}

#[cfg(not(feature = "toml"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __target_files {
    () => {
        ::core::option::Option::None
    };
}
