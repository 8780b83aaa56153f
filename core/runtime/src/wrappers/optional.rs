//! Methods that only a registry with formulas, presets or warning rules has. In any other, a user
//! may have a method of the same name.

#[doc(hidden)]
#[macro_export]
macro_rules! __adopt {
    ($($scope:ident within [$($outer:ident)*])*) => {
        $(impl $scope::Attrs {
            /// Copies the values that its formulas read from the stores that it is within.
            pub fn adopt(&mut self $(, $outer: &$outer::Attrs)*) {
                $(self.0.view_mut(&__TABLES).adopt($outer.0.view(&__TABLES));)*
            }
        })*

        impl Config {
            /// Brings each store up to date with those that it is within. Only a write through a
            /// field needs this.
            pub fn adopt(&mut self) {
                let mut stores = $crate::__private::Stores::views_mut(self);
                $crate::__private::call::stores::adopt(::core::convert::AsMut::as_mut(&mut stores));
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __presets {
    ($($store:ty),*) => {$(
        impl $store {
            /// Sets those values of a preset, and first of its ancestors, whose attributes it has.
            pub fn apply_preset(&mut self, preset: Preset) {
                $crate::__private::call::typed::apply_preset(self, preset as u16);
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __warnings {
    ($($scope:ident within [$($outer:ident)*])*) => {
        $(impl $scope::Attrs {
            /// Each rule of level `warn` that it breaks, given the stores that it is within.
            #[must_use]
            pub fn warnings(&self $(, $outer: &$outer::Attrs)*) -> $crate::__private::Vec<$crate::Warning> {
                let chain = [self.0.view(&__TABLES) $(, $outer.0.view(&__TABLES))*];
                $crate::__private::call::validate::warnings(&chain)
            }
        })*

        impl Config {
            /// Each rule of level `warn` that it breaks.
            #[must_use]
            pub fn warnings(&self) -> $crate::__private::Vec<$crate::Warning> {
                let stores = $crate::__private::Stores::views(self);
                $crate::__private::call::validate::all_warnings(::core::convert::AsRef::as_ref(&stores))
            }
        }
    };
}
