//! `attrium resolve`.

use std::path::PathBuf;

use attrium_engine::serial;
use attrium_engine::stores::{ConfigStores, DynamicConfig, Stores};
use attrium_engine::wording::columns;
use attrium_runtime::{Error, Loader};

use crate::catalog::Catalog;
use crate::console::{self, Failed, Format, Outcome};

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

pub(crate) fn run(args: &Args) -> Outcome {
    let tables = Catalog::load(&args.file)?.analysis.tables;
    let loader =
        args.target.iter().fold(Loader::over(DynamicConfig::new(&tables, None)), Loader::target);
    let loader = args.config.iter().fold(loader, Loader::file);
    let loader = args.env.iter().fold(loader, Loader::env);
    let loaded = args.set.iter().fold(loader, Loader::text).load().map_err(refuse)?;
    for warning in loaded.warnings() {
        console::warn(warning);
    }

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
            for line in explanations.lines() {
                console::say(line);
            }
            console::print(&json(loaded.config()).map_err(console::fail)?)
        }
    }
}

fn refuse(error: Error) -> Failed {
    for fault in error.faults() {
        console::fail(fault);
    }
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
