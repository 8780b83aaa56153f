//! `attrium resolve`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;

use attrium::{Loader, ParsedArgs};
use attrium_engine::flags;
use attrium_report::catalog::{Catalog, Configuration, UnknownName};
use attrium_report::config_file;

use crate::configuration::{self, refuse};
use crate::console::{self, Outcome};
use crate::registry;

/// Print a configuration, once it is found valid
///
/// The layers apply in this order: defaults, target, files, environment, --set, ARGS.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Start from this target, or from a TOML file of one
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Act as a release build that freezes the attributes whose columns meet this, such as '!Public'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    freeze: Option<String>,
    /// Apply a TOML file of attributes
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Apply the environment variables that start with this
    #[arg(long, value_name = "PREFIX")]
    env: Option<String>,
    /// Apply text such as 'Name=16, Flag, +member'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    set: Vec<String>,
    /// Show why an attribute has its value, or a set has or lacks a member, instead of the configuration
    #[arg(long, value_name = "NAME")]
    explain: Vec<String>,
    /// Print the id of each step of this pipeline that would run a pass, instead of the configuration
    #[arg(long, value_name = "PIPELINE", conflicts_with = "explain")]
    steps: Option<String>,
    /// How to print the configuration
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print what the last of ARGS could become, one word to a line, instead of the configuration
    #[arg(long, conflicts_with_all = ["explain", "steps", "format"])]
    complete: bool,
    /// A command line in the registry's own flags
    #[arg(last = true, value_name = "ARGS")]
    line: Vec<OsString>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// What is set, as a file for --config
    Toml,
    /// The canonical command line, quoted for a POSIX shell
    Args,
}

#[derive(serde::Serialize)]
struct Resolved<'c> {
    #[serde(flatten)]
    config: &'c Configuration<'c>,
    operands: Vec<Cow<'c, str>>,
}

impl Args {
    /// Why the flags can't go together, where clap can't tell.
    pub(crate) fn misuse(&self) -> Option<String> {
        (self.steps.is_some() && self.format != Format::Text)
            .then(|| "--steps can't be used with --format json, toml or args".into())
    }
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = registry::load_frozen(&args.file, args.freeze.as_deref())?;
    let tables = &catalog.analysis.tables;
    if args.complete {
        let words = lossy(&args.line);
        let words = flags::complete(tables, &Vec::from_iter(words.iter().map(AsRef::as_ref)));
        return console::print(&String::from_iter(words.into_iter().map(|word| word + "\n")));
    }
    let line = ParsedArgs::over(tables, &args.line).map_err(refuse)?;
    if line.wants_help() {
        return console::print(flags::help(tables));
    }

    let loader = Loader::over(catalog.configuration(None).engine().clone());
    let loader = args.target.iter().fold(loader, Loader::target_or_file);
    let loader = args.config.iter().fold(loader, Loader::file);
    let loader = args.env.iter().fold(loader, Loader::env);
    let loaded = args.set.iter().fold(loader, Loader::text).args(&line).load().map_err(refuse)?;
    for warning in loaded.warnings() {
        console::warn(warning);
    }

    let config = &Configuration::from(loaded.config().clone());
    if let Some(pipeline) = &args.steps {
        return print_steps(&catalog, config, pipeline);
    }
    let explanations = args
        .explain
        .iter()
        .map(|name| loaded.explain(name).map(|explanation| format!("{explanation}\n")));
    let explanations = explanations.collect::<Result<Vec<_>, _>>().map_err(refuse)?.join("\n");
    if args.format == Format::Text && !args.explain.is_empty() {
        return console::print(&explanations);
    }
    // Standard output stays one JSON object, TOML file or command line.
    for line in explanations.lines() {
        console::say(line);
    }
    match args.format {
        Format::Text => configuration::print(&catalog, config, console::Format::Text),
        Format::Json => console::print_json(&Resolved { config, operands: lossy(line.operands()) }),
        Format::Toml => console::print(&config_file::toml(config).map_err(refuse)?),
        Format::Args => {
            console::print(&(configuration::command_line(config).map_err(refuse)? + "\n"))
        }
    }
}

fn lossy(arguments: &[OsString]) -> Vec<Cow<'_, str>> {
    arguments.iter().map(|argument| argument.to_string_lossy()).collect()
}

fn print_steps(catalog: &Catalog, config: &Configuration<'_>, name: &str) -> Outcome {
    let Some((id, pipeline)) = catalog.pipelines.entries().find(|(_, it)| it.header.name == name)
    else {
        let names = catalog.pipelines.iter().map(|it| it.header.name.as_str());
        return Err(console::fail(UnknownName::new("pipeline", name, names)));
    };
    if pipeline.is_abstract {
        return Err(console::fail(format!(
            "`{name}` is an abstract pipeline: name one that splices it in"
        )));
    }
    let mut lines = String::new();
    for position in config.running_steps(id).map_err(refuse)? {
        let step = &pipeline.steps[position];
        if let (Some(_), Some(id)) = (step.pass, &step.id) {
            lines.extend([id, "\n"]);
        }
    }
    console::print(&lines)
}
