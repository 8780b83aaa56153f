//! Making a configuration from flags, and printing one or why there is none.

use attrium_codegen::model::{Item, TargetId};
use attrium_engine::wording::columns;
use attrium_engine::{Error, flags};
use attrium_report::catalog::{Catalog, Configuration, Entry, Origin, TextItem};

use crate::console::{self, Failed, Format, Outcome};
use crate::shell;

/// How `find` and `cover` write a configuration.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum LineFormat {
    #[default]
    Text,
    /// The whole canonical command line, with the target, quoted for a POSIX shell
    Args,
}

impl LineFormat {
    /// The line to print for a `text` that applies after `start`.
    pub(crate) fn line(self, start: &Configuration<'_>, text: &str) -> Outcome<String> {
        if self == Self::Text {
            return Ok(format!("{text}\n"));
        }
        let mut config = start.clone();
        config.apply(text).map_err(refuse)?;
        Ok(command_line(&config).map_err(refuse)? + "\n")
    }
}

/// The target that `--target` names, if it is given.
pub(crate) fn target(catalog: &Catalog, name: Option<&str>) -> Outcome<Option<TargetId>> {
    let Some(name) = name else { return Ok(None) };
    let (target, warnings) = catalog.select_target(name).map_err(refuse)?;
    warnings.iter().for_each(console::warn);
    Ok(Some(target))
}

/// A fresh configuration for `--target`, which the registry may require.
pub(crate) fn for_target<'c>(
    catalog: &'c Catalog,
    name: Option<&str>,
) -> Outcome<Configuration<'c>> {
    let config = catalog.configuration(target(catalog, name)?);
    match config.missing_target() {
        Some(fault) => Err(console::fail(format!("{fault}, with --target"))),
        None => Ok(config),
    }
}

/// The items of each `--set`.
pub(crate) fn items(catalog: &Catalog, texts: &[String]) -> Outcome<Vec<TextItem>> {
    let (items, warnings) = catalog.parse_texts(texts).map_err(refuse)?;
    warnings.iter().for_each(console::warn);
    Ok(items)
}

pub(crate) fn print(catalog: &Catalog, config: &Configuration<'_>, format: Format) -> Outcome {
    match format {
        Format::Text => console::print(&text(catalog, config)),
        Format::Json => console::print_json(config),
    }
}

/// The canonical command line, quoted for a shell.
pub(crate) fn command_line(config: &Configuration<'_>) -> Result<String, Error> {
    Ok(shell::join(&flags::to_args(config.engine())?))
}

pub(crate) fn refuse(error: Error) -> console::Failure {
    for fault in error.faults() {
        console::fail(fault);
    }
    Failed
}

fn text(catalog: &Catalog, config: &Configuration<'_>) -> String {
    let target = config.target_name().unwrap_or("none");
    let mut text = format!("target: {target}\n");
    for (scope, values) in config.scopes() {
        let mut rows = Vec::new();
        for Entry { name, value, origin, .. } in values {
            let mark = match origin {
                Origin::Default => "",
                Origin::Set => "(set)",
                Origin::Formula => "(formula)",
                Origin::Forced => "(forced)",
            };
            rows.push([format!("  {name} = {value}"), mark.into()]);
        }
        text += &format!("\n{}:\n{}", catalog.name(Item::Scope(scope)), columns(&rows));
    }
    text
}
