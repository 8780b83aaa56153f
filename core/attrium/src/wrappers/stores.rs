//! Each scope's `Attrs`, and `Config`.

/// The methods that a store and `Config` share. `$store` is the type of the store that a key names.
#[doc(hidden)]
#[macro_export]
macro_rules! __access {
    ([$($scope:ident)?] $store:ty, $preset:ident) => {
        /// The values of `target`, with none set.
        #[must_use]
        pub fn for_target(target: Target) -> Self {
            Self::__fresh(::core::option::Option::Some(target as u16))
        }

        /// An attribute's value. Strings and lists are borrowed.
        #[inline]
        #[must_use]
        pub fn get<$($scope: __private::Generated,)? __T: __private::Read>(
            &self,
            key: $crate::Key<$store, __T>,
        ) -> __T::Ref<'_>
        $(where Self: __private::HasStore<$scope>)?
        {
            __call::key::get(self, key)
        }

        /// Gives an attribute a value, and marks it as set. A `Set` is stored exactly as it is
        /// given, and an array of members enables each.
        ///
        /// # Errors
        ///
        /// The value is outside the attribute's limits, a set lacks a member that another implies,
        /// or a formula would fail. Nothing changes.
        #[inline]
        pub fn set<$($scope: __private::Generated,)? __T: __private::Stored>(
            &mut self,
            key: $crate::Key<$store, __T>,
            value: impl $crate::Assign<__T>,
        ) -> __Result<()>
        $(where Self: __private::HasStore<$scope>)?
        {
            __call::key::set(self, key, value.convert())
        }

        /// Gives an attribute a computed default: no effect if it is set, and it stays unset.
        ///
        /// # Errors
        ///
        /// The value is outside the attribute's limits, a set lacks a member that another implies,
        /// or a formula would fail. Nothing changes.
        #[inline]
        pub fn set_default<$($scope: __private::Generated,)? __T: __private::Stored>(
            &mut self,
            key: $crate::Key<$store, __T>,
            value: impl $crate::Assign<__T>,
        ) -> __Result<()>
        $(where Self: __private::HasStore<$scope>)?
        {
            __call::key::set_default(self, key, value.convert())
        }

        /// Whether an attribute was given explicitly, and not by a default or the target.
        #[inline]
        #[must_use]
        pub fn is_set<$($scope: __private::Generated,)? __T>(&self, key: $crate::Key<$store, __T>) -> bool
        $(where Self: __private::HasStore<$scope>)?
        {
            __call::key::is_set(self, key)
        }

        /// Gives an attribute the target's value again, or its formula, and marks it as not set.
        ///
        /// # Errors
        ///
        /// A formula would fail. Nothing changes.
        #[inline]
        pub fn unset<$($scope: __private::Generated,)? __T>(
            &mut self,
            key: $crate::Key<$store, __T>,
        ) -> __Result<()>
        $(where Self: __private::HasStore<$scope>)?
        {
            __call::key::unset(self, key)
        }

        /// Sets those values of a preset, and first of its ancestors, whose attributes it has.
        ///
        /// # Errors
        ///
        /// A formula would fail. Nothing changes.
        #[inline]
        pub fn apply_preset(&mut self, preset: $preset) -> __Result<()> {
            __call::stores::apply_preset(self, __private::Enum::index(preset))
        }

        /// Applies text such as `SimdSize=16, NoBarrier, +fp64`, and gives its warnings.
        ///
        /// # Errors
        ///
        /// Each item that is malformed, unknown or outside its limits, or each formula that would
        /// fail. Nothing changes.
        pub fn apply(&mut self, text: &str) -> __Result<__private::Vec<$crate::Warning>> {
            __call::stores::apply(self, text)
        }

        /// Sets one attribute from the text of its whole value, in which a comma separates no items.
        /// Only a string can be empty.
        ///
        /// # Errors
        ///
        /// The name is unknown, the value is malformed or outside its limits, or a formula would
        /// fail. Nothing changes.
        #[inline]
        pub fn set_text(&mut self, name: &str, value: &str) -> __Result<__private::Vec<$crate::Warning>> {
            __call::typed::set_text(self, name, value)
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __store {
    ($scope:ident number $number:literal within [$($outer:ident)*] presets $preset:ident) => {
        const _: () = {
            use ::core::{fmt as __fmt, iter::Iterator as __Iterator, option::Option as __Option};
            use $crate::__private::{self, call as __call};
            type __Result<__T> = ::core::result::Result<__T, $crate::Error>;

            #[doc(hidden)]
            impl __private::Generated for $scope::Attrs {
                type Attr = Attr;
                type TargetEnum = Target;
                const SCOPE: __Option<u8> = __Option::Some($number);

                fn for_target_index(target: __Option<u16>) -> Self {
                    Self::__fresh(target)
                }

                fn target_index(&self) -> __Option<u16> {
                    self.0.view(&__TABLES).target()
                }

                fn own_fingerprint(&self) -> u128 {
                    self.fingerprint()
                }
            }

            #[doc(hidden)]
            impl __private::HasStore<Self> for $scope::Attrs {
                #[inline]
                fn scope(&self) -> &Self {
                    self
                }

                #[inline]
                fn scope_mut(&mut self) -> &mut Self {
                    self
                }
            }

            #[doc(hidden)]
            impl __private::Stores for $scope::Attrs {
                #[inline]
                fn tables(&self) -> &__private::Tables {
                    &__TABLES
                }

                #[inline]
                fn views(&self) -> impl ::core::convert::AsRef<[__private::StoreRef<'_>]> {
                    [self.0.view(&__TABLES)]
                }

                #[inline]
                fn views_mut(&mut self) -> impl ::core::convert::AsMut<[__private::StoreMut<'_>]> {
                    [self.0.view_mut(&__TABLES)]
                }
            }

            impl $scope::Attrs {
                fn __fresh(target: __Option<u16>) -> Self {
                    Self(__private::Packed::fresh(&__TABLES, target))
                }

                $crate::__access!([] Self, $preset);

                /// The target that it was made for, unless that came from a file.
                #[must_use]
                pub fn target(&self) -> __Option<Target> {
                    self.0.view(&__TABLES).target().and_then(__call::enums::from_index)
                }

                /// An attribute's value, if this scope has the attribute.
                #[must_use]
                pub fn value(&self, attr: Attr) -> __Option<$crate::Value> {
                    self.0.view(&__TABLES).value_of(attr as u16)
                }

                /// As `set`, for an attribute that is known only at run time.
                ///
                /// # Errors
                ///
                /// This scope lacks the attribute, or the value is outside its type or limits.
                pub fn set_value(&mut self, attr: Attr, value: &$crate::Value) -> __Result<()> {
                    $crate::Store::set_value(self, attr, value)
                }

                /// Each attribute of the scope and its value, in declaration order.
                pub fn iter(&self) -> impl __Iterator<Item = (Attr, $crate::Value)> + '_ {
                    __call::typed::values(self)
                }

                /// As `iter`, for the attributes that are set.
                pub fn iter_set(&self) -> impl __Iterator<Item = (Attr, $crate::Value)> + '_ {
                    __call::typed::set_values(self)
                }

                /// Checks this scope's sets and rules, given the stores that it is within.
                ///
                /// # Errors
                ///
                /// A store is stale or is for another target; or each invalid set and broken rule.
                pub fn validate(&self $(, $outer: &$outer::Attrs)*) -> __Result<()> {
                    __call::validate::store(&[self.0.view(&__TABLES) $(, $outer.0.view(&__TABLES))*])
                }

                /// Each rule of level `warn` that it breaks, given the stores that it is within.
                #[must_use]
                pub fn warnings(&self $(, $outer: &$outer::Attrs)*) -> __private::Vec<$crate::Warning> {
                    let chain = [self.0.view(&__TABLES) $(, $outer.0.view(&__TABLES))*];
                    __call::validate::warnings(chain[0], &chain)
                }

                /// Copies the values that its formulas read from the stores that it is within.
                ///
                /// # Errors
                ///
                /// One of those is itself stale or is for another target, or a formula would fail.
                /// Nothing changes.
                pub fn adopt(&mut self $(, $outer: &$outer::Attrs)*) -> __Result<()> {
                    __call::stores::adopt(self, &[$($outer.0.view(&__TABLES)),*])
                }

                /// Takes in an inlined callee's values, by each attribute's `merge` policy.
                ///
                /// # Errors
                ///
                /// Each attribute whose policy refuses, or each formula that would fail. Nothing changes.
                pub fn merge(&mut self, callee: &Self) -> __Result<()> {
                    __call::merge::merge_static(self, callee)
                }

                /// A hash of the target and the tracked attributes, for cache keys. It is the
                /// same on every platform, in every release and for any order of declaration.
                #[must_use]
                pub fn fingerprint(&self) -> u128 {
                    __call::fingerprint::store(self.0.view(&__TABLES))
                }
            }

            impl ::core::default::Default for $scope::Attrs {
                fn default() -> Self {
                    Self::__fresh(__Option::None)
                }
            }

            /// Writes the attributes that are set, in the syntax that `apply` reads.
            impl __fmt::Display for $scope::Attrs {
                fn fmt(&self, f: &mut __fmt::Formatter<'_>) -> __fmt::Result {
                    f.pad(&$crate::Store::to_text(self).map_err(|_| __fmt::Error)?)
                }
            }

            impl __fmt::Debug for $scope::Attrs {
                fn fmt(&self, f: &mut __fmt::Formatter<'_>) -> __fmt::Result {
                    __fmt::Debug::fmt(&self.0.view(&__TABLES), f)
                }
            }

            $crate::__serial!(store $scope::Attrs);
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __config {
    ([$($scope:ident)*] presets $preset:ident) => {
        const _: () = {
            use ::core::option::Option as __Option;
            use $crate::__private::{self, call as __call};
            type __Result<__T> = ::core::result::Result<__T, $crate::Error>;

            #[doc(hidden)]
            impl __private::Stores for Config {
                #[inline]
                fn tables(&self) -> &__private::Tables {
                    &__TABLES
                }

                #[inline]
                fn views(&self) -> impl ::core::convert::AsRef<[__private::StoreRef<'_>]> {
                    [$(self.__stores.$scope.0.view(&__TABLES)),*]
                }

                #[inline]
                fn views_mut(&mut self) -> impl ::core::convert::AsMut<[__private::StoreMut<'_>]> {
                    [$(self.__stores.$scope.0.view_mut(&__TABLES)),*]
                }
            }

            #[doc(hidden)]
            impl __private::ConfigStores for Config {
                fn target_id(&self) -> __Option<u16> {
                    self.__target
                }

                fn target_id_mut(&mut self) -> &mut __Option<u16> {
                    &mut self.__target
                }
            }

            #[doc(hidden)]
            impl __private::RegistryConfig for Config {}

            #[doc(hidden)]
            impl __private::Generated for Config {
                type Attr = Attr;
                type TargetEnum = Target;
                const SCOPE: __Option<u8> = __Option::None;

                fn for_target_index(target: __Option<u16>) -> Self {
                    Self::__fresh(target)
                }

                fn target_index(&self) -> __Option<u16> {
                    self.__target
                }

                fn own_fingerprint(&self) -> u128 {
                    self.fingerprint()
                }
            }

            $(#[doc(hidden)]
            impl __private::HasStore<$scope::Attrs> for Config {
                #[inline]
                fn scope(&self) -> &$scope::Attrs {
                    &self.__stores.$scope
                }

                #[inline]
                fn scope_mut(&mut self) -> &mut $scope::Attrs {
                    &mut self.__stores.$scope
                }
            }

            #[doc(hidden)]
            impl __private::Editable<Config> for $scope::Attrs {
                fn lend(config: &Config) -> Self {
                    ::core::clone::Clone::clone(&config.__stores.$scope)
                }

                fn give_back(self, config: &mut Config) -> __Result<()> {
                    __call::edit::replace_store(config, self)
                }
            })*

            /// Lets each store be read as a field. Writing to one would leave the others stale.
            impl ::core::ops::Deref for Config {
                type Target = __Stores;

                #[inline]
                fn deref(&self) -> &__Stores {
                    &self.__stores
                }
            }

            impl Config {
                fn __fresh(target: __Option<u16>) -> Self {
                    let __stores = __Stores { $($scope: $scope::Attrs::__fresh(target),)* };
                    Self { __stores, __target: target }
                }

                $crate::__access!([__S] __S, $preset);
                $crate::__flags!();

                /// Lends one of its stores, or a view, to `body`, and then writes what that changed.
                /// The type of the closure's argument says which.
                ///
                /// # Errors
                ///
                /// `body` fails or leaves a store of another target, a view's new value is refused,
                /// or a formula would fail. Nothing changes.
                pub fn edit<__E: __private::Editable<Self>, __T>(
                    &mut self,
                    body: impl ::core::ops::FnOnce(&mut __E) -> __Result<__T>,
                ) -> __Result<__T> {
                    __call::edit::edit(self, body)
                }

                /// Each rule of level `warn` that it breaks.
                #[must_use]
                pub fn warnings(&self) -> __private::Vec<$crate::Warning> {
                    let stores = __private::Stores::views(self);
                    __call::validate::all_warnings(::core::convert::AsRef::as_ref(&stores))
                }

                /// The target that it was made for, unless that came from a file.
                #[must_use]
                pub fn target(&self) -> __Option<Target> {
                    self.__target.and_then(__call::enums::from_index)
                }

                /// Checks the sets and rules of every scope.
                ///
                /// # Errors
                ///
                /// Each invalid set and each broken rule.
                pub fn validate(&self) -> __Result<()> {
                    __call::stores::validate(self)
                }

                /// A hash of the target, the scopes' names and their tracked attributes, for cache
                /// keys. It is the same on every platform, in every release and for any order of
                /// declaration.
                #[must_use]
                pub fn fingerprint(&self) -> u128 {
                    __call::stores::fingerprint(self)
                }
            }

            impl ::core::default::Default for Config {
                fn default() -> Self {
                    Self::__fresh(__Option::None)
                }
            }

            impl ::core::fmt::Debug for Config {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_struct("Config")$(.field(::core::stringify!($scope), &self.__stores.$scope))*.finish()
                }
            }

            $crate::__serial!(config Config);
        };
    };
}

/// `==` and `Hash` for a store of columns, which go by what it holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __column_store {
    ($scope:ident) => {
        impl ::core::cmp::PartialEq for $scope::Attrs {
            fn eq(&self, other: &Self) -> bool {
                self.0.view(&__TABLES) == other.0.view(&__TABLES)
            }
        }

        impl ::core::cmp::Eq for $scope::Attrs {}

        impl ::core::hash::Hash for $scope::Attrs {
            fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                ::core::hash::Hash::hash(&self.0.view(&__TABLES), state);
            }
        }
    };
}
