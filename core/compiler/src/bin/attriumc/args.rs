//! The command line. Its flags are in `defs/flags.toml` and `defs/driver.toml`; here is what they
//! ask for together, and which combinations make no sense.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use attrium::{Loaded, Loader, ParsedArgs, Store};
use attrium_compiler::Diagnostic;
use attrium_compiler::defs::{Attr, Config, Emit, Language, Pass, driver};
use attrium_output::{is_dash, overwrites};

use crate::flags::{match_flags, name_and_value, positions_in_order};
use crate::messages::{Failure, fail, misuse, refuse, show_alone};
use crate::paths::{Originals, require_text_but_for_paths};

/// What one run is asked to do.
pub(crate) struct Args {
    line: ParsedArgs<Config>,
    /// The flags that the driver alone reads.
    pub(crate) options: driver::Attrs,
    pub(crate) input: Option<PathBuf>,
    output_file: Option<PathBuf>,
    config_files: Vec<PathBuf>,
    pub(crate) passes: Vec<Pass>,
}

/// Matches the arguments to the flags. `None` if they ask for help.
pub(crate) fn parse(arguments: &[OsString]) -> Result<Option<Args>, Failure> {
    // Any fault is found in the lossy text, so that no message shows a stand-in.
    let words = Vec::from_iter(arguments.iter().map(|it| it.to_string_lossy().into_owned()));
    let given = match_flags(&words)?;
    if given.wants_help() {
        return Ok(None);
    }
    let originals = Originals(arguments);
    let ordered = positions_in_order(&given, &words).map(|at| originals.text(at));
    let line = match_flags(&Vec::from_iter(ordered))?;
    let options = driver_options(&line)?;
    require_text_but_for_paths(&line, &options)?;
    let passes = options.get(driver::ONLY_PASSES).iter().map(|name| name.parse());
    let passes = passes.collect::<Result<_, _>>().map_err(misuse)?;
    let mut operands = given.operand_positions().map(|at| PathBuf::from(&arguments[at]));
    let input = operands.next();
    if let Some(second) = operands.next() {
        let second = second.display();
        return Err(misuse(format_args!("only one FILE is compiled, and `{second}` is a second")));
    }
    let has_output = options.is_set(driver::OUTPUT_FILE);
    let output_file = has_output.then(|| originals.path(options.get(driver::OUTPUT_FILE)));
    let config_files =
        options.get(driver::CONFIG_FILES).iter().map(|file| originals.path(file)).collect();
    let args = Args { line, options, input, output_file, config_files, passes };
    match args.conflict() {
        Some(conflict) => Err(misuse(conflict)),
        None => Ok(Some(args)),
    }
}

/// The driver's flags name the configuration's files, so they are read first, from the line alone.
/// A rule that is broken here may yet be met once the files have applied.
fn driver_options(line: &ParsedArgs<Config>) -> Result<driver::Attrs, Failure> {
    match unjudged(Loader::new().args(line)) {
        Ok(config) => Ok(config.driver.clone()),
        Err(error) => Err(refuse(&error)),
    }
}

/// The configuration that the layers give, whether or not it keeps the rules.
fn unjudged(loader: Loader<'_, Config>) -> Result<Config, attrium::Error> {
    let mut last = None;
    let copy = |config: &mut Config| {
        last = Some(config.clone());
        Ok(())
    };
    let outcome = loader.then("the driver", copy).load();
    last.map_or_else(|| outcome.map(Loaded::into_config), Ok)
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
        } else if let Some(file) = &self.output_file {
            Some(file)
        } else {
            (self.emit() != Emit::Spirv).then_some(Path::new("-"))
        }
    }

    /// Whether a program is to read standard output, which must then hold nothing but the result.
    pub(crate) fn is_piped(&self) -> bool {
        self.output().is_some_and(is_dash)
            && (self.output_file.is_some() || self.emit() == Emit::Reflect)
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
            let only_asks = only_lists || (explains && self.output_file.is_none());
            return (!only_asks).then_some("there is no FILE to compile; `-` reads standard input");
        };
        if self.language().is_none() && !is_dash(input) {
            return Some("the name of FILE must end in .wgsl or .ir, unless -x gives its language");
        } else if options.get(driver::NO_PASSES) && !self.passes.is_empty() {
            return Some("--pass and --no-passes can't both be given");
        } else if self.emit() == Emit::Reflect && !self.runs_pipeline() {
            return Some("--emit reflect needs every pass to run");
        } else if self.output_file.iter().chain(&self.config_files).any(|it| it == Path::new("")) {
            return Some("the path after -o or --config can't be empty");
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
        } else if self.config_files.iter().any(|file| overwrites(output, file)) {
            Some("OUT is one of the --config files")
        } else if self.target_files().any(|file| overwrites(output, file)) {
            Some("OUT is the target's file")
        } else {
            None
        }
    }

    fn target_files(&self) -> impl Iterator<Item = &Path> {
        let flags = self.line.flags().map(|(_, flag)| name_and_value(flag));
        let files = flags.filter(|&(name, value)| name == "--target" && value.ends_with(".toml"));
        files.map(|(_, value)| Path::new(value))
    }

    /// The target, then each `--config`, and then the other flags.
    fn loader(&self) -> Loader<'_, Config> {
        self.config_files.iter().fold(Loader::new(), Loader::file).args(&self.line)
    }

    pub(crate) fn load(&self) -> Result<Loaded<Config>, Failure> {
        let loaded = self.loader().load().map_err(|error| {
            let Ok(config) = unjudged(self.loader()) else { return refuse(&error) };
            for fault in error.faults() {
                show_alone(&Diagnostic::broken_rule(fault, &config.kernel, &config.device));
            }
            Failure::Refused
        })?;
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
