//! The methods of `Config` that read and write command lines.

#[doc(hidden)]
#[macro_export]
macro_rules! __flags {
    () => {
        /// Matches a command line, without the program's name, to the flags, and checks each value.
        ///
        /// # Errors
        ///
        /// Every unknown flag, bad value and unreadable response file, unless a flag asks for help.
        pub fn parse_args(
            arguments: impl ::core::iter::IntoIterator<
                Item = impl ::core::convert::AsRef<__private::Argument>,
            >,
        ) -> __Result<$crate::ParsedArgs<Self>> {
            $crate::ParsedArgs::over(&__TABLES, arguments)
        }

        /// Applies the flags from left to right, as one text.
        ///
        /// # Errors
        ///
        /// A flag selects another target, or a formula would fail. Nothing changes.
        #[inline]
        pub fn apply_args(&mut self, args: &$crate::ParsedArgs<Self>) -> __Result<()> {
            __private::apply_args(self, args)
        }

        /// The valid configuration that a command line's target and flags give.
        ///
        /// # Errors
        ///
        /// Each formula that fails, each invalid set and each broken rule.
        #[inline]
        pub fn from_args(args: &$crate::ParsedArgs<Self>) -> __Result<Self> {
            __private::from_args(args)
        }

        /// A short command line that gives these values again.
        ///
        /// # Errors
        ///
        /// No flag selects the target, or gives some attribute its value.
        #[inline]
        pub fn to_args(&self) -> __Result<__private::Vec<__private::String>> {
            __call::flags::to_args(self)
        }

        /// The visible flags by group, with their docs, choices and defaults.
        #[inline]
        #[must_use]
        pub fn flags_help() -> &'static str {
            __call::flags::help(&__TABLES)
        }

        /// The words that the last of `arguments` could become, sorted, for a shell's completion.
        #[must_use]
        pub fn complete_args(
            arguments: impl ::core::iter::IntoIterator<
                Item = impl ::core::convert::AsRef<__private::Argument>,
            >,
        ) -> __private::Vec<__private::String> {
            __private::complete_args(&__TABLES, arguments)
        }
    };
}
