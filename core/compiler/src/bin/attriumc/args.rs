//! The command line. Its flags are in `defs/flags.toml` and `defs/driver.toml`; here is what they
//! ask for together, and which combinations make no sense.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use attrium::{Fault, Loaded, Loader, ParsedArgs, Store};
use attrium_compiler::defs::{Attr, Config, Emit, Language, Pass, driver};
use attrium_output::{is_dash, overwrites};

use crate::messages::{Failure, fail, misuse, refuse};

/// What one run is asked to do.
pub(crate) struct Args {
    line: ParsedArgs<Config>,
    /// The flags that the driver alone reads.
    pub(crate) options: driver::Attrs,
    pub(crate) input: Option<PathBuf>,
    pub(crate) passes: Vec<Pass>,
}

/// Matches the arguments to the flags. `None` if they ask for help.
pub(crate) fn parse(arguments: &[OsString]) -> Result<Option<Args>, Failure> {
    let line = Config::parse_args(arguments).map_err(|error| {
        let failure = refuse(&error);
        if error.faults().iter().all(is_about_configuration) { failure } else { Failure::Usage }
    })?;
    if line.wants_help() {
        return Ok(None);
    }
    let options = driver_options(&line)?;
    let passes = options.get(driver::ONLY_PASSES).iter().map(|name| name.parse());
    let passes = passes.collect::<Result<_, _>>().map_err(misuse)?;
    let input = match line.operands() {
        [] => None,
        [input] => Some(input.into()),
        [_, second, ..] => {
            return Err(misuse(format_args!(
                "only one FILE is compiled, and `{}` is a second",
                second.display()
            )));
        }
    };
    let args = Args { line, options, input, passes };
    match args.conflict() {
        Some(conflict) => Err(misuse(conflict)),
        None => Ok(Some(args)),
    }
}

/// The driver's flags name the configuration's files, so they are read first, from the line alone.
/// A rule that is broken here may yet be met once the files have applied.
fn driver_options(line: &ParsedArgs<Config>) -> Result<driver::Attrs, Failure> {
    let mut options = None;
    let copy = |config: &mut Config| {
        options = Some(config.driver.clone());
        Ok(())
    };
    let outcome = Loader::new().args(line).then("the driver", copy).load();
    match options {
        Some(options) => Ok(options),
        None => outcome.map(|it| it.config().driver.clone()).map_err(|error| refuse(&error)),
    }
}

/// A fault in `--set`, `--target` or a target's file is input that is refused, and not wrong usage.
fn is_about_configuration(fault: &Fault) -> bool {
    let Some(flag) = fault.origin().and_then(|origin| origin.strip_prefix("argument `")) else {
        return true;
    };
    flag.split_once([' ', '=']).is_some_and(|(name, _)| matches!(name, "--set" | "--target"))
}

impl Args {
    pub(crate) fn emit(&self) -> Emit {
        self.options.get(driver::EMIT)
    }

    /// Whether all the passes run, and not just some or none.
    pub(crate) fn runs_pipeline(&self) -> bool {
        self.passes.is_empty() && !self.options.get(driver::NO_PASSES)
    }

    /// Where the result goes, if anywhere.
    pub(crate) fn output(&self) -> Option<&Path> {
        if self.options.get(driver::CHECK_ONLY) {
            None
        } else if self.options.is_set(driver::OUTPUT_FILE) {
            Some(Path::new(self.options.get(driver::OUTPUT_FILE)))
        } else {
            (self.emit() != Emit::Spirv).then_some(Path::new("-"))
        }
    }

    /// The source's language, if a flag or its name gives that.
    pub(crate) fn language(&self) -> Option<Language> {
        if self.options.is_set(driver::LANGUAGE) {
            return Some(self.options.get(driver::LANGUAGE));
        }
        let extension = self.input.as_ref()?.extension()?;
        Language::ALL
            .iter()
            .copied()
            .find(|language| extension.eq_ignore_ascii_case(language.name()))
    }

    fn conflict(&self) -> Option<&'static str> {
        let options = &self.options;
        let only_lists = [driver::SHOW_VERSION, driver::LIST_ATTRIBUTES, driver::LIST_TARGETS]
            .into_iter()
            .any(|key| options.get(key));
        let explains = !options.get(driver::EXPLAIN).is_empty();
        let Some(input) = self.input.as_ref().filter(|_| !only_lists) else {
            let only_asks = only_lists || (explains && !options.is_set(driver::OUTPUT_FILE));
            return (!only_asks).then_some("there is no FILE to compile; `-` reads standard input");
        };
        if self.language().is_none() && !is_dash(input) {
            return Some("the name of FILE must end in .wgsl or .ir, unless -x gives its language");
        } else if options.get(driver::NO_PASSES) && !self.passes.is_empty() {
            return Some("--pass and --no-passes can't both be given");
        } else if self.emit() == Emit::Reflect && !self.runs_pipeline() {
            return Some("--emit reflect needs every pass to run");
        }
        let Some(output) = self.output() else {
            let needs_output = !explains && !options.get(driver::CHECK_ONLY);
            return needs_output
                .then_some("SPIR-V is binary, so it needs -o OUT; or use --emit or --check");
        };
        // Only IR text can take the place of what it came from.
        let is_rewrite = self.language() == Some(Language::Ir) && self.emit() == Emit::Ir;
        if overwrites(output, input) && !is_rewrite && !is_dash(input) {
            Some("OUT is the source file itself")
        } else if options
            .get(driver::CONFIG_FILES)
            .iter()
            .any(|file| overwrites(output, Path::new(&**file)))
        {
            Some("OUT is one of the --config files")
        } else if self.target_files().any(|file| overwrites(output, file)) {
            Some("OUT is the target's file")
        } else {
            None
        }
    }

    fn target_files(&self) -> impl Iterator<Item = &Path> {
        let values =
            self.line.flags().filter_map(|(_, flag)| flag.strip_prefix("--target")?.get(1..));
        values.filter(|value| value.ends_with(".toml")).map(Path::new)
    }

    /// The target, then each `--config`, and then the other flags from left to right.
    pub(crate) fn load(&self) -> Result<Loaded<Config>, Failure> {
        let files = self.options.get(driver::CONFIG_FILES).iter();
        let loader = files.fold(Loader::<Config>::new(), |loader, file| loader.file(&**file));
        let loaded = loader.args(&self.line).load().map_err(|error| refuse(&error))?;
        // A file that describes a device or a tuning has no say in what is read or written.
        let driver = &loaded.config().driver;
        let by_files = difference(driver, &self.options);
        if let Some(attr) = by_files.or_else(|| difference(&driver.fresh(), &Default::default())) {
            return Err(fail(format_args!(
                "`{attr}` belongs on the command line, and not in a file"
            )));
        }
        Ok(loaded)
    }
}

/// The first attribute whose values differ.
fn difference(a: &driver::Attrs, b: &driver::Attrs) -> Option<Attr> {
    a.iter().zip(b.iter()).find(|(a, b)| a != b).map(|((attr, _), _)| attr)
}
