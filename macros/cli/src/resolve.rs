//! `attrium resolve`.

use std::path::PathBuf;

use attrium_runtime::engine::serial;
use attrium_runtime::engine::stores::{DynamicConfig, Stores, Whole};
use attrium_runtime::wording::columns;
use attrium_runtime::{Error, Loader};

use crate::console::{self, Failed, Outcome};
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
    /// Show why an attribute has its value, instead of the configuration
    #[arg(long, value_name = "NAME")]
    explain: Vec<String>,
    /// How to print the configuration
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let tables = registry::load(&args.file)?;
    let loader =
        args.target.iter().fold(Loader::over(DynamicConfig::new(&tables, None)), Loader::target);
    let loader = args.config.iter().fold(loader, Loader::file);
    let loader = args.env.iter().fold(loader, Loader::env);
    let loaded = args.set.iter().fold(loader, Loader::text).load().map_err(refuse)?;
    loaded.warnings().iter().for_each(console::warn);

    let explanations = args
        .explain
        .iter()
        .map(|name| loaded.explain(name).map(|explanation| format!("{explanation}\n")));
    let explanations = explanations.collect::<Result<Vec<_>, _>>().map_err(refuse)?.join("\n");
    match args.format {
        Format::Text if args.explain.is_empty() => console::print(&text(loaded.config())),
        Format::Text => console::print(&explanations),
        Format::Json => {
            // Standard output stays one JSON object.
            explanations.lines().for_each(console::say);
            console::print(&json(loaded.config()).map_err(console::fail)?)
        }
    }
}

fn refuse(error: Error) -> Failed {
    error.faults().iter().for_each(|fault| _ = console::fail(fault));
    Failed
}

fn text(config: &DynamicConfig<'_>) -> String {
    let target = config.target_id().map_or("none", |id| config.tables().target_name(id));
    let mut text = format!("target: {target}\n");
    for &store in config.views().as_ref() {
        let rows = store.attributes().map(|(attribute, slot)| {
            let mark = if store.is_set(slot) { "(set)" } else { "" };
            [
                format!("  {} = {}", attribute.name(), store.value(attribute.row.ty, slot)),
                mark.into(),
            ]
        });
        text += &format!("\n{}:\n{}", store.scope_name(), columns(&rows.collect::<Vec<_>>()));
    }
    text
}

fn json(config: &DynamicConfig<'_>) -> serde_json::Result<String> {
    let mut bytes = Vec::new();
    serial::write_config(config, &mut serde_json::Serializer::pretty(&mut bytes))?;
    Ok(format!("{}\n", String::from_utf8_lossy(&bytes)))
}
