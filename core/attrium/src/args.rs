//! The flags that configure a compiler, for clap.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::string::String;
use std::vec::Vec;

use attrium_engine::listing;
use attrium_engine::scope::ScopeSet;
use attrium_runtime::__private::Enum;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::{Configuration, Loader};

/// `--target`, `--config`, `--set`, `--explain`, `--list-attributes` and `--list-targets`, to
/// flatten into a compiler's command line. `C` is the registry's `Config`. Needs the feature `clap`.
///
/// Print the [`listing`](Self::listing) and stop if there is one. Otherwise load the
/// [`loader`](Self::loader), and explain each name in [`explain`](Self::explain). Make your
/// input file an `Option`, or clap will ask for one before it allows a listing.
///
/// ```
/// use clap::Parser;
///
/// attrium::registry!("examples/driver/registry.toml");
///
/// #[derive(Parser)]
/// struct Args {
///     #[command(flatten)]
///     config: attrium::ConfigArgs<Config>,
/// }
///
/// # fn main() -> Result<(), attrium::Error> {
/// let args = Args::parse_from(["dspc", "--target", "audio", "--set", "Unroll=4"]);
/// let config = args.config.loader().load()?.into_config();
/// assert_eq!(config.get(attr::UNROLL), 4);
/// # Ok(())
/// # }
/// ```
pub struct ConfigArgs<C> {
    flags: Flags,
    config: PhantomData<fn() -> C>,
}

#[derive(Clone, Debug, Default)]
struct Flags {
    target: Option<String>,
    files: Vec<PathBuf>,
    texts: Vec<String>,
    explain: Vec<String>,
    list_attributes: bool,
    list_targets: bool,
}

impl<C: Configuration> ConfigArgs<C> {
    /// What `--list-attributes` and `--list-targets` ask for, if either was given.
    pub fn listing(&self) -> Option<String> {
        let tables = C::Attr::TABLES;
        let attributes = self
            .flags
            .list_attributes
            .then(|| listing::attributes(tables, ScopeSet::configuration(tables)));
        let targets = self.flags.list_targets.then(|| listing::targets(tables));
        [attributes, targets]
            .into_iter()
            .flatten()
            .reduce(|first, second| [first, second].join("\n"))
    }

    /// A loader of the target, each `--config` and then each `--set`.
    pub fn loader<'a>(&self) -> Loader<'a, C> {
        self.with_texts(self.with_files())
    }

    /// As [`loader`](Self::loader), with the variables that start with `prefix` before `--set`.
    pub fn loader_with_env<'a>(&self, prefix: &str) -> Loader<'a, C> {
        self.with_texts(self.with_files().env(prefix))
    }

    /// The names that were given to `--explain`, for [`Loaded::explain`](crate::Loaded::explain).
    pub fn explain(&self) -> &[String] {
        &self.flags.explain
    }

    fn with_files<'a>(&self) -> Loader<'a, C> {
        let loader = self.flags.target.iter().fold(Loader::new(), Loader::target);
        self.flags.files.iter().fold(loader, Loader::file)
    }

    fn with_texts<'a>(&self, loader: Loader<'a, C>) -> Loader<'a, C> {
        self.flags.texts.iter().fold(loader, Loader::text)
    }
}

const GROUP: &str = "attrium";

impl<C> Args for ConfigArgs<C> {
    fn group_id() -> Option<clap::Id> {
        Some(GROUP.into())
    }

    fn augment_args(command: Command) -> Command {
        // The prefix keeps an id apart from the names of the user's own fields.
        let flag = |id: &'static str, action, help: &'static str| {
            Arg::new(id)
                .long(id.trim_start_matches("attrium-"))
                .group(GROUP)
                .action(action)
                .help(help)
        };
        command.group(ArgGroup::new(GROUP).multiple(true)).args([
            flag("attrium-target", ArgAction::Set, "Start from this target's values")
                .value_name("NAME"),
            flag("attrium-config", ArgAction::Append, "Apply a TOML file of attributes")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf)),
            flag("attrium-set", ArgAction::Append, "Apply text such as 'Name=16, Flag, +member'")
                .value_name("TEXT")
                .allow_hyphen_values(true),
            flag("attrium-explain", ArgAction::Append, "Show why an attribute has its value")
                .value_name("NAME"),
            flag("attrium-list-attributes", ArgAction::SetTrue, "List the attributes"),
            flag("attrium-list-targets", ArgAction::SetTrue, "List the targets"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<C> FromArgMatches for ConfigArgs<C> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self::default();
        args.update_from_arg_matches(matches).map(|()| args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let strings = |name| matches.get_many::<String>(name).into_iter().flatten().cloned();
        let flags = &mut self.flags;
        flags.target = strings("attrium-target").next().or(flags.target.take());
        flags
            .files
            .extend(matches.get_many::<PathBuf>("attrium-config").into_iter().flatten().cloned());
        flags.texts.extend(strings("attrium-set"));
        flags.explain.extend(strings("attrium-explain"));
        flags.list_attributes |= matches.get_flag("attrium-list-attributes");
        flags.list_targets |= matches.get_flag("attrium-list-targets");
        Ok(())
    }
}

/// As if no flag were given.
impl<C> Default for ConfigArgs<C> {
    fn default() -> Self {
        Self { flags: Flags::default(), config: PhantomData }
    }
}

impl<C> Clone for ConfigArgs<C> {
    fn clone(&self) -> Self {
        Self { flags: self.flags.clone(), config: PhantomData }
    }
}

impl<C> fmt::Debug for ConfigArgs<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ConfigArgs").field(&self.flags).finish()
    }
}
