//! A command line that has been matched to a registry's flags.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use attrium_engine::flags::{self, CommandLine, Operand};
use attrium_engine::stores;
use attrium_engine::tables::Tables;

use crate::typed::enums;
use crate::{Configuration, Error, Warning};
pub use platform::Argument;
use platform::{OwnedArgument, read_file};

#[cfg(feature = "std")]
mod platform {
    use std::fs::File;
    use std::io::Read;
    use std::string::{String, ToString};
    use std::vec::Vec;

    pub type Argument = std::ffi::OsStr;
    pub(super) type OwnedArgument = std::ffi::OsString;

    pub(super) fn bytes(argument: &Argument) -> &[u8] {
        argument.as_encoded_bytes()
    }

    pub(super) fn read_file(name: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read = |file: File| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes);
        File::open(name).and_then(read).map_err(|error| error.to_string())?;
        Ok(bytes)
    }
}

#[cfg(not(feature = "std"))]
mod platform {
    pub(super) use attrium_engine::flags::no_files as read_file;

    pub type Argument = str;
    pub(super) type OwnedArgument = alloc::string::String;

    pub(super) fn bytes(argument: &Argument) -> &[u8] {
        argument.as_bytes()
    }
}

/// What `Config::parse_args` found on a command line. `C` is the registry's `Config`.
///
/// ```
/// attrium::registry!("examples/driver/registry.toml");
///
/// # fn main() -> Result<(), attrium::Error> {
/// let args = Config::parse_args(["main.c", "--", "-odd.c"])?;
/// assert_eq!(args.operands(), ["main.c", "-odd.c"]);
/// assert!(Config::parse_args(["-unknown"]).is_err());
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct ParsedArgs<C> {
    pub(crate) line: CommandLine,
    operands: Vec<OwnedArgument>,
    config: PhantomData<fn() -> C>,
}

impl<C> ParsedArgs<C> {
    /// For a registry that was read at run time.
    #[doc(hidden)]
    pub fn over(
        tables: &Tables,
        arguments: impl IntoIterator<Item = impl AsRef<Argument>>,
    ) -> Result<Self, Error> {
        let arguments = Vec::from_iter(arguments);
        Self::parse(tables, &Vec::from_iter(arguments.iter().map(AsRef::as_ref)))
    }

    fn parse(tables: &Tables, arguments: &[&Argument]) -> Result<Self, Error> {
        let bytes = Vec::from_iter(arguments.iter().map(|argument| platform::bytes(argument)));
        let mut line = flags::parse(tables, &bytes, &read_file);
        if !line.wants_help {
            Error::unless_empty(core::mem::take(&mut line.faults))?;
        }
        let operands = line.operands.iter().map(|(_, operand)| match operand {
            &Operand::Given(index) => OwnedArgument::from(arguments[index]),
            Operand::FromFile(text) => OwnedArgument::from(text.as_str()),
        });
        Ok(Self { operands: operands.collect(), line, config: PhantomData })
    }

    #[doc(hidden)]
    pub fn command_line(&self) -> &CommandLine {
        &self.line
    }

    /// Whether a flag asks for help. If so, any faults are put off until the line is applied.
    pub fn wants_help(&self) -> bool {
        self.line.wants_help
    }

    /// Each deprecated flag or name that the line uses.
    pub fn warnings(&self) -> &[Warning] {
        &self.line.warnings
    }

    /// The arguments that are no flags, in order. Each is an `OsString`, or without `std` a `String`.
    pub fn operands(&self) -> &[OwnedArgument] {
        &self.operands
    }

    /// The position of each operand among the arguments, once response files are expanded.
    pub fn operand_positions(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.line.operands.iter().map(|&(position, _)| position)
    }

    /// The position and the text of each flag. A space joins a flag's arguments.
    pub fn flags(&self) -> impl ExactSizeIterator<Item = (usize, &str)> + Clone {
        self.line.flags.iter().map(|flag| (flag.position, self.line.text(flag)))
    }
}

impl<C: Configuration> ParsedArgs<C> {
    /// The last target that a flag selects, unless that came from a file.
    pub fn target(&self) -> Option<C::TargetEnum> {
        self.line.target.and_then(|(id, _)| enums::from_index(id))
    }
}

impl<C> fmt::Debug for ParsedArgs<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParsedArgs")
            .field("flags", &Vec::from_iter(self.flags()))
            .field("operands", &self.operands)
            .finish()
    }
}

pub fn apply_args<C: Configuration>(config: &mut C, args: &ParsedArgs<C>) -> Result<(), Error> {
    flags::apply(config, &args.line)
}

pub fn from_args<C: Configuration>(args: &ParsedArgs<C>) -> Result<C, Error> {
    let mut config = C::for_target_index(args.line.target.map(|(id, _)| id));
    apply_args(&mut config, args)?;
    stores::validate(&config).map(|()| config)
}

pub fn complete_args(
    tables: &Tables,
    words: impl IntoIterator<Item = impl AsRef<Argument>>,
) -> Vec<String> {
    let text = |word: &Argument| String::from_utf8_lossy(platform::bytes(word)).into_owned();
    let words = Vec::from_iter(words.into_iter().map(|word| text(word.as_ref())));
    flags::complete(tables, &Vec::from_iter(words.iter().map(String::as_str)))
}
