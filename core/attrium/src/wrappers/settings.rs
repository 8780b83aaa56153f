//! What makes each store and `Config` a `Settings`, and what `Config` needs to be shown in a view.

#[doc(hidden)]
#[macro_export]
macro_rules! __settings {
    (
        text [$bytes:literal] $text:literal, lengths [$strings:literal] $lengths:literal,
        targets $targets:literal, choices $choices:literal, names $names:literal;
        $($store:ty: [$attributes:literal] $attribute_ids:literal [$presets:literal] $preset_ids:literal;)*
    ) => {
        const _: () = {
            use $crate::__private::{self, call::settings as __settings};

            static __TEXT: [u8; $bytes] = *$text;

            #[doc(hidden)]
            impl<__T> __settings::Indexed<__T> for Attr {
                const STRINGS: &'static [&'static str] = &__settings::split::<$strings>(&__TEXT, $lengths);
                const TARGETS: usize = $targets;
                const CHOICES: &'static [u8] = $choices;
                const NAME_LIST: &'static str = $names;
            }

            $(#[doc(hidden)]
            impl<__T> __settings::Listed<__T> for $store {
                const ATTRIBUTES: &'static [$crate::Setting] =
                    &__settings::settings::<Attr, $attributes>($attribute_ids, false);
                const PRESETS: &'static [$crate::Setting] =
                    &__settings::settings::<Attr, $presets>($preset_ids, true);
            })*

            /// Writes the attributes that are set, in the syntax that `apply` reads. If one differs
            /// between two scopes, which that can't say, it writes each store under its scope's name.
            impl ::core::fmt::Display for Config {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let stores = __private::Stores::views(self);
                    f.pad(&__settings::display(::core::convert::AsRef::as_ref(&stores)))
                }
            }

            #[doc(hidden)]
            impl __private::call::view::Offers<Self> for Config {
                #[inline]
                fn part(&self) -> &Self {
                    self
                }

                #[inline]
                fn part_mut(&mut self) -> &mut Self {
                    self
                }
            }
        };
    };
}
