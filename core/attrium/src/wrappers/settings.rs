//! What makes each store and `Config` a `Settings`, and what `Config` needs to be shown in a view.

#[doc(hidden)]
#[macro_export]
macro_rules! __settings {
    (
        $text:literal in [$strings:literal] $lengths:literal, choices $choices:literal,
        presets $presets:literal, targets $targets:literal;
        $($store:ty: [$attributes:literal] $attribute_ids:literal [$own_presets:literal] $preset_ids:literal;)*
    ) => {
        const _: () = {
            use $crate::__private::{self, call::settings as __settings};

            // Unlike a free constant, this is not evaluated until it is used.
            struct __Names;

            impl __Names {
                const INDEX: __settings::Index = __settings::Index {
                    tables: &__TABLES,
                    strings: &__settings::split::<$strings>($text, $lengths),
                    choices: $choices,
                    presets: $presets,
                    targets: $targets,
                };
            }

            $(#[doc(hidden)]
            impl __settings::Listed for $store {
                const ATTRIBUTES: &'static [$crate::Setting] =
                    &__Names::INDEX.settings::<$attributes>($attribute_ids, false);
                const PRESETS: &'static [$crate::Setting] =
                    &__Names::INDEX.settings::<$own_presets>($preset_ids, true);
                const TARGETS: &'static [&'static str] = __Names::INDEX.targets();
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
