//! Each scope's `Attrs`, and `Config`.

/// The methods that a store and `Config` share. `$store` is the type of the store that a key names.
#[doc(hidden)]
#[macro_export]
macro_rules! __access {
    ([$($scope:ident)?] $store:ty) => {
        /// The values of `target`, with none set.
        #[must_use]
        pub fn for_target(target: Target) -> Self {
            Self::fresh(::core::option::Option::Some(target as u16))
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

        /// Gives an attribute a value, and marks it as set. Each member of a set is enabled.
        ///
        /// # Errors
        ///
        /// The value is outside the attribute's limits. Nothing changes.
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
        /// The value is outside the attribute's limits. Nothing changes.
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
        pub fn unset<$($scope: __private::Generated,)? __T>(&mut self, key: $crate::Key<$store, __T>)
        $(where Self: __private::HasStore<$scope>)?
        {
            __call::key::unset(self, key);
        }

        /// Applies text such as `SimdSize=16, NoBarrier, +fp64`, and gives its warnings.
        ///
        /// # Errors
        ///
        /// Each item that is malformed, unknown or outside its limits. Nothing changes.
        pub fn apply(&mut self, text: &str) -> __Result<__private::Vec<$crate::Warning>> {
            __call::typed::apply(self, text)
        }

        /// Sets one attribute from text, read as an environment variable's is: a comma
        /// separates no items, and empty text changes nothing unless the attribute is a string.
        ///
        /// # Errors
        ///
        /// The name is unknown, or the value is malformed or outside its limits. Nothing changes.
        #[inline]
        pub fn set_text(&mut self, name: &str, value: &str) -> __Result<__private::Vec<$crate::Warning>> {
            __call::typed::set_text(self, name, value)
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __store {
    ($scope:ident within [$($outer:ident)*]) => {
        const _: () = {
            use ::core::{fmt as __fmt, iter::Iterator as __Iterator, option::Option as __Option};
            use $crate::__private::{self, call as __call};
            type __Result<__T> = ::core::result::Result<__T, $crate::Error>;

            #[doc(hidden)]
            impl __private::Generated for $scope::Attrs {
                type Attr = Attr;
                type TargetEnum = Target;

                fn for_target_index(target: __Option<u16>) -> Self {
                    Self::fresh(target)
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
                fn fresh(target: __Option<u16>) -> Self {
                    Self(__private::Packed::fresh(&__TABLES, target))
                }

                $crate::__access!([] Self);

                /// The target that it was made for.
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
                    __call::typed::values(self, false)
                }

                /// As `iter`, for the attributes that are set.
                pub fn iter_set(&self) -> impl __Iterator<Item = (Attr, $crate::Value)> + '_ {
                    __call::typed::values(self, true)
                }

                /// Checks this scope's sets and rules, given the stores that it is within.
                ///
                /// # Errors
                ///
                /// Each invalid set and each broken rule.
                pub fn validate(&self $(, $outer: &$outer::Attrs)*) -> __Result<()> {
                    __call::validate::store(&[self.0.view(&__TABLES) $(, $outer.0.view(&__TABLES))*])
                }

                /// Takes in an inlined callee's values, by each attribute's `merge` policy.
                ///
                /// # Errors
                ///
                /// Each attribute whose policy refuses. Nothing changes.
                pub fn merge(&mut self, callee: &Self) -> __Result<()> {
                    __call::merge::merge(self, callee)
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
                    Self::fresh(__Option::None)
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
    ($($scope:ident)*) => {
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
                    [$(self.$scope.0.view(&__TABLES)),*]
                }

                #[inline]
                fn views_mut(&mut self) -> impl ::core::convert::AsMut<[__private::StoreMut<'_>]> {
                    [$(self.$scope.0.view_mut(&__TABLES)),*]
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

                fn for_target_index(target: __Option<u16>) -> Self {
                    Self::fresh(target)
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
                    &self.$scope
                }

                #[inline]
                fn scope_mut(&mut self) -> &mut $scope::Attrs {
                    &mut self.$scope
                }
            })*

            impl Config {
                fn fresh(target: __Option<u16>) -> Self {
                    Self { $($scope: $scope::Attrs::fresh(target),)* __target: target }
                }

                $crate::__access!([__S] __S);

                /// The target that it was made for.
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
                    Self::fresh(__Option::None)
                }
            }

            impl ::core::fmt::Debug for Config {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_struct("Config")$(.field(::core::stringify!($scope), &self.$scope))*.finish()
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
