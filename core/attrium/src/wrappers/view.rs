//! A view's methods, for `derive(View)` and for a scope's plain struct alike.

/// `$config` is what it shows. It is read from a `$source` and written to a `$sink`, which for a
/// store may be any holder of that store.
#[doc(hidden)]
#[macro_export]
macro_rules! __view {
    (
        impl [$($generics:tt)*] $view:ty [$($bounds:tt)*] over $config:ty,
        from [$($source_generics:tt)*] $source:ty, to $sink:ty;
        fields {
            $($(#[$allowed:meta])* $constant:ident $member:tt: $kind:ident<$type:ty> = $binding:expr;)*
        }
        skipped { $($skipped:tt = $default:expr;)* }
        $(check $check:block)?
    ) => {
        const _: () = {
            use $crate::__private::{self, call::view as __view};

            type __Over = __private::Checked<$config, { __view::is_viewable::<$config>() }>;
            type __Attr = <__Over as __private::Generated>::Attr;

            #[doc(hidden)]
            impl $($generics)* __view::View for $view $($bounds)* {
                type Over = __Over;
                const SHOWN: &'static [__view::Shown] = &[$(<$view>::$constant.shown),*];

                #[inline]
                fn read(__over: &__Over) -> Self {
                    $(const $check;)?
                    Self {
                        $($member: <$view>::$constant.read(__over),)*
                        $($skipped: $default,)*
                    }
                }

                #[cfg_attr(debug_assertions, inline)]
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn visit(&self, __pass: __view::Pass, __writing: &mut __view::Writing<'_, __Over>) {
                    $(<$view>::$constant.visit(__pass, __writing, ::core::stringify!($member), &self.$member);)*
                }
            }

            #[automatically_derived]
            impl $($source_generics)* ::core::convert::From<&$source> for $view $($bounds)* {
                #[inline]
                fn from(source: &$source) -> Self {
                    __view::read::<__Over, _, _>(source)
                }
            }

            impl $($generics)* $view $($bounds)* {
                $($(#[$allowed])* const $constant: __view::$kind<__Over, $type> = $binding;)*

                const __ATTRIUM_READS: &'static __view::Reads<__Attr, { <__Attr as __private::AttrEnum>::COUNT }> =
                    &__view::Reads::new(<Self as __view::View>::SHOWN);

                /// The attributes that it reads, each once.
                pub const READS: &'static [__Attr] = <$view>::__ATTRIUM_READS.as_slice();

                /// Writes, in order, the fields that differ from `config`.
                ///
                /// # Errors
                ///
                /// A field is outside its attribute's limits or would not read back as it is
                /// written, or a formula would fail. Nothing changes.
                #[inline]
                pub fn write_to(&self, config: &mut $sink) -> ::core::result::Result<(), $crate::Error> {
                    __view::write::<__Over, _, _>(self, config, __view::Checked::All)
                }
            }
        };
    };
}

/// A scope's plain struct as a view, with its `Default` and its serde form.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_struct {
    ($struct:ident in $scope:ident { $($constant:ident $field:ident: $type:ty = $key:ident,)* }) => {
        $crate::__view! {
            impl [] $struct [] over $scope::Attrs,
            from [<__H: $crate::Holds<$scope::Attrs>>] __H, to impl $crate::Holds<$scope::Attrs>;
            fields {
                $($constant $field: Binding<$type> = $crate::__private::call::view::bind(&$scope::$key);)*
            }
            skipped {}
        }

        /// The values with no target.
        impl ::core::default::Default for $struct {
            #[inline]
            fn default() -> Self {
                $crate::__private::call::view::read(&<$scope::Attrs as ::core::default::Default>::default())
            }
        }

        $crate::__flat_serial!($struct in $scope { $($field $key)* });
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __flat_serial {
    ($($ignored:tt)*) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __flat_serial {
    ($struct:ident in $scope:ident { $($field:ident $key:ident)* }) => {
        $crate::__serial!(
            $struct,
            |__plain, to| {
                let store = &mut <$scope::Attrs as ::core::default::Default>::default();
                $($crate::__private::call::view::overwrite(store, $scope::$key, &__plain.$field);)*
                __serial::write_flat(store, to)
            },
            |from| {
                let store = <$scope::Attrs as ::core::default::Default>::default();
                __serial::read_flat(store, from).map(|store| $crate::__private::call::view::read(&store))
            }
        );
    };
}
