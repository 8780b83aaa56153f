//! The flags that configure a compiler, for clap.

use std::borrow::ToOwned;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use attrium_engine::listing;
use attrium_engine::scope::ScopeSet;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::typed::enums::Enum;
use crate::{Configuration, Loader};

/// `--target`, `--config`, `--set`, `--explain`, `--list-attributes` and `--list-targets`, to
/// flatten into a compiler's command line. `C` is the registry's `Config`. Needs the feature `clap`.
///
/// Print the [`listing`](Self::listing) and stop if there is one. Otherwise load the
/// [`loader`](Self::loader), and explain each name in [`explain`](Self::explain). Make your
/// input file an `Option`, or clap will ask for one before it allows a listing.
/// `N` is for when you have a `--target` of your own, or two registries: see [`FlagNames`].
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
pub struct ConfigArgs<C, N = PlainFlags> {
    flags: Flags,
    config: PhantomData<fn() -> (C, N)>,
}

/// Renames the flags of a [`ConfigArgs`], so that they can live beside yours or another registry's.
///
/// ```
/// use attrium::{ConfigArgs, FlagNames};
/// use clap::Parser;
///
/// attrium::registry!("examples/driver/registry.toml");
///
/// struct Host;
///
/// impl FlagNames for Host {
///     const PREFIX: &str = "host-";
///     const TARGET: Option<&str> = Some("cpu");
/// }
///
/// #[derive(Parser)]
/// struct Args {
///     #[arg(long)]
///     target: String,
///     #[command(flatten)]
///     host: ConfigArgs<Config, Host>,
/// }
///
/// # fn main() -> Result<(), attrium::Error> {
/// let args = Args::parse_from(["cc", "--target=elf", "--host-cpu=audio", "--host-set=Unroll=4"]);
/// assert_eq!(args.host.loader().load()?.config().get(attr::UNROLL), 4);
/// # Ok(())
/// # }
/// ```
pub trait FlagNames {
    /// What goes between `--` and the name of each flag.
    const PREFIX: &'static str = "";
    /// The name of the flag that selects a target. With `None` there is none, and you call
    /// [`Loader::target_or_file`] yourself.
    const TARGET: Option<&'static str> = Some("target");
}

/// The flags of a [`ConfigArgs`] under their usual names.
#[derive(Clone, Copy, Debug)]
pub enum PlainFlags {}

impl FlagNames for PlainFlags {}

#[derive(Clone, Debug, Default)]
struct Flags {
    target: Option<String>,
    files: Vec<PathBuf>,
    texts: Vec<String>,
    explain: Vec<String>,
    list_attributes: bool,
    list_targets: bool,
}

impl<C: Configuration, N> ConfigArgs<C, N> {
    /// What `--list-attributes` and `--list-targets` ask for, if either was given.
    pub fn listing(&self) -> Option<String> {
        let tables = C::Attr::TABLES;
        let attributes = self
            .flags
            .list_attributes
            .then(|| listing::attributes(tables, ScopeSet::configuration(tables)));
        let presets = listing::presets(tables).filter(|_| self.flags.list_attributes);
        let targets = self.flags.list_targets.then(|| listing::targets(tables));
        [attributes, presets, targets]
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
        let loader = self.flags.target.iter().fold(Loader::new(), Loader::target_or_file);
        self.flags.files.iter().fold(loader, Loader::file)
    }

    fn with_texts<'a>(&self, loader: Loader<'a, C>) -> Loader<'a, C> {
        self.flags.texts.iter().fold(loader, Loader::text)
    }
}

/// The id of a flag. It keeps apart from the user's own fields, and from another registry's flags.
fn id<N: FlagNames>(flag: &str) -> String {
    format!("attrium-{}{flag}", N::PREFIX)
}

fn group<N: FlagNames>() -> clap::Id {
    id::<N>("").trim_end_matches('-').to_owned().into()
}

impl<C, N: FlagNames> Args for ConfigArgs<C, N> {
    fn group_id() -> Option<clap::Id> {
        Some(group::<N>())
    }

    fn augment_args(command: Command) -> Command {
        let flag = |name: &str, action, help: &'static str| {
            Arg::new(id::<N>(name))
                .long([N::PREFIX, name].concat())
                .group(group::<N>())
                .action(action)
                .help(help)
        };
        let target = N::TARGET.map(|name| {
            flag("target", ArgAction::Set, "Start from this target, or from a TOML file of one")
                .long([N::PREFIX, name].concat())
                .value_name("NAME")
        });
        command.group(ArgGroup::new(group::<N>()).multiple(true)).args(target).args([
            flag("config", ArgAction::Append, "Apply a TOML file of attributes")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf)),
            flag("set", ArgAction::Append, "Apply text such as 'Name=16, Flag, +member'")
                .value_name("TEXT")
                .allow_hyphen_values(true),
            flag("explain", ArgAction::Append, "Show why an attribute has its value")
                .value_name("NAME"),
            flag("list-attributes", ArgAction::SetTrue, "List the attributes"),
            flag("list-targets", ArgAction::SetTrue, "List the targets"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<C, N: FlagNames> FromArgMatches for ConfigArgs<C, N> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self::default();
        args.update_from_arg_matches(matches).map(|()| args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let strings =
            |name| matches.get_many::<String>(&id::<N>(name)).into_iter().flatten().cloned();
        let flags = &mut self.flags;
        if N::TARGET.is_some() {
            flags.target = strings("target").next().or(flags.target.take());
        }
        flags
            .files
            .extend(matches.get_many::<PathBuf>(&id::<N>("config")).into_iter().flatten().cloned());
        flags.texts.extend(strings("set"));
        flags.explain.extend(strings("explain"));
        flags.list_attributes |= matches.get_flag(&id::<N>("list-attributes"));
        flags.list_targets |= matches.get_flag(&id::<N>("list-targets"));
        Ok(())
    }
}

/// As if no flag were given.
impl<C, N> Default for ConfigArgs<C, N> {
    fn default() -> Self {
        Self { flags: Flags::default(), config: PhantomData }
    }
}

impl<C, N> Clone for ConfigArgs<C, N> {
    fn clone(&self) -> Self {
        Self { flags: self.flags.clone(), config: PhantomData }
    }
}

impl<C, N> fmt::Debug for ConfigArgs<C, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ConfigArgs").field(&self.flags).finish()
    }
}
