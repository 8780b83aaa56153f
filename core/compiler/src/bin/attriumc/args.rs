//! The command line.

use std::path::PathBuf;

use attrium::{ConfigArgs, Loader};
use attrium_compiler::defs::{Config, Pass, compiler};
use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{ArgMatches, Command, CommandFactory, FromArgMatches, Parser, ValueEnum};

/// Compiles a WGSL compute shader, or IR text, to SPIR-V for Vulkan 1.1.
#[derive(Parser)]
#[command(name = "attriumc", version, arg_required_else_help = true)]
pub(crate) struct Args {
    /// A .wgsl or .ir file
    #[arg(value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Input::new))]
    pub(crate) input: Option<Input>,
    /// Where to write; text goes to standard output by default
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "WHAT", default_value = "spirv")]
    pub(crate) emit: Emit,
    /// The entry point to compile, if there are several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Give an override a value, by its name or its @id
    #[arg(long = "override", value_name = "NAME=VALUE")]
    overrides: Vec<String>,
    /// Run just this pass; repeat for more, in order
    #[arg(long = "pass", value_name = "NAME", value_parser = pass_parser())]
    pub(crate) passes: Vec<Pass>,
    /// Run no pass: only read and validate
    #[arg(long, conflicts_with = "passes")]
    pub(crate) no_passes: bool,
    /// Print the IR to standard error after each pass
    #[arg(long)]
    pub(crate) dump_ir: bool,
    #[command(flatten)]
    pub(crate) config: ConfigArgs<Config>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Emit {
    /// A SPIR-V module; needs -o
    Spirv,
    /// IR text
    Ir,
    /// The kernel's attributes, as vISA writes them
    Attrs,
    /// Each function's control graph, as DOT
    Graph,
}

#[derive(Clone, Copy)]
pub(crate) enum Language {
    Wgsl,
    Ir,
}

#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) language: Language,
}

impl Input {
    fn new(path: PathBuf) -> Result<Self, &'static str> {
        let language = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("wgsl") => Language::Wgsl,
            Some(extension) if extension.eq_ignore_ascii_case("ir") => Language::Ir,
            _ => return Err("the name must end in .wgsl or .ir"),
        };
        Ok(Self { path, language })
    }
}

fn pass_parser() -> impl TypedValueParser<Value = Pass> {
    let names = Pass::ALL.iter().map(|pass| PossibleValue::new(pass.name()).help(pass.doc()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Pass>())
}

impl Args {
    /// Reads the command line, or exits with status 2.
    pub(crate) fn parse_checked() -> Self {
        let mut command = Self::command();
        let matches = command.get_matches_mut();
        let args = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let only_asks = args.output.is_none()
            && (args.config.listing().is_some() || !args.config.explain().is_empty());
        let fault = match args {
            _ if only_asks => return args,
            Self { input: None, .. } => "there is no FILE to compile",
            Self { emit: Emit::Spirv, output: None, .. } => {
                "SPIR-V is binary, so it needs -o OUT; or choose text with --emit"
            }
            _ if args.would_lose_source() => "OUT is the source file itself",
            _ if args.would_lose_config(&command, &matches) => "OUT is one of the --config files",
            _ => return args,
        };
        command.error(ErrorKind::ArgumentConflict, fault).exit()
    }

    /// Only IR text can take the place of what it came from.
    fn would_lose_source(&self) -> bool {
        let (Some(input), Some(output)) = (&self.input, &self.output) else { return false };
        attrium_output::overwrites(output, &input.path)
            && !matches!((input.language, self.emit), (Language::Ir, Emit::Ir))
    }

    /// `ConfigArgs` doesn't tell which files it was given, so this asks clap.
    fn would_lose_config(&self, command: &Command, matches: &ArgMatches) -> bool {
        let Some(output) = &self.output else { return false };
        let flag = command.get_arguments().find(|flag| flag.get_long() == Some("config"));
        let id = flag.expect("`ConfigArgs` adds --config").get_id();
        let Some(mut files) = matches.get_raw(id.as_str()) else { return false };
        files.any(|file| attrium_output::overwrites(output, file.as_ref()))
    }

    /// The configuration's layers, with `--entry` and `--override` on top.
    pub(crate) fn loader(&self) -> Loader<'_, Config> {
        let entry = |config: &mut Config| {
            self.entry.iter().try_for_each(|name| config.set(compiler::ENTRY_POINT, name.as_str()))
        };
        let overrides = |config: &mut Config| {
            self.overrides.iter().try_for_each(|item| {
                let mut all: Vec<_> =
                    config.get(compiler::OVERRIDES).iter().map(ToString::to_string).collect();
                all.push(item.clone());
                config.set(compiler::OVERRIDES, all)
            })
        };
        self.config.loader().then("--entry", entry).then("--override", overrides)
    }
}
