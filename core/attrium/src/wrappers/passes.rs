//! `Pass` and `Pipeline`.

#[doc(hidden)]
#[macro_export]
macro_rules! __passes {
    ($group:ty) => {
        const _: () = {
            use ::core::result::Result as __Result;
            use $crate::__private::call::passes as __passes;

            #[doc(hidden)]
            impl $crate::__private::Passes for Pass {
                type Group = $group;
            }

            impl Pass {
                /// What it requires, forbids, removes, adds and may add.
                #[must_use]
                pub fn contract(self) -> $crate::Contract<$group> {
                    __passes::contract(self)
                }

                /// Checks the contract, applies `removes` and `adds`, and calls `body`.
                /// The module is `AsMut` of the set of its properties.
                ///
                /// # Errors
                ///
                /// The module breaks the contract; `body` fails; or it changes a property that
                /// the contract doesn't let it.
                pub fn run<__M, __E>(
                    &self,
                    module: &mut __M,
                    body: impl ::core::ops::FnOnce(&mut __M) -> __Result<(), __E>,
                ) -> __Result<(), __E>
                where
                    __M: __passes::Module<$group> + ?::core::marker::Sized,
                    __E: ::core::convert::From<$crate::Error>,
                {
                    __passes::run(*self, module, body)
                }
            }

            impl Pipeline {
                /// The steps that run under `config`, in order.
                ///
                /// # Errors
                ///
                /// `config` is not valid, or a step's `when` overflows or divides by zero.
                pub fn steps(
                    self,
                    config: &Config,
                ) -> __Result<$crate::__private::Vec<$crate::Step<Pass>>, $crate::Error> {
                    __passes::steps(self as u16, config)
                }
            }
        };
    };
}
