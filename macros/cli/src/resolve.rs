//! `attrium resolve`.

use std::path::PathBuf;

use attrium::Loader;
use attrium_report::catalog::{Catalog, Configuration, UnknownName};
use attrium_report::config_file;

use crate::configuration::{self, refuse};
use crate::console::{self, Outcome};
use crate::registry;

/// Print a configuration, once it is found valid
///
/// The layers apply in this order: defaults, target, files, environment, --set.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// Start from this target's values
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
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
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// What is set, as a file for --config
    Toml,
}

impl Args {
    /// Why the flags can't go together, where clap can't tell.
    pub(crate) fn misuse(&self) -> Option<String> {
        (self.steps.is_some() && self.format != Format::Text)
            .then(|| "--steps can't be used with --format json or toml".into())
    }
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = registry::load(&args.file)?;
    let loader = Loader::over(catalog.configuration(None).engine().clone());
    let loader = args.target.iter().fold(loader, Loader::target);
    let loader = args.config.iter().fold(loader, Loader::file);
    let loader = args.env.iter().fold(loader, Loader::env);
    let loaded = args.set.iter().fold(loader, Loader::text).load().map_err(refuse)?;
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
    // Standard output stays one JSON object or TOML file.
    for line in explanations.lines() {
        console::say(line);
    }
    match args.format {
        Format::Text => configuration::print(&catalog, config, console::Format::Text),
        Format::Json => configuration::print(&catalog, config, console::Format::Json),
        Format::Toml => console::print(&config_file::toml(&catalog, config)),
    }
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
