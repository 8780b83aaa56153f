//! Building a configuration from layers.

#[cfg(feature = "std")]
mod env;
mod explain;
#[cfg(feature = "toml")]
mod file;
#[cfg(feature = "toml")]
mod loaded_targets;
mod origins;
mod session;
#[cfg(feature = "toml")]
mod target_file;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use explain::Explanation;
#[cfg(feature = "toml")]
pub use loaded_targets::LoadedTargets;
use session::{Record, Session};

use crate::{Configuration, Error, ParsedArgs, Warning};
use attrium_engine::report::Report;
use attrium_engine::stores::ConfigStores;
use attrium_engine::tables::Tables;

/// Builds a registry's `Config` from a target and then layers, in the order given.
///
/// Nothing is read before [`load`](Self::load). `'a` is what the layers in code borrow.
///
/// ```
/// use attrium_defs::{Config, kernel};
///
/// let loaded = attrium::Loader::<Config>::new()
///     .target("dg2")
///     .text("SimdSize=16")
///     .then("heuristics", |config| config.set_default(kernel::NUM_GRF, 256))
///     .load()?;
/// assert_eq!(loaded.config().get(kernel::NUM_GRF), 256);
/// assert!(loaded.explain("NumGRF")?.to_string().contains("heuristics"));
/// # Ok::<(), attrium::Error>(())
/// ```
#[must_use]
pub struct Loader<'a, C> {
    config: C,
    target: Option<TargetChoice>,
    flag_target: Option<u16>,
    layers: Vec<Layer<'a, C>>,
}

type Layer<'a, C> = Box<dyn FnOnce(&mut Session<C>) + 'a>;

#[derive(Debug)]
enum TargetChoice {
    Name(String),
    NameOrFile(String),
    #[cfg(feature = "toml")]
    File(std::path::PathBuf),
}

impl TargetChoice {
    fn select(&self, tables: &Tables, report: &mut Report) -> Option<u16> {
        match self {
            Self::Name(name) => attrium_engine::target::select(tables, name, report),
            Self::NameOrFile(text) => {
                attrium_engine::target_file::select_or_load(tables, text, report)
            }
            #[cfg(feature = "toml")]
            Self::File(path) => target_file::load(tables, path, report),
        }
    }
}

impl<C: Configuration> Loader<'_, C> {
    /// A loader with no target and no layers.
    pub fn new() -> Self {
        Self::over(C::default())
    }
}

impl<C: Configuration> Default for Loader<'_, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, C: ConfigStores> Loader<'a, C> {
    /// For a registry that was read at run time.
    #[doc(hidden)]
    pub fn over(config: C) -> Self {
        Self { config, target: None, flag_target: None, layers: Vec::new() }
    }

    fn layer(mut self, layer: impl FnOnce(&mut Session<C>) + 'a) -> Self {
        self.layers.push(Box::new(layer));
        self
    }

    /// Selects a target by name or alias. It applies first, wherever this is called, and a
    /// later call replaces an earlier one.
    pub fn target(mut self, name: impl Into<String>) -> Self {
        self.target = Some(TargetChoice::Name(name.into()));
        self
    }

    /// As [`target`](Self::target), for a target that a TOML file describes. The file may have `doc`,
    /// `inherits`, `presets` and `values`, and its stem is the target's name. Needs the feature `toml`.
    #[cfg(feature = "toml")]
    pub fn target_file(mut self, path: impl AsRef<std::path::Path>) -> Self {
        self.target = Some(TargetChoice::File(path.as_ref().into()));
        self
    }

    /// Selects a target as `--target` does: `argument` is the path of a file if it ends in `.toml`
    /// and names no built-in target.
    pub fn target_or_file(mut self, argument: impl Into<String>) -> Self {
        self.target = Some(TargetChoice::NameOrFile(argument.into()));
        self
    }

    /// Adds a TOML file with attributes' names as its keys. Needs the feature `toml`.
    #[cfg(feature = "toml")]
    pub fn file(self, path: impl AsRef<std::path::Path>) -> Self {
        let path = path.as_ref().to_path_buf();
        self.layer(move |session| session.file(&path))
    }

    /// Adds the environment variables that are `prefix` and then a name, an alias or a key.
    /// Needs the feature `std`.
    #[cfg(feature = "std")]
    pub fn env(self, prefix: impl Into<String>) -> Self {
        let prefix = prefix.into();
        self.layer(move |session| session.env(&prefix))
    }

    /// Adds text such as `SimdSize=16, +fp64`.
    pub fn text(self, text: impl Into<String>) -> Self {
        let text = text.into();
        self.layer(move |session| session.text(&text))
    }

    /// Adds the flags of a command line. A target flag selects the target, and `load` fails if
    /// [`target`](Self::target) or a later command line names another.
    pub fn args(mut self, args: &ParsedArgs<C>) -> Self {
        let line = args.line.clone();
        self.flag_target = line.target.map(|(id, _)| id).or(self.flag_target);
        self.layer(move |session| session.args(&line))
    }

    /// Adds a layer in code. Faults, and explanations of what it changed, call it `name`.
    pub fn then(
        self,
        name: impl Into<String>,
        layer: impl FnOnce(&mut C) -> Result<(), Error> + 'a,
    ) -> Self {
        let name = name.into();
        self.layer(move |session| session.code(&name, layer))
    }

    /// Applies the target and the layers, and validates the result.
    ///
    /// # Errors
    ///
    /// Every fault of every layer, each invalid set and each broken rule, with their origins.
    /// Rules are not judged if the target is refused, nor on a value that is.
    pub fn load(self) -> Result<Loaded<C>, Error> {
        let mut session = Session::new(self.config, self.target.as_ref(), self.flag_target);
        for layer in self.layers {
            layer(&mut session);
        }
        session.finish()
    }
}

impl<C> fmt::Debug for Loader<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("target", &self.target).finish_non_exhaustive()
    }
}

/// A valid configuration, and how it came to be.
#[derive(Clone)]
pub struct Loaded<C> {
    config: C,
    warnings: Vec<Warning>,
    target: Option<u16>,
    journal: Vec<Record>,
}

impl<C: ConfigStores> Loaded<C> {
    /// The configuration.
    pub fn config(&self) -> &C {
        &self.config
    }

    /// The configuration, without its history.
    pub fn into_config(self) -> C {
        self.config
    }

    /// Deprecated names that the layers used, variables that name no attribute, and broken rules of
    /// level `warn`.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each layer that gave an attribute a value and, for a set, which brought each member in.
    /// For a formula, its text and the values that it read. For a member of a set, as `member` or
    /// `Group::member`, each layer that brought it in or took it out.
    ///
    /// # Errors
    ///
    /// The configuration has no attribute of that name, and no set that can hold such a member.
    pub fn explain(&self, name: &str) -> Result<Explanation, Error> {
        explain::explain(
            self.config.tables(),
            self.config.views().as_ref(),
            self.target,
            &self.journal,
            name,
        )
    }
}

impl<C: fmt::Debug> fmt::Debug for Loaded<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loaded")
            .field("config", &self.config)
            .field("warnings", &self.warnings)
            .finish_non_exhaustive()
    }
}
